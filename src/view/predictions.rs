//! Predictions as CSV or JSON.

use std::borrow::Cow;
use std::fmt;

use rayon::prelude::*;

use crate::data::Table;
use crate::error::{Error, Result};
use crate::model::Model;

/// A way to write predictions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PredictionFormat {
    /// A header, then each row's label or value.
    Csv,
    /// The same, with a column for the probability of each label.
    CsvWithProbabilities,
    /// An array of `{"label": …, "probabilities": […]}`, or of `{"value": …}`.
    Json,
}

/// Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text.
fn inert(text: &str) -> Cow<'_, str> {
    let is_number = text.parse::<f64>().is_ok() && text.ends_with(|c: char| c.is_ascii_digit() || c == '.');
    let runs = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || text.starts_with(['\t', '\r', '\n']);
    if runs && !is_number && text != "+" && text != "-" { format!("'{text}").into() } else { text.into() }
}

/// One cell, quoted if need be.
fn cell(text: &str) -> String {
    // A spreadsheet may split on these too, which would start a new cell with what follows.
    let style = if text.contains([';', '\t']) { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
    let mut writer = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
    writer.write_record([&*inert(text)]).expect("memory takes any text");
    let line = writer.into_inner().expect("memory takes any text");
    String::from_utf8_lossy(&line[..line.len() - 1]).into_owned()
}

impl Model {
    /// The answer for each row of `table`, as text.
    ///
    /// ```
    /// # use treegen::{Model, Options, PredictionFormat, Table};
    /// # let table = Table::read("examples/ball.arff", &Options::new())?;
    /// # let model = Model::fit(&table, &Options::new())?;
    /// assert!(model.predictions(&table, PredictionFormat::Csv)?.starts_with("bounces\nYes\nNo\n"));
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn predictions(&self, table: &Table, format: PredictionFormat) -> Result<String> {
        Ok(self.lazy_predictions(table, format)?.to_string())
    }

    /// The same text, worked out piece by piece as it is printed, so that it is never all in memory.
    pub fn lazy_predictions<'a>(
        &'a self,
        table: &'a Table,
        format: PredictionFormat,
    ) -> Result<impl fmt::Display + 'a> {
        self.check_schema(table)?;
        if self.predicts_value() && format == PredictionFormat::CsvWithProbabilities {
            return Err(Error::usage("the model predicts a value, which has no probabilities"));
        }
        Ok(Predictions { model: self, table, format })
    }
}

struct Predictions<'a> {
    model: &'a Model,
    table: &'a Table,
    format: PredictionFormat,
}

impl Predictions<'_> {
    fn write_values(&self, f: &mut fmt::Formatter<'_>, heading: &str) -> fmt::Result {
        let values = self
            .model
            .predictor()
            .answers(self.table)
            .into_iter()
            .map(|answer| serde_json::Value::from(answer.number()));
        if self.format != PredictionFormat::Json {
            return writeln!(f, "{heading}")
                .and_then(|()| values.into_iter().try_for_each(|value| writeln!(f, "{value}")));
        }
        f.write_str("[")?;
        values
            .enumerate()
            .try_for_each(|(row, value)| write!(f, "{}\n  {{\"value\": {value}}}", if row > 0 { "," } else { "" }))?;
        f.write_str("\n]\n")
    }

    /// One line per row, from its label's name and its probabilities as a JSON array.
    fn write_lines(
        &self,
        f: &mut fmt::Formatter<'_>,
        line: impl Fn(usize, usize, &str) -> String + Sync,
    ) -> fmt::Result {
        const PROBABILITIES_AT_ONCE: usize = 1 << 19;
        let (rows, step) = (self.table.row_count(), PROBABILITIES_AT_ONCE / self.model.schema.labels().len());
        let line = |row: usize| {
            let answer = self.model.predictor().predict(|feature| self.table.columns[feature].get(row));
            line(
                row,
                answer.label,
                &serde_json::to_string(&answer.probabilities).expect("probabilities are plain numbers"),
            )
        };
        (0..rows).step_by(step).try_for_each(|first| {
            f.write_str(&(first..rows.min(first + step)).into_par_iter().map(line).collect::<String>())
        })
    }
}

impl fmt::Display for Predictions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (labels, class) = (self.model.schema.labels(), cell(&self.model.schema.class.name));
        let names = |quote: fn(&str) -> String| labels.iter().map(|label| quote(label)).collect::<Vec<_>>();
        match self.format {
            _ if self.model.predicts_value() => self.write_values(f, &class),
            PredictionFormat::Csv => {
                let lines = names(|label| cell(label) + "\n");
                writeln!(f, "{class}")?;
                self.model
                    .predictor()
                    .answers(self.table)
                    .into_iter()
                    .try_for_each(|label| f.write_str(&lines[label.number() as usize]))
            }
            PredictionFormat::CsvWithProbabilities => {
                writeln!(f, "{class},{}", names(|label| cell(&format!("p({label})"))).join(","))?;
                let names = names(cell);
                self.write_lines(f, |_, label, shares| {
                    format!("{},{}\n", names[label], shares.trim_matches(['[', ']']))
                })
            }
            PredictionFormat::Json => {
                let names = names(|label| serde_json::Value::from(label).to_string());
                f.write_str("[\n")?;
                self.write_lines(f, |row, label, shares| {
                    let comma = if row + 1 < self.table.row_count() { "," } else { "" };
                    format!("  {{\"label\": {}, \"probabilities\": {shares}}}{comma}\n", names[label])
                })?;
                f.write_str("]\n")
            }
        }
    }
}

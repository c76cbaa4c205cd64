//! Predictions as CSV or JSON.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::data::Table;
use crate::error::Result;
use crate::tree::Model;

/// A way to write predictions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PredictionFormat {
    /// A header, then each row's label.
    Csv,
    /// The same, with a column for the probability of each label.
    CsvWithProbabilities,
    /// An array of `{"label": …, "probabilities": […]}`.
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
        self.check_schema(table)?;
        let (labels, class) = (self.schema.labels(), cell(&self.schema.class.name));
        let quote = if format == PredictionFormat::Json {
            |label: &str| serde_json::Value::from(label).to_string()
        } else {
            cell
        };
        let names: Vec<_> = labels.iter().map(|label| quote(label)).collect();
        let answers = (0..table.row_count()).into_par_iter().map(|row| {
            let answer = self.predictor().predict_row(table, row);
            (
                row,
                &names[answer.label],
                serde_json::to_string(&answer.probabilities).expect("probabilities are plain numbers"),
            )
        });
        Ok(match format {
            PredictionFormat::Csv => [&class]
                .into_iter()
                .chain(self.classify_table(table)?.into_iter().map(|label| &names[label]))
                .flat_map(|cell| [cell, "\n"])
                .collect(),
            PredictionFormat::CsvWithProbabilities => {
                let headings: String =
                    labels.iter().map(|label| format!(",{}", cell(&format!("p({label})")))).collect();
                let rows: String = answers
                    .map(|(_, label, shares)| format!("{label},{}\n", shares.trim_matches(['[', ']'])))
                    .collect();
                format!("{class}{headings}\n{rows}")
            }
            PredictionFormat::Json => {
                let comma = |row| if row + 1 < table.row_count() { "," } else { "" };
                let rows: String = answers
                    .map(|(row, label, shares)| {
                        format!("  {{\"label\": {label}, \"probabilities\": {shares}}}{}\n", comma(row))
                    })
                    .collect();
                format!("[\n{rows}]\n")
            }
        })
    }
}

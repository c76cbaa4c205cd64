//! Predictions as CSV or JSON.

use std::borrow::Cow;
use std::fmt;

use rayon::prelude::*;

use crate::data::Table;
use crate::describe::Reasons;
use crate::error::{Error, Result};
use crate::model::{Model, Prediction};
use crate::predict::Predictor;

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
    let is_number =
        || text.replace(',', ".").parse::<f64>().is_ok() && text.ends_with(|c: char| c.is_ascii_digit() || c == '.');
    let runs = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || text.starts_with(['\t', '\r', '\n']);
    if runs && !is_number() && text != "+" && text != "-" { format!("'{text}").into() } else { text.into() }
}

/// One cell, quoted if need be. A spreadsheet may also split on `;` and tabs, which would start a cell with what follows.
fn cell(text: &str) -> Cow<'_, str> {
    let text = inert(text);
    if text.is_empty() || text.contains([',', ';', '\t', '"', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text
    }
}

fn json(value: impl serde::Serialize) -> String {
    serde_json::to_string(&value).expect("text and numbers are plain data")
}

impl Model {
    /// The answer for each row of `table`, as the text that `treegen predict` prints. For numbers, use a [`Predictor`].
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
    #[doc(hidden)]
    pub fn lazy_predictions<'a>(&'a self, table: &'a Table, format: PredictionFormat) -> Result<Predictions<'a>> {
        self.check_table(table)?;
        if self.predicts_value() && format == PredictionFormat::CsvWithProbabilities {
            return Err(Error::usage("a regression model has no probabilities"));
        }
        Ok(Predictions { model: self, table, format, reasons: None })
    }
}

/// The answers for a table's rows. It prints as CSV or JSON.
pub struct Predictions<'a> {
    model: &'a Model,
    table: &'a Table,
    format: PredictionFormat,
    reasons: Option<Reasons<'a>>,
}

impl Predictions<'_> {
    /// Adds a column `rule`: the rule of the row's leaf or, for an ensemble, the features that moved its score most.
    ///
    /// ```
    /// # use treegen::{Model, Options, PredictionFormat, Table};
    /// # let table = Table::read("examples/ball.arff", &Options::new())?;
    /// # let model = Model::fit(&table, &Options::new())?;
    /// let text = model.lazy_predictions(&table, PredictionFormat::Csv)?.explained().to_string();
    /// assert!(text.starts_with("bounces,rule\nYes,if rubber = Yes then bounces = Yes\n"));
    /// # Ok::<(), treegen::Error>(())
    /// ```
    #[must_use]
    pub fn explained(self) -> Self {
        Self { reasons: Some(Reasons::new(self.model)), ..self }
    }

    /// The names of the kept columns, and then of the others. A name that is taken gets a suffix.
    fn headings(&self) -> Vec<String> {
        let schema = &self.model.schema;
        let mut own = match (self.format, self.model.predicts_value()) {
            (PredictionFormat::Json, true) => vec!["value".to_owned()],
            (PredictionFormat::Json, false) => vec!["label".to_owned(), "probabilities".to_owned()],
            _ => vec![schema.class.name.clone()],
        };
        if self.format == PredictionFormat::CsvWithProbabilities {
            own.extend(schema.labels().iter().map(|label| format!("p({label})")));
        }
        if self.reasons.is_some() {
            own.push(if own[0] == "rule" { "rule (reason)" } else { "rule" }.to_owned());
        }
        let mut kept = Vec::new();
        for column in &self.table.kept {
            let mut name = column.name.clone();
            while own.contains(&name) || kept.contains(&name) {
                name += " (input)";
            }
            kept.push(name);
        }
        [kept, own].concat()
    }

    /// `keys` are the headings as JSON, and `labels` the labels as they are written.
    fn line(&self, row: usize, answer: Prediction, keys: &[String], labels: &[String]) -> String {
        let is_json = self.format == PredictionFormat::Json;
        let text = |text: &str| {
            if is_json {
                json(text)
            } else if text.is_empty() {
                String::new()
            } else {
                cell(text).into()
            }
        };
        let mut cells: Vec<_> = self.table.kept.iter().map(|column| text(&column.cells[row])).collect();
        cells.push(answer.value.map_or_else(|| labels[answer.label].clone(), json));
        if !answer.probabilities.is_empty() {
            let shares = json(&answer.probabilities);
            cells.push(if is_json { shares } else { shares.trim_matches(['[', ']']).to_owned() });
        }
        if let Some(reasons) = &self.reasons {
            cells.push(text(&reasons.of(&|feature| self.table.columns[feature].get(row), answer.label)));
        }
        if !is_json {
            return cells.join(",") + "\n";
        }
        let members: Vec<_> = keys.iter().zip(cells).map(|(key, cell)| [key, ": ", &cell].concat()).collect();
        format!("  {{{}}}{}\n", members.join(", "), if row + 1 < self.table.row_count() { "," } else { "" })
    }
}

impl fmt::Display for Predictions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let model = self.model;
        let is_json = self.format == PredictionFormat::Json;
        let written = |text: &String| if is_json { json(text) } else { cell(text).into() };
        let keys: Vec<_> = self.headings().iter().map(written).collect();
        let labels: Vec<_> = model.schema.labels().iter().map(written).collect();
        writeln!(f, "{}", if is_json { "[".to_owned() } else { keys.join(",") })?;
        if self.format == PredictionFormat::Csv && keys.len() == 1 && !model.predicts_value() {
            let lines: Vec<_> = labels.into_iter().map(|label| label + "\n").collect();
            for label in Predictor::new(model).answers(self.table) {
                f.write_str(&lines[label.number() as usize])?;
            }
            return Ok(());
        }
        let mut done = 0;
        for answers in Predictor::new(model).predictions(self.table.into()) {
            let first = done;
            done += answers.len();
            let line = |(at, mut answer): (usize, Prediction)| {
                if self.format == PredictionFormat::Csv {
                    answer.probabilities.clear();
                }
                self.line(first + at, answer, &keys, &labels)
            };
            f.write_str(&answers.into_par_iter().enumerate().map(line).collect::<String>())?;
        }
        f.write_str(if is_json { "]\n" } else { "" })
    }
}

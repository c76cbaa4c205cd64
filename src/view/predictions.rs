//! Predictions as CSV or JSON.

use std::borrow::Cow;
use std::fmt;

use rayon::prelude::*;

use crate::data::Table;
use crate::describe::{TreeReasons, leading_features, setting};
use crate::error::{Error, Result};
use crate::model::{Model, Prediction};
use crate::predict::{Explainer, Predictor};

/// A reason needs the SHAP values of one score. With more scores than this, that is quicker row by row than all in a batch.
const MOST_SCORES_IN_BATCH: usize = 8;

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
        Ok(Predictions {
            model: self,
            table,
            format,
            has_reasons: false,
            has_shap: false,
            tree_reasons: None,
            explainer: None,
        })
    }
}

/// The answers for a table's rows. It prints as CSV or JSON.
pub struct Predictions<'a> {
    model: &'a Model,
    table: &'a Table,
    format: PredictionFormat,
    has_reasons: bool,
    has_shap: bool,
    tree_reasons: Option<TreeReasons<'a>>,
    /// For SHAP values, and for the reasons of an ensemble.
    explainer: Option<Explainer>,
}

impl Predictions<'_> {
    /// Adds a column `rule`: the rule of the row's leaf or, for an ensemble, the features that speak most for its answer.
    ///
    /// ```
    /// # use treegen::{Model, Options, PredictionFormat, Table};
    /// # let table = Table::read("examples/ball.arff", &Options::new())?;
    /// # let model = Model::fit(&table, &Options::new())?;
    /// let text = model.lazy_predictions(&table, PredictionFormat::Csv)?.explained()?.to_string();
    /// assert!(text.starts_with("bounces,rule\nYes,if rubber = Yes then bounces = Yes\n"));
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn explained(mut self) -> Result<Self> {
        self.tree_reasons = TreeReasons::new(self.model);
        if self.tree_reasons.is_none() && self.explainer.is_none() {
            self.explainer = Some(Explainer::even_without_covers(self.model)?);
        }
        Ok(Self { has_reasons: true, ..self })
    }

    /// Adds the SHAP values.
    pub fn with_shap_values(self) -> Result<Self> {
        Ok(Self { has_shap: true, explainer: Some(Explainer::new(self.model)?), ..self })
    }

    /// `shap(width)` and `shap base`, or with several scores `shap(setosa: width)` and `shap base(setosa)`.
    fn shap_headings(&self) -> Vec<String> {
        let schema = &self.model.schema;
        let names = || schema.features.iter().map(|feature| &feature.name);
        if self.model.scores_per_member() == 1 {
            return names().map(|name| format!("shap({name})")).chain(["shap base".to_owned()]).collect();
        }
        let mut headings = Vec::new();
        for label in schema.labels() {
            headings.extend(names().map(|name| format!("shap({label}: {name})")));
            headings.push(format!("shap base({label})"));
        }
        headings
    }

    /// `shap` is empty unless the values of all scores have been worked out.
    fn reason(&self, row: usize, label: usize, shap: &[f64]) -> String {
        let value = |feature: usize| self.table.columns[feature].get(row);
        if let Some(reasons) = &self.tree_reasons {
            return reasons.of(&value).to_owned();
        }
        let score = if self.model.scores_per_member() == 1 { 0 } else { label };
        let shap = match &self.explainer {
            Some(explainer) if shap.is_empty() => &explainer.values_of_score(self.table.into(), row, score),
            _ => &shap[score * (self.model.inputs.len() + 1)..],
        };
        leading_features(self.model, shap, label, |feature| {
            let spelt = self.table.spellings.iter().find(|(spelt, _)| *spelt == feature);
            setting(self.model, feature, value(feature), spelt.map(|(_, cells)| &*cells[row]))
        })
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
        if self.has_reasons {
            own.push(if own[0] == "rule" { "rule (reason)" } else { "rule" }.to_owned());
        }
        if self.has_shap {
            own.extend(if self.format == PredictionFormat::Json {
                vec!["shap".to_owned()]
            } else {
                self.shap_headings()
            });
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
    fn line(&self, row: usize, answer: Prediction, shap: &[f64], keys: &[String], labels: &[String]) -> String {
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
        if self.has_reasons {
            cells.push(text(&self.reason(row, answer.label, shap)));
        }
        if self.has_shap && is_json {
            cells.push(json(shap.chunks(self.model.inputs.len() + 1).collect::<Vec<_>>()));
        } else if self.has_shap {
            cells.push(json(shap).trim_matches(['[', ']']).to_owned());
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
        let of_all_scores =
            self.explainer.as_ref().filter(|_| self.has_shap || model.scores_per_member() <= MOST_SCORES_IN_BATCH);
        let width = of_all_scores.map_or(0, Explainer::values_per_row);
        for answers in Predictor::new(model).predictions(self.table.into(), width) {
            let first = done;
            done += answers.len();
            let shap = of_all_scores.map(|it| it.values_of(self.table.into(), first..done)).unwrap_or_default();
            let line = |(at, mut answer): (usize, Prediction)| {
                if self.format == PredictionFormat::Csv {
                    answer.probabilities.clear();
                }
                self.line(first + at, answer, &shap[at * width..][..width], &keys, &labels)
            };
            f.write_str(&answers.into_par_iter().enumerate().map(line).collect::<String>())?;
        }
        f.write_str(if is_json { "]\n" } else { "" })
    }
}

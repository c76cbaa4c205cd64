//! Predictions as CSV or JSON.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use crate::data::Table;
use crate::describe::{TreeReasons, leading_features, setting};
use crate::error::{Error, Result};
use crate::model::{Answer, Model};
use crate::options::EmitOptions;
use crate::predict::{Explainer, Predictor};

/// A reason needs the SHAP values of one score. With more scores than this, that is quicker row by row than all in a batch.
const MOST_SCORES_IN_BATCH: usize = 8;
/// Rows are written in runs that have about this many numbers together.
const NUMBERS_AT_ONCE: usize = 1 << 19;
/// A line takes at least as much memory as this many numbers.
const LEAST_NUMBERS_PER_ROW: usize = 8;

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

fn write_json(value: impl serde::Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(out, &value).expect("text and numbers are plain data");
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
        self.check_table(table)?;
        let writer = PredictionWriter::new(self, format, &EmitOptions::default())?;
        let mut text = Vec::new();
        writer
            .write_rows(table, true, &mut text)
            .and_then(|()| writer.write_end(&mut text))
            .expect("memory takes any text");
        Ok(String::from_utf8(text).expect("only text was written"))
    }
}

/// Writes a model's answers as CSV or JSON.
pub(crate) struct PredictionWriter {
    model: Model,
    predictor: Predictor,
    format: PredictionFormat,
    has_reasons: bool,
    has_shap: bool,
    tree_reasons: Option<TreeReasons>,
    /// For SHAP values, and for the reasons of an ensemble.
    explainer: Option<Explainer>,
}

/// What the lines of one table share.
struct Lines<'a> {
    table: &'a Table,
    /// What stands before each value: a comma, or a member's name.
    openings: Vec<String>,
    /// As they are written.
    labels: Vec<String>,
    is_first_table: bool,
}

impl PredictionWriter {
    /// The options may ask for reasons and for SHAP values.
    pub fn new(model: &Model, format: PredictionFormat, options: &EmitOptions) -> Result<Self> {
        if model.predicts_value() && format == PredictionFormat::CsvWithProbabilities {
            return Err(Error::usage("a regression model has no probabilities"));
        }
        let tree_reasons = options.explain.then(|| TreeReasons::new(model)).flatten();
        let explainer = if options.shap {
            Some(Explainer::new(model)?)
        } else if options.explain && tree_reasons.is_none() {
            Some(Explainer::even_without_covers(model)?)
        } else {
            None
        };
        Ok(Self {
            model: model.clone(),
            predictor: Predictor::new(model),
            format,
            has_reasons: options.explain,
            has_shap: options.shap,
            tree_reasons,
            explainer,
        })
    }

    fn is_json(&self) -> bool {
        self.format == PredictionFormat::Json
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
    fn reason(&self, table: &Table, row: usize, label: usize, shap: &[f64]) -> String {
        let value = |feature: usize| table.columns[feature].get(row);
        if let Some(reasons) = &self.tree_reasons {
            return reasons.of(&self.model, &value).to_owned();
        }
        let score = if self.model.scores_per_member() == 1 { 0 } else { label };
        let shap = match &self.explainer {
            Some(explainer) if shap.is_empty() => &explainer.values_of_score(table.into(), row, score),
            _ => &shap[score * (self.model.inputs.len() + 1)..],
        };
        leading_features(&self.model, shap, label, |feature| {
            let spelt = table.spellings.iter().find(|(spelt, _)| *spelt == feature);
            setting(&self.model, feature, value(feature), spelt.map(|(_, cells)| &*cells[row]))
        })
    }

    /// The names of the kept columns, and then of the others. A name that is taken gets a suffix.
    fn headings(&self, table: &Table) -> Vec<String> {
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
        for column in &table.kept {
            let mut name = column.name.clone();
            while own.contains(&name) || kept.contains(&name) {
                name += " (input)";
            }
            kept.push(name);
        }
        [kept, own].concat()
    }

    /// The first table's rows come after the headings.
    pub fn write_rows(&self, table: &Table, is_first_table: bool, out: &mut dyn Write) -> io::Result<()> {
        let model = &self.model;
        let written = |text: &String| if self.is_json() { json(text) } else { cell(text).into() };
        let keys: Vec<_> = self.headings(table).iter().map(written).collect();
        let labels: Vec<_> = model.schema.labels().iter().map(written).collect();
        if is_first_table && self.is_json() {
            write!(out, "[")?;
        } else if is_first_table {
            writeln!(out, "{}", keys.join(","))?;
        }
        if self.format == PredictionFormat::Csv && keys.len() == 1 && !model.predicts_value() {
            let lines: Vec<_> = labels.into_iter().map(|label| label + "\n").collect();
            for label in self.predictor.answers(table) {
                out.write_all(lines[label.number() as usize].as_bytes())?;
            }
            return Ok(());
        }
        let opening = |(place, key): (usize, &String)| match (self.is_json(), place) {
            (true, 0) => format!("\n  {{{key}: "),
            (true, _) => format!(", {key}: "),
            (false, 0) => String::new(),
            (false, _) => ",".to_owned(),
        };
        let lines = Lines { table, openings: keys.iter().enumerate().map(opening).collect(), labels, is_first_table };
        let of_all_scores =
            self.explainer.as_ref().filter(|_| self.has_shap || model.scores_per_member() <= MOST_SCORES_IN_BATCH);
        let width = of_all_scores.map_or(0, Explainer::values_per_row);
        let run_size = NUMBERS_AT_ONCE.div_ceil(model.ensemble.score_count().max(LEAST_NUMBERS_PER_ROW) + width);
        for first in (0..table.row_count()).step_by(run_size) {
            let run = first..table.row_count().min(first + run_size);
            let shap = of_all_scores.map(|it| it.values_of(table.into(), run.clone())).unwrap_or_default();
            let text_of = |block: Range<usize>, scores: &[f64]| {
                let mut text = Vec::new();
                let mut probabilities = vec![0.0; lines.labels.len()];
                for (row, scores) in block.zip(scores.chunks_exact(model.ensemble.score_count())) {
                    let shap = &shap[(row - first) * width..][..width];
                    self.write_line(&lines, row, scores, shap, &mut probabilities, &mut text);
                }
                text
            };
            for text in self.predictor.map_blocks(table.into(), run, text_of) {
                out.write_all(&text)?;
            }
        }
        Ok(())
    }

    pub fn write_end(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_json() { out.write_all(b"\n]\n") } else { Ok(()) }
    }

    /// `probabilities` is only room to work in.
    fn write_line(
        &self,
        lines: &Lines,
        row: usize,
        scores: &[f64],
        shap: &[f64],
        probabilities: &mut [f64],
        out: &mut Vec<u8>,
    ) {
        let Lines { table, labels, .. } = lines;
        if self.is_json() && !(lines.is_first_table && row == 0) {
            out.push(b',');
        }
        let mut openings = lines.openings.iter();
        let mut open =
            |out: &mut Vec<u8>| out.extend_from_slice(openings.next().expect("each has a heading").as_bytes());
        for column in &table.kept {
            open(out);
            self.write_text(&column.cells[row], out);
        }
        open(out);
        let label = match self.model.answer_of(scores) {
            Answer::Label(label) => {
                out.extend_from_slice(labels[label].as_bytes());
                label
            }
            Answer::Value(value) => {
                write_json(value, out);
                0
            }
        };
        if self.format != PredictionFormat::Csv && !labels.is_empty() {
            self.model.write_probabilities(scores, &|feature| table.columns[feature].get(row), probabilities);
            open(out);
            self.write_numbers(probabilities, out);
        }
        if self.has_reasons {
            open(out);
            self.write_text(&self.reason(table, row, label, shap), out);
        }
        if self.has_shap && self.is_json() {
            open(out);
            write_json(shap.chunks(self.model.inputs.len() + 1).collect::<Vec<_>>(), out);
        } else if self.has_shap {
            open(out);
            self.write_numbers(shap, out);
        }
        out.push(if self.is_json() { b'}' } else { b'\n' });
    }

    fn write_text(&self, text: &str, out: &mut Vec<u8>) {
        if self.is_json() {
            write_json(text, out);
        } else if !text.is_empty() {
            out.extend_from_slice(cell(text).as_bytes());
        }
    }

    /// One array in JSON, and one cell each in CSV.
    fn write_numbers(&self, numbers: &[f64], out: &mut Vec<u8>) {
        if self.is_json() {
            return write_json(numbers, out);
        }
        for (place, number) in numbers.iter().enumerate() {
            if place > 0 {
                out.push(b',');
            }
            write_json(number, out);
        }
    }
}

//! Scoring a learner on rows that it has not seen, and a model on given rows.

use std::path::Path;

use super::Trainer;
use super::files;
use super::load::second_file;
use crate::data::Table;
use crate::error::{Error, Result, listed};
use crate::eval::{self, Evaluator, Performance, Protocol, Scores, ValueScores};
use crate::model::Model;
use crate::options::Options;
use crate::read::Wanted;

impl Trainer<'_> {
    /// Reads rows for [`Protocol::Test`], as [`Model::read_labelled_rows`] does, but with every feature.
    pub fn read_test_rows(&self, path: impl AsRef<Path>, options: &Options) -> Result<Table> {
        second_file(files::open(path.as_ref())?, options, &Wanted::all_of(&self.table.schema, &self.table.notation))
    }

    /// Scores what a classifier learned with these options would answer for rows that it has not seen.
    pub fn evaluate(&self, protocol: &Protocol) -> Result<Scores> {
        match self.performance(protocol)? {
            Performance::Labels(scores) => Ok(*scores),
            Performance::Values(_) => Err(is_regression().help("call `evaluate_regression`")),
        }
    }

    /// Like [`Trainer::evaluate`], where the target is a number.
    pub fn evaluate_regression(&self, protocol: &Protocol) -> Result<ValueScores> {
        match self.performance(protocol)? {
            Performance::Values(scores) => Ok(*scores),
            Performance::Labels(_) => Err(is_classification().help("call `evaluate`")),
        }
    }

    /// The scores for either kind of target.
    #[doc(hidden)]
    pub fn performance(&self, protocol: &Protocol) -> Result<Performance> {
        self.evaluator(protocol).performance(&self.learner, self.progress)
    }

    pub(super) fn evaluator<'a>(&'a self, protocol: &'a Protocol) -> Evaluator<'a> {
        Evaluator { table: self.table, protocol, rules: &self.options.emit }
    }
}

impl Model {
    /// Scores this very classifier on rows from [`Model::read_labelled_rows`], or on its training table.
    ///
    /// ```
    /// # use treegen::{Model, Options, Table};
    /// # let table = Table::read("examples/iris.arff", &Options::new())?;
    /// # let model = Model::fit(&table, &Options::new())?;
    /// assert_eq!(model.score(&table)?.confusion[1], [0.0, 49.0, 1.0]);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn score(&self, table: &Table) -> Result<Scores> {
        match self.performance(table)? {
            Performance::Labels(scores) => Ok(*scores),
            Performance::Values(_) => Err(is_regression().help("call `score_regression`")),
        }
    }

    /// Like [`Model::score`], for a regression model.
    pub fn score_regression(&self, table: &Table) -> Result<ValueScores> {
        match self.performance(table)? {
            Performance::Values(scores) => Ok(*scores),
            Performance::Labels(_) => Err(is_classification().help("call `score`")),
        }
    }

    /// The scores of either kind of model.
    #[doc(hidden)]
    pub fn performance(&self, table: &Table) -> Result<Performance> {
        if self.has_unnamed_classes() && table.labelled_rows().is_empty() {
            let labels = listed(self.schema.labels());
            let error = Error::data(format!("no test row has one of the model's labels, which are {labels}"));
            let help = "if the rows name their classes, import the model with `--labels` and those names, in the order of the numbers";
            return Err(error.help(help).in_file(&table.source));
        }
        eval::score(self, table)
    }

    /// Whether it only numbers its classes, and was not trained here on a table that does the same.
    fn has_unnamed_classes(&self) -> bool {
        let is_number = |label: &String| label.parse::<f64>().is_ok();
        self.origin.rows == 0 && !self.predicts_value() && self.schema.labels().iter().all(is_number)
    }
}

fn is_regression() -> Error {
    Error::usage("the target is a number, not a label")
}

fn is_classification() -> Error {
    Error::usage("the target is a label, not a number")
}

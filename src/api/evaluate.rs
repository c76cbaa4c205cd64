//! Scoring a learner on rows that it has not seen, and a model on given rows.

use std::path::Path;

use super::Trainer;
use super::load::second_file;
use crate::data::Table;
use crate::error::{Error, Result};
use crate::eval::{self, Evaluator, Performance, Protocol, Scores, ValueScores};
use crate::model::Model;
use crate::options::{Missing, Options};
use crate::read::Wanted;

impl Trainer<'_> {
    /// Reads rows for [`Protocol::Test`], as [`Model::read_labelled_rows`] does but with every feature.
    pub fn read_test_rows(&self, path: impl AsRef<Path>, options: &Options) -> Result<Table> {
        second_file(path.as_ref(), options, &Wanted::all_of(&self.table.schema, &self.table.notation))
    }

    /// Scores what generated code with these options would answer for rows that it has not seen.
    pub fn evaluate(&self, protocol: &Protocol) -> Result<Scores> {
        labels_only(self.performance(protocol)?)
    }

    /// The same for a table of labels or of values.
    pub fn performance(&self, protocol: &Protocol) -> Result<Performance> {
        self.evaluator(protocol).performance(&self.learner, self.progress)
    }

    pub(super) fn evaluator<'a>(&'a self, protocol: &'a Protocol) -> Evaluator<'a> {
        Evaluator { table: self.table, protocol, missing: self.options.emit.missing.unwrap_or(Missing::Blend) }
    }
}

impl Model {
    /// Scores this very model on rows from [`Model::read_labelled_rows`], or on its training table.
    ///
    /// ```
    /// # use treegen::{Model, Options, Table};
    /// # let table = Table::read("examples/iris.arff", &Options::new())?;
    /// # let model = Model::fit(&table, &Options::new())?;
    /// assert_eq!(model.score(&table)?.confusion[1], [0.0, 49.0, 1.0]);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn score(&self, table: &Table) -> Result<Scores> {
        labels_only(self.performance(table)?)
    }

    /// The same for a model of a value.
    pub fn score_values(&self, table: &Table) -> Result<ValueScores> {
        match self.performance(table)? {
            Performance::Values(scores) => Ok(*scores),
            Performance::Labels(_) => Err(Error::usage("the model predicts a label, not a value").help("call `score`")),
        }
    }

    /// The same for either kind of model.
    pub fn performance(&self, table: &Table) -> Result<Performance> {
        eval::score(self, table)
    }
}

fn labels_only(performance: Performance) -> Result<Scores> {
    match performance {
        Performance::Labels(scores) => Ok(*scores),
        Performance::Values(_) => {
            Err(Error::usage("the model predicts a value, not a label").help("call `performance`"))
        }
    }
}

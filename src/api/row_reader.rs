//! Reading rows for a model, from a file or a data frame.

use std::path::Path;
use std::sync::Arc;

use super::files;
use crate::data::{Notation, Schema, Table, Unlisted};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::options::{Options, ReadOptions};
use crate::read::{self, Source, TargetColumn, Wanted};

/// Rows whose columns are not yet matched with a model's features.
pub struct RawRows {
    pub(super) source: Source,
    /// How their file is saved.
    pub(super) options: ReadOptions,
}

impl RawRows {
    pub(super) fn open(path: &Path, options: ReadOptions) -> Result<Self> {
        Ok(Self { source: files::table_source(files::open(path)?, &options)?, options })
    }
}

/// What rows are read for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Need {
    /// Only the model's answers.
    Answers,
    /// Explanations too, which can name a category that the model does not list.
    Reasons,
    /// Scores, so the rows must have the right answers.
    Scores,
}

/// What one model needs of any rows. Only the features that it tests are read.
#[derive(Debug)]
pub struct RowReader {
    schema: Arc<Schema>,
    notation: Notation,
    unlisted: Vec<Unlisted>,
    pub(super) features: Vec<usize>,
    need: Need,
    kept: Vec<String>,
    /// The given ones, completed by how the training table was saved.
    pub(super) options: ReadOptions,
}

impl RowReader {
    /// `options` say how the rows are saved. Predictions start with a copy of the `kept` columns.
    pub fn new(model: &Model, options: &Options, need: Need, kept: &[String]) -> Self {
        Self {
            schema: model.schema.clone(),
            notation: model.notation.clone(),
            unlisted: model.unlisted(),
            features: model.tested_features(),
            need,
            kept: kept.to_vec(),
            options: model.notation.completing(&options.read),
        }
    }

    pub(super) fn wanted(&self) -> Wanted<'_> {
        Wanted {
            unlisted: self.unlisted.clone(),
            features: self.features.clone(),
            target: if self.need == Need::Scores { TargetColumn::Required } else { TargetColumn::Skipped },
            kept: &self.kept,
            keeps_spellings: self.need == Need::Reasons,
            ..Wanted::all_of(&self.schema, &self.notation)
        }
    }

    /// Loads a whole file, or standard input for `-`.
    pub fn open(&self, path: &Path) -> Result<RawRows> {
        RawRows::open(path, self.options.clone()).map_err(Error::for_finished_model)
    }

    /// Matches the columns with the features.
    pub fn read(&self, rows: &RawRows) -> Result<Table> {
        let mut table = read::rows(&rows.source, &self.options, &self.wanted()).map_err(Error::for_finished_model)?;
        let features = 0..self.schema.features.len();
        table.unread_features = features.filter(|feature| self.features.binary_search(feature).is_err()).collect();
        Ok(table)
    }

    /// Whether rows of numbers, one per feature, need no reading at all.
    pub fn takes_plain_numbers(&self) -> bool {
        let is_plain = |&feature: &usize| {
            !self.schema.features[feature].is_nominal() || self.unlisted[feature] == Unlisted::OtherCode
        };
        self.options.na.is_empty() && self.features.iter().all(is_plain)
    }

    /// Which of a data frame's named columns will be read.
    pub fn used_columns(&self, names: &[&str]) -> Vec<bool> {
        self.wanted().used(names, true)
    }
}

//! A file of rows that is opened before its model, which may need the names of categories from it.

use std::path::Path;

use super::files;
use super::load::Need;
use crate::data::Table;
use crate::error::Result;
use crate::model::Model;
use crate::options::Options;
use crate::read::LoadedFile;

/// The rows that a command is to predict or to score a model on.
#[derive(Debug)]
pub struct RowsFile {
    pub(super) file: LoadedFile,
    /// How the file is saved.
    pub(super) options: Options,
}

impl RowsFile {
    /// Loads the file, or standard input for `-`.
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        Ok(Self { file: files::open(path)?, options: options.clone() })
    }

    /// Like [`Model::read_rows`], and the predictions start with a copy of the `kept` columns.
    pub fn read(self, model: &Model, kept: &[String]) -> Result<Table> {
        model.read_wanted(self.file, &self.options, Need::Answers, kept)
    }

    /// The same, and explanations can name a category that the model does not list.
    pub fn read_to_explain(self, model: &Model, kept: &[String]) -> Result<Table> {
        model.read_wanted(self.file, &self.options, Need::Reasons, kept)
    }

    /// Like [`Model::read_labelled_rows`].
    pub fn read_labelled(self, model: &Model) -> Result<Table> {
        model.read_wanted(self.file, &self.options, Need::Scores, &[])
    }
}

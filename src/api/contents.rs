//! Telling a table from a model by what a file holds.

use std::path::Path;

use crate::data::Table;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::options::{Options, Stage, Tag};
use crate::read::{self, Source};

/// What a file turns out to hold.
#[derive(Debug)]
pub enum Contents {
    /// Rows to learn from.
    Table(Box<Table>),
    /// A finished model.
    Model(Box<Model>),
}

impl Contents {
    /// Reads the file once, so that it can be standard input.
    pub fn read(path: &Path, options: &Options) -> Result<Self> {
        options.check()?;
        let source = Source::open(path, &options.read)?;
        Ok(match source.is_json() {
            true => Self::Model(Box::new(saved_model(&source, options)?)),
            false => Self::Table(Box::new(read::table(&source, &options.read)?)),
        })
    }
}

fn saved_model(source: &Source, options: &Options) -> Result<Model> {
    if let Some((spec, _)) = options.given().into_iter().find(|(spec, _)| spec.stage != Stage::Emit) {
        let error = Error::usage(format!(
            "`--{}` cannot change a saved model, which takes only options about the output",
            spec.flag()
        ));
        let help = if spec.has(Tag::PerFile) {
            "it describes a table; give it with the file of rows"
        } else {
            "drop it, or train again from the table"
        };
        return Err(error.help(help).in_file(&source.path));
    }
    let model = source.check_decoded(0..source.text.len()).and_then(|()| Model::from_json(&source.text));
    let model = model.map_err(|error| error.in_file(&source.path))?;
    let missing = options.emit.missing.unwrap_or(model.missing);
    Ok(model.with_missing(missing))
}

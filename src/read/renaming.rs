//! Finding columns whose names are not quite the model's, or that it has only made-up names for.

use rustc_hash::FxHashSet;

use super::raw::RawColumn;
use crate::data::{Notation, Schema, loosely};
use crate::error::{Error, Result, counted, listed, quoted};

/// Gives the file's columns the model's names where there is only one way to, and returns notes that say so.
pub(super) fn name_columns(
    columns: &mut [RawColumn],
    schema: &Schema,
    notation: &Notation,
    needs_class: bool,
    noun: &str,
) -> Result<Vec<String>> {
    if notation.features_are_unnamed {
        // The index of a data frame would be taken for the first feature, whose name is made up in the same way.
        for column in columns.iter_mut().filter(|column| column.is_unnamed) {
            column.name = "index".to_owned();
        }
    }
    let features: FxHashSet<_> = schema.features.iter().map(|feature| loosely(&feature.name)).collect();
    let is_feature = |column: &RawColumn| features.contains(&loosely(&column.name));
    let is_class = |column: &RawColumn| loosely(&column.name) == loosely(&schema.class.name);
    let lacks_class = needs_class && notation.class_is_unnamed && !columns.iter().any(is_class);
    let mut notes = Vec::new();

    if notation.features_are_unnamed && !columns.iter().any(is_feature) {
        let mut inputs: Vec<_> = columns.iter_mut().filter(|column| !is_class(column) && !column.is_unnamed).collect();
        if inputs.len() != features.len() + usize::from(lacks_class) {
            let model = counted(features.len(), "feature");
            let file = counted(inputs.len(), "column");
            let error = Error::data(format!("the model has {model} with no names, and this {noun} has {file}"));
            return Err(error
                .help("keep only the features, in the model's order; `--target NAME` sets the class's column aside"));
        }
        for (column, feature) in inputs.iter_mut().zip(&schema.features) {
            column.name.clone_from(&feature.name);
        }
        notes.push(format!("the model's features have no names, so the {noun}'s columns are taken in their order"));
    }
    if lacks_class {
        match &mut columns.iter_mut().filter(|column| !is_feature(column) && !column.is_unnamed).collect::<Vec<_>>()[..]
        {
            [] => {
                return Err(
                    Error::data("this file has only the model's features").help("add a column with the right answers")
                );
            }
            [only] => {
                notes.push(format!("column {} is taken for the right answers", quoted(&only.name)));
                only.name.clone_from(&schema.class.name);
            }
            several => {
                let error = Error::usage("the model does not say which column it predicts");
                return Err(error.help(format!(
                    "name one of {} with `--target`",
                    listed(several.iter().map(|column| &column.name))
                )));
            }
        }
    }
    Ok(notes)
}

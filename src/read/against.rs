//! A second file, read against a model's schema: columns and labels are matched by name.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::convert::Converter;
use super::raw::{RawColumn, RawTable, Values};
use crate::data::{Attribute, Column, Kind, NO_CLASS, Schema, Table};
use crate::error::{Error, Result, counted, listed, quoted};
use crate::options::ReadOptions;

/// What a second file must supply.
pub(crate) struct Wanted<'a> {
    pub schema: &'a Arc<Schema>,
    /// The features to read, in rising order. The others are neither needed nor checked.
    pub features: Vec<usize>,
    pub class: bool,
}

pub(super) fn table(mut raw: RawTable, options: &ReadOptions, wanted: &Wanted) -> Result<Table> {
    let schema = wanted.schema;
    let mut columns = std::mem::take(&mut raw.columns);
    if !raw.named {
        name_by_position(&mut columns, schema)?;
    }
    let converter = Converter::new(&raw, &columns, options, schema.spelling.decimal);
    let mut file = ByName::new(columns);
    let attributes =
        wanted.features.iter().map(|&feature| &schema.features[feature]).chain(wanted.class.then_some(&schema.class));
    let mut found: Vec<_> = attributes.map(|attribute| (attribute, file.take(&attribute.name))).collect();
    for (attribute, column) in found.iter_mut().filter(|(_, column)| column.is_none()) {
        *column = file.take_in_any_case(&attribute.name);
    }
    if let Some((absent, _)) = found.iter().find(|(_, column)| column.is_none()) {
        let error = Error::data(format!("the model needs column {}, which this file lacks", quoted(&absent.name)));
        let error = error.help(format!("add it or correct its name; the file has {}", listed(&file.names)));
        return Err(raw.at_name(error, file.header_at, ""));
    }
    let read: Vec<_> =
        found.into_par_iter().filter_map(|(attribute, column)| Some(values(&converter, column?, attribute))).collect();

    let mut notes = raw.notes.clone();
    if raw.empty_rows > 0 {
        notes.push(format!("passed over {} with no values", counted(raw.empty_rows, "row")));
    }
    let (mut columns, mut classes) = (vec![Column::new(true); schema.features.len()], vec![NO_CLASS; raw.row_count()]);
    for (index, read) in read.into_iter().enumerate() {
        let (values, note) = read?;
        notes.extend(note);
        match wanted.features.get(index) {
            Some(&feature) => columns[feature] = values,
            None => classes = values.into_classes(raw.row_count()),
        }
    }
    let weights = match schema.spelling.weight.as_ref().filter(|_| wanted.class).and_then(|name| file.take(name)) {
        Some(column) => Some(converter.weights(column)?),
        None => raw.weights.clone(),
    };
    Ok(Table { source: raw.source.path.clone(), schema: schema.clone(), columns, classes, weights, notes })
}

/// Without a header, the columns are the training table's, perhaps less the class, or just the features.
fn name_by_position(columns: &mut [RawColumn], schema: &Schema) -> Result<()> {
    let mut names: Vec<_> = schema.features.iter().map(|feature| (feature.position, &feature.name)).collect();
    if columns.len() > names.len() {
        names.extend(schema.left_out.iter().map(|column| (column.position, &column.name)));
    }
    if columns.len() > names.len() {
        names.push((schema.class.position, &schema.class.name));
    }
    if columns.len() != names.len() {
        let error = Error::data(format!(
            "the file has no header and {}, but the model's table had {}",
            counted(columns.len(), "column"),
            schema.width()
        ));
        return Err(error.help("add a header row with the columns' names"));
    }
    names.sort();
    columns.iter_mut().zip(names).for_each(|(column, (_, name))| column.name.clone_from(name));
    Ok(())
}

struct ByName {
    columns: FxHashMap<String, RawColumn>,
    names: Vec<String>,
    header_at: usize,
}

impl ByName {
    fn new(columns: Vec<RawColumn>) -> Self {
        let header_at = columns.first().map_or(0, |column| column.declared_at);
        let names = columns.iter().map(|column| column.name.clone()).collect();
        Self { columns: columns.into_iter().map(|column| (column.name.clone(), column)).collect(), names, header_at }
    }

    fn take(&mut self, name: &str) -> Option<RawColumn> {
        self.columns.remove(name)
    }

    fn take_in_any_case(&mut self, name: &str) -> Option<RawColumn> {
        let name = name.to_lowercase();
        match self.names.iter().filter(|other| other.to_lowercase() == name).collect::<Vec<_>>()[..] {
            [only] => self.columns.remove(only),
            _ => None,
        }
    }
}

fn values(converter: &Converter, column: RawColumn, attribute: &Attribute) -> Result<(Column, Option<String>)> {
    let labels = match (&attribute.kind, &column.values) {
        (Kind::Numeric, _) | (Kind::Date { .. }, Values::Typed(Kind::Numeric, _)) => {
            return Ok((converter.numbers(column)?, None));
        }
        (Kind::Date { format }, _) => return Ok((converter.dates(column, format.as_deref())?, None)),
        (kind, Values::Typed(declared, values)) if kind == declared => {
            return Ok((converter.without_markers(kind, values.clone()), None));
        }
        (Kind::Nominal { labels }, _) => labels,
    };
    let ((), indices) = converter.reread(&column, |text| Ok(((), text.known_labels(labels, converter.case)?)))?;
    let unlisted = indices.stored().filter(|&(_, index)| index < 0.0).count();
    let note = format!(
        "{} in column {} had a label that the model does not list, and counted as missing",
        counted(unlisted, "row"),
        quoted(&attribute.name)
    );
    let indices = indices.map(converter.table.row_count(), |index| if index < 0.0 { f64::NAN } else { index });
    Ok((indices, (unlisted > 0).then_some(note)))
}

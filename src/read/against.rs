//! A second file, read against a model's schema: columns and labels are matched by name.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::convert::Converter;
use super::raw::{RawColumn, RawTable, Values};
use super::stand_ins::{self, loosely};
use crate::data::{Attribute, Column, Kind, NO_CLASS, Notation, Schema, Table};
use crate::error::{Error, Result, counted, listed, quoted};
use crate::model::label_of;
use crate::options::ReadOptions;

/// What a second file must supply.
pub(crate) struct Wanted<'a> {
    pub schema: &'a Arc<Schema>,
    pub notation: &'a Notation,
    /// The features whose last label stands for any that the model does not list.
    pub with_other_label: &'a [usize],
    /// The features to read, in rising order. The others are neither needed nor checked.
    pub features: Vec<usize>,
    pub class: bool,
    /// Whether a tree learns from the rows, so that they cannot hold an infinite value.
    pub is_for_learning: bool,
}

impl<'a> Wanted<'a> {
    /// Every column of a training table.
    pub fn like(table: &'a Table) -> Self {
        Self {
            schema: &table.schema,
            notation: &table.notation,
            with_other_label: &[],
            features: (0..table.columns.len()).collect(),
            class: true,
            is_for_learning: false,
        }
    }

    fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.features
            .iter()
            .map(|&feature| &self.schema.features[feature])
            .chain(self.class.then_some(&self.schema.class))
    }

    /// Which of a file's columns need not be read.
    pub(super) fn unneeded(&self, names: &[&str]) -> Vec<bool> {
        let needed: FxHashSet<_> =
            self.attributes().map(Attribute::name).chain(self.notation.weight.as_deref()).map(loosely).collect();
        let may_be_any = self.notation.features_are_unnamed || self.class && self.notation.class_is_unnamed;
        names.iter().map(|name| !may_be_any && !needed.contains(&loosely(name))).collect()
    }
}

pub(super) fn table(mut raw: RawTable, options: &ReadOptions, wanted: &Wanted) -> Result<Table> {
    let schema = wanted.schema;
    let mut columns = std::mem::take(&mut raw.columns);
    if !raw.named {
        name_by_position(&mut columns, schema)?;
    }
    let mut notes = raw.notes.clone();
    notes.extend(stand_ins::name_columns(&mut columns, schema, wanted.notation, wanted.class)?);
    let converter = Converter::new(&raw, columns.iter(), options, wanted.notation.decimal);
    let mut file = ByName::new(columns, schema);
    if let Some(twice) = wanted.attributes().find(|attribute| file.repeated.contains(&attribute.name)) {
        let error = Error::data(format!("two columns are called {}", quoted(&twice.name))).help("rename one");
        return Err(raw.at_name(error, file.header_at, &twice.name));
    }
    let mut found: Vec<_> = wanted.attributes().map(|attribute| (attribute, file.take(&attribute.name))).collect();
    for (attribute, column) in found.iter_mut().filter(|(_, column)| column.is_none()) {
        *column = file.take_loosely(&attribute.name);
    }
    if let Some((absent, _)) = found.iter().find(|(_, column)| column.is_none()) {
        let error = Error::data(format!("the model needs column {}, which this file lacks", quoted(&absent.name)));
        let error = error.help(format!("add it or correct its name; the file has {}", listed(&file.names)));
        return Err(raw.at_name(error, file.header_at, ""));
    }
    let has_other_label = |index| {
        wanted.features.get(index).is_some_and(|feature| wanted.with_other_label.binary_search(feature).is_ok())
    };
    let read: Vec<_> = found
        .into_par_iter()
        .enumerate()
        .filter_map(|(index, (attribute, column))| Some(values(&converter, column?, attribute, has_other_label(index))))
        .collect();

    let (mut columns, mut classes) = (vec![Column::new(true); schema.features.len()], vec![NO_CLASS; raw.row_count()]);
    let mut targets = Vec::new();
    for (index, read) in read.into_iter().enumerate() {
        let (values, note) = read?;
        notes.extend(note);
        match wanted.features.get(index) {
            Some(&feature) => {
                if wanted.is_for_learning {
                    converter.refuse_infinite(&schema.features[feature].name, &values)?;
                }
                columns[feature] = values;
            }
            None if schema.class.is_nominal() => classes = values.into_classes(raw.row_count()),
            None => {
                converter.refuse_infinite(&schema.class.name, &values)?;
                targets = (0..raw.row_count()).map(|row| values.get(row)).collect();
            }
        }
    }
    let weights = match wanted.notation.weight.as_ref().filter(|_| wanted.class).and_then(|name| file.take(name)) {
        Some(column) => Some(converter.weights(column)?),
        None => raw.weights.clone(),
    };
    Ok(Table {
        source: raw.source.path.clone(),
        schema: schema.clone(),
        notation: wanted.notation.clone(),
        columns,
        classes,
        values: targets,
        weights,
        notes,
    })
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
    /// The names that could mean several columns.
    repeated: FxHashSet<String>,
    header_at: usize,
}

impl ByName {
    /// Where a name repeats, the training table's places tell which column is meant.
    fn new(columns: Vec<RawColumn>, schema: &Schema) -> Self {
        let header_at = columns.first().map_or(0, |column| column.declared_at);
        let names = columns.iter().map(|column| column.name.clone()).collect();
        let in_use: FxHashSet<_> = schema.features.iter().chain([&schema.class]).map(Attribute::name).collect();
        let twins: FxHashSet<_> = schema
            .left_out
            .iter()
            .filter(|column| in_use.contains(column.name.as_str()))
            .map(|column| (column.position, column.name.as_str()))
            .collect();
        let has_same_places = columns.len() + 1 >= schema.width();
        let (mut by_name, mut repeated) = (FxHashMap::default(), FxHashSet::default());
        for (position, column) in columns.into_iter().enumerate() {
            if !(has_same_places && twins.contains(&(position, column.name.as_str()))) {
                repeated.extend(by_name.insert(column.name.clone(), column).map(|earlier| earlier.name));
            }
        }
        Self { columns: by_name, names, repeated, header_at }
    }

    fn take(&mut self, name: &str) -> Option<RawColumn> {
        self.columns.remove(name)
    }

    fn take_loosely(&mut self, name: &str) -> Option<RawColumn> {
        let name = loosely(name);
        match self.names.iter().filter(|other| loosely(other) == name).collect::<Vec<_>>()[..] {
            [only] => self.columns.remove(only),
            _ => None,
        }
    }
}

fn values(
    converter: &Converter,
    column: RawColumn,
    attribute: &Attribute,
    has_other_label: bool,
) -> Result<(Column, Option<String>)> {
    let labels = match (&attribute.kind, &column.values) {
        (Kind::Numeric, _) | (Kind::Date { .. }, Values::Typed(Kind::Numeric, _)) => {
            return Ok((converter.numbers(column)?, None));
        }
        (Kind::Nominal { labels }, _) if has_other_label => {
            let help = "the model knows this column's categories only by their codes, so give those";
            let codes = converter.numbers(column).map_err(|error| error.help(help))?;
            let label = |code| label_of(code, labels.len(), || true).map_or(f64::NAN, |label| label as f64);
            return Ok((codes.map(converter.table.row_count(), label), None));
        }
        (Kind::Date { format }, _) => return Ok((converter.dates(column, format)?, None)),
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

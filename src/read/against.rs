//! A second file, read against a model's schema: columns and categories are matched by name.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::convert::Converter;
use super::matched::{self, MatchedColumn};
use super::raw::{RawColumn, RawTable};
use super::renaming;
use super::roles;
use crate::data::{Attribute, Column, KeptColumn, Kind, Notation, Schema, Table, Unlisted, limits, loosely};
use crate::error::{Error, Result, counted, listed, quoted};
use crate::options::ReadOptions;

/// Whether the column that the model predicts is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TargetColumn {
    Required,
    Skipped,
}

/// What a second file must supply.
pub(crate) struct Wanted<'a> {
    pub schema: &'a Arc<Schema>,
    pub notation: &'a Notation,
    /// One per feature, or none if every unlisted value is missing.
    pub unlisted: Vec<Unlisted>,
    /// The features to read, in rising order. The others are neither needed nor checked.
    pub features: Vec<usize>,
    pub target: TargetColumn,
    /// Whether a tree learns from the rows, so that they cannot hold an infinite value.
    pub is_for_learning: bool,
    /// For `--like`: a category that the schema lacks is numbered after the others, and is not missing.
    pub is_retraining: bool,
    /// The column of groups, and those that predictions copy, as the user names them.
    pub group: Option<&'a str>,
    pub kept: &'a [String],
    /// Whether to remember the text behind each category that stands for all others.
    pub keeps_spellings: bool,
}

impl<'a> Wanted<'a> {
    /// Every feature and the class.
    pub fn all_of(schema: &'a Arc<Schema>, notation: &'a Notation) -> Self {
        Self {
            schema,
            notation,
            unlisted: Vec::new(),
            features: (0..schema.features.len()).collect(),
            target: TargetColumn::Required,
            is_for_learning: false,
            is_retraining: false,
            group: None,
            kept: &[],
            keeps_spellings: false,
        }
    }

    fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        let mut attributes: Vec<_> = self.features.iter().map(|&feature| &self.schema.features[feature]).collect();
        if self.needs_target() {
            attributes.push(&self.schema.class);
        }
        attributes.into_iter()
    }

    fn needs_target(&self) -> bool {
        self.target == TargetColumn::Required
    }

    /// Which of a file's columns need not be read.
    pub(super) fn unneeded(&self, names: &[&str]) -> Vec<bool> {
        let needed: FxHashSet<_> =
            self.attributes().map(Attribute::name).chain(self.notation.weight.as_deref()).map(loosely).collect();
        let may_be_any = self.notation.features_are_unnamed || self.needs_target() && self.notation.class_is_unnamed;
        names.iter().map(|name| !may_be_any && !needed.contains(&loosely(name))).collect()
    }

    /// Which of a data frame's columns are needed, kept or grouped by.
    pub fn used(&self, names: &[&str], is_named: bool) -> Vec<bool> {
        let mut is_used: Vec<_> =
            self.unneeded(names).into_iter().map(|is_unneeded| !is_unneeded || !is_named).collect();
        for name in self.kept.iter().map(String::as_str).chain(self.group) {
            for place in roles::find(names, 0, "keep", name).unwrap_or_default() {
                is_used[place] = true;
            }
        }
        is_used
    }
}

pub(super) fn table(mut raw: RawTable, options: &ReadOptions, wanted: &Wanted) -> Result<Table> {
    let schema = wanted.schema;
    let mut columns = std::mem::take(&mut raw.columns);
    if !raw.named {
        name_by_position(&mut columns, schema, raw.source.is_in_memory())?;
    }
    let mut notes = raw.notes.clone();
    notes.extend(renaming::name_columns(
        &mut columns,
        schema,
        wanted.notation,
        wanted.needs_target(),
        raw.source.noun(),
    )?);
    let converter = Converter::new(&raw, columns.iter(), options, wanted.notation.decimal);
    let names: Vec<_> = columns.iter().map(|column| column.name.as_str()).collect();
    let named = |flag: &str, name: &str| roles::find(&names, 0, flag, name).map(|found| &columns[found[0]]);
    let keep = |name: &String| {
        let column = named("keep", name)?;
        column.refuse_unreadable()?;
        let exact = raw.source.data_frame.as_ref().and_then(|frame| frame.exact_spellings(column.declared_at));
        Ok(KeptColumn { name: column.name.clone(), cells: exact.unwrap_or_else(|| converter.spellings(column)) })
    };
    let kept = wanted.kept.iter().map(keep).collect::<Result<_>>()?;
    let groups = wanted.group.map(|name| converter.groups(named("group", name)?)).transpose()?;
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
        let noun = raw.source.noun();
        let error = Error::data(format!("the model needs column {}, which this {noun} lacks", quoted(&absent.name)));
        let remedy = if wanted.is_retraining && absent.name != schema.class.name {
            "add it, correct its name, or name it with `--ignore` to keep its field unused"
        } else {
            "add it or correct its name"
        };
        let error = error.help(format!("{remedy}; the {noun} has {}", listed(&file.names)));
        return Err(raw.at_name(error, file.header_at, ""));
    }
    if raw.source.is_in_memory() && !raw.named && wanted.notation.arrays_hold_codes {
        found.iter().try_for_each(|(attribute, _)| matched::refuse_numbered_categories(attribute))?;
    }
    let unlisted_at = |index| wanted.features.get(index).and_then(|&feature| wanted.unlisted.get(feature)).copied();
    let place =
        |(&feature, (_, column)): (&usize, &(_, Option<RawColumn>))| Some((feature, column.as_ref()?.declared_at));
    let places_in_frame =
        wanted.features.iter().zip(&found).filter(|_| raw.source.data_frame.is_some()).filter_map(place).collect();
    let mut spellings = Vec::new();
    for (index, (_, column)) in found.iter().enumerate().filter(|_| wanted.keeps_spellings) {
        if let Some(column) = column.as_ref().filter(|_| unlisted_at(index).is_some_and(|it| it != Unlisted::Missing)) {
            spellings.push((wanted.features[index], converter.spellings(column)));
        }
    }
    let read: Vec<_> = found
        .into_par_iter()
        .enumerate()
        .filter_map(|(index, (attribute, column))| {
            Some(matched::values(
                &converter,
                column?,
                attribute,
                unlisted_at(index).unwrap_or_default(),
                wanted.is_retraining,
            ))
        })
        .collect();

    let mut columns = vec![Column::new(true); schema.features.len()];
    let mut target = None;
    let mut schema = schema.clone();
    for (index, read) in read.into_iter().enumerate() {
        let MatchedColumn { values, new_categories, note } = read?;
        let feature = wanted.features.get(index).copied();
        notes.extend(note);
        if !new_categories.is_empty() {
            add_categories(Arc::make_mut(&mut schema), feature, new_categories)?;
        }
        if wanted.is_for_learning || feature.is_none() {
            let attribute = feature.map_or(&schema.class, |feature| &schema.features[feature]);
            converter.refuse_infinite(&attribute.name, &values)?;
        }
        match feature {
            Some(feature) => columns[feature] = values,
            None => target = Some(values),
        }
    }
    let weight_column = match &wanted.notation.weight {
        Some(name) if wanted.needs_target() => file.take(name),
        _ => None,
    };
    let weights = match weight_column {
        Some(column) => Some(converter.weights(column)?),
        None => raw.weights.clone(),
    };
    let table = Table::new(raw.source.path.clone(), schema, columns, target, raw.row_count());
    Ok(Table { notation: wanted.notation.clone(), weights, groups, kept, spellings, places_in_frame, notes, ..table })
}

/// Adds categories to a feature or, with `None`, to the class.
fn add_categories(schema: &mut Schema, feature: Option<usize>, new_categories: Vec<String>) -> Result<()> {
    let (attribute, limit) = match feature {
        Some(feature) => (&mut schema.features[feature], limits::CATEGORIES),
        None => (&mut schema.class, limits::CLASSES),
    };
    if let Kind::Nominal { categories } = &mut attribute.kind {
        categories.extend(new_categories);
    }
    limit.check(attribute.category_count())
}

/// Without a header, the columns are the training table's, perhaps less the class, or just the features.
fn name_by_position(columns: &mut [RawColumn], schema: &Schema, is_in_memory: bool) -> Result<()> {
    let mut names: Vec<_> = schema.features.iter().map(|feature| (feature.position, &feature.name)).collect();
    if columns.len() > names.len() {
        names.extend(schema.left_out.iter().map(|column| (column.position, &column.name)));
    }
    if columns.len() > names.len() {
        names.push((schema.class.position, &schema.class.name));
    }
    if columns.len() != names.len() && is_in_memory {
        let found = counted(columns.len(), "column");
        let needed = counted(schema.features.len(), "feature");
        return Err(Error::data(format!("the table has {found} with no names, and the model has {needed}")));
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
    for (column, (_, name)) in columns.iter_mut().zip(names) {
        column.name.clone_from(name);
    }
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
        let mut by_name = FxHashMap::default();
        let mut repeated = FxHashSet::default();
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

//! A second file, read against a model's schema: columns and categories are matched by name.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::TextColumn;
use super::convert::Converter;
use super::raw::{RawColumn, RawTable, RawValues};
use super::renaming;
use super::roles;
use crate::data::{Attribute, Column, KeptColumn, Kind, Notation, Schema, Table, Unlisted, limits, loosely};
use crate::error::{Error, Result, counted, listed, quoted};
use crate::model::FeatureInput;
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
}

pub(super) fn table(mut raw: RawTable, options: &ReadOptions, wanted: &Wanted) -> Result<Table> {
    let schema = wanted.schema;
    let mut columns = std::mem::take(&mut raw.columns);
    if !raw.named {
        name_by_position(&mut columns, schema)?;
    }
    let mut notes = raw.notes.clone();
    notes.extend(renaming::name_columns(&mut columns, schema, wanted.notation, wanted.needs_target())?);
    let converter = Converter::new(&raw, columns.iter(), options, wanted.notation.decimal);
    let names: Vec<_> = columns.iter().map(|column| column.name.as_str()).collect();
    let named = |flag: &str, name: &str| roles::find(&names, 0, flag, name).map(|found| &columns[found[0]]);
    let keep = |name: &String| {
        named("keep", name).map(|column| KeptColumn { name: column.name.clone(), cells: converter.spellings(column) })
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
        let error = Error::data(format!("the model needs column {}, which this file lacks", quoted(&absent.name)));
        let remedy = if wanted.is_retraining && absent.name != schema.class.name {
            "add it, correct its name, or name it with `--ignore` to keep its field unused"
        } else {
            "add it or correct its name"
        };
        let error = error.help(format!("{remedy}; the file has {}", listed(&file.names)));
        return Err(raw.at_name(error, file.header_at, ""));
    }
    let unlisted_at = |index| wanted.features.get(index).and_then(|&feature| wanted.unlisted.get(feature)).copied();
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
            Some(values(&converter, column?, attribute, unlisted_at(index).unwrap_or_default(), wanted.is_retraining))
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
    Ok(Table { notation: wanted.notation.clone(), weights, groups, kept, spellings, notes, ..table })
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

struct MatchedColumn {
    values: Column,
    new_categories: Vec<String>,
    note: Option<String>,
}

fn values(
    converter: &Converter,
    column: RawColumn,
    attribute: &Attribute,
    unlisted: Unlisted,
    is_retraining: bool,
) -> Result<MatchedColumn> {
    let rows = converter.table.row_count();
    let values = match (&attribute.kind, &column.values) {
        (Kind::Numeric, _) | (Kind::Date { .. }, RawValues::Typed(Kind::Numeric, _)) => {
            converter.numbers_and_booleans(column)?
        }
        (Kind::Nominal { categories }, _) if unlisted == Unlisted::OtherCode => {
            let help = "the model knows this column's categories only by their codes, so give those; or, for XGBoost, \
                        give the training table with `--data`";
            let codes = converter.numbers_and_booleans(column).map_err(|error| error.help(help))?;
            codes.map(rows, |code| {
                FeatureInput { unlisted, ..FeatureInput::default() }
                    .category(code, categories.len())
                    .map_or(f64::NAN, |category| category as f64)
            })
        }
        (Kind::Nominal { categories }, _) if unlisted == Unlisted::OtherName => {
            let other = categories.len() - 1;
            let known = |text: TextColumn| Ok(((), text.known_categories(&categories[..other], converter.case)?));
            converter.reread(&column, known)?.1.map(rows, |index| if index < 0.0 { other as f64 } else { index })
        }
        (Kind::Date { format }, _) => converter.dates(column, format)?,
        (kind, RawValues::Typed(declared, values)) if kind == declared => {
            converter.without_markers(kind, values.clone())
        }
        (Kind::Nominal { categories }, _) => return matched_categories(converter, column, categories, is_retraining),
    };
    Ok(MatchedColumn { values, new_categories: Vec::new(), note: None })
}

fn matched_categories(
    converter: &Converter,
    column: RawColumn,
    categories: &[String],
    is_retraining: bool,
) -> Result<MatchedColumn> {
    let rows = converter.table.row_count();
    let name = quoted(&column.name);
    let ((), indices) =
        converter.reread(&column, |text| Ok(((), text.known_categories(categories, converter.case)?)))?;
    let strays: Vec<_> = indices.stored().filter(|&(_, index)| index < 0.0).map(|(row, _)| row).collect();
    if strays.is_empty() || !is_retraining {
        let amount = counted(strays.len(), "row");
        let note =
            format!("{amount} in column {name} had a value that the model does not list, and counted as missing");
        let values = indices.map(rows, |index| if index < 0.0 { f64::NAN } else { index });
        return Ok(MatchedColumn { values, new_categories: Vec::new(), note: (!strays.is_empty()).then_some(note) });
    }
    let (kind, own) = converter.categories(column)?;
    let own_categories = if let Kind::Nominal { categories } = kind { categories } else { Vec::new() };
    let mut new: Vec<_> = strays.iter().map(|&row| own.get(row) as usize).collect();
    new.sort_unstable();
    new.dedup();
    let index = |row: usize| match indices.get(row) {
        ..0.0 => (categories.len() + new.partition_point(|&category| category < own.get(row) as usize)) as f64,
        index => index,
    };
    let new_categories: Vec<_> = new.iter().map(|&category| own_categories[category].clone()).collect();
    let note =
        format!("column {name} has values that the `--like` model lacks, numbered last: {}", listed(&new_categories));
    Ok(MatchedColumn { values: Column::Dense((0..rows).map(index).collect()), new_categories, note: Some(note) })
}

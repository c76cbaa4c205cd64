//! A table to learn from that keeps an earlier model's columns, order, types, categories and units: `--like`.

use std::sync::Arc;

use super::against::{self, Wanted};
use super::raw::RawTable;
use super::roles::{self, Outcome, Role};
use super::{Source, assemble, raw_table};
use crate::data::{Attribute, Kind, Notation, Schema, Table, Units, loosely};
use crate::error::{Error, Result, listed, quoted};
use crate::model::Model;
use crate::options::ReadOptions;

pub(super) fn table(source: &Source, options: &ReadOptions, model: &Model) -> Result<Table> {
    let mut notation = Notation::of_options(options);
    notation.weight = options.weight.clone().or_else(|| model.notation.weight.clone());
    notation.features_are_unnamed = model.notation.features_are_unnamed;
    notation.class_is_unnamed = model.notation.class_is_unnamed;
    let mut wanted = Wanted {
        unlisted: model.unlisted(),
        is_for_learning: true,
        is_retraining: true,
        group: options.group.as_deref(),
        ..Wanted::all_of(&model.schema, &notation)
    };
    // An ignored feature keeps its field, so that callers still compile, and the file need not have it.
    let is_ignored = |name: &str| options.ignore.iter().any(|ignored| loosely(ignored) == loosely(name));
    wanted.features.retain(|&feature| !is_ignored(&model.schema.features[feature].name));
    let raw = raw_table(source, options, Some(&wanted))?;
    let (schema, unused, new_columns) = reconcile(&raw, options, &model.schema)?;
    wanted.features.retain(|&feature| !unused.contains(&loosely(&schema.features[feature].name)));

    let mut table = against::table(raw, options, &Wanted { schema: &schema, ..wanted })?;
    if !new_columns.is_empty() && !notation.features_are_unnamed {
        table.notes.push(format!("left out {}, which the `--like` model does not have", listed(new_columns)));
    }
    let is_scaled = model.number().largest_integer().is_some();
    let exponents = if is_scaled { model.inputs.iter().map(|input| input.exponent).collect() } else { Vec::new() };
    table.units = Some(Units { kind: model.number(), exponents, unlisted: model.unlisted() });
    table.notes.extend(assemble::notes_on_the_class(&table));
    Ok(table)
}

/// Holds the options that name columns against the model. Returns the schema with any new date formats, the
/// columns that are not to be learned from, and the file's new columns.
fn reconcile(raw: &RawTable, options: &ReadOptions, old: &Schema) -> Result<(Arc<Schema>, Vec<String>, Vec<String>)> {
    let mut schema = old.clone();
    let mut unused = Vec::new();
    let mut new_columns = Vec::new();
    if !raw.named {
        return Ok((schema.into(), unused, new_columns));
    }
    let is_called = |attribute: &Attribute, name: &str| loosely(&attribute.name) == loosely(name);
    let in_file = |name: &str| raw.columns.iter().find(|column| loosely(&column.name) == loosely(name));
    let mut options = options.clone();
    options.ignore.retain(|name| in_file(name).is_some() || !old.features.iter().any(|own| is_called(own, name)));
    let Some(class) = in_file(&old.class.name) else { return Ok((schema.into(), unused, new_columns)) };
    options.target.get_or_insert_with(|| class.name.clone());
    let roles = roles::assign(&raw.columns, &options)?;
    let changes = |what: String| {
        Error::usage(format!("`--like` pins the earlier model's columns, so {what}"))
            .help("drop the option, or train without `--like`")
    };
    for (column, role) in raw.columns.iter().zip(roles.by_column) {
        let name = quoted(&column.name);
        let feature = schema.features.iter_mut().find(|feature| is_called(feature, &column.name));
        match (role, feature.map(|feature| &mut feature.kind)) {
            (Role::Class(_), _) if column.name != class.name => {
                return Err(changes(format!("the class is {} and not {name}", old.class)));
            }
            (Role::Class(outcome), _)
                if outcome == if old.class.is_nominal() { Outcome::Numbers } else { Outcome::Labels } =>
            {
                return Err(changes(format!("the type of {name} cannot change")));
            }
            (Role::Ignored | Role::Weight | Role::Group, _) => unused.push(loosely(&column.name)),
            (Role::Class(_), _) => {}
            (_, None) if old.left_out.iter().any(|known| loosely(&known.name) == loosely(&column.name)) => {}
            (_, None) => new_columns.push(column.name.clone()),
            (Role::Date(given), Some(Kind::Date { format })) => *format = given,
            (Role::Feature, Some(Kind::Date { format })) if roles.date_formats.len() == 1 => {
                *format = roles.date_formats[0].clone();
            }
            (Role::Feature | Role::Unlisted, _)
            | (Role::Nominal, Some(Kind::Nominal { .. }))
            | (Role::Numeric, Some(Kind::Numeric)) => {}
            _ => return Err(changes(format!("the type of {name} cannot change"))),
        }
    }
    Ok((schema.into(), unused, new_columns))
}

//! From raw columns to a table to learn from: the class, the features, and what is left out.

use std::sync::Arc;

use rayon::prelude::*;

use super::cells::Guess;
use super::convert::Converter;
use super::raw::{RawColumn, RawTable, Values};
use super::roles::{self, Role, Roles};
use crate::data::{Attribute, Column, Kind, LeftOut, Schema, Spelling, Table, limits};
use crate::error::{Error, Result, counted, quoted};
use crate::options::ReadOptions;

enum Part {
    Feature(Kind, Column),
    Class(Kind, Column),
    Weights(Vec<f64>),
    LeftOut,
}

pub(super) fn table(mut raw: RawTable, options: &ReadOptions) -> Result<Table> {
    let columns = std::mem::take(&mut raw.columns);
    if columns.len() < 2 {
        let error = Error::data("the table has one column, but a tree needs a class and at least one feature");
        let start = columns.first().map_or(0, |column| column.declared_at);
        return Err(raw
            .source
            .locate(error.help("if its cells are separated, name the character with `--delimiter`"), start..start));
    }
    let roles = roles::assign(&columns, options)?;
    let converter = Converter::new(&raw, &columns, options, None);
    let names: Vec<_> = columns.iter().map(|column| column.name.clone()).collect();
    let parts: Vec<_> = columns
        .into_par_iter()
        .zip(&roles.by_column)
        .map(|(column, role)| part(&converter, column, role, &roles))
        .collect();

    let (mut features, mut values, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    let (mut class, mut weights, mut weight_name, mut notes) = (None, raw.weights.clone(), None, raw.notes.clone());
    for (position, (name, part)) in names.into_iter().zip(parts).enumerate() {
        let (part, note) = part?;
        notes.extend(note);
        match part {
            Part::Feature(kind, column) => {
                features.push(Attribute { name, position, kind });
                values.push(column);
            }
            Part::Class(kind, column) => class = Some((Attribute { name, position, kind }, column)),
            Part::Weights(column) => {
                (weights, weight_name) = (Some(column), Some(name.clone()));
                left_out.push(LeftOut { name, position });
            }
            Part::LeftOut => left_out.push(LeftOut { name, position }),
        }
    }
    let (class, classes) = class.expect("one column has the role of the class");
    if features.is_empty() {
        let help = notes.last().map_or("leave fewer columns out", String::as_str);
        return Err(Error::data("no column is left to learn from").help(help));
    }
    let classes = classes.into_classes(raw.row_count());
    let spelling = Spelling {
        na: options.na.clone(),
        only_na: options.only_na,
        merge_case: options.merge_case,
        decimal: options.decimal,
        encoding: options.encoding.clone(),
        delimiter: options.delimiter.clone(),
        weight: weight_name,
    };
    let schema = Arc::new(Schema { features, class, left_out, spelling });
    let mut table = Table { source: raw.source.path.clone(), schema, columns: values, classes, weights, notes };
    if let [only] = table.schema.labels() {
        let (name, only) = (quoted(&table.schema.class.name), quoted(only));
        table.notes.push(format!("the class, {name}, is always {only}; `--target` chooses another column"));
    }
    match table.row_count() - table.labelled_rows().len() {
        0 => {}
        rows => table.notes.push(format!(
            "not learning from {} where the class, {}, is missing",
            counted(rows, "row"),
            quoted(&table.schema.class.name)
        )),
    }
    Ok(table)
}

fn part(converter: &Converter, column: RawColumn, role: &Role, roles: &Roles) -> Result<(Part, Option<String>)> {
    let feature = |(kind, values)| (Part::Feature(kind, values), None);
    let left_out = |why: &str, flag: &str| {
        (Part::LeftOut, Some(format!("left out column {}, which {why}; `--{flag}` keeps it", quoted(&column.name))))
    };
    Ok(match (role, &column.values) {
        (Role::Ignored, _) => (Part::LeftOut, None),
        (Role::Weight, _) => (Part::Weights(converter.weights(column)?), None),
        (&Role::Class { as_labels }, _) => (class(converter, column, as_labels)?, None),
        (Role::Numeric, _) => feature((Kind::Numeric, converter.numbers(column)?)),
        (Role::Date(format), _) => {
            feature((Kind::Date { format: Some(format.clone()) }, converter.dates(column, Some(format))?))
        }
        (Role::Nominal, _) | (Role::Feature, Values::Typed(Kind::Nominal { .. }, _)) => {
            feature(converter.labels(column)?)
        }
        (Role::Feature, Values::Typed(..)) if roles.all_nominal => feature(converter.labels(column)?),
        (Role::Feature, Values::Typed(kind, _)) => feature((kind.clone(), converter.numbers(column)?)),
        (Role::Feature, Values::Strings(_)) => left_out("is of type string", "nominal"),
        (Role::Feature, Values::Untyped(cells)) => {
            let guess = converter.text(&column.name, cells).guess(
                column.unnamed,
                &roles.date_formats,
                roles.all_nominal,
                converter.case,
            );
            match guess.map_err(|fault| converter.table.at_cell(fault))? {
                Guess::Column { kind, values, note } => (Part::Feature(kind, Column::Dense(values)), note),
                Guess::Leak(why) => left_out(why, "numeric` or `--nominal"),
            }
        }
    })
}

fn class(converter: &Converter, column: RawColumn, as_labels: bool) -> Result<Part> {
    let unfit = match &column.values {
        _ if as_labels => None,
        Values::Untyped(cells) => converter.text(&column.name, cells).unfit_as_class(),
        Values::Strings(_) => Some("of type string"),
        Values::Typed(Kind::Numeric, _) => Some("numeric"),
        Values::Typed(Kind::Date { .. }, _) => Some("a date"),
        Values::Typed(Kind::Nominal { .. }, _) => None,
    };
    let (name, declared_at) = (column.name.clone(), column.declared_at);
    let at_name = |error: Error| converter.table.at_name(error, declared_at, &name);
    if let Some(what) = unfit {
        let error = Error::data(format!("the class, {}, is {what}, but a tree predicts labels", quoted(&name)));
        return Err(at_name(
            error.help(
                "choose the class with `--target`, or name this column with `--nominal` if its values are labels",
            ),
        ));
    }
    let (kind, values) = converter.labels(column)?;
    if let Kind::Nominal { labels } = &kind {
        limits::CLASSES.check(labels.len()).map_err(at_name)?;
    }
    if (0..converter.table.row_count()).all(|row| values.get(row).is_nan()) {
        return Err(at_name(
            Error::data(format!("the class, {}, is missing in every row", quoted(&name)))
                .help("choose the class with `--target`"),
        ));
    }
    Ok(Part::Class(kind, values))
}

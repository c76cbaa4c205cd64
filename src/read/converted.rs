//! What becomes of each raw column: a feature, the class, the weights, the groups, or nothing.

use rayon::prelude::*;

use super::cells::{Guess, Hints};
use super::convert::Converter;
use super::raw::{RawColumn, RawValues};
use super::roles::{Outcome, Role, Roles};
use crate::data::{Column, Kind, limits};
use crate::error::{Error, Result, quoted};

pub(super) enum Converted {
    Feature {
        kind: Kind,
        values: Column,
        note: Option<String>,
    },
    Class(Kind, Column),
    Weights(Vec<f64>),
    Groups(Vec<u32>),
    /// The user left it out.
    Ignored,
    /// treegen left it out, for this reason. The flag keeps it.
    LeftOut {
        reason: &'static str,
        flag: &'static str,
    },
}

pub(super) fn of_columns(converter: &Converter, columns: Vec<RawColumn>, roles: &Roles) -> Vec<Result<Converted>> {
    let part = |(column, role): (RawColumn, &Role)| match role {
        Role::Ignored => Ok(Converted::Ignored),
        Role::Unlisted => {
            Ok(Converted::LeftOut { reason: "is not among the file's `@inputs`", flag: "--numeric` or `--nominal" })
        }
        Role::Weight => converter.weights(column).map(Converted::Weights),
        Role::Group => converter.groups(&column).map(Converted::Groups),
        &Role::Class(outcome) => class(converter, column, outcome),
        _ => feature(converter, column, role, roles).map_err(offering_to_ignore),
    };
    columns.into_par_iter().zip(&roles.by_column).map(part).collect()
}

fn offering_to_ignore(error: Error) -> Error {
    let is_offered = error.options().iter().any(|option| option.name == "ignore");
    match error.hint() {
        Some(hint) if !is_offered => {
            let hint = format!("{hint}; or leave the column out with `--ignore`");
            error.help(hint)
        }
        _ => error,
    }
}

fn feature(converter: &Converter, column: RawColumn, role: &Role, roles: &Roles) -> Result<Converted> {
    let name = column.name.clone();
    let mut note = None;
    let (kind, values) = match (role, &column.values) {
        (_, RawValues::Unreadable(_)) => (Kind::Numeric, converter.numbers(column)?),
        (Role::Numeric, _) => (Kind::Numeric, converter.numbers(column)?),
        (Role::Date(format), _) => (Kind::Date { format: format.clone() }, converter.dates(column, format)?),
        (Role::Nominal, _) | (_, RawValues::Typed(Kind::Nominal { .. }, _)) => converter.categories(column)?,
        (_, RawValues::Typed(..)) if roles.all_nominal => converter.categories(column)?,
        (_, RawValues::Typed(kind, _)) => (kind.clone(), converter.numbers(column)?),
        (_, RawValues::Strings(_)) => return Ok(Converted::LeftOut { reason: "is of type string", flag: "--nominal" }),
        (_, RawValues::Untyped(cells)) => {
            let date_formats = &roles.date_formats;
            let all_nominal = roles.all_nominal;
            let hints = Hints { is_unnamed: column.is_unnamed, date_formats, all_nominal, case: converter.case };
            match converter.text(&name, cells).guess(&hints).map_err(|fault| converter.table.at_cell(fault))? {
                Guess::LeftOut { reason, flag } => return Ok(Converted::LeftOut { reason, flag }),
                Guess::Column { kind, values, note: remark } => {
                    note = remark;
                    (kind, Column::Dense(values))
                }
            }
        }
    };
    converter.refuse_infinite(&name, &values)?;
    Ok(Converted::Feature { kind, values, note })
}

fn class(converter: &Converter, column: RawColumn, outcome: Outcome) -> Result<Converted> {
    let unfit = match &column.values {
        _ if matches!(outcome, Outcome::Labels | Outcome::Numbers) => None,
        RawValues::Untyped(cells) => converter.text(&column.name, cells).unfit_as_class(),
        RawValues::Strings(_) => Some("of type string"),
        RawValues::Typed(Kind::Numeric, _) => Some("numeric"),
        RawValues::Typed(Kind::Date { .. }, _) => Some("a date"),
        RawValues::Typed(Kind::Nominal { .. }, _) | RawValues::Unreadable(_) => None,
    };
    let name = column.name.clone();
    let declared_at = column.declared_at;
    let at_name = |error: Error| converter.table.at_name(error, declared_at, &name);
    let (kind, values) = match (outcome, unfit) {
        (Outcome::Numbers, _) | (Outcome::Either, Some("numeric")) => (Kind::Numeric, converter.numbers(column)?),
        (_, None) => converter.categories(column)?,
        (_, Some(what)) => {
            let error = Error::data(format!("the class, {}, is {what}, but a tree predicts labels", quoted(&name)));
            let as_number = if what == "numeric" { "predict its number with `--regression`, " } else { "" };
            return Err(at_name(error.help(format!(
                "choose the class with `--target`, {as_number}leave this column out with `--ignore`, or name it with `--nominal` if its values are labels"
            ))));
        }
    };
    converter.refuse_infinite(&name, &values)?;
    if let Kind::Nominal { categories: labels } = &kind {
        limits::CLASSES.check(labels.len()).map_err(at_name)?;
    }
    if (0..converter.table.row_count()).all(|row| values.get(row).is_nan()) {
        let error = Error::data(format!("the class, {}, is missing in every row", quoted(&name)));
        return Err(at_name(error.help("choose the class with `--target`")));
    }
    Ok(Converted::Class(kind, values))
}

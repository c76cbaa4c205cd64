//! Reading a table only to say how it is read. A column at fault is described, and stops nothing.

use super::convert::Converter;
use super::converted::{self, Converted};
use super::raw::{RawColumn, RawTable, RawValues};
use super::roles::{self, Outcome, Role};
use crate::data::{Column, Kind, Survey, SurveyedColumn};
use crate::error::{Result, quoted};
use crate::options::ReadOptions;

pub(super) fn survey(mut raw: RawTable, options: &ReadOptions) -> Result<Survey> {
    let columns = std::mem::take(&mut raw.columns);
    let mut roles = roles::assign(&columns, options)?;
    // Training asks before it predicts a last column of measurements, but to describe one is no fault.
    let unnamed_class = roles.by_column.iter().position(|role| *role == Role::Class(Outcome::FitLabels));
    if let Some(class) = unnamed_class {
        roles.by_column[class] = Role::Class(Outcome::Either);
    }
    let used =
        columns.iter().zip(&roles.by_column).filter(|(_, role)| **role != Role::Ignored).map(|(column, _)| column);
    let converter = Converter::new(&raw, used, options, None);
    let mut notes = raw.notes.clone();
    let parts = converted::of_columns(&converter, columns.clone(), &roles);
    let describe = |((column, part), role): ((RawColumn, Result<Converted>), &Role)| {
        let name = column.name.clone();
        let (role, contents, remark) = match part {
            Ok(Converted::Feature { kind, values, note }) => ("feature", Some((kind, values)), note),
            Ok(Converted::Class(Kind::Numeric, values)) if unnamed_class.is_some() => {
                let remark =
                    "it holds measurements; `--regression` predicts them, and `--target` chooses another column";
                ("class", Some((Kind::Numeric, values)), Some(remark.to_owned()))
            }
            Ok(Converted::Class(kind, values)) => ("class", Some((kind, values)), None),
            Ok(Converted::Weights(weights)) => ("weight", Some((Kind::Numeric, Column::Dense(weights))), None),
            Ok(Converted::Groups(_)) => ("group", as_it_stands(&converter, column), None),
            Ok(Converted::Ignored) => {
                ("left out", as_it_stands(&converter, column), Some("`--ignore` names it".to_owned()))
            }
            Ok(Converted::LeftOut { reason, flag }) => {
                ("left out", as_it_stands(&converter, column), Some(format!("it {reason}; `{flag}` keeps it")))
            }
            Err(error) => {
                notes.push(format!("column {} would stop training: {error}", quoted(&name)));
                let role = match role {
                    Role::Class(_) => "class",
                    Role::Weight => "weight",
                    Role::Group => "group",
                    _ => "feature",
                };
                (role, as_it_stands(&converter, column), Some(format!("error: {}", error.message())))
            }
        };
        SurveyedColumn { name, role, contents, remark }
    };
    let columns = columns.into_iter().zip(parts).zip(&roles.by_column).map(describe).collect();
    Ok(Survey { rows: raw.row_count(), columns, notes })
}

/// Numbers if every cell is one, and otherwise the cells' own text.
fn as_it_stands(converter: &Converter, column: RawColumn) -> Option<(Kind, Column)> {
    if let RawValues::Typed(kind, values) = column.values {
        return Some((kind, values));
    }
    let numbers = converter.numbers(column.clone()).map(|values| (Kind::Numeric, values));
    let texts = || {
        converter
            .reread(&column, |text| Ok(text.texts()))
            .map(|(categories, values)| (Kind::Nominal { categories }, values))
    };
    numbers.or_else(|_| texts()).ok()
}

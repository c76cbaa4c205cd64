//! From raw columns to a table to learn from.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::convert::Converter;
use super::converted::{self, Converted};
use super::raw::{RawTable, RawValues};
use super::roles::{self, Role, Roles};
use crate::data::{Attribute, DateFormat, Kind, LeftOut, Notation, Schema, Table};
use crate::error::{Error, Result, counted, quoted};
use crate::options::ReadOptions;

pub(super) fn table(mut raw: RawTable, options: &ReadOptions) -> Result<Table> {
    let columns = std::mem::take(&mut raw.columns);
    if columns.len() < 2 {
        let error = Error::data("the table has one column, but a tree needs a class and at least one feature");
        let start = columns.first().map_or(0, |column| column.declared_at);
        let help = "if its cells are separated, name the character with `--delimiter`";
        return Err(raw.source.locate(error.help(help), start..start));
    }
    let roles = roles::assign(&columns, options)?;
    let used =
        columns.iter().zip(&roles.by_column).filter(|(_, role)| **role != Role::Ignored).map(|(column, _)| column);
    let converter = Converter::new(&raw, used, options, None);
    let texts = columns.iter().zip(&roles.by_column).filter_map(|(column, role)| match &column.values {
        RawValues::Untyped(cells) if *role == Role::Feature => Some(converter.text(&column.name, cells)),
        _ => None,
    });
    check_date_formats(&roles, |format| texts.clone().any(|text| text.fits(format)))?;
    let places: Vec<_> = columns.iter().map(|column| (column.name.clone(), column.declared_at)).collect();
    let parts = converted::of_columns(&converter, columns, &roles);

    let mut features = Vec::new();
    let mut values = Vec::new();
    let mut left_out = Vec::new();
    let mut taken = FxHashSet::default();
    let mut class = None;
    let mut weights = raw.weights.clone();
    let mut weight_name = None;
    let mut notes = raw.notes.clone();
    let mut groups = None;
    for (position, ((name, declared_at), part)) in places.into_iter().zip(parts).enumerate() {
        let part = part?;
        if !matches!(part, Converted::Ignored | Converted::LeftOut { .. }) && !taken.insert(name.clone()) {
            let error = Error::data(format!("two columns are called {}", quoted(&name)));
            let help = format!("rename one, or leave this one out with `--ignore {}`", position + 1);
            return Err(raw.at_name(error.help(help), declared_at, &name));
        }
        match part {
            Converted::Feature { kind, values: column, note } => {
                features.push(Attribute { name, position, kind });
                values.push(column);
                notes.extend(note);
            }
            Converted::Class(kind, column) => class = Some((Attribute { name, position, kind }, column)),
            Converted::Weights(column) => {
                weights = Some(column);
                weight_name = Some(name.clone());
                left_out.push(LeftOut { name, position });
            }
            Converted::Groups(column) => {
                groups = Some(column);
                left_out.push(LeftOut { name, position });
            }
            Converted::Ignored => left_out.push(LeftOut { name, position }),
            Converted::LeftOut { reason, flag } => {
                notes.push(format!("left out column {}, which {reason}; `{flag}` keeps it", quoted(&name)));
                left_out.push(LeftOut { name, position });
            }
        }
    }
    let (class, classes) = class.expect("one column has the role of the class");
    if features.is_empty() {
        let help = notes.last().map_or("leave fewer columns out", String::as_str);
        return Err(Error::data("no column is left to learn from").help(help));
    }
    let notation = Notation { weight: weight_name, ..Notation::of_options(options) };
    let schema = Arc::new(Schema { features, class, left_out });
    let table = Table::new(raw.source.path.clone(), schema, values, Some(classes), raw.row_count());
    let mut table = Table { notation, weights, groups, notes, ..table };
    table.notes.extend(notes_on_the_class(&table));
    if !options.regression && !table.values.is_empty() && has_few_values(&table.values) {
        let name = &table.schema.class;
        table.notes.push(format!(
            "predicting {name} as a number; `--nominal` makes its values labels, and `--regression` confirms this"
        ));
    }
    Ok(table)
}

/// Such a column may hold the codes of labels, even though its file declares numbers.
fn has_few_values(values: &[f64]) -> bool {
    let mut seen = FxHashSet::default();
    values.iter().all(|value| !seen.insert(value.to_bits()) || seen.len() <= 10)
}

fn check_date_formats(roles: &Roles, fits_a_column: impl Fn(&DateFormat) -> bool) -> Result<()> {
    match roles.date_formats.iter().find(|format| !fits_a_column(format)) {
        Some(DateFormat::Strptime(format) | DateFormat::Java(format)) => {
            Err(Error::data(format!("no column holds dates like {}", quoted(format)))
                .help("correct `--date-format`; given as `COLUMN=FORMAT`, it shows the first cell that does not fit"))
        }
        _ => Ok(()),
    }
}

pub(super) fn notes_on_the_class(table: &Table) -> Vec<String> {
    let name = quoted(&table.schema.class.name);
    let mut notes = Vec::new();
    if let Kind::Nominal { categories: labels } = &table.schema.class.kind
        && let [only] = &labels[..]
    {
        notes.push(format!("the class, {name}, is always {}; `--target` chooses another column", quoted(only)));
    }
    let unlabelled = table.row_count() - table.labelled_rows().len();
    if unlabelled > 0 {
        notes.push(format!("not learning from {} where the class, {name}, is missing", counted(unlabelled, "row")));
    }
    notes
}

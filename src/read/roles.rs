//! What the options say each column is for.

use super::cells::date_format;
use super::raw::RawColumn;
use crate::error::{Error, Result, quoted, suggest};
use crate::options::ReadOptions;

#[derive(Clone, PartialEq)]
pub(super) enum Role {
    /// A feature whose type is declared or guessed.
    Feature,
    Nominal,
    Numeric,
    Date(String),
    Class {
        as_labels: bool,
    },
    Weight,
    Ignored,
}

pub(super) struct Roles {
    pub by_column: Vec<Role>,
    pub all_nominal: bool,
    /// Date formats that name no column.
    pub date_formats: Vec<String>,
}

/// Finds a column by its name, else by its name in another case, else by its place.
fn find(columns: &[RawColumn], flag: &str, wanted: &str) -> Result<usize> {
    let in_any_case = || {
        let mut matches =
            (0..columns.len()).filter(|&index| columns[index].name.to_lowercase() == wanted.to_lowercase());
        matches.next().filter(|_| matches.next().is_none())
    };
    let by_place = || match wanted {
        "first" => columns.iter().position(|column| !column.unnamed),
        "last" => columns.len().checked_sub(1),
        _ => wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < columns.len()),
    };
    columns.iter().position(|column| column.name == wanted).or_else(in_any_case).or_else(by_place).ok_or_else(|| {
        Error::usage(format!("`--{flag}` names {}, but the table has no such column", quoted(wanted)))
            .help(suggest(wanted, columns.iter().map(|column| column.name.as_str())))
    })
}

pub(super) fn assign(columns: &[RawColumn], options: &ReadOptions) -> Result<Roles> {
    let mut roles =
        Roles { by_column: vec![Role::Feature; columns.len()], all_nominal: false, date_formats: Vec::new() };
    let mut requests: Vec<(&str, &str, Role)> = Vec::new();
    for name in &options.nominal {
        if name == "all" && !columns.iter().any(|column| column.name == "all") {
            roles.all_nominal = true;
        } else {
            requests.push(("nominal", name, Role::Nominal));
        }
    }
    requests.extend(options.numeric.iter().map(|name| ("numeric", name.as_str(), Role::Numeric)));
    for format in &options.date_format {
        match format.rsplit_once('=') {
            Some((name, format)) => requests.push(("date-format", name, Role::Date(date_format(format)?))),
            None => roles.date_formats.push(date_format(format)?),
        }
    }
    requests.extend(options.weight.iter().map(|name| ("weight", name.as_str(), Role::Weight)));
    requests.extend(options.ignore.iter().map(|name| ("ignore", name.as_str(), Role::Ignored)));

    let clash = |index: usize, flag: &str| {
        Error::usage(format!("`--{flag}` and another option both name column {}", quoted(&columns[index].name)))
            .help("keep one of them")
    };
    for (flag, name, role) in requests {
        let index = find(columns, flag, name)?;
        if ![&Role::Feature, &role].contains(&&roles.by_column[index]) {
            return Err(clash(index, flag));
        }
        roles.by_column[index] = role;
    }

    let class = match options
        .target
        .as_deref()
        .filter(|&name| name != "last" || columns.iter().any(|column| column.name == name))
    {
        Some(name) => find(columns, "target", name)?,
        None => roles
            .by_column
            .iter()
            .rposition(|role| !matches!(role, Role::Ignored | Role::Weight))
            .ok_or_else(|| Error::usage("every column is left out"))?,
    };
    roles.by_column[class] = match roles.by_column[class] {
        Role::Feature => Role::Class { as_labels: roles.all_nominal },
        Role::Nominal => Role::Class { as_labels: true },
        _ => return Err(clash(class, "target")),
    };
    Ok(roles)
}

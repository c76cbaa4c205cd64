//! What the options say each column is for.

use super::cells::given_date_format;
use super::raw::RawColumn;
use crate::data::DateFormat;
use crate::error::{Error, Result, quoted, suggest};
use crate::options::ReadOptions;

#[derive(Clone, PartialEq)]
pub(super) enum Role {
    /// A feature whose type is declared or guessed.
    Feature,
    Nominal,
    Numeric,
    Date(DateFormat),
    Class(Outcome),
    Weight,
    Group,
    Ignored,
    /// A KEEL file names it neither as an input nor as its output.
    Unlisted,
}

/// What the predicted column is to be read as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Labels,
    Numbers,
    /// Whichever it looks like.
    Either,
    /// Labels, if it looks like them. A last column of measurements is more often an oversight than a target.
    FitLabels,
}

pub(super) struct Roles {
    pub by_column: Vec<Role>,
    pub all_nominal: bool,
    /// Date formats that name no column.
    pub date_formats: Vec<DateFormat>,
}

/// The columns with a name, else with that name in another case, else the one in that place.
pub(super) fn find(names: &[&str], first_named: usize, flag: &str, wanted: &str) -> Result<Vec<usize>> {
    let called =
        |is_it: &dyn Fn(&str) -> bool| (0..names.len()).filter(|&index| is_it(names[index])).collect::<Vec<_>>();
    let exact = called(&|name| name == wanted);
    let folded = called(&|name| name.to_lowercase() == wanted.to_lowercase());
    let place = match wanted {
        "first" => Some(first_named),
        "last" => names.len().checked_sub(1),
        _ => wanted.parse::<usize>().ok().and_then(|number| number.checked_sub(1)),
    };
    match place.filter(|&index| index < names.len()) {
        _ if !exact.is_empty() => Ok(exact),
        _ if folded.len() == 1 => Ok(folded),
        Some(index) => Ok(vec![index]),
        None => Err(Error::usage(format!("`--{flag}` names {}, but the table has no such column", quoted(wanted)))
            .help(suggest(wanted, names.iter().copied()))),
    }
}

/// Which of these columns `--ignore` names.
pub(super) fn ignored(names: &[&str], first_named: usize, options: &ReadOptions) -> Result<Vec<bool>> {
    let mut is_ignored = vec![false; names.len()];
    for name in &options.ignore {
        for index in find(names, first_named, "ignore", name)? {
            is_ignored[index] = true;
        }
    }
    Ok(is_ignored)
}

pub(super) fn assign(columns: &[RawColumn], options: &ReadOptions) -> Result<Roles> {
    let names: Vec<_> = columns.iter().map(|column| column.name.as_str()).collect();
    let first_named = columns.iter().position(|column| !column.is_unnamed).unwrap_or(0);
    let is_ignored = ignored(&names, first_named, options)?;
    let find = |flag: &str, wanted: &str| {
        find(&names, first_named, flag, wanted)
            .map(|found| found.iter().copied().find(|&index| !is_ignored[index]).unwrap_or(found[0]))
    };
    let by_column =
        is_ignored.iter().map(|&is_ignored| if is_ignored { Role::Ignored } else { Role::Feature }).collect();
    let mut roles = Roles { by_column, all_nominal: false, date_formats: Vec::new() };

    let mut requests: Vec<(&str, &str, Role)> = Vec::new();
    for name in &options.nominal {
        if name == "all" && !names.contains(&"all") {
            roles.all_nominal = true;
        } else {
            requests.push(("nominal", name, Role::Nominal));
        }
    }
    requests.extend(options.numeric.iter().map(|name| ("numeric", name.as_str(), Role::Numeric)));
    for format in &options.date_format {
        match format.rsplit_once('=') {
            Some((name, format)) => requests.push(("date-format", name, Role::Date(given_date_format(format)?))),
            None => roles.date_formats.push(given_date_format(format)?),
        }
    }
    requests.extend(options.weight.iter().map(|name| ("weight", name.as_str(), Role::Weight)));
    requests.extend(options.group.iter().map(|name| ("group", name.as_str(), Role::Group)));

    let clash = |index: usize, flag: &str| {
        Error::usage(format!("`--{flag}` and another option both name column {}", quoted(names[index])))
            .help("keep one of them")
    };
    for (flag, name, role) in requests {
        let index = find(flag, name)?;
        // A group is no feature, so leaving it out or calling it nominal as well says nothing new.
        let is_implied = role == Role::Group && matches!(roles.by_column[index], Role::Ignored | Role::Nominal);
        if !is_implied && ![&Role::Feature, &role].contains(&&roles.by_column[index]) {
            return Err(clash(index, flag));
        }
        roles.by_column[index] = role;
    }

    let candidates = || {
        (0..columns.len())
            .rev()
            .filter(|&index| !matches!(roles.by_column[index], Role::Ignored | Role::Weight | Role::Group))
    };
    let class = match options.target.as_deref() {
        Some(name) if name != "last" || names.contains(&name) => Some(find("target", name)?),
        Some(_) => candidates().next(),
        None => candidates().find(|&index| columns[index].is_output).or_else(|| candidates().next()),
    };
    let class = class.ok_or_else(|| Error::usage("every column is left out"))?;
    roles.by_column[class] = match roles.by_column[class] {
        Role::Feature | Role::Numeric if options.regression => Role::Class(Outcome::Numbers),
        Role::Nominal if options.regression => return Err(clash(class, "regression")),
        Role::Numeric if options.target.is_some() => Role::Class(Outcome::Numbers),
        Role::Nominal => Role::Class(Outcome::Labels),
        Role::Feature if roles.all_nominal => Role::Class(Outcome::Labels),
        Role::Feature if options.target.is_some() => Role::Class(Outcome::Either),
        Role::Feature => Role::Class(Outcome::FitLabels),
        _ => return Err(clash(class, "target")),
    };
    for (role, column) in roles.by_column.iter_mut().zip(columns) {
        if *role == Role::Feature && !column.is_input {
            *role = Role::Unlisted;
        }
    }
    Ok(roles)
}

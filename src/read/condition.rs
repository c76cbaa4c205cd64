//! Conditions on a feature, such as `size=Small` or `petalwidth > 0.6`.

use super::cells::DateReader;
use crate::data::Table;
use crate::error::{Error, Result, quoted, suggest};

/// Keeps the rows that meet the condition. A missing value meets none.
pub(crate) fn keep_rows_where(table: &Table, condition: &str, rows: &mut Vec<u32>) -> Result<()> {
    let (feature, (value, holds)) = parse_condition(table, condition)?;
    rows.retain(|&row| table.columns[feature].get(row as usize).partial_cmp(&value).is_some_and(holds));
    Ok(())
}

/// A value, and the test of a cell's order against it.
type Bound = (f64, Holds);
type Holds = fn(std::cmp::Ordering) -> bool;

fn parse_condition(table: &Table, condition: &str) -> Result<(usize, Bound)> {
    use std::cmp::Ordering as Order;
    let operators: [(&str, Holds); 7] = [
        ("<=", Order::is_le),
        (">=", Order::is_ge),
        ("!=", Order::is_ne),
        ("==", Order::is_eq),
        ("=", Order::is_eq),
        ("<", Order::is_lt),
        (">", Order::is_gt),
    ];
    let features = &table.schema.features;
    // Names may hold the operators, so each name is tried at the start of the condition.
    let parsed = features.iter().enumerate().filter_map(|(index, feature)| {
        let rest = condition.trim_start().strip_prefix(&feature.name)?.trim_start();
        operators.iter().find_map(|&(sign, holds)| Some((index, sign, holds, rest.strip_prefix(sign)?.trim())))
    });
    let Some((index, sign, holds, text)) = parsed.max_by_key(|&(index, ..)| features[index].name.len()) else {
        let name = condition.split(['<', '>', '=', '!']).next().unwrap_or_default().trim();
        let error = Error::usage(format!(
            "`--where` takes a feature, a comparison and a value, as in `size=Small`, not {}",
            quoted(condition)
        ));
        return Err(error.help(suggest(name, features.iter().map(|feature| feature.name()))));
    };
    let name = quoted(&features[index].name);
    let value = match features[index].categories() {
        Some(_) if sign.starts_with(['<', '>']) => {
            Err(Error::usage(format!("{name} holds categories, so it takes `=` or `!=`")))
        }
        Some(categories) => {
            categories.iter().position(|category| category == text).map(|category| category as f64).ok_or_else(|| {
                Error::usage(format!("{} is not a category of {name}", quoted(text)))
                    .help(suggest(text, categories.iter().map(String::as_str)))
            })
        }
        None => text.parse().or_else(|_| match features[index].date_format() {
            Some(format) => DateReader::new(format)?
                .parse_or_iso(text)
                .ok_or_else(|| Error::usage(format!("{name} holds dates or times, not {}", quoted(text)))),
            None => Err(Error::usage(format!("{name} holds numbers, not {}", quoted(text)))),
        }),
    };
    Ok((index, (value?, holds)))
}

//! The conditions of a `CASE`.

use super::Sql;
use super::dialect::double;
use crate::data::DateFormat;
use crate::error::{Error, Result, quoted};
use crate::lower::{Condition, Values};
use crate::model::ZERO_WIDTH;

impl Sql<'_> {
    pub(super) fn condition(&self, condition: &Condition) -> Result<String> {
        let field = &self.program.fields[condition.feature];
        // SQLite would take a bare name that is no column's for a string.
        let column = format!("x.{}", self.dialect.name(&field.attribute.name)?);
        let among = |operator: [&str; 2], labels: &[usize]| {
            let texts = labels.iter().map(|&label| &field.attribute.labels().unwrap_or_default()[label]);
            // Codes are numbers, so that 1.0 is 1.
            let (subject, items) = match field.has_other_label {
                true => (column.clone(), labels.iter().map(usize::to_string).collect()),
                false => (
                    self.dialect.as_text(&column),
                    texts.map(|text| self.dialect.string(text)).collect::<Result<Vec<_>>>()?,
                ),
            };
            Ok(match &items[..] {
                [item] => format!("{subject} {} {item}", operator[0]),
                _ => format!("{subject} {} ({})", operator[1], items.join(", ")),
            })
        };
        let held = match &condition.values {
            Values::None => None,
            Values::All => Some(format!("{column} IS NOT NULL")),
            &Values::Compared { threshold, is_upper, is_strict } => {
                let operator = [["<=", "<"], [">", ">="]][usize::from(is_upper)][usize::from(is_strict)];
                Some(format!("{column} {operator} {}", self.threshold(condition.feature, threshold)?))
            }
            Values::Listed(labels) => Some(among(["=", "IN"], labels)?),
            Values::Unlisted(labels) => Some(among(["<>", "NOT IN"], labels)?),
        };
        let near_zero =
            |operator| condition.zero_is_missing.then(|| format!("ABS({column}) {operator} {}", double(ZERO_WIDTH)));
        if !condition.or_missing {
            return Ok(held.map_or("1 = 0".to_owned(), |held| {
                [held].into_iter().chain(near_zero(">")).collect::<Vec<_>>().join(" AND ")
            }));
        }
        let any: Vec<_> = held.into_iter().chain([format!("{column} IS NULL")]).chain(near_zero("<=")).collect();
        Ok(if any.len() == 1 { any.concat() } else { format!("({})", any.join(" OR ")) })
    }

    /// A date is a plain string, which each engine reads as its column's type.
    fn threshold(&self, feature: usize, threshold: f64) -> Result<String> {
        let attribute = &self.program.fields[feature].attribute;
        let Some(format) = attribute.date_format() else {
            let is_whole = threshold.fract() == 0.0 && threshold.abs() < 1e9;
            return Ok(if is_whole { (threshold as i64).to_string() } else { double(threshold) });
        };
        let instant = jiff::Timestamp::from_millisecond(threshold.floor() as i64)
            .ok()
            .filter(|_| format.range_in_sql().contains(&threshold));
        let instant = instant.ok_or_else(|| {
            Error::data(format!(
                "column {} is tested at {}, which SQL cannot write",
                quoted(&attribute.name),
                format.text(threshold)
            ))
            .help("train on the column as a number")
        })?;
        let text = instant.strftime(if *format == DateFormat::Time { "%T%.3f" } else { "%F %T%.3f" }).to_string();
        Ok(format!("'{}'", text.trim_end_matches(".000")))
    }
}

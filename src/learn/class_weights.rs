//! How much each class counts for in training: `--balance` and `--class-weight`.

use std::borrow::Cow;

use crate::data::Table;
use crate::error::{Error, Result, quoted, suggest};
use crate::options::LearnOptions;

/// Outside this range, a class would vanish in the rounding of the others.
const WEIGHTS: std::ops::RangeInclusive<f64> = 1e-6..=1e6;

#[derive(Clone)]
pub(super) struct ClassWeighting {
    balance: bool,
    /// Each as it was given, such as `fraud=10`. Only the table can tell whether it names a label.
    weights: Vec<String>,
}

impl ClassWeighting {
    pub fn new(options: &LearnOptions) -> Self {
        Self { balance: options.balance, weights: options.class_weight.clone() }
    }
}

/// One factor per label, or none where the classes are not weighed. The table's total weight stays as it is, so
/// `--min-leaf` and pruning keep their meaning.
pub(super) fn of_table(table: &Table, weighting: &ClassWeighting) -> Result<Vec<f64>> {
    if !weighting.balance && weighting.weights.is_empty() {
        return Ok(Vec::new());
    }
    let Some(labels) = table.schema.class.categories() else {
        let message = format!("{} is a number, so it has no classes to weigh", table.schema.class);
        return Err(Error::usage(message).help("drop `--balance` and `--class-weight`; `--weight` weighs rows"));
    };
    let totals = table.class_totals();
    let start = |&total: &f64| if weighting.balance && total > 0.0 { 1.0 / total } else { 1.0 };
    let mut factors: Vec<_> = totals.iter().map(start).collect();
    for text in &weighting.weights {
        let (label, weight) = parse(text, labels)?;
        factors[label] = start(&totals[label]) * weight;
    }
    let weighed: f64 = totals.iter().zip(&factors).map(|(total, factor)| total * factor).sum();
    let scale = totals.iter().sum::<f64>() / weighed;
    let scaled = |(&total, factor): (&f64, f64)| if total > 0.0 { factor * scale } else { 1.0 };
    Ok(totals.iter().zip(factors).map(scaled).collect())
}

fn parse(text: &str, labels: &[String]) -> Result<(usize, f64)> {
    let parsed = text.rsplit_once('=').and_then(|(label, weight)| Some((label, weight.trim().parse().ok()?)));
    let (label, weight) = parsed.filter(|(_, weight)| WEIGHTS.contains(weight)).ok_or_else(|| {
        Error::usage(format!("`--class-weight` takes a label and a weight above 0, not {}", quoted(text)))
            .help("write it like `fraud=10`, with a weight from 0.000001 to 1000000")
    })?;
    let place = [label, label.trim()].iter().find_map(|label| labels.iter().position(|known| known == label));
    let unknown = || {
        Error::usage(format!("`--class-weight` names {}, which is not a label of the class", quoted(label)))
            .help(suggest(label, labels.iter().map(String::as_str)))
    };
    Ok((place.ok_or_else(unknown)?, weight))
}

/// The table with each row's weight multiplied by its class's factor.
pub(super) fn applied<'a>(table: Cow<'a, Table>, factors: &[f64]) -> Cow<'a, Table> {
    if factors.is_empty() {
        return table;
    }
    let weight = |row: usize| table.weight(row) * table.class(row).map_or(1.0, |class| factors[class]);
    let weights = Some((0..table.row_count()).map(weight).collect());
    Cow::Owned(Table { weights, ..table.into_owned() })
}

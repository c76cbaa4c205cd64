//! Tested columns that probably give the answer away.

use heck::ToSnakeCase;

use crate::data::{DateFormat, Table};
use crate::error::{printable, shell_word};
use crate::math::Random;

/// A sample of this many rows tells as much as all of them.
const MOST_ROWS: usize = 4000;
const FEWEST_ROWS: usize = 30;
const MOST_NAMED: usize = 5;
/// A column gives the answer where its neighbouring values disagree on it less than this share of chance.
const CLASSIFICATION_DISAGREEMENT: f64 = 0.03;
const REGRESSION_DISAGREEMENT: f64 = 0.002;
/// A column with no more distinct values than this is no id or timestamp, whatever its name.
const FEW_VALUES: usize = 10;
/// A column of numbers tells nothing unless chance disagrees this many times as often as even a perfect one would.
const LEAST_CHANCE_RATIO: f64 = 5.0;
const ID_WORDS: [&str; 6] = ["id", "uuid", "guid", "serial", "rowid", "rownum"];
const TIME_WORDS: [&str; 5] = ["timestamp", "datetime", "unixtime", "date", "ts"];

pub(super) fn cautions(table: &Table, tested: &[usize]) -> Vec<String> {
    let all = table.labelled_rows();
    let in_order: Vec<_> = all.iter().step_by(all.len().div_ceil(MOST_ROWS).max(1)).map(|&row| row as usize).collect();
    let mut shuffled = in_order.clone();
    Random::new(1).shuffle(&mut shuffled);
    let caution = |&feature: &usize| {
        let column = &table.schema.features[feature];
        let class = &table.schema.class;
        let finding = match identity(table, feature, &in_order) {
            Some(what) => {
                format!("the model tests {column}, which looks like {what} and may not carry over to new rows")
            }
            None if gives_the_answer(table, feature, &shuffled) => {
                format!("{column} alone gives {class}, which is a leak if it is known only afterwards")
            }
            None => return None,
        };
        Some(format!("{finding}; try `--ignore {}`", printable(&shell_word(&column.name))))
    };
    tested.iter().filter_map(caution).take(MOST_NAMED).collect()
}

fn identity(table: &Table, feature: usize, rows: &[usize]) -> Option<&'static str> {
    let attribute = &table.schema.features[feature];
    let column = &table.columns[feature];
    if let Some(format) = attribute.date_format() {
        return (*format != DateFormat::Time).then_some("a timestamp");
    }
    let mut values: Vec<_> = rows.iter().map(|&row| column.get(row)).filter(|value| !value.is_nan()).collect();
    let is_sorted = values.is_sorted() || values.iter().rev().is_sorted();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    let name = attribute.name.to_snake_case();
    let is_called = |words: &[&str]| name.split('_').any(|word| words.contains(&word));
    let hardly_repeats = rows.len() >= FEWEST_ROWS && 5 * values.len() > 4 * rows.len();
    let are_whole = values.iter().all(|value| value.fract() == 0.0);
    let may_be_time = is_called(&TIME_WORDS) || (is_sorted && hardly_repeats && is_called(&["time", "epoch", "t"]));
    if may_be_time && !attribute.is_nominal() && values.len() > FEW_VALUES {
        Some("a timestamp")
    } else if (is_called(&ID_WORDS) && are_whole && values.len() > FEW_VALUES)
        || (hardly_repeats && (attribute.is_nominal() || (is_sorted && are_whole)))
    {
        Some("an id")
    } else {
        None
    }
}

/// Whether rows that are next to each other in the column nearly always have the same answer. Missing is a value too.
fn gives_the_answer(table: &Table, feature: usize, shuffled: &[usize]) -> bool {
    let is_nominal = table.schema.features[feature].is_nominal();
    let key = |value: f64| if value.is_nan() { f64::NAN } else { value + 0.0 };
    let mut cells: Vec<_> = shuffled.iter().map(|&row| (key(table.columns[feature].get(row)), row)).collect();
    let distance = |pair: &[(f64, usize)]| match table.value(pair[0].1).zip(table.value(pair[1].1)) {
        Some((first, second)) => (first - second).powi(2),
        None => f64::from(table.class(pair[0].1) != table.class(pair[1].1)),
    };
    let by_chance = cells.windows(2).map(distance).sum::<f64>();
    cells.sort_by(|a, b| a.0.total_cmp(&b.0));
    let neighbours = || cells.windows(2).filter(|pair| !is_nominal || pair[0].0.total_cmp(&pair[1].0).is_eq());
    // Even a perfect column of numbers passes from each class to the next.
    let unavoidable = if is_nominal { 0 } else { table.schema.labels().len().saturating_sub(1) } as f64;
    let disagreement =
        if table.schema.class.is_nominal() { CLASSIFICATION_DISAGREEMENT } else { REGRESSION_DISAGREEMENT };
    let allowed = by_chance * disagreement;
    cells.len() >= FEWEST_ROWS
        && by_chance > LEAST_CHANCE_RATIO * unavoidable
        && 5 * neighbours().count() >= 4 * cells.len()
        && neighbours().map(distance).sum::<f64>() - unavoidable < allowed
}

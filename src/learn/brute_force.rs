//! For tests of the learners on bins: small random tables, and a check of a tree that tries every split by hand.
//!
//! It works on the table's own values, in 64 bits, and shares no code with the learners.

use fastrand::Rng;

use crate::data::Table;
use crate::model::{IfMissing, Leaf, Node, Split, Tree};

const ROWS: usize = 150;
/// Few enough for each value to get a bin, so that binning loses no threshold.
const VALUES: u8 = 20;
/// With the missing value they are six, which is as many as the learners divide in every way.
const CATEGORIES: [&str; 5] = ["a", "b", "c", "d", "e"];
const LABELS: [&str; 5] = ["v", "w", "x", "y", "z"];
const MISSING_SHARE: f64 = 0.15;
/// The learners score in 32 bits.
const TOLERANCE: f64 = 1e-4;

/// Tables with and without missing values and weights. With 0 `classes`, the target is a number.
pub(super) fn tables(classes: usize) -> impl Iterator<Item = Table> {
    (0..8).map(move |seed| table(classes, seed & 1 == 1, seed & 2 == 2, Rng::with_seed(seed)))
}

/// Two numeric and two categorical features, each of which tells something about the target.
fn table(classes: usize, has_missing: bool, is_weighted: bool, mut random: Rng) -> Table {
    let mut signal: Vec<_> = (0..ROWS).map(|_| random.f64()).collect();
    let mut builder = Table::builder("random");
    for feature in 0..4 {
        let is_numeric = feature % 2 == 0;
        let count = if is_numeric { VALUES } else { CATEGORIES.len() as u8 };
        // The last is that of a missing value.
        let effects: Vec<_> = (0..=count).map(|_| random.f64()).collect();
        let mut cells = Vec::new();
        for signal in &mut signal {
            let is_missing = has_missing && random.f64() < MISSING_SHARE;
            let cell = if is_missing { None } else { Some(random.u8(..count)) };
            *signal += effects[usize::from(cell.unwrap_or(count))];
            cells.push(cell);
        }
        let name = format!("f{feature}");
        builder = if is_numeric {
            builder.numeric(name, cells.iter().map(|cell| cell.map_or(f64::NAN, |value| f64::from(value) / 4.0 - 2.0)))
        } else {
            builder.nominal(name, cells.iter().map(|cell| cell.map(|category| CATEGORIES[usize::from(category)])))
        };
    }
    if is_weighted {
        builder = builder.weights((0..ROWS).map(|_| 0.5 + 3.0 * random.f64()));
    }
    if classes == 0 {
        return builder.value("target", signal.iter().map(|signal| 100.0 + 7.0 * signal)).unwrap();
    }
    let label = |own: &f64| LABELS[signal.iter().filter(|&other| other < own).count() * classes / ROWS];
    builder.class("target", signal.iter().map(label)).unwrap()
}

/// The rows of each branch.
pub(super) type SideTotals = [Vec<usize>; 2];

pub(super) fn divided(rows: &[usize], goes_first: impl Fn(usize) -> bool) -> SideTotals {
    rows.iter().partition(|&&row| goes_first(row)).into()
}

/// A row's category, where missing is one more.
pub(super) fn category(table: &Table, row: usize, feature: usize) -> usize {
    let value = table.row(row)[feature];
    if value.is_nan() { CATEGORIES.len() } else { value as usize }
}

/// Every threshold or set of categories, with the missing values on either side. Some leave a side empty.
pub(super) fn every_split(table: &Table, rows: &[usize], feature: usize) -> Vec<SideTotals> {
    if table.schema.features[feature].is_nominal() {
        let sets = 0..1 << (CATEGORIES.len() + 1);
        return sets.map(|set| divided(rows, |row| set >> category(table, row, feature) & 1 == 1)).collect();
    }
    let values: Vec<_> = (0..table.row_count()).map(|row| table.row(row)[feature]).collect();
    let mut splits = Vec::new();
    for &row in rows {
        let threshold = values[row];
        splits.push(divided(rows, |row| values[row] <= threshold));
        splits.push(divided(rows, |row| values[row] <= threshold || values[row].is_nan()));
    }
    splits
}

/// Calls `on_split` with each split's rows and sides, and `on_leaf` with each leaf's rows and depth.
pub(super) fn walk(
    tree: &Tree,
    table: &Table,
    rows: Vec<usize>,
    mut on_split: impl FnMut(&Split, &[usize], &SideTotals),
    mut on_leaf: impl FnMut(&Leaf, &[usize], usize),
) {
    let mut pending = vec![(0, rows, 0)];
    while let Some((node, rows, depth)) = pending.pop() {
        match &tree.nodes()[node] {
            Node::Leaf(leaf) => on_leaf(leaf, &rows, depth),
            Node::Split(split) => {
                let IfMissing::Branch(default) = split.missing else { panic!("a split has no default branch") };
                let sides =
                    divided(&rows, |row| split.test.branch(table.row(row)[split.feature]).unwrap_or(default) == 0);
                on_split(split, &rows, &sides);
                for (&child, rows) in split.children.iter().zip(sides) {
                    pending.push((child, rows, depth + 1));
                }
            }
        }
    }
}

/// The highest score of the `splits` that leave `least_rows` on each side, or minus infinity.
pub(super) fn best_score(splits: &[SideTotals], least_rows: usize, score: impl Fn(&[usize]) -> f64) -> f64 {
    let allowed = splits.iter().filter(|sides| sides.iter().all(|side| side.len() >= least_rows));
    allowed.map(|[first, second]| score(first) + score(second)).fold(f64::NEG_INFINITY, f64::max)
}

#[track_caller]
pub(super) fn assert_near(actual: f64, expected: f64, what: &str) {
    let is_near = expected.is_finite() && (actual - expected).abs() <= TOLERANCE * expected.abs().max(1.0);
    assert!(is_near, "{what} is {actual}, and by brute force {expected}");
}

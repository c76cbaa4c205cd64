//! Rows that are not independent, so that shuffled folds test a model on near copies of its training rows.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::standardised::Standardised;
use crate::data::{Column, Table};
use crate::math::Random;

const MOST_PAIRS: usize = 2000;
const MOST_FEATURES: usize = 200;
/// A list of combinations has no more values than this in a feature.
const FEW_VALUES: usize = 16;
/// Copies are no accident if there are this many times as many as chance would give.
const BEYOND_CHANCE: f64 = 100.0;
/// In a table with runs, the row before is the nearer one this many times as often as a random row is.
const RUN_ODDS: f64 = 1.5;
/// That lead must also pass a sign test at this many standard errors.
const RUN_ERRORS: f64 = 5.0;
/// A stricter score is clearly lower by this much, and by this many standard errors.
const CLEAR_GAP: f64 = 0.02;
const CLEAR_ERRORS: f64 = 3.0;

/// `fall` is in accuracy or R², and `noise` is its standard error.
pub(crate) fn is_clear_fall(fall: f64, noise: f64) -> bool {
    fall > CLEAR_GAP.max(CLEAR_ERRORS * noise)
}

/// Whether this share of copies can hide a clear fall, in a model with this share of errors or of unexplained variance.
pub(crate) fn copies_may_matter(share: f64, error: f64) -> bool {
    // Up to twice that share have a twin, and those would fare like the others without it.
    2.0 * share * error > CLEAR_GAP * (1.0 - 2.0 * share)
}

/// The mean error that stands for an accuracy or an R² of 0.
pub(super) fn unit_of_error(table: &Table) -> f64 {
    if table.schema.class.is_nominal() { 1.0 } else { Standardised::of(table).deviation.powi(2) }
}

/// How a table's rows depend on each other in ways that new rows will not share.
pub(super) struct Dependence {
    pub has_runs: bool,
    /// Where rows were copied: a group for each distinct row, and the share of rows that repeat one.
    pub copies: Option<(Vec<u32>, f64)>,
}

impl Dependence {
    pub fn of(table: &Table) -> Self {
        let (groups, share) = copies(table);
        let distinct_rows = groups.iter().max().map_or(0, |&last| last as usize + 1);
        // As if the features were independent.
        let mut chance_of_copy = table.row_count() as f64;
        let mut most_values = 0;
        for column in table.columns.iter() {
            let counts = value_counts(column, table.row_count());
            let squares: usize = counts.iter().map(|count| count * count).sum();
            chance_of_copy *= squares as f64 / (table.row_count() as f64).powi(2);
            most_values = most_values.max(counts.len());
        }
        // Such a table has runs because it is sorted, and yet each of its rows is a case of its own.
        let lists_combinations = share == 0.0 && most_values <= FEW_VALUES;
        // Rows of few values repeat by chance, and so will new rows.
        // A measurement that differs in most distinct rows does not.
        let has_measurement = table.columns.len() > 1 && most_values > FEW_VALUES.max(distinct_rows / 2);
        let is_copied = share > CLEAR_GAP && (has_measurement || share > BEYOND_CHANCE * chance_of_copy);
        Self { has_runs: !lists_combinations && comes_in_runs(table), copies: is_copied.then_some((groups, share)) }
    }
}

/// How many rows have each value, in no order.
fn value_counts(column: &Column, rows: usize) -> Vec<usize> {
    let mut counts = FxHashMap::<u64, usize>::default();
    for (_, value) in column.stored() {
        *counts.entry(bits(value)).or_default() += 1;
    }
    counts.into_values().chain([rows - column.stored().len()]).filter(|&count| count > 0).collect()
}

/// Equal for equal values. The bits that differ most are a float's highest, which a hash's product would lose.
fn bits(value: f64) -> u64 {
    if value.is_nan() { 1 } else { (value + 0.0).to_bits().swap_bytes() }
}

/// A group for each distinct row, and the share of rows that repeat one.
pub(crate) fn copies(table: &Table) -> (Vec<u32>, f64) {
    let mut hashes: Vec<_> = (0..table.row_count()).map(|_| FxBuildHasher.build_hasher()).collect();
    for (feature, column) in table.columns.iter().enumerate() {
        for (row, value) in column.stored() {
            hashes[row].write_usize(feature);
            hashes[row].write_u64(bits(value));
        }
    }
    let mut known = FxHashMap::default();
    let group = |(row, hash): (usize, &rustc_hash::FxHasher)| {
        let next = known.len() as u32;
        *known.entry((hash.finish(), table.class(row), table.value(row).map(f64::to_bits))).or_insert(next)
    };
    let groups: Vec<_> = hashes.iter().enumerate().map(group).collect();
    let share = 1.0 - known.len() as f64 / groups.len() as f64;
    (groups, share)
}

/// Whether, in some feature, a row is nearer to the one before it than to a random one. All three are of one
/// class, so a table that is merely sorted by class has no runs.
pub(crate) fn comes_in_runs(table: &Table) -> bool {
    let mut rows = table.labelled_rows();
    let mut random = Random::new(1);
    rows.sort_by_key(|&row| table.classes[row as usize]);
    let is_copy =
        |a: usize, b: usize| table.columns.iter().all(|column| column.get(a).total_cmp(&column.get(b)).is_eq());
    let mut triples = Vec::new();
    for class in rows.chunk_by(|&a, &b| table.classes[a as usize] == table.classes[b as usize]) {
        for pair in class.windows(2).step_by(rows.len().div_ceil(MOST_PAIRS)) {
            let [row, before, any] = [pair[1], pair[0], class[random.below(class.len())]].map(|row| row as usize);
            if !is_copy(row, before) && !is_copy(row, any) {
                triples.push([row, before, any]);
            }
        }
    }
    let features = table.columns.iter().zip(&table.schema.features);
    features.step_by(table.columns.len().div_ceil(MOST_FEATURES)).any(|(column, attribute)| {
        let apart = |a: f64, b: f64| if attribute.is_nominal() { (a - b).abs().min(1.0) } else { (a - b).abs() };
        let mut nearer = 0.0;
        let mut further = 0.0f64;
        for [own, before, any] in triples.iter().map(|rows| rows.map(|row| column.get(row))) {
            nearer += f64::from(apart(own, before) < apart(own, any));
            further += f64::from(apart(own, before) > apart(own, any));
        }
        nearer > RUN_ODDS * further && nearer - further > RUN_ERRORS * (nearer + further).sqrt()
    })
}

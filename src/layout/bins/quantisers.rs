//! Quantisers, which turn a feature's value into a small whole number: its bin.
//!
//! A feature has several where one cannot serve all its splits: a byte tells only so many apart, and a missing value
//! gets just one bin.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::model::{Model, Test};

const THRESHOLDS_PER_BYTE: usize = 255;
const THRESHOLDS_PER_TWO_BYTES: usize = 65_535;
pub(super) const SETS_PER_BYTE: usize = 8;
/// Bins stay bytes while that takes no more than this many quantisers per run of thresholds.
const MOST_QUANTISERS_PER_RUN: usize = 3;

pub(crate) struct Quantiser {
    pub feature: usize,
    pub edges: BinEdges,
    pub missing_bin: u32,
}

pub(crate) enum BinEdges {
    /// In rising order. A value's bin is the number of them that send it down their second branch.
    Thresholds(Vec<f64>),
    /// The bin of each category. It has one bit per test, which is set where the category takes the second branch.
    Categories(Vec<u8>),
    /// The feature is a lookup, whose value is its bin.
    Lookup,
}

/// A split in terms of bins. It takes its second branch where `bin & mask > bound`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct MaskedTest {
    pub quantiser: u32,
    pub mask: u32,
    pub bound: u32,
}

/// The splits and conditions of one feature that send every value the same way.
struct SharedTest<'a> {
    test: &'a Test,
    missing_takes_second: bool,
    /// Their numbers among all of the model's splits, which its lookups' conditions follow.
    users: Vec<usize>,
}

impl Quantiser {
    /// The comparisons that a binary search of its thresholds takes.
    pub fn search_levels(&self) -> usize {
        match &self.edges {
            BinEdges::Thresholds(thresholds) => (thresholds.len() + 1).next_power_of_two().ilog2() as usize,
            BinEdges::Categories(_) | BinEdges::Lookup => 0,
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.edges, BinEdges::Thresholds(_))
    }

    fn new(model: &Model, feature: usize, tests: &[SharedTest]) -> Self {
        let column = &model.schema.features[feature];
        if !column.is_nominal() {
            // No number takes the second branch of `IsKnown`, so it needs no threshold.
            let thresholds = tests.iter().filter_map(|shared| shared.test.threshold()).collect();
            let missing_bin = tests.iter().filter(|shared| shared.missing_takes_second).count() as u32;
            return Self { feature, edges: BinEdges::Thresholds(thresholds), missing_bin };
        }
        let mut bins = vec![0; column.category_count()];
        let mut missing_bin = 0;
        for (bit, shared) in tests.iter().enumerate() {
            missing_bin |= u32::from(shared.missing_takes_second) << bit;
            for (category, bin) in bins.iter_mut().enumerate() {
                *bin |= u8::from(shared.test.branch(category as f64) == Some(1)) << bit;
            }
        }
        Self { feature, edges: BinEdges::Categories(bins), missing_bin }
    }
}

/// The quantisers that decide all of a model's splits, and the test of each split and then of each lookup's conditions.
/// The quantisers with the most thresholds come first, then those of categories, and then the lookups. The splits have
/// two branches.
pub(super) fn of_model(model: &Model) -> (Vec<Quantiser>, Vec<MaskedTest>) {
    let is_nominal = |feature: usize| model.schema.features[feature].is_nominal();
    let mut runs = Vec::new();
    for (feature, tests) in shared_tests(model).into_iter().enumerate() {
        runs.extend(runs_of(tests).into_iter().map(|run| (feature, run)));
    }
    let numeric_runs = || runs.iter().filter(|(feature, _)| !is_nominal(*feature)).map(|(_, run)| run);
    let byte_quantisers: usize = numeric_runs().map(|run| run.len().div_ceil(THRESHOLDS_PER_BYTE)).sum();
    let has_byte_bins = byte_quantisers <= MOST_QUANTISERS_PER_RUN * numeric_runs().count();
    let most_thresholds = if has_byte_bins { THRESHOLDS_PER_BYTE } else { THRESHOLDS_PER_TWO_BYTES };

    let mut quantisers = Vec::new();
    for (feature, run) in &runs {
        for tests in run.chunks(if is_nominal(*feature) { SETS_PER_BYTE } else { most_thresholds }) {
            quantisers.push((Quantiser::new(model, *feature, tests), tests));
        }
    }
    quantisers.sort_by_key(|(quantiser, _)| (!quantiser.is_numeric(), Reverse(quantiser.search_levels())));

    let mut bin_tests = vec![MaskedTest::default(); model.splits().count() + model.lookups.conditions().count()];
    for (number, (quantiser, tests)) in (0..).zip(&quantisers) {
        for (place, shared) in (0..).zip(*tests) {
            let bin_test = if quantiser.is_numeric() {
                MaskedTest { quantiser: number, mask: u32::MAX, bound: place }
            } else {
                MaskedTest { quantiser: number, mask: 1 << place, bound: 0 }
            };
            for &user in &shared.users {
                bin_tests[user] = bin_test;
            }
        }
    }

    let mut quantisers: Vec<_> = quantisers.into_iter().map(|(quantiser, _)| quantiser).collect();
    let first_lookup = model.inputs.len();
    for (split, bin_test) in model.splits().zip(&mut bin_tests) {
        if let (Some(lookup), Some(bound)) = (split.feature.checked_sub(first_lookup), split.test.threshold()) {
            *bin_test =
                MaskedTest { quantiser: (quantisers.len() + lookup) as u32, mask: u32::MAX, bound: bound as u32 };
        }
    }
    for feature in first_lookup..first_lookup + model.lookups.tables.len() {
        quantisers.push(Quantiser { feature, edges: BinEdges::Lookup, missing_bin: 0 });
    }
    (quantisers, bin_tests)
}

/// The distinct tests of each of the model's own features.
fn shared_tests(model: &Model) -> Vec<Vec<SharedTest<'_>>> {
    let mut by_feature: Vec<Vec<SharedTest>> = model.schema.features.iter().map(|_| Vec::new()).collect();
    let mut places = FxHashMap::default();
    let splits = model.splits().map(|split| (split.feature, &split.test, split.default_branch()));
    let conditions = model.lookups.conditions().map(|it| (it.feature, &it.test, it.default_branch));
    for (number, (feature, test, default_branch)) in splits.chain(conditions).enumerate() {
        let Some(tests) = by_feature.get_mut(feature) else { continue };
        let missing_takes_second = default_branch == 1;
        let key = (feature, test.threshold().map(f64::to_bits), test.categories(), missing_takes_second);
        let place = *places.entry(key).or_insert(tests.len());
        if place == tests.len() {
            tests.push(SharedTest { test, missing_takes_second, users: Vec::new() });
        }
        tests[place].users.push(number);
    }
    by_feature
}

/// One feature's tests, in runs that one quantiser could each serve if it had bins enough.
fn runs_of(tests: Vec<SharedTest>) -> Vec<Vec<SharedTest>> {
    let (mut thresholds, mut others): (Vec<_>, Vec<_>) =
        tests.into_iter().partition(|shared| shared.test.threshold().is_some());
    let order = |shared: &SharedTest| (shared.test.threshold(), !shared.missing_takes_second);
    thresholds.sort_by(|a, b| order(a).partial_cmp(&order(b)).expect("no threshold is NaN"));
    others.sort_by_key(|shared| !shared.missing_takes_second);
    // A missing value can have a bin only where it acts like a number: past the lower thresholds, and not the higher.
    let (first, second) = if thresholds.is_sorted_by_key(|shared| !shared.missing_takes_second) {
        (thresholds, Vec::new())
    } else {
        thresholds.into_iter().partition(|shared| shared.missing_takes_second)
    };
    [first, second, others].into_iter().filter(|run| !run.is_empty()).collect()
}

//! Ladders, which turn a feature's value into a small whole number: its rank.

use rustc_hash::FxHashMap;

use crate::model::{Model, Split, Test};

/// The thresholds that a byte tells apart.
const RUNGS_PER_BYTE: usize = 255;
pub(super) const SETS_PER_BYTE: usize = 8;
/// Ranks stay bytes while that takes no more than this many ladders per run of thresholds.
const MOST_LADDERS_PER_RUN: usize = 3;

pub(crate) struct Ladder {
    pub feature: usize,
    pub rungs: Rungs,
    /// The rank of a missing value.
    pub missing: u32,
}

pub(crate) enum Rungs {
    /// Tests in rising order. A value's rank is the number of them that send it down their second branch.
    Thresholds(Vec<Test>),
    /// The rank of each label. It has one bit per test, which is set where the label takes the second branch.
    Labels(Vec<u8>),
}

/// A split in terms of ranks. It takes its second branch where `rank & mask > bound`.
#[derive(Clone, Copy, Default)]
pub(crate) struct RankTest {
    pub ladder: u32,
    pub mask: u32,
    pub bound: u32,
}

impl Ladder {
    /// The comparisons that a binary search of its thresholds takes.
    pub fn levels(&self) -> usize {
        match &self.rungs {
            Rungs::Thresholds(tests) => (tests.len() + 1).next_power_of_two().ilog2() as usize,
            Rungs::Labels(_) => 0,
        }
    }
}

/// A test, and whether a missing value takes its second branch. Splits that agree in both share a rung.
type Rung<'a> = (&'a Test, bool);
/// A rung with the numbers of its splits.
type SharedRung<'a> = (Rung<'a>, Vec<usize>);

/// The ladders that decide all of a model's splits, with the tallest first and those of labels last,
/// and each split's test. The splits have two branches.
pub(super) fn of_model(model: &Model) -> (Vec<Ladder>, Vec<RankTest>) {
    let mut by_feature = vec![Vec::new(); model.schema.features.len()];
    let mut tests = Vec::new();
    for (number, split) in model.splits().enumerate() {
        by_feature[split.feature].push((rung_of(split), number));
        tests.push(RankTest::default());
    }
    let runs: Vec<(usize, Vec<SharedRung>)> = (by_feature.into_iter().enumerate())
        .flat_map(|(feature, rungs)| runs_of(rungs).into_iter().map(move |run| (feature, run)))
        .collect();
    let is_of_labels = |feature: usize| model.schema.features[feature].is_nominal();
    let lengths = || runs.iter().filter(|run| !is_of_labels(run.0)).map(|run| run.1.len());
    let has_byte_ranks = lengths().map(|length| length.div_ceil(RUNGS_PER_BYTE)).sum::<usize>()
        <= MOST_LADDERS_PER_RUN * lengths().count();
    let most_thresholds = if has_byte_ranks { RUNGS_PER_BYTE } else { usize::MAX };

    let mut ladders = Vec::new();
    for (feature, run) in &runs {
        let most_rungs = if is_of_labels(*feature) { SETS_PER_BYTE } else { most_thresholds };
        ladders.extend(run.chunks(most_rungs).map(|rungs| (ladder(model, *feature, rungs), rungs)));
    }
    ladders.sort_by_key(|(ladder, _)| (is_of_labels(ladder.feature), std::cmp::Reverse(ladder.levels())));
    for (number, (ladder, rungs)) in ladders.iter().enumerate() {
        for (height, (_, splits)) in rungs.iter().enumerate() {
            let (mask, bound) = if is_of_labels(ladder.feature) { (1 << height, 0) } else { (u32::MAX, height as u32) };
            splits.iter().for_each(|&split| tests[split] = RankTest { ladder: number as u32, mask, bound });
        }
    }
    (ladders.into_iter().map(|(ladder, _)| ladder).collect(), tests)
}

fn rung_of(split: &Split) -> Rung<'_> {
    (&split.test, split.main_branch() == 1)
}

/// One feature's rungs, in runs that can each be climbed as one ladder.
fn runs_of(rungs: Vec<(Rung, usize)>) -> Vec<Vec<SharedRung>> {
    let mut shared = Vec::<SharedRung>::new();
    let mut places = FxHashMap::default();
    for (rung @ (test, lifts_missing), split) in rungs {
        let key = (test.threshold().map(f64::to_bits), std::mem::discriminant(test), test.labels(), lifts_missing);
        let place = *places.entry(key).or_insert(shared.len());
        if place == shared.len() {
            shared.push((rung, Vec::new()));
        }
        shared[place].1.push(split);
    }
    let (mut thresholds, mut others): (Vec<_>, Vec<_>) =
        shared.into_iter().partition(|(rung, _)| rung.0.threshold().is_some());
    let height =
        |&((test, lifts_missing), _): &SharedRung| (test.threshold(), matches!(test, Test::AtMost(_)), !lifts_missing);
    thresholds.sort_by(|a, b| height(a).partial_cmp(&height(b)).expect("thresholds are finite"));
    // A missing value can have a rank only where it passes the lower rungs and fails the higher ones.
    let (first, second) = match thresholds.is_sorted_by_key(|(rung, _)| !rung.1) {
        true => (thresholds, Vec::new()),
        false => thresholds.into_iter().partition(|(rung, _)| rung.1),
    };
    others.sort_by_key(|(rung, _)| !rung.1);
    [first, second, others].into_iter().filter(|run| !run.is_empty()).collect()
}

fn ladder(model: &Model, feature: usize, rungs: &[SharedRung]) -> Ladder {
    let column = &model.schema.features[feature];
    let rungs = || rungs.iter().map(|&(rung, _)| rung);
    if !column.is_nominal() {
        // No number passes `IsKnown`, so it needs no threshold.
        let tests = rungs().map(|rung| rung.0).filter(|test| test.threshold().is_some()).cloned().collect();
        return Ladder {
            feature,
            rungs: Rungs::Thresholds(tests),
            missing: rungs().filter(|rung| rung.1).count() as u32,
        };
    }
    let bits = |is_set: &dyn Fn(Rung) -> bool| rungs().rev().fold(0, |bits, rung| bits << 1 | u8::from(is_set(rung)));
    let ranks = (0..column.label_count()).map(|label| bits(&|(test, _)| test.branch(label as f64) == Some(1)));
    Ladder { feature, rungs: Rungs::Labels(ranks.collect()), missing: bits(&|rung| rung.1).into() }
}

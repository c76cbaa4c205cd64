//! The best test of a feature, from its histogram. Each test learns where missing values go.

use super::histogram::{EMPTY, Lanes, add_cells, sum};
use super::{BinSet, BinSetTest, BinnedFeature, Histogram, Objective};
use crate::math::Random;

/// Up to this many categories, every division is tried where no one order is sure to hold the best.
const EXHAUSTIVE_CATEGORIES: usize = 6;
/// In a node of very few rows, most runs of this many bins are empty, and one test passes over them.
const BINS_PER_RUN: usize = 16;

#[derive(Clone, Copy)]
pub(in crate::learn) struct ScoredTest<T = BinSetTest> {
    /// By how much the test improves the objective.
    pub gain: f32,
    pub test: T,
}

impl<T> ScoredTest<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> ScoredTest<U> {
        ScoredTest { gain: self.gain, test: change(self.test) }
    }

    /// The first with the most gain.
    pub fn best(scored: impl Iterator<Item = Self>) -> Option<Self> {
        scored.reduce(|best, later| if later.gain > best.gain { later } else { best })
    }
}

impl Histogram {
    /// The best test of each feature that `is_open`, where it has one.
    pub fn best_tests<'a, O: Objective>(
        &'a self,
        features: &'a [BinnedFeature],
        objective: &'a O,
        mut is_open: impl FnMut(usize) -> bool + 'a,
    ) -> impl Iterator<Item = ScoredTest> + 'a {
        let totals = &self.totals[..];
        let undivided = objective.undivided(&self.totals);
        let mut first = self.totals.clone();
        self.features().filter(move |&(feature, _)| is_open(feature)).filter_map(move |(feature, cells)| {
            let scan = HistogramScan { feature: &features[feature], cells, totals, objective };
            let (score, bins) = match totals {
                _ if scan.feature.is_nominal() => scan.categories(&mut first),
                // With its length known, the one block stays in a register.
                &[totals] => HistogramScan { totals: &[totals], ..scan }.threshold(&mut [EMPTY]),
                _ => scan.threshold(&mut first),
            }?;
            Some(ScoredTest { gain: score - undivided, test: BinSetTest { feature, bins } })
        })
    }

    /// One test of each feature, cut at random among the bins that have rows.
    pub fn random_tests<'a, O: Objective>(
        &'a self,
        features: &'a [BinnedFeature],
        objective: &'a O,
        random: &'a mut Random,
    ) -> impl Iterator<Item = ScoredTest> + 'a {
        let totals = &self.totals[..];
        let undivided = objective.undivided(&self.totals);
        let mut first = self.totals.clone();
        self.features().filter_map(move |(feature, cells)| {
            let scan = HistogramScan { feature: &features[feature], cells, totals, objective };
            let occupied = || (0..=scan.feature.missing_bin()).filter(|&bin| !scan.is_empty(bin));
            let low = occupied().next()?;
            let high = occupied().next_back()?;
            if low == high {
                return None;
            }
            let drawn = low + random.below(high - low);
            let bins = if scan.feature.is_nominal() {
                BinSet::from_iter(occupied().nth(random.below(occupied().count())))
            } else {
                BinSet::below(drawn + 1)
            };
            scan.judge(BinSetTest { feature, bins }, &mut first, undivided)
        })
    }

    /// Each feature's `given` tests, with their gains.
    pub fn given_tests<'a, O: Objective, Tests: Iterator<Item = BinSetTest> + 'a>(
        &'a self,
        features: &'a [BinnedFeature],
        objective: &'a O,
        given: impl Fn(usize) -> Tests + 'a,
    ) -> impl Iterator<Item = ScoredTest> + 'a {
        let totals = &self.totals[..];
        let undivided = objective.undivided(&self.totals);
        let mut first = self.totals.clone();
        let tests = self.features().flat_map(move |(feature, cells)| given(feature).map(move |test| (test, cells)));
        tests.filter_map(move |(test, cells)| {
            HistogramScan { feature: &features[test.feature], cells, totals, objective }
                .judge(test, &mut first, undivided)
        })
    }
}

struct HistogramScan<'a, O> {
    feature: &'a BinnedFeature,
    cells: &'a [Lanes],
    totals: &'a [Lanes],
    objective: &'a O,
}

impl<O: Objective> HistogramScan<'_, O> {
    #[inline(always)]
    fn sums(&self, bin: usize) -> &[Lanes] {
        &self.cells[bin * self.totals.len()..][..self.totals.len()]
    }

    #[inline(always)]
    fn is_empty(&self, bin: usize) -> bool {
        self.objective.is_empty(self.sums(bin))
    }

    #[inline(always)]
    fn add(&self, first: &mut [Lanes], bin: usize) {
        add_cells(first, self.sums(bin));
    }

    fn judge(&self, test: BinSetTest, first: &mut [Lanes], undivided: f32) -> Option<ScoredTest> {
        first.fill(EMPTY);
        match first {
            [first] => *first = test.bins.iter().fold(EMPTY, |all, bin| sum(all, self.cells[bin])),
            _ => {
                for bin in test.bins.iter() {
                    self.add(first, bin);
                }
            }
        }
        let gain = self.objective.score(first, self.totals) - undivided;
        gain.is_finite().then_some(ScoredTest { gain, test })
    }

    fn is_heavier(&self, side: i32) -> bool {
        side >= self.objective.size(self.totals) - side
    }

    #[inline(always)]
    fn threshold(&self, first: &mut [Lanes]) -> Option<(f32, BinSet)> {
        let missing = self.feature.missing_bin();
        let has_missing = !self.is_empty(missing);
        let mut best_score = f32::NEG_INFINITY;
        let mut best = None;
        // Listed without a branch, since in a small node no one can guess which bins have rows.
        let mut occupied = [0u8; 256];
        let mut count = 0u8;
        let blocks = self.totals.len();
        let has_few_rows = (self.objective.size(self.totals) as usize) * BINS_PER_RUN < missing;
        for (run, cells) in self.cells[..missing * blocks].chunks(BINS_PER_RUN * blocks).enumerate() {
            if has_few_rows && cells.as_flattened().iter().fold(0, |bits, sum| bits | sum) == 0 {
                continue;
            }
            for (bin, sums) in (run * BINS_PER_RUN..).zip(cells.chunks_exact(blocks)) {
                occupied[usize::from(count)] = bin as u8;
                count += u8::from(!self.objective.is_empty(sums));
            }
        }
        for takes_missing in [false, true].into_iter().take(1 + usize::from(has_missing)) {
            first.fill(EMPTY);
            if takes_missing {
                self.add(first, missing);
            }
            for bin in occupied[..usize::from(count)].iter().map(|&bin| usize::from(bin)) {
                self.add(first, bin);
                let score = self.objective.score(first, self.totals);
                if score > best_score {
                    best_score = score;
                    best = Some((bin, takes_missing, self.objective.size(first)));
                }
            }
        }
        let (bin, takes_missing, size) = best?;
        // The cut goes midway through a stretch that no row has.
        // If no value follows, it parts the known from the missing.
        let last =
            (bin + 1..missing).find(|&next| !self.is_empty(next)).map_or(missing - 1, |next| bin.midpoint(next - 1));
        Some((best_score, self.feature.up_to(last, if has_missing { takes_missing } else { self.is_heavier(size) })))
    }

    /// The lighter of the best two sets. Missing counts as a category, and any bin with no rows goes with the heavier.
    fn categories(&self, first: &mut [Lanes]) -> Option<(f32, BinSet)> {
        let mut present: Vec<_> = (0..=self.feature.missing_bin()).filter(|&bin| !self.is_empty(bin)).collect();
        if present.len() < 2 {
            return None;
        }
        let orderings = self.objective.orderings(self.totals);
        let mut best = (f32::NEG_INFINITY, BinSet::default(), 0);
        let mut consider = |first: &[Lanes], bins: &dyn Fn() -> BinSet| {
            let score = self.objective.score(first, self.totals);
            if score > best.0 {
                best = (score, bins(), self.objective.size(first));
            }
        };
        if orderings.len() > 1 && present.len() <= EXHAUSTIVE_CATEGORIES {
            for members in 1..1u32 << (present.len() - 1) {
                let bins = || {
                    present.iter().enumerate().filter(move |(place, _)| members >> place & 1 == 1).map(|(_, &bin)| bin)
                };
                first.fill(EMPTY);
                for bin in bins() {
                    self.add(first, bin);
                }
                consider(first, &|| bins().collect());
            }
        } else {
            for channel in orderings {
                let mut keys: Vec<_> = present
                    .iter()
                    .map(|&bin| (self.objective.key(self.sums(bin), self.totals, channel), bin))
                    .collect();
                keys.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
                first.fill(EMPTY);
                for end in 1..keys.len() {
                    self.add(first, keys[end - 1].1);
                    consider(first, &|| keys[..end].iter().map(|key| key.1).collect());
                }
            }
        }
        let (score, bins, size) = best;
        present.retain(|&bin| bins.contains(bin as u8) != self.is_heavier(size));
        score.is_finite().then(|| (score, present.into_iter().collect()))
    }
}

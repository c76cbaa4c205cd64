//! Choosing a node's test. The learners differ only in the choices made here.

mod categorical;
mod category_sets;
mod evolve;
mod known;
mod numeric;
mod squared;

use rayon::prelude::*;

use super::GreedySettings;
use crate::data::{Schema, Table};
use crate::learn::Levels;
use crate::learn::sample::{List, MISSING, Sample};
use crate::math::Random;
use crate::math::{EPSILON, at_least, n_log_n, near};
use crate::model::Test;
use crate::options::{Algorithm, Criterion, Search};
use known::Known;
use numeric::ScanBuffers;

/// In C4.5, a feature with this many categories per row is left out of the mean gain, as in J48.
const MANY_CATEGORIES: f64 = 0.3;
/// A gain may fall short of the mean by this much, as in J48.
const MEAN_GAIN_SLACK: f64 = 1e-3;
/// Gains that differ by less than this differ only by rounding.
const GAIN_NOISE: f64 = 1e-12;

pub(super) struct Choice {
    pub list: List,
    pub test: Test,
    /// Where the node's missing values go, if the learner learns that.
    pub default_branch: usize,
}

/// The best test of one feature.
pub(super) struct Candidate {
    list: List,
    pub gain: f64,
    pub ratio: f64,
    shape: Shape,
    /// Whether missing values were put below a cut.
    missing_is_low: bool,
}

enum Shape {
    /// Between these two ranks. With `MISSING` as one, it parts the known from the missing.
    Cut(u32, u32),
    /// A branch for each category that has rows, which are listed only if this test is chosen.
    EachCategory,
    /// These categories against the rest. `MISSING` may be the last of them.
    Set(Vec<u32>),
}

pub(super) struct Splitter<'a> {
    settings: &'a GreedySettings,
    levels: &'a [Levels],
    schema: &'a Schema,
    /// By how much a gain must beat the holder.
    margin: f64,
    /// Whether a feature's gain counts towards the mean that a test must reach.
    counts_in_mean: Vec<bool>,
    /// n·log₂n for each whole number of rows.
    n_log_n: Vec<f64>,
}

impl<'a> Splitter<'a> {
    pub fn new(table: &'a Table, levels: &'a [Levels], settings: &'a GreedySettings) -> Self {
        let many = MANY_CATEGORIES * table.row_count() as f64;
        let features = table.schema.features.iter();
        let mut counts_in_mean: Vec<_> = features
            .map(|feature| !(feature.is_nominal() && at_least(feature.category_count() as f64, many)))
            .collect();
        if !counts_in_mean.contains(&true) || !settings.is_c45() {
            counts_in_mean.fill(true);
        }
        Self {
            settings,
            levels,
            schema: &table.schema,
            margin: if settings.is_c45() { EPSILON } else { GAIN_NOISE },
            counts_in_mean,
            n_log_n: (0..=table.row_count() as u32).map(|rows| n_log_n(f64::from(rows))).collect(),
        }
    }

    pub fn choose(&self, sample: &Sample, random: &mut Random) -> Option<Choice> {
        let mut candidates = match (self.settings.search, self.settings.algorithm) {
            (Search::Evolve, _) => vec![evolve::candidate(self, sample, random)?],
            (_, Algorithm::Random) => self.drawn_candidates(sample, random),
            _ => self.candidates(sample, &sample.lists),
        };
        let best = self.best(sample, &candidates, random)?;
        Some(self.choice(sample, candidates.swap_remove(best)))
    }

    pub fn choice(&self, sample: &Sample, Candidate { list, shape, missing_is_low, .. }: Candidate) -> Choice {
        let mut default_branch = 1;
        let test = match shape {
            Shape::Cut(MISSING, _) | Shape::Cut(_, MISSING) => Test::IsKnown,
            Shape::Cut(below, above) => {
                default_branch = usize::from(!missing_is_low);
                Test::AtMost(self.levels[list.feature as usize].threshold(below, above, self.settings.midpoints))
            }
            Shape::EachCategory => {
                let mut categories = Vec::new();
                Known::new(sample, &list, &self.levels[list.feature as usize]).for_each(|category, _, _| {
                    if categories.last() != Some(&category) {
                        categories.push(category);
                    }
                });
                Test::EachOf(categories)
            }
            Shape::Set(categories) if categories == [MISSING] => {
                Test::OneOf((0..self.schema.features[list.feature as usize].category_count() as u32).collect())
            }
            Shape::Set(mut categories) => {
                default_branch = usize::from(categories.pop_if(|category| *category == MISSING).is_none());
                Test::OneOf(categories)
            }
        };
        Choice { list, test, default_branch }
    }

    pub fn candidates(&self, sample: &Sample, lists: &[List]) -> Vec<Candidate> {
        let candidate = |buffers: &mut ScanBuffers, list: &List| {
            let known = Known::new(sample, list, &self.levels[list.feature as usize]);
            let learns_missing = self.settings.learns_missing && known.entries.len() < list.len;
            match (known.levels.is_nominal, learns_missing) {
                _ if !sample.values.is_empty() => squared::candidate(self, &known),
                (true, false) => categorical::candidate(self, &known),
                (true, true) => categorical::candidate(self, &known.with_missing(false)),
                (false, false) => numeric::candidate(self, &known, buffers),
                (false, true) => {
                    let [high, low] = [false, true].map(|missing_is_low| {
                        let candidate = numeric::candidate(self, &known.with_missing(missing_is_low), buffers)?;
                        Some(Candidate { missing_is_low, ..candidate })
                    });
                    match (high, low) {
                        (Some(high), Some(low)) if low.gain - high.gain > self.margin => Some(low),
                        (high, low) => high.or(low),
                    }
                }
            }
        };
        if sample.is_large() {
            return lists.par_iter().map_init(ScanBuffers::default, candidate).flatten_iter().collect();
        }
        let mut buffers = ScanBuffers::default();
        lists.iter().filter_map(|list| candidate(&mut buffers, list)).collect()
    }

    /// Those of ⌊log₂ features⌋ + 1 drawn features, and of more while none of them gains anything.
    fn drawn_candidates(&self, sample: &Sample, random: &mut Random) -> Vec<Candidate> {
        let mut lists = sample.lists.clone();
        random.shuffle(&mut lists);
        let (drawn, rest) = lists.split_at(lists.len().min(self.levels.len().ilog2() as usize + 1));
        let mut candidates = self.candidates(sample, drawn);
        let mut gains = candidates.iter().any(|candidate| candidate.gain > self.margin);
        for list in rest.chunks(1) {
            if gains {
                break;
            }
            candidates.extend(self.candidates(sample, list));
            gains = candidates.last().is_some_and(|candidate| candidate.gain > self.margin);
        }
        candidates
    }

    fn best(&self, sample: &Sample, candidates: &[Candidate], random: &mut Random) -> Option<usize> {
        let gains_enough =
            |candidate: &Candidate| self.settings.min_gain.is_none_or(|least| candidate.gain >= least - GAIN_NOISE);
        let eligible = || candidates.iter().enumerate().filter(|(_, candidate)| gains_enough(candidate));
        let values = |candidate: &Candidate| {
            Known::new(sample, &candidate.list, &self.levels[candidate.list.feature as usize]).distinct_values()
        };
        match self.settings.criterion {
            Criterion::GainRatio => {
                let counted =
                    candidates.iter().filter(|candidate| self.counts_in_mean[candidate.list.feature as usize]);
                let (sum, count) =
                    counted.fold((0.0, 0.0), |(sum, count), candidate| (sum + candidate.gain, count + 1.0));
                // With nothing counted the mean is NaN, which no gain reaches.
                let above_mean = eligible().filter(|(_, candidate)| candidate.gain >= sum / count - MEAN_GAIN_SLACK);
                self.first_best(above_mean.map(|(index, candidate)| (index, candidate.ratio)))
            }
            Criterion::Gain | Criterion::Gini => {
                self.first_best(eligible().map(|(index, candidate)| (index, candidate.gain)))
            }
            Criterion::Random => eligible().nth(random.below(eligible().count().max(1))).map(|(index, _)| index),
            Criterion::FewestValues => {
                eligible().min_by_key(|(_, candidate)| values(candidate)).map(|(index, _)| index)
            }
            Criterion::MostValues => {
                eligible().rev().max_by_key(|(_, candidate)| values(candidate)).map(|(index, _)| index)
            }
        }
    }

    /// C4.5 needs a score above 0; the other learners split an impure node even at no gain.
    fn score_to_beat(&self) -> f64 {
        if self.settings.is_c45() { 0.0 } else { f64::NEG_INFINITY }
    }

    fn first_best(&self, scores: impl Iterator<Item = (usize, f64)>) -> Option<usize> {
        let mut holder = None;
        let mut best = self.score_to_beat();
        for (index, score) in scores {
            if score - best > self.margin {
                holder = Some(index);
                best = score;
            }
        }
        holder
    }

    /// n·log₂n, which is looked up for a whole number of rows.
    #[inline]
    fn term(&self, weight: f64) -> f64 {
        match self.n_log_n.get(weight as u32 as usize) {
            Some(&term) if f64::from(weight as u32) == weight => term,
            _ => n_log_n(weight),
        }
    }

    /// The gain of a test that saves this much impurity among the known rows.
    fn gain(&self, known: &Known, saved: f64) -> f64 {
        if self.settings.is_c45() && near(saved * (known.weight / known.node_weight), 0.0) {
            0.0
        } else {
            saved / known.node_weight
        }
    }

    /// `branch_terms` is Σ n·log₂n over the branches' weights.
    fn ratio(&self, known: &Known, gain: f64, branch_terms: f64) -> f64 {
        let spread = self.term(known.node_weight) - branch_terms - self.term(known.node_weight - known.weight);
        if near(spread, 0.0) { 0.0 } else { gain / (spread / known.node_weight) }
    }

    fn two_way(&self, known: &Known, gain: f64, first_weight: f64, shape: Shape) -> Candidate {
        let ratio = self.ratio(known, gain, self.term(first_weight) + self.term(known.weight - first_weight));
        Candidate { list: *known.list, gain, ratio, shape, missing_is_low: false }
    }
}

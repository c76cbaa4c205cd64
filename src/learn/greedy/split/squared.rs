//! The best test of a feature by squared error, for a regression tree.

use super::{Candidate, GAIN_NOISE, Known, Shape, Splitter};
use crate::learn::sample::{MISSING, RankedRow};
use crate::math::at_least;

/// The rows with one value of the feature.
#[derive(Clone, Copy)]
struct ValueRun {
    rank: u32,
    weight: f64,
    /// The weighted sum of their distances from the node's mean.
    sum: f64,
}

fn runs(known: &Known) -> Vec<ValueRun> {
    let sample = known.sample;
    let mut runs = Vec::<ValueRun>::new();
    for entry in sample.entries(known.list).iter().map(|&entry| RankedRow(entry)) {
        let rank = entry.rank();
        let weight = sample.weight(entry.row());
        let sum = weight * (sample.values[entry.row()] - sample.spread.mean);
        match runs.last_mut() {
            Some(run) if run.rank == rank => {
                run.weight += weight;
                run.sum += sum;
            }
            _ => runs.push(ValueRun { rank, weight, sum }),
        }
    }
    if let Some(rank) = known.omitted_rank() {
        let rest = runs.iter().fold((known.node_weight, 0.0), |rest, run| (rest.0 - run.weight, rest.1 - run.sum));
        runs.insert(runs.partition_point(|run| run.rank < rank), ValueRun { rank, weight: rest.0, sum: rest.1 });
    }
    runs.retain(|run| run.weight > 0.0);
    runs
}

pub(super) fn candidate(splitter: &Splitter, known: &Known) -> Option<Candidate> {
    let settings = splitter.settings;
    let mut runs = runs(known);
    runs.pop_if(|run| run.rank == MISSING && !settings.learns_missing);
    if known.levels.is_nominal {
        // The best two sets are a cut of the categories in order of their means (Fisher).
        runs.sort_by(|a, b| (a.sum / a.weight).total_cmp(&(b.sum / b.weight)));
    }
    let (weight, sum) = runs.iter().fold((0.0, 0.0), |all, run| (all.0 + run.weight, all.1 + run.sum));
    let missing = runs.last().filter(|run| run.rank == MISSING && !known.levels.is_nominal);
    let mut best = None::<(f64, usize, f64, bool)>;
    // Missing values stand last, and then first.
    for start in [None].into_iter().chain(missing.map(Some)) {
        let (mut low_weight, mut low_sum) = start.map_or((0.0, 0.0), |run| (run.weight, run.sum));
        for (place, run) in runs.iter().enumerate().take(runs.len().saturating_sub(1 + usize::from(start.is_some()))) {
            low_weight += run.weight;
            low_sum += run.sum;
            let saved =
                low_sum * low_sum / low_weight + (sum - low_sum).powi(2) / (weight - low_weight) - sum * sum / weight;
            let has_room = at_least(low_weight.min(weight - low_weight), settings.min_leaf);
            if has_room && best.is_none_or(|best| saved > best.0 + GAIN_NOISE * known.sample.spread.squares) {
                best = Some((saved, place, low_weight, start.is_some()));
            }
        }
    }
    let (saved, place, low_weight, missing_is_low) = best?;
    let shape = if known.levels.is_nominal {
        let (low, high) = runs.split_at(place + 1);
        let mut lighter: Vec<_> =
            if 2.0 * low_weight <= weight { low } else { high }.iter().map(|run| run.rank).collect();
        lighter.sort_unstable();
        Shape::Set(lighter)
    } else {
        Shape::Cut(runs[place].rank, runs[place + 1].rank)
    };
    // As a share of the node's squared error, so that ties are told apart alike in any unit.
    Some(Candidate { list: *known.list, gain: saved / known.sample.spread.squares, ratio: 0.0, shape, missing_is_low })
}

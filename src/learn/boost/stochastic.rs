//! The trees of `--algorithm boost`, each of which sees a random part of the rows, features and thresholds.

use super::booster::{BoostedTree, Booster};
use super::newton::{NodeSums, TreeBuffers, absolute_sum, grow_tree};
use crate::learn::binned::ScoredTest;
use crate::math::Random;

/// The share of the features that each tree sees, and the share of those that each node looks at.
const FEATURE_SHARE: f64 = 0.6;
/// Each tree sees at least this many features, if the table has them.
const FEW_FEATURES: usize = 12;
/// The share of the trees that cut each feature at random. They smooth the steps that the others leave.
const RANDOM_SHARE: f64 = 0.5;
/// The chance with which a row of mean importance is kept for a tree.
const ROW_SHARE: f32 = 0.8;
/// A seed below this leaves room in 32 bits to add the number of any row.
const SEEDS: usize = 1 << 30;
/// Odd multipliers that hash a row's number: the golden ratio's bits, and one of MurmurHash3's.
const MIXERS: [u32; 2] = [0x9E37_79B1, 0x85EB_CA6B];
/// The hash's upper 24 bits, which a 32-bit float holds exactly, are a draw below this.
const DRAWS: f32 = (1 << 24) as f32;

pub(super) fn round(booster: &mut Booster, random: &Random) -> Vec<BoostedTree> {
    booster.round(|booster, score, buffers| tree(booster, random.fork(score), buffers))
}

/// Also returns the training rows that the tree was not grown on.
pub(super) fn tree(booster: &Booster, mut random: Random, buffers: &mut TreeBuffers) -> (BoostedTree, Vec<u32>) {
    sample_rows(&mut buffers.derivatives, random.below(SEEDS) as u32);
    let [kept, dropped] = kept_and_dropped(&booster.training, &buffers.derivatives[1]);

    // The wide columns are numbered after the features.
    let features = &booster.binned.features;
    let chosen = sample_features(features.len() + booster.binned.rows.wide.len(), &mut random);
    let (chosen_bins, chosen_wide) = chosen.split_at(chosen.partition_point(|&feature| feature < features.len()));
    let cuts_at_random = random.fraction() < RANDOM_SHARE;

    let choose = |node: &NodeSums| {
        let always_open = chosen[random.below(chosen.len())];
        let mut is_open = |feature: usize| feature == always_open || random.fraction() < FEATURE_SHARE;
        let open_wide = chosen_wide.iter().filter(|&&feature| node.may_split && is_open(feature));
        let wide_test = ScoredTest::best(
            open_wide.filter_map(|feature| node.of_wide_column(feature - features.len()).best_test(node.objective)),
        );
        let bin_test = if cuts_at_random {
            ScoredTest::best(node.histogram.random_tests(features, node.objective, &mut random))
        } else if node.may_split {
            ScoredTest::best(node.histogram.best_tests(features, node.objective, is_open))
        } else {
            None
        };
        ScoredTest::better_of(bin_test, wide_test)
    };
    (grow_tree(booster, kept, chosen_bins, buffers, choose), dropped)
}

/// Some of `count` features, in rising order.
fn sample_features(count: usize, random: &mut Random) -> Vec<usize> {
    let mut chosen: Vec<_> = (0..count).collect();
    random.shuffle(&mut chosen);
    chosen.truncate(((count as f64 * FEATURE_SHARE).ceil() as usize).max(FEW_FEATURES));
    chosen.sort_unstable();
    chosen
}

/// Keeps each row that matters little only by chance, and scales it up to stand for those that are dropped.
/// Late in boosting that is most rows. This is minimal variance sampling (Ibragimov and Gusev, 2019).
///
/// Exactly the dropped rows get a Hessian of 0.
fn sample_rows([gradients, hessians]: &mut [Vec<f32>; 2], seed: u32) {
    let total = absolute_sum(gradients) + absolute_sum(hessians);
    let scale = ROW_SHARE * gradients.len() as f32 / total.max(f32::MIN_POSITIVE);
    for (row, (gradient, hessian)) in (seed..).zip(gradients.iter_mut().zip(hessians)) {
        let mixed = row.wrapping_mul(MIXERS[0]);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(MIXERS[1]);
        let chance = (gradient.abs() + *hessian) * scale;
        let factor = if chance >= 1.0 { 1.0 } else { 1.0 / chance };
        let factor = if ((mixed >> 8) as i32 as f32) < chance * DRAWS { factor } else { 0.0 };
        *gradient *= factor;
        *hessian = (*hessian + f32::MIN_POSITIVE) * factor;
    }
}

/// Each row is written to both lists, and only the count says where it stays: there is nothing to mispredict.
fn kept_and_dropped(rows: &[u32], hessians: &[f32]) -> [Vec<u32>; 2] {
    let mut kept = rows.to_vec();
    let mut dropped = rows.to_vec();
    let mut count = 0;
    for (at, &row) in rows.iter().enumerate() {
        kept[count] = row;
        dropped[at - count] = row;
        count += usize::from(hessians[row as usize] > 0.0);
    }
    kept.truncate(count);
    dropped.truncate(rows.len() - count);
    [kept, dropped]
}

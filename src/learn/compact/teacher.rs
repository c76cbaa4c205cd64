//! Made-up rows that keep the search from fitting noise.
//!
//! A forest generalises far better than a small tree. Rows blended from neighbours and labelled by
//! the forest show the search what lies between the real ones (after Breiman and Shang's born-again trees).

use rayon::prelude::*;

use crate::learn::binned::{BinTree, BinnedFeature, ClassRows, TreeLimits};
use crate::learn::forest::{ForestTarget, RandomTrees};
use crate::math::Random;

const TREES: usize = 48;
/// A made-up row borrows from about this many neighbours.
const NEIGHBOURS: usize = 20;
/// The made-up rows together weigh at most this many times the real ones.
const WEIGHT_RATIO: f64 = 4.0;
/// A large leaf votes by a sample, of this many times the fewest rows that a voting leaf may have.
const VOTING_ROWS: usize = 32;
/// Each node draws this many times the square root of the number of features.
const DRAWN_FACTOR: usize = 3;

/// The rows of the deepest node on the way of `bins` that has at least `least` of them.
fn neighbours<'a>(tree: &'a BinTree, bins: &[u8], least: usize) -> &'a [u32] {
    let mut node = 0;
    while let Some(child) = tree.child(node, |feature| bins[feature]).filter(|&child| tree.rows(child).len() >= least) {
        node = child;
    }
    tree.rows(node)
}

/// A row with about half of its values from one neighbour, which keeps their correlations, or from many.
fn blend(table: &ClassRows, source: u32, forest: &[BinTree], mut random: Random) -> Vec<u8> {
    let neighbours = neighbours(&forest[random.below(forest.len())], table.bins.row(source), NEIGHBOURS);
    let sole = (random.below(2) == 0).then(|| random.below(neighbours.len()));
    let value = |(feature, &own): (usize, &u8)| {
        let partner = neighbours[sole.unwrap_or_else(|| random.below(neighbours.len()))];
        if random.below(2) == 0 { table.bins.row(partner)[feature] } else { own }
    };
    table.bins.row(source).iter().enumerate().map(value).collect()
}

/// The forest's class, and what a row of mean weight counts for with that class.
///
/// A leaf of one class would lose that class's weight, so leaves vote by their rows, and `class_weights` count after.
fn vote(table: &ClassRows, bins: &[u8], forest: &[BinTree], class_weights: &[f32], least: usize) -> (u16, f32) {
    let mut votes = vec![0.0f32; class_weights.len()];
    for tree in forest {
        let leaf = neighbours(tree, bins, least);
        let classes = leaf
            .iter()
            .step_by(leaf.len().div_ceil(VOTING_ROWS * least))
            .map(|&row| usize::from(table.classes[row as usize]));
        let share = 1.0 / (classes.len() * forest.len()) as f32;
        for class in classes {
            votes[class] += share * class_weights[class];
        }
    }
    let total: f32 = votes.iter().sum();
    let best = (0..votes.len()).rev().max_by(|&a, &b| votes[a].total_cmp(&votes[b])).unwrap_or(0);
    let lead = std::mem::take(&mut votes[best]) - votes.into_iter().fold(0.0, f32::max);
    // A row counts for more the surer the forest is of it.
    (best as u16, total * (lead / total).sqrt())
}

/// The real rows and `count` made-up ones.
pub(super) fn augment(
    table: &ClassRows,
    features: &[BinnedFeature],
    classes: usize,
    count: usize,
    random: &Random,
) -> ClassRows {
    let trees = RandomTrees {
        features,
        table: &table.bins,
        target: ForestTarget::Classes(&table.classes, classes),
        limits: TreeLimits { leaves: usize::MAX, depth: usize::MAX },
        least_weight: 1,
        // A tempting feature must sometimes be out of sight, or no tree finds those that matter only together.
        drawn: (DRAWN_FACTOR * features.len().isqrt()).min(features.len() - 1).max(1),
        // Such trees draw smoother borders between the real rows than bagged ones do.
        cuts_at_random: true,
    };
    let forest: Vec<_> = (0..TREES).into_par_iter().map(|tree| trees.grow(&table.weights, random.fork(tree))).collect();
    let mut sums = vec![(0.0, 0.0f32); classes];
    for (&class, &weight) in table.classes.iter().zip(&table.weights) {
        sums[usize::from(class)] = (sums[usize::from(class)].0 + weight as f32, sums[usize::from(class)].1 + 1.0);
    }
    let class_weights: Vec<_> = sums.into_iter().map(|(weight, rows)| weight / rows.max(1.0)).collect();
    let unevenness = table.len() as f64 / table.effective_len() as f64;
    let scale = (WEIGHT_RATIO * table.len() as f64 / count as f64).min(unevenness);
    let make = |index: usize| {
        let source = if count >= table.len() { index % table.len() } else { index * table.len() / count };
        let bins = blend(table, source as u32, &forest, random.fork(TREES + index));
        let (class, weight) = vote(table, &bins, &forest, &class_weights, (unevenness * unevenness) as usize);
        let own = table.weights[source] as f32 / class_weights[usize::from(table.classes[source])];
        (bins, class, (f64::from(own * weight) * scale).round() as i32)
    };
    let mut all = table.clone();
    for (bins, class, weight) in (0..count).into_par_iter().map(make).collect::<Vec<_>>() {
        if weight > 0 {
            all.push(&bins, class, weight);
        }
    }
    all
}

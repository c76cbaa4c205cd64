//! Made-up rows that keep the search from fitting noise.
//!
//! A forest generalises far better than a small tree. Rows blended from neighbours and labelled by
//! the forest show the search what lies between the real ones (after Breiman and Shang's born-again trees).

use rayon::prelude::*;

use super::bins::{BinTest, BinnedRows, Feature, MISSING_BIN};
use crate::math::Random;

const TREES: usize = 48;
/// A made-up row borrows from about this many neighbours.
const NEIGHBOURS: usize = 20;
/// The made-up rows together weigh at most this many times the real ones.
const WEIGHT_RATIO: f64 = 4.0;
/// A node's tests are scored on about this many of its rows.
const ROWS_SCORED: usize = 400;

/// A split, or with no test a leaf, whose rows are a run of its tree's `order`.
struct Node {
    test: Option<BinTest>,
    first_child: u32,
    rows: std::ops::Range<u32>,
}

struct RandomTree {
    nodes: Vec<Node>,
    order: Vec<u32>,
}

impl RandomTree {
    /// An extremely randomised tree: each node takes the best of a few random tests.
    fn new(table: &BinnedRows, features: &[Feature], classes: usize, mut random: Random) -> Self {
        let mut tree =
            Self { nodes: vec![Node { test: None, first_child: 0, rows: 0..table.len() as u32 }], order: table.all() };
        let (tries, mut next) = (4 * table.width.isqrt(), 0);
        let mut sums = vec![[0.0f32; 2]; classes];
        while let Some(node) = tree.nodes.get(next) {
            let (range, rows) = (node.rows.clone(), &mut tree.order[node.rows.start as usize..node.rows.end as usize]);
            next += 1;
            if rows.iter().all(|&row| table.classes[row as usize] == table.classes[rows[0] as usize]) {
                continue;
            }
            let purity = |test: BinTest| {
                sums.fill([0.0; 2]);
                for &row in rows.iter().step_by(rows.len().div_ceil(ROWS_SCORED)) {
                    sums[usize::from(table.classes[row as usize])][test.branch(table.row(row))] +=
                        table.weights[row as usize] as f32;
                }
                let side = |side: usize| {
                    sums.iter().map(|sums| sums[side] * sums[side]).sum::<f32>()
                        / sums.iter().map(|sums| sums[side]).sum::<f32>().max(1.0)
                };
                (side(0) + side(1), test)
            };
            let tests = (0..8 * tries).filter_map(|_| test_between(table, features, rows, &mut random)).take(tries);
            let Some((_, test)) = tests.map(purity).max_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
            let mut firsts = 0;
            for at in 0..rows.len() {
                let goes_first = test.branch(table.row(rows[at])) == 0;
                rows.swap(firsts, at);
                firsts += usize::from(goes_first);
            }
            (tree.nodes[next - 1].test, tree.nodes[next - 1].first_child) = (Some(test), tree.nodes.len() as u32);
            let middle = range.start + firsts as u32;
            tree.nodes.extend([range.start..middle, middle..range.end].map(|rows| Node {
                test: None,
                first_child: 0,
                rows,
            }));
        }
        tree
    }

    /// The rows of the deepest node on the way of `bins` that has at least `least` of them.
    fn neighbours(&self, bins: &[u8], least: usize) -> &[u32] {
        let mut node = &self.nodes[0];
        while let Some(child) = node
            .test
            .map(|test| &self.nodes[node.first_child as usize + test.branch(bins)])
            .filter(|child| child.rows.len() >= least)
        {
            node = child;
        }
        &self.order[node.rows.start as usize..node.rows.end as usize]
    }
}

/// A random test that separates two random rows, if they differ in the feature drawn.
fn test_between(table: &BinnedRows, features: &[Feature], rows: &[u32], random: &mut Random) -> Option<BinTest> {
    let feature = random.below(table.width);
    let first = random.below(rows.len());
    let a = table.row(rows[first])[feature];
    let b =
        (1..rows.len().min(8)).map(|step| table.row(rows[(first + step) % rows.len()])[feature]).find(|&b| b != a)?;
    let (low, high) = (usize::from(a.min(b)), usize::from(a.max(b)));
    Some(if features[feature].is_nominal || high == usize::from(MISSING_BIN) {
        BinTest { feature, bins: 1 << a }
    } else {
        BinTest::up_to(feature, low + random.below(high - low), false)
    })
}

/// A row with about half of its values from one neighbour, which keeps their correlations, or from many.
fn blend(table: &BinnedRows, source: u32, forest: &[RandomTree], mut random: Random) -> Vec<u8> {
    let neighbours = forest[random.below(forest.len())].neighbours(table.row(source), NEIGHBOURS);
    let sole = (random.below(2) == 0).then(|| random.below(neighbours.len()));
    let value = |(feature, &own): (usize, &u8)| {
        let partner = neighbours[sole.unwrap_or_else(|| random.below(neighbours.len()))];
        if random.below(2) == 0 { table.row(partner)[feature] } else { own }
    };
    table.row(source).iter().enumerate().map(value).collect()
}

/// The forest's class, and what a row of mean weight counts for with that class.
///
/// A leaf of one class would lose that class's weight, so leaves vote by their rows, and `class_weights` count after.
fn vote(table: &BinnedRows, bins: &[u8], forest: &[RandomTree], class_weights: &[f32], least: usize) -> (u8, f32) {
    let mut votes = vec![0.0f32; class_weights.len()];
    for tree in forest {
        let leaf = tree.neighbours(bins, least);
        let classes =
            leaf.iter().step_by(leaf.len().div_ceil(32 * least)).map(|&row| usize::from(table.classes[row as usize]));
        let share = 1.0 / (classes.len() * forest.len()) as f32;
        classes.for_each(|class| votes[class] += share * class_weights[class]);
    }
    let total: f32 = votes.iter().sum();
    let best = (0..votes.len()).rev().max_by(|&a, &b| votes[a].total_cmp(&votes[b])).unwrap_or(0);
    let lead = std::mem::take(&mut votes[best]) - votes.into_iter().fold(0.0, f32::max);
    // A row counts for more the surer the forest is of it.
    (best as u8, total * (lead / total).sqrt())
}

/// The real rows and `count` made-up ones.
pub(super) fn augment(
    table: &BinnedRows,
    features: &[Feature],
    classes: usize,
    count: usize,
    random: &Random,
) -> BinnedRows {
    let forest: Vec<_> =
        (0..TREES).into_par_iter().map(|tree| RandomTree::new(table, features, classes, random.fork(tree))).collect();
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

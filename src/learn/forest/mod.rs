//! A random forest: each tree learns from a bag of rows that are drawn with replacement.

mod grower;

use rayon::prelude::*;

pub(super) use grower::{RandomTrees, Target};

use super::binned::{BinTree, Binned, Cuts};
use super::dependence::{Dependence, copies_may_matter, unit_of_error};
use super::ensemble::{Job, Learned, Standardised, tidied};
use super::size_limit::SizeLimit;
use crate::data::{Table, limits};
use crate::describe::words::rounded;
use crate::error::{Result, percent};
use crate::math::Random;
use crate::model::{Counts, Ensemble, LabelRule, Leaf, Link, Node, Output, Tally, Tree};

const TREES: usize = 100;
/// Per tree, so that the usual forest of any table fits into source code.
const LEAVES: usize = limits::NODES_IN_CODE.most / TREES / 2;
const TREES_THAT_TELL_SIZE: usize = 10;
/// The out-of-bag score needs a sum per row and label.
const MOST_VOTES: usize = 50_000_000;

/// A finished tree, and the leaf of each row that it has not seen.
struct Grown {
    tree: Tree,
    needs_f64: bool,
    unseen: Vec<(u32, u32)>,
}

pub(super) fn learn(job: &Job) -> Result<Learned> {
    let table = job.table;
    let settings = job.settings;
    let binned = Binned::evenly(table, Cuts::MOST);
    let labels = table.schema.labels().len();
    let classes: Vec<_> = table.classes.iter().map(|&class| class as u16).collect();
    let standardised = Standardised::of(table);
    let width = binned.features.len();
    let grower = RandomTrees {
        features: &binned.features,
        table: &binned.rows,
        target: if labels > 0 { Target::Classes(&classes, labels) } else { Target::Values(&standardised.values) },
        limits: settings.limits(LEAVES),
        least_weight: settings.min_leaf as i32,
        drawn: if labels > 0 { (width as f64).sqrt().round() as usize } else { width.div_ceil(2) },
        cuts_at_random: false,
    };
    let count = settings.trees.unwrap_or(TREES);
    let scores = labels.max(1);
    let bag = Bag::new(table);
    // Rows of one group or run are in every bag, so the rows left out would not be new.
    let is_scored = table.groups.is_none() && !settings.in_order && table.row_count() * scores <= MOST_VOTES;
    let grow = |number: usize| {
        let mut random = Random::new(settings.seed).fork(number);
        let weights = bag.draw(&mut random);
        let grown = grower.grow(&weights, random);
        let mut unseen = Vec::new();
        let mut tally = Tally::new(labels);
        let left_out = (0..weights.len() as u32).filter(|&row| is_scored && weights[row as usize] == 0).collect();
        grown.route(&binned.rows, left_out, |leaf, rows| unseen.extend(rows.iter().map(|&row| (row, leaf as u32))));
        let tree =
            grown.to_tree(&binned, job.inputs, |node| leaf(table, &standardised, &grown, node, &weights, &mut tally));
        job.progress.advance(1.0 / count as f64);
        Grown { tree, needs_f64: grown.needs_f64(&binned.features), unseen }
    };

    let ensemble = Ensemble { divisor: count as f64, ..Ensemble::new(scores, Vec::new()) };
    let mut forest = Learned::new(ensemble, Output::new(Link::Identity, LabelRule::Largest));
    let mut nodes = 0;
    let mut votes = Votes::new(if is_scored { table.row_count() } else { 0 }, scores);
    let limit =
        SizeLimit { rounds: count, trees_per_round: 1, most_leaves: grower.limits.leaves.min(table.row_count()) };
    while forest.ensemble.trees.len() < count {
        let wave =
            forest.ensemble.trees.len()..count.min(forest.ensemble.trees.len() + 10 * rayon::current_num_threads());
        for grown in wave.into_par_iter().map(grow).collect::<Vec<_>>() {
            votes.add(&grown);
            nodes += grown.tree.nodes().len();
            forest.needs_f64 |= grown.needs_f64;
            forest.ensemble.trees.push(grown.tree);
            // Bags differ little, so the first trees tell how large the forest would be.
            if forest.ensemble.trees.len() >= TREES_THAT_TELL_SIZE.min(count) {
                limit.check(nodes, forest.ensemble.trees.len(), settings)?;
            }
        }
    }
    // A budget's search gives its own score.
    if settings.max_bytes.is_none() {
        forest.remarks.extend(votes.remark(table, job.class_weights));
    }
    Ok(forest)
}

/// A row that is left out of a bag may have a neighbour or a copy in it.
fn caveat(table: &Table, mean_error: f64) -> &'static str {
    match Dependence::of(table) {
        Dependence { has_runs: true, .. } => ", which may be too good since the rows come in runs",
        Dependence { copies: Some((_, share)), .. } if copies_may_matter(share, mean_error / unit_of_error(table)) => {
            ", which may be too good since rows are repeated"
        }
        _ => "",
    }
}

fn leaf(
    table: &Table,
    standardised: &Standardised,
    tree: &BinTree,
    node: usize,
    weights: &[i32],
    tally: &mut Tally,
) -> (Node, f64) {
    let rows = || tree.rows(node).iter().map(|&row| (row as usize, f64::from(weights[row as usize])));
    let weight: f64 = rows().map(|(_, weight)| weight).sum();
    if !table.schema.class.is_nominal() {
        let mean = rows().map(|(row, own)| own / weight * table.values[row]).sum();
        return (Node::scalar(tidied(mean, standardised.deviation)), weight);
    }
    for (row, own) in rows() {
        tally.add(table.classes[row], own);
    }
    let leaf = match tally.take() {
        Counts(mut only) if only.len() == 1 => {
            only[0].1 = 1.0;
            Leaf::Shares { parts: only, whole: 1.0 }
        }
        Counts(parts) => Leaf::Shares { parts, whole: weight },
    };
    (Node::Leaf(leaf), weight)
}

/// Draws rows in proportion to their weights.
struct Bag {
    /// The running sum of the weights, or nothing where all are equal.
    ends: Vec<f64>,
    rows: usize,
    /// A few heavy rows tell as much as few rows. Drawing more would put each of them in every bag.
    size: usize,
}

impl Bag {
    fn new(table: &Table) -> Self {
        let rows = table.row_count();
        let mut total = 0.0;
        let Some(weights) = &table.weights else { return Self { ends: Vec::new(), rows, size: rows } };
        let ends = weights.iter().map(|weight| {
            total += weight;
            total
        });
        let ends: Vec<_> = ends.collect();
        let size = (1.0 / weights.iter().map(|weight| (weight / total).powi(2)).sum::<f64>()).round() as usize;
        Self { ends, rows, size: size.max(1) }
    }

    /// How often each row was drawn.
    fn draw(&self, random: &mut Random) -> Vec<i32> {
        let mut counts = vec![0; self.rows];
        for _ in 0..self.size {
            let row = match self.ends.last() {
                None => random.below(self.rows),
                Some(total) => {
                    let point = random.fraction() * total;
                    self.ends.partition_point(|&end| end <= point).min(self.rows - 1)
                }
            };
            counts[row] += 1;
        }
        counts
    }
}

/// For each row, the sums of the trees that have not seen it, and how many those are.
struct Votes {
    sums: Vec<f64>,
    voters: Vec<u32>,
    scores: usize,
}

impl Votes {
    fn new(rows: usize, scores: usize) -> Self {
        Self { sums: vec![0.0; rows * scores], voters: vec![0; rows], scores }
    }

    fn add(&mut self, grown: &Grown) {
        for &(row, leaf) in &grown.unseen {
            let sums = &mut self.sums[row as usize * self.scores..];
            self.voters[row as usize] += 1;
            match &grown.tree[leaf as usize] {
                Node::Leaf(Leaf::Scalar(value)) => sums[0] += value,
                Node::Leaf(Leaf::Shares { parts, whole }) => {
                    parts.iter().for_each(|&(label, part)| sums[label as usize] += part / whole)
                }
                Node::Split(_) => {}
            }
        }
    }

    fn remark(&self, table: &Table, class_weights: &[f64]) -> Option<String> {
        let mut weight = 0.0;
        let mut loss = 0.0;
        for (row, sums) in self.sums.chunks(self.scores).enumerate().filter(|&(row, _)| self.voters[row] > 0) {
            let own = table.weight(row) / table.class(row).and_then(|class| class_weights.get(class)).unwrap_or(&1.0);
            weight += own;
            loss += own
                * match table.value(row) {
                    Some(value) => (sums[0] / f64::from(self.voters[row]) - value).powi(2),
                    None => f64::from(table.class(row) != Some(LabelRule::Largest.choose(sums))),
                };
        }
        if weight == 0.0 {
            return None;
        }
        let error = loss / weight;
        let score = if table.schema.class.is_nominal() {
            format!("Out-of-bag accuracy: {}", percent(1.0 - error))
        } else {
            format!("Out-of-bag root mean squared error: {}", rounded(error.sqrt(), 4))
        };
        Some(score + caveat(table, error))
    }
}

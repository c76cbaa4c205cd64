//! A random forest: each tree learns from a bag of rows that are drawn with replacement.

mod bag;
mod grower;
mod out_of_bag;
mod settings;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use super::binned::{BinTree, Binned, Cuts};
use super::context::FitContext;
use super::learned::Learned;
use super::size_limit::SizeLimit;
use super::standardised::{Standardised, tidied};
use crate::data::Table;
use crate::error::Result;
use crate::model::{Counts, Ensemble, LabelRule, Leaf, Link, Node, Output, Tally, Tree};
use bag::Bag;
pub(super) use grower::{ForestTarget, RandomTrees};
use out_of_bag::Votes;
pub(super) use settings::ForestSettings;

const TREES_THAT_TELL_SIZE: usize = 10;
/// Each thread grows this many trees between two checks of the forest's size.
const TREES_PER_THREAD: usize = 10;
/// The out-of-bag score needs a sum per row and label.
const MOST_VOTES: usize = 50_000_000;

/// A finished tree, and the leaf of each row that it has not seen.
struct BaggedTree {
    tree: Tree,
    needs_f64: bool,
    unseen: Vec<(u32, u32)>,
}

pub(super) fn learn(context: &FitContext, settings: &ForestSettings) -> Result<Learned> {
    let table = context.table;
    let binned = Binned::evenly(table, Cuts::MOST);
    let labels = table.schema.labels().len();
    let classes: Vec<_> = table.classes.iter().map(|&class| class as u16).collect();
    let standardised = Standardised::of(table);
    let width = binned.features.len();
    let grower = RandomTrees {
        features: &binned.features,
        table: &binned.rows,
        target: if labels > 0 {
            ForestTarget::Classes(&classes, labels)
        } else {
            ForestTarget::Values(&standardised.values)
        },
        limits: settings.limits(),
        least_weight: settings.size.min_leaf_or_one() as i32,
        drawn: if labels > 0 { (width as f64).sqrt().round() as usize } else { width.div_ceil(2) },
        cuts_at_random: false,
    };
    let count = settings.trees;
    let scores = labels.max(1);
    let bag = Bag::new(table);
    // Rows of one group or run are in every bag, so the rows left out would not be new.
    let are_independent = table.groups.is_none() && !context.resampling.in_order;
    let is_scored = settings.scores_out_of_bag && are_independent && table.row_count() * scores <= MOST_VOTES;
    let grow = |number: usize| {
        let mut random = context.resampling.random().fork(number);
        let weights = bag.draw(&mut random);
        let grown = grower.grow(&weights, random);
        let mut unseen = Vec::new();
        let mut tally = Tally::new(labels);
        let left_out = (0..weights.len() as u32).filter(|&row| is_scored && weights[row as usize] == 0).collect();
        grown.route(&binned.rows, left_out, |leaf, rows| unseen.extend(rows.iter().map(|&row| (row, leaf as u32))));
        let tree = grown
            .to_tree(&binned, context.inputs, |node| leaf(table, &standardised, &grown, node, &weights, &mut tally));
        context.progress.advance(1.0 / count as f64);
        BaggedTree { tree, needs_f64: grown.needs_f64(&binned.features), unseen }
    };

    let ensemble = Ensemble { divisor: count as f64, ..Ensemble::new(scores, Vec::new()) };
    let mut forest = Learned::new(ensemble, Output::new(Link::Identity, LabelRule::Largest));
    let mut nodes = 0;
    let mut votes = Votes::new(if is_scored { table.row_count() } else { 0 }, scores);
    let limit =
        SizeLimit { rounds: count, trees_per_round: 1, most_leaves: grower.limits.leaves.min(table.row_count()) };
    while forest.ensemble.trees.len() < count {
        let wave = forest.ensemble.trees.len()
            ..count.min(forest.ensemble.trees.len() + TREES_PER_THREAD * rayon::current_num_threads());
        for grown in wave.into_par_iter().map(grow).collect::<Vec<_>>() {
            votes.add(&grown);
            nodes += grown.tree.nodes().len();
            forest.needs_f64 |= grown.needs_f64;
            forest.ensemble.trees.push(grown.tree);
            // Bags differ little, so the first trees tell how large the forest would be.
            if forest.ensemble.trees.len() >= TREES_THAT_TELL_SIZE.min(count) {
                limit.check(nodes, forest.ensemble.trees.len(), context.is_for_code)?;
            }
        }
    }
    forest.finding = votes.finding(table, context.class_weights);
    Ok(forest)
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

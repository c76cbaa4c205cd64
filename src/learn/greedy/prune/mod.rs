//! Cutting a grown tree back.

mod cost_complexity;
mod error_based;
mod estimate;
mod method;
mod settings;

use cost_complexity::PruningPath;
use error_based::by_estimate;
pub(in crate::learn) use method::grown_and_pruned;
pub(super) use settings::Pruning;

use crate::data::Table;
use crate::learn::CountedTree;
use crate::learn::descent::errors_as_leaves;
use crate::math::at_least;

/// A subtree must save more errors than this not to be collapsed. The value keeps the trees equal to J48's.
const COLLAPSE_SLACK: f64 = 1e-3;

/// Drops the subtrees that make no fewer training errors than a leaf would.
pub(in crate::learn) fn collapse(tree: CountedTree) -> CountedTree {
    let as_leaf: Vec<_> = tree.0.iter().map(|node| node.counts.errors()).collect();
    let as_subtree = tree.sum_over_leaves(|id| as_leaf[id]);
    tree.cut(|id| as_subtree[id] >= as_leaf[id] - COLLAPSE_SLACK)
}

/// Reduced-error pruning: drops the subtrees that make no fewer errors on `rows` than a leaf would.
fn by_held_out(tree: CountedTree, table: &Table, rows: &[u32]) -> CountedTree {
    let mut errors = errors_as_leaves(&tree, table, rows);
    let mut is_cut = vec![false; tree.len()];
    for (id, split) in tree.splits().rev() {
        let as_subtree = split.children.iter().map(|&child| errors[child]).sum();
        is_cut[id] = at_least(as_subtree, errors[id]);
        if !is_cut[id] {
            errors[id] = as_subtree;
        }
    }
    tree.cut(|id| is_cut[id])
}

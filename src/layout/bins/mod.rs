//! An ensemble in terms of bins, so that it can be worked out with no branch on a row's values.
//!
//! Each tested value is first quantised: turned into the number of its bin, between that feature's thresholds.
//! Thresholds of any type, sets of categories and missing values then all come down to one kind of test, on what is
//! nearly always a byte.

mod quantisers;
mod sweep;

pub(crate) use quantisers::{BinEdges, MaskedTest, Quantiser};
pub(crate) use sweep::{Sweep, SweptSplit};

use super::shape::leaves_before;
use super::{LANES, affords_entry_per_category, mean_path_length};
use crate::model::{Model, NodeId, Tree};

/// A row's bins lie on the stack.
const MOST_QUANTISERS: usize = 4096;
/// Quantising a row may take this many comparisons per step of its walks. A large processor would gain from twice as
/// many, since they are never mispredicted, but one with no floating-point unit pays for each.
const COMPARISONS_PER_STEP: usize = 3;
/// Trees that are this many times as deep as the mean path is long are not walked in step to the end.
const LOPSIDED: f64 = 1.4;

pub(crate) struct BinnedTrees {
    pub quantisers: Vec<Quantiser>,
    /// The test of each split, tree by tree in preorder.
    pub tests: Vec<MaskedTest>,
    /// The test of each condition, lookup by lookup.
    pub conditions: Vec<MaskedTest>,
    /// The nodes of each tree, level by level.
    pub nodes: Vec<WalkNode>,
    /// Where each tree starts among the nodes.
    pub roots: Vec<usize>,
    /// How many leaves come before each tree.
    pub first_leaves: Vec<usize>,
    /// The steps that all rows take together in each tree.
    pub common_steps: Vec<usize>,
    /// Whether some rows have further to go after that.
    pub has_longer_paths: bool,
}

/// It leads to `next`, or for a second branch to the node after that. A leaf leads to itself.
#[derive(Clone, Copy)]
pub(crate) struct WalkNode {
    pub test: MaskedTest,
    pub next: u32,
    /// For a leaf, how many leaves of the model come before it.
    pub leaf: u32,
}

impl BinnedTrees {
    /// `None` where bins would not pay, or cannot stand for the model's splits. A model with lookups is always binned.
    /// All of the model's thresholds must have [one comparison](crate::passes::with_comparison).
    pub fn of(model: &Model) -> Option<Self> {
        let trees = model.trees();
        let is_binary = model.splits().all(|split| split.children.len() == 2);
        let may_pay = trees.len() >= LANES && is_binary && affords_entry_per_category(model, quantisers::SETS_PER_BYTE);
        if !may_pay && model.lookups.is_empty() {
            return None;
        }
        let binned = Self::always(model);
        let quantisers = &binned.quantisers;
        let steps_per_row: usize = trees.iter().map(mean_path_length).sum();
        let comparisons: usize = quantisers.iter().map(|quantiser| quantiser.search_levels() + 1).sum();
        let pays =
            (1..=MOST_QUANTISERS).contains(&quantisers.len()) && comparisons <= COMPARISONS_PER_STEP * steps_per_row;
        (pays || !model.lookups.is_empty()).then_some(binned)
    }

    /// The same whether it pays or not. The model's splits must have two branches.
    pub fn always(model: &Model) -> Self {
        let trees = model.trees();
        let (quantisers, mut tests) = quantisers::of_model(model);
        let conditions = tests.split_off(model.splits().count());
        let depths: Vec<_> = trees.iter().map(Tree::depth).collect();
        let mean_paths: Vec<_> = trees.iter().map(mean_path_length).collect();
        let steps_per_row: usize = mean_paths.iter().sum();
        let mut nodes = Vec::new();
        let mut roots = Vec::new();
        let mut first_leaves = Vec::new();
        for (number, tree) in trees.iter().enumerate() {
            // Each tree has one more leaf than splits.
            let earlier_splits = (nodes.len() - number) / 2;
            roots.push(nodes.len());
            first_leaves.push(earlier_splits + number);
            add_nodes(tree, &tests[earlier_splits..], earlier_splits + number, &mut nodes);
        }
        let has_longer_paths = depths.iter().sum::<usize>() as f64 > LOPSIDED * steps_per_row as f64;
        let common_steps = if has_longer_paths { mean_paths } else { depths };
        Self { quantisers, tests, conditions, nodes, roots, first_leaves, common_steps, has_longer_paths }
    }

    /// How many quantisers, from the first on, search thresholds.
    pub fn numeric_count(&self) -> usize {
        self.quantisers.partition_point(Quantiser::is_numeric)
    }

    /// The first quantiser that is a lookup, or the number of quantisers.
    pub fn first_lookup(&self) -> usize {
        self.quantisers.partition_point(|quantiser| !matches!(quantiser.edges, BinEdges::Lookup))
    }

    /// No bin is above this, which is one less than a power of two.
    pub fn top_bin(&self) -> u32 {
        (1 << self.quantisers[0].search_levels().max(u8::BITS as usize)) - 1
    }

    pub fn has_byte_bins(&self) -> bool {
        self.top_bin() == u32::from(u8::MAX)
    }
}

/// `tests` start with the tree's own.
fn add_nodes(tree: &Tree, tests: &[MaskedTest], first_leaf: usize, nodes: &mut Vec<WalkNode>) {
    const NEVER_PASSED: MaskedTest = MaskedTest { quantiser: 0, mask: u32::MAX, bound: u32::MAX };
    let root = nodes.len();
    let leaves_before = leaves_before(tree);
    let mut order: Vec<NodeId> = vec![0];
    while let Some(&id) = order.get(nodes.len() - root) {
        nodes.push(match tree[id].split() {
            Some(_) => WalkNode { test: tests[id - leaves_before[id]], next: (root + order.len()) as u32, leaf: 0 },
            None => {
                WalkNode { test: NEVER_PASSED, next: nodes.len() as u32, leaf: (first_leaf + leaves_before[id]) as u32 }
            }
        });
        order.extend(tree[id].children());
    }
}

//! A sum of trees in terms of ranks, so that it can be worked out with no branch on a row's values.
//!
//! Each tested value is first turned into its rank among that feature's thresholds. Thresholds of any type,
//! sets of labels and missing values then all come down to one kind of test, on what is nearly always a byte.

mod ladders;
mod scorer;
mod sweep;

pub(crate) use ladders::{Ladder, RankTest, Rungs};
pub(super) use scorer::Scorer;
pub(crate) use sweep::SweptSplit;

use super::{Model, NodeId, Tree};

/// The walks that go in step, which hides the wait for each one's next node.
pub(crate) const LANES: usize = 8;
/// A row's ranks lie on the stack.
const MOST_LADDERS: usize = 4096;
/// Ranking a row may take this many comparisons per step of its walks. A large processor would gain from twice as many,
/// since they are never mispredicted, but one with no floating-point unit pays for each.
const COMPARISONS_PER_STEP: usize = 3;
/// Trees that are this many times as deep as the mean walk is long are not walked in step to the end.
const LOPSIDED: f64 = 1.4;

pub(crate) struct Ranking {
    pub ladders: Vec<Ladder>,
    /// The test of each split, tree by tree in preorder.
    pub tests: Vec<RankTest>,
    /// The nodes of each tree, level by level.
    pub steps: Vec<Step>,
    /// Where each tree starts among the steps.
    pub roots: Vec<usize>,
    /// How many leaves come before each tree.
    pub first_leaves: Vec<usize>,
    /// The steps that every walk of each tree takes.
    pub paces: Vec<usize>,
    /// Whether some walks have further to go after that.
    pub has_stragglers: bool,
}

/// A node as a step of a walk. It leads to `next`, or for a second branch to the step after that.
/// A leaf leads to itself.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub test: RankTest,
    pub next: u32,
    /// For a leaf, how many leaves of the model come before it.
    pub leaf: u32,
}

impl Ranking {
    /// `None` where ranks would not pay, or cannot stand for the model's tests.
    pub fn of(model: &Model) -> Option<Self> {
        let trees = model.trees();
        let is_binary = model.splits().all(|split| split.children.len() == 2);
        if trees.len() < LANES || !is_binary || !model.affords_entry_per_label(ladders::SETS_PER_BYTE) {
            return None;
        }
        let (ladders, tests) = ladders::of_model(model);
        let (depths, means): (Vec<_>, Vec<_>) = trees.iter().map(|tree| (tree.depth(), tree.mean_steps())).unzip();
        let mean_steps: usize = means.iter().sum();
        let comparisons: usize = ladders.iter().map(|ladder| ladder.levels() + 1).sum();
        if !(1..=MOST_LADDERS).contains(&ladders.len()) || comparisons > COMPARISONS_PER_STEP * mean_steps {
            return None;
        }
        let mut steps = Vec::new();
        let mut roots = Vec::new();
        let mut first_leaves = Vec::new();
        for (number, tree) in trees.iter().enumerate() {
            // Each tree has one more leaf than splits.
            let earlier_splits = (steps.len() - number) / 2;
            roots.push(steps.len());
            first_leaves.push(earlier_splits + number);
            add_steps(tree, &tests[earlier_splits..], earlier_splits + number, &mut steps);
        }
        let has_stragglers = depths.iter().sum::<usize>() as f64 > LOPSIDED * mean_steps as f64;
        let paces = if has_stragglers { means } else { depths };
        Some(Self { ladders, tests, steps, roots, first_leaves, paces, has_stragglers })
    }

    /// No rank is above this, which is one less than a power of two.
    pub fn top_rank(&self) -> u32 {
        (1 << self.ladders[0].levels().max(8)) - 1
    }

    pub fn has_byte_ranks(&self) -> bool {
        self.top_rank() == u32::from(u8::MAX)
    }
}

/// `tests` start with the tree's own.
fn add_steps(tree: &Tree, tests: &[RankTest], first_leaf: usize, steps: &mut Vec<Step>) {
    let root = steps.len();
    let leaves_before = tree.leaves_before();
    let mut order: Vec<NodeId> = vec![0];
    while let Some(&node) = order.get(steps.len() - root) {
        let (test, next, leaf) = match tree[node].split() {
            Some(_) => (tests[node - leaves_before[node]], root + order.len(), 0),
            None => {
                (RankTest { ladder: 0, mask: u32::MAX, bound: u32::MAX }, steps.len(), first_leaf + leaves_before[node])
            }
        };
        steps.push(Step { test, next: next as u32, leaf: leaf as u32 });
        order.extend(tree[node].children());
    }
}

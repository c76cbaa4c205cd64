//! One tree as a table that can be walked without a branch, for classifying many rows at once.
//!
//! Every entry is a threshold whose two outcomes are neighbours, so a step is one addition. A split of categories
//! becomes a binary search of the category's index, and a leaf leads to itself. The search takes fewer steps than the
//! chain of [`with_binary_splits`](crate::passes::with_binary_splits), whose sets a threshold could not test anyway.

use std::collections::VecDeque;

use crate::model::{Model, Node, NodeId, Split, Test};
use crate::passes::{Comparison, with_comparison};

pub(crate) enum BranchlessEntry {
    /// A value up to `threshold` leads to `next`, and a larger one to the entry after that. The threshold is as code
    /// stores it. Without one, every value that is not missing leads to `next`.
    Test {
        feature: usize,
        threshold: Option<f64>,
        next: usize,
    },
    Leaf {
        label: usize,
    },
}

/// Consecutive categories that take the same branch, from `first` up to the next run.
#[derive(Clone, Copy)]
struct CategoryRun {
    first: usize,
    child: NodeId,
}

/// What an entry that is not yet written stands for.
enum Pending {
    Node(NodeId),
    /// The choice among two or more runs of a feature.
    Search(usize, Vec<CategoryRun>),
}

/// The entries of a classification model's only tree. The first is its root.
pub(crate) fn entries(model: &Model) -> Vec<BranchlessEntry> {
    let model = &with_comparison(model, Comparison::AtMost);
    let tree = &model.trees()[0];
    let mut entries = Vec::new();
    let mut pending = VecDeque::from([Pending::Node(0)]);
    // A child of several runs has its test written for each, but what follows it only once.
    let mut next_of_node = vec![None; tree.len()];
    while let Some(entry) = pending.pop_front() {
        let first_free = entries.len() + 1 + pending.len();
        let (feature, threshold, outcomes, next) = match entry {
            Pending::Search(feature, runs) => {
                let (threshold, outcomes) = halves(feature, &runs);
                (feature, threshold, outcomes, first_free)
            }
            Pending::Node(id) => match &tree[id] {
                Node::Leaf(leaf) => {
                    entries.push(BranchlessEntry::Leaf { label: model.leaf_answer(leaf).number() as usize });
                    continue;
                }
                Node::Split(split) => {
                    let (threshold, outcomes) = first_test(model, split);
                    (split.feature, threshold, outcomes, *next_of_node[id].get_or_insert(first_free))
                }
            },
        };
        if next == first_free {
            pending.extend(outcomes);
        }
        entries.push(BranchlessEntry::Test { feature, threshold, next });
    }
    entries
}

/// The threshold that a split starts with, and what lies on each side of it.
fn first_test(model: &Model, split: &Split) -> (Option<f64>, [Pending; 2]) {
    let children = [Pending::Node(split.children[0]), Pending::Node(split.children[1])];
    match split.test {
        // Adding 0 turns −0 into 0.
        Test::AtMost(threshold) => (Some(model.inputs[split.feature].stored(threshold) + 0.0), children),
        Test::Below(_) => unreachable!("the thresholds have one comparison"),
        Test::IsKnown => (None, children),
        Test::OneOf(ref listed) | Test::EachOf(ref listed) => halves(split.feature, &runs_of(model, split, listed)),
    }
}

fn halves(feature: usize, runs: &[CategoryRun]) -> (Option<f64>, [Pending; 2]) {
    let (low, high) = runs.split_at(runs.len() / 2);
    let pending = |runs: &[CategoryRun]| match runs {
        [only] => Pending::Node(only.child),
        _ => Pending::Search(feature, runs.to_vec()),
    };
    (Some(high[0].first as f64 - 1.0), [pending(low), pending(high)])
}

/// There are always at least two.
fn runs_of(model: &Model, split: &Split, listed: &[u32]) -> Vec<CategoryRun> {
    let count = model.schema.features[split.feature].category_count();
    let mut starts = vec![0];
    for &category in listed {
        starts.extend([category as usize, category as usize + 1]);
    }
    let mut runs = Vec::new();
    for first in starts.into_iter().filter(|&first| first < count) {
        let branch = split.test.branch(first as f64).expect("an index is not NaN");
        runs.push(CategoryRun { first, child: split.children[branch] });
    }
    runs.dedup_by_key(|run| run.child);
    if runs.len() == 1 {
        runs.push(CategoryRun { first: count, child: split.children[1] });
    }
    runs
}

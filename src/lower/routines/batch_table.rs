//! One tree as a table that can be walked without a branch, for classifying many rows at once.
//!
//! Every entry is a threshold test whose two outcomes are neighbours, so a step is one addition.
//! A test of labels becomes a few tests of the label's index, and a leaf leads to itself.

use crate::lower::array::Array;
use crate::lower::ir::Table;
use crate::lower::lowering::Lowering;
use crate::model::{Model, Node, NodeId, Split, Test, Tree};

/// What an entry is to stand for: the children of some runs of labels, each from its first label on.
/// A single run is that child itself.
type Runs = Vec<(usize, NodeId)>;

pub(super) fn arrays(l: &Lowering, tree: &Tree) -> [Array; 4] {
    let model = l.model;
    let largest = l.number.largest();
    // The slot, threshold, next entry and label of each entry.
    let mut entries: Vec<(usize, f64, usize, usize)> = Vec::new();
    let mut planned: Vec<(usize, Runs)> = vec![(0, vec![(0, 0)])];
    // A child of several runs has its test written for each, but what follows it only once.
    let mut next_of = vec![None; tree.len()];
    while let Some((feature, runs)) = planned.get_mut(entries.len()).map(std::mem::take) {
        let node = runs[0].1;
        let is_whole_split = runs.len() == 1;
        let (feature, runs, test) = match &tree[node] {
            _ if !is_whole_split => (feature, runs, None),
            Node::Split(split) => (split.feature, runs_of(model, split), Some(&split.test)),
            Node::Leaf(leaf) => {
                entries.push((0, largest, entries.len(), model.predictor().leaf_answer(tree, leaf).number() as usize));
                continue;
            }
        };
        let (low, high) = runs.split_at(runs.len() / 2);
        let threshold = match test {
            Some(&Test::AtMost(threshold)) => model.numbers.stored(feature, threshold) + 0.0,
            Some(&Test::Below(threshold)) => model.numbers.step(feature, threshold, -1),
            Some(Test::IsKnown) => largest,
            _ => high[0].0 as f64 - 1.0,
        };
        let first = if is_whole_split { *next_of[node].get_or_insert(planned.len()) } else { planned.len() };
        if first == planned.len() {
            planned.extend([(feature, low.to_vec()), (feature, high.to_vec())]);
        }
        entries.push((l.tables.slot_of[feature], threshold, first, 0));
    }
    // A row with an infinite or missing value may step off a leaf, but never past this pair.
    entries.extend([(0, 0.0, entries.len(), 0); 2]);
    let thresholds = entries.iter().map(|entry| entry.1).collect();
    [
        Array::of_indices(
            Table::WalkInput,
            "Which of the tested values each step of a batch looks at.",
            entries.iter().map(|entry| entry.0),
        ),
        Array::exact(Table::WalkBound, l.number, "A value above this steps one entry further.", thresholds),
        Array::of_indices(
            Table::WalkNext,
            "The entry that each step leads to; a leaf leads to itself.",
            entries.iter().map(|entry| entry.2),
        ),
        Array::of_indices(
            Table::WalkLabel,
            "The answer of each entry that is a leaf.",
            entries.iter().map(|entry| entry.3),
        ),
    ]
}

/// There are always at least two.
fn runs_of(model: &Model, split: &Split) -> Runs {
    let Some(listed) = split.test.labels() else { return split.children.iter().copied().enumerate().collect() };
    let count = model.schema.features[split.feature].label_count();
    let starts = [0]
        .into_iter()
        .chain(listed.iter().flat_map(|&label| [label as usize, label as usize + 1]))
        .filter(|&label| label < count);
    let mut runs: Runs =
        starts.filter_map(|label| Some((label, split.children[split.test.branch(label as f64)?]))).collect();
    runs.dedup_by_key(|run| run.1);
    if runs.len() == 1 {
        runs.push((count, split.children[1]));
    }
    runs
}

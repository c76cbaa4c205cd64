//! The tree as a table that can be walked without a branch, for classifying many rows at once.
//!
//! Every entry is a threshold test whose two outcomes are neighbours, so a step is one addition.
//! A test of labels becomes a few tests of the label's index, and a leaf leads to itself.

use super::{Array, Element};
use crate::tree::{Model, NodeId, Test};

/// The stack that a batch may take for the values of the rows that it walks together.
const STACK_BYTES: usize = 20_480;
/// The rows that are walked in step, which hides the wait for each one's next entry.
const LANES: usize = 8;

pub(in crate::emit) struct Batch {
    /// The rows of a block, which is a multiple of `lanes`.
    pub block: usize,
    pub lanes: usize,
    /// The steps that all rows take before any is looked at: as many as the mean row needs.
    pub first_steps: usize,
    pub arrays: Vec<Array>,
}

/// What an entry is to stand for: the children of some runs of labels, each from its first label on.
/// A single run is that child itself.
type Runs = Vec<(usize, NodeId)>;

impl Batch {
    pub(super) fn new(model: &Model, slots: &[usize]) -> Self {
        let (tree, counts) = (&model.tree, model.tree.answering_counts());
        let slot_of: rustc_hash::FxHashMap<_, _> =
            slots.iter().enumerate().map(|(slot, &feature)| (feature, slot as f64)).collect();
        let [mut slot, mut threshold, mut next, mut label] = [const { Vec::new() }; 4];
        let mut entries: Vec<(usize, Runs)> = vec![(0, vec![(0, 0)])];
        // A child of several runs has its test written for each, but what follows it only once.
        let mut next_of = vec![None; tree.len()];
        while let Some((feature, runs)) = entries.get_mut(next.len()).map(std::mem::take) {
            let (node, at) = (runs[0].1, next.len());
            let (feature, runs) = match &tree[node].split {
                _ if runs.len() > 1 => (feature, runs),
                Some(split) => (split.feature, runs_of(model, split)),
                None => {
                    slot.push(0.0);
                    threshold.push(f64::NAN);
                    next.push(at as f64);
                    label.push(counts[node].label() as f64);
                    continue;
                }
            };
            let is_whole_split = runs[0].1 != node;
            let (low, high) = runs.split_at(runs.len() / 2);
            slot.push(slot_of[&feature]);
            threshold.push(match tree[node].split.as_ref().map(|split| &split.test) {
                Some(&Test::AtMost(cut)) if is_whole_split => model.numbers.stored(feature, cut) + 0.0,
                _ => high[0].0 as f64 - 1.0,
            });
            let first = if is_whole_split { *next_of[node].get_or_insert(entries.len()) } else { entries.len() };
            if first == entries.len() {
                entries.extend([(feature, low.to_vec()), (feature, high.to_vec())]);
            }
            next.push(first as f64);
            label.push(0.0);
        }
        // A row with an infinite or missing value may step off a leaf, but never past this pair.
        for last in [next.len() as f64; 2] {
            [&mut slot, &mut threshold, &mut next, &mut label]
                .into_iter()
                .zip([0.0, 0.0, last, 0.0])
                .for_each(|(array, value)| array.push(value));
        }

        let steps: f64 = tree
            .splits()
            .map(|(id, split)| tree[id].counts.total() * f64::from(split.children.len().next_power_of_two().ilog2()))
            .sum();
        let rows = (STACK_BYTES / 8 / slots.len()).clamp(1, 128);
        let lanes = if rows < LANES { 1 } else { LANES };
        let element = Element::from(model.numbers.kind);
        let arrays = vec![
            Array::narrowest("BATCH_SLOT", "Which of the tested values each step of a batch looks at.", slot),
            Array {
                name: "BATCH_THRESHOLD",
                doc: "A value above this steps one entry further.",
                element,
                values: threshold,
                nan_is_largest: true,
            },
            Array::narrowest("BATCH_NEXT", "The entry that each step leads to; a leaf leads to itself.", next),
            Array::narrowest("BATCH_LABEL", "The answer of each entry that is a leaf.", label),
        ];
        Self {
            block: rows - rows % lanes,
            lanes,
            first_steps: (steps / tree[0].counts.total()).round().clamp(1.0, 64.0) as usize,
            arrays,
        }
    }
}

fn runs_of(model: &Model, split: &crate::tree::Split) -> Runs {
    if let Test::AtMost(_) = split.test {
        return split.children.iter().copied().enumerate().collect();
    }
    let labels = 0..model.schema.features[split.feature].label_count();
    let mut runs: Runs =
        labels.filter_map(|label| Some((label, split.children[split.test.branch(label as f64)?]))).collect();
    runs.dedup_by_key(|run| run.1);
    runs
}

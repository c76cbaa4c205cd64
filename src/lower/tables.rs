//! The trees as arrays, for probabilities, blending and the table layout.
//!
//! The splits of all trees are numbered from 0, and the leaves follow them. Each array stands alone, so that a
//! linker can drop the ones that a program does not use.

use rustc_hash::FxHashMap;

use super::array::Array;
use super::ir::{Scalar, Table};
use crate::model::{Leaf, Model, Node, Split, Test};

pub(super) struct Tables {
    /// The tested features, numbers first. A split names its feature by its place here.
    pub slots: Vec<usize>,
    pub numeric_slots: usize,
    /// Each feature's slot, if it is tested.
    pub slot_of: Vec<usize>,
    pub split_count: usize,
    /// Whether a number that equals its threshold takes the second branch.
    pub is_strict: bool,
    /// Whether tests of labels have a branch for only the labels that they list, and a last one for the rest.
    pub is_sparse: bool,
    /// Whether some leaf's parts must be divided.
    pub has_wholes: bool,
    /// For each tree, the number of each of its nodes.
    pub numbers: Vec<Vec<usize>>,
    pub arrays: Vec<Array>,
}

impl Tables {
    /// Unless `shares_leaves`, each tree's leaves are numbered one after another.
    pub fn new(model: &Model, shares_leaves: bool) -> Self {
        let features = &model.schema.features;
        let mut slots = model.tested_features();
        let mut slot_of = vec![0; features.len()];
        slots.sort_by_key(|&feature| features[feature].is_nominal());
        slots.iter().enumerate().for_each(|(slot, &feature)| slot_of[feature] = slot);
        let split_count = model.splits().count();
        let (numbers, leaves) = number_nodes(model, split_count, shares_leaves);
        let mut tables = Self {
            numeric_slots: slots.partition_point(|&feature| !features[feature].is_nominal()),
            slots,
            slot_of,
            split_count,
            // The other kind of test moves by one float. At 0 that would be a subnormal, which some processors flush.
            is_strict: model.splits().any(|split| split.test == Test::Below(0.0))
                || model.splits().all(|split| !matches!(split.test, Test::AtMost(_)))
                    && model.splits().any(|split| matches!(split.test, Test::Below(_))),
            is_sparse: !model.affords_entry_per_label(1),
            has_wholes: leaves.iter().any(|leaf| matches!(leaf, Leaf::Shares { whole, .. } if *whole != 1.0)),
            numbers,
            arrays: Vec::new(),
        };
        tables.arrays = tables.split_arrays(model).into_iter().chain(leaf_arrays(model, &leaves)).collect();
        tables.arrays.extend([
            Array::of_indices(
                Table::TreeRoot,
                "The node at which each tree starts.",
                tables.numbers.iter().map(|numbers| numbers[0]),
            ),
            Array::of_indices(
                Table::TreeScore,
                "The score that each tree adds to.",
                model.trees().iter().map(|tree| tree.adds_to()),
            ),
        ]);
        tables
    }

    pub fn tests_numbers(&self) -> bool {
        self.numeric_slots > 0
    }

    pub fn tests_labels(&self) -> bool {
        self.numeric_slots < self.slots.len()
    }

    pub fn threshold(&self, model: &Model, feature: usize, test: &Test) -> f64 {
        let numbers = &model.numbers;
        match (test, self.is_strict) {
            (&Test::AtMost(threshold), false) | (&Test::Below(threshold), true) => numbers.stored(feature, threshold),
            (&Test::AtMost(threshold), true) => numbers.step(feature, threshold, 1),
            (&Test::Below(threshold), false) => numbers.step(feature, threshold, -1),
            // Nothing is above NaN, or above the largest integer.
            (Test::IsKnown, _) => numbers.kind.largest_integer().unwrap_or(f64::NAN),
            _ => 0.0,
        }
    }

    /// The label and the branch of each of a split's entries. Every branch has at least one.
    fn entries(&self, model: &Model, split: &Split) -> Vec<(usize, usize)> {
        let Some(listed) = split.test.labels() else { return vec![(0, 0), (0, 1)] };
        let labels = model.schema.features[split.feature].label_count();
        let last = split.children.len() - 1;
        let entry = |label: usize| (label, split.test.branch(label as f64).unwrap_or(last));
        let mut entries: Vec<_> = match self.is_sparse {
            true => listed.iter().map(|&label| entry(label as usize)).collect(),
            false => (0..labels).map(entry).collect(),
        };
        entries.extend(entries.iter().all(|&(_, branch)| branch != last).then_some((0, last)));
        entries
    }

    fn split_arrays(&self, model: &Model) -> Vec<Array> {
        let [mut slot, mut first, mut label, mut heaviest, mut target] = [const { Vec::new() }; 5];
        let [mut threshold, mut branch_rows, mut split_rows] = [const { Vec::new() }; 3];
        let blends = model.blends();
        for (split, numbers) in model
            .trees()
            .iter()
            .zip(&self.numbers)
            .flat_map(|(tree, numbers)| tree.splits().map(move |(_, split)| (split, numbers)))
        {
            let entries = self.entries(model, split);
            let main_branch = split.main_branch();
            slot.push(self.slot_of[split.feature]);
            threshold.push(self.threshold(model, split.feature, &split.test));
            first.push(target.len());
            heaviest.push(entries.iter().position(|&(_, branch)| branch == main_branch).unwrap_or(0));
            label.extend(entries.iter().filter(|_| self.is_sparse).map(|&(label, _)| label));
            target.extend(entries.iter().map(|&(_, branch)| numbers[split.children[branch]]));
            if blends {
                let mut weights = split.blend_weights().to_vec();
                if weights.is_empty() {
                    weights = (0..split.children.len()).map(|branch| f64::from(branch == main_branch)).collect();
                }
                split_rows.push(weights.iter().sum());
                // Where labels share a branch, only the first of them carries its weight.
                branch_rows.extend(entries.iter().map(|&(_, branch)| std::mem::take(&mut weights[branch])));
            }
        }
        first.push(target.len());

        let number = Scalar::from(model.numbers.kind);
        let doc = if self.is_strict {
            "A number from this on takes a split's second branch."
        } else {
            "A number above this takes a split's second branch."
        };
        let thresholds = if number.is_float() {
            Array::exact(Table::Threshold, number, doc, threshold)
        } else {
            Array::narrowest(Table::Threshold, number, doc, threshold)
        };
        vec![
            Array::of_indices(Table::Slot, "Which of the tested values each split looks at.", slot),
            thresholds,
            Array::of_indices(Table::FirstBranch, "Where each split's branches start.", first),
            Array::of_indices(
                Table::BranchLabel,
                "The label of each branch. A split's last branch takes the rest.",
                label,
            ),
            Array::of_indices(
                Table::Heaviest,
                "Which of a split's branches a missing value takes, or takes most.",
                heaviest,
            ),
            Array::of_indices(Table::Target, "The node that each branch leads to.", target),
            Array::narrowest(Table::BranchRows, Scalar::F64, "The weight of each branch in a blend.", branch_rows),
            Array::narrowest(Table::SplitRows, Scalar::F64, "The weight of all of a split's branches.", split_rows),
        ]
    }
}

fn leaf_arrays(model: &Model, leaves: &[&Leaf]) -> Vec<Array> {
    let score = Scalar::from(model.scoring.sum_as);
    let mut first = vec![0];
    let mut scores = Vec::new();
    let mut values = Vec::new();
    let mut wholes = Vec::new();
    for leaf in leaves {
        match leaf {
            &&Leaf::Scalar(value) => values.push(value),
            Leaf::Shares { parts, whole } => {
                scores.extend(parts.iter().map(|part| part.0 as usize));
                values.extend(parts.iter().map(|part| part.1));
                first.push(scores.len());
                wholes.push(*whole);
            }
        }
    }
    let mut arrays = Vec::new();
    if let Some(tree) = model.only_tree().filter(|_| !model.predicts_value()) {
        let labels = leaves.iter().map(|leaf| model.predictor().leaf_answer(tree, leaf).number() as usize);
        arrays.push(Array::of_indices(Table::LeafLabel, "Each leaf's answer.", labels));
    }
    if model.has_scalar_leaves() {
        arrays.push(Array::exact(Table::LeafValue, score, "What each leaf adds to its tree's score.", values));
        return arrays;
    }
    // C has no empty arrays.
    if scores.is_empty() {
        (scores, values) = (vec![0], vec![0.0]);
    }
    arrays.extend([
        Array::narrowest(Table::LeafRows, Scalar::F64, "What each leaf's counts are divided by.", wholes),
        Array::of_indices(Table::FirstCount, "Where each leaf's counts start.", first),
        Array::of_indices(Table::CountLabel, "The label that each count is of.", scores),
        Array::narrowest(Table::CountRows, score, "How much of that label the leaf has.", values),
    ]);
    arrays
}

/// Each node's number, and the numbered leaves. Equal leaves are one if `shares_leaves`.
fn number_nodes(model: &Model, split_count: usize, shares_leaves: bool) -> (Vec<Vec<usize>>, Vec<&Leaf>) {
    let mut splits = 0;
    let mut leaves = Vec::new();
    let mut known = FxHashMap::default();
    let mut numbers = vec![Vec::new(); model.trees().len()];
    for (tree, numbers) in model.trees().iter().zip(&mut numbers) {
        for node in tree.nodes() {
            let Node::Leaf(leaf) = node else {
                numbers.push(splits);
                splits += 1;
                continue;
            };
            let key = || match leaf {
                Leaf::Scalar(value) => (value.to_bits(), Vec::new()),
                Leaf::Shares { parts, whole } => {
                    (whole.to_bits(), parts.iter().map(|&(score, part)| (score, part.to_bits())).collect())
                }
            };
            let number = if shares_leaves { *known.entry(key()).or_insert(leaves.len()) } else { leaves.len() };
            leaves.extend((number == leaves.len()).then_some(leaf));
            numbers.push(split_count + number);
        }
    }
    (numbers, leaves)
}

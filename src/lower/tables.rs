//! The trees as arrays, for probabilities, blending and the table layout.
//!
//! The splits of all trees are numbered from 0, and the leaves follow them. Each array stands alone, so that a
//! linker can drop the ones that a program does not use.

use rustc_hash::FxHashMap;

use super::array::Array;
use super::ir::{Scalar, TableName};
use super::plan::{Plan, Summation};
use crate::layout::affords_entry_per_category;
use crate::model::{Leaf, Model, Node, Split, Test, Tree};
use crate::passes::{Comparison, with_comparison};

pub(super) struct Tables {
    /// The tested features, numbers first. A split names its feature by its place here.
    pub slots: Vec<usize>,
    pub numeric_slots: usize,
    /// Each feature's slot, if it is tested.
    pub slot_of: Vec<usize>,
    pub split_count: usize,
    /// Whether splits have a branch for only the categories that they list, and a last one for the rest.
    pub is_sparse: bool,
    /// Whether some leaf's parts must be divided.
    pub has_wholes: bool,
    /// For each tree, the number of each of its nodes.
    pub node_numbers: Vec<Vec<usize>>,
    pub arrays: Vec<Array>,
}

/// The features that a model tests, numbers first.
pub(super) fn slots(model: &Model) -> Vec<usize> {
    let mut slots = model.tested_features();
    slots.sort_by_key(|&feature| model.schema.features[feature].is_nominal());
    slots
}

/// One of the places that a split has in the arrays of branches.
struct BranchEntry {
    category: usize,
    branch: usize,
}

impl Tables {
    pub fn new(model: &Model, plan: &Plan) -> Self {
        let features = &model.schema.features;
        let slots = slots(model);
        let mut slot_of = vec![0; features.len() + model.lookups.tables.len()];
        for (slot, &feature) in slots.iter().enumerate() {
            slot_of[feature] = slot;
        }
        let split_count = model.splits().count();
        // A sweep counts its way to a leaf, so each tree's leaves must follow each other.
        let (node_numbers, leaves) = number_nodes(model, split_count, plan.sweep.is_none());
        let mut tables = Self {
            numeric_slots: slots.partition_point(|&feature| !features[feature].is_nominal()),
            slots,
            slot_of,
            split_count,
            is_sparse: !affords_entry_per_category(model, 1),
            has_wholes: leaves.iter().any(|leaf| matches!(leaf, Leaf::Shares { whole, .. } if *whole != 1.0)),
            node_numbers,
            arrays: Vec::new(),
        };
        tables.arrays = tables.split_arrays(&with_comparison(model, plan.comparison), plan);
        tables.arrays.extend(leaf_arrays(model, &leaves));
        let roots = tables.node_numbers.iter().map(|numbers| numbers[0]);
        let scores = model.trees().iter().map(Tree::adds_to);
        tables.arrays.push(Array::of_indices(TableName::TreeRoot, "The node at which each tree starts.", roots));
        tables.arrays.push(Array::of_indices(TableName::TreeScore, "The score that each tree adds to.", scores));
        tables
    }

    pub fn tests_numbers(&self) -> bool {
        self.numeric_slots > 0
    }

    pub fn tests_categories(&self) -> bool {
        self.numeric_slots < self.slots.len()
    }

    /// Every branch has at least one entry.
    fn entries(&self, model: &Model, split: &Split) -> Vec<BranchEntry> {
        let Some(listed) = split.test.categories() else {
            return vec![BranchEntry { category: 0, branch: 0 }, BranchEntry { category: 0, branch: 1 }];
        };
        let last = split.children.len() - 1;
        let entry =
            |category: usize| BranchEntry { category, branch: split.test.branch(category as f64).unwrap_or(last) };
        let mut entries: Vec<_> = if self.is_sparse {
            listed.iter().map(|&category| entry(category as usize)).collect()
        } else {
            (0..model.schema.features[split.feature].category_count()).map(entry).collect()
        };
        if entries.iter().all(|entry| entry.branch != last) {
            entries.push(BranchEntry { category: 0, branch: last });
        }
        entries
    }

    /// The model's thresholds have the plan's comparison.
    fn split_arrays(&self, model: &Model, plan: &Plan) -> Vec<Array> {
        let mut slot = Vec::new();
        let mut threshold = Vec::new();
        let mut first = Vec::new();
        let mut category = Vec::new();
        let mut default = Vec::new();
        let mut target = Vec::new();
        let mut branch_rows = Vec::new();
        let mut split_rows = Vec::new();
        for (tree, numbers) in model.trees().iter().zip(&self.node_numbers) {
            for (_, split) in tree.splits() {
                let entries = self.entries(model, split);
                let default_branch = split.default_branch();
                slot.push(self.slot_of[split.feature]);
                threshold.push(stored_threshold(model, split));
                first.push(target.len());
                default.push(entries.iter().position(|entry| entry.branch == default_branch).unwrap_or(0));
                target.extend(entries.iter().map(|entry| numbers[split.children[entry.branch]]));
                if self.is_sparse {
                    category.extend(entries.iter().map(|entry| entry.category));
                }
                if plan.summation == Summation::Blend {
                    let mut weights = split.blend_weights().to_vec();
                    if weights.is_empty() {
                        weights = (0..split.children.len()).map(|branch| f64::from(branch == default_branch)).collect();
                    }
                    split_rows.push(weights.iter().sum());
                    // Where categories share a branch, only the first of them carries its weight.
                    branch_rows.extend(entries.iter().map(|entry| std::mem::take(&mut weights[entry.branch])));
                }
            }
        }
        first.push(target.len());

        let number = Scalar::from(model.number());
        let doc = match plan.comparison {
            Comparison::AtMost => "Each split's threshold. A number above it takes the second branch.",
            Comparison::Below => "Each split's threshold. A number from it on takes the second branch.",
        };
        let thresholds = if number.is_float() {
            Array::exact(TableName::Threshold, number, doc, threshold)
        } else {
            Array::narrowest(TableName::Threshold, number, doc, threshold)
        };
        vec![
            Array::of_indices(TableName::Slot, "Which of the tested values each split looks at.", slot),
            thresholds,
            Array::of_indices(TableName::FirstBranch, "Where each split's branches start.", first),
            Array::of_indices(
                TableName::BranchCategory,
                "The category of each branch. A split's last branch takes the rest.",
                category,
            ),
            Array::of_indices(
                TableName::DefaultBranch,
                "Which of a split's branches a missing value takes, or takes most.",
                default,
            ),
            Array::of_indices(TableName::Target, "The node that each branch leads to.", target),
            Array::narrowest(TableName::BranchRows, Scalar::F64, "The weight of each branch in a blend.", branch_rows),
            Array::narrowest(TableName::SplitRows, Scalar::F64, "The weight of all of a split's branches.", split_rows),
        ]
    }
}

fn stored_threshold(model: &Model, split: &Split) -> f64 {
    match split.test {
        Test::AtMost(threshold) | Test::Below(threshold) => model.input(split.feature).stored(threshold),
        // Nothing is above NaN, or above the largest integer.
        Test::IsKnown => model.number().largest_integer().unwrap_or(f64::NAN),
        Test::OneOf(_) | Test::EachOf(_) => 0.0,
    }
}

fn leaf_arrays(model: &Model, leaves: &[&Leaf]) -> Vec<Array> {
    let score = Scalar::from(model.ensemble.precision);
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
    if !model.is_ensemble() && !model.predicts_value() {
        let labels = leaves.iter().map(|leaf| model.leaf_answer(leaf).number() as usize);
        arrays.push(Array::of_indices(TableName::LeafLabel, "Each leaf's answer.", labels));
    }
    if model.ensemble.has_scalar_leaves() {
        arrays.push(Array::exact(TableName::LeafValue, score, "What each leaf adds to its tree's score.", values));
        return arrays;
    }
    // C has no empty arrays.
    if scores.is_empty() {
        scores.push(0);
        values.push(0.0);
    }
    arrays.extend([
        Array::narrowest(TableName::LeafRows, Scalar::F64, "What each leaf's counts are divided by.", wholes),
        Array::of_indices(TableName::FirstCount, "Where each leaf's counts start.", first),
        Array::of_indices(TableName::CountLabel, "The label that each count is of.", scores),
        Array::narrowest(TableName::CountRows, score, "How much of that label the leaf has.", values),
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
            if number == leaves.len() {
                leaves.push(leaf);
            }
            numbers.push(split_count + number);
        }
    }
    (numbers, leaves)
}

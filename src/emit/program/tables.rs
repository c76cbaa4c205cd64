//! The tree as arrays, for probabilities, blending and the table layout.
//!
//! Splits are numbered from 0 and leaves follow them. Each array has the narrowest type that fits,
//! and stands alone so that a linker can drop the ones that a program does not use.

use rustc_hash::FxHashMap;

use crate::options::{Missing, Number};
use crate::tree::{Counts, Model, Test};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::emit) enum Element {
    U8,
    U16,
    U32,
    I8,
    I16,
    I32,
    F32,
    F64,
}

pub(in crate::emit) struct Array {
    /// In capitals.
    pub name: &'static str,
    pub doc: &'static str,
    pub element: Element,
    pub values: Vec<f64>,
    /// Whether NaN stands for the largest finite value of the type, rather than for the missing one.
    pub nan_is_largest: bool,
}

pub(in crate::emit) struct Tables {
    /// The tested features, numbers first. A split names its feature by its place here.
    pub slots: Vec<usize>,
    pub numeric_slots: usize,
    pub split_count: usize,
    pub arrays: Vec<Array>,
}

impl From<Number> for Element {
    fn from(number: Number) -> Self {
        match number {
            Number::F64 => Self::F64,
            Number::F32 => Self::F32,
            Number::I32 => Self::I32,
            Number::I16 => Self::I16,
        }
    }
}

impl Array {
    pub fn narrowest(name: &'static str, doc: &'static str, values: Vec<f64>) -> Self {
        let (least, most) = values.iter().fold((0.0, 0.0), |(least, most), &value| (value.min(least), value.max(most)));
        let ranges = [
            (Element::U8, 0.0, 255.0),
            (Element::I8, -128.0, 127.0),
            (Element::U16, 0.0, 65535.0),
            (Element::I16, -32768.0, 32767.0),
            (Element::I32, -2147483648.0, 2147483647.0),
        ];
        let is_whole = values.iter().all(|&value| f64::from(value as i32) == value);
        let fitting = ranges.into_iter().find(|&(_, low, high)| is_whole && low <= least && most <= high);
        let element = match fitting.map_or(Element::F64, |(element, ..)| element) {
            Element::I32 if least >= 0.0 => Element::U32,
            element => element,
        };
        Self { name, doc, element, values, nan_is_largest: false }
    }

    /// Thresholds are compared with signed values, which must not turn unsigned where `int` has 16 bits.
    fn thresholds(values: Vec<f64>, number: Number) -> Self {
        let mut array = Self::narrowest("THRESHOLD", "A number above this takes a split's second branch.", values);
        if number.largest_integer().is_none()
            || (array.element == Element::U16 && number == Number::I16)
            || array.element == Element::U32
        {
            array.element = number.into();
        }
        array
    }
}

impl Tables {
    pub(super) fn new(model: &Model, missing: Missing, with_labels: bool) -> Self {
        let (tree, features) = (&model.tree, &model.schema.features);
        let mut slots = tree.tested_features();
        slots.sort_by_key(|&feature| features[feature].is_nominal());
        let numeric_slots = slots.partition_point(|&feature| !features[feature].is_nominal());
        let slot_of: FxHashMap<_, _> =
            slots.iter().enumerate().map(|(slot, &feature)| (feature, slot as f64)).collect();
        let (numbers, leaves) = number_nodes(model);
        let split_count = tree.len() - tree.leaf_count();

        let [mut slot, mut threshold, mut first, mut heaviest, mut target, mut branch_rows, mut node_rows] =
            [const { Vec::new() }; 7];
        for (_, split) in tree.splits() {
            slot.push(slot_of[&split.feature]);
            first.push(target.len() as f64);
            node_rows.push(split.children.iter().fold(0.0, |rows, &child| rows + tree[child].counts.total()));
            // A nominal split has an entry a label. Where labels share a child, only the first counts its rows.
            let entries: Vec<usize> = if let Test::AtMost(cut) = split.test {
                threshold.push(model.numbers.stored(split.feature, cut));
                vec![0, 1]
            } else {
                threshold.push(0.0);
                (0..features[split.feature].label_count()).filter_map(|label| split.test.branch(label as f64)).collect()
            };
            let (heaviest_branch, mut is_counted) = (tree.heaviest_branch(split), vec![false; split.children.len()]);
            heaviest.push(entries.iter().position(|&branch| branch == heaviest_branch).unwrap_or(0) as f64);
            for branch in entries {
                let child = split.children[branch];
                target.push(numbers[child] as f64);
                branch_rows.push(if std::mem::replace(&mut is_counted[branch], true) {
                    0.0
                } else {
                    tree[child].counts.total()
                });
            }
        }
        first.push(target.len() as f64);

        let (has_splits, blends) = (split_count > 0, split_count > 0 && missing == Missing::Blend);
        let of_leaves = |value: fn(&Counts) -> f64| leaves.iter().map(|counts| value(counts)).collect();
        let counts = || leaves.iter().flat_map(|counts| counts.iter());
        let first_count =
            leaves.iter().scan(0, |end, counts| Some(std::mem::replace(end, *end + counts.0.len()) as f64));
        let first_count = first_count.chain([counts().count() as f64]).collect();
        let array = |is_used: bool, name, doc, values| is_used.then(|| Array::narrowest(name, doc, values));
        let arrays = [
            array(has_splits, "SLOT", "Which of the tested values each split looks at.", slot),
            (numeric_slots > 0).then(|| Array::thresholds(threshold, model.numbers.kind)),
            array(numeric_slots < slots.len(), "FIRST_BRANCH", "Where each split's branches start.", first),
            array(has_splits, "HEAVIEST", "Which of a split's branches most training rows took.", heaviest),
            array(has_splits, "TARGET", "The node that each branch leads to.", target),
            array(blends, "BRANCH_ROWS", "The training rows that took each branch.", branch_rows),
            array(blends, "SPLIT_ROWS", "The training rows at each split.", node_rows),
            array(with_labels, "LEAF_LABEL", "Each leaf's answer.", of_leaves(|counts| counts.label() as f64)),
            array(true, "LEAF_ROWS", "The training rows at each leaf.", of_leaves(Counts::total)),
            array(true, "FIRST_COUNT", "Where each leaf's counts start.", first_count),
            array(
                true,
                "COUNT_LABEL",
                "The label that each count is of.",
                counts().map(|(label, _)| label as f64).collect(),
            ),
            array(
                true,
                "COUNT_ROWS",
                "The leaf's training rows with that label.",
                counts().map(|(_, rows)| rows).collect(),
            ),
        ];
        Self { slots, numeric_slots, split_count, arrays: arrays.into_iter().flatten().collect() }
    }

    pub fn tests_numbers(&self) -> bool {
        self.numeric_slots > 0
    }

    pub fn tests_labels(&self) -> bool {
        self.numeric_slots < self.slots.len()
    }
}

/// Each node's number, and the counts of each numbered leaf. Leaves with equal counts are one.
fn number_nodes(model: &Model) -> (Vec<usize>, Vec<&Counts>) {
    let tree = &model.tree;
    let (mut splits, split_count) = (0, tree.len() - tree.leaf_count());
    let (mut leaves, mut known) = (Vec::new(), FxHashMap::default());
    let mut numbers = Vec::with_capacity(tree.len());
    for (node, counts) in tree.0.iter().zip(tree.answering_counts()) {
        if node.split.is_some() {
            numbers.push(splits);
            splits += 1;
            continue;
        }
        let key: Vec<_> = counts.iter().map(|(label, rows)| (label, rows.to_bits())).collect();
        let leaf = *known.entry(key).or_insert(leaves.len());
        if leaf == leaves.len() {
            leaves.push(counts);
        }
        numbers.push(split_count + leaf);
    }
    (numbers, leaves)
}

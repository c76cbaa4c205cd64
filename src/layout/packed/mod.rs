//! A model as one string of bits, in which each field has just the bits that it needs.
//!
//! In order, it holds the thresholds, the sets of categories, the tests if splits share them, the bases of the sums,
//! and the trees. `docs/firmware.md` explains why.

mod bits;
mod keys;
mod leaves;
mod nodes;
mod size;
mod windows;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub(crate) use bits::BitArray;
pub(crate) use keys::{ZERO_KEY, key, threshold_of_key};
pub(crate) use leaves::PackedAnswer;
pub(crate) use windows::Window;

use crate::error::{Error, Result};
use crate::model::{Model, Split};
use crate::passes::{Comparison, with_binary_splits, with_comparison};
use bits::{Bits, width_of};
use leaves::IntegerLeaves;
use nodes::{PackedNode, PackedTest, Passes};

/// Each test of categories takes a bit per category.
const MOST_SET_BITS: usize = 50_000_000;

pub(crate) struct PackedModel {
    /// The tested features, those with categories first. A test names its feature by its place here.
    pub slots: Vec<usize>,
    pub nominal_slots: usize,
    /// Those of the last slots, whose features may have other slots too.
    pub windows: Vec<Window>,
    pub thresholds: PackedThresholds,
    pub sets_start: u32,
    /// A test is a slot, the place of its threshold or set, and a bit that says whether a missing value passes.
    pub slot_bits: u32,
    pub place_bits: u32,
    /// Where each split holds only the number of its test.
    pub shared_tests: Option<BitArray>,
    pub bases: BitArray,
    /// A tree is its score, then its nodes in preorder. A node is a bit that is 1 for a split, then its own bits.
    pub trees: Range<u32>,
    pub score_bits: u32,
    pub split_bits: u32,
    pub leaf_bits: u32,
    pub answer: PackedAnswer,
    pub bytes: Vec<u8>,
}

/// A threshold's key is `least_key` plus its number times `key_step`.
#[derive(Clone, Copy)]
pub(crate) struct PackedThresholds {
    pub numbers: BitArray,
    pub least_key: u32,
    pub key_step: u32,
}

impl PackedModel {
    /// Refuses a model whose very answers the bits could not give.
    pub fn of(model: &Model) -> Result<Self> {
        const USE_A_TABLE: &str = "use `--layout table`";
        let refusal =
            |reason: &str, help: &str| Error::usage(format!("this model cannot be packed: {reason}")).help(help);
        let set_bits = |split: &Split| split.children.len() * model.schema.features[split.feature].category_count();
        if model.blends() {
            return Err(refusal("it blends missing values", "add `--missing heaviest`"));
        }
        if !model.lookups.is_empty() {
            return Err(refusal("it has lookups", USE_A_TABLE));
        }
        if model.has_missing_markers() {
            return Err(refusal("it takes some numbers for missing values", USE_A_TABLE));
        }
        if model.splits().map(set_bits).sum::<usize>() > MOST_SET_BITS {
            return Err(refusal("it tests too many categories", USE_A_TABLE));
        }
        let model = &with_comparison(&with_binary_splits(model), Comparison::AtMost);
        let Some(leaves) = IntegerLeaves::of(model) else {
            let help = "train it with `--max-bytes`; or use `--layout table`";
            return Err(refusal("its leaves are not small whole numbers", help));
        };
        // Thresholds that were not chosen to be round would need a window each.
        let windows = if model.origin.is_packed { Window::of_model(model) } else { Vec::new() };
        let trees: Option<Vec<_>> =
            model.trees().iter().map(|tree| nodes::in_preorder(model, &windows, tree)).collect();
        let Some(trees) = trees else {
            let help = "train it with `--max-bytes`, or with `--number f32`, `i32` or `i16`; or use `--layout table`";
            return Err(refusal("its thresholds need 64 bits", help));
        };
        Ok(Self::new(model, &trees, &leaves, windows))
    }

    fn new(model: &Model, trees: &[Vec<PackedNode>], leaves: &IntegerLeaves, windows: Vec<Window>) -> Self {
        let mut split_count = 0;
        let mut tests = BTreeSet::new();
        for node in trees.iter().flatten() {
            if let PackedNode::Test(test) = node {
                split_count += 1;
                tests.insert(test);
            }
        }
        let tests: Vec<_> = tests.into_iter().collect();

        let is_nominal = |feature: usize| model.schema.features[feature].is_nominal();
        let mut slots: Vec<_> = tests.iter().filter(|test| test.window.is_none()).map(|test| test.feature).collect();
        slots.dedup();
        slots.sort_by_key(|&feature| !is_nominal(feature));
        let slot_of: BTreeMap<_, _> = slots.iter().copied().zip(0..).collect();
        slots.extend(windows.iter().map(|window| window.feature));

        let mut bits = Bits::default();
        let distinct: BTreeSet<_> = tests.iter().map(|test| &test.passes).collect();
        let mut keys = Vec::new();
        for passes in &distinct {
            if let Passes::KeysUpTo(key) = passes {
                keys.push(*key);
            }
        }
        let thresholds = PackedThresholds::write(&keys, &mut bits);
        let sets_start = bits.end();
        let mut places = BTreeMap::new();
        for passes in distinct {
            let place = match passes {
                Passes::Categories(set) => bits.place_of_set(set, sets_start),
                Passes::KeysUpTo(key) => keys.partition_point(|other| other < key),
            };
            places.insert(passes, place);
        }

        let slot_bits = width_of(slots.len().saturating_sub(1));
        let place_bits = width_of(places.values().copied().max().unwrap_or(0));
        let push_test = |test: &PackedTest, bits: &mut Bits| {
            let slot = test.window.map_or_else(|| slot_of[&test.feature], |window| slot_of.len() + window);
            bits.push(slot, slot_bits);
            bits.push(places[&test.passes], place_bits);
            bits.push(test.missing_passes.into(), 1);
        };
        let test_bits = slot_bits + place_bits + 1;
        let number_bits = width_of(tests.len().saturating_sub(1));
        let bits_if_shared =
            tests.len() * test_bits as usize + 8 * size::SHARED_TESTS_CODE + split_count * number_bits as usize;
        let mut shared_tests = None;
        if bits_if_shared < split_count * test_bits as usize {
            shared_tests = Some(BitArray { start: bits.end(), width: test_bits });
            for test in &tests {
                push_test(test, &mut bits);
            }
        }

        // Compilers turn a loop that only clears into a call of `memset`, which is larger than a bit per base.
        let bases = bits.push_array(&leaves.bases, u32::from(leaves.bases.len() > 1));
        let trees_start = bits.end();
        let score_bits = if leaves.answer == PackedAnswer::Largest { width_of(leaves.bases.len() - 1) } else { 0 };
        let leaf_bits = width_of(leaves.numbers.iter().flatten().copied().max().unwrap_or(0) as usize);
        for ((tree, nodes), leaf_numbers) in model.trees().iter().zip(trees).zip(&leaves.numbers) {
            bits.push(tree.adds_to(), score_bits);
            for node in nodes {
                bits.push(matches!(node, PackedNode::Test(_)).into(), 1);
                match node {
                    PackedNode::Leaf(id) => bits.push(leaf_numbers[*id] as usize, leaf_bits),
                    PackedNode::Test(test) if shared_tests.is_some() => {
                        bits.push(tests.partition_point(|other| *other < test), number_bits)
                    }
                    PackedNode::Test(test) => push_test(test, &mut bits),
                }
            }
        }
        Self {
            nominal_slots: slots.partition_point(|&feature| is_nominal(feature)),
            slots,
            windows,
            thresholds,
            sets_start,
            slot_bits,
            place_bits,
            shared_tests,
            bases,
            trees: trees_start..bits.end(),
            score_bits,
            split_bits: if shared_tests.is_some() { number_bits } else { test_bits },
            leaf_bits,
            answer: leaves.answer,
            bytes: bits.into_bytes(),
        }
    }
}

impl PackedThresholds {
    /// `keys` are in rising order.
    fn write(keys: &[u32], bits: &mut Bits) -> Self {
        let least_key = keys.first().copied().unwrap_or(0);
        let shared_zeros = keys.iter().map(|key| (key - least_key).trailing_zeros()).fold(u32::BITS - 1, u32::min);
        let numbers: Vec<_> = keys.iter().map(|key| (key - least_key) >> shared_zeros).collect();
        Self { numbers: bits.push_array(&numbers, 0), least_key, key_step: 1 << shared_zeros }
    }
}

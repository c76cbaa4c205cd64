//! A model as one string of bits, in which each field has just the bits that it needs.
//!
//! In order, it holds the thresholds, the sets of labels, the tests if splits share them, the bases of the sums, and
//! the trees. `docs/firmware.md` explains why.

mod amounts;
mod keys;
mod size;
mod two_way;
mod windows;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use amounts::Verdict;
pub(crate) use windows::{Window, long_key, value_of_long_key};

use super::Model;
use crate::error::{Error, Result};
use amounts::Amounts;
use two_way::{Item, Passes, TwoWayTest};

/// A new set of labels is looked for among this many of the latest bits, since sets may overlap.
const SEARCHED_BITS: usize = 4096;
/// Each test of labels takes a bit per label.
const MOST_SET_BITS: usize = 50_000_000;

/// Equally wide numbers that follow each other.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    pub start: u32,
    pub width: u32,
}

pub(crate) struct Packing {
    /// The tested features, those with labels first. A test names its feature by its place here.
    pub slots: Vec<usize>,
    pub nominal_slots: usize,
    /// Those of the last slots, whose features may have other slots too.
    pub windows: Vec<Window>,
    /// A threshold's key is `least_key` plus its number times `key_step`.
    pub thresholds: Run,
    pub least_key: u32,
    pub key_step: u32,
    pub sets_start: u32,
    /// A test is a slot, the place of its threshold or set, and a bit that says whether a missing value passes.
    pub slot_bits: u32,
    pub place_bits: u32,
    /// Where each split holds only the number of its test.
    pub shared_tests: Option<Run>,
    pub bases: Run,
    /// A tree is its score, then its nodes in preorder. A node is a bit that is 1 for a split, then its own bits.
    pub trees: std::ops::Range<u32>,
    pub score_bits: u32,
    pub split_bits: u32,
    pub leaf_bits: u32,
    pub verdict: Verdict,
    pub bytes: Vec<u8>,
}

/// The bits that numbers up to `largest` need.
fn width_of(largest: usize) -> u32 {
    usize::BITS - largest.leading_zeros()
}

#[derive(Default)]
struct Bits(Vec<bool>);

impl Bits {
    fn end(&self) -> u32 {
        self.0.len() as u32
    }

    /// The highest bit goes first.
    fn push(&mut self, number: usize, width: u32) {
        self.0.extend((0..width).rev().map(|bit| number >> bit & 1 == 1));
    }

    fn push_run(&mut self, numbers: &[u32]) -> Run {
        let run = Run { start: self.end(), width: width_of(numbers.iter().max().map_or(0, |&most| most as usize)) };
        numbers.iter().for_each(|&number| self.push(number as usize, run.width));
        run
    }

    /// Where a set starts, counted from `sets_start`. It is added unless it is there already.
    fn place_of_set(&mut self, set: &[bool], sets_start: u32) -> usize {
        let from = self.0.len().saturating_sub(SEARCHED_BITS).max(sets_start as usize);
        // A small set of many labels matches long stretches of zeros, so its first member is tried first.
        let first = set.iter().position(|&is_member| is_member);
        let fits = |&start: &usize| {
            first.is_none_or(|first| self.0.get(start + first) != Some(&false))
                && self.0[start..].iter().zip(set).all(|(there, own)| there == own)
        };
        let start = (from..self.0.len()).find(fits).unwrap_or(self.0.len());
        self.0.extend(set.iter().skip(self.0.len() - start));
        start - sets_start as usize
    }

    /// The lowest bit of a byte comes first.
    fn into_bytes(self) -> Vec<u8> {
        self.0.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| 2 * byte + u8::from(bit))).collect()
    }
}

impl Packing {
    /// Refuses a model whose very answers the bits could not give.
    pub fn of(model: &Model) -> Result<Self> {
        let refusal =
            |reason: &str, help: &str| Error::usage(format!("this model cannot be packed: {reason}")).help(help);
        let features = &model.schema.features;
        let set_bits = |split: &super::Split| split.children.len() * features[split.feature].label_count();
        if model.blends() {
            return Err(refusal("it blends missing values", "add `--missing heaviest`"));
        } else if !model.numbers.zero_is_missing.is_empty() {
            return Err(refusal("it takes 0 for a missing value", "use `--layout table`"));
        } else if model.splits().map(set_bits).sum::<usize>() > MOST_SET_BITS {
            return Err(refusal("it tests too many labels", "use `--layout table`"));
        }
        let help = "train it with `--max-bytes`; or use `--layout table`";
        let amounts = Amounts::of(model).ok_or_else(|| refusal("its leaves are not small whole numbers", help))?;
        // Thresholds that were not chosen to be round would need a window each.
        let windows = if model.origin.is_packed { Window::of_model(model) } else { Vec::new() };
        let trees: Option<Vec<_>> =
            model.trees().iter().map(|tree| two_way::in_preorder(model, &windows, tree)).collect();
        let help = "train it with `--max-bytes`, or with `--number f32`, `i32` or `i16`; or use `--layout table`";
        Ok(Self::new(model, &trees.ok_or_else(|| refusal("its thresholds need 64 bits", help))?, &amounts, windows))
    }

    fn new(model: &Model, trees: &[Vec<Item>], amounts: &Amounts, windows: Vec<Window>) -> Self {
        let splits =
            || trees.iter().flatten().filter_map(|item| if let Item::Test(test) = item { Some(test) } else { None });
        let tests: Vec<_> = splits().collect::<BTreeSet<_>>().into_iter().collect();
        let is_nominal = |feature: usize| model.schema.features[feature].is_nominal();
        let mut slots: Vec<_> = tests.iter().filter(|test| test.window.is_none()).map(|test| test.feature).collect();
        slots.dedup();
        slots.sort_by_key(|&feature| !is_nominal(feature));
        let slot_of: BTreeMap<_, _> = slots.iter().copied().zip(0..).collect();
        slots.extend(windows.iter().map(|window| window.feature));
        let mut bits = Bits::default();

        let distinct: BTreeSet<_> = tests.iter().map(|test| &test.passes).collect();
        let keys =
            distinct.iter().filter_map(|passes| if let Passes::KeysUpTo(key) = passes { Some(*key) } else { None });
        let keys: Vec<_> = keys.collect();
        let least_key = keys.first().copied().unwrap_or(0);
        let key_step = 1 << keys.iter().map(|key| (key - least_key).trailing_zeros()).fold(31, u32::min);
        let thresholds = bits.push_run(&keys.iter().map(|key| (key - least_key) / key_step).collect::<Vec<_>>());
        let sets_start = bits.end();
        let place = |passes: &Passes, bits: &mut Bits| match passes {
            Passes::Labels(set) => bits.place_of_set(set, sets_start),
            Passes::KeysUpTo(key) => keys.partition_point(|other| other < key),
        };
        let places: BTreeMap<_, _> = distinct.into_iter().map(|passes| (passes, place(passes, &mut bits))).collect();

        let slot_bits = width_of(slots.len().saturating_sub(1));
        let place_bits = width_of(places.values().copied().max().unwrap_or(0));
        let push_test = |test: &TwoWayTest, bits: &mut Bits| {
            bits.push(test.window.map_or_else(|| slot_of[&test.feature], |window| slot_of.len() + window), slot_bits);
            bits.push(places[&test.passes], place_bits);
            bits.push(test.missing_passes.into(), 1);
        };
        let test_bits = slot_bits + place_bits + 1;
        let number_bits = width_of(tests.len().saturating_sub(1));
        let cost_of_sharing =
            tests.len() * test_bits as usize + 8 * size::SHARING + splits().count() * number_bits as usize;
        let shared_tests = (cost_of_sharing < splits().count() * test_bits as usize).then(|| {
            let start = bits.end();
            tests.iter().for_each(|test| push_test(test, &mut bits));
            Run { start, width: test_bits }
        });

        let mut bases = bits.push_run(&amounts.bases);
        // Compilers turn a loop that only clears into a call of `memset`, which is larger than these bits.
        if bases.width == 0 && amounts.bases.len() > 1 {
            bases.width = 1;
            amounts.bases.iter().for_each(|_| bits.push(0, 1));
        }
        let has_scores = amounts.verdict == Verdict::Largest;
        let trees_start = bits.end();
        let score_bits = if has_scores { width_of(amounts.bases.len() - 1) } else { 0 };
        let leaf_bits = width_of(amounts.leaves.iter().flatten().max().map_or(0, |&most| most as usize));
        for ((tree, items), leaves) in model.trees().iter().zip(trees).zip(&amounts.leaves) {
            bits.push(tree.adds_to(), score_bits);
            for item in items {
                bits.push(matches!(item, Item::Test(_)).into(), 1);
                match (item, shared_tests) {
                    (Item::Leaf(node), _) => bits.push(leaves[*node] as usize, leaf_bits),
                    (Item::Test(test), Some(_)) => bits.push(tests.partition_point(|other| *other < test), number_bits),
                    (Item::Test(test), None) => push_test(test, &mut bits),
                }
            }
        }
        Self {
            nominal_slots: slots.partition_point(|&feature| is_nominal(feature)),
            slots,
            windows,
            thresholds,
            least_key,
            key_step,
            sets_start,
            slot_bits,
            place_bits,
            shared_tests,
            bases,
            trees: trees_start..bits.end(),
            score_bits,
            split_bits: if shared_tests.is_some() { number_bits } else { test_bits },
            leaf_bits,
            verdict: amounts.verdict,
            bytes: bits.into_bytes(),
        }
    }
}

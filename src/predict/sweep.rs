//! A block of rows through small trees, with every split put to every row. [`Sweep`] explains the method.

use std::ops::{AddAssign, Range};

use super::Rows;
use super::leaves::FlatLeaves;
use super::lookups::KeyPlaces;
use super::quantise::quantise;
use crate::layout::bins::{BinnedTrees, Sweep, SweptSplit};
use crate::math::with_widest_vectors;
use crate::model::{Leaf, Model};
use crate::options::Number;

/// A byte per row of a block fills eight of AVX-512's registers.
pub(super) const BLOCK: usize = 512;
/// A byte for each row of a block.
pub(super) type Bytes = [u8; BLOCK];
/// A sum is fetched and stored once for this many trees.
const TREES_AT_ONCE: usize = 4;
/// A byte can name this many leaves. A table with as many to spare needs no check of its bounds.
const LEAVES_PER_BYTE: usize = 256;

pub(super) struct Sweeper {
    sweep: Sweep,
    key_places: KeyPlaces,
    values: LeafValues,
    /// The trees that add to each score.
    trees_by_score: Vec<Vec<usize>>,
}

/// What the leaves add, in the type that they are added in.
enum LeafValues {
    F32(Vec<f32>),
    F64(Vec<f64>),
    /// Only [`FlatLeaves`] can hold them.
    Other,
}

impl Sweeper {
    /// `None` where a walk is quicker.
    pub fn of(model: &Model, trees: &BinnedTrees) -> Option<Self> {
        let sweep = trees.sweep(model)?;
        let mut trees_by_score = vec![Vec::new(); model.ensemble.score_count()];
        for (number, tree) in model.trees().iter().enumerate() {
            trees_by_score[tree.adds_to()].push(number);
        }
        Some(Self { sweep, key_places: KeyPlaces::of(model), values: LeafValues::of(model), trees_by_score })
    }

    /// Adds all trees to the sums of a block, which lie row after row.
    pub fn add_to_block(
        &self,
        model: &Model,
        trees: &BinnedTrees,
        leaves: &FlatLeaves,
        rows: Rows,
        block: Range<usize>,
        sums: &mut [f64],
    ) {
        let mut bins = vec![[0; BLOCK]; trees.quantisers.len()];
        let own = &trees.quantisers[..trees.first_lookup()];
        quantise(model, own, rows, block.clone(), |quantiser, row, bin| bins[quantiser][row] = bin as u8);
        self.key_places.look_up(model, trees, rows, block, &mut bins);
        match &self.values {
            LeafValues::F32(values) => self.add_values(trees, values, |sum| sum as f32, &bins, sums),
            LeafValues::F64(values) => self.add_values(trees, values, |sum| sum, &bins, sums),
            LeafValues::Other => {
                let mut reached = [0; BLOCK];
                for (tree, first_leaf) in trees.first_leaves.iter().enumerate() {
                    self.find_leaves(tree, &bins, &mut reached);
                    for (&leaf, sums) in reached.iter().zip(sums.chunks_exact_mut(self.trees_by_score.len())) {
                        leaves.add(&model.ensemble, leaves.entry(first_leaf + usize::from(leaf)), sums);
                    }
                }
            }
        }
    }

    /// One score at a time, in the trees' own order.
    fn add_values<T: Copy + AddAssign + Into<f64>>(
        &self,
        trees: &BinnedTrees,
        values: &[T],
        narrow: fn(f64) -> T,
        bins: &[Bytes],
        all_sums: &mut [f64],
    ) {
        let score_count = self.trees_by_score.len();
        let values_of = |tree: usize| values[trees.first_leaves[tree]..].first_chunk().expect("there are spare ones");
        let mut reached = [[0; BLOCK]; TREES_AT_ONCE];
        for (score, own_trees) in self.trees_by_score.iter().enumerate() {
            let mut sums: Vec<_> = all_sums[score..].iter().step_by(score_count).map(|&sum| narrow(sum)).collect();
            let (groups, rest) = own_trees.as_chunks::<TREES_AT_ONCE>();
            for group in groups {
                for (&tree, reached) in group.iter().zip(&mut reached) {
                    self.find_leaves(tree, bins, reached);
                }
                add_leaves(group.map(values_of), &reached, &mut sums);
            }
            for &tree in rest {
                self.find_leaves(tree, bins, &mut reached[0]);
                add_leaves([values_of(tree)], &[reached[0]], &mut sums);
            }
            for (out, sum) in all_sums[score..].iter_mut().step_by(score_count).zip(sums) {
                *out = sum.into();
            }
        }
    }

    /// Finds the leaf that each row reaches, counted from the tree's leftmost.
    fn find_leaves(&self, tree: usize, bins: &[Bytes], reached: &mut Bytes) {
        let splits = &self.sweep.trees[tree][..];
        with_widest_vectors(
            #[inline(always)]
            || {
                *reached =
                    if self.sweep.is_symmetric { swept::<true>(splits, bins) } else { swept::<false>(splits, bins) }
            },
        );
    }
}

impl LeafValues {
    fn of(model: &Model) -> Self {
        let leaves = model.trees().iter().flat_map(|tree| tree.leaves());
        let scalars = leaves.map(|(_, leaf)| if let Leaf::Scalar(value) = leaf { Some(*value) } else { None });
        let Some(mut values) = scalars.collect::<Option<Vec<_>>>() else { return Self::Other };
        values.extend([0.0; LEAVES_PER_BYTE]);
        if model.ensemble.precision != Number::F32 {
            Self::F64(values)
        } else if values.iter().chain(&model.ensemble.base).all(|&value| f64::from(value as f32) == value) {
            Self::F32(values.into_iter().map(|value| value as f32).collect())
        } else {
            Self::Other
        }
    }
}

#[inline(always)]
fn swept<const IS_SYMMETRIC: bool>(splits: &[SweptSplit], bins: &[Bytes]) -> Bytes {
    let mut leaves = [0; BLOCK];
    for &SweptSplit { test, leftmost, skipped } in splits {
        let column = &bins[test.quantiser as usize];
        let mask = test.mask as u8;
        let bound = test.bound as u8;
        for row in 0..BLOCK {
            let skips = (IS_SYMMETRIC | (leaves[row] == leftmost)) & (column[row] & mask > bound);
            leaves[row] += u8::from(skips) * skipped;
        }
    }
    leaves
}

/// With wide vectors this would gather the values, which is slower than fetching them one by one.
fn add_leaves<T: Copy + AddAssign, const TREES: usize>(
    values: [&[T; LEAVES_PER_BYTE]; TREES],
    reached: &[Bytes; TREES],
    sums: &mut [T],
) {
    for (row, sum) in (0..BLOCK).zip(sums) {
        let mut total = *sum;
        for tree in 0..TREES {
            total += values[tree][usize::from(reached[tree][row])];
        }
        *sum = total;
    }
}

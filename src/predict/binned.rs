//! Adding up an ensemble by its bins, with the kernel that suits the trees and the number of rows.

use std::ops::Range;

use super::Rows;
use super::leaves::FlatLeaves;
use super::sweep::{self, Sweeper};
use super::walk::{self, Walker};
use crate::layout::bins::BinnedTrees;
use crate::model::Model;

/// Fewer rows are quicker one by one than as a block.
const LEAST_ROWS_FOR_BLOCK: usize = 16;

pub(super) struct BinnedScorer {
    trees: BinnedTrees,
    leaves: FlatLeaves,
    sweeper: Option<Sweeper>,
    walker: Walker,
}

impl BinnedScorer {
    /// The model has [raw thresholds](crate::passes::with_raw_thresholds).
    pub fn of(model: &Model) -> Option<Self> {
        let trees = BinnedTrees::of(model)?;
        let leaves = FlatLeaves::of(model);
        Some(Self { sweeper: Sweeper::of(model, &trees), walker: Walker::of(&trees, &leaves)?, leaves, trees })
    }

    pub fn rows_per_block(&self) -> usize {
        if self.sweeper.is_some() { sweep::BLOCK } else { walk::BLOCK }
    }

    /// Adds all trees to the sums of a block, which lie row after row.
    pub fn add_trees(&self, model: &Model, rows: Rows, block: Range<usize>, sums: &mut [f64]) {
        let Self { trees, leaves, sweeper, walker } = self;
        let is_few = block.len() < LEAST_ROWS_FOR_BLOCK;
        match sweeper {
            // Only a sweep shares the work of lookups that combine the same features.
            Some(sweeper) if !is_few || !model.lookups.is_empty() => {
                sweeper.add_to_block(model, trees, leaves, rows, block, sums)
            }
            _ if is_few => {
                for (row, sums) in block.zip(sums.chunks_exact_mut(model.ensemble.score_count())) {
                    walker.add_to_row(model, trees, leaves, rows, row, sums);
                }
            }
            _ => walker.add_to_block(model, trees, leaves, rows, block, sums),
        }
    }
}

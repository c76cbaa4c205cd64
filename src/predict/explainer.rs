//! SHAP values for many rows. [`crate::layout::shap`] explains the method.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::quantise::quantise;
use super::shap_block::{self, BlockWalk, Lanes};
use super::shap_row::{LevelledTree, RowWalk};
use super::{Rows, blocks};
use crate::error::Result;
use crate::layout::bins::Quantiser;
use crate::layout::shap::ShapTrees;
use crate::math::with_widest_vectors;
use crate::model::Model;
use crate::passes::with_raw_thresholds;

/// A model laid out to give SHAP values: how much each feature moves a row's score away from the mean score.
/// Make it once, and share it among threads.
///
/// ```
/// use treegen::{Explainer, Model, Options, Rows, Table};
///
/// let model = Model::fit(&Table::read("examples/iris.arff", &Options::new())?, &Options::new())?;
/// let values = Explainer::new(&model)?.shap_values(Rows::row_major(&[5.1, 3.5, 1.4, 0.2], 4))?;
///
/// // For the first label: one value per feature, and then the base value. They add up to its probability.
/// let setosa = &values[..5];
/// assert!((setosa[3] - 2.0 / 3.0).abs() < 1e-12 && (setosa[4] - 1.0 / 3.0).abs() < 1e-12);
/// # Ok::<(), treegen::Error>(())
/// ```
pub struct Explainer {
    /// Its thresholds take raw values.
    model: Model,
    tested: Vec<usize>,
    shap: ShapTrees,
    /// The same trees, laid out when a row first comes by itself.
    levelled: OnceLock<Vec<LevelledTree>>,
}

impl Explainer {
    /// Up to this many rows are explained one by one on the calling thread, with no use of `rayon`. That is quicker
    /// than a block.
    pub const MOST_ROWS_UNSHARED: usize = 5;

    /// Lays the model out. It is an error if the model does not say how many training rows reached each leaf.
    pub fn new(model: &Model) -> Result<Self> {
        ShapTrees::require_covers(model)?;
        Self::even_without_covers(model)
    }

    /// Where a tree has no covers, its branches count equally.
    pub(crate) fn even_without_covers(model: &Model) -> Result<Self> {
        let model = with_raw_thresholds(model);
        Ok(Self { shap: ShapTrees::of(&model)?, tested: model.tested_features(), model, levelled: OnceLock::new() })
    }

    /// The mean of each score over the training rows. There is one score per label, or just one for regression and
    /// for a boosted model of two labels.
    pub fn base_values(&self) -> &[f64] {
        &self.shap.base_values
    }

    /// For each row, and in it for each score: one value per feature, and then the base value. They add up to the score.
    pub fn shap_values<'a>(&self, rows: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        let rows = rows.into().checked(&self.model, &self.tested)?;
        Ok(self.values_of(rows, 0..rows.len()))
    }

    pub(crate) fn values_per_row(&self) -> usize {
        self.base_values().len() * (self.model.inputs.len() + 1)
    }

    /// The values of a run of the rows, which must suit the model.
    pub(crate) fn values_of(&self, rows: Rows, run: Range<usize>) -> Vec<f64> {
        let width = self.values_per_row();
        let mut values = vec![0.0; run.len() * width];
        if rows.len() <= Self::MOST_ROWS_UNSHARED {
            for (row, out) in run.zip(values.chunks_mut(width)) {
                self.write_row(rows, row, 0..self.base_values().len(), out);
            }
        } else {
            let outputs = values.par_chunks_mut(shap_block::ROWS * width);
            blocks(run, shap_block::ROWS).zip(outputs).for_each(|(block, out)| self.write_block(rows, block, out));
        }
        values
    }

    /// One row's values for just one score.
    pub(crate) fn values_of_score(&self, rows: Rows, row: usize, score: usize) -> Vec<f64> {
        let mut values = vec![0.0; self.model.inputs.len() + 1];
        self.write_row(rows, row, score..score + 1, &mut values);
        values
    }

    fn write_row(&self, rows: Rows, row: usize, scores: Range<usize>, out: &mut [f64]) {
        let Self { model, shap, levelled, .. } = self;
        let trees = levelled.get_or_init(|| shap.trees.iter().map(|tree| LevelledTree::new(shap, tree)).collect());
        let most_splits = trees.iter().map(LevelledTree::split_count).max().unwrap_or(0);
        let mut walk = RowWalk::new(shap, self.quantisers().len(), most_splits);
        quantise(model, self.quantisers(), rows, row..row + 1, |quantiser, _, bin| walk.bins[quantiser] = bin);
        for group in self.blended_groups() {
            walk.flags[group] = self.is_known(group, rows, row);
        }
        for (score, out) in scores.zip(out.chunks_exact_mut(model.inputs.len() + 1)) {
            walk.sums.fill(Default::default());
            with_widest_vectors(
                #[inline(always)]
                || {
                    for tree in &trees[self.trees_of(score)] {
                        walk.add_tree(shap, tree);
                    }
                },
            );
            self.share_out(score, walk.sums.iter().map(|sums| sums.iter().sum()), out);
        }
    }

    fn write_block(&self, rows: Rows, block: Range<usize>, out: &mut [f64]) {
        let Self { model, shap, .. } = self;
        let mut walk = BlockWalk::new(shap, self.quantisers().len());
        quantise(model, self.quantisers(), rows, block.clone(), |quantiser, row, bin| walk.bins[quantiser][row] = bin);
        for group in self.blended_groups() {
            for (flag, row) in walk.flags[group].iter_mut().zip(block.clone()) {
                *flag = self.is_known(group, rows, row);
            }
        }
        let per_score = model.inputs.len() + 1;
        for score in 0..self.base_values().len() {
            walk.sums.fill(Lanes::all(0.0));
            with_widest_vectors(
                #[inline(always)]
                || {
                    for tree in &shap.trees[self.trees_of(score)] {
                        walk.add_tree(shap, tree);
                    }
                },
            );
            for (row, out) in out.chunks_exact_mut(self.values_per_row()).enumerate() {
                let of_groups = walk.sums.iter().map(|sums| sums.0.iter().map(|of_point| of_point[row]).sum());
                self.share_out(score, of_groups, &mut out[score * per_score..][..per_score]);
            }
        }
    }

    fn quantisers(&self) -> &[Quantiser] {
        self.shap.bins.as_ref().map_or(&[], |bins| &bins.quantisers)
    }

    fn trees_of(&self, score: usize) -> Range<usize> {
        let trees_before = |score: usize| self.shap.trees.partition_point(|tree| tree.score < score);
        trees_before(score)..trees_before(score + 1)
    }

    fn blended_groups(&self) -> impl Iterator<Item = usize> {
        (0..self.shap.groups.len()).filter(|&group| self.shap.blends[group])
    }

    /// The flag of a group that blends.
    fn is_known(&self, group: usize, rows: Rows, row: usize) -> u32 {
        let feature = self.shap.groups[group][0];
        u32::from(!self.model.is_missing(feature, rows.get(row, feature)))
    }

    /// Turns the zeros of `out` into one score's values, from those of the groups.
    fn share_out(&self, score: usize, of_groups: impl Iterator<Item = f64>, out: &mut [f64]) {
        for (features, value) in self.shap.groups.iter().zip(of_groups) {
            for &feature in features {
                out[feature] += value / features.len() as f64;
            }
        }
        out[self.model.inputs.len()] = self.shap.base_values[score];
    }
}

impl std::fmt::Debug for Explainer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Explainer").field(&self.model.summary()).finish()
    }
}

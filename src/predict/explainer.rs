//! SHAP values for many rows. [`crate::layout::shap`] explains the method.

use std::ops::Range;

use rayon::prelude::*;

use super::binned::quantise;
use super::shap_walk::{Lanes, Walk};
use super::{Rows, blocks};
use crate::error::Result;
use crate::layout::shap::ShapTrees;
use crate::math::with_widest_vectors;
use crate::model::Model;
use crate::passes::with_raw_thresholds;

/// The rows that walk together, each in a lane of the vectors.
const ROWS_PER_BLOCK: usize = 32;
/// A walk takes this many points at once, which are enough for a tree of depth 6.
const POINTS_PER_BLOCK: usize = 3;
/// A row by itself puts this many of its points in the lanes instead.
const POINTS_PER_ROW: usize = 4;
/// Fewer rows are quicker one by one than as a block.
const LEAST_ROWS_FOR_BLOCK: usize = 6;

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
    shap: ShapTrees,
}

impl Explainer {
    /// Lays the model out. It is an error if the model does not say how many training rows reached each leaf.
    pub fn new(model: &Model) -> Result<Self> {
        ShapTrees::require_covers(model)?;
        Self::even_without_covers(model)
    }

    /// Where a tree has no covers, its branches count equally.
    pub(crate) fn even_without_covers(model: &Model) -> Result<Self> {
        let model = with_raw_thresholds(model);
        Ok(Self { shap: ShapTrees::of(&model)?, model })
    }

    /// The mean of each score over the training rows. There is one score per label, or just one for regression and
    /// for a boosted model of two labels.
    pub fn base_values(&self) -> &[f64] {
        &self.shap.base_values
    }

    /// For each row, and in it for each score: one value per feature, and then the base value. They add up to the score.
    pub fn shap_values<'a>(&self, rows: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        let rows = rows.into().checked(&self.model)?;
        Ok(self.values_of(rows, 0..rows.len()))
    }

    pub(crate) fn values_per_row(&self) -> usize {
        self.base_values().len() * (self.model.inputs.len() + 1)
    }

    /// The values of a run of the rows, which must suit the model.
    pub(crate) fn values_of(&self, rows: Rows, run: Range<usize>) -> Vec<f64> {
        let width = self.values_per_row();
        let mut values = vec![0.0; run.len() * width];
        let all_scores = || 0..self.base_values().len();
        if rows.len() < LEAST_ROWS_FOR_BLOCK {
            for (row, out) in run.zip(values.chunks_mut(width)) {
                self.write_values::<1, POINTS_PER_ROW>(rows, row..row + 1, all_scores(), out);
            }
        } else {
            let outputs = values.par_chunks_mut(ROWS_PER_BLOCK * width);
            let blocks = blocks(run, ROWS_PER_BLOCK).zip(outputs);
            blocks.for_each(|(block, out)| {
                self.write_values::<ROWS_PER_BLOCK, POINTS_PER_BLOCK>(rows, block, all_scores(), out)
            });
        }
        values
    }

    /// One row's values for just one score.
    pub(crate) fn values_of_score(&self, rows: Rows, row: usize, score: usize) -> Vec<f64> {
        let mut values = vec![0.0; self.model.inputs.len() + 1];
        self.write_values::<1, POINTS_PER_ROW>(rows, row..row + 1, score..score + 1, &mut values);
        values
    }

    fn write_values<const ROWS: usize, const POINTS: usize>(
        &self,
        rows: Rows,
        block: Range<usize>,
        scores: Range<usize>,
        out: &mut [f64],
    ) {
        let Self { model, shap } = self;
        let feature_count = model.inputs.len();
        for (values, base) in
            out.chunks_exact_mut(feature_count + 1).zip(shap.base_values[scores.clone()].iter().cycle())
        {
            values[feature_count] = *base;
        }
        let Some(bins) = &shap.bins else { return };
        let mut walk = Walk::<ROWS, POINTS>::new(shap, bins.quantisers.len());
        quantise(model, &bins.quantisers, rows, block.clone(), |quantiser, row, bin| walk.bins[quantiser][row] = bin);
        for group in (0..shap.groups.len()).filter(|&group| shap.blends[group]) {
            let feature = shap.groups[group][0];
            for (flag, row) in walk.flags[group].iter_mut().zip(block.clone()) {
                *flag = u32::from(!model.is_missing(feature, rows.get(row, feature)));
            }
        }
        let [first, end] =
            [scores.start, scores.end].map(|score| shap.trees.partition_point(|tree| tree.score < score));
        for trees in shap.trees[first..end].chunk_by(|a, b| a.score == b.score) {
            walk.sums.fill(Lanes::all(0.0));
            with_widest_vectors(
                #[inline(always)]
                || {
                    for tree in trees {
                        walk.add_tree(shap, tree);
                    }
                },
            );
            for (row, out) in out.chunks_exact_mut(scores.len() * (feature_count + 1)).enumerate() {
                let out = &mut out[(trees[0].score - scores.start) * (feature_count + 1)..];
                for (features, sums) in shap.groups.iter().zip(&walk.sums) {
                    let value: f64 = sums.0.iter().map(|of_point| of_point[row]).sum();
                    for &feature in features {
                        out[feature] += value / features.len() as f64;
                    }
                }
            }
        }
    }
}

impl std::fmt::Debug for Explainer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Explainer").field(&self.model.summary()).finish()
    }
}

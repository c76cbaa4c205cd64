//! SHAP values for many rows. [`crate::layout::shap`] explains the method.

use std::ops::Range;

use rayon::prelude::*;

use super::binned::quantise;
use super::{Rows, blocks};
use crate::error::Result;
use crate::layout::shap::{ShapSplit, ShapTree, ShapTrees};
use crate::math::{QuadraturePoint, with_widest_vectors};
use crate::model::Model;
use crate::passes::with_raw_thresholds;

/// The rows that walk together, each in a lane of the vectors.
const ROWS_PER_BLOCK: usize = 32;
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
        if rows.len() < LEAST_ROWS_FOR_BLOCK {
            for (row, out) in run.zip(values.chunks_mut(width)) {
                self.write_values::<1, POINTS_PER_ROW>(rows, row..row + 1, out);
            }
        } else {
            let outputs = values.par_chunks_mut(ROWS_PER_BLOCK * width);
            let blocks = blocks(run, ROWS_PER_BLOCK).zip(outputs);
            blocks.for_each(|(block, out)| self.write_values::<ROWS_PER_BLOCK, 1>(rows, block, out));
        }
        values
    }

    fn write_values<const ROWS: usize, const POINTS: usize>(&self, rows: Rows, block: Range<usize>, out: &mut [f64]) {
        let Self { model, shap } = self;
        let feature_count = model.inputs.len();
        for (values, base) in out.chunks_exact_mut(feature_count + 1).zip(shap.base_values.iter().cycle()) {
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
        for trees in shap.trees.chunk_by(|a, b| a.score == b.score) {
            walk.sums.fill([[0.0; ROWS]; POINTS]);
            with_widest_vectors(
                #[inline(always)]
                || {
                    for tree in trees {
                        walk.add_tree(shap, tree);
                    }
                },
            );
            for (row, out) in out.chunks_exact_mut(self.values_per_row()).enumerate() {
                let out = &mut out[trees[0].score * (feature_count + 1)..];
                for (features, sums) in shap.groups.iter().zip(&walk.sums) {
                    let value: f64 = sums.iter().map(|of_point| of_point[row]).sum();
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

/// A number for each point and row.
type Lanes<const ROWS: usize, const POINTS: usize> = [[f64; ROWS]; POINTS];

/// What the walk keeps of a split on its path.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Level<const ROWS: usize, const POINTS: usize> {
    reach: Lanes<ROWS, POINTS>,
    pull: [f64; ROWS],
    known: [f64; POINTS],
    /// The slope of `known`, times the point's weight.
    slope: [f64; POINTS],
    first_share: f64,
    group: usize,
}

struct Walk<const ROWS: usize, const POINTS: usize> {
    bins: Vec<[u32; ROWS]>,
    flags: Vec<[u32; ROWS]>,
    first_branch_flag: usize,
    /// The first stands above the root, and always takes its first branch.
    path: Vec<Level<ROWS, POINTS>>,
    /// A stack with the mean of each subtree whose parent is not yet finished.
    means: Vec<Lanes<ROWS, POINTS>>,
    /// The values so far of each group.
    sums: Vec<Lanes<ROWS, POINTS>>,
}

impl<const ROWS: usize, const POINTS: usize> Walk<ROWS, POINTS> {
    fn new(shap: &ShapTrees, quantiser_count: usize) -> Self {
        let above_root = Level {
            reach: [[1.0; ROWS]; POINTS],
            pull: [0.0; ROWS],
            known: [0.0; POINTS],
            slope: [0.0; POINTS],
            first_share: 1.0,
            group: 0,
        };
        Self {
            bins: vec![[0; ROWS]; quantiser_count],
            flags: vec![[1; ROWS]; shap.flag_count()],
            first_branch_flag: shap.first_branch_flag(),
            path: vec![above_root; shap.depth + 1],
            means: vec![[[0.0; ROWS]; POINTS]; shap.depth + 1],
            sums: vec![[[0.0; ROWS]; POINTS]; shap.groups.len()],
        }
    }

    #[inline(always)]
    fn add_tree(&mut self, shap: &ShapTrees, tree: &ShapTree) {
        for some_points in shap.points[tree.points.clone()].chunks(POINTS) {
            // A lane that is left over has no weight.
            let mut points = [QuadraturePoint { place: 0.5, weight: 0.0 }; POINTS];
            points[..some_points.len()].copy_from_slice(some_points);
            let mut splits = shap.splits[tree.first_split..].iter();
            let mut level = 0;
            let mut top = 0;
            for leaf in &shap.leaves[tree.leaves.clone()] {
                for split in splits.by_ref().take(leaf.entered as usize) {
                    self.enter(split, level, &points);
                    level += 1;
                }
                self.means[top] = [[leaf.value; ROWS]; POINTS];
                for _ in 0..leaf.finished {
                    top -= 1;
                    self.finish(level, top);
                    level -= 1;
                }
                top += 1;
            }
        }
    }

    /// Goes down from the split at `level` to its child.
    #[inline(always)]
    fn enter(&mut self, split: &ShapSplit, level: usize, points: &[QuadraturePoint; POINTS]) {
        let [parent, own] = &mut self.path[level..level + 2] else { unreachable!("it has two items") };
        let side = f64::from(split.is_second);
        let sign = 1.0 - 2.0 * side;
        let share = side + sign * parent.first_share;
        for (point, &QuadraturePoint { place, weight }) in points.iter().enumerate() {
            let known = sign * parent.known[point];
            for row in 0..ROWS {
                own.reach[point][row] = parent.reach[point][row] * (share + known * parent.pull[row]);
            }
            let inverse = 1.0 / (split.earlier_share * (1.0 - place) + place);
            own.known[point] = place * inverse;
            own.slope[point] = weight * split.earlier_share * inverse * inverse;
        }
        own.first_share = split.first_share;
        own.group = split.group as usize;

        let bins = &self.bins[split.test.quantiser as usize];
        let (earlier_flags, own_flags) = self.flags.split_at_mut(self.first_branch_flag + 2 * level);
        let follows = &earlier_flags[split.earlier_flag as usize];
        let [takes_first, takes_second] = &mut own_flags[..2] else { unreachable!("it has two items") };
        for row in 0..ROWS {
            takes_first[row] = follows[row] & u32::from(bins[row] & split.test.mask <= split.test.bound);
            takes_second[row] = follows[row] - takes_first[row];
            own.pull[row] = f64::from(takes_first[row] as i32) - f64::from(follows[row] as i32) * split.first_share;
        }
    }

    /// Leaves the split at `level`, whose branches have their means at `top` and after it.
    #[inline(always)]
    fn finish(&mut self, level: usize, top: usize) {
        let split = &self.path[level];
        let [first, second] = &mut self.means[top..top + 2] else { unreachable!("it has two items") };
        let sums = &mut self.sums[split.group];
        for point in 0..POINTS {
            for row in 0..ROWS {
                let difference = first[point][row] - second[point][row];
                let pull = split.pull[row];
                sums[point][row] += split.slope[point] * pull * split.reach[point][row] * difference;
                first[point][row] = second[point][row] + (split.first_share + split.known[point] * pull) * difference;
            }
        }
    }
}

//! One tree as a Newton step on the loss: its histograms and its leaf values. The caller chooses each node's test.

use super::booster::{BoostedTree, Booster};
use crate::learn::binned::{
    BinTree, Binned, CategorySums, Gradients, Histogram, Lanes, NodeTest, Objective, ScoredTest, sum,
};

/// What the sums over all rows are scaled to, which leaves 32 bits room for rounding.
const FULL_SCALE: f32 = 1e9;
/// Keeps that scale finite where all of the derivatives are 0.
const LEAST_TOTAL: f32 = 1e-6;
/// A histogram is shared between threads if its rows have more cells than this, and `CELLS_PER_BIN` for each bin.
const CELLS_PER_TASK: usize = 200_000;
const CELLS_PER_BIN: usize = 8;
/// No leaf moves a score further than this before the learning rate, however sure the model was of a wrong label.
const LONGEST_STEP: f32 = 10.0;
/// As `Gradients` has it, in rows of the mean weight.
const CATEGORY_SMOOTHING: f32 = 10.0;
/// A split must gain more than this, and more than the rounding of its node's score in 32 bits.
const LEAST_GAIN: f32 = 1e-6;
const SCORE_NOISE: f32 = 1e-6;

/// Memory that one tree leaves for the next.
#[derive(Default)]
pub(super) struct TreeBuffers {
    /// Each row's gradient, and its Hessian.
    pub derivatives: [Vec<f32>; 2],
    statistics: Vec<Lanes>,
    histograms: Vec<Histogram>,
}

/// A node that is to be given a test.
pub(super) struct NodeSums<'a> {
    pub histogram: &'a Histogram,
    pub objective: &'a Gradients,
    /// A gain of 1, in the histogram's scale.
    pub unit: f32,
    /// Whether it has the rows for two leaves.
    pub may_split: bool,
    binned: &'a Binned,
    rows: &'a [u32],
    statistics: &'a [Lanes],
}

impl NodeSums<'_> {
    pub fn of_wide_column(&self, column: usize) -> CategorySums<'_, [Lanes]> {
        CategorySums::new(&self.binned.rows.wide, column, self.rows, self.statistics)
    }
}

/// The derivatives as whole numbers, so that histograms can be subtracted exactly.
struct ScaledDerivatives<'a> {
    booster: &'a Booster<'a>,
    statistics: &'a [Lanes],
    gradient_scale: f32,
    hessian_scale: f32,
    objective: Gradients,
}

/// Grows a tree on `rows`, with histograms of the rising `features`. `choose` gives the best test of a node.
pub(super) fn grow_tree(
    booster: &Booster,
    rows: Vec<u32>,
    features: &[usize],
    buffers: &mut TreeBuffers,
    choose: impl FnMut(&NodeSums) -> Option<ScoredTest<NodeTest>>,
) -> BoostedTree {
    let scaled = ScaledDerivatives::new(booster, &buffers.derivatives, &rows, &mut buffers.statistics);
    let tree = scaled.grow(rows, features, &mut buffers.histograms, choose);
    scaled.with_leaf_values(tree)
}

impl<'a> ScaledDerivatives<'a> {
    fn new(
        booster: &'a Booster,
        [gradients, hessians]: &[Vec<f32>; 2],
        rows: &[u32],
        statistics: &'a mut Vec<Lanes>,
    ) -> Self {
        let gradient_scale = FULL_SCALE / absolute_sum(gradients).max(LEAST_TOTAL);
        let hessian_scale = FULL_SCALE / absolute_sum(hessians).max(LEAST_TOTAL);
        statistics.resize(gradients.len(), Lanes::default());
        for row in rows.iter().map(|&row| row as usize) {
            statistics[row] = Gradients::statistic(
                1,
                (hessians[row] * hessian_scale) as i32,
                (gradients[row] * gradient_scale) as i32,
            );
        }
        let objective = Gradients {
            least_rows: booster.parameters.least_rows,
            l2_penalty: booster.parameters.l2_penalty * hessian_scale,
            category_smoothing: CATEGORY_SMOOTHING * hessian_scale,
        };
        Self { booster, statistics, gradient_scale, hessian_scale, objective }
    }

    fn unit(&self) -> f32 {
        self.gradient_scale * (self.gradient_scale / self.hessian_scale)
    }

    fn grow(
        &self,
        rows: Vec<u32>,
        features: &[usize],
        spare: &mut Vec<Histogram>,
        mut choose: impl FnMut(&NodeSums) -> Option<ScoredTest<NodeTest>>,
    ) -> BinTree {
        let Self { booster, statistics, ref objective, .. } = *self;
        let binned = booster.binned;
        let unit = self.unit();
        let may_split = |rows: &[u32]| rows.len() >= 2 * booster.parameters.least_rows as usize;
        // By node: the histogram that its children will need, or that its smaller sibling has left for it.
        let mut kept: Vec<Option<Histogram>> = Vec::new();
        let tree = BinTree::grow(&binned.rows, rows, booster.parameters.limits, |tree, node, family| {
            kept.resize_with(tree.len(), || None);
            let rows = tree.rows(node);
            // The larger child's histogram is what the smaller one leaves of their parent's.
            let parent = family.and_then(|[parent, sibling]| Some((kept[parent].take()?, sibling)));
            let serves_sibling = parent.as_ref().is_some_and(|&(_, sibling)| may_split(tree.rows(sibling)));
            if !may_split(rows) && !serves_sibling {
                if let Some(unused) = parent.map(|parent| parent.0).or(kept[node].take()) {
                    spare.push(unused);
                }
                return None;
            }
            let histogram =
                kept[node].take().unwrap_or_else(|| self.histogram(rows, features, spare.pop().unwrap_or_default()));
            if let Some((mut rest, sibling)) = parent {
                rest.subtract(&histogram);
                kept[sibling] = Some(rest);
            }
            let sums = NodeSums {
                histogram: &histogram,
                objective,
                unit,
                may_split: may_split(rows),
                binned,
                rows,
                statistics,
            };
            let least_gain = (LEAST_GAIN * unit).max(SCORE_NOISE * objective.undivided(&histogram.totals));
            match choose(&sums) {
                Some(best) if best.gain > least_gain => {
                    kept[node] = Some(histogram);
                    Some(best)
                }
                _ => {
                    spare.push(histogram);
                    None
                }
            }
        });
        spare.extend(kept.into_iter().flatten());
        tree
    }

    fn histogram(&self, rows: &[u32], chosen: &[usize], mut histogram: Histogram) -> Histogram {
        let Binned { features, rows: table } = self.booster.binned;
        histogram.reset(features, chosen.iter().copied(), 1);
        let has_idle_threads = self.booster.answers.len() < rayon::current_num_threads();
        if has_idle_threads && rows.len() * table.width > CELLS_PER_TASK.max(CELLS_PER_BIN * histogram.size()) {
            let (first, second) = rows.split_at(rows.len() / 2);
            let half = |rows, histogram| self.histogram(rows, chosen, histogram);
            let (mut first, second) = rayon::join(|| half(first, histogram), || half(second, Histogram::default()));
            first.add(&second);
            return first;
        }
        histogram.add_rows(table, rows, self.statistics);
        histogram
    }

    fn with_leaf_values(&self, tree: BinTree) -> BoostedTree {
        let parameters = self.booster.parameters;
        let longest = if self.booster.loss.labels.is_empty() { f32::MAX } else { LONGEST_STEP };
        let mut values = vec![0.0; tree.len()];
        let mut score = 0.0;
        let mut all = Lanes::default();
        for leaf in tree.leaves() {
            let sums =
                tree.rows(leaf).iter().fold(Lanes::default(), |sums, &row| sum(sums, self.statistics[row as usize]));
            let hessian = sums[Gradients::HESSIAN] as f32 / self.hessian_scale + parameters.l2_penalty;
            let step = -sums[Gradients::GRADIENT] as f32 / self.gradient_scale / hessian;
            values[leaf] = parameters.learning_rate * step.clamp(-longest, longest);
            score += self.objective.undivided(&[sums]);
            all = sum(all, sums);
        }
        BoostedTree { tree, values, gain: (score - self.objective.undivided(&[all])) / self.unit() }
    }
}

/// The sum of the absolute values, in a fixed order that vectorises.
pub(super) fn absolute_sum(values: &[f32]) -> f32 {
    /// Each run of this many is summed in 32 bits, and the runs in 64.
    const RUN: usize = 1 << 14;
    let part = |values: &[f32]| {
        let (eights, rest) = values.as_chunks::<8>();
        let mut sums = [0f32; 8];
        for eight in eights {
            for lane in 0..8 {
                sums[lane] += eight[lane].abs();
            }
        }
        f64::from(sums.iter().chain(rest).map(|sum| sum.abs()).sum::<f32>())
    };
    values.chunks(RUN).map(part).sum::<f64>() as f32
}

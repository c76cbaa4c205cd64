//! One tree of a forest, whose every node sees only some of the features.

use crate::learn::binned::{
    BinTree, BinnedFeature, BinnedRows, CategorySums, ClassStatistics, Gini, Gradients, Histogram, Lanes, NodeTest,
    Objective, RowStatistics, ScoredTest, TreeLimits,
};
use crate::math::Random;

/// What a node's sums of values are scaled to, which leaves room for their rounding.
const FULL_SCALE: f64 = 1e9;
/// To break ties, each gain is raised by a random number of steps below `TIE_STEPS`, each this share of it.
const TIE_STEP: f32 = 1e-5;
const TIE_STEPS: usize = 64;

#[derive(Clone, Copy)]
pub(in crate::learn) enum ForestTarget<'a> {
    /// Each row's class, and how many classes there are.
    Classes(&'a [u16], usize),
    Values(&'a [f64]),
}

#[derive(Clone, Copy)]
pub(in crate::learn) struct RandomTrees<'a> {
    pub features: &'a [BinnedFeature],
    pub table: &'a BinnedRows,
    pub target: ForestTarget<'a>,
    pub limits: TreeLimits,
    pub least_weight: i32,
    /// The features that each node draws.
    pub drawn: usize,
    /// Whether each drawn feature gets one random cut, in place of its best.
    pub cuts_at_random: bool,
}

/// What one node leaves for the next.
struct NodeBuffers {
    random: Random,
    pool: Vec<usize>,
    histogram: Histogram,
}

impl RandomTrees<'_> {
    /// A tree of the rows whose weight is above 0.
    pub fn grow(&self, weights: &[i32], random: Random) -> BinTree {
        let rows = (0..weights.len() as u32).filter(|&row| weights[row as usize] > 0).collect();
        let pool = (0..self.features.len()).collect();
        let mut buffers = NodeBuffers { random, pool, histogram: Histogram::default() };
        match self.target {
            ForestTarget::Classes(classes, count) => {
                let mut channel_of = vec![u16::MAX; count];
                let mut present = Vec::<u16>::new();
                BinTree::grow(self.table, rows, self.limits, |tree, node, _| {
                    for class in present.drain(..) {
                        channel_of[usize::from(class)] = u16::MAX;
                    }
                    for &row in tree.rows(node) {
                        let class = classes[row as usize];
                        if channel_of[usize::from(class)] == u16::MAX {
                            channel_of[usize::from(class)] = present.len() as u16;
                            present.push(class);
                        }
                    }
                    if present.len() < 2 {
                        return None;
                    }
                    let statistics =
                        ClassStatistics { classes, weights, channel_of: &channel_of, channels: present.len() };
                    self.best_test(
                        &mut buffers,
                        tree.rows(node),
                        &statistics,
                        &Gini { least_weight: self.least_weight },
                    )
                })
            }
            ForestTarget::Values(values) => {
                let mut statistics = vec![Lanes::default(); values.len()];
                let objective =
                    Gradients { least_rows: self.least_weight, l2_penalty: f32::MIN_POSITIVE, category_smoothing: 0.0 };
                BinTree::grow(self.table, rows, self.limits, |tree, node, _| {
                    let scale = centre(values, weights, tree.rows(node), &mut statistics)?;
                    let scored = self.best_test(&mut buffers, tree.rows(node), &statistics[..], &objective)?;
                    Some(ScoredTest { gain: (f64::from(scored.gain) / scale / scale) as f32, ..scored })
                })
            }
        }
    }

    /// Every node sees the wide columns.
    /// Their categories have few rows each, which tests of other features would scatter.
    fn best_test<A: RowStatistics + ?Sized>(
        &self,
        buffers: &mut NodeBuffers,
        rows: &[u32],
        statistics: &A,
        objective: &impl Objective,
    ) -> Option<ScoredTest<NodeTest>> {
        let wide = &self.table.wide;
        let of_wide =
            (0..wide.len()).filter_map(|column| CategorySums::new(wide, column, rows, statistics).best_test(objective));
        ScoredTest::better_of(self.best_drawn_test(buffers, rows, statistics, objective), ScoredTest::best(of_wide))
    }

    /// The best test of some drawn features, and of twice as many again while none of them can split.
    fn best_drawn_test<A: RowStatistics + ?Sized>(
        &self,
        buffers: &mut NodeBuffers,
        rows: &[u32],
        statistics: &A,
        objective: &impl Objective,
    ) -> Option<ScoredTest> {
        let NodeBuffers { random, pool, histogram } = buffers;
        let mut start = 0;
        let size = pool.len();
        while start < size {
            let end = (2 * start + self.drawn).min(size);
            for place in start..end {
                pool.swap(place, place + random.below(size - place));
            }
            pool[start..end].sort_unstable();
            histogram.reset(self.features, pool[start..end].iter().copied(), statistics.blocks());
            histogram.add_rows(self.table, rows, statistics);
            // Small nodes have many ties, which must not all go to the first columns.
            let mut ties = random.fork(rows.len());
            let shaken = |scored: ScoredTest| ScoredTest {
                gain: scored.gain * (1.0 + TIE_STEP * ties.below(TIE_STEPS) as f32),
                ..scored
            };
            let scored = if self.cuts_at_random {
                ScoredTest::best(histogram.random_tests(self.features, objective, random).map(shaken))
            } else {
                ScoredTest::best(histogram.best_tests(self.features, objective, |_| true).map(shaken))
            };
            if scored.is_some() || objective.size(&histogram.totals) < 2 * self.least_weight {
                return scored;
            }
            start = end;
        }
        None
    }
}

/// Sets the rows' gradients to their distances from the node's mean, and returns the scale of those.
/// Nothing if all are equal.
fn centre(values: &[f64], weights: &[i32], rows: &[u32], statistics: &mut [Lanes]) -> Option<f64> {
    let origin = values[rows[0] as usize];
    let weighted = || rows.iter().map(|&row| (f64::from(weights[row as usize]), values[row as usize] - origin));
    let (weight, total) =
        weighted().fold((0.0, 0.0), |sums, (weight, value)| (sums.0 + weight, sums.1 + weight * value));
    let spread: f64 = weighted().map(|(own, value)| own * (value - total / weight).abs()).sum();
    let scale = FULL_SCALE / spread;
    if !scale.is_finite() {
        return None;
    }
    for (&row, (own, value)) in rows.iter().zip(weighted()) {
        statistics[row as usize] =
            Gradients::statistic(own as i32, own as i32, (own * (value - total / weight) * scale) as i32);
    }
    Some(scale)
}

//! SHAP values for a block of rows, which walk each tree together. [`crate::layout::shap`] explains the method.
//!
//! Each loop reads copies or writes a local array. The compiler then knows that nothing overlaps, and vectorises it.

use crate::layout::shap::{ShapSplit, ShapTree, ShapTrees};
use crate::math::QuadraturePoint;

/// The rows that walk together, each in a lane of the vectors.
pub(super) const ROWS: usize = 32;
/// A walk takes this many points at once, which are enough for a tree of depth 6.
const POINTS: usize = 3;

/// The places and the weights of some points. A lane that is left over has no weight.
#[inline(always)]
pub(super) fn lanes_of<const LANES: usize>(points: &[QuadraturePoint]) -> ([f64; LANES], [f64; LANES]) {
    let mut places = [0.5; LANES];
    let mut weights = [0.0; LANES];
    for (lane, point) in points.iter().enumerate() {
        places[lane] = point.place;
        weights[lane] = point.weight;
    }
    (places, weights)
}

/// What the walk keeps of a split on its path.
#[derive(Clone, Copy)]
struct Level {
    pull: [f64; ROWS],
    first_share: f64,
    group: usize,
}

/// A run of the quadrature's points.
#[derive(Clone, Copy)]
struct Points {
    places: [f64; POINTS],
    weights: [f64; POINTS],
}

/// What the walk keeps of a split for a run of points.
#[derive(Clone, Copy)]
struct Chances {
    known: [f64; POINTS],
    /// The slope of `known`, times the point's weight.
    slope: [f64; POINTS],
}

/// A number for each point and row.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Lanes(pub [[f64; ROWS]; POINTS]);

impl Lanes {
    #[inline(always)]
    pub fn all(value: f64) -> Self {
        Self([[value; ROWS]; POINTS])
    }
}

/// `ROWS` rows and `POINTS` points go in the lanes of the vectors together.
pub(super) struct BlockWalk {
    pub bins: Vec<[u32; ROWS]>,
    pub flags: Vec<[u32; ROWS]>,
    /// The values so far of each group.
    pub sums: Vec<Lanes>,
    first_branch_flag: usize,

    /// The first stands above the root, and always takes its first branch.
    path: Vec<Level>,
    /// One per level of the path.
    chances: Vec<Chances>,
    /// Likewise, the chance of coming to that level's split.
    reaches: Vec<Lanes>,
    /// A stack with the mean of each subtree whose parent is not yet finished.
    means: Vec<Lanes>,
}

impl BlockWalk {
    pub fn new(shap: &ShapTrees, quantiser_count: usize) -> Self {
        let levels = shap.depth + 1;
        Self {
            bins: vec![[0; ROWS]; quantiser_count],
            flags: vec![[1; ROWS]; shap.flag_count()],
            sums: vec![Lanes::all(0.0); shap.groups.len()],
            first_branch_flag: shap.first_branch_flag(),
            path: vec![Level { pull: [0.0; ROWS], first_share: 1.0, group: 0 }; levels],
            chances: vec![Chances { known: [0.0; POINTS], slope: [0.0; POINTS] }; levels],
            reaches: vec![Lanes::all(1.0); levels],
            means: vec![Lanes::all(0.0); levels],
        }
    }

    /// It walks the tree once per run of points.
    #[inline(always)]
    pub fn add_tree(&mut self, shap: &ShapTrees, tree: &ShapTree) {
        for some_points in shap.points[tree.points.clone()].chunks(POINTS) {
            let (places, weights) = lanes_of(some_points);
            let points = Points { places, weights };
            let mut next_split = tree.first_split;
            let mut level = 0;
            let mut top = 0;
            for leaf in &shap.leaves[tree.leaves.clone()] {
                for _ in 0..leaf.entered {
                    self.enter(&shap.splits[next_split], level, &points);
                    next_split += 1;
                    level += 1;
                }
                let mut mean = Lanes::all(leaf.value);
                for _ in 0..leaf.finished {
                    top -= 1;
                    self.finish(level, top, &mut mean);
                    level -= 1;
                }
                self.means[top] = mean;
                top += 1;
            }
        }
    }

    /// Goes down from the split at `level` to its child.
    #[inline(always)]
    fn enter(&mut self, split: &ShapSplit, level: usize, points: &Points) {
        let ShapSplit { test, first_share, earlier_share, .. } = *split;
        let parent = self.path[level];
        let side = f64::from(split.is_second);
        let sign = 1.0 - 2.0 * side;
        let share = side + sign * parent.first_share;
        let mut chances = self.chances[level];
        let mut reach = self.reaches[level];
        for point in 0..POINTS {
            let slant = sign * chances.known[point];
            for row in 0..ROWS {
                reach.0[point][row] *= share + slant * parent.pull[row];
            }
            let place = points.places[point];
            let inverse = 1.0 / (earlier_share * (1.0 - place) + place);
            chances.known[point] = place * inverse;
            chances.slope[point] = points.weights[point] * earlier_share * inverse * inverse;
        }
        self.chances[level + 1] = chances;
        self.reaches[level + 1] = reach;

        let bins = self.bins[test.quantiser as usize];
        let follows = self.flags[split.earlier_flag as usize];
        let mut takes_first = [0; ROWS];
        let mut takes_second = [0; ROWS];
        let mut pull = [0.0; ROWS];
        for row in 0..ROWS {
            takes_first[row] = follows[row] & u32::from(bins[row] & test.mask <= test.bound);
            takes_second[row] = follows[row] - takes_first[row];
            pull[row] = f64::from(takes_first[row] as i32) - f64::from(follows[row] as i32) * first_share;
        }
        let flag = self.first_branch_flag + 2 * level;
        self.flags[flag] = takes_first;
        self.flags[flag + 1] = takes_second;
        self.path[level + 1] = Level { pull, first_share, group: split.group as usize };
    }

    /// Leaves the split at `level`. Its first branch has its mean at `top`. `mean` is the second's, and becomes its own.
    #[inline(always)]
    fn finish(&mut self, level: usize, top: usize, mean: &mut Lanes) {
        let Level { pull, first_share, group } = self.path[level];
        let Chances { known, slope } = self.chances[level];
        let reach = &self.reaches[level].0;
        let first = &self.means[top].0;
        let mut sums = self.sums[group];
        for point in 0..POINTS {
            for row in 0..ROWS {
                let difference = first[point][row] - mean.0[point][row];
                sums.0[point][row] += slope[point] * pull[row] * reach[point][row] * difference;
                mean.0[point][row] += (first_share + known[point] * pull[row]) * difference;
            }
        }
        self.sums[group] = sums;
    }
}

//! What makes one division of a node's rows better than another.

use super::histogram::{LANES, Lanes, difference, sum};

pub(in crate::learn) trait Objective {
    /// How much a side holds, to tell which is the heavier.
    fn size(&self, sums: &[Lanes]) -> i32;

    #[inline(always)]
    fn is_empty(&self, sums: &[Lanes]) -> bool {
        self.size(sums) == 0
    }

    /// The score of leaving some rows together. A division is worth its own score less this.
    fn undivided(&self, totals: &[Lanes]) -> f32;

    /// The score of putting the sums `first` on one side, or minus infinity if a side would be too small.
    fn score(&self, first: &[Lanes], totals: &[Lanes]) -> f32;

    /// The sums by which to line categories up, for each order that is worth cutting in two.
    fn orderings(&self, totals: &[Lanes]) -> Vec<usize>;

    /// Where a category stands in one of those orders.
    fn key(&self, sums: &[Lanes], totals: &[Lanes], channel: usize) -> f32;
}

/// The most orders of categories that are tried.
const ORDERINGS: usize = 3;

/// The sums are the weights of the classes.
#[derive(Clone, Copy)]
pub(in crate::learn) struct Gini {
    pub least_weight: i32,
}

impl Objective for Gini {
    #[inline(always)]
    fn size(&self, sums: &[Lanes]) -> i32 {
        let [a, b, c, d] = sums.iter().fold([0; LANES], |all, &block| sum(all, block));
        (a + c) + (b + d)
    }

    /// No weight is negative, so this needs no sum across the lanes.
    #[inline(always)]
    fn is_empty(&self, sums: &[Lanes]) -> bool {
        sums.iter().fold([0; LANES], |all, &block| sum(all, block)) == [0; LANES]
    }

    fn undivided(&self, totals: &[Lanes]) -> f32 {
        totals.as_flattened().iter().map(|&weight| weight as f32 * weight as f32).sum::<f32>()
            / self.size(totals) as f32
    }

    #[inline(always)]
    fn score(&self, first: &[Lanes], totals: &[Lanes]) -> f32 {
        let mut weights = [[0; LANES]; 2];
        let mut squares = [[0f32; LANES]; 2];
        for (&first, &total) in first.iter().zip(totals) {
            for (side, sums) in [first, difference(total, first)].into_iter().enumerate() {
                for lane in 0..LANES {
                    weights[side][lane] += sums[lane];
                    squares[side][lane] += sums[lane] as f32 * sums[lane] as f32;
                }
            }
        }
        let [low, high] = weights.map(|[a, b, c, d]| a + b + c + d);
        let [low_squares, high_squares] = squares.map(|[a, b, c, d]| (a + c) + (b + d));
        if low.min(high) < self.least_weight {
            f32::NEG_INFINITY
        } else {
            low_squares / low as f32 + high_squares / high as f32
        }
    }

    fn orderings(&self, totals: &[Lanes]) -> Vec<usize> {
        let totals = totals.as_flattened();
        let mut classes: Vec<_> = (0..totals.len()).filter(|&class| totals[class] > 0).collect();
        classes.sort_by_key(|&class| -totals[class]);
        // For two classes one order is exact (Breiman).
        classes.truncate(if classes.len() == 2 { 1 } else { ORDERINGS });
        classes
    }

    fn key(&self, sums: &[Lanes], _: &[Lanes], channel: usize) -> f32 {
        sums.as_flattened()[channel] as f32 / self.size(sums) as f32
    }
}

/// The sums are the rows, and the Hessians and gradients of the loss. Squared error is the case in which the Hessians
/// are the weights.
#[derive(Clone, Copy)]
pub(in crate::learn) struct Gradients {
    pub least_rows: i32,
    /// What is added to each side's Hessian, which shrinks small leaves. It is above 0.
    pub l2_penalty: f32,
    /// The same when categories are lined up, so that a rare category does not land at an end by chance.
    pub category_smoothing: f32,
}

impl Gradients {
    pub const ROWS: usize = 0;
    pub const HESSIAN: usize = 1;
    pub const GRADIENT: usize = 2;

    pub fn statistic(rows: i32, hessian: i32, gradient: i32) -> Lanes {
        [rows, hessian, gradient, 0]
    }

    #[inline(always)]
    fn side(&self, sums: Lanes) -> f32 {
        let gradient = sums[Self::GRADIENT] as f32;
        gradient * gradient / (sums[Self::HESSIAN] as f32 + self.l2_penalty)
    }
}

impl Objective for Gradients {
    #[inline(always)]
    fn size(&self, sums: &[Lanes]) -> i32 {
        sums[0][Self::ROWS]
    }

    fn undivided(&self, totals: &[Lanes]) -> f32 {
        self.side(totals[0])
    }

    #[inline(always)]
    fn score(&self, first: &[Lanes], totals: &[Lanes]) -> f32 {
        let first = first[0];
        let second = difference(totals[0], first);
        let is_small = first[Self::ROWS] < self.least_rows || second[Self::ROWS] < self.least_rows;
        if is_small { f32::NEG_INFINITY } else { self.side(first) + self.side(second) }
    }

    fn orderings(&self, _: &[Lanes]) -> Vec<usize> {
        vec![Self::GRADIENT]
    }

    fn key(&self, sums: &[Lanes], totals: &[Lanes], channel: usize) -> f32 {
        let mean = totals[0][channel] as f32 / (totals[0][Self::HESSIAN] as f32 + self.l2_penalty);
        let hessian = sums[0][Self::HESSIAN] as f32;
        (sums[0][channel] as f32 - mean * hessian) / (hessian + self.l2_penalty + self.category_smoothing)
    }
}

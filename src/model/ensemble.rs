//! The trees of a model, and how their leaves add up to its scores.

use super::{Leaf, Tree};
use crate::options::Number;

/// One tree or many. Each score starts from its base, each tree adds one leaf, and the sums are divided.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Ensemble {
    pub trees: Vec<Tree>,
    /// One per label, or just one for regression or for two labels.
    pub base: Vec<f64>,
    /// 1, or the number of trees for a mean.
    pub divisor: f64,
    /// `F32` rounds after each addition.
    pub precision: Number,
    /// Whether probabilities come from leaves with one more row of each class.
    pub laplace: bool,
}

impl Ensemble {
    /// A plain sum in doubles, of this many scores that start from 0.
    pub fn new(scores: usize, trees: Vec<Tree>) -> Self {
        Self { trees, base: vec![0.0; scores], divisor: 1.0, precision: Number::F64, laplace: false }
    }

    pub fn score_count(&self) -> usize {
        self.base.len()
    }

    /// Whether it is one tree whose leaves are the scores as they stand.
    pub fn is_plain_tree(&self) -> bool {
        self.trees.len() == 1
            && self.divisor == 1.0
            && self.precision == Number::F64
            && self.base.iter().all(|&base| base == 0.0)
    }

    /// Whether each leaf holds one number, rather than a share per label.
    pub fn has_scalar_leaves(&self) -> bool {
        matches!(self.trees[0].leaves().next(), Some((_, Leaf::Scalar(_))))
    }

    #[inline]
    pub fn add(&self, sum: &mut f64, amount: f64) {
        *sum = self.rounded(*sum + amount);
    }

    /// Turns the sums of all trees into scores.
    pub fn divide(&self, sums: &mut [f64]) {
        if self.divisor != 1.0 {
            for sum in sums {
                *sum = self.rounded(*sum / self.divisor);
            }
        }
    }

    #[inline]
    fn rounded(&self, sum: f64) -> f64 {
        if self.precision == Number::F32 { f64::from(sum as f32) } else { sum }
    }
}

//! From the leaves that a row reaches to its scores, and from those to probabilities, a label or a value.

use serde::{Deserialize, Serialize};

use crate::math::above;
use crate::options::Number;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scoring {
    /// What each score starts from. There is one per label, or just one for a value or for two labels.
    pub base: Vec<f64>,
    /// What the sums are divided by: 1, or the number of trees for a mean.
    pub divisor: f64,
    /// `F32` rounds after each addition.
    pub sum_as: Number,
    pub link: Link,
    pub label_rule: LabelRule,
    /// Whether probabilities, but not labels, come from leaves with one more row of each class.
    pub laplace: bool,
}

/// The function that turns scores into probabilities or a value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Link {
    /// The score itself.
    Identity,
    /// 1 / (1 + exp(−slope · score)), of each score alone.
    Sigmoid(f64),
    /// The exponentials of the scores, scaled to sum to 1.
    Softmax,
    /// exp(score).
    Exp,
    /// ln(1 + exp(score)).
    Softplus,
    /// score · |score|.
    SignedSquare,
    /// 1 for a score above 0, and otherwise 0.
    Step,
}

/// How the scores choose a label.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LabelRule {
    /// The first label with the largest score.
    Largest,
    /// The first label, replaced by each later one whose score is larger by over 1e-6, as in C4.5.
    ClearlyLargest,
    /// Of two labels with one score: the second where the score is above this.
    Above(f64),
    /// Of two labels with one score: the second where the score is at least this.
    AtLeast(f64),
}

impl Link {
    fn of_one(self, score: f64) -> f64 {
        match self {
            Self::Identity | Self::Softmax => score,
            Self::Sigmoid(slope) => 1.0 / (1.0 + libm::exp(-slope * score)),
            Self::Exp => libm::exp(score),
            Self::Softplus => score.max(0.0) + libm::log1p(libm::exp(-score.abs())),
            Self::SignedSquare => score * score.abs(),
            Self::Step => f64::from(score > 0.0),
        }
    }
}

impl LabelRule {
    /// Whether a later label's score takes the lead from the best so far.
    pub(crate) fn prefers(self, later: f64, best: f64) -> bool {
        if self == Self::ClearlyLargest { above(later, best) } else { later > best }
    }

    pub(crate) fn takes_one_score(self) -> bool {
        matches!(self, Self::Above(_) | Self::AtLeast(_))
    }

    pub(crate) fn choose(self, scores: &[f64]) -> usize {
        match self {
            Self::Above(cutoff) => usize::from(scores[0] > cutoff),
            Self::AtLeast(cutoff) => usize::from(scores[0] >= cutoff),
            _ => (1..scores.len())
                .fold(0, |best, label| if self.prefers(scores[label], scores[best]) { label } else { best }),
        }
    }
}

impl Scoring {
    /// Scores that start from 0 and are the answer as they stand.
    pub fn plain(scores: usize, label_rule: LabelRule) -> Self {
        Self {
            base: vec![0.0; scores],
            divisor: 1.0,
            sum_as: Number::F64,
            link: Link::Identity,
            label_rule,
            laplace: false,
        }
    }

    /// Whether a leaf's own numbers are the scores of a model with one tree.
    pub fn keeps_leaves(&self) -> bool {
        self.divisor == 1.0 && self.sum_as == Number::F64 && self.base.iter().all(|&base| base == 0.0)
    }

    #[inline]
    pub fn add(&self, sum: &mut f64, amount: f64) {
        *sum = self.rounded(*sum + amount);
    }

    #[inline]
    fn rounded(&self, sum: f64) -> f64 {
        if self.sum_as == Number::F32 { f64::from(sum as f32) } else { sum }
    }

    /// Turns the sums of all trees into scores.
    pub fn divide(&self, sums: &mut [f64]) {
        if self.divisor != 1.0 {
            sums.iter_mut().for_each(|sum| *sum = self.rounded(*sum / self.divisor));
        }
    }

    pub fn value(&self, scores: &[f64]) -> f64 {
        self.link.of_one(scores[0])
    }

    pub fn probabilities(&self, mut scores: Vec<f64>) -> Vec<f64> {
        if self.label_rule.takes_one_score() {
            let second = self.value(&scores);
            return vec![1.0 - second, second];
        }
        if self.link == Link::Softmax {
            let largest = scores.iter().copied().fold(f64::MIN, f64::max);
            scores.iter_mut().for_each(|score| *score = libm::exp(*score - largest));
            let total: f64 = scores.iter().sum();
            scores.iter_mut().for_each(|score| *score /= total);
        } else if self.link != Link::Identity {
            scores.iter_mut().for_each(|score| *score = self.link.of_one(*score));
        }
        scores
    }
}

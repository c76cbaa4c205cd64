//! The functions that turn scores into probabilities or a value. Each formula is written here, once.

use serde::{Deserialize, Serialize};

use super::arithmetic::{Arithmetic, ScoreList};

/// The base of a power stays between this and its reciprocal, which even a 32-bit `double` can hold.
const LARGEST_BASE: f64 = 1e30;
/// A power transform with a λ this near to 0 is a logarithm, to within rounding.
const LEAST_LAMBDA: f64 = 1e-8;

/// One step from scores to probabilities or a value. All but `Softmax` work on each score alone.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Link {
    /// The score itself.
    Identity,
    /// 1 / (1 + exp(−slope · score)).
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
    /// slope · score + intercept.
    Linear {
        /// What the score is multiplied by.
        slope: f64,
        /// What is then added.
        intercept: f64,
    },
    /// score².
    Square,
    /// ln(p / (1 − p)), where p is first moved to at least this far from 0 and from 1.
    Logit(f64),
    /// Undoes the Box–Cox transform with this λ: (1 + λ · score)^(1/λ).
    InverseBoxCox(f64),
    /// Undoes the Yeo–Johnson transform with this λ.
    InverseYeoJohnson(f64),
}

impl Link {
    #[inline]
    pub(crate) fn apply<L: ScoreList + ?Sized>(self, scores: &mut L) {
        match self {
            Self::Identity => {}
            Self::Sigmoid(slope) => scores.map(|math, score| sigmoid(math, slope, score)),
            Self::Softmax => softmax(scores),
            Self::Exp => scores.map(|math, score| math.exp(score)),
            Self::Softplus => scores.map(softplus),
            Self::SignedSquare => scores.map(|math, score| math.multiply(score.clone(), math.abs(score))),
            Self::Step => scores.map(|math, score| math.one_if_positive(score)),
            Self::Linear { slope, intercept } => scores.map(|math, score| linear(math, slope, intercept, score)),
            Self::Square => scores.map(|math, score| math.multiply(score.clone(), score)),
            Self::Logit(margin) => {
                scores.map(|math, score| math.clamp(score, margin, 1.0 - margin));
                scores.map(logit);
            }
            Self::InverseBoxCox(lambda) => scores.map(|math, score| inverse_box_cox(math, lambda, score)),
            Self::InverseYeoJohnson(lambda) => scores.map(|math, score| inverse_yeo_johnson(math, lambda, score)),
        }
    }

    /// Whether every result lies between 0 and 1.
    pub(super) fn gives_probabilities(self) -> bool {
        matches!(self, Self::Sigmoid(_) | Self::Softmax | Self::Step)
    }
}

fn linear<A: Arithmetic>(math: &A, slope: f64, intercept: f64, score: A::Value) -> A::Value {
    let scaled = if slope == 1.0 { score } else { math.multiply(math.number(slope), score) };
    if intercept == 0.0 { scaled } else { math.add(scaled, math.number(intercept)) }
}

fn sigmoid<A: Arithmetic>(math: &A, slope: f64, score: A::Value) -> A::Value {
    let odds_against = math.exp(linear(math, -slope, 0.0, score));
    math.divide(math.number(1.0), math.add(math.number(1.0), odds_against))
}

/// The exponentials are relative to the largest, so that none overflows.
fn softmax<L: ScoreList + ?Sized>(scores: &mut L) {
    let largest = scores.largest();
    scores.map(|math, score| math.exp(math.subtract(score, largest.clone())));
    let total = scores.total();
    scores.map(|math, power| math.divide(power, total.clone()));
}

/// In this form nothing overflows.
fn softplus<A: Arithmetic>(math: &A, score: A::Value) -> A::Value {
    let magnitude = math.abs(score.clone());
    let positive_part = linear(math, 0.5, 0.0, math.add(score, magnitude.clone()));
    math.add(positive_part, math.ln_1p(math.exp(linear(math, -1.0, 0.0, magnitude))))
}

fn logit<A: Arithmetic>(math: &A, probability: A::Value) -> A::Value {
    math.ln(math.divide(probability.clone(), math.subtract(math.number(1.0), probability)))
}

/// A score beyond the transform's range, for which scikit-learn gives NaN, counts as the end of that range.
fn inverse_box_cox<A: Arithmetic>(math: &A, lambda: f64, score: A::Value) -> A::Value {
    if lambda.abs() < LEAST_LAMBDA {
        return math.exp(score);
    }
    let base = math.clamp(linear(math, lambda, 1.0, score), 1.0 / LARGEST_BASE, LARGEST_BASE);
    math.exp(math.divide(math.ln(base), math.number(lambda)))
}

/// Yeo–Johnson is one Box–Cox transform on each side of 0. The side that a score is not on gives 1.
fn inverse_yeo_johnson<A: Arithmetic>(math: &A, lambda: f64, score: A::Value) -> A::Value {
    let above_zero = math.clamp(score.clone(), 0.0, LARGEST_BASE);
    let below_zero = math.clamp(linear(math, -1.0, 0.0, score), 0.0, LARGEST_BASE);
    math.subtract(inverse_box_cox(math, lambda, above_zero), inverse_box_cox(math, 2.0 - lambda, below_zero))
}

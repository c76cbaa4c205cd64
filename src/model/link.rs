//! The functions that turn scores into probabilities or a value. Each formula is written here, once.

use serde::{Deserialize, Serialize};

/// One step from scores to probabilities or a value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Link {
    /// The score itself.
    Identity,
    /// 1 / (1 + exp(−slope · score)), of each score alone.
    Sigmoid(f64),
    /// The exponentials of the scores, scaled to sum to 1. It can only be a model's first link.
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

/// What a link is worked out in: doubles, the expressions of a program, or the terms of a query.
pub(crate) trait Arithmetic {
    type Value: Clone;

    fn number(&self, number: f64) -> Self::Value;
    fn add(&self, left: Self::Value, right: Self::Value) -> Self::Value;
    fn multiply(&self, left: Self::Value, right: Self::Value) -> Self::Value;
    fn divide(&self, left: Self::Value, right: Self::Value) -> Self::Value;
    fn abs(&self, value: Self::Value) -> Self::Value;
    fn exp(&self, power: Self::Value) -> Self::Value;
    /// ln(1 + value), for a value from 0 to 1.
    fn ln_1p(&self, value: Self::Value) -> Self::Value;
    fn one_if_positive(&self, value: Self::Value) -> Self::Value;
}

impl Link {
    /// The link of one score. Softmax needs all scores together, so its callers apply it first, and here it does nothing.
    pub(crate) fn apply<A: Arithmetic>(self, math: &A, score: A::Value) -> A::Value {
        let times = |factor: f64, value: A::Value| math.multiply(math.number(factor), value);
        match self {
            Self::Identity | Self::Softmax => score,
            Self::Sigmoid(slope) => {
                let odds_against = math.exp(times(-slope, score));
                math.divide(math.number(1.0), math.add(math.number(1.0), odds_against))
            }
            Self::Exp => math.exp(score),
            // In this form nothing overflows.
            Self::Softplus => {
                let magnitude = math.abs(score.clone());
                let positive_part = times(0.5, math.add(score, magnitude.clone()));
                math.add(positive_part, math.ln_1p(math.exp(times(-1.0, magnitude))))
            }
            Self::SignedSquare => math.multiply(score.clone(), math.abs(score)),
            Self::Step => math.one_if_positive(score),
        }
    }
}

/// The reference arithmetic. `libm` gives the same bits on every machine.
pub(super) struct Doubles;

impl Arithmetic for Doubles {
    type Value = f64;

    fn number(&self, number: f64) -> f64 {
        number
    }

    fn add(&self, left: f64, right: f64) -> f64 {
        left + right
    }

    fn multiply(&self, left: f64, right: f64) -> f64 {
        left * right
    }

    fn divide(&self, left: f64, right: f64) -> f64 {
        left / right
    }

    fn abs(&self, value: f64) -> f64 {
        value.abs()
    }

    fn exp(&self, power: f64) -> f64 {
        libm::exp(power)
    }

    fn ln_1p(&self, value: f64) -> f64 {
        libm::log1p(value)
    }

    fn one_if_positive(&self, value: f64) -> f64 {
        f64::from(value > 0.0)
    }
}

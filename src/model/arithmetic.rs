//! What the output's formulas are worked out in: doubles, the statements of a program, or the terms of a query.
//! Each formula is written once, against these two traits.

/// Operations on one number.
pub(crate) trait Arithmetic {
    type Value: Clone;

    fn number(&self, number: f64) -> Self::Value;
    fn add(&self, left: Self::Value, right: Self::Value) -> Self::Value;
    fn subtract(&self, left: Self::Value, right: Self::Value) -> Self::Value;
    fn multiply(&self, left: Self::Value, right: Self::Value) -> Self::Value;
    fn divide(&self, left: Self::Value, right: Self::Value) -> Self::Value;
    fn abs(&self, value: Self::Value) -> Self::Value;
    fn clamp(&self, value: Self::Value, least: f64, most: f64) -> Self::Value;
    fn exp(&self, power: Self::Value) -> Self::Value;
    /// The logarithm of a finite value above 0.
    fn ln(&self, value: Self::Value) -> Self::Value;
    /// ln(1 + value), for a value from 0 to 1.
    fn ln_1p(&self, value: Self::Value) -> Self::Value;
    fn one_if_positive(&self, value: Self::Value) -> Self::Value;
}

/// One row's scores, which are changed in place on their way to probabilities or a value.
pub(crate) trait ScoreList {
    type Value: Clone;
    type Math: Arithmetic<Value = Self::Value>;

    /// Replaces each value. `change` may use its argument several times.
    fn map(&mut self, change: impl Fn(&Self::Math, Self::Value) -> Self::Value);
    fn largest(&mut self) -> Self::Value;
    /// The values, added from first to last.
    fn total(&mut self) -> Self::Value;
}

/// The reference arithmetic. `libm` gives the same bits on every machine.
pub(crate) struct Doubles;

impl Arithmetic for Doubles {
    type Value = f64;

    fn number(&self, number: f64) -> f64 {
        number
    }

    fn add(&self, left: f64, right: f64) -> f64 {
        left + right
    }

    fn subtract(&self, left: f64, right: f64) -> f64 {
        left - right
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

    fn clamp(&self, value: f64, least: f64, most: f64) -> f64 {
        value.clamp(least, most)
    }

    fn exp(&self, power: f64) -> f64 {
        libm::exp(power)
    }

    fn ln(&self, value: f64) -> f64 {
        libm::log(value)
    }

    fn ln_1p(&self, value: f64) -> f64 {
        libm::log1p(value)
    }

    fn one_if_positive(&self, value: f64) -> f64 {
        f64::from(value > 0.0)
    }
}

impl ScoreList for [f64] {
    type Value = f64;
    type Math = Doubles;

    #[inline]
    fn map(&mut self, change: impl Fn(&Doubles, f64) -> f64) {
        for value in self {
            *value = change(&Doubles, *value);
        }
    }

    fn largest(&mut self) -> f64 {
        self.iter().copied().fold(f64::MIN, f64::max)
    }

    fn total(&mut self) -> f64 {
        self.iter().sum()
    }
}

//! C4.5's comparisons, which treat numbers within ε of each other as equal.

pub(crate) const EPSILON: f64 = 1e-6;

#[inline]
pub(crate) fn above(a: f64, b: f64) -> bool {
    a - b > EPSILON
}

#[inline]
pub(crate) fn at_least(a: f64, b: f64) -> bool {
    a - b > -EPSILON
}

#[inline]
pub(crate) fn near(a: f64, b: f64) -> bool {
    (a - b).abs() < EPSILON
}

//! Gauss–Legendre quadrature: a weighted sum of n values that is the integral of any polynomial of degree below 2n.

use std::f64::consts::PI;

/// Newton's method doubles the right digits with each step, and the first guess has two.
const NEWTON_STEPS: usize = 6;

/// One term of the sum.
#[derive(Clone, Copy, Default)]
pub(crate) struct QuadraturePoint {
    pub place: f64,
    pub weight: f64,
}

/// The points for an integral from 0 to 1, in rising order.
pub(crate) fn gauss_legendre(count: usize) -> Vec<QuadraturePoint> {
    let point = |index: usize| {
        let mut root = libm::cos(PI * (index as f64 + 0.75) / (count as f64 + 0.5));
        for _ in 0..NEWTON_STEPS {
            let (value, slope) = legendre(count, root);
            root -= value / slope;
        }
        let (_, slope) = legendre(count, root);
        QuadraturePoint { place: (1.0 - root) / 2.0, weight: 1.0 / ((1.0 - root * root) * slope * slope) }
    };
    (0..count).map(point).collect()
}

/// The value and the slope of a Legendre polynomial.
fn legendre(degree: usize, x: f64) -> (f64, f64) {
    let mut lower = 1.0;
    let mut value = x;
    for n in (2..=degree).map(|n| n as f64) {
        let next = ((2.0 * n - 1.0) * x * value - (n - 1.0) * lower) / n;
        lower = value;
        value = next;
    }
    (value, degree as f64 * (x * value - lower) / (x * x - 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_integrates_its_highest_power() {
        for count in [1, 2, 3, 8, 41, 400] {
            let degree = 2 * count - 1;
            let sum: f64 =
                gauss_legendre(count).iter().map(|point| point.weight * point.place.powi(degree as i32)).sum();
            assert!((sum * (degree + 1) as f64 - 1.0).abs() < 1e-11, "{count}");
        }
    }
}

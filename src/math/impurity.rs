//! Entropy and Gini impurity, in a form that can be updated a row at a time.
//!
//! The impurity of some rows, times their weight, is `cost(weight, Σ term(weight of a class))`.

use super::EPSILON;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Impurity {
    Entropy,
    Gini,
}

impl Impurity {
    #[inline]
    pub fn term(self, weight: f64) -> f64 {
        match self {
            Self::Entropy => n_log_n(weight),
            Self::Gini => weight * weight,
        }
    }

    #[inline]
    pub fn cost(self, weight: f64, terms: f64) -> f64 {
        match self {
            Self::Entropy => n_log_n(weight) - terms,
            Self::Gini if weight < EPSILON => 0.0,
            Self::Gini => weight - terms / weight,
        }
    }

    pub fn of(self, weights: impl Iterator<Item = f64>) -> f64 {
        let (weight, terms) =
            weights.fold((0.0, 0.0), |(sum, terms), weight| (sum + weight, terms + self.term(weight)));
        self.cost(weight, terms)
    }
}

/// x·log₂x, and 0 below ε. Plain arithmetic with no branch, table or fused step, so it vectorises
/// and gives the same bits on every machine. It is within a few units in the last place.
#[inline(always)]
pub(crate) fn n_log_n(x: f64) -> f64 {
    const ROOT_HALF: u64 = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    const ONE: u64 = 1f64.to_bits();
    const SHIFT: f64 = (1u64 << 52) as f64;
    // x = m·2ᵉ with m between √½ and √2, and ln m = 2·atanh((m − 1) / (m + 1)).
    let bits = x.to_bits().wrapping_add(ONE - ROOT_HALF);
    let exponent = f64::from_bits(SHIFT.to_bits() | bits >> 52) - (SHIFT + 1023.0);
    let m = f64::from_bits((bits & ((1 << 52) - 1)) + ROOT_HALF);
    let s = (m - 1.0) / (m + 1.0);
    let z = s * s;
    let z2 = z * z;
    let z4 = z * z * (z * z);
    let low = (1.0 + z * (1.0 / 3.0)) + z2 * (1.0 / 5.0 + z * (1.0 / 7.0));
    let high = (1.0 / 9.0 + z * (1.0 / 11.0)) + z2 * (1.0 / 13.0 + z * (1.0 / 15.0)) + z4 * (1.0 / 17.0);
    let value = x * (exponent + s * (2.0 * std::f64::consts::LOG2_E) * (low + z4 * high));
    if x < EPSILON { 0.0 } else { value }
}

/// Sets each `left[i]` to `n_log_n(left[i]) + n_log_n(right[i])`, with the widest vectors at hand.
pub(crate) fn add_n_log_n(left: &mut [f64], right: &[f64]) {
    super::with_widest_vectors(
        #[inline(always)]
        || {
            for (left, &right) in left.iter_mut().zip(right) {
                *left = n_log_n(*left) + n_log_n(right);
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn n_log_n_is_accurate_and_the_same_in_vectors() {
        let values: Vec<f64> = (0..5000).map(|step| 1e-5 * 1.007f64.powi(step)).collect();
        let mut sums = values.clone();
        add_n_log_n(&mut sums, &vec![0.0; values.len()]);
        for (&x, sum) in values.iter().zip(sums) {
            assert!((n_log_n(x) - x * x.log2()).abs() <= 1e-15 * x * x.log2().abs().max(1.0), "{x}");
            assert_eq!(sum, n_log_n(x));
        }
        assert_eq!([0.0, -1e-12, 1.0, 8.0].map(n_log_n), [0.0, 0.0, 0.0, 24.0]);
    }
}

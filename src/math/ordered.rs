//! Floats as whole numbers that rise as the floats do. Both zeros have the same key.

/// The key of 0. Negative numbers lie below it.
const ZERO_KEY: u64 = 1 << 63;

pub(crate) fn ordered_key(value: f64) -> u64 {
    let magnitude = value.abs().to_bits();
    if value < 0.0 { ZERO_KEY - magnitude } else { ZERO_KEY + magnitude }
}

pub(crate) fn from_ordered_key(key: u64) -> f64 {
    let magnitude = f64::from_bits(key.abs_diff(ZERO_KEY));
    if key < ZERO_KEY { -magnitude } else { magnitude }
}

/// The largest double for which a condition holds. It must hold for −∞, and for nothing above a number where it fails.
pub(crate) fn last_double_where(holds: impl Fn(f64) -> bool) -> f64 {
    let mut low = ordered_key(f64::NEG_INFINITY);
    let mut high = ordered_key(f64::INFINITY) + 1;
    while low + 1 < high {
        let middle = low.midpoint(high);
        if holds(from_ordered_key(middle)) {
            low = middle;
        } else {
            high = middle;
        }
    }
    from_ordered_key(low)
}

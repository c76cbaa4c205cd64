//! Numbers as 32-bit keys that rise as they do, so that code can compare them without floating point.
//!
//! The key 0 means missing.

use crate::model::FeatureInput;
use crate::options::Number;

/// The key of the number 0, for a float.
pub(crate) const ZERO_KEY: u32 = 1 << 31;

/// The key of a value that the type holds. A double keeps its high 32 bits, with the last one set if any are lost.
pub(crate) fn key(input: &FeatureInput, value: f64) -> u32 {
    let magnitude = match input.number.largest_integer() {
        Some(largest) => return (input.stored(value) + largest + 1.0) as u32,
        None if input.number == Number::F32 => (value.abs() as f32).to_bits(),
        None => (value.abs().to_bits() >> 32) as u32 | u32::from(value.to_bits() as u32 != 0),
    };
    if value < 0.0 { ZERO_KEY - magnitude } else { ZERO_KEY + magnitude }
}

/// The threshold that just the values with at most this key pass, if there is one.
pub(crate) fn threshold_of_key(input: &FeatureInput, key: u32) -> Option<f64> {
    let magnitude = match input.number.largest_integer() {
        Some(largest) => return Some(input.in_data_units(f64::from(key) - largest - 1.0)),
        None if input.number == Number::F32 => f32::from_bits(key.abs_diff(ZERO_KEY)).into(),
        None if key % 2 == 1 => return None,
        None => f64::from_bits(u64::from(key.abs_diff(ZERO_KEY)) << 32),
    };
    Some(if key < ZERO_KEY { -magnitude } else { magnitude })
}

/// The key that just the values up to `threshold` reach, if there is one.
pub(super) fn key_of_threshold(input: &FeatureInput, threshold: f64) -> Option<u32> {
    let key = key(input, threshold);
    (threshold_of_key(input, key) == Some(threshold)).then_some(key)
}

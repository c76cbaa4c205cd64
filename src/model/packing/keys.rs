//! Numbers as 32-bit keys that rise as they do, so that code can compare them without floating point.
//!
//! The key 0 means missing. The C and Rust back ends compute the same keys.

use crate::model::Numbers;
use crate::options::Number;

const ZERO: u32 = 1 << 31;

impl Numbers {
    /// The key of a value that the type holds. A double keeps its high 32 bits, with the last one set if any are lost.
    pub fn key(&self, feature: usize, value: f64) -> u32 {
        let size = match self.kind.largest_integer() {
            Some(largest) => return (self.stored(feature, value) + largest + 1.0) as u32,
            None if self.kind == Number::F32 => (value.abs() as f32).to_bits(),
            None => (value.abs().to_bits() >> 32) as u32 | u32::from(value.to_bits() as u32 != 0),
        };
        if value < 0.0 { ZERO - size } else { ZERO + size }
    }

    /// The threshold that just the values with at most this key pass, if there is one.
    pub fn threshold_of_key(&self, feature: usize, key: u32) -> Option<f64> {
        let size = match self.kind.largest_integer() {
            Some(largest) => return Some(self.in_data_units(feature, f64::from(key) - largest - 1.0)),
            None if self.kind == Number::F32 => f32::from_bits(key.abs_diff(ZERO)).into(),
            None if key % 2 == 1 => return None,
            None => f64::from_bits(u64::from(key.abs_diff(ZERO)) << 32),
        };
        Some(if key < ZERO { -size } else { size })
    }
}

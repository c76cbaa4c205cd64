//! The values that a model's number type can hold, and the rounding onto them.
//!
//! Trees and tables stay in the data's own units. Only generated code holds scaled integers.

use serde::{Deserialize, Serialize};

use super::Test;
use crate::options::Number;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Numbers {
    #[serde(rename = "type")]
    pub kind: Number,
    /// For an integer type, the power of ten that each feature is multiplied by.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exponents: Vec<i32>,
    /// The features, in rising order, in which a value within `ZERO_WIDTH` of 0 is missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub zero_is_missing: Vec<usize>,
    /// The nominal features, in rising order, whose last label stands for every value but the other labels and NaN.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub last_label_is_other: Vec<usize>,
}

/// What LightGBM takes for 0.
pub(crate) const ZERO_WIDTH: f64 = 1e-35f32 as f64;

/// The double nearest to 10ⁿ, as a compiler reads the literal.
pub(crate) fn power_of_ten(exponent: i32) -> f64 {
    // Products and quotients of exact powers round once, like the literal.
    let exact = |exponent: u32| (0..exponent).fold(1.0, |power, _| power * 10.0);
    if exponent < 0 { 1.0 / exact(exponent.unsigned_abs()) } else { exact(exponent.unsigned_abs()) }
}

/// The one of `count` labels that a value in a row stands for, or `None` if it is missing.
/// Where the labels are a library's codes, a fraction is dropped as the library drops it.
#[inline]
pub(crate) fn label_of(value: f64, count: usize, last_is_other: impl FnOnce() -> bool) -> Option<usize> {
    let is_in_range = value >= 0.0 && value < count as f64;
    if is_in_range && value.fract() == 0.0 {
        return Some(value as usize);
    }
    if value.is_nan() || !last_is_other() {
        return None;
    }
    Some(if is_in_range { value as usize } else { count - 1 })
}

impl Number {
    /// The largest value of an integer type. Its negation is the least; one below that is "missing".
    pub(crate) fn largest_integer(self) -> Option<f64> {
        match self {
            Self::F64 | Self::F32 => None,
            Self::I32 => Some(f64::from(i32::MAX)),
            Self::I16 => Some(f64::from(i16::MAX)),
        }
    }
}

impl Numbers {
    /// Powers of ten are exact doubles up to here.
    pub const MAX_EXPONENT: i32 = 22;

    pub fn has_other_label(&self, feature: usize) -> bool {
        self.last_label_is_other.binary_search(&feature).is_ok()
    }

    pub fn exponent(&self, feature: usize) -> i32 {
        self.exponents.get(feature).copied().unwrap_or(0)
    }

    /// What the generated `from_row` stores for a numeric value; NaN stays NaN.
    #[inline]
    pub fn stored(&self, feature: usize, value: f64) -> f64 {
        match self.kind.largest_integer() {
            Some(most) => (value * power_of_ten(self.exponent(feature))).round().clamp(-most, most) + 0.0,
            None if self.kind == Number::F32 => f64::from(value as f32),
            None => value,
        }
    }

    /// A stored value in the data's own units.
    pub fn in_data_units(&self, feature: usize, stored: f64) -> f64 {
        match self.exponent(feature) {
            exponent @ 1.. => stored / power_of_ten(exponent),
            exponent => stored * power_of_ten(-exponent),
        }
    }

    /// The nearest value that the type holds.
    #[inline]
    pub fn round(&self, feature: usize, value: f64) -> f64 {
        if self.kind == Number::F64 { value } else { self.in_data_units(feature, self.stored(feature, value)) }
    }

    pub fn is_zero_missing(&self, feature: usize) -> bool {
        self.zero_is_missing.binary_search(&feature).is_ok()
    }

    /// What a test sees of a raw value.
    #[inline]
    pub fn tested(&self, feature: usize, value: f64) -> f64 {
        if value.abs() <= ZERO_WIDTH && self.is_zero_missing(feature) { f64::NAN } else { self.round(feature, value) }
    }

    /// The largest raw value that takes the first branch of a threshold once it is rounded.
    pub fn last_of_first_branch(&self, feature: usize, test: &Test) -> f64 {
        // Flipping the low bits of a negative double gives integers that rise as the doubles do, and back.
        let flipped = |bits: i64| bits ^ (bits >> 63 & i64::MAX);
        let value = |key: i64| f64::from_bits(flipped(key) as u64);
        let [mut low, mut high] = [f64::NEG_INFINITY, f64::INFINITY].map(|end| flipped(end.to_bits() as i64));
        high += 1;
        while low + 1 < high {
            let middle = low.midpoint(high);
            *(if test.branch(self.round(feature, value(middle))) == Some(0) { &mut low } else { &mut high }) = middle;
        }
        value(low)
    }

    /// The next value above (`direction` 1) or below (-1) one that the type holds.
    pub fn step(&self, feature: usize, value: f64, direction: i8) -> f64 {
        match (self.kind, direction > 0) {
            (Number::F64, true) => value.next_up(),
            (Number::F64, false) => value.next_down(),
            (Number::F32, true) => f64::from((value as f32).next_up()),
            (Number::F32, false) => f64::from((value as f32).next_down()),
            _ => self.in_data_units(feature, self.stored(feature, value) + f64::from(direction)),
        }
    }

    /// The largest value that the type holds and that is at most `value`.
    pub fn round_down(&self, feature: usize, value: f64) -> f64 {
        let rounded = self.round(feature, value);
        if rounded > value { self.step(feature, rounded, -1) } else { rounded }
    }

    /// The shortest text that reads back as a value that the type holds.
    pub fn text(&self, value: f64) -> String {
        let text = if self.kind == Number::F32 { format!("{:?}", value as f32) } else { format!("{value:?}") };
        text.strip_suffix(".0").map_or_else(|| text.clone(), str::to_owned)
    }
}

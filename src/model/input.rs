//! From the raw value that a caller passes for a feature to the value that the splits see.
//!
//! Trees and tables stay in the data's own units. Only generated code holds scaled integers.

use serde::{Deserialize, Serialize};

use crate::data::Unlisted;
use crate::math::power_of_ten;
use crate::options::Number;

/// How a model takes in one feature. The default takes a double as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct FeatureInput {
    /// The type that values are rounded to. It is the same for all features of a model.
    pub number: Number,
    /// For an integer type, the power of ten that values are multiplied by.
    pub exponent: i32,
    pub missing_marker: Option<MissingMarker>,
    /// With a marker: a number that NaN stands for, so that only the marked numbers take the default branches.
    pub fill: Option<f64>,
    pub unlisted: Unlisted,
}

/// Numbers that mean "missing", besides NaN: those from `least` to `most`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MissingMarker {
    pub least: f64,
    pub most: f64,
}

impl MissingMarker {
    /// What LightGBM takes for 0.
    pub const ZERO: Self = Self { least: -1e-35f32 as f64, most: 1e-35f32 as f64 };

    #[inline]
    pub fn contains(self, value: f64) -> bool {
        self.least <= value && value <= self.most
    }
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

    /// The shortest text that reads back as a value that the type holds.
    pub(crate) fn text(self, value: f64) -> String {
        let text = if self == Self::F32 { format!("{:?}", value as f32) } else { format!("{value:?}") };
        text.strip_suffix(".0").unwrap_or(&text).to_owned()
    }
}

impl FeatureInput {
    pub fn of_type(number: Number) -> Self {
        Self { number, ..Self::default() }
    }

    /// What a split sees of a raw number: NaN if it is missing.
    #[inline]
    pub fn tested(&self, value: f64) -> f64 {
        let Some(marker) = self.missing_marker else { return self.round(value) };
        let value = self.fill.filter(|_| value.is_nan()).unwrap_or(value);
        if marker.contains(value) { f64::NAN } else { self.round(value) }
    }

    /// The one of `count` categories that a raw value stands for, or `None` if it is missing.
    /// Where the categories are a library's codes, a fraction is dropped as the library drops it.
    #[inline]
    pub fn category(&self, value: f64, count: usize) -> Option<usize> {
        let is_in_range = value >= 0.0 && value < count as f64;
        let has_codes = self.unlisted == Unlisted::OtherCode;
        if is_in_range && (value.fract() == 0.0 || has_codes) {
            Some(value as usize)
        } else if has_codes && !value.is_nan() {
            Some(count - 1)
        } else {
            None
        }
    }

    /// What the generated `from_row` stores for a number; NaN stays NaN.
    #[inline]
    pub fn stored(&self, value: f64) -> f64 {
        match self.number.largest_integer() {
            // Adding 0 turns −0 into 0.
            Some(most) => (value * power_of_ten(self.exponent)).round().clamp(-most, most) + 0.0,
            None if self.number == Number::F32 => f64::from(value as f32),
            None => value,
        }
    }

    /// A stored value in the data's own units.
    pub fn in_data_units(&self, stored: f64) -> f64 {
        if self.exponent > 0 { stored / power_of_ten(self.exponent) } else { stored * power_of_ten(-self.exponent) }
    }

    /// The nearest value that the type holds.
    #[inline]
    pub fn round(&self, value: f64) -> f64 {
        if self.number == Number::F64 { value } else { self.in_data_units(self.stored(value)) }
    }

    /// The largest value that the type holds and that is at most `value`.
    pub fn round_down(&self, value: f64) -> f64 {
        let rounded = self.round(value);
        if rounded > value { self.next_down(rounded) } else { rounded }
    }

    /// The next value above one that the type holds.
    pub fn next_up(&self, value: f64) -> f64 {
        match self.number {
            Number::F64 => value.next_up(),
            Number::F32 => f64::from((value as f32).next_up()),
            Number::I32 | Number::I16 => self.in_data_units(self.stored(value) + 1.0),
        }
    }

    /// The next value below one that the type holds.
    pub fn next_down(&self, value: f64) -> f64 {
        match self.number {
            Number::F64 => value.next_down(),
            Number::F32 => f64::from((value as f32).next_down()),
            Number::I32 | Number::I16 => self.in_data_units(self.stored(value) - 1.0),
        }
    }
}

//! The target of a regression, in units of its standard deviation.

use crate::data::Table;
use crate::math::{MAX_EXACT_EXPONENT, power_of_ten};

/// A table's values with a mean of 0 and a standard deviation of 1, so that one set of defaults serves any unit.
pub(super) struct Standardised {
    pub values: Vec<f64>,
    pub mean: f64,
    pub deviation: f64,
}

impl Standardised {
    pub fn of(table: &Table) -> Self {
        let mean = table.mean_value().unwrap_or(0.0);
        let total: f64 = (0..table.row_count()).map(|row| table.weight(row)).sum();
        let squares =
            table.values.iter().enumerate().map(|(row, value)| table.weight(row) / total * (value - mean).powi(2));
        let variance = squares.sum::<f64>();
        let deviation = if variance > 0.0 { variance.sqrt() } else { 1.0 };
        Self { values: table.values.iter().map(|value| (value - mean) / deviation).collect(), mean, deviation }
    }
}

/// A value without the digits that are far below the standard deviation of its column.
pub(super) fn tidied(value: f64, deviation: f64) -> f64 {
    /// How many digits are kept after the standard deviation's first.
    const DIGITS: i32 = 6;
    /// Whole numbers up to here are exact in a double, with room to spare.
    const LARGEST_WHOLE: f64 = 1e15;
    let decimals = DIGITS - libm::log10(deviation).floor() as i32;
    let scaled = (value * power_of_ten(decimals)).round();
    match decimals {
        _ if decimals.abs() > MAX_EXACT_EXPONENT || scaled.abs() > LARGEST_WHOLE => value,
        0.. => scaled / power_of_ten(decimals) + 0.0,
        _ => scaled * power_of_ten(-decimals) + 0.0,
    }
}

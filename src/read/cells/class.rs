//! Whether a column holds labels that a tree can predict.

use super::categories::Distinct;
use super::{FEW_CODES, TextColumn, looks_like_number};

impl TextColumn<'_> {
    /// What the column is, if it is not labels or codes.
    pub(in crate::read) fn unfit_as_class(&self) -> Option<&'static str> {
        let distinct = self.distinct();
        if matches!(self.guess_dates(), Ok(Some(_))) {
            return Some("a date");
        }
        let is_measured = match self.numbers() {
            Ok(values) => distinct.hardly_repeats() || !are_codes(&values, distinct.present().count()),
            Err(_) => is_nearly_all_fractions(&distinct),
        };
        if is_measured { Some("numeric") } else { distinct.hardly_repeats().then_some("text that hardly ever repeats") }
    }
}

/// Codes are whole. Dozens of them are believable only if they count from 0 or 1.
fn are_codes(values: &[f64], distinct: usize) -> bool {
    let values = || values.iter().copied().filter(|value| !value.is_nan());
    let counts_up =
        values().fold(f64::MAX, f64::min).abs() <= 1.0 && values().fold(0.0, f64::max) < 2.0 * distinct as f64;
    values().all(|value| value.fract() == 0.0) && (distinct <= 3 * FEW_CODES || counts_up)
}

/// Measurements with a word or two among them.
fn is_nearly_all_fractions(distinct: &Distinct) -> bool {
    let (numbers, words): (Vec<_>, Vec<_>) = distinct.present().partition(|entry| looks_like_number(entry.text));
    numbers.len() > FEW_CODES * words.len().max(1) && numbers.iter().any(|entry| entry.text.contains(['.', ',']))
}

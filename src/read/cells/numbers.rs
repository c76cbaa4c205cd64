//! Numbers as ARFF, programs and people write them.

use super::{Fault, TextColumn};
use crate::data::boolean_number;
use crate::error::{Error, Result, quoted};
use crate::options::DecimalMark::{self, Comma, Point};
use crate::read::sheet::Stored;

/// The value and length of a plain decimal of at most 15 digits at the start of `bytes`.
/// Both its digits and its power of ten are exact doubles, so one division rounds correctly.
#[inline]
pub(in crate::read) fn short_decimal(bytes: &[u8]) -> Option<(f64, usize)> {
    const POWERS: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let negative = *bytes.first()? == b'-';
    let mut at = usize::from(negative);
    let mut digits = 0u64;
    let mut take_digits = |at: &mut usize| {
        let start = *at;
        while let Some(digit @ b'0'..=b'9') = bytes.get(*at) {
            digits = digits.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            *at += 1;
        }
        *at - start
    };
    let whole = take_digits(&mut at);
    let mut fraction = 0;
    if bytes.get(at) == Some(&b'.') {
        at += 1;
        fraction = take_digits(&mut at);
    }
    if !(1..=15).contains(&(whole + fraction)) {
        return None;
    }
    let size = digits as i64 as f64 / POWERS[fraction];
    // Adding 0 turns -0 into 0.
    Some((f64::from_bits(size.to_bits() | u64::from(negative) << 63) + 0.0, at))
}

pub(in crate::read) fn infinite(column: &str) -> Error {
    Error::data(format!("a value in column {} is infinite", quoted(column)))
        .help("write a finite number, or name it with `--na` if it means missing")
}

/// A number as Java reads it.
pub(in crate::read) fn arff_number(text: &str, column: &str) -> Result<f64> {
    let text = text.trim();
    if matches!(text, "NA" | "NaN" | "nan") {
        return Ok(f64::NAN);
    }
    let bare = text
        .strip_suffix(['d', 'D', 'f', 'F'])
        .filter(|bare| bare.ends_with(|c: char| c.is_ascii_digit() || c == '.'))
        .unwrap_or(text);
    match bare.parse::<f64>().ok().filter(|value| !value.is_nan()).or_else(|| hexadecimal(bare)) {
        Some(value) => Ok(value + 0.0),
        None => Err(Error::data(format!("expected a number in column {}, but found {}", quoted(column), quoted(text)))
            .help("correct it, or write `?` for a missing value")),
    }
}

/// `0x1.8p3`
fn hexadecimal(text: &str) -> Option<f64> {
    let text = text.to_ascii_lowercase();
    let (digits, exponent) = text.strip_prefix(['+', '-']).unwrap_or(&text).strip_prefix("0x")?.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if digits.contains('+') {
        return None;
    }
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let size = libm::ldexp(digits as f64, exponent.parse::<i32>().ok()?.checked_sub(4 * fraction.len() as i32)?);
    Some(if text.starts_with('-') { -size } else { size })
}

pub(in crate::read) fn check_weight(weight: f64) -> Result<()> {
    if weight == 0.0 || (1e-100..=1e100).contains(&weight) {
        return Ok(());
    }
    Err(Error::data("a row's weight must be a number that is not negative")
        .help("give it a weight of 0, or from 1e-100 to 1e100"))
}

/// A number as a spreadsheet shows it: `-1,234.5`, `1 234,5`, `$12`, `(3.5)`, `45%`, `1e-3`.
#[inline]
pub(super) fn parse(cell: &str, mark: DecimalMark) -> Option<f64> {
    match short_decimal(cell.as_bytes()) {
        Some((value, length)) if length == cell.len() && (mark == Point || !cell.contains('.')) => Some(value),
        _ => parse_dressed(cell, mark),
    }
}

fn parse_dressed(cell: &str, mark: DecimalMark) -> Option<f64> {
    let is_dressing = |c: char| matches!(c, '$' | '€' | '£' | '¥' | '₹' | '₽') || c.is_whitespace();
    if !cell.bytes().any(|byte| byte.is_ascii_digit()) {
        return cell.parse().ok().filter(|value: &f64| value.is_infinite());
    }
    let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let text = bracketed.unwrap_or(cell).trim_matches(is_dressing);
    let negative = bracketed.is_some() || text.starts_with(['-', '−']);
    let text = text.strip_prefix(['-', '−', '+']).unwrap_or(text).trim_start_matches(is_dressing);
    let (text, shift) = text.strip_suffix('%').map_or((text, 0), |text| (text.trim_end(), -2));
    let (text, exponent) = match text.split_once(['e', 'E']) {
        Some((text, exponent)) => (text, exponent.parse::<i32>().ok()?),
        None => (text, 0),
    };
    let (decimal, thousands) = if mark == Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let groups: Vec<_> = whole.split([thousands, ' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}']).collect();
    let well_grouped = match groups[..] {
        // India groups by twos above the thousands.
        [first, ref middle @ .., last] => {
            let even = [2, 3].iter().any(|&size| first.len() <= size && middle.iter().all(|group| group.len() == size));
            !first.is_empty() && !first.starts_with('0') && even && last.len() == 3
        }
        _ => true,
    };
    if !well_grouped || !groups.iter().chain([&fraction]).all(|part| part.bytes().all(|byte| byte.is_ascii_digit())) {
        return None;
    }
    let sign = if negative { "-" } else { "" };
    fast_float2::parse(format!("{sign}{}.{fraction}e{}", groups.concat(), exponent.saturating_add(shift))).ok()
}

pub(in crate::read) fn looks_like_number(cell: &str) -> bool {
    parse(cell, Point).or_else(|| parse(cell, Comma)).is_some()
}

impl TextColumn<'_> {
    /// Every cell as a number.
    pub(in crate::read) fn numbers(&self) -> Result<Vec<f64>, Fault> {
        self.numbers_or(|_| None)
    }

    /// The same for a model's numeric feature, in which a boolean is 0 or 1.
    pub(in crate::read) fn numbers_and_booleans(&self) -> Result<Vec<f64>, Fault> {
        self.numbers_or(boolean_number)
    }

    fn numbers_or(&self, number_of_word: impl Fn(&str) -> Option<f64>) -> Result<Vec<f64>, Fault> {
        let mark = self.decimal_mark()?;
        let name = quoted(self.name);
        let has_percent =
            self.cells.contains("%") && self.present().any(|(_, cell)| cell.ends_with('%') && looks_like_number(cell));
        let unlike = |what: String, cell: &str| {
            Error::data(format!("column {name} has {what}, but {} does not", quoted(cell)))
                .help("write every number in the column the same way")
        };
        let number = |cell: &str, stored: Stored| match stored {
            Stored::Number(value) | Stored::Time(value) => Some(value),
            _ => parse(cell, mark).or_else(|| number_of_word(cell)),
        };
        self.convert(|cell, stored| match number(cell, stored) {
            Some(value) if self.markers.is_given_number(value) => Ok(f64::NAN),
            Some(value) if has_percent && value != 0.0 && stored == Stored::Text && !cell.contains('%') => {
                Err(unlike("percent signs".to_owned(), cell))
            }
            Some(value) => Ok(value + 0.0),
            None if looks_like_number(cell) => Err(unlike(format!("a decimal {mark}"), cell)),
            None => Err(Error::data(format!("expected a number in column {name}, but found {}", quoted(cell))).help(
                "correct it; or name it with `--na` if it means missing; or train with `--nominal` for categories",
            )),
        })
    }
}

//! The spellings of a missing value.

use super::Cells;
use crate::data::{MARKERS_AS_SPELT, MARKERS_IN_ANY_CASE};

#[derive(Clone, Default)]
pub(in crate::read) struct MissingSpellings {
    given: Vec<String>,
    /// The given markers that are numbers, so that `-999` also covers `-999.0`.
    numbers: Vec<f64>,
    usual: bool,
    /// Some column has `NA` where it cannot be a code.
    file_uses_na: bool,
}

impl MissingSpellings {
    /// An empty cell, the `given` spellings and, unless `only_given`, the usual ones.
    pub fn new(given: &[String], only_given: bool) -> Self {
        let numbers = given.iter().filter_map(|marker| marker.parse().ok()).collect();
        Self { given: given.to_vec(), numbers, usual: !only_given, file_uses_na: false }
    }

    pub fn has_given(&self) -> bool {
        !self.given.is_empty()
    }

    pub fn is_given(&self, cell: &str) -> bool {
        self.given.iter().any(|marker| marker == cell)
    }

    /// Which of `NA` and `na` is a category beside these other categories, rather than a missing value.
    pub fn code_among<'a>(&self, categories: impl Iterator<Item = &'a str> + Clone) -> Option<&'static str> {
        categories.clone().next()?;
        let are_pairs = |is_letter: fn(&u8) -> bool| {
            categories.clone().all(|category| category.len() == 2 && category.as_bytes().iter().all(is_letter))
        };
        // Namibia among countries, whatever else the file does; North America among regions, unless it says otherwise.
        let code = if are_pairs(u8::is_ascii_uppercase) || (!self.file_uses_na && categories.clone().all(is_code)) {
            Some("NA")
        } else {
            are_pairs(u8::is_ascii_lowercase).then_some("na")
        };
        code.filter(|code| self.usual && !self.is_given(code))
    }

    /// Takes note of a column that has `NA` beside numbers or ordinary words.
    pub fn learn_from(&mut self, cells: &Cells) {
        let is_plain = |cell: &str| !self.is_missing(cell) && !is_code(cell);
        self.file_uses_na = self.file_uses_na
            || (cells.contains("NA") && cells.iter().any(|cell| cell == "NA") && cells.iter().any(is_plain));
    }

    #[inline]
    pub fn is_given_number(&self, value: f64) -> bool {
        self.numbers.contains(&value)
    }

    #[inline(always)]
    pub fn is_missing(&self, cell: &str) -> bool {
        match cell.as_bytes() {
            [] => true,
            [b'?' | b'N' | b'n' | b'#' | b'<', ..] if self.usual && is_usual(cell) => true,
            _ => self.is_given(cell),
        }
    }
}

/// A short word in capitals, such as `EMEA`, but not a truth value.
fn is_code(category: &str) -> bool {
    (2..=6).contains(&category.len())
        && category.bytes().all(|byte| byte.is_ascii_uppercase())
        && !matches!(category, "TRUE" | "FALSE" | "YES")
}

fn is_usual(cell: &str) -> bool {
    MARKERS_AS_SPELT.contains(&cell) || MARKERS_IN_ANY_CASE.iter().any(|marker| cell.eq_ignore_ascii_case(marker))
}

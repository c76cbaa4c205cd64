//! The spellings of a missing value.

#[derive(Clone, Default)]
pub(in crate::read) struct Markers {
    given: Vec<String>,
    /// The given markers that are numbers, so that `-999` also covers `-999.0`.
    numbers: Vec<f64>,
    usual: bool,
}

impl Markers {
    /// An empty cell, the `given` spellings and, unless `only_given`, the usual ones.
    pub fn new(given: &[String], only_given: bool) -> Self {
        let numbers = given.iter().filter_map(|marker| marker.parse().ok()).collect();
        Self { given: given.to_vec(), numbers, usual: !only_given }
    }

    pub fn has_given(&self) -> bool {
        !self.given.is_empty()
    }

    pub fn is_given(&self, cell: &str) -> bool {
        self.given.iter().any(|marker| marker == cell)
    }

    #[inline]
    pub fn is_given_number(&self, value: f64) -> bool {
        self.numbers.contains(&value)
    }

    #[inline]
    pub fn is_missing(&self, cell: &str) -> bool {
        match cell.as_bytes() {
            [] => true,
            [b'?' | b'N' | b'n' | b'#' | b'<', ..] if self.usual && is_usual(cell) => true,
            _ => self.is_given(cell),
        }
    }
}

fn is_usual(cell: &str) -> bool {
    // `Na` is sodium and `Nan` a name, so those two are not matched in every letter case.
    matches!(cell, "?" | "NA" | "na" | "NaN" | "nan" | "NAN" | "<NA>" | "NaT")
        || ["n/a", "#n/a", "null"].iter().any(|marker| cell.eq_ignore_ascii_case(marker))
}

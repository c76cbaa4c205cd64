//! What a sheet knows beyond the text of its cells: their types, and the numbers of its rows.
#![cfg_attr(not(feature = "workbooks"), allow(dead_code))]

/// What a cell holds. Only text is ever guessed at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stored {
    Text,
    Number(f64),
    /// Milliseconds since 1970.
    Date(f64),
    /// A time of day or a duration, in milliseconds.
    Time(f64),
    /// A formula's error, such as `#VALUE!`.
    Error,
    /// A formula that was saved without its value.
    Unsaved,
    /// Covered by a merged cell that starts further left.
    Covered,
}

#[derive(Default)]
pub(super) struct Sheet {
    pub rows: Vec<SheetRow>,
    /// The column and contents of each cell that is not text, row after row.
    pub typed: Vec<(usize, Stored)>,
}

pub(super) struct SheetRow {
    /// The number that a spreadsheet shows beside it.
    pub number: usize,
    /// Where it starts in the source's text, and in `typed`.
    pub start: usize,
    pub first_typed: usize,
}

impl Sheet {
    /// The index of the row that holds a byte of the text.
    pub fn row_at(&self, byte: usize) -> usize {
        self.rows.partition_point(|row| row.start <= byte).saturating_sub(1)
    }

    pub fn typed_in(&self, row: usize) -> &[(usize, Stored)] {
        &self.typed
            [self.rows[row].first_typed..self.rows.get(row + 1).map_or(self.typed.len(), |next| next.first_typed)]
    }
}

//! A table's values, in the narrowest type that holds them.

use super::ir::{Expr, Scalar, TableName};

pub(crate) struct Array {
    pub table: TableName,
    pub doc: &'static str,
    pub stored_as: Scalar,
    /// The type in which routines use its items.
    pub read_as: Scalar,
    /// NaN is the missing number.
    pub values: Vec<f64>,
}

impl Array {
    /// Whole numbers take the narrowest integer type that fits.
    pub(super) fn narrowest(table: TableName, read_as: Scalar, doc: &'static str, values: Vec<f64>) -> Self {
        let (least, most) = values.iter().fold((0.0, 0.0), |(least, most), &value| (value.min(least), value.max(most)));
        let ranges = [
            (Scalar::U8, 0.0, 255.0),
            (Scalar::I8, -128.0, 127.0),
            (Scalar::U16, 0.0, 65535.0),
            (Scalar::I16, -32768.0, 32767.0),
            (Scalar::U32, 0.0, 2147483647.0),
            (Scalar::I32, -2147483648.0, 2147483647.0),
        ];
        let is_whole = values.iter().all(|&value| f64::from(value as i32) == value);
        let fitting = ranges.into_iter().find(|&(_, low, high)| is_whole && low <= least && most <= high);
        Self { table, doc, stored_as: fitting.map_or(read_as, |(scalar, ..)| scalar), read_as, values }
    }

    pub(super) fn of_indices(table: TableName, doc: &'static str, values: impl IntoIterator<Item = usize>) -> Self {
        Self::narrowest(table, Scalar::Index, doc, values.into_iter().map(|value| value as f64).collect())
    }

    /// Where each of several runs starts, and where the last one ends.
    pub(super) fn of_starts(table: TableName, doc: &'static str, lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut starts = vec![0];
        for length in lengths {
            starts.push(starts[starts.len() - 1] + length);
        }
        Self::of_indices(table, doc, starts)
    }

    /// Values that are used as they are stored, since converting them would cost time or a library routine.
    pub(super) fn exact(table: TableName, scalar: Scalar, doc: &'static str, values: Vec<f64>) -> Self {
        Self { table, doc, stored_as: scalar, read_as: scalar, values }
    }

    pub fn bytes(&self) -> usize {
        self.values.len() * self.stored_as.bytes()
    }

    pub(super) fn item(&self, index: Expr) -> Expr {
        Expr::TableItem(self.table, index.into(), self.stored_as).to(self.read_as)
    }
}

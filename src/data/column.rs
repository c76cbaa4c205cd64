//! One column's values: a number, a category's index, or NaN for missing.

#[derive(Debug, Clone)]
pub(crate) enum Column {
    Dense(Vec<f64>),
    /// Only the rows whose value is not 0, in rising order.
    Sparse {
        rows: Vec<u32>,
        values: Vec<f64>,
    },
}

impl Column {
    pub fn new(sparse: bool) -> Self {
        if sparse { Self::Sparse { rows: Vec::new(), values: Vec::new() } } else { Self::Dense(Vec::new()) }
    }

    #[inline]
    pub fn get(&self, row: usize) -> f64 {
        match self {
            Self::Dense(values) => values[row],
            Self::Sparse { rows, values } => rows.binary_search(&(row as u32)).map_or(0.0, |at| values[at]),
        }
    }

    /// Adds the value of `row`, which follows every row so far. A dense column must get every row.
    #[inline]
    pub fn push(&mut self, row: usize, value: f64) {
        match self {
            Self::Dense(values) => values.push(value),
            Self::Sparse { .. } if value == 0.0 => {}
            Self::Sparse { rows, values } => {
                rows.push(row as u32);
                values.push(value);
            }
        }
    }

    /// Adds the rows of `part`, the first of which becomes row `first_row`.
    pub fn append(&mut self, first_row: usize, part: &Self) {
        match (self, part) {
            (Self::Dense(values), Self::Dense(more)) => values.extend_from_slice(more),
            (column, part) => {
                for (row, value) in part.stored() {
                    column.push(first_row + row, value);
                }
            }
        }
    }

    /// The rows that take up memory, with their values. Any other row holds 0.
    pub fn stored(&self) -> impl ExactSizeIterator<Item = (usize, f64)> {
        let (rows, values) = self.parts();
        values.iter().enumerate().map(move |(at, &value)| (rows.map_or(at, |rows| rows[at] as usize), value))
    }

    /// The stored values and, for a sparse column, their rows.
    pub fn parts(&self) -> (Option<&[u32]>, &[f64]) {
        match self {
            Self::Dense(values) => (None, values),
            Self::Sparse { rows, values } => (Some(rows), values),
        }
    }

    pub fn is_sparse(&self) -> bool {
        matches!(self, Self::Sparse { .. })
    }

    /// The column with `change` applied to each of its `rows` values.
    pub fn map(&self, rows: usize, change: impl Fn(f64) -> f64) -> Self {
        if !self.is_sparse() || change(0.0) != 0.0 {
            return Self::Dense((0..rows).map(|row| change(self.get(row))).collect());
        }
        let mut changed = Self::new(true);
        for (row, value) in self.stored() {
            changed.push(row, change(value));
        }
        changed
    }

    /// The column as the class of each of its `rows`.
    pub fn into_classes(self, rows: usize) -> Vec<u32> {
        (0..rows)
            .map(|row| self.get(row))
            .map(|class| if class.is_nan() { super::NO_CLASS } else { class as u32 })
            .collect()
    }

    /// A sparse column that is not mostly zeros is faster dense.
    pub fn settle(self, rows: usize) -> Self {
        if self.is_sparse() && self.stored().len() > rows / 4 {
            let mut values = vec![0.0; rows];
            for (row, value) in self.stored() {
                values[row] = value;
            }
            return Self::Dense(values);
        }
        self
    }

    /// The given rows in the given order. `places` is the inverse of `rows`.
    pub fn select(&self, rows: &[u32], places: &[Option<u32>]) -> Self {
        if let Self::Dense(values) = self {
            return Self::Dense(rows.iter().map(|&row| values[row as usize]).collect());
        }
        let mut kept: Vec<_> = self.stored().filter_map(|(row, value)| Some((places[row]?, value))).collect();
        kept.sort_unstable_by_key(|&(row, _)| row);
        let (rows, values) = kept.into_iter().unzip();
        Self::Sparse { rows, values }
    }
}

//! Borrowed rows to predict.

use crate::data::Table;
use crate::error::{Error, Result, counted};
use crate::model::Model;

/// Rows that a [`Predictor`](crate::Predictor) reads where they lie.
///
/// A row has one value per feature: a number in the data's own units, a category's index, or NaN for missing.
#[derive(Debug, Clone, Copy)]
pub struct Rows<'a>(Storage<'a>);

#[derive(Debug, Clone, Copy)]
enum Storage<'a> {
    Table(&'a Table),
    Matrix { values: &'a [f64], width: usize, row_stride: usize, feature_stride: usize },
}

impl<'a> Rows<'a> {
    /// Rows of `width` values each, one row after another.
    pub fn row_major(values: &'a [f64], width: usize) -> Self {
        Self(Storage::Matrix { values, width, row_stride: width, feature_stride: 1 })
    }

    /// `width` columns of equal length, one column after another.
    pub fn column_major(values: &'a [f64], width: usize) -> Self {
        Self(Storage::Matrix { values, width, row_stride: 1, feature_stride: values.len() / width.max(1) })
    }

    /// Refuses rows that are not the model's.
    pub(super) fn checked(self, model: &Model) -> Result<Self> {
        let features = model.schema.features.len();
        match self.0 {
            Storage::Table(table) => model.check_table(table)?,
            Storage::Matrix { width, .. } if width != features => {
                let found = counted(width, "value");
                return Err(Error::usage(format!("each row has {found}, and the model needs {features}")));
            }
            Storage::Matrix { values, width, .. } if !values.len().is_multiple_of(width) => {
                let found = counted(values.len(), "value");
                return Err(Error::usage(format!("{found} do not make whole rows of {width}")));
            }
            Storage::Matrix { .. } => {}
        }
        Ok(self)
    }

    pub(super) fn len(self) -> usize {
        match self.0 {
            Storage::Table(table) => table.row_count(),
            Storage::Matrix { values, width, .. } => values.len() / width,
        }
    }

    #[inline]
    pub(super) fn get(self, row: usize, feature: usize) -> f64 {
        match self.0 {
            Storage::Table(table) => table.columns[feature].get(row),
            Storage::Matrix { values, row_stride, feature_stride, .. } => {
                values[row * row_stride + feature * feature_stride]
            }
        }
    }

    /// One row, as the reference predictor takes it.
    pub(super) fn row(self, row: usize) -> impl Fn(usize) -> f64 {
        move |feature| self.get(row, feature)
    }
}

impl<'a> From<&'a Table> for Rows<'a> {
    fn from(table: &'a Table) -> Self {
        Self(Storage::Table(table))
    }
}

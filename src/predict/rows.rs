//! Borrowed rows to predict.

use crate::data::{Column, Table};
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
    F64(&'a [f64], MatrixShape),
    F32(&'a [f32], MatrixShape),
}

#[derive(Debug, Clone, Copy)]
struct MatrixShape {
    value_count: usize,
    width: usize,
    row_stride: usize,
    feature_stride: usize,
}

impl MatrixShape {
    fn row_major(value_count: usize, width: usize) -> Self {
        Self { value_count, width, row_stride: width, feature_stride: 1 }
    }

    fn column_major(value_count: usize, width: usize) -> Self {
        Self { value_count, width, row_stride: 1, feature_stride: value_count / width.max(1) }
    }

    fn check(self, features: usize) -> Result<()> {
        let Self { value_count, width, .. } = self;
        if width != features {
            let found = counted(width, "value");
            return Err(Error::usage(format!("each row has {found}, and the model needs {features}")));
        }
        if !value_count.is_multiple_of(width) {
            let found = counted(value_count, "value");
            return Err(Error::usage(format!("{found} do not make whole rows of {width}")));
        }
        Ok(())
    }

    #[inline]
    fn place(self, row: usize, feature: usize) -> usize {
        row * self.row_stride + feature * self.feature_stride
    }

    #[inline]
    fn copy_values<T: Copy + Into<f64>>(self, values: &[T], feature: usize, first_row: usize, out: &mut [f64]) {
        for (row, out) in (first_row..).zip(out) {
            *out = values[self.place(row, feature)].into();
        }
    }
}

impl<'a> Rows<'a> {
    /// Rows of `width` values each, one row after another.
    pub fn row_major(values: &'a [f64], width: usize) -> Self {
        Self(Storage::F64(values, MatrixShape::row_major(values.len(), width)))
    }

    /// `width` columns of equal length, one column after another.
    pub fn column_major(values: &'a [f64], width: usize) -> Self {
        Self(Storage::F64(values, MatrixShape::column_major(values.len(), width)))
    }

    /// Like [`Rows::row_major`], for 32-bit floats.
    pub fn row_major_f32(values: &'a [f32], width: usize) -> Self {
        Self(Storage::F32(values, MatrixShape::row_major(values.len(), width)))
    }

    /// Like [`Rows::column_major`], for 32-bit floats.
    pub fn column_major_f32(values: &'a [f32], width: usize) -> Self {
        Self(Storage::F32(values, MatrixShape::column_major(values.len(), width)))
    }

    /// Refuses rows that are not the model's. `tested` are its [tested features](Model::tested_features).
    pub(super) fn checked(self, model: &Model, tested: &[usize]) -> Result<Self> {
        match self.0 {
            Storage::Table(table) => model.check_table_has(table, tested)?,
            Storage::F64(_, shape) | Storage::F32(_, shape) => shape.check(model.schema.features.len())?,
        }
        Ok(self)
    }

    pub(super) fn len(self) -> usize {
        match self.0 {
            Storage::Table(table) => table.row_count(),
            Storage::F64(_, shape) | Storage::F32(_, shape) => shape.value_count / shape.width,
        }
    }

    #[inline]
    pub(super) fn get(self, row: usize, feature: usize) -> f64 {
        match self.0 {
            Storage::Table(table) => table.columns[feature].get(row),
            Storage::F64(values, shape) => values[shape.place(row, feature)],
            Storage::F32(values, shape) => values[shape.place(row, feature)].into(),
        }
    }

    /// Fills `out` with one feature's values, from a row on.
    #[inline]
    pub(super) fn copy_values(self, feature: usize, first_row: usize, out: &mut [f64]) {
        match self.0 {
            Storage::Table(table) => match &table.columns[feature] {
                Column::Dense(values) => out.copy_from_slice(&values[first_row..][..out.len()]),
                sparse => (first_row..).zip(out).for_each(|(row, out)| *out = sparse.get(row)),
            },
            Storage::F64(values, shape) => shape.copy_values(values, feature, first_row, out),
            Storage::F32(values, shape) => shape.copy_values(values, feature, first_row, out),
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

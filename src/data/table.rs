//! Rows to learn from or to predict, held by column.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Column, Notation, Schema};

/// The class of a row that has none.
pub(crate) const NO_CLASS: u32 = u32::MAX;

/// Rows of features, each with a class and a weight.
///
/// Get one from [`Table::read`], [`Table::parse`] or [`Table::builder`].
#[derive(Debug, Clone)]
pub struct Table {
    /// The path as the user gave it, for messages.
    pub(crate) source: String,
    pub(crate) schema: Arc<Schema>,
    pub(crate) notation: Notation,
    pub(crate) columns: Vec<Column>,
    pub(crate) classes: Vec<u32>,
    /// For rows that a model of a value is scored on: each one's value, or NaN.
    pub(crate) values: Vec<f64>,
    /// `None` where every row weighs 1.
    pub(crate) weights: Option<Vec<f64>>,
    pub(crate) notes: Vec<String>,
}

impl Table {
    /// The features and the class.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.classes.len()
    }

    /// One row's features: a number, a label's index, or NaN for missing.
    pub fn row(&self, row: usize) -> Vec<f64> {
        self.columns.iter().map(|column| column.get(row)).collect()
    }

    /// The index of a row's label, if it has one.
    pub fn class(&self, row: usize) -> Option<usize> {
        Some(self.classes[row]).filter(|&class| class != NO_CLASS).map(|class| class as usize)
    }

    /// A row's value of the predicted column, where that holds numbers and the row has one.
    pub fn value(&self, row: usize) -> Option<f64> {
        self.values.get(row).copied().filter(|value| !value.is_nan())
    }

    /// What the user should know about the reading, such as columns that were left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// One line on what was read.
    pub fn summary(&self) -> String {
        self.schema.summary(self.row_count())
    }

    #[inline]
    pub(crate) fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    pub(crate) fn all_rows(&self) -> Vec<u32> {
        (0..self.row_count() as u32).collect()
    }

    pub(crate) fn labelled_rows(&self) -> Vec<u32> {
        (0..self.row_count() as u32).filter(|&row| self.classes[row as usize] != NO_CLASS).collect()
    }

    /// A table of the given rows, each at most once, in the given order.
    pub(crate) fn select(&self, rows: &[u32]) -> Self {
        let mut places = vec![None; self.row_count()];
        for (place, &row) in rows.iter().enumerate() {
            places[row as usize] = Some(place as u32);
        }
        Self {
            classes: rows.iter().map(|&row| self.classes[row as usize]).collect(),
            values: rows.iter().filter_map(|&row| self.values.get(row as usize).copied()).collect(),
            weights: self.weights.as_ref().map(|weights| rows.iter().map(|&row| weights[row as usize]).collect()),
            columns: self.columns.par_iter().map(|column| column.select(rows, &places)).collect(),
            source: self.source.clone(),
            schema: self.schema.clone(),
            notation: self.notation.clone(),
            notes: Vec::new(),
        }
    }
}

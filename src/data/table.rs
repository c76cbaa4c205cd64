//! Rows to learn from or to predict, held by column.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Column, Notation, Schema, Unlisted};
use crate::options::Number;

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
    pub(crate) columns: Arc<[Column]>,
    pub(crate) classes: Vec<u32>,
    /// Where the predicted column holds numbers: each row's, or NaN.
    pub(crate) values: Vec<f64>,
    /// `None` where every row weighs 1.
    pub(crate) weights: Option<Vec<f64>>,
    /// Each row's group, whose rows no fold may divide.
    pub(crate) groups: Option<Vec<u32>>,
    /// Those of an earlier model, which a model of this table must keep.
    pub(crate) units: Option<Units>,
    /// The features, in rising order, that were passed over because the model that read the rows does not test them.
    pub(crate) unread_features: Vec<usize>,
    pub(crate) kept: Vec<KeptColumn>,
    /// Some features, each with its cells as the file spells them, for explanations.
    pub(crate) spellings: Vec<(usize, Vec<String>)>,
    pub(crate) places_in_frame: Vec<(usize, usize)>,
    pub(crate) notes: Vec<String>,
}

/// How generated code holds the features.
#[derive(Debug, Clone)]
pub(crate) struct Units {
    pub kind: Number,
    pub exponents: Vec<i32>,
    pub unlisted: Vec<Unlisted>,
}

/// A column that predictions copy, as the file spells it.
#[derive(Debug, Clone)]
pub(crate) struct KeptColumn {
    pub name: String,
    pub cells: Vec<String>,
}

impl Table {
    /// A table whose rows all weigh 1. `target` is the predicted column, if the rows have it.
    pub(crate) fn new(
        source: String,
        schema: Arc<Schema>,
        columns: Vec<Column>,
        target: Option<Column>,
        rows: usize,
    ) -> Self {
        let (classes, values) = match target {
            Some(labels) if schema.class.is_nominal() => (labels.into_classes(rows), Vec::new()),
            Some(values) => (vec![NO_CLASS; rows], (0..rows).map(|row| values.get(row)).collect()),
            None => (vec![NO_CLASS; rows], Vec::new()),
        };
        Self {
            source,
            schema,
            notation: Notation::default(),
            columns: columns.into(),
            classes,
            values,
            weights: None,
            groups: None,
            units: None,
            unread_features: Vec::new(),
            kept: Vec::new(),
            spellings: Vec::new(),
            places_in_frame: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The features and the class.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.classes.len()
    }

    /// One row's features: a number, a category's index, or NaN for a value that is missing or was not read.
    pub fn row(&self, row: usize) -> Vec<f64> {
        let value = |feature: usize| if self.has_read(feature) { self.columns[feature].get(row) } else { f64::NAN };
        (0..self.columns.len()).map(value).collect()
    }

    pub(crate) fn has_read(&self, feature: usize) -> bool {
        self.unread_features.binary_search(&feature).is_err()
    }

    /// The index of a row's label, if it has one.
    pub fn class(&self, row: usize) -> Option<usize> {
        match self.classes[row] {
            NO_CLASS => None,
            class => Some(class as usize),
        }
    }

    /// A row's value of the predicted column, where that holds numbers and the row has one.
    pub fn value(&self, row: usize) -> Option<f64> {
        self.values.get(row).copied().filter(|value| !value.is_nan())
    }

    /// What the user should know about the reading, such as columns that were left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// For rows from a data frame: each feature that was read, with the place of its column there.
    #[doc(hidden)]
    pub fn places_in_frame(&self) -> &[(usize, usize)] {
        &self.places_in_frame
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

    /// The rows that have a class or a value.
    pub(crate) fn labelled_rows(&self) -> Vec<u32> {
        let is_labelled = |row: usize| self.class(row).is_some() || self.value(row).is_some();
        (0..self.row_count() as u32).filter(|&row| is_labelled(row as usize)).collect()
    }

    /// The weighted mean of the predicted column, where that holds numbers.
    pub(crate) fn mean_value(&self) -> Option<f64> {
        let rows = || (0..self.row_count()).filter_map(|row| Some((self.weight(row), self.value(row)?)));
        let weight: f64 = rows().map(|row| row.0).sum();
        (weight > 0.0).then(|| rows().map(|(own, value)| own / weight * value).sum())
    }

    /// The weight of each label's rows.
    pub(crate) fn class_totals(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.schema.labels().len()];
        for row in 0..self.row_count() {
            if let Some(class) = self.class(row) {
                totals[class] += self.weight(row);
            }
        }
        totals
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
            groups: self.groups.as_ref().map(|groups| rows.iter().map(|&row| groups[row as usize]).collect()),
            columns: self.columns.par_iter().map(|column| column.select(rows, &places)).collect::<Vec<_>>().into(),
            units: self.units.clone(),
            unread_features: self.unread_features.clone(),
            kept: Vec::new(),
            spellings: Vec::new(),
            places_in_frame: Vec::new(),
            source: self.source.clone(),
            schema: self.schema.clone(),
            notation: self.notation.clone(),
            notes: Vec::new(),
        }
    }
}

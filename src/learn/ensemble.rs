//! What the learners of a sum of trees are given, and what they give back.

use super::{CountedTree, Progress, Settings};
use crate::data::{Schema, Table};
use crate::math::{MAX_EXACT_EXPONENT, power_of_ten};
use crate::model::{Ensemble, FeatureInput, LabelRule, Link, Output};

#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    /// Rounded to the number type and with its classes weighed. Every row has an answer and a weight above 0.
    pub table: &'a Table,
    pub settings: &'a Settings,
    pub inputs: &'a [FeatureInput],
    pub class_weights: &'a [f64],
    pub progress: Progress<'a>,
}

/// The parts of a model that a learner decides.
pub(super) struct Learned {
    pub ensemble: Ensemble,
    pub output: Output,
    pub needs_f64: bool,
    /// For the header of generated code.
    pub remarks: Vec<String>,
}

impl Learned {
    pub fn new(ensemble: Ensemble, output: Output) -> Self {
        Self { ensemble, output, needs_f64: false, remarks: Vec::new() }
    }

    /// A model of one tree, whose leaves are its answers.
    pub fn of_tree(tree: CountedTree, schema: &Schema) -> Self {
        let ensemble = Ensemble::new(schema.labels().len().max(1), vec![tree.into_tree()]);
        Self::new(ensemble, Output::new(Link::Identity, LabelRule::ClearlyLargest))
    }
}

impl Job<'_> {
    /// The training and the held-out rows of as many of five folds as it takes to hold out `wanted` rows.
    pub fn held_out_folds(&self, wanted: usize) -> Vec<[Vec<u32>; 2]> {
        let folds = self.settings.folds(self.table, self.table.all_rows(), 5);
        let rows = self.table.row_count();
        // The last folds come first, since rows in order are best tested on the latest.
        let usable = (0..folds.len()).rev().filter(|&fold| (1..rows).contains(&folds.held_out(fold).len()));
        let taken = usable.take((wanted * folds.len()).div_ceil(rows));
        taken.map(|fold| [folds.others(fold), folds.held_out(fold).to_vec()]).collect()
    }
}

/// A table's values with a mean of 0 and a standard deviation of 1, so that one set of defaults serves any unit.
pub(super) struct Standardised {
    pub values: Vec<f64>,
    pub mean: f64,
    pub deviation: f64,
}

impl Standardised {
    pub fn of(table: &Table) -> Self {
        let mean = table.mean_value().unwrap_or(0.0);
        let total: f64 = (0..table.row_count()).map(|row| table.weight(row)).sum();
        let squares =
            table.values.iter().enumerate().map(|(row, value)| table.weight(row) / total * (value - mean).powi(2));
        let variance = squares.sum::<f64>();
        let deviation = if variance > 0.0 { variance.sqrt() } else { 1.0 };
        Self { values: table.values.iter().map(|value| (value - mean) / deviation).collect(), mean, deviation }
    }
}

/// A value without the digits that are far below the standard deviation of its column.
pub(super) fn tidied(value: f64, deviation: f64) -> f64 {
    /// How many digits are kept after the standard deviation's first.
    const DIGITS: i32 = 6;
    /// Whole numbers up to here are exact in a double, with room to spare.
    const LARGEST_WHOLE: f64 = 1e15;
    let decimals = DIGITS - libm::log10(deviation).floor() as i32;
    let scaled = (value * power_of_ten(decimals)).round();
    match decimals {
        _ if decimals.abs() > MAX_EXACT_EXPONENT || scaled.abs() > LARGEST_WHOLE => value,
        0.. => scaled / power_of_ten(decimals) + 0.0,
        _ => scaled * power_of_ten(-decimals) + 0.0,
    }
}

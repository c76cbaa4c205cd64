//! What the learners of ensembles are given besides their own settings.

use super::{Progress, Resampling};
use crate::data::Table;
use crate::model::FeatureInput;

/// Each fold holds out a fifth of the rows.
const FOLDS: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct FitContext<'a> {
    /// Rounded to the number type and with its classes weighed. Every row has an answer and a weight above 0.
    pub table: &'a Table,
    pub resampling: Resampling,
    /// Whether the model must be small enough for source code.
    pub is_for_code: bool,
    pub inputs: &'a [FeatureInput],
    pub class_weights: &'a [f64],
    pub progress: Progress<'a>,
}

impl FitContext<'_> {
    /// The training and the held-out rows of as many folds as it takes to hold out `wanted` rows.
    pub fn held_out_folds(&self, wanted: usize) -> Vec<[Vec<u32>; 2]> {
        let folds = self.resampling.folds(self.table, self.table.all_rows(), FOLDS);
        let rows = self.table.row_count();
        // The last folds come first, since rows in order are best tested on the latest.
        let usable = (0..folds.len()).rev().filter(|&fold| (1..rows).contains(&folds.held_out(fold).len()));
        let taken = usable.take((wanted * folds.len()).div_ceil(rows));
        taken.map(|fold| [folds.others(fold), folds.held_out(fold).to_vec()]).collect()
    }
}

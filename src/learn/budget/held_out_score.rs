//! How one kind of model did within one budget, on held-out rows.

use std::ops::Range;

use crate::data::Table;

use crate::learn::dependence::{copies_may_matter, is_clear_fall, unit_of_error};

use crate::model::Model;
use crate::predict::Predictor;

/// A smaller model wins if it is within this many standard errors of the best.
const TOLERANCE: f64 = 0.25;
/// In rows of the mean weight. A row that is wrong loses from 1.25 to 2.
const NEGLIGIBLE_ROWS: f64 = 0.2;

#[derive(Clone, Default)]
pub(super) struct HeldOutScore {
    /// For each held-out row, times its weight: what is to be lowered.
    losses: Vec<f64>,
    /// The wrong weight or the squared error in all, the same for the square of each row's, and the weight of the rows.
    error: f64,
    squares: f64,
    weight: f64,
}

impl HeldOutScore {
    pub fn new(model: &Model, rows: &Table) -> Self {
        let mut score = Self::default();
        let error_and_loss = |(row, scores): (usize, &[f64])| {
            let prediction = model.prediction_of(scores, &|feature| rows.columns[feature].get(row));
            match (rows.class(row), rows.value(row).zip(prediction.value)) {
                (Some(class), _) => {
                    // The probability tells apart models whose counts of errors differ only by chance.
                    let error = f64::from(prediction.label != class);
                    (error, error + (1.0 - prediction.probabilities[class]).powi(2))
                }
                (None, Some((real, predicted))) => {
                    let squared = (real - predicted).powi(2);
                    (squared, squared)
                }
                (None, None) => (0.0, 0.0),
            }
        };
        let of_block = |block: Range<usize>, scores: &[f64]| -> Vec<_> {
            block.zip(scores.chunks_exact(model.ensemble.score_count())).map(error_and_loss).collect()
        };
        let blocks = Predictor::new(model).map_blocks(rows.into(), 0..rows.row_count(), of_block);
        for (row, (error, loss)) in blocks.into_iter().flatten().enumerate() {
            score.losses.push(rows.weight(row) * loss);
            score.error += rows.weight(row) * error;
            score.squares += rows.weight(row) * error * error;
            score.weight += rows.weight(row);
        }
        score
    }

    pub fn joined(mut self, other: &Self) -> Self {
        self.losses.extend(&other.losses);
        self.error += other.error;
        self.squares += other.squares;
        self.weight += other.weight;
        self
    }

    pub fn loss(&self) -> f64 {
        self.losses.iter().sum()
    }

    /// A loss that is not worth a larger model. Where the classes lie apart, probabilities would improve without end.
    pub fn negligible_loss(&self, rows: &Table) -> f64 {
        if rows.schema.class.is_nominal() { NEGLIGIBLE_ROWS * self.weight / self.losses.len() as f64 } else { 0.0 }
    }

    /// The share of wrong answers, or the mean squared error.
    pub fn mean_error(&self) -> f64 {
        self.error / self.weight
    }

    fn standard_error(&self) -> f64 {
        let variance = (self.squares / self.weight - self.mean_error().powi(2)).max(0.0);
        (variance / self.losses.len() as f64).sqrt()
    }

    /// Both are scores on the same rows.
    pub fn is_about_as_good_as(&self, best: &Self) -> bool {
        let differences = || self.losses.iter().zip(&best.losses).map(|(own, best)| own - best);
        differences().sum::<f64>() <= TOLERANCE * differences().map(|by| by * by).sum::<f64>().sqrt()
    }

    /// By the rule of `eval`'s cautions.
    pub fn is_clearly_worse_than(&self, other: &Self, table: &Table) -> bool {
        let noise = self.standard_error().max(other.standard_error());
        let unit = unit_of_error(table);
        is_clear_fall((self.mean_error() - other.mean_error()) / unit, noise / unit)
    }

    pub fn may_be_flattered_by(&self, share_of_copies: f64, table: &Table) -> bool {
        copies_may_matter(share_of_copies, (self.mean_error() + self.standard_error()) / unit_of_error(table))
    }

    pub fn row_count(&self) -> usize {
        self.losses.len()
    }
}

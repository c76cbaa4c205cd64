//! The scores of either kind of model, and the one figure by which two of them are compared.

use super::classification::ClassificationOutcomes;
use super::regression::RegressionOutcomes;
use super::{Scores, ValueScores};
use crate::data::{Schema, Table};
use crate::error::Result;
use crate::model::Model;

/// The scores of a classification or a regression model.
#[derive(Debug, Clone)]
pub enum Performance {
    /// Of classification.
    Labels(Box<Scores>),
    /// Of regression.
    Values(Box<ValueScores>),
}

/// What a model answered for test rows, which adds up over folds.
pub(super) enum TestOutcomes {
    Labels(ClassificationOutcomes),
    Values(RegressionOutcomes),
}

/// How good a model is at what it was trained for, on a scale where 1 is perfect.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Merit {
    /// The accuracy, with each class weighed as in training, or else R².
    pub score: f64,
    /// The same for a constant answer.
    pub constant: f64,
    /// The standard error of `score`.
    pub noise: f64,
}

impl Merit {
    /// From the weight of each label's rows, and of those among them that were answered rightly.
    pub fn of_labels(actual: &[f64], right: &[f64], class_weights: &[f64], rows: usize) -> Self {
        let weighed = |amounts: &[f64]| -> Vec<f64> {
            amounts
                .iter()
                .enumerate()
                .map(|(label, amount)| amount * class_weights.get(label).unwrap_or(&1.0))
                .collect()
        };
        let total = actual.iter().sum::<f64>();
        let shares = weighed(actual);
        let whole: f64 = shares.iter().sum();
        let score = weighed(right).iter().sum::<f64>() / whole;
        // Weighing a rare class up leaves fewer rows that count.
        let present = shares.iter().zip(actual).filter(|&(_, &actual)| actual > 0.0);
        let spread: f64 = present.map(|(share, actual)| (share / whole).powi(2) * total / actual).sum();
        let noise = (score * (1.0 - score).max(0.0) * spread / rows as f64).sqrt();
        Self { score, constant: shares.iter().fold(0.0, |most, share| share.max(most)) / whole, noise }
    }
}

impl TestOutcomes {
    pub fn new(model: &Model, test: &Table) -> Result<Self> {
        model.check_table(test)?;
        Ok(if model.predicts_value() {
            Self::Values(RegressionOutcomes::new(model, test)?)
        } else {
            Self::Labels(ClassificationOutcomes::new(model, test)?)
        })
    }

    pub fn add(&mut self, other: Self) -> Result<()> {
        match (self, other) {
            (Self::Labels(own), Self::Labels(other)) => own.add(other)?,
            (Self::Values(own), Self::Values(other)) => own.add(other),
            _ => unreachable!("every fold predicts the same column"),
        }
        Ok(())
    }

    pub fn performance(self, schema: &Schema, protocol: String) -> Result<Performance> {
        Ok(match self {
            Self::Labels(outcomes) => Performance::Labels(outcomes.scores(schema, protocol)?.into()),
            Self::Values(outcomes) => Performance::Values(outcomes.scores(schema, protocol)?.into()),
        })
    }
}

impl Performance {
    /// Reasons not to trust the model or its score, each with what to try.
    pub fn cautions(&self) -> &[String] {
        match self {
            Self::Labels(scores) => &scores.cautions,
            Self::Values(scores) => &scores.cautions,
        }
    }

    /// Writes the scores as one line of JSON.
    pub fn write_json(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        match self {
            Self::Labels(scores) => scores.write_json(out),
            Self::Values(scores) => out.write_all(scores.to_json().as_bytes()),
        }
    }

    pub(super) fn findings(&mut self) -> (&mut Vec<String>, &mut Vec<super::StricterScore>) {
        match self {
            Self::Labels(scores) => (&mut scores.cautions, &mut scores.stricter),
            Self::Values(scores) => (&mut scores.cautions, &mut scores.stricter),
        }
    }

    pub(crate) fn merit(&self) -> Merit {
        match self {
            Self::Labels(scores) => scores.merit,
            Self::Values(scores) => scores.merit,
        }
    }
}

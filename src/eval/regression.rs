//! The scores of a regression model.

use serde::Serialize;

use super::StricterScore;
use super::performance::Merit;
use crate::data::{Schema, Table};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::predict::Predictor;

/// How near a model's values came on test rows. The constant answer is the mean of the training rows or,
/// if that is not known, of the test rows.
///
/// It prints as a report, and serialises to what `treegen eval --format json` prints.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ValueScores {
    /// How the test rows were chosen, in words.
    pub protocol: String,
    /// The name of the column that is predicted.
    pub target: String,
    /// The number of test rows that have a value.
    pub row_count: usize,
    /// The mean absolute error.
    pub mae: f64,
    /// The root mean squared error.
    pub rmse: f64,
    /// `mae` over that of the constant answer.
    pub rae: f64,
    /// `rmse` over that of the constant answer.
    pub rrse: f64,
    /// The share of the variance that the model explains.
    pub r2: f64,
    /// The `rmse` of the constant answer.
    pub baseline: f64,
    /// Reasons not to trust the model or its score, each with what to try.
    pub cautions: Vec<String>,
    /// Clearly lower scores from folds that keep similar rows together.
    pub stricter: Vec<StricterScore>,
    #[serde(skip)]
    pub(crate) merit: Merit,
    /// Each row's actual and predicted value.
    #[serde(skip)]
    pub(crate) pairs: Vec<[f64; 2]>,
}

/// Each test row's weight, its actual and predicted value, and the mean of the training rows if that is known.
pub(super) struct RegressionOutcomes(Vec<(f64, [f64; 2], Option<f64>)>);

impl RegressionOutcomes {
    pub fn new(model: &Model, test: &Table) -> Result<Self> {
        let predicted = Predictor::new(model).predict(test)?;
        let outcome = |row: usize| Some((test.weight(row), [test.value(row)?, predicted[row]], model.origin.mean));
        Ok(Self((0..test.row_count()).filter_map(outcome).collect()))
    }

    pub fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn scores(self, schema: &Schema, protocol: String) -> Result<ValueScores> {
        let weight = self.0.iter().map(|row| row.0).sum::<f64>();
        let rows = self.0;
        if weight == 0.0 {
            return Err(Error::data("no test row has a value to be scored against"));
        }
        let centre = rows.iter().map(|&(own, [actual, _], _)| own * actual).sum::<f64>() / weight;
        let mean = |term: &dyn Fn(f64, f64, f64) -> f64| {
            let terms =
                rows.iter().map(|&(own, [actual, answer], mean)| own * term(actual, answer, mean.unwrap_or(centre)));
            terms.sum::<f64>() / weight
        };
        let mae = mean(&|actual, answer, _| (actual - answer).abs());
        let squared = mean(&|actual, answer, _| (actual - answer).powi(2));
        let variance = mean(&|actual, _, _| (actual - centre).powi(2));
        let of_constant = mean(&|actual, _, constant| (actual - constant).powi(2));
        let spread = mean(&|actual, answer, _| ((actual - answer).powi(2) - squared).powi(2));
        Ok(ValueScores {
            protocol,
            target: schema.class.name.clone(),
            row_count: rows.len(),
            mae,
            rmse: squared.sqrt(),
            rae: mae / mean(&|actual, _, constant| (actual - constant).abs()),
            rrse: (squared / of_constant).sqrt(),
            r2: 1.0 - squared / variance,
            baseline: of_constant.sqrt(),
            cautions: Vec::new(),
            stricter: Vec::new(),
            merit: Merit {
                score: 1.0 - squared / variance,
                constant: 1.0 - of_constant / variance,
                noise: (spread / rows.len() as f64).sqrt() / variance,
            },
            pairs: rows.into_iter().map(|row| row.1).collect(),
        })
    }
}

impl ValueScores {
    /// The scores as one line of JSON, with `null` for what is undefined.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("scores are plain data") + "\n"
    }
}

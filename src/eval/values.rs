//! The scores of a model that predicts a number.

use serde::Serialize;

use super::Protocol;
use crate::data::Table;
use crate::error::{Error, Result};
use crate::model::Model;

/// How near a model's values came on test rows. The constant answer is the mean of those rows.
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
    /// Each row's actual and predicted value.
    #[serde(skip)]
    pub(crate) pairs: Vec<[f64; 2]>,
}

impl ValueScores {
    pub(crate) fn of(model: &Model, test: &Table) -> Result<Self> {
        let predicted = model.predict_table(test)?;
        let rows: Vec<_> = (0..test.row_count())
            .filter_map(|row| Some((test.weight(row), [test.value(row)?, predicted[row]])))
            .collect();
        let weight: f64 = rows.iter().map(|row| row.0).sum();
        if weight == 0.0 {
            return Err(Error::data("no test row has a value to be scored against").in_file(&test.source));
        }
        let mean =
            |term: &dyn Fn([f64; 2]) -> f64| rows.iter().map(|&(own, pair)| own * term(pair)).sum::<f64>() / weight;
        let constant = mean(&|[actual, _]| actual);
        let (mae, squared) =
            (mean(&|[actual, answer]| (actual - answer).abs()), mean(&|[actual, answer]| (actual - answer).powi(2)));
        let variance = mean(&|[actual, _]| (actual - constant).powi(2));
        Ok(Self {
            protocol: Protocol::Test(test).to_string(),
            target: model.schema.class.name.clone(),
            row_count: rows.len(),
            mae,
            rmse: squared.sqrt(),
            rae: mae / mean(&|[actual, _]| (actual - constant).abs()),
            rrse: (squared / variance).sqrt(),
            r2: 1.0 - squared / variance,
            baseline: variance.sqrt(),
            pairs: rows.into_iter().map(|row| row.1).collect(),
        })
    }

    /// The scores as one line of JSON, with `null` for what is undefined.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("scores are plain data") + "\n"
    }
}

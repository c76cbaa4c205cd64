//! Stricter scores for rows that are not independent.

use serde::Serialize;

use super::{Evaluator, Performance};
use crate::data::Table;
use crate::describe::words::figure;
use crate::error::percent;
use crate::learn::dependence::{comes_in_runs, copies, copies_may_matter, is_clear_fall};
use crate::learn::{Learner, Progress};

/// A clearly lower score from folds that keep similar rows together.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct StricterScore {
    /// `in-order` or `duplicate-free`.
    pub kind: &'static str,
    /// The accuracy, for classification.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<f64>,
    /// The root mean squared error, for regression.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rmse: Option<f64>,
}

impl StricterScore {
    pub(crate) fn figure(&self) -> String {
        self.accuracy.map_or_else(|| figure(self.rmse.unwrap_or_default()), percent)
    }
}

impl Evaluator<'_> {
    /// Scores the learner again wherever the rows call for it, and adds what is clearly lower, with its reason.
    pub(super) fn add_stricter_scores(&self, learner: &Learner, performance: &mut Performance) {
        let usual = performance.merit();
        let mut compare = |kind, evaluator: Evaluator, learner: &Learner, reason: &dyn Fn(String) -> String| {
            // There may be too few distinct rows to fill the folds.
            let Ok((stricter, _)) = evaluator.pooled(learner, Progress::SILENT) else { return };
            let merit = stricter.merit();
            if is_clear_fall(usual.score - merit.score, merit.noise.max(usual.noise)) {
                let (score, measure) = match stricter {
                    Performance::Labels(scores) => {
                        (StricterScore { kind, accuracy: Some(scores.accuracy), rmse: None }, "accuracy")
                    }
                    Performance::Values(scores) => {
                        (StricterScore { kind, accuracy: None, rmse: Some(scores.rmse) }, "error")
                    }
                };
                let (cautions, stricter) = performance.findings();
                cautions.push(reason(format!("the {measure} is {}", score.figure())));
                stricter.push(score);
            }
        };
        let (groups, share) = copies(self.table);
        if copies_may_matter(share, 1.0 - usual.score + usual.noise) {
            let table = Table { groups: Some(groups), ..self.table.clone() };
            compare("duplicate-free", Evaluator { table: &table, ..*self }, learner, &|score| {
                format!(
                    "{} of the rows repeat another row, so the model was tested on rows that it had seen; with copies \
                     kept on one side {score}, which is what to expect for rows that are new",
                    percent(share)
                )
            });
        }
        if !learner.settings.resampling.in_order && comes_in_runs(self.table) {
            compare("in-order", *self, &learner.with(learner.settings.keeping_order()), &|score| {
                format!(
                    "the rows come in runs of similar ones, so shuffling tests the model on neighbours of its training \
                     rows; with `--in-order` {score}, which is nearer to what other days, people or devices would \
                     give; `--group COLUMN` tests on whole new ones"
                )
            });
        }
    }
}

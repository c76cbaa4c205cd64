//! Error and accuracy against the size of the tree.

use super::{Evaluator, Protocol, score};
use crate::error::Result;
use crate::learn::{GrowthPoint, Learner, Progress, growth_curve};
use crate::options::Algorithm;

const BUDGETS: [usize; 7] = [2, 4, 8, 16, 32, 64, 128];

/// The training and test error as an unpruned tree grows, and where the finished tree stands.
pub(crate) struct Growth {
    pub protocol: String,
    pub points: Vec<GrowthPoint>,
    pub pruned_leaves: usize,
    pub pruned_error: f64,
}

/// One learner's accuracy at each limit on its leaves or bytes.
pub(crate) struct BudgetCurve {
    pub name: String,
    pub points: Vec<(usize, f64)>,
}

impl Evaluator<'_> {
    pub fn growth(&self, learner: &Learner, progress: Progress) -> Result<Growth> {
        // Folds give different trees, so the curve is that of one split.
        let protocol = self.one_split();
        let settings = &learner.settings;
        let [training, test] =
            protocol.tables(self.table, &protocol.rounds(self.table, settings)?.next().unwrap_or_default());
        let (grown, _) = learner.with(settings.unpruned()).counted_tree(&training, progress.part(2))?;
        let pruned = learner.fit(&training, progress.part(2))?.with_missing(self.missing);
        Ok(Growth {
            protocol: protocol.description(self.table, settings),
            points: growth_curve(
                &grown,
                settings,
                [&learner.as_seen(&training, &pruned), &learner.as_seen(&test, &pruned)],
            ),
            pruned_leaves: pruned.leaf_count(),
            pruned_error: 1.0 - score(&pruned, &test)?.merit().score,
        })
    }

    fn one_split(&self) -> &Protocol<'_> {
        if let Protocol::CrossValidation(_) = self.protocol { &Protocol::Split(66.0) } else { self.protocol }
    }

    /// From a quarter of the budget to four times as much.
    fn byte_curve(&self, learner: &Learner, asked: usize, progress: Progress) -> Result<BudgetCurve> {
        let evaluator = Evaluator { protocol: self.one_split(), ..*self };
        let mut points = Vec::new();
        for bytes in [asked / 4, asked / 2, asked, asked.saturating_mul(2), asked.saturating_mul(4)] {
            match evaluator.pooled(&learner.with(learner.settings.within(bytes)), progress.part(5)) {
                Ok((performance, _)) => points.push((bytes, performance.merit().score)),
                // No model may fit a smaller budget.
                Err(_) if bytes < asked => {}
                Err(error) => return Err(error),
            }
        }
        Ok(BudgetCurve { name: "--max-bytes".to_owned(), points })
    }

    pub fn budget_curves(&self, learner: &Learner, progress: Progress) -> Result<Vec<BudgetCurve>> {
        if let Some(bytes) = learner.settings.max_bytes {
            return Ok(vec![self.byte_curve(learner, bytes, progress)?]);
        }
        let algorithms = [Algorithm::Compact, Algorithm::C45, Algorithm::Cart];
        let point = |algorithm, leaves| {
            let rival = learner.with(learner.settings.rival(algorithm, leaves));
            Ok((leaves, self.pooled(&rival, progress.part(algorithms.len() * BUDGETS.len()))?.0.merit().score))
        };
        let curve = |algorithm: Algorithm| {
            Ok(BudgetCurve {
                name: algorithm.to_string(),
                points: BUDGETS.iter().map(|&leaves| point(algorithm, leaves)).collect::<Result<_>>()?,
            })
        };
        algorithms.into_iter().map(curve).collect()
    }
}

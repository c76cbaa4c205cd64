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

/// One learner's accuracy at each limit on its leaves.
pub(crate) struct BudgetCurve {
    pub algorithm: Algorithm,
    pub points: Vec<(usize, f64)>,
}

impl Evaluator<'_> {
    pub fn growth(&self, learner: &Learner, progress: Progress) -> Result<Growth> {
        // Folds give different trees, so the curve is that of one split.
        let protocol =
            if let Protocol::CrossValidation(_) = self.protocol { &Protocol::Split(66.0) } else { self.protocol };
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

    pub fn budget_curves(&self, learner: &Learner, progress: Progress) -> Result<Vec<BudgetCurve>> {
        let algorithms = [Algorithm::Compact, Algorithm::C45, Algorithm::Cart];
        let point = |algorithm, leaves| {
            let rival = learner.with(learner.settings.rival(algorithm, leaves));
            Ok((leaves, self.pooled(&rival, progress.part(algorithms.len() * BUDGETS.len()))?.0.merit().score))
        };
        let curve = |algorithm| {
            Ok(BudgetCurve {
                algorithm,
                points: BUDGETS.iter().map(|&leaves| point(algorithm, leaves)).collect::<Result<_>>()?,
            })
        };
        algorithms.into_iter().map(curve).collect()
    }
}

//! Error and accuracy against the size of the tree.

use super::Protocol;
use crate::error::Result;
use crate::learn::{GrowthPoint, Progress, growth_curve};
use crate::options::Algorithm;
use crate::train::Trainer;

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

impl Trainer<'_> {
    pub(crate) fn growth(&self, protocol: &Protocol, progress: Progress) -> Result<Growth> {
        // Folds give different trees, so the curve is that of one split.
        let protocol = if let Protocol::CrossValidation(_) = protocol { &Protocol::Split(66.0) } else { protocol };
        let settings = &self.learner.settings;
        let [training, test] =
            protocol.tables(self.table, &protocol.rounds(self.table, settings.seed)?.next().unwrap_or_default());
        let grown = self.fit_on(&training, &self.learner.with(settings.unpruned()), progress.part(2))?;
        let pruned = self.fit_on(&training, &self.learner, progress.part(2))?;
        Ok(Growth {
            protocol: protocol.to_string(),
            points: growth_curve(&grown.tree, settings, [&self.learner.round(&training), &self.learner.round(&test)]),
            pruned_leaves: pruned.leaf_count(),
            pruned_error: 1.0 - pruned.score(&test)?.accuracy,
        })
    }

    pub(crate) fn budget_curves(&self, protocol: &Protocol, progress: Progress) -> Result<Vec<BudgetCurve>> {
        let algorithms = [Algorithm::Compact, Algorithm::C45, Algorithm::Cart];
        let point = |algorithm, leaves| {
            let learner = self.learner.with(self.learner.settings.rival(algorithm, leaves));
            Ok((
                leaves,
                self.evaluate_with(&learner, protocol, progress.part(algorithms.len() * BUDGETS.len()))?.accuracy,
            ))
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

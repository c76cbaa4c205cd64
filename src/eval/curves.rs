//! Error and accuracy against the size of the tree.

use super::{Evaluator, Protocol, naming_table, score};
use crate::data::Table;
use crate::error::Result;
use crate::learn::{CountedTree, Learner, Progress, best_first, errors_as_leaves};
use crate::math::Impurity;
use crate::options::Algorithm;

const BUDGETS: [usize; 7] = [2, 4, 8, 16, 32, 64, 128];

/// The percentage of the rows that a curve trains on in place of cross-validation. It is Weka's default split.
const TRAINING_PERCENT: f64 = 66.0;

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
            protocol.tables(self.table, &protocol.rounds(self.table, settings.resampling)?.next().unwrap_or_default());
        let unpruned = learner.with(settings.unpruned());
        let (grown, _) = unpruned.counted_tree(&training, progress.part(2)).map_err(naming_table(self.table))?;
        let pruned = self.fit(learner, &training, progress.part(2))?;
        Ok(Growth {
            protocol: protocol.description(self.table, settings.resampling),
            points: growth_curve(
                &grown,
                settings.impurity(),
                [&learner.as_seen(&training, &pruned), &learner.as_seen(&test, &pruned)],
            ),
            pruned_leaves: pruned.leaf_count(),
            pruned_error: 1.0 - score(&pruned, &test)?.merit().score,
        })
    }

    fn one_split(&self) -> &Protocol<'_> {
        if let Protocol::CrossValidation(_) = self.protocol {
            &Protocol::Split(TRAINING_PERCENT)
        } else {
            self.protocol
        }
    }

    /// From a quarter of the budget to four times as much.
    fn byte_curve(&self, learner: &Learner, asked: usize, progress: Progress) -> Result<BudgetCurve> {
        let evaluator = Evaluator { protocol: self.one_split(), ..*self };
        let mut points = Vec::new();
        let budgets = [asked / 4, asked / 2, asked, asked.saturating_mul(2), asked.saturating_mul(4)];
        for bytes in budgets {
            match evaluator.pooled(&learner.with(learner.settings.within(bytes)), progress.part(budgets.len())) {
                Ok((performance, _)) => points.push((bytes, performance.merit().score)),
                // No model may fit a smaller budget.
                Err(_) if bytes < asked => {}
                Err(error) => return Err(error),
            }
        }
        Ok(BudgetCurve { name: "--max-bytes".to_owned(), points })
    }

    pub fn budget_curves(&self, learner: &Learner, progress: Progress) -> Result<Vec<BudgetCurve>> {
        if let Some(bytes) = learner.settings.max_bytes() {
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

/// A tree's size after some splits, and the share of each table's rows that it then gets wrong.
pub(crate) struct GrowthPoint {
    pub leaves: usize,
    pub errors: [f64; 2],
}

fn growth_curve(tree: &CountedTree, impurity: Impurity, tables: [&Table; 2]) -> Vec<GrowthPoint> {
    let errors = tables.map(|table| {
        let rows = table.labelled_rows();
        let weight = rows.iter().map(|&row| table.weight(row as usize)).sum::<f64>().max(f64::MIN_POSITIVE);
        errors_as_leaves(tree, table, &rows).into_iter().map(|errors| errors / weight).collect::<Vec<_>>()
    });
    let mut points = vec![GrowthPoint { leaves: 1, errors: [errors[0][0], errors[1][0]] }];
    for id in best_first(tree, impurity, usize::MAX) {
        let last = &points[points.len() - 1];
        let children = tree[id].children();
        let after = |side: usize| {
            (last.errors[side] - errors[side][id] + children.iter().map(|&child| errors[side][child]).sum::<f64>())
                .max(0.0)
        };
        points.push(GrowthPoint { leaves: last.leaves + tree[id].added_leaves(), errors: [after(0), after(1)] });
    }
    points
}

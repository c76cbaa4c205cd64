//! Looking for a much smaller tree that scores as well.

use super::performance::Merit;
use super::{Evaluator, naming_table};
use crate::data::Table;
use crate::error::Result;
use crate::learn::{Learner, Progress};
use crate::model::Model;
use crate::predict::Predictor;

const SIZES: [usize; 10] = [2, 3, 4, 6, 8, 12, 16, 24, 32, 64];
/// How many times fewer leaves is much smaller.
const SHRINKAGE: usize = 3;
/// A tree this small is easy to read as it is.
const SMALL_ENOUGH: usize = 15;
/// A smaller tree may score lower by this much, if that is also within half a standard error.
const TOLERANCE: f64 = 0.002;

pub(crate) struct SmallerTree {
    pub leaves: usize,
    pub accuracy: f64,
    pub mean_recall: f64,
}

impl Evaluator<'_> {
    /// Tries the first splits of a CART tree, since one such tree per round gives every size.
    pub fn smaller_tree(
        &self,
        learner: &Learner,
        model: &Model,
        to_match: Merit,
        progress: Progress,
    ) -> Result<Option<SmallerTree>> {
        let sizes: Vec<_> = SIZES.into_iter().filter(|size| size * SHRINKAGE <= model.leaf_count()).collect();
        if model.leaf_count() <= SMALL_ENOUGH || model.predicts_value() || self.rules.threshold.is_some() {
            return Ok(None);
        }
        let Some(&most) = sizes.last() else { return Ok(None) };
        let rival = learner.with(learner.settings.first_splits(most));
        let labels = self.table.schema.labels().len();
        let mut actual = vec![0.0; labels];
        let mut right = vec![vec![0.0; labels]; sizes.len()];
        let mut rows = 0;
        let play = |training: &Table, test: &Table, progress: Progress| {
            let right = |model: Model| {
                let answers = Predictor::new(&model.with_rules(self.rules)?).classify(test)?;
                let mut right = vec![0.0; labels];
                let hits = answers.into_iter().enumerate().filter(|&(row, label)| test.class(row) == Some(label));
                for (row, label) in hits {
                    right[label] += test.weight(row);
                }
                Ok(right)
            };
            let models = rival.fit_sizes(training, &sizes, progress).map_err(naming_table(training))?;
            let right = models.into_iter().map(right).collect::<Result<Vec<_>>>()?;
            Ok((test.class_totals(), right, test.labelled_rows().len()))
        };
        let add = |sums: &mut Vec<f64>, more: Vec<f64>| {
            for (sum, more) in sums.iter_mut().zip(more) {
                *sum += more;
            }
        };
        self.each_round(learner, progress, play, |(totals, hits, count)| {
            add(&mut actual, totals);
            for (sums, hits) in right.iter_mut().zip(hits) {
                add(sums, hits);
            }
            rows += count;
            Ok(())
        })?;
        let is_as_good = |(_, right): &(usize, Vec<f64>)| {
            let merit = Merit::of_labels(&actual, right, &model.origin.class_weights, rows);
            merit.score >= to_match.score - TOLERANCE.min(to_match.noise / 2.0)
                && merit.score > merit.constant + merit.noise
        };
        Ok(sizes.into_iter().zip(right).find(is_as_good).map(|(leaves, right)| {
            let recalls: Vec<_> =
                right.iter().zip(&actual).filter(|pair| *pair.1 > 0.0).map(|(right, all)| right / all).collect();
            SmallerTree {
                leaves,
                accuracy: right.iter().sum::<f64>() / actual.iter().sum::<f64>(),
                mean_recall: recalls.iter().sum::<f64>() / recalls.len() as f64,
            }
        }))
    }
}

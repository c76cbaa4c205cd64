//! How much the held-out score falls when one column's values are shuffled.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::roc;
use crate::data::{Column, Table};
use crate::error::Result;
use crate::math::Random;
use crate::model::Model;
use crate::predict::Predictor;

/// Each column is tried on about this many test rows. A small table's rows are each tried several times.
const TRIALS: usize = 5000;
const MOST_REPEATS: usize = 10;
/// Of each model, only the columns with the most splits are tried.
const MOST_FEATURES: usize = 100;

pub(crate) struct ShuffleImportance {
    pub measure: Measure,
    /// Each feature that was tried, with how far the score falls, the largest first.
    pub falls: Vec<(usize, f64)>,
    /// Whether some model tests more features than were tried.
    pub is_partial: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    /// For two labels, since accuracy hardly notices a rare one.
    RocArea,
    Accuracy,
    RSquared,
}

/// The test row of one trial.
#[derive(Clone, Copy)]
struct Truth {
    weight: f64,
    /// Its label's index, or its value.
    target: f64,
}

/// What models answered for test rows, which adds up over folds.
pub(super) struct ShuffleOutcomes {
    measure: Measure,
    truths: Vec<Truth>,
    /// Each trial's answer: the second label's probability, the label, or the value.
    answers: Vec<f64>,
    /// For each feature, one pair per fold: the number of its first trial, and its answers with the feature shuffled.
    shuffled: BTreeMap<usize, Vec<(usize, Vec<f64>)>>,
    is_partial: bool,
}

impl ShuffleOutcomes {
    /// `whole` is the table that the test rows are part of. The shuffled values come from all of its rows, since a fold
    /// may have only one.
    pub fn new(model: &Model, test: &Table, whole: &Table, all_test_rows: usize) -> Result<Self> {
        let measure = match model.schema.labels().len() {
            0 => Measure::RSquared,
            2 => Measure::RocArea,
            _ => Measure::Accuracy,
        };
        let mut random = Random::new(1);
        let (rows, scales) = sampled_rows(test, measure, all_test_rows, &mut random);
        let repeats = (TRIALS / all_test_rows.max(1)).clamp(1, MOST_REPEATS);
        let mut sample = test.select(&rows);

        let predictor = Predictor::new(model);
        let answer = |sample: &Table| -> Result<Vec<f64>> {
            Ok(match measure {
                Measure::RocArea => predictor.probabilities(sample)?.into_iter().skip(1).step_by(2).collect(),
                _ => predictor.answers(sample).into_iter().map(|answer| answer.number()).collect(),
            })
        };
        let truth = |row: usize| Truth {
            weight: sample.weight(row) * scales[row],
            target: sample.value(row).or(sample.class(row).map(|class| class as f64)).unwrap_or_default(),
        };
        let truths = (0..rows.len()).map(truth).collect::<Vec<_>>().repeat(repeats);
        let answers = answer(&sample)?.repeat(repeats);

        let mut shuffled = BTreeMap::new();
        for feature in most_tested(model) {
            let intact = sample.columns[feature].clone();
            let mut answers = Vec::new();
            for _ in 0..repeats {
                let drawn = rows.iter().map(|_| whole.columns[feature].get(random.below(whole.row_count())));
                Arc::make_mut(&mut sample.columns)[feature] = Column::Dense(drawn.collect());
                answers.extend(answer(&sample)?);
            }
            Arc::make_mut(&mut sample.columns)[feature] = intact;
            shuffled.insert(feature, vec![(0, answers)]);
        }
        Ok(Self { measure, truths, answers, shuffled, is_partial: model.tested_features().len() > MOST_FEATURES })
    }

    pub fn joined(mut self, other: Self) -> Self {
        let offset = self.truths.len();
        for (feature, runs) in other.shuffled {
            let moved = runs.into_iter().map(|(start, answers)| (offset + start, answers));
            self.shuffled.entry(feature).or_default().extend(moved);
        }
        self.is_partial |= other.is_partial;
        self.truths.extend(other.truths);
        self.answers.extend(other.answers);
        self
    }

    /// `None` where the score is not defined, as for test rows of one class.
    pub fn importance(self) -> Option<ShuffleImportance> {
        let score = Some(self.score(&self.answers)).filter(|score| score.is_finite())?;
        let mut falls = Vec::new();
        for (&feature, runs) in &self.shuffled {
            let mut answers = self.answers.clone();
            for (start, run) in runs {
                answers[*start..][..run.len()].copy_from_slice(run);
            }
            falls.push((feature, score - self.score(&answers)));
        }
        falls.sort_by(|a, b| b.1.total_cmp(&a.1));
        Some(ShuffleImportance { measure: self.measure, falls, is_partial: self.is_partial })
    }

    fn score(&self, answers: &[f64]) -> f64 {
        let total: f64 = self.truths.iter().map(|truth| truth.weight).sum();
        let mean = |term: &dyn Fn(f64, f64) -> f64| {
            let trials = self.truths.iter().zip(answers);
            trials.map(|(truth, &answer)| truth.weight * term(truth.target, answer)).sum::<f64>() / total
        };
        match self.measure {
            Measure::RocArea => roc_area(&self.truths, answers),
            Measure::Accuracy => mean(&|truth, answer| f64::from(truth == answer)),
            Measure::RSquared => {
                let centre = mean(&|truth, _| truth);
                1.0 - mean(&|truth, answer| (truth - answer).powi(2)) / mean(&|truth, _| (truth - centre).powi(2))
            }
        }
    }
}

/// This table's share of the trials, with how many rows each stands for. Two labels get half of them each, so that a
/// rare one is not missed.
fn sampled_rows(test: &Table, measure: Measure, all_test_rows: usize, random: &mut Random) -> (Vec<u32>, Vec<f64>) {
    let mut rows = test.labelled_rows();
    random.shuffle(&mut rows);
    let mut quota = (TRIALS * rows.len()).div_ceil(all_test_rows.max(1));
    let strata = if measure == Measure::RocArea {
        quota = quota.div_ceil(2);
        let (firsts, seconds) = rows.into_iter().partition(|&row| test.class(row as usize) == Some(0));
        vec![firsts, seconds]
    } else {
        vec![rows]
    };
    let mut sampled = Vec::new();
    for rows in strata {
        let taken = &rows[..rows.len().min(quota)];
        sampled.extend(taken.iter().map(|&row| (row, rows.len() as f64 / taken.len() as f64)));
    }
    sampled.into_iter().unzip()
}

fn most_tested(model: &Model) -> Vec<usize> {
    let mut splits = vec![0usize; model.inputs.len()];
    for split in model.splits() {
        for feature in model.features_behind(split.feature) {
            splits[feature] += 1;
        }
    }
    let mut features = model.tested_features();
    features.sort_by_key(|&feature| Reverse(splits[feature]));
    features.truncate(MOST_FEATURES);
    features
}

/// For the second label. It is NaN if either label has no rows.
fn roc_area(truths: &[Truth], probabilities: &[f64]) -> f64 {
    let mut trials: Vec<_> = probabilities.iter().zip(truths).collect();
    trials.sort_by(|a, b| b.0.total_cmp(a.0));
    let weights_by_label = |trials: &[(&f64, &Truth)]| {
        let mut weights = [0.0; 2];
        for (_, truth) in trials {
            weights[truth.target as usize] += truth.weight;
        }
        weights
    };
    let runs = trials.chunk_by(|a, b| a.0 == b.0).map(weights_by_label);
    roc::area_under(&roc::curve(runs, weights_by_label(&trials)))
}

//! Sums over test rows, from which every score follows.

use std::collections::BTreeMap;

use super::performance::Merit;
use super::ranking::{RankedRows, Ranking};
use super::roc;
use super::scores::{ClassScores, Scores};
use crate::data::{Schema, Table, limits};
use crate::error::{Error, Result};
use crate::model::{Counts, Model};

const CONFIDENCE_OF_REGION: f64 = 0.95;

#[derive(Default)]
pub(super) struct ClassificationOutcomes {
    rows: usize,
    is_weighted: bool,
    /// The weight of the rows that the commonest training label gets right, where that label is known.
    constant_right: Option<f64>,
    /// That label and the class weights, of the first round.
    constant: Option<usize>,
    class_weights: Vec<f64>,
    /// The weight of each pair of actual and predicted label.
    confusion: BTreeMap<(usize, usize), f64>,
    /// Absolute and squared error, the same for the prior, coverage, and region size.
    sums: [f64; 6],
    /// By label and the bits of a probability above 0: the weight of other rows and of its own rows.
    ranking: BTreeMap<(usize, u64), [f64; 2]>,
}

impl ClassificationOutcomes {
    pub fn new(model: &Model, test: &Table) -> Result<Self> {
        let labels = model.schema.labels().len();
        let trained = &model.origin.classes;
        let total = trained.total() + labels as f64;
        let prior: Vec<_> = (0..labels).map(|label| (trained.of(label) + 1.0) / total).collect();
        let constant = (!trained.is_empty()).then(|| trained.majority().0);
        let class_weights = model.origin.class_weights.clone();
        let mut outcomes = Self { is_weighted: test.weights.is_some(), constant, class_weights, ..Self::default() };
        for (row, class) in (0..test.row_count()).filter_map(|row| Some((row, test.class(row)?))) {
            let values = |feature: usize| test.columns[feature].get(row);
            let answer = model.prediction_of(&model.scores(&values), &values);
            let weight = test.weight(row);
            outcomes.rows += 1;
            if let Some(constant) = constant {
                *outcomes.constant_right.get_or_insert(0.0) += if class == constant { weight } else { 0.0 };
            }
            *outcomes.confusion.entry((class, answer.label)).or_default() += weight;
            let mut likely: Vec<_> =
                answer.probabilities.iter().copied().enumerate().filter(|&(_, share)| share > 0.0).collect();
            for &(label, share) in &likely {
                outcomes.ranking.entry((label, share.to_bits())).or_default()[usize::from(label == class)] += weight;
            }
            limits::RANKED_PROBABILITIES.check(outcomes.ranking.len())?;
            likely.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
            let mut sum = 0.0;
            likely.retain(|&(_, share)| {
                let is_needed = sum < CONFIDENCE_OF_REGION;
                sum += share;
                is_needed
            });
            let is_covered = likely.iter().any(|&(label, _)| label == class);
            let [absolute, squared] = errors(&answer.probabilities, class);
            let [prior_absolute, prior_squared] = errors(&prior, class);
            let terms = [
                absolute,
                squared,
                prior_absolute,
                prior_squared,
                f64::from(is_covered),
                likely.len() as f64 / labels as f64,
            ];
            for (sum, term) in outcomes.sums.iter_mut().zip(terms) {
                *sum += weight * term;
            }
        }
        Ok(outcomes)
    }

    pub fn add(&mut self, other: Self) -> Result<()> {
        self.rows += other.rows;
        if let Some(more) = other.constant_right {
            *self.constant_right.get_or_insert(0.0) += more;
        }
        self.is_weighted |= other.is_weighted;
        for (pair, weight) in other.confusion {
            *self.confusion.entry(pair).or_default() += weight;
        }
        for (sum, more) in self.sums.iter_mut().zip(other.sums) {
            *sum += more;
        }
        for (key, more) in other.ranking {
            for (sum, more) in self.ranking.entry(key).or_default().iter_mut().zip(more) {
                *sum += more;
            }
        }
        limits::RANKED_PROBABILITIES.check(self.ranking.len())
    }

    pub fn scores(self, schema: &Schema, protocol: String) -> Result<Scores> {
        let labels = schema.labels();
        let mut confusion: Vec<_> = labels.iter().map(|_| vec![0.0; labels.len()]).collect();
        let mut actual = vec![0.0; labels.len()];
        let mut predicted = vec![0.0; labels.len()];
        for (&(class, answer), &weight) in &self.confusion {
            confusion[class][answer] = weight;
            actual[class] += weight;
            predicted[answer] += weight;
        }
        let rows: f64 = actual.iter().sum();
        if rows == 0.0 {
            return Err(Error::data("no test row has a class to be scored against")
                .help("test rows need one of the model's labels, and a weight above 0"));
        }
        let correct: f64 = (0..labels.len()).map(|label| confusion[label][label]).sum();
        let chance =
            actual.iter().zip(&predicted).map(|(actual, predicted)| actual * predicted).sum::<f64>() / (rows * rows);
        let roc: Vec<_> =
            (0..labels.len()).map(|label| self.roc(label, [rows - actual[label], actual[label]])).collect();
        let class = |label: usize| {
            ClassScores::new(confusion[label][label], actual[label], predicted[label], rows, &roc[label])
        };
        let classes: Vec<_> = (0..labels.len()).map(class).collect();
        let [absolute, squared, prior_absolute, prior_squared, covered, region] = self.sums;
        let recalls: Vec<_> = classes.iter().filter_map(|class| class.recall).collect();
        let right: Vec<_> = (0..labels.len()).map(|label| confusion[label][label]).collect();
        let constant = self.constant.unwrap_or_else(|| Counts::of_totals(&actual).majority().0);
        let baseline = self.constant_right.unwrap_or(actual[constant]) / rows;
        let mut merit = Merit::of_labels(&actual, &right, &self.class_weights, self.rows);
        if self.class_weights.is_empty() {
            merit.constant = baseline;
        }
        Ok(Scores {
            ranking: self.ranking_of_rarer(&actual),
            baseline,
            constant_label: labels[constant].clone(),
            mean_recall: recalls.iter().sum::<f64>() / recalls.len() as f64,
            cautions: Vec::new(),
            stricter: Vec::new(),
            merit,
            classes_are_weighed: !self.class_weights.is_empty(),
            protocol,
            target: schema.class.name.clone(),
            labels: labels.to_vec(),
            rows,
            row_count: self.rows,
            is_weighted: self.is_weighted,
            correct,
            accuracy: correct / rows,
            kappa: if chance < 1.0 { (correct / rows - chance) / (1.0 - chance) } else { 1.0 },
            mae: absolute / rows,
            rmse: (squared / rows).sqrt(),
            rae: absolute / prior_absolute,
            rrse: (squared / prior_squared).sqrt(),
            coverage: covered / rows,
            region_size: region / rows,
            roc_area: classes.iter().map(|class| class.roc_area).collect(),
            weighted: ClassScores::mean(&classes, &actual),
            classes,
            confusion,
            roc,
        })
    }

    /// `actual` is the weight of each label's rows.
    fn ranking_of_rarer(&self, actual: &[f64]) -> Option<Ranking> {
        let &[first, second] = actual else { return None };
        let label = usize::from(second <= first);
        let run = |(&(_, bits), &[without_label, with_label]): (&(usize, u64), &[f64; 2])| RankedRows {
            probability: f64::from_bits(bits),
            with_label,
            without_label,
        };
        let mut ranking =
            Ranking { label, runs: self.ranking.range((label, 0)..(label + 1, 0)).rev().map(run).collect() };
        let listed = ranking.all();
        ranking.runs.push(RankedRows {
            probability: 0.0,
            with_label: (actual[label] - listed.with_label).max(0.0),
            without_label: (actual[1 - label] - listed.without_label).max(0.0),
        });
        (actual[label] > 0.0).then_some(ranking)
    }

    /// False and true positive rates as the bar falls; nothing if either kind of row is absent.
    fn roc(&self, label: usize, totals: [f64; 2]) -> Vec<[f64; 2]> {
        if totals.iter().any(|&total| total < 1e-12 * (totals[0] + totals[1])) {
            return Vec::new();
        }
        roc::curve(self.ranking.range((label, 0)..(label + 1, 0)).rev().map(|(_, &weights)| weights), totals)
    }
}

/// The mean absolute and squared difference between the probabilities and certainty of `class`.
fn errors(probabilities: &[f64], class: usize) -> [f64; 2] {
    let differences = probabilities.iter().enumerate().map(|(label, share)| (share - f64::from(label == class)).abs());
    differences
        .fold([0.0; 2], |[absolute, squared], by| [absolute + by, squared + by * by])
        .map(|sum| sum / probabilities.len() as f64)
}

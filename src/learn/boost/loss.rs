//! The loss that boosting lowers: squared error for regression, and log loss for labels.

use rayon::prelude::*;

use crate::data::Table;
use crate::learn::learned::Learned;
use crate::learn::standardised::Standardised;
use crate::model::{Ensemble, LabelRule, Link, Output, Tree};

const ROWS_PER_TASK: usize = 4096;
/// Added to a held-out probability, so that a few wrong labels do not decide when to stop.
const FLOOR: f32 = 0.01;
/// The rows of each label that are imagined for the first scores, which keeps their logarithms finite.
const PRIOR_ROWS: f64 = 0.1;

/// Each row's target and weight. Scores and answers are held as one list of rows per score.
pub(in crate::learn) struct Loss<'a> {
    pub table: &'a Table,
    pub standardised: Standardised,
    /// With a mean of 1.
    pub weights: Vec<f32>,
    /// The label of each score, or nothing for regression. Of two labels only the second has one.
    pub labels: Vec<u32>,
}

/// e to a power that is at most 0, to about 7 digits. It vectorises, and gives the same bits on every machine.
#[inline(always)]
fn exp(power: f32) -> f32 {
    /// 1.5 · 2²³. Adding it rounds a float to a whole number, and leaves that number in the lowest bits.
    const SHIFT: f32 = 12_582_912.0;
    /// A lower power adds nothing to a sum of probabilities, and from about −87 the exponent would wrap.
    const LEAST_POWER: f32 = -60.0;
    let power = if power < LEAST_POWER { LEAST_POWER } else { power };
    let shifted = power * std::f32::consts::LOG2_E + SHIFT;
    let rest = power - (shifted - SHIFT) * std::f32::consts::LN_2;
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0)))));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

impl<'a> Loss<'a> {
    pub fn new(table: &'a Table) -> Self {
        let rows = 0..table.row_count();
        let mean = rows.clone().map(|row| table.weight(row)).sum::<f64>() / rows.len() as f64;
        let totals = table.class_totals();
        let labels = match totals.len() {
            2 => vec![1],
            count => (0..count as u32).filter(|&label| totals[label as usize] > 0.0).collect(),
        };
        let weights = rows.map(|row| (table.weight(row) / mean) as f32).collect();
        Self { table, standardised: Standardised::of(table), weights, labels }
    }

    pub fn score_count(&self) -> usize {
        self.labels.len().max(1)
    }

    fn is_binary(&self) -> bool {
        self.table.schema.labels().len() == 2
    }

    /// The best constant scores for some rows.
    pub fn start(&self, rows: &[u32]) -> Vec<f32> {
        let weighted = || rows.iter().map(|&row| (row as usize, f64::from(self.weights[row as usize])));
        let total: f64 = weighted().map(|(_, weight)| weight).sum();
        if self.labels.is_empty() {
            return vec![
                (weighted().map(|(row, weight)| weight * self.standardised.values[row]).sum::<f64>() / total) as f32,
            ];
        }
        let mut totals = vec![PRIOR_ROWS; self.table.schema.labels().len()];
        for (row, weight) in weighted() {
            totals[self.table.classes[row] as usize] += weight;
        }
        let other = if self.is_binary() { totals[0] } else { total / self.labels.len() as f64 };
        self.labels.iter().map(|&label| libm::log(totals[label as usize] / other) as f32).collect()
    }

    /// The model of these trees. `base` has one entry per score of this loss.
    pub fn model(&self, base: &[f64], trees: Vec<Tree>) -> Learned {
        /// The score of a label that no row has.
        const NEVER: f64 = -30.0;
        let count = self.table.schema.labels().len();
        let (base, output) = match count {
            0 => (base.to_vec(), Output::new(Link::Identity, LabelRule::Largest)),
            2 => (base.to_vec(), Output::new(Link::Sigmoid(1.0), LabelRule::Above(0.0))),
            _ => {
                let mut all = vec![NEVER; count];
                for (&label, &base) in self.labels.iter().zip(base) {
                    all[label as usize] = base;
                }
                (all, Output::new(Link::Softmax, LabelRule::Largest))
            }
        };
        Learned::new(Ensemble { base, ..Ensemble::new(0, trees) }, output)
    }

    /// The model's score that one of this loss's stands for.
    pub fn model_score(&self, score: usize) -> usize {
        if self.is_binary() || self.labels.is_empty() { 0 } else { self.labels[score] as usize }
    }

    /// Turns scores into probabilities or values.
    pub fn answer(&self, scores: &[Vec<f32>], answers: &mut [Vec<f32>]) {
        if self.labels.is_empty() {
            return answers[0].copy_from_slice(&scores[0]);
        }
        let mut tasks: Vec<Vec<_>> = (0..scores[0].len().div_ceil(ROWS_PER_TASK)).map(|_| Vec::new()).collect();
        for (scores, answers) in scores.iter().zip(answers) {
            let parts = scores.chunks(ROWS_PER_TASK).zip(answers.chunks_mut(ROWS_PER_TASK));
            for (task, part) in tasks.iter_mut().zip(parts) {
                task.push(part);
            }
        }
        // Two labels are a softmax with a first score of 0.
        let floor = if self.is_binary() { 0.0 } else { f32::MIN };
        tasks.into_par_iter().for_each(|mut parts| {
            let mut largest = vec![floor; parts[0].0.len()];
            for (scores, _) in &parts {
                largest
                    .iter_mut()
                    .zip(*scores)
                    .for_each(|(most, &score)| *most = if score > *most { score } else { *most });
            }
            let mut totals: Vec<_> = largest.iter().map(|&most| if floor == 0.0 { exp(-most) } else { 0.0 }).collect();
            for (scores, answers) in &mut parts {
                for ((answer, total), (&score, &most)) in
                    answers.iter_mut().zip(&mut totals).zip(scores.iter().zip(&largest))
                {
                    *answer = exp(score - most);
                    *total += *answer;
                }
            }
            totals.iter_mut().for_each(|total| *total = 1.0 / *total);
            for (_, answers) in parts {
                answers.iter_mut().zip(&totals).for_each(|(answer, total)| *answer *= total);
            }
        });
    }

    /// The gradient and Hessian of each row's loss by one score, whose answers these are.
    pub fn derivatives(&self, score: usize, answers: &[f32], [gradients, hessians]: &mut [Vec<f32>; 2]) {
        gradients.clear();
        hessians.clear();
        let rows = answers.iter().zip(&self.weights);
        let Some(&label) = self.labels.get(score) else {
            gradients.extend(
                rows.zip(&self.standardised.values).map(|((answer, weight), &value)| weight * (answer - value as f32)),
            );
            return hessians.extend(&self.weights);
        };
        gradients.extend(
            rows.clone()
                .zip(&self.table.classes)
                .map(|((answer, weight), &class)| weight * (answer - f32::from(class == label))),
        );
        // Every score of a softmax steps at once, so each must step less far.
        let caution =
            if self.labels.len() > 1 { self.labels.len() as f32 / (self.labels.len() - 1) as f32 } else { 1.0 };
        hessians.extend(rows.map(|(answer, weight)| caution * weight * answer * (1.0 - answer)));
    }

    /// The sum of some rows' losses.
    pub fn total(&self, answers: &[Vec<f32>], rows: &[u32]) -> f64 {
        let loss = |row: usize| match self.table.class(row) {
            None => (f64::from(answers[0][row]) - self.standardised.values[row]).powi(2),
            Some(class) => {
                let own = self
                    .labels
                    .binary_search(&(class as u32))
                    .map_or(1.0 - answers[0][row], |score| answers[score][row]);
                -f64::from(libm::logf(own.max(0.0) + FLOOR)) + f64::from(libm::log1pf(FLOOR))
            }
        };
        rows.iter().map(|&row| f64::from(self.weights[row as usize]) * loss(row as usize)).sum()
    }
}

//! Boosted splits and leaves against brute force, over several rounds.

use std::collections::BTreeSet;

use super::booster::{BoostParameters, BoostedTree, Booster};
use super::loss::Loss;
use super::size_penalty::SizePenalty;
use super::stochastic;
use crate::data::Table;
use crate::learn::binned::{Binned, Cuts, TreeLimits};
use crate::learn::brute_force::{SideTotals, assert_near, best_score, category, divided, every_split, tables, walk};
use crate::math::Random;
use crate::model::{FeatureInput, Leaf, Node, Tree};

const ROUNDS: usize = 3;
const DEPTH: usize = 3;
const LEAST_ROWS: usize = 4;
const LEARNING_RATE: f64 = 0.5;
const L2_PENALTY: f64 = 1.5;
const CATEGORY_SMOOTHING: f64 = 10.0;

/// Each row's gradient and Hessian by one score.
struct Derivatives(Vec<[f64; 2]>);

impl Derivatives {
    /// Of squared error, of log loss, or of a softmax. `scores` has a list of rows for each score.
    fn new(table: &Table, scores: &[Vec<f64>], score: usize) -> Self {
        let rows = 0..table.row_count();
        let total: f64 = rows.clone().map(|row| table.weight(row)).sum();
        let classes = table.schema.labels().len();
        let of_row = |row: usize| {
            let own = scores[score][row];
            let [gradient, hessian] = match table.class(row) {
                None => [own - standard_value(table, row), 1.0],
                Some(class) if classes == 2 => {
                    let probability = 1.0 / (1.0 + (-own).exp());
                    [probability - class as f64, probability * (1.0 - probability)]
                }
                Some(class) => {
                    let probability = own.exp() / scores.iter().map(|scores| scores[row].exp()).sum::<f64>();
                    let factor = classes as f64 / (classes - 1) as f64;
                    [probability - f64::from(class == score), factor * probability * (1.0 - probability)]
                }
            };
            let weight = table.weight(row) * table.row_count() as f64 / total;
            [weight * gradient, weight * hessian]
        };
        Self(rows.map(of_row).collect())
    }

    fn sums(&self, rows: &[usize]) -> [f64; 2] {
        [0, 1].map(|order| rows.iter().map(|&row| self.0[row][order]).sum())
    }

    fn score(&self, rows: &[usize]) -> f64 {
        let [gradient, hessian] = self.sums(rows);
        gradient * gradient / (hessian + L2_PENALTY)
    }

    fn leaf_value(&self, rows: &[usize]) -> f64 {
        let [gradient, hessian] = self.sums(rows);
        -LEARNING_RATE * gradient / (hessian + L2_PENALTY)
    }

    /// Boosting does not try every set of categories, only each cut of their order by smoothed mean gradient.
    fn category_cuts(&self, table: &Table, rows: &[usize], feature: usize) -> Vec<SideTotals> {
        let [gradient, hessian] = self.sums(rows);
        let mean = gradient / (hessian + L2_PENALTY);
        let key = |wanted: &usize| {
            let [own, _] = divided(rows, |row| category(table, row, feature) == *wanted);
            let [gradient, hessian] = self.sums(&own);
            (gradient - mean * hessian) / (hessian + L2_PENALTY + CATEGORY_SMOOTHING)
        };
        let present: BTreeSet<_> = rows.iter().map(|&row| category(table, row, feature)).collect();
        let mut order = Vec::from_iter(present);
        order.sort_by(|a, b| key(a).total_cmp(&key(b)));
        (1..order.len()).map(|end| divided(rows, |row| order[..end].contains(&category(table, row, feature)))).collect()
    }

    fn best_score(&self, table: &Table, rows: &[usize]) -> f64 {
        let mut splits = Vec::new();
        for (feature, attribute) in table.schema.features.iter().enumerate() {
            if attribute.is_nominal() {
                splits.extend(self.category_cuts(table, rows, feature));
            } else {
                splits.extend(every_split(table, rows, feature));
            }
        }
        best_score(&splits, LEAST_ROWS, |rows| self.score(rows))
    }
}

fn weighted_mean(table: &Table, of_row: impl Fn(usize) -> f64) -> f64 {
    let rows = 0..table.row_count();
    rows.clone().map(|row| table.weight(row) * of_row(row)).sum::<f64>()
        / rows.map(|row| table.weight(row)).sum::<f64>()
}

fn standard_value(table: &Table, row: usize) -> f64 {
    let mean = weighted_mean(table, |row| table.values[row]);
    (table.values[row] - mean) / weighted_mean(table, |row| (table.values[row] - mean).powi(2)).sqrt()
}

/// The best constant scores, with a tenth of a row added to each class.
fn first_scores(table: &Table) -> Vec<Vec<f64>> {
    let rows = table.row_count() as f64;
    let count = |class: usize| 0.1 + rows * weighted_mean(table, |row| f64::from(table.class(row) == Some(class)));
    let base = match table.schema.labels().len() {
        0 => vec![0.0],
        2 => vec![(count(1) / count(0)).ln()],
        classes => (0..classes).map(|class| count(class).ln()).collect(),
    };
    base.into_iter().map(|base| vec![base; table.row_count()]).collect()
}

fn booster<'a>(binned: &'a Binned, loss: &'a Loss) -> Booster<'a> {
    let parameters = BoostParameters {
        limits: TreeLimits { leaves: usize::MAX, depth: DEPTH },
        learning_rate: LEARNING_RATE as f32,
        least_rows: LEAST_ROWS as i32,
        l2_penalty: L2_PENALTY as f32,
    };
    Booster::new(binned, loss, parameters, loss.table.all_rows(), Vec::new())
}

fn to_tree(boosted: &BoostedTree, binned: &Binned) -> Tree {
    let inputs = vec![FeatureInput::default(); binned.features.len()];
    boosted.tree.to_tree(binned, &inputs, |node| (Node::scalar(boosted.values[node].into()), 0.0))
}

/// Checks a leaf's value, and adds it to the scores of its rows.
fn add_leaf(leaf: &Leaf, rows: &[usize], derivatives: &Derivatives, scores: &mut [f64]) {
    let &Leaf::Scalar(value) = leaf else { panic!("a boosted leaf is one number") };
    assert_near(value, derivatives.leaf_value(rows), "a leaf's value");
    for &row in rows {
        scores[row] += value;
    }
}

/// With no price on bits, a size-penalised tree is the plain greedy one, on all rows and features.
fn check_greedy_trees(table: &Table) {
    let binned = Binned::evenly(table, Cuts::MOST);
    let loss = Loss::new(table);
    let mut booster = booster(&binned, &loss);
    let mut scores = first_scores(table);
    for _ in 0..ROUNDS {
        let before = scores.clone();
        for (score, boosted) in SizePenalty::default().round(&mut booster).iter().enumerate() {
            let derivatives = Derivatives::new(table, &before, score);
            walk(
                &to_tree(boosted, &binned),
                table,
                (0..table.row_count()).collect(),
                |_, rows, [first, second]| {
                    let chosen = derivatives.score(first) + derivatives.score(second);
                    assert_near(chosen, derivatives.best_score(table, rows), "a split's score");
                },
                |leaf, rows, depth| {
                    add_leaf(leaf, rows, &derivatives, &mut scores[score]);
                    if depth < DEPTH {
                        let gain = derivatives.best_score(table, rows) - derivatives.score(rows);
                        assert_near(0.0, gain.max(0.0), "the gain left in a leaf");
                    }
                },
            );
        }
    }
}

/// Sampling multiplies both derivatives of a row by 0, or by one factor of at least 1. The leaves follow from those.
fn check_sampled_trees(table: &Table) {
    let binned = Binned::evenly(table, Cuts::MOST);
    let loss = Loss::new(table);
    let mut booster = booster(&binned, &loss);
    let mut scores = first_scores(table);
    for round in 0..ROUNDS {
        let sampled_hessians = std::sync::Mutex::new(vec![Vec::new(); scores.len()]);
        let trees = booster.round(|booster, score, buffers| {
            let grown = stochastic::tree(booster, Random::new(1).fork(round).fork(score), buffers);
            sampled_hessians.lock().unwrap()[score] = buffers.derivatives[1].clone();
            grown
        });
        let before = scores.clone();
        for (score, hessians) in sampled_hessians.into_inner().unwrap().into_iter().enumerate() {
            let mut derivatives = Derivatives::new(table, &before, score);
            for (of_row, sampled) in derivatives.0.iter_mut().zip(hessians) {
                let factor = f64::from(sampled) / of_row[1];
                assert!(factor == 0.0 || factor > 0.999, "a row counts {factor} times");
                *of_row = of_row.map(|derivative| derivative * factor);
            }
            let on_leaf = |leaf: &Leaf, rows: &[usize], _| add_leaf(leaf, rows, &derivatives, &mut scores[score]);
            walk(&to_tree(&trees[score], &binned), table, (0..table.row_count()).collect(), |_, _, _| {}, on_leaf);
        }
    }
}

fn check_boosting(classes: usize) {
    for table in tables(classes) {
        check_greedy_trees(&table);
        check_sampled_trees(&table);
    }
}

#[test]
fn regression() {
    check_boosting(0);
}

#[test]
fn two_classes() {
    check_boosting(2);
}

#[test]
fn many_classes() {
    check_boosting(5);
}

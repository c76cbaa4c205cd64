//! The charts of the scores: errors, ROC curves, and the score against the model's size.

use super::chart::{Axis, Chart};
use crate::error::counted;
use crate::eval::{BudgetCurve, Growth, Scores, ValueScores};
use crate::view::words;

const MOST_DOTS: usize = 1200;

/// Some rows' actual and predicted values.
fn sampled_pairs(scores: &ValueScores) -> Vec<[f64; 2]> {
    let pairs = scores.pairs.iter().step_by(scores.pairs.len().div_ceil(MOST_DOTS));
    pairs.filter(|pair| pair.iter().all(|value| value.is_finite())).copied().collect()
}

fn range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.map(|value| (value, value)).reduce(|all, one| (all.0.min(one.0), all.1.max(one.1))).unwrap_or_default()
}

/// Each row's predicted value against its actual one.
pub(super) fn values_chart(scores: &ValueScores) -> Chart {
    let pairs = sampled_pairs(scores);
    let (least, most) = range(pairs.iter().flatten().copied());
    Chart::new(420.0, 340.0, Axis::linear("Actual", least, most), Axis::linear("Predicted", least, most))
        .line([[least; 2], [most; 2]], None)
        .dots(pairs)
}

pub(super) fn residuals_chart(scores: &ValueScores) -> Chart {
    let dots: Vec<_> =
        sampled_pairs(scores).iter().map(|[actual, predicted]| [*predicted, actual - predicted]).collect();
    let (first, last) = range(dots.iter().map(|dot| dot[0]));
    let (least, most) = range(dots.iter().map(|dot| dot[1]).chain([0.0]));
    Chart::new(420.0, 340.0, Axis::linear("Predicted", first, last), Axis::linear("Actual less predicted", least, most))
        .line([[first, 0.0], [last, 0.0]], None)
        .dots(dots)
}

pub(super) fn usual_errors(scores: &ValueScores) -> String {
    let mut errors: Vec<_> = scores.pairs.iter().map(|[actual, predicted]| (actual - predicted).abs()).collect();
    errors.sort_by(f64::total_cmp);
    let [half, most] = [5, 9].map(|tenths| crate::describe::words::rounded(errors[errors.len() * tenths / 10], 3));
    format!("Half of the predictions are within {half} of the actual value, and nine in ten are within {most}.")
}

pub(super) fn roc_chart(scores: &Scores, class: usize) -> Chart {
    let chart =
        Chart::new(240.0, 230.0, Axis::percent("False positives", 0.0, 1.0), Axis::percent("True positives", 0.0, 1.0));
    chart.line([[0.0; 2], [1.0; 2]], None).line(scores.roc[class].iter().copied(), Some(words::colour(class)))
}

pub(super) fn growth_chart(growth: &Growth) -> Chart {
    let leaves = growth.points.iter().map(|point| point.leaves).fold(growth.pruned_leaves, usize::max);
    let worst = growth.points.iter().flat_map(|point| point.errors).fold(growth.pruned_error, f64::max);
    let line = |side: usize| growth.points.iter().map(move |point| [point.leaves as f64, point.errors[side]]);
    Chart::new(420.0, 270.0, Axis::doubling("Leaves", 1, leaves), Axis::percent("Error", 0.0, worst))
        .line(line(0), Some(words::colour(0)))
        .line(line(1), Some(words::colour(1)))
        .mark(
            [growth.pruned_leaves as f64, growth.pruned_error],
            format!("pruned: {}", counted(growth.pruned_leaves, "leaf")),
        )
}

pub(super) fn budget_chart(curves: &[BudgetCurve], is_of_bytes: bool) -> Chart {
    let points = || curves.iter().flat_map(|curve| curve.points.iter().copied());
    let across = Axis::doubling(
        if is_of_bytes { "Most bytes" } else { "Most leaves" },
        points().map(|point| point.0).min().unwrap_or(1),
        points().map(|point| point.0).max().unwrap_or(1),
    );
    let up = Axis::percent(
        "Test score",
        points().map(|point| point.1).fold(0.99, f64::min),
        points().map(|point| point.1).fold(0.0, f64::max),
    );
    curves.iter().enumerate().fold(Chart::new(420.0, 270.0, across, up), |chart, (index, curve)| {
        chart.line(curve.points.iter().map(|&(leaves, accuracy)| [leaves as f64, accuracy]), Some(words::colour(index)))
    })
}

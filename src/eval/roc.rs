//! The ROC curve and the area under it.

/// False and true positive rates as the threshold falls. Each run is the weight of the rows with one probability, the
/// highest first. Runs and `totals` have the rows without the label, and then those with it.
pub(super) fn curve(runs: impl Iterator<Item = [f64; 2]>, totals: [f64; 2]) -> Vec<[f64; 2]> {
    let steps = runs.scan([0.0; 2], |sums, weights| {
        *sums = [sums[0] + weights[0], sums[1] + weights[1]];
        Some([sums[0] / totals[0], sums[1] / totals[1]])
    });
    [[0.0; 2]].into_iter().chain(steps).chain([[1.0; 2]]).collect()
}

/// The chance that a row with the label has a higher probability than one without it. Ties count half.
pub(super) fn area_under(curve: &[[f64; 2]]) -> f64 {
    curve.windows(2).map(|step| (step[1][0] - step[0][0]) * step[0][1].midpoint(step[1][1])).sum()
}

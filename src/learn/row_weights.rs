//! Weights that are shares rather than counts of rows.
//!
//! The least leaf and C4.5's tolerances are in rows, so such weights are scaled to a mean of 1.

use std::borrow::Cow;

use super::Settings;
use crate::data::Table;

/// Down to this mean, C4.5 takes weights as they are, so that its trees are Weka's.
const LEAST_MEAN_IN_C45: f64 = 0.25;

/// The mean of the weights above 0, where it is too small for them to count rows.
pub(crate) fn small_mean(table: &Table, settings: &Settings) -> Option<f64> {
    let weights = table.weights.as_ref()?;
    let mean = weights.iter().sum::<f64>() / weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
    (mean < if settings.is_c45() { LEAST_MEAN_IN_C45 } else { 1.0 }).then_some(mean)
}

pub(super) fn scaled<'a>(table: Cow<'a, Table>, settings: &Settings) -> Cow<'a, Table> {
    let Some(mean) = small_mean(&table, settings) else { return table };
    // Equal weights must come out as 1, whatever noise their sum leaves in the mean.
    let scale = |row: usize| f64::from((table.weight(row) / mean) as f32);
    let weights = Some((0..table.row_count()).map(scale).collect());
    Cow::Owned(Table { weights, ..table.into_owned() })
}

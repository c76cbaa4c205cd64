//! What each of the leading columns does to the score, from the SHAP values of a sample of rows.

use super::ShuffleImportance;
use crate::data::Table;
use crate::error::Result;
use crate::math::Random;
use crate::model::Model;
use crate::predict::Explainer;

const MOST_EFFECTS: usize = 6;
const SAMPLED_ROWS: usize = 400;
/// The values of all sampled rows are in memory at once.
const MOST_VALUES: usize = 20_000_000;
/// A feature leads if it has at least this share of the first one's importance.
const LEAST_SHARE_OF_LEADER: f64 = 0.01;

pub(crate) struct FeatureEffect {
    pub feature: usize,
    /// The label that a positive value speaks for.
    pub label: usize,
    /// Each sampled row's input, and its SHAP value.
    pub pairs: Vec<[f64; 2]>,
}

/// `focus` is the one of two labels that the effects are to speak of. It is an error if the model is past the limits
/// for SHAP values.
pub(crate) fn leading_effects(
    model: &Model,
    table: &Table,
    importance: &ShuffleImportance,
    focus: usize,
) -> Result<Vec<FeatureEffect>> {
    let leading = leading_features(model, importance);
    if leading.is_empty() {
        return Ok(Vec::new());
    }
    let explainer = Explainer::even_without_covers(model)?;
    let per_row = explainer.values_per_row();
    let per_score = model.inputs.len() + 1;
    let mut rows = table.all_rows();
    Random::new(1).shuffle(&mut rows);
    rows.truncate((MOST_VALUES / per_row).clamp(1, SAMPLED_ROWS));
    let sample = table.select(&rows);
    let values = explainer.values_of((&sample).into(), 0..rows.len());

    let effect = |feature: usize| {
        let of_score = |score: usize| values.iter().skip(score * per_score + feature).step_by(per_row);
        let size = |&score: &usize| of_score(score).map(|value| value.abs()).sum::<f64>();
        let (label, score, sign) = match (model.schema.labels().len(), model.scores_per_member()) {
            (2, 1) => (focus, 0, if focus == 0 { -1.0 } else { 1.0 }),
            (2, _) => (focus, focus, 1.0),
            (_, scores) => {
                let score = (0..scores).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(0);
                (score, score, 1.0)
            }
        };
        let inputs = (0..rows.len()).map(|row| sample.columns[feature].get(row));
        let pairs = inputs.zip(of_score(score)).map(|(input, value)| [input, sign * value]).collect();
        FeatureEffect { feature, label, pairs }
    };
    Ok(leading.into_iter().map(effect).collect())
}

fn leading_features(model: &Model, importance: &ShuffleImportance) -> Vec<usize> {
    let least = importance.falls.first().map_or(0.0, |leader| leader.1 * LEAST_SHARE_OF_LEADER);
    let tested = model.tested_features();
    let matters = |&&(feature, fall): &&(usize, f64)| fall > least.max(0.0) && tested.contains(&feature);
    importance.falls.iter().filter(matters).take(MOST_EFFECTS).map(|&(feature, _)| feature).collect()
}

//! Why a row got its answer.

use super::{Outline, rules, words};
use crate::error::printable;
use crate::model::{Model, Tree};
use crate::options::Number;

/// C promises strings of 4,095 bytes.
const LONGEST_RULE: usize = 4000;
const MOST_FEATURES: usize = 3;
/// A SHAP value this far below the largest is only rounding.
const NEGLIGIBLE_SHARE: f64 = 1e-9;

/// For each node of a model's only tree, what to tell a row that stops there: a leaf's rule, or that a test blends.
pub(crate) fn explanations(model: &Model, tree: &Tree) -> Vec<String> {
    let outline = Outline::new(model, tree, false);
    let mut texts = vec![String::new(); tree.len()];
    for entry in &outline.entries {
        let mut text = match outline.split(entry) {
            Some(split) => format!("{} is missing, so the branches of its test were blended", outline.feature(split)),
            None => rules::rule(&outline, entry),
        };
        if let Some(end) = (LONGEST_RULE..text.len()).find(|&end| text.is_char_boundary(end)) {
            text.replace_range(end.., "...");
        }
        texts[entry.node] = text;
    }
    texts
}

/// The explanations of a model's only tree.
pub(crate) struct TreeReasons(Vec<String>);

impl TreeReasons {
    /// `None` for an ensemble.
    pub fn new(model: &Model) -> Option<Self> {
        model.only_tree().map(|tree| Self(explanations(model, tree)))
    }

    pub fn of(&self, model: &Model, row: &impl Fn(usize) -> f64) -> &str {
        &self.0[model.descend(&model.trees()[0], 0, row)]
    }
}

/// The features that speak most for a row's answer, from the SHAP values of that answer's score. `label` is 0 for
/// regression, and `setting` puts a feature's value into words.
pub(crate) fn leading_features(model: &Model, shap: &[f64], label: usize, setting: impl Fn(usize) -> String) -> String {
    let feature_count = model.inputs.len();
    let has_one_score = model.scores_per_member() == 1;
    let values = &shap[..feature_count];
    // A lower score speaks for the first of two labels, or for a value below the mean.
    let is_low = if model.predicts_value() { values.iter().sum::<f64>() < 0.0 } else { has_one_score && label == 0 };
    let support = |feature: usize| if is_low { -values[feature] } else { values[feature] };
    let least = NEGLIGIBLE_SHARE * values.iter().fold(0.0, |most, value| value.abs().max(most));
    let mut features: Vec<_> = (0..feature_count).filter(|&feature| support(feature) > least).collect();
    if features.is_empty() {
        return "no feature speaks for this answer".to_owned();
    }
    features.sort_by(|&a, &b| support(b).total_cmp(&support(a)));
    let sign = if is_low && model.predicts_value() { "-" } else { "+" };
    let reason = |&feature: &usize| format!("{} ({sign}{})", setting(feature), words::rounded(support(feature), 3));
    features.iter().take(MOST_FEATURES).map(reason).collect::<Vec<_>>().join("; ")
}

/// `width = 0.6`, with the value as the caller gave it. `spelling` is a category's text, where that is known.
pub(crate) fn setting(model: &Model, feature: usize, value: f64, spelling: Option<&str>) -> String {
    let attribute = &model.schema.features[feature];
    let name = printable(&attribute.name);
    if value.is_nan() || model.is_missing(feature, value) {
        return format!("{name} is missing");
    }
    let text = match (spelling, attribute.date_format()) {
        (Some(spelling), _) => printable(spelling),
        (_, Some(format)) => format.text(value),
        _ if attribute.is_nominal() => {
            model.category(feature, value).map(|it| words::label(attribute, it)).unwrap_or_default()
        }
        _ => Number::F64.text(value),
    };
    format!("{name} = {text}")
}

//! `FixedThresholdClassifier` and `TunedThresholdClassifierCV`.

use super::value::{Category, Value};
use super::{Reader, Whole};
use crate::error::Result;
use crate::import::document::Part;
use crate::import::draft::lists;
use crate::import::faults::damaged;
use crate::import::wrapper::{fitted, short_name};
use crate::model::{LabelRule, threshold_remark};

/// The metrics whose positive label is 1 unless they are told another.
const METRICS_OF_LABEL_ONE: &str =
    "f1_score fbeta_score precision_score recall_score jaccard_score average_precision_score";

pub(super) fn read_fixed<'a>(reader: Reader, object: Part<'a>) -> Result<Whole<'a>> {
    // It may wrap a model that is already fitted.
    let estimator = object.find("estimator_")?.map_or_else(|| object.get("estimator"), Ok)?;
    let threshold = object.get("threshold")?;
    let threshold = if threshold.as_text() == Some("auto") { None } else { Some(threshold.number()?) };
    let positive = object.find("pos_label")?.map(Category::read).transpose()?;
    with_threshold(reader.read(estimator)?, object, threshold, positive)
}

pub(super) fn read_tuned<'a>(reader: Reader, object: Part<'a>) -> Result<Whole<'a>> {
    let whole = reader.read(fitted(object, "estimator_")?)?;
    let threshold = fitted(object, "best_threshold_")?.number()?;
    let scorer = object.get("_curve_scorer")?;
    let metric = short_name(scorer.get("_score_func")?.global().unwrap_or_default());
    let positive = match scorer.get("_kwargs")?.entries()?.find(|&(name, _)| name == "pos_label") {
        Some((_, label)) if label.is_null() => None,
        Some((_, label)) => Some(Category::read(label)?),
        None => lists(METRICS_OF_LABEL_ONE, metric).then(|| Category::number(1.0)),
    };
    with_threshold(whole, object, Some(threshold), positive)
}

/// With no `positive` label, it is the second.
fn with_threshold<'a>(
    mut whole: Whole<'a>,
    object: Part,
    threshold: Option<f64>,
    positive: Option<Category>,
) -> Result<Whole<'a>> {
    let draft = whole.first();
    let labels = draft.labels.as_ref().filter(|labels| labels.len() == 2);
    let labels = labels.ok_or_else(|| damaged("a threshold needs a model of two classes"))?;
    let label = match positive {
        None => 1,
        Some(positive) => labels
            .iter()
            .position(|label| is_spelling_of(label, &positive))
            .ok_or_else(|| damaged("its `pos_label` is none of its classes"))?,
    };
    let is_of_score = object.get("response_method")?.as_text() == Some("decision_function");
    let threshold = threshold.unwrap_or(if is_of_score { 0.0 } else { 0.5 });
    let measure = if is_of_score { "score" } else { "probability" };
    draft.remarks.push(threshold_remark(&labels[label], measure, threshold));
    let cutoff = threshold / draft.ensemble.divisor;
    match (is_of_score, label) {
        (true, 1) => draft.output.label_rule = LabelRule::AtLeast(cutoff),
        // The first label's score is the negated one.
        (true, _) => draft.output.label_rule = LabelRule::Above(-cutoff),
        (false, _) => draft.output.set_threshold(label, threshold, draft.ensemble.precision),
    }
    Ok(whole)
}

/// Python takes 1, 1.0 and `True` for equal.
fn is_spelling_of(label: &str, category: &Category) -> bool {
    match category.value {
        Value::Number(number) => label.parse().ok().or(crate::data::boolean_number(label)) == Some(number),
        _ => label == category.name,
    }
}

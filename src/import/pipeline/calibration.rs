//! `CalibratedClassifierCV`.

use super::{Reader, Whole};
use crate::data::limits;
use crate::error::{Result, counted, quoted};
use crate::import::document::Part;
use crate::import::draft::{Draft, refusal};
use crate::import::faults::damaged;
use crate::import::sklearn::Version;
use crate::import::wrapper::fitted;
use crate::model::{Calibration, Curve, LabelRule, Leaf, Link, Node, Segment};
use crate::options::Number;

/// From this version, it calibrates `predict_proba` even where there is a `decision_function`. The sigmoid method takes
/// the logit of that first.
const PREFERS_PROBABILITIES: Version = Version(1, 10);

pub(super) fn read<'a>(reader: Reader, object: Part<'a>) -> Result<Whole<'a>> {
    let method = object.get("method")?.text()?;
    if !matches!(method, "sigmoid" | "isotonic") {
        let part = format!("`CalibratedClassifierCV` with the method {}", quoted(method));
        return Err(refusal(part, "calibrate with `method=\"sigmoid\"` or `method=\"isotonic\"`"));
    }
    let has_sigmoid = method == "sigmoid";
    let prefers_probabilities = Version::of(object)? >= PREFERS_PROBABILITIES;
    let calibrated = fitted(object, "calibrated_classifiers_")?.items()?;
    limits::MEMBERS.check(calibrated.len())?;
    let labels = fitted(object, "classes_")?.names()?;

    let mut members = Vec::new();
    let mut curves = Vec::new();
    for pair in calibrated {
        let mut inner = reader.read(either(pair, "estimator", "base_estimator")?)?;
        let draft = inner.first();
        if draft.output.calibration.is_some() {
            return Err(refusal("a calibration of a calibrated model", "calibrate the model once"));
        }
        if draft.labels.as_ref().is_none_or(|own| own.len() != labels.len()) {
            return Err(refusal(
                "a calibrated model that lacks a class in one fold",
                "calibrate with `ensemble=False`",
            ));
        }
        let response = match (prefers_probabilities, has_sigmoid) {
            (true, true) => Response::Logit,
            (false, _) if draft.has_decision_function => Response::DecisionFunction,
            _ => Response::Probability,
        };
        give_response(draft, response)?;
        let calibrators = either(pair, "calibrators", "calibrators_")?.items()?;
        if calibrators.len() != draft.ensemble.score_count() {
            return Err(damaged("a calibration has not one curve per score"));
        }
        for calibrator in calibrators {
            curves.push(if has_sigmoid { line(calibrator)? } else { isotonic_curve(calibrator)? });
        }
        members.append(&mut inner.members);
    }
    let Some((first, others)) = members.split_first() else { return Err(damaged("a calibration has no model")) };
    if others.iter().any(|other| !are_alike(&first.draft, &other.draft)) {
        return Err(refusal("a calibration whose members differ in kind or size", "calibrate with `ensemble=False`"));
    }

    let count = members.len();
    let mut whole = Whole { members };
    let draft = whole.first();
    draft.labels = Some(labels);
    draft.has_decision_function = false;
    draft.output.label_rule = LabelRule::Largest;
    draft.output.calibration = Some(Calibration { members: count, curves, has_sigmoid });
    let mean = if count > 1 { format!(", and are the mean of {}", counted(count, "model")) } else { String::new() };
    draft.remarks.push(format!("The probabilities are calibrated by the {method} method{mean}."));
    Ok(whole)
}

/// An attribute that old versions have by another name.
fn either<'a>(object: Part<'a>, name: &'static str, old_name: &'static str) -> Result<Part<'a>> {
    object.find(old_name)?.map_or_else(|| object.get(name), Ok)
}

fn are_alike(first: &Draft, second: &Draft) -> bool {
    let kind = |draft: &Draft| (draft.ensemble.divisor, draft.ensemble.precision, draft.ensemble.score_count());
    kind(first) == kind(second) && first.output.links == second.output.links
}

/// What goes into the curves.
enum Response {
    DecisionFunction,
    Probability,
    Logit,
}

/// Makes the draft's links end at the response.
fn give_response(draft: &mut Draft, response: Response) -> Result<()> {
    let has_two_labels = draft.labels.as_ref().is_some_and(|labels| labels.len() == 2);
    if has_two_labels && draft.ensemble.score_count() == 2 {
        if !draft.output.links.is_empty() {
            return Err(refusal(
                "a calibration of a softmax of two classes",
                "train with the objective for two classes",
            ));
        }
        keep_second_share(draft);
    }
    match response {
        Response::DecisionFunction => {
            draft.output.links.clear();
            // LightGBM's raw scores are sums, even for a forest.
            draft.ensemble.divisor = 1.0;
        }
        Response::Probability => {}
        Response::Logit => {
            let is_f32 = draft.ensemble.precision == Number::F32;
            draft.output.add_link(Link::Logit(if is_f32 { f32::EPSILON.into() } else { f64::EPSILON }));
        }
    }
    Ok(())
}

/// Of a tree's or a forest's two shares, only the second is calibrated.
fn keep_second_share(draft: &mut Draft) {
    draft.ensemble.base = vec![draft.ensemble.base[1]];
    for node in draft.ensemble.trees.iter_mut().flat_map(|tree| tree.nodes_mut()) {
        if let Node::Leaf(Leaf::Shares { parts, whole }) = node {
            *node = Node::scalar(parts.iter().find(|part| part.0 == 1).map_or(0.0, |part| part.1 / *whole));
        }
    }
}

/// The line that goes into the sigmoid.
fn line(calibrator: Part) -> Result<Curve> {
    let slope = -fitted(calibrator, "a_")?.number()?;
    let height = -fitted(calibrator, "b_")?.number()?;
    Ok(Curve(vec![Segment { start: 0.0, height, slope }]))
}

/// It joins the points, and is level beyond them.
fn isotonic_curve(calibrator: Part) -> Result<Curve> {
    let scores = either(calibrator, "X_thresholds_", "_necessary_X_")?.numbers()?;
    let heights = either(calibrator, "y_thresholds_", "_necessary_y_")?.numbers()?;
    if scores.is_empty() || scores.len() != heights.len() {
        return Err(damaged("an isotonic curve has not one value per threshold"));
    }
    let mut segments = vec![Segment { start: scores[0], height: heights[0], slope: 0.0 }];
    for (point, (&start, &height)) in scores.iter().zip(&heights).enumerate() {
        let next = scores.get(point + 1).filter(|&&next| next > start);
        let slope = next.map_or(0.0, |next| (heights[point + 1] - height) / (next - start));
        segments.push(Segment { start, height, slope });
    }
    segments.dedup_by(|later, earlier| later.slope == 0.0 && earlier.slope == 0.0 && later.height == earlier.height);
    Ok(Curve(segments))
}

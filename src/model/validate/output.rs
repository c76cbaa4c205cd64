//! The checks on the steps from scores to an answer.

use super::{Checked, LARGEST_F32, is_summable, require};
use crate::data::{Schema, limits};
use crate::model::{Calibration, Curve, Ensemble, LabelRule, Link, Output, Segment};
use crate::options::Number;

/// Each link is a step of a query, and MySQL joins at most 61.
const MOST_LINKS: usize = 12;

pub(super) fn check(output: &Output, ensemble: &Ensemble, schema: &Schema) -> Checked {
    let Output { links, calibration, label_rule, reporting_links } = output;
    check_links(links)?;
    check_links(reporting_links)?;
    let labels = schema.labels().len();
    let scores = ensemble.score_count();
    let has_softmax = links.contains(&Link::Softmax);
    let is_sound = match (*label_rule, calibration) {
        (_, None) if !schema.class.is_nominal() => scores == 1 && !has_softmax,
        (rule, Some(calibration)) => {
            check_calibration(calibration, scores)?;
            let per_member = calibration.scores_per_member();
            let suits_rule = match rule {
                LabelRule::Cutoff { label, at_least } => labels == 2 && label < 2 && is_moderate(at_least),
                rule => rule == LabelRule::Largest,
            };
            suits_rule && labels == per_member.max(2) && (per_member > 1 || !has_softmax)
        }
        _ if links.last().is_some_and(|link| !link.gives_probabilities()) => false,
        (LabelRule::Above(cutoff) | LabelRule::AtLeast(cutoff), _) => {
            labels == 2 && scores == 1 && is_summable(cutoff, ensemble) && !has_softmax
        }
        (LabelRule::Cutoff { label, at_least }, _) => {
            labels == 2 && scores == 2 && label < 2 && is_summable(at_least, ensemble)
        }
        (LabelRule::Largest, _) => labels == scores,
        (LabelRule::ClearlyLargest, _) => labels == scores && ensemble.precision == Number::F64,
    };
    require(is_sound, "its scores, links and label rule do not suit what it predicts")
}

fn is_moderate(number: f64) -> bool {
    number.abs() <= LARGEST_F32
}

fn check_links(links: &[Link]) -> Checked {
    require(links.len() <= MOST_LINKS, &format!("it has over {MOST_LINKS} links"))?;
    for (place, &link) in links.iter().enumerate() {
        match link {
            Link::Identity => Err("it lists a link that does nothing".to_owned()),
            Link::Sigmoid(slope) => {
                require((1.0 / LARGEST_F32..=LARGEST_F32).contains(&slope), "a sigmoid's slope is not above 0")
            }
            Link::Softmax => require(place == 0, "softmax can only be the first link"),
            Link::Linear { slope, intercept } => {
                require(is_moderate(slope) && is_moderate(intercept), "a linear link is out of range")
            }
            Link::Logit(margin) => require((f64::EPSILON..0.5).contains(&margin), "a logit's margin is out of range"),
            Link::InverseBoxCox(lambda) | Link::InverseYeoJohnson(lambda) => {
                require(is_moderate(lambda), "a power transform is out of range")
            }
            Link::Exp | Link::Softplus | Link::SignedSquare | Link::Step | Link::Square => Ok(()),
        }?;
    }
    Ok(())
}

fn check_calibration(calibration: &Calibration, scores: usize) -> Checked {
    let Calibration { members, curves, .. } = calibration;
    require(
        (1..=limits::MEMBERS.most).contains(members) && scores.is_multiple_of(*members) && curves.len() == scores,
        "a calibration needs equally many scores per member, and a curve per score",
    )?;
    for Curve(segments) in curves {
        let is_finite = |&Segment { start, height, slope }: &Segment<f64>| {
            is_moderate(start) && is_moderate(height) && is_moderate(slope)
        };
        let is_sorted = segments.is_sorted_by(|a, b| a.start <= b.start);
        require(
            !segments.is_empty() && is_sorted && segments.iter().all(is_finite),
            "a curve's segments are out of range or order",
        )?;
    }
    Ok(())
}

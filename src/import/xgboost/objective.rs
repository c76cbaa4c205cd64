//! What each objective makes of the base score and of the sum.

use super::single;
use crate::error::{Result, quoted};
use crate::import::document::Part;
use crate::import::draft::{Draft, lists, refusal};
use crate::import::faults::damaged;
use crate::import::wrapper::Wrapper;
use crate::model::{LabelRule, Link};

const PLAIN: &str = "reg:squarederror reg:linear reg:squaredlogerror reg:pseudohubererror reg:absoluteerror \
    reg:quantileerror rank:pairwise rank:ndcg rank:map binary:logitraw";

/// XGBoost's 32-bit sigmoid is exactly 0.5, which is the first label, up to this score.
const SIGMOID_CUTOFF: f64 = 1.5 / (1 << 24) as f64;

pub(super) fn apply(draft: &mut Draft, learner: Part, wrapper: &Wrapper) -> Result<()> {
    let name = learner.get("objective")?.get("name")?.text()?;
    let parameters = learner.get("learner_model_param")?;
    let link = match name {
        "binary:logistic" | "reg:logistic" => Link::Sigmoid(1.0),
        "binary:hinge" => Link::Step,
        "multi:softprob" | "multi:softmax" => Link::Softmax,
        "count:poisson" | "reg:gamma" | "reg:tweedie" | "survival:cox" | "survival:aft" => Link::Exp,
        _ if lists(PLAIN, name) => Link::Identity,
        _ => return Err(refusal(format!("the objective {}", quoted(name)), "train with one of the usual objectives")),
    };
    let has_two_labels = wrapper.is_classifier.unwrap_or(matches!(name, "binary:logistic" | "binary:hinge"));
    match link {
        Link::Softmax => draft.classify(wrapper.labels(parameters.get("num_class")?.index()?)?, link)?,
        _ if parameters.or_default("num_class", Part::index)? > 1 => {
            return Err(refusal(
                format!("several classes with the objective {}", quoted(name)),
                "train with `multi:softprob`",
            ));
        }
        Link::Sigmoid(_) if has_two_labels => {
            draft.classify_by_one_score(wrapper.labels(2)?, link, LabelRule::Above(SIGMOID_CUTOFF))
        }
        Link::Step if has_two_labels => draft.classify_by_one_score(wrapper.labels(2)?, link, LabelRule::Above(0.0)),
        // The classifier takes whatever the booster gives for a probability.
        Link::Identity if has_two_labels => {
            draft.classify_by_one_score(wrapper.labels(2)?, link, LabelRule::Above(0.5))
        }
        _ => draft.output.add_link(link),
    }

    let margin = |text: &str| {
        let base = single(text.trim().parse().ok()?);
        let margin = match link {
            Link::Sigmoid(_) => -libm::log(f64::from(1.0 / base.clamp(1e-6, 1.0 - 1e-6) - 1.0)) as f32,
            Link::Exp => libm::log(base.into()) as f32,
            _ => base,
        };
        Some(f64::from(margin) + 0.0)
    };
    let margins = parameters.get("base_score")?.text()?.trim_matches(['[', ']']).split(',').map(margin);
    let margins: Vec<_> = margins.collect::<Option<_>>().ok_or_else(|| damaged("`base_score` is not a number"))?;
    match margins[..] {
        [margin] => draft.ensemble.base.fill(margin),
        _ => draft.ensemble.base = margins,
    }
    Ok(())
}

//! `GradientBoostingClassifier` and `GradientBoostingRegressor`.

use super::versions::Version;
use super::{tree, unknown_loss};
use crate::error::{Result, quoted};
use crate::import::document::Part;
use crate::import::draft::{Draft, lists, refusal};
use crate::import::wrapper::{fitted, short_name};
use crate::model::{LabelRule, Link, Node};
use crate::options::Number;

const REGRESSION_LOSSES: &str = "squared_error ls absolute_error lad huber quantile";
/// This version wrote its losses anew.
const NEW_LOSSES: Version = Version(1, 4);

pub(super) fn read(draft: &mut Draft, model: Part, classes: Option<Vec<String>>, version: Version) -> Result<()> {
    draft.number = Number::F32;
    let slope = match (model.get("loss")?.text()?, &classes) {
        ("exponential", Some(_)) => 2.0,
        ("log_loss" | "deviance", Some(_)) => 1.0,
        (loss, None) if lists(REGRESSION_LOSSES, loss) => 1.0,
        (loss, _) => return Err(unknown_loss(loss)),
    };
    match classes {
        Some(classes) if classes.len() == 2 => {
            let rule = if version >= NEW_LOSSES { LabelRule::AtLeast(0.0) } else { LabelRule::Above(0.0) };
            draft.classify_by_one_score(classes, Link::Sigmoid(slope), rule);
        }
        Some(classes) => draft.classify(classes, Link::Softmax)?,
        None => {}
    }
    let start = fitted(model, "init_")?;
    let scores = draft.ensemble.score_count();
    draft.ensemble.base = match start.class() {
        None if start.as_text() == Some("zero") => vec![0.0; scores],
        Some("sklearn.dummy.DummyRegressor") => start.get("constant_")?.numbers()?,
        Some("sklearn.dummy.DummyClassifier") if start.get("strategy")?.text()? == "prior" => {
            scores_of_priors(start.get("class_prior_")?.numbers()?, slope, version)
        }
        class => {
            let part = format!("the `init` estimator {}", quoted(short_name(class.unwrap_or("?"))));
            return Err(refusal(part, "train with the default `init`"));
        }
    };
    let rate = model.get("learning_rate")?.number()?;
    for (number, estimator) in fitted(model, "estimators_")?.items()?.into_iter().enumerate() {
        tree::add(draft, estimator, None, (number % scores.max(1), 1), |_, values| Node::scalar(rate * values[0]))?;
    }
    Ok(())
}

fn scores_of_priors(mut priors: Vec<f64>, slope: f64, version: Version) -> Vec<f64> {
    for prior in priors.iter_mut() {
        *prior = prior.clamp(f64::EPSILON, 1.0 - f64::EPSILON);
    }
    if let [_, second] = priors[..] {
        return vec![libm::log(second / (1.0 - second)) / slope];
    }
    let mean = libm::exp(priors.iter().map(|&prior| libm::log(prior)).sum::<f64>() / priors.len() as f64);
    priors.iter().map(|prior| libm::log(if version >= NEW_LOSSES { prior / mean } else { *prior })).collect()
}

//! scikit-learn's trees, forests and gradient boosting. Inputs are 32-bit floats, and sums are 64-bit.

mod boosting;
mod categories;
mod histogram;
mod isolation;
mod tree;
mod versions;

pub(super) use versions::{Version, check_settings};

use super::document::Part;
use super::draft::{Draft, MissingRule, refusal};
use super::wrapper::{fitted, short_name};
use crate::error::{Error, Result, quoted};
use crate::model::{Link, Node};
use crate::options::Number;

pub(super) fn read<'a>(model: Part<'a>, class: &str) -> Result<Draft<'a>> {
    let name = short_name(class);
    let family = if class.starts_with("sklearn.") {
        Some(name.strip_suffix("Classifier").or(name.strip_suffix("Regressor")).unwrap_or(name))
    } else {
        None
    };
    // The version from which each takes NaN.
    let takes_nan = match family {
        Some("HistGradientBoosting") => Some(Version(0, 22)),
        Some("DecisionTree") => Some(Version(1, 3)),
        Some("RandomForest") => Some(Version(1, 4)),
        Some("ExtraTree" | "ExtraTrees" | "IsolationForest") => Some(Version(1, 6)),
        Some("GradientBoosting") => None,
        _ => {
            let package = class.split('.').next().unwrap_or_default();
            let help = if package == "treegen" {
                "use the fitted estimator's `model_` by itself, which has `save` and `to_source`"
            } else {
                "treegen reads decision trees, random forests, extra trees, isolation forests, gradient boosting and \
                 histogram boosting"
            };
            return Err(refusal(format!("the class {}", quoted(&format!("{package}.{name}"))), help));
        }
    };
    if model.or_default("n_outputs_", Part::index)? > 1 {
        return Err(refusal("a model of several outputs", "train one model per output"));
    }
    let version_text = model.or_default("_sklearn_version", Part::text)?;
    let version = Version::parse(version_text);
    check_settings(model)?;
    if family.is_some_and(|family| family.ends_with("Boosting")) {
        versions::check_boosting(version)?;
    }

    let width = match model.find("n_features_")? {
        Some(width) => width,
        None => fitted(model, "n_features_in_")?,
    };
    let names = model.or_default("feature_names_in_", Part::names)?;
    let library = format!("scikit-learn {version_text}, {name}");
    let mut draft = Draft::new(&library, width.index()?, names, model.work_limit())?;
    if takes_nan.is_none_or(|first| version < first) {
        draft.missing_rule = MissingRule::Rejected;
    }
    draft.has_decision_function = family.is_some_and(|family| family.ends_with("Boosting"));
    let classes = if name.ends_with("Classifier") { Some(fitted(model, "classes_")?.names()?) } else { None };
    categories::declare(&mut draft, model)?;
    match family {
        Some("HistGradientBoosting") => histogram::read(&mut draft, model, classes)?,
        Some("GradientBoosting") => boosting::read(&mut draft, model, classes, version)?,
        Some("IsolationForest") => isolation::read(&mut draft, model)?,
        _ => read_forest(&mut draft, model, classes)?,
    }
    Ok(draft)
}

/// One tree is a forest of itself.
fn read_forest(draft: &mut Draft, model: Part, classes: Option<Vec<String>>) -> Result<()> {
    draft.number = Number::F32;
    let trees = if model.find("tree_")?.is_some() { vec![model] } else { fitted(model, "estimators_")?.items()? };
    draft.ensemble.divisor = trees.len().max(1) as f64;
    let is_classifier = classes.is_some();
    if let Some(classes) = classes {
        draft.classify(classes, Link::Identity)?;
    }
    let outputs = draft.ensemble.score_count();
    let leaf = |_, values: &[f64]| if is_classifier { shares(values) } else { Node::scalar(values[0]) };
    for estimator in trees {
        tree::add(draft, estimator, None, (0, outputs), leaf)?;
    }
    Ok(())
}

/// Before version 1.4 a leaf holds counts, and since then shares, which must keep their last digit.
fn shares(values: &[f64]) -> Node {
    let total: f64 = values.iter().sum();
    let whole = if total == 0.0 || (total - 1.0).abs() < 1e-9 { 1.0 } else { total };
    Node::shares(values.iter().map(|value| value / whole))
}

fn unknown_loss(loss: &str) -> Error {
    refusal(format!("the loss {}", quoted(loss)), "train with one of the usual losses")
}

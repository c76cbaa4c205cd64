//! scikit-learn's trees, forests and gradient boosting. Inputs are 32-bit floats, and sums are 64-bit.

mod histogram;

use super::allowance::{as_index, at, damaged, run};
use super::document::Part;
use super::draft::{Draft, Fork, Found, refusal};
use super::wrapper::{fitted, short_name};
use crate::error::{Result, quoted};
use crate::model::{LabelRule, Link, Node};
use crate::options::Number;

pub(super) fn read<'a>(model: Part<'a>, class: &str) -> Result<Draft<'a>> {
    let name = short_name(class);
    let family =
        name.strip_suffix("Classifier").or(name.strip_suffix("Regressor")).filter(|_| class.starts_with("sklearn."));
    // The version from which each takes NaN.
    let takes_nan = match family {
        Some("DecisionTree" | "HistGradientBoosting") => Some([1, 3]),
        Some("RandomForest") => Some([1, 4]),
        Some("ExtraTree" | "ExtraTrees") => Some([1, 6]),
        Some("GradientBoosting") => None,
        _ => {
            let help =
                "treegen reads decision trees, random forests, extra trees, gradient boosting and histogram boosting";
            return Err(refusal(format!("the class {}", quoted(class)), help));
        }
    };
    if model.or_default("n_outputs_", Part::index)? > 1 {
        return Err(refusal("a model of several outputs", "train one model per output"));
    }
    let (width, names) =
        (fitted(model, "n_features_in_")?.index()?, model.or_default("feature_names_in_", Part::names)?);
    let version_text = model.or_default("_sklearn_version", Part::text)?;
    let version: Vec<u32> = version_text.split('.').map_while(|number| number.parse().ok()).collect();
    let mut draft = Draft::new(&format!("scikit-learn {version_text}, {name}"), width, names, model.allowance())?;
    if takes_nan.is_none_or(|first| version[..] < first[..]) {
        draft.remarks.push(
            "scikit-learn rejects a missing value for this model. Here it takes one fixed branch of each test."
                .to_owned(),
        );
    }
    let classes = name.ends_with("Classifier").then(|| fitted(model, "classes_")?.names()).transpose()?;
    if family == Some("HistGradientBoosting") {
        return histogram::read(draft, model, classes);
    }
    draft.numbers.kind = Number::F32;
    if family == Some("GradientBoosting") {
        return read_boosting(draft, model, classes, version[..] >= [1, 4][..]);
    }
    let trees = if model.find("tree_")?.is_some() { vec![model] } else { fitted(model, "estimators_")?.items()? };
    draft.scoring.divisor = trees.len().max(1) as f64;
    if let Some(classes) = classes {
        draft.classify(classes, Link::Identity)?;
    }
    let (is_classifier, outputs) = (draft.labels.is_some(), draft.scoring.base.len());
    for tree in trees {
        add_tree(
            &mut draft,
            tree,
            0,
            outputs,
            |values| if is_classifier { shares(values) } else { Node::scalar(values[0]) },
        )?;
    }
    Ok(draft)
}

/// Before version 1.4 a leaf holds counts, and since then shares, which must keep their last digit.
fn shares(values: &[f64]) -> Node {
    let total: f64 = values.iter().sum();
    let whole = if total == 0.0 || (total - 1.0).abs() < 1e-9 { 1.0 } else { total };
    Node::shares(values.iter().map(|value| value / whole))
}

fn read_boosting<'a>(
    mut draft: Draft<'a>,
    model: Part,
    classes: Option<Vec<String>>,
    has_new_losses: bool,
) -> Result<Draft<'a>> {
    let slope = match (model.get("loss")?.text()?, &classes) {
        ("exponential", Some(_)) => 2.0,
        ("log_loss" | "deviance", Some(_)) | ("squared_error" | "absolute_error" | "huber" | "quantile", None) => 1.0,
        (loss, _) => return Err(refusal(format!("the loss {}", quoted(loss)), "train with one of the usual losses")),
    };
    match classes {
        Some(classes) if classes.len() == 2 => {
            let rule = if has_new_losses { LabelRule::AtLeast(0.0) } else { LabelRule::Above(0.0) };
            draft.classify_by_one_score(classes, Link::Sigmoid(slope), rule);
        }
        Some(classes) => draft.classify(classes, Link::Softmax)?,
        None => {}
    }
    let (start, scores) = (fitted(model, "init_")?, draft.scoring.base.len());
    draft.scoring.base = match start.class() {
        None if start.as_text() == Some("zero") => vec![0.0; scores],
        Some("sklearn.dummy.DummyRegressor") => start.get("constant_")?.numbers()?,
        Some("sklearn.dummy.DummyClassifier") if start.get("strategy")?.text()? == "prior" => {
            scores_of_priors(start.get("class_prior_")?.numbers()?, slope, has_new_losses)
        }
        class => {
            return Err(refusal(
                format!("the `init` estimator {}", quoted(short_name(class.unwrap_or("?")))),
                "train with the default `init`",
            ));
        }
    };
    let rate = model.get("learning_rate")?.number()?;
    for (number, tree) in fitted(model, "estimators_")?.items()?.into_iter().enumerate() {
        add_tree(&mut draft, tree, number % scores.max(1), 1, |values| Node::scalar(rate * values[0]))?;
    }
    Ok(draft)
}

fn scores_of_priors(mut priors: Vec<f64>, slope: f64, is_centred: bool) -> Vec<f64> {
    priors.iter_mut().for_each(|prior| *prior = prior.clamp(f64::EPSILON, 1.0 - f64::EPSILON));
    if let [_, second] = priors[..] {
        return vec![libm::log(second / (1.0 - second)) / slope];
    }
    let mean = libm::exp(priors.iter().map(|&prior| libm::log(prior)).sum::<f64>() / priors.len() as f64);
    priors.iter().map(|prior| libm::log(if is_centred { prior / mean } else { *prior })).collect()
}

fn add_tree(
    draft: &mut Draft,
    estimator: Part,
    score: usize,
    outputs: usize,
    leaf: impl Fn(&[f64]) -> Node,
) -> Result<()> {
    let tree = fitted(estimator, "tree_")?;
    let (nodes, values) = (tree.get("nodes")?, tree.get("values")?.numbers()?);
    let [left, right, features, thresholds] =
        ["left_child", "right_child", "feature", "threshold"].map(|field| nodes.column(Some(field)));
    let (left, right, features, thresholds) = (left?, right?, features?, thresholds?);
    // Versions before 1.3 lack this field.
    let goes_left = nodes.column(Some("missing_go_to_left")).unwrap_or_default();
    if outputs == 0 || values.len() != left.len().saturating_mul(outputs) {
        return Err(damaged("a tree has not one value per node and class"));
    }
    let covers = nodes.column(Some("weighted_n_node_samples")).unwrap_or_default();
    draft.add_tree(
        score,
        (0, left.len()),
        |node| covers.get(node).copied(),
        |draft, node| {
            if at(&left, node)? == -1.0 {
                draft.allowance.spend(outputs)?;
                return Ok(Found::Node(leaf(run(&values, node * outputs, outputs)?)));
            }
            let fork = Fork {
                feature: as_index(features[node])?,
                passing: as_index(left[node])?,
                failing: as_index(right[node])?,
                missing_passes: goes_left.get(node).is_some_and(|&flag| flag != 0.0),
            };
            Ok(draft.at_most(thresholds[node], fork))
        },
    )
}

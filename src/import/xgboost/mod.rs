//! XGBoost's models. Inputs, thresholds and sums are all 32-bit floats.

mod categories;
mod missing;
mod objective;
mod wrapper;

pub(super) use wrapper::read_pickled;

use super::DataFile;
use super::document::Part;
use super::draft::{BinarySplit, Draft, SourceNode, lists, refusal};
use super::faults::{as_index, at, damaged, run};
use super::work_limit::WorkLimit;
use super::wrapper::Wrapper;
use crate::error::{Result, quoted};
use crate::model::Node;
use crate::options::Number;

const BOOSTER_KEYS: &str = "name model gbtree weight_drop";
const MODEL_KEYS: &str = "gbtree_model_param trees tree_info iteration_indptr cats weight_drop";
const PARAMETER_KEYS: &str = "base_score boost_from_average num_class num_feature num_target";
const TREE_KEYS: &str = "id tree_param left_children right_children parents split_indices split_conditions split_type \
    default_left base_weights leaf_weights loss_changes sum_hessian leaf_child_counts categories categories_nodes \
    categories_segments categories_sizes";

/// A field that no known version writes might change the answers.
fn check_keys(part: Part, known: &str) -> Result<()> {
    match part.entries()?.find(|(key, _)| !lists(known, key)) {
        Some((key, _)) => Err(refusal(
            format!("the field {}, which is from a newer XGBoost", quoted(key)),
            "update treegen, or save the model with XGBoost 3.4",
        )),
        None => Ok(()),
    }
}

/// The 32-bit float that XGBoost would read from the same digits.
fn single(number: f64) -> f32 {
    // Rounding twice goes wrong only from exactly between two floats, where the digits must decide.
    let is_halfway = number.to_bits() & 0x1fff_ffff == 0x1000_0000;
    if is_halfway { number.to_string().parse().unwrap_or(number as f32) } else { number as f32 }
}

pub(super) fn read<'a>(
    root: Part,
    wrapper: &Wrapper,
    data: Option<&DataFile>,
    work_limit: &'a WorkLimit,
) -> Result<Draft<'a>> {
    let root = root.find("Model")?.unwrap_or(root);
    let learner = root.get("learner")?;
    let version = root.or_default("version", Part::names)?.join(".");
    let parameters = learner.get("learner_model_param")?;
    let booster = learner.get("gradient_booster")?;
    let name = booster.get("name")?.text()?;
    if !matches!(name, "gbtree" | "dart") {
        return Err(refusal(format!("the booster {}", quoted(name)), "train with `booster=\"gbtree\"`"));
    }
    let model = booster.find("gbtree")?.unwrap_or(booster).get("model")?;
    for (part, known) in [(parameters, PARAMETER_KEYS), (booster, BOOSTER_KEYS), (model, MODEL_KEYS)] {
        check_keys(part, known)?;
    }
    if parameters.or_default("num_target", Part::index)? > 1 {
        return Err(refusal("a model of several targets or quantiles", "train one model per target"));
    }
    let width = parameters.get("num_feature")?.index()?;
    let names = learner.or_default("feature_names", Part::names)?;
    let mut draft = Draft::new(&format!("XGBoost {version}"), width, names, work_limit)?;
    draft.number = Number::F32;
    draft.ensemble.precision = Number::F32;
    let wrapper = if wrapper.is_classifier.is_some() { wrapper.clone() } else { wrapper::in_attributes(learner)? };
    draft.absent_is_missing = true;
    draft.missing_value = wrapper.missing.filter(|missing| !missing.is_nan());
    objective::apply(&mut draft, learner, &wrapper)?;

    let mut trees = model.get("trees")?.items()?;
    let scores = model.get("tree_info")?.indices()?;
    if let Some(best) = learner.or_default("attributes", |attributes| attributes.find("best_iteration"))? {
        let rounds = best.index()? + 1;
        let end = end_of_round(model, rounds, draft.ensemble.score_count(), &wrapper)?;
        if end < trees.len() && wrapper.is_classifier.is_some() {
            trees.truncate(end);
            draft
                .remarks
                .push(format!("It ends at its best round, {rounds}, as XGBoost's scikit-learn interface does."));
        } else if end < trees.len() {
            draft
                .remarks
                .push(format!("It keeps the trees after its best round, {rounds}, as `Booster.predict` does."));
        }
    }
    let cuts_names = version.starts_with("3.1.") || version == "3.2.0";
    categories::declare(
        &mut draft,
        [learner, model],
        &trees,
        cuts_names,
        data.filter(|data| !data.is_to_be_predicted),
    )?;
    let weights = booster.find("weight_drop")?.or(model.find("weight_drop")?).map_or(Ok(Vec::new()), Part::numbers)?;
    for (number, &tree) in trees.iter().enumerate() {
        let weight = if weights.is_empty() { 1.0 } else { single(at(&weights, number)?) };
        add_tree(&mut draft, tree, at(&scores, number)?, weight)?;
    }
    missing::add_remarks(&mut draft, &wrapper)?;
    Ok(draft)
}

/// The number of trees in the first `rounds`.
fn end_of_round(model: Part, rounds: usize, scores: usize, wrapper: &Wrapper) -> Result<usize> {
    if let Some(starts) = model.find("iteration_indptr")? {
        return Ok(at(&starts.indices()?, rounds).unwrap_or(usize::MAX));
    }
    let parallel_trees = match model.get("gbtree_model_param")?.find("num_parallel_tree")? {
        Some(count) => count.index()?,
        None => wrapper.parallel_trees.unwrap_or(1),
    };
    Ok(rounds.saturating_mul(parallel_trees).saturating_mul(scores))
}

fn add_tree(draft: &mut Draft, tree: Part, score: usize, weight: f32) -> Result<()> {
    check_keys(tree, TREE_KEYS)?;
    let numbers = |name| tree.or_default(name, Part::numbers);
    let left = numbers("left_children")?;
    let right = numbers("right_children")?;
    let conditions = numbers("split_conditions")?;
    let features = tree.get("split_indices")?.numbers()?;
    let goes_left = numbers("default_left")?;
    let kinds = numbers("split_type")?;
    let listed = categories::listed(tree)?;
    let outputs = tree.get("tree_param")?.or_default("size_leaf_vector", Part::index)?;
    let has_leaf_rows = tree.find("leaf_weights")?.is_some();
    let vectors =
        if outputs > 1 { numbers(if has_leaf_rows { "leaf_weights" } else { "base_weights" })? } else { Vec::new() };
    let weighted = |value: f64| f64::from(single(value) * weight);

    let covers = numbers("sum_hessian")?;
    draft.add_tree(
        score,
        (0, left.len()),
        |node| covers.get(node).copied(),
        |draft, node| {
            if at(&left, node)? == -1.0 && outputs > 1 {
                let row = if has_leaf_rows { as_index(at(&right, node)?)? } else { node };
                draft.work_limit.spend(outputs)?;
                return Ok(SourceNode::Node(Node::shares(
                    run(&vectors, row.saturating_mul(outputs), outputs)?.iter().copied().map(weighted),
                )));
            }
            if at(&left, node)? == -1.0 {
                return Ok(SourceNode::Node(Node::scalar(weighted(at(&conditions, node)?))));
            }
            let split = BinarySplit {
                feature: as_index(at(&features, node)?)?,
                passing: as_index(left[node])?,
                failing: as_index(at(&right, node)?)?,
                missing_passes: at(&goes_left, node)? != 0.0,
            };
            match kinds.get(node).copied().unwrap_or(0.0) {
                0.0 => Ok(draft.below(single(at(&conditions, node)?).into(), split)),
                // The listed categories go right.
                1.0 => draft.one_of(
                    listed.get(&node).ok_or_else(|| damaged("a split lacks its categories"))?.iter().copied(),
                    split.reversed(),
                ),
                kind => Err(refusal(format!("the `split_type` {kind}"), "update treegen")),
            }
        },
    )
}

//! Histogram boosting, whose inputs are 64-bit floats or categories.

use super::categories::categorical_features;
use super::{unknown_loss, versions};
use crate::error::Result;
use crate::import::document::Part;
use crate::import::draft::{BinarySplit, Draft, SourceNode, lists, set_bits};
use crate::import::faults::{as_index, at, damaged, run};
use crate::import::wrapper::fitted;
use crate::model::{LabelRule, Link, Node};

const WORDS_PER_SET: usize = 8;
const CLASS_LOSSES: &str = "log_loss auto binary_crossentropy categorical_crossentropy";
const PLAIN_LOSSES: &str = "squared_error least_squares absolute_error least_absolute_deviation quantile";
const TREE_FIELDS: &str = "nodes binned_left_cat_bitsets raw_left_cat_bitsets";
const NODE_FIELDS: &str = "value count feature_idx threshold num_threshold missing_go_to_left left right gain depth \
    is_leaf bin_threshold is_categorical bitset_idx";

/// A feature as the trees number it.
struct TreeFeature {
    feature: usize,
    /// The bit of each category in a split's set.
    codes: Vec<usize>,
}

pub(super) fn read(draft: &mut Draft, model: Part, classes: Option<Vec<String>>) -> Result<()> {
    let loss = model.get("loss")?;
    match (loss.as_text().or(loss.class()).unwrap_or("?"), classes) {
        (loss, Some(classes)) if lists(CLASS_LOSSES, loss) && classes.len() == 2 => {
            draft.classify_by_one_score(classes, Link::Sigmoid(1.0), LabelRule::Above(0.0))
        }
        (loss, Some(classes)) if lists(CLASS_LOSSES, loss) => draft.classify(classes, Link::Softmax)?,
        (loss, None) if lists(PLAIN_LOSSES, loss) => {}
        ("poisson" | "gamma", None) => draft.output.add_link(Link::Exp),
        (loss, _) => return Err(unknown_loss(loss)),
    }
    draft.ensemble.base = fitted(model, "_baseline_prediction")?.numbers()?;
    let inputs = inputs(draft, model)?;
    for round in fitted(model, "_predictors")?.items()? {
        for (score, tree) in round.items()?.into_iter().enumerate() {
            add_tree(draft, tree, score, &inputs)?;
        }
    }
    Ok(())
}

/// The features in the trees' order.
fn inputs(draft: &mut Draft, model: Part) -> Result<Vec<TreeFeature>> {
    let categorical = categorical_features(model)?;
    let mut inputs = Vec::new();
    for feature in 0..draft.width() {
        inputs.push(TreeFeature { feature, codes: (0..draft.feature(feature)?.category_count()).collect() });
    }
    if model.find("_preprocessor")?.is_some() {
        inputs.sort_by_key(|input| categorical.binary_search(&input.feature).is_err());
        return Ok(inputs);
    }
    // Before version 1.4, categories are whole numbers and stay in their columns.
    for feature in categorical {
        let codes = at(&model.get("_bin_mapper")?.get("bin_thresholds_")?.items()?, feature)?.indices()?;
        draft.set_categories(feature, codes.iter().map(usize::to_string).collect())?;
        inputs[feature].codes = codes;
    }
    Ok(inputs)
}

fn add_tree(draft: &mut Draft, tree: Part, score: usize, inputs: &[TreeFeature]) -> Result<()> {
    let nodes = tree.get("nodes")?;
    let fields = versions::node_fields(tree, TREE_FIELDS, NODE_FIELDS)?;

    let field = |name| nodes.column(Some(name));
    let is_leaf = field("is_leaf")?;
    let values = field("value")?;
    let left = field("left")?;
    let right = field("right")?;
    let places = field("feature_idx")?;
    let goes_left = field("missing_go_to_left")?;
    let covers = field("count")?;
    // Categories came with version 0.24.
    let has_categories = fields.contains(&"is_categorical");
    let thresholds = field(if has_categories { "num_threshold" } else { "threshold" })?;
    let is_categorical = if has_categories { field("is_categorical")? } else { vec![0.0; left.len()] };
    let set_numbers = if has_categories { field("bitset_idx")? } else { Vec::new() };
    let sets = tree.or_default("raw_left_cat_bitsets", Part::numbers)?;

    let find = |draft: &Draft, node: usize| {
        if at(&is_leaf, node)? != 0.0 {
            return Ok(SourceNode::Node(Node::scalar(values[node])));
        }
        let input = inputs.get(as_index(places[node])?).ok_or_else(|| damaged("a feature is out of range"))?;
        let split = BinarySplit {
            feature: input.feature,
            passing: as_index(left[node])?,
            failing: as_index(right[node])?,
            missing_passes: goes_left[node] != 0.0,
        };
        if is_categorical[node] == 0.0 {
            return Ok(draft.at_most(thresholds[node], split));
        }
        let words = run(&sets, as_index(set_numbers[node])? * WORDS_PER_SET, WORDS_PER_SET)?;
        draft.one_of(set_bits(words).filter_map(|code| input.codes.binary_search(&code).ok()), split)
    };
    draft.add_tree(score, (0, left.len()), |node| covers.get(node).copied(), find)
}

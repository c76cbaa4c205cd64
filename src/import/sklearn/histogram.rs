//! Histogram boosting, whose inputs are 64-bit floats or categories.

use crate::error::{Result, quoted};
use crate::import::allowance::{as_index, at, damaged, run};
use crate::import::document::Part;
use crate::import::draft::{Draft, Fork, Found, refusal, set_bits};
use crate::import::wrapper::fitted;
use crate::model::{LabelRule, Link, Node};

const WORDS_PER_SET: usize = 8;

/// A feature as the trees number it.
struct Input {
    feature: usize,
    /// The bit of each label in a split's set.
    codes: Vec<usize>,
}

pub(super) fn read<'a>(mut draft: Draft<'a>, model: Part, classes: Option<Vec<String>>) -> Result<Draft<'a>> {
    let loss = model.get("loss")?;
    match (loss.as_text().or(loss.class()).unwrap_or("?"), classes) {
        ("log_loss", Some(classes)) if classes.len() == 2 => {
            draft.classify_by_one_score(classes, Link::Sigmoid(1.0), LabelRule::Above(0.0))
        }
        ("log_loss", Some(classes)) => draft.classify(classes, Link::Softmax)?,
        ("squared_error" | "absolute_error" | "quantile", None) => {}
        ("poisson" | "gamma", None) => draft.scoring.link = Link::Exp,
        (loss, _) => return Err(refusal(format!("the loss {}", quoted(loss)), "train with one of the usual losses")),
    }
    draft.scoring.base = fitted(model, "_baseline_prediction")?.numbers()?;
    let inputs = inputs(&mut draft, model)?;
    for round in fitted(model, "_predictors")?.items()? {
        for (score, tree) in round.items()?.into_iter().enumerate() {
            add_tree(&mut draft, tree, score, &inputs)?;
        }
    }
    Ok(draft)
}

/// Declares the categories, and gives the features in the trees' order.
fn inputs(draft: &mut Draft, model: Part) -> Result<Vec<Input>> {
    let flags = model.or_default("is_categorical_", Part::numbers)?;
    let is_categorical = |feature: usize| flags.get(feature).is_some_and(|&flag| flag != 0.0);
    let mut inputs: Vec<_> =
        (0..model.get("n_features_in_")?.index()?).map(|feature| Input { feature, codes: Vec::new() }).collect();
    let Some(preprocessor) = model.find("_preprocessor")? else {
        // Before version 1.4, categories are whole numbers and stay in their columns.
        let known = model.get("_bin_mapper")?.get("bin_thresholds_")?.items()?;
        for input in inputs.iter_mut().filter(|input| is_categorical(input.feature)) {
            input.codes = at(&known, input.feature)?.indices()?;
            draft.set_categories(input.feature, input.codes.iter().map(usize::to_string).collect())?;
        }
        return Ok(inputs);
    };
    inputs.sort_by_key(|input| !is_categorical(input.feature));
    let [_, encoder] = preprocessor.get("transformers_")?.first::<1>()?[0].first()?;
    for (input, categories) in inputs.iter_mut().zip(encoder.get("categories_")?.items()?) {
        let mut names = categories.names()?;
        names.pop_if(|last| last == "nan");
        if categories.numbers().is_ok() {
            names.iter_mut().for_each(|name| name.truncate(name.strip_suffix(".0").map_or(name.len(), str::len)));
        }
        input.codes = (0..names.len()).collect();
        draft.set_categories(input.feature, names)?;
    }
    Ok(inputs)
}

fn add_tree(draft: &mut Draft, tree: Part, score: usize, inputs: &[Input]) -> Result<()> {
    let (nodes, sets) = (tree.get("nodes")?, tree.get("raw_left_cat_bitsets")?.numbers()?);
    let field = |name| nodes.column(Some(name));
    let (is_leaf, values, left, right) = (field("is_leaf")?, field("value")?, field("left")?, field("right")?);
    let (places, thresholds, goes_left) =
        (field("feature_idx")?, field("num_threshold")?, field("missing_go_to_left")?);
    let (is_categorical, set_numbers) = (field("is_categorical")?, field("bitset_idx")?);
    let covers = field("count").unwrap_or_default();
    draft.add_tree(
        score,
        (0, left.len()),
        |node| covers.get(node).copied(),
        |draft, node| {
            if at(&is_leaf, node)? != 0.0 {
                return Ok(Found::Node(Node::scalar(values[node])));
            }
            let input = inputs.get(as_index(places[node])?).ok_or_else(|| damaged("a feature is out of range"))?;
            let (passing, failing) = (as_index(left[node])?, as_index(right[node])?);
            let fork = Fork { feature: input.feature, passing, failing, missing_passes: goes_left[node] != 0.0 };
            if is_categorical[node] == 0.0 {
                return Ok(draft.at_most(thresholds[node], fork));
            }
            let words = run(&sets, as_index(set_numbers[node])? * WORDS_PER_SET, WORDS_PER_SET)?;
            draft.one_of(set_bits(words).filter_map(|code| input.codes.binary_search(&code).ok()), fork)
        },
    )
}

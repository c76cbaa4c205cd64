//! CatBoost's JSON. Inputs are 32-bit floats, and sums are 64-bit.

use rustc_hash::FxHashMap;

use super::document::{Document, Part};
use super::draft::{BinarySplit, Draft, SourceNode, lists, numbered, refusal};
use super::faults::{damaged, run};
use crate::error::{Result, quoted};
use crate::model::{LabelRule, Link, Node};
use crate::options::Number;

const PLAIN: &str = "RMSE MAE Quantile MAPE Huber Expectile Lq LogCosh QueryRMSE QuerySoftMax GroupQuantile \
    YetiRank YetiRankPairwise PairLogit PairLogitPairwise LambdaMart StochasticRank StochasticFilter";
const MOST_DEPTH: usize = 16;

pub(super) const SAVE_AS_JSON: &str = "if all its features are numbers, load it in CatBoost and save it with `save_model(\"model.json\", format=\"json\")`";

/// `drop_unused_features` leaves gaps in the numbers of the features.
struct FloatFeature<'a> {
    /// By which splits name it.
    index: usize,
    /// Its place among the columns that the model was trained on.
    column: usize,
    name: &'a str,
    nan_is_above: bool,
}

impl<'a> FloatFeature<'a> {
    fn read(feature: Part<'a>) -> Result<Self> {
        Ok(Self {
            index: feature.get("feature_index")?.index()?,
            column: feature.get("flat_feature_index")?.index()?,
            name: feature.or_default("feature_id", Part::text)?,
            nan_is_above: feature.or_default("nan_value_treatment", Part::text)? == "AsTrue",
        })
    }

    fn is_named(&self) -> bool {
        !self.name.is_empty() && self.name != self.column.to_string()
    }
}

pub(super) fn read(root: Part<'_>) -> Result<Draft<'_>> {
    let features = root.get("features_info")?;
    for (kind, list) in features.entries()?.filter(|&(kind, _)| kind != "float_features") {
        if list.items().map_or(true, |items| !items.is_empty()) {
            let help = "encode those columns as numbers before training, since CatBoost keeps only hashes of them";
            return Err(refusal(format!("CatBoost's {}", quoted(kind)), help));
        }
    }
    let features = features.get("float_features")?.items()?;
    let features: Vec<_> = features.into_iter().map(FloatFeature::read).collect::<Result<_>>()?;
    // Features with no names keep their places, since callers know them by those.
    let is_named = features.iter().any(FloatFeature::is_named);
    let mut draft = if is_named {
        let names = features.iter().map(|feature| feature.name.to_owned()).collect();
        Draft::new("CatBoost", features.len(), names, root.work_limit())?
    } else {
        let width = features.iter().map(|feature| feature.column + 1).max().unwrap_or(0);
        Draft::new("CatBoost", width, Vec::new(), root.work_limit())?
    };
    draft.number = Number::F32;
    apply_loss(&mut draft, root.get("model_info")?)?;

    let [scale, bias] = root.get("scale_and_bias")?.first()?;
    if scale.number()? != 1.0 {
        return Err(refusal(
            "a scale on the sum of the trees",
            "call `set_scale_and_bias(1, bias)`, and scale the answer yourself",
        ));
    }
    let mut reader = TreeReader { features: FxHashMap::default(), scores: draft.ensemble.score_count() };
    for (place, feature) in features.iter().enumerate() {
        reader.features.insert(feature.index, (if is_named { place } else { feature.column }, feature.nan_is_above));
    }
    if let Some(trees) = root.find("oblivious_trees")? {
        for tree in trees.items()? {
            reader.add_oblivious(&mut draft, tree)?;
        }
    } else {
        for tree in root.get("trees")?.items()? {
            reader.add_nested(&mut draft, tree)?;
        }
    }
    draft.add_constants_last(&bias.numbers()?, reader.scores > 1);
    Ok(draft)
}

/// `sum_models` keeps the loss by itself, as JSON in a string, and only if its models agree on it.
fn loss_name(info: Part) -> Result<Option<String>> {
    if let Some(parameters) = info.find("params")? {
        return Ok(Some(parameters.get("loss_function")?.get("type")?.text()?.to_owned()));
    }
    let Some(loss) = info.find("loss_function")? else { return Ok(None) };
    let loss = Document::from_json(loss.text()?.as_bytes(), info.work_limit())?;
    Ok(Some(loss.root().get("type")?.text()?.to_owned()))
}

fn apply_loss(draft: &mut Draft, info: Part) -> Result<()> {
    let Some(loss) = loss_name(info)? else {
        if info.find("class_params")?.is_some() {
            return Err(refusal("a sum of classifiers with different losses", "sum models that have the same loss"));
        }
        return Ok(());
    };
    let loss = loss.as_str();
    let labels = || {
        let Some(classes) = info.find("class_params")? else { return numbered(2) };
        let names = classes.or_default("class_names", Part::names)?;
        let order = classes.get("class_to_label")?;
        if names.is_empty() {
            return order.names();
        }
        order.indices()?.into_iter().map(|class| Ok(run(&names, class, 1)?.concat())).collect()
    };
    match loss {
        "Logloss" | "CrossEntropy" => {
            let least = info.find("binclass_probability_threshold")?.map_or(Ok(0.5), Part::number)?;
            draft.classify_by_one_score(
                labels()?,
                Link::Sigmoid(1.0),
                LabelRule::Above(libm::log(least / (1.0 - least))),
            );
        }
        "MultiClass" => draft.classify(labels()?, Link::Softmax)?,
        "MultiClassOneVsAll" => draft.classify(labels()?, Link::Sigmoid(1.0))?,
        "Poisson" | "Tweedie" => draft.output.add_link(Link::Exp),
        _ if lists(PLAIN, loss) => {}
        _ => {
            return Err(refusal(format!("the loss {}", quoted(loss)), "train one target with one of the usual losses"));
        }
    }
    Ok(())
}

struct TreeReader {
    /// By the index that splits use: the model's feature, and whether NaN is above every border.
    features: FxHashMap<usize, (usize, bool)>,
    scores: usize,
}

impl TreeReader {
    fn split(&self, draft: &Draft, split: Part, [passing, failing]: [usize; 2]) -> Result<SourceNode> {
        let kind = split.get("split_type")?.text()?;
        if kind != "FloatFeature" {
            return Err(refusal(format!("the `split_type` {}", quoted(kind)), "train on numeric features only"));
        }
        let feature = self.features.get(&split.get("float_feature_index")?.index()?);
        let &(feature, nan_is_above) = feature.ok_or_else(|| damaged("a feature is out of range"))?;
        let children = BinarySplit { feature, passing, failing, missing_passes: !nan_is_above };
        Ok(draft.at_most(f64::from(split.get("border")?.number()? as f32), children))
    }

    fn leaf(&self, values: &[f64]) -> Result<SourceNode> {
        match *values {
            _ if values.len() != self.scores => Err(damaged("a leaf has not one value per output")),
            [value] => Ok(SourceNode::Node(Node::scalar(value))),
            _ => Ok(SourceNode::Node(Node::shares(values.iter().copied()))),
        }
    }

    /// Split d gives bit d of a leaf's number, so the last split is the root. Node n has children 2n and 2n + 1.
    fn add_oblivious(&self, draft: &mut Draft, tree: Part) -> Result<()> {
        let splits = tree.or_default("splits", Part::items)?;
        let values = tree.get("leaf_values")?.numbers()?;
        if splits.len() > MOST_DEPTH || values.len() != self.scores << splits.len() {
            return Err(damaged("a tree has not one value per leaf and output"));
        }
        let covers = tree.or_default("leaf_weights", Part::numbers)?;
        let cover = |node: usize| covers.get(node.checked_sub(1 << splits.len())?).copied();
        draft.add_tree(0, (1, splits.len()), cover, |draft, node| match node.checked_sub(1 << splits.len()) {
            Some(leaf) => self.leaf(run(&values, leaf * self.scores, self.scores)?),
            None => self.split(draft, splits[splits.len() - 1 - node.ilog2() as usize], [2 * node, 2 * node + 1]),
        })
    }

    fn add_nested(&self, draft: &mut Draft, root: Part) -> Result<()> {
        let mut nodes = vec![root];
        // JSON has no cycles.
        draft.add_tree(
            0,
            (0, usize::MAX),
            |_| None,
            |draft, node| {
                let node = nodes[node];
                let Some(split) = node.find("split")? else {
                    let value = node.get("value")?;
                    return self.leaf(&value.number().map(|value| vec![value]).or_else(|_| value.numbers())?);
                };
                nodes.extend([node.get("left")?, node.get("right")?]);
                self.split(draft, split, [nodes.len() - 2, nodes.len() - 1])
            },
        )
    }
}

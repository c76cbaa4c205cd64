//! CatBoost's JSON. Inputs are 32-bit floats, and sums are 64-bit.

use super::allowance::{at, damaged, run};
use super::document::Part;
use super::draft::{Draft, Fork, Found, lists, numbered, refusal};
use crate::error::{Result, quoted};
use crate::model::{LabelRule, Link, Node};
use crate::options::Number;

const PLAIN: &str = "RMSE MAE Quantile MAPE Huber Expectile Lq LogCosh QueryRMSE QuerySoftMax GroupQuantile \
    YetiRank YetiRankPairwise PairLogit PairLogitPairwise LambdaMart StochasticRank StochasticFilter";
const MOST_DEPTH: usize = 16;

pub(super) fn read(root: Part<'_>) -> Result<Draft<'_>> {
    let features = root.get("features_info")?;
    for (kind, list) in features.entries()?.filter(|&(kind, _)| kind != "float_features") {
        if list.items().map_or(true, |items| !items.is_empty()) {
            let help = "encode those columns as numbers before training, since CatBoost keeps only hashes of them";
            return Err(refusal(format!("CatBoost's {}", quoted(kind)), help));
        }
    }
    let features = features.get("float_features")?.items()?;
    let mut names: Vec<_> = features
        .iter()
        .map(|feature| Ok(feature.or_default("feature_id", Part::text)?.to_owned()))
        .collect::<Result<_>>()?;
    if names.iter().enumerate().all(|(index, name)| name.is_empty() || *name == index.to_string()) {
        names.clear();
    }
    let mut draft = Draft::new("CatBoost", features.len(), names, root.allowance())?;
    draft.numbers.kind = Number::F32;
    apply_loss(&mut draft, root.get("model_info")?)?;

    let nan_is_above = |feature: &Part| Ok(feature.or_default("nan_value_treatment", Part::text)? == "AsTrue");
    let [scale, bias] = root.get("scale_and_bias")?.first()?;
    if scale.number()? != 1.0 {
        return Err(refusal(
            "a scale on the sum of the trees",
            "call `set_scale_and_bias(1, bias)`, and scale the answer yourself",
        ));
    }
    let reader = Reader {
        nan_is_above: features.iter().map(nan_is_above).collect::<Result<_>>()?,
        scores: draft.scoring.base.len(),
    };
    match root.find("oblivious_trees")? {
        Some(trees) => trees.items()?.into_iter().try_for_each(|tree| reader.add_oblivious(&mut draft, tree))?,
        None => root.get("trees")?.items()?.into_iter().try_for_each(|tree| reader.add_nested(&mut draft, tree))?,
    }
    draft.add_constants_last(&bias.numbers()?, reader.scores > 1);
    Ok(draft)
}

fn apply_loss(draft: &mut Draft, info: Part) -> Result<()> {
    let loss = info.get("params")?.get("loss_function")?.get("type")?.text()?;
    let labels = || {
        let Some(classes) = info.find("class_params")? else { return numbered(2) };
        let (names, order) = (classes.or_default("class_names", Part::names)?, classes.get("class_to_label")?);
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
        "Poisson" | "Tweedie" => draft.scoring.link = Link::Exp,
        _ if lists(PLAIN, loss) => {}
        _ => {
            return Err(refusal(format!("the loss {}", quoted(loss)), "train one target with one of the usual losses"));
        }
    }
    Ok(())
}

struct Reader {
    nan_is_above: Vec<bool>,
    scores: usize,
}

impl Reader {
    fn split(&self, draft: &Draft, split: Part, [passing, failing]: [usize; 2]) -> Result<Found> {
        let kind = split.get("split_type")?.text()?;
        if kind != "FloatFeature" {
            return Err(refusal(format!("the `split_type` {}", quoted(kind)), "train on numeric features only"));
        }
        let feature = split.get("float_feature_index")?.index()?;
        let fork = Fork { feature, passing, failing, missing_passes: !at(&self.nan_is_above, feature)? };
        Ok(draft.at_most(f64::from(split.get("border")?.number()? as f32), fork))
    }

    fn leaf(&self, values: &[f64]) -> Result<Found> {
        match *values {
            _ if values.len() != self.scores => Err(damaged("a leaf has not one value per output")),
            [value] => Ok(Found::Node(Node::scalar(value))),
            _ => Ok(Found::Node(Node::shares(values.iter().copied()))),
        }
    }

    /// Split d gives bit d of a leaf's number, so the last split is the root. Node n has children 2n and 2n + 1.
    fn add_oblivious(&self, draft: &mut Draft, tree: Part) -> Result<()> {
        let (splits, values) = (tree.or_default("splits", Part::items)?, tree.get("leaf_values")?.numbers()?);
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

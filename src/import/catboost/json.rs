//! The JSON that `save_model(format="json")` writes.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::saved::{
    Border, CountTable, EMPTY_KEY, Feature, OneHot, Projection, Saved, SavedNode, SavedTree, Statistic, StatisticKind,
};
use super::text_features;
use crate::error::{Result, quoted};
use crate::import::document::Part;
use crate::import::draft::{lists, refusal};
use crate::import::faults::{damaged, unfamiliar};

const KNOWN_FEATURES: &str = "float_features categorical_features ctrs cat_features_hash";

pub(super) fn read(root: Part) -> Result<Saved> {
    let features = root.get("features_info")?;
    for (kind, list) in features.entries()?.filter(|&(kind, _)| !lists(KNOWN_FEATURES, kind)) {
        if !list.is_null() && list.items().map_or(true, |items| !items.is_empty()) {
            let is_of_text = ["text", "embedding", "estimated"].iter().any(|start| kind.starts_with(start));
            return Err(if is_of_text { text_features() } else { refusal(quoted(kind), "update treegen") });
        }
    }
    let [scale, bias] = root.get("scale_and_bias")?.first().map_err(|_| unfamiliar("it lacks `scale_and_bias`"))?;
    let mut saved = Saved { scale: scale.number()?, bias: bias.numbers()?, ..Saved::default() };
    for feature in features.or_default("float_features", Part::items)? {
        let read = read_feature(feature)?;
        saved.borders.extend(singles(feature, "borders")?.into_iter().map(|border| Border::new(read.index, border)));
        saved.numbers.push(read);
    }
    for feature in features.or_default("categorical_features", Part::items)? {
        let read = read_feature(feature)?;
        let hashes = feature.or_default("values", Part::numbers)?;
        saved.one_hots.extend(hashes.into_iter().map(|hash| OneHot { feature: read.index, hash: hash as i64 as i32 }));
        saved.categoricals.push(read);
    }
    for named in features.or_default("cat_features_hash", Part::items)? {
        saved.category_names.push(named.get("value")?.text()?.to_owned());
    }
    saved.statistics = read_statistics(root, features)?;

    for tree in root.or_default("oblivious_trees", Part::items)? {
        let splits = tree.or_default("splits", Part::items)?;
        saved.trees.push(SavedTree::Symmetric {
            splits: splits.into_iter().map(|split| split.get("split_index")?.index()).collect::<Result<_>>()?,
            values: tree.get("leaf_values")?.numbers()?,
            covers: tree.or_default("leaf_weights", Part::numbers)?,
        });
    }
    for tree in root.or_default("trees", Part::items)? {
        saved.trees.push(nested_tree(tree)?);
    }
    Ok(saved)
}

fn single(part: Part, name: &'static str) -> Result<f32> {
    Ok(part.get(name)?.number()? as f32)
}

fn singles(part: Part, name: &'static str) -> Result<Vec<f32>> {
    Ok(part.or_default(name, Part::numbers)?.into_iter().map(|number| number as f32).collect())
}

fn read_feature(feature: Part) -> Result<Feature> {
    Ok(Feature {
        index: feature.get("feature_index")?.index()?,
        column: feature.get("flat_feature_index")?.index()?,
        name: feature.or_default("feature_id", Part::text)?.to_owned(),
        nan_is_above: feature.or_default("nan_value_treatment", Part::text)? == "AsTrue"
            && feature.or_default("has_nans", Part::number)? != 0.0,
    })
}

fn read_statistics(root: Part, features: Part) -> Result<Vec<Statistic>> {
    let listed = features.or_default("ctrs", Part::items)?;
    if listed.is_empty() {
        return Ok(Vec::new());
    }
    check_target_borders(root.get("model_info")?)?;
    let mut tables = FxHashMap::default();
    for (identifier, table) in root.get("ctr_data")?.entries()? {
        tables.insert(identifier, Rc::new(read_counts(table)?));
    }
    let mut statistics = Vec::new();
    for statistic in listed {
        let counts = tables.get(statistic.get("identifier")?.text()?);
        statistics.push(Statistic {
            projection: read_projection(statistic.get("elements")?)?,
            kind: StatisticKind::named(statistic.get("ctr_type")?.text()?)?,
            counts: counts.ok_or_else(|| damaged("a statistic of categories lacks its counts"))?.clone(),
            target_border: statistic.get("target_border_idx")?.index()?,
            prior_numerator: single(statistic, "prior_numerator")?,
            // It is spelt so.
            prior_denominator: single(statistic, "prior_denomerator")?,
            shift: single(statistic, "shift")?,
            scale: single(statistic, "scale")?,
            borders: singles(statistic, "borders")?,
        });
    }
    Ok(statistics)
}

/// The JSON has one table per projection and type, so it loses the second way of dividing the target.
fn check_target_borders(info: Part) -> Result<()> {
    let Some(settings) = info.or_default("params", |params| params.find("cat_feature_params"))? else { return Ok(()) };
    let mut groups = vec![settings.or_default("simple_ctrs", Part::items)?];
    groups.push(settings.or_default("combinations_ctrs", Part::items)?);
    if let Some(per_feature) = settings.find("per_feature_ctrs")? {
        groups.extend(per_feature.entries()?.map(|(_, group)| group.items()).collect::<Result<Vec<_>>>()?);
    }
    for group in groups {
        let mut ways = FxHashMap::default();
        for statistic in group {
            let Some(division) = statistic.find("target_binarization")? else { continue };
            let way = (division.get("border_count")?.index()?, division.get("border_type")?.text()?);
            if *ways.entry(statistic.get("ctr_type")?.text()?).or_insert(way) != way {
                let part = "this model from JSON, which loses the counts of a second `TargetBorderCount`";
                return Err(refusal(part, "save the trained model with `save_model(\"model.cbm\")`"));
            }
        }
    }
    Ok(())
}

fn read_projection(elements: Part) -> Result<Projection> {
    let mut projection = Projection::default();
    for element in elements.items()? {
        let categorical = || element.get("cat_feature_index")?.index();
        match element.get("combination_element")?.text()? {
            "cat_feature_value" => projection.categoricals.push(categorical()?),
            "float_feature" => {
                projection
                    .borders
                    .push(Border::new(element.get("float_feature_index")?.index()?, single(element, "border")?));
            }
            "cat_feature_exact_value" => {
                let hash = element.get("value")?.number()? as i64 as i32;
                projection.one_hots.push(OneHot { feature: categorical()?, hash });
            }
            kind => return Err(refusal(format!("the `combination_element` {}", quoted(kind)), "update treegen")),
        }
    }
    Ok(projection)
}

/// One flat list has each key, as text, and then its counts.
fn read_counts(table: Part) -> Result<CountTable> {
    let stride = table.get("hash_stride")?.index()?.max(1);
    let denominator = table.or_default("counter_denominator", Part::number)?;
    let mut read = CountTable { width: stride - 1, denominator, ..CountTable::default() };
    for (row, items) in table.or_default("hash_map", Part::items)?.chunks_exact(stride).enumerate() {
        let key = items[0].text()?.parse().map_err(|_| damaged("a key of `ctr_data` is no number"))?;
        for count in &items[1..] {
            read.counts.push(count.number()?);
        }
        if key != EMPTY_KEY {
            read.rows.insert(key, row);
        }
    }
    Ok(read)
}

fn nested_tree(root: Part) -> Result<SavedTree> {
    // JSON has no cycles.
    let mut parts = vec![root];
    let mut nodes = Vec::new();
    while let Some(&node) = parts.get(nodes.len()) {
        nodes.push(match node.find("split")? {
            Some(split) => {
                let no = parts.len();
                parts.extend([node.get("left")?, node.get("right")?]);
                SavedNode::Split { test: split.get("split_index")?.index()?, no, yes: no + 1 }
            }
            None => {
                let value = node.get("value")?;
                let values = value.number().map(|value| vec![value]).or_else(|_| value.numbers())?;
                SavedNode::Leaf { values, cover: node.find("weight")?.map(Part::number).transpose()? }
            }
        });
    }
    Ok(SavedTree::Nested(nodes))
}

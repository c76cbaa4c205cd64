//! CatBoost's models. Inputs are 32-bit floats, and sums are 64-bit.

mod binary;
mod categories;
mod flatbuffer;
mod json;
mod keys;
mod lookups;
mod loss;
mod saved;

pub(super) use binary::MAGIC;

use rustc_hash::FxHashMap;

use super::DataFile;
use super::document::{Document, Part};
use super::draft::{BinarySplit, Draft, SourceNode, refusal};
use super::faults::{damaged, run};
use super::work_limit::WorkLimit;
use super::wrapper::unfitted;
use crate::error::{Error, Result};
use crate::model::{MOST_CONDITIONS, Node, Test, Tree};
use crate::options::Number;
use saved::{Feature, Saved, SavedNode, SavedTree};

const MOST_DEPTH: usize = 16;

pub(super) fn read_json<'a>(root: Part<'a>, data: Option<&DataFile>) -> Result<Draft<'a>> {
    build(&json::read(root)?, root.get("model_info")?, data, root.work_limit())
}

pub(super) fn read_binary<'a>(file: &[u8], data: Option<&DataFile>, work_limit: &'a WorkLimit) -> Result<Draft<'a>> {
    let (saved, info) = binary::read(file, work_limit)?;
    build(&saved, Document::from_json(info.as_bytes(), work_limit)?.root(), data, work_limit)
}

/// A pickle holds the bytes of the binary file.
pub(super) fn read_pickled<'a>(object: Part<'a>, data: Option<&DataFile>, has_steps: bool) -> Result<Draft<'a>> {
    let work_limit = object.work_limit();
    let (saved, info) = binary::read(object.find("__model")?.ok_or_else(unfitted)?.bytes()?, work_limit)?;
    if has_steps && !(saved.statistics.is_empty() && saved.one_hots.is_empty()) {
        return Err(categories_in_a_pipeline());
    }
    build(&saved, Document::from_json(info.as_bytes(), work_limit)?.root(), data, work_limit)
}

pub(super) fn categories_in_a_pipeline() -> Error {
    let help = "give CatBoost the raw columns, with no step before it and no `--missing-value`; calibrate it with \
                `ensemble=False`";
    refusal("steps or several members around a CatBoost model with categories", help)
}

fn text_features() -> Error {
    refusal("CatBoost's text or embedding features", "train on numbers and categories only")
}

/// The model's feature for each of CatBoost's indices.
#[derive(Default)]
struct Numbering {
    /// With whether NaN is above every border.
    numbers: FxHashMap<usize, (usize, bool)>,
    categoricals: FxHashMap<usize, usize>,
}

impl Numbering {
    fn number(&self, index: usize) -> Result<(usize, bool)> {
        self.numbers.get(&index).copied().ok_or_else(|| damaged("a feature is out of range"))
    }

    fn categorical(&self, index: usize) -> Result<usize> {
        self.categoricals.get(&index).copied().ok_or_else(|| damaged("a feature is out of range"))
    }
}

fn declare_features<'a>(saved: &Saved, work_limit: &'a WorkLimit) -> Result<(Draft<'a>, Numbering)> {
    let mut features: Vec<&Feature> = saved.numbers.iter().chain(&saved.categoricals).collect();
    features.sort_by_key(|feature| feature.column);
    if features.windows(2).any(|pair| pair[0].column == pair[1].column) {
        return Err(damaged("two features are in one column"));
    }
    // Features with no names keep their places, since callers know them by those.
    let is_named = features.iter().any(|it| !it.name.is_empty() && it.name != it.column.to_string());
    let place_of = |feature: &Feature| {
        if is_named { features.partition_point(|other| other.column < feature.column) } else { feature.column }
    };
    let width = features.last().map_or(0, |last| place_of(last) + 1);
    let names = features.iter().filter(|_| is_named).map(|feature| feature.name.clone()).collect();
    let numbering = Numbering {
        numbers: saved.numbers.iter().map(|it| (it.index, (place_of(it), it.nan_is_above))).collect(),
        categoricals: saved.categoricals.iter().map(|it| (it.index, place_of(it))).collect(),
    };
    if numbering.categoricals.len() != saved.categoricals.len() {
        return Err(damaged("two features have one index"));
    }
    Ok((Draft::new("CatBoost", width, names, work_limit)?, numbering))
}

/// One of the tests that splits number. A yes takes the second branch.
enum YesOrNo {
    Above { feature: usize, border: f64, nan_is_above: bool },
    OneOf { feature: usize, categories: Vec<usize> },
    LookupAbove { lookup: usize, bin: usize },
}

fn build<'a>(saved: &Saved, info: Part, data: Option<&DataFile>, work_limit: &'a WorkLimit) -> Result<Draft<'a>> {
    let (mut draft, numbering) = declare_features(saved, work_limit)?;
    draft.number = Number::F32;
    loss::apply(&mut draft, info)?;
    for statistic in &saved.statistics {
        if statistic.projection.test_count() > MOST_CONDITIONS {
            let part = format!("a statistic of categories that also depends on over {MOST_CONDITIONS} tests");
            return Err(refusal(part, "train with a `depth` of at most 9, or with `max_ctr_complexity=1`"));
        }
        if statistic.borders.len() > u8::MAX.into() || !statistic.borders.is_sorted() {
            return Err(damaged("a statistic's borders are too many or out of order"));
        }
    }
    let categories = categories::declare(&mut draft, saved, &numbering, data)?;
    let lookups = lookups::add(&mut draft, &saved.statistics, &numbering, &categories)?;

    let mut tests = Vec::new();
    for border in &saved.borders {
        let (feature, nan_is_above) = numbering.number(border.feature)?;
        tests.push(YesOrNo::Above { feature, border: f32::from_bits(border.bits).into(), nan_is_above });
    }
    for &one_hot in &saved.one_hots {
        let feature = numbering.categorical(one_hot.feature)?;
        tests.push(YesOrNo::OneOf { feature, categories: lookups::passing_categories(&categories, one_hot) });
    }
    for (statistic, lookup) in saved.statistics.iter().zip(lookups) {
        tests.extend((0..statistic.borders.len()).map(|bin| YesOrNo::LookupAbove { lookup, bin }));
    }

    let reader = TreeReader { tests, scores: draft.ensemble.score_count(), scale: saved.scale };
    for tree in &saved.trees {
        reader.add(&mut draft, tree)?;
    }
    draft.add_constants_last(&saved.bias, reader.scores > 1);
    if draft.ensemble.trees.len() == 1 && !draft.lookups.is_empty() {
        // Only an ensemble can have lookups.
        draft.ensemble.trees.push(Tree::new([reader.leaf(&vec![0.0; reader.scores])?]));
    }
    Ok(draft)
}

struct TreeReader {
    tests: Vec<YesOrNo>,
    scores: usize,
    /// CatBoost multiplies the sum by it. Multiplying the leaves differs only in the last digit.
    scale: f64,
}

impl TreeReader {
    fn split(&self, draft: &Draft, test: usize, no: usize, yes: usize) -> Result<SourceNode> {
        let split = |feature, missing_passes| BinarySplit { feature, passing: no, failing: yes, missing_passes };
        match *self.tests.get(test).ok_or_else(|| damaged("a split's test is out of range"))? {
            YesOrNo::Above { feature, border, nan_is_above } => {
                Ok(draft.at_most(border, split(feature, !nan_is_above)))
            }
            YesOrNo::OneOf { feature, ref categories } => {
                draft.one_of(categories.iter().copied(), split(feature, true).reversed())
            }
            YesOrNo::LookupAbove { lookup, bin } => Ok(split(lookup, true).on(Test::AtMost(bin as f64))),
        }
    }

    fn leaf(&self, values: &[f64]) -> Result<Node> {
        match *values {
            _ if values.len() != self.scores => Err(damaged("a leaf has not one value per output")),
            [value] => Ok(Node::scalar(self.scale * value)),
            _ => Ok(Node::shares(values.iter().map(|value| self.scale * value))),
        }
    }

    fn add(&self, draft: &mut Draft, tree: &SavedTree) -> Result<()> {
        match tree {
            SavedTree::Symmetric { splits, values, covers } => self.add_symmetric(draft, splits, values, covers),
            SavedTree::Nested(nodes) => self.add_nested(draft, nodes),
        }
    }

    /// The last split is the root. Node n has the children 2n and 2n + 1.
    fn add_symmetric(&self, draft: &mut Draft, splits: &[usize], values: &[f64], covers: &[f64]) -> Result<()> {
        if splits.len() > MOST_DEPTH || values.len() != self.scores << splits.len() {
            return Err(damaged("a tree has not one value per leaf and output"));
        }
        let leaf_of = |node: usize| node.checked_sub(1 << splits.len());
        let cover = |node: usize| covers.get(leaf_of(node)?).copied();
        draft.add_tree(0, (1, splits.len()), cover, |draft, node| match leaf_of(node) {
            Some(leaf) => self.leaf(run(values, leaf * self.scores, self.scores)?).map(SourceNode::Node),
            None => self.split(draft, splits[splits.len() - 1 - node.ilog2() as usize], 2 * node, 2 * node + 1),
        })
    }

    fn add_nested(&self, draft: &mut Draft, nodes: &[SavedNode]) -> Result<()> {
        let cover = |node: usize| if let SavedNode::Leaf { cover, .. } = nodes[node] { cover } else { None };
        draft.add_tree(0, (0, nodes.len()), cover, |draft, node| match &run(nodes, node, 1)?[0] {
            &SavedNode::Split { test, no, yes } => self.split(draft, test, no, yes),
            SavedNode::Leaf { values, .. } => {
                draft.work_limit.spend(values.len())?;
                self.leaf(values).map(SourceNode::Node)
            }
        })
    }
}

//! Version 1 of the file: one tree of class counts, with a node for each label of a test.

use std::sync::Arc;

use serde::Deserialize;

use crate::data::{Attribute, LeftOut, Notation, Schema};
use crate::model::validate::{reach, require};
use crate::model::{
    CountedNode, CountedSplit, CountedTree, Counts, LabelRule, ModelBuilder, NodeId, Numbers, Origin, Scoring, Test,
};
use crate::options::Missing;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u64,
    origin: Origin,
    schema: OldSchema,
    numbers: Numbers,
    laplace: bool,
    missing: Missing,
    nodes: Vec<OldNode>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OldSchema {
    features: Vec<Attribute>,
    class: Attribute,
    #[serde(default)]
    left_out: Vec<LeftOut>,
    #[serde(default)]
    spelling: Notation,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OldNode {
    counts: Counts,
    split: Option<OldSplit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OldSplit {
    feature: usize,
    test: OldTest,
    children: Vec<NodeId>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldTest {
    AtMost(f64),
    EachLabel,
    OneOf(Vec<u32>),
}

impl File {
    pub fn into_builder(self) -> Result<ModelBuilder, String> {
        let Self {
            mut origin,
            schema: OldSchema { features, class, left_out, spelling: notation },
            numbers,
            missing,
            ..
        } = self;
        let mut is_reached = vec![false; self.nodes.len()];
        let mut node = |OldNode { counts, split }: OldNode| {
            let Some(OldSplit { feature, test, children }) = split else { return Ok(CountedNode::leaf(counts)) };
            reach(&children, &mut is_reached)?;
            let labels = features.get(feature).map_or(0, Attribute::label_count);
            let test = match test {
                OldTest::AtMost(threshold) => Test::AtMost(threshold),
                OldTest::OneOf(labels) => Test::OneOf(labels),
                OldTest::EachLabel => Test::EachOf((0..children.len() as u32).collect()),
            };
            require(
                test.width(labels) == children.len(),
                "a test does not suit its feature, or has the wrong number of children",
            )?;
            let split = CountedSplit { feature, test, width: children.len(), children, missing: None };
            Ok(CountedNode { split: Some(split), ..CountedNode::leaf(counts) })
        };
        let tree = CountedTree(self.nodes.into_iter().map(&mut node).collect::<Result<_, String>>()?).into_tree();

        // The file did not say whether rows had weights, but only those can make these sums fractions or exceed the rows.
        let has_fractions = origin.classes.iter().any(|(_, weight)| weight.fract() != 0.0);
        origin.is_weighted |= notation.weight.is_some() || has_fractions || origin.classes.total() > origin.rows as f64;
        let scoring =
            Scoring { laplace: self.laplace, ..Scoring::plain(class.label_count(), LabelRule::ClearlyLargest) };
        let schema = Arc::new(Schema { features, class, left_out });
        Ok(ModelBuilder { origin, schema, notation, numbers, scoring, missing, trees: vec![tree] })
    }
}

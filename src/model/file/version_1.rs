//! Version 1 of the file: one tree of class counts, with a node for each category of a split.

use std::sync::Arc;

use serde::Deserialize;

use super::version_2::OldNumbers;
use crate::data::{Attribute, LeftOut, Notation, Schema};
use crate::model::validate::{reach, require};
use crate::model::{
    Counts, Ensemble, IfMissing, LabelRule, Link, Lookups, ModelBuilder, NodeId, Origin, Output, Split, Test, Tree,
};
use crate::options::Missing;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedModel {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u64,
    origin: Origin,
    schema: OldSchema,
    numbers: OldNumbers,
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

impl SavedModel {
    pub fn into_builder(self) -> Result<ModelBuilder, String> {
        let OldSchema { features, class, left_out, spelling: notation } = self.schema;
        let mut is_reached = vec![false; self.nodes.len()];
        let mut nodes = Vec::new();
        for OldNode { counts, split } in self.nodes {
            let split = split.map(|split| split.converted(&features, &mut is_reached)).transpose()?;
            nodes.push((counts, split));
        }
        let ensemble =
            Ensemble { laplace: self.laplace, ..Ensemble::new(class.category_count(), vec![Tree::of_counts(nodes)]) };

        // The file did not say whether rows had weights, but only those can make these sums fractions or exceed the rows.
        let mut origin = self.origin;
        let has_fractions = origin.classes.iter().any(|(_, weight)| weight.fract() != 0.0);
        origin.is_weighted |= notation.weight.is_some() || has_fractions || origin.classes.total() > origin.rows as f64;
        Ok(ModelBuilder {
            lookups: Lookups::default(),
            origin,
            inputs: self.numbers.into_inputs(features.len())?,
            schema: Arc::new(Schema { features, class, left_out }),
            notation,
            ensemble,
            output: Output::new(Link::Identity, LabelRule::ClearlyLargest),
            missing: self.missing,
        })
    }
}

impl OldSplit {
    fn converted(self, features: &[Attribute], is_reached: &mut [bool]) -> Result<Split, String> {
        let Self { feature, test, children } = self;
        reach(&children, is_reached)?;
        let test = match test {
            OldTest::AtMost(threshold) => Test::AtMost(threshold),
            OldTest::OneOf(categories) => Test::OneOf(categories),
            OldTest::EachLabel => Test::EachOf((0..children.len() as u32).collect()),
        };
        let category_count = features.get(feature).map_or(0, Attribute::category_count);
        require(
            test.width(category_count) == children.len(),
            "a test does not suit its feature, or has the wrong number of children",
        )?;
        Ok(Split { feature, test, children, missing: IfMissing::Blend(Vec::new()) })
    }
}

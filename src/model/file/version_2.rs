//! Version 2 of the file: one link, lists of features in place of inputs, and class counts in place of covers.

use std::sync::Arc;

use serde::Deserialize;

use super::records::{NodeRecord, TreeRecord};
use crate::data::{Notation, Schema, Unlisted};
use crate::model::validate::require;
use crate::model::{
    Counts, Ensemble, FeatureInput, IfMissing, LabelRule, Link, Lookups, MissingMarker, ModelBuilder, NodeId, Origin,
    Output, Test, Tree,
};
use crate::options::{Missing, Number};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedModel {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u64,
    origin: Origin,
    schema: Schema,
    notation: Notation,
    numbers: OldNumbers,
    scoring: OldScoring,
    missing: Missing,
    trees: Vec<OldTree>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OldNumbers {
    #[serde(rename = "type")]
    number: Number,
    #[serde(default)]
    exponents: Vec<i32>,
    #[serde(default)]
    zero_is_missing: Vec<usize>,
    #[serde(default)]
    last_label_is_other: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OldScoring {
    base: Vec<f64>,
    divisor: f64,
    sum_as: Number,
    link: Link,
    label_rule: LabelRule,
    laplace: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OldTree {
    adds_to: usize,
    nodes: Vec<OldNode>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OldNode {
    feature: Option<usize>,
    test: Option<Test>,
    children: Vec<NodeId>,
    missing: Option<IfMissing>,
    value: Option<f64>,
    shares: Option<Vec<(u32, f64)>>,
    of: Option<f64>,
    /// Left out of a leaf whose shares are its counts.
    counts: Option<Counts>,
    cover: Option<f64>,
}

impl SavedModel {
    pub fn into_builder(self) -> Result<ModelBuilder, String> {
        let OldScoring { base, divisor, sum_as, link, label_rule, laplace } = self.scoring;
        let trees = self.trees.into_iter().map(OldTree::into_tree).collect::<Result<_, _>>()?;
        Ok(ModelBuilder {
            lookups: Lookups::default(),
            origin: self.origin,
            inputs: self.numbers.into_inputs(self.schema.features.len())?,
            schema: Arc::new(self.schema),
            notation: self.notation,
            ensemble: Ensemble { trees, base, divisor, precision: sum_as, laplace },
            output: Output::new(link, label_rule),
            missing: self.missing,
        })
    }
}

impl OldNumbers {
    pub fn into_inputs(self, feature_count: usize) -> Result<Vec<FeatureInput>, String> {
        const OUT_OF_RANGE: &str = "a feature is out of range";
        let scaled = if self.number.largest_integer().is_some() { feature_count } else { 0 };
        require(
            self.exponents.len() == scaled,
            "an integer type needs an exponent per feature, and a float type none",
        )?;
        let mut inputs = vec![FeatureInput::of_type(self.number); feature_count];
        for (input, exponent) in inputs.iter_mut().zip(self.exponents) {
            input.exponent = exponent;
        }
        for feature in self.zero_is_missing {
            inputs.get_mut(feature).ok_or(OUT_OF_RANGE)?.missing_marker = Some(MissingMarker::ZERO);
        }
        for feature in self.last_label_is_other {
            inputs.get_mut(feature).ok_or(OUT_OF_RANGE)?.unlisted = Unlisted::OtherCode;
        }
        Ok(inputs)
    }
}

impl OldTree {
    fn into_tree(self) -> Result<Tree, String> {
        let has_counts = self.nodes.first().is_some_and(|root| root.counts.is_some());
        let mut nodes = Vec::with_capacity(self.nodes.len());
        for OldNode { feature, test, children, missing, value, shares, of, counts, mut cover } in self.nodes {
            // The counts follow from the shares and the class weights, unless no row reached the leaf.
            if has_counts && shares.is_some() {
                let is_empty = counts.is_some_and(|counts| counts.is_empty());
                cover = Some(if is_empty { 0.0 } else { of.unwrap_or(1.0) });
            }
            nodes.push(NodeRecord { feature, test, children, missing, value, shares, of, cover });
        }
        TreeRecord { adds_to: self.adds_to, nodes }.into_tree()
    }
}

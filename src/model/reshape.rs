//! Models that give the same answers in another form.

use std::sync::Arc;

use super::{Model, Node, Numbers, Split, Test, Tree};
use crate::data::Schema;
use crate::options::Number;

impl Model {
    fn with_splits(&self, change: impl Fn(&mut Split)) -> Self {
        let mut trees = self.trees.to_vec();
        for node in trees.iter_mut().flat_map(|tree| &mut tree.nodes) {
            if let Node::Split(split) = node {
                change(split);
            }
        }
        Self { trees: trees.into(), ..self.clone() }
    }

    /// The model without the splits whose leaves are all equal. A tree with class counts is left as it is.
    pub(crate) fn without_idle_splits(self) -> Self {
        let merged = |tree: &Tree| {
            let mut tree = tree.clone();
            for id in (0..tree.len()).rev().filter(|_| tree.counts.is_empty()) {
                let &[first, second] = tree.nodes[id].children() else { continue };
                if tree.nodes[first].split().is_none() && tree.nodes[first] == tree.nodes[second] {
                    tree.nodes[id] = tree.nodes[first].clone();
                    if !tree.cover.is_empty() {
                        tree.cover[id] = tree.cover[first] + tree.cover[second];
                    }
                }
            }
            super::builder::in_preorder(tree)
        };
        Self { trees: self.trees.iter().map(merged).collect(), ..self }
    }

    /// The model with only the features that it tests. One that tests none keeps its first.
    pub(crate) fn without_untested_features(&self) -> Self {
        let kept = Some(self.tested_features()).filter(|tested| !tested.is_empty()).unwrap_or(vec![0]);
        let place = |feature: &usize| kept.binary_search(feature).ok();
        let features = kept.iter().map(|&feature| self.schema.features[feature].clone()).collect();
        let numbers = Numbers {
            kind: self.numbers.kind,
            exponents: kept.iter().filter_map(|&feature| self.numbers.exponents.get(feature).copied()).collect(),
            zero_is_missing: self.numbers.zero_is_missing.iter().filter_map(place).collect(),
            last_label_is_other: self.numbers.last_label_is_other.iter().filter_map(place).collect(),
        };
        let schema = Arc::new(Schema { features, class: self.schema.class.clone(), left_out: Vec::new() });
        Self { schema, numbers, ..self.with_splits(|split| split.feature = place(&split.feature).unwrap_or(0)) }
    }

    /// The model for a language that has only 64-bit floats: each threshold is moved to where a value,
    /// as it stands, would start to be rounded past it.
    pub(crate) fn with_f64_numbers(&self) -> Self {
        let widen = |split: &mut Split| {
            if split.test.threshold().is_some() {
                let last = self.numbers.last_of_first_branch(split.feature, &split.test);
                split.test = if last == f64::INFINITY { Test::IsKnown } else { Test::AtMost(last) };
            }
        };
        Self {
            numbers: Numbers { kind: Number::F64, exponents: Vec::new(), ..self.numbers.clone() },
            ..self.with_splits(widen)
        }
    }
}

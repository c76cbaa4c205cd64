//! Dropping what decides nothing.

use std::sync::Arc;

use super::map_trees;
use crate::data::Schema;
use crate::model::{Model, Node};

/// The model without the splits whose leaves are all equal. A tree of class counts is left as it is.
pub(crate) fn without_idle_splits(model: &Model) -> Model {
    map_trees(model, |mut tree| {
        if tree.leaves_are_counts() {
            return tree;
        }
        let nodes = tree.nodes_mut();
        for id in (0..nodes.len()).rev() {
            if let &[first, second] = nodes[id].children()
                && nodes[first].split().is_none()
                && nodes[first] == nodes[second]
            {
                nodes[id] = nodes[first].clone();
            }
        }
        tree.in_preorder()
    })
}

/// The model with only the features that it tests. One that tests none keeps its first.
pub(crate) fn without_untested_features(model: &Model) -> Model {
    let mut kept = model.tested_features();
    if kept.is_empty() {
        kept.push(0);
    }
    let features = kept.iter().map(|&feature| model.schema.features[feature].clone()).collect();
    let renumbered = |feature: usize| {
        let lookup_number = feature.saturating_sub(model.inputs.len());
        kept.partition_point(|&other| other < feature) + lookup_number
    };
    let mut smaller = map_trees(model, |mut tree| {
        for node in tree.nodes_mut() {
            if let Node::Split(split) = node {
                split.feature = renumbered(split.feature);
            }
        }
        tree
    });
    let lookups = Arc::make_mut(&mut smaller.lookups);
    for feature in lookups.combinations.iter_mut().flat_map(|combination| &mut combination.features) {
        *feature = renumbered(*feature);
    }
    for condition in lookups.tables.iter_mut().flat_map(|lookup| &mut lookup.conditions) {
        condition.feature = renumbered(condition.feature);
    }
    smaller.schema = Arc::new(Schema { features, class: model.schema.class.clone(), left_out: Vec::new() });
    smaller.inputs = kept.iter().map(|&feature| model.inputs[feature]).collect();
    smaller
}

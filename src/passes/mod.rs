//! Passes from a model to another model that gives the same answers, in a form that a later stage needs.

mod binary;
mod comparison;
mod covers;
mod simplify;

pub(crate) use binary::with_binary_splits;
pub(crate) use comparison::{Comparison, with_comparison, with_raw_thresholds};
pub(crate) use covers::with_counted_covers;
pub(crate) use simplify::{without_idle_splits, without_untested_features};

use std::sync::Arc;

use rayon::prelude::*;

use crate::model::{Ensemble, Model, Node, Test, Tree};

fn map_trees(model: &Model, change: impl Fn(Tree) -> Tree + Sync) -> Model {
    let &Ensemble { ref trees, ref base, divisor, precision, laplace } = &*model.ensemble;
    let trees = trees.par_iter().map(|tree| change(tree.clone())).collect();
    Model { ensemble: Arc::new(Ensemble { trees, base: base.clone(), divisor, precision, laplace }), ..model.clone() }
}

/// Changes each of [`Model::tests`]. Every node keeps its number.
fn map_tests(model: &Model, change: impl Fn(usize, &mut Test) + Sync) -> Model {
    let mut changed = map_trees(model, |mut tree| {
        for node in tree.nodes_mut() {
            if let Node::Split(split) = node
                && model.lookup(split.feature).is_none()
            {
                change(split.feature, &mut split.test);
            }
        }
        tree
    });
    if model.lookups.is_empty() {
        return changed;
    }
    for condition in Arc::make_mut(&mut changed.lookups).tables.iter_mut().flat_map(|lookup| &mut lookup.conditions) {
        change(condition.feature, &mut condition.test);
    }
    changed
}

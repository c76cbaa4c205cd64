//! Passes from a model to another model that gives the same answers, in a form that a later stage needs.

mod binary;
mod comparison;
mod simplify;

pub(crate) use binary::with_binary_splits;
pub(crate) use comparison::{Comparison, with_comparison, with_raw_thresholds};
pub(crate) use simplify::{without_idle_splits, without_untested_features};

use std::sync::Arc;

use rayon::prelude::*;

use crate::model::{Ensemble, Model, Node, Split, Tree};

fn map_trees(model: &Model, change: impl Fn(Tree) -> Tree + Sync) -> Model {
    let &Ensemble { ref trees, ref base, divisor, precision, laplace } = &*model.ensemble;
    let trees = trees.par_iter().map(|tree| change(tree.clone())).collect();
    Model { ensemble: Arc::new(Ensemble { trees, base: base.clone(), divisor, precision, laplace }), ..model.clone() }
}

/// Every node keeps its number.
fn map_splits(model: &Model, change: impl Fn(&mut Split) + Sync) -> Model {
    map_trees(model, |mut tree| {
        for node in tree.nodes_mut() {
            if let Node::Split(split) = node {
                change(split);
            }
        }
        tree
    })
}

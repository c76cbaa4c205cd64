//! What a learner gives back.

use super::CountedTree;
use crate::data::Schema;
use crate::model::{Ensemble, LabelRule, Link, Output};

/// What a learner found out about its model on rows that it held out.
///
/// An `error` is the share of wrong answers, or for regression the mean squared error.
#[derive(Clone, Copy)]
pub(crate) enum Finding {
    /// The number of rounds that boosting chose.
    Rounds(usize),
    /// `doubt` is what may make it too low.
    OutOfBag { error: f64, doubt: Option<Likeness> },
    /// `avoided` is what the folds were made to keep on one side, if they were not simply shuffled.
    HeldOut { error: f64, rows: usize, avoided: Option<Likeness> },
}

/// A way in which a held-out row can be like the training rows, and a new row would not be.
#[derive(Clone, Copy)]
pub(crate) enum Likeness {
    Runs,
    Copies,
}

/// The parts of a model that a learner decides.
pub(super) struct Learned {
    pub ensemble: Ensemble,
    pub output: Output,
    pub needs_f64: bool,
    pub finding: Option<Finding>,
}

impl Learned {
    pub fn new(ensemble: Ensemble, output: Output) -> Self {
        Self { ensemble, output, needs_f64: false, finding: None }
    }

    /// A model of one tree, whose leaves are its answers.
    pub fn of_tree(tree: CountedTree, schema: &Schema) -> Self {
        let ensemble = Ensemble::new(schema.labels().len().max(1), vec![tree.into_tree()]);
        Self::new(ensemble, Output::new(Link::Identity, LabelRule::ClearlyLargest))
    }
}

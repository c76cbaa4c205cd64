//! The learning options, checked: the chosen learner's own settings, and the few that all learners share.

use super::boost::BoostSettings;
use super::budget::BudgetSettings;
use super::class_weights::ClassWeighting;
use super::compact::CompactSettings;
use super::forest::ForestSettings;
use super::greedy::GreedySettings;
use super::precision::PrecisionSettings;
use super::resampling::Resampling;
use super::tree_options::{Finishing, SizeOptions};
use crate::error::{Error, Result};
use crate::math::Impurity;
use crate::options::{Algorithm, LearnerKind, Missing, Options};

#[derive(Clone)]
pub(crate) struct Settings {
    pub(super) method: Method,
    pub resampling: Resampling,
    /// Whether the model is to become source code, which holds fewer nodes than a saved model.
    pub is_for_code: bool,
    pub(super) class_weighting: ClassWeighting,
    pub(super) precision: PrecisionSettings,
    /// Whether `--missing learned` was given, which also holds for any learner that this one is compared with.
    asks_learned_missing: bool,
}

/// A learner, with its defaults filled in.
#[derive(Clone)]
pub(super) enum Method {
    Greedy(GreedySettings),
    Compact(CompactSettings),
    Forest(ForestSettings),
    Boost(BoostSettings),
    Budget(BudgetSettings),
}

/// A usage error with `message`, unless the condition `holds`.
pub(super) fn require(holds: bool, message: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::usage(message)) }
}

impl Settings {
    pub fn new(options: &Options, is_regression: bool) -> Result<Self> {
        let learn = &options.learn;
        let learner = options.learner(is_regression)?;
        check_target(learner, is_regression)?;
        let asks_learned_missing = options.emit.missing == Some(Missing::Learned);
        let method = match learner {
            LearnerKind::Budget => Method::Budget(BudgetSettings::new(options)?),
            LearnerKind::Algorithm(Algorithm::Boost) => Method::Boost(BoostSettings::new(learn)?),
            LearnerKind::Algorithm(Algorithm::Forest) => Method::Forest(ForestSettings::new(learn)?),
            LearnerKind::Algorithm(Algorithm::Compact) => {
                Method::Compact(CompactSettings::new(learn, asks_learned_missing)?)
            }
            LearnerKind::Algorithm(greedy) => Method::Greedy(GreedySettings::new(greedy, options, is_regression)?),
        };
        let settings = Self {
            method,
            resampling: Resampling::new(learn),
            is_for_code: false,
            class_weighting: ClassWeighting::new(learn),
            precision: PrecisionSettings::new(learn)?,
            asks_learned_missing,
        };
        if settings.is_ensemble() && options.emit.missing == Some(Missing::Blend) {
            return Err(Error::usage("an ensemble cannot blend; each of its splits learns where a missing value goes"));
        }
        Ok(settings)
    }

    /// Whether the model may have several trees.
    pub fn is_ensemble(&self) -> bool {
        matches!(self.method, Method::Forest(_) | Method::Boost(_) | Method::Budget(_))
    }

    pub(super) fn is_c45(&self) -> bool {
        matches!(&self.method, Method::Greedy(greedy) if greedy.is_c45())
    }

    pub fn max_bytes(&self) -> Option<usize> {
        match &self.method {
            Method::Budget(budget) => Some(budget.max_bytes),
            _ => None,
        }
    }

    /// Nothing for an ensemble.
    pub(super) fn finishing(&self) -> Option<&Finishing> {
        match &self.method {
            Method::Greedy(greedy) => Some(&greedy.finishing),
            Method::Compact(compact) => Some(&compact.finishing),
            _ => None,
        }
    }

    /// Whether nodes are cut by number, which holds only for the one tree that was numbered.
    pub fn cuts_by_hand(&self) -> bool {
        self.finishing().is_some_and(|finishing| !finishing.cuts.is_empty())
    }

    pub(super) fn size(&self) -> SizeOptions {
        match &self.method {
            Method::Greedy(greedy) => greedy.size(),
            Method::Compact(compact) => compact.size,
            Method::Forest(forest) => forest.size,
            Method::Boost(boost) => boost.size,
            Method::Budget(budget) => budget.size,
        }
    }

    fn with_method(&self, method: Method) -> Self {
        Self { method, ..self.clone() }
    }

    fn without_cuts(&self) -> Self {
        let mut settings = self.clone();
        match &mut settings.method {
            Method::Greedy(greedy) => greedy.finishing.cuts.clear(),
            Method::Compact(compact) => compact.finishing.cuts.clear(),
            _ => {}
        }
        settings
    }

    /// The learner of one tree that shows whether a number type is fine enough for the table.
    pub(super) fn one_tree(&self) -> Self {
        if self.is_ensemble() {
            self.with_method(Method::Greedy(GreedySettings::pruned_cart(self.size())))
        } else {
            self.without_cuts()
        }
    }

    /// The tree as it is grown, before any pruning.
    pub fn unpruned(&self) -> Self {
        let mut settings = self.without_cuts();
        if let Method::Greedy(greedy) = &mut settings.method {
            greedy.turn_pruning_off();
        }
        settings
    }

    /// A learner of one tree with its own defaults, limited to `leaves`, to compare this one with.
    pub fn rival(&self, algorithm: Algorithm, leaves: usize) -> Self {
        let learns_missing = self.asks_learned_missing && algorithm != Algorithm::C45;
        if algorithm != Algorithm::Compact {
            let defaults = GreedySettings::defaults(algorithm);
            return self.with_method(Method::Greedy(GreedySettings {
                max_leaves: Some(leaves),
                learns_missing,
                ..defaults
            }));
        }
        let effort = match &self.method {
            Method::Compact(compact) => compact.effort,
            _ => None,
        };
        let size = SizeOptions::UNLIMITED.with_max_leaves(leaves);
        self.with_method(Method::Compact(CompactSettings::of_size(size, effort, learns_missing)))
    }

    /// An unpruned CART tree of `leaves`.
    pub fn first_splits(&self, leaves: usize) -> Self {
        self.rival(Algorithm::Cart, leaves).unpruned()
    }

    /// The search for the best model within `max_bytes`, under the same limits on its trees.
    pub fn within(&self, max_bytes: usize) -> Self {
        self.with_method(Method::Budget(BudgetSettings { max_bytes, size: self.size() }))
    }

    /// The same learner, with folds that are runs of consecutive rows.
    pub fn keeping_order(&self) -> Self {
        Self { resampling: self.resampling.keeping_order(), ..self.clone() }
    }

    /// What orders the splits of one tree from the best to the worst.
    pub fn impurity(&self) -> Impurity {
        match &self.method {
            Method::Greedy(greedy) => greedy.impurity,
            _ => Impurity::Entropy,
        }
    }
}

fn check_target(learner: LearnerKind, is_regression: bool) -> Result<()> {
    use Algorithm::{Boost, Cart, Forest};
    let does_regression = matches!(learner, LearnerKind::Budget | LearnerKind::Algorithm(Cart | Forest | Boost));
    require(
        does_regression || !is_regression,
        "this learner predicts labels, and the target is a number; use `--algorithm cart`, `forest` or `boost`, or \
         name the target with `--nominal` if its values are labels",
    )
}

//! The learning options, checked and with each learner's defaults filled in.

use super::Impurity;
use super::binned::Limits;
use crate::data::{Folds, Mixing, Table};
use crate::error::{Error, Result};
use crate::math::Random;
use crate::options::{
    Algorithm, Criterion, Layout, LearnOptions, LearnerKind, Missing, Number, Options, Prune, Search,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NominalTest {
    EachLabel,
    OneAgainstRest,
    TwoSets,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub algorithm: Algorithm,
    pub prune: Prune,
    pub seed: i64,
    pub in_order: bool,
    pub(super) predicts_value: bool,
    /// Whether the user asked for it. The learners on bins do it wherever rows have gaps.
    pub(super) learns_missing: bool,
    pub max_bytes: Option<usize>,
    /// Whether the model is to become source code, which holds fewer nodes than a saved model.
    pub is_for_code: bool,
    pub(super) trees: Option<usize>,
    pub(super) learning_rate: Option<f64>,
    pub(super) asked_min_leaf: Option<f64>,
    pub(super) balance: bool,
    pub(super) class_weights: Vec<String>,
    pub(super) criterion: Criterion,
    pub(super) impurity: Impurity,
    pub(super) search: Search,
    pub(super) nominal_test: NominalTest,
    pub(super) midpoints: bool,
    pub(super) mdl: bool,
    pub(super) min_leaf: f64,
    pub(super) min_gain: Option<f64>,
    pub(super) max_depth: usize,
    pub(super) max_leaves: Option<usize>,
    pub(super) collapse: bool,
    pub(super) confidence: f64,
    pub(super) raising: bool,
    pub(super) folds: usize,
    pub(super) alpha: Option<f64>,
    pub(super) cut: Vec<usize>,
    pub(super) effort: Option<usize>,
    pub(super) laplace: bool,
    pub(super) number: Option<Number>,
    pub(super) scale: Vec<String>,
}

impl Settings {
    pub fn new(all: &Options, predicts_value: bool) -> Result<Self> {
        let options = &all.learn;
        let algorithm = match all.learner(predicts_value)? {
            LearnerKind::Algorithm(algorithm) => algorithm,
            LearnerKind::Budget => Algorithm::Boost,
        };
        let search = options.search.unwrap_or_default();
        let is_c45 = algorithm == Algorithm::C45;
        let short_prune =
            options.unpruned.then_some(Prune::None).or(options.reduced_error.then_some(Prune::ReducedError));
        let prune = options.prune.or(short_prune).unwrap_or(match algorithm {
            Algorithm::C45 => Prune::Error,
            Algorithm::Cart if search == Search::Exact => Prune::CostComplexity,
            _ => Prune::None,
        });
        let criterion = options.criterion.unwrap_or(match algorithm {
            Algorithm::C45 => Criterion::GainRatio,
            Algorithm::Cart => Criterion::Gini,
            _ => Criterion::Gain,
        });
        let impurity = if criterion == Criterion::Gini { Impurity::Gini } else { Impurity::Entropy };
        let settings = Self {
            algorithm,
            prune,
            seed: options.seed.unwrap_or(1),
            in_order: options.in_order,
            predicts_value,
            learns_missing: all.emit.missing == Some(Missing::Learned),
            max_bytes: options.max_bytes.map(|bytes| bytes as usize),
            is_for_code: false,
            trees: options.trees.map(|trees| trees as usize),
            learning_rate: options.learning_rate,
            asked_min_leaf: options.min_leaf.map(f64::from),
            balance: options.balance,
            class_weights: options.class_weight.clone(),
            criterion,
            impurity,
            search,
            nominal_test: match algorithm {
                _ if options.binary => NominalTest::OneAgainstRest,
                Algorithm::Cart | Algorithm::Compact => NominalTest::TwoSets,
                _ if search == Search::Evolve => NominalTest::TwoSets,
                _ => NominalTest::EachLabel,
            },
            midpoints: options.midpoints || !is_c45,
            mdl: is_c45 && !options.no_mdl && impurity == Impurity::Entropy,
            min_leaf: f64::from(options.min_leaf.unwrap_or(if is_c45 { 2 } else { 1 })),
            min_gain: options.min_gain,
            max_depth: options.max_depth.map_or(usize::MAX, |depth| depth as usize),
            max_leaves: options.max_leaves.map(|leaves| leaves as usize),
            collapse: is_c45 && !options.no_collapse && prune != Prune::ReducedError,
            confidence: f64::from(options.confidence.unwrap_or(0.25)),
            raising: !options.no_raising,
            folds: options.pruning_folds.unwrap_or(if prune == Prune::ReducedError { 3 } else { 5 }) as usize,
            alpha: options.alpha,
            cut: options.cut.iter().map(|&id| id as usize).collect(),
            effort: options.effort.map(|effort| effort as usize),
            laplace: options.laplace,
            number: options.number,
            scale: options.scale.clone(),
        };
        let faults = settings
            .out_of_range()
            .into_iter()
            .chain(settings.senseless_for_its_kind(all))
            .chain(settings.senseless(options));
        faults.filter(|&(applies, _)| applies).map(|(_, reason)| Error::usage(reason)).next().map_or(Ok(settings), Err)
    }

    pub(super) fn is_c45(&self) -> bool {
        self.algorithm == Algorithm::C45
    }

    /// Whether the model may have several trees.
    pub fn is_sum(&self) -> bool {
        matches!(self.algorithm, Algorithm::Forest | Algorithm::Boost)
    }

    pub(super) fn limits(&self, usual_leaves: usize) -> Limits {
        Limits { leaves: self.max_leaves.unwrap_or(usual_leaves), depth: self.max_depth }
    }

    /// The learner of one tree that shows whether a number type is fine enough for the table.
    pub(super) fn one_tree(&self) -> Self {
        let own = Self { cut: Vec::new(), ..self.clone() };
        let pruned = Self { prune: Prune::CostComplexity, ..own.scout() };
        if self.is_sum() { pruned } else { own }
    }

    /// Another learner with its own defaults, limited to `leaves` and otherwise alike.
    pub fn rival(&self, algorithm: Algorithm, leaves: usize) -> Self {
        let effort = self.effort.filter(|_| algorithm == Algorithm::Compact).map(|effort| effort as u32);
        let options = LearnOptions {
            algorithm: Some(algorithm),
            max_leaves: Some(leaves as u32),
            seed: Some(self.seed),
            effort,
            in_order: self.in_order,
            balance: self.balance,
            class_weight: self.class_weights.clone(),
            ..Default::default()
        };
        let rival = Self::new(&Options { learn: options, ..Options::new() }, false);
        Self {
            learns_missing: self.learns_missing && algorithm != Algorithm::C45,
            ..rival.expect("each learner's defaults make sense")
        }
    }

    /// The same learner with another budget of bytes.
    pub fn within(&self, bytes: usize) -> Self {
        Self { max_bytes: Some(bytes), ..self.clone() }
    }

    /// A learner that competes for a budget of bytes.
    pub(super) fn entrant(&self, algorithm: Algorithm, leaves: usize, trees: Option<usize>) -> Self {
        Self { algorithm, max_leaves: Some(leaves), trees, effort: Some(self.effort.unwrap_or(1)), ..self.scout() }
    }

    /// An unpruned CART tree of `leaves`, otherwise alike.
    pub fn first_splits(&self, leaves: usize) -> Self {
        self.rival(Algorithm::Cart, leaves).unpruned()
    }

    /// The same learner, with folds that are runs of consecutive rows.
    pub fn keeping_order(&self) -> Self {
        Self { in_order: true, ..self.clone() }
    }

    /// `count` folds of some rows, for a learner to test itself on.
    pub(super) fn folds(&self, table: &Table, rows: Vec<u32>, count: usize) -> Folds {
        let count = count.min(rows.len());
        let random = &mut Random::new(self.seed);
        Folds::new(table, rows, count, if self.in_order { Mixing::InOrder } else { Mixing::Shuffled(random) })
    }

    /// The tree as it is grown, before any pruning.
    pub fn unpruned(&self) -> Self {
        Self { prune: Prune::None, collapse: false, cut: Vec::new(), ..self.clone() }
    }

    /// The greedy tree that shows `compact` which features and thresholds matter.
    pub(super) fn scout(&self) -> Self {
        let criterion = Criterion::Gini;
        let impurity = Impurity::Gini;
        Self {
            algorithm: Algorithm::Cart,
            nominal_test: NominalTest::TwoSets,
            criterion,
            impurity,
            max_leaves: None,
            min_gain: None,
            learns_missing: true,
            ..self.clone()
        }
    }

    /// Sums of huge weights are off by more than a row, so that an empty branch could pass for a full one.
    pub(super) fn above_rounding_noise(&self, total_weight: f64) -> Self {
        Self { min_leaf: self.min_leaf.max(total_weight * 1e-13), ..self.clone() }
    }

    /// Whether nodes are cut by number, which holds only for the one tree that was numbered.
    pub fn cuts_by_hand(&self) -> bool {
        !self.cut.is_empty()
    }

    fn out_of_range(&self) -> Vec<(bool, &'static str)> {
        let is_bad = |amount: Option<f64>| amount.is_some_and(|amount| !(amount >= 0.0 && amount.is_finite()));
        vec![
            (!(self.confidence > 0.0 && self.confidence <= 0.5), "`--confidence` must be above 0 and at most 0.5"),
            (self.min_leaf < 1.0, "`--min-leaf` must be at least 1"),
            (self.max_leaves == Some(0), "`--max-leaves` must be at least 1"),
            (self.trees == Some(0), "`--trees` must be at least 1"),
            (
                self.learning_rate.is_some_and(|rate| !(rate > 0.0 && rate <= 1.0)),
                "`--learning-rate` must be above 0 and at most 1",
            ),
            (self.folds < 2, "`--pruning-folds` must be at least 2"),
            (is_bad(self.min_gain), "`--min-gain` must be a number that is not negative"),
            (is_bad(self.alpha), "`--alpha` must be a number that is not negative"),
            (self.effort.is_some_and(|effort| !(1..=100).contains(&effort)), "`--effort` must be from 1 to 100"),
        ]
    }

    /// What is wrong for a sum of trees, for a value, or for learned ways of missing values.
    fn senseless_for_its_kind(&self, all: &Options) -> Vec<(bool, &'static str)> {
        let options = &all.learn;
        let is_cart = self.algorithm == Algorithm::Cart;
        let shapes_one_tree =
            options.criterion.is_some() || options.search.is_some() || options.binary || options.laplace;
        let sets_size = options.algorithm.is_some() || options.trees.is_some() || options.max_leaves.is_some();
        let sets_method = shapes_one_tree || options.learning_rate.is_some() || options.min_gain.is_some();
        vec![
            (
                self.max_bytes.is_some()
                    && (sets_size || sets_method || self.prune != Prune::None || self.cuts_by_hand()),
                "`--max-bytes` chooses the learner and the size itself; of their options it takes only `--max-depth` and `--min-leaf`",
            ),
            (
                self.max_bytes.is_some() && all.emit.layout.is_some_and(|layout| layout != Layout::Packed),
                "only the packed layout keeps to `--max-bytes`; drop `--layout`",
            ),
            (options.trees.is_some() && !self.is_sum(), "`--trees` needs `--algorithm forest` or `--algorithm boost`"),
            (
                options.learning_rate.is_some() && self.algorithm != Algorithm::Boost,
                "`--learning-rate` needs `--algorithm boost`",
            ),
            (
                self.is_sum()
                    && (shapes_one_tree
                        || self.prune != Prune::None
                        || options.min_gain.is_some()
                        || self.cuts_by_hand()),
                "`forest` and `boost` take no `--criterion`, `--search`, `--prune`, `--binary`, `--laplace`, `--min-gain` or `--cut`; limit their trees with `--max-leaves`, `--max-depth` or `--min-leaf`",
            ),
            (
                self.is_sum() && all.emit.missing == Some(Missing::Blend),
                "a sum of trees cannot blend; each of its tests learns where a missing value goes",
            ),
            (
                self.learns_missing
                    && !(self.is_sum()
                        || self.algorithm == Algorithm::Compact
                        || is_cart && self.search == Search::Exact),
                "`--missing learned` needs `--algorithm cart`, `compact`, `forest` or `boost`",
            ),
            (
                self.predicts_value && !(self.is_sum() || is_cart),
                "this learner predicts labels, and the target is a number; use `--algorithm cart`, `forest` or `boost`, or name the target with `--nominal` if its values are labels",
            ),
            (
                self.predicts_value && (shapes_one_tree || self.prune == Prune::Error),
                "a tree that predicts a number goes by squared error, so it takes no `--criterion`, `--search`, `--laplace` or `--prune error`",
            ),
        ]
    }

    fn senseless(&self, options: &LearnOptions) -> Vec<(bool, &'static str)> {
        let asked = [
            options.prune,
            options.unpruned.then_some(Prune::None),
            options.reduced_error.then_some(Prune::ReducedError),
        ];
        let is_compact = self.algorithm == Algorithm::Compact;
        let evolves = self.search == Search::Evolve;
        let holds_out = matches!(self.prune, Prune::ReducedError | Prune::CostComplexity);
        let sources = [options.pruning_folds.is_some(), options.validation.is_some(), options.alpha.is_some()];
        vec![
            (
                asked.iter().flatten().any(|&prune| prune != self.prune),
                "`--prune`, `-U` and `-R` ask for different pruning; keep one",
            ),
            (
                options.confidence.is_some() && self.prune != Prune::Error,
                "`--confidence` steers error-based pruning, which is not in use; add `--prune error` or drop it",
            ),
            (
                options.no_raising && self.prune != Prune::Error,
                "`--no-raising` steers error-based pruning, which is not in use; add `--prune error` or drop it",
            ),
            (
                options.pruning_folds.is_some() && !holds_out,
                "`--pruning-folds` needs `--prune reduced-error` or `--prune cost-complexity`",
            ),
            (
                options.validation.is_some() && !holds_out,
                "`--validation` needs `--prune reduced-error` or `--prune cost-complexity`",
            ),
            (
                options.alpha.is_some() && self.prune != Prune::CostComplexity,
                "`--alpha` needs `--prune cost-complexity`",
            ),
            (
                sources.iter().filter(|&&given| given).count() > 1,
                "`--pruning-folds`, `--validation` and `--alpha` each decide how far to prune; keep one",
            ),
            (options.no_collapse && !self.is_c45(), "`--no-collapse` is for `c45`; no other learner collapses"),
            (options.no_mdl && !self.is_c45(), "`--no-mdl` is for `c45`; no other learner charges for thresholds"),
            (
                options.binary && (evolves || is_compact || self.algorithm == Algorithm::Cart),
                "`--binary` has nothing to change: this learner already splits labels into two sets",
            ),
            (
                evolves && !matches!(self.algorithm, Algorithm::Id3 | Algorithm::Cart),
                "`--search evolve` works with `--algorithm id3` or `cart`; the others choose features their own way",
            ),
            (
                evolves && !matches!(self.criterion, Criterion::Gain | Criterion::Gini),
                "`--search evolve` chooses the feature itself, so its criterion must be `gain` or `gini`",
            ),
            (
                options.effort.is_some() && !is_compact,
                "`--effort` is for `--algorithm compact`; the other learners are greedy",
            ),
            (
                is_compact && options.criterion.is_some(),
                "`compact` scores whole trees by their errors, so it takes no `--criterion`",
            ),
            (
                is_compact && self.prune != Prune::None,
                "`compact` chooses its own size, so it takes no `--prune`; limit it with `--max-leaves`",
            ),
            (
                !options.scale.is_empty() && self.number.and_then(Number::largest_integer).is_none(),
                "`--scale` needs `--number i32` or `--number i16`",
            ),
        ]
    }
}

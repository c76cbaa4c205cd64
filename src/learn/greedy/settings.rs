//! The settings of a greedy tree. The algorithms differ mostly in their defaults.

use super::prune::Pruning;
use crate::error::Result;
use crate::learn::settings::require;
use crate::learn::tree_options::{Finishing, SizeOptions, min_gain};
use crate::math::Impurity;
use crate::options::{Algorithm, Criterion, LearnOptions, Missing, Options, Prune, Search};

/// J48's default.
const C45_MIN_LEAF: f64 = 2.0;
/// A sum of weights may be off by about this share of it.
const WEIGHT_NOISE: f64 = 1e-13;

/// How a categorical feature is split.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::learn) enum CategoricalTest {
    EachCategory,
    OneAgainstRest,
    TwoSets,
}

#[derive(Clone)]
pub(in crate::learn) struct GreedySettings {
    pub algorithm: Algorithm,
    pub criterion: Criterion,
    pub impurity: Impurity,
    pub search: Search,
    pub categorical_test: CategoricalTest,
    pub midpoints: bool,
    /// Whether a numeric split is charged for its choice of threshold.
    pub mdl: bool,
    /// Whether each split learns a default branch, in place of blending.
    pub learns_missing: bool,
    pub min_leaf: f64,
    pub min_gain: Option<f64>,
    pub max_depth: usize,
    pub max_leaves: Option<usize>,
    pub collapse: bool,
    pub pruning: Pruning,
    pub finishing: Finishing,
}

impl GreedySettings {
    pub fn new(algorithm: Algorithm, options: &Options, is_regression: bool) -> Result<Self> {
        let learns_missing = options.emit.missing == Some(Missing::Learned);
        let settings = Self { learns_missing, ..Self::of_options(algorithm, &options.learn)? };
        require(
            !learns_missing || (algorithm == Algorithm::Cart && settings.search == Search::Exact),
            "`--missing learned` needs `--algorithm cart`, `compact`, `forest` or `boost`",
        )?;
        if is_regression {
            settings.check_regression(&options.learn)?;
        }
        if settings.search == Search::Evolve {
            settings.check_evolution(&options.learn)?;
        }
        Ok(settings)
    }

    pub fn defaults(algorithm: Algorithm) -> Self {
        Self::of_options(algorithm, &LearnOptions::default()).expect("the defaults are in range")
    }

    fn of_options(algorithm: Algorithm, options: &LearnOptions) -> Result<Self> {
        let is_c45 = algorithm == Algorithm::C45;
        let size = SizeOptions::new(options)?;
        let search = options.search.unwrap_or_default();
        let criterion = options.criterion.unwrap_or(match algorithm {
            Algorithm::C45 => Criterion::GainRatio,
            Algorithm::Cart => Criterion::Gini,
            _ => Criterion::Gain,
        });
        let impurity = if criterion == Criterion::Gini { Impurity::Gini } else { Impurity::Entropy };
        let categorical_test = if options.binary {
            CategoricalTest::OneAgainstRest
        } else if algorithm == Algorithm::Cart || search == Search::Evolve {
            CategoricalTest::TwoSets
        } else {
            CategoricalTest::EachCategory
        };
        let default_pruning = match algorithm {
            Algorithm::C45 => Prune::Error,
            Algorithm::Cart if search == Search::Exact => Prune::CostComplexity,
            _ => Prune::None,
        };
        let pruning = Pruning::new(options, default_pruning)?;
        Ok(Self {
            algorithm,
            criterion,
            impurity,
            search,
            categorical_test,
            midpoints: options.midpoints || !is_c45,
            mdl: is_c45 && !options.no_mdl && impurity == Impurity::Entropy,
            learns_missing: false,
            min_leaf: size.min_leaf.unwrap_or(if is_c45 { C45_MIN_LEAF } else { 1.0 }),
            min_gain: min_gain(options)?,
            max_depth: size.max_depth,
            max_leaves: size.max_leaves,
            collapse: is_c45 && !options.no_collapse && !matches!(pruning, Pruning::ReducedError { .. }),
            pruning,
            finishing: Finishing::new(options),
        })
    }

    fn check_regression(&self, options: &LearnOptions) -> Result<()> {
        let is_about_classes = options.criterion.is_some() || options.search.is_some() || options.laplace;
        require(
            !is_about_classes && !matches!(self.pruning, Pruning::ErrorBased { .. }),
            "a regression tree goes by squared error, so it takes no `--criterion`, `--search`, `--laplace` or \
             `--prune error`",
        )
    }

    fn check_evolution(&self, options: &LearnOptions) -> Result<()> {
        require(
            matches!(self.algorithm, Algorithm::Id3 | Algorithm::Cart),
            "`--search evolve` works with `--algorithm id3` or `cart`; the others choose features their own way",
        )?;
        require(
            matches!(self.criterion, Criterion::Gain | Criterion::Gini),
            "`--search evolve` chooses the feature itself, so its criterion must be `gain` or `gini`",
        )?;
        require(
            !options.binary,
            "`--binary` has nothing to change: `--search evolve` already splits categories into two sets",
        )
    }

    /// CART with learned default branches, which stands in for a learner on bins. It keeps to `size` in all but leaves.
    pub fn pruned_cart(size: SizeOptions) -> Self {
        Self {
            learns_missing: true,
            min_leaf: size.min_leaf_or_one(),
            max_depth: size.max_depth,
            ..Self::defaults(Algorithm::Cart)
        }
    }

    /// The same fully grown, which shows what features and thresholds matter.
    pub fn unpruned_cart(size: SizeOptions) -> Self {
        Self { pruning: Pruning::None, ..Self::pruned_cart(size) }
    }

    pub fn turn_pruning_off(&mut self) {
        self.pruning = Pruning::None;
        self.collapse = false;
    }

    pub fn is_c45(&self) -> bool {
        self.algorithm == Algorithm::C45
    }

    pub fn size(&self) -> SizeOptions {
        SizeOptions { min_leaf: Some(self.min_leaf), max_depth: self.max_depth, max_leaves: self.max_leaves }
    }

    /// Sums of huge weights are off by more than a row, so that an empty branch could pass for a full one.
    pub fn above_rounding_noise(&self, total_weight: f64) -> Self {
        Self { min_leaf: self.min_leaf.max(total_weight * WEIGHT_NOISE), ..self.clone() }
    }
}

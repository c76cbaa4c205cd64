//! The plan of a program: how it decides, how it adds up scores, and how it answers a batch.
//!
//! It is chosen here, once, from the model's shape, the options and the target. Routines only follow it.

use super::ir::Scalar;
use super::target::Target;
use crate::data::limits;
use crate::error::{Error, Result};
use crate::layout::LANES;
use crate::layout::bins::{BinnedTrees, Sweep};
use crate::layout::packed::PackedModel;
use crate::layout::shap::ShapTrees;
use crate::model::{Model, Test};
use crate::options::{EmitOptions, Layout};
use crate::passes::{Comparison, with_comparison};

/// The stack that a batch of one tree may take for its rows' values, and the most rows that it walks together.
const TREE_STACK_BYTES: usize = 20_480;
const MOST_ROWS_OF_TREE: usize = 128;
/// The same for an ensemble.
const ENSEMBLE_STACK_BYTES: usize = 65_536;
const MOST_ROWS_OF_ENSEMBLE: usize = 512;
/// With lookups, a row has about a thousand bins. Such a model is too large for a small processor anyway.
const LOOKUP_STACK_BYTES: usize = 98_304;
/// Code for batches spends up to this many table items to avoid searching for keys. They fit a second-level cache.
const MOST_LISTED_KEYS: u64 = 1 << 18;
/// Beside its bins and scores, a row of a block has two indices: its node, and its place in a list.
const INDEX_BYTES_PER_ROW: usize = 16;
/// The largest array that a 16-bit compiler accepts.
const LARGEST_ARRAY_BYTES: usize = 32_767;
/// The stack that SHAP values may take, and the sizes of block to try within that.
const SHAP_STACK_BYTES: usize = 262_144;
const SHAP_BLOCKS: [usize; 4] = [64, 32, 16, 8];
/// A sweep needs rows enough to fill the widest vectors.
const ROWS_PER_VECTOR: usize = 64;

pub(super) struct Plan {
    pub decision: Decision,
    pub summation: Summation,
    pub batch: Option<Batch>,
    /// How tables compare with their thresholds. Nested tests keep the model's own comparisons.
    pub comparison: Comparison,
    /// For `Summation::Binned`, `Summation::Symmetric` and `Batch::Blocks`.
    pub bins: Option<BinnedTrees>,
    /// For `Summation::Symmetric` and `BlockKernel::Sweep`.
    pub sweep: Option<Sweep>,
    pub shap: Option<Shap>,
    /// Whether a table has the place of every key of the lookups. Otherwise code searches the keys that training saw.
    pub lists_every_key: bool,
}

/// How SHAP values are worked out.
pub(super) struct Shap {
    pub trees: ShapTrees,
    /// Where a compiler can put one row's points in a vector, all trees use this many.
    pub shared_points: Option<usize>,
    /// The rows of a batch that walk together.
    pub block: Option<usize>,
}

/// How the deciding function finds its answer.
pub(super) enum Decision {
    /// By tests that read like the one tree.
    Nested,
    /// By walking the one tree's tables to a leaf, which has a label.
    LeafTable,
    /// From the scores.
    Scores,
    /// From a string of bits. The other functions use the tables.
    Packed(Box<PackedModel>),
}

/// How one row's scores are added up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Summation {
    /// The one tree's tables are walked down every branch that a missing value takes.
    Blend,
    /// The one tree's tables are walked to a leaf.
    OneLeaf,
    /// Each tree is nested tests.
    Nested,
    /// The row is quantised, and then walks several trees in step.
    Binned,
    /// The row is quantised, and each level of a symmetric tree gives one bit of its leaf's number.
    Symmetric,
    /// The tables are walked, one tree after another.
    TreeByTree,
}

/// How the batch function answers its rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Batch {
    RowByRow,
    /// Blocks of this many rows go down the one tree in step, by their values.
    Lanes {
        rows: usize,
    },
    /// Blocks of this many rows are quantised, and go through one tree after another.
    Blocks {
        kernel: BlockKernel,
        rows: usize,
    },
}

/// How a block of rows finds its leaves in one tree of an ensemble.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BlockKernel {
    /// Every split is put to every row, in loops that compilers turn into vector instructions.
    Sweep,
    /// Rows go down the tree in step.
    Walk,
}

impl Plan {
    pub fn choose(model: &Model, options: &EmitOptions, target: &Target) -> Result<Self> {
        let has_splits = model.splits().next().is_some();
        let nests = !has_splits || nests(model, options, target)?;
        let decision = if has_splits && packs(model, options, target)? {
            Decision::Packed(Box::new(PackedModel::of(model)?))
        } else if model.is_ensemble() {
            Decision::Scores
        } else if nests {
            Decision::Nested
        } else if model.predicts_value() {
            Decision::Scores
        } else {
            Decision::LeafTable
        };

        let comparison = Comparison::suiting(model);
        let walks_in_step = !matches!(decision, Decision::Packed(_)) && can_walk_in_step(model, target);
        let has_lookups = !model.lookups.is_empty();
        let mut bins = None;
        if has_lookups || walks_in_step && model.is_ensemble() && (!nests || options.batch) {
            bins = BinnedTrees::of(&with_comparison(model, comparison));
        }
        let mut sweep = bins.as_ref().and_then(|bins| bins.sweep(model));
        let summation = if model.blends() {
            Summation::Blend
        } else if has_splits && !model.is_ensemble() {
            Summation::OneLeaf
        } else if nests {
            Summation::Nested
        } else if sweep.as_ref().is_some_and(|sweep| sweep.is_symmetric) {
            Summation::Symmetric
        } else if bins.is_some() {
            Summation::Binned
        } else {
            Summation::TreeByTree
        };

        let batch = match &bins {
            _ if !options.batch => None,
            Some(bins) => {
                // Lookups have no walk of their own, and a symmetric tree needs none.
                let may_walk = !has_lookups && summation != Summation::Symmetric;
                Some(batch_of_ensemble(rows_per_block(model, bins), sweep.is_some() && target.vectorises, may_walk))
            }
            None if walks_in_step && !model.is_ensemble() => Some(batch_of_tree(model)),
            None => Some(Batch::RowByRow),
        };
        if summation != Summation::Symmetric && !matches!(batch, Some(Batch::Blocks { kernel: BlockKernel::Sweep, .. }))
        {
            sweep = None;
        }
        let shap =
            options.shap.then(|| Shap::choose(&with_comparison(model, comparison), options, target)).transpose()?;
        let key_counts = model.lookups.combinations.iter().map(|combination| combination.key_count(&model.schema));
        let lists_every_key = options.batch && key_counts.fold(0, u64::saturating_add) <= MOST_LISTED_KEYS;
        Ok(Self { decision, summation, batch, comparison, bins, sweep, shap, lists_every_key })
    }

    /// The quantisers, if any routine needs them. Those for SHAP values are the same as those for the answers.
    pub fn any_bins(&self) -> Option<&BinnedTrees> {
        self.bins.as_ref().or(self.shap.as_ref().and_then(|shap| shap.trees.bins.as_ref()))
    }

    pub fn packed(&self) -> Option<&PackedModel> {
        match &self.decision {
            Decision::Packed(packed) => Some(packed),
            _ => None,
        }
    }

    /// Whether one array holds the tested values of several rows.
    pub fn has_rows_of_values(&self) -> bool {
        matches!(self.batch, Some(Batch::Lanes { .. }))
    }

    /// Whether one array holds the bins of several rows, and one their sums.
    pub fn has_rows_of_bins(&self) -> bool {
        matches!(self.batch, Some(Batch::Blocks { .. }))
    }
}

impl Shap {
    fn choose(model: &Model, options: &EmitOptions, target: &Target) -> Result<Self> {
        ShapTrees::require_covers(model)?;
        let trees = ShapTrees::of(model)?;
        limits::SHAP_SPLITS_IN_CODE.check(trees.splits.len())?;
        let points = trees.most_points.next_multiple_of(2);
        let levels = trees.depth + 1;
        if size_of::<f64>() * points * (4 * levels + trees.groups.len()) > SHAP_STACK_BYTES {
            return Err(Error::data(
                "the trees are too deep, or test too many features, for code that gives SHAP values",
            )
            .help("limit the trees with `--max-depth`, or use `treegen predict --shap`"));
        }
        let doubles_per_row = (2 * points + 1) * levels + trees.flag_count() + trees.groups.len();
        let bin_bytes = trees.bins.as_ref().map_or(0, |bins| bins.quantisers.len() * bin_type(bins).bytes());
        let fits = |rows: &usize| rows * (size_of::<f64>() * doubles_per_row + bin_bytes) <= SHAP_STACK_BYTES;
        let has_blocks = options.batch && target.walks_in_step && !trees.trees.is_empty();
        let block = SHAP_BLOCKS.into_iter().find(fits).filter(|_| has_blocks);
        Ok(Self { trees, shared_points: target.vectorises.then_some(points), block })
    }
}

/// Whether the code is packed. A model that was learned for a budget of bytes is, where the language can be.
pub(crate) fn packs(model: &Model, options: &EmitOptions, target: &Target) -> Result<bool> {
    match options.layout {
        Some(Layout::Packed) if !target.can_pack => {
            Err(Error::usage("`--layout packed` is for Rust and C").help("use `--layout table`, or change `--lang`"))
        }
        Some(layout) => Ok(layout == Layout::Packed),
        None => Ok(model.origin.is_packed && target.can_pack),
    }
}

fn nests(model: &Model, options: &EmitOptions, target: &Target) -> Result<bool> {
    let nodes = model.stored_node_count();
    let has_lookups = !model.lookups.is_empty();
    let is_wanted = match options.layout {
        Some(Layout::If) if has_lookups => {
            return Err(Error::usage("this model has lookups, which `--layout if` cannot write").help("drop it"));
        }
        Some(layout) => layout == Layout::If,
        None => !has_lookups && (!model.is_ensemble() || nodes <= target.most_nested_nodes),
    };
    Ok(is_wanted && (nodes <= target.most_nested_levels || model.depth() <= target.most_nested_levels))
}

fn can_walk_in_step(model: &Model, target: &Target) -> bool {
    // The largest threshold may become infinite in a table, and Java's steps would subtract it from an infinite value.
    let largest = Scalar::from(model.number()).largest();
    let is_extreme = |test: &Test| test.threshold().is_some_and(|threshold| threshold.abs() == largest);
    target.walks_in_step && !model.tests().any(|(_, test)| is_extreme(test))
}

fn batch_of_tree(model: &Model) -> Batch {
    let tested = model.tested_features().len();
    if tested == 0 || model.predicts_value() || model.has_missing_markers() || !Comparison::at_most_is_safe(model) {
        return Batch::RowByRow;
    }
    let rows = (TREE_STACK_BYTES / size_of::<f64>() / tested).min(MOST_ROWS_OF_TREE);
    if rows < LANES { Batch::RowByRow } else { Batch::Lanes { rows: rows / LANES * LANES } }
}

/// As many rows as the stack has room for.
fn rows_per_block(model: &Model, bins: &BinnedTrees) -> usize {
    let bin_bytes = bins.quantisers.len() * bin_type(bins).bytes();
    let doubles = model.ensemble.score_count() + model.lookups.combinations.len();
    let row_bytes = bin_bytes + size_of::<f64>() * doubles + INDEX_BYTES_PER_ROW;
    if !model.lookups.is_empty() {
        return (LOOKUP_STACK_BYTES / row_bytes).min(MOST_ROWS_OF_ENSEMBLE);
    }
    (ENSEMBLE_STACK_BYTES / row_bytes).min(LARGEST_ARRAY_BYTES / bin_bytes).min(MOST_ROWS_OF_ENSEMBLE)
}

fn batch_of_ensemble(rows: usize, may_sweep: bool, may_walk: bool) -> Batch {
    if may_sweep && rows >= ROWS_PER_VECTOR {
        Batch::Blocks { kernel: BlockKernel::Sweep, rows: rows / ROWS_PER_VECTOR * ROWS_PER_VECTOR }
    } else if may_walk && rows >= LANES {
        Batch::Blocks { kernel: BlockKernel::Walk, rows: rows / LANES * LANES }
    } else {
        Batch::RowByRow
    }
}

/// The narrowest type that holds every bin.
pub(super) fn bin_type(bins: &BinnedTrees) -> Scalar {
    if bins.has_byte_bins() { Scalar::U8 } else { Scalar::U16 }
}

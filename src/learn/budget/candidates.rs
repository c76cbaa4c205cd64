//! The kinds of model that compete for a budget, each learned at ever larger sizes.

use super::round_thresholds::RoundThresholds;
use crate::data::Table;
use crate::error::Result;
use crate::layout::packed::PackedModel;
use crate::learn::CountedTree;
use crate::learn::binned::{Binned, Cuts};
use crate::learn::boost::{Loss, PenalisedParameters, SizePenalisedBooster};
use crate::learn::compact::{self, CompactSettings};
use crate::learn::context::FitContext;
use crate::learn::forest::{self, ForestSettings};
use crate::learn::greedy::{GreedySettings, Grower};
use crate::learn::learned::Learned;
use crate::learn::tree_options::SizeOptions;
use crate::learn::{Progress, growth_order, sorted};
use crate::math::Impurity;
use crate::model::{Counts, FeatureInput, Leaf, Model, ModelBuilder, Node, Origin};
use crate::passes::without_idle_splits;

/// No split with its leaf takes fewer bits than about this.
const LEAST_SPLIT_BITS: usize = 10;
/// The least that `--effort` allows, since the search runs on every fold.
const COMPACT_EFFORT: usize = 1;
const FOREST_TREES: usize = 7;
/// A forest that is too large loses at least one in this many of its leaves before the next try.
const FOREST_SHRINK_PARTS: usize = 20;
/// The bits of a leaf in a single regression tree.
const TREE_LEAF_BITS: i32 = 7;
/// Keeps the exponent of the leaves' step finite where every leaf is 0.
const LEAST_RANGE: f64 = 1e-200;
/// Trees of up to this many leaves are always tried, even where the greedy tree has fewer.
const LEAVES_ALWAYS_TRIED: usize = 16;
const BYTE_BITS: usize = u8::BITS as usize;

/// From bold, for clean tables, to wary, for noisy ones.
const CLASSIFICATION_BOOSTERS: [PenalisedParameters; 3] = [
    PenalisedParameters { learning_rate: 0.5, l2_penalty: 1.0, leaf_bits: 4 },
    PenalisedParameters { learning_rate: 0.25, l2_penalty: 2.0, leaf_bits: 3 },
    PenalisedParameters { learning_rate: 0.25, l2_penalty: 15.0, leaf_bits: 3 },
];
/// In the same order. The benchmarks of `--max-bytes` have no regression, so no figure there bears these out.
const REGRESSION_BOOSTERS: [PenalisedParameters; 3] = [
    PenalisedParameters { learning_rate: 0.3, l2_penalty: 5.0, leaf_bits: 6 },
    PenalisedParameters { learning_rate: 0.2, l2_penalty: 40.0, leaf_bits: 5 },
    PenalisedParameters { learning_rate: 0.15, l2_penalty: 200.0, leaf_bits: 5 },
];
/// A smaller spread of the leaves, as a share of their size, is below what a double adds exactly.
const LEAST_SPREAD: f64 = 1e-13;
/// Boosting gives up past this many leaves per byte, since rounding has then made most of them alike.
const MOST_LEAVES_PER_BYTE: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ModelKind {
    GreedyTree,
    CompactTree,
    Forest,
    Boost(PenalisedParameters),
}

impl ModelKind {
    /// Those that are quick to learn.
    pub fn quick(is_regression: bool) -> Vec<Self> {
        let boosters = if is_regression { REGRESSION_BOOSTERS } else { CLASSIFICATION_BOOSTERS };
        let mut kinds = boosters.map(Self::Boost).to_vec();
        kinds.push(Self::GreedyTree);
        if !is_regression {
            kinds.push(Self::Forest);
        }
        kinds
    }
}

/// A model with the most flash that it takes.
pub(super) struct SizedModel {
    pub model: Model,
    pub bytes: usize,
}

/// Trains each kind of model on one set of rows, with only round thresholds.
pub(super) struct CandidateTrainer<'a> {
    context: &'a FitContext<'a>,
    size: SizeOptions,
    thresholds: RoundThresholds,
    table: Table,
    binned: Binned,
    /// An unpruned tree, which shows how many leaves fit.
    greedy: CountedTree,
}

impl<'a> CandidateTrainer<'a> {
    pub fn new(context: &'a FitContext<'a>, size: SizeOptions, rows: &Table) -> Self {
        let thresholds = RoundThresholds::new(rows, context.inputs);
        let table = thresholds.quantised(rows);
        let settings = GreedySettings::unpruned_cart(size);
        let (levels, sample) = sorted::sort(&table);
        let greedy = Grower::new(&table, &levels, &settings, context.resampling).grow(
            sample,
            &table.all_rows(),
            Progress::SILENT,
        );
        Self { context, size, thresholds, binned: Binned::evenly(&table, Cuts::MOST), greedy, table }
    }

    /// Nothing if it cannot be packed.
    fn sized(&self, Learned { mut ensemble, output, .. }: Learned) -> Option<SizedModel> {
        for tree in &mut ensemble.trees {
            self.thresholds.restore(tree);
        }
        let builder = ModelBuilder::of_schema(self.table.schema.clone());
        let origin = Origin { is_packed: true, ..Origin::default() };
        let model =
            ModelBuilder { origin, inputs: self.context.inputs.to_vec(), ensemble, output, ..builder }.build().ok()?;
        let model = without_idle_splits(&model);
        // Code for an ensemble with no test would not be packed.
        if model.trees().len() != 1 && model.depth() == 0 {
            return None;
        }
        let bytes = PackedModel::of(&model).ok()?.most_flash(&model);
        Some(SizedModel { model, bytes })
    }

    /// The first splits of a tree.
    fn of_tree(&self, tree: &CountedTree, leaves: usize) -> Option<SizedModel> {
        let mut tree = growth_order::limit_leaves(tree.clone(), Impurity::Gini, leaves);
        let means = || tree.0.iter().filter_map(|node| node.spread).map(|spread| spread.mean);
        let least = means().fold(f64::MAX, f64::min);
        let most = means().fold(f64::MIN, f64::max);
        let range = (most - least).max(most.abs() * LEAST_SPREAD).max(LEAST_RANGE);
        let exponent = libm::ilogb(range) + 1 - TREE_LEAF_BITS;
        for spread in tree.0.iter_mut().filter_map(|node| node.spread.as_mut()) {
            spread.mean = libm::ldexp(libm::ldexp(spread.mean, -exponent).round(), exponent) + 0.0;
        }
        self.sized(Learned::of_tree(tree, &self.table.schema))
    }

    /// How many of a tree's leaves fit.
    fn leaves_within(&self, tree: &CountedTree, budget: usize) -> usize {
        let sizes: Vec<_> = (1..=tree.leaf_count().max(LEAVES_ALWAYS_TRIED).min(BYTE_BITS * budget)).collect();
        sizes.partition_point(|&leaves| self.of_tree(tree, leaves).is_some_and(|sized| sized.bytes <= budget))
    }

    /// What a model with one test takes.
    pub fn least_bytes(&self) -> usize {
        self.of_tree(&self.greedy, 2).map_or(0, |sized| sized.bytes)
    }

    /// Hands `visit` the best model of a kind within each of the rising `budgets`, for as long as it returns true.
    pub fn for_each_budget(
        &self,
        kind: ModelKind,
        budgets: &[usize],
        mut visit: impl FnMut(Option<SizedModel>) -> bool,
    ) -> Result<()> {
        let loss;
        let compact;
        let mut within: Box<dyn FnMut(usize) -> Result<Option<SizedModel>>> = match kind {
            ModelKind::Boost(parameters) => {
                loss = Loss::new(&self.table);
                let mut booster = SizePenalisedBooster::new(&self.binned, &loss, parameters, self.size);
                Box::new(move |budget| {
                    let fits = |ensemble| self.sized(ensemble).is_some_and(|sized| sized.bytes <= budget);
                    Ok(booster.within(MOST_LEAVES_PER_BYTE * budget, fits).and_then(|ensemble| self.sized(ensemble)))
                })
            }
            ModelKind::GreedyTree => Box::new(|budget| Ok(self.tree_within(&self.greedy, budget))),
            ModelKind::CompactTree => {
                compact = self.compact_tree(budgets[budgets.len() - 1]);
                Box::new(|budget| Ok(self.tree_within(&compact, budget)))
            }
            ModelKind::Forest => Box::new(|budget| self.forest(budget)),
        };
        for &budget in budgets {
            if !visit(within(budget)?) {
                break;
            }
        }
        Ok(())
    }

    fn tree_within(&self, tree: &CountedTree, budget: usize) -> Option<SizedModel> {
        let leaves = self.leaves_within(tree, budget);
        if leaves == 0 {
            return None;
        }
        self.of_tree(tree, leaves)
    }

    /// A compact tree that about fills the budget, unless fewer leaves do as well.
    fn compact_tree(&self, budget: usize) -> CountedTree {
        let leaves = self.leaves_within(&self.greedy, budget).max(1);
        let (levels, sample) = sorted::sort(&self.table);
        let settings = CompactSettings::of_size(self.size.with_max_leaves(leaves), Some(COMPACT_EFFORT), true);
        compact::tree(&self.table, &levels, sample, &settings, self.context.resampling, Progress::SILENT)
    }

    /// A forest in which each leaf is one vote.
    fn forest(&self, budget: usize) -> Result<Option<SizedModel>> {
        let mut leaves = (BYTE_BITS * budget / LEAST_SPLIT_BITS / FOREST_TREES).min(self.table.row_count());
        while leaves > 1 {
            let settings = ForestSettings {
                trees: FOREST_TREES,
                size: self.size.with_max_leaves(leaves),
                scores_out_of_bag: false,
            };
            let inputs = &vec![FeatureInput::default(); self.table.columns.len()];
            let context = FitContext { table: &self.table, inputs, progress: Progress::SILENT, ..*self.context };
            let mut forest = forest::learn(&context, &settings)?;
            for node in forest.ensemble.trees.iter_mut().flat_map(|tree| tree.nodes_mut()) {
                if let Node::Leaf(Leaf::Shares { parts, whole }) = node {
                    *parts = vec![(Counts(std::mem::take(parts)).majority().0 as u32, 1.0)];
                    *whole = 1.0;
                }
            }
            match self.sized(forest) {
                Some(sized) if sized.bytes > budget => {
                    leaves =
                        (leaves * budget / sized.bytes).min(leaves * (FOREST_SHRINK_PARTS - 1) / FOREST_SHRINK_PARTS)
                }
                sized => return Ok(sized),
            }
        }
        Ok(None)
    }
}

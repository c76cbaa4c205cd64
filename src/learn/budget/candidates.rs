//! The kinds of model that compete for a budget, each learned at ever larger sizes.

use super::grid::Grid;
use crate::data::Table;
use crate::error::Result;
use crate::layout::packed::PackedModel;
use crate::learn::CountedTree;
use crate::learn::binned::{Binned, Cuts};
use crate::learn::boost::{Diet, Loss, Plan, least_rows};
use crate::learn::ensemble::{Job, Learned};
use crate::learn::grow::Grower;
use crate::learn::{Impurity, Progress, compact, forest, growth_order, sorted};
use crate::model::{Counts, FeatureInput, Leaf, Model, ModelBuilder, Node, Origin};
use crate::options::Algorithm;
use crate::passes::without_idle_splits;

/// No split with its leaf takes fewer bits than about this.
const LEAST_SPLIT_BITS: usize = 10;
const FOREST_TREES: usize = 7;
/// For a single tree that predicts a number.
const TREE_LEAF_BITS: i32 = 7;
/// A smaller spread of the leaves, as a share of their size, is below what a double adds exactly.
const LEAST_SPREAD: f64 = 1e-13;
/// Boosting gives up past this many leaves per byte, since rounding has then made most of them alike.
const MOST_LEAVES_PER_BYTE: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    GreedyTree,
    CompactTree,
    Forest,
    Boost(Plan),
}

impl Kind {
    /// Those that are quick to learn. The boosted ones run from bold, for clean tables, to wary, for noisy ones.
    pub fn quick(predicts_value: bool) -> Vec<Self> {
        let boost = |learning_rate, ridge, leaf_bits| Self::Boost(Plan { learning_rate, ridge, leaf_bits });
        match predicts_value {
            true => vec![boost(0.3, 5.0, 6), boost(0.2, 40.0, 5), boost(0.15, 200.0, 5), Self::GreedyTree],
            false => {
                vec![boost(0.5, 1.0, 4), boost(0.25, 2.0, 3), boost(0.25, 15.0, 3), Self::GreedyTree, Self::Forest]
            }
        }
    }
}

/// A model with the most flash that it takes.
pub(super) struct Measured {
    pub model: Model,
    pub bytes: usize,
}

/// Some rows to learn from, on the grid.
pub(super) struct Workshop<'a> {
    job: &'a Job<'a>,
    grid: Grid,
    table: Table,
    binned: Binned,
    /// An unpruned tree, which shows how many leaves fit.
    greedy: CountedTree,
}

impl<'a> Workshop<'a> {
    pub fn new(job: &'a Job<'a>, rows: &Table) -> Self {
        let grid = Grid::new(rows, job.inputs);
        let table = grid.counted(rows);
        let settings = job.settings.scout();
        let (levels, sample) = sorted::sort(&table);
        let greedy = Grower::new(&table, &levels, &settings).grow(sample, &table.all_rows(), Progress::SILENT);
        Self { job, grid, binned: Binned::evenly(&table, Cuts::MOST), greedy, table }
    }

    /// Nothing if it cannot be packed.
    fn measured(&self, Learned { mut ensemble, output, .. }: Learned) -> Option<Measured> {
        ensemble.trees.iter_mut().for_each(|tree| self.grid.restore(tree));
        let builder = ModelBuilder::of_schema(self.table.schema.clone());
        let origin = Origin { is_packed: true, ..Origin::default() };
        let model =
            ModelBuilder { origin, inputs: self.job.inputs.to_vec(), ensemble, output, ..builder }.build().ok()?;
        // Code for a sum with no test would not be packed.
        let model = Some(without_idle_splits(&model)).filter(|model| model.trees().len() == 1 || model.depth() > 0)?;
        let bytes = PackedModel::of(&model).ok()?.most_flash(&model);
        Some(Measured { model, bytes })
    }

    /// The first splits of a tree.
    fn of_tree(&self, tree: &CountedTree, leaves: usize) -> Option<Measured> {
        let mut tree = growth_order::limit_leaves(tree.clone(), Impurity::Gini, leaves);
        let means = || tree.0.iter().filter_map(|node| node.spread).map(|spread| spread.mean);
        let least = means().fold(f64::MAX, f64::min);
        let most = means().fold(f64::MIN, f64::max);
        let exponent = libm::ilogb((most - least).max(most.abs() * LEAST_SPREAD).max(1e-200)) + 1 - TREE_LEAF_BITS;
        for spread in tree.0.iter_mut().filter_map(|node| node.spread.as_mut()) {
            spread.mean = libm::ldexp(libm::ldexp(spread.mean, -exponent).round(), exponent) + 0.0;
        }
        self.measured(Learned::of_tree(tree, &self.table.schema))
    }

    /// How many of a tree's leaves fit.
    fn leaves_within(&self, tree: &CountedTree, budget: usize) -> usize {
        let sizes: Vec<_> = (1..=tree.leaf_count().max(16).min(8 * budget)).collect();
        sizes.partition_point(|&leaves| self.of_tree(tree, leaves).is_some_and(|measured| measured.bytes <= budget))
    }

    /// What a model with one test takes.
    pub fn least_bytes(&self) -> usize {
        self.of_tree(&self.greedy, 2).map_or(0, |measured| measured.bytes)
    }

    /// Hands `visit` the best model of a kind within each of the rising `budgets`, for as long as it returns true.
    pub fn climb(&self, kind: Kind, budgets: &[usize], mut visit: impl FnMut(Option<Measured>) -> bool) -> Result<()> {
        let (loss, compact);
        let mut within: Box<dyn FnMut(usize) -> Result<Option<Measured>>> = match kind {
            Kind::Boost(plan) => {
                loss = Loss::new(&self.table);
                let settings = self.job.settings;
                let mut diet =
                    Diet::new(&self.binned, &loss, plan, least_rows(&self.table, settings), settings.max_depth);
                Box::new(move |budget| {
                    let fits = |ensemble| self.measured(ensemble).is_some_and(|measured| measured.bytes <= budget);
                    Ok(diet.within(MOST_LEAVES_PER_BYTE * budget, fits).and_then(|ensemble| self.measured(ensemble)))
                })
            }
            Kind::GreedyTree => Box::new(|budget| Ok(self.tree_within(&self.greedy, budget))),
            Kind::CompactTree => {
                compact = self.compact_tree(budgets[budgets.len() - 1]);
                Box::new(|budget| Ok(self.tree_within(&compact, budget)))
            }
            Kind::Forest => Box::new(|budget| self.forest(budget)),
        };
        for &budget in budgets {
            if !visit(within(budget)?) {
                break;
            }
        }
        Ok(())
    }

    fn tree_within(&self, tree: &CountedTree, budget: usize) -> Option<Measured> {
        self.of_tree(tree, Some(self.leaves_within(tree, budget)).filter(|&leaves| leaves > 0)?)
    }

    /// A compact tree that about fills the budget, unless fewer leaves do as well.
    fn compact_tree(&self, budget: usize) -> CountedTree {
        let leaves = self.leaves_within(&self.greedy, budget).max(1);
        let (levels, sample) = sorted::sort(&self.table);
        let settings = self.job.settings.entrant(Algorithm::Compact, leaves, None);
        compact::tree(&Grower::new(&self.table, &levels, &settings), sample, Progress::SILENT)
    }

    /// A forest in which each leaf is one vote.
    fn forest(&self, budget: usize) -> Result<Option<Measured>> {
        let mut leaves = (8 * budget / LEAST_SPLIT_BITS / FOREST_TREES).min(self.table.row_count());
        while leaves > 1 {
            let settings = &self.job.settings.entrant(Algorithm::Forest, leaves, Some(FOREST_TREES));
            let inputs = &vec![FeatureInput::default(); self.table.columns.len()];
            let mut forest =
                forest::learn(&Job { table: &self.table, settings, inputs, progress: Progress::SILENT, ..*self.job })?;
            for node in forest.ensemble.trees.iter_mut().flat_map(|tree| tree.nodes_mut()) {
                if let Node::Leaf(Leaf::Shares { parts, whole }) = node {
                    (*parts, *whole) = (vec![(Counts(std::mem::take(parts)).majority().0 as u32, 1.0)], 1.0);
                }
            }
            match self.measured(forest) {
                Some(measured) if measured.bytes > budget => {
                    leaves = (leaves * budget / measured.bytes).min(leaves * 19 / 20)
                }
                measured => return Ok(measured),
            }
        }
        Ok(None)
    }
}

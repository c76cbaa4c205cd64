//! A binned ensemble as arrays.

use super::array::Array;
use super::ir::TableName;
use super::plan::bin_type;
use super::tables::Tables;
use crate::layout::LANES;
use crate::layout::bins::{BinEdges, BinnedTrees, MaskedTest, SweptSplit};
use crate::model::Model;
use crate::passes::Comparison;

/// One row walks this many trees before their leaves are added. Among them, trees of like depth go in step.
pub(super) const TREES_PER_WINDOW: usize = 64;

pub(super) fn tree_arrays(model: &Model, bins: &BinnedTrees, tables: &Tables) -> Vec<Array> {
    let ensemble = &model.ensemble;
    let bases = ensemble.base.clone();
    let mut arrays =
        vec![Array::exact(TableName::ScoreBase, ensemble.precision.into(), "What each score starts from.", bases)];
    arrays.extend(walk_arrays(model, bins, tables));
    arrays.extend(lane_arrays(bins));
    arrays
}

pub(super) fn of_bins(
    bins: &BinnedTrees,
    table: TableName,
    doc: &'static str,
    values: impl IntoIterator<Item = u32>,
) -> Array {
    let top = bins.top_bin();
    Array::exact(table, bin_type(bins), doc, values.into_iter().map(|bin| bin.min(top).into()).collect())
}

pub(super) fn quantiser_arrays(
    model: &Model,
    bins: &BinnedTrees,
    comparison: Comparison,
    tables: &Tables,
) -> [Array; 6] {
    let quantisers = &bins.quantisers[..bins.first_lookup()];
    let mut starts = Vec::new();
    let mut edges = Vec::new();
    let mut category_bins = Vec::new();
    // Java compares by the sign of a difference, and against this zero both zeros give the right one.
    let zero = if comparison == Comparison::Below { -0.0 } else { 0.0 };
    for quantiser in quantisers {
        match &quantiser.edges {
            BinEdges::Thresholds(thresholds) => {
                starts.push(edges.len());
                for place in 0..(1 << quantiser.search_levels()) - 1 {
                    let edge = model.inputs[quantiser.feature].stored(thresholds[place.min(thresholds.len() - 1)]);
                    edges.push(if edge == 0.0 { zero } else { edge });
                }
            }
            BinEdges::Categories(own) => {
                starts.push(category_bins.len());
                category_bins.extend(own.iter().map(|&bin| u32::from(bin)));
            }
            BinEdges::Lookup => unreachable!("the lookups come last"),
        }
    }
    let levels = 0..bins.quantisers[0].search_levels();
    let at_level = levels.map(|level| quantisers.partition_point(|quantiser| quantiser.search_levels() > level));
    let slots = quantisers.iter().map(|quantiser| tables.slot_of[quantiser.feature]);
    let missing_bins = quantisers.iter().map(|quantiser| quantiser.missing_bin);
    [
        Array::of_indices(
            TableName::QuantiserSlot,
            "Which of the tested values each quantiser turns into a bin.",
            slots,
        ),
        Array::of_indices(TableName::EdgeStart, "Where each quantiser's bin edges or categories start.", starts),
        Array::exact(
            TableName::BinEdge,
            model.number().into(),
            "Each quantiser's bin edges, rising. The last is repeated up to one short of a power of two.",
            edges,
        ),
        Array::of_indices(
            TableName::QuantisersAtLevel,
            "How many quantisers reach each level of the search.",
            at_level,
        ),
        of_bins(bins, TableName::BinOfMissing, "Each quantiser's bin for a missing value.", missing_bins),
        of_bins(bins, TableName::BinOfCategory, "Each category's bin, which has one bit per test.", category_bins),
    ]
}

/// The three parts of some tests.
pub(super) fn test_arrays(
    bins: &BinnedTrees,
    [quantiser, mask, bound]: [TableName; 3],
    tests: &[MaskedTest],
) -> Vec<Array> {
    let quantisers = tests.iter().map(|test| test.quantiser as usize);
    vec![
        Array::of_indices(quantiser, "The quantiser whose bin each node looks at.", quantisers),
        of_bins(bins, mask, "The bits of that bin which count.", tests.iter().map(|test| test.mask)),
        of_bins(
            bins,
            bound,
            "Each node's bound. A bin above it takes the second branch.",
            tests.iter().map(|test| test.bound),
        ),
    ]
}

fn walk_arrays(model: &Model, bins: &BinnedTrees, tables: &Tables) -> Vec<Array> {
    let mut leaf_numbers = Vec::new();
    for (tree, numbers) in model.trees().iter().zip(&tables.node_numbers) {
        leaf_numbers.extend(tree.leaves().map(|(id, _)| numbers[id] - tables.split_count));
    }
    let tests: Vec<_> = bins.nodes.iter().map(|node| node.test).collect();
    let leaves = bins.nodes.iter().map(|node| leaf_numbers[node.leaf as usize]);
    let steps = bins.common_steps.iter().copied();
    let mut arrays = test_arrays(bins, [TableName::WalkInput, TableName::WalkMask, TableName::WalkBound], &tests);
    arrays.extend([
        Array::of_indices(
            TableName::WalkNext,
            "Where each node's first branch leads. The second leads one further, and a leaf leads to itself.",
            bins.nodes.iter().map(|node| node.next as usize),
        ),
        Array::of_indices(TableName::WalkLeaf, "The number of each node that is a leaf.", leaves),
        Array::of_indices(TableName::WalkRoot, "The node at which each tree starts.", bins.roots.iter().copied()),
        Array::of_indices(TableName::WalkSteps, "The steps that all rows take in each tree.", steps),
    ]);
    arrays
}

pub(super) fn sweep_arrays(bins: &BinnedTrees, trees: &[Vec<SweptSplit>]) -> Vec<Array> {
    let mut splits = Vec::new();
    for tree in trees {
        splits.extend_from_slice(tree);
        splits.push(SweptSplit::default());
    }
    let tests: Vec<_> = splits.iter().map(|split| split.test).collect();
    let leftmost = splits.iter().map(|split| split.leftmost.into());
    let skipped = splits.iter().map(|split| split.skipped.into());
    let mut arrays =
        test_arrays(bins, [TableName::SweepQuantiser, TableName::SweepMask, TableName::SweepBound], &tests);
    arrays.extend([
        of_bins(bins, TableName::SweepLeftmost, "The leftmost leaf below each split, within its tree.", leftmost),
        of_bins(bins, TableName::SweepSkipped, "The leaves below each split's first branch. A 0 ends a tree.", skipped),
        Array::of_starts(
            TableName::SweepStart,
            "Where each tree's splits start.",
            trees.iter().map(|tree| tree.len() + 1),
        ),
        Array::of_indices(TableName::SweepLeaves, "Where each tree's leaves start.", bins.first_leaves.iter().copied()),
    ]);
    arrays
}

/// The order in which one row walks the trees. The last tree fills the last lanes.
fn lane_arrays(bins: &BinnedTrees) -> [Array; 3] {
    let trees = bins.roots.len();
    let mut order: Vec<_> = (0..trees.next_multiple_of(LANES)).map(|turn| turn.min(trees - 1)).collect();
    for window in order.chunks_mut(TREES_PER_WINDOW) {
        window.sort_by_key(|&tree| bins.common_steps[tree]);
    }
    let mut places = vec![0; trees];
    for (turn, &tree) in order.iter().enumerate() {
        places[tree] = turn % TREES_PER_WINDOW;
    }
    let roots = order.iter().map(|&tree| bins.roots[tree]);
    let steps = order.chunks(LANES).map(|group| bins.common_steps[group[LANES - 1]]);
    [
        Array::of_indices(TableName::LaneRoot, "The trees' roots, in the order that one row walks them.", roots),
        Array::of_indices(TableName::LaneSteps, "The steps that each group of those trees takes together.", steps),
        Array::of_indices(TableName::TreeLane, "Each tree's place among those that are walked with it.", places),
    ]
}

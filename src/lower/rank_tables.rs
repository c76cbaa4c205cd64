//! A ranked sum of trees as arrays, and the choice of how its batches are worked out.

use super::array::Array;
use super::ir::{Constant, Scalar, Table};
use super::tables::Tables;
use crate::model::{LANES, Model, RankTest, Ranking, Rungs, SweptSplit, Test};

/// One row walks this many trees before their leaves are added. Among them, trees of like depth go in step.
const WINDOW: usize = 64;
/// The stack that a batch of a sum may take, and the largest array that a 16-bit compiler accepts.
const SUM_STACK_BYTES: usize = 65_536;
const LARGEST_ARRAY_BYTES: usize = 32_767;
const MOST_RANKED_ROWS: usize = 512;
/// A sweep needs rows enough to fill the widest vectors.
const ROWS_PER_VECTOR: usize = 64;

/// How a block of rows finds its leaves in one tree.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kernel {
    /// Every split is put to every row, in loops that compilers turn into vector instructions.
    Sweep,
    /// Rows go down the tree in step.
    Walk,
}

/// What routines need to know of the arrays.
#[derive(Clone, Copy)]
pub(super) struct RankPlan {
    pub scalar: Scalar,
    top_rank: u32,
    pub ladders: usize,
    /// The ladders of thresholds, which come first.
    pub numeric_ladders: usize,
    pub levels: usize,
    pub has_stragglers: bool,
    /// The kernel and the rows of a block, unless the stack has no room for one.
    pub block: Option<(Kernel, usize)>,
}

impl RankPlan {
    pub fn new(model: &Model, ranking: &Ranking, may_sweep: bool) -> Self {
        let (scalar, rank_bytes) = match ranking.top_rank() {
            ..=0xff => (Scalar::U8, 1),
            0x100..=0xffff => (Scalar::U16, 2),
            _ => (Scalar::U32, 4),
        };
        let rank_bytes_per_row = ranking.ladders.len() * rank_bytes;
        let bytes_per_row = rank_bytes_per_row + 8 * model.scoring.base.len() + 16;
        let rows =
            (SUM_STACK_BYTES / bytes_per_row).min(LARGEST_ARRAY_BYTES / rank_bytes_per_row).min(MOST_RANKED_ROWS);
        let sweeps = may_sweep && rows >= ROWS_PER_VECTOR;
        let (kernel, unit) = if sweeps { (Kernel::Sweep, ROWS_PER_VECTOR) } else { (Kernel::Walk, LANES) };
        Self {
            scalar,
            top_rank: ranking.top_rank(),
            ladders: ranking.ladders.len(),
            numeric_ladders: ranking.ladders.partition_point(|ladder| matches!(ladder.rungs, Rungs::Thresholds(_))),
            levels: ranking.ladders[0].levels(),
            has_stragglers: ranking.has_stragglers,
            block: (rows >= unit).then_some((kernel, rows / unit * unit)),
        }
    }

    pub fn sweeps(&self) -> bool {
        matches!(self.block, Some((Kernel::Sweep, _)))
    }

    pub fn tests_labels(&self) -> bool {
        self.numeric_ladders < self.ladders
    }

    pub fn constants(&self, model: &Model) -> Vec<(Constant, usize)> {
        let rows = self.block.map_or(0, |(_, rows)| rows);
        vec![
            (Constant::Ladders, self.ladders),
            (Constant::Window, WINDOW.min(model.trees().len().next_multiple_of(LANES))),
            (Constant::Lanes, LANES),
            (Constant::Block, rows),
            (Constant::BlockInputs, rows * self.ladders),
            (Constant::BlockSums, rows * model.scoring.base.len()),
        ]
    }

    pub fn arrays(&self, model: &Model, ranking: &Ranking, tables: &Tables) -> Vec<Array> {
        let bases = model.scoring.base.clone();
        let mut arrays =
            vec![Array::exact(Table::ScoreBase, model.scoring.sum_as.into(), "What each score starts from.", bases)];
        let leaf_numbers: Vec<_> = (model.trees().iter().zip(&tables.numbers))
            .flat_map(|(tree, numbers)| tree.leaves().map(|(id, _)| numbers[id] - tables.split_count))
            .collect();
        arrays.extend(self.ladder_arrays(model, ranking, tables));
        arrays.extend(self.walk_arrays(ranking, &leaf_numbers));
        arrays.extend(lane_arrays(ranking));
        arrays
    }

    fn of_ranks(&self, table: Table, doc: &'static str, ranks: impl IntoIterator<Item = u32>) -> Array {
        Array::exact(table, self.scalar, doc, ranks.into_iter().map(|rank| rank.min(self.top_rank).into()).collect())
    }

    fn ladder_arrays(&self, model: &Model, ranking: &Ranking, tables: &Tables) -> [Array; 6] {
        let ladders = &ranking.ladders;
        let mut first = Vec::new();
        let mut thresholds = Vec::new();
        let mut label_ranks = Vec::new();
        // Java compares by the sign of a difference, and against this zero both zeros give the right one.
        let zero = if tables.is_strict { -0.0 } else { 0.0 };
        for ladder in ladders {
            match &ladder.rungs {
                Rungs::Thresholds(tests) => {
                    first.push(thresholds.len());
                    let rung = |rung: usize| &tests[rung.min(tests.len() - 1)];
                    let threshold = |test: &Test| match tables.threshold(model, ladder.feature, test) {
                        0.0 => zero,
                        threshold => threshold,
                    };
                    thresholds.extend((0..(1 << ladder.levels()) - 1).map(rung).map(threshold));
                }
                Rungs::Labels(ranks) => {
                    first.push(label_ranks.len());
                    label_ranks.extend(ranks.iter().map(|&rank| u32::from(rank)));
                }
            }
        }
        let tall = (0..self.levels).map(|level| ladders.partition_point(|ladder| ladder.levels() > level));
        let slots = ladders.iter().map(|ladder| tables.slot_of[ladder.feature]);
        [
            Array::of_indices(Table::LadderSlot, "Which of the tested values each ladder ranks.", slots),
            Array::of_indices(Table::LadderStart, "Where each ladder's thresholds or labels start.", first),
            Array::exact(
                Table::LadderRung,
                model.numbers.kind.into(),
                "Each ladder's thresholds, rising. The last is repeated up to one short of a power of two.",
                thresholds,
            ),
            Array::of_indices(Table::TallLadders, "How many ladders reach each level of the search.", tall),
            self.of_ranks(
                Table::RankOfMissing,
                "Each ladder's rank for a missing value.",
                ladders.iter().map(|ladder| ladder.missing),
            ),
            self.of_ranks(Table::RankOfLabel, "Each label's rank, which has one bit per test.", label_ranks),
        ]
    }

    /// The three parts of some tests.
    fn test_arrays(&self, [ladder, mask, bound]: [Table; 3], tests: &[RankTest]) -> [Array; 3] {
        [
            Array::of_indices(
                ladder,
                "The ladder whose rank each node looks at.",
                tests.iter().map(|test| test.ladder as usize),
            ),
            self.of_ranks(mask, "The bits of that rank which count.", tests.iter().map(|test| test.mask)),
            self.of_ranks(
                bound,
                "A rank above this takes a node's second branch.",
                tests.iter().map(|test| test.bound),
            ),
        ]
    }

    fn walk_arrays(&self, ranking: &Ranking, leaf_numbers: &[usize]) -> Vec<Array> {
        let steps = &ranking.steps;
        let tests: Vec<_> = steps.iter().map(|step| step.test).collect();
        let leaves = steps.iter().map(|step| leaf_numbers[step.leaf as usize]);
        let mut arrays = Vec::from(self.test_arrays([Table::WalkInput, Table::WalkMask, Table::WalkBound], &tests));
        arrays.extend([
            Array::of_indices(
                Table::WalkNext,
                "Where each node's first branch leads. The second leads one further, and a leaf leads to itself.",
                steps.iter().map(|step| step.next as usize),
            ),
            Array::of_indices(Table::WalkLeaf, "The number of each node that is a leaf.", leaves),
            Array::of_indices(Table::WalkRoot, "The node at which each tree starts.", ranking.roots.iter().copied()),
            Array::of_indices(
                Table::WalkPace,
                "The steps that all rows take in each tree.",
                ranking.paces.iter().copied(),
            ),
        ]);
        arrays
    }

    pub fn sweep_arrays(&self, ranking: &Ranking, trees: &[Vec<SweptSplit>]) -> Vec<Array> {
        let mut splits = Vec::new();
        let mut starts = Vec::new();
        for tree in trees {
            starts.push(splits.len());
            splits.extend(tree.iter().copied().chain([SweptSplit::default()]));
        }
        let tests: Vec<_> = splits.iter().map(|split| split.test).collect();
        let (leftmost, skipped): (Vec<u32>, Vec<u32>) =
            splits.iter().map(|split| (u32::from(split.leftmost), u32::from(split.skipped))).unzip();
        let mut arrays = Vec::from(self.test_arrays([Table::SweepLadder, Table::SweepMask, Table::SweepBound], &tests));
        arrays.extend([
            self.of_ranks(Table::SweepLeftmost, "The leftmost leaf below each split, within its tree.", leftmost),
            self.of_ranks(Table::SweepSkipped, "The leaves below each split's first branch. A 0 ends a tree.", skipped),
            Array::of_indices(Table::SweepStart, "Where each tree's splits start.", starts),
            Array::of_indices(
                Table::SweepLeaves,
                "Where each tree's leaves start.",
                ranking.first_leaves.iter().copied(),
            ),
        ]);
        arrays
    }
}

/// The order in which one row walks the trees. The last tree fills the last lanes.
fn lane_arrays(ranking: &Ranking) -> [Array; 3] {
    let trees = ranking.roots.len();
    let mut order: Vec<_> = (0..trees.next_multiple_of(LANES)).map(|turn| turn.min(trees - 1)).collect();
    order.chunks_mut(WINDOW).for_each(|window| window.sort_by_key(|&tree| ranking.paces[tree]));
    let mut places = vec![0; trees];
    order.iter().enumerate().for_each(|(turn, &tree)| places[tree] = turn % WINDOW);
    let paces = order.chunks(LANES).map(|group| ranking.paces[group[LANES - 1]]);
    [
        Array::of_indices(
            Table::LaneRoot,
            "The trees' roots, in the order that one row walks them.",
            order.iter().map(|&tree| ranking.roots[tree]),
        ),
        Array::of_indices(Table::LanePace, "The steps that each group of those trees takes together.", paces),
        Array::of_indices(Table::TreeLane, "Each tree's place among those that are walked with it.", places),
    ]
}

//! A block of rows through a ranked sum of trees, one tree at a time.

use super::answers::answer_of;
use super::lanes::{finish_stragglers, looked_at};
use super::leaves::score_of;
use super::sums::divide;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Table, Type, Var, call, index};
use crate::lower::lowering::Lowering;
use crate::lower::rank_tables::{Kernel, RankPlan};
use crate::model::LANES;

/// A sweep takes as long for part of a block as for all of it, so the rows must fill about this share to pay.
const SWEPT_SHARE: usize = 4;

/// Answers all rows but the last few, and returns how many that is.
pub(super) fn answer_blocks(
    l: &Lowering,
    f: &mut Body,
    plan: RankPlan,
    [rows, count, answers]: [Var; 3],
) -> Option<Var> {
    let (kernel, block) = plan.block?;
    f.doc("A block of rows goes through each tree together, with no branch to mispredict.");
    let done = f.mutable("done", 0);
    let fewest = if kernel == Kernel::Sweep { block / SWEPT_SHARE } else { LANES };
    f.when(count.at_least(fewest), |f| {
        let ranks = f.create("ranks", Type::Array(plan.scalar, Constant::BlockInputs));
        let sums = f.reserve("sums", Type::Array(l.score, Constant::BlockSums));
        f.repeat_while((done + fewest).at_most(count), |f| {
            answer_block(l, f, kernel, [rows, count, answers], [ranks, sums, done])
        });
    });
    Some(done)
}

/// Answers the rows from `done` on that fit a block, and adds them to `done`.
fn answer_block(
    l: &Lowering,
    f: &mut Body,
    kernel: Kernel,
    [rows, count, answers]: [Var; 3],
    [ranks, sums, done]: [Var; 3],
) {
    let size = f.mutable("size", count - done);
    f.when(size.above(Constant::Block), |f| f.set(size, Constant::Block));
    f.count("row", 0, size, |f, row| {
        let spacing = match kernel {
            Kernel::Sweep => [row.into(), Constant::Block.into()],
            Kernel::Walk => [row * Constant::Ladders, index(1)],
        };
        f.run(Routine::RankRow, [rows.at(done + row).lend(), ranks.lend_mut()].into_iter().chain(spacing));
    });
    f.count("score", 0, l.score_count(), |f, score| {
        f.count("row", 0, Constant::Block, |f, row| {
            f.set(sum_of(l, sums, row, score), l.read(Table::ScoreBase, score))
        });
    });
    f.count("tree", 0, Constant::Trees, |f, tree| {
        let size = (kernel == Kernel::Walk).then(|| size.into());
        f.run(Routine::AddTreeToBlock, [ranks.lend(), tree.into()].into_iter().chain(size).chain([sums.lend_mut()]));
    });
    let scores = f.reserve("scores", Type::Array(l.score, l.score_count()));
    f.count("row", 0, size, |f, row| {
        f.count("score", 0, l.score_count(), |f, score| f.set(scores.at(score), sum_of(l, sums, row, score)));
        divide(l, f, scores);
        f.set(answers.at(done + row), call(Routine::AnswerOfScores, [scores.lend()], l.answer_type()));
    });
    f.add(done, size);
}

/// What one leaf adds to lies together: one score of all rows, or all scores of one row.
fn sum_of(l: &Lowering, sums: Var, row: Var, score: Var) -> Expr {
    sums.at(if l.model.has_scalar_leaves() { score * Constant::Block + row } else { row * l.score_count() + score })
}

pub(super) fn answer_of_scores(l: &Lowering, f: &mut Body) {
    let scores = f.parameter("scores", Type::Slice(l.score));
    answer_of(l, f, scores);
}

pub(super) fn add_tree(l: &Lowering, f: &mut Body, plan: RankPlan) {
    f.doc("Adds one tree to the sums of a block of rows.");
    let ranks = looked_at(l, f);
    let tree = f.parameter("tree", Scalar::Index);
    let size = (!plan.sweeps()).then(|| f.parameter("size", Scalar::Index));
    let sums = f.output("sums", Type::Slice(l.score));
    let add_leaves = |f: &mut Body, size: Expr, leaf: &dyn Fn(Var) -> Expr| {
        let first =
            l.model.has_scalar_leaves().then(|| f.fixed("first_sum", score_of(l, tree.into()) * Constant::Block));
        f.count("row", 0, size, |f, row| match first {
            Some(first) => f.add(sums.at(first + row), l.read(Table::LeafValue, leaf(row))),
            None => f.run(Routine::AddLeaf, [leaf(row), sums.into(), row * l.score_count()]),
        });
    };
    match size {
        Some(size) => {
            let places = walk(l, f, ranks, tree, size);
            add_leaves(f, size.into(), &|row| l.read(Table::WalkLeaf, places.at(row)));
        }
        None => {
            let leaves = sweep(l, f, plan, ranks, tree);
            let first = f.fixed("first_leaf", l.read(Table::SweepLeaves, tree));
            add_leaves(f, Constant::Block.into(), &|row| first + leaves.at(row).to(Scalar::Index));
        }
    }
}

/// The node at which each row ends. The last lanes may walk ranks that are no row's, which does no harm.
fn walk(l: &Lowering, f: &mut Body, ranks: Var, tree: Var, size: Var) -> Var {
    let places = f.reserve("places", Type::Array(Scalar::Index, Constant::Block));
    let next = f.mutable("next", 0);
    f.repeat_while(next.below(size), |f| {
        let root = l.read(Table::WalkRoot, tree);
        let steps = l.read(Table::WalkPace, tree);
        f.run(Routine::WalkRows, [ranks.lend(), places.lend_mut(), next.into(), root, steps]);
        f.add(next, Constant::Lanes);
    });
    finish_stragglers(l, f, Routine::FinishRows, [ranks, places], size);
    places
}

/// The leaf that each row reaches, counted from the tree's leftmost.
fn sweep(l: &Lowering, f: &mut Body, plan: RankPlan, ranks: Var, tree: Var) -> Var {
    f.comment("Each row starts at the leftmost leaf. Where it is at a split's leftmost leaf and takes the second");
    f.comment("branch, it skips the leaves of the first. Parents come first, so it ends at its own leaf.");
    let leaves = f.create("leaves", Type::Array(Scalar::U8, Constant::Block));
    let split = f.mutable("split", l.read(Table::SweepStart, tree));
    // Were the splits counted, gcc's -O3 would merge two rounds of this loop and then fail to vectorise them.
    f.repeat_while(l.read(Table::SweepSkipped, split).above(0), |f| {
        let column =
            f.fixed("column", ranks.part(l.read(Table::SweepLadder, split) * Constant::Block, Constant::Block));
        let mask = plan.tests_labels().then(|| f.fixed("mask", l.read(Table::SweepMask, split)));
        let [bound, leftmost, skipped] =
            [("bound", Table::SweepBound), ("leftmost", Table::SweepLeftmost), ("skipped", Table::SweepSkipped)]
                .map(|(name, table)| f.fixed(name, l.read(table, split)));
        f.count("row", 0, Constant::Block, |f, row| {
            let rank = f.fixed("rank", mask.map_or(column.at(row), |mask| column.at(row) & mask));
            let skips =
                f.fixed("skips", leaves.at(row).equals(leftmost).to(Scalar::U8) & rank.above(bound).to(Scalar::U8));
            f.add(leaves.at(row), skips * skipped);
        });
        f.add(split, 1);
    });
    leaves
}

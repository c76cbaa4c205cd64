//! A block of rows through a binned ensemble, one tree at a time.

use super::answers::answer_of;
use super::bins::quantise_into;
use super::lanes::{finish_longer_paths, looked_at};
use super::leaves::score_of;
use super::scores::divide;
use crate::layout::LANES;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, TableName, Type, Var, index};
use crate::lower::lowering::Lowering;
use crate::lower::plan::BlockKernel;

/// A sweep takes as long for part of a block as for all of it, so the rows must fill about this share to pay.
const SWEPT_SHARE: usize = 4;

/// Writes what a row gets, from its number and its scores.
type WriteRow<'a> = &'a dyn Fn(&mut Body, Expr, Var);

/// Scores all rows but the last few, and returns how many that is.
pub(super) fn score_blocks(
    cx: &Lowering,
    body: &mut Body,
    kernel: BlockKernel,
    block: usize,
    [rows, count]: [Var; 2],
    write: WriteRow,
) -> Var {
    body.doc("A block of rows goes through each tree together, with no branch to mispredict.");
    let done = body.let_mut("done", 0);
    let fewest = if kernel == BlockKernel::Sweep { block / SWEPT_SHARE } else { LANES };
    body.if_(count.at_least(fewest), |body| {
        let bins = body.create("bins", Type::Array(cx.bin_type(), Constant::BlockInputs));
        let sums = body.reserve("sums", Type::Array(cx.score, Constant::BlockSums));
        let keys = cx.has_lookups().then(|| body.create("keys", Type::Array(Scalar::F64, Constant::BlockKeys)));
        body.while_((done + fewest).at_most(count), |body| {
            score_block(cx, body, kernel, [rows, count], [bins, sums, done], keys, write)
        });
    });
    done
}

/// Scores the rows from `done` on that fit a block, and adds them to `done`.
fn score_block(
    cx: &Lowering,
    body: &mut Body,
    kernel: BlockKernel,
    [rows, count]: [Var; 2],
    [bins, sums, done]: [Var; 3],
    keys: Option<Var>,
    write: WriteRow,
) {
    let size = body.let_mut("size", count - done);
    body.if_(size.above(Constant::Block), |body| body.set(size, Constant::Block));
    body.for_("row", 0, size, |body, row| {
        let spacing = match kernel {
            BlockKernel::Sweep => [row.into(), Constant::Block.into()],
            BlockKernel::Walk => [row * Constant::Quantisers, index(1)],
        };
        quantise_into(cx, body, rows.at(done + row).borrow(), bins, keys, spacing);
    });
    if let Some(keys) = keys {
        body.call(Routine::LookUpBlock, [keys.borrow(), bins.borrow_mut()]);
    }
    body.for_("score", 0, cx.score_count(), |body, score| {
        body.for_("row", 0, Constant::Block, |body, row| {
            body.set(sum_of(cx, sums, row, score), cx.read(TableName::ScoreBase, score))
        });
    });
    body.for_("tree", 0, Constant::Trees, |body, tree| {
        let mut arguments = vec![bins.borrow(), tree.into()];
        if kernel == BlockKernel::Walk {
            arguments.push(size.into());
        }
        arguments.push(sums.borrow_mut());
        body.call(Routine::AddTreeToBlock, arguments);
    });
    let scores = body.reserve("scores", Type::Array(cx.score, cx.score_count()));
    body.for_("row", 0, size, |body, row| {
        body.for_("score", 0, cx.score_count(), |body, score| body.set(scores.at(score), sum_of(cx, sums, row, score)));
        divide(cx, body, scores);
        write(body, done + row, scores);
    });
    body.add(done, size);
}

/// What one leaf adds to lies together: one score of all rows, or all scores of one row.
fn sum_of(cx: &Lowering, sums: Var, row: Var, score: Var) -> Expr {
    sums.at(if cx.model.ensemble.has_scalar_leaves() {
        score * Constant::Block + row
    } else {
        row * cx.score_count() + score
    })
}

pub(super) fn answer_of_scores(cx: &Lowering, body: &mut Body) {
    let scores = body.parameter("scores", Type::Slice(cx.score));
    answer_of(cx, body, scores);
}

pub(super) fn add_tree(cx: &Lowering, body: &mut Body) {
    body.doc("Adds one tree to the sums of a block of rows.");
    body.has_vector_loops = cx.plan.sweep.is_some();
    let bins = looked_at(cx, body);
    let tree = body.parameter("tree", Scalar::Index);
    let size = cx.plan.sweep.is_none().then(|| body.parameter("size", Scalar::Index));
    let sums = body.output("sums", Type::Slice(cx.score));
    let add_leaves = |body: &mut Body, size: Expr, leaf: &dyn Fn(Var) -> Expr| {
        let first = cx
            .model
            .ensemble
            .has_scalar_leaves()
            .then(|| body.let_("first_sum", score_of(cx, tree.into()) * Constant::Block));
        body.for_("row", 0, size, |body, row| match first {
            Some(first) => body.add(sums.at(first + row), cx.read(TableName::LeafValue, leaf(row))),
            None => body.call(Routine::AddLeaf, [leaf(row), sums.into(), row * cx.score_count()]),
        });
    };
    match size {
        Some(size) => {
            let places = walk(cx, body, bins, tree, size);
            add_leaves(body, size.into(), &|row| cx.read(TableName::WalkLeaf, places.at(row)));
        }
        None => {
            let leaves = sweep(cx, body, bins, tree);
            let first = body.let_("first_leaf", cx.read(TableName::SweepLeaves, tree));
            add_leaves(body, Constant::Block.into(), &|row| first + leaves.at(row).to(Scalar::Index));
        }
    }
}

/// The node at which each row ends. The last lanes may walk bins that are no row's, which does no harm.
fn walk(cx: &Lowering, body: &mut Body, bins: Var, tree: Var, size: Var) -> Var {
    let places = body.reserve("places", Type::Array(Scalar::Index, Constant::Block));
    let next = body.let_mut("next", 0);
    body.while_(next.below(size), |body| {
        let root = cx.read(TableName::WalkRoot, tree);
        let steps = cx.read(TableName::WalkSteps, tree);
        body.call(Routine::WalkRows, [bins.borrow(), places.borrow_mut(), next.into(), root, steps]);
        body.add(next, Constant::Lanes);
    });
    finish_longer_paths(cx, body, Routine::FinishRows, [bins, places], size);
    places
}

/// The leaf that each row reaches, counted from the tree's leftmost.
fn sweep(cx: &Lowering, body: &mut Body, bins: Var, tree: Var) -> Var {
    let is_symmetric = cx.plan.sweep.as_ref().is_some_and(|sweep| sweep.is_symmetric);
    if is_symmetric {
        body.comment(
            "Each row starts at the leftmost leaf. At each level, the second branch skips the first's leaves.",
        );
    } else {
        body.comment(
            "Each row starts at the leftmost leaf. Where it is at a split's leftmost leaf and takes the second",
        );
        body.comment("branch, it skips the leaves of the first. Parents come first, so it ends at its own leaf.");
    }
    let leaves = body.create("leaves", Type::Array(Scalar::U8, Constant::Block));
    let split = body.let_mut("split", cx.read(TableName::SweepStart, tree));
    // Were the splits counted, gcc's -O3 would merge two rounds of this loop and then fail to vectorise them.
    body.while_(cx.read(TableName::SweepSkipped, split).above(0), |body| {
        let column = body
            .let_("column", bins.part(cx.read(TableName::SweepQuantiser, split) * Constant::Block, Constant::Block));
        let mask = cx.tables.tests_categories().then(|| body.let_("mask", cx.read(TableName::SweepMask, split)));
        let bound = body.let_("bound", cx.read(TableName::SweepBound, split));
        let leftmost = (!is_symmetric).then(|| body.let_("leftmost", cx.read(TableName::SweepLeftmost, split)));
        let skipped = body.let_("skipped", cx.read(TableName::SweepSkipped, split));
        body.for_("row", 0, Constant::Block, |body, row| {
            let bin = body.let_("bin", mask.map_or(column.at(row), |mask| column.at(row) & mask));
            let mut skips = bin.above(bound).to(Scalar::U8);
            if let Some(leftmost) = leftmost {
                skips = leaves.at(row).equals(leftmost).to(Scalar::U8) & skips;
            }
            let skips = body.let_("skips", skips);
            body.add(leaves.at(row), skips * skipped);
        });
        body.add(split, 1);
    });
    leaves
}

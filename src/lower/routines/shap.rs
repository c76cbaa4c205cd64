//! SHAP values, for one row or for a block of rows. [`crate::layout::shap`] explains the method.
//!
//! Both take the same walk. A block has its rows in the innermost loops, and one row has its points there.

use super::answers::array_result;
use super::batch::{Outputs, parameters};
use super::bins::{bins_of, outcome};
use super::walks::gathered;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, TableName, Type, Var, index, real};
use crate::lower::lowering::Lowering;

/// A block takes as long for one row as for all, so the rows must fill about this share of it to pay.
const FILLED_SHARE: usize = 8;

pub(super) fn shap_values(cx: &Lowering, body: &mut Body) {
    body.doc("Gives the SHAP values: how much each feature moves a score away from its mean in training.");
    body.doc("For each score, there is one value per feature and then that mean. They add up to the score.");
    if !cx.model.predicts_value() && cx.model.scores_per_member() == 1 {
        body.doc("The only score is the second label's. So a value below 0 speaks for the first label.");
    }
    let x = body.parameter("x", Type::Features);
    array_result(cx, body, Constant::ShapCount, |body, out| {
        body.call(Routine::AddShapOfRow, [x.into(), out.borrow_mut(), index(0)])
    });
}

pub(super) fn shap_values_batch(cx: &Lowering, body: &mut Body) {
    body.doc("Gives the SHAP values of each row, one row after another.");
    let [rows, count, out] = parameters(cx, body, Outputs::Numbers(Constant::ShapCount));
    body.for_("at", 0, count * Constant::ShapCount, |body, at| body.set(out.at(at), 0.0));
    let mut done = index(0);
    if let Some(block) = cx.shap().block {
        let first = body.let_mut("done", 0);
        body.while_((first + block.div_ceil(FILLED_SHARE)).at_most(count), |body| {
            let size = body.let_mut("size", count - first);
            body.if_(size.above(Constant::ShapBlock), |body| body.set(size, Constant::ShapBlock));
            body.call(Routine::AddShapOfBlock, [rows.into(), first.into(), size.into(), out.into()]);
            body.add(first, size);
        });
        done = first.into();
    }
    body.for_("row", done, count, |body, row| {
        body.call(Routine::AddShapOfRow, [rows.at(row).borrow(), out.into(), row * Constant::ShapCount])
    });
}

pub(super) fn add_of_row(cx: &Lowering, body: &mut Body) {
    body.doc("Turns the zeros of `out`, from `first` on, into the SHAP values of `x`.");
    let x = body.parameter("x", Type::Features);
    let out = body.output("out", Type::Slice(Scalar::F64));
    let first = body.parameter("first", Scalar::Index);
    let place = |score: Var| first + score * (cx.model.inputs.len() + 1);
    if cx.shap().trees.trees.is_empty() {
        return for_scores(cx, body, |body, score| write_base(cx, body, out, place(score), score));
    }
    body.has_vector_loops = true;
    let bins = bins_of(cx, body, x.into());
    let walk = Walk::new(cx, body, bins, false);
    walk.unflag_blended(body, x.into(), None);
    for_scores(cx, body, |body, score| {
        walk.add_trees(body, score);
        write_base(cx, body, out, place(score), score);
        body.for_("group", 0, Constant::ShapGroups, |body, group| {
            let value = body.let_mut("value", 0.0);
            body.for_("point", 0, Constant::ShapPoints, |body, point| body.add(value, walk.sums.cell(group, point)));
            share_out(cx, body, out, place(score), group, value.into());
        });
    });
}

pub(super) fn add_of_block(cx: &Lowering, body: &mut Body) {
    body.doc("The same for `size` rows from `done` on, which walk the trees together.");
    body.has_vector_loops = true;
    let rows = body.parameter("rows", Type::Rows);
    let done = body.parameter("done", Scalar::Index);
    let size = body.parameter("size", Scalar::Index);
    let out = body.output("out", Type::Slice(Scalar::F64));
    let bins = body.create("block_bins", Type::Matrix(cx.bin_type(), Constant::Quantisers, Constant::ShapBlock));
    let walk = Walk::new(cx, body, bins, true);
    body.for_("row", 0, size, |body, row| {
        let own = bins_of(cx, body, rows.at(done + row).borrow());
        body.for_("quantiser", 0, Constant::Quantisers, |body, quantiser| {
            body.set(bins.cell(quantiser, row), own.at(quantiser))
        });
        walk.unflag_blended(body, rows.at(done + row).borrow(), Some(row));
    });
    for_scores(cx, body, |body, score| {
        walk.add_trees(body, score);
        body.for_("row", 0, size, |body, row| {
            let first = body.let_("first", (done + row) * Constant::ShapCount + score * (cx.model.inputs.len() + 1));
            write_base(cx, body, out, first.into(), score);
            body.for_("group", 0, Constant::ShapGroups, |body, group| {
                share_out(cx, body, out, first.into(), group, walk.sums.cell(group, row))
            });
        });
    });
}

fn for_scores(cx: &Lowering, body: &mut Body, write: impl FnOnce(&mut Body, Var)) {
    body.for_("score", 0, cx.shap().trees.base_values.len(), write);
}

/// A score's values start at `first`.
fn write_base(cx: &Lowering, body: &mut Body, out: Var, first: Expr, score: Var) {
    body.set(out.at(first + Constant::FeatureCount), cx.read(TableName::ShapBase, score));
}

fn share_out(cx: &Lowering, body: &mut Body, out: Var, first: Expr, group: Var, value: Expr) {
    if cx.shap().trees.groups.iter().all(|features| features.len() == 1) {
        return body.set(out.at(first + cx.read(TableName::ShapFeature, group)), value);
    }
    let start = body.let_("start", cx.read(TableName::ShapFirstFeature, group));
    let end = body.let_("end", cx.read(TableName::ShapFirstFeature, group + 1));
    body.for_("member", start, end, |body, member| {
        body.add(out.at(first + cx.read(TableName::ShapFeature, member)), value / (end - start).to(Scalar::F64))
    });
}

/// The local arrays of a walk. Level 0 stands above the root, and always takes its first branch.
struct Walk<'a, 'm> {
    cx: &'a Lowering<'m>,
    is_block: bool,
    /// By row.
    bins: Var,
    flags: Var,
    pulls: Var,
    /// By level.
    groups: Var,
    first_shares: Var,
    /// By level and point.
    known: Var,
    slopes: Var,
    /// By level, point and row.
    reaches: Var,
    means: Var,
    /// By group, and then by the innermost loop.
    sums: Var,
}

impl<'a, 'm> Walk<'a, 'm> {
    fn new(cx: &'a Lowering<'m>, body: &mut Body, bins: Var, is_block: bool) -> Self {
        let by_row = |scalar, length| {
            if is_block { Type::Matrix(scalar, length, Constant::ShapBlock) } else { Type::Array(scalar, length) }
        };
        let by_point = Type::Matrix(Scalar::F64, Constant::ShapLevels, Constant::ShapPoints);
        let by_both = if is_block { by_row(Scalar::F64, Constant::ShapLevelPoints) } else { by_point };
        let lanes = if is_block { Constant::ShapBlock } else { Constant::ShapPoints };
        // For one row, a compiler would turn a comparison into a double by a branch. Without AVX-512, only a signed
        // integer becomes a double in one instruction.
        let flag_type = match (is_block, cx.target.vectorises) {
            (true, _) => Scalar::F64,
            (false, true) => Scalar::I32,
            (false, false) => Scalar::Index,
        };
        let walk = Self {
            cx,
            is_block,
            bins,
            flags: body.create("flags", by_row(flag_type, Constant::ShapFlags)),
            pulls: body.create("pulls", by_row(Scalar::F64, Constant::ShapLevels)),
            groups: body.create("groups", Type::Array(Scalar::Index, Constant::ShapLevels)),
            first_shares: body.create("first_shares", Type::Array(Scalar::F64, Constant::ShapLevels)),
            known: body.create("known", by_point),
            slopes: body.create("slopes", by_point),
            reaches: body.create("reaches", by_both),
            means: body.create("means", by_both),
            sums: body.create("sums", Type::Matrix(Scalar::F64, Constant::ShapGroups, lanes)),
        };
        body.set(walk.first_shares.at(0), 1.0);
        body.for_("point", 0, Constant::ShapPoints, |body, point| {
            walk.for_rows(body, |body, row| body.set(walk.of_lane(walk.reaches, None, point, row), 1.0))
        });
        body.for_("flag", 0, cx.shap().trees.first_branch_flag(), |body, flag| {
            walk.for_rows(body, |body, row| body.set(of_row(walk.flags, flag, row), 1.0))
        });
        walk
    }

    /// One row needs no loop.
    fn for_rows(&self, body: &mut Body, write: impl FnOnce(&mut Body, Option<Var>)) {
        if self.is_block {
            body.for_("row", 0, Constant::ShapBlock, |body, row| write(body, Some(row)));
        } else {
            write(body, None);
        }
    }

    /// A `level` of `None` is the first.
    fn of_lane(&self, array: Var, level: Option<Expr>, point: Var, row: Option<Var>) -> Expr {
        match (level, row) {
            (Some(level), Some(row)) => array.cell(level * Constant::ShapPoints + point, row),
            (None, Some(row)) => array.cell(point, row),
            (level, None) => array.cell(level.unwrap_or(index(0)), point),
        }
    }

    /// Where a tree blends, a missing value is not known.
    fn unflag_blended(&self, body: &mut Body, x: Expr, row: Option<Var>) {
        if !self.cx.shap().trees.blends.contains(&true) {
            return;
        }
        let values = gathered(self.cx, body, x);
        body.for_("group", 0, Constant::ShapGroups, |body, group| {
            let slot = body.let_("slot", self.cx.read(TableName::ShapBlendedSlot, group));
            body.if_(slot.above(0).and(values.at(slot - 1).is_missing()), |body| {
                body.set(of_row(self.flags, group, row), 0.0)
            });
        });
    }

    /// Makes `sums` the values of one score.
    fn add_trees(&self, body: &mut Body, score: Var) {
        let cx = self.cx;
        let lanes = if self.is_block { Constant::ShapBlock } else { Constant::ShapPoints };
        body.for_("group", 0, Constant::ShapGroups, |body, group| {
            body.for_("lane", 0, lanes, |body, lane| body.set(self.sums.cell(group, lane), 0.0))
        });
        body.for_(
            "tree",
            cx.read(TableName::ShapFirstTree, score),
            cx.read(TableName::ShapFirstTree, score + 1),
            |body, tree| self.add_tree(body, tree),
        );
    }

    fn add_tree(&self, body: &mut Body, tree: Var) {
        let cx = self.cx;
        let points = match cx.shap().shared_points {
            Some(_) if !self.is_block => {
                Points { first: index(cx.shap().trees.points.len()), count: Constant::ShapPoints.into() }
            }
            _ => Points {
                first: body.let_("first_point", cx.read(TableName::ShapFirstPoint, tree)).into(),
                count: body.let_("point_count", cx.read(TableName::ShapPointCount, tree)).into(),
            },
        };
        let split = body.let_mut("split", cx.read(TableName::ShapFirstSplit, tree));
        let level = body.let_mut("level", 0);
        let top = body.let_mut("top", 0);
        let first_leaf = body.let_("first_leaf", cx.read(TableName::ShapFirstLeaf, tree));
        body.for_("leaf", first_leaf, first_leaf + cx.read(TableName::ShapLeafCount, tree), |body, leaf| {
            let bottom = body.let_("bottom", level + cx.read(TableName::ShapEntered, leaf));
            body.while_(level.below(bottom), |body| {
                self.enter(body, split, level, &points);
                body.add(split, 1);
                body.add(level, 1);
            });
            body.comment("`means` is a stack, with the mean of each subtree whose parent is not yet finished.");
            let value = body.let_("leaf_value", cx.read(TableName::ShapLeafValue, leaf));
            body.for_("point", 0, points.count.clone(), |body, point| {
                self.for_rows(body, |body, row| body.set(self.of_lane(self.means, Some(top.into()), point, row), value))
            });
            let rest = body.let_("rest", level - cx.read(TableName::ShapFinished, leaf));
            body.while_(level.above(rest), |body| {
                body.set(top, top - 1);
                self.finish(body, level, top, &points);
                body.set(level, level - 1);
            });
            body.add(top, 1);
        });
    }

    /// Goes down from the split at `level` to its child, `split`.
    fn enter(&self, body: &mut Body, split: Var, level: Var, points: &Points) {
        let cx = self.cx;
        body.comment("Each feature is known with the chance `place`. `reaches` has the chance of coming this way.");
        let side = body.let_("side", cx.read(TableName::ShapSide, split).to(Scalar::F64));
        let sign = body.let_("sign", real(1.0) - side - side);
        let share = body.let_("share", side + sign * self.first_shares.at(level));
        let earlier_share = body.let_("earlier_share", cx.read(TableName::ShapEarlierShare, split));
        body.for_("point", 0, points.count.clone(), |body, point| {
            let slant = body.let_("slant", sign * self.known.cell(level, point));
            self.for_rows(body, |body, row| {
                let reach = self.of_lane(self.reaches, Some(level.into()), point, row);
                let own = self.of_lane(self.reaches, Some(level + 1), point, row);
                body.set(own, reach * (share + slant * of_row(self.pulls, level, row)));
            });
            let place = body.let_("place", cx.read(TableName::ShapPlace, points.first.clone() + point));
            let weight = cx.read(TableName::ShapWeight, points.first.clone() + point);
            let inverse = body.let_("inverse", real(1.0) / (earlier_share * (real(1.0) - place) + place));
            body.set(self.known.cell(level + 1, point), place * inverse);
            body.set(self.slopes.cell(level + 1, point), weight * earlier_share * inverse * inverse);
        });
        let first_share = body.let_("first_share", cx.read(TableName::ShapFirstShare, split));
        body.set(self.first_shares.at(level + 1), first_share);
        body.set(self.groups.at(level + 1), cx.read(TableName::ShapGroup, split));
        self.test(body, split, level, first_share);
    }

    /// Puts the split's test to the rows.
    fn test(&self, body: &mut Body, split: Var, level: Var, first_share: Var) {
        let cx = self.cx;
        body.comment(
            "A known value pulls the row to its own branch, unless an earlier test of it has turned the row away.",
        );
        let quantiser = body.let_("quantiser", cx.read(TableName::ShapQuantiser, split));
        let earlier_flag = body.let_("earlier_flag", cx.read(TableName::ShapEarlierFlag, split));
        let flag = body.let_("flag", level + level + cx.shap().trees.first_branch_flag());
        let is_above = |row: Option<Var>| {
            outcome(cx, of_row(self.bins, quantiser, row), [TableName::ShapMask, TableName::ShapBound], split)
        };
        // Without a copy, a compiler could not tell that the last loop writes other flags than it reads.
        let copy =
            self.is_block.then(|| block_array(body, "earlier", Scalar::F64, |row| self.flags.cell(earlier_flag, row)));
        // In that loop, a comparison of bytes would keep gcc and rustc from vectorising it without AVX-512.
        let outcomes = (self.is_block && cx.target.vectorises).then(|| {
            block_array(body, "outcomes", Scalar::U8, |row| match is_above(Some(row)) {
                Expr::OneIfAbove(operands) => operands[0].clone().above(operands[1].clone()).to(Scalar::U8),
                other => other.to(Scalar::U8),
            })
        });
        self.for_rows(body, |body, row| {
            let follows = copy.zip(row).map_or(self.flags.at(earlier_flag), |(copy, row)| copy.at(row));
            let follows = body.let_("follows", follows);
            let is_above = outcomes.zip(row).map_or(is_above(row), |(outcomes, row)| outcomes.at(row));
            let takes_second = body.let_("takes_second", follows * is_above.to(Expr::from(follows).scalar()));
            let takes_first = body.let_("takes_first", follows - takes_second);
            body.set(of_row(self.flags, flag, row), takes_first);
            body.set(of_row(self.flags, flag + 1, row), takes_second);
            let pull = takes_first.to(Scalar::F64) - follows.to(Scalar::F64) * first_share;
            body.set(of_row(self.pulls, level + 1, row), pull);
        });
    }

    /// Leaves the split at `level`, whose branches have their means at `top` and after it.
    fn finish(&self, body: &mut Body, level: Var, top: Var, points: &Points) {
        let group = body.let_("group", self.groups.at(level));
        let first_share = body.let_("first_share", self.first_shares.at(level));
        body.for_("point", 0, points.count.clone(), |body, point| {
            let known = body.let_("chance_known", self.known.cell(level, point));
            let slope = body.let_("slope", self.slopes.cell(level, point));
            self.for_rows(body, |body, row| {
                let first = self.of_lane(self.means, Some(top.into()), point, row);
                let second = body.let_("second", self.of_lane(self.means, Some(top + 1), point, row));
                let difference = body.let_("difference", first.clone() - second);
                let pull = body.let_("pull", of_row(self.pulls, level, row));
                let reach = self.of_lane(self.reaches, Some(level.into()), point, row);
                body.add(self.sums.cell(group, row.unwrap_or(point)), slope * pull * reach * difference);
                body.set(first, second + (first_share + known * pull) * difference);
            });
        });
    }
}

/// A tree's run of the quadrature points.
struct Points {
    first: Expr,
    count: Expr,
}

/// A new array with a value for each row of a block.
fn block_array(body: &mut Body, name: &'static str, scalar: Scalar, value: impl FnOnce(Var) -> Expr) -> Var {
    let array = body.reserve(name, Type::Array(scalar, Constant::ShapBlock));
    body.for_("row", 0, Constant::ShapBlock, |body, row| body.set(array.at(row), value(row)));
    array
}

/// An item of an array that has a second index for a block's rows.
fn of_row(array: Var, item: impl Into<Expr>, row: Option<Var>) -> Expr {
    match row {
        Some(row) => array.cell(item, row),
        None => array.at(item),
    }
}

//! One row's ranks, and its walk through a ranked sum of trees.

use super::lanes::{finish_stragglers, in_step, looked_at};
use super::leaves::Sums;
use super::walks::gathered;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Table, Type, Var, index};
use crate::lower::lowering::Lowering;
use crate::lower::rank_tables::RankPlan;
use crate::model::LANES;

pub(super) fn rank_row(l: &Lowering, f: &mut Body, plan: RankPlan) {
    f.doc("Ranks `x` on each ladder. A number's rank is how many of the ladder's thresholds it has passed.");
    let x = f.parameter("x", Type::Features);
    let ranks = f.output("ranks", Type::Slice(plan.scalar));
    let spacing = l.options.batch.then(|| ["first", "stride"].map(|name| f.parameter(name, Scalar::Index)));
    let values = gathered(l, f, x);
    let value = |ladder: Var| values.at(l.read(Table::LadderSlot, ladder));
    let give_ranks = |f: &mut Body, ladders: [usize; 2], known: &dyn Fn(Var) -> Expr| {
        if ladders[0] < ladders[1] {
            f.count("ladder", ladders[0], ladders[1], |f, ladder| {
                let place = ranks.at(spacing.map_or(ladder.into(), |[first, stride]| first + ladder * stride));
                f.either(
                    value(ladder).is_missing(),
                    |f| f.set(place.clone(), l.read(Table::RankOfMissing, ladder)),
                    |f| f.set(place.clone(), known(ladder)),
                );
            });
        }
    };
    if plan.numeric_ladders > 0 {
        let climbed = climb(l, f, plan.levels, value);
        give_ranks(f, [0, plan.numeric_ladders], &|ladder| climbed.at(ladder).to(plan.scalar));
    }
    give_ranks(f, [plan.numeric_ladders, plan.ladders], &|ladder| {
        l.read(Table::RankOfLabel, l.read(Table::LadderStart, ladder) + value(ladder).to(Scalar::Index))
    });
}

/// A new array with the thresholds that each ladder's value passes.
fn climb(l: &Lowering, f: &mut Body, levels: usize, value: impl Fn(Var) -> Expr) -> Var {
    let climbed = f.create("climbed", Type::Array(Scalar::Index, Constant::Ladders));
    if levels > 0 {
        f.comment("A binary search of all ladders at once, so that none waits for its own last step.");
        let reach = f.mutable("reach", (1 << levels) - 1);
        f.count("round", 0, levels, |f, round| {
            let level = f.fixed("level", index(levels - 1) - round);
            f.set(reach, reach >> 1);
            f.count("ladder", 0, l.read(Table::TallLadders, level), |f, ladder| {
                let rung = l.read(Table::LadderRung, l.read(Table::LadderStart, ladder) + climbed.at(ladder) + reach);
                let passes = f.fixed("passes", passes(l, value(ladder), rung));
                f.add(climbed.at(ladder), passes << level);
            });
        });
    }
    climbed
}

/// 1 if a value takes a threshold's second branch, and else 0.
fn passes(l: &Lowering, value: Expr, threshold: Expr) -> Expr {
    match l.tables.is_strict {
        true => index(1) - Expr::OneIfAbove([threshold, value].into()),
        false => Expr::OneIfAbove([value, threshold].into()),
    }
}

pub(super) fn add_trees(l: &Lowering, f: &mut Body, plan: RankPlan, x: Var, sums: Sums) {
    let ranks = f.reserve("ranks", Type::Array(plan.scalar, Constant::Ladders));
    let spacing = l.options.batch.then(|| [index(0), index(1)]);
    f.run(Routine::RankRow, [x.into(), ranks.lend_mut()].into_iter().chain(spacing.into_iter().flatten()));
    let places = f.reserve("places", Type::Array(Scalar::Index, Constant::Window));
    let first = f.mutable("first", 0);
    // Through memory, each addition would wait several times as long for the last.
    let only_sum = sums.only_one(l).map(|place| (f.mutable("total", place.clone()), place));
    f.repeat_while(first.below(Constant::Trees), |f| {
        let count = f.mutable("count", 0);
        f.repeat_while(count.below(Constant::Window).and((first + count).below(Constant::Trees)), |f| {
            f.run(Routine::WalkTrees, [ranks.lend(), places.lend_mut(), count.into(), first + count]);
            f.add(count, Constant::Lanes);
        });
        finish_stragglers(l, f, Routine::FinishTrees, [ranks, places], count);
        f.comment("Leaves are added in the trees' own order, since a sum of floats depends on it.");
        let end = f.mutable("end", first + count);
        f.when(end.above(Constant::Trees), |f| f.set(end, Constant::Trees));
        f.count("tree", first, end, |f, tree| {
            let leaf = f.fixed("leaf", l.read(Table::WalkLeaf, places.at(l.read(Table::TreeLane, tree))));
            match only_sum {
                Some((total, _)) => f.add(total, l.read(Table::LeafValue, leaf)),
                None => sums.add_leaf(l, f, leaf.into(), None, tree.into()),
            }
        });
        f.set(first, end);
    });
    if let Some((total, place)) = only_sum {
        f.set(place, total);
    }
}

pub(super) fn walk_trees(l: &Lowering, f: &mut Body) {
    f.doc("Takes one row through a few trees in step, with no branch to mispredict.");
    let ranks = looked_at(l, f);
    let places = f.output("places", Type::Slice(Scalar::Index));
    let [place, turn] = ["place", "turn"].map(|name| f.parameter(name, Scalar::Index));
    let steps = f.fixed("steps", l.read(Table::LanePace, turn >> LANES.ilog2() as usize));
    in_step(f, [ranks, places, place], steps.into(), |lane| [l.read(Table::LaneRoot, turn.plus(lane)), index(0)]);
}

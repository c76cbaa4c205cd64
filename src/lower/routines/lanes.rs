//! Several walks in step, with no branch on a row's values.
//!
//! The walks are those of one tree by many rows, or those of many trees by one row. One tree is walked by the
//! values themselves, and a sum of trees by their ranks.

use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Table, Type, Var, call, index};
use crate::lower::lowering::Lowering;
use crate::model::LANES;

const PLACES: [&str; LANES] = ["at0", "at1", "at2", "at3", "at4", "at5", "at6", "at7"];

/// The parameter that holds what the steps look at, row after row.
pub(super) fn looked_at(l: &Lowering, f: &mut Body) -> Var {
    match l.rank_plan {
        Some(plan) => f.parameter("ranks", Type::Slice(plan.scalar)),
        None => f.parameter("values", Type::Slice(l.number)),
    }
}

pub(super) fn step(l: &Lowering, f: &mut Body) {
    let values = looked_at(l, f);
    let [first, at] = ["first", "at"].map(|name| f.parameter(name, Scalar::Index));
    let mut value = values.at(first + l.read(Table::WalkInput, at));
    if l.rank_plan.is_some_and(|plan| plan.tests_labels()) {
        value = value & l.read(Table::WalkMask, at);
    }
    f.give(l.read(Table::WalkNext, at) + Expr::OneIfAbove([value, l.read(Table::WalkBound, at)].into()));
}

fn stepped(values: Var, first: Expr, at: Expr) -> Expr {
    call(Routine::WalkStep, [values.into(), first, at], Scalar::Index)
}

/// Takes `steps` in each lane, and writes where they end to `places` from `first_place` on.
/// `lane` gives a lane's root, and where its row starts among `values`.
pub(super) fn in_step(
    f: &mut Body,
    [values, places, first_place]: [Var; 3],
    steps: Expr,
    lane: impl Fn(usize) -> [Expr; 2],
) {
    let lanes: Vec<_> = (PLACES.into_iter().zip((0..LANES).map(lane)))
        .map(|(name, [root, first])| (f.mutable(name, root), first))
        .collect();
    f.count("step", 0, steps, |f, _| {
        lanes.iter().for_each(|(at, first)| f.set(*at, stepped(values, first.clone(), (*at).into())));
    });
    lanes.iter().enumerate().for_each(|(lane, &(at, _))| f.set(places.at(first_place.plus(lane)), at));
}

fn row_width(l: &Lowering) -> (Constant, usize) {
    l.rank_plan.map_or((Constant::Tested, l.tables.slots.len()), |plan| (Constant::Ladders, plan.ladders))
}

pub(super) fn walk_rows(l: &Lowering, f: &mut Body) {
    f.doc("Takes a few rows in step through the tests that most rows need.");
    let values = looked_at(l, f);
    let places = f.output("places", Type::Slice(Scalar::Index));
    let row = f.parameter("row", Scalar::Index);
    let (width_name, width) = row_width(l);
    let (root, steps) = match l.model.only_tree() {
        Some(tree) => (index(0), index(tree.mean_steps())),
        None => ["root", "steps"].map(|name| Expr::from(f.parameter(name, Scalar::Index))).into(),
    };
    let first = f.fixed("first", row * width_name);
    in_step(f, [values, places, row], steps, |lane| [root.clone(), first.plus(lane * width)]);
}

/// Adds a walk to the list unless it is at a leaf, without a branch.
pub(super) fn keep_if_walking(l: &Lowering, f: &mut Body, walking: Var, left: Var, walk: Var, at: Expr) {
    f.set(walking.at(left), walk);
    f.add(left, l.read(Table::WalkNext, at.clone()).differs_from(at).to(Scalar::Index));
}

/// Takes the first `left` walks of the list to their leaves. `routine` is `FinishRows` or `FinishTrees`.
pub(super) fn finish_listed(f: &mut Body, routine: Routine, [values, places, walking]: [Var; 3], left: Var) {
    f.run(routine, [values.lend(), places.lend_mut(), walking.lend_mut(), left.into()]);
}

/// Takes the first `count` of `places` to their leaves, where the trees are so deep that some are not yet.
pub(super) fn finish_stragglers(l: &Lowering, f: &mut Body, routine: Routine, [ranks, places]: [Var; 2], count: Var) {
    if !l.rank_plan.is_some_and(|plan| plan.has_stragglers) {
        return;
    }
    let walking = f.reserve("walking", places.ty);
    let left = f.mutable("left", 0);
    f.count("walk", 0, count, |f, walk| keep_if_walking(l, f, walking, left, walk, places.at(walk)));
    finish_listed(f, routine, [ranks, places, walking], left);
}

/// Each walk is of its own row if `has_rows`, and otherwise they are all of one.
pub(super) fn finish(l: &Lowering, f: &mut Body, has_rows: bool) {
    f.doc("Takes the listed walks two steps down at a time, and drops those that have reached a leaf.");
    let values = looked_at(l, f);
    let [places, walking] = ["places", "walking"].map(|name| f.output(name, Type::Slice(Scalar::Index)));
    let listed = f.parameter("listed", Scalar::Index);
    let left = f.mutable("left", listed);
    f.repeat_while(left.above(0), |f| {
        let count = f.fixed("count", left);
        f.set(left, 0);
        f.count("turn", 0, count, |f, turn| {
            let walk = f.fixed("walk", walking.at(turn));
            let first = if has_rows { f.fixed("first", walk * row_width(l).0).into() } else { index(0) };
            let at = f.fixed("at", stepped(values, first.clone(), stepped(values, first, places.at(walk))));
            f.set(places.at(walk), at);
            keep_if_walking(l, f, walking, left, walk, at.into());
        });
    });
}

//! Several walks in step, with no branch on a row's values.
//!
//! The walks are those of one tree by many rows, or those of many trees by one row. One tree is walked by the
//! values themselves, and an ensemble by their bins.

use crate::layout::{LANES, mean_path_length};
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, TableName, Type, Var, call, index};
use crate::lower::lowering::Lowering;

const PLACES: [&str; LANES] = ["at0", "at1", "at2", "at3", "at4", "at5", "at6", "at7"];

/// The parameter that holds what the steps look at, row after row.
pub(super) fn looked_at(cx: &Lowering, body: &mut Body) -> Var {
    match cx.plan.bins {
        Some(_) => body.parameter("bins", Type::Slice(cx.bin_type())),
        None => body.parameter("values", Type::Slice(cx.number)),
    }
}

pub(super) fn step(cx: &Lowering, body: &mut Body) {
    let values = looked_at(cx, body);
    let [first, at] = ["first", "at"].map(|name| body.parameter(name, Scalar::Index));
    let mut value = values.at(first + cx.read(TableName::WalkInput, at));
    if cx.plan.bins.is_some() && cx.tables.tests_categories() {
        value = value & cx.read(TableName::WalkMask, at);
    }
    body.ret(cx.read(TableName::WalkNext, at) + Expr::OneIfAbove([value, cx.read(TableName::WalkBound, at)].into()));
}

fn stepped(values: Var, first: Expr, at: Expr) -> Expr {
    call(Routine::WalkStep, [values.into(), first, at], Scalar::Index)
}

/// Takes `steps` in each lane, and writes where they end to `places` from `first_place` on.
/// `lane` gives a lane's root, and where its row starts among `values`.
pub(super) fn in_step(
    body: &mut Body,
    [values, places, first_place]: [Var; 3],
    steps: Expr,
    lane: impl Fn(usize) -> [Expr; 2],
) {
    let mut lanes = Vec::new();
    for (number, name) in PLACES.into_iter().enumerate() {
        let [root, first] = lane(number);
        lanes.push((body.let_mut(name, root), first));
    }
    body.for_("step", 0, steps, |body, _| {
        for (at, first) in &lanes {
            body.set(*at, stepped(values, first.clone(), (*at).into()));
        }
    });
    for (number, &(at, _)) in lanes.iter().enumerate() {
        body.set(places.at(first_place.plus(number)), at);
    }
}

fn row_width(cx: &Lowering) -> (Constant, usize) {
    match &cx.plan.bins {
        Some(bins) => (Constant::Quantisers, bins.quantisers.len()),
        None => (Constant::Tested, cx.tables.slots.len()),
    }
}

pub(super) fn walk_rows(cx: &Lowering, body: &mut Body) {
    body.doc("Takes a few rows in step through the tests that most rows need.");
    let values = looked_at(cx, body);
    let places = body.output("places", Type::Slice(Scalar::Index));
    let row = body.parameter("row", Scalar::Index);
    let (width_name, width) = row_width(cx);
    let (root, steps) = match cx.plan.bins {
        Some(_) => (body.parameter("root", Scalar::Index).into(), body.parameter("steps", Scalar::Index).into()),
        None => (index(0), index(mean_path_length(&cx.model.trees()[0]))),
    };
    let first = body.let_("first", row * width_name);
    in_step(body, [values, places, row], steps, |lane| [root.clone(), first.plus(lane * width)]);
}

/// Adds a walk to the list unless it is at a leaf, without a branch.
pub(super) fn keep_if_walking(cx: &Lowering, body: &mut Body, walking: Var, left: Var, walk: Var, at: Expr) {
    body.set(walking.at(left), walk);
    body.add(left, cx.read(TableName::WalkNext, at.clone()).differs_from(at).to(Scalar::Index));
}

/// Takes the first `left` walks of the list to their leaves. `routine` is `FinishRows` or `FinishTrees`.
pub(super) fn finish_listed(body: &mut Body, routine: Routine, [values, places, walking]: [Var; 3], left: Var) {
    body.call(routine, [values.borrow(), places.borrow_mut(), walking.borrow_mut(), left.into()]);
}

/// Takes the first `count` of `places` to their leaves, where the trees are so deep that some are not yet.
pub(super) fn finish_longer_paths(
    cx: &Lowering,
    body: &mut Body,
    routine: Routine,
    [bins, places]: [Var; 2],
    count: Var,
) {
    if !cx.bins().has_longer_paths {
        return;
    }
    let walking = body.reserve("walking", places.ty);
    let left = body.let_mut("left", 0);
    body.for_("walk", 0, count, |body, walk| keep_if_walking(cx, body, walking, left, walk, places.at(walk)));
    finish_listed(body, routine, [bins, places, walking], left);
}

/// Each walk is of its own row if `has_rows`, and otherwise they are all of one.
pub(super) fn finish(cx: &Lowering, body: &mut Body, has_rows: bool) {
    body.doc("Takes the listed walks two steps down at a time, and drops those that have reached a leaf.");
    let values = looked_at(cx, body);
    let [places, walking] = ["places", "walking"].map(|name| body.output(name, Type::Slice(Scalar::Index)));
    let listed = body.parameter("listed", Scalar::Index);
    let left = body.let_mut("left", listed);
    body.while_(left.above(0), |body| {
        let count = body.let_("count", left);
        body.set(left, 0);
        body.for_("turn", 0, count, |body, turn| {
            let walk = body.let_("walk", walking.at(turn));
            let first = if has_rows { body.let_("first", walk * row_width(cx).0).into() } else { index(0) };
            let at = body.let_("at", stepped(values, first.clone(), stepped(values, first, places.at(walk))));
            body.set(places.at(walk), at);
            keep_if_walking(cx, body, walking, left, walk, at.into());
        });
    });
}

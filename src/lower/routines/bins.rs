//! Quantising one row, and its walk through a binned ensemble.

use super::lanes::{finish_longer_paths, in_step, looked_at};
use super::leaves::Sums;
use super::walks::gathered;
use crate::layout::LANES;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, TableName, Type, Var, index};
use crate::lower::lowering::Lowering;
use crate::passes::Comparison;

pub(super) fn quantise(cx: &Lowering, body: &mut Body) {
    body.doc("Turns the tested values of `x` into bins. A number's bin is how many bin edges it has passed.");
    let quantisers = &cx.bins().quantisers;
    let numeric_count = quantisers.partition_point(|quantiser| quantiser.is_numeric());
    let x = body.parameter("x", Type::Features);
    let bins = body.output("bins", Type::Slice(cx.bin_type()));
    let spacing =
        cx.plan.has_rows_of_bins().then(|| ["first", "stride"].map(|name| body.parameter(name, Scalar::Index)));
    let values = gathered(cx, body, x);
    let value = |quantiser: Var| values.at(cx.read(TableName::QuantiserSlot, quantiser));
    let write_bins = |body: &mut Body, from: usize, to: usize, known_bin: &dyn Fn(Var) -> Expr| {
        body.for_("quantiser", from, to, |body, quantiser| {
            let place = bins.at(spacing.map_or(quantiser.into(), |[first, stride]| first + quantiser * stride));
            body.if_else(
                value(quantiser).is_missing(),
                |body| body.set(place.clone(), cx.read(TableName::BinOfMissing, quantiser)),
                |body| body.set(place.clone(), known_bin(quantiser)),
            );
        });
    };
    if numeric_count > 0 {
        let passed = search_edges(cx, body, value);
        write_bins(body, 0, numeric_count, &|quantiser| passed.at(quantiser).to(cx.bin_type()));
    }
    if numeric_count < quantisers.len() {
        write_bins(body, numeric_count, quantisers.len(), &|quantiser| {
            cx.read(
                TableName::BinOfCategory,
                cx.read(TableName::EdgeStart, quantiser) + value(quantiser).to(Scalar::Index),
            )
        });
    }
}

/// A new array with the number of edges that each quantiser's value passes.
fn search_edges(cx: &Lowering, body: &mut Body, value: impl Fn(Var) -> Expr) -> Var {
    let levels = cx.bins().quantisers[0].search_levels();
    let passed = body.create("passed", Type::Array(Scalar::Index, Constant::Quantisers));
    if levels == 0 {
        return passed;
    }
    body.comment("A binary search for all quantisers at once, so that none waits for its own last step.");
    let reach = body.let_mut("reach", (1 << levels) - 1);
    body.for_("round", 0, levels, |body, round| {
        let level = body.let_("level", index(levels - 1) - round);
        body.set(reach, reach >> 1);
        body.for_("quantiser", 0, cx.read(TableName::QuantisersAtLevel, level), |body, quantiser| {
            let edge =
                cx.read(TableName::BinEdge, cx.read(TableName::EdgeStart, quantiser) + passed.at(quantiser) + reach);
            let passes = match cx.plan.comparison {
                Comparison::AtMost => Expr::OneIfAbove([value(quantiser), edge].into()),
                Comparison::Below => index(1) - Expr::OneIfAbove([edge, value(quantiser)].into()),
            };
            let passes = body.let_("passes", passes);
            body.add(passed.at(quantiser), passes << level);
        });
    });
    passed
}

pub(super) fn add_trees(cx: &Lowering, body: &mut Body, x: Var, sums: Sums) {
    let bins = body.reserve("bins", Type::Array(cx.bin_type(), Constant::Quantisers));
    let mut arguments = vec![x.into(), bins.borrow_mut()];
    if cx.plan.has_rows_of_bins() {
        arguments.extend([index(0), index(1)]);
    }
    body.call(Routine::Quantise, arguments);
    let places = body.reserve("places", Type::Array(Scalar::Index, Constant::Window));
    let first = body.let_mut("first", 0);
    // Through memory, each addition would wait several times as long for the last.
    let only_sum = sums.only_one(cx).map(|place| (body.let_mut("total", place.clone()), place));
    body.while_(first.below(Constant::Trees), |body| {
        let count = body.let_mut("count", 0);
        body.while_(count.below(Constant::Window).and((first + count).below(Constant::Trees)), |body| {
            body.call(Routine::WalkTrees, [bins.borrow(), places.borrow_mut(), count.into(), first + count]);
            body.add(count, Constant::Lanes);
        });
        finish_longer_paths(cx, body, Routine::FinishTrees, [bins, places], count);
        body.comment("Leaves are added in the trees' own order, since a sum of floats depends on it.");
        let end = body.let_mut("end", first + count);
        body.if_(end.above(Constant::Trees), |body| body.set(end, Constant::Trees));
        body.for_("tree", first, end, |body, tree| {
            let leaf = body.let_("leaf", cx.read(TableName::WalkLeaf, places.at(cx.read(TableName::TreeLane, tree))));
            match only_sum {
                Some((total, _)) => body.add(total, cx.read(TableName::LeafValue, leaf)),
                None => sums.add_leaf(cx, body, leaf.into(), None, tree.into()),
            }
        });
        body.set(first, end);
    });
    if let Some((total, place)) = only_sum {
        body.set(place, total);
    }
}

pub(super) fn walk_trees(cx: &Lowering, body: &mut Body) {
    body.doc("Takes one row through a few trees in step, with no branch to mispredict.");
    let bins = looked_at(cx, body);
    let places = body.output("places", Type::Slice(Scalar::Index));
    let place = body.parameter("place", Scalar::Index);
    let turn = body.parameter("turn", Scalar::Index);
    let steps = body.let_("steps", cx.read(TableName::LaneSteps, turn >> LANES.ilog2() as usize));
    in_step(body, [bins, places, place], steps.into(), |lane| {
        [cx.read(TableName::LaneRoot, turn.plus(lane)), index(0)]
    });
}

//! Quantising one row, and its walk through a binned ensemble.

use super::lanes::{finish_longer_paths, in_step, looked_at};
use super::leaves::Sums;
use super::lookups::write_keys;
use super::walks::gathered;
use crate::layout::LANES;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, TableName, Type, Var, index};
use crate::lower::lowering::Lowering;
use crate::passes::Comparison;

pub(super) fn quantise(cx: &Lowering, body: &mut Body) {
    body.doc("Turns the tested values of `x` into bins. A number's bin is how many bin edges it has passed.");
    let numeric_count = cx.bins().numeric_count();
    let first_lookup = cx.bins().first_lookup();
    let x = body.parameter("x", Type::Features);
    // Where the trees test only lookups of categories, a row has no other bins.
    let bins = (first_lookup > 0).then(|| body.output("bins", Type::Slice(cx.bin_type())));
    let keys = cx.has_lookups().then(|| body.output("keys", Type::Slice(Scalar::F64)));
    let spacing =
        cx.plan.has_rows_of_bins().then(|| ["first", "stride"].map(|name| body.parameter(name, Scalar::Index)));
    let spaced = |place: Var| spacing.map_or(place.into(), |[first, stride]| first + place * stride);
    let values = gathered(cx, body, x);
    if let Some(keys) = keys {
        write_keys(cx, body, values, |combination| keys.at(spaced(combination)));
    }
    let Some(bins) = bins else { return };
    let value = |quantiser: Var| values.at(cx.read(TableName::QuantiserSlot, quantiser));
    let write_bins = |body: &mut Body, from: usize, to: usize, known_bin: &dyn Fn(Var) -> Expr| {
        body.for_("quantiser", from, to, |body, quantiser| {
            let place = bins.at(spaced(quantiser));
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
    if numeric_count < first_lookup {
        write_bins(body, numeric_count, first_lookup, &|quantiser| {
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
    let passed = body.create("passed", Type::Array(Scalar::Index, Constant::Searches));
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

/// Quantises `x`. Where the arrays hold several rows, `spacing` is this row's first place and the stride.
pub(super) fn quantise_into(cx: &Lowering, body: &mut Body, x: Expr, bins: Var, keys: Option<Var>, spacing: [Expr; 2]) {
    let mut arguments = vec![x];
    if cx.bins().first_lookup() > 0 {
        arguments.push(bins.borrow_mut());
    }
    arguments.extend(keys.map(Var::borrow_mut));
    if cx.plan.has_rows_of_bins() {
        arguments.extend(spacing);
    }
    body.call(Routine::Quantise, arguments);
}

/// A new array with the bins of `x`.
pub(super) fn bins_of(cx: &Lowering, body: &mut Body, x: Expr) -> Var {
    let bins = body.reserve("bins", Type::Array(cx.bin_type(), Constant::Quantisers));
    let keys = cx.has_lookups().then(|| body.reserve("keys", Type::Array(Scalar::F64, Constant::Combinations)));
    quantise_into(cx, body, x, bins, keys, [index(0), index(1)]);
    if let Some(keys) = keys {
        body.call(Routine::LookUp, [keys.borrow(), bins.borrow_mut()]);
    }
    bins
}

/// 1 where `bin` takes the second branch of the test at `place` in the tables `mask` and `bound`, and otherwise 0.
pub(super) fn outcome(cx: &Lowering, bin: Expr, [mask, bound]: [TableName; 2], place: Var) -> Expr {
    let masked = if cx.tables.tests_categories() { bin & cx.read(mask, place) } else { bin };
    Expr::OneIfAbove([masked, cx.read(bound, place)].into())
}

pub(super) fn add_symmetric_trees(cx: &Lowering, body: &mut Body, x: Var, sums: Sums) {
    let bins = bins_of(cx, body, x.into());
    body.for_("tree", 0, Constant::Trees, |body, tree| {
        let leaf = body.let_mut("leaf", 0);
        let end = body.let_("end", cx.read(TableName::SweepStart, tree + 1) - 1);
        body.for_("level", cx.read(TableName::SweepStart, tree), end, |body, level| {
            let bin = bins.at(cx.read(TableName::SweepQuantiser, level));
            body.set(leaf, leaf + leaf + outcome(cx, bin, [TableName::SweepMask, TableName::SweepBound], level));
        });
        sums.add_leaf(cx, body, cx.read(TableName::SweepLeaves, tree) + leaf, None, tree.into());
    });
}

pub(super) fn add_trees(cx: &Lowering, body: &mut Body, x: Var, sums: Sums) {
    let bins = bins_of(cx, body, x.into());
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

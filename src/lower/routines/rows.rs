//! From a row of doubles to the features.

use crate::data::Unlisted;
use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Statement, Type, Var, call, index, real};
use crate::lower::lowering::Lowering;
use crate::math::power_of_ten;

/// Sets each of `features` in `x`. The values may use `shared`.
pub(super) fn set_fields(cx: &mut Lowering, body: &mut Body, x: Var, shared: &[Var], features: Vec<(usize, Expr)>) {
    if features.len() <= cx.target.most_assignments {
        for (feature, value) in features {
            body.set(cx.field(x, feature), value);
        }
        return;
    }
    let set = |(feature, value)| vec![Statement::Assign(cx.field(x, feature), None, value)].into();
    let assignments = features.into_iter().map(set).collect();
    cx.in_pieces(body, Routine::Statements, &[&[x], shared].concat(), assignments, cx.target.most_assignments);
}

pub(super) fn from_row(cx: &mut Lowering, body: &mut Body) {
    body.doc(
        "Makes the features from values in field order: a number in the table's units, a category's index, or NaN.",
    );
    let out = cx.target.has_out_parameters.then(|| body.output("out", Type::Features));
    let row = body.parameter("row", Type::Array(Scalar::F64, Constant::FeatureCount));
    if !cx.target.has_sized_arrays && out.is_none() {
        body.push(Statement::RequireEqual(
            Box::new([Expr::Length(row), Constant::FeatureCount.into()]),
            "a row needs one value per feature",
        ));
    }
    let x = out.unwrap_or_else(|| body.create("x", Type::Features));
    let values = (0..cx.model.inputs.len()).map(|feature| (feature, field_value(cx, row, feature))).collect();
    set_fields(cx, body, x, &[row], values);
    if out.is_none() {
        body.ret(x);
    }
}

/// The routines take the row and a place in it, since C must look for NaN in memory.
fn field_value(cx: &Lowering, row: Var, feature: usize) -> Expr {
    let input = &cx.model.inputs[feature];
    if let Some(categories) = cx.model.schema.features[feature].categories() {
        let routine = if input.unlisted == Unlisted::OtherCode { Routine::IndexOrLast } else { Routine::Index };
        let category = call(routine, [row.into(), index(feature), index(categories.len())], Scalar::Index);
        Expr::CategoryAt(feature, category.into())
    } else if cx.number.is_float() {
        row.at(feature).to(cx.number)
    } else {
        call(Routine::Rounded, [row.into(), index(feature), real(power_of_ten(input.exponent))], cx.number)
    }
}

/// For a language whose constructor cannot set so many fields itself.
pub(super) fn clear(cx: &mut Lowering, body: &mut Body) {
    let x = body.output("x", Type::Features);
    let numbers = cx.model.schema.features.iter().enumerate().filter(|(_, attribute)| !attribute.is_nominal());
    let values = numbers.map(|(feature, _)| (feature, cx.missing_number())).collect();
    set_fields(cx, body, x, &[], values);
}

pub(super) fn category_index(body: &mut Body) {
    body.doc("Gives the value if it is the index of one of `count` categories, else `count`.");
    let row = body.parameter("row", Type::Slice(Scalar::F64));
    let at = body.parameter("at", Scalar::Index);
    let count = body.parameter("count", Scalar::Index);
    body.if_(
        row.at(at).is_missing().or(row.at(at).below(0.0)).or(row.at(at).at_least(count.to(Scalar::F64))),
        |body| body.ret(count),
    );
    let whole = body.let_("whole", row.at(at).to(Scalar::Index));
    body.if_(row.at(at).above(whole.to(Scalar::F64)), |body| body.ret(count));
    body.ret(whole);
}

pub(super) fn category_index_or_last(body: &mut Body) {
    body.doc(
        "Gives the index of a code, without its fraction. The last of `count` categories stands for every other code.",
    );
    let row = body.parameter("row", Type::Slice(Scalar::F64));
    let at = body.parameter("at", Scalar::Index);
    let count = body.parameter("count", Scalar::Index);
    body.if_(row.at(at).is_missing(), |body| body.ret(count));
    body.if_(row.at(at).below(0.0).or(row.at(at).at_least(count.to(Scalar::F64))), |body| body.ret(count - 1));
    body.ret(row.at(at).to(Scalar::Index));
}

pub(super) fn rounded(cx: &Lowering, body: &mut Body) {
    body.doc("Gives the nearest integer to the scaled value, saturating short of the missing one.");
    let row = body.parameter("row", Type::Slice(Scalar::F64));
    let at = body.parameter("at", Scalar::Index);
    let scale = body.parameter("scale", Scalar::F64);
    body.if_(row.at(at).is_missing(), |body| body.ret(cx.missing_number()));
    let sign = body.let_mut("sign", Expr::Number(1.0, Scalar::I32));
    body.if_(row.at(at).below(0.0), |body| body.set(sign, -1.0));
    let size = body.let_rounded("size", sign.to(Scalar::F64) * row.at(at) * scale);
    let nearest = body.let_mut("nearest", Expr::Number(cx.number.largest(), Scalar::I32));
    body.if_(size.below(cx.number.largest()), |body| {
        body.set(nearest, size.to(Scalar::I32));
        body.if_(size.at_least(nearest.to(Scalar::F64) + 0.5), |body| body.add(nearest, 1.0));
    });
    body.ret((sign * nearest).to(cx.number));
}

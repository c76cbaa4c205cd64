//! From a row of doubles to the features.

use crate::lower::ir::{Body, Constant, Expr, Routine, Scalar, Statement, Type, Var, call, index, real};
use crate::lower::lowering::Lowering;
use crate::model::power_of_ten;

/// Sets each of `features` in `x`. The values may use `shared`.
pub(super) fn set_fields(l: &mut Lowering, f: &mut Body, x: Var, shared: &[Var], features: Vec<(usize, Expr)>) {
    if features.len() <= l.target.most_assignments {
        return features.into_iter().for_each(|(feature, value)| f.set(l.field(x, feature), value));
    }
    let set = |(feature, value)| (1, vec![Statement::Assign(l.field(x, feature), None, value)]);
    let assignments = features.into_iter().map(set).collect();
    l.in_pieces(f, Routine::Statements, &[&[x], shared].concat(), assignments, l.target.most_assignments);
}

pub(super) fn from_row(l: &mut Lowering, f: &mut Body) {
    f.doc("From values in field order: a number in the table's units, a label's index, or NaN.");
    let out = l.target.has_out_parameters.then(|| f.output("out", Type::Features));
    let row = f.parameter("row", Type::Array(Scalar::F64, Constant::FeatureCount));
    if !l.target.has_sized_arrays && out.is_none() {
        f.push(Statement::RequireEqual(
            Box::new([Expr::Length(row), Constant::FeatureCount.into()]),
            "a row needs one value per feature",
        ));
    }
    let x = out.unwrap_or_else(|| f.create("x", Type::Features));
    // The routines take the row and a place in it, since C must look for NaN in memory.
    let value = |(feature, attribute): (usize, &crate::data::Attribute)| match attribute.labels() {
        Some(labels) => Expr::FeatureLabelAt(
            feature,
            call(
                if l.model.numbers.has_other_label(feature) { Routine::IndexOrLast } else { Routine::Index },
                [row.into(), index(feature), index(labels.len())],
                Scalar::Index,
            )
            .into(),
        ),
        None if l.number.is_float() => row.at(feature).to(l.number),
        None => call(
            Routine::Rounded,
            [row.into(), index(feature), real(power_of_ten(l.model.numbers.exponent(feature)))],
            l.number,
        ),
    };
    let values = l.model.schema.features.iter().enumerate().map(value).enumerate().collect();
    set_fields(l, f, x, &[row], values);
    if out.is_none() {
        f.give(x);
    }
}

/// For a language whose constructor cannot set so many fields itself.
pub(super) fn clear(l: &mut Lowering, f: &mut Body) {
    let x = f.output("x", Type::Features);
    let numbers = l.model.schema.features.iter().enumerate().filter(|(_, attribute)| !attribute.is_nominal());
    let values = numbers.map(|(feature, _)| (feature, l.missing_number())).collect();
    set_fields(l, f, x, &[], values);
}

pub(super) fn label_index(f: &mut Body) {
    f.doc("The value if it is the index of one of `count` labels, else `count`.");
    let row = f.parameter("row", Type::Slice(Scalar::F64));
    let at = f.parameter("at", Scalar::Index);
    let count = f.parameter("count", Scalar::Index);
    f.when(row.at(at).is_missing().or(row.at(at).below(0.0)).or(row.at(at).at_least(count.to(Scalar::F64))), |f| {
        f.give(count)
    });
    let whole = f.fixed("whole", row.at(at).to(Scalar::Index));
    f.when(row.at(at).above(whole.to(Scalar::F64)), |f| f.give(count));
    f.give(whole);
}

pub(super) fn label_index_or_last(f: &mut Body) {
    f.doc("The index of a code, without its fraction. The last of `count` labels stands for every other code.");
    let row = f.parameter("row", Type::Slice(Scalar::F64));
    let at = f.parameter("at", Scalar::Index);
    let count = f.parameter("count", Scalar::Index);
    f.when(row.at(at).is_missing(), |f| f.give(count));
    f.when(row.at(at).below(0.0).or(row.at(at).at_least(count.to(Scalar::F64))), |f| f.give(count - 1));
    f.give(row.at(at).to(Scalar::Index));
}

pub(super) fn rounded(l: &Lowering, f: &mut Body) {
    f.doc("The nearest integer to the scaled value, saturating short of the missing one.");
    let row = f.parameter("row", Type::Slice(Scalar::F64));
    let at = f.parameter("at", Scalar::Index);
    let scale = f.parameter("scale", Scalar::F64);
    f.when(row.at(at).is_missing(), |f| f.give(l.missing_number()));
    let sign = f.mutable("sign", Expr::Number(1.0, Scalar::I32));
    f.when(row.at(at).below(0.0), |f| f.set(sign, -1.0));
    let size = f.stored("size", sign.to(Scalar::F64) * row.at(at) * scale);
    let nearest = f.mutable("nearest", Expr::Number(l.number.largest(), Scalar::I32));
    f.when(size.below(l.number.largest()), |f| {
        f.set(nearest, size.to(Scalar::I32));
        f.when(size.at_least(nearest.to(Scalar::F64) + 0.5), |f| f.add(nearest, 1.0));
    });
    f.give((sign * nearest).to(l.number));
}

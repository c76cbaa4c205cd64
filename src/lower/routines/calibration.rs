//! From the scores to calibrated probabilities.

use super::score_lists::ScoreArray;
use crate::lower::ir::{Body, Constant, Routine, Scalar, TableName, Type, call, real};
use crate::lower::lowering::Lowering;
use crate::model::Segment;

pub(super) fn calibrate(cx: &Lowering, body: &mut Body) {
    let output = &cx.model.output;
    let calibration = output.calibration.as_ref().expect("only a calibrated model calls it");
    body.doc("Turns `out` from zeros into the mean of each member's calibrated probabilities.");
    let scores = body.parameter("scores", Type::Slice(cx.score));
    let out = body.output("out", Type::Slice(Scalar::F64));
    let shares = body.reserve("shares", Type::Array(Scalar::F64, Constant::MemberScores));
    body.for_("member", 0, calibration.members, |body, member| {
        let first = body.let_("first", member * Constant::MemberScores);
        let mut list =
            ScoreArray::copying(cx, body, (shares, Constant::MemberScores), |score| scores.at(first + score));
        calibration.apply(&output.links, &mut list, |list| {
            list.body.for_("score", 0, Constant::MemberScores, |body, score| {
                body.set(shares.at(score), call(Routine::CurveAt, [first + score, shares.at(score)], Scalar::F64))
            })
        });
        if calibration.scores_per_member() == 1 {
            body.add(out.at(0), real(1.0) - shares.at(0));
            body.add(out.at(1), shares.at(0));
        } else {
            body.for_("label", 0, Constant::LabelCount, |body, label| body.add(out.at(label), shares.at(label)));
        }
    });
    if calibration.members > 1 {
        body.for_("label", 0, Constant::LabelCount, |body, label| {
            body.divide(out.at(label), calibration.members as f64)
        });
    }
}

pub(super) fn curve_at(cx: &Lowering, body: &mut Body) {
    body.doc("Gives the value of a calibration curve, from the last of its segments that starts at or below `score`.");
    let curve = body.parameter("curve", Scalar::Index);
    let score = body.parameter("score", Scalar::F64);
    let low = body.let_mut("low", cx.read(TableName::FirstSegment, curve));
    let high = body.let_mut("high", cx.read(TableName::FirstSegment, curve + 1));
    body.while_((low + 1).below(high), |body| {
        let middle = body.let_("middle", (low + high) >> 1);
        let is_past = score.at_least(cx.read(TableName::SegmentStart, middle));
        body.if_else(is_past, |body| body.set(low, middle), |body| body.set(high, middle));
    });
    let segment = Segment {
        start: cx.read(TableName::SegmentStart, low),
        height: cx.read(TableName::SegmentHeight, low),
        slope: cx.read(TableName::SegmentSlope, low),
    };
    body.ret(segment.at(cx, score.into()));
}

//! Every function of generated code, written once.

mod answers;
mod batch;
mod batch_blocks;
mod batch_lanes;
mod bins;
mod calibration;
mod cells;
mod lanes;
mod leaves;
mod lookups;
mod math;
mod packed;
mod packed_keys;
mod rows;
mod score_lists;
mod scores;
mod self_test;
mod shap;
mod walks;

use rustc_hash::FxHashSet;

use super::ir::{Body, Expr, Function, Routine};
use super::lowering::Lowering;
use crate::error::Result;
use lookups::RowCount;

/// Writes the routines that callers get, and whatever those call. The deciding function comes first, then the other
/// public ones, then the pieces that were cut off, then the rest.
pub(super) fn write_all(lowering: &mut Lowering) -> Result<Vec<Function>> {
    let mut wanted = entry_points(lowering);
    let mut known: FxHashSet<_> = wanted.iter().copied().collect();
    let mut functions = Vec::new();
    let mut next = 0;
    while let Some(&routine) = wanted.get(next) {
        next += 1;
        let first_new = functions.len();
        functions.push(write(lowering, routine)?);
        functions.append(&mut lowering.pieces);
        for function in &functions[first_new..] {
            function.visit_expressions(|expression| {
                if let Expr::Call(callee, ..) = *expression
                    && callee.piece().is_none()
                    && !callee.is_native()
                    && known.insert(callee)
                {
                    wanted.push(callee);
                }
            });
        }
    }
    functions
        .sort_by_key(|Function { routine, .. }| (!routine.is_public(), routine.piece().is_none(), routine.piece()));
    Ok(functions)
}

/// The routines that callers or a back end's own declarations call, the deciding one first.
fn entry_points(lowering: &Lowering) -> Vec<Routine> {
    let Lowering { model, options, target, plan, .. } = lowering;
    let is_full = !options.minimal;
    let has_labels = !model.predicts_value();
    // Only a model from a table can replace a class that Weka wrote.
    let has_wekas_call = has_labels && model.origin.rows > 0 && target.cell_function_size.is_some();
    let wanted = [
        (lowering.deciding_routine(), true),
        (Routine::Probabilities, is_full && has_labels),
        (Routine::Scores, is_full && lowering.shows_scores()),
        (Routine::Explain, options.explain),
        (Routine::ClassifyCells, is_full && has_wekas_call),
        (if has_labels { Routine::ClassifyBatch } else { Routine::PredictBatch }, plan.batch.is_some()),
        (Routine::ProbabilitiesBatch, has_labels && plan.batch.is_some()),
        (Routine::ShapValues, options.shap),
        (Routine::ShapValuesBatch, options.shap && plan.batch.is_some()),
        (Routine::SelfTest, options.self_test.is_some()),
        (Routine::FromRow, is_full),
        (Routine::Clear, model.schema.features.len() > target.most_assignments),
    ];
    wanted.into_iter().filter(|&(_, is_wanted)| is_wanted).map(|(routine, _)| routine).collect()
}

fn write(lowering: &mut Lowering, routine: Routine) -> Result<Function> {
    let mut function = Body::default();
    let body = &mut function;
    match routine {
        Routine::Classify | Routine::Predict => answers::decide(lowering, body),
        Routine::MostProbable | Routine::BlendedValue => answers::after_blending(lowering, body),
        Routine::Probabilities => answers::probabilities(lowering, body),
        Routine::Scores => answers::scores(lowering, body),
        Routine::Explain => answers::explain(lowering, body),
        Routine::AddTrees => scores::add_trees(lowering, body),
        Routine::AddLeaf => leaves::add_leaf(lowering, body),
        Routine::Blend => walks::blend(lowering, body),
        Routine::Leaf => walks::leaf(lowering, body),
        Routine::Branch => walks::branch(lowering, body),
        Routine::Tested => walks::tested(lowering, body),
        Routine::Abs => math::abs(body),
        Routine::Clamp => math::clamp(body),
        Routine::Ln => math::ln(body),
        Routine::Calibrate => calibration::calibrate(lowering, body),
        Routine::CurveAt => calibration::curve_at(lowering, body),
        Routine::Ln1p => math::ln_1p(body),
        Routine::OneIfPositive => math::one_if_positive(body),
        Routine::Exponential => math::exponential(body),
        Routine::FromRow => rows::from_row(lowering, body),
        Routine::Clear => rows::clear(lowering, body),
        Routine::Index => rows::category_index(body),
        Routine::IndexOrLast => rows::category_index_or_last(body),
        Routine::Rounded => rows::rounded(lowering, body),
        Routine::ClassifyBatch | Routine::PredictBatch => batch::answers(lowering, body),
        Routine::ProbabilitiesBatch => batch::probabilities(lowering, body),
        Routine::WriteProbabilities => answers::write_probabilities(lowering, body),
        Routine::ShapValues => shap::shap_values(lowering, body),
        Routine::ShapValuesBatch => shap::shap_values_batch(lowering, body),
        Routine::AddShapOfRow => shap::add_of_row(lowering, body),
        Routine::AddShapOfBlock => shap::add_of_block(lowering, body),
        Routine::Quantise => bins::quantise(lowering, body),
        Routine::LookUp => lookups::look_up(lowering, body, RowCount::One),
        Routine::LookUpBlock => lookups::look_up(lowering, body, RowCount::Block),
        Routine::WalkTrees => bins::walk_trees(lowering, body),
        Routine::WalkRows => lanes::walk_rows(lowering, body),
        Routine::WalkStep => lanes::step(lowering, body),
        Routine::FinishRows | Routine::FinishTrees => lanes::finish(lowering, body, routine == Routine::FinishRows),
        Routine::AddTreeToBlock => batch_blocks::add_tree(lowering, body),
        Routine::AnswerOfScores => batch_blocks::answer_of_scores(lowering, body),
        Routine::HasMissing => batch_lanes::has_missing(lowering, body),
        Routine::SelfTest => self_test::self_test(lowering, body)?,
        Routine::ClassifyCells => cells::classify_cells(lowering, body),
        Routine::ClassifyAllCells => cells::classify_all(lowering, body),
        Routine::TestsUndeclared => cells::tests_undeclared(lowering, body),
        Routine::PackedBits => packed::read_bits(lowering, body),
        Routine::PackedPasses => packed::passes(lowering, body),
        Routine::PackedKey => packed_keys::float_key(lowering, body),
        Routine::PackedWindowKey => packed_keys::window_key(lowering, body),
        Routine::Cell
        | Routine::PackedField
        | Routine::PackedDouble
        | Routine::PackedValue
        | Routine::Subtree(_)
        | Routine::Trees(_)
        | Routine::Statements(_) => {
            unreachable!("a back end has {routine:?}, or it was cut off another function")
        }
    }
    Ok(function.finish(routine))
}

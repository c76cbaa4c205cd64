//! Every function of generated code, written once.

mod answers;
mod batch;
mod batch_sums;
mod batch_table;
mod cells;
mod lanes;
mod leaves;
mod links;
mod packed;
mod ranks;
mod rows;
mod self_test;
mod sums;
mod walks;

use super::ir::{Body, Function, Routine};
use super::lowering::Lowering;
use crate::error::Result;

/// The routines that callers get, the deciding one first.
pub(super) fn public(lowering: &Lowering) -> Vec<Routine> {
    let options = lowering.options;
    let predicts_value = lowering.model.predicts_value();
    let is_full = !options.minimal;
    let wanted = [
        (lowering.deciding_routine(), true),
        (Routine::Probabilities, is_full && !predicts_value),
        (Routine::Scores, is_full && lowering.shows_scores()),
        (Routine::Explain, options.explain),
        (Routine::ClassifyCells, is_full && !predicts_value && lowering.target.cell_function_size.is_some()),
        (if predicts_value { Routine::PredictBatch } else { Routine::ClassifyBatch }, options.batch),
        (Routine::SelfTest, options.self_test.is_some()),
        (Routine::FromRow, is_full),
        (Routine::Clear, lowering.model.schema.features.len() > lowering.target.most_assignments),
    ];
    wanted.into_iter().filter_map(|(routine, is_wanted)| is_wanted.then_some(routine)).collect()
}

pub(super) fn write(lowering: &mut Lowering, routine: Routine) -> Result<Function> {
    let mut body = Body::default();
    let f = &mut body;
    let rank_plan = lowering.rank_plan;
    let plan = || rank_plan.expect("only a ranked model calls it");
    match routine {
        Routine::Classify | Routine::Predict => answers::decide(lowering, f),
        Routine::MostProbable | Routine::BlendedValue => answers::after_blending(lowering, f),
        Routine::Probabilities => answers::probabilities(lowering, f),
        Routine::Scores => answers::scores(lowering, f),
        Routine::Explain => answers::explain(lowering, f),
        Routine::AddTrees => sums::add_trees(lowering, f),
        Routine::AddLeaf => leaves::add_leaf(lowering, f),
        Routine::Blend => walks::blend(lowering, f),
        Routine::Leaf => walks::leaf(lowering, f),
        Routine::Branch => walks::branch(lowering, f),
        Routine::Tested => walks::tested(lowering, f),
        Routine::ApplyLink => links::apply_link(lowering, f),
        Routine::Exponential => links::exponential(f),
        Routine::FromRow => rows::from_row(lowering, f),
        Routine::Clear => rows::clear(lowering, f),
        Routine::Index => rows::label_index(f),
        Routine::IndexOrLast => rows::label_index_or_last(f),
        Routine::Rounded => rows::rounded(lowering, f),
        Routine::ClassifyBatch | Routine::PredictBatch => batch::batch(lowering, f),
        Routine::RankRow => ranks::rank_row(lowering, f, plan()),
        Routine::WalkTrees => ranks::walk_trees(lowering, f),
        Routine::WalkRows => lanes::walk_rows(lowering, f),
        Routine::WalkStep => lanes::step(lowering, f),
        Routine::FinishRows | Routine::FinishTrees => lanes::finish(lowering, f, routine == Routine::FinishRows),
        Routine::AddTreeToBlock => batch_sums::add_tree(lowering, f, plan()),
        Routine::AnswerOfScores => batch_sums::answer_of_scores(lowering, f),
        Routine::HasGap => batch::has_gap(lowering, f),
        Routine::SelfTest => self_test::self_test(lowering, f)?,
        Routine::ClassifyCells => cells::classify_cells(lowering, f),
        Routine::ClassifyAllCells => cells::classify_all(lowering, f),
        Routine::TestsUndeclared => cells::tests_undeclared(lowering, f),
        Routine::PackedBits => packed::read_bits(lowering, f),
        Routine::PackedPasses => packed::passes(lowering.packing.as_ref().expect("only a packed model calls it"), f),
        Routine::Cell
        | Routine::PackedKey
        | Routine::PackedValue
        | Routine::Subtree(_)
        | Routine::Trees(_)
        | Routine::Statements(_) => {
            unreachable!("a back end has {routine:?}, or it was cut off another function")
        }
    }
    Ok(body.finish(routine))
}

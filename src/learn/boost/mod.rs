//! Gradient boosting: small trees, each of which corrects what the ones before it got wrong.
//!
//! A constant of this module that gives no reason for its value has no recorded derivation. The defaults were chosen
//! by trial, with the tables in view on which `docs/benchmarks.md` compares `boost` with other libraries.

mod booster;
mod early_stopping;
mod loss;
mod newton;
mod settings;
mod size_penalised;
mod size_penalty;
mod stochastic;
#[cfg(test)]
mod tests;

use super::binned::{Binned, Cuts};
use super::context::FitContext;
use super::learned::{Finding, Learned};
use super::size_limit::SizeLimit;
use super::standardised::tidied;
use crate::data::limits;
use crate::error::Result;
use crate::model::Node;
use booster::{BoostedTree, Booster};
use early_stopping::best_rounds;
pub(super) use loss::Loss;
pub(super) use settings::BoostSettings;
pub(super) use size_penalised::{PenalisedParameters, SizePenalisedBooster};

/// Bins of fewer rows would only fit noise.
const ROWS_PER_BIN: usize = 4;
/// Even the smallest table may have this many cuts.
const FEWEST_CUTS: usize = 32;

pub(super) fn learn(context: &FitContext, settings: &BoostSettings) -> Result<Learned> {
    let table = context.table;
    let binned = Binned::evenly(table, (table.row_count() / ROWS_PER_BIN).clamp(FEWEST_CUTS, Cuts::MOST));
    let loss = Loss::new(table);
    let parameters = settings.parameters(table);
    let progress = if settings.rounds.is_some() { context.progress } else { context.progress.part(2) };
    let rounds = settings.rounds.unwrap_or_else(|| best_rounds(context, &binned, &loss, parameters, progress));
    let limit = SizeLimit { rounds, trees_per_round: loss.score_count(), most_leaves: parameters.limits.leaves };
    let mut booster = Booster::new(&binned, &loss, parameters, table.all_rows(), Vec::new());
    let deviation = loss.standardised.deviation;
    let in_units = |score: f32| tidied(f64::from(score) * deviation, deviation);
    let base: Vec<_> =
        booster.base.iter().map(|&base| tidied(in_units(base) + loss.standardised.mean, deviation)).collect();
    let mut model = loss.model(&base, Vec::new());
    let mut nodes = 0;
    for round in 0..rounds {
        let trees = stochastic::round(&mut booster, &context.resampling.random().fork(round));
        nodes += trees.iter().map(|boosted| boosted.tree.len()).sum::<usize>();
        if settings.rounds.is_some() {
            limit.check(nodes, round + 1, context.is_for_code)?;
        } else if round > 0 && nodes > limits::NODES_IN_CODE.most {
            break;
        }
        for (score, BoostedTree { tree, values, .. }) in trees.into_iter().enumerate() {
            let leaf = |node: usize| (Node::scalar(in_units(values[node])), tree.rows(node).len() as f64);
            model.ensemble.trees.push(tree.to_tree(&binned, context.inputs, leaf).adding_to(loss.model_score(score)));
            model.needs_f64 |= tree.needs_f64(&binned.features);
        }
        progress.advance(1.0 / rounds as f64);
    }
    if settings.rounds.is_none() {
        model.finding = Some(Finding::Rounds(model.ensemble.trees.len() / loss.score_count()));
    }
    Ok(model)
}

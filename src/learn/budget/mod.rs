//! The most accurate model within a budget of bytes, of whatever kind does best on held-out rows.
//!
//! A constant of this module that gives no reason for its value has no recorded derivation. The search as a whole
//! was tuned by trial on the twelve tables that `docs/benchmarks.md` uses for `--max-bytes`.

mod candidates;
mod contest;
mod held_out_score;
mod round_thresholds;
mod settings;

use std::collections::BTreeSet;

use super::context::FitContext;
use super::learned::Learned;
use crate::data::Table;
use crate::error::{Error, Result, counted};
use crate::math::{from_ordered_key, ordered_key};
use crate::model::Model;
use candidates::{CandidateTrainer, ModelKind, SizedModel};
pub(super) use settings::BudgetSettings;

/// About the bytes that the code takes on a Cortex-M0, which no model gets back by being smaller.
const CODE_BYTES: usize = 320;
/// The search doubles the model's size up to the budget, from about this many bytes.
const LEAST_MODEL_BYTES: usize = 48;
/// The share of the progress bar that the contest takes. Training the winner takes the rest.
const CONTEST_PROGRESS: f64 = 0.8;

/// The rising budgets that the search tries, up to `most`.
fn budgets_up_to(most: usize) -> Vec<usize> {
    let mut budgets = vec![most];
    let mut budget = most;
    while budget > CODE_BYTES + 2 * LEAST_MODEL_BYTES {
        budget = CODE_BYTES + (budget - CODE_BYTES) / 2;
        budgets.push(budget);
    }
    budgets.reverse();
    budgets
}

/// Whether a training row would pass some test in another way if it were held in 32 bits.
fn differs_in_f32(model: &Model, table: &Table) -> bool {
    let tests = model.splits().filter_map(|split| Some((split.feature, split.test.threshold().map(ordered_key)?)));
    tests.collect::<BTreeSet<_>>().into_iter().any(|(feature, key)| {
        let threshold = from_ordered_key(key);
        let values = table.columns[feature].parts().1;
        values.iter().any(|&value| (value <= threshold) != (value as f32 <= threshold as f32))
    })
}

pub(super) fn learn(context: &FitContext, settings: &BudgetSettings) -> Result<Learned> {
    let most = settings.max_bytes;
    let budgets = budgets_up_to(most);
    let trainer = CandidateTrainer::new(context, settings.size, context.table);
    let too_small = || {
        let error = Error::usage(format!("no packed model of this table fits in {}", counted(most, "byte")));
        error.help(format!(
            "the least is {}, most of it the code that unpacks the model. A few nested tests may take less: \
             in place of `--max-bytes`, try `--max-leaves 4` with `--number i32` and `--missing heaviest`",
            counted(trainer.least_bytes(), "byte")
        ))
    };
    if most < trainer.least_bytes() {
        return Err(too_small());
    }
    let final_model = |kind: ModelKind, budgets: &[usize]| {
        let mut last = None;
        trainer.for_each_budget(kind, budgets, |sized| {
            last = sized;
            true
        })?;
        Ok::<_, Error>(last)
    };
    let ranked = contest::ranking(context, settings.size, &budgets)?;
    let ranked = ranked.iter().map(|entry| (entry.kind, entry.budget_index, Some(entry.finding())));
    // A table may be too small to hold any row out.
    let untried = ModelKind::quick(!context.table.schema.class.is_nominal())
        .into_iter()
        .map(|kind| (kind, budgets.len() - 1, None));
    for (kind, budget_index, finding) in ranked.chain(untried) {
        if let Some(SizedModel { model, .. }) = final_model(kind, &budgets[..=budget_index])? {
            context.progress.advance(1.0 - CONTEST_PROGRESS);
            let needs_f64 = differs_in_f32(&model, context.table);
            return Ok(Learned { needs_f64, finding, ..Learned::new((*model.ensemble).clone(), model.output.clone()) });
        }
    }
    Err(too_small())
}

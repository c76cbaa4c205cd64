//! The most accurate model within a budget of bytes, of whatever kind does best on held-out rows.

mod candidates;
mod grid;

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::ensemble::{Ensemble, Job};
use crate::data::Table;
use crate::describe::words::rounded;
use crate::error::{Error, Result, counted, percent};
use crate::model::Model;
use candidates::{Kind, Measured, Workshop};

/// Further folds are held out in turn until this many rows have been.
const ROWS_TO_HOLD_OUT: usize = 4000;
/// A smaller model wins if it is within this many standard errors of the best.
const TOLERANCE: f64 = 0.25;
/// The slow search for a compact tree is made only where the greedy tree has at most this many times the least loss.
const COMPACT_REACH: f64 = 1.3;
/// About the bytes of code, which no model gets back by being smaller.
const CODE: usize = 320;
/// The search climbs to its budget by doubling, from about this many bytes of model.
const LEAST_MODEL: usize = 48;

/// How one kind of model did within one budget.
#[derive(Clone, Default)]
struct Trial {
    /// For each held-out row, times its weight: what is to be lowered.
    losses: Vec<f64>,
    /// The wrong weight or the squared error in all, and the weight of the rows.
    error: f64,
    weight: f64,
}

impl Trial {
    fn new(model: &Model, rows: &Table) -> Self {
        let mut trial = Self::default();
        for (row, prediction) in model.predictor().predictions(rows).flatten().enumerate() {
            let (error, loss) = match (rows.class(row), rows.value(row).zip(prediction.value)) {
                (Some(class), _) => {
                    // The probability tells apart models whose counts of errors differ only by chance.
                    let error = f64::from(prediction.label != class);
                    (error, error + (1.0 - prediction.probabilities[class]).powi(2))
                }
                (_, values) => values.map_or([0.0; 2], |(real, predicted)| [(real - predicted).powi(2); 2]).into(),
            };
            trial.losses.push(rows.weight(row) * loss);
            trial.error += rows.weight(row) * error;
            trial.weight += rows.weight(row);
        }
        trial
    }

    fn joined(mut self, other: &Self) -> Self {
        self.losses.extend(&other.losses);
        Self { error: self.error + other.error, weight: self.weight + other.weight, ..self }
    }

    fn loss(&self) -> f64 {
        self.losses.iter().sum()
    }

    fn is_about_as_good_as(&self, best: &Self) -> bool {
        let differences = || self.losses.iter().zip(&best.losses).map(|(own, best)| own - best);
        differences().sum::<f64>() <= TOLERANCE * differences().map(|by| by * by).sum::<f64>().sqrt()
    }

    fn remark(&self, job: &Job) -> String {
        let (mean, rows) = (self.error / self.weight, counted(self.losses.len(), "held-out row"));
        match (job.table.schema.class.is_nominal(), job.class_weights.is_empty()) {
            (true, true) => format!("Expected accuracy: {}, on {rows}", percent(1.0 - mean)),
            (true, false) => format!("Expected accuracy with the classes weighed: {}, on {rows}", percent(1.0 - mean)),
            (false, _) => format!("Expected root mean squared error: {}, on {rows}", rounded(mean.sqrt(), 4)),
        }
    }
}

/// The budgets that the search climbs through, up to `most`.
fn rungs(most: usize) -> Vec<usize> {
    let halved = |&budget: &usize| (budget > CODE + 2 * LEAST_MODEL).then(|| CODE + (budget - CODE) / 2);
    let mut budgets: Vec<_> = std::iter::successors(Some(most), halved).collect();
    budgets.reverse();
    budgets
}

/// A trial per budget, until two in a row do no better than an earlier one.
fn trials(workshop: &Workshop, held_out: &Table, kind: Kind, budgets: &[usize]) -> Result<Vec<Option<Trial>>> {
    let mut trials = Vec::new();
    workshop.climb(kind, budgets, |measured| {
        trials.push(measured.map(|measured| Trial::new(&measured.model, held_out)));
        let losses: Vec<_> = trials.iter().flatten().map(Trial::loss).collect();
        let (earlier, latest) = losses.split_at(losses.len().saturating_sub(2));
        earlier.len() < 3 || latest.iter().any(|late| earlier.iter().all(|early| late < early))
    })?;
    Ok(trials)
}

/// The kinds and budgets that were tried on every fold, the best first.
fn ranking(job: &Job, budgets: &[usize]) -> Result<Vec<(Kind, usize, Trial)>> {
    let (table, kinds) = (job.table, Kind::quick(!job.table.schema.class.is_nominal()));
    let fold =
        |[training, held_out]: [Vec<u32>; 2]| (Workshop::new(job, &table.select(&training)), table.select(&held_out));
    let folds: Vec<_> = job.held_out_folds(ROWS_TO_HOLD_OUT).into_iter().map(fold).collect();
    let of_kind = |&kind: &Kind| {
        let of_fold = |(workshop, held_out): &(Workshop, Table)| {
            let trials = trials(workshop, held_out, kind, budgets);
            job.progress.advance(0.8 / ((kinds.len() + 1) * folds.len()) as f64);
            trials
        };
        let by_fold = folds.par_iter().with_max_len(1).map(of_fold).collect::<Result<Vec<_>>>()?;
        let reached = by_fold.iter().map(Vec::len).max().unwrap_or(0);
        // A fold that stopped early stands by its last trial.
        let pooled = |rung: usize| {
            let mut own = by_fold.iter().map(|trials| trials[rung.min(trials.len() - 1)].as_ref());
            Some((kind, rung, own.try_fold(Trial::default(), |all, trial| Some(all.joined(trial?)))?))
        };
        Ok((0..reached).filter_map(pooled).collect::<Vec<_>>())
    };
    let mut all = kinds.par_iter().with_max_len(1).map(of_kind).collect::<Result<Vec<_>>>()?.concat();
    let least_loss = |is_wanted: fn(&Kind) -> bool| {
        all.iter().filter(|entry| is_wanted(&entry.0)).map(|entry| entry.2.loss()).fold(f64::INFINITY, f64::min)
    };
    let is_near = least_loss(|kind| matches!(kind, Kind::GreedyTree)) < COMPACT_REACH * least_loss(|_| true);
    if is_near && table.schema.class.is_nominal() {
        all.extend(of_kind(&Kind::CompactTree)?);
    }
    all.sort_by(|a, b| a.2.loss().total_cmp(&b.2.loss()));
    if let Some((.., best)) = all.first().cloned() {
        all.sort_by_cached_key(|(_, rung, trial)| if trial.is_about_as_good_as(&best) { *rung } else { usize::MAX });
    }
    Ok(all)
}

/// Whether a training row would pass some test in another way if it were held in 32 bits.
fn differs_in_f32(model: &Model, table: &Table) -> bool {
    let tests = model.splits().filter_map(|split| Some((split.feature, split.test.threshold()?.to_bits())));
    tests.collect::<BTreeSet<_>>().into_iter().any(|(feature, bits)| {
        let (threshold, values) = (f64::from_bits(bits), table.columns[feature].parts().1);
        values.iter().any(|&value| (value <= threshold) != (value as f32 <= threshold as f32))
    })
}

pub(super) fn learn(job: &Job) -> Result<Ensemble> {
    let most = job.settings.max_bytes.unwrap_or(0);
    let (budgets, workshop) = (rungs(most), Workshop::new(job, job.table));
    let too_small = || {
        let error = Error::usage(format!("no model of this table fits in {}", counted(most, "byte")));
        error.help(format!("the least is {}", counted(workshop.least_bytes(), "byte")))
    };
    if most < workshop.least_bytes() {
        return Err(too_small());
    }
    let final_model = |kind: Kind, budgets: &[usize]| {
        let mut last = None;
        workshop.climb(kind, budgets, |measured| {
            last = measured;
            true
        })?;
        Ok::<_, Error>(last)
    };
    let ranked = ranking(job, &budgets)?.into_iter().map(|(kind, rung, trial)| (kind, rung, Some(trial)));
    // A table may be too small to hold any row out.
    let untried =
        Kind::quick(!job.table.schema.class.is_nominal()).into_iter().map(|kind| (kind, budgets.len() - 1, None));
    for (kind, rung, trial) in ranked.chain(untried) {
        if let Some(Measured { model, .. }) = final_model(kind, &budgets[..=rung])? {
            job.progress.advance(0.2);
            let remarks = trial.map(|trial| trial.remark(job)).into_iter().collect();
            let needs_f64 = differs_in_f32(&model, job.table);
            return Ok(Ensemble { needs_f64, remarks, ..Ensemble::new(model.scoring.clone(), model.trees().to_vec()) });
        }
    }
    Err(too_small())
}

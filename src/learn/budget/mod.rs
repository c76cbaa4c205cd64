//! The most accurate model within a budget of bytes, of whatever kind does best on held-out rows.

mod candidates;
mod contest;
mod grid;
mod trial;

use std::collections::BTreeSet;

use super::ensemble::{Job, Learned};
use crate::data::Table;
use crate::error::{Error, Result, counted};
use crate::model::Model;
use candidates::{Kind, Measured, Workshop};

/// About the bytes of code, which no model gets back by being smaller.
const CODE: usize = 320;
/// The search climbs to its budget by doubling, from about this many bytes of model.
const LEAST_MODEL: usize = 48;

/// The budgets that the search climbs through, up to `most`.
fn rungs(most: usize) -> Vec<usize> {
    let halved = |&budget: &usize| (budget > CODE + 2 * LEAST_MODEL).then(|| CODE + (budget - CODE) / 2);
    let mut budgets: Vec<_> = std::iter::successors(Some(most), halved).collect();
    budgets.reverse();
    budgets
}

/// Whether a training row would pass some test in another way if it were held in 32 bits.
fn differs_in_f32(model: &Model, table: &Table) -> bool {
    let tests = model.splits().filter_map(|split| Some((split.feature, split.test.threshold()?.to_bits())));
    tests.collect::<BTreeSet<_>>().into_iter().any(|(feature, bits)| {
        let threshold = f64::from_bits(bits);
        let values = table.columns[feature].parts().1;
        values.iter().any(|&value| (value <= threshold) != (value as f32 <= threshold as f32))
    })
}

pub(super) fn learn(job: &Job) -> Result<Learned> {
    let most = job.settings.max_bytes.unwrap_or(0);
    let budgets = rungs(most);
    let workshop = Workshop::new(job, job.table);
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
    let ranked = contest::ranking(job, &budgets)?;
    let ranked = ranked.iter().map(|entry| (entry.kind, entry.rung, Some(entry.remark(job))));
    // A table may be too small to hold any row out.
    let untried =
        Kind::quick(!job.table.schema.class.is_nominal()).into_iter().map(|kind| (kind, budgets.len() - 1, None));
    for (kind, rung, remark) in ranked.chain(untried) {
        if let Some(Measured { model, .. }) = final_model(kind, &budgets[..=rung])? {
            job.progress.advance(0.2);
            let remarks = remark.into_iter().collect();
            let needs_f64 = differs_in_f32(&model, job.table);
            return Ok(Learned { needs_f64, remarks, ..Learned::new((*model.ensemble).clone(), model.output.clone()) });
        }
    }
    Err(too_small())
}

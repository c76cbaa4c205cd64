//! Rows that are not independent, so that shuffled folds test a model on near copies of its training rows.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use super::{Evaluator, Performance};
use crate::data::Table;
use crate::describe::words::figure;
use crate::error::percent;
use crate::learn::{Learner, Progress};
use crate::math::Random;

const MOST_PAIRS: usize = 2000;
const MOST_FEATURES: usize = 200;
/// A stricter score is clearly lower by this much, and by this many standard errors.
const CLEAR_GAP: f64 = 0.02;
const CLEAR_ERRORS: f64 = 3.0;

/// A clearly lower score from folds that keep similar rows together.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct StricterScore {
    /// `in-order` or `duplicate-free`.
    pub kind: &'static str,
    /// The accuracy, for a model of labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<f64>,
    /// The root mean squared error, for a model of a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rmse: Option<f64>,
}

impl StricterScore {
    pub(crate) fn figure(&self) -> String {
        self.accuracy.map_or_else(|| figure(self.rmse.unwrap_or_default()), percent)
    }
}

impl Evaluator<'_> {
    /// Scores the learner again wherever the rows call for it, and adds what is clearly lower, with its reason.
    pub(super) fn add_stricter_scores(&self, learner: &Learner, performance: &mut Performance) {
        let usual = performance.merit();
        let mut compare = |kind, evaluator: Evaluator, learner: &Learner, reason: &dyn Fn(String) -> String| {
            // There may be too few distinct rows to fill the folds.
            let Ok((stricter, _)) = evaluator.pooled(learner, Progress::SILENT) else { return };
            let merit = stricter.merit();
            if usual.score - merit.score > CLEAR_GAP.max(CLEAR_ERRORS * merit.noise.max(usual.noise)) {
                let (score, measure) = match stricter {
                    Performance::Labels(scores) => {
                        (StricterScore { kind, accuracy: Some(scores.accuracy), rmse: None }, "accuracy")
                    }
                    Performance::Values(scores) => {
                        (StricterScore { kind, accuracy: None, rmse: Some(scores.rmse) }, "error")
                    }
                };
                let (cautions, stricter) = performance.findings();
                cautions.push(reason(format!("the {measure} is {}", score.figure())));
                stricter.push(score);
            }
        };
        let (groups, share) = copies(self.table);
        // Up to twice that share have a twin, and those would fare like the others without it.
        if 2.0 * share * (1.0 - usual.score + usual.noise) > CLEAR_GAP * (1.0 - 2.0 * share) {
            let table = Table { groups: Some(groups), ..self.table.clone() };
            compare("duplicate-free", Evaluator { table: &table, ..*self }, learner, &|score| {
                format!(
                    "{} of the rows repeat another row, so the model was tested on rows that it had seen; with copies \
                     kept on one side {score}, which is what to expect for rows that are new",
                    percent(share)
                )
            });
        }
        if !learner.settings.in_order && comes_in_runs(self.table) {
            compare("in-order", *self, &learner.with(learner.settings.keeping_order()), &|score| {
                format!(
                    "the rows come in runs of similar ones, so shuffling tests the model on neighbours of its training \
                     rows; with `--in-order` {score}, which is nearer to what other days, people or devices would \
                     give; `--group COLUMN` tests on whole new ones"
                )
            });
        }
    }
}

/// A group for each distinct row, and the share of rows that repeat one.
fn copies(table: &Table) -> (Vec<u32>, f64) {
    let mut hashes: Vec<_> = (0..table.row_count()).map(|_| FxBuildHasher.build_hasher()).collect();
    for (feature, column) in table.columns.iter().enumerate() {
        for (row, value) in column.stored() {
            hashes[row].write_usize(feature);
            // The bits that differ most are a float's highest, which a product would lose.
            hashes[row].write_u64(if value.is_nan() { 1 } else { (value + 0.0).to_bits().swap_bytes() });
        }
    }
    let mut known = FxHashMap::default();
    let group = |(row, hash): (usize, &rustc_hash::FxHasher)| {
        let next = known.len() as u32;
        *known.entry((hash.finish(), table.class(row), table.value(row).map(f64::to_bits))).or_insert(next)
    };
    let groups: Vec<_> = hashes.iter().enumerate().map(group).collect();
    let share = 1.0 - known.len() as f64 / groups.len() as f64;
    (groups, share)
}

/// Whether, in some feature, a row is nearer to the one before it than to a random one. All three are of one
/// class, so a table that is merely sorted by class has no runs.
fn comes_in_runs(table: &Table) -> bool {
    let (mut rows, mut random) = (table.labelled_rows(), Random::new(1));
    rows.sort_by_key(|&row| table.classes[row as usize]);
    let is_copy =
        |a: usize, b: usize| table.columns.iter().all(|column| column.get(a).total_cmp(&column.get(b)).is_eq());
    let mut triples = Vec::new();
    for class in rows.chunk_by(|&a, &b| table.classes[a as usize] == table.classes[b as usize]) {
        for pair in class.windows(2).step_by(rows.len().div_ceil(MOST_PAIRS)) {
            let [row, before, any] = [pair[1], pair[0], class[random.below(class.len())]].map(|row| row as usize);
            triples.extend((!is_copy(row, before) && !is_copy(row, any)).then_some([row, before, any]));
        }
    }
    let features = table.columns.iter().zip(&table.schema.features);
    features.step_by(table.columns.len().div_ceil(MOST_FEATURES)).any(|(column, attribute)| {
        let apart = |a: f64, b: f64| if attribute.is_nominal() { (a - b).abs().min(1.0) } else { (a - b).abs() };
        let (mut nearer, mut further) = (0.0, 0.0f64);
        for [own, before, any] in triples.iter().map(|rows| rows.map(|row| column.get(row))) {
            nearer += f64::from(apart(own, before) < apart(own, any));
            further += f64::from(apart(own, before) > apart(own, any));
        }
        // A sign test at five standard errors.
        nearer > 1.5 * further && nearer - further > 5.0 * (nearer + further).sqrt()
    })
}

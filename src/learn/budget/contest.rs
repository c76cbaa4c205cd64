//! Which kind of model, at which size, does best on held-out rows.

use rayon::prelude::*;

use super::CONTEST_PROGRESS;
use super::candidates::{Kind, Workshop};
use super::trial::Trial;
use crate::data::Table;
use crate::error::Result;
use crate::learn::Progress;
use crate::learn::context::Job;
use crate::learn::dependence::Dependence;
use crate::learn::learned::{Finding, Likeness};
use crate::learn::tree_options::SizeOptions;

/// Further folds are held out in turn until this many rows have been.
const ROWS_TO_HOLD_OUT: usize = 4000;
/// The slow search for a compact tree is made only where the greedy tree has at most this many times the least loss.
const COMPACT_REACH: f64 = 1.3;
/// Larger budgets are not tried once this many in a row have done no better than an earlier one.
const PATIENCE: usize = 2;
/// That rule applies only after this many earlier budgets have given a model.
const LEAST_EARLIER_BUDGETS: usize = 3;

/// How one kind of model did within one of the budgets.
#[derive(Clone)]
pub(super) struct Entry {
    pub kind: Kind,
    pub rung: usize,
    trial: Trial,
    /// What the folds kept on one side, unless they were simply shuffled.
    avoided: Option<Likeness>,
}

impl Entry {
    pub fn finding(&self) -> Finding {
        Finding::HeldOut { error: self.trial.mean_error(), rows: self.trial.row_count(), avoided: self.avoided }
    }
}

/// The kinds and budgets that were tried on every fold, the best first.
///
/// Where rows come in runs or were copied, the winner is tested again on folds that keep those together. The lower
/// score is the one to expect, and if it is clearly lower, those folds choose.
pub(super) fn ranking(job: &Job, size: SizeOptions, budgets: &[usize]) -> Result<Vec<Entry>> {
    let usual = Contest::new(job, size, budgets, ROWS_TO_HOLD_OUT, None);
    let quick = usual.quick_entries()?;
    if quick.is_empty() || job.table.groups.is_some() {
        return usual.with_compact_trees(quick);
    }
    let leader = quick[0].clone();
    let Dependence { has_runs, copies } = Dependence::of(job.table);
    let copies =
        copies.filter(|&(_, share)| leader.trial.may_be_flattered_by(share, job.table)).map(|(groups, _)| groups);
    let (resampling, rows_to_hold_out, avoided) = if has_runs && !job.resampling.in_order {
        // Runs differ from each other far more than rows do, so every fold is held out.
        (job.resampling.keeping_order(), job.table.row_count(), Likeness::Runs)
    } else if copies.is_some() {
        (job.resampling, ROWS_TO_HOLD_OUT, Likeness::Copies)
    } else {
        return usual.with_compact_trees(quick);
    };
    let table = Table { groups: copies, ..job.table.clone() };
    let strict_job = Job { table: &table, resampling, progress: Progress::SILENT, ..*job };
    let strict = Contest::new(&strict_job, size, budgets, rows_to_hold_out, Some(avoided));

    let mut retried = strict.retry(&leader)?;
    if retried.as_ref().is_some_and(|retried| retried.trial.is_clearly_worse_than(&leader.trial, &table)) {
        return strict.with_compact_trees(strict.quick_entries()?);
    }
    let mut ranked = usual.with_compact_trees(quick)?;
    if ranked[0].kind != leader.kind || ranked[0].rung != leader.rung {
        retried = strict.retry(&ranked[0])?;
    }
    if let Some(retried) = retried
        && retried.trial.mean_error() > ranked[0].trial.mean_error()
    {
        ranked[0] = retried;
    }
    Ok(ranked)
}

/// One way to hold rows out.
struct Contest<'a> {
    job: &'a Job<'a>,
    budgets: &'a [usize],
    /// Rows to learn from, and rows to test on.
    folds: Vec<(Workshop<'a>, Table)>,
    avoided: Option<Likeness>,
}

impl<'a> Contest<'a> {
    fn new(
        job: &'a Job<'a>,
        size: SizeOptions,
        budgets: &'a [usize],
        rows_to_hold_out: usize,
        avoided: Option<Likeness>,
    ) -> Self {
        let fold = |[training, held_out]: [Vec<u32>; 2]| {
            (Workshop::new(job, size, &job.table.select(&training)), job.table.select(&held_out))
        };
        Self { job, budgets, folds: job.held_out_folds(rows_to_hold_out).into_iter().map(fold).collect(), avoided }
    }

    fn quick_kinds(&self) -> Vec<Kind> {
        Kind::quick(!self.job.table.schema.class.is_nominal())
    }

    /// An entry for each budget within which every fold has a model of this kind.
    fn entries(&self, kind: Kind, budgets: &[usize]) -> Result<Vec<Entry>> {
        let of_fold = |(workshop, held_out): &(Workshop, Table)| {
            let trials = trials(workshop, held_out, kind, budgets);
            self.job.progress.advance(CONTEST_PROGRESS / ((self.quick_kinds().len() + 1) * self.folds.len()) as f64);
            trials
        };
        let by_fold = self.folds.par_iter().with_max_len(1).map(of_fold).collect::<Result<Vec<_>>>()?;
        let reached = by_fold.iter().map(Vec::len).max().unwrap_or(0);
        // A fold that stopped early stands by its last trial.
        let pooled = |rung: usize| {
            let mut own = by_fold.iter().map(|trials| trials[rung.min(trials.len() - 1)].as_ref());
            let trial = own.try_fold(Trial::default(), |all, trial| Some(all.joined(trial?)))?;
            Some(Entry { kind, rung, trial, avoided: self.avoided })
        };
        Ok((0..reached).filter_map(pooled).collect())
    }

    /// How an entry of another contest does in this one.
    fn retry(&self, entry: &Entry) -> Result<Option<Entry>> {
        let last = self.entries(entry.kind, &self.budgets[..=entry.rung])?.pop();
        Ok(last.map(|last| Entry { rung: entry.rung, ..last }))
    }

    fn quick_entries(&self) -> Result<Vec<Entry>> {
        let of_kind = |kind: Kind| self.entries(kind, self.budgets);
        let by_kind = self.quick_kinds().into_par_iter().with_max_len(1).map(of_kind).collect::<Result<Vec<_>>>()?;
        Ok(best_first(by_kind.concat()))
    }

    fn with_compact_trees(&self, mut entries: Vec<Entry>) -> Result<Vec<Entry>> {
        let least_loss = |is_wanted: fn(Kind) -> bool| {
            let wanted = entries.iter().filter(|entry| is_wanted(entry.kind));
            wanted.map(|entry| entry.trial.loss()).fold(f64::INFINITY, f64::min)
        };
        let is_near = least_loss(|kind| kind == Kind::GreedyTree) < COMPACT_REACH * least_loss(|_| true);
        if is_near && self.job.table.schema.class.is_nominal() {
            entries.extend(self.entries(Kind::CompactTree, self.budgets)?);
        }
        Ok(best_first(entries))
    }
}

/// The smallest of those that are about as good as the best comes first.
fn best_first(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by(|a, b| a.trial.loss().total_cmp(&b.trial.loss()));
    if let Some(best) = entries.first().map(|entry| entry.trial.clone()) {
        entries
            .sort_by_cached_key(|entry| if entry.trial.is_about_as_good_as(&best) { entry.rung } else { usize::MAX });
    }
    entries
}

/// A trial per budget, until one is as good as perfect or they stop improving.
fn trials(workshop: &Workshop, held_out: &Table, kind: Kind, budgets: &[usize]) -> Result<Vec<Option<Trial>>> {
    let mut trials = Vec::new();
    workshop.climb(kind, budgets, |measured| {
        trials.push(measured.map(|measured| Trial::new(&measured.model, held_out)));
        let losses: Vec<_> = trials.iter().flatten().map(Trial::loss).collect();
        let negligible = trials.iter().flatten().next().map_or(0.0, |trial| trial.negligible_loss(held_out));
        let (earlier, latest) = losses.split_at(losses.len().saturating_sub(PATIENCE));
        let improves = |late: &f64| earlier.iter().all(|early| late + negligible < *early);
        latest.iter().all(|&late| late >= negligible)
            && (earlier.len() < LEAST_EARLIER_BUDGETS || latest.iter().any(improves))
    })?;
    Ok(trials)
}

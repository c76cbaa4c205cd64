//! Which kind of model, at which size, does best on held-out rows.

use rayon::prelude::*;

use super::CONTEST_PROGRESS;
use super::candidates::{CandidateTrainer, ModelKind};
use super::held_out_score::HeldOutScore;
use crate::data::Table;
use crate::error::Result;
use crate::learn::Progress;
use crate::learn::context::FitContext;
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
pub(super) struct ContestEntry {
    pub kind: ModelKind,
    pub budget_index: usize,
    score: HeldOutScore,
    /// What the folds kept on one side, unless they were simply shuffled.
    avoided: Option<Likeness>,
}

impl ContestEntry {
    pub fn finding(&self) -> Finding {
        Finding::HeldOut { error: self.score.mean_error(), rows: self.score.row_count(), avoided: self.avoided }
    }
}

/// The kinds and budgets that were tried on every fold, the best first.
///
/// Where rows come in runs or were copied, the winner is tested again on folds that keep those together. The lower
/// score is the one to expect, and if it is clearly lower, those folds choose.
pub(super) fn ranking(context: &FitContext, size: SizeOptions, budgets: &[usize]) -> Result<Vec<ContestEntry>> {
    let usual = Contest::new(context, size, budgets, ROWS_TO_HOLD_OUT, None);
    let quick = usual.quick_entries()?;
    if quick.is_empty() || context.table.groups.is_some() {
        return usual.with_compact_trees(quick);
    }
    let leader = quick[0].clone();
    let Dependence { has_runs, copies } = Dependence::of(context.table);
    let copies =
        copies.filter(|&(_, share)| leader.score.may_be_flattered_by(share, context.table)).map(|(groups, _)| groups);
    let (resampling, rows_to_hold_out, avoided) = if has_runs && !context.resampling.in_order {
        // Runs differ from each other far more than rows do, so every fold is held out.
        (context.resampling.keeping_order(), context.table.row_count(), Likeness::Runs)
    } else if copies.is_some() {
        (context.resampling, ROWS_TO_HOLD_OUT, Likeness::Copies)
    } else {
        return usual.with_compact_trees(quick);
    };
    let table = Table { groups: copies, ..context.table.clone() };
    let strict_context = FitContext { table: &table, resampling, progress: Progress::SILENT, ..*context };
    let strict = Contest::new(&strict_context, size, budgets, rows_to_hold_out, Some(avoided));

    let mut retried = strict.retry(&leader)?;
    if retried.as_ref().is_some_and(|retried| retried.score.is_clearly_worse_than(&leader.score, &table)) {
        return strict.with_compact_trees(strict.quick_entries()?);
    }
    let mut ranked = usual.with_compact_trees(quick)?;
    if ranked[0].kind != leader.kind || ranked[0].budget_index != leader.budget_index {
        retried = strict.retry(&ranked[0])?;
    }
    if let Some(retried) = retried
        && retried.score.mean_error() > ranked[0].score.mean_error()
    {
        ranked[0] = retried;
    }
    Ok(ranked)
}

/// One way to hold rows out.
struct Contest<'a> {
    context: &'a FitContext<'a>,
    budgets: &'a [usize],
    /// Rows to learn from, and rows to test on.
    folds: Vec<(CandidateTrainer<'a>, Table)>,
    avoided: Option<Likeness>,
}

impl<'a> Contest<'a> {
    fn new(
        context: &'a FitContext<'a>,
        size: SizeOptions,
        budgets: &'a [usize],
        rows_to_hold_out: usize,
        avoided: Option<Likeness>,
    ) -> Self {
        let fold = |[training, held_out]: [Vec<u32>; 2]| {
            (CandidateTrainer::new(context, size, &context.table.select(&training)), context.table.select(&held_out))
        };
        Self {
            context,
            budgets,
            folds: context.held_out_folds(rows_to_hold_out).into_iter().map(fold).collect(),
            avoided,
        }
    }

    fn quick_kinds(&self) -> Vec<ModelKind> {
        ModelKind::quick(!self.context.table.schema.class.is_nominal())
    }

    /// An entry for each budget within which every fold has a model of this kind.
    fn entries(&self, kind: ModelKind, budgets: &[usize]) -> Result<Vec<ContestEntry>> {
        let of_fold = |(trainer, held_out): &(CandidateTrainer, Table)| {
            let scores = scores(trainer, held_out, kind, budgets);
            self.context
                .progress
                .advance(CONTEST_PROGRESS / ((self.quick_kinds().len() + 1) * self.folds.len()) as f64);
            scores
        };
        let by_fold = self.folds.par_iter().with_max_len(1).map(of_fold).collect::<Result<Vec<_>>>()?;
        let reached = by_fold.iter().map(Vec::len).max().unwrap_or(0);
        // A fold that stopped early stands by its last score.
        let pooled = |budget_index: usize| {
            let mut own = by_fold.iter().map(|scores| scores[budget_index.min(scores.len() - 1)].as_ref());
            let score = own.try_fold(HeldOutScore::default(), |all, score| Some(all.joined(score?)))?;
            Some(ContestEntry { kind, budget_index, score, avoided: self.avoided })
        };
        Ok((0..reached).filter_map(pooled).collect())
    }

    /// How an entry of another contest does in this one.
    fn retry(&self, entry: &ContestEntry) -> Result<Option<ContestEntry>> {
        let last = self.entries(entry.kind, &self.budgets[..=entry.budget_index])?.pop();
        Ok(last.map(|last| ContestEntry { budget_index: entry.budget_index, ..last }))
    }

    fn quick_entries(&self) -> Result<Vec<ContestEntry>> {
        let of_kind = |kind: ModelKind| self.entries(kind, self.budgets);
        let by_kind = self.quick_kinds().into_par_iter().with_max_len(1).map(of_kind).collect::<Result<Vec<_>>>()?;
        Ok(best_first(by_kind.concat()))
    }

    fn with_compact_trees(&self, mut entries: Vec<ContestEntry>) -> Result<Vec<ContestEntry>> {
        let least_loss = |is_wanted: fn(ModelKind) -> bool| {
            let wanted = entries.iter().filter(|entry| is_wanted(entry.kind));
            wanted.map(|entry| entry.score.loss()).fold(f64::INFINITY, f64::min)
        };
        let is_near = least_loss(|kind| kind == ModelKind::GreedyTree) < COMPACT_REACH * least_loss(|_| true);
        if is_near && self.context.table.schema.class.is_nominal() {
            entries.extend(self.entries(ModelKind::CompactTree, self.budgets)?);
        }
        Ok(best_first(entries))
    }
}

/// The smallest of those that are about as good as the best comes first.
fn best_first(mut entries: Vec<ContestEntry>) -> Vec<ContestEntry> {
    entries.sort_by(|a, b| a.score.loss().total_cmp(&b.score.loss()));
    if let Some(best) = entries.first().map(|entry| entry.score.clone()) {
        entries.sort_by_cached_key(|entry| {
            if entry.score.is_about_as_good_as(&best) { entry.budget_index } else { usize::MAX }
        });
    }
    entries
}

/// A score per budget, until one is as good as perfect or they stop improving.
fn scores(
    trainer: &CandidateTrainer,
    held_out: &Table,
    kind: ModelKind,
    budgets: &[usize],
) -> Result<Vec<Option<HeldOutScore>>> {
    let mut scores = Vec::new();
    trainer.for_each_budget(kind, budgets, |sized| {
        scores.push(sized.map(|sized| HeldOutScore::new(&sized.model, held_out)));
        let losses: Vec<_> = scores.iter().flatten().map(HeldOutScore::loss).collect();
        let negligible = scores.iter().flatten().next().map_or(0.0, |score| score.negligible_loss(held_out));
        let (earlier, latest) = losses.split_at(losses.len().saturating_sub(PATIENCE));
        let improves = |late: &f64| earlier.iter().all(|early| late + negligible < *early);
        latest.iter().all(|&late| late >= negligible)
            && (earlier.len() < LEAST_EARLIER_BUDGETS || latest.iter().any(improves))
    })?;
    Ok(scores)
}

//! Growing a tree and cutting it back in the way that the settings ask for.

use std::borrow::Cow;

use super::{Pruning, PruningPath, by_estimate, by_held_out};
use crate::data::{Folds, Mixing, Table};
use crate::error::{Error, Result, counted};
use crate::learn::CountedTree;
use crate::learn::Progress;
use crate::learn::greedy::grow::Grower;
use crate::learn::sample::Sample;

pub(in crate::learn) fn grown_and_pruned(
    grower: &Grower,
    sample: Sample,
    rows: Vec<u32>,
    validation: Option<Cow<Table>>,
    progress: Progress,
) -> Result<CountedTree> {
    let table = grower.table;
    let validation = validation.as_deref().map(|table| (table, table.labelled_rows()));
    Ok(match (grower.settings.pruning, validation) {
        (Pruning::None, _) => grower.grow(sample, &rows, progress),
        (Pruning::ErrorBased { confidence, raising }, _) => {
            by_estimate(grower.grow(sample, &rows, progress), table, &rows, confidence, raising)
        }
        (Pruning::ReducedError { .. }, Some((held_out, held_rows))) => {
            by_held_out(grower.grow(sample, &rows, progress), held_out, &held_rows)
        }
        (Pruning::ReducedError { folds }, None) => {
            if rows.len() < folds {
                let error = Error::data(format!("{} cannot fill {folds} pruning folds", counted(rows.len(), "row")));
                return Err(error.help("lower `--pruning-folds`, or prune another way"));
            }
            let mixing = if grower.resampling.in_order { Mixing::InOrder } else { Mixing::Dealt };
            let folds = Folds::new(table, rows, folds, mixing);
            let last = folds.len() - 1;
            let tree = grower.grow(sample, &folds.others(last), progress);
            if tree[0].counts.is_empty() {
                return Err(
                    Error::data("every row with a weight above 0 fell in the pruning fold").help("prune another way")
                );
            }
            by_held_out(tree, table, folds.held_out(last))
        }
        (Pruning::CostComplexity { folds, alpha }, validation) => {
            by_cost_complexity(grower, sample, rows, validation, folds, alpha, progress)
        }
    })
}

fn by_cost_complexity(
    grower: &Grower,
    sample: Sample,
    rows: Vec<u32>,
    validation: Option<(&Table, Vec<u32>)>,
    folds: usize,
    alpha: Option<f64>,
    progress: Progress,
) -> CountedTree {
    let settings = grower.settings;
    let table = grower.table;
    let folds = if validation.is_some() || alpha.is_some() { 0 } else { folds.min(rows.len()) };
    let progress = progress.part(folds + 1);
    let path = |sample, rows: &[u32]| PruningPath::new(grower.grow(sample, rows, progress), settings.impurity);
    let whole = path(sample.clone(), &rows);
    let mut curves: Vec<_> = validation.iter().map(|(held_out, held_rows)| whole.errors(held_out, held_rows)).collect();
    if folds > 1 {
        let dealt = grower.resampling.folds(table, rows, folds);
        curves.extend(
            (0..dealt.len()).map(|fold| path(sample.clone(), &dealt.others(fold)).errors(table, dealt.held_out(fold))),
        );
    }
    let alpha = alpha.map_or_else(|| whole.best_alpha(curves), |alpha| whole.scaled(alpha));
    whole.at(alpha)
}

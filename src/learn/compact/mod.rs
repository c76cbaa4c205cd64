//! The most accurate tree for its size: a search over whole trees. `docs/learners.md` has the method.
//!
//! A constant of this module that gives no reason for its value has no recorded derivation. The defaults were chosen
//! by trial, with the twelve tables in view that `docs/benchmarks.md` uses for `compact`.

mod candidate_tree;
mod category_groups;
mod finish;
mod lookahead;
mod moves;
mod problem;
mod refit;
mod search;
mod settings;
mod sizing;
mod teacher;

use super::greedy::{GreedySettings, Grower};
use super::sample::Sample;
use super::{CountedTree, Levels, Progress, Resampling};
use crate::data::Table;
use problem::Problem;
use search::TreeSearch;
pub(super) use settings::CompactSettings;

/// The search may use this many leaves even where the greedy tree has fewer.
const LEAVES_ALWAYS_ALLOWED: usize = 16;
/// The share of the progress bar that choosing the size takes.
const SIZING_PROGRESS: f64 = 0.2;

/// Every row of the table has a class and a weight above 0. `levels` and `sample` come from sorting it.
pub(super) fn tree(
    table: &Table,
    levels: &[Levels],
    sample: Sample,
    settings: &CompactSettings,
    resampling: Resampling,
    progress: Progress,
) -> CountedTree {
    let cart = GreedySettings::unpruned_cart(settings.size);
    let greedy = Grower::new(table, levels, &cart, resampling).grow(sample, &table.all_rows(), Progress::SILENT);
    if greedy.len() == 1 {
        return greedy;
    }
    let problem = Problem::new(table, &greedy, resampling);
    let search = TreeSearch::new(&problem, settings.size, resampling.random());
    let fits_depth = 1usize.checked_shl(search.depth as u32).unwrap_or(usize::MAX);
    let worth_trying = greedy.leaf_count().max(LEAVES_ALWAYS_ALLOWED);
    let most = settings.size.max_leaves.unwrap_or(usize::MAX).min(fits_depth).min(worth_trying);
    let leaves = sizing::best_size(&search, table, resampling, most);
    progress.advance(SIZING_PROGRESS);
    let rows = search.with_made_up_rows(&problem.rows, leaves, 1);
    let advance = |fraction: f64| progress.advance((1.0 - SIZING_PROGRESS) * fraction);
    let best = search.optimise(&rows, leaves, settings.effort, advance);
    finish::tree(&best, &problem.features, table, levels, settings)
}

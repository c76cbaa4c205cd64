//! The most accurate tree for its size: a search over whole trees. `docs/learners.md` has the method.
//!
//! A constant of this module that gives no reason for its value has no derivation. These were chosen by trial, as a
//! set, with the twelve tables in view that `docs/benchmarks.md` uses for `compact`.

mod finish;
mod label_groups;
mod lookahead;
mod moves;
mod problem;
mod refit;
mod search;
mod sizing;
mod sketch;
mod teacher;

use super::Progress;
use super::grow::Grower;
use super::sample::Sample;
use crate::learn::CountedTree;
use problem::Problem;
use search::Search;

/// Every row of the grower's table has a class and a weight above 0.
pub(super) fn tree(grower: &Grower, sample: Sample, progress: Progress) -> CountedTree {
    let settings = grower.settings;
    let rows = &grower.table.all_rows();
    let greedy = Grower::new(grower.table, grower.levels, &settings.scout()).grow(sample, rows, Progress::SILENT);
    if greedy.len() == 1 {
        return greedy;
    }
    let problem = Problem::new(grower.table, &greedy, settings);
    let search = Search::new(&problem, settings);
    let fits_depth = 1usize.checked_shl(search.depth as u32).unwrap_or(usize::MAX);
    let most = settings.max_leaves.unwrap_or(usize::MAX).min(fits_depth).min(greedy.leaf_count().max(16));
    let leaves = sizing::best_size(&search, grower, most);
    progress.advance(0.2);
    let table = search.with_made_up_rows(&problem.rows, leaves, 1);
    let sketch = search.optimise(&table, leaves, settings.effort, |fraction| progress.advance(0.8 * fraction));
    finish::tree(&sketch, &problem.features, grower, rows)
}

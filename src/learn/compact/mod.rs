//! The most accurate tree for its size: a search over whole trees. `docs/compact.md` has the method.

mod bins;
mod finish;
mod histogram;
mod lookahead;
mod moves;
mod search;
mod sizing;
mod sketch;
mod teacher;

use super::Progress;
use super::grow::Grower;
use super::sample::Sample;
use crate::model::CountedTree;
use bins::Binned;
use search::Search;

pub(super) fn tree(grower: &Grower, sample: Sample, rows: &[u32], progress: Progress) -> CountedTree {
    let settings = grower.settings;
    let greedy = Grower::new(grower.table, grower.levels, &settings.scout()).grow(sample, rows, Progress::SILENT);
    if greedy.len() == 1 {
        return greedy;
    }
    let binned = Binned::new(grower, rows, &greedy);
    let search = Search::new(&binned, settings);
    let fits_depth = 1usize.checked_shl(search.depth as u32).unwrap_or(usize::MAX);
    let most = settings.max_leaves.unwrap_or(usize::MAX).min(fits_depth).min(greedy.leaf_count().max(16));
    let leaves = sizing::best_size(&search, grower, most);
    progress.advance(0.2);
    let table = search.with_made_up_rows(&binned.rows, leaves, 1);
    let sketch = search.optimise(&table, leaves, settings.effort, |fraction| progress.advance(0.8 * fraction));
    finish::tree(&sketch, &binned.features, grower, rows)
}

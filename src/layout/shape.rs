//! Measures of a model's shape, by which a layout is chosen.

use crate::model::{Model, Tree};

/// Whether splits can have an entry for every category of their feature, listed or not, where this many splits share
/// one entry.
pub(crate) fn affords_entry_per_category(model: &Model, splits_per_entry: usize) -> bool {
    /// A table this long compiles at once in every language.
    const ALWAYS_AFFORDABLE: usize = 50_000;
    /// Past that, the table may be this many times as long as the model's own lists of categories.
    const MOST_GROWTH: usize = 8;
    let listed: usize = model.splits().filter_map(|split| split.test.categories()).map(<[_]>::len).sum();
    let all: usize = model.splits().map(|split| model.attribute(split.feature).category_count()).sum();
    all / splits_per_entry <= ALWAYS_AFFORDABLE.max(MOST_GROWTH * listed)
}

/// The binary tests that the mean training row passes.
pub(crate) fn mean_path_length(tree: &Tree) -> usize {
    /// A few very long paths must not hold up every row.
    const MOST_STEPS: usize = 64;
    let covers = tree.covers_or_even_shares();
    let mut steps = 0.0;
    for (id, split) in tree.splits() {
        steps += covers[id] * f64::from(split.children.len().next_power_of_two().ilog2());
    }
    ((steps / covers[0]).round() as usize).clamp(1, MOST_STEPS)
}

/// For each node, how many leaves come before it.
pub(super) fn leaves_before(tree: &Tree) -> Vec<usize> {
    let mut before = Vec::with_capacity(tree.len());
    let mut leaves = 0;
    for node in tree.nodes() {
        before.push(leaves);
        leaves += usize::from(node.split().is_none());
    }
    before
}

//! CART's pruning: the subtrees that are best when each leaf has a price, α.

use std::collections::BinaryHeap;

use crate::data::Table;
use crate::learn::CountedTree;
use crate::learn::descent::{errors_as_leaves, unit_of_error};
use crate::math::Impurity;
use crate::math::{from_ordered_key, ordered_key};

/// Values of α, and sums of errors, that differ by less than these differ only by rounding.
const ALPHA_NOISE: f64 = 1e-15;
const ERROR_NOISE: f64 = 1e-9;

/// A tree, and for each split the least α at which it is gone. α is in mean impurity per leaf, or for
/// values in shares of their variance.
pub(in crate::learn) struct PruningPath {
    tree: CountedTree,
    alphas: Vec<f64>,
}

/// How the errors on some rows change at each α.
pub(in crate::learn) type ErrorChanges = Vec<(f64, f64)>;

impl PruningPath {
    pub fn new(tree: CountedTree, impurity: Impurity) -> Self {
        let weight = tree[0].counts.total();
        let unit = unit_of_error(&tree);
        let risks: Vec<_> = tree.0.iter().map(|node| node.impurity(impurity) / weight / unit).collect();
        // Each subtree's groups of splits that go together: the ordered key of α, and leaves.
        let mut groups = vec![BinaryHeap::<(u64, usize)>::new(); tree.len()];
        let mut alphas = vec![0.0; tree.len()];
        for (id, split) in tree.splits().rev() {
            let mut below = BinaryHeap::new();
            for &child in split.children.iter() {
                below.append(&mut groups[child]);
            }
            let mut saved = (risks[id] - split.children.iter().map(|&child| risks[child]).sum::<f64>()).max(0.0) + 0.0;
            let mut leaves = tree[id].added_leaves();
            // A group that would outlast this split goes when it goes.
            while let Some(&(alpha, more)) = below.peek()
                && from_ordered_key(alpha) >= saved / leaves as f64
            {
                saved += from_ordered_key(alpha) * more as f64;
                leaves += more;
                below.pop();
            }
            alphas[id] = saved / leaves as f64;
            below.push((ordered_key(alphas[id]), leaves));
            groups[id] = below;
        }
        for (id, split) in tree.splits() {
            for &child in split.children.iter() {
                alphas[child] = alphas[child].min(alphas[id]);
            }
        }
        Self { tree, alphas }
    }

    pub fn errors(&self, table: &Table, rows: &[u32]) -> ErrorChanges {
        let errors = errors_as_leaves(&self.tree, table, rows);
        self.tree
            .splits()
            .map(|(id, split)| {
                (self.alphas[id], errors[id] - split.children.iter().map(|&child| errors[child]).sum::<f64>())
            })
            .collect()
    }

    /// The α of the smallest of this path's trees with the fewest errors in `curves` together.
    pub fn best_alpha(&self, curves: Vec<ErrorChanges>) -> f64 {
        let mut steps: Vec<_> = self.tree.splits().map(|(id, _)| self.alphas[id]).chain([0.0]).collect();
        steps.sort_by(f64::total_cmp);
        steps.dedup_by(|later, earlier| *later - *earlier < ALPHA_NOISE);
        let mut changes = curves.concat();
        changes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut changes = changes.into_iter().peekable();
        let mut errors = 0.0;
        let mut best = (0.0, f64::INFINITY);
        for (index, &step) in steps.iter().enumerate() {
            // Each tree is best over a range of α, which its geometric middle stands for.
            let alpha = steps.get(index + 1).map_or(f64::INFINITY, |next| (step * next).sqrt());
            let passed = std::iter::from_fn(|| changes.next_if(|change| change.0 <= alpha));
            errors += passed.map(|change| change.1).sum::<f64>();
            if errors <= best.1 + ERROR_NOISE {
                best = (alpha, errors);
            }
        }
        best.0
    }

    /// An α in the data's own units, as scikit-learn takes it.
    pub fn scaled(&self, alpha: f64) -> f64 {
        alpha / unit_of_error(&self.tree)
    }

    pub fn at(self, alpha: f64) -> CountedTree {
        self.tree.cut(|id| self.alphas[id] <= alpha)
    }
}

//! Small trees as lists of splits that are all put to every row, which vector instructions do many rows at a time.
//!
//! A row starts at a tree's leftmost leaf. Where it is at a split's leftmost leaf and takes the second branch,
//! it skips the leaves of the first. Parents come before their children, so it ends at its own leaf.

use super::{BinnedTrees, MaskedTest};
use crate::layout::shape::leaves_before;
use crate::model::{Model, Tree};

/// A step of a walk takes about as long as this many splits of a sweep.
const SWEPT_SPLITS_PER_STEP: usize = 16;
/// A leaf's number within its tree is a byte.
const MOST_LEAVES: usize = 256;

#[derive(Clone, Copy, Default)]
pub(crate) struct SweptSplit {
    pub test: MaskedTest,
    pub leftmost: u8,
    /// The leaves below its first branch.
    pub skipped: u8,
}

impl BinnedTrees {
    /// Each tree's splits in preorder, if a sweep is quicker than a walk.
    pub fn sweep(&self, model: &Model) -> Option<Vec<Vec<SweptSplit>>> {
        let pays = self.has_byte_bins()
            && self.tests.len() <= SWEPT_SPLITS_PER_STEP * model.trees().iter().map(Tree::depth).sum::<usize>()
            && model.trees().iter().all(|tree| tree.leaves().count() <= MOST_LEAVES);
        let mut tests = self.tests.iter().copied();
        pays.then(|| model.trees().iter().map(|tree| swept_splits(tree, &mut tests)).collect())
    }
}

fn swept_splits(tree: &Tree, tests: &mut impl Iterator<Item = MaskedTest>) -> Vec<SweptSplit> {
    let before = leaves_before(tree);
    let swept = tree.splits().zip(tests).map(|((id, split), test)| SweptSplit {
        test,
        leftmost: before[id] as u8,
        skipped: (before[split.children[1]] - before[id]) as u8,
    });
    swept.collect()
}

//! Small trees as lists of splits that are all put to every row, which vector instructions do many rows at a time.
//!
//! A row starts at a tree's leftmost leaf. Where it is at a split's leftmost leaf and takes the second branch,
//! it skips the leaves of the first. Parents come before their children, so it ends at its own leaf.
//!
//! In a symmetric tree, as CatBoost grows them, all splits of a level have the same test. So one split stands for its
//! level, whatever leaf the row is at.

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

pub(crate) struct Sweep {
    /// Each tree's splits in preorder, or one per level.
    pub trees: Vec<Vec<SweptSplit>>,
    pub is_symmetric: bool,
}

impl BinnedTrees {
    /// `None` where a walk is quicker.
    pub fn sweep(&self, model: &Model) -> Option<Sweep> {
        if !self.has_byte_bins() || model.trees().iter().any(|tree| tree.leaves().count() > MOST_LEAVES) {
            return None;
        }
        let mut tests = self.tests.iter().copied();
        let trees: Vec<_> = model.trees().iter().map(|tree| swept_splits(tree, &mut tests)).collect();
        if let Some(trees) = trees.iter().map(|splits| one_per_level(splits)).collect() {
            return Some(Sweep { trees, is_symmetric: true });
        }
        let pays = self.tests.len() <= SWEPT_SPLITS_PER_STEP * model.trees().iter().map(Tree::depth).sum::<usize>();
        pays.then_some(Sweep { trees, is_symmetric: false })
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

/// The splits on the way to the leftmost leaf, if the tree is symmetric.
fn one_per_level(splits: &[SweptSplit]) -> Option<Vec<SweptSplit>> {
    let levels: Vec<_> = splits.iter().copied().take_while(|split| split.leftmost == 0).collect();
    let is_like_its_level = |split: &SweptSplit| {
        levels.iter().any(|level| level.skipped == split.skipped && level.test == split.test)
            && split.skipped.is_power_of_two()
            && usize::from(split.leftmost).is_multiple_of(2 * usize::from(split.skipped))
    };
    let is_full = (splits.len() + 1).is_power_of_two() && levels.len() == (splits.len() + 1).ilog2() as usize;
    (is_full && splits.iter().all(is_like_its_level)).then_some(levels)
}

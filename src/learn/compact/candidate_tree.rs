//! A tree under search: small, shallow and cheap to copy.

use crate::learn::binned::BinSetTest;

/// What a leaf saves is averaged over sizes within one part in this many of the wanted one.
const WINDOW_PARTS: usize = 8;

#[derive(Clone)]
pub(super) struct CandidateTree {
    /// Its answer as a leaf, and the weight that this gets wrong.
    pub class: u16,
    pub leaf_errors: i64,
    pub split: Option<Box<(BinSetTest, [CandidateTree; 2])>>,
}

impl CandidateTree {
    pub fn test(&self) -> Option<BinSetTest> {
        self.split.as_ref().map(|split| split.0)
    }

    pub fn children(&self) -> &[Self] {
        self.split.as_ref().map_or(&[], |split| &split.1)
    }

    #[inline]
    pub fn classify(&self, row: &[u8]) -> u16 {
        let mut node = self;
        while let Some(split) = &node.split {
            node = &split.1[split.0.branch(row[split.0.feature])];
        }
        node.class
    }

    pub fn leaves(&self) -> usize {
        self.children().iter().map(Self::leaves).sum::<usize>().max(1)
    }

    pub fn height(&self) -> usize {
        self.children().iter().map(|child| child.height() + 1).max().unwrap_or(0)
    }

    /// The errors, plus `price` for each leaf.
    pub fn cost(&self, price: i64) -> i64 {
        self.split.as_ref().map_or(self.leaf_errors + price, |split| split.1[0].cost(price) + split.1[1].cost(price))
    }

    /// This node with the split, if that pays for its leaves.
    pub fn split_if_cheaper(mut self, test: BinSetTest, children: [Self; 2], price: i64) -> Self {
        let pays = children[0].cost(price) + children[1].cost(price) < self.leaf_errors + price;
        self.split = pays.then(|| Box::new((test, children)));
        self
    }
}

/// The best pruning of a candidate tree to each number of leaves, by dynamic programming.
pub(super) struct Prunings<'a> {
    candidate: &'a CandidateTree,
    /// For 1, 2, … leaves: the fewest errors, and how many of the leaves are in the first branch.
    best: Vec<(i64, usize)>,
    children: Vec<Self>,
}

impl<'a> Prunings<'a> {
    pub fn new(candidate: &'a CandidateTree, most: usize) -> Self {
        let children: Vec<_> = candidate.children().iter().map(|child| Self::new(child, most)).collect();
        let mut best = vec![(candidate.leaf_errors, 0)];
        if let [first, second] = &children[..] {
            best.resize(most.min(first.best.len() + second.best.len()), (i64::MAX, 0));
            for (a, &(first_errors, _)) in first.best.iter().enumerate() {
                for (best, &(second_errors, _)) in best.iter_mut().skip(a + 1).zip(&second.best) {
                    *best = (*best).min((first_errors + second_errors, a + 1));
                }
            }
        }
        Self { candidate, best, children }
    }

    /// The errors of the best pruning with at most `leaves`, and the fewest leaves that reach them.
    pub fn within(&self, leaves: usize) -> (i64, usize) {
        self.best.iter().take(leaves).enumerate().map(|(at, best)| (best.0, at + 1)).min().unwrap_or((0, 1))
    }

    /// What a leaf saves at about this size.
    pub fn saving_per_leaf(&self, leaves: usize) -> i64 {
        let fewer = (leaves - leaves.div_ceil(WINDOW_PARTS)).max(1);
        let more = leaves + leaves.div_ceil(WINDOW_PARTS);
        (self.within(fewer).0 - self.within(more).0) / (more - fewer) as i64
    }

    pub fn tree(&self, leaves: usize) -> CandidateTree {
        let leaves = self.within(leaves).1;
        let in_first = self.best[leaves - 1].1;
        let split = match self.candidate.test() {
            Some(test) if leaves > 1 => {
                Some(Box::new((test, [self.children[0].tree(in_first), self.children[1].tree(leaves - in_first)])))
            }
            _ => None,
        };
        CandidateTree { split, class: self.candidate.class, leaf_errors: self.candidate.leaf_errors }
    }
}

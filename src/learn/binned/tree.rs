//! A tree of tests of bins, with the rows at each node.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::{BinSetTest, Binned, BinnedFeature, BinnedRows, ScoredTest, WideTest};
use crate::math::ordered_key;
use crate::model::{FeatureInput, IfMissing, Node, Tree};

#[derive(Clone, Copy)]
pub(in crate::learn) struct TreeLimits {
    pub leaves: usize,
    pub depth: usize,
}

#[derive(Clone)]
pub(in crate::learn) enum NodeTest {
    Bins(BinSetTest),
    Wide(WideTest),
}

impl ScoredTest<NodeTest> {
    /// The test of bins wins a tie.
    pub fn better_of(bins: Option<ScoredTest>, wide: Option<ScoredTest<WideTest>>) -> Option<Self> {
        match (bins, wide) {
            (Some(bins), Some(wide)) if wide.gain > bins.gain => Some(wide.map(NodeTest::Wide)),
            (Some(bins), _) => Some(bins.map(NodeTest::Bins)),
            (None, wide) => Some(wide?.map(NodeTest::Wide)),
        }
    }
}

#[derive(Clone)]
struct BinTreeNode {
    /// The first of its two children and its place among the tests, or 0 for a leaf.
    first_child: u32,
    test: u32,
    rows: Range<u32>,
}

#[derive(Clone)]
pub(in crate::learn) struct BinTree {
    nodes: Vec<BinTreeNode>,
    tests: Vec<NodeTest>,
    /// Each node's rows are a run of these.
    order: Vec<u32>,
}

impl BinTree {
    /// Grows a tree on `rows`, with the best split first where the leaves are limited.
    ///
    /// `find` gives the test of a node, if it is to have one. It also gets the node's parent and sibling, and is asked
    /// about the child with fewer rows first.
    pub fn grow(
        table: &BinnedRows,
        rows: Vec<u32>,
        limits: TreeLimits,
        mut find: impl FnMut(&Self, usize, Option<[usize; 2]>) -> Option<ScoredTest<NodeTest>>,
    ) -> Self {
        let root = BinTreeNode { first_child: 0, test: 0, rows: 0..rows.len() as u32 };
        let mut tree = Self { nodes: vec![root], tests: Vec::new(), order: rows };
        let mut waiting = BinaryHeap::new();
        let mut found = Vec::new();
        let mut spare = Vec::new();
        let is_limited = limits.leaves < tree.order.len();
        let mut opened = vec![(0, None, 0)];
        loop {
            for (node, family, depth) in opened.drain(..) {
                let has_room = depth < limits.depth && tree.tests.len() + 1 < limits.leaves;
                if has_room && let Some(ScoredTest { gain, test }) = find(&tree, node, family) {
                    // Otherwise the deepest goes first, since its rows are in the cache.
                    let priority = if is_limited { ordered_key(gain.max(0.0).into()) } else { depth as u64 };
                    waiting.push((priority, Reverse(node), depth, found.len()));
                    found.push(test);
                }
            }
            if tree.tests.len() + 1 >= limits.leaves {
                return tree;
            }
            let Some((_, Reverse(node), depth, test)) = waiting.pop() else { return tree };
            let Range { start, end } = tree.nodes[node].rows.clone();
            let first = tree.nodes.len();
            let middle = start
                + table.partition_at_node(&mut tree.order[start as usize..end as usize], &found[test], &mut spare)
                    as u32;
            tree.nodes[node].first_child = first as u32;
            tree.nodes[node].test = tree.tests.len() as u32;
            tree.tests.push(found[test].clone());
            tree.nodes.extend([start..middle, middle..end].map(|rows| BinTreeNode { first_child: 0, test: 0, rows }));
            let (smaller, larger) =
                if middle - start <= end - middle { (first, first + 1) } else { (first + 1, first) };
            opened.extend([(smaller, Some([node, larger]), depth + 1), (larger, Some([node, smaller]), depth + 1)]);
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn rows(&self, node: usize) -> &[u32] {
        &self.order[self.nodes[node].rows.start as usize..self.nodes[node].rows.end as usize]
    }

    /// Frees the rows, after which no node's may be asked for.
    pub fn forget_rows(&mut self) {
        self.order = Vec::new();
    }

    pub fn tests(&self) -> &[NodeTest] {
        &self.tests
    }

    pub fn is_leaf(&self, node: usize) -> bool {
        self.nodes[node].first_child == 0
    }

    pub fn leaves(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&node| self.is_leaf(node))
    }

    /// The child that a row goes to, given its bin of each feature. Nothing at a leaf, or at a test of a wide column.
    #[inline(always)]
    pub fn child(&self, node: usize, bin: impl Fn(usize) -> u8) -> Option<usize> {
        let node = &self.nodes[node];
        match self.tests.get(node.test as usize) {
            Some(NodeTest::Bins(test)) if node.first_child > 0 => {
                Some(node.first_child as usize + test.branch(bin(test.feature)))
            }
            _ => None,
        }
    }

    /// Hands `visit` each leaf that some of `rows` reach, with those rows.
    pub fn route(&self, table: &BinnedRows, mut rows: Vec<u32>, mut visit: impl FnMut(usize, &[u32])) {
        let mut pending = vec![(0, 0..rows.len())];
        let mut spare = Vec::new();
        while let Some((node, range)) = pending.pop() {
            let BinTreeNode { first_child, test, .. } = self.nodes[node];
            if first_child == 0 {
                visit(node, &rows[range]);
                continue;
            }
            let middle =
                range.start + table.partition_at_node(&mut rows[range.clone()], &self.tests[test as usize], &mut spare);
            let sides = [(first_child as usize, range.start..middle), (first_child as usize + 1, middle..range.end)];
            pending.extend(sides.into_iter().filter(|(_, range)| !range.is_empty()));
        }
    }

    pub fn needs_f64(&self, features: &[BinnedFeature]) -> bool {
        self.tests
            .iter()
            .any(|test| matches!(test, NodeTest::Bins(test) if features[test.feature].needs_f64(test.bins)))
    }

    /// The tree on the table's own values. `leaf` gives a leaf with its training weight.
    pub fn to_tree(
        &self,
        binned: &Binned,
        inputs: &[FeatureInput],
        mut leaf: impl FnMut(usize) -> (Node, f64),
    ) -> Tree {
        let node = |(id, node): (usize, &BinTreeNode)| {
            if node.first_child == 0 {
                return leaf(id);
            }
            let (index, real) = match &self.tests[node.test as usize] {
                NodeTest::Bins(test) => {
                    let feature = &binned.features[test.feature];
                    (feature.index, feature.real_test(test.bins, &inputs[feature.index]))
                }
                NodeTest::Wide(test) => {
                    let column = &binned.rows.wide[test.column];
                    (column.index, column.real_test(test))
                }
            };
            let first = node.first_child as usize;
            let children = if real.is_swapped { [first + 1, first] } else { [first, first + 1] };
            (Node::test(index, real.test, children, IfMissing::Branch(real.default_branch)), 0.0)
        };
        let (nodes, cover): (Vec<_>, _) = self.nodes.iter().enumerate().map(node).unzip();
        Tree::new(nodes).with_leaf_covers(cover)
    }
}

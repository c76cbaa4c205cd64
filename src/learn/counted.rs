//! A tree in which answers and blends still follow from class counts: what the learners grow and prune.

use crate::math::Impurity;
use crate::model::{Counts, IfMissing, Node, NodeId, Split, Test, Tree, into_preorder};

/// Nodes in preorder: the root is 0, and each subtree is a consecutive run.
#[derive(Debug, Clone)]
pub(crate) struct CountedTree(pub Vec<CountedNode>);

#[derive(Debug, Clone, Default)]
pub(crate) struct CountedNode {
    /// The training rows that arrived. A leaf with none answers as its parent would.
    pub counts: Counts,
    /// In a regression tree, all rows count as one class, and this describes their values.
    pub spread: Option<Spread>,
    pub split: Option<CountedSplit>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Spread {
    pub mean: f64,
    /// The weighted sum of the squared distances from the mean.
    pub squares: f64,
}

impl Spread {
    /// Of pairs of a weight and a value. Equal values have no spread at all, whatever the rounding.
    pub fn of(rows: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let origin = rows.clone().find(|row| row.0 > 0.0).map_or(0.0, |row| row.1);
        let (weight, sum) = rows.clone().fold((0.0, 0.0), |all, row| (all.0 + row.0, all.1 + row.0 * (row.1 - origin)));
        let mean = origin + sum / f64::max(weight, f64::MIN_POSITIVE);
        Self { mean, squares: rows.map(|(weight, value)| weight * (value - mean).powi(2)).sum() }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct CountedSplit {
    pub feature: usize,
    pub test: Test,
    pub children: Vec<NodeId>,
    /// Its branches as J48 counts them, which limits and prices on leaves go by.
    pub width: usize,
    /// The branch of a missing value, where the split has learned one. Otherwise it blends.
    pub missing: Option<usize>,
}

impl CountedNode {
    pub fn leaf(counts: Counts) -> Self {
        Self { counts, spread: None, split: None }
    }

    pub fn children(&self) -> &[NodeId] {
        self.split.as_ref().map_or(&[], |split| &split.children)
    }

    /// The impurity of its rows times their weight, or in a regression tree their squared error.
    pub fn impurity(&self, impurity: Impurity) -> f64 {
        match self.spread {
            Some(spread) => spread.squares,
            None => impurity.of(self.counts.iter().map(|(_, count)| count)),
        }
    }

    /// The leaves that its split adds to a tree.
    pub fn added_leaves(&self) -> usize {
        self.split.as_ref().map_or(0, |split| split.width - 1)
    }
}

impl std::ops::Index<NodeId> for CountedTree {
    type Output = CountedNode;
    #[inline]
    fn index(&self, id: NodeId) -> &CountedNode {
        &self.0[id]
    }
}

impl CountedTree {
    /// Keeps the nodes that can be reached from the first, and puts them in preorder.
    pub fn from_arena(arena: Vec<CountedNode>) -> Self {
        Self(into_preorder(arena, |node| node.split.as_mut().map_or(&mut [], |split| &mut split.children)).0)
    }

    /// The tree with every node that `is_cut` turned into a leaf.
    pub fn cut(mut self, is_cut: impl Fn(NodeId) -> bool) -> Self {
        for (_, node) in self.0.iter_mut().enumerate().filter(|(id, _)| is_cut(*id)) {
            node.split = None;
        }
        Self::from_arena(self.0)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn leaf_count(&self) -> usize {
        1 + self.0.iter().map(CountedNode::added_leaves).sum::<usize>()
    }

    pub fn splits(&self) -> impl DoubleEndedIterator<Item = (NodeId, &CountedSplit)> {
        self.0.iter().enumerate().filter_map(|(id, node)| Some((id, node.split.as_ref()?)))
    }

    /// For each node, the sum of `of_leaf` over the leaves below it.
    pub fn sum_over_leaves(&self, of_leaf: impl Fn(NodeId) -> f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.len()];
        for id in (0..self.len()).rev() {
            sums[id] = match self[id].children() {
                [] => of_leaf(id),
                children => children.iter().map(|&child| sums[child]).sum(),
            };
        }
        sums
    }

    /// For each node, the counts that it answers by: its own or, if it is empty, its parent's.
    pub fn answering_counts(&self) -> Vec<&Counts> {
        let mut counts: Vec<_> = self.0.iter().map(|node| &node.counts).collect();
        for (id, split) in self.splits() {
            for &child in split.children.iter().filter(|&&child| self[child].counts.is_empty()) {
                counts[child] = counts[id];
            }
        }
        counts
    }

    /// The tree with each leaf's shares and each split's blend stated.
    pub fn into_tree(self) -> Tree {
        let mut nodes = Vec::with_capacity(self.len());
        let mut spreads = Vec::with_capacity(self.len());
        for CountedNode { counts, spread, split } in self.0 {
            let split = split.map(|CountedSplit { feature, test, children, missing, .. }| {
                let missing = missing.map_or(IfMissing::Blend(Vec::new()), IfMissing::Branch);
                Split { feature, test, children, missing }
            });
            nodes.push((counts, split));
            spreads.push(spread);
        }
        let mut tree = Tree::of_counts(nodes);
        for (node, spread) in tree.nodes_mut().iter_mut().zip(spreads) {
            if let Some(spread) = spread
                && matches!(node, Node::Leaf(_))
            {
                *node = Node::scalar(spread.mean);
            }
        }
        tree
    }
}

//! A tree as an arena of nodes. Nothing here recurses, so any depth is safe.

use serde::{Deserialize, Serialize};

use super::Counts;

pub(crate) type NodeId = usize;

/// Nodes in preorder: the root is 0, and each subtree is a consecutive run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tree(pub Vec<Node>);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Node {
    /// The training rows that arrived. A leaf with none answers as its parent would.
    pub counts: Counts,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub split: Option<Split>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Split {
    pub feature: usize,
    pub test: Test,
    pub children: Vec<NodeId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Test {
    /// Values up to the threshold take the first branch, and the rest the second.
    AtMost(f64),
    /// A branch a label.
    EachLabel,
    /// These labels, in rising order, take the first branch, and the rest the second.
    OneOf(Vec<u32>),
}

impl Test {
    /// The branch of a value, or `None` if it is missing.
    #[inline]
    pub fn branch(&self, value: f64) -> Option<usize> {
        if value.is_nan() {
            return None;
        }
        Some(match self {
            Self::AtMost(threshold) => usize::from(value > *threshold),
            Self::EachLabel => value as usize,
            Self::OneOf(labels) => usize::from(labels.binary_search(&(value as u32)).is_err()),
        })
    }
}

impl Node {
    pub fn leaf(counts: Counts) -> Self {
        Self { counts, split: None }
    }

    pub fn children(&self) -> &[NodeId] {
        self.split.as_ref().map_or(&[], |split| &split.children)
    }
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;
    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.0[id]
    }
}

impl Tree {
    /// Keeps the nodes that can be reached from the first, and puts them in preorder.
    pub fn from_arena(mut arena: Vec<Node>) -> Self {
        let mut nodes: Vec<Node> = Vec::with_capacity(arena.len());
        let mut pending = vec![(0, None::<(NodeId, usize)>)];
        while let Some((old, parent)) = pending.pop() {
            let id = nodes.len();
            if let Some((parent, branch)) = parent {
                nodes[parent].split.as_mut().expect("a parent has a split").children[branch] = id;
            }
            let node = std::mem::take(&mut arena[old]);
            pending
                .extend(node.children().iter().enumerate().rev().map(|(branch, &child)| (child, Some((id, branch)))));
            nodes.push(node);
        }
        Self(nodes)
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
        self.0.iter().filter(|node| node.split.is_none()).count()
    }

    pub fn splits(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Split)> {
        self.0.iter().enumerate().filter_map(|(id, node)| Some((id, node.split.as_ref()?)))
    }

    /// Each node's parent and its branch there; the root's entry means nothing.
    pub fn parents(&self) -> Vec<(NodeId, usize)> {
        let mut parents = vec![(0, 0); self.len()];
        for (id, split) in self.splits() {
            split.children.iter().enumerate().for_each(|(branch, &child)| parents[child] = (id, branch));
        }
        parents
    }

    pub fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.len()];
        for (id, split) in self.splits() {
            split.children.iter().for_each(|&child| depths[child] = depths[id] + 1);
        }
        depths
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

    /// The first of the branches that most training rows took.
    pub fn heaviest_branch(&self, split: &Split) -> usize {
        let totals = split.children.iter().map(|&child| self[child].counts.total()).enumerate();
        // Without a margin, rounding would decide between branches of equal weight.
        totals.fold((0, 0.0), |best, branch| if branch.1 > best.1 * (1.0 + 1e-9) { branch } else { best }).0
    }

    /// The features that some node tests, in rising order.
    pub fn tested_features(&self) -> Vec<usize> {
        let mut features: Vec<_> = self.splits().map(|(_, split)| split.feature).collect();
        features.sort_unstable();
        features.dedup();
        features
    }
}

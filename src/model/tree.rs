//! A tree as an arena of nodes. Nothing here recurses, so any depth is safe.

use super::{IfMissing, NodeId, Split, Test};

/// One tree of a model. In a built model the nodes are in preorder: the root is first, and each subtree
/// is a consecutive run.
#[derive(Debug, Clone, PartialEq)]
pub struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) adds_to: usize,
    /// The training weight that reached each node, or nothing. It decides no answer.
    pub(super) covers: Vec<f64>,
}

/// A test or an answer.
#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    /// A node with children.
    Split(Split),
    /// A node with none.
    Leaf(Leaf),
}

/// What a leaf adds to the model's scores.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Leaf {
    /// One number, for the score that the tree [adds to](Tree::adds_to).
    Scalar(f64),
    /// A number for each of several scores, usually the shares of the labels.
    Shares {
        /// Scores in rising order, each with what it gets before the division by `whole`.
        parts: Vec<(u32, f64)>,
        /// What each part is divided by, so that counts of rows can stay whole numbers.
        whole: f64,
    },
}

impl Node {
    /// A node that tests a feature.
    pub fn test(feature: usize, test: Test, children: impl Into<Vec<NodeId>>, missing: IfMissing) -> Self {
        Self::Split(Split { feature, test, children: children.into(), missing })
    }

    /// A leaf with one number.
    pub fn scalar(value: f64) -> Self {
        Self::Leaf(Leaf::Scalar(value))
    }

    /// A leaf with one number per score.
    pub fn shares(values: impl IntoIterator<Item = f64>) -> Self {
        Self::Leaf(Leaf::Shares { parts: (0..).zip(values).filter(|&(_, value)| value != 0.0).collect(), whole: 1.0 })
    }

    /// Its test, unless it is a leaf.
    #[inline]
    pub fn split(&self) -> Option<&Split> {
        match self {
            Self::Split(split) => Some(split),
            Self::Leaf(_) => None,
        }
    }

    /// The node that each of its branches leads to.
    pub fn children(&self) -> &[NodeId] {
        self.split().map_or(&[], |split| &split.children)
    }
}

impl Tree {
    /// A tree whose root is the first of `nodes`. The others may stand in any order, and those that
    /// cannot be reached are dropped when the model is built.
    pub fn new(nodes: impl Into<Vec<Node>>) -> Self {
        Self { nodes: nodes.into(), adds_to: 0, covers: Vec::new() }
    }

    /// The same tree, with its scalar leaves added to this score in place of the first.
    #[must_use]
    pub fn adding_to(self, score: usize) -> Self {
        Self { adds_to: score, ..self }
    }

    /// The nodes, which [`Split::children`] index.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub(crate) fn nodes_mut(&mut self) -> &mut [Node] {
        &mut self.nodes
    }

    /// The score that its scalar leaves are added to.
    pub fn adds_to(&self) -> usize {
        self.adds_to
    }

    /// The training weight that reached a node, where the model knows it. Without weights, it is a number of rows,
    /// except that XGBoost gives the sum of their Hessians.
    pub fn cover(&self, node: NodeId) -> Option<f64> {
        self.covers.get(node).copied()
    }

    pub(crate) fn has_covers(&self) -> bool {
        !self.covers.is_empty()
    }

    /// The same tree, with a cover per node. Those of splits are worked out from the leaves' when the model is built.
    /// All zeros mean that they are not known.
    pub(crate) fn with_leaf_covers(self, covers: Vec<f64>) -> Self {
        let are_known = covers.iter().any(|&cover| cover != 0.0);
        Self { covers: if are_known { covers } else { Vec::new() }, ..self }
    }

    /// The cover of each node. Where the model does not know them, each branch counts as much as its siblings.
    pub(crate) fn covers_or_even_shares(&self) -> Vec<f64> {
        if self.has_covers() {
            return self.covers.clone();
        }
        let mut shares = vec![1.0; self.len()];
        for (id, split) in self.splits() {
            for &child in &split.children {
                shares[child] = shares[id] / split.children.len() as f64;
            }
        }
        shares
    }

    /// The tree as a built model holds it: only the nodes that can be reached, in preorder, each with its cover.
    pub(crate) fn in_preorder(self) -> Self {
        let (nodes, former_ids) = into_preorder(self.nodes, |node| match node {
            Node::Split(split) => &mut split.children,
            Node::Leaf(_) => &mut [],
        });
        let mut covers = Vec::new();
        if !self.covers.is_empty() {
            covers = former_ids.iter().map(|&id| self.covers[id]).collect();
            for (id, node) in nodes.iter().enumerate().rev() {
                if let Node::Split(split) = node {
                    covers[id] = split.children.iter().map(|&child| covers[child]).sum();
                }
            }
        }
        Self { nodes, adds_to: self.adds_to, covers }
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn splits(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Split)> {
        self.nodes.iter().enumerate().filter_map(|(id, node)| Some((id, node.split()?)))
    }

    pub(crate) fn leaves(&self) -> impl Iterator<Item = (NodeId, &Leaf)> {
        self.nodes.iter().enumerate().filter_map(|(id, node)| match node {
            Node::Leaf(leaf) => Some((id, leaf)),
            Node::Split(_) => None,
        })
    }

    pub(crate) fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.len()];
        for (id, split) in self.splits() {
            for &child in &split.children {
                depths[child] = depths[id] + 1;
            }
        }
        depths
    }

    pub(crate) fn depth(&self) -> usize {
        self.depths().into_iter().max().unwrap_or(0)
    }
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;
    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

/// The nodes that can be reached from the first, in preorder and with their `children` renumbered,
/// and each one's former index. No node may be reached twice.
pub(crate) fn into_preorder<N>(nodes: Vec<N>, children: impl Fn(&mut N) -> &mut [NodeId]) -> (Vec<N>, Vec<NodeId>) {
    let mut ordered = Vec::with_capacity(nodes.len());
    let mut former = Vec::with_capacity(nodes.len());
    let mut nodes: Vec<_> = nodes.into_iter().map(Some).collect();
    let mut pending = vec![(0, None::<(NodeId, usize)>)];
    while let Some((old, parent)) = pending.pop() {
        let id = ordered.len();
        let mut node = nodes[old].take().expect("no node is reached twice");
        if let Some((parent, branch)) = parent {
            children(&mut ordered[parent])[branch] = id;
        }
        for (branch, &child) in children(&mut node).iter().enumerate().rev() {
            pending.push((child, Some((id, branch))));
        }
        ordered.push(node);
        former.push(old);
    }
    (ordered, former)
}

//! A tree as an arena of nodes. Nothing here recurses, so any depth is safe.

use super::{Counts, IfMissing, NodeId, Split, Test};

/// One tree of a model. In a built model the nodes are in preorder: the root is first, and each subtree
/// is a consecutive run.
#[derive(Debug, Clone, PartialEq)]
pub struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) adds_to: usize,
    /// The training rows of each class at each node, or nothing. They serve views and remarks only.
    pub(super) counts: Vec<Counts>,
    /// For a tree with no counts: the training weight at each node that is a leaf, or nothing. It too decides no answer.
    pub(super) cover: Vec<f64>,
}

/// Scores in rising order, each with its mean.
pub(crate) type MeanScores = Vec<(u32, f64)>;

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
        Self { nodes: nodes.into(), adds_to: 0, counts: Vec::new(), cover: Vec::new() }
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

    /// The training rows of each class that reached a node, where the model knows them.
    pub fn class_counts(&self, node: NodeId) -> Option<&[(u32, f64)]> {
        self.counts(node).map(|counts| &counts.0[..])
    }

    /// The same tree, with counts that were taken under these class weights turned back into real rows.
    pub(crate) fn with_real_counts(mut self, class_weights: &[f64]) -> Self {
        for (class, count) in self.counts.iter_mut().flat_map(|counts| &mut counts.0) {
            let Some(weight) = class_weights.get(*class as usize) else { break };
            let real = *count / weight;
            *count = if (real - real.round()).abs() < 1e-9 * real { real.round() } else { real };
        }
        self
    }

    /// The same tree, knowing the training weight of each node that is a leaf.
    pub(crate) fn with_cover(self, cover: Vec<f64>) -> Self {
        Self { cover, ..self }
    }

    pub(crate) fn has_cover(&self) -> bool {
        self.cover.iter().any(|&rows| rows > 0.0)
    }

    /// The training weight at each node. Where the model does not know it, each branch counts as much as its siblings.
    pub(crate) fn node_weights(&self) -> Vec<f64> {
        if !self.has_cover() {
            let mut shares = vec![1.0; self.len()];
            for (id, split) in self.splits() {
                split.children.iter().for_each(|&child| shares[child] = shares[id] / split.children.len() as f64);
            }
            return shares;
        }
        let mut weights = self.cover.clone();
        for (id, split) in self.splits().rev() {
            weights[id] = split.children.iter().map(|&child| weights[child]).sum();
        }
        weights
    }

    /// For each node, the mean of the leaves below it, by their training weight.
    pub(crate) fn node_means(&self) -> Vec<MeanScores> {
        let weights = self.node_weights();
        let mut means = vec![MeanScores::new(); self.len()];
        for (id, node) in self.nodes.iter().enumerate().rev() {
            means[id] = match node {
                &Node::Leaf(Leaf::Scalar(value)) => vec![(self.adds_to as u32, value)],
                Node::Leaf(Leaf::Shares { parts, whole }) => {
                    parts.iter().map(|&(score, part)| (score, part / whole)).collect()
                }
                Node::Split(split) => {
                    let even = 1.0 / split.children.len() as f64;
                    let share = |child: usize| if weights[id] > 0.0 { weights[child] / weights[id] } else { even };
                    let mut parts = MeanScores::new();
                    for &child in &split.children {
                        parts.extend(means[child].iter().map(|&(score, mean)| (score, mean * share(child))));
                    }
                    parts.sort_by_key(|part| part.0);
                    parts
                        .chunk_by(|a, b| a.0 == b.0)
                        .map(|run| (run[0].0, run.iter().map(|part| part.1).sum()))
                        .collect()
                }
            };
        }
        means
    }

    pub(crate) fn counts(&self, node: NodeId) -> Option<&Counts> {
        self.counts.get(node)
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

    /// For each node, how many leaves come before it.
    pub(super) fn leaves_before(&self) -> Vec<usize> {
        let counted = |leaves: &mut usize, node: &Node| {
            Some(std::mem::replace(leaves, *leaves + usize::from(node.split().is_none())))
        };
        self.nodes.iter().scan(0, counted).collect()
    }

    pub(crate) fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.len()];
        for (id, split) in self.splits() {
            split.children.iter().for_each(|&child| depths[child] = depths[id] + 1);
        }
        depths
    }

    pub(crate) fn depth(&self) -> usize {
        self.depths().into_iter().max().unwrap_or(0)
    }

    /// The two-way tests that the mean training row passes.
    pub(crate) fn mean_steps(&self) -> usize {
        let weights = match self.counts.is_empty() {
            true => self.node_weights(),
            false => self.counts.iter().map(Counts::total).collect(),
        };
        let steps =
            |(id, split): (NodeId, &Split)| weights[id] * f64::from(split.children.len().next_power_of_two().ilog2());
        ((self.splits().map(steps).sum::<f64>() / weights[0]).round() as usize).clamp(1, 64)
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
pub(super) fn into_preorder<N>(nodes: Vec<N>, children: impl Fn(&mut N) -> &mut [NodeId]) -> (Vec<N>, Vec<NodeId>) {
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
        pending
            .extend(children(&mut node).iter().enumerate().rev().map(|(branch, &child)| (child, Some((id, branch)))));
        ordered.push(node);
        former.push(old);
    }
    (ordered, former)
}

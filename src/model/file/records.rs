//! Trees as the file holds them.

use serde::{Deserialize, Serialize};

use crate::model::{Counts, IfMissing, Leaf, Node, NodeId, Test, Tree};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TreeRecord {
    adds_to: usize,
    nodes: Vec<NodeRecord>,
}

/// One struct for every kind of node, since that keeps a line flat and reads fast.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct NodeRecord {
    #[serde(skip_serializing_if = "Option::is_none")]
    feature: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<Test>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<NodeId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing: Option<IfMissing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shares: Option<Vec<(u32, f64)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    of: Option<f64>,
    /// Left out of a leaf whose shares are its counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cover: Option<f64>,
}

impl TreeRecord {
    pub fn of(tree: &Tree) -> Self {
        let record = |(id, node): (NodeId, &Node)| {
            let counts = tree.counts(id).cloned();
            let cover = tree.cover.get(id).copied();
            match node.clone() {
                Node::Split(split) => NodeRecord {
                    feature: Some(split.feature),
                    test: Some(split.test),
                    children: split.children,
                    missing: Some(split.missing),
                    counts,
                    ..Default::default()
                },
                Node::Leaf(Leaf::Scalar(value)) => {
                    NodeRecord { value: Some(value), counts, cover, ..Default::default() }
                }
                Node::Leaf(Leaf::Shares { parts, whole }) => NodeRecord {
                    counts: counts.filter(|counts| id == 0 || counts.0 != parts),
                    shares: Some(parts),
                    of: (whole != 1.0).then_some(whole),
                    cover,
                    ..Default::default()
                },
            }
        };
        Self { adds_to: tree.adds_to, nodes: tree.nodes.iter().enumerate().map(record).collect() }
    }

    pub fn into_tree(self) -> Result<Tree, String> {
        let has_counts = self.nodes.first().is_some_and(|root| root.counts.is_some());
        let has_cover = self.nodes.iter().any(|node| node.cover.is_some());
        let mut tree = Tree::new([]).adding_to(self.adds_to);
        for (id, NodeRecord { feature, test, children, missing, value, shares, of, counts, cover }) in
            self.nodes.into_iter().enumerate()
        {
            tree.counts.extend(counts.or_else(|| shares.clone().filter(|_| has_counts).map(Counts)));
            tree.cover.extend(has_cover.then(|| cover.unwrap_or(0.0)));
            tree.nodes.push(match (feature, test, missing, value, shares) {
                (Some(feature), Some(test), Some(missing), None, None) => Node::test(feature, test, children, missing),
                (None, None, None, Some(value), None) if children.is_empty() => Node::scalar(value),
                (None, None, None, None, Some(parts)) if children.is_empty() => {
                    Node::Leaf(Leaf::Shares { parts, whole: of.unwrap_or(1.0) })
                }
                _ => return Err(format!("node {id} is neither a whole test nor a leaf")),
            });
        }
        Ok(tree)
    }
}

//! Inputs and trees as the file holds them.

use serde::{Deserialize, Serialize};

use crate::data::Unlisted;
use crate::model::{FeatureInput, IfMissing, Leaf, MissingMarker, Node, NodeId, Test, Tree};
use crate::options::Number;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct InputsRecord {
    number: Number,
    /// Only the features that need more than the number type.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    features: Vec<InputRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct InputRecord {
    feature: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    exponent: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing_marker: Option<MissingMarker>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fill: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_other_category: bool,
    /// Whether the categories before that one are names, and not codes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_names: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TreeRecord {
    pub adds_to: usize,
    pub nodes: Vec<NodeRecord>,
}

/// One struct for every kind of node, since that keeps a line flat and reads fast.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct NodeRecord {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feature: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<Test>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<NodeId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<IfMissing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shares: Option<Vec<(u32, f64)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of: Option<f64>,
    /// Of a leaf only, since a split's is the sum of its children's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cover: Option<f64>,
}

impl InputsRecord {
    pub fn of(inputs: &[FeatureInput]) -> Self {
        let number = inputs[0].number;
        let mut features = Vec::new();
        for (feature, input) in inputs.iter().enumerate() {
            if *input != FeatureInput::of_type(number) {
                features.push(InputRecord {
                    feature,
                    exponent: (input.exponent != 0).then_some(input.exponent),
                    missing_marker: input.missing_marker,
                    fill: input.fill,
                    has_other_category: input.unlisted != Unlisted::Missing,
                    has_names: input.unlisted == Unlisted::OtherName,
                });
            }
        }
        Self { number, features }
    }

    pub fn into_inputs(self, feature_count: usize) -> Result<Vec<FeatureInput>, String> {
        let number = self.number;
        let mut inputs = vec![FeatureInput::of_type(number); feature_count];
        for InputRecord { feature, exponent, missing_marker, fill, has_other_category, has_names } in self.features {
            let input = inputs.get_mut(feature).ok_or("an input's feature is out of range")?;
            let unlisted = match (has_other_category, has_names) {
                (false, _) => Unlisted::Missing,
                (true, true) => Unlisted::OtherName,
                (true, false) => Unlisted::OtherCode,
            };
            *input = FeatureInput { number, exponent: exponent.unwrap_or(0), missing_marker, fill, unlisted };
        }
        Ok(inputs)
    }
}

impl TreeRecord {
    pub fn of(tree: &Tree) -> Self {
        let record = |(id, node): (NodeId, &Node)| match node.clone() {
            Node::Split(split) => NodeRecord {
                feature: Some(split.feature),
                test: Some(split.test),
                children: split.children,
                missing: Some(split.missing),
                ..Default::default()
            },
            Node::Leaf(Leaf::Scalar(value)) => {
                NodeRecord { value: Some(value), cover: tree.cover(id), ..Default::default() }
            }
            Node::Leaf(Leaf::Shares { parts, whole }) => NodeRecord {
                shares: Some(parts),
                of: (whole != 1.0).then_some(whole),
                cover: tree.cover(id),
                ..Default::default()
            },
        };
        Self { adds_to: tree.adds_to, nodes: tree.nodes.iter().enumerate().map(record).collect() }
    }

    pub fn into_tree(self) -> Result<Tree, String> {
        let covers = self.nodes.iter().map(|node| node.cover.unwrap_or(0.0)).collect();
        let mut nodes = Vec::with_capacity(self.nodes.len());
        for (id, record) in self.nodes.into_iter().enumerate() {
            let NodeRecord { feature, test, children, missing, value, shares, of, .. } = record;
            nodes.push(match (feature, test, missing, value, shares) {
                (Some(feature), Some(test), Some(missing), None, None) => Node::test(feature, test, children, missing),
                (None, None, None, Some(value), None) if children.is_empty() => Node::scalar(value),
                (None, None, None, None, Some(parts)) if children.is_empty() => {
                    Node::Leaf(Leaf::Shares { parts, whole: of.unwrap_or(1.0) })
                }
                _ => return Err(format!("node {id} is neither a whole test nor a leaf")),
            });
        }
        Ok(Tree::new(nodes).adding_to(self.adds_to).with_leaf_covers(covers))
    }
}

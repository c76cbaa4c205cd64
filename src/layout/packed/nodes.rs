//! A tree's nodes as the bits hold them, in preorder.

use super::Window;
use super::keys::key_of_threshold;
use crate::model::{Model, Node, NodeId, Split, Test, Tree};

/// What takes a test's first branch.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Passes {
    /// By category. The first category never passes, so that a set and its complement are one test.
    Categories(Vec<bool>),
    KeysUpTo(u32),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PackedTest {
    pub feature: usize,
    /// The window whose keys it compares, if not the feature's own.
    pub window: Option<usize>,
    pub passes: Passes,
    pub missing_passes: bool,
}

pub(super) enum PackedNode {
    Test(PackedTest),
    Leaf(NodeId),
}

/// Nothing if a threshold has no key. The tree's splits are binary, and its thresholds are `AtMost`.
pub(super) fn in_preorder(model: &Model, windows: &[Window], tree: &Tree) -> Option<Vec<PackedNode>> {
    let mut nodes = Vec::new();
    let mut pending = vec![0];
    while let Some(id) = pending.pop() {
        match &tree[id] {
            Node::Leaf(_) => nodes.push(PackedNode::Leaf(id)),
            Node::Split(split) => {
                let (test, passing_branch) = packed_test(model, windows, split)?;
                pending.extend([split.children[1 - passing_branch], split.children[passing_branch]]);
                nodes.push(PackedNode::Test(test));
            }
        }
    }
    Some(nodes)
}

/// A split's test, and which of its branches the values that pass take.
fn packed_test(model: &Model, windows: &[Window], split: &Split) -> Option<(PackedTest, usize)> {
    let feature = split.feature;
    let mut window = None;
    let (passes, passing_branch) = match split.test {
        Test::AtMost(threshold) => {
            let mut key = key_of_threshold(&model.inputs[feature], threshold);
            if key.is_none() {
                window = windows.iter().position(|window| window.key(feature, threshold).is_some());
                key = windows[window?].key(feature, threshold);
            }
            (Passes::KeysUpTo(key?), 0)
        }
        Test::Below(_) => unreachable!("the thresholds have one comparison"),
        Test::IsKnown => (Passes::KeysUpTo(0), 1),
        Test::OneOf(_) | Test::EachOf(_) => {
            let branch_of = |category: usize| split.test.branch(category as f64);
            let passing_branch = usize::from(branch_of(0) == Some(0));
            let categories = 0..model.schema.features[feature].category_count();
            let set = categories.map(|category| branch_of(category) == Some(passing_branch)).collect();
            (Passes::Categories(set), passing_branch)
        }
    };
    let missing_passes = split.default_branch() == passing_branch;
    Some((PackedTest { feature, window, passes, missing_passes }, passing_branch))
}

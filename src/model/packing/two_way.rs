//! A model's splits as tests with two branches, in preorder.

use super::Window;
use crate::model::{Model, Node, NodeId, Split, Test, Tree};

/// What takes a test's first branch.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Passes {
    /// By label. The first label never passes, so that a set and its complement are one test.
    Labels(Vec<bool>),
    KeysUpTo(u32),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TwoWayTest {
    pub feature: usize,
    /// The window whose keys it compares, if not the feature's own.
    pub window: Option<usize>,
    pub passes: Passes,
    pub missing_passes: bool,
}

pub(super) enum Item {
    Test(TwoWayTest),
    Leaf(NodeId),
}

/// The test that parts `branch` from the later ones, and whether that branch is its second.
fn two_way(model: &Model, windows: &[Window], split: &Split, branch: usize) -> Option<(TwoWayTest, bool)> {
    let numbers = &model.numbers;
    let feature = split.feature;
    let mut window = None;
    let mut up_to = |threshold: f64| {
        let mut key = numbers.key(feature, threshold);
        if numbers.threshold_of_key(feature, key) != Some(threshold) {
            window = windows.iter().position(|window| window.key(feature, threshold).is_some());
            key = windows[window?].key(feature, threshold)?;
        }
        Some((Passes::KeysUpTo(key), false))
    };
    let (passes, is_swapped) = match split.test {
        Test::AtMost(threshold) => up_to(threshold)?,
        Test::Below(threshold) => up_to(numbers.step(feature, threshold, -1))?,
        Test::IsKnown => (Passes::KeysUpTo(0), true),
        _ => {
            let takes = |label: usize| split.test.branch(label as f64) == Some(branch);
            let labels = 0..model.schema.features[feature].label_count();
            (Passes::Labels(labels.map(|label| takes(label) != takes(0)).collect()), takes(0))
        }
    };
    let missing_passes = (split.main_branch() == branch) != is_swapped;
    Some((TwoWayTest { feature, window, passes, missing_passes }, is_swapped))
}

/// Nothing if a threshold has no key. A split with more branches becomes a chain of tests.
pub(super) fn in_preorder(model: &Model, windows: &[Window], tree: &Tree) -> Option<Vec<Item>> {
    let mut items = Vec::new();
    let mut pending = vec![(0, 0)];
    while let Some((node, branch)) = pending.pop() {
        match &tree[node] {
            Node::Leaf(_) => items.push(Item::Leaf(node)),
            Node::Split(split) if branch + 1 == split.children.len() => pending.push((split.children[branch], 0)),
            Node::Split(split) => {
                let (test, is_swapped) = two_way(model, windows, split, branch)?;
                let own = (split.children[branch], 0);
                let later = (node, branch + 1);
                pending.extend(if is_swapped { [own, later] } else { [later, own] });
                items.push(Item::Test(test));
            }
        }
    }
    Some(items)
}

//! Giving every split two branches.

use super::map_trees;
use crate::model::{IfMissing, Model, Node, Test, Tree};

/// A split with a branch per category becomes a chain of splits, each of which sets one category apart.
/// The model must not blend.
pub(crate) fn with_binary_splits(model: &Model) -> Model {
    debug_assert!(!model.blends());
    if model.splits().all(|split| split.children.len() == 2) {
        return model.clone();
    }
    map_trees(model, binary_tree)
}

fn binary_tree(tree: Tree) -> Tree {
    let mut nodes = tree.nodes().to_vec();
    for (id, split) in tree.splits().filter(|(_, split)| split.children.len() > 2) {
        let categories = split.test.categories().expect("only categories have more than two branches");
        let default_branch = split.default_branch();
        let last = split.children.len() - 1;
        let mut rest = split.children[last];
        for branch in (0..last).rev() {
            let test = Test::OneOf(vec![categories[branch]]);
            let missing = IfMissing::Branch(usize::from(branch != default_branch));
            let link = Node::test(split.feature, test, [split.children[branch], rest], missing);
            if branch == 0 {
                nodes[id] = link;
            } else {
                rest = nodes.len();
                nodes.push(link);
            }
        }
    }
    let covers = (0..nodes.len()).map(|id| tree.cover(id).unwrap_or(0.0)).collect();
    Tree::new(nodes).adding_to(tree.adds_to()).with_leaf_covers(covers).in_preorder()
}

//! What the leaves below each node add, on average.

use crate::model::{Leaf, Node, Tree};

/// Scores in rising order, each with its mean.
pub(crate) type MeanScores = Vec<(u32, f64)>;

/// For each node, the mean of the leaves below it, by their covers.
pub(crate) fn node_means(tree: &Tree) -> Vec<MeanScores> {
    let covers = tree.covers_or_even_shares();
    let mut means = vec![MeanScores::new(); tree.len()];
    for (id, node) in tree.nodes().iter().enumerate().rev() {
        means[id] = match node {
            &Node::Leaf(Leaf::Scalar(value)) => vec![(tree.adds_to() as u32, value)],
            Node::Leaf(Leaf::Shares { parts, whole }) => {
                parts.iter().map(|&(score, part)| (score, part / whole)).collect()
            }
            Node::Split(split) => {
                let mut parts = MeanScores::new();
                for &child in &split.children {
                    let share =
                        if covers[id] > 0.0 { covers[child] / covers[id] } else { 1.0 / split.children.len() as f64 };
                    parts.extend(means[child].iter().map(|&(score, mean)| (score, mean * share)));
                }
                parts.sort_by_key(|&(score, _)| score);
                let per_score = parts.chunk_by(|a, b| a.0 == b.0);
                per_score.map(|run| (run[0].0, run.iter().map(|&(_, mean)| mean).sum())).collect()
            }
        };
    }
    means
}

//! A score of a tree that blends: the sum of its leaves, each times the weights of the branches above it.
//!
//! Nesting a sum in every branch would write each weight once, but old SQLite parses only a few levels. So sums are
//! nested at regular levels, coarse ones first, and the weights in between are multiplied out. Only a fork counts as a
//! level: a split with two or more branches that add something to the score.

use super::conditions::Conditions;
use super::term::Term;
use crate::error::Result;
use crate::model::{Leaf, Node, NodeId, Split, Tree};

const MOST_NESTED_SUMS: u32 = 4;

pub(super) fn blended(conditions: &mut Conditions, tree: &Tree, amount: &dyn Fn(&Leaf) -> f64) -> Result<Term> {
    let mut live_branches = vec![Vec::new(); tree.len()];
    // For each node that adds something: the most forks on the way to a leaf.
    let mut heights: Vec<Option<usize>> = vec![None; tree.len()];
    for (id, node) in tree.nodes().iter().enumerate().rev() {
        let children = node.children();
        live_branches[id] = (0..children.len()).filter(|&branch| heights[children[branch]].is_some()).collect();
        let below = children.iter().filter_map(|&child| heights[child]).max();
        heights[id] = match node {
            Node::Leaf(leaf) => (amount(leaf) != 0.0).then_some(0),
            Node::Split(_) => below.map(|height| height + usize::from(live_branches[id].len() > 1)),
        };
    }
    let Some(height) = heights[0] else { return Ok(Term::Number(0.0)) };
    let mut blocks_per_sum = 2usize;
    while blocks_per_sum.pow(MOST_NESTED_SUMS) <= height {
        blocks_per_sum += 1;
    }
    let mut blender = Blender { conditions, tree, amount, live_branches, blocks_per_sum };
    Ok(Term::Sum(blender.terms(0, blocks_per_sum.pow(MOST_NESTED_SUMS))?))
}

struct Blender<'a, 'm> {
    conditions: &'a mut Conditions<'m>,
    tree: &'a Tree,
    amount: &'a dyn Fn(&Leaf) -> f64,
    /// For each node, the branches that add something.
    live_branches: Vec<Vec<usize>>,
    /// Into how many blocks of levels one sum divides the levels that it covers.
    blocks_per_sum: usize,
}

impl Blender<'_, '_> {
    /// The terms for the leaves that are fewer than `height` levels below `top`.
    fn terms(&mut self, top: NodeId, height: usize) -> Result<Vec<Term>> {
        let tree = self.tree;
        if let Node::Leaf(leaf) = &tree[top] {
            return Ok(vec![Term::Number((self.amount)(leaf))]);
        }
        if height == 1 {
            return Ok(Vec::new());
        }
        let block = height / self.blocks_per_sum;
        let mut terms = Vec::new();
        let mut path: Vec<(&Split, usize)> = Vec::new();
        // A node, its level, the length of the path above its branch, and that branch.
        let mut pending = vec![(top, 0usize, 0, None)];
        while let Some((mut node, level, length, branch)) = pending.pop() {
            path.truncate(length);
            path.extend(branch);
            while let (Some(split), &[only]) = (tree[node].split(), &self.live_branches[node][..]) {
                path.push((split, only));
                node = split.children[only];
            }
            if level.is_multiple_of(block) {
                let inner = self.terms(node, block)?;
                if path.is_empty() {
                    terms.extend(inner);
                } else if !inner.is_empty() {
                    terms.push(self.weighted(&path, inner)?);
                }
            }
            let Some(split) = tree[node].split().filter(|_| level < height - block) else { continue };
            for &branch in self.live_branches[node].iter().rev() {
                pending.push((split.children[branch], level + 1, path.len(), Some((split, branch))));
            }
        }
        Ok(terms)
    }

    fn weighted(&mut self, path: &[(&Split, usize)], terms: Vec<Term>) -> Result<Term> {
        let mut factors = Vec::new();
        for &(split, branch) in path {
            factors.push(self.weight(split, branch)?);
        }
        match &terms[..] {
            [Term::Number(1.0)] => {}
            [Term::Product(more)] => factors.extend_from_slice(more),
            _ => factors.push(Term::Sum(terms)),
        }
        Ok(Term::Product(factors))
    }

    /// 1 for the branch that a row takes, 0 for the others, and the branch's share where the row is blended.
    fn weight(&mut self, split: &Split, branch: usize) -> Result<Term> {
        let mut arms = vec![(vec![self.conditions.takes(split, branch)], Term::Number(1.0))];
        if split.missing_branch(self.conditions.model.missing).is_none() {
            let weights = split.blend_weights();
            let share = weights[branch] / weights.iter().sum::<f64>();
            arms.push((vec![self.conditions.is_missing(split)], Term::Number(share)));
        }
        for (conditions, _) in &arms {
            self.conditions.spend_on(conditions)?;
        }
        Ok(Term::Case(arms, Term::Number(0.0).into()))
    }
}

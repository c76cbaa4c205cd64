//! A tree as flat lists of cases.
//!
//! A list goes on with the branch that needs the most levels, so a tree of any depth needs only a few.

use super::conditions::Conditions;
use super::term::{Condition, Term};
use crate::error::Result;
use crate::model::{Leaf, Node, NodeId, Tree};
use crate::options::Missing;

/// SQL Server allows ten levels of `CASE`, and the stage that holds a tree may add one.
const MOST_LEVELS: usize = 9;
/// Going through this many nodes counts as one condition, so that trees which need none are limited too.
const NODES_PER_CONDITION: usize = 8;

/// What the cases of one tree lead to.
pub(super) struct CaseOutcomes<'a> {
    /// A number for each leaf. Leaves with the same one are merged.
    pub of_leaf: &'a dyn Fn(NodeId, &Leaf) -> f64,
    /// That number as what the cases give.
    pub term: &'a dyn Fn(f64) -> Term,
    /// What they give for a row that a split blends. `None` if such rows never get to the cases.
    pub of_blend: Option<&'a dyn Fn(NodeId) -> Term>,
}

pub(super) fn cases(conditions: &mut Conditions, tree: &Tree, outcomes: &CaseOutcomes) -> Result<Term> {
    conditions.spend(tree.len() / NODES_PER_CONDITION)?;
    let missing = if outcomes.of_blend.is_some() { conditions.model.missing } else { Missing::Heaviest };
    let mut sole_outcomes = vec![None; tree.len()];
    let mut levels = vec![0; tree.len()];
    for (id, node) in tree.nodes().iter().enumerate().rev() {
        let split = match node {
            Node::Leaf(leaf) => {
                sole_outcomes[id] = Some((outcomes.of_leaf)(id, leaf));
                continue;
            }
            Node::Split(split) => split,
        };
        let first = sole_outcomes[split.children[0]];
        let is_alike = first.is_some() && split.children.iter().all(|&child| sole_outcomes[child] == first);
        if is_alike && split.missing_branch(missing).is_some() {
            sole_outcomes[id] = first;
        } else {
            let mut below: Vec<usize> = split.children.iter().map(|&child| levels[child]).collect();
            below.sort_unstable_by(|a, b| b.cmp(a));
            levels[id] = below[0].max(below[1] + 1);
        }
    }
    Flattener { conditions, tree, outcomes, missing, sole_outcomes, levels }.case(0, MOST_LEVELS)
}

struct Flattener<'a, 'm> {
    conditions: &'a mut Conditions<'m>,
    tree: &'a Tree,
    outcomes: &'a CaseOutcomes<'a>,
    missing: Missing,
    /// The outcome of each node that has just one.
    sole_outcomes: Vec<Option<f64>>,
    /// The levels that each node needs.
    levels: Vec<usize>,
}

type Arms = Vec<(Vec<Condition>, Term)>;

impl Flattener<'_, '_> {
    fn case(&mut self, node: NodeId, levels: usize) -> Result<Term> {
        let mut arms = Arms::new();
        let last = self.extend(&mut arms, &[], node, levels)?;
        Ok(if arms.is_empty() { last } else { Term::Case(arms, last.into()) })
    }

    /// Lists the cases below `node`, each after the conditions of `path`, and returns the one that is left.
    fn extend(&mut self, arms: &mut Arms, path: &[Condition], mut node: NodeId, levels: usize) -> Result<Term> {
        loop {
            let (None, Node::Split(split)) = (self.sole_outcomes[node], &self.tree[node]) else {
                return Ok((self.outcomes.term)(self.sole_outcomes[node].unwrap_or_default()));
            };
            if let (None, Some(of_blend)) = (split.missing_branch(self.missing), self.outcomes.of_blend) {
                arms.push((self.longer_path(path, self.conditions.is_missing(split))?, of_blend(node)));
            }
            let rest = (0..split.children.len()).max_by_key(|&branch| self.levels[split.children[branch]]).unwrap_or(0);
            for (branch, &child) in split.children.iter().enumerate().filter(|&(branch, _)| branch != rest) {
                let path = self.longer_path(path, self.conditions.takes(split, branch))?;
                let then =
                    if levels > 1 { self.case(child, levels - 1)? } else { self.extend(arms, &path, child, levels)? };
                arms.push((path, then));
            }
            node = split.children[rest];
        }
    }

    fn longer_path(&mut self, path: &[Condition], next: Condition) -> Result<Vec<Condition>> {
        let path = [path, &[next]].concat();
        self.conditions.spend_on(&path)?;
        Ok(path)
    }
}

//! Trees as flat lists of conditions, for a language that has one expression and no functions.
//!
//! A list goes on with the branch that needs the most levels, so a tree of any depth needs only a few.

use crate::error::{Error, Result, counted};
use crate::model::{Leaf, Model, Node, NodeId, Scoring, Split, Test, Tree};

/// SQL Server allows ten levels, and the choice of label takes one.
const MOST_LEVELS: usize = 9;
/// Conditions and listed labels. Engines take seconds and gigabytes to plan more.
const MOST_TERMS: usize = 500_000;

pub(crate) struct Cases {
    /// For each score, what each tree adds to it. One tree that needs no sum gives its answer, as the only score.
    pub scores: Vec<Vec<Case>>,
    /// `None` where that is the answer.
    pub scoring: Option<Scoring>,
    /// Cases whose outcome is the node at which a row stops, and the text for each node.
    pub explanation: Option<(Case, Vec<String>)>,
}

pub(crate) enum Case {
    /// A number, or a label's index.
    Outcome(f64),
    /// The model would blend.
    Unknown,
    /// The first case whose conditions all hold, or else the last.
    List(Vec<(Vec<Condition>, Case)>, Box<Case>),
}

#[derive(Clone)]
pub(crate) struct Condition {
    pub feature: usize,
    pub values: Values,
    pub or_missing: bool,
    pub zero_is_missing: bool,
}

/// The values, other than missing ones, for which a condition holds.
#[derive(Clone)]
pub(crate) enum Values {
    None,
    All,
    Compared {
        threshold: f64,
        is_upper: bool,
        is_strict: bool,
    },
    Listed(Vec<usize>),
    /// Any text but these labels, even text that the model does not know.
    Unlisted(Vec<usize>),
}

pub(super) fn of_model(model: &Model, explanations: &[String]) -> Result<Cases> {
    let mut terms = 0;
    let mut explanation = None;
    if !explanations.is_empty() {
        let flattener = Flattener::new(model, &model.trees()[0], &|node, _| node as f64, &mut terms);
        let case = Flattener { blend: |node| Case::Outcome(node as f64), ..flattener }.case(0, MOST_LEVELS)?;
        explanation = Some((case, explanations.to_vec()));
    }
    let mut case = |tree, outcome: &dyn Fn(&Leaf) -> f64| {
        Flattener::new(model, tree, &|_, leaf| outcome(leaf), &mut terms).case(0, MOST_LEVELS)
    };
    if let Some(tree) = model.only_tree() {
        let answer = case(tree, &|leaf| model.predictor().leaf_answer(tree, leaf).number())?;
        return Ok(Cases { scores: vec![vec![answer]], scoring: None, explanation });
    }
    let mut scores = Vec::new();
    for score in 0..model.scoring.base.len() {
        let outcome = |leaf: &Leaf| match leaf {
            Leaf::Scalar(value) => *value,
            Leaf::Shares { parts, whole } => {
                parts.iter().find(|part| part.0 as usize == score).map_or(0.0, |part| 1.0 / whole * part.1)
            }
        };
        let is_scalar = model.has_scalar_leaves();
        let trees = model.trees().iter().filter(|tree| !is_scalar || tree.adds_to() == score);
        scores.push(trees.map(|tree| case(tree, &outcome)).collect::<Result<_>>()?);
    }
    Ok(Cases { scores, scoring: Some(model.scoring.clone()), explanation })
}

struct Flattener<'a> {
    model: &'a Model,
    tree: &'a Tree,
    /// The outcome of each node that has just one.
    outcomes: Vec<Option<f64>>,
    /// The levels that each node needs.
    levels: Vec<usize>,
    terms: &'a mut usize,
    /// What a split gives where it would blend.
    blend: fn(NodeId) -> Case,
}

impl<'a> Flattener<'a> {
    fn new(model: &'a Model, tree: &'a Tree, outcome: &dyn Fn(NodeId, &Leaf) -> f64, terms: &'a mut usize) -> Self {
        let (mut outcomes, mut levels) = (vec![None; tree.nodes().len()], vec![0; tree.nodes().len()]);
        *terms += tree.nodes().len() / 8;
        for (id, node) in tree.nodes().iter().enumerate().rev() {
            outcomes[id] = match node {
                Node::Leaf(leaf) => Some(outcome(id, leaf)),
                Node::Split(split) => {
                    let mut below: Vec<_> = split.children.iter().map(|&child| levels[child]).collect();
                    below.sort_unstable_by(|a: &usize, b| b.cmp(a));
                    let first = outcomes[split.children[0]].filter(|_| split.missing_branch(model.missing).is_some());
                    let sole = first.filter(|_| split.children.iter().all(|&child| outcomes[child] == first));
                    levels[id] = if sole.is_some() { 0 } else { below[0].max(below[1] + 1) };
                    sole
                }
            };
        }
        Self { model, tree, outcomes, levels, terms, blend: |_| Case::Unknown }
    }

    fn case(&mut self, node: NodeId, levels: usize) -> Result<Case> {
        let mut list = Vec::new();
        let last = self.extend(&mut list, &[], node, levels)?;
        Ok(if list.is_empty() { last } else { Case::List(list, last.into()) })
    }

    /// Lists the cases below `node`, each after the conditions of `path`, and returns the one that is left.
    fn extend(
        &mut self,
        list: &mut Vec<(Vec<Condition>, Case)>,
        path: &[Condition],
        mut node: NodeId,
        levels: usize,
    ) -> Result<Case> {
        loop {
            let (None, Node::Split(split)) = (self.outcomes[node], &self.tree[node]) else {
                return Ok(Case::Outcome(self.outcomes[node].unwrap_or_default()));
            };
            if split.missing_branch(self.model.missing).is_none() {
                list.push((self.path_to(path, split, None)?, (self.blend)(node)));
            }
            let rest = (0..split.children.len()).max_by_key(|&branch| self.levels[split.children[branch]]).unwrap_or(0);
            for (branch, &child) in split.children.iter().enumerate().filter(|&(branch, _)| branch != rest) {
                let path = self.path_to(path, split, Some(branch))?;
                let case =
                    if levels > 1 { self.case(child, levels - 1)? } else { self.extend(list, &path, child, levels)? };
                list.push((path, case));
            }
            node = split.children[rest];
        }
    }

    /// `path`, and then the condition of a branch or, with `None`, of a value that would be blended.
    fn path_to(&mut self, path: &[Condition], split: &Split, branch: Option<usize>) -> Result<Vec<Condition>> {
        let (feature, numbers) = (split.feature, &self.model.numbers);
        let or_missing = branch == split.missing_branch(self.model.missing);
        let values = match (split.test.labels(), split.test.threshold(), branch) {
            (Some(_), ..) => self.labels(split, branch, or_missing),
            (_, Some(threshold), Some(branch)) => {
                Values::Compared { threshold, is_upper: branch == 1, is_strict: matches!(split.test, Test::Below(_)) }
            }
            (_, None, Some(0)) => Values::All,
            _ => Values::None,
        };
        let path =
            [path, &[Condition { feature, values, or_missing, zero_is_missing: numbers.is_zero_missing(feature) }]]
                .concat();
        let size = |condition: &Condition| {
            if let Values::Listed(labels) | Values::Unlisted(labels) = &condition.values { 1 + labels.len() } else { 1 }
        };
        *self.terms += path.iter().map(size).sum::<usize>();
        if *self.terms > MOST_TERMS {
            let error = Error::data(format!(
                "a query may have at most {}, and this model needs more",
                counted(MOST_TERMS, "condition")
            ));
            return Err(error.help("train fewer or smaller trees, or write another language"));
        }
        Ok(path)
    }

    fn labels(&self, split: &Split, branch: Option<usize>, takes_missing: bool) -> Values {
        let count = self.model.schema.features[split.feature].label_count();
        let takes = |label: &usize| split.test.branch(*label as f64) == branch;
        let has_other = self.model.numbers.has_other_label(split.feature);
        if let Some(&label) =
            branch.and_then(|branch| split.test.own_label(branch)).filter(|_| !takes_missing && !has_other)
        {
            return Values::Listed(vec![label as usize]);
        }
        let (takes_unknown, named) = if has_other { (takes(&(count - 1)), count - 1) } else { (takes_missing, count) };
        match (takes_unknown, (0..named).filter(|label| takes(label) != takes_unknown).collect::<Vec<_>>()) {
            (true, labels) if labels.is_empty() => Values::All,
            (false, labels) if labels.is_empty() => Values::None,
            (true, labels) => Values::Unlisted(labels),
            (false, labels) => Values::Listed(labels),
        }
    }
}

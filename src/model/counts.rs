//! The weight of each class among some rows, and the trees that such weights describe.

use serde::{Deserialize, Serialize};

use super::{IfMissing, Leaf, Model, Node, NodeId, Split, Test, Tree};
use crate::math::above;

/// The classes that occur, in rising order, each with its weight. Most nodes hold few classes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counts(pub Vec<(u32, f64)>);

impl Counts {
    /// From the weight of every class.
    pub fn of_totals(totals: &[f64]) -> Self {
        Self((0..).zip(totals.iter().copied()).filter(|&(_, total)| total > 0.0).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.0.iter().map(|&(class, count)| (class as usize, count))
    }

    pub fn total(&self) -> f64 {
        self.0.iter().fold(0.0, |total, (_, count)| total + count)
    }

    pub fn of(&self, class: usize) -> f64 {
        self.0.binary_search_by_key(&(class as u32), |entry| entry.0).map_or(0.0, |at| self.0[at].1)
    }

    /// The first class with the most weight, and that weight.
    pub fn majority(&self) -> (usize, f64) {
        self.iter().fold((0, 0.0), |best, entry| if above(entry.1, best.1) { entry } else { best })
    }

    /// The weight outside the majority class.
    pub fn errors(&self) -> f64 {
        (self.total() - self.majority().1).max(0.0)
    }
}

/// Adds up weights by class at a cost that depends only on the classes that it meets.
#[derive(Clone)]
pub(crate) struct Tally {
    weights: Vec<f64>,
    met: Vec<u32>,
}

impl Tally {
    pub fn new(classes: usize) -> Self {
        Self { weights: vec![0.0; classes], met: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, class: u32, weight: f64) {
        let sum = &mut self.weights[class as usize];
        if *sum == 0.0 && weight > 0.0 {
            self.met.push(class);
        }
        *sum += weight;
    }

    pub fn add_all(&mut self, counts: &Counts) {
        for &(class, count) in &counts.0 {
            self.add(class, count);
        }
    }

    /// The sums so far; the tally starts again.
    pub fn take(&mut self) -> Counts {
        self.met.sort_unstable();
        Counts(self.met.drain(..).map(|class| (class, std::mem::take(&mut self.weights[class as usize]))).collect())
    }
}

impl Tree {
    /// The tree of these nodes, each with the classes of the rows that reached it. Parents come before their children.
    ///
    /// A leaf that no row reached answers as its parent would. A split that blends gets its children's weights.
    pub(crate) fn of_counts(nodes: Vec<(Counts, Option<Split>)>) -> Self {
        let (mut counts, mut splits): (Vec<_>, Vec<_>) = nodes.into_iter().unzip();
        let covers: Vec<_> = counts.iter().map(Counts::total).collect();
        for (id, split) in splits.iter_mut().enumerate() {
            let Some(split) = split else { continue };
            share_empty_branches(split, &covers);
            for &child in &split.children {
                if counts[child].is_empty() {
                    counts[child] = counts[id].clone();
                }
            }
            if let IfMissing::Blend(weights) = &mut split.missing {
                *weights = split.children.iter().map(|&child| covers[child]).collect();
            }
        }
        let node = |(counts, split): (Counts, Option<Split>)| match split {
            Some(split) => Node::Split(split),
            None => Node::Leaf(Leaf::Shares { whole: counts.total(), parts: counts.0 }),
        };
        Self::new(counts.into_iter().zip(splits).map(node).collect::<Vec<_>>()).with_leaf_covers(covers)
    }

    /// Whether each leaf that rows reached holds their classes' weights as they are, and not as fractions.
    pub(crate) fn leaves_are_counts(&self) -> bool {
        let is_count = |(id, leaf): (NodeId, &Leaf)| match leaf {
            Leaf::Shares { whole, .. } => self.covers[id] == *whole || self.covers[id] == 0.0,
            Leaf::Scalar(_) => false,
        };
        self.has_covers() && self.leaves().all(is_count)
    }
}

/// Gives the categories that no row had one branch between them. The leaves that this leaves behind are
/// dropped when the model is built.
fn share_empty_branches(split: &mut Split, covers: &[f64]) {
    let Test::EachOf(categories) = &mut split.test else { return };
    let Some(&empty) = split.children.iter().find(|&&child| covers[child] == 0.0) else { return };
    let branches = categories.iter().copied().zip(split.children.iter().copied());
    (*categories, split.children) = branches.filter(|&(_, child)| covers[child] != 0.0).unzip();
    split.children.push(empty);
}

impl Model {
    /// The training rows of each class at each node, for one classification tree that treegen learned.
    /// They follow from the leaves, and count real rows even where classes were weighed.
    pub(crate) fn class_counts(&self) -> Option<Vec<Counts>> {
        let tree = self.only_tree()?;
        if self.origin.rows == 0 || !tree.leaves_are_counts() {
            return None;
        }
        let mut counts = vec![Counts::default(); tree.len()];
        let mut tally = Tally::new(self.schema.labels().len());
        for (id, node) in tree.nodes().iter().enumerate().rev() {
            match node {
                Node::Leaf(Leaf::Shares { parts, .. }) if tree.covers[id] > 0.0 => {
                    for &(class, part) in parts.iter().filter(|part| part.1 > 0.0) {
                        tally.add(class, self.real_rows(class, part));
                    }
                }
                Node::Leaf(_) => {}
                Node::Split(split) => split.children.iter().for_each(|&child| tally.add_all(&counts[child])),
            }
            counts[id] = tally.take();
        }
        Some(counts)
    }

    /// The rows of a class that had this weight in training.
    fn real_rows(&self, class: u32, weight: f64) -> f64 {
        /// Dividing leaves a whole number of rows off by far less than this share.
        const ROUNDING: f64 = 1e-9;
        let Some(class_weight) = self.origin.class_weights.get(class as usize) else { return weight };
        let rows = weight / class_weight;
        if (rows - rows.round()).abs() < ROUNDING * rows { rows.round() } else { rows }
    }
}

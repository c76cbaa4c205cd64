//! C4.5's pruning: each node becomes a leaf, its heaviest branch, or stays, by estimated errors.

use std::collections::BTreeSet;
use std::ops::Range;

use rayon::prelude::*;

use super::estimate::Estimator;
use crate::data::Table;

use crate::learn::descent::{Descent, OpenSplit, Row, Visit, count, rows_of};
use crate::learn::{CountedNode, CountedSplit, CountedTree};
use crate::math::at_least;
use crate::model::{NodeId, Tally, Test};

/// A simpler tree wins unless it is estimated to make this many more errors.
const SLACK: f64 = 0.1;
const MOST_FORKS: usize = 24;
const ROWS_WORTH_A_FORK: usize = 2000;
/// The branches of a wider split are not shared between threads, since each would copy its rows.
const WIDEST_FORK: usize = 16;

#[derive(Default)]
struct Slot {
    node: CountedNode,
    /// The estimated errors of the pruned subtree.
    estimate: f64,
    /// Whether some row was shared between branches anywhere in the subtree.
    shares_rows: bool,
}

struct Pruner<'a> {
    table: &'a Table,
    estimator: Estimator,
    raising: bool,
}

/// The pruning of one subtree, whose root is its first slot.
struct Subtree<'a> {
    pruner: &'a Pruner<'a>,
    slots: Vec<Slot>,
    descent: Descent<'a>,
    trial: Descent<'a>,
    tally: Tally,
}

pub(in crate::learn) fn by_estimate(
    tree: CountedTree,
    table: &Table,
    rows: &[u32],
    confidence: f64,
    raising: bool,
) -> CountedTree {
    let pruner = Pruner { table, estimator: Estimator::new(confidence), raising };
    let slots = tree.0.into_iter().map(|node| Slot { node, ..Slot::default() }).collect();
    CountedTree::from_arena(pruner.prune(slots, rows_of(table, rows), 0).into_iter().map(|slot| slot.node).collect())
}

impl Pruner<'_> {
    /// `slots` are in preorder.
    fn prune(&self, slots: Vec<Slot>, rows: Vec<Row>, forks: usize) -> Vec<Slot> {
        let size = rows.len();
        let width = slots[0].node.children().len();
        let nodes = slots.len();
        let descent = Descent::new(self.table, rows);
        let trial = Descent::new(self.table, Vec::new());
        let mut subtree =
            Subtree { pruner: self, slots, descent, trial, tally: Tally::new(self.table.schema.labels().len()) };
        subtree.enter(0, 0..size);
        if forks < MOST_FORKS
            && size > ROWS_WORTH_A_FORK
            && (2..=WIDEST_FORK).contains(&width)
            && subtree.slots.len() == nodes
        {
            subtree.prune_branches_in_parallel(forks);
        }
        while let Some(visit) = subtree.descent.next() {
            match visit {
                Visit::Branch(parent, branch, range) => {
                    subtree.enter(subtree.slots[parent].node.children()[branch], range)
                }
                Visit::Done(open_split) => subtree.decide(&open_split),
            }
        }
        subtree.slots
    }
}

/// Renumbers a run of slots that starts at `from` to start at `to`.
fn renumber(slots: &mut [Slot], from: NodeId, to: NodeId) {
    let children = slots.iter_mut().filter_map(|slot| slot.node.split.as_mut()).flat_map(|split| &mut split.children);
    for child in children {
        *child = *child - from + to;
    }
}

/// Raising brings rows with categories that had none at this node. Each such category gets its own leaf.
fn give_categories_their_branches(slots: &mut Vec<Slot>, id: NodeId, table: &Table, rows: &[Row]) {
    let first_new = slots.len();
    let Some(CountedSplit { feature, test: Test::EachOf(categories), children, width, .. }) = &mut slots[id].node.split
    else {
        return;
    };
    let Some(&rest) = children.get(categories.len()) else { return };
    let values = rows.iter().map(|row| table.columns[*feature].get(row.index as usize)).filter(|value| !value.is_nan());
    let new: BTreeSet<_> =
        values.map(|value| value as u32).filter(|category| categories.binary_search(category).is_err()).collect();
    if new.is_empty() {
        return;
    }
    let mut branches: Vec<_> =
        categories.iter().copied().zip(children.iter().copied()).chain(new.iter().copied().zip(first_new..)).collect();
    branches.sort_unstable();
    (*categories, *children) = branches.into_iter().unzip();
    if categories.len() < *width {
        children.push(rest);
    }
    slots.resize_with(first_new + new.len(), Slot::default);
}

impl Subtree<'_> {
    /// Counts are taken anew, since raising sends other rows to a node than growing did.
    fn enter(&mut self, id: NodeId, range: Range<usize>) {
        give_categories_their_branches(&mut self.slots, id, self.pruner.table, &self.descent.rows[range.clone()]);
        let slot = &mut self.slots[id];
        match &slot.node.split {
            Some(split) => self.descent.open(id, split, range, |_, known| known),
            None => {
                slot.node.counts = count(&mut self.tally, &self.descent.rows[range]);
                slot.estimate = self.pruner.estimator.errors(&slot.node.counts);
                slot.shares_rows = false;
            }
        }
    }

    fn prune_branches_in_parallel(&mut self, forks: usize) {
        let children = self.slots[0].node.children().to_vec();
        let mut branches: Vec<_> = children.iter().rev().map(|&child| (child, self.slots.split_off(child))).collect();
        let subtrees: Vec<_> = std::iter::from_fn(|| match (branches.pop()?, self.descent.next()?) {
            ((child, slots), Visit::Branch(_, _, range)) => Some((child, slots, self.descent.rows[range].to_vec())),
            _ => None,
        })
        .collect();
        let prune = |(child, mut slots, rows): (NodeId, Vec<Slot>, _)| {
            renumber(&mut slots, child, 0);
            self.pruner.prune(slots, rows, forks + 1)
        };
        for (branch, mut slots) in subtrees.into_par_iter().map(prune).collect::<Vec<_>>().into_iter().enumerate() {
            let first = self.slots.len();
            renumber(&mut slots, 0, first);
            if let Some(split) = &mut self.slots[0].node.split {
                split.children[branch] = first;
            }
            self.slots.append(&mut slots);
        }
    }

    fn decide(&mut self, open_split: &OpenSplit) {
        let mut subtree = 0.0;
        let mut shares_rows = !open_split.missing().is_empty();
        let mut heaviest = (0, open_split.id, 0.0);
        for (branch, &child) in self.slots[open_split.id].node.children().iter().enumerate() {
            let slot = &self.slots[child];
            self.tally.add_all(&slot.node.counts);
            subtree += slot.estimate;
            shares_rows |= slot.shares_rows;
            if at_least(slot.node.counts.total(), heaviest.2) {
                heaviest = (branch, child, slot.node.counts.total());
            }
        }
        let counts = self.tally.take();
        let leaf = self.pruner.estimator.errors(&counts);
        let raised = match &self.slots[heaviest.1].node.split {
            _ if !self.pruner.raising => f64::INFINITY,
            None => leaf,
            Some(_) => self.raised(open_split, heaviest.0, heaviest.1, subtree + 2.0 * SLACK),
        };

        let at = open_split.id;
        if at_least(subtree + SLACK, leaf) && at_least(raised + SLACK, leaf) {
            self.slots[at] = Slot { node: CountedNode::leaf(counts), estimate: leaf, shares_rows: false };
        } else if at_least(subtree + SLACK, raised) {
            self.slots[at] = std::mem::take(&mut self.slots[heaviest.1]);
            self.enter(open_split.id, open_split.all());
        } else {
            let slot = &mut self.slots[at];
            slot.node.counts = counts;
            slot.estimate = subtree;
            slot.shares_rows = shares_rows;
        }
    }

    /// The estimated errors of `child` with all of the split's rows, or infinity once they pass `enough`.
    fn raised(&mut self, open_split: &OpenSplit, branch: usize, child: NodeId, enough: f64) -> f64 {
        // Where no row was shared, the child's own rows would arrive as before: only the others are sent.
        let adds = !self.slots[child].shares_rows;
        let rows = &self.descent.rows;
        let trial = &mut self.trial;
        trial.clear();
        if adds {
            let own = open_split.known(branch);
            let rest = 1.0 - open_split.share(branch);
            trial.rows.extend_from_slice(&rows[open_split.all().start..own.start]);
            trial.rows.extend_from_slice(&rows[own.end..open_split.missing().start]);
            trial.rows.extend(rows[open_split.missing()].iter().map(|row| Row { weight: row.weight * rest, ..*row }));
        } else {
            trial.rows.extend_from_slice(&rows[open_split.all()]);
        }

        let slots = &mut self.slots;
        let mut estimate = if adds { slots[child].estimate } else { 0.0 };
        let mut arrival = Some((child, 0..trial.rows.len()));
        loop {
            if let Some((id, range)) = arrival.take()
                && !range.is_empty()
            {
                give_categories_their_branches(slots, id, self.pruner.table, &trial.rows[range.clone()]);
                if let Some(split) = &slots[id].node.split {
                    let before =
                        |branch: usize| if adds { slots[split.children[branch]].node.counts.total() } else { 0.0 };
                    trial.open(id, split, range, |branch, known| before(branch) + known);
                } else {
                    if adds {
                        self.tally.add_all(&slots[id].node.counts);
                        estimate -= slots[id].estimate;
                    }
                    estimate += self.pruner.estimator.errors(&count(&mut self.tally, &trial.rows[range]));
                    if estimate > enough {
                        return f64::INFINITY;
                    }
                }
            }
            match trial.next() {
                Some(Visit::Branch(parent, branch, range)) => {
                    arrival = Some((slots[parent].node.children()[branch], range))
                }
                Some(Visit::Done(_)) => {}
                None => return estimate,
            }
        }
    }
}

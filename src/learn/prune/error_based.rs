//! C4.5's pruning: each node becomes a leaf, its heaviest branch, or stays, by estimated errors.

use std::ops::Range;

use rayon::prelude::*;

use super::estimate::Estimator;
use crate::data::Table;
use crate::learn::Settings;
use crate::learn::descent::{Descent, Fork, Row, Step, count, rows_of};
use crate::tolerance::at_least;
use crate::tree::{Node, NodeId, Tally, Tree};

/// A simpler tree wins unless it is estimated to make this many more errors.
const SLACK: f64 = 0.1;
const MOST_FORKS: usize = 24;
const ROWS_WORTH_A_FORK: usize = 2000;

#[derive(Default)]
struct Slot {
    node: Node,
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

/// The pruning of one subtree, which in preorder is a run of slots that starts at `root`.
struct Subtree<'a> {
    pruner: &'a Pruner<'a>,
    slots: &'a mut [Slot],
    root: NodeId,
    descent: Descent<'a>,
    trial: Descent<'a>,
    tally: Tally,
}

pub(in crate::learn) fn by_estimate(tree: Tree, table: &Table, rows: &[u32], settings: &Settings) -> Tree {
    let pruner = Pruner { table, estimator: Estimator::new(settings.confidence), raising: settings.raising };
    let mut slots: Vec<_> = tree.0.into_iter().map(|node| Slot { node, ..Slot::default() }).collect();
    pruner.prune(&mut slots, 0, rows_of(table, rows), 0);
    Tree::from_arena(slots.into_iter().map(|slot| slot.node).collect())
}

impl Pruner<'_> {
    fn prune(&self, slots: &mut [Slot], root: NodeId, rows: Vec<Row>, forks: usize) {
        let (size, width) = (rows.len(), slots[0].node.children().len());
        let (descent, trial) = (Descent::new(self.table, rows), Descent::new(self.table, Vec::new()));
        let mut subtree =
            Subtree { pruner: self, slots, root, descent, trial, tally: Tally::new(self.table.schema.labels().len()) };
        subtree.enter(root, 0..size);
        if forks < MOST_FORKS && size > ROWS_WORTH_A_FORK && (2..=16).contains(&width) {
            subtree.prune_branches_in_parallel(forks);
        }
        while let Some(step) = subtree.descent.next() {
            match step {
                Step::Branch(parent, branch, range) => {
                    subtree.enter(subtree.slot(parent).node.children()[branch], range)
                }
                Step::Done(fork) => subtree.decide(&fork),
            }
        }
    }
}

impl Subtree<'_> {
    fn slot(&self, id: NodeId) -> &Slot {
        &self.slots[id - self.root]
    }

    /// Counts are taken anew, since raising sends other rows to a node than growing did.
    fn enter(&mut self, id: NodeId, range: Range<usize>) {
        let slot = &mut self.slots[id - self.root];
        match &slot.node.split {
            Some(split) => self.descent.fork(id, split, range, |_, known| known),
            None => {
                slot.node.counts = count(&mut self.tally, &self.descent.rows[range]);
                (slot.estimate, slot.shares_rows) = (self.pruner.estimator.errors(&slot.node.counts), false);
            }
        }
    }

    fn prune_branches_in_parallel(&mut self, forks: usize) {
        let children = self.slots[0].node.children().to_vec();
        let (mut rest, mut jobs) = (&mut self.slots[1..], Vec::new());
        for (branch, &child) in children.iter().enumerate() {
            let length = children.get(branch + 1).map_or(rest.len(), |next| next - child);
            let slots = rest.split_off_mut(..length).expect("each subtree is a run of slots");
            if let Some(Step::Branch(_, _, range)) = self.descent.next() {
                jobs.push((slots, child, self.descent.rows[range].to_vec()));
            }
        }
        jobs.into_par_iter().for_each(|(slots, child, rows)| self.pruner.prune(slots, child, rows, forks + 1));
    }

    fn decide(&mut self, fork: &Fork) {
        let (mut subtree, mut shares_rows, mut heaviest) = (0.0, !fork.missing().is_empty(), (0, fork.id, 0.0));
        for (branch, &child) in self.slots[fork.id - self.root].node.children().iter().enumerate() {
            let slot = &self.slots[child - self.root];
            self.tally.add_all(&slot.node.counts);
            subtree += slot.estimate;
            shares_rows |= slot.shares_rows;
            if at_least(slot.node.counts.total(), heaviest.2) {
                heaviest = (branch, child, slot.node.counts.total());
            }
        }
        let counts = self.tally.take();
        let leaf = self.pruner.estimator.errors(&counts);
        let raised = match &self.slot(heaviest.1).node.split {
            _ if !self.pruner.raising => f64::INFINITY,
            None => leaf,
            Some(_) => self.raised(fork, heaviest.0, heaviest.1, subtree + 2.0 * SLACK),
        };

        let at = fork.id - self.root;
        if at_least(subtree + SLACK, leaf) && at_least(raised + SLACK, leaf) {
            self.slots[at] = Slot { node: Node::leaf(counts), estimate: leaf, shares_rows: false };
        } else if at_least(subtree + SLACK, raised) {
            self.slots[at] = std::mem::take(&mut self.slots[heaviest.1 - self.root]);
            self.enter(fork.id, fork.all());
        } else {
            let slot = &mut self.slots[at];
            (slot.node.counts, slot.estimate, slot.shares_rows) = (counts, subtree, shares_rows);
        }
    }

    /// The estimated errors of `child` with all of the fork's rows, or infinity once they pass `enough`.
    fn raised(&mut self, fork: &Fork, branch: usize, child: NodeId, enough: f64) -> f64 {
        // Where no row was shared, the child's own rows would arrive as before: only the others are sent.
        let adds = !self.slot(child).shares_rows;
        let (rows, trial) = (&self.descent.rows, &mut self.trial);
        trial.clear();
        if adds {
            let (own, rest) = (fork.known(branch), 1.0 - fork.share(branch));
            trial.rows.extend_from_slice(&rows[fork.all().start..own.start]);
            trial.rows.extend_from_slice(&rows[own.end..fork.missing().start]);
            trial.rows.extend(rows[fork.missing()].iter().map(|row| Row { weight: row.weight * rest, ..*row }));
        } else {
            trial.rows.extend_from_slice(&rows[fork.all()]);
        }

        let slot = |id: NodeId| &self.slots[id - self.root];
        let mut estimate = if adds { slot(child).estimate } else { 0.0 };
        let mut arrival = Some((child, 0..trial.rows.len()));
        loop {
            match arrival
                .take()
                .filter(|(_, range)| !range.is_empty())
                .map(|(id, range)| (id, &slot(id).node.split, range))
            {
                Some((id, Some(split), range)) => {
                    let before =
                        |branch: usize| if adds { slot(split.children[branch]).node.counts.total() } else { 0.0 };
                    trial.fork(id, split, range, |branch, known| before(branch) + known);
                }
                Some((id, None, range)) => {
                    if adds {
                        self.tally.add_all(&slot(id).node.counts);
                        estimate -= slot(id).estimate;
                    }
                    estimate += self.pruner.estimator.errors(&count(&mut self.tally, &trial.rows[range]));
                    if estimate > enough {
                        return f64::INFINITY;
                    }
                }
                None => {}
            }
            match trial.next() {
                Some(Step::Branch(parent, branch, range)) => {
                    arrival = Some((slot(parent).node.children()[branch], range))
                }
                Some(Step::Done(_)) => {}
                None => return estimate,
            }
        }
    }
}

//! Sending rows down a finished tree, depth first and without recursion.

use std::ops::Range;

use crate::data::{Column, Table};
use crate::learn::{CountedSplit, CountedTree};
use crate::math::above;
use crate::model::{Counts, NodeId, Tally, Test};

/// Looking one row up in a sparse column takes as long as copying this many of its values.
const SEARCH_COST: usize = 8;

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub index: u32,
    pub class: u32,
    pub weight: f64,
}

pub(super) fn rows_of(table: &Table, rows: &[u32]) -> Vec<Row> {
    rows.iter()
        .map(|&index| Row { index, class: table.classes[index as usize], weight: table.weight(index as usize) })
        .collect()
}

/// A split whose rows are grouped by branch, with those that miss its value last.
pub(super) struct OpenSplit {
    pub id: NodeId,
    /// Where each group starts, and where the last ends.
    bounds: Vec<usize>,
    /// Each branch's share of the last group; empty if that is.
    shares: Vec<f64>,
    next_branch: usize,
    /// Rows past here belong to one of the branches.
    length: usize,
}

impl OpenSplit {
    pub fn all(&self) -> Range<usize> {
        self.bounds[0]..self.bounds[self.bounds.len() - 1]
    }

    pub fn known(&self, branch: usize) -> Range<usize> {
        self.bounds[branch]..self.bounds[branch + 1]
    }

    pub fn missing(&self) -> Range<usize> {
        self.known(self.width())
    }

    pub fn share(&self, branch: usize) -> f64 {
        self.shares.get(branch).copied().unwrap_or(0.0)
    }

    fn width(&self) -> usize {
        self.bounds.len() - 2
    }
}

pub(super) enum Visit {
    /// The rows that take a branch of this node.
    Branch(NodeId, usize, Range<usize>),
    /// Every branch of the split has had its turn.
    Done(OpenSplit),
}

/// Branches work on their part of one buffer in place. Only rows with missing values are copied.
pub(super) struct Descent<'a> {
    table: &'a Table,
    pub rows: Vec<Row>,
    open_splits: Vec<OpenSplit>,
    spare: Vec<Row>,
    branches: Vec<u32>,
    /// A sparse column as a dense one. It is all zeros between splits.
    spread_out: Vec<f64>,
}

impl<'a> Descent<'a> {
    pub fn new(table: &'a Table, rows: Vec<Row>) -> Self {
        Self { table, rows, open_splits: Vec::new(), spare: Vec::new(), branches: Vec::new(), spread_out: Vec::new() }
    }

    /// Starts again with no rows.
    pub fn clear(&mut self) {
        self.rows.clear();
        self.open_splits.clear();
    }

    /// Divides `range` at a split. `weigh` has each branch and its known rows' weight, and says how
    /// much the branch counts for in sharing out the other rows.
    pub fn open(&mut self, id: NodeId, split: &CountedSplit, range: Range<usize>, weigh: impl Fn(usize, f64) -> f64) {
        let width = split.children.len();
        let column = &self.table.columns[split.feature];
        let rows = &mut self.rows[range.clone()];
        let unmade = self.table.row_count() - self.spread_out.len();
        let mut bounds =
            match (&split.test, column) {
                (&Test::AtMost(threshold), Column::Dense(values)) if split.missing.is_none() => {
                    group_in_two(rows, &mut self.spare, values, threshold)
                }
                (&Test::AtMost(threshold), Column::Sparse { rows: stored, values })
                    if split.missing.is_none() && stored.len() + unmade <= SEARCH_COST * rows.len() =>
                {
                    self.spread_out.resize(self.table.row_count(), 0.0);
                    for (&row, &value) in stored.iter().zip(values) {
                        self.spread_out[row as usize] = value;
                    }
                    let bounds = group_in_two(rows, &mut self.spare, &self.spread_out, threshold);
                    for &row in stored.iter() {
                        self.spread_out[row as usize] = 0.0;
                    }
                    bounds
                }
                (test, _) => {
                    self.branches.clear();
                    self.branches.extend(rows.iter().map(|row| {
                        test.branch(column.get(row.index as usize)).or(split.missing).unwrap_or(width) as u32
                    }));
                    group(rows, &mut self.spare, &self.branches, width)
                }
            };
        for bound in bounds.iter_mut() {
            *bound += range.start;
        }

        let mut open_split = OpenSplit { id, bounds, shares: Vec::new(), next_branch: 0, length: self.rows.len() };
        if !open_split.missing().is_empty() {
            let weight = |branch| weigh(branch, self.rows[open_split.known(branch)].iter().map(|row| row.weight).sum());
            let weights: Vec<f64> = (0..width).map(weight).collect();
            let total: f64 = weights.iter().sum();
            let share = |weight: f64| if above(total, 0.0) { weight / total } else { 1.0 / width as f64 };
            open_split.shares =
                weights.into_iter().map(share).map(|share| if above(share, 0.0) { share } else { 0.0 }).collect();
        }
        self.open_splits.push(open_split);
    }

    pub fn next(&mut self) -> Option<Visit> {
        let open_split = self.open_splits.last_mut()?;
        self.rows.truncate(open_split.length);
        let branch = open_split.next_branch;
        if branch == open_split.width() {
            return self.open_splits.pop().map(Visit::Done);
        }
        open_split.next_branch += 1;
        let share = open_split.share(branch);
        if share == 0.0 {
            return Some(Visit::Branch(open_split.id, branch, open_split.known(branch)));
        }
        self.rows.extend_from_within(open_split.known(branch));
        let first_shared = self.rows.len();
        self.rows.extend_from_within(open_split.missing());
        for row in self.rows[first_shared..].iter_mut() {
            row.weight *= share;
        }
        Some(Visit::Branch(open_split.id, branch, open_split.length..self.rows.len()))
    }
}

/// Groups the rows by branch, keeping their order, and returns the groups' bounds.
fn group(rows: &mut [Row], spare: &mut Vec<Row>, branches: &[u32], width: usize) -> Vec<usize> {
    let mut bounds = vec![0; width + 2];
    for &branch in branches.iter() {
        bounds[branch as usize + 1] += 1;
    }
    bounds.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
    spare.clear();
    spare.extend_from_slice(rows);
    for (&row, &branch) in spare.iter().zip(branches) {
        let next = &mut bounds[branch as usize + 1];
        rows[*next] = row;
        *next += 1;
    }
    bounds
}

/// The same for a threshold, in one pass with no branch on the values.
fn group_in_two(rows: &mut [Row], spare: &mut Vec<Row>, values: &[f64], threshold: f64) -> Vec<usize> {
    if spare.len() < rows.len() {
        spare.resize(rows.len(), Row::default());
    }
    // High rows fill `spare` from its start, and rows with no value from its end.
    let size = rows.len();
    let spare = &mut spare[..rows.len()];
    let mut low = 0;
    let mut high = 0;
    let mut missing = 0;
    for at in 0..size {
        let row = rows[at];
        let value = values[rows[at].index as usize];
        if value.is_nan() {
            missing += 1;
            spare[size - missing] = row;
            continue;
        }
        rows[low] = row;
        spare[high] = row;
        low += usize::from(value <= threshold);
        high += usize::from(value > threshold);
    }
    rows[low..low + high].copy_from_slice(&spare[..high]);
    spare[size - missing..].reverse();
    rows[low + high..].copy_from_slice(&spare[size - missing..]);
    vec![0, low, low + high, size]
}

/// Visits each node that some of `rows` reach, with missing values shared out as in training.
pub(super) fn send_down(tree: &CountedTree, table: &Table, rows: &[u32], mut visit: impl FnMut(NodeId, &[Row])) {
    let mut descent = Descent::new(table, rows_of(table, rows));
    let mut arrive = |descent: &mut Descent, id: NodeId, range: Range<usize>| {
        visit(id, &descent.rows[range.clone()]);
        if let Some(split) = &tree[id].split {
            descent.open(id, split, range, |branch, _| tree[split.children[branch]].counts.total());
        }
    };
    arrive(&mut descent, 0, 0..rows.len());
    while let Some(step) = descent.next() {
        if let Visit::Branch(parent, branch, range) = step
            && !range.is_empty()
        {
            arrive(&mut descent, tree[parent].children()[branch], range);
        }
    }
}

/// 1, or for a regression tree the target's variance, so that tolerances hold in any unit.
pub(super) fn unit_of_error(tree: &CountedTree) -> f64 {
    tree[0].spread.map_or(1.0, |spread| (spread.squares / tree[0].counts.total()).max(f64::MIN_POSITIVE))
}

/// For each node as a leaf, the weight of the labelled `rows` that it would get wrong,
/// or their squared error in that unit.
pub(crate) fn errors_as_leaves(tree: &CountedTree, table: &Table, rows: &[u32]) -> Vec<f64> {
    let counts = tree.answering_counts();
    let unit = unit_of_error(tree);
    let mut errors = vec![0.0; tree.len()];
    send_down(tree, table, rows, |id, rows| {
        let answer = counts[id].majority().0 as u32;
        let error = |row: &Row| match tree[id].spread {
            Some(spread) => (table.values[row.index as usize] - spread.mean).powi(2) / unit,
            None => f64::from(row.class != answer),
        };
        errors[id] = rows.iter().fold(0.0, |errors, row| errors + row.weight * error(row));
    });
    errors
}

pub(super) fn count(tally: &mut Tally, rows: &[Row]) -> Counts {
    for row in rows.iter() {
        tally.add(row.class, row.weight);
    }
    tally.take()
}

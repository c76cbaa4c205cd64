//! The rows of a node whose value of one feature is known, in order of that value.

use std::borrow::Cow;

use crate::learn::Levels;
use crate::learn::sample::{List, MISSING, RankedRow, Sample};

pub(super) struct Known<'a> {
    pub sample: &'a Sample,
    pub list: &'a List,
    pub levels: &'a Levels,
    /// Without the rows that a sparse list omits.
    pub entries: &'a [u64],
    /// The rows with a missing value, where they are taken as the least value or as the greatest.
    pub missing_rows: [&'a [u64]; 2],
    /// The weight of each class, and of all.
    pub totals: Cow<'a, [f64]>,
    pub weight: f64,
    /// The weight of the node's rows, known or not.
    pub node_weight: f64,
}

impl<'a> Known<'a> {
    pub fn new(sample: &'a Sample, list: &'a List, levels: &'a Levels) -> Self {
        let mut entries = sample.entries(list);
        let mut totals = Cow::from(&sample.totals);
        while let [rest @ .., last] = entries
            && RankedRow(*last).rank() == MISSING
        {
            let row = RankedRow(*last).row();
            totals.to_mut()[usize::from(sample.classes[row])] -= sample.weight(row);
            entries = rest;
        }
        let weight = totals.iter().sum();
        let node_weight = sample.totals.iter().sum();
        Self { sample, list, levels, entries, missing_rows: [&[], &[]], totals, weight, node_weight }
    }

    /// All of the node's rows, with missing as one more value: the least, or else the greatest.
    pub fn with_missing(&self, is_least: bool) -> Self {
        let missing_rows = &self.sample.entries(self.list)[self.entries.len()..];
        let missing_rows = if is_least { [missing_rows, &[]] } else { [&[], missing_rows] };
        Self { missing_rows, totals: Cow::from(&self.sample.totals), weight: self.node_weight, ..*self }
    }

    pub fn omitted_rows(&self) -> usize {
        self.sample.len() - self.list.len
    }

    /// The rank of the rows that a sparse list omits, if the node has any.
    #[inline(always)]
    pub fn omitted_rank(&self) -> Option<u32> {
        if self.omitted_rows() > 0 { self.levels.omitted } else { None }
    }

    pub fn row_count(&self) -> usize {
        self.entries.len() + self.omitted_rows()
    }

    /// Visits the rank, class and weight of each row. Omitted rows come as one for each class.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(u32, usize, f64)) {
        let classes = &self.sample.classes[..];
        let weights = self.sample.weights.as_deref();
        let row = |entry: u64| {
            let entry = RankedRow(entry);
            (entry.rank(), usize::from(classes[entry.row()]), weights.map_or(1.0, |weights| weights[entry.row()]))
        };
        let mut rest = self.entries;
        for &entry in self.missing_rows[0] {
            let (rank, class, weight) = row(entry);
            visit(rank, class, weight);
        }
        if let Some(omitted) = self.omitted_rank() {
            let mut remainder = self.totals.to_vec();
            for entries in [rest, self.missing_rows[0], self.missing_rows[1]] {
                for &entry in entries {
                    let (_, class, weight) = row(entry);
                    remainder[class] -= weight;
                }
            }
            let lower;
            (lower, rest) = rest.split_at(rest.partition_point(|&entry| RankedRow(entry).rank() < omitted));
            for &entry in lower {
                let (rank, class, weight) = row(entry);
                visit(rank, class, weight);
            }
            for (class, weight) in remainder.into_iter().enumerate() {
                visit(omitted, class, weight.max(0.0));
            }
        }
        for &entry in rest {
            let (rank, class, weight) = row(entry);
            visit(rank, class, weight);
        }
        for &entry in self.missing_rows[1] {
            let (rank, class, weight) = row(entry);
            visit(rank, class, weight);
        }
    }

    /// Visits each rank that occurs with the weight of each class among its rows.
    pub fn for_each_value(&self, mut visit: impl FnMut(u32, &[f64])) {
        let mut counts = vec![0.0; self.totals.len()];
        let mut current = None;
        self.for_each(|rank, class, weight| {
            if let Some(finished) = current.replace(rank)
                && finished != rank
            {
                visit(finished, &counts);
                counts.fill(0.0);
            }
            counts[class] += weight;
        });
        if let Some(last) = current {
            visit(last, &counts);
        }
    }

    pub fn distinct_values(&self) -> usize {
        let runs = self.entries.chunk_by(|a, b| RankedRow(*a).rank() == RankedRow(*b).rank());
        runs.count() + usize::from(self.omitted_rows() > 0)
    }
}

//! The one sort: each column's rows in order of value, with values replaced by their ranks.

use rayon::prelude::*;

use super::sample::{List, MISSING, RankedRow, Sample, carve};
use crate::data::{Column, Table};

/// What a column's ranks stand for. A category's rank is its index.
pub(super) struct Levels {
    /// The distinct numbers in the whole table, rising. Empty for categories.
    values: Vec<f64>,
    pub is_nominal: bool,
    /// For a sparse column, the rank of the rows that its list omits.
    pub omitted: Option<u32>,
    /// Whether some neighbouring values are too close for C4.5 to cut between.
    pub has_close_values: bool,
}

/// J48 never cuts between values that are closer than this.
const LEAST_DISTANCE: f64 = 1e-5;
/// For small values, treegen lowers that distance to this share of them.
const LEAST_RELATIVE_DISTANCE: f64 = 1e-3;

/// Whether C4.5 may cut between two values.
#[inline]
pub(super) fn are_apart(low: f64, high: f64) -> bool {
    low + (LEAST_RELATIVE_DISTANCE * low.abs().max(high.abs())).min(LEAST_DISTANCE) < high
}

impl Levels {
    #[inline]
    pub fn value(&self, rank: u32) -> f64 {
        match rank {
            MISSING => f64::NAN,
            _ if self.is_nominal => f64::from(rank),
            _ => self.values[rank as usize],
        }
    }

    /// The number of distinct values that are at most `value`.
    pub fn count_up_to(&self, value: f64) -> usize {
        self.values.partition_point(|&level| level <= value)
    }

    pub fn next_above(&self, value: f64) -> Option<f64> {
        self.values.get(self.count_up_to(value)).copied()
    }

    /// The threshold between two ranks: midway, or the table's largest value up to there.
    pub fn threshold(&self, below: u32, above: u32, midpoint: bool) -> f64 {
        let low = self.value(below);
        let high = self.value(above);
        let middle = low.midpoint(high);
        let middle = if middle < high { middle } else { low };
        if !midpoint {
            let between = &self.values[below as usize..above as usize];
            return between[between.partition_point(|&level| level <= middle) - 1];
        }
        // Midway between 1.5 and 1.6 is 1.55, whatever noise the sum leaves in the last digit.
        let tidy = format!("{middle:.14e}").parse().unwrap_or(middle);
        if low <= tidy && tidy < high { tidy + 0.0 } else { middle }
    }
}

/// The levels of each feature, and every row of the table in each feature's order.
pub(super) fn sort(table: &Table) -> (Vec<Levels>, Sample) {
    let mut lists = Vec::new();
    let mut total = 0;
    for (feature, column) in table.columns.iter().enumerate() {
        lists.push(List { feature: feature as u32, start: total, len: column.stored().len() });
        total += column.stored().len() + 1;
    }
    let mut entries = vec![0; total];
    let parts = carve(&mut entries, &lists, 0);
    let columns = parts.into_par_iter().zip(&*table.columns).zip(&table.schema.features);
    let levels = columns
        .map_init(Vec::new, |spare, ((entries, column), feature)| rank(column, feature.is_nominal(), entries, spare))
        .collect();
    (levels, Sample::whole(table, entries, lists))
}

/// Fills `entries`, one per stored value, with the column's rows in order of value.
pub(super) fn rank(column: &Column, is_nominal: bool, entries: &mut [u64], spare: &mut Vec<u64>) -> Levels {
    if let Column::Dense(values) = column
        && let Some(levels) = rank_small_integers(values, is_nominal, entries)
    {
        return levels;
    }
    // Sorting by the 32-bit float is much faster, and leaves only near ties to put right. Its key must share a word
    // with the row, so `ordered_key` is too wide.
    let (rows, stored) = column.parts();
    for (index, (entry, &value)) in entries.iter_mut().zip(stored).enumerate() {
        let bits = (value as f32 + 0.0).to_bits();
        let key = if value.is_nan() { MISSING } else { bits ^ ((bits as i32 >> 31) as u32 | 1 << 31) };
        *entry = RankedRow::new(key, index as u32).0;
    }
    radix_sort(entries, spare);
    let value = |entry: u64| stored[RankedRow(entry).row()];
    let known = entries.partition_point(|&entry| RankedRow(entry).rank() != MISSING);
    let sorted = |entries: &[u64]| -> Vec<f64> { entries.iter().map(|&entry| value(entry) + 0.0).collect() };
    let mut values = sorted(&entries[..known]);
    if !values.is_sorted() {
        for run in entries[..known].chunk_by_mut(|a, b| RankedRow(*a).rank() == RankedRow(*b).rank()) {
            run.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        }
        values = sorted(&entries[..known]);
    }

    let mut distinct = 0;
    let mut last = f64::NAN;
    for (index, entry) in entries.iter_mut().enumerate() {
        let row = rows.map_or(*entry as u32, |rows| rows[RankedRow(*entry).row()]);
        let mut rank = MISSING;
        if let Some(&value) = values.get(index) {
            distinct += usize::from(value != last);
            values[distinct - 1] = value;
            last = value;
            // A sparse column keeps a rank free for the zeros that it omits.
            rank =
                if is_nominal { value as u32 } else { distinct as u32 - 1 + u32::from(rows.is_some() && value > 0.0) };
        }
        *entry = RankedRow::new(rank, row).0;
    }
    values.truncate(if is_nominal { 0 } else { distinct });
    let omitted = rows.map(|_| values.partition_point(|&value| value < 0.0));
    if let Some(rank) = omitted {
        values.insert(rank, 0.0);
    }
    values.shrink_to_fit();
    let has_close_values = !values.windows(2).all(|pair| are_apart(pair[0], pair[1]));
    Levels { values, is_nominal, omitted: omitted.map(|rank| rank as u32), has_close_values }
}

/// Counts, codes and most categories are whole numbers below 255, which one counting pass sorts.
fn rank_small_integers(values: &[f64], is_nominal: bool, entries: &mut [u64]) -> Option<Levels> {
    let key = |value: f64| if value.is_nan() { 255 } else { usize::from(value as u8) };
    let mut next = [0u64; 256];
    for &value in values {
        if !value.is_nan() && (f64::from(value as u8) != value || value >= 255.0) {
            return None;
        }
        next[key(value)] += 1;
    }
    let present: Vec<_> = (0..255).filter(|&key| next[usize::from(key)] > 0).map(|key: u8| f64::from(key)).collect();
    let mut ranks = [MISSING; 256];
    for (rank, &value) in present.iter().enumerate() {
        ranks[key(value)] = if is_nominal { value as u32 } else { rank as u32 };
    }
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for (row, key) in values.iter().map(|&value| key(value)).enumerate() {
        entries[next[key] as usize] = RankedRow::new(ranks[key], row as u32).0;
        next[key] += 1;
    }
    Some(Levels {
        values: if is_nominal { Vec::new() } else { present },
        is_nominal,
        omitted: None,
        has_close_values: false,
    })
}

/// A stable sort by the upper 32 bits.
fn radix_sort(entries: &mut [u64], spare: &mut Vec<u64>) {
    const BUCKETS: usize = 1 << 11;
    const SHIFTS: [u32; 3] = [32, 42, 53];
    /// Fewer entries are not worth clearing the buckets for.
    const FEWEST_ENTRIES: usize = 512;
    if entries.len() < FEWEST_ENTRIES {
        return entries.sort_unstable();
    }
    let mut starts = [[0u32; BUCKETS]; 3];
    for &entry in &*entries {
        starts[0][(entry >> SHIFTS[0]) as usize % BUCKETS] += 1;
        starts[1][(entry >> SHIFTS[1]) as usize % BUCKETS] += 1;
        starts[2][(entry >> SHIFTS[2]) as usize % BUCKETS] += 1;
    }
    spare.resize(entries.len(), 0);
    let mut from = entries;
    let mut to = &mut spare[..];
    let mut in_spare = false;
    for (starts, shift) in starts.iter_mut().zip(SHIFTS) {
        if starts.contains(&(from.len() as u32)) {
            continue;
        }
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &entry in &*from {
            let start = &mut starts[(entry >> shift) as usize % BUCKETS];
            to[*start as usize] = entry;
            *start += 1;
        }
        std::mem::swap(&mut from, &mut to);
        in_spare = !in_spare;
    }
    if in_spare {
        to.copy_from_slice(from);
    }
}

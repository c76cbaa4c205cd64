//! Dividing rows into folds. Shuffled ones are dealt exactly as Weka deals them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Table;
use crate::math::Random;

pub(crate) struct Folds(Vec<Vec<u32>>);

/// How rows are mixed before they are divided.
pub(crate) enum Mixing<'a> {
    Shuffled(&'a mut Random),
    /// Dealt like cards, from the order that they are in.
    Dealt,
    /// Each fold is a run of consecutive rows.
    InOrder,
}

impl Folds {
    /// Divides `rows` into `count` folds, or one per group if the table has fewer groups. No group is divided.
    pub fn new(table: &Table, mut rows: Vec<u32>, count: usize, mixing: Mixing) -> Self {
        let mut groups = table.groups.as_ref().map_or(Vec::new(), |groups| rows_by_group(&rows, groups));
        match mixing {
            Mixing::InOrder if groups.len() > 1 => Self::consecutive_groups(groups, count),
            Mixing::InOrder => Self::consecutive(rows, &table.classes, count),
            // Rows of one group are alike, so runs are the nearest thing to other groups.
            _ if groups.len() == 1 => Self::consecutive(rows, &table.classes, count),
            mixing => {
                if let Mixing::Shuffled(random) = mixing {
                    if groups.is_empty() { random.shuffle(&mut rows) } else { random.shuffle(&mut groups) }
                }
                if groups.is_empty() {
                    Self::stratified(rows, &table.classes, count)
                } else {
                    Self::stratified_groups(groups, &table.classes, count)
                }
            }
        }
    }

    fn stratified(mut rows: Vec<u32>, classes: &[u32], count: usize) -> Self {
        group_by_class(&mut rows, classes);
        Self((0..count).map(|fold| rows.iter().skip(fold).step_by(count).copied().collect()).collect())
    }

    /// Each group, the largest first, goes to the fold that has the least of its classes.
    fn stratified_groups(mut groups: Vec<Vec<u32>>, classes: &[u32], count: usize) -> Self {
        let tally = |rows: &[u32]| {
            let mut tally = BTreeMap::<u32, f64>::new();
            for &row in rows.iter() {
                *tally.entry(classes[row as usize]).or_default() += 1.0;
            }
            tally
        };
        let totals = tally(&groups.concat());
        groups.sort_by_key(|group| Reverse(group.len()));
        let mut folds = vec![(Vec::new(), FxHashMap::<u32, f64>::default()); count.min(groups.len())];
        for group in groups {
            let own = tally(&group);
            let overlap = |held: &FxHashMap<u32, f64>| -> f64 {
                own.iter().map(|(class, rows)| rows * held.get(class).unwrap_or(&0.0) / totals[class].powi(2)).sum()
            };
            let emptiest = folds.iter_mut().min_by_key(|(rows, held)| (overlap(held).to_bits(), rows.len()));
            let (rows, held) = emptiest.expect("there is a fold");
            for (class, more) in own {
                *held.entry(class).or_default() += more;
            }
            rows.extend(group);
        }
        Self(folds.into_iter().map(|(rows, _)| rows).collect())
    }

    /// In a table that is sorted by class, a run of rows could hold all of one class. So each class is cut into runs.
    fn consecutive(rows: Vec<u32>, classes: &[u32], count: usize) -> Self {
        let runs: Vec<_> = rows.chunk_by(|&a, &b| classes[a as usize] == classes[b as usize]).collect();
        let present: FxHashSet<_> = runs.iter().map(|run| classes[run[0] as usize]).collect();
        let is_sorted = runs.len() == present.len() && runs.iter().any(|run| run.len() >= count);
        let mut folds = vec![Vec::new(); count];
        for run in if is_sorted { runs } else { vec![&rows[..]] } {
            for (place, &row) in run.iter().enumerate() {
                folds[place * count / run.len()].push(row);
            }
        }
        Self(folds)
    }

    fn consecutive_groups(groups: Vec<Vec<u32>>, count: usize) -> Self {
        let total = groups.len();
        let count = count.min(groups.len());
        let mut folds = vec![Vec::new(); count];
        for (place, group) in groups.into_iter().enumerate() {
            folds[place * count / total].extend(group);
        }
        Self(folds)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn held_out(&self, fold: usize) -> &[u32] {
        &self.0[fold]
    }

    pub fn others(&self, fold: usize) -> Vec<u32> {
        self.0[..fold].iter().chain(&self.0[fold + 1..]).flatten().copied().collect()
    }
}

/// The rows of each group, with the groups in the order in which they first appear.
pub(crate) fn rows_by_group(rows: &[u32], groups: &[u32]) -> Vec<Vec<u32>> {
    let mut lists = Vec::<Vec<u32>>::new();
    let mut place_of = FxHashMap::default();
    for &row in rows {
        let place = *place_of.entry(groups[row as usize]).or_insert(lists.len());
        lists.resize_with(lists.len().max(place + 1), Vec::new);
        lists[place].push(row);
    }
    lists
}

/// Swaps each class's rows to the front in turn. The swaps decide the folds, so a sort will not do.
fn group_by_class(rows: &mut [u32], classes: &[u32]) {
    let mut places: FxHashMap<u32, BTreeSet<usize>> = FxHashMap::default();
    for (place, &row) in rows.iter().enumerate() {
        places.entry(classes[row as usize]).or_default().insert(place);
    }
    let mut boundary = 0;
    while let Some(&first) = rows.get(boundary) {
        for place in places.remove(&classes[first as usize]).unwrap_or_default() {
            if let Some(displaced) = places.get_mut(&classes[rows[boundary] as usize]) {
                displaced.remove(&boundary);
                displaced.insert(place);
            }
            rows.swap(boundary, place);
            boundary += 1;
        }
    }
}

//! Stratified folds, dealt exactly as Weka deals them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

pub(crate) struct Folds {
    rows: Vec<u32>,
    count: usize,
}

impl Folds {
    /// Deals `rows` into `count` folds, each with its share of every class.
    pub fn stratified(mut rows: Vec<u32>, classes: &[u32], count: usize) -> Self {
        group_by_class(&mut rows, classes);
        let rows = (0..count).flat_map(|fold| rows.iter().skip(fold).step_by(count)).copied().collect();
        Self { rows, count }
    }

    fn bounds(&self, fold: usize) -> (usize, usize) {
        let start = |fold: usize| fold * (self.rows.len() / self.count) + fold.min(self.rows.len() % self.count);
        (start(fold), start(fold + 1))
    }

    pub fn held_out(&self, fold: usize) -> &[u32] {
        let (start, end) = self.bounds(fold);
        &self.rows[start..end]
    }

    pub fn others(&self, fold: usize) -> Vec<u32> {
        let (start, end) = self.bounds(fold);
        [&self.rows[..start], &self.rows[end..]].concat()
    }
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

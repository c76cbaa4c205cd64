//! Columns with too many labels for a bin each. They have no histogram: a node sums just the labels of its own rows.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bins::RealTest;
use super::histogram::{Amounts, EMPTY, Lanes, add_cells, difference};
use super::{Found, Objective};
use crate::data::Table;
use crate::model::Test;

#[derive(Clone)]
pub(in crate::learn) struct WideColumn {
    /// Its place in the table.
    pub index: usize,
    pub label_count: usize,
    /// Each row's label, or `label_count` where it is missing.
    labels: Vec<u32>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::learn) struct WideTest {
    /// Its place among the wide columns.
    pub column: usize,
    /// The labels that take the first branch, in rising order.
    labels: Arc<[u32]>,
}

impl WideColumn {
    pub(super) fn new(table: &Table, index: usize) -> Self {
        let label_count = table.schema.features[index].category_count();
        let mut labels = vec![0; table.row_count()];
        for (row, value) in table.columns[index].stored() {
            labels[row] = if value.is_nan() { label_count as u32 } else { value as u32 };
        }
        Self { index, label_count, labels }
    }

    /// Tells whether a row takes the test's first branch.
    pub(super) fn passes(&self, test: &WideTest) -> impl Fn(u32) -> bool {
        let mut words = vec![0u64; self.label_count / 64 + 1];
        for &label in test.labels.iter() {
            words[label as usize / 64] |= 1 << (label % 64);
        }
        move |row| {
            let label = self.labels[row as usize];
            words[label as usize / 64] >> (label % 64) & 1 == 1
        }
    }

    pub(super) fn real_test(&self, test: &WideTest) -> RealTest {
        let mut labels = test.labels.to_vec();
        let takes_missing = labels.pop_if(|label| *label as usize == self.label_count).is_some();
        if labels.is_empty() {
            let test = Test::OneOf((0..self.label_count as u32).collect());
            return RealTest { test, is_swapped: true, missing_branch: 1 };
        }
        RealTest { test: Test::OneOf(labels), is_swapped: false, missing_branch: usize::from(!takes_missing) }
    }
}

/// The sums of each label among a node's rows.
pub(in crate::learn) struct LabelSums<'a, A: ?Sized> {
    column: usize,
    rows: &'a [u32],
    amounts: &'a A,
    /// The labels that the rows have, and each row's place among them.
    labels: Vec<u32>,
    places: Vec<u32>,
    cells: Vec<Lanes>,
    totals: Vec<Lanes>,
}

/// A cut of the labels in order of their keys.
struct Division {
    score: f32,
    channel: usize,
    /// The labels with a lower key are on one side.
    bound: f32,
    is_low_lighter: bool,
}

impl<'a, A: Amounts + ?Sized> LabelSums<'a, A> {
    pub fn new(columns: &[WideColumn], column: usize, rows: &'a [u32], amounts: &'a A) -> Self {
        let blocks = amounts.blocks();
        let mut labels = Vec::new();
        let mut places = Vec::with_capacity(rows.len());
        let mut cells = Vec::new();
        let mut totals = vec![EMPTY; blocks];
        let mut place_of = FxHashMap::default();
        place_of.reserve(rows.len().min(columns[column].label_count));
        for &row in rows {
            let label = columns[column].labels[row as usize];
            let place = *place_of.entry(label).or_insert_with(|| {
                labels.push(label);
                cells.resize(labels.len() * blocks, EMPTY);
                labels.len() as u32 - 1
            });
            places.push(place);
            amounts.add(amounts.of(row), &mut cells, place as usize);
            amounts.add(amounts.of(row), &mut totals, 0);
        }
        Self { column, rows, amounts, labels, places, cells, totals }
    }

    fn sums(&self, place: usize) -> &[Lanes] {
        &self.cells[place * self.totals.len()..][..self.totals.len()]
    }

    /// The lighter of the best two sets. Missing counts as a label, and a label with no rows goes with the heavier.
    ///
    /// Some set of so many labels always fits the rows, even by chance, so its gain is that on rows left out.
    pub fn best_test(&self, objective: &impl Objective) -> Option<Found<WideTest>> {
        let divisions = objective.orderings(&self.totals).into_iter();
        let division = (divisions.filter_map(|channel| self.best_division(objective, channel)))
            .reduce(|best, later| if later.score > best.score { later } else { best })?;
        let undivided = objective.undivided(&self.totals);
        // Where no other feature has anything to offer, a gain as small as one label's still lets the tree go on.
        let gain_of_a_label = (division.score - undivided) / self.labels.len() as f32;
        let gain = gain_of_a_label.max(self.left_out_score(objective, &division) - undivided);

        let is_low = |place: usize| objective.key(self.sums(place), &self.totals, division.channel) < division.bound;
        let lighter = (0..self.labels.len()).filter(|&place| is_low(place) == division.is_low_lighter);
        let mut labels: Vec<_> = lighter.map(|place| self.labels[place]).collect();
        labels.sort_unstable();
        Some(Found { gain, test: WideTest { column: self.column, labels: labels.into() } })
    }

    /// A given test with its gain, if it is of this column and divides the rows.
    pub fn judge(&self, test: &WideTest, objective: &impl Objective) -> Option<Found<WideTest>> {
        if test.column != self.column {
            return None;
        }
        let mut first = vec![EMPTY; self.totals.len()];
        for (place, label) in self.labels.iter().enumerate() {
            if test.labels.binary_search(label).is_ok() {
                add_cells(&mut first, self.sums(place));
            }
        }
        let gain = objective.score(&first, &self.totals) - objective.undivided(&self.totals);
        gain.is_finite().then(|| Found { gain, test: test.clone() })
    }

    fn best_division(&self, objective: &impl Objective, channel: usize) -> Option<Division> {
        let keyed = |place: usize| (objective.key(self.sums(place), &self.totals, channel), place);
        let mut keys: Vec<_> = (0..self.labels.len()).map(keyed).collect();
        keys.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut low = vec![EMPTY; self.totals.len()];
        let mut best = None::<Division>;
        for pair in keys.windows(2) {
            let [(below, place), (above, _)] = [pair[0], pair[1]];
            add_cells(&mut low, self.sums(place));
            if below == above {
                continue;
            }
            let score = objective.score(&low, &self.totals);
            if score > best.as_ref().map_or(f32::NEG_INFINITY, |best| best.score) {
                let bound = below.midpoint(above).max(below.next_up());
                let is_low_lighter = objective.size(&low) < objective.size(&self.totals) - objective.size(&low);
                best = Some(Division { score, channel, bound, is_low_lighter });
            }
        }
        best
    }

    /// The score when each row takes the side that the other rows of its label would put it on.
    fn left_out_score(&self, objective: &impl Objective, division: &Division) -> f32 {
        let key = |sums: &[Lanes]| objective.key(sums, &self.totals, division.channel);
        let mut low = vec![EMPTY; self.totals.len()];
        let mut others = self.totals.clone();
        for (&row, &place) in self.rows.iter().zip(&self.places) {
            let amount = self.amounts.of(row);
            others.fill(EMPTY);
            self.amounts.add(amount, &mut others, 0);
            for (own, &all) in others.iter_mut().zip(self.sums(place as usize)) {
                *own = difference(all, *own);
            }
            let is_low = match objective.size(&others) {
                0 => !division.is_low_lighter,
                _ => key(&others) < division.bound,
            };
            if is_low {
                self.amounts.add(amount, &mut low, 0);
            }
        }
        let high: Vec<_> = self.totals.iter().zip(&low).map(|(&all, &low)| difference(all, low)).collect();
        // Sides that come out the wrong way round would score as well, and predict worse than nothing.
        if key(&low) < key(&high) { objective.score(&low, &self.totals) } else { f32::NEG_INFINITY }
    }
}

//! Columns with too many categories for a bin each. They have no histogram:
//! a node sums just the categories of its own rows.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bins::RealTest;
use super::histogram::{EMPTY, Lanes, RowStatistics, add_cells, difference};
use super::{Objective, ScoredTest};
use crate::data::Table;
use crate::model::Test;

#[derive(Clone)]
pub(in crate::learn) struct WideColumn {
    /// Its place in the table.
    pub index: usize,
    pub category_count: usize,
    /// Each row's category, or `category_count` where it is missing.
    categories: Vec<u32>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::learn) struct WideTest {
    /// Its place among the wide columns.
    pub column: usize,
    /// The categories that take the first branch, in rising order.
    categories: Arc<[u32]>,
}

impl WideColumn {
    pub(super) fn new(table: &Table, index: usize) -> Self {
        let category_count = table.schema.features[index].category_count();
        let mut categories = vec![0; table.row_count()];
        for (row, value) in table.columns[index].stored() {
            categories[row] = if value.is_nan() { category_count as u32 } else { value as u32 };
        }
        Self { index, category_count, categories }
    }

    /// Tells whether a row takes the test's first branch.
    pub(super) fn passes(&self, test: &WideTest) -> impl Fn(u32) -> bool {
        let mut words = vec![0u64; self.category_count / 64 + 1];
        for &category in test.categories.iter() {
            words[category as usize / 64] |= 1 << (category % 64);
        }
        move |row| {
            let category = self.categories[row as usize];
            words[category as usize / 64] >> (category % 64) & 1 == 1
        }
    }

    pub(super) fn real_test(&self, test: &WideTest) -> RealTest {
        let mut categories = test.categories.to_vec();
        let takes_missing = categories.pop_if(|category| *category as usize == self.category_count).is_some();
        if categories.is_empty() {
            let test = Test::OneOf((0..self.category_count as u32).collect());
            return RealTest { test, is_swapped: true, default_branch: 1 };
        }
        RealTest { test: Test::OneOf(categories), is_swapped: false, default_branch: usize::from(!takes_missing) }
    }
}

/// The sums of each category among a node's rows.
pub(in crate::learn) struct CategorySums<'a, A: ?Sized> {
    column: usize,
    rows: &'a [u32],
    statistics: &'a A,
    /// The categories that the rows have, and each row's place among them.
    categories: Vec<u32>,
    places: Vec<u32>,
    cells: Vec<Lanes>,
    totals: Vec<Lanes>,
}

/// A cut of the categories in order of their keys.
struct CategoryCut {
    score: f32,
    channel: usize,
    /// The categories with a lower key are on one side.
    bound: f32,
    is_low_lighter: bool,
}

impl<'a, A: RowStatistics + ?Sized> CategorySums<'a, A> {
    pub fn new(columns: &[WideColumn], column: usize, rows: &'a [u32], statistics: &'a A) -> Self {
        let blocks = statistics.blocks();
        let mut categories = Vec::new();
        let mut places = Vec::with_capacity(rows.len());
        let mut cells = Vec::new();
        let mut totals = vec![EMPTY; blocks];
        let mut place_of = FxHashMap::default();
        place_of.reserve(rows.len().min(columns[column].category_count));
        for &row in rows {
            let category = columns[column].categories[row as usize];
            let place = *place_of.entry(category).or_insert_with(|| {
                categories.push(category);
                cells.resize(categories.len() * blocks, EMPTY);
                categories.len() as u32 - 1
            });
            places.push(place);
            statistics.add(statistics.of(row), &mut cells, place as usize);
            statistics.add(statistics.of(row), &mut totals, 0);
        }
        Self { column, rows, statistics, categories, places, cells, totals }
    }

    fn sums(&self, place: usize) -> &[Lanes] {
        &self.cells[place * self.totals.len()..][..self.totals.len()]
    }

    /// The lighter of the best two sets. Missing counts as a category, and one with no rows goes with the heavier.
    ///
    /// Some set of so many categories always fits the rows, even by chance, so its gain is that on rows left out.
    pub fn best_test(&self, objective: &impl Objective) -> Option<ScoredTest<WideTest>> {
        let divisions = objective.orderings(&self.totals).into_iter();
        let division = (divisions.filter_map(|channel| self.best_division(objective, channel)))
            .reduce(|best, later| if later.score > best.score { later } else { best })?;
        let undivided = objective.undivided(&self.totals);
        // Where no other feature has anything to offer, a gain as small as one category's still lets the tree go on.
        let gain_of_a_category = (division.score - undivided) / self.categories.len() as f32;
        let gain = gain_of_a_category.max(self.left_out_score(objective, &division) - undivided);

        let is_low = |place: usize| objective.key(self.sums(place), &self.totals, division.channel) < division.bound;
        let lighter = (0..self.categories.len()).filter(|&place| is_low(place) == division.is_low_lighter);
        let mut categories: Vec<_> = lighter.map(|place| self.categories[place]).collect();
        categories.sort_unstable();
        Some(ScoredTest { gain, test: WideTest { column: self.column, categories: categories.into() } })
    }

    /// A given test with its gain, if it is of this column and divides the rows.
    pub fn judge(&self, test: &WideTest, objective: &impl Objective) -> Option<ScoredTest<WideTest>> {
        if test.column != self.column {
            return None;
        }
        let mut first = vec![EMPTY; self.totals.len()];
        for (place, category) in self.categories.iter().enumerate() {
            if test.categories.binary_search(category).is_ok() {
                add_cells(&mut first, self.sums(place));
            }
        }
        let gain = objective.score(&first, &self.totals) - objective.undivided(&self.totals);
        gain.is_finite().then(|| ScoredTest { gain, test: test.clone() })
    }

    fn best_division(&self, objective: &impl Objective, channel: usize) -> Option<CategoryCut> {
        let keyed = |place: usize| (objective.key(self.sums(place), &self.totals, channel), place);
        let mut keys: Vec<_> = (0..self.categories.len()).map(keyed).collect();
        keys.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut low = vec![EMPTY; self.totals.len()];
        let mut best = None::<CategoryCut>;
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
                best = Some(CategoryCut { score, channel, bound, is_low_lighter });
            }
        }
        best
    }

    /// The score when each row takes the side that the other rows of its category would put it on.
    fn left_out_score(&self, objective: &impl Objective, division: &CategoryCut) -> f32 {
        let key = |sums: &[Lanes]| objective.key(sums, &self.totals, division.channel);
        let mut low = vec![EMPTY; self.totals.len()];
        let mut others = self.totals.clone();
        for (&row, &place) in self.rows.iter().zip(&self.places) {
            let statistic = self.statistics.of(row);
            others.fill(EMPTY);
            self.statistics.add(statistic, &mut others, 0);
            for (own, &all) in others.iter_mut().zip(self.sums(place as usize)) {
                *own = difference(all, *own);
            }
            let is_low = match objective.size(&others) {
                0 => !division.is_low_lighter,
                _ => key(&others) < division.bound,
            };
            if is_low {
                self.statistics.add(statistic, &mut low, 0);
            }
        }
        let high: Vec<_> = self.totals.iter().zip(&low).map(|(&all, &low)| difference(all, low)).collect();
        // Sides that come out the wrong way round would score as well, and predict worse than nothing.
        if key(&low) < key(&high) { objective.score(&low, &self.totals) } else { f32::NEG_INFINITY }
    }
}

//! The rows that the search works on: binned, with the features and thresholds that a greedy tree needs.

use super::category_groups;
use crate::data::Table;
use crate::learn::CountedTree;
use crate::learn::binned::{Binned, BinnedFeature, ClassRows, Cuts, has_more_categories};
use crate::learn::{Resampling, growth_order};
use crate::math::Impurity;

const MOST_CUTS: usize = 62;
/// Cuts at even steps through the rows. The others go to the thresholds of the greedy tree.
const EVEN_CUTS: usize = 31;
const MOST_FEATURES: usize = 128;
const GROUPING_FOLDS: usize = 5;
/// Rarer classes count as one, which no leaf may answer.
pub(super) const MOST_CLASSES: usize = 255;

pub(super) struct Problem {
    pub features: Vec<BinnedFeature>,
    /// The classes that a leaf may answer. Rows of any other have the next number.
    pub classes: usize,
    /// The whole weight that stands for a weight of 1 in the table.
    pub unit: f64,
    pub rows: ClassRows,
}

impl Problem {
    /// `greedy` is a tree of the same table, in which every row has a class and a weight above 0.
    pub fn new(table: &Table, greedy: &CountedTree, resampling: Resampling) -> Self {
        let mut thresholds = vec![Vec::new(); table.columns.len()];
        let mut by_use = Vec::new();
        for id in growth_order::best_first(greedy, Impurity::Gini, usize::MAX) {
            let Some(split) = &greedy[id].split else { continue };
            by_use.push(split.feature);
            thresholds[split.feature].extend(split.test.threshold());
        }
        let mut is_taken = vec![false; table.columns.len()];
        let indices = by_use.into_iter().chain(0..table.columns.len());
        let indices =
            indices.filter(|&index| !std::mem::replace(&mut is_taken[index], true)).take(MOST_FEATURES).collect();
        let cuts = |index: usize| Cuts::Guided { most: MOST_CUTS, even: EVEN_CUTS, wanted: &thresholds[index] };
        let Binned { mut features, rows } = Binned::new(table, indices, false, cuts);

        let mut classes: Vec<_> = greedy[0].counts.iter().collect();
        classes.sort_by(|a, b| b.1.total_cmp(&a.1));
        classes.truncate(MOST_CLASSES);
        let mut class_of = vec![classes.len() as u16; table.schema.labels().len()];
        for (number, &(class, _)) in classes.iter().enumerate() {
            class_of[class] = number as u16;
        }
        let (mut rows, unit) =
            ClassRows::new(table, rows, table.classes.iter().map(|&class| class_of[class as usize]).collect());
        let mut folds = None;
        for (number, feature) in features.iter_mut().enumerate() {
            if has_more_categories(table, feature.index, MOST_CUTS) {
                let folds = folds.get_or_insert_with(|| resampling.folds(table, table.all_rows(), GROUPING_FOLDS));
                let (grouped, bins) = category_groups::grouped(table, feature.index, &rows, folds);
                *feature = grouped;
                rows.bins.replace_column(number, bins);
            }
        }
        Self { features, classes: classes.len(), unit, rows }
    }
}

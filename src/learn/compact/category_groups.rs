//! Bins for a column with more categories than the search can afford: categories that lean to a class alike share one.

use crate::data::{Folds, Table};
use crate::learn::binned::{BinnedFeature, ClassRows, Cuts};
use crate::model::Tally;

/// This many of the commonest categories keep a bin each.
const OWN_BINS: usize = 30;
/// About how many bins the others share, unless there are more classes.
const SHARED_BINS: usize = 32;

struct Grouping<'a> {
    rows: &'a ClassRows,
    /// Each class's share of all the weight.
    priors: Vec<f64>,
    mean_weight: f64,
    /// The classes that have bins, which are the commonest, and how many each has.
    classes: usize,
    strengths: usize,
}

/// The feature of a column, and each row's bin.
///
/// A row's bin comes from its category's rows in the other folds. Its own class would make even noise look telling.
pub(super) fn grouped(table: &Table, index: usize, rows: &ClassRows, folds: &Folds) -> (BinnedFeature, Vec<u8>) {
    let mut by_category = vec![Vec::new(); table.schema.features[index].category_count()];
    for fold in 0..folds.len() {
        for &row in folds.held_out(fold) {
            let category = table.columns[index].get(row as usize);
            if !category.is_nan() {
                by_category[category as usize].push((fold, row as usize));
            }
        }
    }
    let mut commonest: Vec<_> = (0..by_category.len()).collect();
    commonest.sort_by_key(|&category| std::cmp::Reverse(by_category[category].len()));

    let grouping = Grouping::new(rows);
    let mut tally = Tally::new(grouping.priors.len());
    let mut category_bins = vec![0; by_category.len()];
    let mut row_bins = vec![grouping.last_bin() as u8 + 1; rows.len()];
    for (place, &category) in commonest.iter().enumerate() {
        let own = &by_category[category];
        let mut bin_without = |left_out: Option<usize>| {
            let kept = own.iter().filter(|&&(fold, _)| Some(fold) != left_out).map(|&(_, row)| row);
            (if place < OWN_BINS { place } else { grouping.bin(kept, &mut tally) }) as u8
        };
        category_bins[category] = bin_without(None);
        for of_fold in own.chunk_by(|a, b| a.0 == b.0) {
            let bin = bin_without(Some(of_fold[0].0));
            for &(_, row) in of_fold.iter() {
                row_bins[row] = bin;
            }
        }
    }
    (BinnedFeature::of_category_bins(index, category_bins, grouping.last_bin()), row_bins)
}

impl<'a> Grouping<'a> {
    fn new(rows: &'a ClassRows) -> Self {
        let total = rows.weight() as f64;
        let mut priors = vec![0.0; rows.classes.iter().max().map_or(0, |&last| usize::from(last) + 1)];
        for (&class, &weight) in rows.classes.iter().zip(&rows.weights) {
            priors[usize::from(class)] += f64::from(weight) / total;
        }
        let classes = priors.len().min(Cuts::MOST - OWN_BINS);
        Self { rows, priors, mean_weight: total / rows.len() as f64, classes, strengths: SHARED_BINS.div_ceil(classes) }
    }

    /// The bin of the categories that lean to no class.
    fn last_bin(&self) -> usize {
        OWN_BINS + self.classes * self.strengths
    }

    /// The bin of a category with these rows: by the class that they hold most above its usual share, and by how much.
    fn bin(&self, rows: impl Iterator<Item = usize>, tally: &mut Tally) -> usize {
        for row in rows {
            tally.add(self.rows.classes[row].into(), self.rows.weights[row].into());
        }
        let counts = tally.take();
        let total = counts.total();
        // One row more of the usual shares keeps a category of few rows from looking sure.
        let excess =
            |(class, weight): (usize, f64)| (class, (weight - total * self.priors[class]) / (total + self.mean_weight));
        match counts.iter().map(excess).max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((class, excess)) if class < self.classes && excess > 0.0 => {
                let strength = (excess / (1.0 - self.priors[class]) * self.strengths as f64) as usize;
                OWN_BINS + class * self.strengths + strength.min(self.strengths - 1)
            }
            _ => self.last_bin(),
        }
    }
}

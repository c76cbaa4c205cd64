//! How many leaves are worth having, by cross-validation of a cheaper search.

use rayon::prelude::*;

use super::bins::BinnedRows;
use super::lookahead::Pass;
use super::search::Search;
use super::sketch::{Prunings, Sketch};
use crate::learn::grow::Grower;

const FOLDS: usize = 5;
/// A smaller tree wins if it is within this many standard errors of the best.
const TOLERANCE: f64 = 0.5;

/// One leaf gets more leeway, since the best of many sizes is lucky on pure noise. No lead exceeds √rows
/// standard errors, so for a few rows the leeway shrinks with that.
fn tolerance_of_a_leaf(rows: usize) -> f64 {
    (rows as f64 / 32.0).sqrt().clamp(TOLERANCE, 1.25)
}

pub(super) fn best_size(search: &Search, grower: &Grower, most: usize) -> usize {
    let real = &search.binned.rows;
    let sizes: Vec<_> = std::iter::successors(Some(most), |&size| (size > 1).then_some(size * 3 / 4)).collect();
    let folds = grower.settings.folds(grower.table, search.binned.sources.clone(), FOLDS);
    let binned = |rows: &[u32]| -> Vec<u32> {
        rows.iter().map(|row| search.binned.sources.partition_point(|source| source < row) as u32).collect()
    };
    let held_out: Vec<_> = (0..folds.len()).map(|fold| binned(folds.held_out(fold))).collect();
    let start = |fold: usize| {
        let table = search.with_made_up_rows(&real.select(&binned(&folds.others(fold))), most, 2);
        (search.overgrown(&table, most), table)
    };
    let mut trained: Vec<_> = (0..folds.len()).into_par_iter().map(start).collect();
    if choose(&sizes, &trained, &held_out, real) == most {
        return most;
    }
    // Before leaves are given up, look ahead: a greedy tree misses features that matter only together.
    trained.par_iter_mut().for_each(|(sketch, table)| *sketch = search.improved(sketch, table, most, Pass::Best(6)).0);
    choose(&sizes, &trained, &held_out, real)
}

/// `sizes` fall from the largest to 1.
fn choose(sizes: &[usize], trained: &[(Sketch, BinnedRows)], held_out: &[Vec<u32>], real: &BinnedRows) -> usize {
    // For each size, the weight that it gets wrong of each held-out row.
    let mut mistakes = vec![Vec::new(); sizes.len()];
    for (fold, (sketch, _)) in trained.iter().enumerate() {
        let prunings = Prunings::new(sketch, sizes[0]);
        for (mistakes, pruned) in mistakes.iter_mut().zip(sizes.iter().map(|&size| prunings.tree(size))) {
            let is_wrong = |row: u32| pruned.classify(real.row(row)) != real.classes[row as usize];
            mistakes.extend(held_out[fold].iter().map(|&row| i32::from(is_wrong(row)) * real.weights[row as usize]));
        }
    }
    let best = mistakes.iter().min_by_key(|mistakes| mistakes.iter().sum::<i32>()).expect("there is a size");
    let is_as_good = |&(&size, mistakes): &(&usize, &Vec<i32>)| {
        let differences = || mistakes.iter().zip(best).map(|(own, best)| f64::from(own - best));
        let (excess, error) = (differences().sum::<f64>(), differences().map(|by| by * by).sum::<f64>().sqrt());
        excess <= error * if size == 1 { tolerance_of_a_leaf(real.len()) } else { TOLERANCE }
    };
    sizes.iter().zip(&mistakes).rev().find(is_as_good).map_or(sizes[0], |(&size, _)| size)
}

//! How many leaves are worth having, by cross-validation of a cheaper search.

use rayon::prelude::*;

use super::candidate_tree::{CandidateTree, Prunings};
use super::lookahead::Pass;
use super::search::{SMALL_TREE, TreeSearch};
use crate::data::{Folds, Table};
use crate::learn::Resampling;
use crate::learn::binned::ClassRows;

const FOLDS: usize = 5;
/// A smaller tree wins if it is within this many standard errors of the best.
const TOLERANCE: f64 = 0.5;
/// A single leaf gets up to this many standard errors, and one of them on a table of `ROWS_PER_ERROR`.
const MOST_TOLERANCE_OF_A_LEAF: f64 = 1.25;
const ROWS_PER_ERROR: f64 = 32.0;
/// Each size that is tried has one part in this many fewer leaves than the last.
const SHRINK_PARTS: usize = 4;
/// The folds get this many times fewer rows than the final search.
const THRIFT: usize = 2;
/// The tests that each node tries when the folds look ahead, in a small tree and in a large one.
const LOOKAHEAD_TESTS: usize = 6;
const LARGE_TREE_LOOKAHEAD_TESTS: usize = 2;

/// One leaf gets more leeway, since the best of many sizes is lucky on pure noise. No lead exceeds √rows
/// standard errors, so for a few rows the leeway shrinks with that.
fn tolerance_of_a_leaf(rows: usize) -> f64 {
    (rows as f64 / ROWS_PER_ERROR).sqrt().clamp(TOLERANCE, MOST_TOLERANCE_OF_A_LEAF)
}

pub(super) fn best_size(search: &TreeSearch, table: &Table, resampling: Resampling, most: usize) -> usize {
    let real = &search.problem.rows;
    let mut sizes = vec![most];
    let mut size = most;
    while size > 1 {
        size = size * (SHRINK_PARTS - 1) / SHRINK_PARTS;
        sizes.push(size);
    }
    let folds = resampling.folds(table, real.all(), FOLDS);
    let start = |fold: usize| {
        let table = search.with_made_up_rows(&real.select(&folds.others(fold)), most, THRIFT);
        (search.overgrown(&table, most), table)
    };
    let mut trained: Vec<_> = (0..folds.len()).into_par_iter().map(start).collect();
    let greedy_size = choose(&sizes, &trained, &folds, real);
    if greedy_size == most {
        return most;
    }
    // Before leaves are given up, look ahead: a greedy tree misses features that matter only together.
    let reach = most.min(SMALL_TREE.max(greedy_size));
    let pass = Pass::Best(if reach > SMALL_TREE { LARGE_TREE_LOOKAHEAD_TESTS } else { LOOKAHEAD_TESTS });
    trained.par_iter_mut().for_each(|(candidate, table)| *candidate = search.improved(candidate, table, reach, pass).0);
    choose(&sizes, &trained, &folds, real)
}

/// `sizes` fall from the largest to 1.
fn choose(sizes: &[usize], trained: &[(CandidateTree, ClassRows)], folds: &Folds, real: &ClassRows) -> usize {
    // For each size, the weight that it gets wrong of each held-out row.
    let mut mistakes = vec![Vec::new(); sizes.len()];
    for (fold, (candidate, _)) in trained.iter().enumerate() {
        let prunings = Prunings::new(candidate, sizes[0]);
        for (mistakes, pruned) in mistakes.iter_mut().zip(sizes.iter().map(|&size| prunings.tree(size))) {
            let is_wrong = |row: u32| pruned.classify(real.bins.row(row)) != real.classes[row as usize];
            mistakes
                .extend(folds.held_out(fold).iter().map(|&row| i32::from(is_wrong(row)) * real.weights[row as usize]));
        }
    }
    let best = mistakes.iter().min_by_key(|mistakes| mistakes.iter().sum::<i32>()).expect("there is a size");
    let is_as_good = |&(&size, mistakes): &(&usize, &Vec<i32>)| {
        let differences = || mistakes.iter().zip(best).map(|(own, best)| f64::from(own - best));
        let excess = differences().sum::<f64>();
        let error = differences().map(|by| by * by).sum::<f64>().sqrt();
        excess <= error * if size == 1 { tolerance_of_a_leaf(real.len()) } else { TOLERANCE }
    };
    sizes.iter().zip(&mistakes).rev().find(is_as_good).map_or(sizes[0], |(&size, _)| size)
}

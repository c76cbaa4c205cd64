//! The search for the best candidate tree with a given number of leaves.
//!
//! Each leaf gets a price, under which subtrees can be improved one by one. The price is steered
//! until the tree has about the right size, and the best pruning then meets it exactly.

use super::candidate_tree::{CandidateTree, Prunings};
use super::lookahead::Pass;
use super::moves::Moves;
use super::problem::Problem;
use super::teacher;
use crate::learn::binned::ClassRows;
use crate::learn::tree_options::SizeOptions;
use crate::math::Random;

/// Candidate trees are walked by recursion, and a deeper tree would not be compact.
const MOST_DEPTH: usize = 64;
/// In a tree with more leaves, each test matters less and costs more to judge, so the usual search is shorter.
pub(super) const SMALL_TREE: usize = 128;
/// With about this many rows a leaf, the search finds structure rather than noise.
const ROWS_A_LEAF: usize = 500;
const FEWEST_ROWS: usize = 12_000;
const MOST_ROWS: usize = 32_000;
const MOST_ROWS_A_REAL_ONE: usize = 20;
/// Rows are made up only if that multiplies their number by more than this.
const LEAST_ROW_GAIN: usize = 2;

/// The first price of a leaf is one part in this many of the weight that an average leaf would hold.
const FIRST_PRICE_PARTS: i64 = 8;
/// What the price is divided by while the greedy tree is too small.
const PRICE_FALL: i64 = 4;
/// An overgrown tree has one part in this many more leaves than are wanted.
const SPARE_LEAF_PARTS: usize = 4;
/// From one pass to the next, the price is multiplied by no less and no more than these.
const LEAST_PRICE_FACTOR: f64 = 0.6;
const MOST_PRICE_FACTOR: f64 = 1.6;

/// The passes without `--effort`, and the tests that each node tries in the first of them.
const PASSES: usize = 4;
const FIRST_PASS_TESTS: usize = 32;
/// The same for more leaves than `SMALL_TREE`.
const LARGE_TREE_PASSES: usize = 1;
const LARGE_TREE_FIRST_PASS_TESTS: usize = 6;

pub(super) struct TreeSearch<'a> {
    pub problem: &'a Problem,
    pub depth: usize,
    pub random: Random,
    least_weight: i32,
    /// A leaf must put right at least half a row.
    least_price: i64,
}

impl<'a> TreeSearch<'a> {
    pub fn new(problem: &'a Problem, size: SizeOptions, random: Random) -> Self {
        let rows = &problem.rows;
        Self {
            problem,
            depth: size.max_depth.min(MOST_DEPTH),
            random,
            least_weight: ((size.min_leaf_or_one() * problem.unit) as i32).max(1),
            least_price: rows.weight() / rows.len() as i64 / 2,
        }
    }

    fn moves(&'a self, table: &'a ClassRows, price: i64) -> Moves<'a> {
        let answers = self.problem.classes;
        let price = price.max(self.least_price);
        Moves { table, features: &self.problem.features, answers, least_weight: self.least_weight, price }
    }

    /// The rows to search on, with `thrift` times fewer than a search for `leaves` would like.
    pub fn with_made_up_rows(&self, real: &ClassRows, leaves: usize, thrift: usize) -> ClassRows {
        // A few heavy rows are as easy to overfit as a few rows.
        let count = real.effective_len();
        let wanted = (leaves * ROWS_A_LEAF).clamp(FEWEST_ROWS, MOST_ROWS).min(MOST_ROWS_A_REAL_ONE * count) / thrift;
        if wanted <= LEAST_ROW_GAIN * count {
            return real.clone();
        }
        teacher::augment(real, &self.problem.features, self.problem.classes + 1, wanted - count, &self.random)
    }

    /// A greedy tree with more than `leaves` if it can have them.
    pub fn overgrown(&self, table: &ClassRows, leaves: usize) -> CandidateTree {
        let rows = table.all();
        let mut price = table.weight() / (FIRST_PRICE_PARTS * leaves as i64);
        loop {
            let candidate = self.moves(table, price).greedy(&rows, self.depth);
            if candidate.leaves() > leaves + leaves / SPARE_LEAF_PARTS || price <= self.least_price {
                return candidate;
            }
            price /= PRICE_FALL;
        }
    }

    /// One pass over a candidate tree, at the price that it pays for a leaf when it has `leaves`.
    pub fn improved(
        &self,
        candidate: &CandidateTree,
        table: &ClassRows,
        leaves: usize,
        pass: Pass,
    ) -> (CandidateTree, i64) {
        let rows = table.all();
        let moves = self.moves(table, Prunings::new(candidate, 2 * leaves).saving_per_leaf(leaves));
        (
            moves.improve(moves.reprune(candidate, &rows, false), &rows, self.depth, pass, self.random.clone()),
            moves.price,
        )
    }

    pub fn optimise(
        &self,
        table: &ClassRows,
        leaves: usize,
        effort: Option<usize>,
        advance: impl Fn(f64),
    ) -> CandidateTree {
        let (passes, first_pass) = match effort {
            Some(passes) => (passes, Pass::Best(FIRST_PASS_TESTS)),
            None if leaves > SMALL_TREE => (LARGE_TREE_PASSES, Pass::Best(LARGE_TREE_FIRST_PASS_TESTS)),
            None => (PASSES, Pass::Best(FIRST_PASS_TESTS)),
        };
        let rows = table.all();
        let greedy = self.overgrown(table, leaves);
        let mut best = Prunings::new(&greedy, leaves).tree(leaves);
        let (mut current, mut price) = self.improved(&greedy, table, leaves, first_pass);
        for pass in 0..passes {
            let moves = self.moves(table, price);
            let random = self.random.fork(pass);
            if pass > 0 {
                current = moves.improve(
                    moves.reprune(&current, &rows, false),
                    &rows,
                    self.depth,
                    Pass::Drawn,
                    random.clone(),
                );
            }
            // At half the price it has leaves to spare, for the pruning to choose from.
            let spare = self.moves(table, price / 2).improve(current.clone(), &rows, self.depth, Pass::Best(1), random);
            for larger in [&current, &spare] {
                let fitted = self.moves(table, 0).reprune(&Prunings::new(larger, leaves).tree(leaves), &rows, true);
                best = std::cmp::min_by_key(best, fitted, |candidate| candidate.cost(self.least_price));
            }
            let excess = current.leaves() as f64 / leaves as f64;
            price = (moves.price as f64 * excess.clamp(LEAST_PRICE_FACTOR, MOST_PRICE_FACTOR)) as i64;
            if current.leaves() < leaves {
                current = spare;
            }
            advance(1.0 / passes as f64);
        }
        best
    }
}

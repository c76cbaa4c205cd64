//! Passes down a candidate tree in which each node tries other tests, each judged by a whole subtree.

use rayon::prelude::*;

use super::candidate_tree::CandidateTree;
use super::moves::{Moves, NodeHistogram};
use crate::learn::binned::BinSetTest;
use crate::math::Random;

/// Nodes with fewer rows are not worth another thread.
const ROWS_WORTH_SHARING: usize = 300;

#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// Tries this many of the tests that impurity ranks highest, each completed greedily.
    Best(usize),
    /// Tries a few drawn tests, some with the present subtree below them, and polishes the best rival.
    Drawn,
}

const DRAWN_TESTS: usize = 4;
/// One drawn test in this many gives way to a random one of the same feature.
const RANDOM_TEST_ODDS: usize = 4;
/// How the best rival is polished, if it has more leaves than `SMALL_RIVAL`.
const RIVAL_PASS: Pass = Pass::Best(3);
const SMALL_RIVAL: usize = 3;

/// What goes below a test on trial.
#[derive(Clone, Copy)]
enum Completion {
    Greedy,
    Present,
    BetterOfBoth,
}

impl Moves<'_> {
    pub fn improve(
        &self,
        current: CandidateTree,
        rows: &[u32],
        depth: usize,
        pass: Pass,
        mut random: Random,
    ) -> CandidateTree {
        if depth == 0 || current.leaf_errors <= self.price {
            return current;
        }
        let tallied = self.tally(rows);
        let trials = self.trials(&current, &tallied, rows, depth, pass, &mut random);
        let attempt = |&(test, completion): &(BinSetTest, Completion)| {
            self.reprune(&self.completed(test, completion, &current, &tallied, rows, depth), rows, true)
        };
        let mut candidates: Vec<_> = if rows.len() > ROWS_WORTH_SHARING {
            trials.par_iter().map(attempt).collect()
        } else {
            trials.iter().map(attempt).collect()
        };

        // A rough subtree seldom beats a polished one, so the best rival is polished before it is judged.
        let rivals = candidates.iter().filter(|candidate| {
            matches!(pass, Pass::Drawn) && candidate.test() != current.test() && candidate.leaves() > SMALL_RIVAL
        });
        if let Some(rival) = rivals.min_by_key(|candidate| candidate.cost(self.price)) {
            candidates.push(self.reprune(
                &self.improve_below(rival.clone(), rows, depth, RIVAL_PASS, &random),
                rows,
                true,
            ));
        }
        candidates.push(self.reprune(&current, rows, true));
        let best = candidates.into_iter().min_by_key(|candidate| candidate.cost(self.price)).unwrap_or(current);
        self.improve_below(best, rows, depth, pass, &random)
    }

    fn improve_below(
        &self,
        mut candidate: CandidateTree,
        rows: &[u32],
        depth: usize,
        pass: Pass,
        random: &Random,
    ) -> CandidateTree {
        let Some((test, [first, second])) = candidate.split.take().map(|split| *split) else { return candidate };
        let sides = self.divide(rows, test);
        let improve = |child, side: usize| self.improve(child, &sides[side], depth - 1, pass, random.fork(side));
        let children = if rows.len() > ROWS_WORTH_SHARING {
            rayon::join(|| improve(first, 0), || improve(second, 1))
        } else {
            (improve(first, 0), improve(second, 1))
        };
        candidate.split_if_cheaper(test, children.into(), self.price)
    }

    fn trials(
        &self,
        current: &CandidateTree,
        tallied: &NodeHistogram,
        rows: &[u32],
        depth: usize,
        pass: Pass,
        random: &mut Random,
    ) -> Vec<(BinSetTest, Completion)> {
        let ranked = self.ranked_tests(tallied);
        if ranked.is_empty() {
            return Vec::new();
        }
        let mut trials = Vec::<(BinSetTest, Completion)>::new();
        let count = if let Pass::Best(count) = pass { count } else { DRAWN_TESTS };
        for at in 0..count {
            let mut test = ranked[at % ranked.len()];
            let mut completion = Completion::Greedy;
            let mut wants_another = false;
            if let Pass::Drawn = pass {
                let draw = random.fraction();
                test = ranked[(draw * draw * ranked.len() as f64) as usize];
                wants_another = current.test() == Some(test) || random.below(RANDOM_TEST_ODDS) == 0;
                if (1..depth).contains(&current.height()) {
                    completion = [Completion::Greedy, Completion::Present, Completion::BetterOfBoth][random.below(3)];
                }
            }
            let is_taken = |test: BinSetTest| trials.iter().any(|trial| trial.0 == test);
            if wants_another || is_taken(test) {
                test = self.random_test(rows, test.feature, random);
            }
            if !is_taken(test) {
                trials.push((test, completion));
            }
        }
        trials
    }

    /// A test that no impurity would choose, for the search to escape by.
    fn random_test(&self, rows: &[u32], feature: usize, random: &mut Random) -> BinSetTest {
        let mut drawn = [(); 3].map(|()| usize::from(self.table.bins.row(rows[random.below(rows.len())])[feature]));
        let own = &self.features[feature];
        if own.is_nominal() {
            return BinSetTest { feature, bins: drawn[..2].iter().copied().collect() };
        }
        drawn.sort_unstable();
        BinSetTest { feature, bins: own.up_to(drawn[1].min(own.missing_bin().saturating_sub(2)), false) }
    }

    fn completed(
        &self,
        test: BinSetTest,
        completion: Completion,
        current: &CandidateTree,
        tallied: &NodeHistogram,
        rows: &[u32],
        depth: usize,
    ) -> CandidateTree {
        let children = match completion {
            Completion::Greedy => return self.complete(rows, tallied.clone(), test, depth),
            Completion::Present => [current.clone(), current.clone()],
            Completion::BetterOfBoth => self.divide(rows, test).map(|side| {
                let kept = self.reprune(current, &side, true);
                let fresh = self.greedy(&side, depth - 1);
                if kept.cost(self.price) <= fresh.cost(self.price) { kept } else { fresh }
            }),
        };
        CandidateTree { split: Some(Box::new((test, children))), ..*current }
    }
}

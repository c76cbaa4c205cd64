//! The ways to build and prune a candidate tree when each leaf has a price.

use super::candidate_tree::CandidateTree;
use super::problem::MOST_CLASSES;
use crate::learn::binned::{BinSetTest, BinnedFeature, ClassRows, ClassStatistics, Gini, Histogram, LANES, ScoredTest};

/// A side keeps its parent's layout of classes if it would need more than this share of the blocks anyway.
const MOST_OF_THE_BLOCKS: f64 = 0.75;

/// A node's histogram, and the class of each of its sums.
#[derive(Clone)]
pub(super) struct NodeHistogram {
    histogram: Histogram,
    classes: Vec<u16>,
}

#[derive(Clone, Copy)]
pub(super) struct Moves<'a> {
    pub table: &'a ClassRows,
    pub features: &'a [BinnedFeature],
    /// The classes that a leaf may answer.
    pub answers: usize,
    pub least_weight: i32,
    pub price: i64,
}

impl Moves<'_> {
    fn leaf(&self, totals: &[i32]) -> CandidateTree {
        let (class, &right) =
            totals[..self.answers].iter().enumerate().rev().max_by_key(|&(_, total)| total).expect("there is a class");
        CandidateTree { class: class as u16, leaf_errors: i64::from(totals.iter().sum::<i32>() - right), split: None }
    }

    /// A new leaf puts right at most one more class, so a split seldom pays unless a second class outweighs the price.
    fn may_pay(&self, totals: &[i32]) -> bool {
        totals.iter().filter(|&&total| i64::from(total) > self.price).count() > 1
            || self.leaf(totals).leaf_errors > self.price * 2
    }

    fn totals(&self, rows: &[u32]) -> Vec<i32> {
        let mut totals = vec![0; self.answers + 1];
        for &row in rows.iter() {
            totals[usize::from(self.table.classes[row as usize])] += self.table.weights[row as usize];
        }
        totals
    }

    fn weighs_under<'r>(&self, rows: impl Iterator<Item = &'r u32>, limit: i64) -> bool {
        let mut sums = rows.scan(0, |sum, &row| {
            *sum += i64::from(self.table.weights[row as usize]);
            Some(*sum)
        });
        sums.all(|sum| sum < limit)
    }

    pub fn divide(&self, rows: &[u32], test: BinSetTest) -> [Vec<u32>; 2] {
        let mut first = rows.to_vec();
        let mut second = Vec::new();
        let firsts = self.table.bins.partition(&mut first, &test, &mut second);
        first.truncate(firsts);
        second.truncate(rows.len() - firsts);
        [first, second]
    }

    fn tally_classes(&self, rows: &[u32], classes: Vec<u16>) -> NodeHistogram {
        let mut channel_of = [0; MOST_CLASSES + 1];
        for (channel, &class) in classes.iter().enumerate() {
            channel_of[usize::from(class)] = channel as u16;
        }
        let ClassRows { bins, classes: of_rows, weights } = self.table;
        let statistics =
            ClassStatistics { classes: of_rows, weights, channel_of: &channel_of, channels: classes.len() };
        NodeHistogram { histogram: Histogram::new(self.features, bins, rows, &statistics), classes }
    }

    pub fn tally(&self, rows: &[u32]) -> NodeHistogram {
        self.tally_classes(rows, present(&self.totals(rows)))
    }

    /// Each feature's best test, the best first.
    pub fn ranked_tests(&self, tallied: &NodeHistogram) -> Vec<BinSetTest> {
        let gini = Gini { least_weight: self.least_weight };
        let mut tests: Vec<_> = tallied.histogram.best_tests(self.features, &gini, |_| true).collect();
        tests.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        tests.into_iter().map(|scored| scored.test).collect()
    }

    /// The greedy tree of at most `depth` levels, pruned at the price.
    pub fn greedy(&self, rows: &[u32], depth: usize) -> CandidateTree {
        self.greedy_from(rows, &self.totals(rows), None, depth)
    }

    fn greedy_from(&self, rows: &[u32], totals: &[i32], tallied: Option<NodeHistogram>, depth: usize) -> CandidateTree {
        if depth == 0 || !self.may_pay(totals) {
            return self.leaf(totals);
        }
        let tallied = tallied.unwrap_or_else(|| self.tally_classes(rows, present(totals)));
        match ScoredTest::best(tallied.histogram.best_tests(
            self.features,
            &Gini { least_weight: self.least_weight },
            |_| true,
        )) {
            Some(scored) => self.complete(rows, tallied, scored.test, depth),
            None => self.leaf(totals),
        }
    }

    /// The test with a greedy tree on each side.
    pub fn complete(&self, rows: &[u32], mut tallied: NodeHistogram, test: BinSetTest, depth: usize) -> CandidateTree {
        let sides = self.divide(rows, test);
        let mut all = vec![0; self.answers + 1];
        for (&class, &total) in tallied.classes.iter().zip(tallied.histogram.totals.as_flattened()) {
            all[usize::from(class)] = total;
        }
        let smaller = usize::from(sides[1].len() < sides[0].len());
        let few = &sides[smaller];
        let many = &sides[1 - smaller];
        let of_few = self.totals(few);
        let of_many: Vec<_> = all.iter().zip(&of_few).map(|(all, few)| all - few).collect();
        // Subtracting pays while a side has many rows, and still has most of the classes.
        let suits = |totals: &[i32]| {
            let blocks = totals.iter().filter(|&&total| total > 0).count().div_ceil(LANES);
            blocks as f64 > MOST_OF_THE_BLOCKS * tallied.classes.len().div_ceil(LANES) as f64
        };
        let subtracts = depth > 1
            && self.may_pay(&of_many)
            && suits(&of_many)
            && 2 * many.len() * self.features.len() > tallied.histogram.size();
        let keeps_part = suits(&of_few);
        let mut few_tallied = None;
        let mut many_tallied = None;
        if subtracts {
            let part = self.tally_classes(few, tallied.classes.clone());
            tallied.histogram.subtract(&part.histogram);
            many_tallied = Some(tallied);
            if keeps_part {
                few_tallied = Some(part);
            }
        }
        let mut children = [
            self.greedy_from(few, &of_few, few_tallied, depth - 1),
            self.greedy_from(many, &of_many, many_tallied, depth - 1),
        ];
        children.swap(0, smaller);
        self.leaf(&all).split_if_cheaper(test, children, self.price)
    }

    /// Counts the candidate tree anew on `rows`, and drops what does not pay. With `refits`, each test is first
    /// replaced by the best one for the subtrees below it, as in TAO.
    pub fn reprune(&self, candidate: &CandidateTree, rows: &[u32], refits: bool) -> CandidateTree {
        let totals = self.totals(rows);
        let leaf = self.leaf(&totals);
        if leaf.leaf_errors <= self.price {
            return leaf;
        }
        let Some((test, children)) = candidate.split.as_deref() else { return leaf };
        let test = if refits { self.refit(*test, children, rows) } else { *test };
        let sides = self.divide(rows, test);
        if let Some(light) = sides.iter().position(|side| self.weighs_under(side.iter(), self.least_weight.into())) {
            return self.reprune(&children[1 - light], rows, refits);
        }
        let repruned = [0, 1].map(|side| self.reprune(&children[side], &sides[side], refits));
        // A branch that does not pay for itself gives way to the other.
        if let Some(side) = (0..2).find(|&side| repruned[side].split.is_none() && repruned[1 - side].split.is_some()) {
            let wrong = sides[side].iter().filter(|&&row| {
                repruned[1 - side].classify(self.table.bins.row(row)) != self.table.classes[row as usize]
            });
            if self.weighs_under(wrong, repruned[side].cost(self.price) + 1) {
                return self.reprune(&repruned[1 - side], rows, false);
            }
        }
        leaf.split_if_cheaper(test, repruned, self.price)
    }
}

fn present(totals: &[i32]) -> Vec<u16> {
    (0..totals.len() as u16).filter(|&class| totals[usize::from(class)] > 0).collect()
}

//! The ways to build and mend a sketch when each leaf has a price.

use super::bins::{BinTest, BinnedRows, MISSING_BIN};
use super::histogram::{Histogram, Shape};
use super::sketch::Sketch;

#[derive(Clone, Copy)]
pub(super) struct Moves<'a> {
    pub table: &'a BinnedRows,
    pub shape: &'a Shape<'a>,
    /// The shape of two classes: the rows that want the first branch, and those that want the second.
    pub wishes: &'a Shape<'a>,
    /// The classes that a leaf may answer.
    pub answers: usize,
    pub least_weight: i32,
    pub price: i64,
}

impl Moves<'_> {
    fn leaf(&self, totals: &[i32]) -> Sketch {
        let (class, &right) =
            totals[..self.answers].iter().enumerate().rev().max_by_key(|&(_, total)| total).expect("there is a class");
        Sketch { class: class as u8, leaf_errors: i64::from(totals.iter().sum::<i32>() - right), split: None }
    }

    /// A new leaf puts right at most one more class, so a split seldom pays unless a second class outweighs the price.
    fn may_pay(&self, totals: &[i32]) -> bool {
        totals.iter().filter(|&&total| i64::from(total) > self.price).count() > 1
            || self.leaf(totals).leaf_errors > self.price * 2
    }

    fn totals(&self, rows: &[u32]) -> Vec<i32> {
        let mut totals = vec![0; self.shape.classes];
        rows.iter()
            .for_each(|&row| totals[usize::from(self.table.classes[row as usize])] += self.table.weights[row as usize]);
        totals
    }

    fn weighs_under<'r>(&self, rows: impl Iterator<Item = &'r u32>, limit: i64) -> bool {
        let mut sums = rows.scan(0, |sum, &row| {
            *sum += i64::from(self.table.weights[row as usize]);
            Some(*sum)
        });
        sums.all(|sum| sum < limit)
    }

    pub fn divide(&self, rows: &[u32], test: BinTest) -> [Vec<u32>; 2] {
        let (mut first, mut second, mut firsts) = (vec![0; rows.len()], vec![0; rows.len()], 0);
        for (at, &row) in rows.iter().enumerate() {
            (first[firsts], second[at - firsts]) = (row, row);
            firsts += 1 - test.branch(self.table.row(row));
        }
        first.truncate(firsts);
        second.truncate(rows.len() - firsts);
        [first, second]
    }

    /// Each feature's best test, the best first.
    pub fn ranked_tests(&self, histogram: &Histogram) -> Vec<BinTest> {
        let mut scratch = Vec::new();
        let tests = (0..self.table.width)
            .filter_map(|feature| self.shape.best_test(histogram, feature, self.least_weight, &mut scratch));
        let mut tests: Vec<_> = tests.collect();
        tests.sort_by(|a, b| b.0.total_cmp(&a.0));
        tests.into_iter().map(|(_, test)| test).collect()
    }

    /// The greedy tree of at most `depth` levels, pruned at the price.
    pub fn greedy(&self, rows: &[u32], histogram: Histogram, depth: usize) -> Sketch {
        let test = (depth > 0 && self.may_pay(&histogram.totals))
            .then(|| self.ranked_tests(&histogram).first().copied())
            .flatten();
        match test {
            Some(test) => self.complete(rows, histogram, test, depth),
            None => self.leaf(&histogram.totals),
        }
    }

    /// The test with a greedy tree on each side.
    pub fn complete(&self, rows: &[u32], histogram: Histogram, test: BinTest, depth: usize) -> Sketch {
        let (leaf, sides) = (self.leaf(&histogram.totals), self.divide(rows, test));
        let first = self.totals(&sides[0]);
        let second = histogram.totals.iter().zip(&first).map(|(all, first)| all - first).collect();
        let totals = [first, second];
        if depth == 1 || !totals.iter().any(|totals| self.may_pay(totals)) {
            return leaf.split_if_cheaper(test, totals.map(|totals| self.leaf(&totals)), self.price);
        }
        let smaller = usize::from(sides[1].len() < sides[0].len());
        let part = self.shape.histogram(self.table, &sides[smaller]);
        let rest = histogram.without(&part);
        let mut children =
            [self.greedy(&sides[smaller], part, depth - 1), self.greedy(&sides[1 - smaller], rest, depth - 1)];
        children.swap(0, smaller);
        leaf.split_if_cheaper(test, children, self.price)
    }

    /// Counts the sketch anew on `rows`, and drops what does not pay. With `refits`, each test is first
    /// replaced by the best one for the subtrees below it, as in TAO.
    pub fn mend(&self, sketch: &Sketch, rows: &[u32], refits: bool) -> Sketch {
        let totals = self.totals(rows);
        let leaf = self.leaf(&totals);
        let Some((test, children)) = sketch.split.as_deref().filter(|_| leaf.leaf_errors > self.price) else {
            return leaf;
        };
        let test = if refits { self.refit(*test, children, rows) } else { *test };
        let sides = self.divide(rows, test);
        if let Some(light) = sides.iter().position(|side| self.weighs_under(side.iter(), self.least_weight.into())) {
            return self.mend(&children[1 - light], rows, refits);
        }
        let mended = [0, 1].map(|side| self.mend(&children[side], &sides[side], refits));
        // A branch that does not pay for itself gives way to the other.
        if let Some(side) = (0..2).find(|&side| mended[side].split.is_none() && mended[1 - side].split.is_some()) {
            let wrong = sides[side]
                .iter()
                .filter(|&&row| mended[1 - side].classify(self.table.row(row)) != self.table.classes[row as usize]);
            if self.weighs_under(wrong, mended[side].cost(self.price) + 1) {
                return self.mend(&mended[1 - side], rows, false);
            }
        }
        leaf.split_if_cheaper(test, mended, self.price)
    }

    /// The test that sends the most weight to a subtree that gets it right.
    fn refit(&self, current: BinTest, children: &[Sketch; 2], rows: &[u32]) -> BinTest {
        let (mut wishes, mut best) = (self.wishes.empty(), (0, current));
        let mut heavier = 0i64;
        for &row in rows {
            let (bins, class, weight) =
                (self.table.row(row), self.table.classes[row as usize], self.table.weights[row as usize]);
            let is_right = [children[0].classify(bins) == class, children[1].classify(bins) == class];
            heavier += i64::from(if current.branch(bins) == 0 { weight } else { -weight });
            if is_right[0] != is_right[1] {
                self.wishes.add(&mut wishes, bins, usize::from(is_right[1]), weight);
                best.0 += i32::from(current.branch(bins) == 0) * if is_right[0] { weight } else { -weight };
            }
        }
        let first_is_heavier = heavier >= 0;
        for (feature, shape) in self.wishes.features.iter().enumerate() {
            let (bins, missing) = self.wishes.bins(&wishes, feature);
            let leanings = bins.map(|wishes| wishes[0] - wishes[1]).enumerate();
            let mut sum = if first_is_heavier { missing[0] - missing[1] } else { 0 };
            if shape.is_nominal {
                let goes_first = |&(_, leaning): &(usize, i32)| leaning > 0 || (leaning == 0 && first_is_heavier);
                let set = leanings
                    .filter(goes_first)
                    .inspect(|(_, leaning)| sum += leaning)
                    .fold(0, |set, (bin, _)| set | 1 << bin);
                if sum > best.0 {
                    best = (sum, BinTest { feature, bins: set | u64::from(first_is_heavier) << MISSING_BIN });
                }
                continue;
            }
            for (bin, leaning) in leanings.take(shape.bin_count() - 1) {
                sum += leaning;
                if sum > best.0 {
                    best = (sum, BinTest::up_to(feature, bin, first_is_heavier));
                }
            }
        }
        best.1
    }
}

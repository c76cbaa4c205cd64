//! What a split must gain to pay for its bits. A test that the model already has costs fewer ("Trees on a Diet", 2026).

use std::collections::BTreeSet;

use super::booster::{BoostedTree, Booster};
use super::newton::{NodeSums, grow_tree};
use crate::learn::binned::{BinSetTest, Binned, BinnedFeature, NodeTest, ScoredTest, WideColumn, WideTest};

/// About what a split with its leaf takes when it is packed, and what a test or a feature adds when it is new.
/// These are round estimates, and the budget is checked against the true size.
const SPLIT_BITS: f32 = 13.0;
const NEW_TEST_BITS: f32 = 14.0;
const NEW_FEATURE_BITS: f32 = 12.0;

#[derive(Clone, Default)]
pub(super) struct SizePenalty {
    pub per_bit: f32,
    known: BTreeSet<BinSetTest>,
    known_wide: BTreeSet<WideTest>,
}

impl SizePenalty {
    fn known_of(&self, feature: usize) -> impl Iterator<Item = &BinSetTest> {
        self.known
            .range(BinSetTest { feature, bins: Default::default() }..)
            .take_while(move |test| test.feature == feature)
    }

    fn bits(&self, test: &BinSetTest) -> f32 {
        match self.known_of(test.feature).next() {
            None => SPLIT_BITS + NEW_TEST_BITS + NEW_FEATURE_BITS,
            Some(_) if self.known.contains(test) => SPLIT_BITS,
            Some(_) => SPLIT_BITS + NEW_TEST_BITS,
        }
    }

    /// A new set of categories takes a bit for each category of its column.
    fn wide_bits(&self, test: &WideTest, columns: &[WideColumn]) -> f32 {
        if self.known_wide.contains(test) {
            SPLIT_BITS
        } else {
            SPLIT_BITS + NEW_TEST_BITS + columns[test.column].category_count as f32
        }
    }

    /// Makes a test known, and returns what a split with it cost.
    pub fn buy(&mut self, test: &NodeTest, columns: &[WideColumn]) -> f32 {
        match test {
            NodeTest::Bins(test) => {
                let bits = self.bits(test);
                self.known.insert(*test);
                bits
            }
            NodeTest::Wide(test) => {
                let bits = self.wide_bits(test, columns);
                self.known_wide.insert(test.clone());
                bits
            }
        }
    }

    /// One round in which each split must pay. Nothing is left to chance: too few trees would average it out.
    pub fn round(&self, booster: &mut Booster) -> Vec<BoostedTree> {
        let binned = booster.binned;
        let features: Vec<_> = (0..binned.features.len()).collect();
        booster.round(|booster, _, buffers| {
            let choose = |node: &NodeSums| self.best_test(node, binned);
            (grow_tree(booster, booster.training.clone(), &features, buffers, choose), Vec::new())
        })
    }

    /// The test that has the most gain left after paying.
    fn best_test(&self, node: &NodeSums, binned: &Binned) -> Option<ScoredTest<NodeTest>> {
        if !node.may_split {
            return None;
        }
        let wide = &binned.rows.wide;
        let wide_test = ScoredTest::best((0..wide.len()).filter_map(|column| self.best_wide_test(node, wide, column)));
        ScoredTest::better_of(self.best_bin_test(node, &binned.features), wide_test)
    }

    fn best_bin_test(&self, node: &NodeSums, features: &[BinnedFeature]) -> Option<ScoredTest> {
        let known = node.histogram.given_tests(features, node.objective, |feature| self.known_of(feature).copied());
        let fresh = node.histogram.best_tests(features, node.objective, |_| true);
        let paid = |scored: ScoredTest| ScoredTest {
            gain: scored.gain - node.unit * self.per_bit * self.bits(&scored.test),
            ..scored
        };
        ScoredTest::best(known.chain(fresh).map(paid))
    }

    fn best_wide_test(&self, node: &NodeSums, columns: &[WideColumn], column: usize) -> Option<ScoredTest<WideTest>> {
        let sums = node.of_wide_column(column);
        let known = self.known_wide.iter().filter_map(|test| sums.judge(test, node.objective));
        let paid = |scored: ScoredTest<WideTest>| ScoredTest {
            gain: scored.gain - node.unit * self.per_bit * self.wide_bits(&scored.test, columns),
            ..scored
        };
        ScoredTest::best(known.chain(sums.best_test(node.objective)).map(paid))
    }
}

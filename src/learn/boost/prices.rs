//! What a split must gain to pay for its bits. A test that the model already has costs fewer ("Trees on a Diet", 2026).

use std::collections::BTreeSet;

use crate::learn::binned::{
    BinTest, Feature, Found, Gradients, Histogram, LabelSums, Lanes, NodeTest, WideColumn, WideTest,
};

/// About what a split with its leaf takes when it is packed, and what a test or a feature adds when it is new.
/// These are round estimates, and the budget is checked against the true size.
const SPLIT_BITS: f32 = 13.0;
const NEW_TEST_BITS: f32 = 14.0;
const NEW_FEATURE_BITS: f32 = 12.0;

#[derive(Clone, Default)]
pub(super) struct Prices {
    pub per_bit: f32,
    known: BTreeSet<BinTest>,
    known_wide: BTreeSet<WideTest>,
}

impl Prices {
    fn known_of(&self, feature: usize) -> impl Iterator<Item = &BinTest> {
        self.known
            .range(BinTest { feature, bins: Default::default() }..)
            .take_while(move |test| test.feature == feature)
    }

    fn bits(&self, test: &BinTest) -> f32 {
        match self.known_of(test.feature).next() {
            None => SPLIT_BITS + NEW_TEST_BITS + NEW_FEATURE_BITS,
            Some(_) if self.known.contains(test) => SPLIT_BITS,
            Some(_) => SPLIT_BITS + NEW_TEST_BITS,
        }
    }

    /// A new set of labels takes a bit for each label of its column.
    fn wide_bits(&self, test: &WideTest, columns: &[WideColumn]) -> f32 {
        if self.known_wide.contains(test) {
            SPLIT_BITS
        } else {
            SPLIT_BITS + NEW_TEST_BITS + columns[test.column].label_count as f32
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

    /// The test that has the most gain left after paying. `unit` is a gain of 1 in the histogram's scale.
    pub fn best(&self, histogram: &Histogram, features: &[Feature], objective: &Gradients, unit: f32) -> Option<Found> {
        let known = histogram.given_tests(features, objective, |feature| self.known_of(feature).copied());
        let paid = |found: Found| Found { gain: found.gain - unit * self.per_bit * self.bits(&found.test), ..found };
        Found::best(known.chain(histogram.best_tests(features, objective, |_| true)).map(paid))
    }

    /// The same for a wide column.
    pub fn best_wide(
        &self,
        sums: &LabelSums<[Lanes]>,
        columns: &[WideColumn],
        objective: &Gradients,
        unit: f32,
    ) -> Option<Found<WideTest>> {
        let known = self.known_wide.iter().filter_map(|test| sums.judge(test, objective));
        let paid = |found: Found<WideTest>| Found {
            gain: found.gain - unit * self.per_bit * self.wide_bits(&found.test, columns),
            ..found
        };
        Found::best(known.chain(sums.best_test(objective)).map(paid))
    }
}

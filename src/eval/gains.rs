//! The table that a student works out by hand: what each feature would gain at a node.

use crate::data::Table;
use crate::error::{Error, Result};
use crate::learn::{FeatureTest, Settings, best_tests};
use crate::math::Impurity;
use crate::model::{Counts, Test};

/// The impurity of some rows, and what the best test of each feature does to it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Gains {
    /// The weight of the rows.
    pub rows: f64,
    /// The entropy of their class, in bits.
    pub entropy: f64,
    /// The Gini impurity of their class.
    pub gini: f64,
    /// One entry for each feature, in the table's order.
    pub features: Vec<FeatureGain>,
    pub(crate) schema: std::sync::Arc<crate::data::Schema>,
    pub(crate) counts: Counts,
    pub(crate) is_weighted: bool,
}

/// The best test of one feature. Rows that miss its value are taken to gain nothing.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FeatureGain {
    /// The entropy that the test removes, with none of C4.5's corrections.
    pub gain: f64,
    /// The gain over the entropy of the branches' sizes.
    pub gain_ratio: f64,
    /// The mean Gini impurity of the branches.
    pub gini: f64,
    /// `None` where the feature has one value.
    pub(crate) test: Option<Test>,
}

impl Impurity {
    /// The impurity of some rows, times their weight.
    pub(crate) fn of_counts(self, counts: &Counts) -> f64 {
        self.of(counts.iter().map(|(_, count)| count))
    }
}

impl Gains {
    /// Of the given labelled rows. `settings` choose the kind of test and what makes one the best.
    pub(crate) fn of_rows(table: &Table, rows: &[u32], settings: &Settings) -> Result<Self> {
        if !table.schema.class.is_nominal() {
            return Err(Error::usage(format!("gains are about labels, and {} is a number", table.schema.class)));
        }
        let (counts, tests) = best_tests(table, rows, settings);
        let weight = counts.total();
        if weight == 0.0 {
            return Err(Error::data("no row is left to work on").help("loosen `--where`").in_file(&table.source));
        }
        let mean = |cost: f64| (cost / weight).max(0.0);
        let [entropy, gini] = [Impurity::Entropy, Impurity::Gini].map(|impurity| mean(impurity.of_counts(&counts)));

        let mut features = vec![FeatureGain { gain: 0.0, gain_ratio: 0.0, gini, test: None }; table.columns.len()];
        for FeatureTest { feature, test, branches: parts } in tests {
            let width = parts.len() - 1;
            let known = || counts.iter().map(|(class, count)| count - parts[width].of(class));
            let saved = |impurity: Impurity| {
                mean(impurity.of(known()) - parts[..width].iter().map(|part| impurity.of_counts(part)).sum::<f64>())
            };
            let gain = saved(Impurity::Entropy);
            let spread = Impurity::Entropy.of(parts.iter().map(Counts::total)) / weight;
            features[feature] = FeatureGain {
                gain,
                gain_ratio: if spread > 0.0 { gain / spread } else { 0.0 },
                gini: (gini - saved(Impurity::Gini)).max(0.0),
                test: Some(test),
            };
        }
        Ok(Self {
            rows: weight,
            entropy,
            gini,
            features,
            schema: table.schema.clone(),
            counts,
            is_weighted: table.weights.is_some(),
        })
    }
}

//! The table that a student works out by hand: what each feature would gain at a node.

use super::grow::branch_counts;
use super::split::{Choice, Splitter};
use super::{Impurity, Settings, sorted};
use crate::data::Table;
use crate::error::{Error, Result};
use crate::model::{Counts, Test};
use crate::options::{Algorithm, Criterion};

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

impl Gains {
    /// Of the given labelled rows. `settings` choose the kind of test and what makes one the best.
    pub(crate) fn of_rows(table: &Table, rows: &[u32], settings: &Settings) -> Result<Self> {
        if !table.schema.class.is_nominal() {
            return Err(Error::usage(format!("gains are about labels, and {} is a number", table.schema.class)));
        }
        let criterion = if settings.impurity == Impurity::Gini { Criterion::Gini } else { Criterion::Gain };
        let min_leaf = if settings.is_c45() { 1.0 } else { settings.min_leaf };
        let settings = Settings {
            algorithm: Algorithm::Id3,
            criterion,
            mdl: false,
            midpoints: true,
            learns_missing: false,
            min_leaf,
            ..settings.clone()
        };
        let (levels, whole) = sorted::sort(table);
        let sample = whole.keep(rows);
        let settings = settings.above_rounding_noise(sample.totals.iter().sum());
        let counts = sample.counts();
        let weight = counts.total();
        if weight == 0.0 {
            return Err(Error::data("no row is left to work on").help("loosen `--where`").in_file(&table.source));
        }
        let mean = |cost: f64| (cost / weight).max(0.0);
        let [entropy, gini] = [Impurity::Entropy, Impurity::Gini].map(|impurity| mean(impurity.of_counts(&counts)));

        let mut features = vec![FeatureGain { gain: 0.0, gain_ratio: 0.0, gini, test: None }; levels.len()];
        let splitter = Splitter::new(table, &levels, &settings);
        for candidate in splitter.candidates(&sample, &sample.lists) {
            let Choice { list, test, .. } = splitter.choice(&sample, candidate);
            let feature = list.feature as usize;
            let width = test.branch_count(table.schema.features[feature].category_count());
            // Rows that miss the value get a branch of their own here, the last.
            let branches: Vec<_> = sample
                .branches(&list, &levels[feature], &test)
                .into_iter()
                .map(|branch| branch.min(width as u32))
                .collect();
            let parts: Vec<_> =
                branch_counts(&sample, &branches, width + 1).into_iter().map(|(counts, _)| counts).collect();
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

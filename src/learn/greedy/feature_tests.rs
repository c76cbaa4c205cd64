//! The best test of every feature at one node, as a textbook would find it.

use super::GreedySettings;
use super::grow::branch_counts;
use super::settings::CategoricalTest;
use super::split::{Choice, Splitter};
use crate::data::Table;
use crate::learn::settings::Method;
use crate::learn::{Settings, sorted};
use crate::math::Impurity;
use crate::model::{Counts, Test};
use crate::options::{Algorithm, Criterion};

pub(crate) struct FeatureTest {
    pub feature: usize,
    pub test: Test,
    /// The classes of each branch's rows, and last those of the rows whose value is missing.
    pub branches: Vec<Counts>,
}

/// The learner's impurity and kind of categorical test, with none of C4.5's corrections.
fn textbook(settings: &Settings) -> GreedySettings {
    let impurity = settings.impurity();
    let categorical_test = match &settings.method {
        Method::Greedy(greedy) => greedy.categorical_test,
        Method::Compact(_) => CategoricalTest::TwoSets,
        _ => CategoricalTest::EachCategory,
    };
    GreedySettings {
        criterion: if impurity == Impurity::Gini { Criterion::Gini } else { Criterion::Gain },
        impurity,
        categorical_test,
        min_leaf: if settings.is_c45() { 1.0 } else { settings.size().min_leaf_or_one() },
        ..GreedySettings::defaults(Algorithm::Id3)
    }
}

/// The classes of the labelled `rows`, and the best test of each feature that can split them.
pub(crate) fn best_tests(table: &Table, rows: &[u32], settings: &Settings) -> (Counts, Vec<FeatureTest>) {
    let (levels, whole) = sorted::sort(table);
    let sample = whole.keep(rows);
    let counts = sample.counts();
    if counts.is_empty() {
        return (counts, Vec::new());
    }
    let settings = textbook(settings).above_rounding_noise(sample.totals.iter().sum());
    let splitter = Splitter::new(table, &levels, &settings);
    let mut tests = Vec::new();
    for candidate in splitter.candidates(&sample, &sample.lists) {
        let Choice { list, test, .. } = splitter.choice(&sample, candidate);
        let feature = list.feature as usize;
        let width = test.branch_count(table.schema.features[feature].category_count());
        let mut of_rows = sample.branches(&list, &levels[feature], &test);
        for branch in &mut of_rows {
            *branch = (*branch).min(width as u32);
        }
        let branches = branch_counts(&sample, &of_rows, width + 1).into_iter().map(|(counts, _)| counts).collect();
        tests.push(FeatureTest { feature, test, branches });
    }
    (counts, tests)
}

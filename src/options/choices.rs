//! The options that take one of a few words.

use serde::{Deserialize, Serialize};

use super::value::OptionValue;

macro_rules! choices {
    ($($(#[$meta:meta])* $Choice:ident { $($(#[$variant_meta:meta])* $Variant:ident = $word:literal,)* })*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        $(#[$meta])*
        #[non_exhaustive]
        pub enum $Choice {
            $($(#[$variant_meta])* #[serde(rename = $word)] $Variant,)*
        }

        impl $Choice {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$Variant),*];
        }

        impl std::fmt::Display for $Choice {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(Self::CHOICES[*self as usize])
            }
        }

        impl OptionValue for $Choice {
            const CHOICES: &'static [&'static str] = &[$($word),*];
            const EXPECTED: &'static str = "one of a few words";
            fn from_text(text: &str) -> Option<Self> {
                match text.to_ascii_lowercase().replace('_', "-").as_str() {
                    $($word => Some(Self::$Variant),)*
                    _ => None,
                }
            }
            fn to_text(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

choices! {
    /// The mark between a number's whole part and its fraction.
    DecimalMark {
        /// `1,234.5`
        Point = "point",
        /// `1.234,5`
        Comma = "comma",
    }

    /// A learner.
    #[derive(Default)]
    Algorithm {
        /// C4.5, with the trees of Weka's J48.
        #[default]
        C45 = "c45",
        /// Information gain, one branch per category, grown until pure.
        Id3 = "id3",
        /// Gini, two branches per test, cost-complexity pruning.
        Cart = "cart",
        /// Information gain among a few features drawn at each node.
        Random = "random",
        /// A search for the most accurate tree of a given size.
        Compact = "compact",
        /// A random forest: the mean of many trees, each on a bag of the rows.
        Forest = "forest",
        /// Gradient boosting: an ensemble of small trees, each of which corrects the ones before it.
        Boost = "boost",
    }

    /// How a node chooses among its possible tests.
    Criterion {
        /// The most information gained.
        Gain = "gain",
        /// The most gain for the information in the split itself, among tests of at least average gain.
        GainRatio = "gain-ratio",
        /// The largest fall in Gini impurity.
        Gini = "gini",
        /// Any feature, by chance: a baseline for teaching.
        Random = "random",
        /// The feature with the fewest distinct values: a baseline for teaching.
        FewestValues = "fewest-values",
        /// The feature with the most distinct values: a baseline for teaching.
        MostValues = "most-values",
    }

    /// How a node finds its test.
    #[derive(Default)]
    Search {
        /// Try every cut of every feature.
        #[default]
        Exact = "exact",
        /// Take the feature whose class means lie furthest apart, and evolve its threshold.
        Evolve = "evolve",
    }

    /// How a grown tree is cut back.
    Prune {
        /// Not at all.
        None = "none",
        /// By C4.5's pessimistic estimate of the errors.
        Error = "error",
        /// By the errors on rows that were held out.
        ReducedError = "reduced-error",
        /// By CART's trade of errors against leaves.
        CostComplexity = "cost-complexity",
    }

    /// The type of numeric features in a model and its code.
    #[derive(Default)]
    Number {
        /// 64-bit floating point.
        #[default]
        F64 = "f64",
        /// 32-bit floating point.
        F32 = "f32",
        /// 32-bit integers, each column scaled by a power of ten.
        I32 = "i32",
        /// 16-bit integers, each column scaled by a power of ten.
        I16 = "i16",
    }

    /// A language that treegen writes.
    #[derive(Default)]
    Lang {
        /// Rust, `no_std` and without `unsafe`.
        #[default]
        Rust = "rust",
        /// C99, which also compiles as C++.
        C = "c",
        /// Java 8.
        Java = "java",
        /// Python 3.10.
        Python = "python",
        /// An ES module with JSDoc types.
        JavaScript = "javascript",
        /// Go 1.19.
        Go = "go",
        /// One SQL query.
        Sql = "sql",
    }

    /// The databases that an SQL query is for.
    #[derive(Default)]
    Dialect {
        /// For SQLite, PostgreSQL and DuckDB.
        #[default]
        Standard = "standard",
        /// MySQL 8 and MariaDB 10.6, or later.
        Mysql = "mysql",
        /// BigQuery.
        Bigquery = "bigquery",
        /// SQL Server.
        Sqlserver = "sqlserver",
        /// Spark 3.5 or later.
        Spark = "spark",
    }

    /// What a test does when its feature is missing.
    #[derive(Default)]
    Missing {
        /// Follow every branch and weigh the answers, as C4.5 does.
        #[default]
        Blend = "blend",
        /// Follow the branch that most training rows took.
        Heaviest = "heaviest",
        /// Follow the branch that suited the training rows where it was missing. It is chosen when training.
        Learned = "learned",
    }

    /// The form of the generated `classify`.
    #[derive(Default)]
    Layout {
        /// Nested tests that read like the tree.
        #[default]
        If = "if",
        /// A table and a small loop.
        Table = "table",
        /// The fewest bytes: one string of bits, and no floating point. It is for Rust and C.
        Packed = "packed",
    }
}

/// The rows of a generated self-test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SelfTest {
    /// Rows that reach every leaf, both sides of every threshold and every missing case.
    All,
    /// A seeded sample of at most this many of them.
    Sample(u32),
}

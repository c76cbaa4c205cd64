//! What a CatBoost model holds, whichever of its two formats it was saved in.

use std::rc::Rc;

use crate::error::{Result, quoted};
use crate::import::draft::refusal;

#[derive(Default)]
pub(super) struct Saved {
    pub numbers: Vec<Feature>,
    pub categoricals: Vec<Feature>,
    /// Splits number these tests in one list: the borders, then the one-hot values, and then each statistic's borders.
    pub borders: Vec<Border>,
    pub one_hots: Vec<OneHot>,
    pub statistics: Vec<Statistic>,
    pub trees: Vec<SavedTree>,
    pub scale: f64,
    pub bias: Vec<f64>,
    /// The names of all columns' categories, which only JSON that was saved with a pool has.
    pub category_names: Vec<String>,
}

pub(super) struct Feature {
    /// By which tests name it. Numbers and categories count separately, and `drop_unused_features` leaves gaps.
    pub index: usize,
    /// Its place among the columns that the model was trained on.
    pub column: usize,
    pub name: String,
    pub nan_is_above: bool,
}

/// Whether a number is above the border, which is kept as its bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Border {
    pub feature: usize,
    pub bits: u32,
}

/// Whether a category has this hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct OneHot {
    pub feature: usize,
    pub hash: i32,
}

/// What a statistic depends on: some categorical features, and the outcomes of some tests.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Projection {
    pub categoricals: Vec<usize>,
    pub borders: Vec<Border>,
    pub one_hots: Vec<OneHot>,
}

/// What CatBoost calls a CTR: a number worked out from the training rows that share a row's projection.
pub(super) struct Statistic {
    pub projection: Projection,
    pub kind: StatisticKind,
    pub counts: Rc<CountTable>,
    pub target_border: usize,
    pub prior_numerator: f32,
    pub prior_denominator: f32,
    pub shift: f32,
    pub scale: f32,
    pub borders: Vec<f32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum StatisticKind {
    /// The share of the classes above the target border. A row of counts has one per class.
    ShareAbove,
    /// The share of one class.
    ShareOf,
    /// A row of counts is a sum and a number of rows.
    Mean,
    /// A row of counts is one number of rows.
    Frequency,
}

/// A row of counts per key of a projection.
#[derive(Default)]
pub(super) struct CountTable {
    pub rows: rustc_hash::FxHashMap<u64, usize>,
    pub counts: Vec<f64>,
    pub width: usize,
    /// For a frequency.
    pub denominator: f64,
}

pub(super) enum SavedTree {
    /// Split d gives bit d of a leaf's number.
    Symmetric { splits: Vec<usize>, values: Vec<f64>, covers: Vec<f64> },
    /// The root is first.
    Nested(Vec<SavedNode>),
}

pub(super) enum SavedNode {
    Split { test: usize, no: usize, yes: usize },
    Leaf { values: Vec<f64>, cover: Option<f64> },
}

/// An unused slot of a table has this key.
pub(super) const EMPTY_KEY: u64 = u64::MAX;

impl Border {
    pub fn new(feature: usize, border: f32) -> Self {
        Self { feature, bits: border.to_bits() }
    }
}

impl Projection {
    pub fn test_count(&self) -> usize {
        self.borders.len() + self.one_hots.len()
    }
}

impl StatisticKind {
    /// In the order of their numbers in the binary format.
    pub const NAMES: [&str; 6] =
        ["Borders", "Buckets", "BinarizedTargetMeanValue", "FloatTargetMeanValue", "Counter", "FeatureFreq"];

    pub fn named(name: &str) -> Result<Self> {
        Ok(match name {
            "Borders" => Self::ShareAbove,
            "Buckets" => Self::ShareOf,
            "BinarizedTargetMeanValue" | "FloatTargetMeanValue" => Self::Mean,
            "Counter" | "FeatureFreq" => Self::Frequency,
            _ => return Err(refusal(format!("CatBoost's statistic {}", quoted(name)), "update treegen")),
        })
    }
}

impl Statistic {
    /// How many of its borders the statistic is above, for the rows with this key. Each step is in 32 bits.
    pub fn bin(&self, key: u64) -> usize {
        let table = &self.counts;
        let counts = table.rows.get(&key).map_or(&[][..], |&row| &table.counts[row * table.width..][..table.width]);
        let count = |place: usize| counts.get(place).copied().unwrap_or(0.0);
        let (good, total) = match self.kind {
            StatisticKind::ShareAbove => (counts.iter().skip(self.target_border + 1).sum(), counts.iter().sum()),
            StatisticKind::ShareOf => (count(self.target_border), counts.iter().sum()),
            StatisticKind::Mean => (count(0), count(1)),
            StatisticKind::Frequency => (count(0), table.denominator),
        };
        let share = (good as f32 + self.prior_numerator) / (total as f32 + self.prior_denominator);
        let value = (share + self.shift) * self.scale;
        self.borders.iter().filter(|&&border| value > border).count()
    }
}

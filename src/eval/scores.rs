//! The scores of an evaluation. `docs/evaluating.md` defines each.

use serde::Serialize;

use super::performance::Merit;
use super::roc::area_under;
use super::{Ranking, StricterScore};

/// How well a model did on test rows. Rates are fractions, and rows count by their weight.
///
/// It prints as a report, and serialises to what `treegen eval --format json` prints.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Scores {
    /// How the test rows were chosen, in words.
    pub protocol: String,
    /// The name of the column that is predicted.
    pub target: String,
    /// The class's labels, in the order of every list here.
    pub labels: Vec<String>,
    /// The number of test rows that have a class.
    pub row_count: usize,
    /// Whether they have weights.
    pub is_weighted: bool,
    /// Their total weight: without weights, their number.
    pub rows: f64,
    /// The weight of those that got the right label.
    pub correct: f64,
    /// The share that got the right label.
    pub accuracy: f64,
    /// The accuracy of always answering the commonest label of the training rows or, if those are not known,
    /// of the test rows.
    pub baseline: f64,
    /// That label.
    pub constant_label: String,
    /// The mean of the labels' recalls, which a rare class counts in as much as a common one.
    pub mean_recall: f64,
    /// Cohen's kappa: agreement beyond chance.
    pub kappa: f64,
    /// The mean absolute error of the probabilities.
    pub mae: f64,
    /// Their root mean squared error.
    pub rmse: f64,
    /// `mae` over that of always answering the classes' training shares.
    pub rae: f64,
    /// `rmse` over that of always answering the classes' training shares.
    pub rrse: f64,
    /// How often the likeliest labels, taken until they sum to 0.95, include the right one.
    pub coverage: f64,
    /// The mean share of the labels that this takes.
    pub region_size: f64,
    /// A row for each actual label and a column for each predicted one.
    pub confusion: Vec<Vec<f64>>,
    /// The area under each label's ROC curve.
    pub roc_area: Vec<Option<f64>>,
    /// The scores of each label.
    pub classes: Vec<ClassScores>,
    /// Their means, weighted by each label's rows, over the labels for which they are defined.
    pub weighted: ClassScores,
    /// Reasons not to trust the model or its score, each with what to try.
    pub cautions: Vec<String>,
    /// Clearly lower scores from folds that keep similar rows together.
    pub stricter: Vec<StricterScore>,
    #[serde(skip)]
    pub(crate) merit: Merit,
    #[serde(skip)]
    pub(crate) classes_are_weighed: bool,
    #[serde(skip)]
    pub(crate) roc: Vec<Vec<[f64; 2]>>,
    /// For two labels that both have test rows.
    #[serde(skip)]
    pub(crate) ranking: Option<Ranking>,
}

/// One label against the rest. A score is `None` where it would divide by zero.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct ClassScores {
    /// The weight of its test rows.
    pub rows: f64,
    /// The share of its rows that got it.
    pub tp_rate: Option<f64>,
    /// The share of the other rows that got it.
    pub fp_rate: Option<f64>,
    /// The share of the rows that got it that have it.
    pub precision: Option<f64>,
    /// The same as `tp_rate`.
    pub recall: Option<f64>,
    /// The harmonic mean of precision and recall.
    pub f_measure: Option<f64>,
    /// The chance that one of its rows gets a higher probability for it than another row does.
    pub roc_area: Option<f64>,
}

fn share(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| (part / whole).max(0.0))
}

impl ClassScores {
    pub(super) fn new(right: f64, actual: f64, predicted: f64, rows: f64, roc: &[[f64; 2]]) -> Self {
        let recall = share(right, actual);
        let precision = share(right, predicted);
        Self {
            rows: actual,
            tp_rate: recall,
            fp_rate: share(predicted - right, rows - actual),
            precision,
            recall,
            f_measure: recall.and(precision).and(share(2.0 * right, actual + predicted)),
            roc_area: (!roc.is_empty()).then(|| area_under(roc)),
        }
    }

    pub(crate) fn in_order(&self) -> [Option<f64>; 6] {
        [self.tp_rate, self.fp_rate, self.precision, self.recall, self.f_measure, self.roc_area]
    }

    pub(super) fn mean(classes: &[Self], weights: &[f64]) -> Self {
        let [tp_rate, fp_rate, precision, recall, f_measure, roc_area] = std::array::from_fn(|score| {
            let defined =
                || classes.iter().zip(weights).filter_map(|(class, &weight)| Some((class.in_order()[score]?, weight)));
            share(defined().map(|(score, weight)| score * weight).sum(), defined().map(|(_, weight)| weight).sum())
        });
        Self { rows: weights.iter().sum(), tp_rate, fp_rate, precision, recall, f_measure, roc_area }
    }
}

impl Scores {
    /// The scores as one line of JSON, with `null` for what is undefined.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("scores are plain data") + "\n"
    }

    /// Writes the same, without holding it all in memory.
    pub fn write_json(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }
}

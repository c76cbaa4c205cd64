//! Scores as text.

use std::fmt;

use super::words::{columns, figure, fixed, hundredths};
use crate::error::{counted, printable, quoted};
use crate::eval::{ClassScores, Scores, ValueScores};

/// A wider confusion matrix is nearly all zeros, and is written as a list.
const MOST_LABELS_IN_MATRIX: usize = 100;

pub(super) const CLASS_HEADINGS: [&str; 6] = ["TP rate", "FP rate", "Precision", "Recall", "F-measure", "ROC area"];

fn percent(share: f64) -> String {
    if share.is_finite() { fixed(100.0 * share, 4) + "%" } else { "?".to_owned() }
}

pub(super) fn overall_of_values(scores: &ValueScores) -> Vec<(&'static str, String)> {
    vec![
        ("Rows", scores.row_count.to_string()),
        ("Root mean squared error", figure(scores.rmse)),
        ("The same for a constant answer", figure(scores.baseline)),
        ("Mean absolute error", figure(scores.mae)),
        ("R²", if scores.r2.is_finite() { fixed(scores.r2, 4) } else { "?".to_owned() }),
        ("Relative absolute error", percent(scores.rae)),
        ("Root relative squared error", percent(scores.rrse)),
    ]
}

fn write_overall(
    f: &mut fmt::Formatter<'_>,
    target: &str,
    protocol: &str,
    overall: Vec<(&str, String)>,
) -> fmt::Result {
    let rows: Vec<_> = overall.into_iter().map(|(name, figure)| vec![name.to_owned(), figure]).collect();
    write!(f, "Scores for {} from {protocol}\n\n{}", quoted(target), columns(&rows, |column| column == 0))
}

impl fmt::Display for ValueScores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_overall(f, &self.target, &self.protocol, overall_of_values(self))
    }
}

/// Each overall score's name and figure.
pub(super) fn overall(scores: &Scores) -> Vec<(&'static str, String)> {
    vec![
        (
            "Correct",
            match (hundredths(scores.correct), hundredths(scores.rows)) {
                (correct, all) if scores.is_weighted => {
                    format!("weight {correct} of {all}, in {}", counted(scores.row_count, "row"))
                }
                (correct, all) => format!("{correct} of {all}"),
            },
        ),
        ("Accuracy", percent(scores.accuracy)),
        ("Accuracy of a constant answer", percent(scores.baseline)),
        ("Kappa", fixed(scores.kappa, 4)),
        ("Mean absolute error", fixed(scores.mae, 4)),
        ("Root mean squared error", fixed(scores.rmse, 4)),
        ("Relative absolute error", percent(scores.rae)),
        ("Root relative squared error", percent(scores.rrse)),
        ("Coverage at 0.95", percent(scores.coverage)),
        ("Region size at 0.95", percent(scores.region_size)),
    ]
}

/// A row for each label and one for their mean: the name, then the figures under `CLASS_HEADINGS`.
pub(super) fn by_class(scores: &Scores) -> Vec<Vec<String>> {
    let row = |(name, class): (String, &ClassScores)| {
        [name]
            .into_iter()
            .chain(class.in_order().map(|score| score.map_or("?".to_owned(), |score| fixed(score, 3))))
            .collect()
    };
    let classes = scores.labels.iter().map(|label| printable(label)).zip(&scores.classes);
    classes.chain([("Weighted mean".to_owned(), &scores.weighted)]).map(row).collect()
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_overall(f, &self.target, &self.protocol, overall(self))?;
        writeln!(f)?;

        let mut classes = by_class(self);
        classes.insert(0, ["Class"].into_iter().chain(CLASS_HEADINGS).map(str::to_owned).collect());
        writeln!(f, "{}", columns(&classes, |column| column == 0))?;

        let unit = if self.is_weighted { "Weight" } else { "Rows" };
        if self.labels.len() > MOST_LABELS_IN_MATRIX {
            let mut list = vec![["Actual", "Predicted", unit].map(str::to_owned).to_vec()];
            for (row, actual) in self.confusion.iter().zip(&self.labels) {
                let cells = row.iter().zip(&self.labels).filter(|&(&count, _)| count > 0.0);
                list.extend(cells.map(|(&count, predicted)| {
                    vec![printable(actual), printable(predicted), hundredths(count).to_string()]
                }));
            }
            return write!(f, "Confusion matrix, without its zeros\n{}", columns(&list, |column| column < 2));
        }
        let mut matrix = vec![(1..=self.labels.len()).map(|number| format!("#{number}")).collect::<Vec<_>>()];
        for (index, (row, label)) in self.confusion.iter().zip(&self.labels).enumerate() {
            let name = format!("#{} {}", index + 1, printable(label));
            matrix.push(row.iter().map(|&count| hundredths(count).to_string()).chain([name]).collect());
        }
        write!(
            f,
            "Confusion matrix{}: one row per actual class, one column per predicted class\n{}",
            if self.is_weighted { ", by weight" } else { "" },
            columns(&matrix, |column| column == self.labels.len())
        )
    }
}

//! Scores as text.

use std::fmt;

use super::words::{columns, fixed, hundredths};
use crate::error::printable;
use crate::eval::{ClassScores, Scores};

pub(super) const CLASS_HEADINGS: [&str; 6] = ["TP rate", "FP rate", "Precision", "Recall", "F-measure", "ROC area"];

/// Each overall score's name and figure.
pub(super) fn overall(scores: &Scores) -> Vec<(&'static str, String)> {
    let percent = |share: f64| if share.is_finite() { fixed(100.0 * share, 4) + "%" } else { "?".to_owned() };
    vec![
        ("Correct", format!("{} of {}", hundredths(scores.correct), hundredths(scores.rows))),
        ("Accuracy", percent(scores.accuracy)),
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
        let overall: Vec<_> = overall(self).into_iter().map(|(name, figure)| vec![name.to_owned(), figure]).collect();
        writeln!(f, "Scores from {}\n\n{}", self.protocol, columns(&overall, |column| column == 0))?;

        let mut classes = by_class(self);
        classes.insert(0, ["Class"].into_iter().chain(CLASS_HEADINGS).map(str::to_owned).collect());
        writeln!(f, "{}", columns(&classes, |column| column == 0))?;

        let mut matrix = vec![(1..=self.labels.len()).map(|number| format!("#{number}")).collect::<Vec<_>>()];
        for (index, (row, label)) in self.confusion.iter().zip(&self.labels).enumerate() {
            let name = format!("#{} {}", index + 1, printable(label));
            matrix.push(row.iter().map(|&count| hundredths(count).to_string()).chain([name]).collect());
        }
        write!(
            f,
            "Confusion matrix: a row for each actual class, a column for each predicted one\n{}",
            columns(&matrix, |column| column == self.labels.len())
        )
    }
}

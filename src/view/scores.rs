//! Scores as text.

use std::fmt;

use super::words::{columns, figure, fixed, hundredths};
use crate::describe::words::rounded;
use crate::error::{self, counted, printable, quoted};
use crate::eval::{ClassScores, Performance, Scores, StricterScore, ValueScores};

/// A wider confusion matrix is nearly all zeros, and is written as a list.
const MOST_LABELS_IN_MATRIX: usize = 100;

pub(super) const CLASS_HEADINGS: [&str; 6] = ["TP rate", "FP rate", "Precision", "Recall", "F-measure", "ROC area"];

fn percent(share: f64) -> String {
    if share.is_finite() { fixed(100.0 * share, 4) + "%" } else { "?".to_owned() }
}

/// Some of the test rows' weight. Weights that are small shares would vanish in two decimals.
fn weight(amount: f64, scores: &Scores) -> String {
    if scores.rows < scores.row_count as f64 / 10.0 { rounded(amount, 4) } else { hundredths(amount).to_string() }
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

/// The score beside that of a constant answer, and beside any stricter one.
pub(super) fn verdict(performance: &Performance) -> String {
    let beside = |stricter: &[StricterScore]| -> String {
        let how =
            |score: &StricterScore| if score.kind == "in-order" { "in the file's order" } else { "without copies" };
        stricter.iter().map(|score| format!(", but {} when tested {}", score.figure(), how(score))).collect()
    };
    match performance {
        Performance::Labels(scores) => {
            let accuracy = error::percent(scores.accuracy);
            let baseline = error::percent(scores.baseline);
            let stricter = beside(&scores.stricter);
            let constant = quoted(&scores.constant_label);
            let present = scores.classes.iter().filter(|class| class.rows > 0.0).count();
            let recall = error::percent(scores.mean_recall);
            let chance = error::percent(1.0 / present as f64);
            format!(
                "The model is right for {accuracy} of the test rows{stricter}. Always answering {constant} is right for \
                 {baseline}. Averaged over the classes, it finds {recall} of their rows (the mean recall), and a \
                 constant answer finds {chance}."
            )
        }
        Performance::Values(scores) => format!(
            "The model's typical error (the root mean square) is {}{}. Always answering the mean has an error of {}.",
            figure(scores.rmse),
            beside(&scores.stricter),
            figure(scores.baseline)
        ),
    }
}

pub(super) const PLAIN_HEADINGS: [&str; 4] = ["Class", "Rows", "Recall", "Precision"];

/// A row for each label that has test rows or was given, under `PLAIN_HEADINGS`.
/// Each row of cells comes after its recall.
pub(super) fn plainly_by_class(scores: &Scores) -> Vec<(Option<f64>, Vec<String>)> {
    let row = |(label, class): (&String, &ClassScores)| {
        let recall = class.recall.map(error::percent);
        let precision = class.precision.map(error::percent);
        let rows = weight(class.rows, scores);
        (
            class.recall,
            vec![
                printable(label),
                rows,
                recall.unwrap_or("-".to_owned()),
                precision.unwrap_or("never given".to_owned()),
            ],
        )
    };
    let classes = scores.labels.iter().zip(&scores.classes);
    classes.filter(|(_, class)| class.rows > 0.0 || class.precision.is_some()).map(row).collect()
}

fn with_headings(headings: impl IntoIterator<Item = &'static str>, mut rows: Vec<Vec<String>>) -> String {
    rows.insert(0, headings.into_iter().map(str::to_owned).collect());
    columns(&rows, |column| column == 0)
}

impl fmt::Display for Performance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (target, protocol, overall) = match self {
            Self::Labels(scores) => (&scores.target, &scores.protocol, overall(scores)),
            Self::Values(scores) => (&scores.target, &scores.protocol, overall_of_values(scores)),
        };
        let layout =
            textwrap::Options::new(100).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
        writeln!(f, "Scores for {} from {protocol}\n\n{}\n", quoted(target), textwrap::fill(&verdict(self), &layout))?;
        if let Self::Labels(scores) = self {
            writeln!(
                f,
                "{}",
                with_headings(PLAIN_HEADINGS, plainly_by_class(scores).into_iter().map(|(_, cells)| cells).collect())
            )?;
        }
        for caution in self.cautions() {
            writeln!(f, "{}\n", textwrap::fill(&format!("Caution: {caution}."), &layout))?;
        }
        let rows: Vec<_> = overall.into_iter().map(|(name, figure)| vec![name.to_owned(), figure]).collect();
        f.write_str(&columns(&rows, |column| column == 0))?;
        let Self::Labels(scores) = self else { return Ok(()) };
        writeln!(f, "\n{}", with_headings(["Class"].into_iter().chain(CLASS_HEADINGS), by_class(scores)))?;
        scores.write_confusion(f)
    }
}

impl fmt::Display for ValueScores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Performance::Values(self.clone().into()).fmt(f)
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Performance::Labels(self.clone().into()).fmt(f)
    }
}

/// Each overall score's name and figure.
pub(super) fn overall(scores: &Scores) -> Vec<(&'static str, String)> {
    vec![
        (
            "Correct",
            match (weight(scores.correct, scores), weight(scores.rows, scores)) {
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

impl Scores {
    fn write_confusion(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if self.is_weighted { "Weight" } else { "Rows" };
        if self.labels.len() > MOST_LABELS_IN_MATRIX {
            let mut list = vec![["Actual", "Predicted", unit].map(str::to_owned).to_vec()];
            for (row, actual) in self.confusion.iter().zip(&self.labels) {
                let cells = row.iter().zip(&self.labels).filter(|&(&count, _)| count > 0.0);
                list.extend(
                    cells.map(|(&count, predicted)| vec![printable(actual), printable(predicted), weight(count, self)]),
                );
            }
            return write!(f, "Confusion matrix, without its zeros\n{}", columns(&list, |column| column < 2));
        }
        let mut matrix = vec![(1..=self.labels.len()).map(|number| format!("#{number}")).collect::<Vec<_>>()];
        for (index, (row, label)) in self.confusion.iter().zip(&self.labels).enumerate() {
            let name = format!("#{} {}", index + 1, printable(label));
            matrix.push(row.iter().map(|&count| weight(count, self)).chain([name]).collect());
        }
        write!(
            f,
            "Confusion matrix{}: one row per actual class, one column per predicted class\n{}",
            if self.is_weighted { ", by weight" } else { "" },
            columns(&matrix, |column| column == self.labels.len())
        )
    }
}

//! A model that never gives some label, that does not beat a constant answer, or that cannot become source code.

use super::performance::Merit;
use super::{Performance, Scores};
use crate::data::{Table, limits};
use crate::describe::words::{rounded, start_of_threshold_flag};
use crate::error::{counted, listed, percent, printable, quoted, shell_word};
use crate::model::{Answer, Model};

/// A note is not worth more walks down a tree than this, on top of one per row.
const MOST_WALKS: usize = 1_000_000;
/// Scores that differ by less than this differ only by rounding.
const SCORE_NOISE: f64 = 1e-9;
/// A regression model clearly beats the mean if it has less than this share of its error.
const CLEARLY_LOWER_ERROR: f64 = 0.99;

/// With a ROC area of this or more, a model tells two labels apart, whatever its accuracy.
const USEFUL_ROC_AREA: f64 = 0.6;
/// With a mean recall of this or more, it also gives both where they are due.
const USEFUL_MEAN_RECALL: f64 = 0.6;

/// What decides which advice a model can take.
#[derive(Clone, Copy)]
pub(super) struct ModelKind {
    pub is_ensemble: bool,
    pub is_learned: bool,
    pub has_threshold: bool,
}

impl ModelKind {
    pub fn of(model: &Model) -> Self {
        Self {
            is_ensemble: model.is_ensemble(),
            is_learned: model.origin.rows > 0,
            has_threshold: model.threshold().is_some(),
        }
    }
}

/// The flag that sets a label's threshold to its share of the rows.
fn threshold_flag(label: &str, share: f64) -> String {
    format!("`{}{}`", start_of_threshold_flag(label), rounded(share, 2))
}

fn never_given(labels: &[String], missed: &[usize], totals: &[f64], remedies: Remedies) -> Option<String> {
    let first = &labels[*missed.first()?];
    let share = missed.iter().map(|&label| totals[label]).sum::<f64>() / totals.iter().sum::<f64>();
    let weight = printable(&shell_word(&format!("{first}=10")));
    let threshold = threshold_flag(first, share);
    let advice = match remedies {
        Remedies { has_threshold: true, .. } => {
            "choose another `--threshold`, for which `treegen report` has a slider".to_owned()
        }
        Remedies { is_weighed: true, .. } => {
            "allow more leaves, raise its `--class-weight`, or add rows of it".to_owned()
        }
        Remedies { may_threshold: true, .. } => format!("if that matters, try {threshold} or `--balance`"),
        Remedies { may_weigh: true, .. } => format!("if that matters, try `--balance` or `--class-weight {weight}`"),
        _ => "if that matters, train it with more weight on such rows".to_owned(),
    };
    let missed = listed(missed.iter().map(|&label| &labels[label]));
    Some(format!("the model never gives {missed} ({} of the rows); {advice}", percent(share)))
}

#[derive(Clone, Copy)]
struct Remedies {
    has_threshold: bool,
    /// Whether the classes already have weights.
    is_weighed: bool,
    may_weigh: bool,
    /// It helps only a model of two labels whose probabilities differ between rows.
    may_threshold: bool,
}

fn no_better(constant: &str, is_ensemble: bool) -> String {
    let advice = if is_ensemble {
        "check `--target`, or add columns that bear on it"
    } else {
        "check `--target`, add columns that bear on it, or try `--algorithm boost`"
    };
    format!("the model does not clearly beat always answering {constant}; {advice}")
}

fn of_scores(scores: &Scores, kind: ModelKind) -> Vec<String> {
    let totals: Vec<_> = scores.classes.iter().map(|class| class.rows).collect();
    let is_missed = |&label: &usize| totals[label] > 0.0 && scores.classes[label].precision.is_none();
    let missed: Vec<_> = (0..totals.len()).filter(is_missed).collect();
    let Merit { score, constant, noise } = scores.merit;
    let beats_constant = score - noise > constant + SCORE_NOISE || constant >= 1.0;
    let remedies = Remedies {
        has_threshold: kind.has_threshold,
        is_weighed: scores.classes_are_weighed,
        may_weigh: kind.is_learned,
        may_threshold: false,
    };
    let mut notes = Vec::from_iter(never_given(&scores.labels, &missed, &totals, remedies));

    let rarer = scores.ranking.as_ref().map(|ranking| ranking.label);
    if let Some((label, area)) = rarer.and_then(|label| Some((label, scores.roc_area[label]?)))
        && area >= USEFUL_ROC_AREA
        && !scores.classes_are_weighed
        && !beats_constant
    {
        let recall = scores.classes[label].recall.unwrap_or_default();
        // Whoever chose a threshold has traded accuracy away on purpose.
        if scores.mean_recall >= USEFUL_MEAN_RECALL || recall >= USEFUL_MEAN_RECALL || kind.has_threshold {
            return notes;
        }
        let name = &scores.labels[label];
        let found = if recall == 0.0 { "none".to_owned() } else { format!("only {}", percent(recall)) };
        return vec![format!(
            "the model ranks the rows of {} well (ROC area {area:.2}), but finds {found} of them; try {}{}",
            quoted(name),
            threshold_flag(name, totals[label] / scores.rows),
            if kind.is_learned { ", or train with `--balance`" } else { "" }
        )];
    }
    if !beats_constant && (notes.is_empty() || !kind.has_threshold) {
        let answer =
            if scores.classes_are_weighed { "the same label".to_owned() } else { quoted(&scores.constant_label) };
        notes.push(no_better(&answer, kind.is_ensemble));
    }
    notes
}

/// What test rows show.
pub(super) fn on_test_rows(performance: &Performance, kind: ModelKind) -> Vec<String> {
    match performance {
        Performance::Labels(scores) => of_scores(scores, kind),
        Performance::Values(scores)
            if scores.rmse >= scores.baseline * CLEARLY_LOWER_ERROR && scores.baseline > 0.0 =>
        {
            vec![no_better("the mean", kind.is_ensemble)]
        }
        Performance::Values(_) => Vec::new(),
    }
}

pub(crate) fn of_size(model: &Model) -> Option<String> {
    let nodes = model.stored_node_count();
    let most = limits::NODES_IN_CODE.most;
    if !model.is_ensemble() || nodes <= most {
        return None;
    }
    let nodes = counted(nodes, "node");
    let most = counted(most, "node");
    Some(format!(
        "the model has {nodes}, and source code takes at most {most}; for that, lower `--trees` or `--max-leaves`"
    ))
}

/// What shows even on the training rows.
pub(crate) fn on_training_rows(model: &Model, table: &Table) -> Vec<String> {
    let is_ensemble = model.is_ensemble();
    if model.predicts_value() {
        let has_split = model.splits().next().is_some();
        return if has_split { Vec::new() } else { vec![no_better("the mean", is_ensemble)] };
    }
    let totals = table.class_totals();
    let weights = &model.origin.class_weights;
    let mut is_given: Vec<_> = totals.iter().map(|&total| total == 0.0).collect();
    let mut right = totals.clone();
    if let Some(counts) = model.class_counts() {
        right.fill(0.0);
        for (id, leaf) in model.trees()[0].leaves() {
            let label = model.leaf_answer(leaf).number() as usize;
            is_given[label] = true;
            right[label] += counts[id].of(label);
        }
        // Pruning may have kept rows from the tree.
        let grown = (0..totals.len()).map(|label| counts[0].of(label));
        for ((right, all), grown) in right.iter_mut().zip(&totals).zip(grown) {
            *right *= all / grown.max(f64::MIN_POSITIVE);
        }
    } else {
        // The first rows of each label nearly always settle it.
        let mut walks = 0;
        for row in 0..table.row_count() {
            if table.class(row).is_some_and(|class| !is_given[class])
                && let Answer::Label(label) = model.answer(&|feature| table.columns[feature].get(row))
            {
                is_given[label] = true;
                walks += model.trees().len();
            }
            if walks > MOST_WALKS + table.row_count() {
                return Vec::new();
            }
        }
    }
    let missed: Vec<_> = (0..totals.len()).filter(|&label| !is_given[label]).collect();
    let present = totals.iter().filter(|&&total| total > 0.0).count();
    let merit = Merit::of_labels(&totals, &right, weights, table.row_count());
    let loses = present > 1 && (merit.score <= merit.constant + SCORE_NOISE || missed.len() + 1 == present);
    // Its splits may still rank the rows well, which only test rows can tell.
    let may_threshold = totals.len() == 2 && weights.is_empty() && model.splits().next().is_some();
    let remedies = Remedies {
        has_threshold: model.threshold().is_some(),
        is_weighed: !weights.is_empty(),
        may_weigh: true,
        may_threshold,
    };
    let mut notes = Vec::from_iter(never_given(model.schema.labels(), &missed, &totals, remedies));
    if loses && !may_threshold {
        notes.push(no_better("the same label", is_ensemble));
    }
    notes
}

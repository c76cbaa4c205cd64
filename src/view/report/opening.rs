//! The first words of a report, for someone who has to decide whether to trust the model.

use super::name;
use crate::describe::{Entry, Outline, rules};
use crate::error::{counted, listed, percent};
use crate::eval::{ShuffleImportance, SmallerTree};
use crate::model::Model;
use crate::view::words;

const MOST_RULES: usize = 4;
const LONGEST_RULE: usize = 1000;
const MOST_LEFT_OUT: usize = 40;
const MOST_FEATURES: usize = 3;

/// What is predicted, from what.
pub(super) fn subject(model: &Model, importance: &Option<ShuffleImportance>) -> String {
    let schema = &model.schema;
    let rows = model.origin.rows;
    let outcomes = match schema.labels() {
        [] => "a number".to_owned(),
        [first, second] => format!("{} or {}", listed([first]), listed([second])),
        labels if labels.len() <= 6 => format!("one of {}", listed(labels)),
        labels => format!("one of {}", counted(labels.len(), "label")),
    };
    let kind = match model.only_tree() {
        Some(_) => format!("a tree with {}", counted(model.leaf_count(), "leaf")),
        None => format!("an ensemble of {}", counted(model.trees().len(), "tree")),
    };
    let learned = if rows > 0 { format!(", learned from {}", counted(rows, "row")) } else { String::new() };
    let tested = model.tested_features();
    let features = counted(schema.features.len(), "column");
    let column = |feature: usize| &schema.features[feature].name;
    let falls = importance.iter().flat_map(|importance| &importance.falls).filter(|(_, fall)| *fall > 0.0);
    let leading: Vec<_> = falls.take(MOST_FEATURES).map(|&(feature, _)| column(feature)).collect();
    let uses = match tested.len() {
        0 => format!("It looks at none of the {features}"),
        1..=MOST_FEATURES => format!("Of the {features}, it looks only at {}", listed(tested.into_iter().map(column))),
        count if leading.is_empty() => format!("It looks at {count} of the {features}"),
        count => format!("It looks at {count} of the {features}, above all {}", listed(leading)),
    };
    format!("This model predicts {}: {outcomes}. It is {kind}{learned}. {uses}.", schema.class)
}

/// The rules that the most rows bear out, each label's best one first, each with its evidence.
pub(super) fn main_rules(outline: &Outline) -> Vec<(String, String)> {
    let weights = outline.tree.covers_or_even_shares();
    let support = |leaf: &Entry| match outline.counts(leaf).zip(outline.label(leaf)) {
        Some((counts, label)) => counts.of(label),
        None => weights[leaf.node],
    };
    let mut leaves: Vec<_> = outline.entries.iter().filter(|entry| entry.children.is_empty()).collect();
    leaves.sort_by(|a, b| support(b).total_cmp(&support(a)));
    let mut seen = rustc_hash::FxHashSet::default();
    let (firsts, others): (Vec<_>, Vec<_>) = leaves.into_iter().partition(|leaf| seen.insert(outline.label(leaf)));
    let line = |leaf: &Entry| {
        let evidence = outline.counts(leaf).zip(outline.label(leaf)).map(|(counts, label)| {
            let rows =
                words::amount(Some(counts.of(label).round()), counts.total().round(), outline.model.origin.is_weighted);
            format!("Right for {rows} in training.")
        });
        let mean = || outline.total(leaf).map(|_| format!("The mean of {} in training.", outline.rows(leaf)));
        (
            words::shortened(&words::sentence(&rules::rule(outline, leaf)), LONGEST_RULE),
            evidence.or_else(mean).unwrap_or_default(),
        )
    };
    firsts.into_iter().chain(others).filter(|leaf| support(leaf) > 0.0).take(MOST_RULES).map(line).collect()
}

pub(super) fn smaller_tree(model: &Model, tree: &SmallerTree) -> String {
    let score = if model.origin.class_weights.is_empty() {
        format!("it is right for {} of the rows", percent(tree.accuracy))
    } else {
        format!("its mean recall is {}, and its accuracy {}", percent(tree.mean_recall), percent(tree.accuracy))
    };
    let few = counted(tree.leaves, "leaf");
    let many = counted(model.leaf_count(), "leaf");
    format!("A tree with only {few} is no worse than these {many}: {score}. This command makes it:")
}

pub(super) fn left_out(model: &Model) -> Option<String> {
    let names: Vec<_> =
        model.schema.left_out.iter().take(MOST_LEFT_OUT).map(|column| format!("`{}`", name(&column.name))).collect();
    let more = if model.schema.left_out.len() > MOST_LEFT_OUT { ", and more" } else { "" };
    (!names.is_empty()).then(|| format!("Columns left out: {}{more}.", names.join(", ")))
}

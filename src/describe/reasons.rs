//! Why a row got its answer.

use super::means::{MeanScores, node_means};
use super::{Outline, rules, words};
use crate::error::printable;
use crate::model::{Model, Tree};

/// C promises strings of 4,095 bytes.
const LONGEST_RULE: usize = 4000;
const MOST_FEATURES: usize = 3;

/// For each node of a model's only tree, what to tell a row that stops there: a leaf's rule, or that a test blends.
pub(crate) fn explanations(model: &Model, tree: &Tree) -> Vec<String> {
    let outline = Outline::new(model, tree, false);
    let mut texts = vec![String::new(); tree.len()];
    for entry in &outline.entries {
        let mut text = match outline.split(entry) {
            Some(split) => format!("{} is missing, so the branches of its test were blended", outline.feature(split)),
            None => rules::rule(&outline, entry),
        };
        if let Some(end) = (LONGEST_RULE..text.len()).find(|&end| text.is_char_boundary(end)) {
            text.replace_range(end.., "...");
        }
        texts[entry.node] = text;
    }
    texts
}

pub(crate) enum Reasons<'a> {
    Rules(&'a Model, Vec<String>),
    /// For each tree and node of an ensemble, the mean of the leaves below it.
    Contributions(&'a Model, Vec<Vec<MeanScores>>),
}

impl<'a> Reasons<'a> {
    pub fn new(model: &'a Model) -> Self {
        match model.only_tree() {
            Some(tree) => Self::Rules(model, explanations(model, tree)),
            None => Self::Contributions(model, model.trees().iter().map(node_means).collect()),
        }
    }

    /// `label` is the row's answer, or 0 for a value.
    pub fn of(&self, row: &impl Fn(usize) -> f64, label: usize) -> String {
        match self {
            Self::Rules(model, texts) => texts[model.descend(&model.trees()[0], 0, row)].clone(),
            Self::Contributions(model, means) => {
                let mut moved: Vec<_> = contributions(model, means, row, label).into_iter().collect();
                moved.retain(|&(_, amount)| amount != 0.0);
                moved.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
                let text = |&(feature, amount): &(usize, f64)| {
                    let sign = if amount > 0.0 { "+" } else { "" };
                    format!("{} ({sign}{})", setting(model, feature, row(feature)), words::rounded(amount, 3))
                };
                if moved.is_empty() {
                    return "no feature moved the score".to_owned();
                }
                moved.iter().take(MOST_FEATURES).map(text).collect::<Vec<_>>().join("; ")
            }
        }
    }
}

/// Saabas's method: each test on a row's path is credited with the change in the mean of the leaves below.
fn contributions(
    model: &Model,
    means: &[Vec<MeanScores>],
    row: &impl Fn(usize) -> f64,
    label: usize,
) -> std::collections::BTreeMap<usize, f64> {
    let mut moved = std::collections::BTreeMap::new();
    let per_member = model.scores_per_member();
    let divisor = model.ensemble.divisor * (model.ensemble.score_count() / per_member) as f64;
    // Of two labels with one score, a lower score speaks for the first.
    let (score, sign) = if per_member == 1 && !model.predicts_value() { (0, [-1.0, 1.0][label]) } else { (label, 1.0) };
    for (tree, means) in model.trees().iter().zip(means) {
        let mean = |node: usize| {
            means[node].iter().find(|part| part.0 as usize % per_member == score).map_or(0.0, |part| part.1)
        };
        let mut node = 0;
        while let Some(split) = tree[node].split() {
            let branch = model.branch(split, row).unwrap_or_else(|| split.default_branch());
            let child = split.children[branch];
            let features = model.features_behind(split.feature);
            for &feature in &features {
                *moved.entry(feature).or_default() +=
                    sign * (mean(child) - mean(node)) / divisor / features.len() as f64;
            }
            node = child;
        }
    }
    moved
}

/// `width = 0.6`
fn setting(model: &Model, feature: usize, value: f64) -> String {
    let attribute = &model.schema.features[feature];
    let text = if attribute.is_nominal() {
        model.category(feature, value).map(|category| words::label(attribute, category))
    } else if value.is_nan() {
        None
    } else {
        Some(words::value(model, feature, value))
    };
    format!("{} {}", printable(&attribute.name), text.map_or("is missing".to_owned(), |text| format!("= {text}")))
}

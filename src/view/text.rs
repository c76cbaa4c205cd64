//! A tree as lines of text: one line per branch, one line per node, or a matrix.

use super::words;
use crate::describe::words::hundredths;
use crate::describe::{Entry, Outline};
use crate::error::{Error, Result};
use crate::math::above;
use crate::model::{Counts, Leaf, Node, Test, threshold_remark};

/// J48's form.
pub(super) fn branches(outline: &Outline) -> String {
    let model = outline.model;
    let mut text = String::new();
    for entry in outline.entries.iter().skip(usize::from(outline.entries.len() > 1)) {
        text.extend(outline.condition(entry, false).map(|condition| "|   ".repeat(entry.depth - 1) + &condition));
        match (&outline.tree[entry.node], outline.counts(entry)) {
            (Node::Split(_), _) => {}
            (Node::Leaf(Leaf::Shares { parts, .. }), Some(counts)) => {
                let by_threshold = model.threshold().and(outline.label(entry));
                let label = by_threshold.unwrap_or_else(|| Counts(parts.clone()).majority().0);
                let errors = counts.total() - counts.of(label);
                let errors = if above(errors, 0.0) { format!("/{:?}", hundredths(errors)) } else { String::new() };
                let label = words::label(&model.schema.class, label);
                text += &format!(": {label} ({:?}{errors})", hundredths(counts.total()));
            }
            _ => {
                text += &format!(": {}", outline.title(entry));
                text.extend(outline.total(entry).map(|total| format!(" ({:?})", hundredths(total))));
            }
        }
        text.push('\n');
    }
    let unit = if model.origin.is_weighted { " Counts are weights, not rows." } else { "" };
    text += &format!("\nPredicts {}: {}.{unit}\n", model.schema.class, model.size());
    if let Some((label, threshold)) = model.threshold() {
        text += &threshold_remark(&model.schema.labels()[label], "probability", threshold);
        text.push('\n');
    }
    text
}

pub(super) fn nodes(outline: &Outline) -> String {
    let unit = if outline.model.origin.is_weighted { "weight" } else { "rows" };
    let counts = format!("counts of {}", outline.model.schema.class);
    let mut rows = vec![["node", "depth", "parent", unit, "branch", "decision", &counts].map(str::to_owned).to_vec()];
    let or_dash = |text: Option<String>| text.unwrap_or("-".to_owned());
    for (id, entry) in outline.entries.iter().enumerate() {
        rows.push(vec![
            (id + 1).to_string(),
            entry.depth.to_string(),
            or_dash(entry.arrival.map(|arrival| (arrival.parent + 1).to_string())),
            or_dash(outline.total(entry).map(|total| hundredths(total).to_string())),
            or_dash(outline.condition(entry, true)),
            format!("{} {}", if entry.children.is_empty() { "leaf" } else { "test" }, outline.title(entry)),
            outline.class_counts(entry),
        ]);
    }
    words::columns(&rows, |column| column > 3)
}

pub(super) fn matrix(outline: &Outline) -> Result<String> {
    let model = outline.model;
    let entries = &outline.entries;
    let help = "use `--nominal all` with `c45` or `id3`; or use another format";
    if let Some((_, split)) = outline.tree.splits().find(|(_, split)| !matches!(split.test, Test::EachOf(_))) {
        let feature = model.attribute(split.feature);
        return Err(Error::data(format!(
            "the matrix describes only trees with one branch per category, and this one splits {feature} in two"
        ))
        .help(help));
    } else if model.is_ensemble() || model.predicts_value() {
        return Err(Error::data("the matrix describes only a single classification tree").help(help));
    }
    // A branch that no row took has no column.
    let kept: Vec<_> =
        (0..entries.len()).filter(|&id| outline.counts(&entries[id]).is_none_or(|counts| !counts.is_empty())).collect();
    let number = |id: &usize| kept.binary_search(id).map_or(0, |column| column + 1);
    let height = entries.iter().map(|entry| entry.children.len()).max().unwrap_or(0);
    let cell = |row: usize, entry: &Entry| match outline.split(entry) {
        _ if row < height => entry.children.get(row).map_or(0, number),
        Some(split) => split.feature + 1,
        None => outline.label(entry).unwrap_or(0) + 1,
    };
    let rows: Vec<Vec<_>> =
        (0..=height).map(|row| kept.iter().map(|&id| cell(row, &entries[id]).to_string()).collect()).collect();
    Ok(words::columns(&rows, |_| false))
}

//! The tree as lines of text: a line a branch, a line a node, or a matrix.

use super::words::{self, hundredths};
use crate::error::{Error, Result, quoted};
use crate::tolerance::above;
use crate::tree::{Model, Test};

/// J48's form. Dates stay numbers here, as they do there.
pub(super) fn branches(model: &Model) -> String {
    let tree = &model.tree;
    let (parents, depths, answering) = (tree.parents(), tree.depths(), tree.answering_counts());
    let mut text = String::new();
    for (id, node) in tree.0.iter().enumerate().skip(usize::from(tree.len() > 1)) {
        let (parent, branch) = parents[id];
        if let Some(split) = &tree[parent].split {
            let outcome = words::outcome_of(&model.schema.features[split.feature], &split.test, branch, |value| {
                model.numbers.text(value)
            });
            text.extend([&"|   ".repeat(depths[parent]), &words::feature(model, split), " ", &outcome]);
        }
        if node.split.is_none() {
            let errors = Some(node.counts.errors()).filter(|&errors| above(errors, 0.0));
            let errors = errors.map_or(String::new(), |errors| format!("/{:?}", hundredths(errors)));
            let label = words::label(&model.schema.class, answering[id].majority().0);
            text.push_str(&format!(": {label} ({:?}{errors})", hundredths(node.counts.total())));
        }
        text.push('\n');
    }
    let unit = if model.origin.is_weighted { " Counts are weights, not rows." } else { "" };
    format!("{text}\nPredicts {}: {}.{unit}\n", model.schema.class, model.size())
}

pub(super) fn nodes(model: &Model) -> String {
    let (tree, class) = (&model.tree, &model.schema.class);
    let (parents, depths, answering) = (tree.parents(), tree.depths(), tree.answering_counts());
    let (unit, counts) = (if model.origin.is_weighted { "weight" } else { "rows" }, format!("counts of {class}"));
    let mut rows = vec![["node", "depth", "parent", unit, "branch", "decision", &counts].map(str::to_owned).to_vec()];
    for (id, node) in tree.0.iter().enumerate() {
        let (parent, branch) = parents[id];
        let above = tree[parent].split.as_ref().filter(|_| id > 0);
        rows.push(vec![
            (id + 1).to_string(),
            depths[id].to_string(),
            above.map_or("-".to_owned(), |_| (parent + 1).to_string()),
            hundredths(node.counts.total()).to_string(),
            above.map_or("-".to_owned(), |split| {
                format!("{} {}", words::feature(model, split), words::outcome(model, split, branch))
            }),
            match &node.split {
                Some(split) => format!("test {}", words::feature(model, split)),
                None => format!("leaf {}", words::label(class, answering[id].label())),
            },
            words::class_counts(class, &node.counts),
        ]);
    }
    words::columns(&rows, |column| column > 3)
}

pub(super) fn matrix(model: &Model) -> Result<String> {
    let tree = &model.tree;
    if let Some((_, split)) = tree.splits().find(|(_, split)| split.test != Test::EachLabel) {
        let name = quoted(&model.schema.features[split.feature].name);
        let error = Error::data(format!(
            "the matrix describes only trees with a branch a label, and this one splits {name} in two"
        ));
        return Err(error.help("use `--nominal all` with `c45` or `id3`, or another format"));
    }
    // A branch that no row took has no column.
    let kept: Vec<_> = (0..tree.len()).filter(|&id| !tree[id].counts.is_empty()).collect();
    let number = |id: &usize| kept.binary_search(id).map_or(0, |column| column + 1);
    let height = tree.splits().map(|(_, split)| split.children.len()).max().unwrap_or(0);
    let cell = |row: usize, id: usize| match &tree[id].split {
        _ if row < height => tree[id].children().get(row).map_or(0, number),
        Some(split) => split.feature + 1,
        None => tree[id].counts.label() + 1,
    };
    let rows: Vec<Vec<_>> =
        (0..=height).map(|row| kept.iter().map(|&id| cell(row, id).to_string()).collect()).collect();
    Ok(words::columns(&rows, |_| false))
}

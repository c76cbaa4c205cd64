//! A summary of an ensemble, with the features that its trees lean on most.

use super::words;
use crate::describe::node_means;
use crate::error::printable;
use crate::model::{Link, Model, Tree};

struct Importance {
    /// What the percentages are of, as a sentence.
    measure: &'static str,
    /// The tested features, largest first.
    percentages: Vec<(String, f64)>,
}

/// What each split of a tree explains of the variance of its leaves, over the training rows.
fn variance_gains(tree: &Tree) -> Vec<f64> {
    let weights = tree.covers_or_even_shares();
    let means = node_means(tree);
    let squares = |id: &usize| weights[*id] * means[*id].iter().map(|(_, mean)| mean * mean).sum::<f64>();
    (0..tree.len()).map(|id| tree[id].children().iter().map(squares).sum::<f64>() - squares(&id)).collect()
}

fn importance(model: &Model) -> Importance {
    let has_covers = model.has_covers();
    let measure = if has_covers {
        "Each tested feature's share of the variation in the leaves."
    } else {
        "Each tested feature's share of the splits."
    };
    let mut amounts = vec![0.0; model.schema.features.len()];
    for tree in model.trees() {
        let gains = if has_covers { variance_gains(tree) } else { vec![1.0; tree.len()] };
        for (id, split) in tree.splits() {
            let features = model.features_behind(split.feature);
            for &feature in &features {
                amounts[feature] += gains[id].max(0.0) / features.len() as f64;
            }
        }
    }
    let total = amounts.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let mut features = model.tested_features();
    features.sort_by(|&a, &b| amounts[b].total_cmp(&amounts[a]));
    Importance {
        measure,
        percentages: features
            .into_iter()
            .map(|feature| (printable(&model.schema.features[feature].name), 100.0 * amounts[feature] / total))
            .collect(),
    }
}

/// How the trees combine, in a sentence.
pub(super) fn combination(model: &Model) -> String {
    let step = |link: &Link| match link {
        Link::Identity => "",
        Link::Sigmoid(_) => ", and go through a sigmoid",
        Link::Softmax => ", and go through a softmax",
        Link::Exp => ", and go through exp",
        Link::Softplus => ", and go through a softplus",
        Link::SignedSquare | Link::Square => ", and are squared",
        Link::Step => ", and count by their sign",
        Link::Linear { .. } => ", and are rescaled",
        Link::Logit(_) => ", and go through a logit",
        Link::InverseBoxCox(_) | Link::InverseYeoJohnson(_) => ", and go back through a power transform",
    };
    let mut steps: String = model.output.links.iter().map(step).collect();
    match model.output.calibration.as_ref().filter(|it| !it.is_identity()).map(|calibration| calibration.members) {
        None => {}
        Some(1) => steps += ", and are calibrated",
        Some(members) => steps += &format!(", and are calibrated. The answer is the mean of {members} such models"),
    }
    format!("The leaves are {}{steps}.", if model.ensemble.divisor == 1.0 { "summed" } else { "averaged" })
}

pub(super) fn summary(model: &Model) -> String {
    let Importance { measure, percentages } = importance(model);
    let rows: Vec<_> =
        percentages.into_iter().map(|(name, percent)| vec![name, words::fixed(percent, 1) + "%"]).collect();
    let remarks: String = model.origin.remarks.iter().map(|remark| printable(remark) + "\n").collect();
    let class = &model.schema.class;
    let importance = words::columns(&rows, |column| column == 0);
    format!(
        "Predicts {class}: {}.\n{}\n{remarks}\n{measure}\n{importance}\n`--tree N` shows one of the trees.\n",
        model.size(),
        combination(model)
    )
}

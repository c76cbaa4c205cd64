//! Which features matter most, and a summary of a sum of trees.

use super::words;
use crate::error::printable;
use crate::learn::Impurity;
use crate::model::{Link, Model};

pub(super) struct Importance {
    /// What the percentages are of, as a sentence.
    pub measure: &'static str,
    /// The tested features, largest first.
    pub percentages: Vec<(String, f64)>,
}

pub(super) fn importance(model: &Model) -> Importance {
    let (mut amounts, has_counts) = (vec![0.0; model.schema.features.len()], model.trees()[0].counts(0).is_some());
    for tree in model.trees() {
        let entropy = |id: &usize| tree.counts(*id).map_or(0.0, |counts| Impurity::Entropy.of_counts(counts));
        for (id, split) in tree.splits() {
            amounts[split.feature] += if has_counts {
                (entropy(&id) - split.children.iter().map(entropy).sum::<f64>()).max(0.0)
            } else {
                1.0
            };
        }
    }
    let (total, mut features) = (amounts.iter().sum::<f64>().max(f64::MIN_POSITIVE), model.tested_features());
    features.sort_by(|&a, &b| amounts[b].total_cmp(&amounts[a]));
    Importance {
        measure: if has_counts {
            "Each tested feature's share of the entropy that the tree removes."
        } else {
            "Each tested feature's share of the splits."
        },
        percentages: features
            .into_iter()
            .map(|feature| (printable(&model.schema.features[feature].name), 100.0 * amounts[feature] / total))
            .collect(),
    }
}

/// How the trees combine, in a sentence.
pub(super) fn combination(model: &Model) -> String {
    let scoring = &model.scoring;
    let link = match scoring.link {
        Link::Identity => "",
        Link::Sigmoid(_) => ", and go through a sigmoid",
        Link::Softmax => ", and go through a softmax",
        Link::Exp => ", and go through exp",
        Link::Softplus => ", and go through a softplus",
        Link::SignedSquare => ", and are squared",
        Link::Step => ", and count by their sign",
    };
    format!("The leaves are {}{link}.", if scoring.divisor == 1.0 { "summed" } else { "averaged" })
}

pub(super) fn summary(model: &Model) -> String {
    let Importance { measure, percentages } = importance(model);
    let rows: Vec<_> =
        percentages.into_iter().map(|(name, percent)| vec![name, words::fixed(percent, 1) + "%"]).collect();
    let remarks: String = model.origin.remarks.iter().map(|remark| printable(remark) + "\n").collect();
    let (class, importance) = (&model.schema.class, words::columns(&rows, |column| column == 0));
    format!(
        "Predicts {class}: {}.\n{}\n{remarks}\n{measure}\n{importance}\n`--tree N` shows one of the trees.\n",
        model.size(),
        combination(model)
    )
}

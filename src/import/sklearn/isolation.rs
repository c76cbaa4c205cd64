//! `IsolationForest`. Its trees add up path lengths, and a short path marks an outlier.

use std::f64::consts::LN_2;

use super::tree;
use crate::error::Result;
use crate::import::document::Part;
use crate::import::draft::{Draft, refusal};
use crate::import::faults::as_index;
use crate::import::wrapper::fitted;
use crate::model::{LabelRule, Link, Node};
use crate::options::Number;

const EULER_GAMMA: f64 = 0.577_215_664_901_532_9;
/// `contamination` may put the cutoff right on a training row, which is an inlier. Rounding must not tip it over.
const SLACK: f64 = 1e-13;

pub(super) fn read(draft: &mut Draft, model: Part) -> Result<()> {
    draft.number = Number::F32;
    let estimators = fitted(model, "estimators_")?.items()?;
    let subsets = model.get("estimators_features_")?.items()?;
    let has_subsets = model.get("_max_features")?.index()? != draft.width();
    for (&estimator, subset) in estimators.iter().zip(subsets) {
        let features = if has_subsets { Some(subset.indices()?) } else { None };
        let lengths = path_lengths(fitted(estimator, "tree_")?.get("nodes")?)?;
        tree::add(draft, estimator, features.as_deref(), (0, 1), |node, _| Node::scalar(lengths[node]))?;
    }

    let usual_total = estimators.len() as f64 * mean_path_length(model.get("max_samples_")?.number()?);
    let offset = model.get("offset_")?.number()?;
    if usual_total <= 0.0 {
        return Err(refusal("an `IsolationForest` with one row per tree", "train with a larger `max_samples`"));
    }
    // The decision function is −2^(−total / usual total) − offset, and an inlier has at least 0.
    let cutoff = -usual_total * libm::log2(-offset) * (1.0 - SLACK);
    let labels = vec!["-1".to_owned(), "1".to_owned()];
    draft.classify_by_one_score(labels, Link::Linear { slope: 1.0, intercept: -cutoff }, LabelRule::Above(cutoff));
    draft.output.add_link(Link::Step);
    draft.output.reporting_links = vec![
        Link::Linear { slope: -LN_2 / usual_total, intercept: 0.0 },
        Link::Exp,
        Link::Linear { slope: -1.0, intercept: -offset },
    ];
    draft
        .remarks
        .push("The label -1 is an outlier. The score is `decision_function`, which is then below 0.".to_owned());
    Ok(())
}

/// For each node, its depth and the further tests that its rows would need on average.
fn path_lengths(nodes: Part) -> Result<Vec<f64>> {
    let rows = nodes.column(Some("n_node_samples"))?;
    let children = [nodes.column(Some("left_child"))?, nodes.column(Some("right_child"))?];
    let mut depths = vec![0.0; rows.len()];
    // A parent comes before its children.
    for node in (0..rows.len()).filter(|&node| children[0][node] != -1.0) {
        let below = depths[node] + 1.0;
        for side in &children {
            if let Some(depth) = depths.get_mut(as_index(side[node])?) {
                *depth = below;
            }
        }
    }
    Ok(depths.into_iter().zip(rows).map(|(depth, rows)| depth + mean_path_length(rows)).collect())
}

/// That of a search which fails, in a binary search tree of so many rows.
fn mean_path_length(rows: f64) -> f64 {
    match rows {
        ..=1.0 => 0.0,
        2.0 => 1.0,
        _ => 2.0 * (libm::log(rows - 1.0) + EULER_GAMMA) - 2.0 * (rows - 1.0) / rows,
    }
}

//! ONNX's tree ensembles, with the answers of ONNX Runtime.

mod graph;
mod nodes;
mod proto;

use super::draft::{Draft, numbered, refusal};
use super::faults::unfamiliar;
use super::work_limit::WorkLimit;
use crate::error::{Result, quoted};
use crate::model::{LabelRule, Link};
use crate::options::Number;
use graph::{Graph, GraphNode};
use nodes::Nodes;

const OWN_FILE: &str = "give treegen the library's own file";

pub(super) fn read<'a>(bytes: &[u8], work_limit: &'a WorkLimit) -> Result<Draft<'a>> {
    let graph = Graph::new(bytes)?;
    let nodes = match graph.ensemble.op_type.as_str() {
        "TreeEnsembleClassifier" => Nodes::by_id(&graph.ensemble, "class")?,
        "TreeEnsembleRegressor" => Nodes::by_id(&graph.ensemble, "target")?,
        _ => Nodes::by_place(&graph.ensemble)?,
    };
    let mut bases = graph.ensemble.numbers("base_values")?;
    if !graph.is_double {
        for base in &mut bases {
            *base = f64::from(*base as f32);
        }
    }
    // One number per leaf makes the smaller code, where the trees allow it.
    let mut draft = start(&graph, &nodes, &bases, work_limit)?;
    let mut as_shares = false;
    if !nodes.add_trees(&mut draft, as_shares)? {
        draft = start(&graph, &nodes, &bases, work_limit)?;
        as_shares = true;
        nodes.add_trees(&mut draft, as_shares)?;
    }
    if !bases.is_empty() && bases.len() != draft.ensemble.score_count() {
        return Err(refusal("base values that are not one per score", OWN_FILE));
    }
    draft.add_constants_last(&bases, as_shares);
    Ok(draft)
}

/// A setting that is text in the old operators and a number in the new one.
fn setting<'a>(ensemble: &'a GraphNode, name: &str, choices: &[&'a str], default: &'a str) -> Result<&'a str> {
    match ensemble.integer(name) {
        None => Ok(default),
        Some(_) if ensemble.op_type != "TreeEnsemble" => ensemble.text(name),
        Some(number) => usize::try_from(number)
            .ok()
            .and_then(|at| choices.get(at).copied())
            .ok_or_else(|| unfamiliar(format!("`{name}` is unknown"))),
    }
}

/// A draft with everything but its trees.
fn start<'a>(graph: &Graph, nodes: &Nodes, bases: &[f64], work_limit: &'a WorkLimit) -> Result<Draft<'a>> {
    let ensemble = &graph.ensemble;
    let tested = ensemble.indices("nodes_featureids")?.into_iter().max().map_or(1, |last| last + 1);
    let width = if graph.width > 0 { graph.width } else { tested };
    let mut draft = Draft::new(&format!("ONNX, written by {}", graph.producer), width, Vec::new(), work_limit)?;
    if !graph.is_double {
        draft.number = Number::F32;
        draft.ensemble.precision = Number::F32;
    }
    nodes.declare_categories(&mut draft)?;
    draft.ensemble.divisor = graph.divisor;
    match setting(ensemble, "aggregate_function", &["AVERAGE", "SUM", "MIN", "MAX"], "SUM")? {
        "SUM" => {}
        "AVERAGE" if graph.divisor == 1.0 && bases.iter().all(|&base| base == 0.0) => {
            draft.ensemble.divisor = nodes.tree_count().max(1) as f64
        }
        other => return Err(refusal(format!("the aggregate function {} here", quoted(other)), OWN_FILE)),
    }
    let transform =
        setting(ensemble, "post_transform", &["NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO", "PROBIT"], "NONE")?;
    let link = match (transform, graph.is_exponentiated) {
        ("NONE", true) => Link::Exp,
        ("NONE", false) => Link::Identity,
        ("SOFTMAX", false) => Link::Softmax,
        ("LOGISTIC", false) if graph.divisor == 1.0 => Link::Sigmoid(1.0),
        _ => return Err(refusal(format!("the transform {} here", quoted(transform)), OWN_FILE)),
    };
    let mut labels: Vec<_> = ensemble.texts("classlabels_strings")?.into_iter().map(str::to_owned).collect();
    labels.extend(ensemble.integers("classlabels_int64s").iter().map(i64::to_string));
    match (labels.len(), ensemble.integer("n_targets").unwrap_or(1), link) {
        (0, 1, Link::Identity | Link::Exp) => draft.output.add_link(link),
        (0, 1, Link::Sigmoid(_)) if ensemble.op_type == "TreeEnsemble" => draft.output.add_link(link),
        (0, targets @ 2.., Link::Softmax) => draft.classify(numbered(targets as usize)?, link)?,
        (0, ..) => {
            return Err(refusal(
                format!("several targets, or one with the transform {}", quoted(transform)),
                "train one model per target",
            ));
        }
        (2, ..) => two_labels(&mut draft, nodes, labels, link)?,
        _ => draft.classify(labels, link)?,
    }
    Ok(draft)
}

/// Converters give every weight the first class's number, though it counts for the second.
fn two_labels(draft: &mut Draft, nodes: &Nodes, labels: Vec<String>, link: Link) -> Result<()> {
    let has_negative = nodes.parts().any(|(_, weight)| weight < 0.0);
    if nodes.parts().any(|(score, _)| score != 0) {
        return Err(refusal("two classes with weights on the second, which runtimes disagree on", OWN_FILE));
    }
    if has_negative && !matches!(link, Link::Sigmoid(_)) {
        return Err(refusal("raw scores in place of probabilities", "convert without `raw_scores`"));
    }
    let link = if link == Link::Softmax { Link::Identity } else { link };
    draft.classify_by_one_score(labels, link, LabelRule::Above(if has_negative { 0.0 } else { 0.5 }));
    Ok(())
}

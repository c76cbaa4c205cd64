//! One `tree_`, as decision trees, forests and gradient boosting hold it.

use super::versions;
use crate::error::Result;
use crate::import::document::Part;
use crate::import::draft::{BinarySplit, Draft, SourceNode, refusal, set_bits};
use crate::import::faults::{as_index, at, damaged, run};
use crate::import::wrapper::fitted;
use crate::model::Node;

const TREE_FIELDS: &str = "max_depth node_count nodes values";
const NODE_FIELDS: &str = "left_child right_child feature threshold left_cat_bitset impurity n_node_samples \
    weighted_n_node_samples missing_go_to_left split_kind";

// The values of `split_kind`.
const BY_THRESHOLD: f64 = 0.0;
const BY_SET: f64 = 1.0;
const BY_HASH: f64 = 2.0;

/// The tree adds to `score`, and `leaf` makes a node of a leaf's number and its `outputs` values.
/// A tree that saw only a `subset` of the features numbers them by their places in that.
pub(super) fn add(
    draft: &mut Draft,
    estimator: Part,
    subset: Option<&[usize]>,
    (score, outputs): (usize, usize),
    leaf: impl Fn(usize, &[f64]) -> Node,
) -> Result<()> {
    versions::check_settings(estimator)?;
    let tree = fitted(estimator, "tree_")?;
    let nodes = tree.get("nodes")?;
    let fields = versions::node_fields(tree, TREE_FIELDS, NODE_FIELDS)?;

    let field = |name| nodes.column(Some(name));
    let optional_field = |name| if fields.contains(&name) { field(name) } else { Ok(Vec::new()) };
    let left = field("left_child")?;
    let right = field("right_child")?;
    let features = field("feature")?;
    let thresholds = field("threshold")?;
    let covers = field("weighted_n_node_samples")?;
    let goes_left = optional_field("missing_go_to_left")?;
    let kinds = optional_field("split_kind")?;
    let has_sets = kinds.iter().any(|&kind| kind > BY_THRESHOLD);
    let sets = if has_sets { nodes.words("left_cat_bitset")? } else { Vec::new() };
    let values = tree.get("values")?.numbers()?;
    if outputs == 0 || values.len() != left.len().saturating_mul(outputs) {
        return Err(damaged("a tree has not one value per node and class"));
    }

    let find = |draft: &Draft, node: usize| {
        if at(&left, node)? == -1.0 {
            draft.work_limit.spend(outputs)?;
            return Ok(SourceNode::Node(leaf(node, run(&values, node * outputs, outputs)?)));
        }
        let feature = as_index(features[node])?;
        let split = BinarySplit {
            feature: subset.map_or(Ok(feature), |subset| at(subset, feature))?,
            passing: as_index(left[node])?,
            failing: as_index(right[node])?,
            missing_passes: goes_left.get(node).is_some_and(|&flag| flag != 0.0),
        };
        let category_count = draft.feature(split.feature)?.category_count();
        match kinds.get(node).copied().unwrap_or(BY_THRESHOLD) {
            BY_THRESHOLD if category_count == 0 => Ok(draft.at_most(thresholds[node], split)),
            BY_THRESHOLD => {
                draft.one_of((0..category_count).take_while(|&code| code as f64 <= thresholds[node]), split)
            }
            BY_SET | BY_HASH if category_count == 0 => Err(refusal(
                "a tree that was taken out of a forest with categories, since only the forest has their names",
                "save the whole forest",
            )),
            BY_SET => draft.one_of(set_bits(&sets[node]), split),
            BY_HASH => {
                draft.work_limit.spend(category_count / 4)?;
                let seed = at(&sets[node], 0)? as u32;
                draft.one_of((0..category_count).filter(|&code| lowbias32(seed ^ code as u32) & 1 == 1), split)
            }
            kind => Err(versions::from_newer_version(format!("the `split_kind` {kind}"))),
        }
    };
    draft.add_tree(score, (0, left.len()), |node| covers.get(node).copied(), find)
}

/// Chris Wellons's integer hash, by which extra trees divide categories.
fn lowbias32(number: u32) -> u32 {
    let folded = |bits: u32, shift: u32| bits ^ (bits >> shift);
    let mixed = folded(number, 16).wrapping_mul(0x7feb_352d);
    folded(folded(mixed, 15).wrapping_mul(0x846c_a68b), 16)
}

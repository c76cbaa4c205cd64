//! The nodes of an ensemble, from either form of the operator, and the trees that they make.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::graph::GraphNode;
use crate::error::{Result, quoted};
use crate::import::draft::{BinarySplit, Draft, SourceNode, refusal};
use crate::import::faults::{as_index, at, damaged, unfamiliar};
use crate::model::Node;

/// In the order of their numbers.
const MODES: [&str; 6] = ["BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT", "BRANCH_EQ", "BRANCH_NEQ"];
const MEMBER: usize = 6;

enum TreeNode {
    AtMost(f64, BinarySplit),
    Below(f64, BinarySplit),
    OneOf(Vec<f64>, BinarySplit),
    /// The scores that it adds to, and what it adds.
    Leaf(Vec<(usize, f64)>),
}

pub(super) struct Nodes {
    entries: Vec<TreeNode>,
    roots: Vec<usize>,
}

fn test(mode: usize, value: f64, split: BinarySplit) -> Result<TreeNode> {
    Ok(match mode {
        0 => TreeNode::AtMost(value, split),
        1 => TreeNode::Below(value, split),
        2 => TreeNode::Below(value, split.reversed()),
        3 => TreeNode::AtMost(value, split.reversed()),
        4 => TreeNode::OneOf(vec![value], split),
        // NaN differs from everything.
        5 => TreeNode::OneOf(vec![value], BinarySplit { missing_passes: true, ..split }.reversed()),
        _ => return Err(unfamiliar("a node has an unknown mode")),
    })
}

/// The split of each node, given its children.
fn binary_splits(ensemble: &GraphNode) -> Result<impl Fn(usize, [usize; 2]) -> Result<BinarySplit> + use<>> {
    let features = ensemble.indices("nodes_featureids")?;
    let flags = ensemble.integers("nodes_missing_value_tracks_true").to_vec();
    Ok(move |node, [passing, failing]: [usize; 2]| {
        Ok(BinarySplit { feature: at(&features, node)?, passing, failing, missing_passes: flags.get(node) == Some(&1) })
    })
}

impl Nodes {
    /// Versions 1 and 3, where nodes and weights name their tree and node. `prefix` starts the weights' attributes.
    pub fn by_id(ensemble: &GraphNode, prefix: &str) -> Result<Self> {
        let trees = ensemble.indices("nodes_treeids")?;
        let ids = ensemble.indices("nodes_nodeids")?;
        let split = binary_splits(ensemble)?;
        let modes = ensemble.texts("nodes_modes")?;
        let values = ensemble.numbers("nodes_values")?;
        let children = [ensemble.indices("nodes_truenodeids")?, ensemble.indices("nodes_falsenodeids")?];
        let places: FxHashMap<_, _> = trees.iter().copied().zip(ids).zip(0..).collect();
        let place = |tree, id| places.get(&(tree, id)).copied().ok_or_else(|| damaged("a node is missing"));
        let entry = |(node, &tree): (usize, &usize)| {
            let mode = at(&modes, node)?;
            if mode == "LEAF" {
                return Ok(TreeNode::Leaf(Vec::new()));
            }
            let children = [place(tree, at(&children[0], node)?)?, place(tree, at(&children[1], node)?)?];
            test(
                MODES.iter().position(|known| *known == mode).unwrap_or(usize::MAX),
                at(&values, node)?,
                split(node, children)?,
            )
        };
        let mut entries = trees.iter().enumerate().map(entry).collect::<Result<Vec<_>>>()?;

        let of_tree = ensemble.indices(&format!("{prefix}_treeids"))?;
        let of_node = ensemble.indices(&format!("{prefix}_nodeids"))?;
        let scores = ensemble.indices(&format!("{prefix}_ids"))?;
        for (index, weight) in ensemble.numbers(&format!("{prefix}_weights"))?.into_iter().enumerate() {
            if let TreeNode::Leaf(parts) = &mut entries[place(at(&of_tree, index)?, at(&of_node, index)?)?] {
                parts.push((at(&scores, index)?, weight));
            }
        }
        Ok(Self {
            entries,
            roots: (0..trees.len()).filter(|&node| node == 0 || trees[node] != trees[node - 1]).collect(),
        })
    }

    /// Version 5, where nodes point at nodes or at leaves by their places.
    pub fn by_place(ensemble: &GraphNode) -> Result<Self> {
        let modes = ensemble.numbers("nodes_modes")?;
        let values = ensemble.numbers("nodes_splits")?;
        let split = binary_splits(ensemble)?;
        let side = |ids, flags| -> Result<Vec<_>> {
            let pairs = ensemble.indices(ids)?.into_iter().zip(ensemble.integers(flags));
            Ok(pairs.map(|(id, &is_leaf)| if is_leaf != 0 { modes.len() + id } else { id }).collect())
        };
        let children = [side("nodes_truenodeids", "nodes_trueleafs")?, side("nodes_falsenodeids", "nodes_falseleafs")?];
        let members = ensemble.numbers("membership_values")?;
        let mut sets = members.split(|value| value.is_nan());
        let entry = |(node, &mode): (usize, &f64)| {
            let split = split(node, [at(&children[0], node)?, at(&children[1], node)?])?;
            match as_index(mode)? {
                MEMBER => Ok(TreeNode::OneOf(sets.next().ok_or_else(|| damaged("a set is missing"))?.to_vec(), split)),
                mode => test(mode, at(&values, node)?, split),
            }
        };
        let mut entries = modes.iter().enumerate().map(entry).collect::<Result<Vec<_>>>()?;
        entries.extend(
            ensemble
                .indices("leaf_targetids")?
                .into_iter()
                .zip(ensemble.numbers("leaf_weights")?)
                .map(|part| TreeNode::Leaf(vec![part])),
        );
        Ok(Self { entries, roots: ensemble.indices("tree_roots")? })
    }

    pub fn tree_count(&self) -> usize {
        self.roots.len()
    }

    /// Each score and weight of each leaf.
    pub fn parts(&self) -> impl Iterator<Item = (usize, f64)> {
        self.entries.iter().flat_map(|entry| if let TreeNode::Leaf(parts) = entry { &parts[..] } else { &[] }).copied()
    }

    /// A feature that is tested for equality holds the codes of categories.
    pub fn declare_categories(&self, draft: &mut Draft) -> Result<()> {
        let mut known_codes = BTreeMap::new();
        for entry in &self.entries {
            let TreeNode::OneOf(codes, split) = entry else { continue };
            let known: &mut BTreeSet<usize> = known_codes.entry(split.feature).or_default();
            for &code in codes {
                let help = "use whole numbers from 0 for categories";
                known.insert(as_index(code).map_err(|_| refusal(format!("a test for the value {code}"), help))?);
            }
        }
        for (feature, known) in known_codes {
            draft.set_codes(feature, known.into_iter().collect())?;
        }
        Ok(())
    }

    fn entry(&self, node: usize) -> Result<&TreeNode> {
        self.entries.get(node).ok_or_else(|| damaged("a node is missing"))
    }

    /// The score of a tree's first leaf.
    fn score_below(&self, mut node: usize, draft: &Draft) -> Result<usize> {
        loop {
            draft.work_limit.spend(1)?;
            match self.entry(node)? {
                TreeNode::Leaf(parts) => return Ok(parts.first().map_or(0, |part| part.0)),
                TreeNode::AtMost(_, split) | TreeNode::Below(_, split) | TreeNode::OneOf(_, split) => {
                    node = split.passing
                }
            }
        }
    }

    /// Converters write a set as a chain of equalities that share a child.
    fn set(&self, draft: &Draft, codes: &[f64], mut split: BinarySplit) -> Result<SourceNode> {
        let mut codes = codes.to_vec();
        while let TreeNode::OneOf(more, next) = self.entry(split.failing)?
            && (next.feature, next.passing) == (split.feature, split.passing)
        {
            draft.work_limit.spend(1 + more.len())?;
            codes.extend(more);
            split = BinarySplit { missing_passes: split.missing_passes || next.missing_passes, ..*next };
        }
        draft.one_of(codes.into_iter().map(|code| code as usize), split)
    }

    /// With `as_shares` a leaf may add to several scores. Otherwise this says whether each tree kept to one.
    pub fn add_trees(&self, draft: &mut Draft, as_shares: bool) -> Result<bool> {
        let mut keeps_to_one = true;
        let scores = draft.ensemble.score_count();
        for &root in &self.roots {
            let score = self.score_below(root, draft)?;
            draft.add_tree(
                score,
                (root, self.entries.len()),
                |_| None,
                |draft, node| match self.entry(node)? {
                    TreeNode::AtMost(_, split) | TreeNode::Below(_, split)
                        if draft.feature(split.feature)?.is_nominal() =>
                    {
                        let name = quoted(&draft.feature(split.feature)?.name);
                        Err(refusal(
                            format!("tests of {name} both as a number and as a category"),
                            "give treegen the library's own file",
                        ))
                    }
                    &TreeNode::AtMost(threshold, split) => Ok(draft.at_most(threshold, split)),
                    &TreeNode::Below(threshold, split) => Ok(draft.below(threshold, split)),
                    TreeNode::OneOf(codes, split) => self.set(draft, codes, *split),
                    TreeNode::Leaf(parts) if as_shares => {
                        draft.work_limit.spend(scores + parts.len())?;
                        let mut shares = vec![0.0; scores];
                        for &(score, weight) in parts {
                            *shares.get_mut(score).ok_or_else(|| damaged("a class is out of range"))? += weight;
                        }
                        Ok(SourceNode::Node(Node::shares(shares)))
                    }
                    TreeNode::Leaf(parts) => {
                        keeps_to_one &= parts.len() <= 1 && parts.iter().all(|part| part.0 == score);
                        Ok(SourceNode::Node(Node::scalar(parts.first().map_or(0.0, |part| part.1))))
                    }
                },
            )?;
        }
        Ok(keeps_to_one)
    }
}

//! A model as the tables from which its SHAP values are worked out.
//!
//! Let each feature be known with the chance t. Where its feature is not known, a row takes both branches of a split,
//! by their shares of the cover. A feature's SHAP value is the integral, for t from 0 to 1, of how fast the expected
//! score grows with that one feature's chance. That is a polynomial in t, so a few points give the integral exactly.
//!
//! One walk through a tree does it. At each split and point, it works out:
//!
//! - `pull`: 1 or 0 for whether the row takes the first branch, less `first_share`. It is 0 if the row left the path at
//!   an earlier test of this feature, which then cannot be known.
//! - `known`, the chance that the feature is known, given the path so far: `t / (earlier_share * (1 - t) + t)`.
//! - The chance of the first branch: `first_share + pull * known`. Going down, these multiply to the node's `reach`.
//!
//! Coming back up, the walk has the mean of the leaves below each branch. The feature gets the difference of the two
//! means, times `reach * pull`, times the slope of `known`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::bins::{BinnedTrees, MaskedTest};
use super::shape::leaves_before;
use crate::data::limits;
use crate::error::{Error, Result};
use crate::math::{QuadraturePoint, gauss_legendre};
use crate::model::{Model, NodeId, Tree};
use crate::options::Missing;
use crate::passes::with_binary_splits;

/// A blend's weights may differ by this share from the covers, which are sums of the same weights in another order.
const ROUNDING_OF_COVERS: f64 = 1e-6;

pub(crate) struct ShapTrees {
    /// `None` if the model has no split.
    pub bins: Option<BinnedTrees>,
    /// The features that each split's value goes to, in equal parts. Only a lookup has several.
    pub groups: Vec<Vec<usize>>,
    /// For each group, whether a missing value counts as not known, as it does where a tree blends.
    pub blends: Vec<bool>,
    /// The mean of each score over the training rows.
    pub base_values: Vec<f64>,
    /// By score. A tree whose leaves add to several scores is here once for each.
    pub trees: Vec<ShapTree>,
    /// Both in preorder, tree after tree.
    pub splits: Vec<ShapSplit>,
    pub leaves: Vec<ShapLeaf>,
    /// The most splits on a path.
    pub depth: usize,
    /// The quadrature rules that the trees need, the largest last.
    pub points: Vec<QuadraturePoint>,
    pub most_points: usize,
}

pub(crate) struct ShapTree {
    pub score: usize,
    pub first_split: usize,
    pub leaves: Range<usize>,
    pub points: Range<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct ShapSplit {
    pub test: MaskedTest,
    pub group: u32,
    /// Whether it is its parent's second child.
    pub is_second: bool,
    /// The flag that says whether the row has followed the path's earlier tests of this group.
    /// See [`ShapTrees::first_branch_flag`].
    pub earlier_flag: u32,
    /// The first branch's share of the cover.
    pub first_share: f64,
    /// The product of the shares that the path took at those earlier tests.
    pub earlier_share: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct ShapLeaf {
    pub value: f64,
    /// How many splits the walk enters just before this leaf, and how many it leaves just after.
    pub entered: u32,
    pub finished: u32,
}

/// The last test of a group on the path, by the branch that the path takes.
#[derive(Clone, Copy)]
struct EarlierTest {
    flag: usize,
    share: f64,
}

enum Visit {
    Node {
        id: NodeId,
        is_second: bool,
        reach: f64,
    },
    /// The path now goes on from this test of a group.
    Branch {
        group: usize,
        test: EarlierTest,
    },
    Finish {
        group: usize,
        earlier: Option<EarlierTest>,
    },
}

/// One of a model's trees, for one score.
struct Source<'a> {
    tree: &'a Tree,
    covers: &'a [f64],
    /// For each node that is a split, its test and its group.
    tests: &'a [(MaskedTest, usize)],
    score: usize,
    /// What each node adds if it is a leaf; `None` for a subtree that adds nothing.
    values: &'a [Option<f64>],
}

impl ShapTrees {
    /// Refuses a model that does not say how many training rows reached its nodes.
    pub fn require_covers(model: &Model) -> Result<()> {
        if model.has_covers() {
            return Ok(());
        }
        Err(Error::data("SHAP values need the training rows of each leaf, and this model does not have them")
            .help("import the model with `--data` and its training table, from which treegen counts them"))
    }

    /// Where a tree has no covers, its branches count equally. All of the model's thresholds must have
    /// [one comparison](crate::passes::with_comparison).
    pub fn of(model: &Model) -> Result<Self> {
        let blended = blended_features(model)?;
        let model = &with_binary_splits(&model.clone().with_missing(Missing::Heaviest));
        limits::SHAP_CATEGORIES
            .check(model.splits().map(|split| model.attribute(split.feature).category_count()).sum())?;
        let mut group_numbers = BTreeMap::new();
        let mut group_of = vec![None; model.inputs.len() + model.lookups.tables.len()];
        for split in model.splits() {
            let next = group_numbers.len();
            group_of[split.feature]
                .get_or_insert_with(|| *group_numbers.entry(model.features_behind(split.feature)).or_insert(next));
        }
        let mut groups = vec![Vec::new(); group_numbers.len()];
        for (features, number) in group_numbers {
            groups[number] = features;
        }

        let score_count = model.scores_per_member();
        // The values of a calibration are the mean of its members'.
        let divisor = model.ensemble.divisor * (model.ensemble.score_count() / score_count) as f64;
        let mut base_values = vec![0.0; score_count];
        for (score, base) in model.ensemble.base.iter().enumerate() {
            base_values[score % score_count] += base / divisor;
        }
        let mut shap = Self {
            bins: None,
            blends: groups.iter().map(|features| features.iter().any(|&feature| blended[feature])).collect(),
            groups,
            base_values,
            trees: Vec::new(),
            splits: Vec::new(),
            leaves: Vec::new(),
            depth: 0,
            points: Vec::new(),
            most_points: 0,
        };

        let bins = (!shap.groups.is_empty()).then(|| BinnedTrees::always(model));
        let mut all_tests = bins.as_ref().map_or(&[][..], |bins| &bins.tests);
        let mut earlier_tests = vec![None; shap.groups.len()];
        for tree in model.trees() {
            let before = leaves_before(tree);
            let mut tests = vec![(MaskedTest::default(), 0); tree.len()];
            for (id, split) in tree.splits() {
                tests[id] = (all_tests[id - before[id]], group_of[split.feature].expect("each split has a group"));
            }
            all_tests = &all_tests[tree.len() / 2..];
            let covers = tree.covers_or_even_shares();
            for_each_score(tree, divisor, |score, values| {
                let source = Source { tree, covers: &covers, tests: &tests, score: score % score_count, values };
                shap.add_tree(&source, &mut earlier_tests);
                limits::SHAP_SPLITS.check(shap.splits.len())
            })?;
        }
        shap.bins = bins;
        shap.trees.sort_by_key(|tree| tree.score);
        shap.add_rules();
        Ok(shap)
    }

    /// The walk keeps flags that are 1 or 0. The first ones say whether a group can be known at all: one per group where
    /// a tree blends, and otherwise one for all. Then come two per level of the path, which say whether the row takes
    /// the first or the second branch there and has followed the earlier tests of the same group.
    pub fn first_branch_flag(&self) -> usize {
        if self.blends.contains(&true) { self.groups.len() } else { 1 }
    }

    pub fn flag_count(&self) -> usize {
        self.first_branch_flag() + 2 * self.depth
    }

    /// `earlier_tests` has one place per group, which is `None` before and after.
    fn add_tree(&mut self, source: &Source, earlier_tests: &mut [Option<EarlierTest>]) {
        let first_split = self.splits.len();
        let first_leaf = self.leaves.len();
        let first_flag = self.first_branch_flag();
        let mut level = 0;
        let mut entered = 0;
        let mut groups_on_path = 0;
        let mut most_groups = 0;
        let mut pending = vec![Visit::Node { id: 0, is_second: false, reach: 1.0 }];
        while let Some(visit) = pending.pop() {
            let (id, is_second, reach) = match visit {
                Visit::Node { id, is_second, reach } => (id, is_second, reach),
                Visit::Branch { group, test } => {
                    earlier_tests[group] = Some(test);
                    continue;
                }
                Visit::Finish { group, earlier } => {
                    earlier_tests[group] = earlier;
                    groups_on_path -= usize::from(earlier.is_none());
                    level -= 1;
                    self.leaves.last_mut().expect("a split has leaves").finished += 1;
                    continue;
                }
            };
            let (&[first, second], Some(_)) = (source.tree[id].children(), source.values[id]) else {
                let value = source.values[id].unwrap_or(0.0);
                self.base_values[source.score] += reach * value;
                self.leaves.push(ShapLeaf { value, entered: std::mem::take(&mut entered), finished: 0 });
                continue;
            };

            let (test, group) = source.tests[id];
            let earlier = earlier_tests[group];
            let EarlierTest { flag, share } = earlier.unwrap_or(EarlierTest { flag: group % first_flag, share: 1.0 });
            let cover = source.covers[first] + source.covers[second];
            let first_share = if cover > 0.0 { source.covers[first] / cover } else { 0.5 };
            self.splits.push(ShapSplit {
                test,
                group: group as u32,
                is_second,
                earlier_flag: flag as u32,
                first_share,
                earlier_share: share,
            });
            pending.push(Visit::Finish { group, earlier });
            for (branch, id, own_share) in [(1, second, 1.0 - first_share), (0, first, first_share)] {
                pending.push(Visit::Node { id, is_second: branch == 1, reach: reach * own_share });
                let test = EarlierTest { flag: first_flag + 2 * level + branch, share: share * own_share };
                pending.push(Visit::Branch { group, test });
            }
            entered += 1;
            level += 1;
            groups_on_path += usize::from(earlier.is_none());
            most_groups = most_groups.max(groups_on_path);
            self.depth = self.depth.max(level);
        }
        if most_groups == 0 {
            return self.leaves.truncate(first_leaf);
        }
        let points = 0..points_needed(most_groups);
        self.trees.push(ShapTree { score: source.score, first_split, leaves: first_leaf..self.leaves.len(), points });
    }

    /// Adds a rule for each number of points that a tree needs, and moves the tree's range there.
    fn add_rules(&mut self) {
        let mut starts: BTreeMap<_, _> = self.trees.iter().map(|tree| (tree.points.len(), 0)).collect();
        for (&count, start) in &mut starts {
            *start = self.points.len();
            self.points.extend(gauss_legendre(count));
            self.most_points = count;
        }
        for tree in &mut self.trees {
            let start = starts[&tree.points.len()];
            tree.points = start..start + tree.points.len();
        }
    }
}

/// For a path that tests this many groups, the polynomial has one degree less.
fn points_needed(groups: usize) -> usize {
    // With n points, the error for such a product is about exp(−2n² / groups), which is then below a double's last digit.
    let enough_for_doubles = (20 * groups).isqrt() + 1;
    groups.div_ceil(2).min(enough_for_doubles)
}

/// Visits each score that a tree adds to, with the values of [`Source`].
fn for_each_score(tree: &Tree, divisor: f64, mut visit: impl FnMut(usize, &[Option<f64>]) -> Result<()>) -> Result<()> {
    let mut parents = vec![0; tree.len()];
    for (id, split) in tree.splits() {
        for &child in &split.children {
            parents[child] = id;
        }
    }
    let mut leaves_by_score = BTreeMap::<usize, Vec<_>>::new();
    for (id, leaf) in tree.leaves() {
        leaf.for_each_amount(tree.adds_to(), 1.0, 0.0, |score, amount| {
            leaves_by_score.entry(score).or_default().push((id, amount / divisor));
        });
    }
    let mut values = vec![None; tree.len()];
    let mut marked = Vec::new();
    for (score, leaves) in leaves_by_score {
        for (mut id, value) in leaves {
            while values[id].is_none() {
                values[id] = Some(value);
                marked.push(id);
                id = parents[id];
            }
        }
        visit(score, &values)?;
        for id in marked.drain(..) {
            values[id] = None;
        }
    }
    Ok(())
}

/// Whether each feature's splits blend. A missing value then does just what a value that is not known does.
fn blended_features(model: &Model) -> Result<Vec<bool>> {
    let mut is_blended = vec![None; model.inputs.len()];
    for tree in model.trees() {
        let covers = tree.covers_or_even_shares();
        for (id, split) in tree.splits().filter(|(_, split)| model.lookup(split.feature).is_none()) {
            let blends = split.missing_branch(model.missing).is_none();
            let total: f64 = split.blend_weights().iter().sum();
            let is_by_cover = |(weight, &child): (&f64, &NodeId)| {
                covers[id] == 0.0 || (weight / total - covers[child] / covers[id]).abs() <= ROUNDING_OF_COVERS
            };
            let is_sound = !blends || split.blend_weights().iter().zip(&split.children).all(is_by_cover);
            if !is_sound || *is_blended[split.feature].get_or_insert(blends) != blends {
                let feature = &model.schema.features[split.feature];
                let message =
                    format!("{feature} has no SHAP value, since its splits do not all blend by their training rows");
                return Err(Error::data(message).help("add `--missing heaviest`"));
            }
        }
    }
    Ok(is_blended.into_iter().map(|blends| blends == Some(true)).collect())
}

//! From a candidate tree to a tree of the table's own values and counts.

use rustc_hash::FxHashSet;

use super::CompactSettings;
use super::candidate_tree::CandidateTree;
use crate::data::Table;
use crate::learn::binned::BinnedFeature;
use crate::learn::descent::{Row, count, rows_of};
use crate::learn::{CountedNode, CountedSplit, CountedTree, Levels, greedy};
use crate::math::{Impurity, at_least};
use crate::model::{FeatureInput, NodeId, Tally, Test};

struct Finisher<'a> {
    table: &'a Table,
    levels: &'a [Levels],
    settings: &'a CompactSettings,
    features: &'a [BinnedFeature],
    nodes: Vec<CountedNode>,
    tally: Tally,
}

pub(super) fn tree(
    candidate: &CandidateTree,
    features: &[BinnedFeature],
    table: &Table,
    levels: &[Levels],
    settings: &CompactSettings,
) -> CountedTree {
    let tally = Tally::new(table.schema.labels().len());
    let mut finisher = Finisher { table, levels, settings, features, nodes: Vec::new(), tally };
    finisher.add(candidate, rows_of(table, &table.all_rows()));
    let tree = CountedTree::from_arena(finisher.nodes);
    let entropy = |id: &NodeId| tree[*id].impurity(Impurity::Entropy);
    let gain =
        |id: NodeId| (entropy(&id) - tree[id].children().iter().map(entropy).sum::<f64>()) / tree[id].counts.total();
    let gains_too_little: Vec<_> =
        (0..tree.len()).map(|id| settings.min_gain.is_some_and(|least| gain(id) < least)).collect();
    greedy::collapse(tree.cut(|id| gains_too_little[id]))
}

impl Finisher<'_> {
    fn add(&mut self, candidate: &CandidateTree, rows: Vec<Row>) -> NodeId {
        let id = self.nodes.len();
        let Some((test, children)) = candidate.split.as_deref() else {
            self.nodes.push(CountedNode::leaf(count(&mut self.tally, &rows)));
            return id;
        };
        let feature = &self.features[test.feature];
        let real = feature.real_test(test.bins, &FeatureInput::default());
        let column = &self.table.columns[feature.index];
        // Where no value was missing, the search has learned no default branch.
        let has_missing = rows.iter().any(|row| column.get(row.index as usize).is_nan());
        let missing = has_missing.then_some(real.default_branch);
        let mut split =
            CountedSplit { feature: feature.index, test: real.test, children: vec![0, 1], width: 2, missing };
        let goes_first =
            |row: &Row| split.test.branch(column.get(row.index as usize)).unwrap_or(real.default_branch) == 0;
        let sides: [Vec<Row>; 2] = rows.iter().partition(|row| goes_first(row)).into();
        let weights = sides.each_ref().map(|rows| rows.iter().map(|row| row.weight).sum::<f64>());
        let heavier = usize::from(weights[1] > weights[0]);
        let child = |side: usize| &children[side ^ usize::from(real.is_swapped)];
        // Made-up rows can hold up a branch that too few real ones take.
        if !at_least(weights[1 - heavier], self.settings.size.min_leaf_or_one()) {
            return self.add(child(heavier), rows);
        }
        if self.settings.learns_missing && !has_missing {
            split.missing = Some(heavier);
        }
        self.centre(&mut split, &rows);
        self.nodes.push(CountedNode::leaf(count(&mut self.tally, &rows)));
        split.children = sides.into_iter().enumerate().map(|(side, rows)| self.add(child(side), rows)).collect();
        self.nodes[id].split = Some(split);
        id
    }

    /// Moves a threshold midway between the node's own rows, and lists only categories that they have.
    fn centre(&self, split: &mut CountedSplit, rows: &[Row]) {
        let column = &self.table.columns[split.feature];
        let levels = &self.levels[split.feature];
        let values = || rows.iter().map(|row| column.get(row.index as usize));
        match &mut split.test {
            Test::AtMost(threshold) => {
                let below = values().filter(|value| value <= threshold).reduce(f64::max);
                let above = values().filter(|value| value > threshold).reduce(f64::min);
                // One side may have only the rows with a missing value.
                if let Some((below, above)) = below.zip(above) {
                    let [below, above] = [below, above].map(|value| levels.count_up_to(value) as u32 - 1);
                    *threshold = levels.threshold(below, above, true);
                }
            }
            Test::OneOf(categories) => {
                let present: FxHashSet<_> =
                    values().filter(|value| !value.is_nan()).map(|value| value as u32).collect();
                if categories.iter().any(|category| present.contains(category)) {
                    categories.retain(|category| present.contains(category));
                }
            }
            _ => {}
        }
    }
}

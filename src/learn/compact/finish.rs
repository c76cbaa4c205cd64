//! From a sketch to a tree of the table's own values and counts.

use super::bins::Feature;
use super::sketch::Sketch;
use crate::learn::descent::{Descent, Row, Visit, count, rows_of};
use crate::learn::grow::Grower;
use crate::learn::{Impurity, prune};
use crate::math::at_least;
use crate::model::{CountedNode, CountedSplit, CountedTree, NodeId, Tally, Test};

struct Finisher<'a> {
    grower: &'a Grower<'a>,
    features: &'a [Feature],
    nodes: Vec<CountedNode>,
    tally: Tally,
}

pub(super) fn tree(sketch: &Sketch, features: &[Feature], grower: &Grower, rows: &[u32]) -> CountedTree {
    let mut finisher =
        Finisher { grower, features, nodes: Vec::new(), tally: Tally::new(grower.table.schema.labels().len()) };
    finisher.add(sketch, rows_of(grower.table, rows));
    let tree = CountedTree::from_arena(finisher.nodes);
    let entropy = |id: &NodeId| Impurity::Entropy.of_counts(&tree[*id].counts);
    let gain =
        |id: NodeId| (entropy(&id) - tree[id].children().iter().map(entropy).sum::<f64>()) / tree[id].counts.total();
    let gains_too_little: Vec<_> =
        (0..tree.len()).map(|id| grower.settings.min_gain.is_some_and(|least| gain(id) < least)).collect();
    prune::collapse(tree.cut(|id| gains_too_little[id]))
}

impl Finisher<'_> {
    fn add(&mut self, sketch: &Sketch, rows: Vec<Row>) -> NodeId {
        let id = self.nodes.len();
        let Some((test, children)) = sketch.split.as_deref() else {
            self.nodes.push(CountedNode::leaf(count(&mut self.tally, &rows)));
            return id;
        };
        let feature = &self.features[test.feature];
        let Some((real_test, is_swapped)) = feature.real_test(test.bins) else {
            return self.add(&children[usize::from(test.bins & 1 == 0)], rows);
        };
        let mut split = CountedSplit { feature: feature.index, test: real_test, children: vec![0, 1], width: 2 };
        let (mut descent, mut sides, mut known) = (Descent::new(self.grower.table, rows.clone()), Vec::new(), [0.0; 2]);
        descent.fork(id, &split, 0..rows.len(), |_, known| known);
        while let Some(step) = descent.next() {
            match step {
                Visit::Branch(_, _, range) => sides.push(descent.rows[range].to_vec()),
                Visit::Done(fork) => {
                    known = [0, 1].map(|side| descent.rows[fork.known(side)].iter().map(|row| row.weight).sum())
                }
            }
        }
        let child = |side: usize| &children[side ^ usize::from(is_swapped)];
        // Made-up rows can hold up a branch that too few real ones take.
        if !known.iter().all(|&weight| at_least(weight, self.grower.settings.min_leaf)) {
            return self.add(child(usize::from(known[1] > known[0])), rows);
        }
        self.centre(&mut split, &rows);
        self.nodes.push(CountedNode::leaf(count(&mut self.tally, &rows)));
        split.children = sides.into_iter().enumerate().map(|(side, rows)| self.add(child(side), rows)).collect();
        self.nodes[id].split = Some(split);
        id
    }

    /// Moves a threshold midway between the node's own rows, and lists only labels that they have.
    fn centre(&self, split: &mut CountedSplit, rows: &[Row]) {
        let (column, levels) = (&self.grower.table.columns[split.feature], &self.grower.levels[split.feature]);
        let values = || rows.iter().map(|row| column.get(row.index as usize));
        match &mut split.test {
            Test::AtMost(threshold) => {
                let below = values().filter(|value| value <= threshold).fold(f64::MIN, f64::max);
                let above = values().filter(|value| value > threshold).fold(f64::MAX, f64::min);
                *threshold =
                    levels.threshold(levels.count_up_to(below) as u32 - 1, levels.count_up_to(above) as u32 - 1, true);
            }
            Test::OneOf(labels) => labels.retain(|&label| values().any(|value| value == f64::from(label))),
            _ => {}
        }
    }
}

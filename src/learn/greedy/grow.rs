//! Growing: split each node by its best test until the rules say stop.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::split::{Choice, Splitter};
use super::{GreedySettings, prune};
use crate::data::Table;
use crate::learn::sample::{MISSING, Sample};
use crate::learn::{CountedNode, CountedSplit, CountedTree, Spread};
use crate::learn::{Levels, Progress, Resampling, growth_order};
use crate::math::Random;
use crate::math::{above, near};
use crate::model::{Counts, NodeId, Test};

/// Threads share work down to this many nested forks; below, a loop keeps the stack flat.
const MOST_FORKS: usize = 48;
/// A branch with no more rows than this is not worth another thread.
const ROWS_WORTH_A_FORK: usize = 200;
/// Only shares of rows with missing values can make more leaves than rows.
const MOST_LEAVES_PER_ROW: usize = 2;
/// The goal of a row whose branch ends in a leaf.
const ARRIVED: u32 = MISSING - 1;

pub(in crate::learn) struct Grower<'a> {
    pub(super) table: &'a Table,
    pub(super) settings: &'a GreedySettings,
    pub(super) resampling: Resampling,
    levels: &'a [Levels],
    splitter: Splitter<'a>,
}

/// A node that is still to be split.
struct OpenNode {
    id: NodeId,
    depth: usize,
    /// Its share of the rows whose tested value was missing.
    share: f64,
    random: Random,
}

/// Rows on their way to one or more open nodes. A wide split is halved until each open node has its own rows,
/// so its cost grows with the logarithm of its width and only one branch's rows are copied at a time.
struct PendingRows {
    sample: Sample,
    open_nodes: Vec<OpenNode>,
    /// Each row's index into `open_nodes`, or `MISSING` or `ARRIVED`.
    goals: Vec<u32>,
}

struct GrowingTree<'a> {
    grower: &'a Grower<'a>,
    arena: Mutex<Vec<CountedNode>>,
    progress: Progress<'a>,
    weight: f64,
    leaves: AtomicUsize,
    most_leaves: usize,
}

impl<'a> Grower<'a> {
    pub fn new(table: &'a Table, levels: &'a [Levels], settings: &'a GreedySettings, resampling: Resampling) -> Self {
        Self { table, settings, resampling, levels, splitter: Splitter::new(table, levels, settings) }
    }

    /// The tree of the given rows of `whole`, within the limits on its size.
    pub fn grow(&self, whole: Sample, rows: &[u32], progress: Progress) -> CountedTree {
        let sample = whole.keep(rows);
        let weight: f64 = sample.totals.iter().sum();
        let mean_weight = weight / rows.len() as f64;
        let mut tree = if mean_weight <= 1.0 {
            self.grow_within(sample, usize::MAX, progress)
        } else {
            // A heavy row with missing values is split into ever smaller shares that each still fill a leaf. Where
            // that runs away, `min_leaf` counts average rows instead, which bounds the tree by the rows.
            let grow = |settings: &GreedySettings, sample, most| {
                Grower::new(self.table, self.levels, settings, self.resampling).grow_within(sample, most, progress)
            };
            let by_rows = GreedySettings { min_leaf: self.settings.min_leaf * mean_weight, ..self.settings.clone() };
            grow(&self.settings.above_rounding_noise(weight), sample.clone(), MOST_LEAVES_PER_ROW * rows.len())
                .or_else(|| grow(&by_rows, sample, usize::MAX))
        }
        .expect("the last try has no limit");
        if let Some(most) = self.settings.max_leaves {
            tree = growth_order::limit_leaves(tree, self.settings.impurity, most);
        }
        if self.settings.collapse { prune::collapse(tree) } else { tree }
    }

    /// Nothing if the tree would have more than `most_leaves` with rows in them.
    fn grow_within(&self, sample: Sample, most_leaves: usize, progress: Progress) -> Option<CountedTree> {
        let spread = (!sample.values.is_empty()).then_some(sample.spread);
        let node = CountedNode { spread, ..CountedNode::leaf(sample.counts()) };
        let arena = Mutex::new(vec![node.clone()]);
        let growing = GrowingTree {
            grower: self,
            progress,
            weight: node.counts.total(),
            arena,
            leaves: AtomicUsize::new(1),
            most_leaves,
        };
        if self.may_split(&node, 0) {
            let root = OpenNode { id: 0, depth: 0, share: 1.0, random: self.resampling.random() };
            growing.run(growing.split(sample, root), 0);
        }
        if growing.is_too_large() {
            return None;
        }
        Some(CountedTree::from_arena(growing.arena.into_inner().expect("no thread panicked")))
    }

    fn may_split(&self, node: &CountedNode, depth: usize) -> bool {
        let weight = node.counts.total();
        let settings = self.settings;
        let has_room = depth < settings.max_depth && settings.max_leaves.is_none_or(|most| depth + 1 < most);
        let is_pure =
            node.spread.map_or_else(|| near(weight, node.counts.majority().1), |spread| spread.squares == 0.0);
        has_room && !above(2.0 * settings.min_leaf, weight) && !is_pure
    }
}

impl GrowingTree<'_> {
    fn is_too_large(&self) -> bool {
        self.leaves.load(Ordering::Relaxed) > self.most_leaves
    }

    fn run(&self, work: Option<PendingRows>, forks: usize) {
        let mut pending: Vec<PendingRows> = work.into_iter().collect();
        while !self.is_too_large()
            && let Some(work) = pending.pop()
        {
            let [smaller, larger] = halve(work);
            if forks < MOST_FORKS && smaller.as_ref().is_some_and(|work| work.sample.len() > ROWS_WORTH_A_FORK) {
                let run = |work| self.run(self.advance(work), forks + 1);
                rayon::join(|| run(smaller), || run(larger));
            } else {
                pending.extend([larger, smaller].into_iter().filter_map(|work| self.advance(work)));
            }
        }
    }

    /// Splits the open node, once only one is left.
    fn advance(&self, work: Option<PendingRows>) -> Option<PendingRows> {
        let mut work = work?;
        if work.open_nodes.len() > 1 {
            return Some(work);
        }
        let open = work.open_nodes.pop()?;
        if work.goals.contains(&MISSING) {
            let weights = work.sample.weights.get_or_insert_with(|| vec![1.0; work.goals.len()]);
            for (weight, &goal) in weights.iter_mut().zip(&work.goals) {
                *weight *= if goal == MISSING { open.share } else { 1.0 };
            }
        }
        work.sample.settle();
        self.split(work.sample, open)
    }

    fn split(&self, sample: Sample, mut open: OpenNode) -> Option<PendingRows> {
        let grower = self.grower;
        let Some(Choice { list, test, default_branch }) = grower.splitter.choose(&sample, &mut open.random) else {
            self.progress.advance(sample.totals.iter().sum::<f64>() / self.weight);
            return None;
        };
        let feature = list.feature as usize;
        let categories = grower.table.schema.features[feature].category_count();
        let branches = test.branch_count(categories);
        let mut goals = sample.branches(&list, &grower.levels[feature], &test);
        let learns_missing = grower.settings.learns_missing;
        let mut has_missing = false;
        if learns_missing {
            for goal in goals.iter_mut().filter(|goal| **goal == MISSING) {
                *goal = default_branch as u32;
                has_missing = true;
            }
        }
        let children = branch_counts(&sample, &goals, branches);
        let heavier = || usize::from(children[1].0.total() > children[0].0.total());
        let missing = learns_missing.then(|| if has_missing { default_branch } else { heavier() });
        let spread = |(branch, &(_, share)): (usize, &(Counts, f64))| {
            let part = |goal: u32| if goal == MISSING { share } else { f64::from(goal as usize == branch) };
            let rows =
                sample.values.iter().enumerate().map(|(row, &value)| (part(goals[row]) * sample.weight(row), value));
            (!sample.values.is_empty()).then(|| Spread::of(rows))
        };
        let spreads: Vec<_> = children.iter().enumerate().map(spread).collect();
        self.leaves
            .fetch_add(children.iter().filter(|(counts, _)| !counts.is_empty()).count().max(2) - 1, Ordering::Relaxed);

        let mut open_nodes = Vec::new();
        let mut goal_of = vec![ARRIVED; branches];
        let mut finished = 0.0;
        let mut arena = self.arena.lock().expect("no thread panicked");
        let first = arena.len();
        // A category's stream does not depend on which other categories have rows here.
        let stream =
            |branch: usize| if let Test::EachOf(categories) = &test { categories[branch] as usize } else { branch };
        for (branch, (counts, share)) in children.into_iter().enumerate() {
            let node = CountedNode { spread: spreads[branch], ..CountedNode::leaf(counts) };
            if grower.may_split(&node, open.depth + 1) {
                goal_of[branch] = open_nodes.len() as u32;
                open_nodes.push(OpenNode {
                    id: first + branch,
                    depth: open.depth + 1,
                    share,
                    random: open.random.fork(stream(branch)),
                });
            } else {
                finished += node.counts.total();
            }
            arena.push(node);
        }
        arena[open.id].split = Some(CountedSplit {
            feature,
            width: test.width(categories),
            test,
            children: (first..first + branches).collect(),
            missing,
        });
        drop(arena);
        self.progress.advance(finished / self.weight);
        for goal in goals.iter_mut() {
            *goal = goal_of.get(*goal as usize).copied().unwrap_or(MISSING);
        }
        (!open_nodes.is_empty()).then_some(PendingRows { sample, open_nodes, goals })
    }
}

/// Two parts with half of the open nodes each, the one with fewer rows first.
fn halve(PendingRows { sample, mut open_nodes, goals }: PendingRows) -> [Option<PendingRows>; 2] {
    let half = open_nodes.len().div_ceil(2) as u32;
    let count = open_nodes.len() as u32;
    let later = open_nodes.split_off(half as usize);
    let takes_missing = [&open_nodes, &later].map(|open_nodes| open_nodes.iter().any(|open| open.share > 0.0));
    let sides = |goal: u32| {
        let is_missing = goal == MISSING;
        [
            (goal < half) | (is_missing & takes_missing[0]),
            (half..count).contains(&goal) | (is_missing & takes_missing[1]),
        ]
    };
    let [first, second] = sample.divide(|row| sides(goals[row]));
    let has_missing = goals.contains(&MISSING);
    let work = |side: usize, sample: Sample, open_nodes: Vec<OpenNode>| {
        let mut kept = Vec::new();
        if has_missing || open_nodes.len() > 1 {
            kept = vec![0; sample.len() + 1];
            let mut length = 0;
            for &goal in &goals {
                kept[length] = if goal == MISSING { goal } else { goal.wrapping_sub(side as u32 * half) };
                length += usize::from(sides(goal)[side]);
            }
            kept.pop();
        }
        (!open_nodes.is_empty()).then_some(PendingRows { sample, open_nodes, goals: kept })
    };
    if first.len() <= second.len() {
        [work(0, first, open_nodes), work(1, second, later)]
    } else {
        [work(1, second, later), work(0, first, open_nodes)]
    }
}

/// Each branch's class counts, and its share of the rows whose tested value is missing.
pub(super) fn branch_counts(sample: &Sample, branches: &[u32], width: usize) -> Vec<(Counts, f64)> {
    let mut tallies: Vec<Option<Vec<f64>>> = vec![None; width + 1];
    for (row, (&branch, &class)) in branches.iter().zip(&sample.classes).enumerate() {
        let tally = tallies[(branch as usize).min(width)].get_or_insert_with(|| vec![0.0; sample.class_ids.len()]);
        tally[usize::from(class)] += sample.weight(row);
    }
    let missing = tallies.pop().flatten().unwrap_or_default();
    let known: f64 = tallies.iter().flatten().flatten().sum();
    let branch = |tally: Option<Vec<f64>>| {
        let mut tally = tally.unwrap_or_default();
        let share = tally.iter().sum::<f64>() / known;
        let share = if above(share, 0.0) { share } else { 0.0 };
        for (count, missing) in tally.iter_mut().zip(&missing) {
            *count += share * missing;
        }
        (Counts(sample.class_ids.iter().copied().zip(tally).filter(|&(_, count)| count > 0.0).collect()), share)
    };
    tallies.into_iter().map(branch).collect()
}

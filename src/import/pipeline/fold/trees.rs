//! The members' trees, with each split replaced by its route.
//!
//! Most routes are one test. A route of three ranges or more, such as that of one bin among several, is a lookup or,
//! where there would be too many of those, a chain of tests with a copy of a subtree per range.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::routes::{Range, Route, Routed, Routes};
use crate::data::limits;
use crate::error::Result;
use crate::import::draft::{Draft, refusal};
use crate::model::{
    Combination, Ensemble, IfMissing, Leaf, Lookup, LookupCondition, MOST_CONDITIONS, Node, NodeId, Test, Tree,
};

/// Each lookup is worked out for every row, whether a tree needs it or not.
const MOST_LOOKUPS: usize = 500;
/// Copies may make a model this many times as large, or give it this many nodes.
const MOST_GROWTH: usize = 32;
const NODES_ALWAYS_ALLOWED: usize = 100_000;

pub(super) fn add_all(draft: &mut Draft, members: &[(&Ensemble, Routes)]) -> Result<()> {
    let trees = || members.iter().flat_map(|(ensemble, _)| &ensemble.trees);
    let routes = members.iter().flat_map(|(_, routes)| routes.iter().flatten().flatten());
    let lookups = if trees().count() > 1 { add_lookups(draft, routes) } else { FxHashMap::default() };
    let most_nodes = (MOST_GROWTH * trees().map(Tree::len).sum::<usize>()).max(NODES_ALWAYS_ALLOWED);
    let category_counts = (0..draft.width()).map(|feature| Ok(draft.feature(feature)?.category_count()));
    let category_counts = category_counts.collect::<Result<_>>()?;
    let mut folder = Folder { lookups, category_counts, nodes_left: most_nodes.min(limits::NODES.most) };

    draft.ensemble.base.clear();
    for (ensemble, routes) in members {
        let first_score = draft.ensemble.score_count();
        draft.ensemble.base.extend(&ensemble.base);
        for (tree, routes) in ensemble.trees.iter().zip(routes) {
            draft.ensemble.trees.push(folder.fold(tree, routes, first_score)?);
        }
    }
    Ok(())
}

/// Gives the number by which splits know each route's lookup.
fn add_lookups<'a>(draft: &mut Draft, routes: impl Iterator<Item = &'a Rc<Route>>) -> FxHashMap<*const Route, usize> {
    let mut numbers = FxHashMap::default();
    let mut tables = Vec::new();
    for route in routes {
        if let Routed::Ranges(ranges) = &route.values
            && (3..=MOST_CONDITIONS + 1).contains(&ranges.len())
            && !numbers.contains_key(&Rc::as_ptr(route))
        {
            if tables.len() == MOST_LOOKUPS {
                return FxHashMap::default();
            }
            numbers.insert(Rc::as_ptr(route), draft.width() + tables.len());
            tables.push(lookup_of(route, ranges));
        }
    }
    if !tables.is_empty() {
        draft.lookups.combinations.push(Combination { features: Vec::new(), seen: Vec::new() });
        draft.lookups.tables = tables;
    }
    numbers
}

/// Its value is the branch. The number of conditions that a value is past is the number of its range.
fn lookup_of(route: &Route, ranges: &[Range]) -> Lookup {
    let range_of_missing = usize::from(ranges[0].branch != route.default_branch);
    let condition = |(place, range): (usize, &Range)| LookupCondition {
        feature: route.feature,
        test: up_to(range.last),
        default_branch: usize::from(place < range_of_missing),
    };
    let conditions: Vec<_> = ranges[..ranges.len() - 1].iter().enumerate().map(condition).collect();
    let values = (0..1u32 << conditions.len()).map(|bits| ranges[bits.count_ones() as usize].branch as u8).collect();
    Lookup { combination: 0, conditions, values }
}

/// The test that passes the doubles up to `last`, in whichever form has fewer digits.
fn up_to(last: f64) -> Test {
    let digits = |threshold: f64| format!("{threshold:e}").len();
    let next = last.next_up() + 0.0;
    if digits(next) < digits(last) { Test::Below(next) } else { Test::AtMost(last + 0.0) }
}

struct Folder {
    lookups: FxHashMap<*const Route, usize>,
    category_counts: Vec<usize>,
    nodes_left: usize,
}

/// What the chains above a node allow a feature to be: above `after` and up to `last`, or perhaps missing.
#[derive(Clone, Copy)]
struct Allowed {
    feature: usize,
    after: f64,
    last: f64,
    may_be_missing: bool,
}

/// A node of the member's tree that is still to be folded.
#[derive(Clone)]
struct Pending {
    source: NodeId,
    /// Its number in the new tree.
    id: NodeId,
    allowed: Rc<[Allowed]>,
    /// Its part of the source's cover, which copies share.
    share: f64,
}

impl Folder {
    fn fold(&mut self, tree: &Tree, routes: &[Option<Rc<Route>>], first_score: usize) -> Result<Tree> {
        let mut nodes = vec![Node::scalar(0.0)];
        let mut covers = Vec::new();
        let mut pending = vec![Pending { source: 0, id: 0, allowed: Rc::new([]), share: 1.0 }];
        while let Some(next) = pending.pop() {
            self.nodes_left = self.nodes_left.checked_sub(1).ok_or_else(too_many_copies)?;
            match &routes[next.source] {
                Some(route) => self.split(route, tree[next.source].children(), next, &mut nodes, &mut pending),
                None => {
                    nodes[next.id] = shifted(&tree[next.source], first_score);
                    covers.resize(nodes.len(), 0.0);
                    covers[next.id] = next.share * tree.cover(next.source).unwrap_or(0.0);
                }
            }
        }
        covers.resize(nodes.len(), 0.0);
        Ok(Tree::new(nodes).adding_to(first_score + tree.adds_to()).with_leaf_covers(covers))
    }

    fn split(
        &self,
        route: &Rc<Route>,
        children: &[NodeId],
        at: Pending,
        nodes: &mut Vec<Node>,
        pending: &mut Vec<Pending>,
    ) {
        let &Route { feature, default_branch, ref values } = &**route;
        let mut two_way = |feature, test, first_branch: usize| {
            let ids = add_test(nodes, at.id, feature, test, usize::from(default_branch != first_branch));
            for (id, branch) in ids.into_iter().zip([first_branch, 1 - first_branch]) {
                pending.push(Pending { source: children[branch], id, ..at.clone() });
            }
        };
        if let Some(&lookup) = self.lookups.get(&Rc::as_ptr(route)) {
            return two_way(lookup, Test::AtMost(0.0), 0);
        }
        match values {
            &Routed::Categories(ref listed, branch) => {
                if listed.is_empty() || listed.len() == self.category_counts[feature] && branch == default_branch {
                    pending.push(Pending { source: children[default_branch], ..at });
                } else {
                    two_way(feature, Test::OneOf(listed.clone()), branch);
                }
            }
            Routed::Ranges(ranges) => match ranges[..] {
                [low, _] if at.allowed.iter().all(|it| it.feature != feature) => {
                    two_way(feature, up_to(low.last), low.branch);
                }
                _ => chain(route, ranges, children, at, nodes, pending),
            },
        }
    }
}

/// One test per range that a row can still be in.
fn chain(
    route: &Route,
    ranges: &[Range],
    children: &[NodeId],
    at: Pending,
    nodes: &mut Vec<Node>,
    pending: &mut Vec<Pending>,
) {
    let feature = route.feature;
    let anything = Allowed { feature, after: f64::NEG_INFINITY, last: f64::INFINITY, may_be_missing: true };
    let allowed = at.allowed.iter().copied().find(|it| it.feature == feature).unwrap_or(anything);
    let mut parts = Vec::new();
    let mut after = allowed.after;
    for range in ranges {
        let last = range.last.min(allowed.last);
        if after < last {
            parts.push((range.branch, Allowed { feature, after, last, may_be_missing: false }));
            after = last;
        }
    }
    if allowed.may_be_missing {
        match parts.iter_mut().find(|(branch, _)| *branch == route.default_branch) {
            Some((_, part)) => part.may_be_missing = true,
            None => parts.push((route.default_branch, Allowed { feature, after, last: after, may_be_missing: true })),
        }
    }

    let mut id = at.id;
    for (place, &(branch, part)) in parts.iter().enumerate() {
        let mut own_id = id;
        if let Some((_, next)) = parts.get(place + 1) {
            let test = if next.after == next.last { Test::IsKnown } else { up_to(part.last) };
            [own_id, id] = add_test(nodes, id, feature, test, usize::from(!part.may_be_missing));
        }
        let copies = parts.iter().filter(|(other, _)| *other == branch).count();
        let allowed = at.allowed.iter().copied().filter(|it| it.feature != feature).chain([part]).collect();
        pending.push(Pending { source: children[branch], id: own_id, allowed, share: at.share / copies as f64 });
    }
}

/// Makes the node `id` a test, and gives its two new children.
fn add_test(nodes: &mut Vec<Node>, id: NodeId, feature: usize, test: Test, default_branch: usize) -> [NodeId; 2] {
    let children = [nodes.len(), nodes.len() + 1];
    nodes.resize(nodes.len() + 2, Node::scalar(0.0));
    nodes[id] = Node::test(feature, test, children, IfMissing::Branch(default_branch));
    children
}

/// A leaf of a member whose scores start at `first_score`.
fn shifted(leaf: &Node, first_score: usize) -> Node {
    let mut leaf = leaf.clone();
    if let Node::Leaf(Leaf::Shares { parts, .. }) = &mut leaf {
        for (score, _) in parts {
            *score += first_score as u32;
        }
    }
    leaf
}

fn too_many_copies() -> crate::error::Error {
    refusal(
        "this pipeline at a sensible size, since many of its tests pick out a range amid a column's numbers",
        "use `encode=\"ordinal\"` in `KBinsDiscretizer`, and no `np.abs` or `np.square`; or train shallower trees",
    )
}

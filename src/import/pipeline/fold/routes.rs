//! Which branch of an estimator's split each raw value takes.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::RawInput;
use super::feeds::Feed;
use super::pieces::{MonotonePiece, PieceFinder};
use crate::error::{Error, Result};
use crate::import::pipeline::value::Value;
use crate::model::{Ensemble, Split, Test};

/// Putting this many categories through the steps takes about half a minute.
const MOST_EVALUATIONS: usize = 1_000_000_000;

/// A split in terms of one of the model's features.
pub(super) struct Route {
    pub feature: usize,
    pub default_branch: usize,
    pub values: Routed,
}

pub(super) enum Routed {
    /// These categories take this branch, and any others the other one.
    Categories(Vec<u32>, usize),
    /// They cover all numbers, in rising order. Neighbours take different branches.
    Ranges(Vec<Range>),
}

/// The numbers after the range before it, up to `last`.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub last: f64,
    pub branch: usize,
}

/// For each tree, the route of each node that is a split.
pub(super) type Routes = Vec<Vec<Option<Rc<Route>>>>;

/// A split's feature, threshold, categories and default branch.
type SplitKey<'a> = (usize, Option<(u64, bool)>, Option<&'a [u32]>, usize);

pub(super) struct Router<'a> {
    feeds: &'a [Feed],
    inputs: &'a [RawInput],
    finder: &'a mut PieceFinder,
    pieces: FxHashMap<usize, Rc<[MonotonePiece]>>,
    known: FxHashMap<SplitKey<'a>, Rc<Route>>,
    evaluations: usize,
}

impl<'a> Router<'a> {
    pub fn new(feeds: &'a [Feed], inputs: &'a [RawInput], finder: &'a mut PieceFinder) -> Self {
        Self { feeds, inputs, finder, pieces: FxHashMap::default(), known: FxHashMap::default(), evaluations: 0 }
    }

    pub fn route_all(mut self, ensemble: &'a Ensemble) -> Result<Routes> {
        let mut routes = Vec::new();
        for tree in &ensemble.trees {
            let of_nodes = tree.nodes().iter().map(|node| node.split().map(|split| self.route(split)).transpose());
            routes.push(of_nodes.collect::<Result<_>>()?);
        }
        Ok(routes)
    }

    fn route(&mut self, split: &'a Split) -> Result<Rc<Route>> {
        let test = &split.test;
        let threshold = test.threshold().map(|threshold| (threshold.to_bits(), matches!(test, Test::Below(_))));
        let key = (split.feature, threshold, test.categories(), split.default_branch());
        if let Some(route) = self.known.get(&key) {
            return Ok(route.clone());
        }
        let column = &self.feeds[split.feature].column;
        let input = &self.inputs[column.source];
        let branch = |raw: Value| test.branch(column.value_of(raw).number()).unwrap_or(split.default_branch());
        let values = match &input.categories {
            Some(categories) => {
                self.spend(categories.len())?;
                of_categories(categories, branch)
            }
            None => {
                let pieces = match self.pieces.entry(split.feature) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(self.finder.pieces_of(column)?),
                };
                let is_marked = |piece: &MonotonePiece| {
                    input.marker.is_some_and(|it| it.contains(piece.first) && it.contains(piece.last))
                };
                let piece_count = pieces.len();
                let ranges =
                    of_numbers(pieces.iter().filter(|piece| !is_marked(piece)), |raw| branch(Value::Number(raw)));
                self.spend(piece_count)?;
                ranges
            }
        };
        let default_branch = branch(input.marker.map_or(Value::MISSING, |marker| Value::Number(marker.least)));
        let route = Rc::new(Route { feature: input.feature, default_branch, values });
        self.known.insert(key, route.clone());
        Ok(route)
    }

    fn spend(&mut self, evaluations: usize) -> Result<()> {
        self.evaluations += evaluations;
        if self.evaluations > MOST_EVALUATIONS {
            return Err(Error::data("the pipeline has too many tests on columns with very many categories")
                .help("group the rare categories, with the encoder's `min_frequency` or `max_categories`"));
        }
        Ok(())
    }
}

/// Lists the smaller side, unless that is empty.
fn of_categories(categories: &[Value], branch: impl Fn(Value) -> usize) -> Routed {
    let mut sides = [Vec::new(), Vec::new()];
    for (index, category) in (0..).zip(categories) {
        sides[branch(category.clone())].push(index);
    }
    let listed = usize::from(sides[0].is_empty() || (1..sides[0].len()).contains(&sides[1].len()));
    Routed::Categories(std::mem::take(&mut sides[listed]), listed)
}

fn of_numbers<'a>(pieces: impl Iterator<Item = &'a MonotonePiece>, branch: impl Fn(f64) -> usize) -> Routed {
    let mut ranges: Vec<Range> = Vec::new();
    for &piece in pieces {
        for last in piece.turn(&branch).into_iter().chain([piece.last]) {
            let branch = branch(last);
            match ranges.last_mut() {
                Some(previous) if previous.branch == branch => previous.last = last,
                _ => ranges.push(Range { last, branch }),
            }
        }
    }
    match ranges.last_mut() {
        Some(highest) => highest.last = f64::INFINITY,
        None => ranges.push(Range { last: f64::INFINITY, branch: branch(0.0) }),
    }
    Routed::Ranges(ranges)
}

//! Which feature each pandas column of categories is.
//!
//! The file lists the names of every such column, in order, but not which columns those are. Mostly they are the
//! categorical features. But an ordered column is a numeric feature, and a categorical feature may have been a column
//! of plain integers. So every way to hand the lists out is weighed by the names that its features never had.

use super::categories::Coded;
use crate::data::{Synonyms, boolean_number};

/// A few rare categories may well be absent from the training rows.
const UNUSED_BY_CHANCE: usize = 2;

/// The two cheapest ways to hand out some lists to the features so far, and where the cheapest put them.
#[derive(Clone, Default)]
struct Ways {
    costs: Vec<usize>,
    takers: Vec<usize>,
}

impl Ways {
    /// Adds the ways that go on from `earlier` at a cost, perhaps with one more taker.
    fn add(&mut self, earlier: &Self, cost: usize, taker: Option<usize>) {
        if earlier.costs.first().is_some_and(|least| self.costs.first().is_none_or(|&own| least + cost < own)) {
            self.takers = earlier.takers.iter().copied().chain(taker).collect();
        }
        self.costs.extend(earlier.costs.iter().map(|earlier| earlier + cost));
        self.costs.sort_unstable();
        self.costs.truncate(2);
    }
}

/// For each list, the place in `coded` of its feature; or `None` if that is in doubt.
/// `texts` has the values of each of `coded` in the training table, where that is at hand.
pub(super) fn takers(lists: &[Vec<String>], coded: &[Coded], texts: &[Option<Vec<&str>>]) -> Option<Vec<usize>> {
    let has_table = texts.iter().any(Option::is_some);
    if !has_table && let Some(takers) = usual_takers(lists, coded) {
        return Some(takers);
    }
    // By the number of lists handed out so far.
    let mut ways = vec![Ways::default(); lists.len() + 1];
    ways[0].costs.push(0);
    for (place, feature) in coded.iter().enumerate() {
        let mut next = vec![Ways::default(); ways.len()];
        for (given, earlier) in ways.iter().enumerate() {
            // A categorical feature seldom goes without.
            next[given].add(earlier, usize::from(feature.is_categorical), None);
            let holds_texts = |names: &&Vec<String>| texts[place].as_ref().is_none_or(|texts| holds_all(names, texts));
            if let Some(unused) = lists.get(given).filter(holds_texts).and_then(|names| unused_names(names, feature)) {
                next[given + 1].add(earlier, unused, Some(place));
            }
        }
        ways = next;
    }
    let Ways { costs, takers } = ways.pop()?;
    // Text in a numeric feature is refused when predicting, but numbers would give wrong answers.
    let margin = if !has_table && lists.iter().any(|names| pass_for_other_codes(names)) { UNUSED_BY_CHANCE } else { 0 };
    let least = costs.first()?;
    costs.get(1).is_none_or(|&second| second > least + margin).then_some(takers)
}

fn holds_all(names: &[String], texts: &[&str]) -> bool {
    let known: rustc_hash::FxHashSet<_> = names.iter().map(|name| name.trim()).collect();
    let synonyms = Synonyms::of(names);
    texts.iter().all(|text| known.contains(text.trim()) || synonyms.category_of(text).is_some())
}

/// The categorical features, if there is one per list and nothing speaks against that.
fn usual_takers(lists: &[Vec<String>], coded: &[Coded]) -> Option<Vec<usize>> {
    let categorical: Vec<_> = (0..coded.len()).filter(|&place| coded[place].is_categorical).collect();
    if lists.len() != categorical.len() {
        return None;
    }
    let unused = lists.iter().zip(&categorical).map(|(names, &place)| unused_names(names, &coded[place]));
    let unused: usize = unused.sum::<Option<_>>()?;
    // Only a list of numbers must be beyond doubt.
    let any_list_moved = fewest_unused_otherwise(lists, coded, |_| true);
    let numbers_moved = fewest_unused_otherwise(lists, coded, pass_for_other_codes);
    let is_doubtful = any_list_moved.is_some_and(|other| other + UNUSED_BY_CHANCE < unused)
        || numbers_moved.is_some_and(|other| other <= unused);
    (!is_doubtful).then_some(categorical)
}

/// How many names at the two ends the feature would never have had, or `None` if they are too few for its codes.
fn unused_names(names: &[String], coded: &Coded) -> Option<usize> {
    Some(names.len().checked_sub(coded.code_count())? + coded.first_code)
}

/// Whether the names are numbers, and not simply their own codes.
fn pass_for_other_codes(names: &[String]) -> bool {
    let numbers: Option<Vec<f64>> = names.iter().map(|name| name.parse().ok().or(boolean_number(name))).collect();
    numbers.is_some_and(|numbers| numbers.into_iter().zip(0..).any(|(number, code)| number != f64::from(code)))
}

/// Of the ways to hand the lists out in order that give some list to a numeric feature: the fewest unused names.
fn fewest_unused_otherwise(
    lists: &[Vec<String>],
    coded: &[Coded],
    suits_numbers: fn(&[String]) -> bool,
) -> Option<usize> {
    // By the number of lists handed out so far: with only categorical features, and with some numeric one.
    let mut usual: Vec<Option<usize>> = vec![None; lists.len() + 1];
    let mut otherwise = usual.clone();
    usual[0] = Some(0);
    let may_be_numeric: Vec<_> = lists.iter().map(|names| suits_numbers(names)).collect();
    let least = |a: Option<usize>, b: Option<usize>| a.into_iter().chain(b).min();
    for feature in coded {
        for (given, names) in lists.iter().enumerate().rev() {
            let Some(unused) = unused_names(names, feature) else { continue };
            let after = |before: Option<usize>| before.map(|total| total + unused);
            if feature.is_categorical {
                usual[given + 1] = least(usual[given + 1], after(usual[given]));
                otherwise[given + 1] = least(otherwise[given + 1], after(otherwise[given]));
            } else if may_be_numeric[given] {
                otherwise[given + 1] = least(otherwise[given + 1], after(least(usual[given], otherwise[given])));
            }
        }
    }
    otherwise[lists.len()]
}

//! One if-then rule per leaf, with the conditions on each feature merged.

use rustc_hash::FxHashMap;

use super::outline::{Arrival, Entry, Outline};
use super::words;
use crate::describe::words::amount;
use crate::error::{percent, printable};
use crate::model::{Model, Test};

/// More categories than this are just "any other".
const MOST_LEFT: usize = 6;

/// A threshold, and whether it belongs to the values below it.
type RangeEnd = (f64, bool);

enum ValueSet {
    Range(Option<RangeEnd>, Option<RangeEnd>),
    In(Vec<u32>),
    NotIn(Vec<u32>),
}

struct FeatureCondition {
    feature: usize,
    values: ValueSet,
    takes_missing: bool,
}

impl ValueSet {
    fn new(Arrival { split, branch, category, .. }: Arrival) -> Self {
        let bound = split.test.threshold().map(|threshold| (threshold, matches!(split.test, Test::AtMost(_))));
        match (split.test.categories(), category, branch) {
            (_, Some(category), _) => Self::In(vec![category]),
            (Some(categories), None, 0) => Self::In(categories.to_vec()),
            (Some(categories), None, _) => Self::NotIn(categories.to_vec()),
            (None, _, 0) => Self::Range(None, bound),
            (None, ..) => Self::Range(bound.or(Some((f64::INFINITY, true))), None),
        }
    }

    fn and(&mut self, other: Self) {
        let tighter = |a: Option<RangeEnd>, b: Option<RangeEnd>, is_low: bool| {
            a.into_iter().chain(b).reduce(|a, b| if (a > b) == is_low { a } else { b })
        };
        match (&mut *self, other) {
            (Self::Range(low, high), Self::Range(above, below)) => {
                *low = tighter(*low, above, true);
                *high = tighter(*high, below, false);
            }
            (Self::In(categories), Self::In(others)) => categories.retain(|category| others.contains(category)),
            (Self::In(categories), Self::NotIn(others)) => categories.retain(|category| !others.contains(category)),
            (Self::NotIn(barred), Self::In(categories)) => {
                *self = Self::In(categories.into_iter().filter(|category| !barred.contains(category)).collect())
            }
            (Self::NotIn(barred), Self::NotIn(others)) => {
                barred.extend(others);
                barred.sort_unstable();
                barred.dedup();
            }
            _ => unreachable!("a feature is either numeric or nominal"),
        }
    }
}

impl FeatureCondition {
    fn text(&self, model: &Model) -> String {
        let attribute = model.attribute(self.feature);
        let name = printable(&attribute.name);
        let value = |value| words::value(model, self.feature, value);
        let upper = |(threshold, is_included): RangeEnd| {
            format!("{} {}", if is_included { "<=" } else { "<" }, value(threshold))
        };
        let text = match &self.values {
            ValueSet::Range(Some((f64::INFINITY, _)), _) => return format!("{name} is missing"),
            ValueSet::Range(None, None) => format!("{name} is known"),
            &ValueSet::Range(Some((low, is_excluded)), Some(high)) => {
                format!("{} {} {name} {}", value(low), if is_excluded { "<" } else { "<=" }, upper(high))
            }
            &ValueSet::Range(Some((low, is_excluded)), None) => {
                format!("{name} {} {}", if is_excluded { ">" } else { ">=" }, value(low))
            }
            &ValueSet::Range(None, Some(high)) => format!("{name} {}", upper(high)),
            ValueSet::NotIn(barred)
                if is_shorter_as_a_list(attribute.category_count() - barred.len(), barred.len()) =>
            {
                format!("{name} {}", words::category_set(attribute, &words::other_categories(attribute, barred), true))
            }
            ValueSet::In(categories) | ValueSet::NotIn(categories) => {
                format!("{name} {}", words::category_set(attribute, categories, matches!(self.values, ValueSet::In(_))))
            }
        };
        if self.takes_missing { format!("({text} or missing)") } else { text }
    }
}

/// Whether to name the categories that are left, rather than those that are barred.
fn is_shorter_as_a_list(left: usize, barred: usize) -> bool {
    (1..=barred).contains(&left)
}

/// The categories that can take a branch of a test of categories, given the tests above it, where that is the short way to say it.
pub(super) fn categories_left(outline: &Outline, arrival: Arrival) -> Option<Vec<u32>> {
    let feature = arrival.split.feature;
    let listed = arrival.split.test.categories().filter(|_| arrival.category.is_none())?;
    let mut values = ValueSet::new(arrival);
    let above = std::iter::successors(Some(arrival), |arrival| outline.entries[arrival.parent].arrival).skip(1);
    for above in above.filter(|above| above.split.feature == feature) {
        values.and(ValueSet::new(above));
    }
    let attribute = outline.model.attribute(feature);
    match values {
        ValueSet::In(categories) => is_shorter_as_a_list(categories.len(), listed.len()).then_some(categories),
        ValueSet::NotIn(barred) => {
            is_shorter_as_a_list(attribute.category_count() - barred.len(), listed.len().min(MOST_LEFT))
                .then(|| words::other_categories(attribute, &barred))
        }
        ValueSet::Range(..) => None,
    }
}

fn conditions(outline: &Outline, leaf: &Entry) -> Vec<String> {
    let path: Vec<_> = std::iter::successors(leaf.arrival, |arrival| outline.entries[arrival.parent].arrival).collect();
    let mut merged = Vec::<FeatureCondition>::new();
    let mut place_of = FxHashMap::default();
    for arrival in path.into_iter().rev() {
        let feature = arrival.split.feature;
        let takes_missing = arrival.split.missing_branch(outline.model.missing) == Some(arrival.branch);
        let place = *place_of.entry(feature).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(earlier) => {
                earlier.values.and(ValueSet::new(arrival));
                earlier.takes_missing &= takes_missing;
            }
            None => merged.push(FeatureCondition { feature, values: ValueSet::new(arrival), takes_missing }),
        }
    }
    merged.iter().map(|condition| condition.text(outline.model)).collect()
}

/// `if width <= 0.6 then class = setosa`
pub(crate) fn rule(outline: &Outline, leaf: &Entry) -> String {
    let model = outline.model;
    let conditions = conditions(outline, leaf);
    let opening =
        if conditions.is_empty() { "always".to_owned() } else { format!("if {} then", conditions.join(" and ")) };
    let sign = if !model.is_ensemble() { "=" } else { "gets" };
    format!("{opening} {} {sign} {}", printable(&model.schema.class.name), outline.title(leaf))
}

/// A rule with its support and confidence.
pub(crate) fn line(outline: &Outline, leaf: &Entry) -> String {
    let evidence = outline.total(leaf).zip(outline.total(&outline.entries[0])).map(|(own, all)| {
        let confidence = outline.counts(leaf).zip(outline.label(leaf)).map(|(counts, label)| {
            let share = if counts.is_empty() { "unknown".to_owned() } else { percent(counts.of(label) / own) };
            format!(", confidence {share}")
        });
        let support = amount(Some(own), all, outline.model.origin.is_weighted);
        format!("  (support {support}{})", confidence.unwrap_or_default())
    });
    format!("{}{}\n", rule(outline, leaf), evidence.unwrap_or_default())
}

/// Every rule, one per line.
pub(crate) fn text(outline: &Outline) -> String {
    outline.entries.iter().filter(|entry| entry.children.is_empty()).map(|leaf| line(outline, leaf)).collect()
}

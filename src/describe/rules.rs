//! One if-then rule per leaf, with the conditions on each feature merged.

use rustc_hash::FxHashMap;

use super::outline::{Arrival, Entry, Outline};
use super::words;
use crate::describe::words::amount;
use crate::error::{percent, printable};
use crate::model::{Model, Test};

/// More labels than this are just "any other".
const MOST_LEFT: usize = 6;

/// A threshold, and whether it belongs to the values below it.
type Bound = (f64, bool);

enum Values {
    Range(Option<Bound>, Option<Bound>),
    In(Vec<u32>),
    NotIn(Vec<u32>),
}

struct Condition {
    feature: usize,
    values: Values,
    takes_missing: bool,
}

impl Values {
    fn new(Arrival { split, branch, label, .. }: Arrival) -> Self {
        let bound = split.test.threshold().map(|threshold| (threshold, matches!(split.test, Test::AtMost(_))));
        match (split.test.categories(), label, branch) {
            (_, Some(label), _) => Self::In(vec![label]),
            (Some(labels), None, 0) => Self::In(labels.to_vec()),
            (Some(labels), None, _) => Self::NotIn(labels.to_vec()),
            (None, _, 0) => Self::Range(None, bound),
            (None, ..) => Self::Range(bound.or(Some((f64::INFINITY, true))), None),
        }
    }

    fn and(&mut self, other: Self) {
        let tighter = |a: Option<Bound>, b: Option<Bound>, is_low: bool| {
            a.into_iter().chain(b).reduce(|a, b| if (a > b) == is_low { a } else { b })
        };
        match (&mut *self, other) {
            (Self::Range(low, high), Self::Range(above, below)) => {
                (*low, *high) = (tighter(*low, above, true), tighter(*high, below, false))
            }
            (Self::In(labels), Self::In(others)) => labels.retain(|label| others.contains(label)),
            (Self::In(labels), Self::NotIn(others)) => labels.retain(|label| !others.contains(label)),
            (Self::NotIn(barred), Self::In(labels)) => {
                *self = Self::In(labels.into_iter().filter(|label| !barred.contains(label)).collect())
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

impl Condition {
    fn text(&self, model: &Model) -> String {
        let attribute = &model.schema.features[self.feature];
        let name = printable(&attribute.name);
        let value = |value| words::value(model, self.feature, value);
        let upper =
            |(threshold, is_included): Bound| format!("{} {}", if is_included { "<=" } else { "<" }, value(threshold));
        let text = match &self.values {
            Values::Range(Some((f64::INFINITY, _)), _) => return format!("{name} is missing"),
            Values::Range(None, None) => format!("{name} is known"),
            &Values::Range(Some((low, is_excluded)), Some(high)) => {
                format!("{} {} {name} {}", value(low), if is_excluded { "<" } else { "<=" }, upper(high))
            }
            &Values::Range(Some((low, is_excluded)), None) => {
                format!("{name} {} {}", if is_excluded { ">" } else { ">=" }, value(low))
            }
            &Values::Range(None, Some(high)) => format!("{name} {}", upper(high)),
            Values::NotIn(barred) if is_shorter_as_a_list(attribute.category_count() - barred.len(), barred.len()) => {
                format!("{name} {}", words::label_set(attribute, &words::other_labels(attribute, barred), true))
            }
            Values::In(labels) | Values::NotIn(labels) => {
                format!("{name} {}", words::label_set(attribute, labels, matches!(self.values, Values::In(_))))
            }
        };
        if self.takes_missing { format!("({text} or missing)") } else { text }
    }
}

/// Whether to name the labels that are left, rather than those that are barred.
fn is_shorter_as_a_list(left: usize, barred: usize) -> bool {
    (1..=barred).contains(&left)
}

/// The labels that can take a branch of a test of labels, given the tests above it, where that is the short way to say it.
pub(super) fn labels_left(outline: &Outline, arrival: Arrival) -> Option<Vec<u32>> {
    let feature = arrival.split.feature;
    let listed = arrival.split.test.categories().filter(|_| arrival.label.is_none())?;
    let mut values = Values::new(arrival);
    let above = std::iter::successors(Some(arrival), |arrival| outline.entries[arrival.parent].arrival).skip(1);
    above.filter(|above| above.split.feature == feature).for_each(|above| values.and(Values::new(above)));
    let attribute = &outline.model.schema.features[feature];
    match values {
        Values::In(labels) => is_shorter_as_a_list(labels.len(), listed.len()).then_some(labels),
        Values::NotIn(barred) => {
            is_shorter_as_a_list(attribute.category_count() - barred.len(), listed.len().min(MOST_LEFT))
                .then(|| words::other_labels(attribute, &barred))
        }
        Values::Range(..) => None,
    }
}

fn conditions(outline: &Outline, leaf: &Entry) -> Vec<String> {
    let path: Vec<_> = std::iter::successors(leaf.arrival, |arrival| outline.entries[arrival.parent].arrival).collect();
    let mut merged = Vec::<Condition>::new();
    let mut place_of = FxHashMap::default();
    for arrival in path.into_iter().rev() {
        let feature = arrival.split.feature;
        let takes_missing = arrival.split.missing_branch(outline.model.missing) == Some(arrival.branch);
        let place = *place_of.entry(feature).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(earlier) => {
                earlier.values.and(Values::new(arrival));
                earlier.takes_missing &= takes_missing;
            }
            None => merged.push(Condition { feature, values: Values::new(arrival), takes_missing }),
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

/// Every rule with its support and confidence, one per line.
pub(crate) fn text(outline: &Outline) -> String {
    let line = |leaf: &Entry| {
        let evidence = outline.total(leaf).zip(outline.total(&outline.entries[0])).map(|(own, all)| {
            let confidence = outline.counts(leaf).zip(outline.label(leaf)).map(|(counts, label)| {
                let share = if counts.is_empty() { "unknown".to_owned() } else { percent(counts.of(label) / own) };
                format!(", confidence {share}")
            });
            let support = amount(Some(own), all, outline.model.origin.is_weighted);
            format!("  (support {support}{})", confidence.unwrap_or_default())
        });
        format!("{}{}\n", rule(outline, leaf), evidence.unwrap_or_default())
    };
    outline.entries.iter().filter(|entry| entry.children.is_empty()).map(line).collect()
}

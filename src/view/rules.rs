//! One if-then rule per leaf, with the conditions on each feature merged.

use rustc_hash::FxHashMap;

use super::outline::{Arrival, Entry, Outline};
use super::words;
use crate::error::printable;
use crate::model::{IfMissing, Model, Test, amount};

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
        match (split.test.labels(), label, branch) {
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
        let (name, value) = (printable(&attribute.name), |value| words::value(model, self.feature, value));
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
            Values::NotIn(barred) if 2 * barred.len() >= attribute.label_count() => {
                format!("{name} {}", words::label_set(attribute, &words::other_labels(attribute, barred), true))
            }
            Values::In(labels) | Values::NotIn(labels) => {
                format!("{name} {}", words::label_set(attribute, labels, matches!(self.values, Values::In(_))))
            }
        };
        if self.takes_missing { format!("({text} or missing)") } else { text }
    }
}

fn conditions(outline: &Outline, leaf: &Entry) -> Vec<String> {
    let path: Vec<_> = std::iter::successors(leaf.arrival, |arrival| outline.entries[arrival.parent].arrival).collect();
    let (mut merged, mut place_of) = (Vec::<Condition>::new(), FxHashMap::default());
    for arrival in path.into_iter().rev() {
        let (feature, takes_missing) =
            (arrival.split.feature, arrival.split.missing == IfMissing::Branch(arrival.branch));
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

pub(super) fn text(outline: &Outline) -> String {
    let model = outline.model;
    let rule = |leaf: &Entry| {
        let conditions = conditions(outline, leaf);
        let opening =
            if conditions.is_empty() { "always".to_owned() } else { format!("if {} then", conditions.join(" and ")) };
        let evidence =
            outline.counts(leaf).zip(outline.tree.counts(0)).zip(outline.label(leaf)).map(|((own, all), label)| {
                let confidence = if own.is_empty() {
                    "unknown".to_owned()
                } else {
                    format!("{:.1}%", 100.0 * own.of(label) / own.total())
                };
                format!(
                    "  (support {}, confidence {confidence})",
                    amount(Some(own.total()), all.total(), model.origin.is_weighted)
                )
            });
        let (class, sign) =
            (printable(&model.schema.class.name), if model.only_tree().is_some() { "=" } else { "gets" });
        format!("{opening} {class} {sign} {}{}\n", outline.title(leaf), evidence.unwrap_or_default())
    };
    outline.entries.iter().filter(|entry| entry.children.is_empty()).map(rule).collect()
}

//! An if-then rule a leaf, with the conditions on each feature merged.

use rustc_hash::FxHashMap;

use super::words::{self, amount};
use crate::error::printable;
use crate::tree::{Model, Split, Test};

enum Condition {
    /// Above the first bound, and at most the second.
    Range(Option<f64>, Option<f64>),
    In(Vec<usize>),
    NotIn(Vec<usize>),
}

impl Condition {
    fn new(split: &Split, branch: usize) -> Self {
        match (&split.test, branch) {
            (&Test::AtMost(threshold), 0) => Self::Range(None, Some(threshold)),
            (&Test::AtMost(threshold), _) => Self::Range(Some(threshold), None),
            (Test::EachLabel, _) => Self::In(vec![branch]),
            (Test::OneOf(labels), 0) => Self::In(labels.iter().map(|&label| label as usize).collect()),
            (Test::OneOf(labels), _) => Self::NotIn(labels.iter().map(|&label| label as usize).collect()),
        }
    }

    fn and(&mut self, other: Self) {
        let tighter = |a: Option<f64>, b: Option<f64>, pick: fn(f64, f64) -> f64| a.into_iter().chain(b).reduce(pick);
        match (&mut *self, other) {
            (Self::Range(low, high), Self::Range(above, at_most)) => {
                (*low, *high) = (tighter(*low, above, f64::max), tighter(*high, at_most, f64::min))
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

    fn text(&self, model: &Model, feature: usize) -> String {
        let attribute = &model.schema.features[feature];
        let (name, value) = (printable(&attribute.name), |value| words::value(model, feature, value));
        let outcome = match *self {
            Self::Range(Some(low), Some(high)) => return format!("{} < {name} <= {}", value(low), value(high)),
            Self::Range(Some(low), None) => format!("> {}", value(low)),
            Self::Range(None, high) => format!("<= {}", high.map(value).unwrap_or_default()),
            Self::NotIn(ref barred) if 2 * barred.len() >= attribute.label_count() => {
                let rest: Vec<_> =
                    (0..attribute.label_count()).filter(|label| barred.binary_search(label).is_err()).collect();
                words::label_set(attribute, rest.into_iter(), true)
            }
            Self::In(ref labels) | Self::NotIn(ref labels) => {
                words::label_set(attribute, labels.iter().copied(), matches!(self, Self::In(_)))
            }
        };
        format!("{name} {outcome}")
    }
}

pub(super) fn text(model: &Model) -> String {
    let (tree, class) = (&model.tree, &model.schema.class);
    let (parents, answering, total) = (tree.parents(), tree.answering_counts(), tree[0].counts.total());
    let rule = |leaf: usize| {
        let path: Vec<_> =
            std::iter::successors(Some(leaf), |&id| Some(parents[id].0)).take_while(|&id| id > 0).collect();
        let (mut merged, mut place_of) = (Vec::<(usize, Condition)>::new(), FxHashMap::default());
        for (split, branch) in
            path.into_iter().rev().filter_map(|id| Some((tree[parents[id].0].split.as_ref()?, parents[id].1)))
        {
            let (place, condition) =
                (*place_of.entry(split.feature).or_insert(merged.len()), Condition::new(split, branch));
            match merged.get_mut(place) {
                Some((_, earlier)) => earlier.and(condition),
                None => merged.push((split.feature, condition)),
            }
        }
        let conditions: Vec<_> = merged.iter().map(|(feature, condition)| condition.text(model, *feature)).collect();
        let opening =
            if conditions.is_empty() { "always".to_owned() } else { format!("if {} then", conditions.join(" and ")) };
        let (label, rows) = (answering[leaf].label(), tree[leaf].counts.total());
        let confidence = if rows > 0.0 {
            format!("{:.1}%", 100.0 * tree[leaf].counts.of(label) / rows)
        } else {
            "unknown".to_owned()
        };
        let support = amount(Some(rows), total, model.origin.is_weighted);
        format!(
            "{opening} {} = {}  (support {support}, confidence {confidence})\n",
            printable(&class.name),
            words::label(class, label)
        )
    };
    (0..tree.len()).filter(|&id| tree[id].split.is_none()).map(rule).collect()
}

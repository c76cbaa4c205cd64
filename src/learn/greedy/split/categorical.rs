//! The best test of a categorical feature.

use super::{Candidate, Known, Shape, Splitter, category_sets};
use crate::learn::greedy::settings::CategoricalTest;
use crate::math::at_least;
use crate::math::n_log_n;

pub(super) fn candidate(splitter: &Splitter, known: &Known) -> Option<Candidate> {
    let unsplit = splitter.settings.impurity.of(known.totals.iter().copied());
    match splitter.settings.categorical_test {
        CategoricalTest::EachCategory => each_category(splitter, known, unsplit),
        CategoricalTest::OneAgainstRest => one_against_rest(splitter, known, unsplit),
        CategoricalTest::TwoSets => two_sets(splitter, known, unsplit),
    }
}

fn each_category(splitter: &Splitter, known: &Known, unsplit: f64) -> Option<Candidate> {
    let mut saved = unsplit;
    let mut branch_terms = 0.0;
    let mut large_branches = 0;
    known.for_each_value(|_, counts| {
        let weight = counts.iter().sum();
        saved -= splitter.settings.impurity.of(counts.iter().copied().filter(|&count| count > 0.0));
        branch_terms += n_log_n(weight);
        large_branches += usize::from(at_least(weight, splitter.settings.min_leaf));
    });
    let gain = splitter.gain(known, saved);
    let ratio = splitter.ratio(known, gain, branch_terms);
    (large_branches >= 2).then_some(Candidate {
        list: *known.list,
        gain,
        ratio,
        shape: Shape::EachCategory,
        missing_is_low: false,
    })
}

fn one_against_rest(splitter: &Splitter, known: &Known, unsplit: f64) -> Option<Candidate> {
    let settings = splitter.settings;
    let score = |candidate: &Candidate| {
        if settings.criterion == crate::options::Criterion::GainRatio { candidate.ratio } else { candidate.gain }
    };
    let mut holder = None;
    let mut bar = splitter.score_to_beat();
    known.for_each_value(|category, counts| {
        let weight = counts.iter().sum();
        if !at_least(weight, settings.min_leaf) || !at_least(known.weight - weight, settings.min_leaf) {
            return;
        }
        let rest = known.totals.iter().zip(counts).map(|(total, count)| total - count);
        let saved = unsplit - settings.impurity.of(counts.iter().copied()) - settings.impurity.of(rest);
        let candidate = splitter.two_way(known, splitter.gain(known, saved), weight, Shape::Set(vec![category]));
        if category == 0 || score(&candidate) - bar > splitter.margin {
            bar = score(&candidate);
            holder = Some(candidate);
        } else if holder.is_none() {
            // It still makes the feature a candidate, which lowers the mean gain.
            holder = Some(Candidate { gain: 0.0, ratio: 0.0, ..candidate });
        }
    });
    holder
}

fn two_sets(splitter: &Splitter, known: &Known, unsplit: f64) -> Option<Candidate> {
    let mut categories = Vec::new();
    let mut counts = Vec::new();
    known.for_each_value(|category, of_category| {
        if of_category.iter().any(|&count| count > 0.0) {
            categories.push(category);
            counts.extend_from_slice(of_category);
        }
    });
    let best = category_sets::best(&counts, &known.totals, splitter.settings.impurity, splitter.settings.min_leaf)?;
    // The lighter side is the one listed, so categories that no row here has go with the majority.
    let listed_side = 2.0 * best.weight <= known.weight;
    let listed = categories
        .into_iter()
        .zip(best.members)
        .filter(|&(_, is_member)| is_member == listed_side)
        .map(|(category, _)| category);
    Some(splitter.two_way(known, splitter.gain(known, unsplit - best.cost), best.weight, Shape::Set(listed.collect())))
}

//! Which columns the score depends on, and what each of the leading ones does to it.

use super::chart::{Axis, Chart};
use super::name;
use crate::data::{DateFormat, Table};
use crate::describe::words::rounded;
use crate::error::{listed, quoted};
use crate::eval::{Measure, ShuffleImportance};
use crate::math::Random;
use crate::model::{Link, Model};
use crate::predict::Explainer;
use crate::view::words::fixed;

const MOST_BARS: usize = 25;
const MOST_EFFECTS: usize = 6;
const MOST_CATEGORIES: usize = 10;
const SAMPLED_ROWS: usize = 400;
/// A chart leaves out one in this many values at each end, so that an outlier does not squeeze the rest.
const ROWS_PER_OUTLIER: usize = 100;
/// A column's effect is drawn if it has at least this share of the leading column's importance.
const LEAST_SHARE_OF_LEADER: f64 = 0.01;
const MILLISECONDS_PER_HOUR: f64 = 3_600_000.0;
const HOURS_PER_YEAR: f64 = 365.2425 * 24.0;

/// A horizontal bar. Its ends are percentages of the room for it.
pub(super) struct Bar {
    pub name: String,
    pub start: f64,
    pub width: f64,
    pub is_negative: bool,
    pub figure: String,
}

fn bars(amounts: Vec<(String, f64)>, figure: impl Fn(f64) -> String) -> Vec<Bar> {
    let least = amounts.iter().fold(0.0, |least: f64, (_, amount)| least.min(*amount));
    let most = amounts.iter().fold(0.0, |most: f64, (_, amount)| most.max(*amount));
    let scale = 100.0 / (most - least).max(f64::MIN_POSITIVE.sqrt());
    let bar = |(name, amount): (String, f64)| Bar {
        name,
        start: (amount.min(0.0) - least) * scale,
        width: amount.abs() * scale,
        is_negative: amount < 0.0,
        figure: figure(amount),
    };
    amounts.into_iter().map(bar).collect()
}

pub(super) struct Importance {
    pub sentence: String,
    pub bars: Vec<Bar>,
    pub advice: Option<String>,
}

impl Importance {
    pub fn new(model: &Model, importance: &ShuffleImportance) -> Self {
        let ShuffleImportance { measure, falls } = importance;
        let measure = match measure {
            Measure::RocArea => "ROC area",
            Measure::Accuracy => "accuracy",
            Measure::RSquared => "R²",
        };
        let column = |feature: usize| &model.schema.features[feature].name;
        let shown = falls.iter().take(MOST_BARS).map(|&(feature, fall)| (name(column(feature)), fall));
        let mut sentence =
            format!("How far the {measure} on the test rows falls when one column's values are shuffled.");
        if falls.len() > MOST_BARS {
            sentence += &format!(" These are the {MOST_BARS} leading columns.");
        }
        let idle: Vec<_> =
            falls.iter().rev().take_while(|(_, fall)| *fall <= 0.0).map(|&(feature, _)| column(feature)).collect();
        let advice = (!idle.is_empty()).then(|| {
            format!(
                "Shuffling {} does no harm, so a model may do as well without {}.",
                listed(&idle),
                if idle.len() == 1 { "it" } else { "them" }
            )
        });
        Self { sentence, bars: bars(shown.collect(), |fall| fixed(fall, 3)), advice }
    }
}

/// One column's SHAP values.
pub(super) struct Effect {
    pub column: String,
    /// What they move, and anything that the picture leaves out.
    pub caption: String,
    /// For a number, each row's value. Categories have a bar each, for their mean.
    pub chart: Option<Chart>,
    pub bars: Vec<Bar>,
}

/// `focus` is the one of two labels that the effects are to speak of.
pub(super) fn effects(model: &Model, table: &Table, importance: &ShuffleImportance, focus: usize) -> Vec<Effect> {
    let least = importance.falls.first().map_or(0.0, |leader| leader.1 * LEAST_SHARE_OF_LEADER);
    let tested = model.tested_features();
    let matters = |&&(feature, fall): &&(usize, f64)| fall > least.max(0.0) && tested.contains(&feature);
    let leading: Vec<_> =
        importance.falls.iter().filter(matters).take(MOST_EFFECTS).map(|&(feature, _)| feature).collect();
    if leading.is_empty() {
        return Vec::new();
    }
    // A model past the limits for SHAP values still gets the rest of its report.
    let Ok(explainer) = Explainer::even_without_covers(model) else { return Vec::new() };
    let per_score = model.inputs.len() + 1;
    // The values of all sampled rows are in memory at once.
    const MOST_VALUES: usize = 20_000_000;
    let mut rows = table.all_rows();
    Random::new(1).shuffle(&mut rows);
    rows.truncate(SAMPLED_ROWS.min(MOST_VALUES / explainer.values_per_row()));
    let sample = table.select(&rows);
    let values = explainer.values_of((&sample).into(), 0..rows.len());

    let effect = |feature: usize| {
        let of_score =
            |score: usize| values.iter().skip(score * per_score + feature).step_by(explainer.values_per_row());
        let size = |&score: &usize| of_score(score).map(|value| value.abs()).sum::<f64>();
        let (label, score, sign) = match (model.schema.labels().len(), model.scores_per_member()) {
            (2, 1) => (focus, 0, if focus == 0 { -1.0 } else { 1.0 }),
            (2, _) => (focus, focus, 1.0),
            (_, scores) => {
                let score = (0..scores).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(0);
                (score, score, 1.0)
            }
        };
        let inputs = (0..rows.len()).map(|row| sample.columns[feature].get(row));
        let pairs = inputs.zip(of_score(score)).map(|(input, value)| [input, sign * value]).collect();
        Effect::new(model, feature, pairs, format!("On {}.", unit(model, label)))
    };
    leading.into_iter().filter(|_| !rows.is_empty()).map(effect).collect()
}

/// What the SHAP values for a label add up to.
fn unit(model: &Model, label: usize) -> String {
    let links = &model.output.links[..];
    if model.predicts_value() {
        let target = quoted(&name(&model.schema.class.name));
        return if links.is_empty() { target } else { format!("the score behind {target}") };
    }
    let is_calibrated = model.output.calibration.as_ref().is_some_and(|calibration| !calibration.is_identity());
    let measure = match links {
        [] if !is_calibrated => "probability of",
        [Link::Sigmoid(1.0)] if !is_calibrated => "log odds of",
        _ => "score for",
    };
    format!("the {measure} {}", quoted(&name(&model.schema.labels()[label])))
}

impl Effect {
    /// `pairs` has each row's input and its SHAP value.
    fn new(model: &Model, feature: usize, pairs: Vec<[f64; 2]>, mut caption: String) -> Self {
        let attribute = &model.schema.features[feature];
        let column = name(&attribute.name);
        let (missing, mut known): (Vec<_>, Vec<_>) =
            pairs.into_iter().partition(|pair| model.is_missing(feature, pair[0]));
        known.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mean = |pairs: &[[f64; 2]]| pairs.iter().map(|pair| pair[1]).sum::<f64>() / pairs.len() as f64;
        let signed = |value: f64| format!("{}{}", if value > 0.0 { "+" } else { "" }, rounded(value, 3));
        if !missing.is_empty() {
            caption += &format!(" A missing value has {} on average.", signed(mean(&missing)));
        }
        if attribute.is_nominal() {
            let mut categories: Vec<_> = known.chunk_by(|a, b| a[0] == b[0]).collect();
            if categories.len() > MOST_CATEGORIES {
                categories.sort_by_key(|pairs| std::cmp::Reverse(pairs.len()));
                categories.truncate(MOST_CATEGORIES);
                caption += &format!(" These are the {MOST_CATEGORIES} commonest categories.");
            }
            let category = |pairs: &[[f64; 2]]| model.category(feature, pairs[0][0]).unwrap_or_default();
            let mut means: Vec<_> =
                categories.into_iter().map(|pairs| (name(attribute.category(category(pairs))), mean(pairs))).collect();
            means.sort_by(|a, b| b.1.total_cmp(&a.1));
            return Self { column, caption, chart: None, bars: bars(means, signed) };
        }
        known.retain(|pair| pair[0].is_finite());
        let outliers = known.len() / ROWS_PER_OUTLIER;
        let chart = scatter(&known[outliers..known.len() - outliers], attribute.date_format());
        Self { column, caption, chart, bars: Vec::new() }
    }
}

/// The pairs are in the order of their inputs.
fn scatter(pairs: &[[f64; 2]], format: Option<&DateFormat>) -> Option<Chart> {
    let (title, place): (_, fn(f64) -> f64) = match format {
        None => ("Value", |value| value),
        Some(DateFormat::Time) => ("Hour", |value| value / MILLISECONDS_PER_HOUR),
        Some(_) => ("Year", |value| 1970.0 + value / MILLISECONDS_PER_HOUR / HOURS_PER_YEAR),
    };
    let first = place(pairs.first()?[0]);
    let last = place(pairs.last()?[0]);
    let least = pairs.iter().fold(0.0, |least: f64, pair| least.min(pair[1]));
    let most = pairs.iter().fold(0.0, |most: f64, pair| most.max(pair[1]));
    let chart = Chart::new(340.0, 220.0, Axis::linear(title, first, last), Axis::linear("Effect", least, most));
    Some(chart.line([[first, 0.0], [last, 0.0]], None).dots(pairs.iter().map(|pair| [place(pair[0]), pair[1]])))
}

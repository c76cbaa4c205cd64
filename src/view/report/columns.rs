//! Which columns the score depends on, and what each of the leading ones does to it.

use super::chart::{Axis, Chart};
use super::name;
use crate::data::DateFormat;
use crate::describe::words::rounded;
use crate::error::{listed, quoted};
use crate::eval::{FeatureEffect, Measure, ShuffleImportance};
use crate::model::{Link, Model};
use crate::view::words::fixed;

const MOST_BARS: usize = 25;
const MOST_CATEGORIES: usize = 10;
/// A chart leaves out one in this many values at each end, so that an outlier does not squeeze the rest.
const ROWS_PER_OUTLIER: usize = 100;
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
        let ShuffleImportance { measure, falls, is_partial } = importance;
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
        if *is_partial {
            sentence += " Only the columns with the most splits were tried in each model, so others may matter too.";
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
    pub fn new(model: &Model, &FeatureEffect { feature, label, ref pairs }: &FeatureEffect) -> Self {
        let mut caption = format!("On {}.", unit(model, label));
        let attribute = &model.schema.features[feature];
        let column = name(&attribute.name);
        let (missing, mut known): (Vec<[f64; 2]>, Vec<_>) =
            pairs.iter().partition(|pair| model.is_missing(feature, pair[0]));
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

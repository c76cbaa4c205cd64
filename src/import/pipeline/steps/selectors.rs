//! The feature selectors. Most keep their scores and not their choice, so that is made again here.

use super::importances::importances;
use crate::error::Result;
use crate::import::document::Part;
use crate::import::faults::{damaged, unfamiliar};
use crate::import::wrapper::{fitted, short_name};

/// Whether each of `width` columns is kept, or `None` if the step is no selector.
pub(super) fn support(step: Part, name: &str, width: usize) -> Result<Option<Vec<bool>>> {
    let support = match name {
        "VarianceThreshold" => {
            let threshold = step.get("threshold")?.number()?;
            fitted(step, "variances_")?.numbers()?.into_iter().map(|variance| variance > threshold).collect()
        }
        "RFE" | "RFECV" | "SequentialFeatureSelector" => {
            fitted(step, "support_")?.numbers()?.into_iter().map(|flag| flag != 0.0).collect()
        }
        "SelectKBest" => by_univariate_test(step, "k_best", step.get("k")?)?,
        "SelectPercentile" => by_univariate_test(step, "percentile", step.get("percentile")?)?,
        "SelectFpr" => by_univariate_test(step, "fpr", step.get("alpha")?)?,
        "SelectFdr" => by_univariate_test(step, "fdr", step.get("alpha")?)?,
        "SelectFwe" => by_univariate_test(step, "fwe", step.get("alpha")?)?,
        "GenericUnivariateSelect" => by_univariate_test(step, step.get("mode")?.text()?, step.get("param")?)?,
        "SelectFromModel" => by_importance(step, width)?,
        _ => return Ok(None),
    };
    if support.len() != width {
        return Err(damaged("a selector has not one score per column"));
    }
    Ok(Some(support))
}

fn by_univariate_test(step: Part, mode: &str, parameter: Part) -> Result<Vec<bool>> {
    let mut scores = fitted(step, "scores_")?.numbers()?;
    for score in scores.iter_mut().filter(|score| score.is_nan()) {
        *score = f64::MIN;
    }
    let count = scores.len() as f64;
    let parameter = if parameter.as_text() == Some("all") { count } else { parameter.number()? };
    let p_values = || step.get("pvalues_")?.numbers();
    Ok(match mode {
        // Of equal scores, the later ones are kept.
        "k_best" => marked(scores.len(), rising_order(&scores).into_iter().rev().take(parameter as usize)),
        "percentile" => top_percentile(&scores, parameter),
        "fpr" => p_values()?.into_iter().map(|p| p < parameter).collect(),
        "fwe" => p_values()?.into_iter().map(|p| p < parameter / count).collect(),
        "fdr" => {
            let p_values = p_values()?;
            let mut sorted: Vec<_> = p_values.iter().copied().filter(|p| !p.is_nan()).collect();
            sorted.sort_by(f64::total_cmp);
            let passing = (1..).zip(sorted).filter(|&(rank, p)| p <= parameter / count * f64::from(rank));
            let largest = passing.last().map_or(-1.0, |(_, p)| p);
            p_values.into_iter().map(|p| p <= largest).collect()
        }
        _ => return Err(unfamiliar("a selector has an unknown `mode`")),
    })
}

fn top_percentile(scores: &[f64], percent: f64) -> Vec<bool> {
    if percent == 0.0 || percent == 100.0 {
        return vec![percent == 100.0; scores.len()];
    }
    let threshold = quantile(scores, (100.0 - percent) / 100.0);
    let mut support: Vec<_> = scores.iter().map(|&score| score > threshold).collect();
    let ties: Vec<_> = (0..scores.len()).filter(|&place| scores[place] == threshold).collect();
    let room = (scores.len() as f64 * percent / 100.0) as isize - support.iter().filter(|&&kept| kept).count() as isize;
    // As in Python's slices, a negative count is from the end.
    let kept_ties = if room < 0 { ties.len().saturating_add_signed(room) } else { room as usize };
    for &place in ties.iter().take(kept_ties) {
        support[place] = true;
    }
    support
}

fn by_importance(step: Part, width: usize) -> Result<Vec<bool>> {
    let estimator = step.find("estimator_")?.map_or_else(|| step.get("estimator"), Ok)?;
    let scores = importances(step, estimator, width)?;
    let threshold = match step.find("threshold")? {
        None if has_l1_penalty(estimator)? => 1e-5,
        None => reference(&scores, "mean")?,
        Some(threshold) => match threshold.as_text().map(|text| text.split_once('*').unwrap_or(("1", text))) {
            Some((factor, name)) => {
                factor.trim().parse::<f64>().map_err(|_| unknown_threshold())? * reference(&scores, name.trim())?
            }
            None => threshold.number()?,
        },
    };
    let most = step.find("max_features_")?.or(step.find("max_features")?).map_or(Ok(width), Part::index)?;
    let negated: Vec<_> = scores.iter().map(|score| -score).collect();
    Ok(marked(width, rising_order(&negated).into_iter().take(most).filter(|&place| scores[place] >= threshold)))
}

fn has_l1_penalty(estimator: Part) -> Result<bool> {
    let name = short_name(estimator.class().unwrap_or_default());
    let ratio = estimator.find("l1_ratio_")?.or(estimator.find("l1_ratio")?);
    let ratios =
        ratio.map_or(Ok(Vec::new()), |ratio| ratio.numbers().or_else(|_| ratio.number().map(|it| vec![it])))?;
    let is_all_l1 = !ratios.is_empty() && ratios.iter().all(|ratio| (ratio - 1.0).abs() <= 1e-5);
    let mixes_penalties = name.starts_with("ElasticNet") || name.starts_with("LogisticRegression");
    let penalty = estimator.find("penalty")?.and_then(Part::as_text);
    Ok(penalty == Some("l1") || name.contains("Lasso") || mixes_penalties && is_all_l1)
}

fn reference(scores: &[f64], name: &str) -> Result<f64> {
    match name {
        "mean" => Ok(scores.iter().sum::<f64>() / scores.len() as f64),
        "median" => Ok(quantile(scores, 0.5)),
        _ => Err(unknown_threshold()),
    }
}

fn unknown_threshold() -> crate::error::Error {
    unfamiliar("a `SelectFromModel` has an unknown `threshold`")
}

/// NumPy's default, which interpolates from the nearer of two neighbours.
fn quantile(scores: &[f64], share: f64) -> f64 {
    let sorted: Vec<_> = rising_order(scores).into_iter().map(|place| scores[place]).collect();
    let rank = (sorted.len() as f64 - 1.0) * share;
    let Some(&below) = sorted.get(rank as usize) else { return f64::NAN };
    let above = sorted.get(rank as usize + 1).copied().unwrap_or(below);
    let fraction = rank.fract();
    if fraction < 0.5 { below + (above - below) * fraction } else { above - (above - below) * (1.0 - fraction) }
}

/// Equal scores keep their order.
fn rising_order(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<_> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| (scores[a] + 0.0).total_cmp(&(scores[b] + 0.0)));
    order
}

fn marked(count: usize, places: impl Iterator<Item = usize>) -> Vec<bool> {
    let mut is_marked = vec![false; count];
    for place in places {
        is_marked[place] = true;
    }
    is_marked
}

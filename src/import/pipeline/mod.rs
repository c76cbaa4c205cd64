//! The whole model that people ship: the steps before the trees, and the wrappers around them.
//!
//! No step becomes code. Each is read as operations on single values, which `fold` works into the splits. The wrappers
//! become the model's output.

mod calibration;
mod dtype;
mod fold;
mod frame;
mod function;
mod operation;
mod steps;
mod target;
mod threshold;
mod value;

use super::document::Part;
use super::draft::Draft;
use super::faults::damaged;
use super::wrapper::{fitted, short_name};
use super::{DataFile, catboost, lightgbm, sklearn, xgboost};
use crate::error::{Error, Result};

/// What going one estimator deeper costs, so that a pipeline which holds itself many times ends soon.
const COST_OF_NESTING: usize = 1 << 8;
const MOST_LEVELS: usize = 32;

/// A model as its file holds it.
pub(super) struct Whole<'a> {
    /// There are several only after a calibration. The first has the output of them all.
    members: Vec<Member<'a>>,
}

/// An ensemble, with the steps that come before it.
struct Member<'a> {
    steps: Vec<Part<'a>>,
    draft: Draft<'a>,
}

impl<'a> From<Draft<'a>> for Whole<'a> {
    fn from(draft: Draft<'a>) -> Self {
        Self { members: vec![Member { steps: Vec::new(), draft }] }
    }
}

impl<'a> Whole<'a> {
    pub fn read(object: Part<'a>, data: Option<&DataFile>) -> Result<Self> {
        Reader { data, has_steps: false, level: 0 }.read(object)
    }

    /// One model that takes the raw columns. `missing_value` is a number that the user says is missing in them.
    pub fn into_draft(mut self, missing_value: Option<f64>) -> Result<Draft<'a>> {
        let is_bare = |member: &Member| member.steps.is_empty() && member.draft.missing_value.is_none();
        if missing_value.is_none() && self.members.len() == 1 && is_bare(&self.members[0]) {
            return Ok(self.members.remove(0).draft);
        }
        if self.members.iter().any(|member| !member.draft.lookups.is_empty()) {
            return Err(catboost::categories_in_a_pipeline());
        }
        fold::fold(self.members, missing_value)
    }

    fn first(&mut self) -> &mut Draft<'a> {
        &mut self.members[0].draft
    }
}

/// Whether a pickled object is a model, or wraps one, though perhaps not one that treegen reads.
pub(super) fn is_model(object: Part) -> Result<bool> {
    const ENDINGS: [&str; 9] = [
        "Classifier",
        "ClassifierCV",
        "Regressor",
        "Ranker",
        "SearchCV",
        ".Booster",
        ".CatBoost",
        ".IsolationForest",
        ".FrozenEstimator",
    ];
    let last_step = steps_of_pipeline(object)?.and_then(|steps| steps.last().copied());
    let class = last_step.unwrap_or(object).class().unwrap_or_default();
    Ok(ENDINGS.iter().any(|ending| class.ends_with(ending)) || last_step.is_some() && class.ends_with(".Pipeline"))
}

/// The level of nesting inside `object`.
fn one_deeper(level: usize, object: Part) -> Result<usize> {
    if level == MOST_LEVELS {
        return Err(damaged("it is nested too deeply"));
    }
    object.work_limit().spend(COST_OF_NESTING)?;
    Ok(level + 1)
}

/// A setting that is true or false. One that an old version lacks is false.
fn is_on(step: Part, setting: &'static str) -> Result<bool> {
    Ok(step.or_default(setting, Part::number)? != 0.0)
}

/// `None` if the object is no pipeline.
fn steps_of_pipeline(object: Part<'_>) -> Result<Option<Vec<Part<'_>>>> {
    if !matches!(object.class(), Some("sklearn.pipeline.Pipeline" | "imblearn.pipeline.Pipeline")) {
        return Ok(None);
    }
    let named_steps = object.get("steps")?.items()?;
    named_steps.into_iter().map(|named| Ok(named.first::<2>()?[1])).collect::<Result<_>>().map(Some)
}

#[derive(Clone, Copy)]
struct Reader<'d> {
    data: Option<&'d DataFile<'d>>,
    /// Whether steps come before the estimator, so that it was not trained on the columns of the data.
    has_steps: bool,
    level: usize,
}

impl Reader<'_> {
    fn read<'a>(self, object: Part<'a>) -> Result<Whole<'a>> {
        let inner = Self { level: one_deeper(self.level, object)?, ..self };
        if let Some(steps) = steps_of_pipeline(object)? {
            return inner.pipeline(steps);
        }
        let class = object.class().unwrap_or("?");
        let package = class.split('.').next().unwrap_or_default();
        let whole = match (package, short_name(class)) {
            (_, name) if name.ends_with("SearchCV") => return inner.read(best_estimator(object)?),
            ("sklearn", "FrozenEstimator") => inner.read(object.get("estimator")?),
            ("sklearn", "CalibratedClassifierCV") => calibration::read(inner, object),
            ("sklearn", "FixedThresholdClassifier") => threshold::read_fixed(inner, object),
            ("sklearn", "TunedThresholdClassifierCV") => threshold::read_tuned(inner, object),
            ("sklearn", "TransformedTargetRegressor") => target::read(inner, object),
            _ => return self.estimator(object, package, class).map(Whole::from),
        }?;
        sklearn::check_settings(object)?;
        Ok(whole)
    }

    fn pipeline<'a>(self, mut steps: Vec<Part<'a>>) -> Result<Whole<'a>> {
        let last = steps.pop().ok_or_else(|| damaged("a pipeline has no steps"))?;
        steps.retain(|&step| !steps::is_passed_over(step));
        let mut whole = Self { has_steps: self.has_steps || !steps.is_empty(), ..self }.read(last)?;
        for member in &mut whole.members {
            member.steps.splice(..0, steps.iter().copied());
        }
        Ok(whole)
    }

    fn estimator<'a>(self, object: Part<'a>, package: &str, class: &str) -> Result<Draft<'a>> {
        let data = self.data.filter(|_| !self.has_steps);
        match package {
            "xgboost" if !class.ends_with("Matrix") => xgboost::read_pickled(object, class, data),
            "lightgbm" if !class.ends_with("Dataset") && !class.ends_with("CVBooster") => {
                lightgbm::read_pickled(object, class, data)
            }
            "catboost" if !class.ends_with("Pool") => catboost::read_pickled(object, data, self.has_steps),
            _ => sklearn::read(object, class),
        }
    }
}

fn best_estimator(search: Part<'_>) -> Result<Part<'_>> {
    if search.find("cv_results_")?.is_some() && search.find("best_estimator_")?.is_none() {
        return Err(Error::data("the search was run with `refit=False`, so it holds no model")
            .help("fit a model with its `best_params_`, and save that"));
    }
    fitted(search, "best_estimator_")
}

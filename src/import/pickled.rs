//! Finding the model in a pickle.

use super::document::Part;
use super::draft::{Draft, refusal};
use super::wrapper::{fitted, short_name};
use super::{catboost, lightgbm, sklearn, xgboost};
use crate::error::{Error, Result, listed, quoted};

/// What going one estimator deeper costs, so that a pipeline which holds itself ends soon.
const COST_OF_NESTING: usize = 1 << 10;

pub(super) fn read(root: Part<'_>) -> Result<Draft<'_>> {
    let (estimator, first_step) = innermost_estimator(root)?;
    // Advice on the steps would be of no use if the estimator is refused too.
    let draft = read_estimator(estimator)?;
    let Some(step) = first_step else { return Ok(draft) };
    let help = "save only the last step, `pipeline[-1]`, and give the generated code the transformed values";
    Err(refusal(format!("the pipeline's step {}", quoted(short_name(step))), help))
}

/// Looks through searches and pipelines. Also gives the class of the first step that comes before the estimator.
fn innermost_estimator<'a>(mut object: Part<'a>) -> Result<(Part<'a>, Option<&'a str>)> {
    let mut first_step = None;
    loop {
        object.work_limit().spend(COST_OF_NESTING)?;
        let class = object.class().unwrap_or_default();
        if class.starts_with("sklearn.") && class.ends_with("SearchCV") {
            object = best_estimator(object)?;
        } else if class == "sklearn.pipeline.Pipeline" {
            let steps: Vec<[Part; 2]> =
                object.get("steps")?.items()?.into_iter().map(Part::first).collect::<Result<_>>()?;
            let Some(([_, last], earlier)) = steps.split_last() else { return Ok((object, first_step)) };
            first_step = first_step.or(earlier.iter().find_map(|[_, step]| step.class()));
            object = *last;
        } else {
            return Ok((object, first_step));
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

fn read_estimator(object: Part<'_>) -> Result<Draft<'_>> {
    let Some(class) = object.class() else {
        let keys: Vec<_> = object.entries()?.map(|(key, _)| key).collect();
        let holds_objects = object.items().is_ok_and(|items| items.iter().any(|item| item.class().is_some()));
        let held = match (keys.is_empty(), holds_objects) {
            (false, _) => format!("a dict with {}", listed(keys)),
            (true, true) => "a list of objects".to_owned(),
            (true, false) => "plain data".to_owned(),
        };
        return Err(
            Error::data(format!("this pickle holds {held}, not a model")).help("save the fitted model by itself")
        );
    };
    match class.split('.').next() {
        Some("xgboost") if !class.ends_with("Matrix") => xgboost::read_pickled(object, class),
        Some("lightgbm") if !class.ends_with("Dataset") && !class.ends_with("CVBooster") => {
            lightgbm::read_pickled(object, class)
        }
        Some("catboost") => Err(refusal("a pickled CatBoost model", catboost::SAVE_AS_JSON)),
        _ => sklearn::read(object, class),
    }
}

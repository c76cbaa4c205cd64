//! Finding the model in a pickle.

use super::document::{Document, Part};
use super::draft::{Draft, refusal};
use super::wrapper::{Wrapper, fitted, short_name};
use super::{lightgbm, sklearn, xgboost};
use crate::error::{Error, Result, listed, quoted};

/// Looks through searches and pipelines that only hold an estimator.
fn estimator(mut object: Part<'_>) -> Result<Part<'_>> {
    loop {
        object.allowance().spend(1 << 10)?;
        object = match object.class().unwrap_or_default() {
            class if class.starts_with("sklearn.model_selection.") => fitted(object, "best_estimator_")?,
            "sklearn.pipeline.Pipeline" => {
                let steps: Vec<[Part; 2]> =
                    object.get("steps")?.items()?.into_iter().map(Part::first).collect::<Result<_>>()?;
                let Some(([_, last], earlier)) = steps.split_last() else { return Ok(object) };
                if let Some(class) = earlier.iter().find_map(|[_, step]| step.class()) {
                    let help =
                        "save only the last step, `pipeline[-1]`, and give the generated code the transformed values";
                    return Err(refusal(format!("the pipeline's step {}", quoted(short_name(class))), help));
                }
                *last
            }
            _ => return Ok(object),
        };
    }
}

pub(super) fn read(root: Part<'_>) -> Result<Draft<'_>> {
    let object = estimator(root)?;
    let Some(class) = object.class() else {
        let keys: Vec<_> = object.entries()?.map(|(key, _)| key).collect();
        let held = if keys.is_empty() { "plain data".to_owned() } else { format!("a dict with {}", listed(keys)) };
        return Err(
            Error::data(format!("this pickle holds {held}, not a model")).help("save the fitted model by itself")
        );
    };
    let is_bare = class.ends_with(".Booster");
    let booster = || if is_bare { Ok(object) } else { fitted(object, "_Booster") };
    let mut wrapper =
        Wrapper { is_classifier: (!is_bare).then_some(class.ends_with("Classifier")), ..Wrapper::default() };
    match class.split('.').next() {
        Some("xgboost") => {
            xgboost::check_missing_value(object)?;
            let (bytes, allowance) = (booster()?.get("handle")?.bytes()?, root.allowance());
            let document = if bytes.starts_with(b"{\"") {
                Document::from_json(bytes, allowance)?
            } else {
                Document::from_ubjson(bytes, allowance)?
            };
            xgboost::read(document.root(), &wrapper, allowance)
        }
        Some("lightgbm") => {
            let booster = booster()?;
            wrapper.classes = object.or_default("_classes", Part::names)?;
            wrapper.rounds =
                Some(booster.or_default("best_iteration", Part::number)? as usize).filter(|&rounds| rounds > 0);
            let text = booster.find("_handle")?.map_or_else(|| booster.get("handle"), Ok)?.text()?;
            lightgbm::read(text, &wrapper, root.allowance())
        }
        Some("catboost") => {
            Err(refusal("a pickled CatBoost model", "save it with `save_model(\"model.json\", format=\"json\")`"))
        }
        _ => sklearn::read(object, class),
    }
}

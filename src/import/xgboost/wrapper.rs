//! What XGBoost's scikit-learn interface adds to a booster, in a pickle or among the booster's attributes.

use crate::error::Result;
use crate::import::DataFile;
use crate::import::document::{Document, Part};
use crate::import::draft::{Draft, refusal};
use crate::import::format::OLD_XGBOOST;
use crate::import::wrapper::Wrapper;

pub(in crate::import) fn read_pickled<'a>(object: Part<'a>, class: &str, data: Option<&DataFile>) -> Result<Draft<'a>> {
    let (wrapper, booster) = Wrapper::around(object, class)?;
    let wrapper = with_settings(wrapper, object)?;
    let work_limit = object.work_limit();
    let document = match booster.get("handle")?.bytes()? {
        json @ [b'{', b'"', ..] => Document::from_json(json, work_limit)?,
        ubjson @ [b'{', b'L', ..] => Document::from_ubjson(ubjson, work_limit)?,
        _ => {
            let help = "load it with the XGBoost that trained it, and call `save_model(\"model.json\")`; a version \
                        before 1.0 cannot write JSON, so load its file in one from 1.0 to 3.0, and save it again";
            return Err(refusal(format!("a pickle that holds {OLD_XGBOOST}"), help));
        }
    };
    super::read(document.root(), &wrapper, data, work_limit)
}

/// The wrapper that saved a booster, if one did.
pub(super) fn in_attributes(learner: Part) -> Result<Wrapper> {
    let Some(settings) = learner.or_default("attributes", |attributes| attributes.find("scikit_learn"))? else {
        return Ok(Wrapper::default());
    };
    let settings = Document::from_json(settings.text()?.as_bytes(), learner.work_limit())?;
    let settings = settings.root();
    // Before version 1.4 it names its class.
    let is_classifier = settings.or_default("_estimator_type", Part::text)? == "classifier"
        || settings.or_default("type", Part::text)?.ends_with("Classifier");
    with_settings(Wrapper { is_classifier: Some(is_classifier), ..Wrapper::default() }, settings)
}

fn with_settings(wrapper: Wrapper, settings: Part) -> Result<Wrapper> {
    let missing = settings.find("missing")?.map(Part::number).transpose()?;
    if let Some(missing) = missing.filter(|&missing| (missing as f32).is_infinite()) {
        let help = "call `set_params(missing=float(\"nan\"))` and save it again, then pass NaN in place of that value";
        return Err(refusal(format!("the setting `missing={missing}`"), help));
    }
    Ok(Wrapper {
        // Old versions encode the classes, and `predict` decodes them.
        classes: settings.or_default("_le", |encoder| encoder.or_default("classes_", Part::names))?,
        parallel_trees: settings.find("num_parallel_tree")?.map(Part::index).transpose()?,
        missing,
        ..wrapper
    })
}

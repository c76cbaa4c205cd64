//! The categories of `categorical_features`, which an encoder inside the model turns into codes.

use crate::error::{Result, quoted};
use crate::import::document::{AS_TEXT, Part};
use crate::import::draft::{Draft, refusal};

/// In rising order.
pub(super) fn categorical_features(model: Part) -> Result<Vec<usize>> {
    let flags = model.or_default("is_categorical_", Part::numbers)?;
    Ok((0..flags.len()).filter(|&feature| flags[feature] != 0.0).collect())
}

/// A category's code is its place in the list.
pub(super) fn declare(draft: &mut Draft, model: Part) -> Result<()> {
    let Some(preprocessor) = model.find("_preprocessor")? else { return Ok(()) };
    let [first_step] = preprocessor.get("transformers_")?.first()?;
    let [_, encoder] = first_step.first()?;
    for (feature, categories) in categorical_features(model)?.into_iter().zip(encoder.get("categories_")?.items()?) {
        let column = quoted(&draft.feature(feature)?.name);
        let objects = categories.items().unwrap_or_default();
        if objects.iter().any(|object| object.is_null()) {
            let help = "scikit-learn tells it from NaN; replace None with NaN, and train again";
            return Err(refusal(format!("`None` as a category of {column}"), help));
        }
        let mut names = categories.names().map_err(|_| {
            refusal(format!("the categories of {column}, which are not text, numbers or booleans"), AS_TEXT)
        })?;
        // The encoder lists NaN last if it saw one. Text may be spelt `nan` too.
        if objects.last().is_none_or(|last| last.as_text().is_none()) && !categories.holds_text() {
            names.pop_if(|last| last == "nan");
        }
        if !categories.holds_text() && objects.iter().all(|object| object.as_text().is_none()) {
            for name in &mut names {
                name.truncate(name.strip_suffix(".0").map_or(name.len(), str::len));
            }
        }
        draft.set_categories(feature, names)?;
    }
    Ok(())
}

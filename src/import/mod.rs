//! Other libraries' models. Each gives its library's answer for every input, or is refused by name.
//!
//! These files come from strangers. They are only parsed, and the work is bounded by their size.

mod catboost;
mod compression;
mod data_file;
mod document;
mod draft;
mod faults;
mod format;
mod lightgbm;
mod onnx;
mod pickled;
mod pipeline;
mod sklearn;
mod work_limit;
mod wrapper;
mod xgboost;

pub(crate) use data_file::{DataFile, IsWanted};
pub(crate) use format::Format;

use std::sync::Arc;

use crate::data::limits;
use crate::error::{Error, Result, counted, quoted};
use crate::model::Model;
use crate::options::ReadOptions;
use document::{Document, Part};
use draft::Draft;
use pipeline::Whole;
use work_limit::WorkLimit;
use wrapper::Wrapper;

/// `name` is the file's, for the header of generated code.
pub(crate) fn model(
    format: Format,
    bytes: &[u8],
    name: &str,
    options: &ReadOptions,
    data: Option<&DataFile>,
) -> Result<Model> {
    limits::MODEL_BYTES.check(bytes.len())?;
    if options.missing_value.is_some_and(|marker| !(marker as f32).is_finite()) {
        return Err(Error::usage("`--missing-value` takes a finite number").help("NaN is always missing"));
    }
    let work_limit = WorkLimit::for_bytes(bytes.len());
    let unwrapped = Wrapper::default();
    let document;
    let mut caution = None;
    let whole: Whole = match format {
        Format::Json => {
            document = Document::from_json(bytes, &work_limit)?;
            from_json(document.root(), data)?.into()
        }
        Format::Ubjson => {
            xgboost::read(Document::from_ubjson(bytes, &work_limit)?.root(), &unwrapped, data, &work_limit)?.into()
        }
        Format::LightGbm => lightgbm::read(&String::from_utf8_lossy(bytes), &unwrapped, data, &work_limit)?.into(),
        Format::CatBoost => catboost::read_binary(bytes, data, &work_limit)?.into(),
        Format::Onnx => onnx::read(bytes, &work_limit)?.into(),
        Format::Pickle => {
            document = Document::from_pickle(bytes, &work_limit)?;
            caution = pickled::caution(document.root());
            pickled::read(document.root(), data)?
        }
        Format::Compressed(compression) => {
            return model(Format::Pickle, &compression::unpack(compression, bytes)?, name, options, data);
        }
        Format::Unreadable { .. } => return Err(format.error_as_table()),
    };
    let mut draft = whole.into_draft(options.missing_value)?;
    draft.cautions.extend(caution);
    if let Some(data) = data.filter(|data| !data.is_to_be_predicted) {
        data.restore_names(&mut draft)?;
    }
    if let Some(names) = &options.labels {
        name_labels(&mut draft, names)?;
    }
    with_class_name(draft.into_model(name)?, options.target.as_deref())
}

/// Gives what an imported model predicts the name that its user knows, if there is one.
pub(crate) fn with_class_name(mut model: Model, target: Option<&str>) -> Result<Model> {
    let Some(target) = target else { return Ok(model) };
    if model.schema.features.iter().any(|feature| feature.name.eq_ignore_ascii_case(target)) {
        return Err(Error::usage(format!("`--target` names {}, which is one of the model's features", quoted(target))));
    }
    target.clone_into(&mut Arc::make_mut(&mut model.schema).class.name);
    model.notation.class_is_unnamed = false;
    Ok(model)
}

fn from_json<'a>(root: Part<'a>, data: Option<&DataFile>) -> Result<Draft<'a>> {
    if root.find("learner")?.is_some() || root.find("Model")?.is_some() {
        return xgboost::read(root, &Wrapper::default(), data, root.work_limit());
    }
    if root.find("features_info")?.is_some() {
        return catboost::read_json(root, data);
    }
    let (what, help) = if root.find("tree_info")?.is_some() {
        ("LightGBM's `dump_model` output", "save the model with `booster.save_model(\"model.txt\")`")
    } else if root.items().is_ok_and(|items| items.first().is_some_and(|tree| tree.get("nodeid").is_ok())) {
        (
            "XGBoost's `dump_model` output, which lacks the base score",
            "save the model with `save_model(\"model.json\")`",
        )
    } else {
        (
            "JSON, but not a model from treegen, XGBoost or CatBoost",
            "give a table as CSV, or a model as its library saves it",
        )
    };
    Err(Error::data(format!("this is {what}")).help(help))
}

fn name_labels(draft: &mut Draft, names: &str) -> Result<()> {
    let Some(labels) = &mut draft.labels else {
        return Err(Error::usage("`--labels` names classes, and this model predicts a number"));
    };
    if let Some(named) = labels.iter().find(|label| label.parse::<f64>().is_err()) {
        return Err(Error::usage(format!("the model's classes already have names, such as {}", quoted(named)))
            .help("drop `--labels`"));
    }
    let names: Vec<_> = names.split(',').map(|name| name.trim().to_owned()).collect();
    let is_sound = |(index, name): (usize, &String)| !name.is_empty() && !names[..index].contains(name);
    if names.len() != labels.len() || !names.iter().enumerate().all(is_sound) {
        let error = Error::usage(format!("`--labels` needs {}, all different", counted(labels.len(), "name")));
        return Err(error.help("give them in the order of the classes' numbers, as in `--labels no,yes`"));
    }
    *labels = names;
    Ok(())
}

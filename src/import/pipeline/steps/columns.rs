//! The raw columns of a pipeline, and the steps that hand columns to other steps.

use rustc_hash::FxHashMap;

use super::{StepReader, is_on};
use crate::error::{Result, quoted};
use crate::import::document::Part;
use crate::import::faults::{damaged, unfamiliar};
use crate::import::pipeline::frame::SymbolicFrame;
use crate::import::pipeline::operation::Operation;
use crate::import::pipeline::value::{Category, Value};
use crate::import::pipeline::{COST_OF_NESTING, steps_of_pipeline};
use crate::import::wrapper::fitted;

#[derive(PartialEq)]
pub(in crate::import::pipeline) struct RawColumns {
    pub count: usize,
    /// Empty where the pipeline was fitted on an array.
    pub names: Vec<String>,
}

impl RawColumns {
    /// Those of the first step that records them. The steps before it cannot have changed them.
    pub fn of_steps(steps: &[Part]) -> Result<Option<Self>> {
        let mut pending: Vec<_> = steps.iter().rev().copied().collect();
        while let Some(step) = pending.pop() {
            step.work_limit().spend(COST_OF_NESTING)?;
            if let Some(inner) = steps_of_pipeline(step)? {
                pending.extend(inner.into_iter().rev());
            } else if let Some(parts) = step.find("transformer_list")? {
                for part in parts.items()?.into_iter().rev() {
                    pending.push(part.first::<2>()?[1]);
                }
            } else if let Some(columns) = Self::of_step(step)? {
                return Ok(Some(columns));
            }
        }
        Ok(None)
    }

    fn of_step(step: Part) -> Result<Option<Self>> {
        /// Before version 0.23, only these lists tell.
        const ONE_PER_COLUMN: [&str; 10] = [
            "statistics_",
            "scale_",
            "mean_",
            "center_",
            "lambdas_",
            "n_bins_",
            "categories_",
            "scores_",
            "variances_",
            "support_",
        ];
        let names = column_names(step)?;
        if !names.is_empty() {
            return Ok(Some(Self { count: names.len(), names }));
        }
        if let Some(count) = step.find("n_features_in_")?.or(step.find("_n_features")?) {
            return Ok(Some(Self { count: count.index()?, names }));
        }
        for attribute in ONE_PER_COLUMN {
            if let Some(list) = step.find(attribute)? {
                let count = list.items().map(|items| items.len()).or_else(|_| list.names().map(|names| names.len()))?;
                return Ok(Some(Self { count, names }));
            }
        }
        Ok(None)
    }
}

fn column_names(step: Part) -> Result<Vec<String>> {
    for attribute in ["feature_names_in_", "_feature_names_in", "_df_columns"] {
        if let Some(names) = step.find(attribute)? {
            return without_pandas(names)?.names();
        }
    }
    Ok(Vec::new())
}

/// The array inside a pandas index, or the list inside one of Python's `UserList`s. Anything else stays as it is.
fn without_pandas(list: Part<'_>) -> Result<Part<'_>> {
    match list.class() {
        Some(class) if class.ends_with("._new_Index") => list.arguments()?.first::<2>()?[1].get("data"),
        Some(_) => list.get("data"),
        None => Ok(list),
    }
}

pub(super) fn column_transformer(reader: &mut StepReader, step: Part, frame: &SymbolicFrame) -> Result<SymbolicFrame> {
    let parts = fitted(step, "transformers_")?.items()?;
    if let Some(columns) = RawColumns::of_step(step)? {
        frame.require_width(columns.count)?;
    }
    let names = column_names(step)?;
    let mut outputs = Vec::new();
    for part in parts {
        let [name, transformer, selection] = part.first()?;
        // From version 1.0, it has worked out the places itself.
        let recorded = entry(step, "_transformer_to_input_indices", name)?;
        let places = match recorded {
            Some(places) => places.indices()?,
            None => selected_places(selection, &names, frame.columns.len())?,
        };
        if transformer.as_text() != Some("drop") && !places.is_empty() {
            outputs.push(weighted(reader.apply(transformer, frame.select(places)?)?, step, name)?);
        }
    }
    Ok(SymbolicFrame::joined(outputs, is_on(step, "sparse_output_")?))
}

pub(super) fn feature_union(reader: &mut StepReader, step: Part, frame: &SymbolicFrame) -> Result<SymbolicFrame> {
    let mut outputs = Vec::new();
    for part in step.get("transformer_list")?.items()? {
        let [name, transformer] = part.first()?;
        if transformer.as_text() != Some("drop") && !transformer.is_null() {
            step.work_limit().spend(frame.columns.len())?;
            outputs.push(weighted(reader.apply(transformer, frame.clone())?, step, name)?);
        }
    }
    let is_sparse = outputs.iter().any(|output| output.is_sparse);
    Ok(SymbolicFrame::joined(outputs, is_sparse))
}

/// What one of a step's dicts holds for the part with this name.
fn entry<'a>(step: Part<'a>, dict: &'static str, name: Part) -> Result<Option<Part<'a>>> {
    let Some(dict) = step.find(dict)? else { return Ok(None) };
    Ok(dict.entries()?.find(|&(key, _)| Some(key) == name.as_text()).map(|(_, value)| value))
}

fn weighted(mut output: SymbolicFrame, step: Part, name: Part) -> Result<SymbolicFrame> {
    if let Some(weight) = entry(step, "transformer_weights", name)?.filter(|weight| !weight.is_null()) {
        output.apply(&Operation::Multiply(weight.number()?));
    }
    Ok(output)
}

/// The columns that a slice, a mask, or a list of names or of places selects.
fn selected_places(selection: Part, names: &[String], width: usize) -> Result<Vec<usize>> {
    selection.work_limit().spend(width)?;
    let place_of_name: FxHashMap<_, _> = names.iter().map(String::as_str).zip(0..).collect();
    let place = |key: &Value| match *key {
        Value::Text(ref name) => {
            place_of_name.get(&**name).copied().ok_or_else(|| damaged(format!("it lacks the column {}", quoted(name))))
        }
        Value::Number(place) => Ok(if place < 0.0 { place + width as f64 } else { place } as usize),
        _ => Err(unfamiliar("a `ColumnTransformer` chooses its columns in an unknown way")),
    };
    if selection.class().is_some_and(|class| class.ends_with(".slice")) {
        let keys = Category::read_all(selection.arguments()?)?;
        let [start, stop, stride] = &keys[..] else { return Err(damaged("a slice has not three parts")) };
        let start = if start.value == Value::None { 0 } else { place(&start.value)? };
        let stop = match stop.value {
            Value::None => width,
            // A slice of names includes its end.
            Value::Text(_) => place(&stop.value)? + 1,
            _ => place(&stop.value)?.min(width),
        };
        return match stride.value {
            Value::None => Ok((start..stop).collect()),
            Value::Number(stride @ 1.0..) => Ok((start..stop).step_by(stride as usize).collect()),
            _ => Err(unfamiliar("a `ColumnTransformer` takes a slice backwards")),
        };
    }
    let selection = without_pandas(selection)?;
    let keys = Category::read_all(selection).or_else(|_| Category::read(selection).map(|key| vec![key]))?;
    let is_boolean = |key: &Category| matches!(key.value, Value::Number(_)) && key.name.parse::<f64>().is_err();
    if keys.iter().all(is_boolean) {
        return Ok((0..keys.len()).filter(|&place| keys[place].value.number() != 0.0).collect());
    }
    keys.iter().map(|key| place(&key.value)).collect()
}

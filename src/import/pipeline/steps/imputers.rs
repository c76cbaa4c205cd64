//! `SimpleImputer` and `MissingIndicator`.

use super::is_on;
use crate::error::Result;
use crate::import::document::Part;
use crate::import::pipeline::dtype::Dtype;
use crate::import::pipeline::frame::SymbolicFrame;
use crate::import::pipeline::operation::Operation;
use crate::import::pipeline::value::Category;
use crate::import::wrapper::fitted;

fn marker(step: Part) -> Result<Category> {
    step.find("missing_values")?.map_or(Ok(Category::number(f64::NAN)), Category::read)
}

pub(super) fn simple_imputer(step: Part, mut frame: SymbolicFrame) -> Result<SymbolicFrame> {
    frame.dtype = Dtype::of_attribute(step, "_fit_dtype")?.unwrap_or(frame.dtype);
    let fills = Category::read_all(fitted(step, "statistics_")?)?;
    let indicators = match step.find("indicator_")? {
        Some(indicator) if is_on(step, "add_indicator")? => missing_indicator(indicator, &frame)?.columns,
        _ => Vec::new(),
    };
    // A column that had no value in training is dropped.
    let keeps_all = is_on(step, "keep_empty_features")?;
    let kept: Vec<_> = (0..fills.len()).filter(|&place| keeps_all || !fills[place].value.is_missing()).collect();
    let marker = marker(step)?;
    frame.apply_each(fills, |fill| Operation::Impute { marker: marker.clone(), fill: fill.value })?;
    let mut frame = frame.select(kept)?;
    frame.columns.extend(indicators);
    Ok(frame)
}

pub(super) fn missing_indicator(step: Part, frame: &SymbolicFrame) -> Result<SymbolicFrame> {
    let mut indicators = frame.select(fitted(step, "features_")?.indices()?)?;
    indicators.apply(&Operation::Indicate { marker: marker(step)? });
    indicators.is_sparse = false;
    indicators.dtype = Dtype::Int8;
    let is_as_its_input = step.find("sparse")?.is_none_or(|sparse| sparse.as_text() == Some("auto"));
    indicators.set_sparse(if is_as_its_input { frame.is_sparse } else { is_on(step, "sparse")? });
    Ok(indicators)
}

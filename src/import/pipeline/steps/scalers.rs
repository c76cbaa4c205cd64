//! The steps that turn each number into another number.

use super::{SAVE_THE_REST, is_on};
use crate::error::Result;
use crate::import::document::Part;
use crate::import::draft::refusal;
use crate::import::pipeline::frame::Frame;
use crate::import::pipeline::function::{FUNCTIONS, description, numpy_name};
use crate::import::pipeline::operation::Operation;
use crate::import::wrapper::fitted;

fn require_doubles(frame: &Frame) -> Result<()> {
    if frame.has_narrow_floats {
        return Err(refusal("arithmetic on floats of under 64 bits", "leave the `dtype` of the step before it unset"));
    }
    Ok(())
}

fn subtract(frame: &mut Frame, centres: Part) -> Result<()> {
    require_doubles(frame)?;
    frame.apply_each(centres.numbers()?, |centre| Operation::Add(-centre))
}

/// A sparse matrix is multiplied by the reciprocal, which rounds another way.
fn divide(frame: &mut Frame, scales: Part) -> Result<()> {
    require_doubles(frame)?;
    let is_sparse = frame.is_sparse;
    frame.apply_each(scales.numbers()?, |scale| {
        if is_sparse { Operation::Multiply(1.0 / scale) } else { Operation::Divide(scale) }
    })
}

pub(super) fn standard(step: Part, mut frame: Frame) -> Result<Frame> {
    if is_on(step, "with_mean")? {
        subtract(&mut frame, fitted(step, "mean_")?)?;
    }
    if is_on(step, "with_std")? {
        divide(&mut frame, fitted(step, "scale_")?)?;
    }
    Ok(frame)
}

pub(super) fn robust(step: Part, mut frame: Frame) -> Result<Frame> {
    if is_on(step, "with_centering")? && !frame.is_sparse {
        subtract(&mut frame, fitted(step, "center_")?)?;
    }
    if is_on(step, "with_scaling")? {
        divide(&mut frame, fitted(step, "scale_")?)?;
    }
    Ok(frame)
}

pub(super) fn max_abs(step: Part, mut frame: Frame) -> Result<Frame> {
    divide(&mut frame, fitted(step, "scale_")?)?;
    if is_on(step, "clip")? {
        frame.apply(&Operation::Clip(-1.0, 1.0));
    }
    Ok(frame)
}

pub(super) fn min_max(step: Part, mut frame: Frame) -> Result<Frame> {
    require_doubles(&frame)?;
    frame.apply_each(fitted(step, "scale_")?.numbers()?, Operation::Multiply)?;
    frame.apply_each(fitted(step, "min_")?.numbers()?, Operation::Add)?;
    if is_on(step, "clip")? {
        let [least, most] = step.get("feature_range")?.first()?;
        frame.apply(&Operation::Clip(least.number()?, most.number()?));
    }
    Ok(frame)
}

pub(super) fn power(step: Part, mut frame: Frame) -> Result<Frame> {
    require_doubles(&frame)?;
    let operation = if step.get("method")?.text()? == "box-cox" { Operation::BoxCox } else { Operation::YeoJohnson };
    frame.apply_each(fitted(step, "lambdas_")?.numbers()?, operation)?;
    if is_on(step, "standardize")? { standard(step.get("_scaler")?, frame) } else { Ok(frame) }
}

pub(super) fn function(step: Part, mut frame: Frame) -> Result<Frame> {
    let Some(pickled) = step.find("func")? else { return Ok(frame) };
    let has_arguments = step.or_default("kw_args", |arguments| Ok(arguments.entries()?.next().is_some()))?;
    let known = FUNCTIONS.iter().find(|function| Some(function.name) == numpy_name(pickled));
    let Some(function) = known.filter(|_| !has_arguments) else {
        let part = format!("the pipeline's step `FunctionTransformer` with {}", description(pickled));
        return Err(refusal(part, SAVE_THE_REST));
    };
    require_doubles(&frame)?;
    frame.apply(&Operation::Function(function));
    Ok(frame)
}

pub(super) fn binarizer(step: Part, mut frame: Frame) -> Result<Frame> {
    frame.apply(&Operation::Exceeds(step.get("threshold")?.number()?));
    if frame.is_sparse {
        frame.apply(&Operation::Sparsify);
    }
    Ok(frame)
}

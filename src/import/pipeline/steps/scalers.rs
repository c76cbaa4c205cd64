//! The steps that turn each number into another number.

use super::{SAVE_THE_REST, is_on};
use crate::error::Result;
use crate::import::document::Part;
use crate::import::draft::refusal;
use crate::import::pipeline::dtype::Dtype;
use crate::import::pipeline::frame::SymbolicFrame;
use crate::import::pipeline::function::{FUNCTIONS, description, numpy_name};
use crate::import::pipeline::operation::Operation;
use crate::import::sklearn::Version;
use crate::import::wrapper::fitted;

/// From this version, `StandardScaler` rounds its means and scales to the type of the frame.
const NARROW_PARAMETERS: Version = Version(1, 8);

/// A scaler works in floats. Most keep an array in the type that they were fitted on, which `typed_array` names.
fn convert(frame: &mut SymbolicFrame, step: Part, typed_array: &'static str) -> Result<()> {
    frame.convert(Dtype::of_attribute(step, typed_array)?.unwrap_or(frame.dtype).in_scaler());
    Ok(())
}

fn subtract(frame: &mut SymbolicFrame, centres: Vec<f64>) -> Result<()> {
    frame.compute_each(centres, |centre| Operation::Add(-centre))
}

/// A sparse matrix is multiplied by the reciprocal, which rounds another way.
fn divide(frame: &mut SymbolicFrame, scales: Vec<f64>) -> Result<()> {
    let is_sparse = frame.is_sparse;
    frame.compute_each(
        scales,
        |scale| if is_sparse { Operation::Multiply(1.0 / scale) } else { Operation::Divide(scale) },
    )
}

pub(super) fn standard(step: Part, mut frame: SymbolicFrame) -> Result<SymbolicFrame> {
    frame.convert(frame.dtype.in_scaler());
    let dtype = if Version::of(step)? >= NARROW_PARAMETERS && !frame.is_sparse { frame.dtype } else { Dtype::F64 };
    let parameters =
        |name| fitted(step, name)?.numbers().map(|all| all.into_iter().map(|it| dtype.round(it)).collect());
    if is_on(step, "with_mean")? {
        subtract(&mut frame, parameters("mean_")?)?;
    }
    if is_on(step, "with_std")? {
        divide(&mut frame, parameters("scale_")?)?;
    }
    Ok(frame)
}

pub(super) fn robust(step: Part, mut frame: SymbolicFrame) -> Result<SymbolicFrame> {
    convert(&mut frame, step, "center_")?;
    if is_on(step, "with_centering")? && !frame.is_sparse {
        subtract(&mut frame, fitted(step, "center_")?.numbers()?)?;
    }
    if is_on(step, "with_scaling")? {
        divide(&mut frame, fitted(step, "scale_")?.numbers()?)?;
    }
    Ok(frame)
}

pub(super) fn max_abs(step: Part, mut frame: SymbolicFrame) -> Result<SymbolicFrame> {
    convert(&mut frame, step, "scale_")?;
    divide(&mut frame, fitted(step, "scale_")?.numbers()?)?;
    if is_on(step, "clip")? {
        frame.apply(&Operation::Clip(-1.0, 1.0));
    }
    Ok(frame)
}

pub(super) fn min_max(step: Part, mut frame: SymbolicFrame) -> Result<SymbolicFrame> {
    convert(&mut frame, step, "scale_")?;
    frame.compute_each(fitted(step, "scale_")?.numbers()?, Operation::Multiply)?;
    frame.compute_each(fitted(step, "min_")?.numbers()?, Operation::Add)?;
    if is_on(step, "clip")? {
        let [least, most] = step.get("feature_range")?.first()?;
        frame.apply(&Operation::Clip(least.number()?, most.number()?));
    }
    Ok(frame)
}

pub(super) fn power(step: Part, mut frame: SymbolicFrame) -> Result<SymbolicFrame> {
    convert(&mut frame, step, "lambdas_")?;
    let operation = if step.get("method")?.text()? == "box-cox" { Operation::BoxCox } else { Operation::YeoJohnson };
    frame.compute_each(fitted(step, "lambdas_")?.numbers()?, operation)?;
    if is_on(step, "standardize")? { standard(step.get("_scaler")?, frame) } else { Ok(frame) }
}

pub(super) fn function(step: Part, mut frame: SymbolicFrame) -> Result<SymbolicFrame> {
    let Some(pickled) = step.find("func")? else { return Ok(frame) };
    let has_arguments = step.or_default("kw_args", |arguments| Ok(arguments.entries()?.next().is_some()))?;
    let known = FUNCTIONS.iter().find(|function| Some(function.name) == numpy_name(pickled));
    let Some(function) = known.filter(|_| !has_arguments) else {
        let part = format!("the pipeline's step `FunctionTransformer` with {}", description(pickled));
        return Err(refusal(part, SAVE_THE_REST));
    };
    frame.convert(frame.dtype.in_function());
    frame.apply(&Operation::NumpyFunction(function));
    frame.convert(frame.dtype);
    Ok(frame)
}

pub(super) fn binarizer(step: Part, mut frame: SymbolicFrame) -> Result<SymbolicFrame> {
    frame.apply(&Operation::Exceeds(step.get("threshold")?.number()?));
    if frame.is_sparse {
        frame.apply(&Operation::Sparsify);
    }
    Ok(frame)
}

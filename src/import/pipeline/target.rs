//! `TransformedTargetRegressor`, whose inverse transform becomes links.

use std::f64::consts::LN_2;

use super::function::{description, numpy_name};
use super::steps::is_passed_over;
use super::{COST_OF_NESTING, Reader, Whole, is_on, steps_of_pipeline};
use crate::error::{Error, Result, quoted};
use crate::import::document::Part;
use crate::import::draft::refusal;
use crate::import::sklearn::check_settings;
use crate::import::wrapper::{fitted, short_name};
use crate::model::Link;

pub(super) fn read<'a>(reader: Reader, object: Part<'a>) -> Result<Whole<'a>> {
    let mut whole = reader.read(fitted(object, "regressor_")?)?;
    let draft = whole.first();
    // The last step is undone first.
    let mut pending = vec![fitted(object, "transformer_")?];
    while let Some(step) = pending.pop() {
        step.work_limit().spend(COST_OF_NESTING)?;
        if let Some(steps) = steps_of_pipeline(step)? {
            pending.extend(steps);
        } else if !is_passed_over(step) {
            draft.output.links.extend(inverse_of(step)?);
            check_settings(step)?;
        }
    }
    draft.remarks.push("The trees predict a transformed target, and the answer is transformed back.".to_owned());
    Ok(whole)
}

fn inverse_of(step: Part) -> Result<Vec<Link>> {
    let class = step.class().unwrap_or("?");
    // An attribute that a setting leaves unused is `None`.
    let number = |name, default| step.find(name)?.map_or(Ok(default), Part::number);
    Ok(match short_name(class) {
        name if !class.starts_with("sklearn.") => return Err(refused(quoted(name))),
        "FunctionTransformer" => inverse_function(step)?,
        "StandardScaler" => {
            vec![linear(number("scale_", 1.0)?, if is_on(step, "with_mean")? { number("mean_", 0.0)? } else { 0.0 })]
        }
        "RobustScaler" | "MaxAbsScaler" => vec![linear(number("scale_", 1.0)?, number("center_", 0.0)?)],
        "MinMaxScaler" => {
            let scale = fitted(step, "scale_")?.number()?;
            vec![linear(1.0 / scale, -number("min_", 0.0)? / scale)]
        }
        "PowerTransformer" => {
            let mut links = Vec::new();
            if is_on(step, "standardize")? {
                let scaler = step.get("_scaler")?;
                links.push(linear(scaler.get("scale_")?.number()?, scaler.get("mean_")?.number()?));
            }
            let lambda = fitted(step, "lambdas_")?.number()?;
            let is_box_cox = step.get("method")?.text()? == "box-cox";
            links.push(if is_box_cox { Link::InverseBoxCox(lambda) } else { Link::InverseYeoJohnson(lambda) });
            links
        }
        name => return Err(refused(quoted(name))),
    })
}

fn inverse_function(step: Part) -> Result<Vec<Link>> {
    let Some(function) = step.find("inverse_func")? else { return Ok(Vec::new()) };
    let has_arguments = step.or_default("inv_kw_args", |arguments| Ok(arguments.entries()?.next().is_some()))?;
    Ok(match numpy_name(function).filter(|_| !has_arguments) {
        Some("exp") => vec![Link::Exp],
        Some("expm1") => vec![Link::Exp, linear(1.0, -1.0)],
        Some("exp2") => vec![linear(LN_2, 0.0), Link::Exp],
        Some("square") => vec![Link::Square],
        Some("negative") => vec![linear(-1.0, 0.0)],
        _ => return Err(refused(description(function))),
    })
}

fn linear(slope: f64, intercept: f64) -> Link {
    Link::Linear { slope, intercept }
}

fn refused(transform: String) -> Error {
    let help = "save only its `regressor_`, and transform the generated code's answer back yourself";
    refusal(format!("`TransformedTargetRegressor` with {transform}"), help)
}

//! NumPy's functions of one number that a `FunctionTransformer` may hold.

use crate::import::document::Part;

/// Between its turns, it only rises, only falls or is NaN.
pub(super) struct NumpyFunction {
    pub name: &'static str,
    pub apply: fn(f64) -> f64,
    /// The first number of each stretch after the first.
    pub turns: &'static [f64],
}

const fn monotone(name: &'static str, apply: fn(f64) -> f64) -> NumpyFunction {
    NumpyFunction { name, apply, turns: &[] }
}

const fn turning_at_zero(name: &'static str, apply: fn(f64) -> f64) -> NumpyFunction {
    NumpyFunction { name, apply, turns: &[0.0] }
}

pub(super) static FUNCTIONS: [NumpyFunction; 23] = [
    turning_at_zero("log", libm::log),
    turning_at_zero("log2", libm::log2),
    turning_at_zero("log10", libm::log10),
    NumpyFunction { name: "log1p", apply: libm::log1p, turns: &[-1.0] },
    turning_at_zero("sqrt", f64::sqrt),
    turning_at_zero("square", |number| number * number),
    turning_at_zero("absolute", f64::abs),
    turning_at_zero("fabs", f64::abs),
    monotone("cbrt", libm::cbrt),
    monotone("exp", libm::exp),
    monotone("exp2", libm::exp2),
    monotone("expm1", libm::expm1),
    monotone("sinh", libm::sinh),
    monotone("tanh", libm::tanh),
    monotone("arcsinh", libm::asinh),
    monotone("arctan", libm::atan),
    monotone("negative", |number| -number),
    monotone("positive", |number| number),
    monotone("floor", f64::floor),
    monotone("ceil", f64::ceil),
    monotone("trunc", f64::trunc),
    monotone("rint", f64::round_ties_even),
    monotone("sign", |number| if number == 0.0 { 0.0 } else { number.signum() }),
];

/// The name of a pickled function, if it is NumPy's own.
pub(super) fn numpy_name(function: Part<'_>) -> Option<&str> {
    if function.class().is_some_and(|class| class.ends_with("._ufunc_reconstruct") || class.ends_with("._create_ufunc"))
    {
        let [module, name] = function.arguments().ok()?.first().ok()?;
        return name.as_text().filter(|_| module.as_text().is_some_and(|module| module.starts_with("numpy")));
    }
    function.global().filter(|path| path.starts_with("numpy."))?.rsplit('.').next()
}

/// How a message speaks of a pickled function.
pub(super) fn description(function: Part) -> String {
    match numpy_name(function).or(function.global()) {
        Some(name) => format!("the function {}", crate::error::quoted(name)),
        None => "your own function".to_owned(),
    }
}

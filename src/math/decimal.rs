//! Powers of ten.

/// Powers of ten are exact doubles up to here.
pub(crate) const MAX_EXACT_EXPONENT: i32 = 22;

/// The double nearest to 10ⁿ, as a compiler reads the literal.
pub(crate) fn power_of_ten(exponent: i32) -> f64 {
    // Products and quotients of exact powers round once, like the literal.
    let power = (0..exponent.unsigned_abs()).fold(1.0, |power, _| power * 10.0);
    if exponent < 0 { 1.0 / power } else { power }
}

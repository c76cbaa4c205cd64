//! Arithmetic that gives the same bits on every machine.

mod random;
mod tolerance;

pub(crate) use random::Random;
pub(crate) use tolerance::{EPSILON, above, at_least, near};

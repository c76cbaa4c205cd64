//! Arithmetic that gives the same bits on every machine.

mod decimal;
mod impurity;
mod ordered;
mod quadrature;
mod random;
mod tolerance;
mod vectors;

pub(crate) use decimal::{MAX_EXACT_EXPONENT, power_of_ten};
pub(crate) use impurity::{Impurity, add_n_log_n, n_log_n};
pub(crate) use ordered::{from_ordered_key, last_double_where, ordered_key};
pub(crate) use quadrature::{QuadraturePoint, gauss_legendre};
pub(crate) use random::Random;
pub(crate) use tolerance::{EPSILON, above, at_least, near};
pub(crate) use vectors::with_widest_vectors;

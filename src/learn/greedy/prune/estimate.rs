//! C4.5's pessimistic estimate of a leaf's errors on unseen rows.

use crate::math::near;
use crate::model::Counts;

/// The normal distribution's tail beyond this is too small for a double.
const LARGEST_QUANTILE: f64 = 40.0;
/// More than a double has bits.
const BISECTIONS: usize = 100;

pub(super) struct Estimator {
    log_confidence: f64,
    /// The standard normal quantile of 1 − confidence.
    z: f64,
}

impl Estimator {
    pub fn new(confidence: f64) -> Self {
        let mut low = 0.0;
        let mut high = LARGEST_QUANTILE;
        for _ in 0..BISECTIONS {
            let middle = high.midpoint(low);
            let upper_tail = 0.5 * libm::erfc(middle / std::f64::consts::SQRT_2);
            if upper_tail > confidence {
                low = middle;
            } else {
                high = middle;
            }
        }
        Self { log_confidence: libm::log(confidence), z: low }
    }

    /// It never falls when rows are added, which lets the search for raised subtrees stop early.
    pub fn errors(&self, counts: &Counts) -> f64 {
        let rows = counts.total();
        let errors = counts.errors();
        if near(rows, 0.0) { 0.0 } else { errors + self.extra(rows, errors) }
    }

    fn extra(&self, rows: f64, errors: f64) -> f64 {
        if errors < 1.0 {
            let with_none = rows * (1.0 - libm::exp(self.log_confidence / rows));
            return with_none + errors * (self.extra(rows, 1.0) - with_none);
        }
        if errors + 0.5 >= rows {
            return (rows - errors).max(0.0);
        }
        let f = (errors + 0.5) / rows;
        let z = self.z;
        let spread = (f / rows - f * f / rows + z * z / (4.0 * rows * rows)).sqrt();
        rows * (f + z * z / (2.0 * rows) + z * spread) / (1.0 + z * z / rows) - errors
    }
}

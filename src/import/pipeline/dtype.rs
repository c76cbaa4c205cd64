//! The NumPy type of a frame, which decides how its arithmetic is rounded.

use crate::error::Result;
use crate::import::document::Part;

/// In the order in which NumPy widens them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Dtype {
    /// Also booleans.
    Int8,
    Int16,
    F16,
    F32,
    /// Also wider integers and Python's objects, which every step turns into these.
    #[default]
    F64,
}

impl Dtype {
    /// That of a step's attribute, which is an array or names a type. `None` if the step lacks it.
    pub fn of_attribute(step: Part, attribute: &'static str) -> Result<Option<Self>> {
        Ok(step.find(attribute)?.map(|part| match part.type_name().unwrap_or_default() {
            "bool" | "bool_" | "b1" | "int8" | "i1" | "uint8" | "u1" => Self::Int8,
            "int16" | "i2" | "uint16" | "u2" => Self::Int16,
            "float16" | "f2" => Self::F16,
            "float32" | "f4" => Self::F32,
            _ => Self::F64,
        }))
    }

    /// That of an array which holds both.
    pub fn joined(self, other: Self) -> Self {
        if (self.min(other), self.max(other)) == (Self::Int16, Self::F16) { Self::F32 } else { self.max(other) }
    }

    /// What a scaler turns it into.
    pub fn in_scaler(self) -> Self {
        if self < Self::F16 { Self::F64 } else { self }
    }

    /// What one of NumPy's functions, such as `log`, turns it into.
    pub fn in_function(self) -> Self {
        self.joined(Self::F16)
    }

    pub fn round(self, number: f64) -> f64 {
        const F16_FRACTION_BITS: i32 = 10;
        const F16_LEAST_EXPONENT: i32 = -14;
        match self {
            Self::F16 if number.is_finite() => {
                let step = libm::scalbn(1.0, libm::ilogb(number).max(F16_LEAST_EXPONENT) - F16_FRACTION_BITS);
                (number / step).round_ties_even() * step
            }
            Self::F32 => f64::from(number as f32),
            _ => number,
        }
    }
}

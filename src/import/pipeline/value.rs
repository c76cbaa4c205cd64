//! One cell on its way through a pipeline.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::error::Result;
use crate::import::document::{AS_TEXT, Part};
use crate::import::draft::refusal;

#[derive(Clone)]
pub(super) enum Value {
    /// NaN is a missing value, and a boolean is 0 or 1.
    Number(f64),
    Text(Rc<str>),
    /// Python's `None`, which scikit-learn tells from NaN.
    None,
    /// A zero that a sparse matrix does not store.
    Absent,
    /// A category that no step lists.
    Unseen,
}

/// A value that a fitted step lists, with its spelling.
#[derive(Clone)]
pub(super) struct Category {
    pub value: Value,
    pub name: String,
}

impl Value {
    pub const MISSING: Self = Self::Number(f64::NAN);

    /// NaN for anything that is no number.
    pub fn number(&self) -> f64 {
        match *self {
            Self::Number(number) => number,
            Self::Absent => 0.0,
            Self::Text(_) | Self::None | Self::Unseen => f64::NAN,
        }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Number(number) if number.is_nan())
    }

    /// What tells values apart. Both zeros are one, and so are all NaNs.
    fn identity(&self) -> (u8, u64, &str) {
        match self {
            Self::Number(number) if number.is_nan() => (0, u64::MAX, ""),
            Self::Number(number) => (0, (number + 0.0).to_bits(), ""),
            Self::Text(text) => (1, 0, text),
            Self::None => (2, 0, ""),
            Self::Absent => (3, 0, ""),
            Self::Unseen => (4, 0, ""),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl Category {
    pub fn text(text: &str) -> Self {
        Self { value: Value::Text(text.into()), name: text.to_owned() }
    }

    pub fn number(number: f64) -> Self {
        Self { value: Value::Number(number), name: (number + 0.0).to_string() }
    }

    /// `printed` is how Python prints the number or the boolean.
    fn printed_number(number: f64, printed: &str) -> Self {
        Self { value: Value::Number(number), name: printed.strip_suffix(".0").unwrap_or(printed).to_owned() }
    }

    /// One Python object.
    pub fn read(object: Part) -> Result<Self> {
        if object.is_null() {
            return Ok(Self { value: Value::None, name: "None".to_owned() });
        }
        if object.global().is_some_and(|name| name.starts_with("pandas.") && name.ends_with(".NA")) {
            return Ok(Self::number(f64::NAN));
        }
        let printed = object.printed().map_err(|_| unlike_categories())?;
        if object.as_text().is_some() || object.holds_text() {
            return Ok(Self::text(&printed));
        }
        Ok(Self::printed_number(object.number()?, &printed))
    }

    /// Each item of a list or of a NumPy array.
    pub fn read_all(list: Part) -> Result<Vec<Self>> {
        if let Ok(objects) = list.items() {
            return objects.into_iter().map(Self::read).collect();
        }
        let names = list.names().map_err(|_| unlike_categories())?;
        if list.holds_text() {
            return Ok(names.iter().map(|name| Self::text(name)).collect());
        }
        Ok(list.numbers()?.into_iter().zip(&names).map(|(number, name)| Self::printed_number(number, name)).collect())
    }
}

fn unlike_categories() -> crate::error::Error {
    refusal("categories that are not text, numbers or booleans", AS_TEXT)
}

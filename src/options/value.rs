//! Options' values to and from text.

use std::path::PathBuf;

use super::{Arity, SelfTest};

pub(crate) trait OptionValue: Sized {
    const CHOICES: &'static [&'static str] = &[];
    const ARITY: Arity = Arity::One;
    /// What the text should have been, for the error.
    const EXPECTED: &'static str;
    fn from_text(text: &str) -> Option<Self>;
    fn to_text(&self) -> String;
}

macro_rules! parsed_values {
    ($($type:ty: $expected:literal,)*) => {$(
        impl OptionValue for $type {
            const EXPECTED: &'static str = $expected;
            fn from_text(text: &str) -> Option<Self> {
                text.parse().ok()
            }
            fn to_text(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

parsed_values! {
    String: "text",
    u32: "a whole number that is not negative",
    i64: "a whole number",
    f32: "a number",
    f64: "a number",
}

impl OptionValue for PathBuf {
    const EXPECTED: &'static str = "a path";
    fn from_text(text: &str) -> Option<Self> {
        Some(text.into())
    }
    fn to_text(&self) -> String {
        self.display().to_string()
    }
}

impl OptionValue for SelfTest {
    const ARITY: Arity = Arity::Optional;
    const EXPECTED: &'static str = "`all` or a number of rows from 1";
    fn from_text(text: &str) -> Option<Self> {
        match text {
            "all" | "true" => Some(Self::All),
            _ => text.parse().ok().filter(|&rows| rows > 0).map(Self::Sample),
        }
    }
    fn to_text(&self) -> String {
        match self {
            Self::All => "all".to_owned(),
            Self::Sample(rows) => rows.to_string(),
        }
    }
}

/// Where an option keeps what it was given.
pub(super) trait OptionField {
    type Item;
    const ARITY: Arity;
    fn put(&mut self, item: Self::Item);
}

/// A [`OptionField`] of any type, reached by the option's name.
pub(super) trait AnySlot {
    fn parse(&mut self, text: &str) -> Result<(), &'static str>;
    fn texts(&self) -> Vec<String>;
}

impl OptionField for bool {
    type Item = bool;
    const ARITY: Arity = Arity::Switch;
    fn put(&mut self, on: bool) {
        *self = on;
    }
}

impl<T: OptionValue> OptionField for Option<T> {
    type Item = T;
    const ARITY: Arity = T::ARITY;
    fn put(&mut self, item: T) {
        *self = Some(item);
    }
}

impl<T: OptionValue> OptionField for Vec<T> {
    type Item = T;
    const ARITY: Arity = Arity::Many;
    fn put(&mut self, item: T) {
        self.push(item);
    }
}

impl AnySlot for bool {
    fn parse(&mut self, text: &str) -> Result<(), &'static str> {
        text.parse().map(|on| self.put(on)).map_err(|_| "`true` or `false`")
    }
    fn texts(&self) -> Vec<String> {
        if *self { vec!["true".to_owned()] } else { Vec::new() }
    }
}

macro_rules! valued_fields {
    ($($holder:ident)*) => {$(
        impl<T: OptionValue> AnySlot for $holder<T> {
            fn parse(&mut self, text: &str) -> Result<(), &'static str> {
                T::from_text(text).map(|item| self.put(item)).ok_or(T::EXPECTED)
            }
            fn texts(&self) -> Vec<String> {
                self.iter().map(T::to_text).collect()
            }
        }
    )*};
}

valued_fields!(Option Vec);

//! Strings, numbers and arrays as literals.

use std::fmt::Write as _;

use super::program::{Array, Element};
use super::text::list;

pub(super) fn c_string(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        let _ = match byte {
            // Two question marks could start a trigraph.
            b'?' if !literal.ends_with('?') => write!(literal, "?"),
            b'"' | b'\\' | b'?' => write!(literal, "\\{}", byte as char),
            b' '..=b'~' => write!(literal, "{}", byte as char),
            _ => write!(literal, "\\{byte:03o}"),
        };
    }
    literal + "\""
}

pub(super) fn java_string(text: &str) -> String {
    let mut literal = String::from('"');
    for unit in text.encode_utf16() {
        let _ = match unit {
            0x22 | 0x5c => write!(literal, "\\{}", unit as u8 as char),
            0x20..=0x7e => write!(literal, "{}", unit as u8 as char),
            // A Unicode escape of a line break would be a line break in the source.
            ..0x20 => write!(literal, "\\{unit:03o}"),
            _ => write!(literal, "\\u{unit:04x}"),
        };
    }
    literal + "\""
}

/// The shortest digits that read back exactly; a float always has a point or an exponent.
pub(super) fn number(out: &mut String, value: f64, element: Element) {
    let _ = match element {
        Element::F64 => write!(out, "{value:?}"),
        Element::F32 => write!(out, "{:?}", value as f32),
        _ => write!(out, "{}", value as i64),
    };
}

/// An array's items as a `list`. `suffix` marks a 32-bit float.
pub(super) fn items(array: &Array, indent: &str, suffix: &str, missing: &str) -> String {
    list(&array.values, indent, |out, &value| {
        if value.is_nan() {
            return out.push_str(missing);
        }
        number(out, value, array.element);
        if array.element == Element::F32 {
            out.push_str(suffix);
        }
    })
}

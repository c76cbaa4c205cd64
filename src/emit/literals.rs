//! Strings, numbers and arrays as literals.

use std::fmt::Write as _;

use super::text::list;
use crate::lower::{Array, Expr, Program, Scalar};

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

/// With escapes of four and eight hexadecimal digits, as Python and Go have.
pub(super) fn unicode_string(text: &str) -> String {
    escaped(text, |code| if code > 0xffff { format!("\\U{code:08x}") } else { format!("\\u{code:04x}") })
}

/// It cannot close a `<script>` that holds it.
pub(super) fn javascript_string(text: &str) -> String {
    escaped(text, |code| format!("\\u{{{code:x}}}")).replace("</", "<\\/").replace("<!", "\\x3c!")
}

fn escaped(text: &str, escape: fn(u32) -> String) -> String {
    let spelt = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        _ => escape(c.into()),
    });
    format!("\"{}\"", spelt.collect::<String>())
}

/// Whether an array is so long that Python's and Go's compilers would take too much memory for its literal.
pub(super) fn is_packed(array: &Array) -> bool {
    array.values.len() > 20_000
}

/// The items of such an array, as lines of text to parse at start-up.
pub(super) fn packed(array: &Array, scalar: Scalar) -> Option<String> {
    let line =
        |values: &[f64]| values.iter().map(|&value| packed_digits(value, scalar)).collect::<Vec<_>>().join(" ") + "\n";
    is_packed(array).then(|| array.values.chunks(8).map(line).collect())
}

/// A number in text that is parsed at start-up, where a missing integer has no name to go by.
pub(super) fn packed_digits(value: f64, scalar: Scalar) -> String {
    digits(if value.is_nan() && !scalar.is_float() { -scalar.largest() - 1.0 } else { value }, scalar)
}

/// Whether a function, or a table that is not packed, names the missing number.
pub(super) fn names_missing_number(program: &Program) -> bool {
    program.indexes_categories()
        || program.has_expression(|part| matches!(part, Expr::Number(value, _) if value.is_nan()))
        || program.arrays.iter().any(|array| !is_packed(array) && array.values.iter().any(|value| value.is_nan()))
}

/// For a language whose only float has 64 bits.
pub(super) fn widened_digits(value: f64, scalar: Scalar) -> String {
    digits(value, if scalar.is_float() { Scalar::F64 } else { scalar })
}

pub(super) fn sign(value: f64) -> &'static str {
    if value < 0.0 { "-" } else { "" }
}

/// The shortest digits that read back exactly; a float always has a point or an exponent.
pub(super) fn digits(value: f64, scalar: Scalar) -> String {
    match scalar {
        _ if value.is_infinite() => format!("{}Infinity", sign(value)),
        Scalar::F64 => format!("{value:?}"),
        Scalar::F32 => format!("{:?}", value as f32),
        Scalar::Bool => (value != 0.0).to_string(),
        _ => (value as i64).to_string(),
    }
}

/// Texts as a `list` of string literals.
pub(super) fn strings<'a>(
    texts: impl IntoIterator<Item = &'a str>,
    indent: &str,
    literal: fn(&str) -> String,
) -> String {
    list(texts.into_iter().map(literal), indent)
}

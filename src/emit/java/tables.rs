//! Arrays as fields. One initialiser fills every array literal of a class and overflows at about 8,000 items,
//! so longer ones are written as text and parsed when the class loads.

use rayon::prelude::*;

use super::Java;
use super::syntax::scalar_name;
use crate::emit::syntax::Syntax;
use crate::emit::{literals, text};
use crate::lower::Array;

const MOST_LITERAL_ITEMS: usize = 3000;
/// The lines of text that make one string constant of under 65,535 bytes.
const LINES_PER_STRING: usize = 500;
const PARSERS: [(&str, &str); 5] = [
    ("byte", "java.lang.Byte.parseByte"),
    ("short", "Short.parseShort"),
    ("int", "Integer.parseInt"),
    ("float", "Float.parseFloat"),
    ("double", "Double.parseDouble"),
];

pub(super) struct Fields {
    pub arrays: Vec<String>,
    /// Each type of array that is written as text, with the method that parses an item.
    pub parsers: Vec<(&'static str, &'static str)>,
    /// The argument of `Arrays.asList`.
    pub feature_names: String,
}

impl Fields {
    pub fn new(java: &Java) -> Self {
        let program = java.program;
        let is_packed = program.arrays.iter().map(|array| array.values.len()).sum::<usize>() > MOST_LITERAL_ITEMS;
        let parsers = PARSERS
            .into_iter()
            .filter(|&(name, _)| is_packed && program.arrays.iter().any(|array| item_type(array) == name));
        let names = program.feature_names();
        let feature_names = if program.fields.len() <= MOST_LITERAL_ITEMS {
            // Unlike an array, a call takes no comma after its last item.
            literals::strings(names, "        ", literals::java_string).trim_end().trim_end_matches(',').to_owned()
        } else {
            let lines: Vec<_> =
                names.iter().map(|name| literals::java_string(&(name.replace('\n', " ") + "\n"))).collect();
            format!("String.join(\"\",{}).split(\"\\n\")", concatenated(&lines, 100))
        };
        Self {
            arrays: program.arrays.par_iter().map(|array| field(java, array, is_packed)).collect(),
            parsers: parsers.collect(),
            feature_names,
        }
    }
}

/// Java's integers are all signed.
fn item_type(array: &Array) -> &'static str {
    let fits = |most: i32| array.values.iter().all(|&value| value.abs() <= f64::from(most));
    match array.stored_as {
        float if float.is_float() => scalar_name(float),
        _ if fits(i8::MAX.into()) => "byte",
        _ if fits(i16::MAX.into()) => "short",
        other => scalar_name(other),
    }
}

/// String literals, one per line, joined into constants of `per_string` each.
fn concatenated(literals: &[String], per_string: usize) -> String {
    let string = |literals: &[String]| {
        literals.iter().map(|literal| format!("\n            {literal}")).collect::<Vec<_>>().join(" +")
    };
    literals.chunks(per_string).map(string).collect::<Vec<_>>().join(",")
}

fn field(java: &Java, array: &Array, is_packed: bool) -> String {
    let (item_type, scalar) = (item_type(array), array.stored_as);
    let value = if is_packed {
        let mut lines = vec![String::new()];
        for word in array.values.iter().map(|&value| literals::packed_digits(value, scalar)) {
            lines.extend(lines.last().filter(|line| line.len() + word.len() > 96).map(|_| String::new()));
            lines.last_mut().into_iter().for_each(|line| line.extend([&word, " "]));
        }
        format!(
            "{item_type}s({})",
            concatenated(&lines.iter().map(|line| format!("\"{line}\"")).collect::<Vec<_>>(), LINES_PER_STRING)
        )
    } else {
        format!("{{{}}}", text::list(array.values.iter().map(|&value| java.number(value, scalar).text), "        "))
    };
    format!(
        "/** {} */\n        private static final {item_type}[] {} = {value};",
        array.doc,
        array.table.name().to_uppercase()
    )
}

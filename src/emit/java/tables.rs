//! Arrays as fields. One initialiser fills every array literal of a class and overflows at about 8,000 items,
//! so longer ones are written as text and parsed when the class loads.

use rayon::prelude::*;

use super::Java;
use super::syntax::{boxed_name, scalar_name};
use crate::emit::syntax::Syntax;
use crate::emit::{literals, text};
use crate::lower::{Array, Scalar};

const MOST_LITERAL_ITEMS: usize = 3000;
/// The lines of text that make one string constant of under 65,535 bytes.
const LINES_PER_STRING: usize = 500;

pub(super) struct TableFields {
    pub arrays: Vec<String>,
    /// Each type of array that is written as text, with the method that parses an item.
    pub parsers: Vec<(&'static str, String)>,
    /// The argument of `Arrays.asList`.
    pub feature_names: String,
}

impl TableFields {
    pub fn new(java: &Java) -> Self {
        let program = java.program;
        let is_packed = program.arrays.iter().map(|array| array.values.len()).sum::<usize>() > MOST_LITERAL_ITEMS;
        let is_used = |&scalar: &Scalar| {
            is_packed && program.arrays.iter().any(|array| item_type(array, true) == scalar_name(scalar))
        };
        let parser = |scalar| {
            (
                scalar_name(scalar),
                format!("{0}.parse{1}", boxed_name(scalar), boxed_name(scalar).replace("Integer", "Int")),
            )
        };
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
            parsers: [Scalar::I16, Scalar::I32, Scalar::F32, Scalar::F64]
                .into_iter()
                .filter(is_used)
                .map(parser)
                .collect(),
            feature_names,
        }
    }
}

/// Java's integers are all signed.
fn item_type(array: &Array, is_packed: bool) -> &'static str {
    let fits = |most: i32| !is_packed && array.values.iter().all(|&value| value.abs() <= f64::from(most));
    match array.stored_as {
        exact if exact == array.read_as => scalar_name(exact),
        _ if fits(i8::MAX.into()) => "byte",
        _ if fits(i16::MAX.into()) => "short",
        _ => "int",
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
    let item_type = item_type(array, is_packed);
    let scalar = array.stored_as;
    let value = if is_packed {
        let mut lines = Vec::new();
        let mut line = String::new();
        for word in array.values.iter().map(|&value| literals::packed_digits(value, scalar)) {
            if line.len() + word.len() > text::LINE_WIDTH {
                lines.push(std::mem::take(&mut line));
            }
            line.extend([&word, " "]);
        }
        lines.push(line);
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

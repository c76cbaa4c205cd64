//! Reading a row as users hold it: by the columns' own names, with values of any fitting type.

use askama::Template;
use heck::ToUpperCamelCase;

use super::{JavaScript, list, strings};
use crate::emit::literals::{self, javascript_string};
use crate::emit::names::{is_identifier, near_names};
use crate::lower::{Program, Reads, Scalar};

/// Every object has these, so a row would seem to have such a column.
const INHERITED_KEYS: [&str; 12] = [
    "__defineGetter__",
    "__defineSetter__",
    "__lookupGetter__",
    "__lookupSetter__",
    "__proto__",
    "constructor",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
    "toLocaleString",
    "toString",
    "valueOf",
];

pub(super) fn is_inherited(column: &str) -> bool {
    INHERITED_KEYS.contains(&column)
}

/// `x.width`, or `x["door width"]`.
pub(super) fn property(owner: &str, column: &str) -> String {
    if is_identifier(column) { format!("{owner}.{column}") } else { format!("{owner}[{}]", javascript_string(column)) }
}

struct TestedField<'a> {
    reads: Reads,
    takes_any_name: bool,
    prefix: &'a str,
    /// The column's name as a string, and as a key in an object literal.
    name: String,
    key: String,
    in_row: String,
    own_in_row: String,
    /// The function for its categories, and their synonyms.
    reader: String,
    synonyms: String,
    conversion: String,
}

#[derive(Template)]
#[template(path = "javascript/read.js", escape = "none")]
struct ReadTemplate<'a> {
    js: &'a JavaScript<'a>,
    program: &'a Program,
    tested: Vec<TestedField<'a>>,
}

impl JavaScript<'_> {
    /// The function `read` and all that it uses.
    pub(super) fn read_function(&self) -> String {
        let mut features = self.program.slots.clone();
        features.sort_unstable();
        if features.is_empty() {
            return "/** @typedef {Features} Inputs */\n\n/** @param {Features} row */\nconst read = row => row;\n"
                .to_owned();
        }
        let tested = features.into_iter().map(|feature| self.tested_field(feature)).collect();
        ReadTemplate { js: self, program: self.program, tested }.to_string() + "\n"
    }

    fn tested_field(&self, feature: usize) -> TestedField<'_> {
        let field = &self.program.fields[feature];
        let column = field.attribute.name();
        let name = javascript_string(column);
        let prefix = &self.prefixes[feature];
        let in_row = property("row", column);
        let own_in_row = if is_inherited(column) { format!("own(row, {name})") } else { in_row.clone() };
        let reader = format!("read{}{}", prefix.to_upper_camel_case(), feature + 1);
        let conversion = match field.reads() {
            Reads::Number => format!("toNumber({own_in_row}, {name})"),
            Reads::Date => format!("toDate({own_in_row}, {name})"),
            Reads::Time => format!("toTime({own_in_row}, {name})"),
            Reads::Code => format!("toCode({own_in_row}, {name}, {prefix}_CATEGORIES)"),
            Reads::Category => format!("{reader}({own_in_row})"),
        };
        let key = match column {
            // Written plainly, it would set the prototype.
            "__proto__" => format!("[{name}]"),
            _ if is_identifier(column) => column.to_owned(),
            _ => name.clone(),
        };
        let words = field.synonyms.words.iter().map(|(word, index)| format!("[\"{word}\", {index}]"));
        let numbers = field.synonyms.numbers.iter().map(|(number, index)| format!("[{number}, {index}]"));
        let synonyms = list(words.chain(numbers));
        TestedField {
            reads: field.reads(),
            takes_any_name: field.takes_any_name(),
            prefix,
            name,
            key,
            in_row,
            own_in_row,
            reader,
            synonyms,
            conversion,
        }
    }

    fn is_plain_number(&self, value: &str) -> String {
        let mut test = format!("typeof {value} === \"number\"");
        for &marker in &self.program.markers.numbers {
            test += &format!(" && {value} !== {}", literals::digits(marker, Scalar::F64));
        }
        test
    }

    fn tested_columns(&self) -> String {
        let entry = |(letters, column): (String, &str)| {
            format!("[{}, {}]", javascript_string(&letters), javascript_string(column))
        };
        list(near_names(self.program).into_iter().map(entry))
    }

    pub(super) fn has_inherited_key(&self) -> bool {
        self.program.feature_names().into_iter().any(is_inherited)
    }

    fn reads(&self, kind: Reads) -> bool {
        self.program.slots.iter().any(|&feature| self.program.fields[feature].reads() == kind)
    }

    fn reads_any_names(&self) -> bool {
        self.program.slots.iter().any(|&feature| self.program.fields[feature].takes_any_name())
    }

    fn reads_numbers(&self) -> bool {
        [Reads::Number, Reads::Date, Reads::Time, Reads::Code].into_iter().any(|kind| self.reads(kind))
    }
}

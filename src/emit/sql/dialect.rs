//! Names, text, numbers and conversions as each engine spells them.

use crate::error::{Error, Result, quoted};
use crate::options::Dialect;

/// Stands for a line break in a name or a string until the query is laid out, so that indenting leaves it alone.
/// SQL cannot hold this character itself.
const LITERAL_LINE_BREAK: &str = "\0";

/// Spark puts a variable's value in place of `${name}`, anywhere in a query.
pub(super) const SPARK_VARIABLE: &str = "${";

pub(super) fn indented(text: &str) -> String {
    format!("  {}", text.replace('\n', "\n  "))
}

/// A `CASE` with one arm per line. `subject` is what the arms are compared with, or empty if they are conditions.
pub(super) fn case(subject: &str, arms: &[String]) -> String {
    format!("{}\n{}\nEND", format!("CASE {subject}").trim_end(), indented(&arms.join("\n")))
}

/// The finished query.
pub(super) fn laid_out(text: &str) -> String {
    text.replace(LITERAL_LINE_BREAK, "\n")
}

impl Dialect {
    pub(super) fn name(self, name: &str) -> Result<String> {
        if name.is_empty() || name.contains('\0') {
            return Err(Error::data(format!("SQL cannot name a column or table {}", quoted(name))).help("rename it"));
        }
        let spelt = match self {
            Self::Standard => format!("\"{}\"", name.replace('"', "\"\"")),
            Self::Spark if name.contains(SPARK_VARIABLE) => {
                let error = Error::data(format!("Spark would take part of the name {} for a variable", quoted(name)));
                return Err(error.help("rename it, so that it has no `${`"));
            }
            Self::Mysql | Self::Spark => format!("`{}`", name.replace('`', "``")),
            Self::Bigquery => with_backslashes(name, '`'),
            Self::Sqlserver => format!("[{}]", name.replace(']', "]]")),
        };
        Ok(spelt.replace('\n', LITERAL_LINE_BREAK))
    }

    pub(super) fn string(self, text: &str) -> Result<String> {
        if text.contains('\0') {
            return Err(Error::data(format!("SQL cannot hold the text {}", quoted(text))).help("remove its zero byte"));
        }
        let plain = format!("'{}'", text.replace('\'', "''"));
        let spelt = match self {
            Self::Standard => plain,
            // Whether a backslash escapes depends on the server's mode.
            Self::Mysql if text.contains('\\') => {
                format!("_utf8mb4 X'{}'", text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>())
            }
            Self::Mysql if !text.is_ascii() => format!("_utf8mb4 {plain}"),
            Self::Mysql => plain,
            Self::Bigquery => with_backslashes(text, '\''),
            Self::Spark => with_backslashes(text, '\'').replace(SPARK_VARIABLE, "$\\u007b"),
            // A backslash before a line break would continue the line.
            Self::Sqlserver => format!("N{}", plain.replace("\\\n", "\\' + N'\n").replace("\\\r", "\\' + N'\r")),
        };
        Ok(spelt.replace('\n', LITERAL_LINE_BREAK))
    }

    /// A column of any type, as the engine prints it.
    pub(super) fn as_text(self, column: &str) -> String {
        match self {
            Self::Standard => format!("CAST({column} AS VARCHAR)"),
            // A column of one bit prints as a control character.
            Self::Mysql => format!(
                "REPLACE(REPLACE(CAST({column} AS CHAR CHARACTER SET utf8mb4), _utf8mb4 X'00', '0'), _utf8mb4 X'01', '1')"
            ),
            Self::Bigquery | Self::Spark => format!("CAST({column} AS STRING)"),
            Self::Sqlserver => format!("CAST({column} AS NVARCHAR(4000))"),
        }
    }

    pub(super) fn trimmed(self, text: &str) -> String {
        match self {
            // `LOAD DATA` leaves the carriage return of a Windows file in the last column.
            Self::Mysql => format!("TRIM(TRIM(TRAILING _utf8mb4 X'0d' FROM {text}))"),
            _ => format!("TRIM({text})"),
        }
    }

    /// Text that is compared letter for letter, whatever the collation.
    pub(super) fn exactly(self, text: &str) -> String {
        match self {
            Self::Standard | Self::Bigquery | Self::Spark => text.to_owned(),
            Self::Mysql => format!("CAST({text} AS BINARY)"),
            // It would pass over spaces at the end, so both sides of a comparison end in a full stop.
            Self::Sqlserver => format!("({text} + N'.') COLLATE Latin1_General_BIN2"),
        }
    }

    /// The string to compare such text with.
    pub(super) fn exact_string(self, text: &str) -> Result<String> {
        if self == Self::Sqlserver { self.string(&format!("{text}.")) } else { self.string(text) }
    }

    /// Whether trimmed text in lower case is a decimal number.
    pub(super) fn is_number(self, text: &str) -> String {
        match self {
            // The three engines share no regular expressions. Without its digits, a number is at most an exponent's mark.
            Self::Standard => format!(
                "LTRIM(RTRIM(LTRIM({text}, '+-'), '0123456789'), '.0123456789') IN ('', 'e', 'e+', 'e-')\n  \
                 AND RTRIM({text}, '+-.e') = {text} AND {text} NOT LIKE 'e%' AND {text} NOT LIKE '%.%.%'"
            ),
            Self::Mysql => format!("{text} REGEXP '^[+-]?[0-9]*[.]?[0-9]+(e[+-]?[0-9]+)?$'"),
            Self::Bigquery => format!("SAFE_CAST({text} AS FLOAT64) IS NOT NULL"),
            // Java would take `5d` and `5f` for numbers.
            Self::Spark => {
                format!("TRY_CAST({text} AS DOUBLE) IS NOT NULL AND RIGHT({text}, 1) NOT IN ('d', 'f', 'y')")
            }
            Self::Sqlserver => format!("TRY_CAST({text} AS FLOAT) IS NOT NULL"),
        }
    }

    pub(super) fn as_double(self, value: &str) -> String {
        let double = match self {
            Self::Standard => "DOUBLE PRECISION",
            Self::Mysql => "DOUBLE",
            Self::Bigquery => "FLOAT64",
            Self::Sqlserver => "FLOAT",
            // It may work out a shared expression even in a branch that is not taken.
            Self::Spark => return format!("TRY_CAST({value} AS DOUBLE)"),
        };
        format!("CAST({value} AS {double})")
    }

    /// `start` is a double that holds a whole number from 1.
    pub(super) fn substring(self, text: &str, start: &str, length: usize) -> String {
        let (function, integer) = match self {
            Self::Standard | Self::Spark => ("SUBSTR", "INTEGER"),
            Self::Mysql => ("SUBSTR", "SIGNED"),
            Self::Bigquery => ("SUBSTR", "INT64"),
            Self::Sqlserver => ("SUBSTRING", "INT"),
        };
        format!("{function}({text}, CAST({start} AS {integer}), {length})")
    }

    pub(super) fn logarithm(self) -> &'static str {
        if self == Self::Sqlserver { "LOG" } else { "LN" }
    }
}

fn with_backslashes(text: &str, quote: char) -> String {
    let escaped =
        text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")).replace('\n', "\\n").replace('\r', "\\r");
    format!("{quote}{escaped}{quote}")
}

/// With an exponent it is a double, and not a decimal that some engines would round another way.
pub(super) fn double(value: f64) -> String {
    let digits = format!("{value:?}");
    if digits.contains('e') { digits } else { format!("{}e0", digits.trim_end_matches(".0")) }
}

/// A number to compare a double with.
pub(super) fn comparand(value: f64) -> String {
    let is_small_integer = value.fract() == 0.0 && value.abs() < 1e9;
    if is_small_integer { (value as i64).to_string() } else { double(value) }
}

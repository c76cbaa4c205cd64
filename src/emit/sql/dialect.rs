//! Names, text and numbers as each engine quotes them.

use crate::error::{Error, Result, quoted};
use crate::options::Dialect;

impl Dialect {
    pub(super) fn name(self, name: &str) -> Result<String> {
        if name.is_empty() || name.contains('\0') {
            return Err(Error::data(format!("SQL cannot name a column or table {}", quoted(name))).help("rename it"));
        }
        Ok(match self {
            Self::Standard => format!("\"{}\"", name.replace('"', "\"\"")),
            Self::Mysql => format!("`{}`", name.replace('`', "``")),
            Self::Bigquery => with_backslashes(name, '`'),
            Self::Sqlserver => format!("[{}]", name.replace(']', "]]")),
        })
    }

    pub(super) fn string(self, text: &str) -> Result<String> {
        if text.contains('\0') {
            return Err(Error::data(format!("SQL cannot hold the label {}", quoted(text))).help("remove its zero byte"));
        }
        let plain = format!("'{}'", text.replace('\'', "''"));
        Ok(match self {
            Self::Standard => plain,
            // Whether a backslash escapes depends on the server's mode.
            Self::Mysql if text.contains('\\') => {
                format!("_utf8mb4 X'{}'", text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>())
            }
            Self::Mysql => plain,
            Self::Bigquery => with_backslashes(text, '\''),
            // A backslash before a line break would continue the line.
            Self::Sqlserver => format!("N{}", plain.replace("\\\n", "\\' + N'\n").replace("\\\r", "\\' + N'\r")),
        })
    }

    /// A column as text that compares letter for letter.
    pub(super) fn as_text(self, column: &str) -> String {
        match self {
            Self::Standard => format!("CAST({column} AS VARCHAR)"),
            Self::Mysql => format!("CAST({column} AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_bin"),
            Self::Bigquery => format!("CAST({column} AS STRING)"),
            Self::Sqlserver => format!("CAST({column} AS NVARCHAR(4000)) COLLATE Latin1_General_BIN2"),
        }
    }

    /// PostgreSQL would keep a literal as a decimal, even with an exponent.
    pub(super) fn as_double(self, number: String) -> String {
        if self == Self::Standard { format!("CAST({number} AS DOUBLE PRECISION)") } else { number }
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

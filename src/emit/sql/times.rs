//! Reading a date or a time as milliseconds, with any offset from UTC taken off.

use super::dialect::case;
use super::inputs::{InputReader, UNREADABLE};
use crate::data::DateFormat;
use crate::error::Result;
use crate::options::Dialect;

/// From 1 March of the year 0 to 1 January 1970, and one more since days count from 1.
const DAYS_BEFORE_1970: u32 = 719_469;

impl InputReader<'_> {
    pub(super) fn milliseconds(&mut self, format: &DateFormat) -> Result<String> {
        let text = self.plain_text()?;
        let column = self.column()?;
        let has_date = *format != DateFormat::Time;
        let value = match (self.sql.dialect, has_date) {
            (Dialect::Standard | Dialect::Mysql, _) | (Dialect::Spark, false) => self.parsed(&text, has_date),
            // An instant prints in the session's zone, and does not say so.
            (Dialect::Spark, true) => format!(
                "IF(TYPEOF({column}) = 'timestamp', UNIX_MICROS(TRY_CAST({column} AS TIMESTAMP)) / 1000,\n{})",
                self.parsed(&text, has_date)
            ),
            (Dialect::Bigquery, true) => format!("UNIX_MICROS(SAFE_CAST(UPPER({text}) AS TIMESTAMP)) / 1000"),
            (Dialect::Bigquery, false) => {
                format!("TIME_DIFF(SAFE_CAST({text} AS TIME), TIME '00:00:00', MICROSECOND) / 1000")
            }
            (Dialect::Sqlserver, true) => {
                format!("DATEDIFF_BIG(MICROSECOND, '19700101', TRY_CAST({column} AS DATETIMEOFFSET)) / 1e3")
            }
            (Dialect::Sqlserver, false) => {
                format!("DATEDIFF_BIG(MICROSECOND, '00:00', TRY_CAST({column} AS TIME)) / 1e3")
            }
        };
        let arms =
            [format!("WHEN {} THEN NULL", self.is_missing(&text)?), format!("ELSE COALESCE({value}, {UNREADABLE})")];
        Ok(case("", &arms))
    }

    /// ISO 8601 by arithmetic, since these engines share no function for it. NULL for other text.
    fn parsed(&mut self, text: &str, has_date: bool) -> String {
        let dialect = self.sql.dialect;
        let rest = if has_date { format!("SUBSTR({text}, 12)") } else { text.to_owned() };
        let zone = without_leading(dialect, &rest, "0123456789:.");
        let clock = self.add_part("clock", true, format!("SUBSTR({rest}, 1, LENGTH({rest}) - LENGTH({zone}))"));
        let zone = self.add_part("zone", true, format!("REPLACE(TRIM({zone}), ':', '')"));

        let field = |text: &str, start: u32, length: u32| {
            format!("COALESCE({}, 0)", dialect.as_double(&format!("NULLIF(SUBSTR({text}, {start}, {length}), '')")))
        };
        let seconds = |text: &str, [hours, minutes, seconds]: [u32; 3]| {
            format!(
                "3600 * {} + 60 * {} + {}",
                field(text, hours, 2),
                field(text, minutes, 2),
                field(text, seconds, 12)
            )
        };
        let mut conditions = vec![
            format!("({clock} = '' OR {clock} LIKE '__:__%')"),
            format!("({zone} IN ('', 'z', 'utc') OR {zone} LIKE '+__%' OR {zone} LIKE '-__%')"),
        ];
        let offset = seconds(&zone, [2, 4, 6]);
        let mut terms = vec![
            format!("ROUND(1000000 * ({})) / 1000", seconds(&clock, [1, 4, 7])),
            format!(
                "CASE WHEN {zone} LIKE '+%' OR {zone} LIKE '-%'\n      THEN CASE WHEN {zone} LIKE '+%' THEN -1000 ELSE 1000 END * ({offset})\n      ELSE 0 END"
            ),
        ];
        if has_date {
            terms.push(format!("86400000e0 * ({})", self.days(text)));
        } else {
            conditions.remove(0);
            conditions.push(format!("{clock} LIKE '__:__%'"));
        }
        format!("CASE WHEN {}\n  THEN {}\n  END", conditions.join("\n    AND "), terms.join("\n    + "))
    }

    /// Days since 1970. A year is taken to start in March, so that a leap day is its last.
    fn days(&mut self, text: &str) -> String {
        let dialect = self.sql.dialect;
        let integer_type = if dialect == Dialect::Mysql { "SIGNED" } else { "INTEGER" };
        let cast = if dialect == Dialect::Spark { "TRY_CAST" } else { "CAST" };
        let field = |start: u32, length: u32| format!("{cast}(SUBSTR({text}, {start}, {length}) AS {integer_type})");
        let after_digits = without_leading(dialect, &format!("SUBSTR({text}, 1, 10)"), "0123456789-");
        let is_date = format!(
            "{text} LIKE '____-__-__%' AND {after_digits} = ''\n  \
             AND SUBSTR({text}, 6, 2) BETWEEN '01' AND '12' AND SUBSTR({text}, 9, 2) BETWEEN '01' AND '31'"
        );
        let if_date = |value| format!("CASE WHEN {is_date}\n  THEN {value} END");
        let months = self.add_part("months", false, if_date(format!("12 * {} + {} - 3", field(1, 4), field(6, 2))));
        let day = self.add_part("day", false, if_date(field(9, 2)));

        // Engines differ in whether dividing integers drops the remainder.
        let quotient = |value: &str, divisor: u32| format!("({value} - {value} % {divisor}) / {divisor}");
        let [years, fours, centuries, cycles] = [1, 4, 100, 400].map(|years| quotient(&months, 12 * years));
        let days_before_month = quotient(&format!("(153 * ({months} % 12) + 2)"), 5);
        format!(
            "365 * {years} + {fours}\n      - {centuries} + {cycles}\n      + {days_before_month} + {day} - {DAYS_BEFORE_1970}"
        )
    }
}

fn without_leading(dialect: Dialect, text: &str, characters: &str) -> String {
    match dialect {
        Dialect::Mysql | Dialect::Spark => format!("REGEXP_REPLACE({text}, '^[{characters}]+', '')"),
        _ => format!("LTRIM({text}, '{characters}')"),
    }
}

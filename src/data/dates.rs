//! Dates and times, which a column holds as milliseconds.

use serde::{Deserialize, Serialize};

/// How a column's dates are written. ISO 8601 is understood beside any format of dates.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Option<String>", into = "Option<String>")]
pub(crate) enum DateFormat {
    #[default]
    Iso,
    /// A time of day or a duration, with no date.
    Time,
    Strptime(String),
    /// A pattern of Java's `SimpleDateFormat`, which holds no `%`.
    Java(String),
}

impl DateFormat {
    /// The milliseconds that every engine has a literal for: one day, or the years 1 to 9998.
    pub fn range_in_sql(&self) -> std::ops::RangeInclusive<f64> {
        if *self == Self::Time { 0.0..=86_399_999.0 } else { -62_135_596_800_000.0..=253_370_764_799_999.0 }
    }

    pub fn is_iso(&self) -> bool {
        *self == Self::Iso
    }

    /// A value of a column in this format, as a person would write it.
    pub fn text(&self, millis: f64) -> String {
        if *self == Self::Time { time_text(millis) } else { date_text(millis) }
    }
}

impl From<Option<String>> for DateFormat {
    fn from(text: Option<String>) -> Self {
        match text {
            None => Self::Iso,
            Some(text) if text.is_empty() => Self::Time,
            Some(text) if text.contains('%') => Self::Strptime(text),
            Some(text) => Self::Java(text),
        }
    }
}

impl From<DateFormat> for Option<String> {
    fn from(format: DateFormat) -> Self {
        match format {
            DateFormat::Iso => None,
            DateFormat::Time => Some(String::new()),
            DateFormat::Strptime(text) | DateFormat::Java(text) => Some(text),
        }
    }
}

/// Milliseconds since 1970 as a date, with the time of day if there is one.
pub(crate) fn date_text(millis: f64) -> String {
    match jiff::Timestamp::from_millisecond(millis.floor() as i64) {
        Ok(instant) => instant.to_string().trim_end_matches('Z').trim_end_matches("T00:00:00").replace('T', " "),
        Err(_) => millis.to_string(),
    }
}

/// Milliseconds as hours, minutes and seconds.
pub(crate) fn time_text(millis: f64) -> String {
    let sign = if millis < 0.0 { "-" } else { "" };
    let size = millis.floor().abs() as u64;
    let text =
        format!("{sign}{:02}:{:02}:{:02}.{:03}", size / 3_600_000, size / 60_000 % 60, size / 1000 % 60, size % 1000);
    text.trim_end_matches(".000").to_owned()
}

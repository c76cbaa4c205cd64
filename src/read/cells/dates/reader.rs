//! Reading a date in a known format. Every character counts: what is not understood is an error.

use super::clock::{self, HOUR, Start};
use super::{java, strptime};
use crate::data::DateFormat;
use crate::error::{Error, Result, quoted};

pub(super) const ISO: &str = "%Y-%m-%d";

/// A format, ready to read many dates.
pub(in crate::read) struct DateReader {
    format: DateFormat,
    pattern: Option<java::Pattern>,
}

impl DateReader {
    pub fn new(format: &DateFormat) -> Result<Self> {
        let pattern = match format {
            DateFormat::Java(pattern) => Some(java::Pattern::new(pattern)?),
            _ => None,
        };
        Ok(Self { format: format.clone(), pattern })
    }

    /// A date in this very format. A time of day and a zone may follow it.
    pub fn parse(&self, text: &str) -> Option<f64> {
        match (&self.pattern, &self.format) {
            (Some(pattern), _) => with_what_follows(pattern.parse(text)?),
            (_, DateFormat::Strptime(format)) => by_format(format, text),
            (_, DateFormat::Time) => time_alone(text),
            _ => iso_date(text),
        }
    }

    /// Spreadsheets and databases fall back on ISO 8601, so it is understood beside any format of dates.
    pub fn parse_or_iso(&self, text: &str) -> Option<f64> {
        match self.parse(text) {
            None if self.format != DateFormat::Time => iso_date(text),
            parsed => parsed,
        }
    }

    /// A date of an ARFF attribute. Weka drops text after the pattern, which is right only where it adds nothing.
    pub fn parse_declared(&self, text: &str, column: &str) -> Result<f64> {
        let adds_nothing = |start: &Start| {
            let rest = start.rest.trim_end_matches("UTC").trim_end_matches("GMT");
            rest.chars().all(|c| "0:.+-TZ ".contains(c))
        };
        let millis = match &self.pattern {
            Some(pattern) => pattern.parse(text).filter(adds_nothing).map(|start| start.millis as f64),
            None => self.parse(text),
        };
        let help =
            "the date must exist, and the attribute's pattern must cover all of it; one with spaces needs quotes";
        millis.ok_or_else(|| self.misfit(text, column).help(help))
    }

    pub(super) fn misfit(&self, text: &str, column: &str) -> Error {
        let expected = match &self.format {
            DateFormat::Iso => "a date like `2024-01-31`".to_owned(),
            DateFormat::Time => "a time like `18:30`".to_owned(),
            DateFormat::Strptime(format) | DateFormat::Java(format) => format!("a date like {}", quoted(format)),
        };
        Error::data(format!("expected {expected} in column {}, but found {}", quoted(column), quoted(text)))
    }
}

pub(in crate::read) fn iso_date(text: &str) -> Option<f64> {
    by_format(ISO, text)
}

pub(super) fn by_format(format: &str, text: &str) -> Option<f64> {
    with_what_follows(strptime::parse(format, text)?)
}

fn with_what_follows(Start { mut millis, has_time, has_zone, mut rest }: Start) -> Option<f64> {
    if !has_time && !rest.is_empty() {
        rest = rest.trim_start_matches(['T', ' ', ',']);
        millis += clock::time(&mut rest).filter(|&time| time <= 24 * HOUR)?;
    }
    if !has_zone && !rest.is_empty() {
        millis -= clock::zone(&mut rest)?;
    }
    rest.is_empty().then_some(millis as f64)
}

/// A time of day, one past midnight as in a timetable, or a duration.
pub(super) fn time_alone(text: &str) -> Option<f64> {
    let (sign, mut rest) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    // `59:30` is more likely minutes and seconds.
    let millis = clock::time(&mut rest).filter(|&time| time < 48 * HOUR || text.matches(':').count() > 1)?;
    with_what_follows(Start { millis: sign * millis, has_time: true, has_zone: false, rest })
}

/// The value of `--date-format`, in `strptime` or Java notation.
pub(in crate::read) fn given_date_format(text: &str) -> Result<DateFormat> {
    let checked = if text.contains('%') {
        strptime::check(text).map(|()| DateFormat::Strptime(text.to_owned()))
    } else {
        let pattern = as_people_mean(text);
        java::Pattern::new(&pattern).map(|_| DateFormat::Java(pattern))
    };
    checked.map_err(|error| Error::usage(error.message()).help(error.hint().unwrap_or_default()))
}

/// People write `dd/mm/yyyy` and `DD/MM/YYYY HH:MM`, which to Java are minutes, days of the year and months.
fn as_people_mean(pattern: &str) -> String {
    let (date, time) = pattern.split_at(pattern.find(['H', 'h', '\'']).unwrap_or(pattern.len()));
    let is_plain_date = date.chars().all(|c| !c.is_alphabetic() || "dmyDMY".contains(c));
    let date = if is_plain_date && date.contains(['m', 'M']) {
        date.to_lowercase().replace('m', "M")
    } else {
        date.to_owned()
    };
    date + &time.replace(":MM", ":mm").replace(":SS", ":ss")
}

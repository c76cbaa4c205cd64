//! Dates and times, as milliseconds since 1970 in UTC.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;

use super::{Fault, TextColumn};
use crate::data::Kind;
use crate::error::{Error, Result, quoted};

const ISO: &str = "%Y-%m-%d";
const DAY: i64 = 86_400_000;
/// From here on, a two-digit year is as likely to mean the century before.
const YEAR_2040: f64 = 2_208_988_800_000.0;

/// The spellings that are recognised unasked. A time of day may follow any of them.
#[rustfmt::skip]
const FORMATS: &[&str] = &[
    ISO, "%Y/%m/%d", "%Y.%m.%d",
    "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%m.%d.%Y",
    "%d/%m/%y", "%m/%d/%y", "%d-%m-%y", "%m-%d-%y", "%d.%m.%y", "%y/%m/%d", "%y-%m-%d",
    "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%d %b %y", "%d/%b/%Y",
    "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y",
    "%A, %B %d, %Y", "%A, %d %B %Y", "%a, %d %b %Y", "%b %Y", "%B %Y", "%Y-%m",
    // A time of day alone.
    "",
];

/// The date at the start of `text`, and what follows it.
fn parse_start<'a>(text: &'a str, format: &str) -> Option<(BrokenDownTime, i64, &'a str)> {
    let (fields, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
    let mut rest = text.get(length..)?;
    if let Some(instant) = fields.timestamp() {
        return Some((fields, instant.as_millisecond(), rest));
    }
    let by_parts = || Date::new(fields.year().unwrap_or(1970), fields.month().unwrap_or(1), fields.day().unwrap_or(1));
    let date = if fields.day_of_year().is_some() { fields.to_date() } else { by_parts() }.ok()?;
    let days = date.duration_since(Date::constant(1970, 1, 1)).as_hours() / 24;
    let clock = if fields.hour().or(fields.minute()).or(fields.second()).is_some() {
        let [hour, minute, second] = [fields.hour(), fields.minute(), fields.second()].map(Option::unwrap_or_default);
        Some(
            fields
                .to_time()
                .or_else(|_| Time::new(hour, minute, second, fields.subsec_nanosecond().unwrap_or(0)))
                .ok()?,
        )
    } else {
        time_of_day(&mut rest)
    };
    let offset =
        fields.offset().map(|offset| offset.seconds()).or_else(|| clock.and_then(|_| zone(&mut rest))).unwrap_or(0);
    let since_midnight = clock.map_or(0, |time| time.duration_since(Time::midnight()).as_millis() as i64);
    Some((fields, days * DAY + since_midnight - i64::from(offset) * 1000, rest))
}

fn time_of_day(rest: &mut &str) -> Option<Time> {
    let text = rest.trim_start_matches(['T', ' ', ',']);
    let (_, minutes) = text.split_once(':')?;
    if !minutes.as_bytes().get(..2)?.iter().all(u8::is_ascii_digit) {
        return None;
    }
    ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"].iter().find_map(|format| {
        let (fields, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
        *rest = text.get(length..)?;
        fields.to_time().ok()
    })
}

fn zone(rest: &mut &str) -> Option<i32> {
    let text = rest.trim_start();
    let text = ["Z", "UTC", "GMT"].iter().find_map(|name| text.strip_prefix(name)).unwrap_or(text);
    let offset = |format| Some(BrokenDownTime::parse(format, text).ok()?.offset()?.seconds());
    let seconds = if text.is_empty() { 0 } else { ["%:z", "%z", "%:::z"].into_iter().find_map(offset)? };
    *rest = "";
    Some(seconds)
}

fn parse(text: &str, format: &str) -> Option<f64> {
    let (fields, millis, rest) = parse_start(text, format)?;
    // `%Y` also takes `24`, and codes such as `1.2.10` or `2012-3` are no dates.
    let plausible = match format {
        "%d.%m.%y" | "%d-%m-%y" | "%m-%d-%y" | "%y-%m-%d" | "%y/%m/%d" => text.len() >= 8,
        "%Y-%m" => text.len() == 7,
        _ => fields.year().is_none_or(|year| year >= 1000) || !FORMATS.contains(&format),
    };
    (rest.is_empty() && plausible).then_some(millis as f64)
}

/// Spreadsheets and databases fall back on ISO 8601, so it is understood beside any format.
fn parse_or_iso(text: &str, format: Option<&str>) -> Option<f64> {
    format.and_then(|format| parse(text, format)).or_else(|| parse(text, ISO))
}

fn formats_of(cell: &str) -> impl Iterator<Item = &'static str> {
    let possible = (4..=64).contains(&cell.len()) && cell.bytes().filter(u8::is_ascii_digit).count() >= 3;
    FORMATS.iter().copied().filter(move |format| possible && parse(cell, format).is_some())
}

pub(in crate::read) fn looks_like_date(cell: &str) -> bool {
    formats_of(cell).next().is_some()
}

fn not_a_date(text: &str, format: Option<&str>, column: &str) -> Error {
    let format = quoted(format.map_or(ISO, |format| if format.is_empty() { "%H:%M" } else { format }));
    Error::data(format!("expected a date like {format} in column {}, but found {}", quoted(column), quoted(text)))
}

/// Text after the pattern is ignored, as in Weka.
pub(in crate::read) fn arff_date(text: &str, format: Option<&str>, column: &str) -> Result<f64> {
    let (_, millis, _) = parse_start(text, format.unwrap_or(ISO)).ok_or_else(|| {
        not_a_date(text, format, column)
            .help("the date must exist and fill the attribute's pattern; one with spaces needs quotes")
    })?;
    Ok(millis as f64)
}

/// A user's format, in `strptime` or Java notation.
pub(in crate::read) fn date_format(text: &str) -> Result<String> {
    if text.contains('%') {
        return Ok(text.to_owned());
    }
    // People also write `dd/mm/yyyy` and `DD/MM/YYYY`, which to Java are minutes and days of the year.
    let (date, time) = text.split_at(text.find(['H', 'h', '\'']).unwrap_or(text.len()));
    let is_date = date.chars().all(|c| !c.is_alphabetic() || "dmyDMY".contains(c));
    let pattern = if is_date {
        date.to_lowercase().replace('m', "M") + &time.replace(":MM", ":mm").replace(":SS", ":ss")
    } else {
        text.to_owned()
    };
    from_java_pattern(&pattern)
        .map_err(|error| Error::usage(error.message()).help("write `--date-format` like `%d/%m/%Y`"))
}

/// The `strptime` format that means the same as a `SimpleDateFormat` pattern.
pub(in crate::read) fn from_java_pattern(pattern: &str) -> Result<String> {
    let (mut format, mut literal) = (String::new(), false);
    let mut chars = pattern.chars().peekable();
    while let Some(c) = chars.next() {
        if c == '\'' && chars.next_if_eq(&'\'').is_none() {
            literal = !literal;
        } else if c == '%' {
            format.push_str("%%");
        } else if literal || !c.is_ascii_alphabetic() {
            format.push(c);
        } else {
            let run = 1 + std::iter::from_fn(|| chars.next_if_eq(&c)).count();
            format.push_str(match (c, run) {
                ('y' | 'Y', 2) => "%y",
                ('y' | 'Y', _) => "%Y",
                ('M' | 'L', 1 | 2) => "%m",
                ('M' | 'L', 3) => "%b",
                ('M' | 'L', _) => "%B",
                ('d', _) => "%d",
                ('D', _) => "%j",
                ('E', 1..=3) => "%a",
                ('E', _) => "%A",
                ('H', _) => "%H",
                ('h', _) => "%I",
                ('a', _) => "%p",
                ('m', _) => "%M",
                ('s', _) => "%S",
                ('S', _) => "%f",
                // A zone after the time is always read, in any of its spellings.
                ('z' | 'Z' | 'X', _) if chars.peek().is_none() => "",
                ('Z', _) | ('X', 2) => "%z",
                ('X', 3) => "%:z",
                _ => {
                    let error =
                        Error::data(format!("treegen cannot read `{c}` here in the date pattern {}", quoted(pattern)));
                    return Err(error.help("use the letters y M d D E H h a m s S, and z, Z or X at the end"));
                }
            });
        }
    }
    Ok(format)
}

impl TextColumn<'_> {
    /// Every cell as a date.
    pub(in crate::read) fn dates(&self, format: Option<&str>) -> Result<Vec<f64>, Fault> {
        self.convert(|cell| {
            let help = "correct it; or train with `--date-format`, or with `--nominal` if the column holds labels";
            parse_or_iso(cell, format).ok_or_else(|| not_a_date(cell, format, self.name).help(help))
        })
    }

    /// Whether most of the first cells are dates in `format`.
    pub(super) fn fits(&self, format: &str) -> bool {
        let sample = || self.present().take(50);
        2 * sample().filter(|(_, cell)| parse(cell, format).is_some()).count() > sample().count()
    }

    /// The column's type and values, if it is a column of dates.
    pub(super) fn guess_dates(&self) -> Result<Option<(Kind, Vec<f64>)>, Fault> {
        let sample: Vec<Vec<_>> = self.present().take(50).map(|(_, cell)| formats_of(cell).collect()).collect();
        let dated = sample.iter().filter(|formats| !formats.is_empty()).count();
        if dated == 0 || 5 * dated < 4 * sample.len() {
            return Ok(None);
        }
        let mut readings = Vec::new();
        let mut furthest: Option<Fault> = None;
        for &format in FORMATS.iter().filter(|format| sample.iter().any(|formats| formats.contains(format))) {
            match self.dates(Some(format)) {
                Ok(values) => readings.push((format, values)),
                // Seasons such as `2012-13` are labels.
                Err(_) if format == "%Y-%m" => {}
                Err(fault) => furthest = furthest.filter(|known| known.row >= fault.row).or(Some(fault)),
            }
        }
        // Between slashes, a two-digit year seldom comes first: only if that reading
        // makes the dates lie closer together.
        let span = |values: &[f64]| {
            values.iter().copied().fold(f64::MIN, f64::max) - values.iter().copied().fold(f64::MAX, f64::min)
        };
        let usual_span = readings.first().map_or(0.0, |(_, values)| span(values));
        readings.retain(|(format, values)| !format.starts_with("%y/") || span(values) <= usual_span);

        let mut readings = readings.into_iter();
        let Some((format, values)) = readings.next() else { return furthest.map_or(Ok(None), Err) };
        for (other, other_values) in readings {
            if let Some((row, cell)) = self.present().find(|&(row, _)| values[row] != other_values[row]) {
                let error = Error::data(format!(
                    "the day and the month of {} in column {} cannot be told apart",
                    quoted(cell),
                    quoted(self.name)
                ));
                return Err(
                    self.fault(row, error.help(format!("say `--date-format {format}` or `--date-format {other}`")))
                );
            }
        }
        if let Some((row, cell)) = self.present().find(|&(row, _)| format.contains("%y") && values[row] >= YEAR_2040) {
            let error =
                Error::data(format!("the century of {} in column {} cannot be told", quoted(cell), quoted(self.name)));
            let help = format!("write years with four digits, or say `--date-format {format}` for 1969 to 2068");
            return Err(self.fault(row, error.help(help)));
        }
        Ok(Some((Kind::Date { format: (format != ISO).then(|| format.to_owned()) }, values)))
    }
}

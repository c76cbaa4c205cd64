//! Columns of dates and times, as milliseconds since 1970 in UTC.

mod clock;
mod java;
mod reader;
mod strptime;

#[cfg(feature = "workbooks")]
pub(in crate::read) use reader::iso_date;
pub(in crate::read) use reader::{DateReader, given_date_format};

use super::{Fault, TextColumn};
use crate::data::DateFormat;
use crate::error::{Error, quoted};
use crate::read::sheet::Stored;
use reader::ISO;

/// From here on, a two-digit year is as likely to mean the century before.
const YEAR_2040: f64 = 2_208_988_800_000.0;
const YEAR_1000: f64 = -30_610_224_000_000.0;
/// The cells that tell whether a column holds dates.
const SAMPLE: usize = 50;
const TIME_ALONE: &str = "";

/// The spellings that are recognised unasked. A time of day may follow any of them.
#[rustfmt::skip]
const FORMATS: &[&str] = &[
    ISO, "%Y/%m/%d", "%Y.%m.%d",
    "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%m.%d.%Y",
    "%d/%m/%y", "%m/%d/%y", "%d-%m-%y", "%m-%d-%y", "%d.%m.%y", "%y/%m/%d", "%y-%m-%d",
    "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%d %b %y", "%d/%b/%Y",
    "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y",
    "%A, %B %d, %Y", "%A, %d %B %Y", "%a, %d %b %Y", "%b %Y", "%B %Y", "%Y-%m",
    TIME_ALONE,
];

fn formats_of(cell: &str) -> impl Iterator<Item = &'static str> {
    let is_possible = (4..=64).contains(&cell.len()) && cell.bytes().filter(u8::is_ascii_digit).count() >= 3;
    let fits = move |format: &&str| match *format {
        TIME_ALONE => reader::time_alone(cell).is_some(),
        // Codes such as `1.2.10` and `2012-3` are no dates.
        "%d.%m.%y" | "%d-%m-%y" | "%m-%d-%y" | "%y-%m-%d" | "%y/%m/%d" if cell.len() < 8 => false,
        "%Y-%m" if cell.len() != 7 => false,
        format => reader::by_format(format, cell).is_some_and(|millis| millis >= YEAR_1000),
    };
    FORMATS.iter().copied().filter(move |format| is_possible && fits(format))
}

pub(in crate::read) fn looks_like_date(cell: &str) -> bool {
    formats_of(cell).next().is_some()
}

fn date_format(format: &str) -> DateFormat {
    DateFormat::from((format != ISO).then(|| format.to_owned()))
}

impl TextColumn<'_> {
    /// Every cell as a date.
    pub(in crate::read) fn dates(&self, format: &DateFormat) -> Result<Vec<f64>, Fault> {
        let reader = DateReader::new(format).map_err(|error| self.fault(0, error))?;
        self.convert(|cell, stored| {
            let millis = match stored {
                Stored::Date(_) if *format == DateFormat::Time => None,
                Stored::Date(millis) => Some(millis),
                Stored::Time(millis) if *format == DateFormat::Time => Some(millis),
                _ => reader.parse_or_iso(cell),
            };
            let help =
                "correct it; or train with `--date-format`; or train with `--nominal` if the column holds categories";
            millis.ok_or_else(|| reader.misfit(cell, self.name).help(help))
        })
    }

    /// Whether most of the first cells are dates in `format`, or dates of a sheet.
    pub(in crate::read) fn fits(&self, format: &DateFormat) -> bool {
        let Ok(reader) = DateReader::new(format) else { return false };
        let fits = |&(row, cell): &(usize, &str)| {
            matches!(self.cells.stored(row), Stored::Date(_)) || reader.parse(cell).is_some()
        };
        2 * self.present().take(SAMPLE).filter(fits).count() > self.present().take(SAMPLE).count()
    }

    /// The column's format and values, if four in five of its first cells are dates.
    pub(super) fn guess_dates(&self) -> Result<Option<(DateFormat, Vec<f64>)>, Fault> {
        let formats = |(row, cell): (usize, &str)| match self.cells.stored(row) {
            Stored::Date(_) => vec![ISO],
            Stored::Time(_) => vec![TIME_ALONE],
            _ => formats_of(cell).collect(),
        };
        let sample: Vec<Vec<_>> = self.present().take(SAMPLE).map(formats).collect();
        let dated = sample.iter().filter(|formats| !formats.is_empty()).count();
        if dated == 0 || 5 * dated < 4 * sample.len() {
            return Ok(None);
        }
        let mut readings = Vec::new();
        let mut furthest: Option<Fault> = None;
        for &format in FORMATS.iter().filter(|format| sample.iter().any(|formats| formats.contains(format))) {
            match self.dates(&date_format(format)) {
                Ok(values) => readings.push((format, values)),
                // Seasons such as `2012-13` are categories.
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
        let name = quoted(self.name);
        for (other, other_values) in readings {
            if let Some((row, cell)) = self.present().find(|&(row, _)| values[row] != other_values[row]) {
                let message =
                    format!("the day and the month of {} in column {name} cannot be told apart", quoted(cell));
                let help = format!("say `--date-format {format}` or `--date-format {other}`");
                return Err(self.fault(row, Error::data(message).help(help)));
            }
        }
        if let Some((row, cell)) = self.present().find(|&(row, _)| format.contains("%y") && values[row] >= YEAR_2040) {
            let error = Error::data(format!("the century of {} in column {name} cannot be told", quoted(cell)));
            let help = format!("write years with four digits, or say `--date-format {format}` for 1969 to 2068");
            return Err(self.fault(row, error.help(help)));
        }
        Ok(Some((date_format(format), values)))
    }
}

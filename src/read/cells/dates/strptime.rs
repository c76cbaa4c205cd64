//! Formats such as `%d/%m/%Y`, through `jiff`.

use jiff::civil::{Date, Time, Weekday};
use jiff::fmt::strtime::BrokenDownTime;

use super::clock::{self, Start};
use crate::error::{Error, Result, quoted};

/// A zone after the time is always read, in any of its spellings; `jiff` reads none by name.
fn without_final_zone(format: &str) -> &str {
    ["%Z", "%z", "%:z"].iter().find_map(|zone| format.strip_suffix(zone)).map_or(format, str::trim_end)
}

/// Refuses a format that cannot read back a date that it wrote.
pub(super) fn check(format: &str) -> Result<()> {
    let mut example = BrokenDownTime::from(Date::constant(2024, 11, 23).at(21, 34, 56, 0));
    example.set_offset(Some(jiff::tz::Offset::UTC));
    let start = without_final_zone(format);
    let written = example.to_string(start).map(|text| text + if start == format { "" } else { "Z" });
    match written.ok().as_deref().and_then(|text| parse(format, text)) {
        Some(Start { rest: "", .. }) => Ok(()),
        _ => Err(Error::data(format!("treegen cannot read dates like {}", quoted(format)))
            .help("write the format like `%d/%m/%Y %H:%M`, with `%Z` only at its end")),
    }
}

pub(super) fn parse<'a>(whole_format: &str, text: &'a str) -> Option<Start<'a>> {
    let format = without_final_zone(whole_format);
    let (mut fields, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
    let mut rest = text.get(length..)?;
    if let Some(instant) = fields.timestamp() {
        return Some(Start { millis: instant.as_millisecond(), has_time: true, has_zone: true, rest });
    }
    // `%Y` also takes `15`, which is never the year 15.
    let year = fields.year().or(fields.iso_week_year()).unwrap_or(1970);
    if year < 100 || fields.iana_time_zone().is_some() {
        return None;
    }
    fields.set_year(Some(year)).ok()?;
    let date = if fields.iso_week().or(fields.sunday_based_week()).or(fields.monday_based_week()).is_some() {
        let first_day = if fields.sunday_based_week().is_some() { Weekday::Sunday } else { Weekday::Monday };
        fields.set_weekday(fields.weekday().or(Some(first_day)));
        fields.set_iso_week_year(fields.iso_week().and(fields.iso_week_year().or(Some(year)))).ok()?;
        fields.to_date()
    } else if fields.day_of_year().is_some() {
        fields.to_date()
    } else if fields.weekday().is_some() && fields.day().is_none() {
        return None;
    } else {
        Date::new(year, fields.month().unwrap_or(1), fields.day().unwrap_or(1))
    };
    let [hour, minute, second] = [fields.hour(), fields.minute(), fields.second()].map(Option::unwrap_or_default);
    let time = fields.to_time().or_else(|_| Time::new(hour, minute, second, fields.subsec_nanosecond().unwrap_or(0)));
    let offset = match fields.offset() {
        _ if format != whole_format => Some(clock::zone(&mut rest)?),
        offset => offset.map(|offset| 1000 * i64::from(offset.seconds())),
    };
    Some(Start {
        millis: clock::since_1970(date.ok()?, time.ok()?) - offset.unwrap_or(0),
        has_time: fields.hour().or(fields.minute()).or(fields.second()).is_some(),
        has_zone: offset.is_some(),
        rest,
    })
}

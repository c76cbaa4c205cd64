//! Times of day, durations and time zones, as milliseconds.

use jiff::civil::{Date, Time};

pub(super) const HOUR: i64 = 3_600_000;

/// The names that mean one offset wherever they are written, with its hours. `CST` is North America's, as in Java.
#[rustfmt::skip]
const ZONES: &[(&str, i64)] = &[
    ("UTC", 0), ("GMT", 0), ("Z", 0), ("WEST", 1), ("WET", 0), ("CEST", 2), ("CET", 1), ("EEST", 3), ("EET", 2),
    ("EST", -5), ("EDT", -4), ("CST", -6), ("CDT", -5), ("MST", -7), ("MDT", -6), ("PST", -8), ("PDT", -7), ("JST", 9),
];

/// What a format makes of the start of a text.
pub(super) struct Start<'a> {
    /// Since 1970 in UTC.
    pub millis: i64,
    pub has_time: bool,
    pub has_zone: bool,
    pub rest: &'a str,
}

pub(super) fn since_1970(date: Date, time: Time) -> i64 {
    date.to_datetime(time).duration_since(Date::constant(1970, 1, 1).into()).as_millis() as i64
}

/// Takes from one to `most` digits off the front.
pub(super) fn digits<'a>(rest: &mut &'a str, most: usize) -> Option<&'a str> {
    let (digits, after) = rest.split_at(rest.bytes().take(most).take_while(u8::is_ascii_digit).count());
    *rest = after;
    (!digits.is_empty()).then_some(digits)
}

/// Takes `word`, in any letter case, off the front.
pub(super) fn word(rest: &mut &str, word: &str) -> bool {
    let after = rest.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word));
    after.map(|(_, after)| *rest = after).is_some()
}

/// The digits after a decimal point, as thousandths.
pub(super) fn thousandths(digits: &str) -> i64 {
    digits.bytes().chain([b'0'; 2]).take(3).fold(0, |value, digit| 10 * value + i64::from(digit - b'0'))
}

fn sixtieths(rest: &mut &str) -> Option<i64> {
    digits(rest, 2).filter(|digits| digits.len() == 2)?.parse().ok().filter(|&value| value < 60)
}

/// Takes `6:00`, `18:00:05.25` or `6:00 PM` off the front. The hours are not limited to a day.
pub(super) fn time(rest: &mut &str) -> Option<i64> {
    let mut hours: i64 = digits(rest, 6)?.parse().ok()?;
    *rest = rest.strip_prefix(':')?;
    let mut millis = sixtieths(rest)? * 60_000;
    if word(rest, ":") {
        millis += sixtieths(rest)? * 1000;
        if word(rest, ".") || word(rest, ",") {
            millis += thousandths(digits(rest, usize::MAX)?);
        }
    }
    let mut after = rest.trim_start();
    if let Some(half) = ["AM", "PM"].iter().position(|half| word(&mut after, half)) {
        if !(1..=12).contains(&hours) {
            return None;
        }
        hours = hours % 12 + 12 * half as i64;
        *rest = after;
    }
    Some(hours * HOUR + millis)
}

/// Takes a zone's name, its offset or both (`GMT+2`) off the front, and gives how far it is ahead of UTC.
pub(super) fn zone(rest: &mut &str) -> Option<i64> {
    *rest = rest.trim_start();
    let named = ZONES.iter().find(|(name, _)| word(rest, name)).map(|(_, hours)| hours * HOUR);
    let sign = match rest.as_bytes() {
        _ if named.is_some_and(|offset| offset != 0) => return named,
        [b'+', b'0'..=b'9', ..] => 1,
        [b'-', b'0'..=b'9', ..] => -1,
        _ => return named,
    };
    *rest = &rest[1..];
    let hours: i64 = digits(rest, 2)?.parse().ok().filter(|&hours| hours < 24)?;
    let has_minutes = word(rest, ":") || rest.starts_with(|c: char| c.is_ascii_digit());
    Some(sign * (hours * HOUR + if has_minutes { sixtieths(rest)? * 60_000 } else { 0 }))
}

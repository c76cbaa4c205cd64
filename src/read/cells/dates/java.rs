//! Patterns of Java's `SimpleDateFormat`, read as strictly as Weka reads them.

use jiff::civil::{Date, Time};

use super::clock::{self, Start, digits, word};
use crate::error::{Error, Result, quoted};

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
/// Java starts the century of a two-digit year 80 years ago, but a build must not depend on the day.
const FIRST_SHORT_YEAR: i32 = 1950;

enum Piece {
    Literal(char),
    /// A pattern letter, and how often it is repeated.
    Field(char, usize),
}

impl Piece {
    fn is_number(&self) -> bool {
        matches!(*self, Self::Field(letter, count) if "yYdDHhKkmsSu".contains(letter) || "ML".contains(letter) && count < 3)
    }
}

pub(super) struct Pattern(Vec<Piece>);

#[derive(Default)]
struct DateFields {
    year: Option<i32>,
    month: Option<i32>,
    day: Option<i32>,
    day_of_year: Option<i32>,
    /// From 1 for Monday.
    weekday: Option<i32>,
    hour: Option<i32>,
    hour_of_half: Option<i32>,
    half: Option<i32>,
    minute: Option<i32>,
    second: Option<i32>,
    milli: i32,
    offset: Option<i64>,
}

impl Pattern {
    pub fn new(pattern: &str) -> Result<Self> {
        let mut pieces = Vec::new();
        let mut is_quoted = false;
        let mut chars = pattern.chars().peekable();
        while let Some(c) = chars.next() {
            if c == '\'' && chars.next_if_eq(&'\'').is_none() {
                is_quoted = !is_quoted;
            } else if c != '%' && (is_quoted || !c.is_ascii_alphabetic()) {
                pieces.push(Piece::Literal(c));
            } else if "yYMLdDEuHhKkamsSzZX".contains(c) {
                pieces.push(Piece::Field(c, 1 + std::iter::from_fn(|| chars.next_if_eq(&c)).count()));
            } else {
                let error = Error::data(format!("treegen cannot read `{c}` in the date pattern {}", quoted(pattern)));
                return Err(error.help("use the letters y M d D E u H h K k a m s S z Z X, and quote any others"));
            }
        }
        if is_quoted || !pieces.iter().any(|piece| matches!(piece, Piece::Field(..))) {
            let error = Error::data(format!("{} is not a date pattern", quoted(pattern)));
            return Err(error.help("write one like `yyyy-MM-dd'T'HH:mm`"));
        }
        Ok(Self(pieces))
    }

    pub fn parse<'a>(&self, mut rest: &'a str) -> Option<Start<'a>> {
        let mut fields = DateFields::default();
        for (index, piece) in self.0.iter().enumerate() {
            match *piece {
                Piece::Literal(c) => rest = rest.strip_prefix(c)?,
                Piece::Field(letter, count) => {
                    rest = rest.trim_start_matches([' ', '\t']);
                    if !piece.is_number() {
                        fields.read_name(letter, &mut rest)?;
                        continue;
                    }
                    // The count of a letter matters only where nothing else tells two numbers apart.
                    let most = if self.0.get(index + 1).is_some_and(Piece::is_number) { count } else { 9 };
                    fields.read_number(letter, count, digits(&mut rest, most)?)?;
                }
            }
        }
        fields.finish(rest)
    }
}

/// The place from 1 of the name at the front, which may be cut to three letters.
fn name(rest: &mut &str, names: &[&str]) -> Option<i32> {
    names.iter().position(|name| word(rest, name) || word(rest, &name[..3])).map(|index| index as i32 + 1)
}

impl DateFields {
    fn read_name(&mut self, letter: char, rest: &mut &str) -> Option<()> {
        match letter {
            'M' | 'L' => self.month = Some(name(rest, &MONTHS)?),
            'E' => self.weekday = Some(name(rest, &WEEKDAYS)?),
            'a' => self.half = Some(["AM", "PM"].iter().position(|half| word(rest, half))? as i32),
            _ => self.offset = Some(clock::zone(rest)?),
        }
        Some(())
    }

    fn read_number(&mut self, letter: char, count: usize, digits: &str) -> Option<()> {
        let value: i32 = digits.parse().ok()?;
        match (letter, value) {
            ('y' | 'Y', _) if count <= 2 && digits.len() == 2 => {
                self.year = Some(FIRST_SHORT_YEAR + (value - FIRST_SHORT_YEAR).rem_euclid(100));
            }
            // Java takes `15` under `yyyy` for the year 15, which nobody means.
            ('y' | 'Y', _) if digits.len() > 2 => self.year = Some(value),
            ('M' | 'L', _) => self.month = Some(value),
            ('d', _) => self.day = Some(value),
            ('D', _) => self.day_of_year = Some(value),
            ('u', _) => self.weekday = Some(value),
            ('H', _) => self.hour = Some(value),
            ('k', 1..=24) => self.hour = Some(value % 24),
            ('h', 1..=12) | ('K', 0..=11) => self.hour_of_half = Some(value % 12),
            ('m', _) => self.minute = Some(value),
            ('s', _) => self.second = Some(value),
            ('S', _) => self.milli = clock::thousandths(digits) as i32,
            _ => return None,
        }
        Some(())
    }

    /// Fields that contradict each other give nothing.
    fn finish(self, rest: &str) -> Option<Start<'_>> {
        let small = |value: Option<i32>, default: i32| i8::try_from(value.unwrap_or(default)).ok();
        let agrees = |given: Option<i32>, found: i8| given.is_none_or(|given| given == i32::from(found));
        let year = i16::try_from(self.year.unwrap_or(1970)).ok()?;
        let mut date = Date::new(year, small(self.month, 1)?, small(self.day, 1)?).ok()?;
        if let Some(day) = self.day_of_year {
            date = date.with().day_of_year(day.try_into().ok()?).build().ok()?;
        } else if let (None, Some(weekday)) = (self.day, self.weekday) {
            let weekday = jiff::civil::Weekday::from_monday_one_offset(weekday.try_into().ok()?).ok()?;
            date = date.nth_weekday_of_month(1, weekday).ok()?;
        }
        let hour = small(self.hour, self.hour_of_half.unwrap_or(0) + 12 * self.half.unwrap_or(0))?;
        let time = Time::new(hour, small(self.minute, 0)?, small(self.second, 0)?, self.milli * 1_000_000).ok()?;
        let is_consistent = agrees(self.month, date.month())
            && agrees(self.day, date.day())
            && agrees(self.weekday, date.weekday().to_monday_one_offset())
            && agrees(self.half, hour / 12);
        is_consistent.then(|| Start {
            millis: clock::since_1970(date, time) - self.offset.unwrap_or(0),
            has_time: self.hour.or(self.hour_of_half).or(self.minute).or(self.second).is_some(),
            has_zone: self.offset.is_some(),
            rest,
        })
    }
}

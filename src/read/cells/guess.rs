//! A column's type, as a person would read it.

use super::labels::{Distinct, Entry};
use super::{Fault, LetterCase, TextColumn, looks_like_number};
use crate::data::Kind;
use crate::error::{Error, quoted};

/// Fewer rows than this can count upwards or all differ by chance.
const TELLING_ROWS: usize = 5;
/// More distinct numbers than this are measurements rather than codes.
const FEW_CODES: usize = 10;

pub(in crate::read) enum Guess {
    Column {
        kind: Kind,
        values: Vec<f64>,
        note: Option<String>,
    },
    /// It would give the answer away, for this reason.
    Leak(&'static str),
}

impl Guess {
    fn of(kind: Kind, values: Vec<f64>) -> Self {
        Self::Column { kind, values, note: None }
    }
}

impl TextColumn<'_> {
    /// A feature. `formats` are the user's date formats; `as_labels` is `--nominal all`.
    pub(in crate::read) fn guess(
        &self,
        unnamed: bool,
        formats: &[String],
        as_labels: bool,
        case: LetterCase,
    ) -> Result<Guess, Fault> {
        if let Some(format) = formats.iter().find(|format| !as_labels && self.fits(format)) {
            return Ok(Guess::of(Kind::Date { format: Some(format.clone()) }, self.dates(Some(format))?));
        }
        if self.cells.is_blank() {
            let note =
                format!("column {} has no values; if they are formulas, open and save the workbook", quoted(self.name));
            return Ok(Guess::Column { kind: Kind::Numeric, values: self.numbers()?, note: Some(note) });
        }
        if unnamed && self.distinct().present().count() == self.cells.len() {
            return Ok(Guess::Leak("is an index with no name"));
        }
        let numbers = self.numbers();
        match &numbers {
            Ok(values) if self.numbers_the_rows(values) => return Ok(Guess::Leak("only numbers the rows")),
            Ok(_) if !as_labels => return Ok(Guess::of(Kind::Numeric, numbers?)),
            _ => {}
        }
        if !as_labels && let Some((kind, values)) = self.guess_dates()? {
            return Ok(Guess::of(kind, values));
        }

        let distinct = self.distinct();
        let mut note = None;
        if let Err(fault) = numbers {
            if !as_labels {
                note = self.weigh_words(&distinct, fault)?;
            }
            let filled = distinct.present().count();
            if filled >= TELLING_ROWS
                && 2 * filled >= self.cells.len()
                && distinct.present().all(|entry| entry.rows == 1)
            {
                return Ok(Guess::Leak("is text that differs in every row"));
            }
        }
        let (labels, values) = self.labels_of(&distinct, case)?;
        Ok(Guess::Column { kind: Kind::Nominal { labels }, values, note })
    }

    fn numbers_the_rows(&self, values: &[f64]) -> bool {
        if values.len() < TELLING_ROWS || values.iter().any(|value| value.fract() != 0.0) {
            return false;
        }
        let steps_by = |step: f64| values.windows(2).all(|pair| pair[1] - pair[0] == step);
        // An id still tells the original order after the rows were shuffled or filtered.
        let name = heck::ToSnakeCase::to_snake_case(self.name);
        let is_id = matches!(name.as_str(), "id" | "index" | "row") || name.ends_with("_id") || self.name == "#";
        steps_by(1.0) || steps_by(-1.0) || (is_id && self.distinct().entries.len() == values.len())
    }

    /// Decides whether a column that is not all numbers holds labels, or numbers and a mistake.
    fn weigh_words(&self, distinct: &Distinct, mistake: Fault) -> Result<Option<String>, Fault> {
        let (numbers, words): (Vec<&Entry>, Vec<_>) =
            distinct.present().partition(|entry| looks_like_number(entry.text));
        let rows = |entries: &[&Entry]| entries.iter().map(|entry| entry.rows).sum::<usize>();
        let (number_rows, word_rows) = (rows(&numbers), rows(&words));
        let are_stray = 20 * word_rows < number_rows + word_rows;
        let are_many = numbers.len() > FEW_CODES;
        let are_measured = number_rows > word_rows && numbers.iter().any(|entry| entry.text.contains(['.', ',']));
        let is_lone = word_rows == 1 && number_rows >= TELLING_ROWS;
        let never_repeat = numbers.len() == number_rows && number_rows > word_rows.max(TELLING_ROWS);
        if words.is_empty() || (are_many && are_stray) || (are_measured && (are_many || is_lone)) || never_repeat {
            return Err(mistake);
        }
        let unit = |entry: &Entry<'_>| {
            let size = entry.text.trim_end_matches(|c: char| !c.is_ascii_digit());
            looks_like_number(size).then(|| entry.text[size.len()..].trim().to_owned())
        };
        if words.len() > FEW_CODES && unit(words[0]).is_some() && words.iter().all(|word| unit(word) == unit(words[0]))
        {
            let error = Error::data(format!(
                "the numbers in column {} have a unit, as in {}",
                quoted(self.name),
                quoted(words[0].text)
            ));
            return Err(self.fault(
                words[0].first_row,
                error.help("move the unit to the header, or say `--nominal` if these are labels"),
            ));
        }
        Ok((are_stray || is_lone || (are_many && number_rows > word_rows)).then(|| {
            let (name, word) = (quoted(self.name), quoted(words[0].text));
            format!("column {name} is read as labels because of {word}; if that means missing, name it with `--na`")
        }))
    }

    /// What the column holds, if it is nothing that a tree can predict.
    pub(in crate::read) fn unfit_as_class(&self) -> Option<&'static str> {
        let distinct = self.distinct();
        let (labels, rows) = (distinct.present().count(), distinct.present().map(|entry| entry.rows).sum::<usize>());
        let numbers = distinct.present().filter(|entry| looks_like_number(entry.text)).count();
        let Ok(values) = self.numbers() else {
            return if numbers > FEW_CODES
                && 10 * numbers > 9 * labels
                && distinct.present().any(|entry| entry.text.contains(['.', ',']))
            {
                Some("numeric")
            } else if labels > FEW_CODES && labels == rows {
                Some("different in every row")
            } else {
                matches!(self.guess_dates(), Ok(Some(_))).then_some("a date")
            };
        };
        let values = || values.iter().copied().filter(|value| !value.is_nan());
        // Many codes are believable only if they count from 0 or 1 and each comes up several times.
        let counts_up =
            values().fold(f64::MAX, f64::min).abs() <= 1.0 && values().fold(0.0, f64::max) < 2.0 * labels as f64;
        let too_many = labels > FEW_CODES && (2 * labels > rows || (labels > 3 * FEW_CODES && !counts_up));
        (too_many || values().any(|value| value.fract() != 0.0)).then_some("numeric")
    }
}

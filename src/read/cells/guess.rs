//! A feature's type, as a person would read it. `docs/tables.md` lists these rules in the same order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::categories::{Distinct, DistinctCell};
use super::{FEW_CODES, Fault, LetterCase, TextColumn, looks_like_number};
use crate::data::{DateFormat, Kind};
use crate::error::{Error, quoted};

/// Fewer rows than this can count upwards or all differ by chance.
const TELLING_ROWS: usize = 5;

pub(in crate::read) enum Guess {
    Column {
        kind: Kind,
        values: Vec<f64>,
        note: Option<String>,
    },
    /// It would give the answer away or only mislead, for this reason. The flag keeps it.
    LeftOut {
        reason: &'static str,
        flag: &'static str,
    },
}

/// What the file and the options say about a feature.
pub(in crate::read) struct Hints<'a> {
    /// The header has no name for it.
    pub is_unnamed: bool,
    pub date_formats: &'a [DateFormat],
    pub all_nominal: bool,
    pub case: LetterCase,
}

impl TextColumn<'_> {
    pub(in crate::read) fn guess(&self, hints: &Hints) -> Result<Guess, Fault> {
        let guess = self.first_rule_that_applies(hints);
        if !matches!(guess, Ok(Guess::LeftOut { .. })) {
            self.check_cells()?;
        }
        guess
    }

    fn first_rule_that_applies(&self, hints: &Hints) -> Result<Guess, Fault> {
        let column = |kind, values| Ok(Guess::Column { kind, values, note: None });
        if let Some(format) = hints.date_formats.iter().find(|format| !hints.all_nominal && self.fits(format)) {
            return column(Kind::Date { format: format.clone() }, self.dates(format)?);
        }
        if self.cells.is_blank() {
            let note = Some(format!("column {} has no values", quoted(self.name)));
            return Ok(Guess::Column { kind: Kind::Numeric, values: self.numbers()?, note });
        }
        if hints.is_unnamed && self.distinct().present().count() == self.cells.len() {
            return Ok(Guess::LeftOut { reason: "is an index with no name", flag: "--numeric" });
        }
        let numbers = self.numbers();
        if numbers.as_ref().is_ok_and(|values| self.numbers_the_rows(values)) {
            return Ok(Guess::LeftOut { reason: "only numbers the rows", flag: "--numeric" });
        }
        if !hints.all_nominal {
            // A sheet's times also read as numbers.
            if (numbers.is_err() || self.cells.has_times())
                && let Some((format, values)) = self.guess_dates()?
            {
                return column(Kind::Date { format }, values);
            }
            if let Ok(values) = numbers {
                self.refuse_padded_codes(&values)?;
                return column(Kind::Numeric, values);
            }
        }

        let distinct = self.distinct();
        let mut note = distinct.note_on_na(self.name);
        if let Err(first_word) = numbers {
            if !hints.all_nominal {
                let mixture = Mixture::of(&distinct);
                self.refuse_amounts(&mixture)?;
                if mixture.words_are_mistakes() {
                    return Err(first_word);
                }
                note = note.or(mixture.note(self.name));
            }
            if let Some(reason) = self.too_varied(&distinct, hints.all_nominal) {
                return Ok(Guess::LeftOut { reason, flag: "--nominal" });
            }
        }
        let (categories, values) = self.categories_of(&distinct, hints.case)?;
        Ok(Guess::Column { kind: Kind::Nominal { categories }, values, note })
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

    /// `01.1` beside `001.1`, or the versions `3.1` and `3.10`, would become one number.
    fn refuse_padded_codes(&self, values: &[f64]) -> Result<(), Fault> {
        let is_padded = |cell: &str| matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let has_padding = self.cells.iter().any(is_padded);
        let mut spellings = FxHashMap::default();
        let mut clash = None;
        for (row, cell) in self.present().filter(|&(row, _)| !values[row].is_nan()) {
            let first: &str = spellings.entry(values[row].to_bits()).or_insert(cell);
            let are_few = spellings.len() <= FEW_CODES;
            if first != cell && first.trim_start_matches('0') == cell.trim_start_matches('0') {
                if is_padded(first) || is_padded(cell) {
                    clash = Some((row, first, cell));
                    break;
                }
            } else if !are_few {
                // Among many measurements, `1.5` and `1.50` are just that.
                clash = None;
                if !has_padding {
                    break;
                }
            } else if first != cell && values[row].fract() != 0.0 && first.trim_matches('0') == cell.trim_matches('0') {
                clash = clash.or(Some((row, first, cell)));
            }
        }
        let Some((row, first, cell)) = clash else { return Ok(()) };
        let first = quoted(first);
        let cell = quoted(cell);
        let name = quoted(self.name);
        let error = Error::data(format!("{first} and {cell} in column {name} could be one number or two codes"));
        Err(self.fault(row, error.help("name the column with `--numeric` or `--nominal`")))
    }

    /// `12 kg` and `$56.7M` are numbers, but only the user knows how to make them comparable.
    fn refuse_amounts(&self, mixture: &Mixture) -> Result<(), Fault> {
        /// More endings than this are parts of codes, as in the seats `12A` to `12F`.
        const MOST_UNITS: usize = 3;
        let amounts: Vec<_> = mixture.words.iter().filter_map(|word| Some((word, unit_of(word.text)?))).collect();
        let units: FxHashSet<_> = amounts.iter().map(|&(_, unit)| unit).collect();
        let is_money = |text: &str| text.starts_with(['$', '€', '£', '¥']) && text.ends_with(char::is_alphabetic);
        let are_prices = amounts.len() > 1 && amounts.iter().all(|(word, _)| is_money(word.text));
        let are_measures = amounts.len() > FEW_CODES && units.len() <= MOST_UNITS;
        if !(are_prices || are_measures) || 2 * amounts.len() <= mixture.words.len() {
            return Ok(());
        }
        let first = amounts[0].0;
        let name = quoted(self.name);
        let error = Error::data(format!("the numbers in column {name} have a unit, as in {}", quoted(first.text)));
        let help = "write them as plain numbers in one unit, or say `--nominal` if these are categories";
        Err(self.fault(first.first_row, error.help(help)))
    }

    /// Names, tickets and serial numbers teach nothing, and their huge gain hides the other features' gains.
    fn too_varied(&self, distinct: &Distinct, all_nominal: bool) -> Option<&'static str> {
        let categories = distinct.present().count();
        let rows = distinct.present_rows();
        if categories == rows && rows >= TELLING_ROWS && 2 * rows >= self.cells.len() {
            Some("is text that differs in every row")
        } else {
            (distinct.hardly_repeats() && !all_nominal).then_some("is text that hardly ever repeats")
        }
    }
}

/// What follows the number in a text such as `12 kg`.
fn unit_of(text: &str) -> Option<&str> {
    let number = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    looks_like_number(number).then(|| text[number.len()..].trim())
}

/// The distinct numbers and words of a column that is not all numbers.
struct Mixture<'a> {
    numbers: Vec<&'a DistinctCell<'a>>,
    words: Vec<&'a DistinctCell<'a>>,
    number_rows: usize,
    word_rows: usize,
}

impl<'a> Mixture<'a> {
    fn of(distinct: &'a Distinct<'a>) -> Self {
        let (numbers, words): (Vec<_>, Vec<_>) = distinct.present().partition(|entry| looks_like_number(entry.text));
        let rows = |entries: &[&DistinctCell]| entries.iter().map(|entry| entry.rows).sum();
        Self { number_rows: rows(&numbers), word_rows: rows(&words), numbers, words }
    }

    /// One row has a word, or under one in twenty do.
    fn words_are_stray(&self) -> bool {
        (self.word_rows == 1 && self.number_rows >= TELLING_ROWS) || 19 * self.word_rows < self.number_rows
    }

    /// Whether the numbers are measurements, unlike the codes `2`, `3`, `5more`.
    fn words_are_mistakes(&self) -> bool {
        let has_fractions = self.numbers.iter().any(|entry| entry.text.contains(['.', ',']));
        let are_most_rows = self.number_rows > self.word_rows;
        let never_repeat = self.numbers.len() == self.number_rows && self.number_rows > TELLING_ROWS;
        if self.numbers.len() > FEW_CODES {
            self.numbers.len() > FEW_CODES * self.words.len()
                || self.words_are_stray()
                || (has_fractions && are_most_rows)
        } else {
            self.words.is_empty()
                || (has_fractions && self.word_rows == 1 && self.words_are_stray())
                || (never_repeat && are_most_rows)
        }
    }

    /// For categories that are numbers but for a word that may mean missing.
    fn note(&self, column: &str) -> Option<String> {
        let is_doubtful =
            self.words_are_stray() || (self.numbers.len() > FEW_CODES && self.number_rows > self.word_rows);
        if !is_doubtful {
            return None;
        }
        let name = quoted(column);
        let word = quoted(self.words.first()?.text);
        Some(format!(
            "column {name} is read as categories because of {word}; if that means missing, name it with `--na`"
        ))
    }
}

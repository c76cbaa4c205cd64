//! Whether a column's decimal mark is the point or the comma.

use super::numbers::parse;
use super::{Cells, Fault, TextColumn};
use crate::error::{Error, quoted};
use crate::options::DecimalMark::{self, Comma, Point};
use crate::read::sheet::Stored;

/// What is known of a file's decimal mark, for columns whose own numbers leave it open.
#[derive(Clone, Copy, Default)]
pub(in crate::read) struct Marks {
    pub given: Option<DecimalMark>,
    /// The mark that was given for the training table, if this is a second file.
    pub trained: Option<DecimalMark>,
    /// The mark that the file's other columns use, if they agree.
    pub shown: Option<DecimalMark>,
    pub delimiter: Option<u8>,
}

/// The one mark that these columns use, going by their first rows.
pub(in crate::read) fn shown_mark<'a>(columns: impl Iterator<Item = &'a Cells>) -> Option<DecimalMark> {
    let of_column = |cells: &Cells| {
        let sample = || {
            let texts =
                (0..cells.len().min(200)).filter(|&row| cells.stored(row) == Stored::Text).map(|row| cells.get(row));
            texts.filter(|cell| cell.bytes().any(|byte| byte.is_ascii_digit()))
        };
        match [Point, Comma].map(|mark| sample().all(|cell| parse(cell, mark).is_some())) {
            [true, false] => Some(Point),
            [false, true] => Some(Comma),
            _ => None,
        }
    };
    let mut shown = columns.filter_map(of_column);
    shown.next().filter(|&first| shown.all(|mark| mark == first))
}

impl TextColumn<'_> {
    /// The mark under which most cells are numbers.
    pub(in crate::read) fn decimal_mark(&self) -> Result<DecimalMark, Fault> {
        let Marks { given, trained, shown, delimiter } = self.marks;
        let has_comma = self.cells.contains(",");
        // Only beside semicolons or decimal commas may `1.234` be over a thousand.
        let is_plain = given.is_none() && delimiter != Some(b';') && shown != Some(Comma);
        let settled = if !has_comma && is_plain { Some(Point) } else { given };
        if let Some(mark) = settled {
            return Ok(mark);
        }
        let mut only_point = 0;
        let mut only_comma = 0;
        let mut open = None;
        for (row, cell) in
            self.present().filter(|&(row, cell)| self.cells.stored(row) == Stored::Text && cell.contains(['.', ',']))
        {
            match (parse(cell, Point), parse(cell, Comma)) {
                (Some(_), None) => only_point += 1,
                (None, Some(_)) => only_comma += 1,
                (Some(point), Some(comma)) => open = open.or(Some((row, point, comma))),
                (None, None) => {}
            }
        }
        if only_point + only_comma > 0 {
            return Ok(if only_comma > only_point { Comma } else { Point });
        }
        let Some((row, point, comma)) = open else { return Ok(Point) };
        // Other columns may confirm that the mark is a decimal one, but never make a value 1,000 times larger.
        let own = if self.cells.get(row).contains(',') { Comma } else { Point };
        shown.filter(|&shown| shown == own && (own == Point || delimiter != Some(b','))).or(trained).ok_or_else(|| {
            let cell = quoted(self.cells.get(row));
            let name = quoted(self.name);
            let message = format!(
                "{cell} in column {name} could be {point} or {comma}: its mark may be for decimals or thousands"
            );
            let help = format!("say `--decimal point` for {point}, or `--decimal comma` for {comma}");
            self.fault(row, Error::data(message).help(help))
        })
    }
}

//! The rows after `@data`, dense and sparse, parsed in parallel.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::header::Declaration;
use super::tokens::{Token, Tokens};
use crate::data::{Column, Kind};
use crate::error::{Error, Result, counted, quoted, suggest};
use crate::read::Source;
use crate::read::cells::{DateReader, arff_number, check_weight};

pub(super) struct ParsedRows {
    pub columns: Vec<Column>,
    pub weights: Vec<f64>,
    pub starts: Vec<u32>,
}

impl ParsedRows {
    fn new(columns: usize, sparse: bool, capacity: usize) -> Self {
        let column = |_| if sparse { Column::new(true) } else { Column::Dense(Vec::with_capacity(capacity)) };
        Self { columns: (0..columns).map(column).collect(), weights: Vec::new(), starts: Vec::new() }
    }
}

pub(super) fn read(source: &Source, start: usize, declarations: &[Declaration]) -> Result<ParsedRows> {
    let bytes = source.text.as_bytes();
    let lines = [b'\n', b'\r'].map(|end| memchr::memchr_iter(end, &bytes[start..]).count());
    let lines = lines[0].max(lines[1]) + 1;
    let size = bytes.len() - start;
    // Dense storage is chosen only where it cannot outgrow the file by more than a constant factor.
    let sparse = size < lines.saturating_mul(declarations.len());
    let parser = Parser::new(declarations, sparse);

    let piece_size = (declarations.len() * 256).max(size / 256).clamp(1 << 14, 1 << 22);
    let mut pieces = Vec::new();
    let mut from = start;
    while from < bytes.len() {
        let least = bytes.len().min(from + piece_size);
        let to = memchr::memchr2(b'\n', b'\r', &bytes[least..]).map_or(bytes.len(), |end| least + end);
        pieces.push(from..to);
        from = to;
    }

    let mut all = ParsedRows::new(declarations.len(), sparse, lines);
    // A few pieces at a time, so that no second copy of the table builds up.
    for wave in pieces.chunks(4 * rayon::current_num_threads()) {
        let capacity = |piece: &Range<usize>| (lines as f64 * piece.len() as f64 / size as f64 * 1.1) as usize + 1;
        let parts: Vec<_> =
            wave.par_iter().map(|piece| parser.piece(Tokens::new(source, piece.clone()), capacity(piece))).collect();
        let parts = parts.into_iter().collect::<Result<Vec<_>>>()?;
        let mut first_rows = Vec::new();
        for part in &parts {
            first_rows.push(all.starts.len());
            all.starts.extend(&part.starts);
            all.weights.extend(&part.weights);
        }
        all.columns.par_iter_mut().enumerate().for_each(|(index, column)| {
            for (part, &first_row) in parts.iter().zip(&first_rows) {
                column.append(first_row, &part.columns[index]);
            }
        });
    }
    all.columns = all.columns.into_iter().map(|column| column.settle(all.starts.len())).collect();
    Ok(all)
}

struct Parser<'a> {
    declarations: &'a [Declaration],
    category_indices: Vec<FxHashMap<&'a str, f64>>,
    date_readers: Vec<Option<DateReader>>,
    /// The columns that a sparse row cannot omit, since they have no first category.
    without_categories: Vec<usize>,
    sparse: bool,
}

impl<'a> Parser<'a> {
    fn new(declarations: &'a [Declaration], sparse: bool) -> Self {
        let indices = |declaration: &'a Declaration| match &declaration.kind {
            Some(Kind::Nominal { categories }) => {
                categories.iter().enumerate().map(|(index, category)| (category.as_str(), index as f64)).collect()
            }
            _ => FxHashMap::default(),
        };
        let is_bare = |&index: &usize| matches!(&declarations[index].kind, Some(Kind::Nominal { categories }) if categories.is_empty());
        let without_categories = (0..declarations.len()).filter(is_bare).collect();
        let date_reader = |declaration: &Declaration| match &declaration.kind {
            Some(Kind::Date { format }) => DateReader::new(format).ok(),
            _ => None,
        };
        let date_readers = declarations.iter().map(date_reader).collect();
        Self {
            declarations,
            category_indices: declarations.iter().map(indices).collect(),
            date_readers,
            without_categories,
            sparse,
        }
    }

    fn piece(&self, mut tokens: Tokens, capacity: usize) -> Result<ParsedRows> {
        let mut rows = ParsedRows::new(self.declarations.len(), self.sparse, capacity);
        while tokens.next_line() {
            let row = rows.starts.len();
            rows.starts.push(tokens.position() as u32);
            if tokens.peek() == b'{' {
                self.sparse_row(&mut tokens, row, &mut rows.columns)?;
            } else {
                for (index, column) in rows.columns.iter_mut().enumerate() {
                    column.push(row, self.value(&mut tokens, index)?);
                }
            }
            rows.weights.push(if tokens.peek() == b'\n' { 1.0 } else { self.weight(&mut tokens)? });
        }
        Ok(rows)
    }

    fn sparse_row(&self, tokens: &mut Tokens, row: usize, columns: &mut [Column]) -> Result<()> {
        tokens.next()?;
        let mut next = 0;
        let mut given_without_categories = 0;
        loop {
            let token = tokens.next()?;
            let index = match token.text().and_then(|text| text.parse::<usize>().ok()) {
                None if token == Token::Close => columns.len(),
                Some(index) if (next..columns.len()).contains(&index) && !matches!(tokens.peek(), b'\n' | b'}') => {
                    index
                }
                _ => {
                    let error = Error::data("expected an attribute's index and its value, or `}`");
                    let help = format!(
                        "a sparse row is `{{INDEX VALUE, ...}}`, with indices that rise from 0 to {}",
                        columns.len() - 1
                    );
                    return Err(tokens.locate(error.help(help)));
                }
            };
            if !self.sparse {
                for column in &mut columns[next..index] {
                    column.push(row, 0.0);
                }
            }
            if index == columns.len() {
                break;
            }
            columns[index].push(row, self.value(tokens, index)?);
            given_without_categories += usize::from(self.without_categories.binary_search(&index).is_ok());
            next = index + 1;
        }
        if given_without_categories < self.without_categories.len() {
            let error = Error::data("this row omits an attribute that has no first category to stand for it");
            return Err(tokens.locate(error.help("declare its categories, or give it the value `?`")));
        }
        Ok(())
    }

    #[inline]
    fn value(&self, tokens: &mut Tokens, index: usize) -> Result<f64> {
        if matches!(self.declarations[index].kind, Some(Kind::Numeric))
            && let Some(value) = tokens.short_decimal()
        {
            return Ok(value);
        }
        self.any_value(tokens, index)
    }

    fn any_value(&self, tokens: &mut Tokens, index: usize) -> Result<f64> {
        let Declaration { name, kind, .. } = &self.declarations[index];
        let token = if kind.is_some() { tokens.next()? } else { tokens.next_undecoded()? };
        let Some(text) = token.text() else {
            let error = Error::data(format!(
                "this row has {}, but there are {} attributes",
                counted(index, "value"),
                self.declarations.len()
            ));
            return Err(tokens.locate(
                error.help("write `?` for a missing value, and put values that hold `%`, `{` or `}` in quotes"),
            ));
        };
        let value = match kind {
            _ if matches!(token, Token::Word("?")) => Ok(f64::NAN),
            // KEEL's missing value.
            _ if text == "<null>" && !self.category_indices[index].contains_key(text) => Ok(f64::NAN),
            None => Ok(tokens.token_start() as f64),
            Some(Kind::Numeric) => arff_number(text, name),
            Some(Kind::Date { .. }) => {
                self.date_readers[index].as_ref().expect("the header checked the pattern").parse_declared(text, name)
            }
            Some(Kind::Nominal { categories }) => self.category_indices[index].get(text).copied().ok_or_else(|| {
                Error::data(format!("{} is not a declared category of {}", quoted(text), quoted(name)))
                    .help(suggest(text, categories.iter().map(String::as_str)))
            }),
        };
        value.map_err(|error| tokens.locate(error))
    }

    fn weight(&self, tokens: &mut Tokens) -> Result<f64> {
        if tokens.next()? != Token::Open {
            let error = Error::data(format!(
                "this row has more values than its {}",
                counted(self.declarations.len(), "attribute")
            ));
            return Err(tokens.locate(error.help("put values that hold a space or comma in quotes")));
        }
        let weight = tokens.next()?.text().and_then(|text| arff_number(text, "").ok()).unwrap_or(f64::NAN);
        check_weight(weight).map_err(|error| tokens.locate(error))?;
        if tokens.next()? != Token::Close || tokens.next()? != Token::End {
            return Err(
                tokens.locate(Error::data("expected the row to end with its weight").help("write a weight as `{2.5}`"))
            );
        }
        Ok(weight)
    }
}

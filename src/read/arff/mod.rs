//! ARFF, as Weka 3.9 reads it, less what Weka silently mangles.

mod header;
mod rows;
mod tokens;

use super::Source;
use super::cells::Cells;
use super::lines::end_of_line;
use super::raw::{RawColumn, RawTable, RawValues};
use crate::data::Column;
use crate::error::Result;
use tokens::{Token, Tokens};

/// By its first word. A damaged file gets ARFF's errors too, if it is named so and declares anything.
pub(super) fn is_arff(source: &Source) -> bool {
    let mut lines = source
        .text
        .split(['\n', '\r'])
        .map(str::trim_start)
        .filter(|line| !line.is_empty() && !line.starts_with(['%', '#']));
    let declares = |line: &str| {
        ["@relation", "@attribute"]
            .iter()
            .any(|word| line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)))
    };
    let is_named = source.path.to_ascii_lowercase().trim_end_matches(".gz").ends_with(".arff");
    source.sheet.is_none() && (lines.next().is_some_and(declares) || (is_named && lines.any(declares)))
}

/// The bytes up to the end of the line that says `@data`.
pub(super) fn header_length(source: &Source) -> Result<usize> {
    let mut tokens = Tokens::new(source, 0..source.text.len());
    header::read(&mut tokens)?;
    Ok(end_of_line(&source.text, tokens.position()))
}

/// `unused` tells from the attributes' names which ones will be left out. Their values are not checked.
pub(super) fn read(source: &Source, unused: impl FnOnce(&[&str]) -> Result<Vec<bool>>) -> Result<RawTable<'_>> {
    let mut tokens = Tokens::new(source, 0..source.text.len());
    let mut declarations = header::read(&mut tokens)?;
    let is_unused = unused(&declarations.iter().map(|declaration| declaration.name.as_str()).collect::<Vec<_>>())?;
    for (declaration, is_unused) in declarations.iter_mut().zip(is_unused) {
        match declaration.fault.take() {
            _ if is_unused => declaration.kind = None,
            Some(fault) => return Err(fault),
            None => {}
        }
    }
    let rows = rows::read(source, tokens.position(), &declarations)?;
    let column = |(declaration, values): (header::Declaration, Column)| RawColumn {
        name: declaration.name,
        is_unnamed: false,
        is_input: declaration.is_input,
        is_output: declaration.is_output,
        declared_at: declaration.at,
        values: match declaration.kind {
            Some(kind) => RawValues::Typed(kind, values),
            None => RawValues::Strings(values),
        },
    };
    Ok(RawTable {
        source,
        columns: declarations.into_iter().zip(rows.columns).map(column).collect(),
        named: true,
        weights: rows.weights.iter().any(|&weight| weight != 1.0).then_some(rows.weights),
        row_starts: rows.starts,
        delimiter: None,
        notes: Vec::new(),
    })
}

/// The text of a `string` column, with an empty cell where it is missing.
pub(super) fn strings(source: &Source, starts: &Column, rows: usize) -> Cells {
    // A sparse row that omits a string means the column's first.
    let first = starts.stored().map(|(_, start)| start).find(|&start| start > 0.0).unwrap_or(f64::NAN);
    let mut cells = Cells::default();
    for start in (0..rows).map(|row| starts.get(row)).map(|start| if start == 0.0 { first } else { start }) {
        match (!start.is_nan()).then(|| Tokens::new(source, start as usize..source.text.len()).next_undecoded()) {
            Some(Ok(Token::Word(text))) => cells.push(text),
            Some(Ok(Token::Quoted(text))) => cells.push(&text),
            _ => cells.push(""),
        }
    }
    cells
}

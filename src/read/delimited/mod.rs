//! CSV, TSV and plain columns.

mod dialect;
mod header;
mod records;

use rustc_hash::FxHashSet;

use super::Source;
use super::cells::Cells;
use super::raw::{RawColumn, RawTable, Values};
use crate::data::{Schema, limits};
use crate::error::{Error, Result, counted, quoted};
use crate::options::ReadOptions;
use header::Layout;
use records::{Record, Records};

/// `schema` is that of the model whose rows these are, if they are not the training table.
pub(super) fn read<'a>(source: &'a Source, options: &ReadOptions, schema: Option<&Schema>) -> Result<RawTable<'a>> {
    let dialect = dialect::find(source, options, schema)?;
    let text = records::tidy_quotes(&source.text, dialect.start, dialect.delimiter).map_err(|at| {
        let error = Error::data("this quotation never closes")
            .help("close it; a quote mark inside a quoted cell is written twice");
        source.locate(error, at..at + 1)
    })?;
    let layout = header::find(source, &text, &dialect, options, schema)?;
    limits::COLUMNS.check(layout.width).map_err(|error| source.locate(error, layout.start..layout.start))?;
    source.check_decoded(layout.start..layout.data_start)?;

    let mut table = RawTable {
        source,
        columns: Vec::new(),
        named: layout.names.is_some(),
        row_starts: Vec::new(),
        weights: None,
        delimiter: Some(dialect.delimiter),
        empty_rows: 0,
        notes: layout.note.iter().cloned().collect(),
    };
    let cells = read_rows(&mut table, Records::new(&text, layout.data_start, dialect.delimiter), &layout)?;
    name_columns(&mut table, cells, &layout)?;
    Ok(table)
}

fn read_rows(table: &mut RawTable, mut records: Records, layout: &Layout) -> Result<Vec<Cells>> {
    let mut columns: Vec<Cells> = (0..layout.width).map(|_| Cells::default()).collect();
    let (mut record, mut repeated_headers, mut empty_rows) = (Record::default(), 0, 0);
    while records.read(&mut record) {
        let filled_to = record.filled_to();
        if filled_to == 0
            || (record.len() != layout.width
                && record.get(0).starts_with('#')
                && table.source.text[record.span.clone()].starts_with("# "))
        {
            empty_rows += usize::from(filled_to == 0 && record.len() > 1 && !table.row_starts.is_empty());
            continue;
        }
        table.source.check_decoded(record.span.clone())?;
        if record.len() < layout.width || filled_to > layout.width {
            return Err(ragged(table.source, &record, layout.width));
        }
        if layout
            .names
            .as_ref()
            .is_some_and(|names| layout.may_repeat && names.iter().zip(record.cells()).all(|(name, cell)| name == cell))
        {
            repeated_headers += 1;
            continue;
        }
        table.empty_rows += std::mem::take(&mut empty_rows);
        table.row_starts.push(record.span.start as u32);
        columns.iter_mut().zip(record.cells()).for_each(|(column, cell)| column.push(cell));
    }
    if repeated_headers > 0 {
        table.notes.push(format!("left out {} repeating the header", counted(repeated_headers, "row")));
    }
    Ok(columns)
}

fn ragged(source: &Source, record: &Record, width: usize) -> Error {
    let (cells, help) = if record.len() < width {
        (record.len(), "give every row a cell for each column, empty if it is missing; remove any text below the table")
    } else {
        (
            record.filled_to(),
            "name every column, and put cells that hold the delimiter in double quotes; `--delimiter` sets it",
        )
    };
    let error =
        Error::data(format!("this row has {}, but the table has {}", counted(cells, "cell"), counted(width, "column")));
    source.locate(error.help(help), record.span.clone())
}

fn name_columns(table: &mut RawTable, cells: Vec<Cells>, layout: &Layout) -> Result<()> {
    let mut taken = FxHashSet::default();
    for (index, cells) in cells.into_iter().enumerate() {
        let name = layout.names.as_ref().map_or("", |names| &names[index]);
        if name.is_empty() && cells.is_blank() {
            continue;
        }
        let place = table.columns.len() + 1;
        let column = RawColumn {
            // pandas gives the second spelling to an index that went through it twice.
            unnamed: table.named && ((name.is_empty() && place == 1) || name.starts_with("Unnamed: 0")),
            name: if name.is_empty() { format!("column_{place}") } else { name.to_owned() },
            declared_at: layout.start,
            values: Values::Untyped(cells),
        };
        if !taken.insert(column.name.clone()) {
            let error = Error::data(format!("two columns are called {}", quoted(&column.name)));
            return Err(table.at_name(
                error.help("rename one, or say `--no-header` if this row is data"),
                layout.start,
                &column.name,
            ));
        }
        table.columns.push(column);
    }
    Ok(())
}

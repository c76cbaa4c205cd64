//! CSV, TSV and plain columns.

mod dialect;
mod header;
mod records;
mod rows;
mod votes;

use rustc_hash::FxHashSet;

use super::Source;
use super::cells::Cells;
use super::raw::{RawColumn, RawTable, Values};
use crate::data::{Schema, limits};
use crate::error::{Error, Result, quoted};
use crate::options::ReadOptions;
use header::Layout;
use records::Records;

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
    let mut cells = rows::read(&mut table, Records::new(&text, layout.data_start, dialect.delimiter), &layout)?;
    if schema.is_none() {
        rows::drop_footers(&mut table, &mut cells);
    }
    let is_by_position = schema.is_some() && !table.named;
    name_columns(&mut table, cells, &layout, is_by_position)?;
    Ok(table)
}

fn name_columns(table: &mut RawTable, cells: Vec<Cells>, layout: &Layout, keeps_blanks: bool) -> Result<()> {
    let mut taken = FxHashSet::default();
    for (index, cells) in cells.into_iter().enumerate() {
        let name = layout.names.as_ref().map_or("", |names| &names[index]);
        if name.is_empty() && cells.is_blank() && !keeps_blanks {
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

//! OpenDocument sheets. `calamine` neither tells their merged cells nor reads them without filling
//! in every empty cell, so their XML is walked here.

use std::io::Read;
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Workbook;
use super::cells::{Cell, SheetCells, unreadable};
use crate::data::limits;
use crate::error::Result;
use crate::read::sheet::Stored;

pub(super) struct OpenDocument {
    xml: String,
    /// Each sheet's name, whether it is visible, and its part of the XML.
    sheets: Vec<(String, bool, Range<usize>)>,
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// A count of repeated or spanned rows or columns.
fn count(element: &BytesStart, name: &str) -> u32 {
    attribute(element, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

fn reader(xml: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    reader
}

pub(super) fn open(content: impl Read) -> Result<OpenDocument> {
    let xml = std::io::read_to_string(content.take(limits::UNPACKED_BYTES.most as u64)).map_err(unreadable)?;
    let mut reader = reader(&xml);
    let mut sheets = Vec::new();
    let mut style = None;
    let mut hidden_styles = Vec::new();
    loop {
        let element = match reader.read_event().map_err(unreadable)? {
            Event::Start(element) => element,
            Event::Eof => break,
            _ => continue,
        };
        match element.name().0 {
            "style:style" => style = attribute(&element, "style:name"),
            "style:table-properties" if attribute(&element, "table:display").as_deref() == Some("false") => {
                hidden_styles.extend(style.take());
            }
            "table:table" => {
                let span = reader.read_to_end(element.name()).map_err(unreadable)?;
                let is_hidden =
                    attribute(&element, "table:style-name").is_some_and(|name| hidden_styles.contains(&name));
                let name = attribute(&element, "table:name").unwrap_or_default();
                sheets.push((name, !is_hidden, span.start as usize..span.end as usize));
            }
            _ => {}
        }
    }
    Ok(OpenDocument { xml, sheets })
}

impl Workbook for OpenDocument {
    fn sheets(&self) -> Vec<(String, bool)> {
        self.sheets.iter().map(|(name, is_visible, _)| (name.clone(), *is_visible)).collect()
    }

    fn sheet_cells(&mut self, sheet: usize) -> Result<SheetCells> {
        let xml = self.xml.trim_start_matches('\u{feff}').get(self.sheets[sheet].2.clone());
        let mut reader = reader(xml.unwrap_or_default());
        let mut sheet_cells = SheetCells::default();
        let mut rows = 0..0u32;
        let mut columns = 0..0u32;
        let following = |run: &Range<u32>, count: u32| run.end..run.end.saturating_add(count);
        loop {
            let element = match reader.read_event().map_err(unreadable)? {
                Event::Start(element) => element,
                Event::Eof => return Ok(sheet_cells),
                _ => continue,
            };
            match element.name().0 {
                "table:table-row" => {
                    rows = following(&rows, count(&element, "table:number-rows-repeated"));
                    columns = 0..0;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    columns = following(&columns, count(&element, "table:number-columns-repeated"));
                    let Some(cell) = cell(&element, &paragraphs(&mut reader)?) else { continue };
                    limits::SHEET_CELLS.check(rows.len().saturating_mul(columns.len()))?;
                    let [down, across] = ["table:number-rows-spanned", "table:number-columns-spanned"]
                        .map(|name| count(&element, name) - 1);
                    for (row, column) in rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column))) {
                        sheet_cells.put((row, column), cell.clone())?;
                        if down > 0 || across > 0 {
                            sheet_cells.merge(row..=row.saturating_add(down), column..=column.saturating_add(across));
                        }
                    }
                }
                _ => {}
            }
        }
    }
}

fn cell(element: &BytesStart, text: &str) -> Option<Cell> {
    let value = |name| attribute(element, name);
    if value("calcext:value-type").as_deref() == Some("error") {
        return Some(Cell::error(text.trim()));
    }
    match value("office:value-type").as_deref() {
        Some("float" | "percentage" | "currency") => match value("office:value").and_then(|value| value.parse().ok()) {
            Some(number) => Some(Cell::typed(Stored::Number(number))),
            None if value("table:formula").is_some() => Some(Cell::typed(Stored::Unsaved)),
            None => Cell::text(text.trim()),
        },
        Some("date") => Cell::date(value("office:date-value").as_deref().unwrap_or(text)),
        Some("time") => Cell::duration(value("office:time-value").as_deref().unwrap_or(text)),
        Some("boolean") => Cell::truth(value("office:boolean-value")?.eq_ignore_ascii_case("true")),
        Some("error") => Some(Cell::error(text.trim())),
        // A formula that gives empty text has no type either, but it has an empty paragraph.
        None if text.is_empty() && value("table:formula").is_some() => Some(Cell::typed(Stored::Unsaved)),
        _ => Cell::text(value("office:string-value").as_deref().unwrap_or(text).trim()),
    }
}

/// The text up to the end of a cell, with a line break before each paragraph.
fn paragraphs(reader: &mut Reader<&[u8]>) -> Result<String> {
    let mut text = String::new();
    let mut depth = 0;
    loop {
        match reader.read_event().map_err(unreadable)? {
            Event::Start(element) if !element.name().0.starts_with("text:") => {
                reader.read_to_end(element.name()).map_err(unreadable)?;
            }
            Event::Start(element) => {
                depth += 1;
                match element.name().0 {
                    "text:p" | "text:line-break" => text.push('\n'),
                    "text:s" => text.push_str(&" ".repeat(count(&element, "text:c").min(100) as usize)),
                    "text:tab" => text.push('\t'),
                    _ => {}
                }
            }
            Event::Text(part) if depth > 0 => text.push_str(&part.xml10_content()),
            Event::GeneralRef(name) => {
                text.push_str(
                    &quick_xml::escape::unescape(&format!("&{};", name.xml10_content())).map_err(unreadable)?,
                );
            }
            Event::End(_) if depth > 0 => depth -= 1,
            Event::End(_) | Event::Eof => return Ok(text),
            _ => {}
        }
    }
}

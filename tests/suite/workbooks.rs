//! Sheets of workbooks.

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};

use crate::support::{cells, read, refused};

fn workbook(sheets: &[&str], stray: Option<&str>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for name in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        sheet.write(1, 1, "Kiln log").unwrap().write_row(3, 1, ["drift", "fired", "glazed", name]).unwrap();
        for row in 0..24 {
            let date = ExcelDateTime::from_ymd(2024, 2, 1 + row as u8 % 3).unwrap();
            sheet
                .write(4 + row, 1, 1.125 + f64::from(row))
                .unwrap()
                .write(4 + row, 3, row % 2 == 0)
                .unwrap()
                .write(4 + row, 4, "two\nlines")
                .unwrap();
            sheet.write_with_format(4 + row, 2, &date, &Format::new().set_num_format("dd/mm/yyyy")).unwrap();
        }
        if let Some(stray) = stray {
            sheet.write(20, 1, stray).unwrap();
        }
    }
    workbook.add_worksheet();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_sheet_keeps_its_numbers_and_dates() {
    let lines = cells(&read("t.xlsx", workbook(&["result"], None), "").unwrap());
    assert_eq!(lines[..2], ["drift|fired|glazed|result", "1.125|1706745600000|'TRUE'|'two\nlines'"]);
    assert_eq!(lines.len(), 25);
}

#[test]
fn a_merged_cell_fills_its_rows() {
    let mut workbook = Workbook::new();
    let sheet =
        workbook.add_worksheet().write_row(0, 0, ["group", "c"]).unwrap().write_column(1, 1, ["x", "y"]).unwrap();
    sheet.merge_range(1, 0, 2, 0, "a", &Format::new()).unwrap();
    assert_eq!(
        cells(&read("t.xlsx", workbook.save_to_buffer().unwrap(), "").unwrap()),
        ["group|c", "'a'|'x'", "'a'|'y'"]
    );
}

#[test]
fn a_cell_merged_across_fills_its_columns_unless_it_is_a_title() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().merge_range(0, 0, 0, 2, "Survey", &Format::new()).unwrap();
    sheet
        .write_row(1, 0, ["a", "b", "c"])
        .unwrap()
        .write_row(2, 0, ["p", "q", "x"])
        .unwrap()
        .write_column(3, 2, ["x", "y"])
        .unwrap();
    sheet.merge_range(3, 0, 4, 1, "r", &Format::new()).unwrap();
    let lines = cells(&read("t.xlsx", workbook.save_to_buffer().unwrap(), "").unwrap());
    assert_eq!(lines, ["a|b|c", "'p'|'q'|'x'", "'r'|'r'|'x'", "'r'|'r'|'y'"]);
}

#[test]
fn several_sheets_need_a_choice() {
    let bytes = workbook(&["spring", "autumn"], None);
    let error = read("t.xlsx", &bytes, "").unwrap_err().to_string();
    assert!(error.contains("`spring`, `autumn`") && error.contains("--sheet"), "{error}");
    for flag in ["sheet=autumn", "sheet=2"] {
        assert_eq!(read("t.xlsx", &bytes, flag).unwrap().schema().class().name(), "autumn");
    }
}

#[test]
fn an_error_names_the_sheets_row() {
    refused("t.xlsx", workbook(&["result"], Some("oops")), 21, &["`oops`"]);
    assert!(read("t.xlsx", &workbook(&["result"], None)[..900], "").unwrap_err().message().contains("workbook"));
}

/// A sheet with the header `v`, `c` and a class for each of `rows`, whose first column `fill` writes.
fn sheet_with(rows: u32, fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().write_row(0, 0, ["v", "c"]).unwrap();
    fill(sheet.write_column(1, 1, (0..rows).map(|_| "x")).unwrap());
    workbook.save_to_buffer().unwrap()
}

fn formatted(format: &str, values: &[f64]) -> Vec<u8> {
    sheet_with(values.len() as u32, |sheet| {
        sheet.write_column(1, 0, values.to_vec()).unwrap();
        sheet.set_range_format(1, 0, values.len() as u32, 0, &Format::new().set_num_format(format)).unwrap();
    })
}

fn first_column(bytes: &[u8]) -> Vec<f64> {
    let table = read("t.xlsx", bytes, "header").unwrap();
    (0..table.row_count()).map(|row| table.row(row)[0]).collect()
}

const HOUR: f64 = 3_600_000.0;

#[test]
fn dates_and_times_keep_their_values() {
    assert_eq!(
        first_column(&formatted("yyyy-mm-dd", &[-9329.0, 1.0, 25569.5])),
        [-34898.0, -25567.0, 0.5].map(|days| days * 24.0 * HOUR)
    );
    for format in ["h:mm", "[h]:mm", "hh:mm:ss AM/PM"] {
        assert_eq!(
            first_column(&formatted(format, &[0.25, 1.0, -0.125, 3.0])),
            [6.0, 24.0, -3.0, 72.0].map(|hours| hours * HOUR)
        );
    }
}

#[test]
fn a_number_keeps_its_value_beside_text() {
    let bytes = sheet_with(3, |sheet| drop(sheet.write(1, 0, 1.125).unwrap().write_column(2, 0, ["1,5", "2,25"])));
    assert_eq!(first_column(&bytes), [1.125, 1.5, 2.25]);
}

#[test]
fn a_formula_must_have_given_a_value() {
    let with_result = |result| {
        sheet_with(2, |sheet| drop(sheet.write(1, 0, 1).unwrap().write(2, 0, Formula::new("A2").set_result(result))))
    };
    refused("t.xlsx", with_result("#VALUE!"), 3, &["#VALUE!", "--na", "--ignore"]);
    assert!(first_column(&with_result("#N/A"))[1].is_nan());
    refused(
        "t.ods",
        ods(&format!(
            "{}{}",
            row(&[number(1.0), text("x")]),
            row(&[r#"<table:table-cell table:formula="of:=1"/>"#.to_owned(), text("x")])
        )),
        3,
        &["without its value"],
    );
    let empty_text = r#"<table:table-cell table:formula="of:=&quot;&quot;"><text:p/></table:table-cell>"#.to_owned();
    assert!(first_column(&ods(&[row(&[number(1.0), text("x")]), row(&[empty_text, text("x")])].concat()))[1].is_nan());
}

#[test]
fn a_far_cell_is_named_without_filling_the_sheet() {
    let bytes = sheet_with(2, |sheet| drop(sheet.write_column(1, 0, [1, 2]).unwrap().write(1_048_575, 16_383, 1)));
    refused("t.xlsx", &bytes, 1_048_576, &["3 cells"]);
    assert_eq!(read("t.xlsx", &bytes, "skip_lines=4-").unwrap().row_count(), 2);
    let repeated = r#"<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="16000" office:value-type="float" office:value="1"/></table:table-row>"#;
    assert!(read("t.ods", ods(repeated), "").unwrap_err().message().contains("at most"));
}

fn text(text: &str) -> String {
    format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#)
}

fn number(value: f64) -> String {
    format!(r#"<table:table-cell office:value-type="float" office:value="{value}"/>"#)
}

fn row(cells: &[String]) -> String {
    format!("<table:table-row>{}</table:table-row>", cells.concat())
}

/// The header `v`, `c` and then `rows`.
fn ods(rows: &str) -> Vec<u8> {
    let header = row(&[text("v"), text("c")]);
    let content = format!(
        r#"<office:document-content><table:table table:name="one">{header}{rows}</table:table></office:document-content>"#
    );
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("content.xml", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut archive, content.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn open_document_sheets_are_read_too() {
    let noted = text("a &amp;<text:s/>b")
        .replace("<text:p>", "<office:annotation><text:p>note</text:p></office:annotation><text:p>");
    let merged = text("y").replace("<table:table-cell", r#"<table:table-cell table:number-rows-spanned="2""#);
    let rows = [
        row(&[number(1.125), noted]),
        row(&[number(7.0), merged]),
        row(&[number(3.0), "<table:covered-table-cell/>".to_owned()]),
    ];
    assert_eq!(cells(&read("t.ods", ods(&rows.concat()), "").unwrap()), ["v|c", "1.125|'a & b'", "7|'y'", "3|'y'"]);
}

#[test]
fn a_time_of_day_is_the_same_in_every_format() {
    let time = |hours| {
        row(&[
            format!(r#"<table:table-cell office:value-type="time" office:time-value="PT{hours}H00M00S"/>"#),
            text("x"),
        ])
    };
    let tables =
        [ods(&[time("06"), time("24")].concat()), formatted("h:mm", &[0.25, 1.0]), b"v,c\n06:00,x\n24:00,x\n".to_vec()];
    let [first, rest @ ..] = tables.map(|bytes| read("t", bytes, "").unwrap());
    assert!(rest.iter().all(|table| table.schema() == first.schema() && cells(table) == cells(&first)));
}

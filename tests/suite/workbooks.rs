//! Sheets of workbooks.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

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

#[test]
fn open_document_sheets_are_read_too() {
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!(r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#),
        Err(_) => format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#),
    };
    let rows = [["a", "c"], ["1.125", "x"], ["7", "y"]]
        .map(|row| format!("<table:table-row>{}</table:table-row>", row.map(cell).concat()));
    let content = format!(
        r#"<office:document-content><table:table table:name="one">{}</table:table></office:document-content>"#,
        rows.concat()
    );
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, text.as_bytes()).unwrap();
    }
    assert_eq!(
        cells(&read("t.ods", archive.finish().unwrap().into_inner(), "").unwrap()),
        ["a|c", "1.125|'x'", "7|'y'"]
    );
}

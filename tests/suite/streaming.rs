//! `predict` reads a long file in parts, and gives what it would for the whole.

use std::io::Write;
use std::sync::Arc;

use arrow_array::{Float64Array, StringArray};

use crate::parquet::parquet;
use crate::support::{Outcome, command, finish, folder};

const TRAINING: &str = "size,wood,fits\n1.5,oak,no\n1.5,oak,no\n1.5,pine,yes\n1.5,pine,yes\n2.5,oak,yes\n2.5,oak,yes\n";
/// With this much padding, the rows make three parts.
const ROWS: usize = 10_000;
const PADDING: usize = 1000;

fn size(row: usize) -> f64 {
    (row % 10) as f64 + 0.5
}

fn wood(row: usize) -> &'static str {
    if row.is_multiple_of(7) { "pine" } else { "oak" }
}

fn answers(count: usize) -> String {
    let answer = |row| if size(row) > 1.5 || wood(row) == "pine" { "yes\n" } else { "no\n" };
    ["fits\n"].into_iter().chain((0..count).map(answer)).collect()
}

/// `line` writes a row from its number and its padding.
fn rows(header: &str, line: impl Fn(usize, &str) -> String) -> String {
    let padding = "é".repeat(PADDING / 2);
    header.to_owned() + &(0..ROWS).map(|row| line(row, &padding)).collect::<String>()
}

fn plain() -> String {
    rows("size,wood,remark\n", |row, padding| format!("{},{},{padding}\n", size(row), wood(row)))
}

fn predict(rows: impl Into<Vec<u8>>, flags: &str) -> Outcome {
    let dir = folder(&[("t.csv", TRAINING)]);
    finish(command(&dir, &format!("predict t.csv - --algorithm id3 --prune none {flags}")).write_stdin(rows))
}

#[test]
fn each_way_to_save_the_rows_gives_the_same_answers() {
    let quoted = rows("A title\r\n\r\nsize;wood;remark\r\n", |row, padding| {
        format!("{};{};\"a\r\n\"\"b\r\n{padding}\r\n\"\r\n", size(row).to_string().replace('.', ","), wood(row))
    });
    let header = "@relation r\n@attribute size numeric\n@attribute wood {oak,pine}\n@attribute remark string\n@data\n";
    let arff = rows(header, |row, padding| format!("{},{},{padding}\n", size(row), wood(row)));
    let utf16: Vec<_> = format!("\u{feff}{}", plain()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(plain().as_bytes()).unwrap();
    let old_mac = plain().trim_end().replace('\n', "\r");
    let files = [plain().into(), quoted.into(), arff.into(), old_mac.into(), utf16, gzip.finish().unwrap()];
    for (number, file) in files.into_iter().enumerate() {
        assert!(predict(file, "").ok() == answers(ROWS), "file {number}");
    }
}

#[test]
fn parquet_goes_in_parts_too() {
    const COUNT: usize = 140_000;
    let sizes = Float64Array::from_iter_values((0..COUNT).map(size));
    let woods = StringArray::from_iter_values((0..COUNT).map(wood));
    assert!(predict(parquet(vec![("size", Arc::new(sizes)), ("wood", Arc::new(woods))]), "").ok() == answers(COUNT));
}

#[test]
fn json_is_one_array() {
    let answers: Vec<serde_json::Value> = serde_json::from_str(&predict(plain(), "--format json").ok()).unwrap();
    assert_eq!(answers.len(), ROWS);
}

#[test]
fn empty_rows_keep_their_places_and_notes_count_all_parts() {
    let line = |row: usize, padding: &str| match row {
        0 | 9000 => "1.5,teak,\n".to_owned(),
        _ => format!(",,{}\n", " ".repeat(padding.len())),
    };
    let outcome = predict(rows("size,wood,remark\n", line), "");
    assert!(outcome.err.contains("2 rows in column `wood`") && outcome.err.contains("left out 999 rows of empty"));
    assert_eq!(outcome.ok().lines().count(), 1 + 9001);
}

#[test]
fn a_late_error_names_its_line_and_leaves_no_file() {
    let line = |row, padding: &str| format!("{},oak,{padding}\n", if row == 9000 { "many" } else { "1.5" });
    let file = rows("size,wood,remark\n", line);
    predict(file.clone(), "-o out.csv").fails(1, &["<stdin>:9002:", "`many`"]);
    predict(file.clone(), "-o out.csv --rows-skip-lines 5-6,5000").fails(1, &["<stdin>:9002:"]);
    assert_eq!(predict(file, "--rows-skip-lines 9002").ok().lines().count(), ROWS);
    let open =
        rows("size,wood,remark\n", |row, padding| format!("1,oak,{}{padding}\n", if row == 5000 { "\"" } else { "" }));
    predict(open, "-o out.csv").fails(1, &["<stdin>:5002:", "never closes"]);
}

#[test]
fn a_column_keeps_its_first_decimal_mark() {
    let with_sizes = |early: &'static str, late: &'static str| {
        rows("size;wood;remark\n", |row, padding| {
            format!(
                "{};oak;{padding}\n",
                if row < 10 {
                    early
                } else if row > 9000 {
                    late
                } else {
                    "1"
                }
            )
        })
    };
    // By itself, the last part could mean 1.25 or 1,250.
    assert!(predict(with_sizes("0,5", "1.250"), "").ok().ends_with("yes\n"));
    predict(with_sizes("0.5", "1,25"), "-o out.csv").fails(1, &["has a decimal point, but `1,25` does not"]);
}

#[test]
fn the_first_rows_show_the_decimal_mark_of_the_whole_file() {
    let training = "size;other;fits\n1.5;0;no\n1.5;0;no\n9;0;yes\n9;0;yes\n";
    let dir = folder(&[("t.csv", training)]);
    let line = |row: usize, padding: &str| match row {
        ..200 => format!("1;2,5;{padding}\n"),
        9999 => format!("1,250;2;{padding}\n"),
        _ => format!("1;2;{padding}\n"),
    };
    let mut predict = command(&dir, "predict t.csv - --decimal point");
    assert!(finish(predict.write_stdin(rows("size;other;remark\n", line))).ok().ends_with("\nno\n"));
}

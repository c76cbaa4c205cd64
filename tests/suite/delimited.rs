//! How the columns of delimited text are understood.

use std::io::Write;

use crate::support::{cells, read, refused};

/// A table whose first column holds `values`, beside a plain feature and a class.
fn with_column(values: &[&str], delimiter: char) -> String {
    let rows = values
        .iter()
        .enumerate()
        .map(|(row, value)| format!("\"{value}\"{delimiter}{}{delimiter}{}\n", row % 3, ["x", "y"][row % 2]));
    format!("v{delimiter}n{delimiter}c\n{}", rows.collect::<String>())
}

fn first_column(text: &str, flags: &str) -> String {
    let lines = cells(&read("t.csv", text, flags).unwrap());
    lines[1..].iter().map(|line| line.split('|').next().unwrap()).collect::<Vec<_>>().join(" ")
}

fn column(values: &[&str], flags: &str) -> String {
    first_column(&with_column(values, ','), flags)
}

#[test]
fn missing_values() {
    assert_eq!(column(&["1", "", "?", "NA", "N/A", "#N/A", "NaN", "null", "NULL"], ""), "1 ? ? ? ? ? ? ? ?");
    assert_eq!(column(&["None", "NA", "some", "None"], ""), "'None' ? 'some' 'None'");
    assert_eq!(column(&["DE", "NA", "FR", "", "DE"], ""), "'DE' 'NA' 'FR' ? 'DE'");
    assert_eq!(column(&["DE", "NA", "DE"], "na=NA"), "'DE' ? 'DE'");
    assert_eq!(column(&["1", "-999", "-999.0", "-", "?"], "na=-999 na=-"), "1 ? ? ? ?");
    assert_eq!(column(&["null", "?", "", "null"], "only_na"), "'null' '?' ? 'null'");
}

#[test]
fn numbers_as_spreadsheets_show_them() {
    assert_eq!(column(&["1,234.5", "$12", "(3)", "−2", "1e3", "1 000", ".5"], ""), "1234.5 12 -3 -2 1000 1000 0.5");
    assert_eq!(column(&["45%", "0", "7.5 %"], ""), "0.45 0 0.075");
    refused("t.csv", with_column(&["45%", "30"], ','), 3, &["percent signs"]);
    assert_eq!(column(&["1.234,5", "2,5", "1.000"], ""), "1234.5 2.5 1000");
    assert_eq!(column(&["1.234", "2.500"], ""), "1.234 2.5");
    assert_eq!(column(&["1,234", "1,234,567"], ""), "1234 1234567");
    refused("t.csv", with_column(&["1.5", "2,5", "3.5"], ','), 3, &["decimal point"]);
    refused("t.csv", with_column(&["1", "inf"], ','), 3, &["infinite"]);
}

#[test]
fn an_open_decimal_mark_stops_the_reading() {
    for (values, delimiter) in [(["7", "1,234"], ','), (["7", "1,234"], ';'), (["7", "1.234"], ';')] {
        refused("t.csv", with_column(&values, delimiter), 3, &["--decimal", "1234", "1.234"]);
    }
    assert_eq!(column(&["7", "1,234"], "decimal=comma"), "7 1.234");
    assert_eq!(first_column("v;w;c\n1,234;0,5;x\n7;2;y", ""), "1.234 7");
    refused("t.csv", "v,w,c\n1.234,\"1,4\",x\n7,2,y", 2, &["--decimal"]);
    refused("t.csv", "v,w,c\n\"1,234\",1.4,x\n7,2,y", 2, &["--decimal"]);
}

#[test]
fn decimal_commas_do_not_outvote_the_semicolons_of_a_wide_table() {
    let names: String = (0..300).map(|column| format!("x{column};")).collect();
    let table = read("t.csv", format!("{names}c\n{}", ("1,5;".to_owned() + &"0;".repeat(299) + "a\n").repeat(500)), "")
        .unwrap();
    assert_eq!(table.row(0)[..2], [1.5, 0.0]);
}

#[test]
fn dates() {
    for texts in [
        ["2024-01-31", "2024-02-01T06:00:00Z"],
        ["31/01/2024", "1/2/2024 6:00"],
        ["1/31/24", "2/1/24 6:00 AM"],
        ["31.01.2024", "01.02.2024 06:00:00"],
        ["31 Jan 2024", "1 Feb 2024 08:00+02:00"],
        ["January 31, 2024", "February 1, 2024 06:00"],
    ] {
        assert_eq!(column(&texts, ""), "1706659200000 1706767200000", "{texts:?}");
    }
    refused("t.csv", with_column(&["13-03-02", "24-01-02"], ','), 2, &["--date-format"]);
    refused("t.csv", with_column(&["25/03/95", "25/03/50"], ','), 3, &["century"]);
    let timed = treegen::Options::new().date_format("dd/mm/yyyy HH:mm");
    assert_eq!(treegen::Table::parse("t.csv", b"v,c\n01/02/2024 06:00,x", &timed).unwrap().row(0), [1706767200000.0]);
    let open = ["01/01/2024", "01/02/2024"];
    refused("t.csv", with_column(&open, ','), 3, &["day and the month", "--date-format"]);
    for flag in ["date_format=%d/%m/%Y", "date_format=dd/mm/yyyy", "date_format=v=dd/MM/yyyy"] {
        assert_eq!(column(&open, flag), "1704067200000 1706745600000");
    }
    refused(
        "t.csv",
        with_column(&["2024-01-01", "2024-01-02", "2024-01-03", "2024-01-04", "2024-02-30"], ','),
        6,
        &["date"],
    );
}

#[test]
fn a_stray_word_is_an_error_but_codes_are_labels() {
    let mut values: Vec<_> = (0..30).map(|row| (row * 7 % 31).to_string()).collect();
    values[11] = "1O".to_owned();
    refused(
        "t.csv",
        with_column(&values.iter().map(String::as_str).collect::<Vec<_>>(), ','),
        13,
        &["`1O`", "--nominal", "--na"],
    );
    refused("t.csv", with_column(&["1", "2", "-", "4", "5", "6", "7"], ','), 4, &["`-`", "--na"]);
    let weights: Vec<_> = (0..30).map(|row| format!("{}kg", row % 15)).collect();
    refused("t.csv", with_column(&weights.iter().map(String::as_str).collect::<Vec<_>>(), ','), 2, &["unit"]);
    assert_eq!(column(&["2", "3", "4", "5more", "2"], ""), "'2' '3' '4' '5more' '2'");
    assert_eq!(column(&["1.0", "2.0", "10.0"], "nominal=v"), "'1' '2' '10'");
}

#[test]
fn the_class_is_codes_or_labels_but_not_measurements() {
    assert_eq!(read("t.csv", "a,c\n5,10\n3,2\n4,1.0", "").unwrap().schema().labels(), ["1", "2", "10"]);
    refused("t.csv", "a,c\n5,1.5\n3,2", 1, &["numeric", "--target"]);
    let prices: String = (0..40).map(|row| format!("{},{}\n", row % 3, 100 + 37 * row)).collect();
    refused("t.csv", format!("a,price\n{prices}"), 1, &["numeric", "--target"]);
}

#[test]
fn labels_that_differ_only_in_case() {
    let values = ["red", "Red", "red", "blue"];
    refused("t.csv", with_column(&values, ','), 3, &["`red`", "`Red`", "--merge-case", "--keep-case"]);
    assert_eq!(column(&values, "merge_case"), "'red' 'red' 'red' 'blue'");
    assert_eq!(column(&["é b", "e\u{301}\u{a0}b", "é b"], ""), "'é b' 'é b' 'é b'");
    refused("t.csv", with_column(&["red", "red."], ','), 3, &["full stop", "--merge-case"]);
    assert_eq!(column(&values, "keep_case"), "'red' 'Red' 'red' 'blue'");
}

#[test]
fn columns_that_leak_the_answer_are_left_out_with_a_note() {
    let rows: String =
        (0..6).map(|row| format!("{},{},note {row},{},{}\n", row * 3, 101 + row, row % 2, row / 3)).collect();
    let text = format!(",number,remark,real,c\n{rows}");
    let table = read("t.csv", &text, "").unwrap();
    assert_eq!((cells(&table)[0].as_str(), table.notes().len()), ("real|c", 3));
    assert_eq!(cells(&read("t.csv", &text, "numeric=number nominal=remark").unwrap())[0], "number|remark|real|c");
}

#[test]
fn headers_are_told_from_data() {
    let names = |text: &str, flags| cells(&read("t.csv", text, flags).unwrap()).remove(0);
    assert_eq!(names("high,2,bad\nhigh,3,good\nlow,2,bad\n", ""), "column_1|column_2|column_3");
    assert_eq!(names("price,doors,class\nhigh,two,bad\nlow,two,good\n", ""), "price|doors|class");
    assert_eq!(names("0,1,2\n5.5,3.5,x\n4.5,2.5,y\n", ""), "0|1|2");
    assert_eq!(names("# a b c\n1 2 x\n4 3 y\n", ""), "a|b|c");
    assert_eq!(names("\"a\" \"c\"\n\"1\" 5 \"x\"\n\"2\" 3 \"y\"\n\"3\" 3 \"y\"\n", ""), "a|c");
    refused("t.csv", "outlook,wind,play\nsun,wind,stay\nrain,calm,play\nsun,calm,play\n", 1, &["--header"]);
    assert_eq!(names("Report:;Sales;\nDate:;01.02.2024;\n;;\na;b;c\n1;5;x\n2;3;y\n1;2;x\n4;1;y\n", ""), "a|b|c");
    let years = "2019,2020,kind\n5,3,x\n4,2,y\n4,4,y\n";
    refused("t.csv", years, 1, &["--header", "--no-header"]);
    assert_eq!([names(years, "header"), names(years, "no_header")], ["2019|2020|kind", "column_1|column_2|column_3"]);
    refused("t.csv", "length,mass,c\nmm,kg,\n1,2,x\n4,3,y\n", 2, &["second header"]);
}

#[test]
fn lines_that_are_not_data_are_left_out_with_a_note() {
    let rows = "p,q,x\nq,q,y\n".repeat(6);
    for extra in ["a,b,c\np,q,x\n", "# seen, by, Ann\np,q,x\n", "p,q,x\nTotal,13,\n", "p,q,x\n,,\nSource: survey,,\n"] {
        let table = read("t.csv", format!("a,b,c\n{rows}{extra}"), "").unwrap();
        assert_eq!((table.row_count(), table.notes().len(), table.schema().labels().len()), (13, 1, 2), "{extra}");
    }
    refused("t.csv", format!("a,b,c\n{rows}b,a,c\n{rows}"), 14, &["another order"]);
}

#[test]
fn no_row_is_lost_quietly() {
    refused("t.csv", "a,b,c\n1,2,x\n3,y\n4,5,x\n", 3, &["2 cells"]);
    refused("t.csv", "a,b,c\n1,2,x\n3,5,5,y\n4,5,x\n", 3, &["4 cells"]);
    refused("t.csv", "a,b,c\n1,2,x\n3,5,\"y\n4,5,x\n", 3, &["never closes"]);
    refused("t.csv", "a,b,c\n1,2,\"x\n3,5,y\n4,5,\"x\"\n", 2, &["never closes"]);
    refused("t.csv", "a,b,c,d\n1,2,x\n3,5,y\n4,5,x\n", 2, &["3 cells"]);
    refused("t.csv", "#f00,1,x\nred,2,y\nred,4,x\n", 1, &["comment or a row"]);
    assert_eq!(first_column("#f00,1,x\nred,2,y\n#f00,4,x\n", ""), "'#f00' 'red' '#f00'");
    refused("t.csv", "a,a,c\n1,2,x\n", 1, &["two columns"]);
    refused("t.csv", b"# caf\xe9\na,b,c\n1,2,caf\xe9\n", 3, &["--encoding"]);
}

#[test]
fn columns_are_chosen_by_name_or_place() {
    let text = "a,b,\"c, d\",w\nx,1,p,2\ny,2,q,0.5\n";
    let names = |options: treegen::Options| {
        cells(&treegen::Table::parse("t.csv", text.as_bytes(), &options.weight("w")).unwrap()).remove(0)
    };
    let options = treegen::Options::new;
    assert_eq!(names(options()), "a|b|c, d");
    assert_eq!(names(options().target("first").ignore("c, d")), "b|a");
    assert_eq!(names(options().target("2")), "a|c, d|b");
    assert!(read("t.csv", text, "target=c,d").unwrap_err().to_string().contains("did you mean `c, d`"));
}

#[test]
fn limits_are_refused() {
    refused("t.csv", format!("a,c\n{},x", "1".repeat(16_000_001)), 2, &["16,000,000 bytes"]);
    refused(
        "t.arff",
        format!("@relation r\n@attribute a {{{}}}\n@data", (0..100_001).map(|n| format!("{n},")).collect::<String>()),
        2,
        &["100,000 categories"],
    );
    refused("t.csv", format!("{}c\n{}x", "a,".repeat(200_000), "1,".repeat(200_000)), 1, &["200,000 columns"]);

    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    member.write_all(&vec![b'0'; 1 << 20]).unwrap();
    let bomb = member.finish().unwrap().repeat(4000);
    assert!(read("t.csv.gz", bomb, "").unwrap_err().message().contains("at most"));
}

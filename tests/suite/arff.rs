//! The ARFF reader.

use crate::support::{cells, options, read, refused, tree};

const HEADER: &str = "@relation r\n@attribute n numeric\n@attribute l {a,'b c','?'}\n@attribute c {x,y}\n@data\n";

fn rows(text: &str) -> Vec<String> {
    cells(&read("t.arff", format!("{HEADER}{text}"), "").unwrap()).split_off(1)
}

#[test]
fn numbers_follow_java() {
    let texts =
        ["+.5", "5.", "1e-3", "1d", "2f", "0x1.8p3", "'7'", "-0", "0.1234567890123456789", "NaN", "nan", "NA", "?"];
    let values = ["0.5", "5", "0.001", "1", "2", "12", "7", "0", "0.12345678901234568", "?", "?", "?", "?"];
    assert_eq!(
        rows(&texts.map(|text| format!("{text},a,x\n")).concat()),
        values.map(|value| format!("{value}|'a'|'x'"))
    );
}

#[test]
fn separators_quotes_and_comments() {
    assert_eq!(rows(" 1\t\"b c\",, y, % note\r2,'?'x\r\n\n3 '\\141' ?"), ["1|'b c'|'y'", "2|'?'|'x'", "3|'a'|?"]);
}

#[test]
fn sparse_rows_omit_zeros_and_first_labels() {
    assert_eq!(rows("{}\n{0 2.5, 2 y}\n4,a,x\n{1 ?}"), ["0|'a'|'x'", "2.5|'a'|'y'", "4|'a'|'x'", "0|?|'x'"]);
}

#[test]
fn a_weight_counts_as_repeated_rows() {
    let weighted = read("t.arff", format!("{HEADER}1,a,x,{{3}}\n2,a,x\n{{0 3,2 y}} {{2}}\n4,a,y\n"), "").unwrap();
    assert_eq!(tree(&weighted, &options("")), "n <= 2: x (4.0)\nn > 2: y (3.0)");
}

#[test]
fn dates_are_milliseconds_in_utc() {
    for (pattern, text) in [
        ("", "2024-02-29T12:30:00"),
        ("'dd MMM yy hh:mm a'", "'29 Feb 24 12:30 PM'"),
        ("\"yyyy-MM-dd'T'HH:mm:ss.SSSZ\"", "2024-02-29T14:30:00.000+0200"),
        ("yyyyMMddHHmm", "202402291230"),
    ] {
        let table = read(
            "t.arff",
            format!("@relation r\n@attribute d date {pattern}\n@attribute c {{x}}\n@data\n{text},x"),
            "",
        )
        .unwrap();
        assert_eq!(table.row(0), [1_709_209_800_000.0], "{pattern}");
    }
    assert_eq!(
        read("t.arff", "@relation r\n@attribute d date mm:ss\n@attribute c {x}\n@data\n02:05,x", "").unwrap().row(0),
        [125_000.0]
    );
    refused("t.arff", "@relation r\n@attribute d date yyyy-MM-dd\n@attribute c {x}\n@data\n2023-02-30,x", 5, &["date"]);
}

#[test]
fn strings_are_left_out_unless_asked_for() {
    let text =
        "@relation r\n@attribute s string\n@attribute n real [0,9]\n@attribute c {x}\n@data\n'b b',2,x\n{1 1}\n?,2,x";
    assert!(read("t.arff", text, "").unwrap().notes()[0].contains("`s`"));
    assert_eq!(
        cells(&read("t.arff", text, "nominal=all nominal=s").unwrap())[1..],
        ["'b b'|'2'|'x'", "'b b'|'1'|'x'", "?|'2'|'x'"]
    );
}

#[test]
fn faults_name_their_line() {
    for (row, word) in [
        ("1,a", "has 2 values"),
        ("1,a,x,x", "more values"),
        ("1,A,x", "did you mean `a`"),
        ("1,a,'x", "never closes"),
        ("one,a,x", "expected a number"),
        ("Infinity,a,x", "infinite"),
        ("1e999,a,x", "infinite"),
        ("1,a,x,{-1}", "negative"),
        ("{2 x,0 1}", "rise"),
        ("{3 x}", "rise"),
    ] {
        refused("t.arff", format!("{HEADER}1,a,x\r\n\r\n{row}\n2,a,y"), 8, &[word]);
    }
    refused("t.arff", "@relation r\n@attribute a numeric\n@attribute a {x}\n@data\n1,x", 3, &["two columns"]);
    refused("t.arff", "@relation r\n@attribute a {x,x}\n@data", 2, &["twice"]);
    refused("t.arff", "@relation r\n@attribute a {x}\n@attribute b numeric\n@data\nx,1", 3, &["numeric", "--target"]);
}

#[test]
fn the_first_fault_is_told_however_the_file_is_divided() {
    let text = format!("{HEADER}{}1,z,x\n{}oops", "1,a,x\n".repeat(30_000), "1,a,x\n".repeat(30_000));
    refused("t.arff", text, 30_006, &["`z`"]);
}

#[test]
fn bytes_that_do_not_decode_matter_only_outside_comments() {
    assert!(read("t.arff", [b"% caf\xe9\n", HEADER.as_bytes(), b"1,a,x % \xff"].concat(), "").is_ok());
    let latin = b"@relation r\n@attribute a {caf\xe9}\n@attribute c {x}\n@data\ncaf\xe9,x";
    refused("t.arff", latin, 2, &["--encoding"]);
    assert_eq!(cells(&read("t.arff", latin, "encoding=latin1").unwrap())[1], "'café'|'x'");
}

//! Columns that would be misread or would mislead, and `treegen columns`.

use crate::support::{cells, folder, read, refused, run_in};

/// Sixty rows whose first column is `v`, beside a plain feature and a class.
fn with_column(cell: impl Fn(usize) -> String) -> String {
    (0..60).fold("v,n,c\n".to_owned(), |text, row| {
        text + &format!("{},{},{}\n", cell(row), row % 3, ["up", "down"][row % 2])
    })
}

fn cycling(labels: &[&str]) -> String {
    with_column(|row| labels[row % labels.len()].to_owned())
}

fn categories(text: &str, flags: &str) -> Vec<String> {
    read("t.csv", text, flags).unwrap().schema().features()[0].categories().unwrap_or_default().to_vec()
}

fn names(text: impl AsRef<[u8]>, flags: &str) -> String {
    cells(&read("t.csv", text, flags).unwrap()).remove(0)
}

#[test]
fn na_is_a_code_among_codes_unless_the_file_uses_it_for_missing() {
    let regions = cycling(&["EMEA", "NA", "APAC"]);
    assert_eq!(categories(&regions, ""), ["APAC", "EMEA", "NA"]);
    assert_eq!(categories(&regions, "na=NA"), ["APAC", "EMEA"]);
    assert_eq!(categories(&(regions + "EMEA,NA,up\n"), ""), ["APAC", "EMEA"]);
    assert_eq!(categories(&cycling(&["TRUE", "NA", "FALSE"]), ""), ["FALSE", "TRUE"]);
}

#[test]
fn codes_that_differ_only_in_zeros_stay_apart() {
    refused("t.csv", cycling(&["01.1", "7", "001.1"]), 4, &["`01.1`", "`001.1`", "--nominal", "--ignore"]);
    refused("t.csv", cycling(&["3.1", "3.9", "3.10"]), 4, &["`3.10`"]);
    assert_eq!(categories(&cycling(&["01.1", "001.1"]), "nominal=v").len(), 2);
    for numbers in [
        cycling(&["01", "02", "10"]),
        cycling(&["2", "2.0", "0.5", ".5"]),
        with_column(|row| format!("{}.5{}", row / 2, "0".repeat(row % 2))),
    ] {
        assert!(categories(&numbers, "").is_empty());
    }
}

#[test]
fn numbers_do_not_turn_into_categories() {
    refused("t.csv", cycling(&["$450K", "$56.7M", "$3B"]), 2, &["unit"]);
    refused("t.csv", with_column(|row| format!("{} {}", row % 20, ["kg", "g"][row % 2])), 2, &["unit"]);
    refused(
        "t.csv",
        with_column(|row| if row % 3 == 0 { row.to_string() } else { "FALSE".into() }),
        3,
        &["`FALSE`", "--na"],
    );
    assert_eq!(
        categories(&with_column(|row| format!("{}{}", row % 3 + 1, ["A", "B", "C", "D"][row % 4])), "").len(),
        12
    );
}

#[test]
fn class_codes_lose_their_exponents() {
    let table = read("t.csv", "a,c\n5,1.000000e+01\n3,0.000000e+00\n4,2.000000e+00\n", "").unwrap();
    assert_eq!(table.schema().labels(), ["0", "2", "10"]);
}

#[test]
fn a_class_must_repeat_and_be_whole() {
    let unique = with_column(|row| format!("name {}", row.max(5)));
    assert!(read("t.csv", &unique, "target=v").unwrap_err().message().contains("hardly ever repeats"));
    assert!(read("t.csv", &unique, "target=v nominal=v").is_ok());
    let cut = cycling(&["a", "b"]) + "a,1,do";
    refused("t.csv", &cut, 62, &["`do`", "`down`"]);
    assert_eq!(read("t.csv", cut + "\n", "").unwrap().schema().labels().len(), 3);
}

#[test]
fn text_that_hardly_repeats_is_left_out() {
    let tickets =
        with_column(|row| if row % 4 == 0 { format!("PC {}", row / 8) } else { (1000 + row % 50).to_string() });
    let names_in_two_cases = with_column(|row| format!("{}{}", ["name", "Name"][row % 2], row / 2));
    for text in [&tickets, &names_in_two_cases] {
        assert_eq!(names(text, ""), "n|c");
        assert!(read("t.csv", text, "").unwrap().notes()[0].contains("`--nominal` keeps it"));
    }
    assert_eq!(names(&tickets, "nominal=v"), "v|n|c");
}

#[test]
fn a_column_that_is_left_out_stops_nothing() {
    let latin: Vec<u8> =
        with_column(|row| format!("Jos~ {row}")).bytes().map(|byte| if byte == b'~' { 0xe9 } else { byte }).collect();
    assert_eq!(names(&latin, ""), "n|c");
    assert!(read("t.csv", &latin, "nominal=v").unwrap_err().to_string().contains("--encoding"));

    let twice = "a,a,b,c\n1,p,1,x\n2,q,1,y\n";
    assert_eq!([names(twice, "ignore=2"), names(twice, "ignore=a")], ["a|b|c", "b|c"]);
    let dir = folder(&[("t.csv", twice)]);
    assert_eq!(run_in(&dir, "predict t.csv t.csv --ignore 1 --algorithm id3").ok(), "c\nx\ny\n");

    let arff = "@relation r\n@attribute j {a,a}\n@attribute d date 'ww'\n@attribute n real\n@attribute c {x}\n@data\nz,z,1,x\n";
    assert_eq!(cells(&read("t.arff", arff, "ignore=j ignore=d").unwrap()), ["n|c", "1|'x'"]);
}

#[test]
fn rows_that_describe_the_columns_are_not_learned() {
    let words = (0..30)
        .map(|row| format!("{},{},{}\n", ["p", "q"][row % 2], ["r", "s", "t"][row % 3], ["x", "y"][row / 15]))
        .collect::<String>();
    let typed = format!("a,b,c\ndiscrete,discrete,discrete\n,,class\n{words}");
    refused("t.csv", &typed, 2, &["--skip-lines 2-3"]);
    assert!(read("t.csv", &typed, "header").is_err());
    assert_eq!(
        cells(&read("t.csv", &typed, "skip_lines=2-3").unwrap()),
        cells(&read("t.csv", format!("a,b,c\n{words}"), "").unwrap())
    );
    refused("t.csv", cycling(&["a", "b"]).replacen('\n', "\n,[mm],\n", 1), 2, &["--skip-lines 2`"]);
    // One rare label does not make a header.
    assert_eq!(read("t.csv", format!("a,b,c\nrare,r,x\n{words}"), "").unwrap().row_count(), 31);
}

#[test]
fn skipped_lines_keep_the_other_lines_numbers() {
    let text = "junk \"\r\na,c\r\n1,x\r\nmore junk\r\n2,y\r\n3\r\nend\r\n";
    assert_eq!(read("t.csv", text, "skip_lines=1,4").unwrap_err().line(), Some(6));
    assert_eq!(
        cells(&read("t.csv", text, "skip_lines=4 skip_lines=6- skip_lines=1").unwrap()),
        ["a|c", "1|'x'", "2|'y'"]
    );
    for wrong in ["0", "3-2", "x", "99"] {
        assert!(read("t.csv", text, &format!("skip_lines={wrong}")).unwrap_err().to_string().contains("--skip-lines"));
    }
}

#[test]
fn plain_rows_are_read_whatever_surrounds_them() {
    let rows = ["1.5,red|x,4,up", "2,blue|x,3,down", "7,red|x,3,up", "3,blue|x,4,down"];
    let expected = "1.5|'red|x'|4|'up'";
    for (name, ending) in [("t.csv", "\n"), ("t.arff", "\n"), ("t.txt", ";\n"), ("t.csv", ";;;\r\n")] {
        assert_eq!(cells(&read(name, rows.map(|row| row.to_owned() + ending).concat(), "").unwrap())[1], expected);
    }
    for (encoding, bytes) in [
        ("latin-1", &b"a,c\n1,\xe9\n"[..]),
        ("utf-8-sig", "\u{feff}a,c\n1,é\n".as_bytes()),
        ("UTF_8", "a,c\n1,é\n".as_bytes()),
    ] {
        assert_eq!(cells(&read("t.csv", bytes, &format!("encoding={encoding}")).unwrap())[1], "1|'é'");
    }
}

#[test]
fn keel_names_the_inputs_and_the_class() {
    let keel = "@relation r\n@attribute c {x,y}\n@attribute a real[0,9]\n@attribute b integer [0, 1]\n@inputs a\n@outputs c\n@data\nx,<null>,1\n";
    assert_eq!(cells(&read("t.dat", keel, "").unwrap()), ["a|c", "?|'x'"]);
}

#[test]
fn the_columns_command_tells_how_each_is_read() {
    let rows: String = (0..12)
        .map(|row| {
            format!(
                "{row},{},2024-01-{:02},{},{}.5\n",
                ["", "oak", "ash", "oak"][row % 4],
                row + 1,
                ["p", "q"][row % 2],
                row
            )
        })
        .collect();
    let dir = folder(&[("t.csv", &format!("id,wood,day,kind,price\n{rows}"))]);
    let lines = |flags| {
        run_in(&dir, &format!("columns t.csv {flags}"))
            .ok()
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        lines("--target kind")[3..],
        [
            "1 id left out number 0 0 to 11 it only numbers the rows; `--numeric` keeps it",
            "2 wood feature 2 categories 3 oak (6), ash (3)",
            "3 day feature date 0 2024-01-01 to 2024-01-12",
            "4 kind class 2 labels 0 p (6), q (6)",
            "5 price feature number 0 0.5 to 11.5",
        ]
    );
    assert!(lines("")[7].starts_with("5 price class number 0 0.5 to 11.5 it holds measurements"));
}

#[test]
fn a_last_column_of_measurements_is_described_without_an_error() {
    let rows: String = (0..40).map(|row| format!("{},{}.25\n", row % 3, row * 7)).collect();
    let dir = folder(&[("t.csv", &format!("rooms,price\n{rows}"))]);
    let outcome = run_in(&dir, "columns t.csv");
    assert_eq!(outcome.err, "");
    let text = outcome.ok();
    assert!(
        text.contains("0.25 to 273.25  it holds measurements; `--regression`") && !text.contains("error"),
        "{text}"
    );
}

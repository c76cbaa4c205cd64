//! A table reads the same however it was saved.

use std::io::Write;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::{cells, read};

const LABELS: &[&str] = &["red", "dark blue", "a,b", "x;y", "3\" bowl", "it's", "é温", "5more", "None"];
const TITLES: &[&str] =
    &["", "Kiln log\n", "Kiln log\nSpring firings of 2024\n\n", "# one, two; \"three\n#\n", "Report, final\n\n"];

#[derive(Debug, Clone)]
struct Dialect {
    delimiter: &'static str,
    line_end: &'static str,
    title: &'static str,
    missing: &'static str,
    encoding: &'static str,
    /// Decimal commas, padding, quotes everywhere, empty rows, an empty last column, an index, `sep=`, gzip.
    has: [bool; 8],
}

fn dialects() -> impl Strategy<Value = Dialect> {
    let delimiters = &[",", ";", "\t", "|", "  "][..];
    let markers = &["", "?", "NA", "N/A", "#N/A", "NaN", "null"][..];
    (
        select(delimiters),
        select(&["\n", "\r\n", "\r"][..]),
        select(TITLES),
        select(markers),
        select(&["utf-8", "bom", "utf-16le", "utf-16be"][..]),
        any::<[bool; 8]>(),
    )
        .prop_map(|(delimiter, line_end, title, missing, encoding, has)| Dialect {
            delimiter,
            line_end,
            title,
            missing,
            encoding,
            has,
        })
}

type Row = (Option<i32>, Option<usize>, i32, bool);

impl Dialect {
    fn write(&self, rows: &[Row]) -> Vec<u8> {
        let [decimal_comma, padded, all_quoted, empty_rows, empty_column, indexed, sep_line, zipped] = self.has;
        let is_spaced = self.delimiter == "  ";
        let missing = if is_spaced && self.missing.is_empty() { "?" } else { self.missing };
        let cell = |text: &str| {
            let needs_quotes = all_quoted
                || text.contains(&self.delimiter[..1])
                || text.contains('"')
                || (is_spaced && text.contains([',', ';']));
            let text = if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() };
            if padded { format!(" {text}  ") } else { text }
        };
        let line = |index: String, cells: [&str; 4]| {
            let index = (indexed && !is_spaced).then_some(index);
            let last = (empty_column && !is_spaced).then(String::new);
            index.into_iter().chain(cells.map(cell)).chain(last).collect::<Vec<_>>().join(self.delimiter) + "\n"
        };
        let mut text =
            if sep_line && !is_spaced { format!("sep={}\n", self.delimiter) } else { String::new() } + self.title;
        text += &line(String::new(), ["drift", "clay type", "hours", "result"]);
        for (index, &(drift, clay, hours, is_sound)) in rows.iter().enumerate() {
            let drift = drift.map_or(missing.to_owned(), |drift| {
                (f64::from(drift) / 4.0).to_string().replace('.', if decimal_comma { "," } else { "." })
            });
            text += &line(
                index.to_string(),
                [
                    &drift,
                    clay.map_or(missing, |clay| LABELS[clay]),
                    &hours.to_string(),
                    if is_sound { "sound" } else { "cracked" },
                ],
            );
            if empty_rows && index % 4 == 1 {
                text += &format!("\n{}\n", self.delimiter.repeat(3));
            }
        }
        let text = text.replace('\n', self.line_end);
        let wide = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        let bytes: Vec<u8> = match self.encoding {
            "bom" => format!("\u{feff}{text}").into(),
            "utf-16le" => wide().flat_map(u16::to_le_bytes).collect(),
            "utf-16be" => wide().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        };
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(&bytes).unwrap();
        if zipped { encoder.finish().unwrap() } else { bytes }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_dialect_reads_back(
        dialect in dialects(),
        rows in prop::collection::vec((prop::option::weighted(0.9, -400..400), prop::option::weighted(0.9, 0..LABELS.len()), 0..5, any::<bool>()), 14..40),
    ) {
        let line = |&(drift, clay, hours, is_sound): &Row| {
            let drift = drift.map_or("?".to_owned(), |drift| (f64::from(drift) / 4.0).to_string());
            let clay = clay.map_or("?".to_owned(), |clay| format!("'{}'", LABELS[clay]));
            format!("{drift}|{clay}|{hours}|'{}'", if is_sound { "sound" } else { "cracked" })
        };
        let expected: Vec<_> = ["drift|clay type|hours|result".to_owned()].into_iter().chain(rows.iter().map(line)).collect();
        prop_assert_eq!(read("t.csv", dialect.write(&rows), "").map(|table| cells(&table)).map_err(|error| error.to_string()), Ok(expected));
    }
}

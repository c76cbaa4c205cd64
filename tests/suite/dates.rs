//! Dates in a declared or a given format.

use crate::support::read;

fn declared(pattern: &str, text: &str) -> treegen::Result<f64> {
    let arff = format!("@relation r\n@attribute d date \"{pattern}\"\n@attribute c {{x}}\n@data\n\"{text}\",x\n");
    read("t.arff", arff, "").map(|table| table.row(0)[0])
}

fn given(format: &str, text: &str) -> treegen::Result<f64> {
    let options = treegen::Options::new().date_format(format!("d={format}")).header(true);
    treegen::Table::parse("t.csv", format!("d,c\n\"{text}\",x\n").as_bytes(), &options).map(|table| table.row(0)[0])
}

fn millis(iso: &str) -> f64 {
    given("%Y-%m-%d", iso).unwrap()
}

/// What Weka 3.9.6 reads, in UTC.
const WEKA: &[(&str, &str, &str)] = &[
    ("dd/MM/yy", "01/02/1987", "1987-02-01"),
    ("dd/MM/yy", "01/02/55", "1955-02-01"),
    ("M/d/y", "2/1/15", "2015-02-01"),
    ("yyyy-MM-dd hh:mm", "2020-03-04 12:30", "2020-03-04 00:30"),
    ("yyyy-MM-dd hh:mm a", "2020-03-04 12:30 pm", "2020-03-04 12:30"),
    ("yyyy-MM-dd kk:mm", "2020-03-04 24:30", "2020-03-04 00:30"),
    ("yyyy-MM-dd KK:mm a", "2020-03-04 00:30 PM", "2020-03-04 12:30"),
    ("yyyy-MM-dd HH:mm z", "2020-01-04 10:00 PST", "2020-01-04 18:00"),
    ("yyyy-MM-dd HH:mm z", "2020-07-04 10:00 CEST", "2020-07-04 08:00"),
    ("yyyy-MM-dd HH:mm z", "2020-01-04 10:00 GMT+05:30", "2020-01-04 04:30"),
    ("yyyy-MM-dd Z", "2020-01-04 -0300", "2020-01-04 03:00"),
    ("yyyy-MM-dd'T'HH:mmXXX", "2020-01-04T10:00+02:00", "2020-01-04 08:00"),
    ("EEE MMM dd HH:mm:ss zzz yyyy", "Sat Jan 04 10:00:00 EST 2020", "2020-01-04 15:00"),
    ("dd MMM yyyy", "01 february 1994", "1994-02-01"),
    ("dd MMMM yyyy", "1 Feb 1994", "1994-02-01"),
    ("yyyy-DDD", "2020-060", "2020-02-29"),
    ("yyMMdd", "940201", "1994-02-01"),
    ("yyyy-MM-dd", "2020-01-04 00:00:00", "2020-01-04"),
];

#[test]
fn an_arff_date_has_wekas_value() {
    for (pattern, text, iso) in WEKA {
        assert_eq!(declared(pattern, text).unwrap(), millis(iso), "{text} under {pattern}");
    }
}

#[test]
fn an_arff_date_drops_nothing() {
    for (pattern, text) in [
        ("yyyy-MM-dd", "2020-01-04 10:30"),
        ("yyyy-MM-dd HH:mm", "2020-01-04 10:30+02:00"),
        ("yyyy-MM-dd HH:mm z", "2020-01-04 10:30 IST"),
        ("dd/MM/yyyy", "01/02/15"),
        ("EEE yyyy-MM-dd", "Mon 2020-01-04"),
        ("YYYY-'W'ww-u", "2020-W05-2"),
    ] {
        assert!(declared(pattern, text).is_err(), "{text} under {pattern}");
    }
}

#[test]
fn a_given_format_reads_every_part() {
    for (format, text, iso) in [
        ("%G-W%V-%u", "2020-W01-1", "2019-12-30"),
        ("%G-W%V", "2020-W02", "2020-01-06"),
        ("%Y-%U", "2023-02", "2023-01-08"),
        ("%Y-%j", "2020-060", "2020-02-29"),
        ("yyyy-DDD", "2020-060", "2020-02-29"),
        ("DD/MM/YY", "01/02/1987", "1987-02-01"),
        ("%d/%m/%Y %H:%M %Z", "04/01/2020 10:00 PST", "2020-01-04 18:00"),
        ("%d/%m/%Y %z", "04/01/2020 +0200", "2020-01-03 22:00"),
        ("%d/%m/%Y", "04/01/2020 10:00 -03:00", "2020-01-04 13:00"),
    ] {
        assert_eq!(given(format, text).unwrap(), millis(iso), "{text} under {format}");
    }
    for (format, text) in
        [("%d/%m/%y", "01/02/1987"), ("%d/%m/%Y", "01/02/15"), ("%Y-%m-%d %H:%M", "2020-01-04 10:00 XYZ")]
    {
        assert!(given(format, text).is_err(), "{text} under {format}");
    }
}

#[test]
fn a_format_that_is_invalid_or_fits_nothing_is_an_error() {
    let table = "d,n,c\n2020-01-04,1,x\n2020-01-05,2,y\n";
    for format in ["%d/%m/%K", "%a", "%Y%", "dd/MM/qq", "--"] {
        assert_eq!(
            read("t.csv", table, &format!("date_format={format}")).unwrap_err().kind(),
            treegen::ErrorKind::Usage
        );
    }
    assert!(read("t.csv", table, "date_format=%d/%m/%Y").unwrap_err().message().contains("no column holds dates"));
}

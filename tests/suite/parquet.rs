//! Parquet files. `python/tests` has those that pandas and Polars write.

use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::*;
use parquet::arrow::ArrowWriter;

use crate::support::{cells, command, finish, folder, read, run_in};

pub fn parquet(columns: Vec<(&str, ArrayRef)>) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

fn doors() -> Vec<(&'static str, ArrayRef)> {
    let prices = Decimal128Array::from(vec![Some(1010), None, Some(-5), Some(0), Some(1), Some(2)]);
    let woods = [Some("pine"), Some("oak"), None, Some("oak"), Some("oak"), Some("pine")];
    vec![
        ("id", Arc::new(Int64Array::from_iter_values((0..6).map(|row| (1 << 60) + row * 7)))),
        ("row", Arc::new(UInt8Array::from_iter_values(1..=6))),
        ("width", Arc::new(Float32Array::from(vec![Some(0.5), None, Some(f32::NAN), Some(1.5), Some(2.0), Some(2.5)]))),
        ("price", Arc::new(prices.with_precision_and_scale(6, 2).unwrap())),
        ("wood", Arc::new(DictionaryArray::<Int32Type>::from_iter(woods))),
        ("glazed", Arc::new(BooleanArray::from(vec![Some(true), Some(false), None, Some(true), None, None]))),
        ("made", Arc::new(Date32Array::from(vec![0, 1, 2, 4, 8, 9]))),
        ("sold", Arc::new(TimestampNanosecondArray::from(vec![1_500_000; 6]).with_timezone("+09:00"))),
        ("fits", Arc::new(Int32Array::from(vec![0, 0, 0, 1, 1, 1]))),
    ]
}

const DOORS: &str = "row,width,price,wood,glazed,made,sold,fits
1,0.5,10.10,pine,True,1970-01-01,1970-01-01T00:00:00.001,0
2,,,oak,False,1970-01-02,1970-01-01T00:00:00.001,0
3,,-0.05,,,1970-01-03,1970-01-01T00:00:00.001,0
4,1.5,0,oak,True,1970-01-05,1970-01-01T00:00:00.001,1
5,2,0.01,oak,,1970-01-09,1970-01-01T00:00:00.001,1
6,2.5,0.02,pine,,1970-01-10,1970-01-01T00:00:00.001,1
";

#[test]
fn it_gives_the_table_that_the_csv_does() {
    let table = read("doors.parquet", parquet(doors()), "ignore=id").unwrap();
    let expected = read("doors.csv", DOORS, "").unwrap();
    assert_eq!(cells(&table), cells(&expected));
    assert!(table.notes() == expected.notes() && table.notes()[0].contains("only numbers the rows"));
}

#[test]
fn it_serves_as_rows_and_keeps_the_digits_of_an_id() {
    let dir = folder(&[("doors.csv", DOORS)]);
    std::fs::write(dir.path().join("doors.parquet"), parquet(doors())).unwrap();
    let predicted = run_in(&dir, "predict doors.csv doors.parquet --keep id").ok();
    assert!(predicted.starts_with("id,fits\n1152921504606846976,0\n1152921504606846983,0\n"), "{predicted}");
    assert_eq!(finish(command(&dir, "predict doors.csv - --keep id").write_stdin(parquet(doors()))).ok(), predicted);
    let kept = run_in(&dir, "predict doors.csv doors.parquet --keep sold --keep price").ok();
    assert!(kept.starts_with("sold,price,fits\n1970-01-01 00:00:00.0015Z,10.10,0\n"), "{kept}");
    let scores =
        |test: &str| run_in(&dir, &format!("eval doors.csv --test {test} --format json")).ok().replace(test, "");
    assert_eq!(scores("doors.parquet"), scores("doors.csv"));
}

#[test]
fn a_column_of_lists_is_refused_only_where_it_is_used() {
    let mut columns = doors();
    columns[0] = ("keys", Arc::new(ListArray::from_iter_primitive::<Int32Type, _, _>(vec![Some([Some(1)]); 6])));
    let dir = folder(&[]);
    std::fs::write(dir.path().join("t.parquet"), parquet(columns)).unwrap();
    run_in(&dir, "t.parquet").fails(1, &["column `keys` has the type List", "--ignore"]);
    run_in(&dir, "predict t.parquet t.parquet --ignore keys").ok();
    run_in(&dir, "predict t.parquet t.parquet --ignore keys --keep keys").fails(1, &["column `keys` has the type"]);
    run_in(&dir, "t.parquet --skip-lines 2").fails(2, &["does not apply to a Parquet file"]);
}

#[test]
fn a_wrong_value_is_found_by_its_row() {
    let dir = folder(&[("t.csv", "x,y\n1,a\n2,a\n7,b\n9,b\n")]);
    let texts = (0..70_000).map(|row| if row == 69_000 { "many" } else { "1.5" });
    std::fs::write(dir.path().join("r.parquet"), parquet(vec![("x", Arc::new(StringArray::from_iter_values(texts)))]))
        .unwrap();
    run_in(&dir, "predict t.csv r.parquet -o out.csv").fails(1, &["`many` (row 69001,", "r.parquet"]);
    assert!(!dir.path().join("out.csv").exists());
}

#[test]
fn a_damaged_file_is_an_error() {
    let whole = parquet(doors());
    let error = read("t.parquet", &whole[..whole.len() / 2], "").unwrap_err();
    assert!(error.message().contains("cannot read this Parquet file"), "{error}");
    let mut random = fastrand::Rng::with_seed(1);
    let damaged = |_| {
        let mut bytes = whole.clone();
        bytes[random.usize(5..whole.len())] = random.u8(..);
        read("t.parquet", bytes, "").is_err()
    };
    assert!((0..300).map(damaged).filter(|&is_refused| is_refused).count() > 30);
}

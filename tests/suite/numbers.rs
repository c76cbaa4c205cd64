//! Number types, and the rule for missing values.

use codegen_tests::tables::example;
use treegen::Model;

use crate::support::{folder, options, read, run_in};

#[test]
fn rows_are_rounded_as_the_code_rounds_them() {
    let model = Model::fit(&example("iris.arff"), &options("number=i16")).unwrap();
    let label = |width| model.predict(&[0.0, 0.0, 1.0, width]).label;
    assert_eq!([0.6, 0.649, 0.65, 1e9, -1e9].map(label), [0, 0, 1, 2, 0]);
}

#[test]
fn a_column_that_cannot_fit_names_the_type_that_would_do() {
    let table = read("t.csv", "mass,c\n70000.1,x\n70000.1,x\n70000.2,y\n70000.2,y\n", "").unwrap();
    let error = Model::fit(&table, &options("number=i16")).unwrap_err().to_string();
    assert!(error.contains("`mass`") && error.contains("--number i32"), "{error}");
    assert!(Model::fit(&table, &options("number=i16 scale=mass=1")).is_err());
    assert_eq!(Model::fit(&table, &options("number=i16 scale=mass=0.1")).unwrap().leaf_count(), 1);
    assert_eq!(Model::fit(&table, &options("number=i32")).unwrap().leaf_count(), 2);

    let coarse = read("t.csv", "mass,c\n70000.1,x\n70000.2,x\n90000.1,y\n90000.2,y\n", "").unwrap();
    assert_eq!(Model::fit(&coarse, &options("number=i16")).unwrap().leaf_count(), 2);
}

#[test]
fn an_automatic_unit_has_room_for_ten_times_the_largest_value() {
    let table = |cool| read("t.csv", format!("heat,c\n19.001,x\n{cool},x\n21.004,y\n22.999,y\n"), "").unwrap();
    let model = Model::fit(&table("20.5"), &options("number=i16")).unwrap();
    let source = model.emit(&options("")).unwrap();
    assert!(source.contains("pub heat_x100: i16") && source.contains("holds -327.67 to 327.67"), "{source}");
    let error = Model::fit(&table("21.003"), &options("number=i16")).unwrap_err().to_string();
    assert!(error.contains("--number i32") && error.contains("--scale"), "{error}");
    assert_eq!(Model::fit(&table("21.003"), &options("number=i16 scale=heat=1000")).unwrap().leaf_count(), 2);
}

#[test]
fn heaviest_says_how_many_rows_it_changes() {
    let table = "a,c\n".to_owned() + &"p,x\n".repeat(4) + &"p,y\n".repeat(2) + &"q,y\n".repeat(5) + "?,y\n";
    let dir = folder(&[("t.csv", &table), ("rows.csv", "a\n?\n")]);
    run_in(&dir, "train t.csv -o model.json").ok();
    for input in ["t.csv", "model.json"] {
        assert!(
            run_in(&dir, &format!("{input} --missing heaviest"))
                .err
                .contains("changes the label of 1 of 12 training rows")
        );
        assert_eq!(run_in(&dir, &format!("predict {input} rows.csv")).ok(), "c\ny\n");
        assert_eq!(run_in(&dir, &format!("predict {input} rows.csv --missing heaviest")).ok(), "c\nx\n");
    }
}

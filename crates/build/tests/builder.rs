//! The build helper's files.

use std::fs;
use std::time::SystemTime;

use treegen_build::{Builder, Lang};

const TABLE: &str = "n,c\n1,x\n1,x\n5,y\n5,y\n";

#[test]
fn a_file_is_written_only_when_its_text_changes() {
    let dir = tempfile::tempdir().unwrap();
    let table = dir.path().join("t.csv");
    let code = dir.path().join("t.rs");
    let is_rewritten = |text: &str| {
        fs::write(&table, text).unwrap();
        if let Ok(file) = fs::File::options().write(true).open(&code) {
            file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        Builder::new(&table).out_dir(dir.path()).compile().unwrap();
        code.metadata().unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH
    };
    assert_eq!([TABLE, &TABLE.replace(',', ";"), &TABLE.replace('1', "2")].map(is_rewritten), [true, false, true]);
}

#[test]
fn c_comes_as_a_header_or_as_a_pair() {
    let dir = tempfile::tempdir().unwrap();
    let iris = Builder::new("../../examples/iris.arff").out_dir(dir.path());
    iris.clone().lang(Lang::C).compile().unwrap();
    iris.output("rule.c").compile().unwrap();
    for (file, text) in [
        ("iris.h", "static inline iris_label iris_classify"),
        ("rule.c", "#include \"rule.h\""),
        ("rule.h", "rule_classify"),
    ] {
        assert!(fs::read_to_string(dir.path().join(file)).unwrap().contains(text));
    }
}

#[test]
fn errors_are_readable_as_a_build_script_prints_them() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("bad.csv"), "n,c\n1,x\n2\n").unwrap();
    let error = |builder: Builder| format!("{:?}", builder.out_dir(dir.path()).compile().unwrap_err());
    assert!(error(Builder::new(dir.path().join("bad.csv"))).contains("bad.csv:3"));
    assert!(error(Builder::new("absent.csv")).contains(&format!("{}/absent.csv", env!("CARGO_MANIFEST_DIR"))));
    assert!(
        error(Builder::new("../../examples/iris.arff").table("../../examples/ball.arff").name("one"))
            .contains("would both be written")
    );
}

//! The example programs in C and Java. Those in Rust are members of the workspace, with tests of their own.

use codegen_tests::tools;

fn make(example: &str, table: &str) -> String {
    let dir = tools::folder(&[]);
    for entry in std::fs::read_dir(format!("examples/{example}")).unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), dir.path().join(entry.file_name())).unwrap();
    }
    std::fs::copy(format!("examples/{table}"), dir.path().join(table)).unwrap();
    let mut make = std::process::Command::new("make");
    let output = make
        .args(["-s", "-B", &format!("TABLE={table}")])
        .env("TREEGEN", env!("CARGO_BIN_EXE_treegen"))
        .current_dir(&dir)
        .output()
        .unwrap();
    [output.stderr, output.stdout].map(|bytes| String::from_utf8(bytes).unwrap()).concat()
}

#[test]
fn the_c_program() {
    if tools::has("make") && tools::has("cc") {
        assert_eq!(make("c", "iris.arff"), "Iris-versicolor (98%)\n");
    }
}

#[test]
fn the_java_program() {
    if tools::has("make") && tools::has("javac") {
        assert!(make("java", "ball.arff").ends_with("Bounces: No\nLabel index: 0.0\n"));
    }
}

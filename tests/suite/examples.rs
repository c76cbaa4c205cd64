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

/// Each command of the walk-through runs, and prints what the page shows below it.
#[test]
fn the_walk_through() {
    let dir = tools::folder(&[]);
    let page = include_str!("../../docs/walk-through.md");
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut said = String::new();
    for block in page.split("```").skip(1).step_by(2) {
        for line in block.lines().skip(1).filter(|line| *line != "…") {
            if block.starts_with("text") {
                assert!(squeezed(&said).contains(&squeezed(line)), "no `{line}` in:\n{said}");
            } else if let Some(command) = line.strip_prefix("treegen ") {
                let outcome = crate::support::run_in(&dir, command);
                said = outcome.err.clone() + &outcome.ok();
            }
        }
    }
    assert!(dir.path().join("pump.c").exists());
}

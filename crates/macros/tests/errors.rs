//! The macro's compile errors. `TRYBUILD=overwrite cargo test -p treegen-macros` refreshes them.

#[test]
fn errors_point_at_the_argument() {
    // trybuild compiles each case as a package in a folder of its own, where the paths start.
    let project = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("tests/trybuild/treegen-macros");
    std::fs::create_dir_all(&project).unwrap();
    for table in ["ragged.csv", "indexed.csv"] {
        std::fs::copy(format!("tests/tables/{table}"), project.join(table)).unwrap();
    }
    // It also builds treegen anew, and optimising that would take longer than these cases run.
    std::fs::create_dir_all(project.join(".cargo")).unwrap();
    std::fs::write(project.join(".cargo/config.toml"), "profile.dev.package.treegen-c45.opt-level = 0\n").unwrap();
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/errors/*.rs");
    cases.pass("tests/passing/*.rs");
}

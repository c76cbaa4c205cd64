//! Users' text stays text, and every name becomes an identifier of its own.

use codegen_tests::tables::{AWKWARD, Shape};
use codegen_tests::{check, options, strict, tools};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use treegen::{Lang, Model};

#[test]
fn awkward_names_as_features_labels_and_classes() {
    let reversed: Vec<_> = AWKWARD.iter().rev().skip(AWKWARD.len() % 2).copied().collect();
    // Reversed, each name that held numbers holds labels.
    for (names, flags) in [(AWKWARD, "algorithm=random"), (&reversed[..], "algorithm=cart prune=none number=i32")] {
        check(
            &Shape {
                rows: 200,
                names,
                labels: &AWKWARD[14..40],
                classes: AWKWARD,
                missing: 0.0,
                noise: 0.9,
                is_weighted: false,
            }
            .table(1),
            flags,
        );
    }
}

#[test]
fn the_awkward_names_that_sql_can_tell_apart() {
    let mut seen = std::collections::HashSet::from([String::new()]);
    let names: Vec<_> = AWKWARD.iter().copied().filter(|name| seen.insert(name.to_ascii_lowercase())).collect();
    let shape = Shape { rows: 200, names: &names, labels: AWKWARD, classes: AWKWARD, noise: 0.9, ..Shape::default() };
    check(&shape.table(5), "algorithm=random missing=heaviest");
}

#[test]
fn the_output_passes_each_languages_other_tools() {
    let table =
        Shape { names: AWKWARD, labels: &AWKWARD[40..], classes: AWKWARD, missing: 0.0, ..Shape::default() }.table(2);
    let model = Model::fit(&table, &options("algorithm=random")).unwrap();
    let [rust, c, java] = [Lang::Rust, Lang::C, Lang::Java]
        .map(|lang| model.emit(&options("batch self_test=5").lang(lang).name("Rule")).unwrap());
    assert!(c.is_ascii() && java.is_ascii());
    let library = "//! A crate.\n#![no_std]\n#![forbid(unsafe_code)]\n#![forbid(missing_docs)]\n#![deny(unreachable_pub)]\n/// Public.\npub mod \
                   rule;\nmod unused {\n    include!(\"rule.rs\");\n}\n";
    let folder = tools::folder(&[("rule.rs", &rust), ("lib.rs", library), ("Rule.java", &java)]);
    let commands = [
        "rustfmt --check --edition 2024 rule.rs",
        "clippy-driver --edition 2024 -D warnings -W clippy::pedantic --crate-type lib --emit metadata lib.rs",
        "rustc --edition 2018 -D warnings --crate-type lib --emit metadata lib.rs",
        "rustdoc --edition 2024 -D warnings lib.rs",
        "javac -Xdoclint:all,-missing -Werror Rule.java",
    ];
    commands
        .iter()
        .filter(|command| tools::has(command.split(' ').next().unwrap()))
        .for_each(|command| drop(tools::run(folder.path(), command)));
    assert!(tools::run(folder.path(), "rustdoc --edition 2024 --test lib.rs").contains("running 0 tests"));
}

#[test]
fn c_names_avoid_the_macros_of_common_headers() {
    let table = Shape { names: &["rad1", "least8", "s_addr"], labels: &["max", "min"], ..Shape::default() }.table(4);
    let source = Model::fit(&table, &options("")).unwrap().emit(&options("lang=c name=int")).unwrap();
    let main = "#include <stdint.h>\n#define rad1 0x0420\n#define s_addr S_un.S_addr\n#include \"rule.h\"\n";
    if tools::has("cc") {
        tools::run(tools::folder(&[("rule.h", &source), ("main.c", main)]).path(), "cc -Werror -c main.c");
    }
}

#[test]
fn awkward_unit_names() {
    let table = Shape::default().table(3);
    let model = Model::fit(&table, &options("")).unwrap();
    for name in ["Label", "2 fast", "wood", "int"] {
        for (lang, verifier) in [Lang::C, Lang::Java].into_iter().filter_map(|lang| Some((lang, strict(lang)?))) {
            let options = options(if lang == Lang::Java { "package=com.example" } else { "" }).name(name);
            verifier.verify(&model, &options, &[]).unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    }
}

fn texts(sizes: std::ops::Range<usize>) -> impl Strategy<Value = Vec<String>> {
    let text = prop_oneof![prop::sample::select(AWKWARD).prop_map(str::to_owned), "[ -~]{0,6}", "\\PC{1,4}"];
    prop::collection::btree_set(text, sizes).prop_map(Vec::from_iter).prop_shuffle()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 8, ..Default::default() })]

    #[test]
    fn random_tables_with_random_names(
        names in texts(1..9), labels in texts(2..9), classes in texts(2..6), seed: u64, is_weighted: bool,
        learner in prop::sample::select(&["", "unpruned", "binary", "algorithm=cart", "algorithm=id3 number=f32"][..]),
        output in prop::sample::select(&["", "layout=table", "missing=heaviest batch"][..]),
    ) {
        let [names, labels, classes] = [&names, &labels, &classes].map(|texts| texts.iter().map(String::as_str).collect::<Vec<_>>());
        let shape = Shape { rows: 120, names: &names, labels: &labels, classes: &classes, is_weighted, ..Shape::default() };
        check(&shape.table(seed), &format!("{learner} {output}"));
    }
}

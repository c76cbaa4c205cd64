//! `--like`, and what `--check` says about the interface.

use crate::support::{folder, run_in};

const OLD: &str = "width,wood,grade\n0.5,oak,low\n0.6,pine,low\n0.7,oak,low\n1.5,pine,top\n1.6,oak,top\n1.7,pine,top\n";
const NEW: &str = "Grade;site;wood;Width\nlow;a;oak;0,55\nlow;b;ash;0,65\nbest;a;oak;9,25\nbest;b;oak;9,5\ntop;a;pine;1,55\ntop;b;ash;1,75\n";

fn project(flags: &str) -> tempfile::TempDir {
    let dir =
        folder(&[("old.csv", OLD), ("new.csv", NEW), ("narrow.csv", "width,grade\n1,low\n1,low\n2,top\n2,top\n")]);
    run_in(&dir, &format!("train old.csv -o model.json {flags}")).ok();
    dir
}

#[test]
fn columns_labels_and_units_keep_their_places() {
    let dir = project("--number i16");
    let made = run_in(&dir, "new.csv --like model.json --lang python");
    assert!(made.err.contains("left out `site`") && made.err.contains("numbered last: `best`"), "{}", made.err);
    assert!(made.out.contains("    LOW = \"low\"\n    TOP = \"top\"\n    BEST = \"best\"\n"));
    assert!(made.out.contains("    OAK = \"oak\"\n    PINE = \"pine\"\n    ASH = \"ash\"\n"));
    assert!(run_in(&dir, "new.csv --like model.json").ok().contains("pub width_x10: i16,\n        /// `wood`"));
    run_in(&dir, "train new.csv --like model.json --target grade --number i16 -o model.json").ok();
    assert_eq!(run_in(&dir, "predict model.json new.csv").ok(), "grade\nlow\nlow\nbest\nbest\ntop\ntop\n");
}

#[test]
fn learning_options_that_are_not_given_again_are_named() {
    let dir = folder(&[]);
    run_in(&dir, "train examples/iris.arff --number i16 --missing heaviest --max-leaves 4 -U -o old.json").ok();
    let said = run_in(&dir, "train examples/iris.arff --like old.json -U -o new.json").err;
    assert!(said.contains("trained with `--max-leaves 4`, `--missing heaviest`; give"), "{said}");
    let again = "train examples/iris.arff --like old.json -U --max-leaves 3 --missing heaviest -o new.json";
    let said = run_in(&dir, again).err;
    assert!(!said.contains("trained with"), "{said}");
}

#[test]
fn what_contradicts_the_earlier_model_is_refused() {
    let dir = project("");
    for (flags, words) in
        [("--target wood", "the class is `grade`"), ("--nominal width", "type of `Width`"), ("--number f32", "`f64`")]
    {
        run_in(&dir, &format!("new.csv --like model.json {flags}")).fails(2, &["--like", words]);
    }
    run_in(&dir, "new.csv --like old.csv").fails(2, &["takes a model"]);
    run_in(&dir, "eval new.csv --cv 2 --like model.json -o model.json").fails(1, &["is an input"]);
    run_in(&dir, "narrow.csv --like model.json").fails(1, &["`wood`", "`--ignore`"]);
    assert!(run_in(&dir, "narrow.csv --like model.json --ignore wood").ok().contains("pub wood: Option<Wood>"));
}

#[test]
fn check_says_what_changed_in_every_language() {
    let dir = project("");
    for file in ["Rule.rs", "Rule.c", "Rule.java", "Rule.py", "Rule.js", "Rule.go", "Rule.sql"] {
        run_in(&dir, &format!("old.csv -o {file}")).ok();
        let said = |line: &str| run_in(&dir, &format!("{line} -o {file} --check")).err.to_lowercase();
        let unpinned = said("new.csv --target grade");
        let has = |text: &str, change: &str, name: &str| {
            text.lines().any(|line| line.contains(change) && line.contains(name))
        };
        // The new table spells this column in another case, and callers may pass it by name.
        assert!(has(&unpinned, "gains", "site") && has(&unpinned, "loses", "width"), "{file}: {unpinned}");
        assert!(has(&unpinned, "another position", "low"), "{file}: {unpinned}");
        let pinned = said("new.csv --like model.json");
        assert!(has(&pinned, "gains", "best") && has(&pinned, "gains", "ash"), "{file}: {pinned}");
        assert!(!pinned.contains("another") && !pinned.contains("loses"), "{file}: {pinned}");
        assert!(said("old.csv --midpoints").contains("features and labels are the same"), "{file}");
    }
    run_in(&dir, "train old.csv --number f32 -o model.json --check").fails(1, &["numbers are `f32`, and were `f64`"]);
}

/// What `--check` says of the code for `old`, against a table `new`.
fn changes(old: &str, new: &str, flags: &str) -> String {
    let dir = folder(&[("old.arff", old), ("new.arff", new)]);
    run_in(&dir, &format!("old.arff -o rule.rs {flags}")).ok();
    let checked = run_in(&dir, &format!("new.arff -o rule.rs --check {flags}"));
    assert_eq!(checked.status, 1);
    checked.err
}

fn arff(attributes: &[String], row: &str) -> String {
    let attributes: String = attributes.iter().map(|attribute| format!("@attribute {attribute}\n")).collect();
    format!("@relation r\n{attributes}@attribute c {{x,y}}\n@data\n{row}\n")
}

#[test]
fn check_reads_awkward_names_and_units() {
    let table = |last: &str, width: &str| {
        let attributes = [format!("'a, {{b}} -> */' {{'->','...','',{last}}}"), "width numeric".to_owned()];
        arff(&attributes, &format!("'->',{width},x"))
    };
    let said = changes(&table("oak", "1.5"), &table("ash", "1.25"), "--number i16");
    assert!(said.contains("loses `oak`") && said.contains("gains `ash`"), "{said}");
    assert!(said.contains("`width` has another unit") && !said.contains("position"), "{said}");
}

#[test]
fn check_notices_a_change_that_the_header_has_no_room_for() {
    let table = |last: &str| {
        let mut attributes: Vec<_> = (0..400).map(|number| format!("column_{number} numeric")).collect();
        attributes.push(format!("{last} numeric"));
        arff(&attributes, "{0 1}")
    };
    assert!(changes(&table("width"), &table("height"), "").contains("where the header does not spell it out"));
    assert!(changes(&table("width"), &table("width"), "").contains("features and labels are the same"));
}

#[test]
fn check_names_a_long_list_of_categories_that_changed_beside_another_change() {
    let table = |state: &str, other: &str| {
        let states: Vec<_> = (0..50).map(|number| format!("s{number}")).collect();
        arff(&[format!("state {{{},{state}}}", states.join(",")), format!("{other} numeric")], "s0,1,x")
    };
    let said = changes(&table("old", "width"), &table("new", "height"), "");
    assert!(said.contains("gains `height`") && said.contains("`state` has other categories"), "{said}");
    let said = changes(&table("old", "width"), &table("old", "height"), "");
    assert!(!said.contains("`state`"), "{said}");
}

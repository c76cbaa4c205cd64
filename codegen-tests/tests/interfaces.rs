//! What callers see beyond `classify`: Weka's call, the C pair of files, and the checks themselves.

use codegen_tests::tables::{Shape, arff, example};
use codegen_tests::{STRICT_C, options, tools, verifiers};
use treegen::{Lang, Model, OutputFile};

fn java_answers(model: &Model, flags: &str, rows: &[impl std::fmt::Display]) -> Option<String> {
    let calls: String =
        rows.iter().map(|row| format!("System.out.print(Rule.classify(new Object[] {{{row}}}) + \" \");")).collect();
    let main = format!("class Main {{ public static void main(String[] a) {{ {calls} }} }}");
    let source = model.emit(&options(&format!("lang=java name=Rule {flags}"))).unwrap();
    let folder = tools::folder(&[("Rule.java", &source), ("Main.java", &main)]);
    tools::has("javac").then(|| {
        tools::run(folder.path(), "javac Rule.java Main.java");
        tools::run(folder.path(), "java -cp . Main")
    })
}

#[test]
fn wekas_call_takes_a_slot_per_column() {
    let table = treegen::Table::read("../examples/weather.arff", &options("ignore=temperature")).unwrap();
    let rows = [
        r#""sunny", "never read", 70, "nor this""#,
        r#""sunny", null, 90.5f, null, "no""#,
        r#""rainy", null, null, "maybe""#,
        r#"null, null, 70L, "FALSE""#,
        r#"null, null, 70L, "maybe""#,
        r#""Sunny", null, 70, "TRUE""#,
    ];
    let answers = java_answers(&Model::fit(&table, &options("")).unwrap(), "", &rows);
    assert!(answers.as_deref().is_none_or(|answers| answers == "0.0 1.0 NaN 0.0 NaN NaN "), "{answers:?}");
}

#[test]
fn wekas_call_gives_the_same_answers_in_either_layout() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut cell = |column: usize| match (random.u8(..12), column % 2) {
        (0, _) => "null".to_owned(),
        (1, 0) => "Double.NaN".to_owned(),
        (1, _) => "\"undeclared\"".to_owned(),
        (2, 0) => random.i32(-10..10).to_string(),
        (_, 0) => format!("{:?}", f64::from(random.i32(-1000..1000)) / 100.0),
        _ => format!("\"{}\"", random.char('a'..='f')),
    };
    let rows: Vec<_> = (0..400).map(|_| (0..5).map(&mut cell).collect::<Vec<_>>().join(", ")).collect();
    for flags in ["prune=none", "algorithm=cart prune=none missing=heaviest number=f32"] {
        let model = Model::fit(&Shape { rows: 1000, ..Shape::default() }.table(1), &options(flags)).unwrap();
        let [nested, walked] = ["layout=if", "layout=table"].map(|layout| java_answers(&model, layout, &rows));
        assert_eq!(nested, walked, "{flags}");
        assert!(nested.is_none_or(|answers| ["NaN", "0.0", "2.0"].iter().all(|answer| answers.contains(answer))));
    }
}

#[test]
fn a_c_file_and_its_header_link_with_c_plus_plus_and_no_library() {
    let model = Model::fit(&example("weather.arff"), &options("")).unwrap();
    let main = "#include \"rule.h\"\nint main() {\n rule_features x = RULE_FEATURES_MISSING;\nreturn \
                !rule_outlook_parse(\"overcast\", &x.outlook) || rule_windy_parse(\"?\", &x.windy) || \
                rule_classify(&x) != RULE_LABEL_YES;\n}\n";
    let folder = tools::folder(&[("main.cpp", main)]);
    OutputFile::write_all(&model.emit_files(&options("batch"), folder.path().join("rule.c")).unwrap(), &[]).unwrap();
    for compiler in ["cc", "clang"].into_iter().filter(|compiler| tools::has(compiler) && tools::has("c++")) {
        tools::run(
            folder.path(),
            &format!("{compiler} -std=c99 -ffreestanding -fno-stack-protector -Wconversion {STRICT_C} -c rule.c"),
        );
        assert!(tools::run(folder.path(), "nm -u rule.o").lines().all(|symbol| symbol.contains("GLOBAL_OFFSET_TABLE")));
        tools::run(folder.path(), &format!("c++ {STRICT_C} main.cpp rule.o -o main"));
        tools::run(folder.path(), &folder.path().join("main").to_string_lossy());
    }
}

#[test]
fn verify_fails_when_any_threshold_is_nudged() {
    let model = Model::fit(&example("iris.arff"), &options("")).unwrap();
    for (lang, verifier) in verifiers() {
        let options = options("name=Rule").lang(lang);
        let source = model.emit(&options).unwrap();
        assert!(verifier.verify_source(&model, &options, &[], &source).is_ok());
        for (threshold, nudged) in
            [("0.6", "0.6000000000000001"), ("1.7", "1.6999999999999997"), ("4.9", "4.91"), ("1.5", "1.49")]
        {
            // A query has other numbers before its first threshold.
            let after = if lang == Lang::Sql { "e0 THEN '" } else { "" };
            let changed = source.replacen(&format!("{threshold}{after}"), &format!("{nudged}{after}"), 1);
            let error = verifier.verify_source(&model, &options, &[], &changed).unwrap_err();
            assert!(error.message().contains("differs from the model on made-up row"), "{lang}: {error}");
        }
    }
}

#[test]
fn the_self_test_fails_when_a_threshold_is_nudged() {
    let model = Model::fit(&example("iris.arff"), &options("number=i16")).unwrap();
    let source = model.emit(&options("self_test")).unwrap().replacen("<= 49 {", "<= 50 {", 1);
    let folder = tools::folder(&[
        ("rule.rs", &source),
        ("main.rs", "mod rule;\nfn main() { print!(\"{}\", rule::self_test().is_err()) }"),
    ]);
    tools::run(folder.path(), "rustc --edition 2021 main.rs");
    assert_eq!(tools::run(folder.path(), &folder.path().join("main").to_string_lossy()), "true");
}

#[test]
fn a_unit_stands_in_the_fields_name() {
    let table = arff(
        "@relation r\n@attribute w numeric\n@attribute big numeric\n@attribute c {x,y}\n@data\n0.25,1e6,x\n1.5,3e6,y\n",
    );
    let source = |flags| Model::fit(&table, &options(flags)).unwrap().emit(&options("")).unwrap();
    assert!(source("number=i16").contains("pub w_x100: i16") && source("number=i16").contains("pub big_div1000: i16"));
    assert!(
        source("number=i32 scale=w=1000").contains("pub w_x1000: i32")
            && source("number=i32").contains("pub big_x1: i32")
    );
    codegen_tests::check(&table, "algorithm=id3 number=i16");
    codegen_tests::check(&Shape::default().table(1), "number=i16 scale=width=1 scale=height=0.1");
}

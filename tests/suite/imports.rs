//! Other libraries' models: their answers, what is refused, and damaged files.

use codegen_tests::check_model;
use treegen::{Model, Options};

use crate::recorded::{Recorded, beside, bytes, parse, text};
use crate::support::{folder, run, run_in};

#[test]
fn each_model_gives_its_librarys_answers_also_once_saved() {
    for recorded in Recorded::all() {
        let dir = recorded.folder();
        let flags = recorded.flags();
        let printed = run_in(&dir, &format!("predict model rows.csv --format json {flags}")).ok();
        recorded.check(&serde_json::from_str::<Vec<_>>(&printed).unwrap(), "predict");
        run_in(&dir, &format!("train model -o saved.json {flags}")).ok();
        assert_eq!(run_in(&dir, "predict saved.json rows.csv --format json").ok(), printed, "{}", recorded.name);
    }
}

#[test]
fn the_code_of_each_kind_of_rule_gives_the_models_answers() {
    for name in [
        "xgboost-codes.json",
        "lightgbm-padded.joblib",
        "lightgbm-zeros.txt",
        "sklearn-histogram.pkl",
        "catboost-classes.json",
        "forest.onnx",
    ] {
        for layout in ["layout=if", "layout=table batch self_test"] {
            check_model(&parse(&bytes(name)).unwrap(), layout, &[]);
        }
    }
}

#[test]
fn a_code_that_no_split_lists_is_not_missing() {
    let model = parse(&bytes("xgboost-codes.json")).unwrap();
    let other = model.schema().features()[2].categories().unwrap().len() - 1;
    let values = |code| [-1.0, 1.0, f64::NAN].map(|width| model.predict(&[width, 1.0, code]).value);
    assert_eq!(values(99.0), values(other as f64));
    assert_eq!([0.5, 1.9].map(values), [0.0, 1.0].map(values));
    run_in(beside("xgboost-codes.json", "a,b,c\n1,1,oak\n"), "predict model rows.csv").fails(1, &["by their codes"]);
}

#[test]
fn early_stopping_follows_whoever_saved_the_model() {
    let by_wrapper = text("xgboost-stopped.json");
    let [short, long] = [by_wrapper.clone(), by_wrapper.replace("\"scikit_learn\"", "\"note\"")]
        .map(|json| parse(json.as_bytes()).unwrap());
    assert!(short.trees().len() < long.trees().len());
    assert!(short.emit(&Options::new()).unwrap().contains("ends at its best round"));
    assert!(long.emit(&Options::new()).unwrap().contains("keeps the trees after"));
}

#[test]
fn labels_and_the_target_can_be_named() {
    let rows = "id,door width,gap,wood,fits\n1,1.9,0,oak,yes\n2,-1.9,1,elm,no\n";
    let dir = beside("lightgbm-categories.txt", rows);
    assert!(run_in(&dir, "model --labels no,yes --lang c").ok().contains("MODEL_LABEL_YES"));
    assert!(run_in(&dir, "eval model --labels no,yes --target fits --test rows.csv").ok().contains("`fits`"));
    run_in(&dir, "eval model --labels no,yes --test rows.csv").fails(2, &["`id`", "`fits`", "--target"]);
    run_in(&dir, "model --labels no").fails(2, &["2 names"]);
    run_in(&dir, "model -M 3").fails(2, &["--min-leaf"]);
    run_in(&dir, "eval model").fails(2, &["--test"]);
    run_in(beside("sklearn-tree.pkl", ""), "model --labels a,b,c").fails(2, &["already have names"]);
    run_in(beside("forest.onnx", rows), "predict model rows.csv").fails(1, &["3 features with no names"]);
    run("examples/iris.arff --labels a,b,c").fails(2, &["--labels"]);
    let report = run(
        "report examples/iris-xgboost.json --labels Iris-setosa,Iris-versicolor,Iris-virginica --test examples/iris.arff",
    );
    assert!(report.ok().contains("Imported from: XGBoost"));
}

#[test]
fn what_cannot_be_reproduced_is_refused_by_name() {
    let changed = |name, from, to| {
        assert!(text(name).contains(from), "{from}");
        text(name).replace(from, to).into_bytes()
    };
    for (file, words) in [
        (bytes("refused-linear.txt"), "linear leaves"),
        (changed("xgboost-categories.json", "binary:logistic", "binary:novel"), "`binary:novel`"),
        (changed("xgboost-categories.json", "\"parents\"", "\"leaf_slopes\""), "`leaf_slopes`"),
        (changed("lightgbm-categories.txt", "objective=binary", "objective=novel"), "`novel`"),
        (changed("catboost-classes.json", "\"MultiClass\"", "\"Novel\""), "`Novel`"),
        (b"|--- petal width <= 0.80\n|   |--- class: 0\n".to_vec(), "`export_text`"),
        (b"\nJ48 pruned tree\n------------------\n".to_vec(), "Weka"),
        (b"{\"tree_info\": [1]}".to_vec(), "`dump_model`"),
        (
            changed("lightgbm-categories.txt", r#"["ash", "elm", "oak", "yew"]"#, "[1, 2, 3, 1152921504606846977]"),
            "15 digits",
        ),
        (bytes("refused-none.joblib"), "`None` as a category of `wood`"),
        (bytes("refused-search.joblib"), "`refit=False`"),
        (bytes("refused-unfitted.joblib"), "before it was fitted"),
        (bytes("refused-ordered.joblib"), "which columns they belong to"),
        (bytes("refused-early-stop.joblib"), "`pred_early_stop`"),
        (bytes("refused-xgboost-0.90.joblib"), "XGBoost's old binary format"),
        (bytes("refused-xgboost-0.90.bin"), "XGBoost's old binary format"),
        (b"<?xml version=\"1.0\"?>\n<PMML version=\"4.4\">\n</PMML>\n".to_vec(), "PMML"),
        (b"PAR1\x15\0\x15PAR1".to_vec(), "Parquet"),
        (b"version https://git-lfs.github.com/spec/v1\n".to_vec(), "Git LFS"),
        (b"\x07\0\0\0\x01\x02".to_vec(), "neither text nor a model"),
    ] {
        let error = parse(&file).unwrap_err();
        assert!(error.message().contains(words) && error.hint().is_some(), "{words}: {error}");
    }
}

/// The file with some bytes changed to as many others.
fn patched(name: &str, changes: &[(&str, &str)]) -> Vec<u8> {
    let mut file = bytes(name);
    for (from, to) in changes {
        let at = file.windows(from.len()).position(|window| window == from.as_bytes()).expect(from);
        file[at..at + to.len()].copy_from_slice(to.as_bytes());
    }
    file
}

#[test]
fn what_a_newer_scikit_learn_adds_is_refused() {
    let new_setting = ("max_features_", "leaf_offsets_");
    let newer = ("1.10.0", "1.11.0");
    // In a known version, such an attribute is the user's own.
    for harmless in [new_setting, newer] {
        parse(&patched("sklearn-sets.pkl", &[harmless])).unwrap();
    }
    for (changes, name) in
        [(&[new_setting, newer][..], "`leaf_offsets_`"), (&[("split_kind", "split_mode")], "`split_mode`")]
    {
        let error = parse(&patched("sklearn-sets.pkl", changes)).unwrap_err();
        assert!(error.message().contains(name) && error.message().contains("newer scikit-learn"), "{error}");
    }
}

#[test]
fn the_advice_of_a_refusal_gives_a_model() {
    // `record_odd.py` and `record_old.py` follow the advice. The answers of the first are among those recorded.
    assert_eq!(parse(&bytes("lightgbm-as-advised.joblib")).unwrap().trees().len(), 2);
    assert_eq!(parse(&bytes("converted-xgboost-0.90.json")).unwrap().trees().len(), 2);
}

#[test]
fn every_flag_that_a_hint_offers_is_taken() {
    let dir = beside("lightgbm-categories.txt", "door width,gap,wood\n1.9,none,Oak\n");
    run_in(&dir, "train model -o saved.json").ok();
    for model in ["model", "saved.json"] {
        let call = format!("predict {model} rows.csv");
        let refusal = run_in(&dir, &call);
        assert!(!refusal.err.contains("--nominal"), "{}", refusal.err);
        refusal.fails(1, &["`--rows-na`"]);
        run_in(&dir, &format!("{call} --rows-na none")).fails(1, &["`--rows-merge-case`"]);
        run_in(&dir, &format!("{call} --rows-na none --rows-merge-case")).ok();
        let packed = run_in(&dir, &format!("{model} --lang c --layout packed"));
        assert!(!packed.err.contains("--max-bytes"), "{}", packed.err);
        packed.fails(2, &["`--layout table`"]);
    }
    std::fs::write(dir.path().join("rows.csv"), "id,door width,gap,wood,fits\n1,1.9,0,oak,1\n").unwrap();
    run_in(&dir, "eval saved.json --test rows.csv").fails(2, &["--target"]);
    run_in(&dir, "eval saved.json --test rows.csv --target fits").ok();
}

#[test]
fn an_unused_category_beside_a_column_of_small_integers_is_no_cause_for_doubt() {
    let model = text("lightgbm-categories.txt");
    assert!(model.contains(" [-1:2] ") && model.contains("\"yew\"]"));
    let file = model.replace(" [-1:2] ", " [0:4] ").replace("\"yew\"]", "\"yew\", \"teak\"]");
    assert_eq!(parse(file.as_bytes()).unwrap().schema().features()[2].categories().unwrap().len(), 5);
}

#[test]
fn signs_of_a_sparse_matrix_are_told() {
    let told = run_in(beside("cautioned-sparse.json", ""), "model --lang c");
    assert!(told.err.contains("sparse matrix") && told.ok().contains("Caution"));
    let plain = run_in(beside("xgboost-dummies.json", ""), "model --lang c");
    assert_eq!(plain.err, "");
    assert!(plain.ok().contains("another 'missing' value"));
}

#[test]
fn a_header_of_column_numbers_is_no_row() {
    let predict =
        |rows: &str, flags: &str| run_in(beside("forest.onnx", rows), &format!("predict model rows.csv {flags}"));
    let expected = predict("1.5,0.0,2.0\n-1.5,1.0,1.0\n", "").ok();
    assert_eq!(predict("0,1,2\n1.5,0.0,2.0\n-1.5,1.0,1.0\n", "").ok(), expected);
    assert_eq!(predict(",0,1,2\n0,1.5,0.0,2.0\n1,-1.5,1.0,1.0\n", "").ok(), expected);
    let whole_numbers = "0,1,2\n1,0,2\n";
    predict(whole_numbers, "").fails(1, &["--rows-header"]);
    assert_eq!(predict(whole_numbers, "--rows-header").ok().lines().count(), 2);
    assert_eq!(predict(whole_numbers, "--rows-no-header").ok().lines().count(), 3);
}

#[test]
fn a_pickle_runs_nothing() {
    let dir = folder(&[]);
    std::fs::write(dir.path().join("model"), b"\x80\x02cos\nmkdir\nX\x04\0\0\0made\x85R.").unwrap();
    run_in(&dir, "model").fails(1, &["os.mkdir"]);
    assert!(!dir.path().join("made").exists());
}

#[test]
fn a_table_that_starts_like_a_model_is_a_table() {
    for name in ["x^2", "binfill", "CBM1", "BZh9", "tree"] {
        let shown = run_in(folder(&[("t.csv", &format!("{name},c\n1,a\n1,a\n4,b\n4,b\n"))]), "show t.csv").ok();
        assert!(shown.starts_with(&format!("{name} <= 1")), "{shown}");
    }
}

#[test]
fn cycles_and_endless_nesting_are_errors() {
    let cycle = text("xgboost-stopped.json").replace("\"left_children\":[1,", "\"left_children\":[0,");
    assert!(parse(cycle.as_bytes()).unwrap_err().message().contains("cycle"));
    let key = b"{L\0\0\0\0\0\0\0\x01k";
    for nested in [
        "{\"k\":".repeat(100_000).into_bytes(),
        key.repeat(100_000),
        [&b"\x80\x02N"[..], &[0x85; 100_000], b"."].concat(),
    ] {
        assert!(parse(&nested).is_err());
    }
}

#[test]
fn a_damaged_file_is_an_error_or_a_sound_model() {
    let mut random = fastrand::Rng::with_seed(1);
    for recorded in Recorded::all() {
        let whole = bytes(&recorded.name);
        let parse = |bytes: &[u8]| Model::parse("model", bytes, &recorded.options());
        assert!(parse(&whole[..whole.len() / 4]).is_err(), "{}", recorded.name);
        for _ in 0..60 {
            let mut damaged = whole.clone();
            damaged[random.usize(..whole.len())] = if random.bool() { random.u8(..) } else { random.u8(b'0'..=b'9') };
            if let Ok(model) = parse(&damaged) {
                model.predict(&vec![0.0; model.schema().features().len()]);
            }
        }
    }
}

#[test]
fn scoring_numbered_classes_on_named_ones_suggests_labels() {
    let call = "eval examples/iris-xgboost.json --test examples/iris.arff";
    run(call).fails(1, &["`0`, `1`, `2`", "`--labels`"]);
    run(&format!("{call} --labels Iris-setosa,Iris-versicolor,Iris-virginica")).ok();
}

#[test]
fn an_onnx_graph_of_countless_empty_parts_is_refused() {
    let field = |tag: u8, value: &[u8]| {
        let mut bytes = vec![tag << 3 | 2];
        prost::encode_length_delimiter(value.len(), &mut bytes).unwrap();
        [&bytes, value].concat()
    };
    let empty = |tag| field(tag, &[]).repeat(100_000);
    // Nodes, constants, inputs, and one node's attributes.
    for graph in [empty(1), empty(5), empty(11), field(1, &empty(5))] {
        let ensemble = field(1, &field(4, b"TreeEnsemble"));
        let model = [&[0x08, 8], &field(7, &[ensemble, graph].concat())[..]].concat();
        assert!(parse(&model).unwrap_err().message().contains("a graph this large"));
    }
}

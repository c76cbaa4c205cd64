//! Generated code, called as its users call it: by name, and with their own values.

use codegen_tests::tables::{arff, example, shifts};
use codegen_tests::{options, tools};
use treegen::{Model, Options};

fn source(model: &Model, flags: &str) -> String {
    model.emit(&options(flags).name("rule")).unwrap()
}

/// Changing any one value of a row to the other side of its test changes the answer.
fn shift_model() -> Model {
    Model::fit(&shifts(), &options("algorithm=id3 midpoints")).unwrap()
}

fn with_codes() -> Model {
    let file = std::fs::read("../tests/models/imported/xgboost-codes.json").unwrap();
    Model::parse("codes", &file, &Options::new()).unwrap()
}

fn run_python(model: &Model, script: &str) {
    let helpers = "from rule import *\n\
                   def raises(call, words):\n    try:\n        call()\n    except (TypeError, ValueError) as error:\n        \
                   assert words in str(error), error\n    else:\n        raise AssertionError(words)\n";
    for layout in ["if", "table"] {
        let module = source(model, &format!("lang=python layout={layout}"));
        if tools::has("python3") {
            let folder = tools::folder(&[("rule.py", &module), ("main.py", &format!("{helpers}{script}"))]);
            tools::run(folder.path(), "python3 -W error main.py");
        }
    }
}

fn run_javascript(model: &Model, script: &str) {
    let imports = "import assert from 'node:assert/strict';\nimport * as rule from './rule.mjs';\n";
    for layout in ["if", "table"] {
        let module = source(model, &format!("lang=javascript layout={layout}"));
        if tools::has("node") {
            let folder = tools::folder(&[("rule.mjs", &module), ("main.mjs", &format!("{imports}{script}"))]);
            tools::run(folder.path(), "env TZ=Asia/Tokyo node main.mjs");
        }
    }
}

#[test]
fn python_takes_a_row_as_people_hold_it() {
    run_python(&shift_model(), include_str!("values/shifts.py"));
}

#[test]
fn javascript_takes_a_row_as_people_hold_it() {
    run_javascript(&shift_model(), include_str!("values/shifts.mjs"));
}

#[test]
fn python_takes_plain_text_in_a_field_and_gives_it_as_the_label() {
    let script = "x = Features(outlook='sunny', humidity=90)\n\
                  assert x.outlook is Outlook.SUNNY and classify(x) == 'no' and classify(x) is Label.NO\n\
                  x.outlook, x.windy = 'rainy', False\n\
                  assert classify(x) == 'yes' and probabilities(x) == [1.0, 0.0]\n\
                  assert Features(outlook='foggy').outlook is None\n\
                  raises(lambda: Features(outlook='Sunny'), \"the spelling 'sunny'\")\n\
                  raises(lambda: Features(outlook=1), \"column 'outlook'\")\n\
                  raises(lambda: Features(outlook=Label.YES), \"column 'outlook'\")\n";
    run_python(&Model::fit(&example("weather.arff"), &options("")).unwrap(), script);
}

#[test]
fn a_category_counts_letter_for_letter_before_any_other_reading() {
    let categories = [" a", "a", "01", "1", "nan", "true"];
    let rows: String = categories.iter().zip(0..).map(|(category, at)| format!("'{category}',c{at}\n")).collect();
    let header = "@relation r\n@attribute k {' a',a,01,1,nan,true}\n@attribute c {c0,c1,c2,c3,c4,c5}\n@data\n";
    let model = Model::fit(&arff(&format!("{header}{rows}")), &options("algorithm=id3")).unwrap();
    let script = "answers = [classify(Features(k=k)).value for k in [' a', 'a ', '01', 1.0, 'nan', 'TRUE']]\n\
                  assert answers == ['c0', 'c1', 'c2', 'c3', 'c4', 'c5'], answers\n\
                  assert Features(k=float('nan')).k is None\n";
    run_python(&model, script);
    let script = "const answers = [' a', 'a ', '01', 1, 'nan', true].map(k => rule.classify({ k }));\n\
                  assert.deepEqual(answers, rule.LABELS);\n\
                  assert.deepEqual(rule.probabilities({ k: NaN }), rule.probabilities({}));\n";
    run_javascript(&model, script);
}

#[test]
fn a_code_is_a_number_and_unnamed_columns_have_their_made_up_names() {
    let model = with_codes();
    let value = |code: f64| model.predict(&[1.0, 1.0, code]).value.unwrap();
    let expected = format!("{:?}", [0.0, 1.0, 1.0, 99.0, f64::NAN].map(value));
    let script = format!(
        "row = lambda code: Features.from_dict(dict(column_1=1, column_2=True, column_3=code))\n\
         assert [predict(row(code)) for code in [0, '1.0', 1.5, 99, '']] == {expected}\n\
         raises(lambda: row('oak'), 'a number')\n\
         raises(lambda: Features.from_dict(dict(width=1)), 'column_1')\n"
    );
    run_python(&model, &script);
    let script = format!(
        "const value = code => rule.predict({{ column_1: 1, column_2: true, column_3: code }});\n\
         assert.deepEqual([0, '1.0', 1.5, 99, ''].map(value), {expected});\n\
         assert.throws(() => value('oak'), /a number/);\n\
         assert.throws(() => rule.predict({{ width: 1 }}), /column_1/);\n"
    );
    run_javascript(&model, &script);
}

#[test]
fn a_python_label_is_also_the_number_or_boolean_that_it_means() {
    let model = Model::fit(
        &arff("@relation r\n@attribute n real\n@attribute c {False,True}\n@data\n1,False\n2,True\n"),
        &options("algorithm=id3"),
    );
    let script = "low, high = (classify(Features(n=n)) for n in (1, 2))\n\
                  assert low == 0 and low != 1 and high == True and high == 'True' and high is Label.TRUE and low != high\n\
                  assert high and not low and {'False': 7}[low] == 7\n";
    run_python(&model.unwrap(), script);
}

#[test]
fn lightgbm_takes_the_spaces_that_it_writes_as_underscores() {
    let file = std::fs::read("../tests/models/imported/lightgbm-zeros.txt").unwrap();
    let model = Model::parse("doors", &file, &Options::new()).unwrap();
    let [narrow, unknown] = [-1.9, f64::NAN].map(|width| model.predict(&[width, 1.0]).value.unwrap());
    assert_ne!(narrow, unknown);
    run_python(&model, &format!("assert predict(Features.from_dict({{'door width': -1.9, 'gap': 1}})) == {narrow}"));
    run_javascript(&model, &format!("assert.equal(rule.predict({{ 'door width': -1.9, gap: 1 }}), {narrow});"));
}

#[test]
fn python_reads_a_32_bit_float_as_the_model_was_trained() {
    // Like NumPy's, it prints as the decimal that it was made from.
    let single = "import numbers\n@numbers.Real.register\nclass Single:\n    \
                  def __float__(self): return 0.6000000238418579\n    def __str__(self): return '0.6'\n";
    let learned = Model::fit(&example("iris.arff"), &options("")).unwrap();
    run_python(&learned, &format!("{single}assert Features(petalwidth=Single()).petalwidth == 0.6"));
    run_python(&with_codes(), &format!("{single}assert Features(Single()).column_1 == float(Single())"));
}

#[test]
fn a_column_may_have_the_name_of_a_property_of_every_object() {
    let header = "@relation r\n@attribute constructor numeric\n@attribute __proto__ {p,q}\n@attribute c {x,y}\n@data\n";
    let model = Model::fit(&arff(&format!("{header}1,p,x\n2,p,y\n1,q,y\n2,q,x\n")), &options("algorithm=id3")).unwrap();
    let script = "assert.equal(rule.classify(JSON.parse('{\"constructor\": 1, \"__proto__\": \"q\"}')), 'y');\n\
                  assert.deepEqual(rule.probabilities({}), [0.5, 0.5]);\n";
    run_javascript(&model, script);
}

#[test]
fn the_typed_languages_take_named_fields_and_parse_categories() {
    let model = Model::fit(&example("weather.arff"), &options("")).unwrap();
    let rust = "mod rule;\nfn main() {\n\
                let x = rule::Features { outlook: \"sunny\".parse().ok(), humidity: 90.0, ..Default::default() };\n\
                print!(\"{}\", rule::classify(&x));\n}\n";
    let c = "#include <stdio.h>\n#include \"rule.h\"\nint main(void) {\n rule_features x = RULE_FEATURES_MISSING;\n\
             rule_outlook_parse(\"sunny\", &x.outlook);\n x.humidity = 90;\n\
             printf(\"%s\", rule_label_name(rule_classify(&x)));\n}\n";
    let java = "class Main { public static void main(String[] words) {\n Rule.Features x = new Rule.Features();\n\
                x.outlook = Rule.Outlook.parse(\"sunny\");\n x.humidity = 90;\n System.out.print(Rule.classify(x));\n} }\n";
    let go = "package main\nimport \"fmt\"\nfunc main() {\n x := MissingFeatures()\n x.Outlook, _ = ParseOutlook(\"sunny\")\n\
              x.Humidity = 90\n fmt.Print(Classify(&x))\n}\n";
    let folder = tools::folder(&[
        ("rule.rs", &source(&model, "lang=rust")),
        ("main.rs", rust),
        ("c/rule.h", &source(&model, "lang=c")),
        ("c/main.c", c),
        ("Rule.java", &model.emit(&options("lang=java name=Rule")).unwrap()),
        ("Main.java", java),
        ("rule.go", &source(&model, "lang=go").replace("package rule", "package main")),
        ("main.go", go),
    ]);
    let built = folder.path().join("main").display().to_string();
    for (build, run) in [
        ("rustc --edition 2021 main.rs", built.as_str()),
        ("cc c/main.c -o main", &built),
        ("javac Rule.java Main.java", "java -cp . Main"),
        ("go build -o main main.go rule.go", &built),
    ] {
        if tools::has(build.split(' ').next().unwrap()) {
            std::fs::remove_file(&built).ok();
            tools::run(folder.path(), build);
            assert_eq!(tools::run(folder.path(), run), "no", "{build}");
        }
    }
}

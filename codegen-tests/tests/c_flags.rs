//! Under any compiler flag, generated C is right or refuses to compile.

use codegen_tests::models::RandomModel;
use codegen_tests::tables::{Shape, example};
use codegen_tests::{STRICT_C, compiler, options, tools};
use treegen::{Lang, Model};

fn check_under(commands: &[&str], flags: &str) {
    let table = Shape::default().table(5);
    let options = options(&format!("{flags} batch self_test"));
    let model = Model::fit(&table, &options).unwrap();
    for command in commands {
        let Some(verifier) = compiler(Lang::C, &format!("{command} {STRICT_C}")) else { continue };
        verifier
            .verify(&model, &options, &[&table])
            .unwrap_or_else(|error| panic!("{command} with `{flags}`: {error}"));
    }
}

#[test]
fn other_compilers_and_standards() {
    let mut commands = vec!["clang -std=c99 -O0", "clang-23 -O2", "c++ -x c++ -std=c++11 -O2"];
    commands.extend(cfg!(target_arch = "x86_64").then_some("gcc -std=c99 -O2 -mfpmath=387"));
    for flags in ["", "number=f32 missing=heaviest", "number=i16 layout=table"] {
        check_under(&commands, flags);
    }
}

#[test]
fn fast_math_that_keeps_nan() {
    let commands = ["cc -O2 -ffast-math -fno-finite-math-only", "clang-23 -O2 -ffast-math -fno-finite-math-only"];
    for flags in ["", "number=f32 missing=heaviest"] {
        check_under(&commands, flags);
    }
}

/// The petal width is missing, which makes it Iris-versicolor; a width of 0 or 60 would give another label.
const CALLER: &str = "#include \"rule.h\"
static double width(int is_known) { return is_known ? 60.0 : RULE_MISSING; }
int main(int count, char **words) {
    rule_features x = {5.0, 3.0, 4.0, 0.6};
    int is_right = rule_classify(&x) == RULE_LABEL_IRIS_SETOSA;
    x.petalwidth = 1.7;
    is_right &= rule_classify(&x) == RULE_LABEL_IRIS_VERSICOLOR;
    x.petalwidth = width(count > 5 && words);
    return !(is_right && rule_classify(&x) == RULE_LABEL_IRIS_VERSICOLOR);
}
";

#[test]
fn flags_that_change_numbers_give_the_right_label_or_say_what_to_use() {
    let source = Model::fit(&example("iris.arff"), &options("missing=heaviest"))
        .unwrap()
        .emit(&options("lang=c name=rule"))
        .unwrap();
    // The caller's own literals must survive the flag too.
    let caller = CALLER.replace("0.6}", "6 / (double)10}").replace("1.7;", "17 / (double)10;");
    let folder = tools::folder(&[("rule.h", &source), ("main.c", &caller)]);
    for (compiler, flags, advice) in [
        ("gcc", "-ffast-math", "-fno-finite-math-only"),
        ("clang", "-ffast-math", "-fno-finite-math-only"),
        ("clang-23", "-ffast-math", "-fno-finite-math-only"),
        ("clang-23", "-ffinite-math-only", "-fno-finite-math-only"),
        ("clang-23", "-fno-honor-nans", "NaN"),
        ("gcc", "-fsingle-precision-constant", "single_precision_constant"),
    ] {
        if !tools::has(compiler) {
            continue;
        }
        let built = std::process::Command::new(compiler)
            .args(["-O2", flags, "main.c", "-o", "main"])
            .current_dir(&folder)
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&built.stderr);
        if built.status.success() {
            tools::run(folder.path(), &folder.path().join("main").to_string_lossy());
        } else {
            assert!(said.contains(advice), "{compiler} {flags}: {said}");
        }
    }
}

/// A fused product is not rounded, which changes a forest's label where its votes tie.
#[test]
fn no_compiler_fuses_a_product_with_a_sum() {
    let model = Model::fit(&Shape::default().table(1), &options("algorithm=forest trees=10 min_leaf=5")).unwrap();
    let source = |flags| model.emit(&options(flags)).unwrap();
    let c = source("lang=c name=rule minimal");
    let go = source("lang=go name=rule minimal");
    let caller = "#include \"rule.h\"\nint decide(const rule_features *x) { return rule_classify(x); }\n";
    let folder = tools::folder(&[("rule.h", &c), ("main.c", caller), ("rule.go", &go)]);
    let fusing = if cfg!(target_arch = "x86_64") { "-mfma" } else { "" };
    let mut commands: Vec<_> =
        ["gcc", "clang"].map(|compiler| format!("{compiler} -O3 {fusing} -ffp-contract=fast -S -o - main.c")).to_vec();
    commands.push("env GOARCH=arm64 go build -gcflags=-S rule.go".to_owned());
    for (command, tool) in commands.iter().zip(["gcc", "clang", "go"]) {
        if tools::has(tool) {
            let assembly = tools::run(folder.path(), command).to_lowercase();
            assert!(assembly.contains("mul") && !assembly.contains("fmadd"), "{command}:\n{assembly}");
        }
    }
}

#[test]
fn no_table_needs_a_constant_nan() {
    // As in Microsoft's library, whose `NAN` calls a function.
    let math = "float not_a_number(void);\n#define NAN not_a_number()\n#define INFINITY ((float)__builtin_inf())\n";
    let model = Model::fit(&example("iris.arff"), &options("")).unwrap();
    let source = model.emit(&options("lang=c name=rule self_test")).unwrap();
    let main = "#include <float.h>\n#include <stddef.h>\n#include <stdint.h>\n#undef __GNUC__\n#define _MSC_VER 1942\n\
                #include \"rule.h\"\nint main(void) { return (int)rule_self_test(); }\n";
    let folder = tools::folder(&[("include/math.h", math), ("rule.h", &source), ("main.c", main)]);
    if tools::has("gcc") {
        tools::run(folder.path(), "gcc -std=c99 -Iinclude main.c -o main");
        tools::run(folder.path(), &folder.path().join("main").to_string_lossy());
    }
}

#[test]
fn the_choice_of_vectors_changes_no_bit_and_links_nothing() {
    let model = RandomModel { trees: 40, has_wide_tests: false, ..RandomModel::BINARY }.model(1);
    let source = model.emit(&options("lang=c name=rule batch")).unwrap();
    assert!(source.contains("RULE_WIDEST("));
    let caller = "#include \"rule.h\"
        static rule_features rows[600];
        void answer(double *out) {
            double row[RULE_FEATURE_COUNT];
            for (int at = 0; at < 600; at++) {
                for (int feature = 0; feature < RULE_FEATURE_COUNT; feature++) row[feature] = at * (feature + 3) % 9 / 2.0 - 2;
                rule_features_from_row(&rows[at], row);
            }
            rule_probabilities_batch(rows, 600, out);
        }";
    let main = "#include <stdio.h>
        void answer(double *);
        int main(void) { static double out[1200]; answer(out); for (int at = 0; at < 1200; at++) printf(\"%a\\n\", out[at]); }";
    let folder = tools::folder(&[("rule.h", &source), ("caller.c", caller), ("main.c", main)]);
    for compiler in ["gcc", "clang"].into_iter().filter(|compiler| tools::has(compiler)) {
        let printed = ["", "-DRULE_NO_DISPATCH"].map(|flag| {
            tools::run(folder.path(), &format!("{compiler} -O2 -fno-builtin -fno-stack-protector {flag} -c caller.c"));
            assert_eq!(tools::run(folder.path(), "nm --undefined-only caller.o"), "");
            tools::run(folder.path(), &format!("{compiler} main.c caller.o -o main"));
            tools::run(folder.path(), "./main")
        });
        assert!(printed[0] == printed[1] && printed[0].lines().count() == 1200);
    }
}

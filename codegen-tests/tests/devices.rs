//! The self-test on simulated microcontrollers, and the size of the code there.

use std::path::Path;

use codegen_tests::models::RandomModel;
use codegen_tests::tables::{Shape, arff, example, offsets, prices, slanted};
use codegen_tests::{options, tools};
use treegen::{Model, OutputFile, Table};

const AVR: &str =
    "avr-gcc -mmcu=atmega328p -Os -Wall -Wextra -Werror -ffunction-sections -fdata-sections -Wl,--gc-sections";
const CORTEX_M0: &str = "arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb -Os -std=c99 -Wall -Wextra -Werror \
                         -ffunction-sections -fdata-sections -nostartfiles -Wl,--gc-sections";

/// A folder with `rule.c`, `rule.h` and the programs that run on the devices.
fn project(table: &Table, flags: &str) -> (tempfile::TempDir, Model) {
    let folder = tools::folder(&[
        ("avr.c", include_str!("devices/avr.c")),
        ("cortex_m.c", include_str!("devices/cortex_m.c")),
        ("cortex_m.ld", include_str!("devices/cortex_m.ld")),
    ]);
    let model = Model::fit(table, &options(flags)).unwrap();
    OutputFile::write_all(&model.emit_files(&options(flags), folder.path().join("rule.c")).unwrap(), &[]).unwrap();
    (folder, model)
}

fn large_table() -> Table {
    Shape { rows: 6000, labels: &[], missing: 0.0, noise: 0.3, ..Shape::default() }.table(1)
}

const LARGE: &str = "algorithm=id3 max_leaves=1250 number=i16 missing=heaviest layout=table self_test=400";

const BOOSTED: &str = "max_bytes=800 self_test=100";
const BINNED: &str = "algorithm=boost trees=20 max_leaves=8 number=f32 layout=table self_test=50";

fn cases() -> Vec<(Table, &'static str)> {
    let mixed = || Shape { rows: 150, ..Shape::default() }.table(2);
    vec![
        (example("iris.arff"), "self_test"),
        (mixed(), "number=f32 self_test=100"),
        (mixed(), "number=i32 missing=heaviest self_test=100"),
        (mixed(), "algorithm=cart number=i16 layout=table self_test=100"),
        (large_table(), LARGE),
        (Shape::default().table(2), "max_bytes=900 self_test=100"),
        (slanted(300, 2, 3), BOOSTED),
        (slanted(300, 2, 3), BINNED),
        (mixed(), "layout=packed missing=heaviest number=i16 self_test=100"),
        (prices(), "max_bytes=700 self_test=100"),
    ]
}

/// The bytes of flash and of RAM.
fn size(folder: &Path, tool: &str) -> (usize, usize) {
    let figures: Vec<usize> = tools::run(folder, &format!("{tool} test.elf"))
        .split_whitespace()
        .filter_map(|word| word.parse().ok())
        .collect();
    (figures[0] + figures[1], figures[1] + figures[2])
}

#[test]
fn the_self_test_passes_on_an_atmega328p() {
    if !tools::has("avr-gcc") || !tools::has("simavr") {
        return;
    }
    for (table, flags) in cases() {
        let (folder, model) = project(&table, flags);
        assert!(flags != LARGE || model.node_count() == 2499);
        assert!(flags != BOOSTED || model.trees().len() > 1);
        assert!(
            flags != BINNED || std::fs::read_to_string(folder.path().join("rule.c")).unwrap().contains("quantise_row")
        );
        // Arduino builds the code as C++.
        for language in ["-std=c99", "-x c++ -std=gnu++11"] {
            tools::run(folder.path(), &format!("{AVR} {language} avr.c rule.c -o test.elf"));
            assert!(size(folder.path(), "avr-size").1 < 64, "{flags}: the tables are in RAM");
            let said = tools::run(folder.path(), "timeout 60 simavr -m atmega328p -f 16000000 test.elf");
            assert!(said.contains("PASS"), "{flags}: {said}");
        }
    }
}

#[test]
fn tables_past_an_avrs_reach_stop_the_build() {
    if !tools::has("avr-gcc") {
        return;
    }
    for (trees, fits) in [(20, true), (110, false)] {
        let model = RandomModel { trees, depth: 7, has_categories: false, ..RandomModel::BINARY }.model(1);
        let folder = tools::folder(&[]);
        let files = model.emit_files(&options("minimal"), folder.path().join("rule.c")).unwrap();
        OutputFile::write_all(&files, &[]).unwrap();
        let mut compiler = std::process::Command::new("avr-gcc");
        let built = compiler.args(["-mmcu=atmega2560", "-Os", "-c", "rule.c"]).current_dir(&folder).output().unwrap();
        let said = String::from_utf8_lossy(&built.stderr);
        assert_eq!((built.status.success(), said.contains("first 64 KB")), (fits, !fits), "{said}");
    }
}

#[test]
fn the_self_test_passes_on_a_cortex_m0() {
    if !tools::has("arm-none-eabi-gcc") || !tools::has("qemu-system-arm") {
        return;
    }
    for (table, flags) in cases() {
        let (folder, _) = project(&table, flags);
        tools::run(folder.path(), &format!("{CORTEX_M0} -T cortex_m.ld cortex_m.c rule.c -o test.elf"));
        let said = tools::run(
            folder.path(),
            "timeout 60 qemu-system-arm -M microbit -display none -semihosting -kernel test.elf",
        );
        assert!(said.contains("PASS"), "{flags}: {said}");
    }
}

#[test]
fn integer_code_links_no_floating_point_and_nothing_unused() {
    if !tools::has("arm-none-eabi-gcc") {
        return;
    }
    for (table, flags, most) in
        [(example("iris.arff"), "number=i32 missing=heaviest", 80), (large_table(), LARGE, 10_500)]
    {
        let (folder, _) = project(&table, flags);
        tools::run(folder.path(), &format!("{CORTEX_M0} -e rule_classify rule.c -o test.elf"));
        let symbols = tools::run(folder.path(), "arm-none-eabi-nm test.elf");
        assert!(
            !symbols.contains("__aeabi_") && !symbols.contains("count_rows") && !symbols.contains("names"),
            "{symbols}"
        );
        assert!(size(folder.path(), "arm-none-eabi-size").0 <= most, "{flags}");
    }
}

/// The bytes that the header tells, and the real ones of the deciding function with the names of all that it links.
fn told_and_real(table: &Table, flags: &str) -> (usize, usize, String) {
    let (folder, model) = project(table, flags);
    let source = std::fs::read_to_string(folder.path().join("rule.c")).unwrap();
    let told = source.split_once("// Flash: ").unwrap().1.split_once(" bytes").unwrap().0;
    let entry = if model.predicts_value() { "rule_predict" } else { "rule_classify" };
    tools::run(folder.path(), &format!("{CORTEX_M0} -e {entry} rule.c -o test.elf"));
    let told = told.replace(|c: char| !c.is_ascii_digit(), "").parse().unwrap();
    (told, size(folder.path(), "arm-none-eabi-size").0, tools::run(folder.path(), "arm-none-eabi-nm test.elf"))
}

#[test]
fn a_packed_model_keeps_to_its_budget_and_links_nothing() {
    if !tools::has("arm-none-eabi-gcc") {
        return;
    }
    let mixed = Shape::default();
    for (table, budget, flags) in [
        (mixed.table(1), 1200, ""),
        (mixed.table(2), 500, "number=f32"),
        (mixed.table(3), 800, "number=i16"),
        (slanted(300, 2, 3), 800, ""),
        (slanted(300, 3, 4), 340, ""),
        (slanted(300, 3, 5), 900, "number=i32"),
        (example("ball.arff"), 400, ""),
        (prices(), 800, ""),
        (offsets(), 1000, ""),
    ] {
        let (told, real, symbols) = told_and_real(&table, &format!("max_bytes={budget} {flags}"));
        assert!(real <= told && told <= budget && told < real + 150, "{budget} {flags}: told {told}, really {real}");
        assert!(!symbols.contains("__aeabi_") && !symbols.contains(" mem"), "{symbols}");
    }
}

#[test]
fn the_header_tells_about_the_real_size() {
    if !tools::has("arm-none-eabi-gcc") {
        return;
    }
    let table = Shape { rows: 800, ..Shape::default() }.table(1);
    let integers = "number=i16 missing=heaviest";
    let boosted = "algorithm=boost trees=9 number=f32";
    for flags in ["number=f32", "number=f32 missing=heaviest", integers, &format!("{integers} layout=table"), boosted] {
        let (told, real, _) = told_and_real(&table, flags);
        assert!(told.abs_diff(real) < real * 3 / 10, "{flags}: told {told}, really {real}");
    }
}

#[test]
fn code_that_needs_64_bits_refuses_a_32_bit_double() {
    if !tools::has("avr-gcc") {
        return;
    }
    let close = arff(
        "@relation r\n@attribute t numeric\n@attribute c \
         {x,y}\n@data\n1700000001,x\n1700000002,x\n1700000003,y\n1700000004,y\n",
    );
    let (folder, _) = project(&close, "");
    let output = std::process::Command::new("avr-gcc")
        .args(["-mmcu=atmega328p", "-c", "rule.c"])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("--number i32"));
    tools::run(project(&close, "number=i32 scale=t=1").0.path(), &format!("{AVR} -c rule.c"));
}

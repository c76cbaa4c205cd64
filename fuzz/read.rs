//! Any bytes as a table, as a saved model and as another library's model: an error is fine, a panic is not.

#![no_main]

use treegen::{Algorithm, Lang, Layout, Model, Number, Options, Prune, Table, TreeFormat};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = match bytes.len() % 6 {
        0 => Options::new().algorithm(Algorithm::Cart).nominal("all").merge_case(true),
        1 => Options::new().algorithm(Algorithm::Id3).number(Number::I16),
        2 => Options::new().prune(Prune::ReducedError).binary(true).target("first"),
        _ => Options::new(),
    };
    // CatBoost's categories need the table that the seeds were trained on.
    let with_data = Options::new().data(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/models/doors.csv"));
    let model = Model::parse("fuzz", bytes, &Options::new())
        .or_else(|error| {
            if error.to_string().contains("--data") { Model::parse("fuzz", bytes, &with_data) } else { Err(error) }
        })
        .or_else(|_| Table::parse("fuzz", bytes, &options).and_then(|table| Model::fit(&table, &options)));
    match model {
        Ok(model) => {
            Model::from_json(&model.to_json()).expect("what is saved must load");
            model.predict(&vec![f64::NAN; model.schema().features().len()]);
            let _ = model.emit(
                &Options::new()
                    .layout([Layout::If, Layout::Table][bytes.len() % 2])
                    .lang([Lang::Rust, Lang::C, Lang::Java][bytes.len() / 6 % 3]),
            );
            let _ = model.emit(&Options::new().lang(Lang::Sql));
            let _ = model.emit(&Options::new().lang(Lang::C).shap(true).batch(true));
            let _ = model.show_tree(0, TreeFormat::Rules);
            let _ = model
                .show([TreeFormat::Text, TreeFormat::Rules, TreeFormat::Svg, TreeFormat::Matrix][bytes.len() / 18 % 4]);
        }
        Err(error) => drop(error.to_string()),
    }
});

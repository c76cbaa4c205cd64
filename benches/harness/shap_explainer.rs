//! The library's `Explainer`, behind the same calls as in `shap.c`.

use std::sync::OnceLock;
use std::{env, fs, slice};

use treegen::{Explainer, Model, Options, Rows};

struct Loaded {
    explainer: Explainer,
    rows: Vec<f64>,
    width: usize,
}

static LOADED: OnceLock<Loaded> = OnceLock::new();

#[unsafe(no_mangle)]
unsafe extern "C" fn load(rows: *const f64, count: usize) {
    let model = Model::parse("model", &fs::read(env::var("MODEL").unwrap()).unwrap(), &Options::new()).unwrap();
    let width = model.schema().features().len();
    let rows = unsafe { slice::from_raw_parts(rows, count * width) }.to_vec();
    LOADED.get_or_init(|| Loaded { explainer: Explainer::new(&model).unwrap(), rows, width });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn one(count: usize, out: *mut f64) {
    let Loaded { explainer, rows, width } = LOADED.wait();
    for (index, row) in rows.chunks(*width).take(count).enumerate() {
        let values = explainer.shap_values(Rows::row_major(row, *width)).unwrap();
        unsafe { out.add(index * values.len()).copy_from(values.as_ptr(), values.len()) };
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn batch(count: usize, out: *mut f64) {
    let Loaded { explainer, rows, width } = LOADED.wait();
    let values = explainer.shap_values(Rows::row_major(&rows[..count * width], *width)).unwrap();
    unsafe { out.copy_from(values.as_ptr(), values.len()) };
}

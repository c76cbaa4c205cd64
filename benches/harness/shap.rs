//! The SHAP values of our Rust, behind the same calls as in `shap.c`.

use std::slice;
use std::sync::OnceLock;

use rule::{FEATURE_COUNT, Features, SHAP_COUNT};

mod rule {
    include!(env!("RULE"));
}

static FEATURES: OnceLock<Vec<Features>> = OnceLock::new();

#[unsafe(no_mangle)]
unsafe extern "C" fn load(rows: *const [f64; FEATURE_COUNT], count: usize) {
    FEATURES.get_or_init(|| unsafe { slice::from_raw_parts(rows, count) }.iter().map(Features::from_row).collect());
}

#[unsafe(no_mangle)]
unsafe extern "C" fn one(count: usize, out: *mut [f64; SHAP_COUNT]) {
    for (row, x) in FEATURES.wait()[..count].iter().enumerate() {
        unsafe { *out.add(row) = rule::shap_values(x) };
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn batch(count: usize, out: *mut f64) {
    rule::shap_values_batch(&FEATURES.wait()[..count], unsafe { slice::from_raw_parts_mut(out, count * SHAP_COUNT) });
}

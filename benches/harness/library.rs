//! Our Rust behind the same calls as in `library.c`.

use std::hint::black_box;
use std::slice;
use std::sync::OnceLock;

use rule::{FEATURE_COUNT, Features, Label};

mod rule {
    include!(env!("RULE"));
}

static FEATURES: OnceLock<Vec<Features>> = OnceLock::new();

#[unsafe(no_mangle)]
unsafe extern "C" fn load(rows: *const [f64; FEATURE_COUNT], count: usize) {
    FEATURES.get_or_init(|| unsafe { slice::from_raw_parts(rows, count) }.iter().map(Features::from_row).collect());
}

#[unsafe(no_mangle)]
unsafe extern "C" fn one(answers: *mut i32) {
    for (row, x) in FEATURES.wait().iter().enumerate() {
        unsafe { *answers.add(row) = rule::classify(black_box(x)) as i32 };
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn batch(answers: *mut i32) {
    let mut labels = vec![Label::ALL[0]; FEATURES.wait().len()];
    rule::classify_batch(FEATURES.wait(), &mut labels);
    for (row, label) in labels.into_iter().enumerate() {
        unsafe { *answers.add(row) = label as i32 };
    }
}

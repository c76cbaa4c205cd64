//! A classifier for firmware: no `std`, no `unsafe` and no floating point.

#![no_std]
#![forbid(unsafe_code)]

treegen_macros::include_tree!("../iris.arff", number = i16, missing = heaviest, self_test, quiet);

pub use iris::{Label, self_test};

/// The species, from a petal's length and width in millimetres.
pub const fn species(length: i16, width: i16) -> Label {
    iris::classify(&iris::Features { petallength_x10: length, petalwidth_x10: width, ..iris::Features::MISSING })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_compiler_itself_can_classify() {
        const LARGE: Label = species(60, 25);
        assert_eq!([species(14, 2), species(47, 14), LARGE], Label::ALL);
        assert_eq!(self_test(), Ok(()));
    }
}

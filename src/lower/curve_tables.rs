//! The curves of a calibration as arrays.

use super::array::Array;
use super::ir::{Scalar, TableName};
use crate::model::{Calibration, Segment};

pub(super) fn arrays(calibration: &Calibration) -> [Array; 4] {
    let curves = &calibration.curves;
    let of_segments = |table, doc, part: fn(&Segment<f64>) -> f64| {
        Array::exact(table, Scalar::F64, doc, curves.iter().flat_map(|curve| &curve.0).map(part).collect())
    };
    [
        Array::of_starts(
            TableName::FirstSegment,
            "Where the segments of each score's calibration curve start.",
            curves.iter().map(|curve| curve.0.len()),
        ),
        of_segments(TableName::SegmentStart, "The score at which each segment starts.", |segment| segment.start),
        of_segments(TableName::SegmentHeight, "The curve's value at that score.", |segment| segment.height),
        of_segments(TableName::SegmentSlope, "The slope of each segment.", |segment| segment.slope),
    ]
}

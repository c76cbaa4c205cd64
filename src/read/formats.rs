//! The formats that are not text.

use crate::error::{Error, Result};
use crate::options::ReadOptions;

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

pub(crate) fn is_parquet(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PAR1\x15")
}

/// The delimiter and the encoding may have come with the model, and do no harm.
pub(super) fn check_options_for_parquet(options: &ReadOptions) -> Result<()> {
    let given = [
        ("sheet", options.sheet.is_some()),
        ("skip-lines", !options.skip_lines.is_empty()),
        ("no-header", options.no_header),
    ];
    match given.into_iter().find(|&(_, is_given)| is_given) {
        Some((flag, _)) => Err(Error::usage(format!("`--{flag}` does not apply to a Parquet file")).help("drop it")),
        None => Ok(()),
    }
}

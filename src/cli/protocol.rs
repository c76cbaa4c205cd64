//! The flags that choose test rows, which `eval` and `report` share.

use std::path::{Path, PathBuf};

use crate::Protocol;

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct ProtocolFlags {
    /// Cross-validate with K folds (default: 10)
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(2..))]
    cv: Option<u32>,
    /// Train on this share of the rows, and test on the rest
    ///
    /// The rows are shuffled first. `--split alternate` trains on the odd rows, and tests on the even rows.
    #[arg(long, value_name = "PERCENT", value_parser = parse_split)]
    split: Option<Protocol<'static>>,
    /// Test on this file. If DATA is a table, all of its rows are for training
    #[arg(long, value_name = "FILE")]
    pub test: Option<PathBuf>,
}

fn parse_split(text: &str) -> Result<Protocol<'static>, &'static str> {
    match text.trim_end_matches('%').parse() {
        Ok(percent) if percent > 0.0 && percent < 100.0 => Ok(Protocol::Split(percent)),
        _ if text == "alternate" => Ok(Protocol::Alternate),
        _ => Err("expected a percentage between 0 and 100, or `alternate`"),
    }
}

impl ProtocolFlags {
    /// The protocol where there is no test file.
    pub fn within_table(&self) -> Protocol<'static> {
        self.split.unwrap_or(Protocol::CrossValidation(self.cv.unwrap_or(10) as usize))
    }

    pub fn files<'a>(&'a self, data: &'a Path) -> Vec<&'a Path> {
        [data].into_iter().chain(self.test.as_deref()).collect()
    }
}

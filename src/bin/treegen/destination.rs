//! Where a result goes: standard output, a file, or a comparison with a file.

use std::path::{Path, PathBuf};

use clap::Args;
use treegen::{Error, Options, OutputFile, Result};

use crate::console;

#[derive(Args)]
pub struct Destination {
    /// Write to this file in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write nothing, and exit with 1 unless the file named by -o is what would be written
    #[arg(long, requires = "output")]
    check: bool,
}

impl Destination {
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.as_os_str() != "-" || self.check)
    }

    /// What the file's name says that it holds.
    pub fn extension(&self) -> Option<&str> {
        self.file()?.extension()?.to_str()
    }

    /// `inputs`, and a validation file in `options`, are never overwritten.
    pub fn send(&self, text: String, inputs: &[&Path], options: &Options) -> Result<()> {
        match self.file() {
            Some(path) => self.send_files(&[OutputFile::new(path, text)], inputs, options),
            None => console::print(&text),
        }
    }

    pub fn send_files(&self, files: &[OutputFile], inputs: &[&Path], options: &Options) -> Result<()> {
        if !self.check {
            let validation = options.clone().anchor_validation(Path::new(""));
            return OutputFile::write_all(files, &[inputs, validation.as_deref().as_slice()].concat());
        }
        files.iter().find(|file| !file.is_up_to_date()).map_or(Ok(()), |stale| {
            let state = if stale.path().exists() { "is not what would be written" } else { "does not exist" };
            Err(Error::data(format!("{} {state}", stale.path().display()))
                .help("run the same command without `--check`"))
        })
    }
}

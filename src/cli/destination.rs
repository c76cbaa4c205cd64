//! Where a result goes: standard output, a file, or a comparison with a file.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Options, OutputFile, Result};
use clap::Args;

use super::{console, interrupts};

#[derive(Args)]
pub struct Destination {
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write nothing, and fail unless the file that -o names already holds what would be written
    #[arg(long, requires = "output", hide_short_help = true)]
    check: bool,
}

impl Destination {
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.as_os_str() != "-" || self.check)
    }

    /// Which of the `offered` formats to write; the first is the default.
    pub fn format<'a>(&self, asked: Option<&'a str>, offered: &[&'a str]) -> Result<&'a str> {
        crate::front_end::output_format(self.file().unwrap_or(Path::new("")), asked, offered)
    }

    /// `inputs`, and files that `options` name, are never overwritten.
    pub fn send(&self, text: impl Display, inputs: &[&Path], options: &Options) -> Result<()> {
        self.stream(|out| write!(out, "{text}"), inputs, options)
    }

    pub fn stream(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        inputs: &[&Path],
        options: &Options,
    ) -> Result<()> {
        match self.file() {
            None => console::stream(write),
            Some(path) if self.check => {
                let mut bytes = Vec::new();
                write(&mut bytes).map_err(console::unwritten)?;
                check(&[OutputFile::new(path, String::from_utf8_lossy(&bytes).into_owned())])
            }
            Some(path) => guarded(inputs, options, |inputs| OutputFile::stream(path, inputs, write)),
        }
    }

    pub fn send_files(&self, files: &[OutputFile], inputs: &[&Path], options: &Options) -> Result<()> {
        if self.check { check(files) } else { guarded(inputs, options, |inputs| OutputFile::write_all(files, inputs)) }
    }
}

/// Hands `write` every input, and sees that an interrupt leaves no temporary file.
fn guarded(inputs: &[&Path], options: &Options, write: impl FnOnce(&[&Path]) -> Result<()>) -> Result<()> {
    interrupts::clean_up_on_interrupt();
    let named = options.clone().anchor_paths(Path::new(""));
    write(&inputs.iter().copied().chain(named.iter().map(PathBuf::as_path)).collect::<Vec<_>>())
}

fn check(files: &[OutputFile]) -> Result<()> {
    let Some(stale) = files.iter().find(|file| !file.is_up_to_date()) else { return Ok(()) };
    let state = if stale.path().exists() { "is not what would be written" } else { "does not exist" };
    let mut message = format!("{} {state}", stale.path().display());
    let mut help = "run the same command without `--check`";
    match files.iter().find_map(OutputFile::interface_changes) {
        Some(changes) if changes.is_empty() => message += "; its features and labels are the same",
        Some(changes) => {
            message += &format!(", and its interface changes:\n- {}", changes.join("\n- "));
            help = "run without `--check`, and update the callers. To keep what they already use, train with `--like` and the earlier model";
        }
        None => {}
    }
    Err(Error::data(message).help(help))
}

//! Writing files safely: whole or not at all, and never over an input.

mod changes;
mod format;
mod staging;

pub use format::output_format;
pub use staging::discard_unfinished_files;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use staging::Staged;

/// Text that belongs in a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OutputFile {
    path: PathBuf,
    text: String,
    /// The user did not name this file, so it may replace only one that was generated.
    is_companion: bool,
}

impl OutputFile {
    /// Text for the file `path`.
    pub fn new(path: impl Into<PathBuf>, text: String) -> Self {
        Self { path: path.into(), text, is_companion: false }
    }

    pub(super) fn companion(path: PathBuf, text: String) -> Self {
        Self { path, text, is_companion: true }
    }

    /// Where it belongs.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it holds.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the file already holds this text.
    pub fn is_up_to_date(&self) -> bool {
        self.path.is_file() && std::fs::read(&self.path).is_ok_and(|bytes| bytes == self.text.as_bytes())
    }

    /// How the features and labels in this text differ from those in the file, if both are generated code or saved models.
    #[doc(hidden)]
    pub fn interface_changes(&self) -> Option<Vec<String>> {
        changes::between(&std::fs::read_to_string(&self.path).ok()?, &self.text)
    }

    /// Writes every file, or leaves them as they were: none is ever half written, none replaces one
    /// of `inputs` or a read-only file, and a C header replaces only one that was generated.
    ///
    /// ```
    /// let file = treegen::OutputFile::new("examples/iris.arff", String::new());
    /// assert!(treegen::OutputFile::write_all(&[file], &["examples/iris.arff".as_ref()]).is_err());
    /// ```
    pub fn write_all(files: &[Self], inputs: &[&Path]) -> Result<()> {
        for file in files {
            refuse_input(&file.path, inputs)?;
            file.refuse_handwritten()?;
        }
        let stage = |file: &Self| {
            Staged::new(&file.path, |out| out.write_all(file.text.as_bytes())).map_err(unwritable(&file.path))
        };
        let staged = files.iter().map(stage).collect::<Result<Vec<_>>>()?;
        for (file, staged) in files.iter().zip(staged) {
            staged.finish().map_err(unwritable(&file.path))?;
        }
        Ok(())
    }

    /// Writes one file as safely, from a source too long to hold in memory. It may fail with an [`Error`] of its own.
    #[doc(hidden)]
    pub fn stream(path: &Path, inputs: &[&Path], write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        refuse_input(path, inputs)?;
        Staged::new(path, write).and_then(Staged::finish).map_err(unwritable(path))
    }

    fn refuse_handwritten(&self) -> Result<()> {
        let is_generated =
            || std::fs::read(&self.path).is_ok_and(|bytes| memchr::memmem::find(&bytes, b"@generated").is_some());
        if self.is_companion && self.path.is_file() && !is_generated() {
            let message = format!("{} does not say `@generated`, so it will not be overwritten", self.path.display());
            return Err(Error::data(message).help("move it, or write to another name"));
        }
        Ok(())
    }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        let cause = |error: io::Error| Error::data(format!("cannot write {}: {}", path.display(), error.kind()));
        error.downcast().unwrap_or_else(cause)
    }
}

fn refuse_input(path: &Path, inputs: &[&Path]) -> Result<()> {
    let Some(target) = path.canonicalize().ok().filter(|target| target.is_file()) else { return Ok(()) };
    let real = |input: &&Path| {
        if input.as_os_str() == "-" { Path::new("/dev/stdin").canonicalize() } else { input.canonicalize() }
    };
    if inputs.iter().filter_map(|input| real(input).ok()).any(|input| input == target) {
        return Err(Error::data(format!("{} is an input, so it will not be overwritten", path.display()))
            .help("write to another file"));
    }
    Ok(())
}

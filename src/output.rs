//! Writing files safely: whole or not at all, and never over an input.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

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

    pub(crate) fn companion(path: PathBuf, text: String) -> Self {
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

    /// Writes every file, or leaves them as they were: none is ever half written, none replaces one
    /// of `inputs`, and a C header replaces only one that was generated.
    ///
    /// ```
    /// let file = treegen::OutputFile::new("examples/iris.arff", String::new());
    /// assert!(treegen::OutputFile::write_all(&[file], &["examples/iris.arff".as_ref()]).is_err());
    /// ```
    pub fn write_all(files: &[Self], inputs: &[&Path]) -> Result<()> {
        files.iter().try_for_each(|file| file.check_replaceable(inputs))?;
        let staged = files
            .iter()
            .map(|file| file.stage().map_err(|error| file.unwritable(error)))
            .collect::<Result<Vec<_>>>()?;
        files.iter().zip(staged).try_for_each(|(file, staged)| {
            let written = match staged {
                Some((temporary, target)) => temporary.persist(target).map(drop).map_err(|failure| failure.error),
                None => std::fs::write(&file.path, &file.text),
            };
            written.or_else(|error| {
                if error.kind() == std::io::ErrorKind::BrokenPipe { Ok(()) } else { Err(file.unwritable(error)) }
            })
        })
    }

    fn unwritable(&self, error: std::io::Error) -> Error {
        Error::data(format!("cannot write {}: {}", self.path.display(), error.kind()))
    }

    fn check_replaceable(&self, inputs: &[&Path]) -> Result<()> {
        let Some(target) = self.path.canonicalize().ok().filter(|target| target.is_file()) else { return Ok(()) };
        let real = |input: &&Path| {
            if input.as_os_str() == "-" { Path::new("/dev/stdin").canonicalize() } else { input.canonicalize() }
        };
        if inputs.iter().filter_map(|input| real(input).ok()).any(|input| input == target) {
            return Err(Error::data(format!("{} is an input, so it will not be overwritten", self.path.display()))
                .help("write to another file"));
        }
        if self.is_companion
            && !std::fs::read(&target).is_ok_and(|bytes| memchr::memmem::find(&bytes, b"@generated").is_some())
        {
            let error = Error::data(format!(
                "{} does not say `@generated`, so it will not be overwritten",
                self.path.display()
            ));
            return Err(error.help("move it, or write to another name"));
        }
        Ok(())
    }

    /// The text in a temporary file beside its target; nothing for a device or a pipe.
    fn stage(&self) -> std::io::Result<Option<(tempfile::NamedTempFile, PathBuf)>> {
        let existing = self.path.metadata().ok();
        if existing.as_ref().is_some_and(|existing| existing.is_dir()) {
            return Err(std::io::ErrorKind::IsADirectory.into());
        } else if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(None);
        }
        let target = self.path.canonicalize().or_else(|_| std::path::absolute(&self.path))?;
        // Made like any new file, since a temporary one would be readable only by its owner.
        let mut temporary = tempfile::Builder::new()
            .make_in(target.parent().unwrap_or(&target), |path| std::fs::File::create_new(path))?;
        temporary.write_all(self.text.as_bytes())?;
        if let Some(existing) = existing {
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Some((temporary, target)))
    }
}

//! Generated code as text and as files: its language, its name, and safe writing.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::emit::{self, Request, java_class, snake_name};
use crate::error::{Error, Result};
use crate::options::{Lang, Missing, Options, Stage};
use crate::tree::Model;

/// Text that belongs in a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OutputFile {
    path: PathBuf,
    text: String,
    /// The user did not name this file, so it may replace only one that was generated.
    is_companion: bool,
}

/// A file's name without its folder and extensions.
pub(crate) fn stem(path: &Path) -> String {
    let name = path.file_name().map_or("".into(), |name| name.to_string_lossy());
    match Path::new(name.strip_suffix(".gz").unwrap_or(&name)).file_stem() {
        Some(stem) if stem != "-" => stem.to_string_lossy().into_owned(),
        _ => "rule".to_owned(),
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Options {
    /// The language asked for, else the one that a file's extension says, else Rust.
    pub fn lang_for(&self, path: impl AsRef<Path>) -> Lang {
        self.emit.lang.unwrap_or(match extension(path.as_ref()).as_str() {
            "c" | "h" | "cc" | "cpp" | "hpp" => Lang::C,
            "java" => Lang::Java,
            _ => Lang::Rust,
        })
    }

    /// The name of the Rust module, the C prefix or the Java class: `name`, else one made from `stem`.
    pub fn unit_name(&self, lang: Lang, stem: &str) -> String {
        let name = self.emit.name.as_deref();
        match lang {
            Lang::Java => java_class(name.unwrap_or(stem), name.is_some()),
            Lang::Rust | Lang::C => snake_name(name.unwrap_or(stem)),
        }
    }
}

impl Model {
    /// The tree as source code; for C, one header with everything.
    ///
    /// ```
    /// # use treegen::{Lang, Model, Options, Table};
    /// # let model = Model::fit(&Table::read("examples/ball.arff", &Options::new())?, &Options::new())?;
    /// let java = model.emit(&Options::new().lang(Lang::Java).name("Bounce"))?;
    /// assert!(java.contains("public final class Bounce"));
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn emit(&self, options: &Options) -> Result<String> {
        self.emit_as(options, &stem(Path::new(&self.origin.table)))
    }

    pub(crate) fn emit_as(&self, options: &Options, stem: &str) -> Result<String> {
        let lang = options.emit.lang.unwrap_or_default();
        Ok(self.source(options, lang, &options.unit_name(lang, stem), None)?.0)
    }

    /// The tree as the file `path`, whose extension and stem are the default language and name.
    /// A `.c` file comes with its `.h`. Nothing is written yet.
    ///
    /// ```
    /// # use treegen::{Model, Options, Table};
    /// # let model = Model::fit(&Table::read("examples/ball.arff", &Options::new())?, &Options::new())?;
    /// let files = model.emit_files(&Options::new(), "rule.c")?;
    /// assert_eq!(files.iter().map(|file| file.path()).collect::<Vec<_>>(), ["rule.h", "rule.c"]);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn emit_files(&self, options: &Options, path: impl AsRef<Path>) -> Result<Vec<OutputFile>> {
        let (path, stem) = (path.as_ref(), stem(path.as_ref()));
        let lang = options.lang_for(path);
        let mut name = options.unit_name(lang, &stem);
        if lang == Lang::Java && extension(path) == "java" && options.emit.name.is_none() {
            name = java_class(&stem, true);
            if name != stem {
                let error = Error::usage(format!(
                    "Java names a class after its file, and `{stem}` cannot be the name of this one"
                ));
                return Err(error.help(format!("write to {name}.java")));
            }
        }
        let header = (lang == Lang::C && matches!(extension(path).as_str(), "c" | "cc" | "cpp"))
            .then(|| path.with_extension("h"));
        let header_name = header.as_ref().and_then(|header| header.file_name()).map(|name| name.to_string_lossy());
        let (text, header_text) = self.source(options, lang, &name, header_name.as_deref())?;
        let header = header.clone().zip(header_text).map(|(path, text)| OutputFile { path, text, is_companion: true });
        Ok(header.into_iter().chain([OutputFile::new(path, text)]).collect())
    }

    fn source(
        &self,
        options: &Options,
        lang: Lang,
        name: &str,
        header_file: Option<&str>,
    ) -> Result<(String, Option<String>)> {
        // The header tells the rule in force, whether it was saved with the model or given now.
        let mut shown = options.clone();
        shown.emit.missing = shown.emit.missing.or((self.missing != Missing::Blend).then_some(self.missing));
        emit::emit(self, &options.emit, Request { lang, name, header_file, flags: shown.flags(&[Stage::Emit]) })
    }
}

impl OutputFile {
    /// Text for the file `path`.
    pub fn new(path: impl Into<PathBuf>, text: String) -> Self {
        Self { path: path.into(), text, is_companion: false }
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
        let real =
            |input: &&Path| if *input == "-" { Path::new("/dev/stdin").canonicalize() } else { input.canonicalize() };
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

//! Generated code as text and as files: its language and its name.

use std::path::Path;

use crate::emit::{self, Request, java_class, snake_name};
use crate::error::{Error, Result};
use crate::options::{Lang, Missing, Options, Stage, Value};
use crate::output::{OutputFile, output_format};
use crate::tree::Model;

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
        self.checked_lang_for(path.as_ref()).ok().or(self.emit.lang).unwrap_or_default()
    }

    /// Like [`Options::lang_for`], but it is a wrong call if the extension plainly means something else.
    pub fn checked_lang_for(&self, path: &Path) -> Result<Lang> {
        if extension(path) == "json" {
            return Err(
                Error::usage("source code does not belong in a .json file").help("`treegen train` saves a model")
            );
        }
        let asked = self.emit.lang.map(|lang| Lang::CHOICES[lang as usize]);
        Ok(Lang::from_text(output_format(path, asked, Lang::CHOICES)?).unwrap_or_default())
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
        let lang = options.checked_lang_for(path)?;
        let mut name = options.unit_name(lang, &stem);
        if lang == Lang::Java && extension(path) == "java" {
            name = java_class(options.emit.name.as_deref().unwrap_or(&stem), true);
            if name != stem {
                let error =
                    Error::usage(format!("Java names a file after its class, and this class would be `{name}`"));
                return Err(error.help(format!("write to {name}.java")));
            }
        }
        let header = (lang == Lang::C && matches!(extension(path).as_str(), "c" | "cc" | "cpp" | "cxx"))
            .then(|| path.with_extension("h"));
        let header_name = header.as_ref().and_then(|header| header.file_name()).map(|name| name.to_string_lossy());
        let (text, header_text) = self.source(options, lang, &name, header_name.as_deref())?;
        let header = header.clone().zip(header_text).map(|(path, text)| OutputFile::companion(path, text));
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

//! Generated code as text and as files: its language and its name.

use std::path::Path;

use super::output::{OutputFile, output_format};
use crate::emit::{SourceFile, Unit, backend};
use crate::error::{Error, Result};
use crate::lower::{self, Program};
use crate::model::Model;
use crate::options::{Lang, Layout, Missing, OptionValue, Options, Stage};

/// A file's name without its folder and extensions.
pub(super) fn stem(path: &Path) -> String {
    let name = path.file_name().map_or("".into(), |name| name.to_string_lossy());
    match Path::new(name.strip_suffix(".gz").unwrap_or(&name)).file_stem() {
        Some(stem) if stem != "-" => stem.to_string_lossy().into_owned(),
        _ => "rule".to_owned(),
    }
}

impl Options {
    /// The language asked for, else the one that a file's extension says, else Rust.
    #[doc(hidden)]
    pub fn lang_for(&self, path: impl AsRef<Path>) -> Lang {
        self.checked_lang_for(path.as_ref()).ok().or(self.emit.lang).unwrap_or_default()
    }

    /// Like [`Options::lang_for`], but it is a wrong call if the extension plainly means something else.
    #[doc(hidden)]
    pub fn checked_lang_for(&self, path: &Path) -> Result<Lang> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            return Err(
                Error::usage("source code does not belong in a .json file").help("`treegen train` saves a model")
            );
        }
        let asked = self.emit.lang.map(|lang| Lang::CHOICES[lang as usize]);
        Ok(Lang::from_text(output_format(path, asked, Lang::CHOICES)?).unwrap_or_default())
    }

    /// The name of the Rust module, the C prefix or the Java class: `name`, else one made from `stem`.
    #[doc(hidden)]
    pub fn unit_name(&self, lang: Lang, stem: &str) -> String {
        (backend(lang).unit_name)(self.emit.name.as_deref().unwrap_or(stem), self.emit.name.is_some())
    }

    /// The name of a file with all the code for an input called `stem`.
    #[doc(hidden)]
    pub fn default_file(&self, stem: &str) -> String {
        let lang = self.emit.lang.unwrap_or_default();
        let given = self.emit.name.as_deref();
        let name = if backend(lang).names_file_after_unit {
            self.unit_name(lang, stem)
        } else {
            given.unwrap_or(stem).to_owned()
        };
        format!("{name}.{}", backend(lang).extensions[0])
    }

    /// These options less the ones that only other languages have.
    pub(super) fn fit_for(&self, lang: Lang) -> Self {
        let mut options = self.keeping(|spec| backend(lang).honours(spec)).lang(lang);
        if options.emit.layout == Some(Layout::Packed) && !backend(lang).target.can_pack {
            options.emit.layout = None;
        }
        options
    }

    pub(super) fn unit<'a>(&'a self, name: String, input_stem: &'a str, path: Option<&'a Path>) -> Unit<'a> {
        Unit { name, options: &self.emit, input_stem, path }
    }
}

impl Model {
    /// The model as source code; for C, one header with everything.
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

    pub(super) fn emit_as(&self, options: &Options, stem: &str) -> Result<String> {
        let lang = options.emit.lang.unwrap_or_default();
        let files = (backend(lang).write)(
            &self.program(options, lang)?,
            &options.unit(options.unit_name(lang, stem), stem, None),
        )?;
        Ok(files.into_iter().next_back().map(|file| file.text).unwrap_or_default())
    }

    /// The model as the file `path`, whose extension and stem are the default language and name.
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
        self.emit_files_as(options, path.as_ref(), &stem(Path::new(&self.origin.table)))
    }

    pub(super) fn emit_files_as(&self, options: &Options, path: &Path, input_stem: &str) -> Result<Vec<OutputFile>> {
        let stem = stem(path);
        let lang = options.checked_lang_for(path)?;
        let backend = backend(lang);
        let mut name = options.unit_name(lang, &stem);
        let extension = backend.extensions[0];
        if backend.names_file_after_unit && path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
        {
            name = (backend.unit_name)(options.emit.name.as_deref().unwrap_or(&stem), true);
            if name != stem {
                let error = Error::usage(format!(
                    "{} names a file after its class, and this class would be `{name}`",
                    backend.title
                ));
                return Err(error.help(format!("write to {name}.{extension}")));
            }
        }
        let file = |SourceFile { companion_extension, text }| match companion_extension {
            Some(extension) => OutputFile::companion(path.with_extension(extension), text),
            None => OutputFile::new(path, text),
        };
        Ok((backend.write)(&self.program(options, lang)?, &options.unit(name, input_stem, Some(path)))?
            .into_iter()
            .map(file)
            .collect())
    }

    pub(super) fn check_missing_rule(&self, options: &Options) -> Result<()> {
        if options.emit.missing == Some(Missing::Learned) && self.can_blend() {
            return Err(Error::usage("this model has not learned where missing values go")
                .help("train it with `--missing learned`"));
        }
        Ok(())
    }

    pub(super) fn program(&self, options: &Options, lang: Lang) -> Result<Program> {
        self.check_missing_rule(options)?;
        if let Some((spec, _)) = options.given().into_iter().find(|(spec, _)| !backend(lang).honours(spec)) {
            let owners = Lang::ALL.iter().map(|&other| backend(other)).filter(|other| other.honours(spec));
            let owners = owners.map(|owner| owner.title).collect::<Vec<_>>().join(", ");
            let reason =
                if backend(lang).target.is_one_expression { "; a query has no functions or arrays" } else { "" };
            return Err(Error::usage(format!("`--{}` is for {owners}{reason}", spec.flag()))
                .help("change `--lang`, or drop it"));
        }
        if let Some(number) = options.learn.number.filter(|&number| number != self.number()) {
            let error = Error::usage(format!(
                "the model holds its numbers as `{}`, so its code cannot use `{number}`",
                self.number()
            ));
            return Err(error.help("the number type is part of the model: give it when training"));
        }
        // The header tells the rule in force, whether it was saved with the model or given now.
        let mut shown = options.clone();
        if self.missing != Missing::Blend {
            shown.emit.missing.get_or_insert(self.missing);
        }
        lower::lower(self, &options.emit, &shown.flags(&[Stage::Emit]), &backend(lang).target)
    }
}

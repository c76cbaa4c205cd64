//! What a back end tells the rest of treegen.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use crate::error::Result;
use crate::lower::{Program, Target};
use crate::options::{EmitOptions, OptionSpec, Tag};

pub(crate) struct Backend {
    /// The language as people write its name.
    pub title: &'static str,
    /// The extensions that mean it. The first is that of a file with everything in it.
    pub extensions: &'static [&'static str],
    pub target: Target,
    /// Which of the options that only one language has are its own.
    pub own_options: &'static [&'static str],
    /// The name of the module, prefix or class, from a name that was given or from a file's stem.
    pub unit_name: fn(name: &str, is_given: bool) -> String,
    /// Whether the file must be called what the unit is.
    pub names_file_after_unit: bool,
    /// The source, after any file that belongs beside it.
    pub write: fn(&Program, &Unit) -> Result<Vec<SourceFile>>,
    /// The variables that name the compiler and its flags for `verify`, each with its default.
    pub compiler: [&'static str; 2],
    pub compiler_flags: Option<[&'static str; 2]>,
    pub harness: fn(&Program, &Unit, compiler: &str, folder: &Path) -> Harness,
}

impl Backend {
    pub fn honours(&self, option: &OptionSpec) -> bool {
        if option.has(Tag::OneLanguage) {
            return self.own_options.contains(&option.name);
        }
        !(option.has(Tag::NeedsFunctions) && self.target.is_one_expression)
    }
}

/// What is being written, beyond the program.
pub(crate) struct Unit<'a> {
    pub name: String,
    pub options: &'a EmitOptions,
    /// The name of the table or model, without its folder and extension.
    pub input_stem: &'a str,
    /// The file that it goes to, if there is one.
    pub path: Option<&'a Path>,
}

pub(crate) struct SourceFile {
    /// For a file beside the one that was asked for, its own extension.
    pub companion_extension: Option<&'static str>,
    pub text: String,
}

impl SourceFile {
    pub(super) fn only(text: String) -> Vec<Self> {
        vec![Self { companion_extension: None, text }]
    }
}

/// How `verify` runs generated code in a folder.
///
/// The driver reads doubles from standard input: the number of rows, the number of tested features, each one's
/// index, and then the rows. For `--minimal` code, which has no `from_row`, they are the fields' own values, with a
/// category as its index and one past the last for missing. For each row it prints a line of numbers: the answer, the
/// answer by another way, any probabilities, scores and SHAP values, and then any probabilities and SHAP values from a
/// batch. Any explanation follows a tab, in UTF-8.
/// Its last line is the result of the self-test.
pub(crate) struct Harness {
    /// The file that is to hold the generated code.
    pub source_file: String,
    /// The name and text of each other file.
    pub files: Vec<(&'static str, String)>,
    /// The compiler's arguments after its flags.
    pub build: Vec<OsString>,
    /// Otherwise the compiler runs where the user is, since flags may hold relative paths.
    pub builds_in_folder: bool,
    /// `None` if the compiler is an interpreter, and so has run the driver already.
    pub run: Option<Command>,
}

impl Harness {
    pub(super) fn interpreted(source_file: &str, driver: (&'static str, String), folder: &Path) -> Self {
        let build = vec![folder.join(driver.0).into()];
        Self { source_file: source_file.to_owned(), files: vec![driver], build, builds_in_folder: false, run: None }
    }
}

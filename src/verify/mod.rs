//! Proof on the user's own compiler: build the generated code, run it, and compare it with the model.

mod compare;
mod rows;

use std::path::Path;
use std::process::Command;

use crate::data::Table;
use crate::emit::{Unit, backend};
use crate::error::{Error, Result, counted, printable};
use crate::lower::Program;
use crate::model::Model;
use crate::options::Lang;
use rows::CheckedRows;

/// Generated code, with what it was made from.
pub(crate) struct Subject<'a> {
    /// With the rule for missing values that the code follows.
    pub model: &'a Model,
    pub program: &'a Program,
    pub unit: &'a Unit<'a>,
    pub source: &'a str,
}

/// A compiler to check generated code with.
///
/// ```
/// use treegen::{Lang, Model, Options, Table, Verifier};
///
/// let options = Options::new();
/// let table = Table::read("examples/iris.arff", &options)?;
/// let model = Model::fit(&table, &options)?;
/// let verified = Verifier::from_env(Lang::Rust).verify(&model, &options, &[&table])?;
/// assert_eq!(verified.table_rows, 150);
/// # Ok::<(), treegen::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Verifier {
    pub(crate) lang: Lang,
    /// The compiler and its flags.
    command: Vec<String>,
}

/// The rows on which the code gave the model's answer, probabilities and scores.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// Rows of the tables that were given.
    pub table_rows: usize,
    /// Rows made up to reach every leaf, both sides of every threshold and every missing case.
    pub made_up_rows: usize,
}

impl std::fmt::Display for Verified {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let all = counted(self.table_rows + self.made_up_rows, "row");
        write!(
            f,
            "the code agrees with the model on all {all}: {} from tables and {} made up",
            self.table_rows, self.made_up_rows
        )
    }
}

impl Verifier {
    /// The compiler and flags that the language's usual variables name, such as `CC` and `CFLAGS`.
    pub fn from_env(lang: Lang) -> Self {
        let variable = |[name, default]: [&str; 2]| {
            std::env::var(name).ok().filter(|value| !value.trim().is_empty()).unwrap_or(default.to_owned())
        };
        let compiler = variable(backend(lang).compiler);
        let flags = backend(lang).compiler_flags.map(variable).unwrap_or_default();
        // A path may hold spaces; anything else is a command line such as `ccache gcc`.
        let compiler = if Path::new(&compiler).is_file() {
            vec![compiler.as_str()]
        } else {
            compiler.split_whitespace().collect()
        };
        Self::new(lang, compiler.into_iter().chain(flags.split_whitespace()))
    }

    /// A compiler and its flags.
    pub fn new(lang: Lang, command: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { lang, command: command.into_iter().map(Into::into).collect() }
    }

    pub(crate) fn check(&self, subject: &Subject, tables: &[&Table]) -> Result<Verified> {
        let unusable = |error: std::io::Error| Error::data(format!("cannot use a temporary folder: {error}"));
        let folder = tempfile::tempdir().map_err(unusable)?;
        let mut rows = CheckedRows::new(subject.model, tables);
        if subject.program.query.is_some() {
            rows.fit_to_database();
        }
        let (compiler, flags) = self.command.split_first().ok_or_else(|| Error::usage("no compiler was named"))?;
        let backend = backend(self.lang);
        let input = folder.path().join("rows.bin");
        let harness = (backend.harness)(subject.program, subject.unit, compiler, folder.path());
        for (name, text) in harness
            .files
            .iter()
            .map(|(name, text)| (*name, text.as_str()))
            .chain([(&*harness.source_file, subject.source)])
        {
            let path = folder.path().join(name);
            path.parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| std::fs::write(&path, text))
                .map_err(unusable)?;
        }
        std::fs::write(&input, rows.to_bytes(subject.program)).map_err(unusable)?;

        let help = format!(
            "install the compiler or name it in {}; it must build programs for this machine",
            backend.compiler[0]
        );
        let mut build = Command::new(compiler);
        if harness.builds_in_folder {
            build.current_dir(folder.path());
        }
        let mut output = run(build.args(flags).args(harness.build), &input).map_err(|error| error.help(help))?;
        if let Some(mut built) = harness.run {
            let help = "for a cross compiler, generate with `--self-test` and run that on the device";
            output = run(&mut built, &input).map_err(|error| error.help(help))?;
        }
        compare::compare(subject, &rows, &output)?;
        Ok(Verified { table_rows: rows.table_rows(), made_up_rows: rows.len() - rows.table_rows() })
    }
}

fn run(command: &mut Command, input: &Path) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let stdin = std::fs::File::open(input);
    let output = stdin
        .and_then(|stdin| command.stdin(stdin).output())
        .map_err(|error| Error::data(format!("cannot run {program}: {error}")))?;
    if !output.status.success() {
        let said: Vec<_> = String::from_utf8_lossy(&output.stderr).lines().take(30).map(printable).collect();
        return Err(Error::data(format!("{program} failed ({}):\n{}", output.status, said.join("\n"))));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

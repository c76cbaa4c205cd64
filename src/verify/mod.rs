//! Proof on the user's own compiler: build the generated code, run it, and compare it with the model.

mod driver;
mod rows;

use std::path::Path;
use std::process::{Command, Stdio};

use crate::data::Table;
use crate::error::{Error, Result, counted, printable};
use crate::options::{Lang, Options};
use crate::tree::{Model, Predictor};
use rows::Rows;

/// Fused multiply-adds and `-ffast-math` may move a probability's last digits.
const TOLERANCE: f64 = 1e-9;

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
    lang: Lang,
    /// The compiler and its flags.
    command: Vec<String>,
}

/// The rows on which the code gave the model's label and probabilities.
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
    /// The compiler that `RUSTC`, `CC` or `JAVAC` names, with `RUSTFLAGS`, `CFLAGS` or `JAVAFLAGS`.
    pub fn from_env(lang: Lang) -> Self {
        let variable = |name, default: &str| {
            std::env::var(name).ok().filter(|value| !value.trim().is_empty()).unwrap_or(default.to_owned())
        };
        let (compiler, flags) = match lang {
            Lang::Rust => (variable("RUSTC", "rustc"), variable("RUSTFLAGS", "-C opt-level=1")),
            Lang::C => (variable("CC", "cc"), variable("CFLAGS", "-O1")),
            Lang::Java => (variable("JAVAC", "javac"), variable("JAVAFLAGS", "")),
        };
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

    /// Generates the code and checks it. The error tells the first row that differs.
    pub fn verify(&self, model: &Model, options: &Options, tables: &[&Table]) -> Result<Verified> {
        let options = options.clone().lang(self.lang).name(options.emit.name.as_deref().unwrap_or("Rule"));
        self.verify_source(model, &options, tables, &model.emit(&options)?)
    }

    /// Checks source that was generated earlier with `options`, which must give its name. For C it is one header.
    pub fn verify_source(&self, model: &Model, options: &Options, tables: &[&Table], source: &str) -> Result<Verified> {
        tables.iter().try_for_each(|table| model.check_schema(table))?;
        let unusable = |error: std::io::Error| Error::data(format!("cannot use a temporary folder: {error}"));
        let (folder, rows) = (tempfile::tempdir().map_err(unusable)?, Rows::new(model, tables));
        let plan = driver::plan(self.lang, options, source);
        for (name, bytes) in plan
            .files
            .iter()
            .map(|(name, text)| (name.as_str(), text.as_bytes()))
            .chain([("rows.bin", &rows.to_bytes()[..])])
        {
            std::fs::write(folder.path().join(name), bytes).map_err(unusable)?;
        }
        let (compiler, flags) = self.command.split_first().ok_or_else(|| Error::usage("no compiler was named"))?;
        let variable = ["RUSTC", "CC", "JAVAC"][self.lang as usize];
        let built = run(Command::new(compiler).args(flags).args(plan.build_arguments(folder.path())), None);
        built.map_err(|error| {
            error
                .help(format!("install the compiler or name it in {variable}; it must build programs for this machine"))
        })?;
        let output = run(&mut plan.run_command(compiler, folder.path()), Some(&folder.path().join("rows.bin")));
        let output = output.map_err(|error| {
            error.help("for a cross compiler, generate with `--self-test` and run that on the device")
        })?;
        compare(Predictor::new(model, options.emit.missing.unwrap_or(model.missing)), &rows, &output)?;
        Ok(Verified { table_rows: rows.table_rows(), made_up_rows: rows.len() - rows.table_rows() })
    }
}

fn run(command: &mut Command, input: Option<&Path>) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let stdin = input.map_or(Ok(Stdio::null()), |path| std::fs::File::open(path).map(Stdio::from));
    let output = stdin
        .and_then(|stdin| command.stdin(stdin).output())
        .map_err(|error| Error::data(format!("cannot run {program}: {error}")))?;
    if !output.status.success() {
        let said: Vec<_> = String::from_utf8_lossy(&output.stderr).lines().take(30).map(printable).collect();
        return Err(Error::data(format!("{program} failed ({}):\n{}", output.status, said.join("\n"))));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Each line of `output` has the label from each way to classify and then, after `|`, the probabilities.
/// The last has the result of the self-test.
fn compare(predictor: Predictor, rows: &Rows, output: &str) -> Result<()> {
    let mut lines = output.lines();
    for index in 0..rows.len() {
        let expected = predictor.predict(|feature| rows.value(index, feature));
        let (labels, shares) = lines.next().and_then(|line| line.split_once('|')).unwrap_or_default();
        let labels: Vec<_> = labels.split_whitespace().map(|label| label.parse().unwrap_or(usize::MAX)).collect();
        let shares: Vec<f64> = shares.split_whitespace().map(|share| share.parse().unwrap_or(f64::NAN)).collect();
        let shares_agree = shares.len() == expected.probabilities.len()
            && shares.iter().zip(&expected.probabilities).all(|(a, b)| (a - b).abs() <= TOLERANCE);
        let wrong_label = labels.iter().copied().find(|&label| label != expected.label);
        if wrong_label.is_some() || labels.is_empty() || !shares_agree {
            let code = rows.describe_answer(wrong_label.or(labels.first().copied()), &shares);
            let model = rows.describe_answer(Some(expected.label), &expected.probabilities);
            return Err(Error::data(format!(
                "the code differs from the model on {}\nthe code gives  {code}\nthe model gives {model}",
                rows.describe(index)
            )));
        }
    }
    match lines.next() {
        Some("0") => Ok(()),
        row => Err(Error::data(format!("the code's self-test fails at its row {}", row.unwrap_or("?")))),
    }
}

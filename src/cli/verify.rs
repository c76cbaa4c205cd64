//! `treegen verify`: the code against the model, on the user's compiler.

use std::path::{Path, PathBuf};

use crate::front_end::Purpose;
use crate::{Error, Lang, Options, Result, Verifier};

use super::console::{self, Console};
use super::flags::Flags;

#[derive(clap::Args)]
#[command(
    after_long_help = "The compiler and its flags come from RUSTC and RUSTFLAGS, CC and CFLAGS, JAVAC and JAVAFLAGS, PYTHON, NODE or GO. SQL runs in Python's SQLite."
)]
pub struct VerifyCommand {
    /// A table to learn from, or a model
    ///
    /// A table is ARFF, CSV, TSV, plain columns, Parquet, xlsx or ods. A model is one that treegen saved, or one from XGBoost,
    /// LightGBM, scikit-learn, CatBoost or ONNX. Write - for standard input.
    input: PathBuf,
    /// Also check the rows of this file
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// Check this file rather than fresh code
    ///
    /// It must have been generated with the same options.
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
}

impl VerifyCommand {
    pub fn run(&self, flags: &Flags) -> Result<()> {
        let options = &flags.options;
        let console = Console::new(options);
        let lang = options.lang_for(self.source.as_deref().unwrap_or(Path::new("")));
        let input = console.open(&self.input, Purpose::Code, Some(lang))?;
        let model = input.model();
        let mut rows = None;
        if let Some(path) = &self.rows {
            let table = flags.read_rows(|options| model.read_rows(path, options))?;
            console.notes(table.notes());
            rows = Some(table);
        }
        let tables: Vec<_> = input.table().into_iter().chain(&rows).collect();
        let verifier = Verifier::from_env(lang);
        let verified = match &self.source {
            Some(path) => {
                verifier.verify_source(model, &named_after(options, path), &tables, &read_source(lang, path)?)
            }
            None => verifier.verify(model, &options.clone().name(options.unit_name(lang, input.stem())), &tables),
        };
        let verified = verified.map_err(|error| input.with_fitting_hint(error))?;
        console::print(&format!("{lang}, predicting {}: {verified}\n", model.schema().class()))
    }
}

fn named_after(options: &Options, path: &Path) -> Options {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    options.clone().name(options.given_name().unwrap_or(&stem))
}

/// A `.c` file is checked with its header in place of the line that includes it.
fn read_source(lang: Lang, path: &Path) -> Result<String> {
    let read = |path: &Path| {
        std::fs::read_to_string(path).map_err(|error| Error::data(format!("cannot read {}: {error}", path.display())))
    };
    let source = read(path)?;
    let header = path.with_extension("h");
    let include = format!("#include \"{}\"", header.file_name().unwrap_or_default().display());
    Ok(if lang == Lang::C && source.contains(&include) {
        source.replacen(&include, &read(&header)?, 1)
    } else {
        source
    })
}

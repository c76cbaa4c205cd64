//! `treegen verify`: the code against the model, on the user's compiler.

use std::path::{Path, PathBuf};

use treegen::{Error, Lang, Options, Result, Verifier};

use crate::console::{self, Console};
use crate::flags::{Flags, RowsFlags};

#[derive(clap::Args)]
#[command(
    after_help = "The compiler and its flags come from RUSTC and RUSTFLAGS, CC and CFLAGS, JAVAC and JAVAFLAGS, PYTHON, NODE or GO. SQL runs in Python's SQLite."
)]
pub struct Arguments {
    /// A table, a saved model or another library's model; - is standard input
    input: PathBuf,
    /// More rows to check on
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// Check this file, generated earlier with the same options, in place of fresh code
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags<true>,
    #[command(flatten)]
    rows_flags: RowsFlags,
}

pub fn run(Arguments { input, rows, source, flags: Flags(options), rows_flags }: Arguments) -> Result<()> {
    let console = Console::new(&options);
    let lang = options.lang_for(source.as_deref().unwrap_or(Path::new("")));
    let input = console.open_for_code(&input, lang)?;
    let rows = rows.map(|path| rows_flags.read(|options| input.model().read_rows(path, options))).transpose()?;
    console.notes(rows.iter().flat_map(|rows| rows.notes()));
    let tables: Vec<_> = input.table().into_iter().chain(&rows).collect();
    let verifier = Verifier::from_env(lang);
    let verified = match &source {
        Some(path) => {
            verifier.verify_source(input.model(), &named_after(&options, path), &tables, &read_source(lang, path)?)
        }
        None => verifier.verify(input.model(), &options.clone().name(options.unit_name(lang, input.stem())), &tables),
    };
    let verified = verified.map_err(|error| input.with_fitting_hint(error))?;
    console::print(&format!("{lang}, predicting {}: {verified}\n", input.model().schema().class()))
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

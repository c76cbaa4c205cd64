//! Compiles tables and tree models into source code, in `build.rs`.
//!
//! ```no_run
//! // build.rs
//! fn main() -> treegen_build::Result<()> {
//!     treegen_build::Builder::new("data/iris.arff").confidence(0.1).compile()
//! }
//! ```
//!
//! The crate then has `mod iris { include!(concat!(env!("OUT_DIR"), "/iris.rs")); }`.

#![warn(missing_docs)]
#![allow(clippy::needless_doctest_main)]

mod spelling;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use treegen::front_end::{Purpose, spell_options};
pub use treegen::{
    Algorithm, Criterion, DecimalMark, Dialect, Error, Lang, Layout, Missing, Number, Options, Prune, Result, Search,
    SelfTest,
};
use treegen::{Input, OutputFile};

use spelling::as_setter;

/// The table behind each file that this build script has written.
static WRITTEN: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());

/// One or more tables or models, and the options to compile them with.
///
/// The setters are the long flags of the `treegen` command, and give the same code.
///
/// ```
/// use treegen_build::{Builder, Lang};
///
/// # let folder = tempfile::tempdir().unwrap();
/// Builder::new("../../examples/iris.arff").table("../../examples/ball.arff").lang(Lang::Java).out_dir(folder.path()).compile()?;
/// assert!(folder.path().join("Iris.java").exists() && folder.path().join("Ball.java").exists());
/// # Ok::<(), treegen_build::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Builder {
    tables: Vec<PathBuf>,
    options: Options,
    out_dir: Option<PathBuf>,
    output: Option<PathBuf>,
}

macro_rules! setters {
    ($($stage:ident $part:ident: $Part:ident {
        $(#[doc = $help:literal] $name:ident $(-$short:literal)? $(<$placeholder:ident>)?
            in $group:ident $(for ($($command:ident),*))? $([$($tag:ident),*])?: $form:ident $(($type:ty))?;)*
    })*) => {
        impl Builder {
            $($(treegen::option_setter! { #[doc = $help] $name $form $(($type))? => |this, value| {
                this.options = this.options.$name(value);
                this
            }})*)*
        }
    };
}

treegen::with_option_list!(setters);

impl Builder {
    /// Starts with one table. Paths start at the package's manifest.
    #[must_use]
    pub fn new(table: impl Into<PathBuf>) -> Self {
        Self { tables: vec![table.into()], options: Options::new(), out_dir: None, output: None }
    }

    /// Adds a table, which gets the same options and a file of its own.
    #[must_use]
    pub fn table(mut self, table: impl Into<PathBuf>) -> Self {
        self.tables.push(table.into());
        self
    }

    /// Replaces every option.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Writes to this folder in place of `OUT_DIR`.
    #[must_use]
    pub fn out_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { out_dir: Some(folder.into()), ..self }
    }

    /// Names the file in that folder, as `-o` does: `rule.c` writes `rule.c` and `rule.h`.
    /// The default is the name or the table's stem, with `.rs`, `.h` or `.java`.
    #[must_use]
    pub fn output(self, file: impl Into<PathBuf>) -> Self {
        Self { output: Some(file.into()), ..self }
    }

    /// Learns each tree and writes each file whose text has changed. Cargo runs the script again
    /// only when a table or the script itself changes, and shows notes as warnings.
    pub fn compile(&self) -> Result<()> {
        self.write_files().map_err(|error| error.with_spelling(as_setter))
    }

    fn write_files(&self) -> Result<()> {
        let root = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
        let out_dir = self.out_dir.clone().or_else(|| std::env::var_os("OUT_DIR").map(PathBuf::from));
        let out_dir = root.join(
            out_dir
                .ok_or_else(|| Error::usage("OUT_DIR is not set").help("call this from build.rs, or set `out_dir`"))?,
        );
        let mut options = self.options.clone();
        let tables: Vec<_> = self.tables.iter().map(|table| root.join(table)).collect();
        let others = options.anchor_paths(&root);
        let inputs: Vec<&Path> = tables.iter().chain(&others).map(PathBuf::as_path).collect();
        for input in inputs.iter() {
            tell_cargo("rerun-if-changed", &input.to_string_lossy());
        }

        std::fs::create_dir_all(&out_dir)
            .map_err(|error| Error::data(format!("cannot create {}: {error}", out_dir.display())))?;
        for (table, shown) in tables.iter().zip(&self.tables) {
            let input = Input::open_for(Purpose::Code, table, &options, &|_| {})?;
            let path = out_dir.join(self.output.clone().unwrap_or_else(|| options.default_file(input.stem()).into()));
            if !options.is_quiet() {
                for note in input.notes().iter().chain(&input.code_notes(options.lang_for(&path))) {
                    tell_cargo("warning", &format!("{}: {}", shown.display(), spell_options(note, as_setter)));
                }
            }
            claim(&path, table)?;
            let mut files = input.emit_files(&options, path)?;
            files.retain(|file| !file.is_up_to_date());
            OutputFile::write_all(&files, &inputs)?;
        }
        Ok(())
    }
}

fn tell_cargo(key: &str, text: &str) {
    println!("cargo::{key}={}", text.replace(['\n', '\r'], " "));
}

/// Refuses to let one table's tree replace another's.
fn claim(output: &Path, table: &Path) -> Result<()> {
    match WRITTEN.lock().expect("no thread panicked").insert(output.to_owned(), table.to_owned()) {
        Some(other) if other != table => {
            let error = Error::usage(format!(
                "{} and {} would both be written to {}",
                other.display(),
                table.display(),
                output.display()
            ));
            Err(error.help("give each its own `Builder` with a `name`"))
        }
        _ => Ok(()),
    }
}

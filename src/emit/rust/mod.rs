//! Rust: `no_std`, no `unsafe`, and fit for a module or `include!`.
//!
//! Declarations are built with `quote`. Functions and tables are written as text, because tokens have no
//! place for a leaf's `//` remark and `syn` is slow on thousands of nodes.

mod declarations;
mod packed;
mod serde;
mod syntax;

use std::path::Path;
use std::process::Command;

use askama::Template;
use rayon::prelude::*;

use super::identifiers::{Identifiers, Naming};
use super::names::{Case, name_in};
use super::printer::print;
use super::syntax::Syntax;
use super::{Backend, Harness, SourceFile, Unit, text};
use crate::error::{Error, Result};
use crate::lower::{Array, Program, Routine, Target};

pub(super) const BACKEND: Backend = Backend {
    title: "Rust",
    extensions: &["rs"],
    target: Target { has_exp: false, can_pack: true, vectorises: true, ..Target::COMPILED },
    own_options: &["serde"],
    unit_name: |name, _| name_in(Case::Snake, name),
    names_file_after_unit: false,
    write,
    compiler: ["RUSTC", "rustc"],
    compiler_flags: Some(["RUSTFLAGS", "-C opt-level=1"]),
    harness,
};

const NAMING: Naming = Naming {
    field_case: Case::Snake,
    // The keywords of every edition.
    reserved_fields: "abstract as async await become box break const continue crate do dyn else enum extern false \
                      final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self \
                      static struct super trait true try type typeof unsafe unsized use virtual where while yield",
    reserved_types: "Self Option Some None Result Ok Err Default Copy Clone Debug Eq PartialEq Hash Ord PartialOrd \
                     Sized Send Sync From Into Iterator IntoIterator String Vec Box Display FromStr Features Label \
                     UnknownLabel Tested T",
    member_case: Case::UpperCamel,
    reserved_members: "Self",
};

/// One module keeps the helpers private under `include!`, and carries the attributes once.
const OPENING: &str = "
#[allow(unused_imports, unreachable_pub)]
pub use generated::*;

#[rustfmt::skip]
#[allow(unused, unreachable_pub, clippy::all, clippy::pedantic, clippy::nursery)]
mod generated {
";

struct Rust<'a> {
    program: &'a Program,
    names: Identifiers<'a>,
    has_serde: bool,
}

impl<'a> Rust<'a> {
    fn new(program: &'a Program) -> Self {
        let mut names = Identifiers::new(program, &NAMING);
        // A value such as `A.L.L` must not hide the constant `ALL`.
        for enumeration in
            names.label.iter_mut().chain(names.fields.iter_mut().filter_map(|field| field.categories.as_mut()))
        {
            if let Some(hiding) = enumeration.members.iter().position(|member| member == "ALL") {
                let numbered = (2..).map(|number| format!("AllLabel{number}"));
                let mut choices = ["AllLabel".to_owned()].into_iter().chain(numbered);
                enumeration.members[hiding] =
                    choices.find(|name| !enumeration.members.contains(name)).unwrap_or_default();
            }
        }
        Self { program, names, has_serde: false }
    }

    /// A `static`, since an unoptimised build copies a `const` array at each use.
    fn array(&self, array: &Array) -> String {
        let items = text::list(array.values.iter().map(|&value| self.number(value, array.stored_as).text), "    ");
        let name = array.table.name().to_uppercase();
        let item_type = syntax::scalar_name(array.stored_as);
        format!("    /// {}\n    static {name}: [{item_type}; {}] = [{items}];\n", array.doc, array.values.len())
    }
}

fn write(program: &Program, unit: &Unit) -> Result<Vec<SourceFile>> {
    if unit.options.serde && program.is_minimal {
        return Err(Error::usage("`--minimal` writes no conversions, so it takes no `--serde`"));
    }
    let rust = Rust { has_serde: unit.options.serde, ..Rust::new(program) };
    let functions = |is_wanted: fn(Routine) -> bool, depth| {
        print(&rust, program.functions.iter().filter(|function| is_wanted(function.routine)), depth)
    };
    let from_row = functions(|routine| routine == Routine::FromRow, 2)
        .into_iter()
        .map(|function| format!("    impl Features {{\n{function}    }}\n"));
    let ((public, private), arrays) = rayon::join(
        || {
            (
                functions(|routine| routine.is_public() && routine != Routine::FromRow, 1),
                functions(|routine| !routine.is_public(), 1),
            )
        },
        || program.arrays.par_iter().map(|array| rust.array(array)).collect::<String>(),
    );
    let items = public
        .into_iter()
        .chain(rust.declarations())
        .chain(from_row)
        .chain(private)
        .chain(program.packed.iter().map(|packed| rust.packed_helpers(packed)))
        .chain([rust.private_constants(), arrays]);
    let items: Vec<_> = items.filter(|item| !item.is_empty()).collect();
    Ok(SourceFile::only([&text::header(program, "//"), OPENING, &items.join("\n"), "}\n"].concat()))
}

#[derive(Template)]
#[template(path = "rust/driver.rs", escape = "none")]
struct Driver<'a> {
    program: &'a Program,
    names: Identifiers<'a>,
}

fn harness(program: &Program, _: &Unit, _: &str, folder: &Path) -> Harness {
    let driver = Driver { program, names: Rust::new(program).names };
    let executable = folder.join("driver.exe");
    Harness {
        source_file: "rule.rs".to_owned(),
        files: vec![("driver.rs", driver.to_string())],
        build: vec!["--edition=2021".into(), folder.join("driver.rs").into(), "-o".into(), executable.clone().into()],
        builds_in_folder: false,
        run: Some(Command::new(executable)),
    }
}

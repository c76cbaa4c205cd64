//! C99 that also compiles as C++, with no heap and nothing to link.

mod names;
mod syntax;

use std::path::Path;
use std::process::Command;

use askama::Template;
use rayon::prelude::*;

use super::identifiers::{Enum, Identifiers};
use super::names::{Case, name_in};
use super::printer::print;
use super::syntax::Syntax;
use super::{Backend, Harness, SourceFile, Unit, literals, text};
use crate::error::{Error, Result, quoted};
use crate::lower::{Array, Expr, Function, PackedFields, Program, Routine, Scalar, TableName, Target};
use syntax::scalar_name;

pub(super) const BACKEND: Backend = Backend {
    title: "C",
    extensions: &["h", "c", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "ino"],
    // Under -ffast-math a comparison with NaN may give anything.
    target: Target {
        has_out_parameters: true,
        missing_compares_false: false,
        has_exp: false,
        has_prefetch: true,
        can_pack: true,
        vectorises: true,
        tells_flash: true,
        ..Target::COMPILED
    },
    own_options: &[],
    unit_name: |name, _| name_in(Case::Snake, name),
    names_file_after_unit: false,
    write,
    compiler: ["CC", "cc"],
    compiler_flags: Some(["CFLAGS", "-O1"]),
    harness,
};

/// The longest string that C99 promises.
const LONGEST_STRING: usize = 4095;

/// AVR's pointers reach 64 KB of flash, and the interrupt vectors and a few of the program's strings come first.
const MOST_TABLE_BYTES_ON_AVR: usize = 64_000;

struct C<'a> {
    program: &'a Program,
    names: Identifiers<'a>,
    /// The prefix in lower and upper case.
    p: &'a str,
    up: String,
    /// The name of the header beside a `.c` file. Without one, a single header holds everything.
    header_file: Option<String>,
}

#[derive(Template)]
#[template(path = "c/file.c", escape = "none")]
struct CFile<'a> {
    c: &'a C<'a>,
    program: &'a Program,
    p: &'a str,
    up: &'a str,
    /// Which of the declarations and the definitions go in this file.
    declares: bool,
    defines: bool,
    /// The functions that read like the trees, and the others, which come after the tables.
    nested: &'a [String],
    others: &'a [String],
    arrays: &'a [String],
}

fn write(program: &Program, unit: &Unit) -> Result<Vec<SourceFile>> {
    let is_too_long = |attribute: &&crate::data::Attribute| {
        attribute.categories().unwrap_or_default().iter().any(|text| text.len() > LONGEST_STRING)
    };
    if let Some(attribute) = program.nominals().find(is_too_long) {
        let error = Error::data(format!(
            "column {attribute} has a category of over {LONGEST_STRING} bytes, too long for a C string"
        ));
        return Err(error.help("shorten it; or leave the column out with `--ignore`; or write another language"));
    }
    let is_source = |path: &&Path| {
        path.extension()
            .is_some_and(|found| ["c", "cc", "cpp", "cxx"].iter().any(|known| found.eq_ignore_ascii_case(known)))
    };
    let header_file = unit
        .path
        .filter(is_source)
        .and_then(|path| Some(path.with_extension("h").file_name()?.to_string_lossy().into_owned()));
    if let Some(file) =
        header_file.as_ref().filter(|file| !file.chars().all(|c| c.is_ascii_alphanumeric() || " ._-+".contains(c)))
    {
        return Err(Error::usage(format!("C cannot portably include {}", quoted(file)))
            .help("name the file with ASCII letters, digits, `_` and `-`"));
    }
    let c = C::new(program, &unit.name, header_file);
    let is_nested = |function: &Function| {
        let needs_tables = || {
            function.has_expression(|part| matches!(part, Expr::TableItem(..) | Expr::Constant(_) | Expr::Borrow(..)))
        };
        matches!(
            function.routine,
            Routine::Classify | Routine::Predict | Routine::Explain | Routine::Subtree(_) | Routine::Trees(_)
        ) && !needs_tables()
            && (program.packed.is_none() || function.routine == Routine::Explain)
    };
    let functions =
        |wanted: bool| print(&c, program.functions.iter().filter(|function| is_nested(function) == wanted), 0);
    let ((nested, others), arrays): (_, Vec<_>) = rayon::join(
        || (functions(true), functions(false)),
        || program.arrays.par_iter().map(|array| c.array(array)).collect(),
    );
    let file = |declares, defines| {
        CFile {
            c: &c,
            program,
            p: c.p,
            up: &c.up,
            declares,
            defines,
            nested: &nested,
            others: &others,
            arrays: &arrays,
        }
        .to_string()
            + "\n"
    };
    if c.header_file.is_none() {
        return Ok(SourceFile::only(file(true, true)));
    }
    let header = SourceFile { companion_extension: Some("h"), text: file(true, false) };
    Ok(vec![header, SourceFile { companion_extension: None, text: file(false, true) }])
}

/// The pieces of text that the templates lay out.
impl<'a> C<'a> {
    fn new(program: &'a Program, prefix: &'a str, header_file: Option<String>) -> Self {
        Self {
            program,
            names: names::identifiers(program, prefix),
            p: prefix,
            up: prefix.to_ascii_uppercase(),
            header_file,
        }
    }

    fn number_type(&self) -> &'static str {
        scalar_name(self.program.number)
    }

    /// Whether some test is of a float that may be missing, which only NaN can say.
    fn relies_on_nan(&self) -> bool {
        self.program.number.is_float()
            && self.program.slots.iter().any(|&feature| self.names.fields[feature].categories.is_none())
    }

    /// The size of all tables as the preprocessor can work it out, if they may be too large for an AVR.
    fn bytes_past_avr_limit(&self) -> Option<String> {
        let (doubles, others): (Vec<_>, Vec<_>) =
            self.program.arrays.iter().partition(|array| array.stored_as == Scalar::F64);
        let double_count: usize = doubles.iter().map(|array| array.values.len()).sum();
        let other_bytes: usize = others.iter().map(|array| array.bytes()).sum();
        let may_be_too_large = other_bytes + double_count * Scalar::F64.bytes() > MOST_TABLE_BYTES_ON_AVR;
        may_be_too_large.then(|| format!("{other_bytes} + {double_count} * __SIZEOF_DOUBLE__"))
    }

    fn vector_functions(&self) -> Vec<&Function> {
        self.program.functions.iter().filter(|function| function.has_vector_loops).collect()
    }

    fn needs_unusual_floats(&self) -> bool {
        self.has_threshold(f64::is_nan) || self.compares_with_infinity()
    }

    fn compares_with_infinity(&self) -> bool {
        self.has_threshold(f64::is_infinite)
    }

    fn has_threshold(&self, is_it: fn(f64) -> bool) -> bool {
        self.program
            .arrays
            .iter()
            .any(|array| array.table == TableName::Threshold && array.values.iter().copied().any(is_it))
    }

    /// Each float type that is tested for NaN, with the name of the function that does it.
    fn nan_tests(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let is_tested = |&scalar: &Scalar| {
            self.program.has_expression(|part| matches!(part, Expr::IsMissing(place) if place.scalar() == scalar))
        };
        [Scalar::F32, Scalar::F64]
            .into_iter()
            .filter(is_tested)
            .map(|scalar| (scalar_name(scalar), self.nan_test(scalar)))
    }

    fn nan_test(&self, scalar: Scalar) -> &'static str {
        if scalar == self.program.number { "is_missing" } else { "is_nan" }
    }

    fn missing_member(&self, enumeration: &Enum) -> Option<String> {
        self.names
            .label
            .as_ref()
            .is_none_or(|label| label.name != enumeration.name)
            .then(|| enumeration.name.to_ascii_uppercase() + "_MISSING")
    }

    fn members(&self, enumeration: &Enum) -> String {
        enumeration.members.iter().cloned().chain(self.missing_member(enumeration)).collect::<Vec<_>>().join(",\n    ")
    }

    /// An enum's members as strings, and a last one for any other value.
    fn texts(&self, enumeration: &Enum) -> String {
        literals::strings(enumeration.texts.iter().map(String::as_str).chain(["?"]), "    ", literals::c_string)
    }

    /// The initialiser of a `features` with everything missing, fit for a macro.
    fn all_missing(&self) -> String {
        let missing = |enumeration: &Option<Enum>| {
            enumeration
                .as_ref()
                .and_then(|enumeration| self.missing_member(enumeration))
                .unwrap_or(self.up.clone() + "_MISSING")
        };
        text::list(self.names.fields.iter().map(|field| missing(&field.categories)), "").replace('\n', " \\\n")
    }

    fn feature_names(&self) -> String {
        literals::strings(self.program.feature_names(), "", literals::c_string).replace('\n', " \\\n")
    }

    fn packed_offsets(&self, packed: &PackedFields) -> String {
        let offset = |&feature: &usize| format!("offsetof({}_features, {})", self.p, self.names.fields[feature].name);
        text::list(packed.slots.iter().map(offset), "")
    }

    fn packed_sizes(&self, packed: &PackedFields) -> String {
        let nominals = packed.slots[..packed.category_counts.len()].iter();
        text::list(nominals.map(|&feature| format!("sizeof({})", self.names.categories(feature).name)), "")
    }

    fn doc(&self, function: &Function) -> String {
        format!(
            "/* {} */",
            function.doc.iter().map(|paragraph| text::paragraph(paragraph)).collect::<Vec<_>>().join("\n * ")
        )
    }

    fn array(&self, array: &Array) -> String {
        let items = text::list(array.values.iter().map(|&value| self.literal(value, array.stored_as)), "");
        let item_type = scalar_name(array.stored_as);
        let name = array.table.name();
        format!("/* {} */\nstatic const {item_type} {}_{name}[] {}_FLASH = {{{items}}};", array.doc, self.p, self.up)
    }
}

#[derive(Template)]
#[template(path = "c/driver.c", escape = "none")]
struct Driver<'a> {
    c: C<'a>,
    program: &'a Program,
}

fn harness(program: &Program, unit: &Unit, _: &str, folder: &Path) -> Harness {
    let driver = Driver { c: C::new(program, &unit.name, None), program };
    let executable = folder.join("driver.exe");
    Harness {
        source_file: "rule.h".to_owned(),
        files: vec![("driver.c", driver.to_string() + "\n")],
        build: vec![folder.join("driver.c").into(), "-o".into(), executable.clone().into()],
        builds_in_folder: false,
        run: Some(Command::new(executable)),
    }
}

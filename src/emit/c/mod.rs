//! C99 that also compiles as C++, with no heap and nothing to link.

mod spelling;

use askama::Template;
use rayon::prelude::*;

use super::program::{Array, Element, Program};
use super::{literals, statements, text};
use crate::error::{Error, Result, quoted};
use crate::options::Number;
use spelling::{C, Enum};

/// The longest string that C99 promises.
const LONGEST_LABEL: usize = 4095;

#[derive(Template)]
#[template(path = "c/file.c", escape = "none")]
struct File<'a> {
    c: &'a C<'a>,
    program: &'a Program<'a>,
    /// The prefix in lower and upper case.
    p: &'a str,
    up: &'a str,
    /// Which of the declarations and the definitions go in this file.
    declares: bool,
    defines: bool,
    header_file: &'a str,
    /// What stands before a public and a private function.
    public: &'a str,
    private: &'a str,
    bodies: &'a [String],
    arrays: &'a [String],
}

pub(super) fn write(program: &Program, name: &str, header_file: Option<&str>) -> Result<(String, Option<String>)> {
    let mut attributes = program.fields.iter().map(|field| field.attribute).chain([program.class]);
    if let Some(attribute) = attributes
        .find(|attribute| attribute.labels().unwrap_or_default().iter().any(|label| label.len() > LONGEST_LABEL))
    {
        let error = Error::data(format!(
            "column {} has a label of over {LONGEST_LABEL} bytes, too long for a C string",
            quoted(&attribute.name)
        ));
        return Err(error.help("shorten it, or leave the column out with `--ignore`"));
    }
    if let Some(file) =
        header_file.filter(|file| !file.chars().all(|c| c.is_ascii_alphanumeric() || " ._-+".contains(c)))
    {
        return Err(Error::usage(format!("C cannot portably include {}", quoted(file)))
            .help("name the file with ASCII letters, digits, `_` and `-`"));
    }
    let c = C::new(program, name);
    let (bodies, arrays): (_, Vec<_>) = rayon::join(
        || {
            program
                .functions
                .as_ref()
                .map_or(Vec::new(), |functions| statements::bodies(functions, &c, program.is_weighted, |_| 1))
        },
        || program.arrays().collect::<Vec<_>>().into_par_iter().map(|array| c.array(array)).collect(),
    );
    let file = |declares: bool, defines: bool| {
        let (public, private) =
            if header_file.is_some() { ("", "static ") } else { ("static inline ", "static inline ") };
        let (p, up, header_file) = (&c.prefix, &c.prefix.to_ascii_uppercase(), header_file.unwrap_or_default());
        let file = File {
            c: &c,
            program,
            p,
            up,
            declares,
            defines,
            header_file,
            public,
            private,
            bodies: &bodies,
            arrays: &arrays,
        };
        file.render().expect("the template only formats text") + "\n"
    };
    Ok((file(header_file.is_none(), true), header_file.map(|_| file(true, false))))
}

fn type_name(element: Element) -> &'static str {
    ["uint8_t", "uint16_t", "uint32_t", "int8_t", "int16_t", "int32_t", "float", "double"][element as usize]
}

/// The pieces of text that the templates lay out.
impl C<'_> {
    fn number(&self) -> &'static str {
        type_name(self.program.number.into())
    }

    fn is_f64(&self) -> bool {
        self.program.number == Number::F64
    }

    fn largest_integer(&self) -> i64 {
        self.program.number.largest_integer().unwrap_or(0.0) as i64
    }

    /// The function that tells NaN in a row of doubles.
    fn row_test(&self) -> &'static str {
        if self.is_f64() && self.program.has_splits() { "is_missing" } else { "is_nan" }
    }

    fn needs_own_row_test(&self) -> bool {
        self.row_test() == "is_nan" && (self.program.has_nominals() || self.program.is_integer())
    }

    fn classify_reads_features(&self) -> bool {
        self.program.functions.as_ref().is_none_or(|functions| functions.reads_features(functions.starts[0]))
    }

    fn class_name(&self) -> String {
        text::comment(&self.program.class.name)
    }

    fn all_enums(&self) -> impl Iterator<Item = &Enum> {
        [&self.label].into_iter().chain(self.enums.iter().flatten())
    }

    fn array(&self, array: &Array) -> String {
        let (element, name, up) =
            (type_name(array.element), array.name.to_ascii_lowercase(), self.prefix.to_ascii_uppercase());
        let largest = match self.program.number {
            Number::F64 => "DBL_MAX".to_owned(),
            Number::F32 => "FLT_MAX".to_owned(),
            Number::I32 | Number::I16 => self.largest_integer().to_string(),
        };
        let items = literals::items(array, "", "f", if array.nan_is_largest { &largest } else { &self.missing });
        format!("/* {} */\nstatic const {element} {}_{name}[] {up}_FLASH = {{{items}}};", array.doc, self.prefix)
    }

    fn field_declarations(&self) -> impl Iterator<Item = String> {
        self.fields.iter().zip(&self.enums).zip(&self.program.fields).map(|((name, labels), field)| {
            let remark = field.remark(name).map_or(String::new(), |remark| format!(" /* {remark} */"));
            format!("{} {name};{remark}", labels.as_ref().map_or(self.number(), |labels| &labels.name))
        })
    }

    /// The initialiser of a `features` with everything missing, fit for a macro.
    fn all_missing(&self) -> String {
        let values = self.enums.iter().map(|labels| labels.as_ref().map_or(&self.missing, |labels| &labels.missing));
        text::list(values, "", |out, value| out.push_str(value)).replace('\n', " \\\n")
    }

    fn row_conversions(&self) -> impl Iterator<Item = String> {
        let prefix = &self.prefix;
        self.program.fields.iter().zip(&self.fields).zip(&self.enums).enumerate().map(
            move |(index, ((field, name), labels))| {
                let value = match (labels, field.exponent) {
                    (Some(labels), _) => format!("({}){prefix}_index(&row[{index}], {})", labels.name, labels.missing),
                    (_, Some(exponent)) => {
                        format!("{prefix}_rounded(&row[{index}], {:?})", crate::tree::power_of_ten(exponent))
                    }
                    _ if self.is_f64() => format!("row[{index}]"),
                    _ => format!("(float)row[{index}]"),
                };
                format!("out->{name} = {value};")
            },
        )
    }

    /// Statements that fill `values` from `x`. A label outside its enum counts as missing.
    fn gathering(&self) -> impl Iterator<Item = String> {
        self.program.tables.slots.iter().enumerate().map(|(slot, &feature)| {
            match (&self.fields[feature], &self.enums[feature]) {
                (name, None) => format!("values[{slot}] = x->{name};"),
                (name, Some(labels)) => format!(
                    "values[{slot}] = (size_t)x->{name} < {} ? ({})x->{name} : {};",
                    labels.members.len(),
                    self.number(),
                    self.missing
                ),
            }
        })
    }

    /// Statements that fill `x` from one row of the self-test.
    fn scattering(&self) -> impl Iterator<Item = String> {
        let (p, up) = (&self.prefix, self.prefix.to_ascii_uppercase());
        self.program.tables.slots.iter().enumerate().map(move |(slot, &feature)| {
            match (&self.fields[feature], &self.enums[feature]) {
                (name, None) => format!("x.{name} = {up}_READ(values[{slot}]);"),
                (name, Some(labels)) => format!(
                    "value = {up}_READ(values[{slot}]);\n        x.{name} = {p}_is_missing(&value) ? {} : \
                     ({})(long)value;",
                    labels.missing, labels.name
                ),
            }
        })
    }

    fn first_branch(&self, node: &str) -> String {
        match (self.program.tables.tests_labels(), node) {
            (true, _) => format!("{}_READ({}_first_branch[{node}])", self.prefix.to_ascii_uppercase(), self.prefix),
            (false, "node") => "2 * node".to_owned(),
            (false, _) => format!("2 * ({node})"),
        }
    }
}

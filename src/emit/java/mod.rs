//! Java 8 in one class, with no jar.

mod limits;
mod spelling;

use askama::Template;
use rayon::prelude::*;

use super::program::{Array, Element, Field, Program};
use super::{literals, statements, text};
use crate::error::Result;
use crate::options::Number;
use crate::tree::power_of_ten;
use spelling::{Enum, FUNCTIONS_A_CLASS, Java};

/// One initialiser fills every array literal of a class, and overflows at about 8,000 items.
const MOST_LITERAL_ITEMS: usize = 4000;
/// The statements in one method, so that HotSpot still compiles it.
const MOST_STATEMENTS: usize = 250;
/// The lines of digits that make one string constant of under 65,535 bytes.
const LINES_A_STRING: usize = 500;

#[derive(Template)]
#[template(path = "java/class.java", escape = "none")]
struct Class<'a> {
    java: &'a Java<'a>,
    program: &'a Program<'a>,
    package: Option<&'a str>,
    name: &'a str,
    /// The bodies of the nested tests, by class and then by function, each with its number.
    parts: Vec<Vec<(usize, String)>>,
    arrays: Vec<String>,
    /// Whether the arrays are written as text, to be parsed when the class loads.
    packs_arrays: bool,
    clear: Statements,
    from_row: Statements,
    from_objects: Statements,
    gather: Statements,
    scatter: Statements,
}

impl Class<'_> {
    /// The functions after `classify` that still fit in the outer class.
    fn later_functions(&self) -> &[(usize, String)] {
        self.parts[0].get(1..).unwrap_or_default()
    }
}

/// A run of statements, moved into methods of their own where they are many.
struct Statements {
    lines: Vec<String>,
    methods: Vec<(String, Vec<String>)>,
}

impl Statements {
    fn new(name: &str, parameters: &[(&str, &str)], lines: impl Iterator<Item = String>) -> Self {
        let lines: Vec<_> = lines.collect();
        if lines.len() <= MOST_STATEMENTS {
            return Self { lines, methods: Vec::new() };
        }
        let declared = parameters.iter().map(|(kind, name)| format!("{kind} {name}")).collect::<Vec<_>>().join(", ");
        let passed = parameters.iter().map(|(_, name)| *name).collect::<Vec<_>>().join(", ");
        let method = |(lines, n): (&[String], usize)| {
            (format!("{name}{n}({passed});"), (format!("{name}{n}({declared})"), lines.to_vec()))
        };
        let (lines, methods) = lines.chunks(MOST_STATEMENTS).zip(1..).map(method).unzip();
        Self { lines, methods }
    }
}

pub(super) fn write(program: &Program, name: &str, package: Option<&str>) -> Result<String> {
    limits::check(program, package)?;
    let java = Java::new(program, name);
    let level = |function| if function < FUNCTIONS_A_CLASS { 2 } else { 3 };
    let bodies = program
        .functions
        .as_ref()
        .map_or(Vec::new(), |functions| statements::bodies(functions, &java, program.is_weighted, level));
    let mut parts = vec![Vec::new(); bodies.len().div_ceil(FUNCTIONS_A_CLASS).max(1)];
    bodies
        .into_iter()
        .enumerate()
        .for_each(|(function, body)| parts[function / FUNCTIONS_A_CLASS].push((function, body)));
    let packs_arrays = program.arrays().map(|array| array.values.len()).sum::<usize>() > MOST_LITERAL_ITEMS;

    let features = 0..program.fields.len();
    let slots = || program.tables.slots.iter().copied().enumerate();
    let (x, values) = (("Features", "x"), format!("{}[]", java.number()));
    let numbers = features.clone().filter(|&feature| java.enums[feature].is_none());
    let class = Class {
        java: &java,
        program,
        package,
        name,
        parts,
        arrays: program
            .arrays()
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(|array| java.array(array, packs_arrays))
            .collect(),
        packs_arrays,
        clear: Statements::new(
            "clear",
            &[x],
            numbers.map(|feature| format!("x.{} = {};", java.fields[feature], java.missing())),
        ),
        from_row: Statements::new(
            "fromRow",
            &[x, ("double[]", "row")],
            features.map(|feature| java.assign(feature, &format!("row[{feature}]"))),
        ),
        from_objects: Statements::new(
            "fromObjects",
            &[x, ("Object[]", "row")],
            slots().map(|(_, feature)| java.assign_object(feature)),
        ),
        gather: Statements::new(
            "tested",
            &[x, (&values, "values"), ("int", "at")],
            slots().map(|(slot, feature)| java.gather(slot, feature)),
        ),
        scatter: Statements::new(
            "testRow",
            &[x, ("int", "at")],
            slots().filter(|_| program.self_test.is_some()).map(|(slot, feature)| java.scatter(slot, feature)),
        ),
    };
    Ok(class.render().expect("the template only formats text") + "\n")
}

/// The pieces of text that the template lays out.
impl Java<'_> {
    fn number(&self) -> &'static str {
        match self.program.number {
            Number::F64 => "double",
            Number::F32 => "float",
            Number::I32 => "int",
            Number::I16 => "short",
        }
    }

    fn boxed_number(&self) -> &'static str {
        ["Double", "Float", "Integer", "Short"][self.program.number as usize]
    }

    fn missing(&self) -> String {
        if self.program.is_integer() { "MISSING".to_owned() } else { format!("{}.NaN", self.boxed_number()) }
    }

    /// The cast that makes a value an array index.
    fn as_index(&self) -> &'static str {
        if self.program.is_integer() { "" } else { "(int) " }
    }

    fn class_doc(&self) -> String {
        text::javadoc(&format!("Predicts `{}`.", text::comment(&self.program.class.name)))
    }

    fn all_enums(&self) -> impl Iterator<Item = &Enum> {
        [&self.label].into_iter().chain(self.enums.iter().flatten())
    }

    /// Each field's documentation, and its declaration. `sets_missing` gives numbers their first value.
    fn field_declarations(&self, sets_missing: bool) -> impl Iterator<Item = (Option<String>, String)> {
        self.fields.iter().zip(&self.enums).zip(&self.program.fields).map(move |((name, labels), field)| {
            let declaration = match labels {
                Some(labels) => format!("{} {name}", labels.name),
                None if sets_missing => format!("{} {name} = {}", self.number(), self.missing()),
                None => format!("{} {name}", self.number()),
            };
            (field.remark(name).map(|remark| text::javadoc(&remark)), declaration)
        })
    }

    /// Sets a field from a `double` in the table's units.
    fn assign(&self, feature: usize, value: &str) -> String {
        let value = match (&self.enums[feature], &self.program.fields[feature]) {
            (Some(labels), _) => format!("labelAt({}.all, {value})", labels.name),
            (_, Field { exponent: Some(0), .. }) => format!("rounded({value})"),
            (_, &Field { exponent: Some(exponent), .. }) => format!("rounded({value} * {:?})", power_of_ten(exponent)),
            _ if self.program.number == Number::F32 => format!("(float) {value}"),
            _ => value.to_owned(),
        };
        format!("x.{} = {value};", self.fields[feature])
    }

    fn assign_object(&self, feature: usize) -> String {
        let cell = format!("row[{}]", self.program.fields[feature].attribute.position);
        match &self.enums[feature] {
            Some(labels) => format!("x.{} = find({}.all, {cell});", self.fields[feature], labels.name),
            None => self.assign(feature, &format!("number({cell})")),
        }
    }

    /// The table's column of each tested label.
    fn label_columns(&self) -> String {
        let slots = &self.program.tables.slots[self.program.tables.numeric_slots..];
        text::list(slots, "        ", |out, &feature| {
            out.push_str(&self.program.fields[feature].attribute.position.to_string())
        })
    }

    fn gather(&self, slot: usize, feature: usize) -> String {
        let (field, cast) = (&self.fields[feature], if self.program.number == Number::I16 { "(short) " } else { "" });
        let value = if self.enums[feature].is_some() {
            format!("x.{field} == null ? {} : {cast}x.{field}.ordinal()", self.missing())
        } else {
            format!("x.{field}")
        };
        format!("values[at{}] = {value};", if slot == 0 { String::new() } else { format!(" + {slot}") })
    }

    fn scatter(&self, slot: usize, feature: usize) -> String {
        let value = format!("TEST_VALUE[at + {slot}]");
        match &self.enums[feature] {
            Some(labels) => format!("x.{} = labelAt({}.all, {value});", self.fields[feature], labels.name),
            None => format!("x.{} = {value};", self.fields[feature]),
        }
    }

    fn first_branch(&self, node: &str) -> String {
        match (self.program.tables.tests_labels(), node) {
            (true, _) => format!("FIRST_BRANCH[{node}]"),
            (false, "node") => "2 * node".to_owned(),
            (false, _) => format!("2 * ({node})"),
        }
    }

    fn array(&self, array: &Array, packs: bool) -> String {
        // Java's integers are all signed.
        let fits = |most: i32| array.values.iter().all(|&value| value.is_nan() || value.abs() <= f64::from(most));
        let kind = match array.element {
            _ if array.name == "TEST_VALUE" || array.nan_is_largest => self.number(),
            Element::F64 => "double",
            Element::F32 => "float",
            _ if packs => "int",
            _ if fits(i8::MAX.into()) => "byte",
            _ if fits(i16::MAX.into()) => "short",
            _ => "int",
        };
        let value = if packs {
            let missing = match (self.program.number.largest_integer(), array.nan_is_largest) {
                (Some(most), is_largest) => if is_largest { most } else { -most - 1.0 }.to_string(),
                (None, true) if array.element == Element::F32 => format!("{:e}", f32::MAX),
                (None, true) => format!("{:e}", f64::MAX),
                (None, false) => "NaN".to_owned(),
            };
            let digits = literals::items(array, "", "", &missing).replace(", ", " ");
            let lines: Vec<_> = digits
                .trim()
                .lines()
                .map(|line| format!("\n            \"{} \"", line.trim().trim_end_matches(',')))
                .collect();
            format!(
                "{kind}s({})",
                lines.chunks(LINES_A_STRING).map(|lines| lines.join(" +")).collect::<Vec<_>>().join(",")
            )
        } else {
            let missing =
                if array.nan_is_largest { format!("{}.MAX_VALUE", self.boxed_number()) } else { self.missing() };
            format!("{{{}}}", literals::items(array, "        ", "f", &missing))
        };
        format!("/** {} */\n        static final {kind}[] {} = {value};", array.doc, array.name)
    }

    /// Each type of packed array, with the class and method that parse its items.
    fn parsers(&self) -> Vec<(&'static str, &'static str)> {
        let all = [
            ("int", "Integer.parseInt"),
            ("double", "Double.parseDouble"),
            ("float", "Float.parseFloat"),
            ("short", "Short.parseShort"),
        ];
        all.into_iter().filter(|&(kind, _)| kind == "int" || kind == "double" || kind == self.number()).collect()
    }
}

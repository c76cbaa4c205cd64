//! Java's names, and its spelling of the nested tests.

use crate::data::Attribute;
use crate::emit::names::{Case, Names};
use crate::emit::program::{Arm, Condition, Guard, Program};
use crate::emit::statements::Spelling;
use crate::emit::{literals, reserved, text};
use crate::options::Number;

/// The functions that share a class, whose constant pool has room for about 32,000 doubles.
pub(super) const FUNCTIONS_A_CLASS: usize = 24;
/// Up to this many comparisons, a chain of `if`s reads better than a switch.
const MOST_COMPARISONS: usize = 8;

pub(super) struct Java<'a> {
    pub program: &'a Program<'a>,
    pub label: Enum,
    qualified_labels: Vec<String>,
    pub fields: Vec<String>,
    /// For each nominal feature.
    pub enums: Vec<Option<Enum>>,
}

pub(super) struct Enum {
    pub name: String,
    pub doc: String,
    /// Each constant, and its label as a string literal.
    pub constants: Vec<(String, String)>,
}

impl<'a> Java<'a> {
    pub fn new(program: &'a Program<'a>, class: &str) -> Self {
        let enum_of = |name: String, attribute: &Attribute| {
            let mut constants = Names::new(Case::Screaming, "");
            let constants = attribute
                .labels()
                .unwrap_or_default()
                .iter()
                .map(|label| (constants.add(label), literals::java_string(label)));
            Enum {
                name,
                doc: text::javadoc(&format!("The labels of `{}`.", text::comment(&attribute.name))),
                constants: constants.collect(),
            }
        };
        let classes = program.functions.as_ref().map_or(0, |functions| functions.starts.len() / FUNCTIONS_A_CLASS);
        let parts: String = (1..=classes).map(|part| format!("Part{part} ")).collect();
        let mut types = Names::new(Case::UpperCamel, &format!("{class} {parts} {}", reserved::JAVA_TYPES));
        let mut fields = Names::new(Case::LowerCamel, &format!("java {}", reserved::JAVA_KEYWORDS));
        let label = enum_of("Label".to_owned(), program.class);
        let attributes = program.fields.iter().map(|field| field.attribute);
        Self {
            program,
            qualified_labels: label.constants.iter().map(|(constant, _)| format!("Label.{constant}")).collect(),
            label,
            fields: program
                .fields
                .iter()
                .map(|field| fields.add_between("", &field.attribute.name, &field.unit_suffix(), &[]))
                .collect(),
            enums: attributes
                .map(|attribute| attribute.is_nominal().then(|| enum_of(types.add(&attribute.name), attribute)))
                .collect(),
        }
    }

    pub fn is_missing(&self, value: &str) -> String {
        match self.program.number {
            Number::F64 => ["Double.isNaN(", value, ")"].concat(),
            Number::F32 => ["Float.isNaN(", value, ")"].concat(),
            Number::I32 | Number::I16 => [value, " == MISSING"].concat(),
        }
    }

    fn labels(&self, feature: usize) -> &Enum {
        self.enums[feature].as_ref().expect("only a nominal feature is matched")
    }
}

impl Spelling for Java<'_> {
    fn label(&self, label: usize) -> &str {
        &self.qualified_labels[label]
    }

    fn blend(&self) -> String {
        "mostProbable(x)".to_owned()
    }

    fn call(&self, function: usize) -> String {
        match function / FUNCTIONS_A_CLASS {
            0 => format!("subtree{function}(x)"),
            part => format!("Part{part}.subtree{function}(x)"),
        }
    }

    fn condition(&self, out: &mut String, condition: Condition) {
        let (Condition::IsMissing(feature) | Condition::Compare { feature, .. }) = condition;
        let (value, number) = (["x.", &self.fields[feature]].concat(), self.program.number);
        let Condition::Compare { threshold, above, if_missing, .. } = condition else {
            return out.push_str(&self.is_missing(&value));
        };
        out.extend([value.as_str(), if above { " > " } else { " <= " }]);
        literals::number(out, threshold, number.into());
        out.push_str(if number == Number::F32 { "f" } else { "" });
        match Guard::new(if_missing, Some(self.program.is_integer() && !above)) {
            Guard::None => {}
            Guard::OrMissing => out.extend([" || ", &self.is_missing(&value)]),
            Guard::AndKnown => out.extend([" && ", &value, " != MISSING"]),
        }
    }

    fn arm_conditions(&self, feature: usize, arms: &[Arm]) -> Option<Vec<String>> {
        let (field, labels, tested) = (&self.fields[feature], self.labels(feature), &arms[..arms.len() - 1]);
        let condition = |arm: &Arm| {
            let values = arm.labels.iter().map(|&label| format!("{}.{}", labels.name, labels.constants[label].0));
            values
                .chain(arm.missing.then(|| "null".to_owned()))
                .map(|value| format!("x.{field} == {value}"))
                .collect::<Vec<_>>()
                .join(" || ")
        };
        let is_short = tested.iter().map(|arm| arm.labels.len()).sum::<usize>() <= MOST_COMPARISONS
            && tested.iter().all(|arm| arm.labels.len() <= 3);
        is_short.then(|| tested.iter().map(condition).collect())
    }

    // A switch on the enum itself needs a hidden table, whose initialiser overflows at a few thousand cases.
    fn switch_subject(&self, feature: usize) -> String {
        format!("x.{0} == null ? -1 : x.{0}.ordinal()", self.fields[feature])
    }

    fn case(&self, feature: usize, label: Option<usize>) -> String {
        label.map_or("case -1: // missing".to_owned(), |label| {
            format!("case {label}: // {}", self.labels(feature).constants[label].0)
        })
    }
}

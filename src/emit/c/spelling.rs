//! C's names, and its spelling of the nested tests.

use crate::data::Attribute;
use crate::emit::names::{Case, Names, snake_name};
use crate::emit::program::{Arm, Condition, Guard, Program};
use crate::emit::statements::Spelling;
use crate::emit::{literals, reserved, text};
use crate::options::Number;

/// What follows the prefix in the names that the templates use.
const OWN_NAMES: &str = "features features_from_row label classify classify_batch probabilities self_test \
                         most_probable blend leaf add_leaf branch tested is_missing is_nan index rounded same_text \
                         slot threshold first_branch heaviest target branch_rows split_rows leaf_label leaf_rows \
                         first_count count_label count_rows test_value test_label label_name label_parse batch_slot \
                         batch_threshold batch_next batch_label batch_step has_gap";
const OWN_MACROS: &str = "feature_count label_count features_missing treegen_h";

pub(super) struct C<'a> {
    pub program: &'a Program<'a>,
    pub prefix: String,
    /// The macro for a missing number.
    pub missing: String,
    pub label: Enum,
    pub fields: Vec<String>,
    /// For each nominal feature.
    pub enums: Vec<Option<Enum>>,
}

pub(super) struct Enum {
    pub name: String,
    pub column: String,
    pub members: Vec<String>,
    /// The extra enumerator of a feature; empty for the class.
    pub missing: String,
    /// The labels as strings, and a last one for any other value.
    pub texts: String,
}

impl<'a> C<'a> {
    pub fn new(program: &'a Program<'a>, name: &str) -> Self {
        let prefix = snake_name(name);
        let prefixed =
            |names: &str| names.split_whitespace().map(|name| format!("{prefix}_{name} ")).collect::<String>();
        let subtrees: String = (1..program.functions.as_ref().map_or(0, |functions| functions.starts.len()))
            .map(|n| format!("subtree_{n} "))
            .collect();
        let mut types = Names::new(Case::Snake, &(prefixed(OWN_NAMES) + &prefixed(&subtrees) + reserved::C));
        let mut type_of = |attribute: &Attribute| {
            attribute.is_nominal().then(|| types.add_between(&prefix, &attribute.name, "", &["_name", "_parse"]))
        };
        let type_names: Vec<_> = program.fields.iter().map(|field| type_of(field.attribute)).collect();
        let all_types =
            |suffix: &str| type_names.iter().flatten().map(|name| format!("{name}{suffix} ")).collect::<String>();

        let mut members = Names::new(Case::Screaming, &(prefixed(OWN_MACROS) + &all_types("_missing")));
        let mut enum_of = |name: String, attribute: &Attribute, missing: String| {
            let labels = attribute.labels().unwrap_or_default();
            Enum {
                members: labels.iter().map(|label| members.add_between(&name, label, "", &[])).collect(),
                texts: text::list(labels.iter().map(String::as_str).chain(["?"]), "    ", |out, label| {
                    out.push_str(&literals::c_string(label))
                }),
                column: text::comment(&attribute.name),
                name,
                missing,
            }
        };
        let label = enum_of(format!("{prefix}_label"), program.class, String::new());
        let enums = program.fields.iter().zip(&type_names).map(|(field, name)| {
            name.clone()
                .map(|name| enum_of(name.clone(), field.attribute, format!("{name}_missing").to_ascii_uppercase()))
        });
        // In C++ a field must not hide the type of another.
        let mut fields = Names::new(Case::Snake, &(all_types("") + &prefixed("features") + reserved::C));
        Self {
            program,
            missing: format!("{prefix}_missing").to_ascii_uppercase(),
            fields: program
                .fields
                .iter()
                .map(|field| fields.add_between("", &field.attribute.name, &field.unit_suffix(), &[]))
                .collect(),
            enums: enums.collect(),
            label,
            prefix,
        }
    }

    fn is_missing(&self, out: &mut String, field: &str, negated: bool) {
        if self.program.is_integer() {
            out.extend(["x->", field, if negated { " != " } else { " == " }, &self.missing]);
        } else {
            out.extend([if negated { "!" } else { "" }, &self.prefix, "_is_missing(&x->", field, ")"]);
        }
    }

    fn threshold(&self, out: &mut String, threshold: f64) {
        // The x87 keeps a literal in more bits than its type, unless it is cast or has no more to keep.
        let is_exact = (threshold * 16.0).fract() == 0.0 && threshold.abs() < 1e5;
        let (cast, suffix) = match self.program.number {
            Number::F64 => ("(double)", ""),
            Number::F32 => ("(float)", "f"),
            Number::I32 | Number::I16 => ("", ""),
        };
        out.push_str(if is_exact { "" } else { cast });
        literals::number(out, threshold, self.program.number.into());
        out.push_str(suffix);
    }
}

impl Spelling for C<'_> {
    fn label(&self, label: usize) -> &str {
        &self.label.members[label]
    }

    fn blend(&self) -> String {
        [&self.prefix, "_most_probable(x)"].concat()
    }

    fn call(&self, function: usize) -> String {
        format!("{}_subtree_{function}(x)", self.prefix)
    }

    fn condition(&self, out: &mut String, condition: Condition) {
        match condition {
            Condition::IsMissing(feature) => self.is_missing(out, &self.fields[feature], false),
            Condition::Compare { feature, threshold, above, if_missing } => {
                out.extend(["x->", &self.fields[feature], if above { " > " } else { " <= " }]);
                self.threshold(out, threshold);
                // Under -ffast-math a comparison with NaN may give anything.
                let (joint, negated) = match Guard::new(if_missing, self.program.is_integer().then_some(!above)) {
                    Guard::None => return,
                    Guard::OrMissing => (" || ", false),
                    Guard::AndKnown => (" && ", true),
                };
                out.push_str(joint);
                self.is_missing(out, &self.fields[feature], negated);
            }
        }
    }

    fn arm_conditions(&self, _: usize, _: &[Arm]) -> Option<Vec<String>> {
        None
    }

    fn switch_subject(&self, feature: usize) -> String {
        format!("x->{}", self.fields[feature])
    }

    fn case(&self, feature: usize, label: Option<usize>) -> String {
        let labels = self.enums[feature].as_ref().expect("only a nominal feature is matched");
        format!("case {}:", label.map_or(&labels.missing, |label| &labels.members[label]))
    }
}

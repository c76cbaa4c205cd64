//! How Python spells statements and expressions.

use std::collections::BTreeSet;

use super::Python;
use crate::emit::identifiers::Identifiers;
use crate::emit::printer::Printer;
use crate::emit::syntax::{Binds, Syntax, Text};
use crate::emit::{literals, text};
use crate::lower::{Arm, Binding, Constant, Expr, Function, Operator, Routine, Scalar, TableName, Type, Var};

pub(super) fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::F32 | Scalar::F64 => "float",
        _ => "int",
    }
}

fn parameter_type(var: Var) -> String {
    let sequence = |item: &str| format!("{}Sequence[{item}]", if var.is_written { "Mutable" } else { "" });
    match var.ty {
        Type::Array(scalar, _) | Type::Slice(scalar) => sequence(scalar_name(scalar)),
        Type::Rows => sequence("Features"),
        Type::Labels => sequence("Label"),
        other => result_type(other),
    }
}

fn result_type(ty: Type) -> String {
    match ty {
        Type::Scalar(scalar) => scalar_name(scalar).to_owned(),
        Type::Array(scalar, _) => format!("list[{}]", scalar_name(scalar)),
        Type::Label => "Label".to_owned(),
        Type::Text => "str".to_owned(),
        Type::Features => "Features".to_owned(),
        _ => "None".to_owned(),
    }
}

/// One line of documentation that is already safe for a comment.
pub(super) fn docstring(doc: &str) -> String {
    format!("\"\"\"{}\"\"\"", doc.replace('"', "'"))
}

impl Python<'_> {
    fn is_copied(&self, owner: Var, feature: usize) -> bool {
        self.copies_fields && !owner.is_written && self.names.fields[feature].categories.is_none()
    }
}

impl Syntax for Python<'_> {
    const COMMENT: &'static str = "#";
    const END: &'static str = "";
    const CONDITION: [&'static str; 2] = [" ", ":"];
    const ELSE_IF: &'static str = "elif";
    const ELSE: &'static str = "else:";
    const CLOSE: Option<&'static str> = None;

    fn names(&self) -> &Identifiers<'_> {
        &self.names
    }

    fn routine(&self, routine: Routine) -> String {
        format!("{}{}", if routine.is_public() { "" } else { "_" }, routine.name())
    }

    fn constant(&self, constant: Constant) -> String {
        format!("{}{}", if constant.public_doc().is_some() { "" } else { "_" }, constant.name().to_uppercase())
    }

    fn number(&self, value: f64, scalar: Scalar) -> Text {
        match scalar {
            Scalar::Bool => if value == 0.0 { "False" } else { "True" }.to_owned(),
            _ if value.is_nan() => "nan".to_owned(),
            _ if value.is_infinite() => format!("float(\"{value}\")"),
            _ => literals::widened_digits(value, scalar),
        }
        .into()
    }

    fn table_item(&self, table: TableName, index: &str) -> String {
        format!("_{}[{index}]", table.name().to_uppercase())
    }

    fn field(&self, owner: Var, feature: usize) -> String {
        [owner.name, if self.is_copied(owner, feature) { "_" } else { "." }, &self.names.fields[feature].name].concat()
    }

    fn field_index(&self, field: &str, feature: usize, _: Scalar) -> Text {
        format!("{0}.indices[{0}[{field}]]", self.categories(feature)).into()
    }

    // A global is read several times faster than a member of an enum.
    fn label(&self, label: usize) -> String {
        ["_LABEL_", &self.names.labels().members[label]].concat()
    }

    fn label_at(&self, index: Text) -> Text {
        format!("_LABELS[{}]", index.text).into()
    }

    fn category_at(&self, feature: usize, index: Text) -> Text {
        format!("{}.members[{}]", self.categories(feature), index.text).into()
    }

    fn index_of_label(&self, label: Text) -> Text {
        format!("_LABELS.index({})", label.text).into()
    }

    fn cast(&self, value: Text, from: Scalar, to: Scalar) -> Text {
        // A truth value and an integer already count as numbers.
        if from.is_float() && !to.is_float() { format!("int({})", value.text).into() } else { value }
    }

    fn is_nan(&self, place: &str, _: Scalar) -> Text {
        format!("isnan({place})").into()
    }

    fn length(&self, array: &str) -> String {
        format!("len({array})")
    }

    // Past this, `exp` raises an error.
    fn exp(&self, power: &str) -> String {
        format!("exp(min({power}, 709.78))")
    }

    fn not(&self, condition: Text) -> Text {
        Text::new(Binds::Comparison, format!("not {}", condition.within(Binds::Prefix)))
    }

    fn operator(&self, operator: Operator) -> Option<&'static str> {
        match operator {
            Operator::And => Some("and"),
            Operator::Or => Some("or"),
            _ => None,
        }
    }

    fn signature(&self, out: &mut Printer<Self>, function: &Function) {
        let parameters: Vec<_> =
            function.parameters.iter().map(|&var| format!("{}: {}", var.name, parameter_type(var))).collect();
        let mut returns = result_type(function.returns);
        if function.routine == Routine::FromRow {
            out.line("@staticmethod");
            returns = format!("\"{returns}\"");
        }
        out.open(&format!("def {}({}) -> {returns}:", self.routine(function.routine), parameters.join(", ")));
        if let Some((first, rest)) = function.doc.split_first() {
            out.line(&docstring(&text::paragraph(first)));
            out.lines("# ", rest.iter().flat_map(|paragraph| text::wrap(&text::paragraph(paragraph), 100, "")));
        }
        let mut copied = BTreeSet::new();
        function.visit_expressions(|expression| {
            if let Expr::Field(owner, feature, _) = *expression
                && self.is_copied(owner, feature)
            {
                copied.insert((feature, owner.name));
            }
        });
        for (feature, owner) in copied {
            out.line(&format!("{owner}_{0} = {owner}.{0}", self.names.fields[feature].name));
        }
    }

    fn declaration(&self, var: Var, _: Binding, value: &str) -> String {
        format!("{} = {value}", var.name)
    }

    fn create(&self, out: &mut Printer<Self>, var: Var, _: bool) {
        let value = match var.ty {
            // It rounds each sum to 32 bits, as the model does.
            Type::Array(Scalar::F32, length) => format!("array(\"f\", [0.0] * {})", self.constant(length)),
            Type::Array(scalar, length) => format!("[{}] * {}", self.number(0.0, scalar).text, self.constant(length)),
            Type::Matrix(scalar, rows, columns) => {
                let zero = self.number(0.0, scalar).text;
                format!("[[{zero}] * {} for _ in range({})]", self.constant(columns), self.constant(rows))
            }
            _ => "Features()".to_owned(),
        };
        out.line(&self.declaration(var, Binding::Immutable, &value));
    }

    fn count(&self, out: &mut Printer<Self>, counter: Var, from: &str, to: Text) -> Option<String> {
        let start = if from == "0" { String::new() } else { format!("{from}, ") };
        out.open(&format!("for {} in range({start}{}):", counter.name, to.text));
        None
    }

    // A chain of `elif` would nest as deep as it is long in Python's own parser.
    fn choose(&self, out: &mut Printer<Self>, owner: Var, feature: usize, arms: &[Arm], _: bool) {
        let field = &self.field(owner, feature);
        let categories = self.names.categories(feature);
        // The field may have been set to a plain value since it was converted.
        out.open(&format!("match {}[{field}]:", self.categories(feature)));
        for (index, arm) in arms.iter().enumerate() {
            let member = |category: Option<usize>| match category {
                Some(category) => format!("{}.{}", categories.name, categories.members[category]),
                None => "None".to_owned(),
            };
            let pattern = arm.cases().into_iter().map(member).collect::<Vec<_>>().join(" | ");
            out.open(&match (index + 1 == arms.len(), pattern.is_empty()) {
                (false, _) => format!("case {pattern}:"),
                (true, false) => format!("case _:  # {pattern}"),
                (true, true) => "case _:".to_owned(),
            });
            out.block(&arm.then, false);
            out.close();
        }
        out.close();
    }

    fn require_equal(&self, out: &mut Printer<Self>, [first, second]: [String; 2], message: &str) {
        out.open(&format!("if {first} != {second}:"));
        out.line(&format!("raise ValueError(\"{message}\")"));
        out.close();
    }
}

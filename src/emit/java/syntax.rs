//! How Java spells statements and expressions.

use heck::ToLowerCamelCase;

use super::{Java, part_of};
use crate::emit::identifiers::Identifiers;
use crate::emit::printer::Printer;
use crate::emit::syntax::{Binds, Syntax, Text};
use crate::emit::{literals, text};
use crate::lower::{Arm, Binding, Constant, Function, Operator, Routine, Scalar, Statement, TableName, Type, Var};

/// Up to this many comparisons, a chain of `if`s reads better than a switch.
const MOST_COMPARISONS: usize = 8;
const MOST_COMPARISONS_PER_ARM: usize = 3;

pub(super) fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "boolean",
        Scalar::I16 => "short",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
        _ => "int",
    }
}

pub(super) fn boxed_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::I16 => "Short",
        Scalar::F32 => "Float",
        Scalar::F64 => "Double",
        _ => "Integer",
    }
}

fn type_name(ty: Type) -> String {
    match ty {
        Type::Nothing => "void".to_owned(),
        Type::Scalar(scalar) => scalar_name(scalar).to_owned(),
        Type::Label => "Label".to_owned(),
        Type::Text => "String".to_owned(),
        Type::Features => "Features".to_owned(),
        Type::Array(scalar, _) | Type::Slice(scalar) => format!("{}[]", scalar_name(scalar)),
        Type::Matrix(scalar, ..) => format!("{}[][]", scalar_name(scalar)),
        Type::Rows => "Features[]".to_owned(),
        Type::Labels => "Label[]".to_owned(),
        Type::Cells => "Object[]".to_owned(),
    }
}

/// A comment in which text between backticks is code, as Javadoc.
pub(super) fn javadoc(comment: &str) -> String {
    let escaped = |part: &str| {
        part.chars().map(|c| if "&<>@{}".contains(c) { format!("&#{};", c as u8) } else { c.to_string() }).collect()
    };
    let part = |(index, part): (usize, &str)| match (index % 2, escaped(part)) {
        (0, text) => text,
        (_, text) if text == part => format!("{{@code {text}}}"),
        (_, text) => format!("<code>{text}</code>"),
    };
    comment.split('`').enumerate().map(part).collect()
}

fn method_name(routine: Routine) -> String {
    // Weka's callers expect an overload of `classify`.
    if routine == Routine::ClassifyCells { Routine::Classify } else { routine }.name().to_lower_camel_case()
}

impl Syntax for Java<'_> {
    fn names(&self) -> &Identifiers<'_> {
        &self.names
    }

    fn routine(&self, routine: Routine) -> String {
        match part_of(routine) {
            0 if routine == Routine::FromRow => "Features.fromRow".to_owned(),
            0 => method_name(routine),
            part => format!("Part{part}.{}", method_name(routine)),
        }
    }

    fn constant(&self, constant: Constant) -> String {
        constant.name().to_uppercase()
    }

    fn local(&self, var: Var) -> String {
        var.name.to_lower_camel_case()
    }

    fn number(&self, value: f64, scalar: Scalar) -> Text {
        let text = if value.is_nan() && !scalar.is_float() {
            "MISSING".to_owned()
        } else if value.is_nan() {
            format!("{}.NaN", boxed_name(scalar))
        } else if value.is_infinite() {
            format!("{}{}.POSITIVE_INFINITY", literals::sign(value), boxed_name(scalar))
        } else {
            literals::digits(value, scalar) + if scalar == Scalar::F32 { "f" } else { "" }
        };
        text.into()
    }

    fn text(&self, text: &str) -> String {
        literals::java_string(text)
    }

    fn table_item(&self, table: TableName, index: &str) -> String {
        format!("Tables.{}[{index}]", table.name().to_uppercase())
    }

    fn field(&self, owner: Var, feature: usize) -> String {
        let attribute = &self.program.fields[feature].attribute;
        match owner.ty {
            Type::Cells if attribute.is_nominal() => format!("cells[{}]", attribute.position),
            Type::Cells if self.program.number == Scalar::F32 => {
                format!("(float) number(cells[{}])", attribute.position)
            }
            Type::Cells => format!("number(cells[{}])", attribute.position),
            _ => [owner.name, ".", &self.names.fields[feature].name].concat(),
        }
    }

    fn field_index(&self, field: &str, _: usize, scalar: Scalar) -> Text {
        let index = self.cast(format!("{field}.ordinal()").into(), Scalar::Index, scalar).text;
        Text::new(Binds::Loosest, format!("{field} == null ? {} : {index}", self.missing()))
    }

    fn label(&self, label: usize) -> String {
        ["Label.", &self.names.labels().members[label]].concat()
    }

    fn label_at(&self, index: Text) -> Text {
        format!("Label.all[{}]", index.text).into()
    }

    fn category_at(&self, feature: usize, index: Text) -> Text {
        format!("categoryAt({}.all, {})", self.names.categories(feature).name, index.text).into()
    }

    fn index_of_label(&self, label: Text) -> Text {
        format!("{}.ordinal()", label.text).into()
    }

    fn cast(&self, value: Text, from: Scalar, to: Scalar) -> Text {
        match from {
            Scalar::Bool => Text::new(Binds::Loosest, format!("{} ? 1 : 0", value.text)),
            _ if !from.is_float() && scalar_name(to) == "int" => value,
            _ => Text::new(Binds::Prefix, format!("({}) {}", scalar_name(to), value.within(Binds::Prefix))),
        }
    }

    fn is_nan(&self, place: &str, scalar: Scalar) -> Text {
        [boxed_name(scalar), ".isNaN(", place, ")"].concat().into()
    }

    fn exp(&self, power: &str) -> String {
        format!("Math.exp({power})")
    }

    // The sign of a difference, since the runtime would compile a comparison to a branch.
    fn branch_free(&self, operator: Operator, operands: [Text; 2], scalar: Scalar) -> Option<Text> {
        let [left, right] = operands.map(|operand| operand.within(Binds::Prefix));
        Some(match operator {
            Operator::NotEqual => Text::new(Binds::Loosest, format!("-({left} ^ {right}) >>> 31")),
            _ if scalar.is_float() => {
                Text::new(Binds::Prefix, format!("(int) (Double.doubleToRawLongBits({right} - {left}) >>> 63)"))
            }
            _ if scalar != Scalar::I32 => Text::new(Binds::Loosest, format!("({right} - {left}) >>> 31")),
            _ => Text::new(Binds::Prefix, format!("(int) (((long) {right} - {left}) >>> 63)")),
        })
    }

    fn signature(&self, out: &mut Printer<Self>, function: &Function) {
        let lines: Vec<_> = function
            .doc
            .iter()
            .flat_map(|paragraph| text::wrap(&javadoc(&text::paragraph(paragraph)), 100, ""))
            .collect();
        match &lines[..] {
            [] => {}
            [line] => out.line(&format!("/** {line} */")),
            _ => {
                out.line("/**");
                out.lines(" * ", &lines);
                out.line(" */");
            }
        }
        let parameters: Vec<_> =
            function.parameters.iter().map(|&var| format!("{} {}", type_name(var.ty), self.local(var))).collect();
        // Before Java 11, another class reaches a private method only through a generated one.
        let access = if function.routine.is_public() {
            "public "
        } else if function.routine.piece().is_some() {
            ""
        } else {
            "private "
        };
        out.open(&format!(
            "{access}static {} {}({}) {{",
            type_name(function.returns),
            method_name(function.routine),
            parameters.join(", ")
        ));
    }

    fn declaration(&self, var: Var, _: Binding, value: &str) -> String {
        format!("{} {} = {value}", type_name(var.ty), self.local(var))
    }

    fn create(&self, out: &mut Printer<Self>, var: Var, _: bool) {
        let value = match var.ty {
            Type::Array(scalar, length) => format!("new {}[{}]", scalar_name(scalar), self.constant(length)),
            Type::Matrix(scalar, rows, columns) => {
                format!("new {}[{}][{}]", scalar_name(scalar), self.constant(rows), self.constant(columns))
            }
            _ => "new Features()".to_owned(),
        };
        out.line(&(self.declaration(var, Binding::Immutable, &value) + ";"));
    }

    fn count(&self, out: &mut Printer<Self>, counter: Var, from: &str, to: Text) -> Option<String> {
        out.open(&format!("for (int {0} = {from}; {0} < {1}; {0}++) {{", counter.name, to.within(Binds::Sum)));
        None
    }

    fn choose(&self, out: &mut Printer<Self>, owner: Var, feature: usize, arms: &[Arm], _: bool) {
        let field = &self.field(owner, feature);
        let categories = self.names.categories(feature);
        let Some((last, tested)) = arms.split_last() else { return };
        if tested.iter().map(|arm| arm.categories.len()).sum::<usize>() > MOST_COMPARISONS
            || tested.iter().any(|arm| arm.categories.len() > MOST_COMPARISONS_PER_ARM)
        {
            // A switch on the enum itself needs a hidden table, whose initialiser overflows at a few thousand cases.
            let case = |category: Option<usize>| {
                category.map_or("case -1: // missing".to_owned(), |category| {
                    format!("case {category}: // {}", categories.members[category])
                })
            };
            let index = match owner.ty {
                Type::Cells => format!("indexOf({}.all, {field})", categories.name),
                _ => format!("{field} == null ? -1 : {field}.ordinal()"),
            };
            return out.switch(&index, arms, case);
        }
        let holds = |category: Option<usize>| match (category, owner.ty) {
            (Some(at), Type::Cells) => format!("{}.equals({field})", literals::java_string(&categories.texts[at])),
            (Some(at), _) => format!("{field} == {}.{}", categories.name, categories.members[at]),
            (None, Type::Cells) => format!("indexOf({}.all, {field}) < 0", categories.name),
            (None, _) => format!("{field} == null"),
        };
        let condition = |arm: &Arm| arm.cases().into_iter().map(holds).collect::<Vec<_>>().join(" || ");
        let chain: Vec<_> = tested.iter().map(|arm| (condition(arm), &arm.then[..])).collect();
        let (otherwise, after) =
            if Statement::always_returns(&last.then) { (&[][..], &last.then[..]) } else { (&last.then[..], &[][..]) };
        out.chain(&chain, otherwise, false);
        out.block(after, false);
    }

    fn require_equal(&self, out: &mut Printer<Self>, [first, second]: [String; 2], message: &str) {
        out.open(&format!("if ({first} != {second}) {{"));
        out.line(&format!("throw new IllegalArgumentException(\"{message}\");"));
        out.close();
    }
}

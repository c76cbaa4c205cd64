//! How Rust spells statements and expressions.

use super::Rust;
use crate::emit::identifiers::Identifiers;
use crate::emit::printer::Printer;
use crate::emit::syntax::{Binds, Syntax, Text};
use crate::emit::{literals, text};
use crate::lower::{Arm, Binding, Constant, Function, Routine, Scalar, Statement, TableName, Type, Var};

pub(super) fn scalar_name(scalar: Scalar) -> &'static str {
    ["bool", "usize", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "f32", "f64"][scalar as usize]
}

/// What `classify` and `probabilities` call must be `const` like them, and so cannot hold a `for`.
fn is_const(routine: Routine) -> bool {
    use Routine::*;
    !matches!(
        routine,
        FromRow
            | SelfTest
            | ClassifyBatch
            | PredictBatch
            | ProbabilitiesBatch
            | ShapValues
            | ShapValuesBatch
            | AddShapOfRow
            | AddShapOfBlock
            | WalkRows
            | FinishRows
            | AddTreeToBlock
            | HasMissing
    )
}

impl Rust<'_> {
    fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Scalar(scalar) => scalar_name(scalar).to_owned(),
            Type::Label => "Label".to_owned(),
            Type::Text => "&'static str".to_owned(),
            Type::Features => "Features".to_owned(),
            Type::Array(scalar, length) => format!("[{}; {}]", scalar_name(scalar), self.constant(length)),
            Type::Matrix(scalar, rows, columns) => {
                format!("[{}; {}]", self.type_name(Type::Array(scalar, columns)), self.constant(rows))
            }
            Type::Slice(scalar) => format!("[{}]", scalar_name(scalar)),
            Type::Rows => "[Features]".to_owned(),
            Type::Labels => "[Label]".to_owned(),
            Type::Nothing | Type::Cells => "()".to_owned(),
        }
    }
}

impl Syntax for Rust<'_> {
    const CONDITION: [&'static str; 2] = [" ", " {"];
    const HAS_TAIL_VALUES: bool = true;

    fn names(&self) -> &Identifiers<'_> {
        &self.names
    }

    fn routine(&self, routine: Routine) -> String {
        // The public `self_test` turns this one's number into a `Result`.
        if routine == Routine::SelfTest { "first_failure".to_owned() } else { routine.name().into() }
    }

    fn constant(&self, constant: Constant) -> String {
        constant.name().to_uppercase()
    }

    fn number(&self, value: f64, scalar: Scalar) -> Text {
        let text = if value.is_nan() && !scalar.is_float() {
            "MISSING".to_owned()
        } else if value.is_nan() {
            format!("{}::NAN", scalar_name(scalar))
        } else if value.is_infinite() {
            format!("{}{}::INFINITY", literals::sign(value), scalar_name(scalar))
        } else {
            literals::digits(value, scalar)
        };
        text.into()
    }

    fn text(&self, text: &str) -> String {
        format!("\"{}\"", text.escape_default())
    }

    fn table_item(&self, table: TableName, index: &str) -> String {
        format!("{}[{index}]", table.name().to_uppercase())
    }

    fn part(&self, array: &str, first: &str, length: &str) -> Text {
        Text::new(Binds::Prefix, format!("&{array}[{first}..][..{length}]"))
    }

    fn field_index(&self, field: &str, _: usize, scalar: Scalar) -> Text {
        let number = scalar_name(scalar);
        let missing = self.number(f64::NAN, scalar).text;
        Text::new(
            Binds::Loosest,
            format!("if let Some(category) = {field} {{ category as u32 as {number} }} else {{ {missing} }}"),
        )
    }

    fn label(&self, label: usize) -> String {
        ["Label::", &self.names.labels().members[label]].concat()
    }

    fn label_at(&self, index: Text) -> Text {
        format!("Label::ALL[{}]", index.text).into()
    }

    fn category_at(&self, feature: usize, index: Text) -> Text {
        format!("{}::ALL.get({}).copied()", self.names.categories(feature).name, index.text).into()
    }

    fn index_of_label(&self, label: Text) -> Text {
        self.cast(label, Scalar::U32, Scalar::Index)
    }

    fn cast(&self, value: Text, _: Scalar, to: Scalar) -> Text {
        Text::new(Binds::Prefix, format!("{} as {}", value.within(Binds::Prefix), scalar_name(to)))
    }

    fn is_nan(&self, place: &str, _: Scalar) -> Text {
        [place, ".is_nan()"].concat().into()
    }

    fn length(&self, array: &str) -> String {
        format!("{array}.len()")
    }

    fn borrow(&self, place: Text, _: Type, is_written: bool) -> Text {
        Text::new(Binds::Prefix, format!("&{}{}", if is_written { "mut " } else { "" }, place.text))
    }

    // After the type of a cast, `<` would open its generic arguments.
    fn before_less(&self, left: String) -> String {
        if left.rsplit(' ').nth(1) == Some("as") { format!("({left})") } else { left }
    }

    fn signature(&self, out: &mut Printer<Self>, function: &Function) {
        for (index, paragraph) in function.doc.iter().enumerate() {
            if index > 0 {
                out.line("///");
            }
            out.line(&format!("/// {}", text::paragraph(paragraph)));
        }
        let routine = function.routine;
        if routine.is_cold() {
            out.line("#[cold]");
        }
        let parameter = |var: &Var| {
            let reference = match var.ty {
                Type::Scalar(_) => "",
                _ if var.is_written => "&mut ",
                _ => "&",
            };
            format!("{}: {reference}{}", var.name, self.type_name(var.ty))
        };
        let parameters: Vec<_> = function.parameters.iter().map(parameter).collect();
        let returns = if function.returns == Type::Nothing {
            String::new()
        } else {
            format!(" -> {}", self.type_name(function.returns))
        };
        let public = if routine.is_public() && routine != Routine::SelfTest { "pub " } else { "" };
        let constant = if is_const(routine) { "const " } else { "" };
        out.open(&format!("{public}{constant}fn {}({}){returns} {{", self.routine(routine), parameters.join(", ")));
    }

    fn declaration(&self, var: Var, binding: Binding, value: &str) -> String {
        let ty = if value.parse::<f64>().is_ok() { format!(": {}", self.type_name(var.ty)) } else { String::new() };
        format!("let {}{}{ty} = {value}", if binding == Binding::Mutable { "mut " } else { "" }, var.name)
    }

    fn create(&self, out: &mut Printer<Self>, var: Var, _: bool) {
        out.line(&match var.ty {
            Type::Array(scalar, length) => {
                format!("let mut {} = [0{}; {}];", var.name, scalar_name(scalar), self.constant(length))
            }
            Type::Matrix(scalar, rows, columns) => {
                let [rows, columns] = [rows, columns].map(|length| self.constant(length));
                format!("let mut {} = [[0{}; {columns}]; {rows}];", var.name, scalar_name(scalar))
            }
            _ => format!("let mut {} = Features::MISSING;", var.name),
        });
    }

    fn count(&self, out: &mut Printer<Self>, counter: Var, from: &str, to: Text) -> Option<String> {
        let name = counter.name;
        let to = to.within(Binds::Sum);
        if !is_const(out.routine) {
            out.open(&format!("for {name} in {from}..{to} {{"));
            return None;
        }
        out.line(&(self.declaration(counter, Binding::Mutable, from) + ";"));
        out.open(&format!("while {name} < {to} {{"));
        Some(format!("{name} += 1;"))
    }

    fn choose(&self, out: &mut Printer<Self>, owner: Var, feature: usize, arms: &[Arm], is_tail: bool) {
        let field = &self.field(owner, feature);
        out.open(&format!("match {field} {{"));
        let categories = self.names.categories(feature);
        for arm in arms {
            let variants: Vec<_> = arm
                .categories
                .iter()
                .map(|&category| format!("{}::{}", categories.name, categories.members[category]))
                .collect();
            let pattern = match (variants.is_empty(), arm.missing) {
                (true, false) => "_".to_owned(),
                (true, true) => "None".to_owned(),
                (false, missing) => format!("Some({}){}", variants.join(" | "), if missing { " | None" } else { "" }),
            };
            let mut lines = if pattern.len() > 80 { text::wrap(&pattern, 80, "    ") } else { vec![pattern] };
            let last = lines.pop().unwrap_or_default();
            out.lines("", lines);
            let short = |statement: &Statement| out.one_line(statement, is_tail, ",").filter(|_| arm.then.len() == 1);
            match arm.then.first().and_then(short) {
                Some(short) => out.line(&format!("{last} => {short}")),
                None => {
                    out.open(&format!("{last} => {{"));
                    out.block(&arm.then, is_tail);
                    out.close();
                }
            }
        }
        out.close();
    }

    fn require_equal(&self, out: &mut Printer<Self>, [first, second]: [String; 2], message: &str) {
        out.line(&format!("assert_eq!({first}, {second}, \"{message}\");"));
    }
}

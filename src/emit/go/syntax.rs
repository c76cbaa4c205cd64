//! How Go spells statements and expressions.

use heck::{ToLowerCamelCase, ToUpperCamelCase};

use super::Go;
use crate::emit::identifiers::Identifiers;
use crate::emit::printer::Printer;
use crate::emit::syntax::{Binds, Syntax, Text};
use crate::emit::{literals, text};
use crate::lower::{Arm, Binding, Constant, Function, Routine, Scalar, TableName, Type, Var};

pub(super) fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::Index => "int",
        Scalar::U8 => "uint8",
        Scalar::U16 => "uint16",
        Scalar::U32 => "uint32",
        Scalar::U64 => "uint64",
        Scalar::I8 => "int8",
        Scalar::I16 => "int16",
        Scalar::I32 => "int32",
        Scalar::F32 => "float32",
        Scalar::F64 => "float64",
    }
}

pub(super) fn table_name(table: TableName) -> String {
    table.name().to_lower_camel_case() + "Table"
}

/// `gofmt` would turn a doubled quote mark in documentation into a curly one.
pub(super) fn godoc(comment: &str) -> String {
    let mut plain = String::new();
    for c in comment.chars() {
        if c == '\'' && plain.ends_with(c) {
            plain.push(' ');
        }
        plain.push(if c == '`' { '"' } else { c });
    }
    plain
}

/// Go's documentation starts with the name that it describes: `opening` is that name, with any verb.
pub(super) fn named_doc(opening: &str, doc: &str) -> String {
    let (first, rest) = doc.split_at(1);
    godoc(&format!("{opening} {}{rest}", first.to_ascii_lowercase()))
}

impl Go<'_> {
    fn type_name(&self, ty: Type, is_parameter: bool) -> String {
        match ty {
            Type::Scalar(scalar) => scalar_name(scalar).to_owned(),
            Type::Label => "Label".to_owned(),
            Type::Text => "string".to_owned(),
            Type::Features => if is_parameter { "*Features" } else { "Features" }.to_owned(),
            Type::Array(scalar, length) if !is_parameter => {
                format!("[{}]{}", self.constant(length), scalar_name(scalar))
            }
            Type::Array(scalar, _) | Type::Slice(scalar) => format!("[]{}", scalar_name(scalar)),
            Type::Matrix(scalar, rows, columns) => {
                format!("[{}][{}]{}", self.constant(rows), self.constant(columns), scalar_name(scalar))
            }
            Type::Rows => "[]Features".to_owned(),
            Type::Labels => "[]Label".to_owned(),
            Type::Nothing | Type::Cells => String::new(),
        }
    }
}

impl Syntax for Go<'_> {
    const INDENT: &'static str = "\t";
    const END: &'static str = "";
    const CONDITION: [&'static str; 2] = [" ", " {"];
    const WHILE: &'static str = "for";
    const TIGHTENS_INNER_ARITHMETIC: bool = true;

    fn names(&self) -> &Identifiers<'_> {
        &self.names
    }

    fn routine(&self, routine: Routine) -> String {
        if routine.is_public() { routine.name().to_upper_camel_case() } else { routine.name().to_lower_camel_case() }
    }

    fn constant(&self, constant: Constant) -> String {
        format!("{}{}", if constant.public_doc().is_some() { "" } else { "num" }, constant.name().to_upper_camel_case())
    }

    fn local(&self, var: Var) -> String {
        var.name.to_lower_camel_case()
    }

    fn number(&self, value: f64, scalar: Scalar) -> Text {
        match scalar {
            _ if value.is_infinite() => format!("{}(math.Inf({}1))", scalar_name(scalar), literals::sign(value)),
            _ if !value.is_nan() => literals::digits(value, scalar),
            Scalar::F64 => "math.NaN()".to_owned(),
            Scalar::F32 => "float32(math.NaN())".to_owned(),
            _ => "Missing".to_owned(),
        }
        .into()
    }

    fn table_item(&self, table: TableName, index: &str) -> String {
        format!("{}[{index}]", table_name(table))
    }

    fn field_index(&self, field: &str, feature: usize, _: Scalar) -> Text {
        format!("categoryIndex(int({field}), {})", self.names.categories(feature).texts.len()).into()
    }

    fn label(&self, label: usize) -> String {
        self.names.labels().members[label].clone()
    }

    fn label_at(&self, index: Text) -> Text {
        format!("Label({})", index.text).into()
    }

    fn category_at(&self, feature: usize, index: Text) -> Text {
        format!("{}({})", self.names.categories(feature).name, index.text).into()
    }

    fn index_of_label(&self, label: Text) -> Text {
        format!("int({})", label.text).into()
    }

    fn cast(&self, value: Text, from: Scalar, to: Scalar) -> Text {
        format!("{}({})", if from == Scalar::Bool { "oneIf" } else { scalar_name(to) }, value.text).into()
    }

    fn is_nan(&self, place: &str, scalar: Scalar) -> Text {
        if scalar == Scalar::F64 { format!("math.IsNaN({place})") } else { format!("math.IsNaN(float64({place}))") }
            .into()
    }

    fn length(&self, array: &str) -> String {
        format!("len({array})")
    }

    fn borrow(&self, place: Text, of: Type, _: bool) -> Text {
        if of == Type::Features {
            Text::new(Binds::Prefix, format!("&{}", place.text))
        } else {
            format!("{}[:]", place.text).into()
        }
    }

    fn exp(&self, power: &str) -> String {
        format!("math.Exp({power})")
    }

    fn signature(&self, out: &mut Printer<Self>, function: &Function) {
        let name = self.routine(function.routine);
        if let Some((first, rest)) = function.doc.split_first() {
            out.line(&format!("// {}", named_doc(&name, &text::paragraph(first))));
            out.lines("// ", rest.iter().map(|paragraph| godoc(&text::paragraph(paragraph))));
        }
        let returns = self.type_name(function.returns, false);
        if function.routine == Routine::FromRow {
            out.open(&format!("func {name}(values *[FeatureCount]float64) {returns} {{"));
            return out.line("row := values[:]");
        }
        let parameters: Vec<_> = function
            .parameters
            .iter()
            .map(|&var| format!("{} {}", self.local(var), self.type_name(var.ty, true)))
            .collect();
        out.open(&format!("{} {{", format!("func {name}({}) {returns}", parameters.join(", ")).trim_end()));
    }

    fn declaration(&self, var: Var, binding: Binding, value: &str) -> String {
        match var.ty {
            // Go rounds at a conversion, and may fuse anything else.
            Type::Scalar(scalar) if binding == Binding::Rounded => {
                format!("{} := {}({value})", self.local(var), scalar_name(scalar))
            }
            // A bare literal would be an `int` or a `float64`.
            Type::Scalar(scalar) if value.parse::<f64>().is_ok() && !matches!(scalar, Scalar::Index | Scalar::F64) => {
                format!("{} := {}({value})", self.local(var), scalar_name(scalar))
            }
            _ => format!("{} := {value}", self.local(var)),
        }
    }

    fn create(&self, out: &mut Printer<Self>, var: Var, _: bool) {
        out.line(&match var.ty {
            Type::Features => format!("{} := MissingFeatures()", var.name),
            array => format!("var {} {}", self.local(var), self.type_name(array, false)),
        });
    }

    fn count(&self, out: &mut Printer<Self>, counter: Var, from: &str, to: Text) -> Option<String> {
        out.open(&format!("for {0} := {from}; {0} < {1}; {0}++ {{", counter.name, to.within(Binds::Sum)));
        None
    }

    fn choose(&self, out: &mut Printer<Self>, owner: Var, feature: usize, arms: &[Arm], _: bool) {
        let field = &self.field(owner, feature);
        let categories = self.names.categories(feature);
        out.open(&format!("switch {field} {{"));
        for (index, arm) in arms.iter().enumerate() {
            let member = |category: Option<usize>| &*categories.members[category.unwrap_or(categories.texts.len())];
            let members: Vec<_> = arm.cases().into_iter().map(member).collect();
            out.reopen(&if index + 1 == arms.len() {
                "default:".to_owned()
            } else {
                format!("case {}:", members.join(", "))
            });
            out.block(&arm.then, false);
        }
        out.close();
    }

    fn require_equal(&self, out: &mut Printer<Self>, [first, second]: [String; 2], message: &str) {
        out.open(&format!("if {first} != {second} {{"));
        out.line(&format!("panic(\"{message}\")"));
        out.close();
    }
}

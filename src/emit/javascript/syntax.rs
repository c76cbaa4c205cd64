//! How JavaScript spells statements and expressions.

use heck::ToLowerCamelCase;

use super::JavaScript;
use super::read::property;
use crate::emit::identifiers::Identifiers;
use crate::emit::printer::Printer;
use crate::emit::syntax::{Binds, Syntax, Text};
use crate::emit::{literals, text};
use crate::lower::{Arm, Binding, Constant, Function, Operator, Routine, Scalar, TableName, Type, Var};

fn type_name(ty: Type, is_read_only: bool) -> &'static str {
    match ty {
        Type::Scalar(Scalar::Bool) => "boolean",
        Type::Scalar(_) => "number",
        Type::Label => "Label",
        Type::Text => "string",
        Type::Features if is_read_only => "Inputs",
        Type::Features => "Features",
        Type::Array(..) | Type::Slice(_) if is_read_only => "ArrayLike<number>",
        Type::Array(Scalar::F32, _) | Type::Slice(Scalar::F32) => "Float32Array",
        Type::Array(..) | Type::Slice(_) => "number[]",
        Type::Matrix(..) => "number[][]",
        Type::Rows => "readonly Features[]",
        Type::Labels => "Label[]",
        Type::Nothing | Type::Cells => "void",
    }
}

/// A comment in which no text can be taken for a tag.
pub(super) fn jsdoc(comment: &str) -> String {
    comment.replace('@', "(at)")
}

impl Syntax for JavaScript<'_> {
    const INDENT: &'static str = "  ";

    fn names(&self) -> &Identifiers<'_> {
        &self.names
    }

    fn routine(&self, routine: Routine) -> String {
        routine.name().to_lower_camel_case()
    }

    fn constant(&self, constant: Constant) -> String {
        constant.name().to_uppercase()
    }

    fn local(&self, var: Var) -> String {
        var.name.to_lower_camel_case()
    }

    fn number(&self, value: f64, scalar: Scalar) -> Text {
        literals::widened_digits(value, scalar).trim_end_matches(".0").to_owned().into()
    }

    fn text(&self, text: &str) -> String {
        literals::javascript_string(text)
    }

    fn table_item(&self, table: TableName, index: &str) -> String {
        format!("{}[{index}]", table.name().to_uppercase())
    }

    fn field(&self, owner: Var, feature: usize) -> String {
        property(owner.name, self.program.fields[feature].attribute.name())
    }

    fn field_index(&self, field: &str, feature: usize, _: Scalar) -> Text {
        Text::new(Binds::Loosest, format!("{}_INDEX.get({field}) ?? NaN", self.prefixes[feature]))
    }

    fn label(&self, label: usize) -> String {
        literals::javascript_string(&self.names.labels().texts[label])
    }

    fn label_at(&self, index: Text) -> Text {
        format!("LABELS[{}]", index.text).into()
    }

    fn category_at(&self, feature: usize, index: Text) -> Text {
        format!("{}_CATEGORIES[{}]", self.prefixes[feature], index.text).into()
    }

    fn index_of_label(&self, label: Text) -> Text {
        format!("LABELS.indexOf({})", label.text).into()
    }

    fn cast(&self, value: Text, from: Scalar, to: Scalar) -> Text {
        match from {
            Scalar::Bool => Text::new(Binds::Loosest, format!("{} ? 1 : 0", value.text)),
            _ if from.is_float() && !to.is_float() => {
                Text::new(Binds::Loosest, format!("{} | 0", value.within(Binds::Prefix)))
            }
            _ => value,
        }
    }

    fn is_nan(&self, place: &str, _: Scalar) -> Text {
        format!("Number.isNaN({place})").into()
    }

    fn row_for_helper(&self, row: String) -> String {
        format!("read({row})")
    }

    fn exp(&self, power: &str) -> String {
        format!("Math.exp({power})")
    }

    fn operator(&self, operator: Operator) -> Option<&'static str> {
        match operator {
            Operator::Equal => Some("==="),
            Operator::NotEqual => Some("!=="),
            _ => None,
        }
    }

    fn signature(&self, out: &mut Printer<Self>, function: &Function) {
        let doc = function.doc.iter().flat_map(|paragraph| text::wrap(&jsdoc(&text::paragraph(paragraph)), 100, ""));
        // A public function takes a row as users hold it, and the others take what `read` makes of that.
        let is_row = |var: &Var| var.ty == Type::Features && function.routine.is_public();
        let name = |var: &Var| if is_row(var) { "row".to_owned() } else { self.local(*var) };
        let tag =
            |var: &Var| format!("@param {{{}}} {}", type_name(var.ty, !var.is_written && !is_row(var)), name(var));
        let returns = format!("@returns {{{}}}", type_name(function.returns, false));
        out.line("/**");
        out.lines(" * ", doc);
        out.lines(" * ", function.parameters.iter().map(tag));
        out.lines(" * ", [returns]);
        out.line(" */");
        let parameters: Vec<_> = function.parameters.iter().map(name).collect();
        let export = if function.routine.is_public() { "export " } else { "" };
        out.open(&format!("{export}function {}({}) {{", self.routine(function.routine), parameters.join(", ")));
        if let Some(&x) = function.parameters.iter().find(|&var| is_row(var) && function.uses(*var)) {
            out.line(&format!("const {} = read(row);", self.local(x)));
        }
    }

    fn declaration(&self, var: Var, binding: Binding, value: &str) -> String {
        format!("{} {} = {value}", if binding == Binding::Mutable { "let" } else { "const" }, self.local(var))
    }

    fn create(&self, out: &mut Printer<Self>, var: Var, _: bool) {
        let value = match var.ty {
            // It rounds each sum to 32 bits, as the model does.
            Type::Array(Scalar::F32, length) => format!("new Float32Array({})", self.constant(length)),
            Type::Array(_, length) => format!("new Array({}).fill(0)", self.constant(length)),
            Type::Matrix(_, rows, columns) => {
                let [rows, columns] = [rows, columns].map(|length| self.constant(length));
                format!("Array.from({{ length: {rows} }}, () => new Array({columns}).fill(0))")
            }
            _ if self.has_inherited_key() => "/** @type {Features} */ (Object.create(null))".to_owned(),
            _ => "/** @type {Features} */ ({})".to_owned(),
        };
        out.line(&(self.declaration(var, Binding::Immutable, &value) + ";"));
    }

    fn count(&self, out: &mut Printer<Self>, counter: Var, from: &str, to: Text) -> Option<String> {
        out.open(&format!("for (let {0} = {from}; {0} < {1}; {0}++) {{", counter.name, to.within(Binds::Sum)));
        None
    }

    fn choose(&self, out: &mut Printer<Self>, owner: Var, feature: usize, arms: &[Arm], _: bool) {
        let field = &self.field(owner, feature);
        let texts = self.names.categories(feature).texts;
        let case = |category: Option<usize>| {
            format!(
                "case {}:",
                category.map_or("null".to_owned(), |category| literals::javascript_string(&texts[category]))
            )
        };
        // TypeScript would narrow the bare field, and object to a category that an outer test has ruled out.
        out.switch(&format!("{field} ?? null"), arms, case);
    }

    fn require_equal(&self, out: &mut Printer<Self>, [first, second]: [String; 2], message: &str) {
        out.open(&format!("if ({first} !== {second}) {{"));
        out.line(&format!("throw new RangeError(\"{message}\");"));
        out.close();
    }
}

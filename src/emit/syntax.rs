//! What a language must spell for the printer. The defaults are those of the C family.

use super::identifiers::Identifiers;
use super::printer::Printer;
use crate::lower::{Arm, Binding, Constant, Function, Operator, Routine, Scalar, TableName, Var};

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Binds {
    Loosest,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Prefix,
    Tightest,
}

/// An expression as text.
pub(super) struct Text {
    pub text: String,
    pub binds: Binds,
}

impl Text {
    pub fn new(binds: Binds, text: impl Into<String>) -> Self {
        Self { text: text.into(), binds }
    }

    /// In parentheses, unless it binds at least this tightly.
    pub fn within(self, least: Binds) -> String {
        if self.binds >= least { self.text } else { ["(", &self.text, ")"].concat() }
    }
}

/// A name, a call or an item, which never needs parentheses.
impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { binds: if text.starts_with('-') { Binds::Prefix } else { Binds::Tightest }, text }
    }
}

pub(super) trait Syntax: Sync + Sized {
    const INDENT: &str = "    ";
    const COMMENT: &str = "//";
    /// What ends a statement.
    const END: &str = ";";
    /// What stands before and after the condition of an `if` or a `while`.
    const CONDITION: [&str; 2] = [" (", ") {"];
    const ELSE_IF: &str = "} else if";
    const ELSE: &str = "} else {";
    const CLOSE: Option<&str> = Some("}");
    const WHILE: &str = "while";
    /// Whether a block's last expression is its value, with no `return`.
    const HAS_TAIL_VALUES: bool = false;
    /// Whether arithmetic has spaces only at the top of an expression, as `gofmt` has it.
    const TIGHTENS_INNER_ARITHMETIC: bool = false;

    fn names(&self) -> &Identifiers<'_>;
    fn routine(&self, routine: Routine) -> String;
    fn constant(&self, constant: Constant) -> String;
    fn local(&self, var: Var) -> String {
        var.name.to_owned()
    }

    /// NaN is the missing number.
    fn number(&self, value: f64, scalar: Scalar) -> Text;
    fn text(&self, text: &str) -> String {
        super::literals::unicode_string(text)
    }
    fn table_item(&self, table: TableName, index: &str) -> String;
    fn part(&self, _array: &str, _first: &str, _length: &str) -> Text {
        unreachable!("only a language that vectorises takes parts of arrays")
    }
    fn field(&self, owner: Var, feature: usize) -> String {
        [owner.name, ".", &self.names().fields[feature].name].concat()
    }
    /// A nominal field's index as a number, or the missing number.
    fn field_index(&self, field: &str, feature: usize, scalar: Scalar) -> Text;
    fn label(&self, label: usize) -> String;
    fn label_at(&self, index: Text) -> Text;
    /// A feature's category, which is missing at one past the last.
    fn category_at(&self, feature: usize, index: Text) -> Text;
    fn index_of_label(&self, label: Text) -> Text;
    fn cast(&self, value: Text, from: Scalar, to: Scalar) -> Text;
    fn is_nan(&self, place: &str, scalar: Scalar) -> Text;
    fn length(&self, array: &str) -> String {
        format!("{array}.length")
    }
    fn borrow(&self, place: Text, _of: crate::lower::Type, _is_written: bool) -> Text {
        place
    }
    /// One of a batch's rows, for a function that callers do not see.
    fn row_for_helper(&self, row: String) -> String {
        row
    }
    fn exp(&self, _power: &str) -> String {
        unreachable!("a language with no `exp` gets a routine")
    }
    fn not(&self, condition: Text) -> Text {
        Text::new(Binds::Prefix, format!("!{}", condition.within(Binds::Prefix)))
    }
    fn operator(&self, _operator: Operator) -> Option<&'static str> {
        None
    }
    /// The left side of a `<` or a `<<`.
    fn before_less(&self, left: String) -> String {
        left
    }
    /// 1 or 0 from a comparison, where a plain cast of it would be compiled to a branch.
    fn branch_free(&self, _operator: Operator, _operands: [Text; 2], _scalar: Scalar) -> Option<Text> {
        None
    }

    /// The documentation and the first line. It opens a block.
    fn signature(&self, out: &mut Printer<Self>, function: &Function);
    fn declaration(&self, var: Var, binding: Binding, value: &str) -> String;
    /// A local array or struct. Unless `is_cleared`, it may start with any contents.
    fn create(&self, out: &mut Printer<Self>, var: Var, is_cleared: bool);
    /// Opens a loop, and returns any statement that must end each round.
    fn count(&self, out: &mut Printer<Self>, counter: Var, from: &str, to: Text) -> Option<String>;
    fn choose(&self, out: &mut Printer<Self>, owner: Var, feature: usize, arms: &[Arm], is_tail: bool);
    fn require_equal(&self, _out: &mut Printer<Self>, _lengths: [String; 2], _message: &str) {
        unreachable!("a language whose slices have no length checks none")
    }
    fn prefetch(&self, _row: &str) -> String {
        unreachable!("lowering gives hints only to a language that has them")
    }
}

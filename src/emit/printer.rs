//! Statements and expressions as text, in any language that has a `Syntax`.

use rayon::prelude::*;

use super::syntax::{Binds, Syntax, Text};
use crate::lower::{Arm, Expr, Function, Operator, Routine, Scalar, Statement};

/// A buffer that indents itself.
pub(super) struct Printer<'a, S> {
    syntax: &'a S,
    /// The function that is being printed.
    pub routine: Routine,
    text: String,
    indents: usize,
}

/// Each function as text that ends in a line break, indented `indents` times.
pub(super) fn print<'f, S: Syntax>(
    syntax: &S,
    functions: impl IntoIterator<Item = &'f Function>,
    indents: usize,
) -> Vec<String> {
    let print = |function: &Function| {
        let mut out = Printer { syntax, routine: function.routine, text: String::new(), indents };
        syntax.signature(&mut out, function);
        out.block(&function.body, true);
        out.close();
        out.text
    };
    functions.into_iter().collect::<Vec<_>>().into_par_iter().map(print).collect()
}

impl<S: Syntax> Printer<'_, S> {
    pub fn line(&mut self, line: &str) {
        if !line.is_empty() {
            self.text.extend(std::iter::repeat_n(S::INDENT, self.indents));
        }
        self.text.extend([line, "\n"]);
    }

    pub fn lines(&mut self, prefix: &str, lines: impl IntoIterator<Item: AsRef<str>>) {
        for line in lines {
            self.line(&[prefix, line.as_ref()].concat());
        }
    }

    /// A line after which the text is indented further.
    pub fn open(&mut self, line: &str) {
        self.line(line);
        self.indents += 1;
    }

    pub fn dedent(&mut self) {
        self.indents -= 1;
    }

    /// A line between two blocks.
    pub fn reopen(&mut self, line: &str) {
        self.dedent();
        self.open(line);
    }

    pub fn close(&mut self) {
        self.dedent();
        if let Some(close) = S::CLOSE {
            self.line(close);
        }
    }

    /// `is_tail` says that nothing of the function comes after it.
    pub fn block(&mut self, block: &[Statement], is_tail: bool) {
        for (index, statement) in block.iter().enumerate() {
            self.statement(statement, is_tail && index + 1 == block.len());
        }
    }

    /// A statement that fits one line, with `end` and any remark after it.
    pub fn one_line(&self, statement: &Statement, is_tail: bool, end: &str) -> Option<String> {
        let text = |expression| self.expression(expression).text;
        Some(match statement {
            Statement::Let(var, binding, value) => self.syntax.declaration(*var, *binding, &text(value)) + end,
            Statement::Assign(place, operator, value) => [
                text(place).as_str(),
                " ",
                operator.map_or("", |operator| self.symbol(operator).0),
                "= ",
                &text(value),
                end,
            ]
            .concat(),
            Statement::Do(call) => text(call) + end,
            Statement::Return(value) if is_tail && S::HAS_TAIL_VALUES => {
                text(value) + if end == S::END { "" } else { end }
            }
            Statement::Return(value) => ["return ", &text(value), end].concat(),
            Statement::Prefetch(row) => self.syntax.prefetch(&text(row)) + end,
            Statement::Remarked(statement, remark) => {
                // Python asks for two spaces before a comment.
                let space = if S::CLOSE.is_some() { " " } else { "  " };
                [&self.one_line(statement, is_tail, end)?, space, S::COMMENT, " ", remark].concat()
            }
            Statement::Comment(comment) => [S::COMMENT, " ", comment].concat(),
            _ => return None,
        })
    }

    fn statement(&mut self, statement: &Statement, is_tail: bool) {
        let syntax = self.syntax;
        match statement {
            Statement::Create(var) => syntax.create(self, *var, true),
            Statement::Reserve(var) => syntax.create(self, *var, false),
            Statement::If(arms, otherwise) => {
                let arms: Vec<_> =
                    arms.iter().map(|(condition, then)| (self.expression(condition).text, &then[..])).collect();
                self.chain(&arms, otherwise, is_tail && !otherwise.is_empty());
            }
            Statement::Match(owner, feature, arms) => syntax.choose(self, *owner, *feature, arms, is_tail),
            Statement::While(condition, body) => {
                self.open(&[S::WHILE, S::CONDITION[0], &self.expression(condition).text, S::CONDITION[1]].concat());
                self.block(body, false);
                self.close();
            }
            Statement::For(counter, bounds, body) => {
                let from = self.expression(&bounds[0]).text;
                let to = self.nested(&bounds[1], 2);
                let step = syntax.count(self, *counter, &from, to);
                self.block(body, false);
                if let Some(step) = step {
                    self.line(&step);
                }
                self.close();
            }
            Statement::RequireEqual(lengths, message) => {
                // They are the operands of a comparison.
                let lengths = lengths.each_ref().map(|length| self.nested(length, 2).text);
                syntax.require_equal(self, lengths, message);
            }
            simple => self.line(&self.one_line(simple, is_tail, S::END).expect("the others fit one line")),
        }
    }

    /// `if`, `else if` and `else`, with the conditions as text.
    pub fn chain(&mut self, arms: &[(String, &[Statement])], otherwise: &[Statement], is_tail: bool) {
        for (index, (condition, then)) in arms.iter().enumerate() {
            if index > 0 {
                self.dedent();
            }
            self.open(
                &[if index == 0 { "if" } else { S::ELSE_IF }, S::CONDITION[0], condition, S::CONDITION[1]].concat(),
            );
            self.block(then, is_tail);
        }
        if !otherwise.is_empty() {
            self.reopen(S::ELSE);
            self.block(otherwise, is_tail);
        }
        self.close();
    }

    /// A `switch` of the C family. `case` spells the line of a category, or with `None` that of a missing one.
    pub fn switch(&mut self, subject: &str, arms: &[Arm], case: impl Fn(Option<usize>) -> String) {
        self.open(&format!("switch ({subject}) {{"));
        for (index, arm) in arms.iter().enumerate() {
            let is_last = index + 1 == arms.len();
            // The last arm takes a missing value without naming it.
            for category in arm.cases().into_iter().filter(|category| category.is_some() || !is_last) {
                self.reopen(&case(category));
            }
            if is_last {
                self.reopen("default:");
            }
            self.block(&arm.then, false);
            if !Statement::always_returns(&arm.then) {
                self.line("break;");
            }
        }
        self.close();
    }

    fn symbol(&self, operator: Operator) -> (&'static str, Binds) {
        let (symbol, binds) = match operator {
            Operator::Or => ("||", Binds::Or),
            Operator::And => ("&&", Binds::And),
            Operator::Equal => ("==", Binds::Comparison),
            Operator::NotEqual => ("!=", Binds::Comparison),
            Operator::Less => ("<", Binds::Comparison),
            Operator::AtMost => ("<=", Binds::Comparison),
            Operator::Greater => (">", Binds::Comparison),
            Operator::AtLeast => (">=", Binds::Comparison),
            Operator::Add => ("+", Binds::Sum),
            Operator::Subtract => ("-", Binds::Sum),
            Operator::Multiply => ("*", Binds::Product),
            Operator::Divide => ("/", Binds::Product),
            // Languages rank these differently, so they always get parentheses.
            Operator::ShiftLeft => ("<<", Binds::Loosest),
            Operator::ShiftRight => (">>", Binds::Loosest),
            Operator::BitAnd => ("&", Binds::Loosest),
        };
        (self.syntax.operator(operator).unwrap_or(symbol), binds)
    }

    fn binary(&self, operator: Operator, [left, right]: [&Expr; 2], depth: usize) -> Text {
        let (symbol, binds) = self.symbol(operator);
        // A run of operators of one rank is one level, and parentheses take a level off.
        let operand = |operand: &Expr| match operand {
            Expr::Binary(inner, _) if self.symbol(*inner).1 <= binds => self.nested(operand, depth),
            _ => self.nested(operand, depth + 1),
        };
        let left = operand(left);
        let right = operand(right);
        // The right side keeps its parentheses, since sums of floats depend on their order.
        let (left, right) = match binds {
            Binds::Or | Binds::And => (
                if left.binds == binds { left.text } else { left.within(Binds::Comparison) },
                right.within(Binds::Comparison),
            ),
            Binds::Comparison => (left.within(Binds::Sum), right.within(Binds::Sum)),
            Binds::Sum => (left.within(Binds::Sum), right.within(Binds::Product)),
            Binds::Product => (left.within(Binds::Product), right.within(Binds::Prefix)),
            _ => (left.within(Binds::Prefix), right.within(Binds::Prefix)),
        };
        let left =
            if matches!(operator, Operator::Less | Operator::ShiftLeft) { self.syntax.before_less(left) } else { left };
        let is_tight = S::TIGHTENS_INNER_ARITHMETIC && depth > 1 && !operator.gives_truth();
        let space = if is_tight { "" } else { " " };
        Text::new(binds, [&left, space, symbol, space, &right].concat())
    }

    fn one_if(&self, operator: Operator, [left, right]: &[Expr; 2], depth: usize) -> Text {
        let special = self.syntax.branch_free(operator, [self.expression(left), self.expression(right)], left.scalar());
        special.unwrap_or_else(|| {
            self.syntax.cast(self.binary(operator, [left, right], depth), Scalar::Bool, Scalar::Index)
        })
    }

    fn is_missing(&self, place: &Expr, is_negated: bool, depth: usize) -> Text {
        if !place.scalar().is_float() {
            return self.binary(
                if is_negated { Operator::NotEqual } else { Operator::Equal },
                [place, &Expr::Number(f64::NAN, place.scalar())],
                depth,
            );
        }
        let is_nan = self.syntax.is_nan(&self.nested(place, depth).text, place.scalar());
        if is_negated { self.syntax.not(is_nan) } else { is_nan }
    }

    fn expression(&self, expression: &Expr) -> Text {
        self.nested(expression, 1)
    }

    /// `depth` grows within operands, indices and lists of arguments.
    fn nested(&self, expression: &Expr, depth: usize) -> Text {
        let syntax = self.syntax;
        let text = |part: &Expr| self.nested(part, depth).text;
        match expression {
            &Expr::Number(value, scalar) => syntax.number(value, scalar),
            Expr::Text(text) => syntax.text(text).into(),
            &Expr::Constant(constant) => syntax.constant(constant).into(),
            &Expr::Var(var) => syntax.local(var).into(),
            Expr::Item(array, index) => {
                format!("{}[{}]", syntax.local(*array), self.nested(index, depth + 1).text).into()
            }
            Expr::MatrixItem(matrix, indices) => {
                let [row, column] = indices.each_ref().map(|index| self.nested(index, depth + 1).text);
                format!("{}[{row}][{column}]", syntax.local(*matrix)).into()
            }
            Expr::Part(array, first, length) => {
                syntax.part(&syntax.local(*array), &text(first), &syntax.constant(*length))
            }
            Expr::TableItem(table, index, _) => syntax.table_item(*table, &self.nested(index, depth + 1).text).into(),
            &Expr::Field(owner, feature, _) => syntax.field(owner, feature).into(),
            &Expr::FieldIndex(owner, feature, scalar) => {
                syntax.field_index(&syntax.field(owner, feature), feature, scalar)
            }
            &Expr::Label(label) => syntax.label(label).into(),
            Expr::LabelAt(index) => syntax.label_at(self.nested(index, depth)),
            Expr::CategoryAt(feature, index) => syntax.category_at(*feature, self.nested(index, depth)),
            Expr::IndexOfLabel(label) => syntax.index_of_label(self.nested(label, depth)),
            Expr::Binary(operator, operands) => self.binary(*operator, operands.each_ref(), depth),
            Expr::Not(condition) => match &**condition {
                Expr::IsMissing(place) => self.is_missing(place, true, depth),
                condition => syntax.not(self.nested(condition, depth)),
            },
            Expr::Cast(value, to) => match &**value {
                Expr::Binary(Operator::NotEqual, operands) => self.one_if(Operator::NotEqual, operands, depth),
                value => syntax.cast(self.nested(value, depth), value.scalar(), *to),
            },
            Expr::IsMissing(place) => self.is_missing(place, false, depth),
            Expr::OneIfAbove(operands) => self.one_if(Operator::Greater, operands, depth),
            Expr::Exp(power) => syntax.exp(&text(power)).into(),
            &Expr::Length(array) => syntax.length(&syntax.local(array)).into(),
            Expr::Borrow(place, is_written) => syntax.borrow(self.nested(place, depth), place.ty(), *is_written),
            Expr::Call(routine, arguments, _) => {
                let argument = |part: &Expr| {
                    let text = self.nested(part, depth + usize::from(arguments.len() > 1)).text;
                    let is_row = matches!(part, Expr::Borrow(row, _) if matches!(**row, Expr::Item(..)));
                    if is_row && !routine.is_public() { syntax.row_for_helper(text) } else { text }
                };
                [&syntax.routine(*routine), "(", &arguments.iter().map(argument).collect::<Vec<_>>().join(", "), ")"]
                    .concat()
                    .into()
            }
        }
    }
}

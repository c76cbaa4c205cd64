//! Statements and functions.

use super::{Expr, Operator, Routine, Type, Var};

pub(crate) struct Function {
    pub routine: Routine,
    /// Paragraphs, with code between backticks.
    pub doc: Vec<String>,
    pub parameters: Vec<Var>,
    pub returns: Type,
    pub body: Vec<Statement>,
    /// Whether its loops gain from the widest vectors that the processor has.
    pub has_vector_loops: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Binding {
    Immutable,
    Mutable,
    /// Immutable, and rounded to its type even where a processor would keep more bits, or fuse a product with a sum.
    Rounded,
}

#[derive(Clone)]
pub(crate) enum Statement {
    Let(Var, Binding, Expr),
    /// A local array of zeros, or local features that are all missing.
    Create(Var),
    /// A local array whose items are each written before they are read.
    Reserve(Var),
    Assign(Expr, Option<Operator>, Expr),
    Do(Expr),
    Return(Expr),
    /// The first block whose condition holds, or else the last.
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    /// By a nominal field's category. The last arm takes whatever the others do not.
    Match(Var, usize, Vec<Arm>),
    While(Expr, Vec<Statement>),
    /// Counts from the first index to below the second.
    For(Var, Box<[Expr; 2]>, Vec<Statement>),
    /// Fails with a message unless two lengths are equal.
    RequireEqual(Box<[Expr; 2]>, &'static str),
    /// A hint that this row will soon be read.
    Prefetch(Expr),
    /// A one-line statement with a comment after it.
    Remarked(Box<Statement>, String),
    Comment(String),
}

/// An arm that lists nothing is a wildcard.
#[derive(Clone)]
pub(crate) struct Arm<Then = Vec<Statement>> {
    pub categories: Vec<usize>,
    pub missing: bool,
    pub then: Then,
}

impl<Then> Arm<Then> {
    pub fn make_wildcard(&mut self) {
        self.categories.clear();
        self.missing = false;
    }

    /// Its categories, and then `None` if it takes a missing value.
    pub fn cases(&self) -> Vec<Option<usize>> {
        let mut cases: Vec<_> = self.categories.iter().copied().map(Some).collect();
        if self.missing {
            cases.push(None);
        }
        cases
    }
}

impl Statement {
    /// Adds a value to a place. A negative number is subtracted, which gives the same bits and reads better.
    pub fn add(place: Expr, value: Expr) -> Self {
        match value {
            Expr::Number(number, scalar) if number < 0.0 => {
                Self::Assign(place, Some(Operator::Subtract), Expr::Number(-number, scalar))
            }
            _ => Self::Assign(place, Some(Operator::Add), value),
        }
    }

    /// Visits this statement and each one inside it.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        let mut block = |block: &'a [Self]| block.iter().for_each(|statement| statement.visit(visit));
        match self {
            Self::If(arms, otherwise) => {
                for (_, then) in arms {
                    block(then);
                }
                block(otherwise);
            }
            Self::Match(.., arms) => arms.iter().for_each(|arm| block(&arm.then)),
            Self::While(_, body) | Self::For(.., body) => block(body),
            Self::Remarked(statement, _) => block(std::slice::from_ref(statement)),
            _ => {}
        }
    }

    fn visit_own_expressions<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Self::Let(.., value)
            | Self::Do(value)
            | Self::Return(value)
            | Self::While(value, _)
            | Self::Prefetch(value) => value.visit(visit),
            Self::Assign(place, _, value) => {
                place.visit(visit);
                value.visit(visit);
            }
            Self::If(arms, _) => arms.iter().for_each(|(condition, _)| condition.visit(visit)),
            Self::For(_, parts, _) | Self::RequireEqual(parts, _) => parts.iter().for_each(|part| part.visit(visit)),
            _ => {}
        }
    }

    /// Whether no path leads past the end of a block.
    pub fn always_returns(block: &[Self]) -> bool {
        match block.last() {
            Some(Self::Return(_)) => true,
            Some(Self::Remarked(statement, _)) => matches!(**statement, Self::Return(_)),
            // The blocks of nested tests all end alike.
            Some(Self::If(_, otherwise)) => Self::always_returns(otherwise),
            Some(Self::Match(.., arms)) => Self::always_returns(&arms[0].then),
            _ => false,
        }
    }
}

impl Function {
    pub fn visit_statements<'a>(&'a self, mut visit: impl FnMut(&'a Statement)) {
        self.body.iter().for_each(|statement| statement.visit(&mut visit));
    }

    pub fn visit_expressions<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        self.visit_statements(|statement| statement.visit_own_expressions(&mut visit));
    }

    pub fn has_expression(&self, is_it: impl Fn(&Expr) -> bool) -> bool {
        let mut is_found = false;
        self.visit_expressions(|expression| is_found |= is_it(expression));
        is_found
    }

    pub fn uses(&self, var: Var) -> bool {
        let mut is_matched = false;
        self.visit_statements(|statement| {
            is_matched |= matches!(statement, Statement::Match(owner, ..) if *owner == var)
        });
        is_matched || self.has_expression(|expression| expression.var() == Some(var))
    }
}

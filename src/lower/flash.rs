//! About how much of a Cortex-M0's flash a program's deciding function takes, with all that it links.
//!
//! The figures are fitted to gcc's code with `-Os`. A packed model has an upper bound in place of this estimate.

use rustc_hash::{FxHashMap, FxHashSet};

use super::array::Array;
use super::ir::{Expr, Function, Operator, Scalar, Statement};

/// The bytes of code that each construct takes.
const FUNCTION: usize = 12;
const LOOP: usize = 8;
const MATCH_ARM: usize = 4;
const FLOAT_ASSIGNMENT: usize = 12;
const INTEGER_ASSIGNMENT: usize = 2;

/// A routine of the compiler's own library that does arithmetic on floats.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SoftFloat {
    Compare,
    Add,
    Multiply,
    Divide,
    Convert,
}

impl SoftFloat {
    fn of(operator: Operator) -> Self {
        match operator {
            Operator::Add | Operator::Subtract => Self::Add,
            Operator::Multiply => Self::Multiply,
            Operator::Divide => Self::Divide,
            _ => Self::Compare,
        }
    }

    /// Its bytes in libgcc, for floats of this many bytes.
    fn bytes(self, width: usize) -> usize {
        let for_doubles = match self {
            Self::Compare => 770,
            Self::Add => 3700,
            Self::Multiply => 1400,
            Self::Divide => 1600,
            Self::Convert => 250,
        };
        if width == Scalar::F64.bytes() { for_doubles } else { for_doubles * 6 / 10 }
    }
}

/// The bytes of code for an expression, without those inside it.
fn code_of(expression: &Expr) -> usize {
    match expression {
        Expr::Binary(_, operands) if operands[0].scalar().is_float() => 8,
        Expr::Number(_, Scalar::F64) => 14,
        Expr::Number(_, Scalar::F32) => 6,
        Expr::IsMissing(place) if place.scalar().is_float() => 8,
        Expr::Field(.., Some(Scalar::F64)) | Expr::Binary(..) | Expr::IsMissing(_) | Expr::Item(..) => 4,
        Expr::Call(..) | Expr::TableItem(..) | Expr::FieldIndex(..) => 6,
        Expr::Field(..) | Expr::Label(_) => 2,
        _ => 0,
    }
}

/// The first of `functions` is the deciding one.
pub(super) fn estimate(functions: &[Function], arrays: &[Array]) -> usize {
    let mut unseen: FxHashMap<_, _> = functions[1..].iter().map(|function| (function.routine, function)).collect();
    let mut pending = vec![&functions[0]];
    let mut bytes = 0;
    let mut tables = FxHashSet::default();
    let mut library = FxHashSet::default();
    let mut link = |routine: SoftFloat, scalar: Scalar| {
        if scalar.is_float() {
            library.insert((routine, scalar.bytes()));
        }
    };
    while let Some(function) = pending.pop() {
        bytes += FUNCTION;
        function.visit_statements(|statement| match statement {
            Statement::Assign(place, Some(operator), _) => {
                link(SoftFloat::of(*operator), place.scalar());
                bytes += if place.scalar().is_float() { FLOAT_ASSIGNMENT } else { INTEGER_ASSIGNMENT };
            }
            Statement::Match(.., arms) => bytes += MATCH_ARM * (arms.len() + 1),
            Statement::For(..) | Statement::While(..) => bytes += LOOP,
            _ => {}
        });
        function.visit_expressions(|expression| {
            bytes += code_of(expression);
            match expression {
                Expr::Call(callee, ..) => pending.extend(unseen.remove(callee)),
                Expr::TableItem(table, ..) => drop(tables.insert(*table)),
                Expr::Binary(operator, operands) => link(SoftFloat::of(*operator), operands[0].scalar()),
                Expr::Cast(_, scalar) | Expr::FieldIndex(.., scalar) => link(SoftFloat::Convert, *scalar),
                _ => {}
            }
        });
    }
    let read = arrays.iter().filter(|array| tables.contains(&array.table));
    bytes
        + read.map(|array| array.bytes()).sum::<usize>()
        + library.into_iter().map(|(routine, width)| routine.bytes(width)).sum::<usize>()
}

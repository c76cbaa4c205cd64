//! About how much of a Cortex-M0's flash a program's deciding function takes, with all that it links.
//!
//! The figures are fitted to gcc's code with `-Os`. A packed model has an upper bound in place of this estimate.

use rustc_hash::{FxHashMap, FxHashSet};

use super::array::Array;
use super::ir::{Expr, Function, Operator, Scalar, Statement};

const FUNCTION: usize = 12;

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

    /// For doubles. Those for 32 bits are smaller.
    fn bytes(self) -> usize {
        match self {
            Self::Compare => 770,
            Self::Add => 3700,
            Self::Multiply => 1400,
            Self::Divide => 1600,
            Self::Convert => 250,
        }
    }
}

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
        library.extend(scalar.is_float().then_some((routine, scalar.bytes())));
    };
    while let Some(function) = pending.pop() {
        bytes += FUNCTION;
        function.visit_statements(|statement| match statement {
            Statement::Assign(place, Some(operator), _) => {
                link(SoftFloat::of(*operator), place.scalar());
                bytes += if place.scalar().is_float() { 12 } else { 2 };
            }
            Statement::Match(.., arms) => bytes += 4 * arms.len() + 4,
            Statement::For(..) | Statement::While(..) => bytes += 8,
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
        + read.map(|array| array.values.len() * array.stored_as.bytes()).sum::<usize>()
        + library.into_iter().map(|(routine, width)| routine.bytes() * (width + 2) / 10).sum::<usize>()
}

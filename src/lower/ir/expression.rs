//! Types, variables and expressions.

use super::{Constant, Routine, TableName};
use crate::options::Number;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Scalar {
    Bool,
    /// A count or a place in an array. It is never negative.
    Index,
    U8,
    U16,
    U32,
    /// Only for the packed layout.
    U64,
    I8,
    I16,
    I32,
    F32,
    F64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Type {
    Nothing,
    Scalar(Scalar),
    /// The predicted label.
    Label,
    /// A string that is a constant.
    Text,
    Features,
    Array(Scalar, Constant),
    /// A local array of arrays, with so many rows of so many columns.
    Matrix(Scalar, Constant, Constant),
    /// A parameter that takes an array of any length.
    Slice(Scalar),
    /// A slice of `Features`.
    Rows,
    /// A slice of `Label`.
    Labels,
    /// The boxed cells of a row, as Weka passes them.
    Cells,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Var {
    /// In snake case.
    pub name: &'static str,
    pub ty: Type,
    /// A parameter that is not a scalar is a reference.
    pub is_parameter: bool,
    pub is_written: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    /// Of floats only.
    Divide,
    ShiftLeft,
    ShiftRight,
    BitAnd,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expr {
    /// NaN is the missing number of any type.
    Number(f64, Scalar),
    Text(String),
    Constant(Constant),
    Var(Var),
    Item(Var, Box<Expr>),
    /// An item of a matrix, by its row and column.
    MatrixItem(Var, Box<[Expr; 2]>),
    /// So many items of an array from a place on, to read. Only a language that vectorises needs it.
    Part(Var, Box<Expr>, Constant),
    /// An item of a table, in the type that it is stored in.
    TableItem(TableName, Box<Expr>, Scalar),
    /// A field of `Features`, or the cell that holds it. Its scalar is `None` for a category.
    Field(Var, usize, Option<Scalar>),
    /// A nominal field as a number: its category's index, or missing.
    FieldIndex(Var, usize, Scalar),
    Label(usize),
    /// The predicted label with an index.
    LabelAt(Box<Expr>),
    /// A feature's category with an index; one past the last is missing.
    CategoryAt(usize, Box<Expr>),
    IndexOfLabel(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Not(Box<Expr>),
    Cast(Box<Expr>, Scalar),
    /// Of a variable, an item or a field, so that C can look at its bits.
    IsMissing(Box<Expr>),
    /// 1 if the first number is above the second and else 0, without a branch. Neither is missing.
    OneIfAbove(Box<[Expr; 2]>),
    Exp(Box<Expr>),
    Length(Var),
    /// A reference to a local or to a row, for a parameter. `true` if it is written through.
    Borrow(Box<Expr>, bool),
    Call(Routine, Vec<Expr>, Type),
}

impl From<Number> for Scalar {
    fn from(number: Number) -> Self {
        match number {
            Number::F64 => Self::F64,
            Number::F32 => Self::F32,
            Number::I32 => Self::I32,
            Number::I16 => Self::I16,
        }
    }
}

impl Scalar {
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// Its size on a 32-bit processor.
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U64 | Self::F64 => 8,
            _ => 4,
        }
    }

    /// The largest finite value of a feature's type.
    pub fn largest(self) -> f64 {
        match self {
            Self::F64 => f64::MAX,
            Self::F32 => f32::MAX.into(),
            Self::I16 => i16::MAX.into(),
            _ => i32::MAX.into(),
        }
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

pub(in crate::lower) fn index(value: usize) -> Expr {
    Expr::Number(value as f64, Scalar::Index)
}

pub(in crate::lower) fn real(value: f64) -> Expr {
    Expr::Number(value, Scalar::F64)
}

pub(in crate::lower) fn call(
    routine: Routine,
    arguments: impl IntoIterator<Item = Expr>,
    returns: impl Into<Type>,
) -> Expr {
    Expr::Call(routine, arguments.into_iter().collect(), returns.into())
}

impl Expr {
    pub fn ty(&self) -> Type {
        match self {
            Self::Number(_, scalar)
            | Self::TableItem(.., scalar)
            | Self::FieldIndex(.., scalar)
            | Self::Cast(_, scalar) => (*scalar).into(),
            Self::Constant(_) | Self::IndexOfLabel(_) | Self::OneIfAbove(_) | Self::Length(_) => Scalar::Index.into(),
            Self::Text(_) => Type::Text,
            Self::Var(var) => var.ty,
            Self::Item(array, _) | Self::MatrixItem(array, _) => match array.ty {
                Type::Array(scalar, _) | Type::Matrix(scalar, ..) | Type::Slice(scalar) => scalar.into(),
                Type::Rows => Type::Features,
                _ => Type::Label,
            },
            Self::Part(array, ..) => array.ty,
            Self::Field(.., scalar) => scalar.map_or(Type::Nothing, Type::Scalar),
            Self::Label(_) | Self::LabelAt(_) => Type::Label,
            Self::CategoryAt(..) => Type::Nothing,
            Self::Binary(operator, operands) if !operator.gives_truth() => operands[0].ty(),
            Self::Binary(..) | Self::Not(_) | Self::IsMissing(_) => Scalar::Bool.into(),
            Self::Exp(_) => Scalar::F64.into(),
            Self::Borrow(place, _) => place.ty(),
            Self::Call(.., returns) => *returns,
        }
    }

    /// The type of an expression that is a number or a truth value.
    pub fn scalar(&self) -> Scalar {
        match self.ty() {
            Type::Scalar(scalar) => scalar,
            other => unreachable!("{other:?} is not a scalar"),
        }
    }

    /// Visits this expression and each one inside it.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        let parts = match self {
            Self::Item(_, part)
            | Self::Part(_, part, _)
            | Self::TableItem(_, part, _)
            | Self::LabelAt(part)
            | Self::CategoryAt(_, part)
            | Self::IndexOfLabel(part)
            | Self::Not(part)
            | Self::Cast(part, _)
            | Self::IsMissing(part)
            | Self::Exp(part)
            | Self::Borrow(part, _) => std::slice::from_ref(&**part),
            Self::Binary(_, parts) | Self::OneIfAbove(parts) | Self::MatrixItem(_, parts) => &parts[..],
            Self::Call(_, arguments, _) => arguments,
            _ => &[],
        };
        parts.iter().for_each(|part| part.visit(visit));
    }

    /// The variable that this expression itself names.
    pub fn var(&self) -> Option<Var> {
        match *self {
            Self::Var(var)
            | Self::Item(var, _)
            | Self::MatrixItem(var, _)
            | Self::Part(var, ..)
            | Self::Field(var, ..)
            | Self::FieldIndex(var, ..)
            | Self::Length(var) => Some(var),
            _ => None,
        }
    }

    /// Converts a number or a truth value. A float is cut towards 0.
    pub(in crate::lower) fn to(self, scalar: Scalar) -> Self {
        match self {
            _ if self.scalar() == scalar => self,
            Self::Number(value, _) => Self::Number(value, scalar),
            _ => Self::Cast(self.into(), scalar),
        }
    }

    /// A literal takes the other operand's type. Otherwise the types must agree, since languages convert differently.
    pub(super) fn binary(operator: Operator, mut left: Self, mut right: Self) -> Self {
        match (&left, &right) {
            (_, Self::Number(..)) => right = right.to(left.scalar()),
            (Self::Number(..), _) => left = left.to(right.scalar()),
            _ => assert_eq!(left.ty(), right.ty(), "the operands of {operator:?}"),
        }
        // `a - 0.2` gives the same bits as `a + -0.2`, and reads better.
        if let (Operator::Add, &Self::Number(number, scalar)) = (operator, &right)
            && number < 0.0
        {
            return Self::Binary(Operator::Subtract, Box::new([left, Self::Number(-number, scalar)]));
        }
        Self::Binary(operator, Box::new([left, right]))
    }

    /// This row, for a call.
    pub(in crate::lower) fn borrow(self) -> Self {
        Self::Borrow(self.into(), false)
    }
}

impl Operator {
    pub fn gives_truth(self) -> bool {
        use Operator::*;
        matches!(self, Or | And | Equal | NotEqual | Less | AtMost | Greater | AtLeast)
    }
}

impl Var {
    pub(in crate::lower) fn at(self, index: impl Into<Expr>) -> Expr {
        Expr::Item(self, index.into().into())
    }

    pub(in crate::lower) fn cell(self, row: impl Into<Expr>, column: impl Into<Expr>) -> Expr {
        Expr::MatrixItem(self, Box::new([row.into(), column.into()]))
    }

    pub(in crate::lower) fn part(self, first: Expr, length: Constant) -> Expr {
        Expr::Part(self, first.into(), length)
    }

    /// This index moved on by a count that may be 0.
    pub(in crate::lower) fn plus(self, count: usize) -> Expr {
        if count == 0 { self.into() } else { self + count }
    }

    pub(in crate::lower) fn to(self, scalar: Scalar) -> Expr {
        Expr::from(self).to(scalar)
    }

    /// This array or these features, for a call that reads them.
    pub(in crate::lower) fn borrow(self) -> Expr {
        if self.is_parameter { self.into() } else { Expr::Borrow(Box::new(self.into()), false) }
    }

    /// The same, for a call that writes to them.
    pub(in crate::lower) fn borrow_mut(self) -> Expr {
        if self.is_parameter { self.into() } else { Expr::Borrow(Box::new(self.into()), true) }
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Self {
        Self::Var(var)
    }
}

impl From<Constant> for Expr {
    fn from(constant: Constant) -> Self {
        Self::Constant(constant)
    }
}

impl From<usize> for Expr {
    fn from(value: usize) -> Self {
        index(value)
    }
}

impl From<f64> for Expr {
    fn from(value: f64) -> Self {
        real(value)
    }
}

/// Gives variables and expressions Rust's arithmetic operators, and methods for the comparisons.
macro_rules! operators {
    ($($Operand:ty),*) => {$(
        operators!($Operand: Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, Shl shl ShiftLeft, Shr shr ShiftRight, BitAnd bitand BitAnd);
        operators!($Operand => or Or, and And, equals Equal, differs_from NotEqual, below Less, at_most AtMost, above Greater, at_least AtLeast);
    )*};
    ($Operand:ty: $($Trait:ident $method:ident $Operator:ident),*) => {$(
        impl<Right: Into<Expr>> std::ops::$Trait<Right> for $Operand {
            type Output = Expr;
            fn $method(self, right: Right) -> Expr {
                Expr::binary(Operator::$Operator, self.into(), right.into())
            }
        }
    )*};
    ($Operand:ty => $($method:ident $Operator:ident),*) => {
        #[allow(dead_code, clippy::wrong_self_convention, reason = "both operand types get the whole set")]
        impl $Operand {
            $(pub(in crate::lower) fn $method(self, right: impl Into<Expr>) -> Expr {
                Expr::binary(Operator::$Operator, self.into(), right.into())
            })*

            pub(in crate::lower) fn is_missing(self) -> Expr {
                Expr::IsMissing(Box::new(self.into()))
            }
        }
    };
}

operators!(Expr, Var);

impl std::ops::Not for Expr {
    type Output = Self;
    fn not(self) -> Self {
        Self::Not(self.into())
    }
}

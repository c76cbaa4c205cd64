//! The small typed language in which every routine is written once. It has only what a routine needs.

mod body;
mod expression;
mod statement;
mod vocabulary;

pub(super) use body::Body;
pub(crate) use expression::{Expr, Operator, Scalar, Type, Var};
pub(super) use expression::{call, index, real};
pub(crate) use statement::{Arm, Binding, Function, Statement};
pub(crate) use vocabulary::{Constant, Routine, TableName};

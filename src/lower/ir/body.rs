//! The builder with which routines read as ordinary Rust.

use super::{Binding, Expr, Function, Operator, Routine, Scalar, Statement, Type, Var};

/// A function or a block that is being written.
#[derive(Default)]
pub(in crate::lower) struct Body {
    doc: Vec<String>,
    parameters: Vec<Var>,
    pub statements: Vec<Statement>,
    pub has_vector_loops: bool,
}

fn block(write: impl FnOnce(&mut Body)) -> Vec<Statement> {
    let mut body = Body::default();
    write(&mut body);
    body.statements
}

fn local(name: &'static str, ty: Type, is_written: bool) -> Var {
    Var { name, ty, is_parameter: false, is_written }
}

impl Body {
    pub fn doc(&mut self, paragraph: impl Into<String>) {
        self.doc.push(paragraph.into());
    }

    pub fn parameter(&mut self, name: &'static str, ty: impl Into<Type>) -> Var {
        self.take(Var { name, ty: ty.into(), is_parameter: true, is_written: false })
    }

    /// A parameter that the function writes through.
    pub fn output(&mut self, name: &'static str, ty: Type) -> Var {
        self.take(Var { name, ty, is_parameter: true, is_written: true })
    }

    pub fn take(&mut self, parameter: Var) -> Var {
        self.parameters.push(parameter);
        parameter
    }

    pub fn push(&mut self, statement: Statement) {
        self.statements.push(statement);
    }

    pub fn comment(&mut self, line: &str) {
        self.push(Statement::Comment(line.to_owned()));
    }

    fn bind(&mut self, name: &'static str, binding: Binding, value: Expr) -> Var {
        let var = local(name, value.ty(), binding == Binding::Mutable);
        self.push(Statement::Let(var, binding, value));
        var
    }

    pub fn let_(&mut self, name: &'static str, value: impl Into<Expr>) -> Var {
        self.bind(name, Binding::Immutable, value.into())
    }

    pub fn let_mut(&mut self, name: &'static str, value: impl Into<Expr>) -> Var {
        self.bind(name, Binding::Mutable, value.into())
    }

    /// See [`Binding::Rounded`].
    pub fn let_rounded(&mut self, name: &'static str, value: Expr) -> Var {
        self.bind(name, Binding::Rounded, value)
    }

    pub fn create(&mut self, name: &'static str, ty: Type) -> Var {
        self.push(Statement::Create(local(name, ty, true)));
        local(name, ty, true)
    }

    pub fn reserve(&mut self, name: &'static str, ty: Type) -> Var {
        self.push(Statement::Reserve(local(name, ty, true)));
        local(name, ty, true)
    }

    fn assign(&mut self, place: Expr, operator: Option<Operator>, mut value: Expr) {
        if let Expr::Number(..) = value {
            value = value.to(place.scalar());
        }
        assert_eq!(place.ty(), value.ty(), "assigning to {place:?}");
        self.push(match operator {
            Some(Operator::Add) => Statement::add(place, value),
            _ => Statement::Assign(place, operator, value),
        });
    }

    pub fn set(&mut self, place: impl Into<Expr>, value: impl Into<Expr>) {
        self.assign(place.into(), None, value.into());
    }

    pub fn add(&mut self, place: impl Into<Expr>, value: impl Into<Expr>) {
        self.assign(place.into(), Some(Operator::Add), value.into());
    }

    /// Adds a product that is rounded first. Fused with the sum, it would break a tie another way than the model does.
    pub fn add_product(&mut self, place: Expr, name: &'static str, product: Expr) {
        let rounded = self.let_rounded(name, product);
        self.add(place, rounded);
    }

    pub fn multiply(&mut self, place: impl Into<Expr>, value: impl Into<Expr>) {
        self.assign(place.into(), Some(Operator::Multiply), value.into());
    }

    pub fn divide(&mut self, place: impl Into<Expr>, value: impl Into<Expr>) {
        self.assign(place.into(), Some(Operator::Divide), value.into());
    }

    /// Calls a routine that returns nothing.
    pub fn call(&mut self, routine: Routine, arguments: impl IntoIterator<Item = Expr>) {
        self.push(Statement::Do(super::call(routine, arguments, Type::Nothing)));
    }

    pub fn ret(&mut self, value: impl Into<Expr>) {
        self.push(Statement::Return(value.into()));
    }

    pub fn if_(&mut self, condition: Expr, then: impl FnOnce(&mut Self)) {
        self.if_else(condition, then, |_| {});
    }

    pub fn if_else(&mut self, condition: Expr, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        self.push(Statement::If(vec![(condition, block(then))], block(otherwise)));
    }

    pub fn while_(&mut self, condition: Expr, body: impl FnOnce(&mut Self)) {
        self.push(Statement::While(condition, block(body)));
    }

    pub fn for_(
        &mut self,
        name: &'static str,
        from: impl Into<Expr>,
        to: impl Into<Expr>,
        body: impl FnOnce(&mut Self, Var),
    ) {
        let counter = local(name, Scalar::Index.into(), true);
        self.push(Statement::For(counter, Box::new([from.into(), to.into()]), block(|inner| body(inner, counter))));
    }

    /// The function returns the type that its `return` statements have.
    pub fn finish(self, routine: Routine) -> Function {
        let mut function = Function {
            routine,
            doc: self.doc,
            parameters: self.parameters,
            returns: Type::Nothing,
            body: self.statements,
            has_vector_loops: self.has_vector_loops,
        };
        let mut returns = Type::Nothing;
        function.visit_statements(|statement| {
            if let Statement::Return(value) = statement {
                assert!(returns == Type::Nothing || returns == value.ty(), "{routine:?} returns one type");
                returns = value.ty();
            }
        });
        function.returns = returns;
        function
    }
}

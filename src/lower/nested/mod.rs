//! A tree as nested tests that read like the tree.

mod cutting;
mod nodes;

use super::ir::{Arm, Body, Expr, Routine, Statement, Type, Var, call};
use super::lowering::{Lowering, SizedBlock};
use super::target::FunctionSize;
use crate::describe::words::amount;
use crate::model::{Leaf, NodeId, Tree};
use nodes::{NestedId, NestedNode, ThresholdTest};

/// What the tests of one tree lead to.
pub(super) struct Outcomes<'a> {
    /// A number for each leaf. Leaves with the same one are merged.
    pub of_leaf: &'a dyn Fn(NodeId, &Leaf) -> f64,
    /// That number as what the tests give.
    pub expression: &'a dyn Fn(f64) -> Expr,
    /// What to do with it, where it is not returned by a function that was cut off.
    pub finish: &'a dyn Fn(Expr) -> Statement,
}

struct Writer<'a, 'l> {
    lowering: &'a mut Lowering<'l>,
    outcomes: &'a Outcomes<'a>,
    x: Var,
    nodes: &'a [NestedNode],
    is_cut: &'a [bool],
    returns: Type,
    /// The function that each node which is cut off became.
    functions: Vec<Option<Routine>>,
    unwritten: Vec<(NestedId, Routine)>,
}

/// The statements that take `x` down `tree`. Deep or large subtrees become functions.
pub(super) fn tests(lowering: &mut Lowering, tree: &Tree, x: Var, outcomes: &Outcomes) -> SizedBlock {
    let nodes = nodes::of_tree(lowering, tree, outcomes, x.ty == Type::Cells);
    let limit = match lowering.target.cell_function_size {
        Some(most) if x.ty == Type::Cells => FunctionSize { most, ..lowering.target.function_size },
        _ => lowering.target.function_size,
    };
    let (is_cut, size) = cutting::choose(&nodes, &limit);
    let returns = (outcomes.expression)(0.0).ty();
    let functions = vec![None; nodes.len()];
    let mut writer =
        Writer { lowering, outcomes, x, nodes: &nodes, is_cut: &is_cut, returns, functions, unwritten: Vec::new() };
    let statement = writer.statement(nodes.len() - 1, outcomes.finish);
    while let Some((start, routine)) = writer.unwritten.pop() {
        let mut body = Body::default();
        body.take(x);
        body.push(writer.statement(start, &Statement::Return));
        writer.lowering.pieces.push(body.finish(routine));
    }
    SizedBlock { size, statements: vec![statement] }
}

impl Writer<'_, '_> {
    fn block(&mut self, id: NestedId, finish: &dyn Fn(Expr) -> Statement) -> Vec<Statement> {
        if !self.is_cut[id] {
            return vec![self.statement(id, finish)];
        }
        let routine = *self.functions[id].get_or_insert_with(|| {
            let routine = Routine::Subtree(self.lowering.next_piece());
            self.unwritten.push((id, routine));
            routine
        });
        vec![finish(call(routine, [self.x.into()], self.returns))]
    }

    fn statement(&mut self, id: NestedId, finish: &dyn Fn(Expr) -> Statement) -> Statement {
        match &self.nodes[id] {
            &NestedNode::Answer { outcome, support } => {
                let statement = finish((self.outcomes.expression)(outcome));
                let remark = match support {
                    None => return statement,
                    Some((_, 0.0)) => "no training rows".to_owned(),
                    Some((right, rows)) => amount(Some(right), rows, self.lowering.model.origin.is_weighted),
                };
                Statement::Remarked(statement.into(), remark)
            }
            &NestedNode::Blend(node) if self.returns == Type::Text => finish((self.outcomes.expression)(node as f64)),
            NestedNode::Blend(_) => {
                let routine = match (self.x.ty, self.returns) {
                    (Type::Cells, _) => Routine::ClassifyAllCells,
                    (_, Type::Label) => Routine::MostProbable,
                    _ => Routine::BlendedValue,
                };
                finish(call(routine, [self.x.into()], self.returns))
            }
            &NestedNode::If { feature, comparison, then, otherwise } => {
                let mut arms = vec![(self.condition(feature, comparison), self.block(then, finish))];
                let mut otherwise = self.block(otherwise, finish);
                if let [Statement::If(more, last)] = &mut otherwise[..] {
                    arms.append(more);
                    otherwise = std::mem::take(last);
                }
                Statement::If(arms, otherwise)
            }
            NestedNode::Match { feature, arms } => {
                let arms = arms
                    .iter()
                    .map(|arm| Arm {
                        categories: arm.categories.clone(),
                        missing: arm.missing,
                        then: self.block(arm.then, finish),
                    })
                    .collect();
                Statement::Match(self.x, *feature, arms)
            }
        }
    }

    /// With no comparison, the condition is that the feature is missing.
    fn condition(&self, feature: usize, comparison: Option<ThresholdTest>) -> Expr {
        let condition = self.condition_without_fill(feature, comparison);
        let Some(fill) = self.lowering.model.inputs[feature].fill else { return condition };
        let is_nan = self.lowering.field(self.x, feature).is_missing();
        if comparison.is_some_and(|comparison| comparison.holds_for(fill)) {
            is_nan.or(condition)
        } else {
            (!is_nan).and(condition)
        }
    }

    /// Where the feature has a fill, this is right for all but NaN.
    fn condition_without_fill(&self, feature: usize, comparison: Option<ThresholdTest>) -> Expr {
        let lowering = &self.lowering;
        let field = self.lowering.field(self.x, feature);
        let is_missing = || match lowering.is_marked_missing(self.x, feature) {
            Some(is_marked) if lowering.model.inputs[feature].fill.is_some() => is_marked,
            Some(is_marked) => field.clone().is_missing().or(is_marked),
            None => field.clone().is_missing(),
        };
        let Some(ThresholdTest { threshold, is_upper, is_strict, if_missing }) = comparison else {
            return is_missing();
        };
        let compared = match (is_upper, is_strict) {
            (false, false) => field.clone().at_most(threshold),
            (false, true) => field.clone().below(threshold),
            (true, false) => field.clone().above(threshold),
            (true, true) => field.clone().at_least(threshold),
        };
        // What the comparison alone gives for a missing value, where that can be relied on.
        let bare_outcome = if !lowering.number.is_float() {
            // A missing integer is the least one.
            Some(!is_upper)
        } else if lowering.missing_fails_comparisons(feature) {
            Some(false)
        } else {
            None
        };
        match if_missing.filter(|&wanted| Some(wanted) != bare_outcome) {
            None => compared,
            Some(true) => compared.or(is_missing()),
            Some(false) => compared.and(!is_missing()),
        }
    }
}

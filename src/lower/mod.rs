//! From a model to a program: passes, then one plan, then the routines and tables that the plan needs.
//! Each routine is written once for all languages.

mod array;
mod bin_tables;
mod curve_tables;
mod flash;
mod header;
mod ir;
mod lookup_tables;
mod lowering;
mod nested;
mod plan;
mod program;
mod query;
mod routines;
mod shap_tables;
mod tables;
mod target;

pub(crate) use array::Array;
pub(crate) use header::caveats;
pub(crate) use ir::{
    Arm, Binding, Constant, Expr, Function, Operator, Routine, Scalar, Statement, TableName, Type, Var,
};
pub(crate) use plan::packs;
pub(crate) use program::{Field, PackedFields, Program, Reads};
pub(crate) use query::{Condition, InputValues, MathFunction, Query, QueryStage, Term};
pub(crate) use target::{FunctionSize, Target};

use rustc_hash::FxHashSet;

use crate::data::limits;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::options::{EmitOptions, Number};
use crate::passes::{with_raw_thresholds, without_untested_features};
use lowering::Lowering;
use plan::{Plan, Summation};

/// `flags` are the options, as the header is to show them.
pub(crate) fn lower(model: &Model, options: &EmitOptions, flags: &[String], target: &Target) -> Result<Program> {
    if options.minimal && (options.batch || options.shap || options.self_test.is_some()) {
        return Err(Error::usage(
            "`--minimal` writes only the deciding function, so it takes no `--batch`, `--shap` or `--self-test`",
        ));
    }
    if model.is_ensemble() {
        limits::NODES_IN_CODE.check(model.stored_node_count())?;
    }
    limits::LOOKUP_VALUES_IN_CODE.check(model.lookups.tables.iter().map(|lookup| lookup.values.len()).sum())?;
    let mut model = model.clone().with_rules(options)?;
    // Rules are in the words of the model as it is, before a pass moves its thresholds.
    let explanations = if options.explain { explanations(&model, target)? } else { Vec::new() };
    if options.minimal {
        model = without_untested_features(&model);
    }
    if !target.has_narrow_numbers && model.number() != Number::F64 {
        model = with_raw_thresholds(&model);
    }

    let mut program = Program::declaring(&model, options, header::paragraphs(&model, flags));
    if target.is_one_expression {
        program.query = Some(query::of_model(&model, options, &explanations)?);
    } else {
        let plan = Plan::choose(&model, options, target)?;
        add_code(&mut program, Lowering::new(&model, options, target, &plan, explanations))?;
    }
    program.header.extend(caveats(&model, options, target));
    Ok(program)
}

fn explanations(model: &Model, target: &Target) -> Result<Vec<String>> {
    const HELP: &str = "use `treegen predict --explain`, or in any language but SQL `--shap`";
    if model.is_ensemble() {
        return Err(Error::usage("`--explain` writes the rules of one tree, and this model is an ensemble").help(HELP));
    }
    if model.depth() > target.most_nested_levels {
        return Err(Error::data("the tree is too deep for `--explain` in this language").help(HELP));
    }
    Ok(crate::describe::explanations(model, &model.trees()[0]))
}

/// Adds the functions, and the tables and constants that they use.
fn add_code(program: &mut Program, mut lowering: Lowering) -> Result<()> {
    program.functions = routines::write_all(&mut lowering)?;
    let Lowering { model, options, target, plan, tables, constants, .. } = lowering;
    let (used_tables, mut used_constants) = used_by(&program.functions);
    if !options.minimal {
        used_constants.insert(Constant::FeatureCount);
    }
    let scores_decide = model.is_ensemble() || model.predicts_value();
    program.decides_by_f64 = (program.number == Scalar::F64 && tables.tests_numbers())
        || (scores_decide && model.ensemble.precision == Number::F64);
    program.nests_an_ensemble = model.is_ensemble() && plan.summation == Summation::Nested;
    program.packed = plan.packed().map(|packed| PackedFields::new(model, packed));
    program.constants = constants.into_iter().filter(|(constant, _)| used_constants.contains(constant)).collect();
    program.arrays = tables.arrays.into_iter().filter(|array| used_tables.contains(&array.table)).collect();

    program.header.extend(header::method(plan));
    if target.tells_flash && header::is_for_a_chip(model, plan) {
        program.header.push(match plan.packed() {
            Some(packed) => header::most_flash(packed.most_flash(model)),
            None => header::estimated_flash(flash::estimate(&program.functions, &program.arrays)),
        });
    }
    Ok(())
}

fn used_by(functions: &[Function]) -> (FxHashSet<TableName>, FxHashSet<Constant>) {
    let mut tables = FxHashSet::default();
    let mut constants = FxHashSet::default();
    for function in functions {
        function.visit_expressions(|expression| {
            if let Expr::TableItem(table, ..) = *expression {
                tables.insert(table);
            } else if let Expr::Constant(constant) = *expression {
                constants.insert(constant);
            }
        });
        function.visit_statements(|statement| {
            if let Statement::Create(array) | Statement::Reserve(array) = statement {
                match array.ty {
                    Type::Array(_, length) => constants.extend([length]),
                    Type::Matrix(_, rows, columns) => constants.extend([rows, columns]),
                    _ => {}
                }
            }
        });
    }
    (tables, constants)
}

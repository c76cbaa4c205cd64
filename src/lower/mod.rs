//! From a model to a program: nested tests, tables, and every routine, each written once for all languages.

mod array;
mod flash;
mod header;
mod ir;
mod lowering;
mod nested;
mod program;
mod query;
mod rank_tables;
mod routines;
mod tables;
mod target;

pub(crate) use array::Array;
pub(crate) use header::caveats;
pub(crate) use ir::{Arm, Binding, Constant, Expr, Function, Operator, Routine, Scalar, Statement, Table, Type, Var};
pub(crate) use program::{Field, PackedFields, Program, Reads};
pub(crate) use query::{Condition, MathFunction, Query, Stage, Term, Values};
pub(crate) use target::{FunctionSize, Target};

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::data::limits;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::options::{EmitOptions, Number};
use lowering::Lowering;

/// The model that a program for `target` is made from. It gives the answers of `model` under `options`.
fn prepared<'a>(model: &'a Model, options: &EmitOptions, target: &Target) -> Cow<'a, Model> {
    let mut model = Cow::Borrowed(model);
    if let Some(missing) = options.missing.filter(|&missing| missing != model.missing) {
        model = Cow::Owned(model.into_owned().with_missing(missing));
    }
    if options.minimal {
        model = Cow::Owned(model.into_owned().without_untested_features());
    }
    if !target.has_narrow_numbers && model.numbers.kind != Number::F64 {
        model = Cow::Owned(model.into_owned().with_f64_numbers());
    }
    model
}

/// In the words of the model as it is, whatever a target does to its thresholds.
fn explanations(model: &Model, options: &EmitOptions, target: &Target) -> Result<Vec<String>> {
    let model = model.clone().with_missing(options.missing.unwrap_or(model.missing));
    let help = "`treegen predict --explain` tells why a row got its answer";
    match model.only_tree() {
        None => {
            Err(Error::usage("`--explain` writes the rules of one tree, and this model is a sum of trees").help(help))
        }
        Some(_) if model.depth() > target.most_nested_levels => {
            Err(Error::data("the tree is too deep for `--explain` in this language").help(help))
        }
        Some(tree) => Ok(crate::describe::explanations(&model, tree)),
    }
}

/// `flags` are the options, as the header is to show them.
pub(crate) fn lower(model: &Model, options: &EmitOptions, flags: &[String], target: &Target) -> Result<Program> {
    if options.minimal && (options.batch || options.self_test.is_some()) {
        return Err(Error::usage(
            "`--minimal` writes only the deciding function, so it takes no `--batch` or `--self-test`",
        ));
    }
    if model.only_tree().is_none() {
        limits::NODES_IN_CODE.check(model.stored_node_count())?;
    }
    let explanations = if options.explain { explanations(model, options, target)? } else { Vec::new() };
    let model = &*prepared(model, options, target);
    let query = target.is_one_expression.then(|| query::of_model(model, options, &explanations)).transpose()?;
    let mut lowering = Lowering::new(model, options, target)?;
    lowering.explanations = explanations;
    let mut functions = Vec::<Function>::new();
    let mut wanted = if target.is_one_expression { Vec::new() } else { routines::public(&lowering) };
    let (mut known, mut tables, mut constants): (FxHashSet<_>, _, _) =
        (wanted.iter().copied().collect(), FxHashSet::default(), FxHashSet::default());
    // A routine is written when something calls it, and a table is kept when something reads it.
    let mut next = 0;
    while let Some(&routine) = wanted.get(next) {
        next += 1;
        let written = routines::write(&mut lowering, routine)?;
        for function in [written].into_iter().chain(lowering.pieces.drain(..)) {
            function.visit_expressions(|expression| match *expression {
                Expr::Call(callee, ..) if callee.piece().is_none() && !callee.is_native() && known.insert(callee) => {
                    wanted.push(callee)
                }
                Expr::TableItem(table, ..) => drop(tables.insert(table)),
                Expr::Constant(constant) => drop(constants.insert(constant)),
                _ => {}
            });
            function.visit_statements(|statement| {
                if let Statement::Create(Var { ty: Type::Array(_, length), .. })
                | Statement::Reserve(Var { ty: Type::Array(_, length), .. }) = statement
                {
                    constants.insert(*length);
                }
            });
            functions.push(function);
        }
    }
    functions.sort_by_key(|function| {
        (!function.routine.is_public(), function.routine.piece().is_none(), function.routine.piece())
    });

    let number = Scalar::from(model.numbers.kind);
    let is_wanted =
        |constant: &Constant| constants.contains(constant) || (!options.minimal && *constant == Constant::FeatureCount);
    let sums_decide = model.only_tree().is_none() || model.predicts_value();
    let caveats = header::caveats(model, options, target);
    let size = target.tells_flash.then(|| match &lowering.packing {
        Some(packing) => header::most_flash(packing.most_flash(model)),
        None => header::estimated_flash(flash::estimate(&functions, &lowering.tables.arrays)),
    });
    Ok(Program {
        header: header::paragraphs(model, flags).into_iter().chain(size).chain(caveats).collect(),
        class: model.schema.class.clone(),
        fields: (0..model.schema.features.len()).map(|feature| Field::new(model, feature)).collect(),
        markers: program::Markers::new(&model.notation),
        merges_case: model.notation.merge_case,
        features_are_unnamed: model.notation.features_are_unnamed,
        spaces_are_underscores: model.notation.spaces_are_underscores,
        number,
        is_minimal: options.minimal,
        needs_f64: model.origin.needs_f64,
        was_learned: model.origin.rows > 0,
        decides_by_f64: (number == Scalar::F64 && lowering.tables.tests_numbers())
            || (sums_decide && lowering.score == Scalar::F64),
        nests_a_sum: lowering.nests && model.only_tree().is_none(),
        query,
        packed: lowering.packing.as_ref().map(|packing| PackedFields::new(model, packing)),
        functions,
        constants: lowering.constants.into_iter().filter(|(constant, _)| is_wanted(constant)).collect(),
        arrays: lowering.tables.arrays.into_iter().filter(|array| tables.contains(&array.table)).collect(),
        slots: lowering.tables.slots,
    })
}

//! What every routine is written against: the model, its tables, and the language's abilities.

use super::array::Array;
use super::ir::{Body, Constant, Expr, Function, Routine, Scalar, Statement, Table, Type, Var};
use super::rank_tables::RankPlan;
use super::tables::Tables;
use super::target::Target;
use crate::error::Result;
use crate::model::{Model, Packing, Ranking, Split, ZERO_WIDTH};
use crate::options::{EmitOptions, Layout};

pub(super) struct Lowering<'a> {
    pub model: &'a Model,
    pub options: &'a EmitOptions,
    pub target: &'a Target,
    /// The types of numeric fields and of scores.
    pub number: Scalar,
    pub score: Scalar,
    pub blends: bool,
    /// Whether the trees are written as nested tests, rather than walked through their tables.
    pub nests: bool,
    /// Whether several walks may go in step.
    pub walks_in_step: bool,
    pub tables: Tables,
    /// What the deciding function reads in the packed layout. The other functions use the tables.
    pub packing: Option<Packing>,
    /// How a sum of trees is worked out by ranks, where it is.
    pub rank_plan: Option<RankPlan>,
    /// What `explain` says at each node.
    pub explanations: Vec<String>,
    pub constants: Vec<(Constant, usize)>,
    /// The functions that were cut off the one being written.
    pub pieces: Vec<Function>,
    piece_count: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(model: &'a Model, options: &'a EmitOptions, target: &'a Target) -> Result<Self> {
        let nodes = model.stored_node_count();
        let has_splits = model.splits().next().is_some();
        let is_packed = options.layout.map_or(model.origin.is_packed, |layout| layout == Layout::Packed);
        let packing = (is_packed && target.has_keys && has_splits).then(|| Packing::of(model)).transpose()?;
        let nests_by_default = model.only_tree().is_some() || nodes <= target.most_nested_nodes;
        let wants_nesting = options.layout.map_or(nests_by_default, |layout| layout == Layout::If);
        let is_shallow = nodes <= target.most_nested_levels || model.depth() <= target.most_nested_levels;
        let nests = (wants_nesting && is_shallow) || !has_splits;
        let number = Scalar::from(model.numbers.kind);
        // The largest threshold may become infinite in a table, and Java's steps would subtract it from an infinite value.
        let is_extreme = |split: &Split| split.test.threshold().is_some_and(|at| at.abs() == number.largest());
        let walks_in_step = target.walks_in_step && packing.is_none() && !model.splits().any(is_extreme);
        let ranking = if walks_in_step && (!nests || options.batch) { Ranking::of(model) } else { None };
        let sweep =
            ranking.as_ref().filter(|_| target.vectorises && options.batch).and_then(|ranking| ranking.sweep(model));
        let rank_plan = ranking.as_ref().map(|ranking| RankPlan::new(model, ranking, sweep.is_some()));

        let mut tables = Tables::new(model, !rank_plan.is_some_and(|plan| plan.sweeps()));
        tables.arrays.extend(packing.iter().map(|packing| {
            let doc = "The model, as one string of bits.";
            let bytes = packing.bytes.iter().map(|&byte| byte.into());
            Array::narrowest(Table::Packed, Scalar::U32, doc, bytes.collect())
        }));
        if let Some((plan, ranking)) = rank_plan.zip(ranking) {
            tables.arrays.extend(plan.arrays(model, &ranking, &tables));
            tables.arrays.extend(sweep.iter().flat_map(|trees| plan.sweep_arrays(&ranking, trees)));
        }
        let mut constants = vec![
            (Constant::FeatureCount, model.schema.features.len()),
            (Constant::LabelCount, model.schema.labels().len()),
            (Constant::ScoreCount, model.scoring.base.len()),
            (Constant::Trees, model.trees().len()),
            (Constant::Splits, tables.split_count),
            (Constant::Tested, tables.slots.len()),
        ];
        constants.extend(rank_plan.iter().flat_map(|plan| plan.constants(model)));
        Ok(Self {
            packing,
            rank_plan,
            model,
            options,
            target,
            number,
            walks_in_step,
            score: model.scoring.sum_as.into(),
            blends: model.blends(),
            nests,
            tables,
            explanations: Vec::new(),
            constants,
            pieces: Vec::new(),
            piece_count: 0,
        })
    }

    pub fn read(&self, table: Table, index: impl Into<Expr>) -> Expr {
        let array = self.tables.arrays.iter().find(|array| array.table == table);
        array.expect("a table is made before it is read").item(index.into())
    }

    /// The length of an array of scores.
    pub fn score_count(&self) -> Constant {
        let has_one_per_label = self.model.scoring.base.len() == self.model.schema.labels().len();
        if has_one_per_label && !self.shows_scores() { Constant::LabelCount } else { Constant::ScoreCount }
    }

    /// Whether the scores differ from the answer, so that callers get a function for them.
    pub fn shows_scores(&self) -> bool {
        self.model.scoring.link != crate::model::Link::Identity || self.model.scoring.label_rule.takes_one_score()
    }

    /// What the deciding function returns.
    pub fn answer_type(&self) -> Type {
        if self.model.predicts_value() { Scalar::F64.into() } else { Type::Label }
    }

    pub fn deciding_routine(&self) -> Routine {
        if self.model.predicts_value() { Routine::Predict } else { Routine::Classify }
    }

    pub fn field(&self, x: Var, feature: usize) -> Expr {
        Expr::Field(x, feature, (!self.model.schema.features[feature].is_nominal()).then_some(self.number))
    }

    pub fn missing_number(&self) -> Expr {
        Expr::Number(f64::NAN, self.number)
    }

    /// Whether a numeric field is so near 0 that it is missing, if the model says that it can be.
    pub fn is_missing_zero(&self, x: Var, feature: usize) -> Option<Expr> {
        let field = self.field(x, feature);
        self.model
            .numbers
            .is_zero_missing(feature)
            .then(|| field.clone().at_least(-ZERO_WIDTH).and(field.at_most(ZERO_WIDTH)))
    }

    /// Whether every comparison of a numeric field is false where it is missing.
    pub fn missing_fails_comparisons(&self, feature: usize) -> bool {
        self.number.is_float() && self.target.missing_compares_false && !self.model.numbers.is_zero_missing(feature)
    }

    pub fn next_piece(&mut self) -> usize {
        self.piece_count += 1;
        self.piece_count
    }

    /// Adds groups of statements, each with its size, to `body`. Where they are larger than `most` together,
    /// they go into functions of their own, which take `shared`.
    pub fn in_pieces(
        &mut self,
        body: &mut Body,
        routine: fn(usize) -> Routine,
        shared: &[Var],
        groups: Vec<(usize, Vec<Statement>)>,
        most: usize,
    ) {
        let mut runs = vec![(0, Vec::new())];
        for (size, statements) in groups {
            match runs.last_mut().filter(|(used, _)| *used == 0 || used + size <= most) {
                Some((used, run)) => {
                    *used += size;
                    run.extend(statements);
                }
                None => runs.push((size, statements)),
            }
        }
        if let [(_, statements)] = &mut runs[..] {
            return body.statements.append(statements);
        }
        for (_, statements) in runs {
            let routine = routine(self.next_piece());
            let mut piece = Body::default();
            for &var in shared {
                piece.take(var);
            }
            piece.statements = statements;
            self.pieces.push(piece.finish(routine));
            body.run(routine, shared.iter().map(|&var| var.into()));
        }
    }
}

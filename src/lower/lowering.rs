//! What every routine is written against: the model, the plan, its tables, and the language's abilities.

use super::array::Array;
use super::bin_tables::{self, TREES_PER_WINDOW};
use super::ir::{Body, Constant, Expr, Function, Routine, Scalar, Statement, TableName, Type, Var};
use super::plan::{Batch, Plan, Shap, Summation, bin_type};
use super::tables::Tables;
use super::target::Target;
use super::{curve_tables, lookup_tables, shap_tables};
use crate::layout::LANES;
use crate::layout::bins::BinnedTrees;
use crate::layout::packed::PackedModel;
use crate::model::Model;
use crate::options::EmitOptions;

pub(super) struct Lowering<'a> {
    pub model: &'a Model,
    pub options: &'a EmitOptions,
    pub target: &'a Target,
    pub plan: &'a Plan,
    /// The types of numeric fields and of scores.
    pub number: Scalar,
    pub score: Scalar,
    pub tables: Tables,
    pub constants: Vec<(Constant, usize)>,
    /// What `explain` says at each node.
    pub explanations: Vec<String>,
    /// The functions that were cut off the one being written.
    pub pieces: Vec<Function>,
    piece_count: usize,
}

/// Statements that stay in one function, with their size in the target's unit.
pub(super) struct SizedBlock {
    pub size: usize,
    pub statements: Vec<Statement>,
}

/// Each statement counts as one.
impl From<Vec<Statement>> for SizedBlock {
    fn from(statements: Vec<Statement>) -> Self {
        Self { size: statements.len(), statements }
    }
}

fn constants(model: &Model, plan: &Plan, tables: &Tables) -> Vec<(Constant, usize)> {
    let scores = model.ensemble.score_count();
    let mut constants = vec![
        (Constant::FeatureCount, model.schema.features.len()),
        (Constant::LabelCount, model.schema.labels().len()),
        (Constant::ScoreCount, scores),
        (Constant::Trees, model.trees().len()),
        (Constant::Splits, tables.split_count),
        (Constant::Tested, tables.slots.len()),
        (Constant::Lanes, LANES),
        (Constant::Combinations, model.lookups.combinations.len()),
    ];
    if let Some(calibration) = &model.output.calibration {
        constants.push((Constant::MemberScores, calibration.scores_per_member()));
    }
    let mut row_width = tables.slots.len();
    if let Some(bins) = &plan.bins {
        row_width = bins.quantisers.len();
    }
    if let Some(bins) = plan.any_bins() {
        constants.push((Constant::Quantisers, bins.quantisers.len()));
        constants.push((Constant::Searches, bins.numeric_count()));
        constants.push((Constant::Window, TREES_PER_WINDOW.min(model.trees().len().next_multiple_of(LANES))));
    }
    if let Some(Batch::Lanes { rows } | Batch::Blocks { rows, .. }) = plan.batch {
        constants.push((Constant::Block, rows));
        constants.push((Constant::BlockInputs, rows * row_width));
        constants.push((Constant::BlockSums, rows * scores));
        constants.push((Constant::BlockKeys, rows * model.lookups.combinations.len()));
    }
    if let Some(shap) = &plan.shap {
        constants.extend(shap_tables::constants(model, shap));
    }
    constants
}

impl<'a> Lowering<'a> {
    pub fn new(
        model: &'a Model,
        options: &'a EmitOptions,
        target: &'a Target,
        plan: &'a Plan,
        explanations: Vec<String>,
    ) -> Self {
        let mut tables = Tables::new(model, plan);
        if let Some(packed) = plan.packed() {
            let bytes = packed.bytes.iter().map(|&byte| byte.into()).collect();
            tables.arrays.push(Array::narrowest(
                TableName::Packed,
                Scalar::U32,
                "The model, as one string of bits.",
                bytes,
            ));
        }
        if let Some(bins) = plan.any_bins() {
            tables.arrays.extend(bin_tables::quantiser_arrays(model, bins, plan.comparison, &tables));
            if plan.bins.is_some() {
                tables.arrays.extend(bin_tables::tree_arrays(model, bins, &tables));
            }
            if let Some(sweep) = &plan.sweep {
                tables.arrays.extend(bin_tables::sweep_arrays(bins, &sweep.trees));
            }
            tables.arrays.extend(lookup_tables::arrays(model, bins, &tables));
            if plan.lists_every_key {
                tables.arrays.extend(lookup_tables::key_places(model));
            }
        }
        if let Some(calibration) = &model.output.calibration {
            tables.arrays.extend(curve_tables::arrays(calibration));
        }
        if let Some(shap) = &plan.shap {
            tables.arrays.extend(shap_tables::arrays(shap, &tables));
        }
        Self {
            model,
            options,
            target,
            plan,
            number: model.number().into(),
            score: model.ensemble.precision.into(),
            constants: constants(model, plan, &tables),
            tables,
            explanations,
            pieces: Vec::new(),
            piece_count: 0,
        }
    }

    pub fn blends(&self) -> bool {
        self.plan.summation == Summation::Blend
    }

    pub fn has_lookups(&self) -> bool {
        !self.model.lookups.is_empty()
    }

    pub fn bins(&self) -> &'a BinnedTrees {
        self.plan.any_bins().expect("only the routines that work on bins ask")
    }

    pub fn packed(&self) -> &PackedModel {
        self.plan.packed().expect("only a packed model's routines ask")
    }

    pub fn shap(&self) -> &'a Shap {
        self.plan.shap.as_ref().expect("only the routines of SHAP values ask")
    }

    pub fn bin_type(&self) -> Scalar {
        bin_type(self.bins())
    }

    pub fn read(&self, table: TableName, index: impl Into<Expr>) -> Expr {
        let array = self.tables.arrays.iter().find(|array| array.table == table);
        array.expect("a table is made before it is read").item(index.into())
    }

    /// The length of an array of scores.
    pub fn score_count(&self) -> Constant {
        let has_one_per_label = self.model.ensemble.score_count() == self.model.schema.labels().len();
        if has_one_per_label && !self.shows_scores() { Constant::LabelCount } else { Constant::ScoreCount }
    }

    /// Whether the scores differ from the answer, so that callers get a function for them.
    pub fn shows_scores(&self) -> bool {
        !self.model.output.is_identity()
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

    /// Whether a numeric field holds a number that means missing, if the model has such numbers.
    pub fn is_marked_missing(&self, x: Var, feature: usize) -> Option<Expr> {
        let marker = self.model.inputs[feature].missing_marker?;
        Some(self.field(x, feature).at_least(marker.least).and(self.field(x, feature).at_most(marker.most)))
    }

    /// Whether every comparison of a numeric field is false where it is missing.
    pub fn missing_fails_comparisons(&self, feature: usize) -> bool {
        self.number.is_float()
            && self.target.missing_compares_false
            && self.model.inputs[feature].missing_marker.is_none()
    }

    pub fn next_piece(&mut self) -> usize {
        self.piece_count += 1;
        self.piece_count
    }

    /// Adds blocks to `body`. Where they are larger than `most` together,
    /// they go into functions of their own, which take `shared`.
    pub fn in_pieces(
        &mut self,
        body: &mut Body,
        routine: fn(usize) -> Routine,
        shared: &[Var],
        blocks: Vec<SizedBlock>,
        most: usize,
    ) {
        let mut runs = vec![SizedBlock::from(Vec::new())];
        for block in blocks {
            match runs.last_mut() {
                Some(run) if run.size == 0 || run.size + block.size <= most => {
                    run.size += block.size;
                    run.statements.extend(block.statements);
                }
                _ => runs.push(block),
            }
        }
        if let [only] = &mut runs[..] {
            return body.statements.append(&mut only.statements);
        }
        for SizedBlock { statements, .. } in runs {
            let routine = routine(self.next_piece());
            let mut piece = Body::default();
            for &var in shared {
                piece.take(var);
            }
            piece.statements = statements;
            self.pieces.push(piece.finish(routine));
            body.call(routine, shared.iter().map(|&var| var.into()));
        }
    }
}

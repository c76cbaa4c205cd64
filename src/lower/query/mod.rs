//! A model as a query, for a language that has expressions but no functions.
//!
//! A query works in stages. Each names some values, once per row, and later stages use them by name.

mod answers;
mod blend;
mod cases;
mod conditions;
mod lookups;
mod outputs;
mod score_list;
mod term;

pub(super) use outputs::renamed_outputs;
pub(crate) use term::{Condition, InputValues, MathFunction, Term};

use crate::error::{Error, Result};
use crate::model::{Leaf, Model, Tree};
use crate::options::EmitOptions;
use cases::{CaseOutcomes, cases};
use conditions::Conditions;

pub(crate) struct Query {
    pub stages: Vec<QueryStage>,
    /// The columns that the query adds: the prediction, any probabilities, and any rule.
    pub outputs: Vec<QueryColumn>,
    pub has_probabilities: bool,
    pub has_rule: bool,
    pub is_one_tree: bool,
    /// What to tell a user whose engine finds the query too long.
    pub advice_on_size: &'static str,
}

pub(crate) struct QueryStage {
    pub name: String,
    /// Lines of comment above it.
    pub remark: &'static [&'static str],
    pub columns: Vec<QueryColumn>,
}

pub(crate) struct QueryColumn {
    pub name: String,
    /// Otherwise it is a double.
    pub is_text: bool,
    pub value: Term,
}

impl QueryStage {
    fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), remark: &[], columns: Vec::new() }
    }

    /// Returns the term by which later stages use the column.
    fn add(&mut self, name: impl Into<String>, is_text: bool, value: Term) -> Term {
        let name = name.into();
        self.columns.push(QueryColumn { name: name.clone(), is_text, value });
        Term::Column(self.name.clone(), name)
    }

    fn add_number(&mut self, name: impl Into<String>, value: Term) -> Term {
        self.add(name, false, value)
    }
}

/// `explanations` has a text per node, or none.
pub(super) fn of_model(model: &Model, options: &EmitOptions, explanations: &[String]) -> Result<Query> {
    if options.probabilities && model.predicts_value() {
        return Err(Error::usage("`--probabilities` is for a model of classes, and this one predicts a number"));
    }
    let mut conditions = Conditions::new(model);
    let stages = lookups::stages(&mut conditions)?;
    let mut builder = QueryBuilder { model, conditions, stages };
    let answers = match model.only_tree() {
        Some(tree) => builder.one_tree(tree, options.probabilities, explanations)?,
        None => builder.ensemble(options.probabilities)?,
    };

    let names = outputs::names(model, options)?;
    let mut outputs =
        vec![QueryColumn { name: names.prediction, is_text: !model.predicts_value(), value: answers.prediction }];
    for (name, value) in names.probabilities.into_iter().zip(answers.probabilities) {
        outputs.push(QueryColumn { name, is_text: false, value });
    }
    let has_rule = answers.rule.is_some();
    if let Some((name, value)) = names.rule.zip(answers.rule) {
        outputs.push(QueryColumn { name, is_text: true, value });
    }
    Ok(Query {
        stages: builder.stages,
        outputs,
        has_probabilities: options.probabilities,
        has_rule,
        is_one_tree: !model.is_ensemble(),
        advice_on_size: conditions::advice_on_size(model),
    })
}

struct QueryBuilder<'a> {
    model: &'a Model,
    conditions: Conditions<'a>,
    stages: Vec<QueryStage>,
}

struct Answers {
    prediction: Term,
    /// Empty unless they are needed.
    probabilities: Vec<Term>,
    rule: Option<Term>,
}

impl QueryBuilder<'_> {
    fn ensemble(&mut self, needs_probabilities: bool) -> Result<Answers> {
        let model = self.model;
        answers::check_score_count(model)?;
        let mut stage = QueryStage::new("scores");
        let mut scores = Vec::new();
        for score in 0..model.ensemble.score_count() {
            scores.push(stage.add_number(format!("score_{score}"), self.score(score, 0.0)?));
        }
        self.stages.push(stage);
        let is_calibrated = model.output.calibration.is_some();
        let mut probabilities = Vec::new();
        if needs_probabilities || is_calibrated {
            probabilities = answers::probabilities(model, &scores, &mut self.stages);
        }
        let prediction = answers::answer(model, if is_calibrated { &probabilities } else { &scores }, &mut self.stages);
        Ok(Answers { prediction, probabilities, rule: None })
    }

    fn one_tree(&mut self, tree: &Tree, needs_probabilities: bool, explanations: &[String]) -> Result<Answers> {
        let model = self.model;
        let (answer, rule) = self.walk(tree, explanations)?;
        if !model.blends() && !needs_probabilities {
            return Ok(Answers { prediction: answer, probabilities: Vec::new(), rule });
        }
        answers::check_score_count(model)?;
        let mut stage = QueryStage::new("scores");
        if model.blends() {
            stage.remark =
                &["Where the tree has no answer, every branch has a say, by its share of the training rows."];
        }
        let is_blended = Condition::IsNull(answer.clone());
        let prior = model.deciding_prior();
        let is_smoothed = needs_probabilities && model.ensemble.laplace && prior == 0.0;
        let mut deciding = Vec::new();
        let mut smoothed = Vec::new();
        for score in 0..model.ensemble.score_count() {
            let value = self.blended_score(tree, score, prior, &is_blended, needs_probabilities && !is_smoothed)?;
            deciding.push(stage.add_number(format!("score_{score}"), value));
            if is_smoothed {
                let value = self.blended_score(tree, score, 1.0, &is_blended, true)?;
                smoothed.push(stage.add_number(format!("smoothed_{score}"), value));
            }
        }
        self.stages.push(stage);
        let mut prediction = answer;
        if model.blends() {
            prediction = Term::if_else(is_blended, answers::answer(model, &deciding, &mut self.stages), prediction);
        }
        let mut probabilities = Vec::new();
        if needs_probabilities {
            probabilities =
                answers::probabilities(model, if is_smoothed { &smoothed } else { &deciding }, &mut self.stages);
        }
        Ok(Answers { prediction, probabilities, rule })
    }

    /// The stage that reads like the tree. Its answer is NULL for a row that is blended.
    fn walk(&mut self, tree: &Tree, explanations: &[String]) -> Result<(Term, Option<Term>)> {
        let model = self.model;
        let mut stage = QueryStage::new("tree");
        let outcomes = CaseOutcomes {
            of_leaf: &|_, leaf| model.leaf_answer(leaf).number(),
            term: &|answer| match model.schema.class.categories() {
                Some(labels) => Term::Text(labels[answer as usize].clone()),
                None => Term::Number(answer),
            },
            of_blend: Some(&|_| Term::Null),
        };
        let answer = stage.add("answer", !model.predicts_value(), cases(&mut self.conditions, tree, &outcomes)?);
        let mut rule = None;
        if !explanations.is_empty() {
            let text = |node: usize| Term::Text(explanations[node].clone());
            let outcomes = CaseOutcomes {
                of_leaf: &|node, _| node as f64,
                term: &|node| text(node as usize),
                of_blend: Some(&text),
            };
            rule = Some(stage.add("reason", true, cases(&mut self.conditions, tree, &outcomes)?));
        }
        self.stages.push(stage);
        Ok((answer, rule))
    }

    /// A score of the rows that are blended and, if `is_for_every_row`, of the others too.
    fn blended_score(
        &mut self,
        tree: &Tree,
        score: usize,
        prior: f64,
        is_blended: &Condition,
        is_for_every_row: bool,
    ) -> Result<Term> {
        let model = self.model;
        let unblended = if is_for_every_row { self.score(score, prior)? } else { Term::Number(0.0) };
        if !model.blends() {
            return Ok(unblended);
        }
        let sum = blend::blended(&mut self.conditions, tree, &|leaf| amount(model, tree, leaf, score, prior))?;
        Ok(Term::if_else(is_blended.clone(), sum, unblended))
    }

    /// A score of a row that reaches one leaf of each tree.
    fn score(&mut self, score: usize, prior: f64) -> Result<Term> {
        let model = self.model;
        let has_scalar_leaves = model.ensemble.has_scalar_leaves();
        let mut terms = vec![Term::Number(model.ensemble.base[score])];
        for tree in model.trees().iter().filter(|tree| !has_scalar_leaves || tree.adds_to() == score) {
            let of_leaf = &|_, leaf: &Leaf| amount(model, tree, leaf, score, prior);
            terms.push(cases(
                &mut self.conditions,
                tree,
                &CaseOutcomes { of_leaf, term: &Term::Number, of_blend: None },
            )?);
        }
        let divisor = model.ensemble.divisor;
        Ok(if divisor == 1.0 { Term::Sum(terms) } else { Term::Sum(terms).divided_by(Term::Number(divisor)) })
    }
}

/// What a leaf adds to a score. `prior` is Laplace's correction, or 0.
fn amount(model: &Model, tree: &Tree, leaf: &Leaf, score: usize, prior: f64) -> f64 {
    match leaf {
        &Leaf::Scalar(value) if tree.adds_to() == score => value,
        Leaf::Scalar(_) => 0.0,
        Leaf::Shares { parts, whole } => {
            let part = parts.iter().find(|part| part.0 as usize == score).map_or(0.0, |part| part.1);
            1.0 / (whole + prior * model.ensemble.score_count() as f64) * (part + prior)
        }
    }
}

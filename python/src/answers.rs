//! A model's predictor and explainer, each laid out when it is first needed.

use std::sync::OnceLock;

use pyo3::prelude::*;
use treegen::{Explainer, Model, Predictor, Result, Rows};

/// What is asked of each row.
#[pyclass(frozen, from_py_object, rename_all = "SCREAMING_SNAKE_CASE")]
#[derive(Clone, Copy)]
pub enum Question {
    Label,
    Value,
    Probabilities,
    ShapValues,
}

/// Row after row.
pub enum Answers {
    Labels(Vec<usize>),
    Numbers(Vec<f64>),
}

pub struct Answerer {
    model: Model,
    predictor: OnceLock<Predictor>,
    explainer: OnceLock<Explainer>,
}

/// Two threads may both do the work. One that waited for the other could be holding up a job that the other needs.
fn made_once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

impl Answerer {
    pub fn new(model: Model) -> Self {
        Self { model, predictor: OnceLock::new(), explainer: OnceLock::new() }
    }

    pub fn explainer(&self) -> Result<&Explainer> {
        made_once(&self.explainer, || Explainer::new(&self.model))
    }

    /// Whether [`Answerer::answer`] would use no other thread.
    pub fn needs_no_threads(&self, question: Question, row_count: usize) -> bool {
        match question {
            Question::ShapValues => self.explainer.get().is_some() && row_count <= Explainer::MOST_ROWS_UNSHARED,
            _ => self.predictor.get().is_some() && row_count <= Predictor::MOST_ROWS_UNSHARED,
        }
    }

    pub fn answer(&self, question: Question, rows: Rows) -> Result<Answers> {
        let predictor = || made_once(&self.predictor, || Ok(Predictor::new(&self.model)));
        Ok(match question {
            Question::Label => Answers::Labels(predictor()?.classify(rows)?),
            Question::Value => Answers::Numbers(predictor()?.predict(rows)?),
            Question::Probabilities => Answers::Numbers(predictor()?.probabilities(rows)?),
            Question::ShapValues => Answers::Numbers(self.explainer()?.shap_values(rows)?),
        })
    }
}

//! Working out everything that a report shows.

use super::Trainer;
use crate::data::Table;
use crate::emit::backend;
use crate::error::{Error, Result, shell_word};
use crate::eval::Protocol;
use crate::model::Model;
use crate::options::{Algorithm, Lang, Options, Prune, Stage, Tag};
use crate::view::Report;

/// Longer code would make the page slow to open, and nobody reads it there.
const MOST_NODES_WITH_CODE: usize = 30_000;

fn code(model: &Model, options: &Options) -> Vec<(&'static str, Result<String>)> {
    if model.is_ensemble() && model.node_count() > MOST_NODES_WITH_CODE {
        return Vec::new();
    }
    Lang::ALL.iter().map(|&lang| (backend(lang).title, model.emit(&options.fit_for(lang)))).collect()
}

impl Trainer<'_> {
    /// A report that works offline: the tree, its scores and curves, its rules and its code.
    /// `compare_budgets` adds the accuracy of three learners at several numbers of leaves, or with `max_bytes` that at
    /// several numbers of bytes. It takes longer.
    ///
    /// ```
    /// # use treegen::{Options, Protocol, Table, Trainer};
    /// # let options = Options::new();
    /// # let table = Table::read("examples/iris.arff", &options)?;
    /// let html = Trainer::new(&table, &options)?.report(&Protocol::Split(66.0), false)?;
    /// assert!(html.contains("96.0784%"));
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn report(&self, protocol: &Protocol, compare_budgets: bool) -> Result<String> {
        if compare_budgets && !self.table.schema.class.is_nominal() {
            return Err(Error::usage("`--budgets` compares learners of labels, and the target is a number"));
        }
        let evaluator = self.evaluator(protocol);
        let progress = self.progress.part(1 + usize::from(compare_budgets));
        let performance = evaluator.performance(&self.learner, progress.part(2))?;
        let model = self.fit_with(progress.part(8))?;
        let smaller = evaluator.smaller_tree(&self.learner, &model, performance.merit(), progress.part(4))?;
        let has_curve = !self.learner.settings.is_ensemble() && !model.predicts_value();
        let report = Report {
            model: &model,
            performance,
            notes: self.notes(),
            smaller: smaller.map(|tree| (self.command_for_smaller_tree(&model, tree.leaves), tree)),
            // A table can be large enough to score and still leave one side of a single split empty.
            growth: if has_curve { evaluator.growth(&self.learner, progress.part(8)).ok() } else { None },
            budgets: if compare_budgets { Some(evaluator.budget_curves(&self.learner, progress)?) } else { None },
            code: code(&model, self.options),
        };
        Ok(report.html())
    }

    fn command_for_smaller_tree(&self, model: &Model, leaves: usize) -> String {
        let shared = self.options.keeping(|spec| spec.stage == Stage::Read || spec.has(Tag::EveryLearner));
        let options = shared.algorithm(Algorithm::Cart).prune(Prune::None).max_leaves(leaves as u32);
        let flags = options.flags(&[Stage::Read, Stage::Learn, Stage::Emit]).join(" ");
        let folder = if model.origin.table.starts_with('-') { "./" } else { "" };
        format!("treegen {} {flags}", shell_word(&format!("{folder}{}", model.origin.table)))
    }
}

impl Model {
    /// A report on this very model, scored on rows from [`Model::read_labelled_rows`].
    pub fn report(&self, test: &Table, options: &Options) -> Result<String> {
        let performance = self.performance(test)?;
        let code = code(self, options);
        Ok(Report { model: self, performance, notes: test.notes(), smaller: None, growth: None, budgets: None, code }
            .html())
    }
}

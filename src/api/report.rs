//! Working out everything that a report shows.

use super::{STANDARD_INPUT, Trainer};
use crate::data::Table;
use crate::emit::backend;
use crate::error::{Error, Result, printable, shell_word};
use crate::eval::{FeatureEffect, Performance, Protocol, ShuffleImportance, leading_effects, shuffle_importance};
use crate::model::Model;
use crate::options::{Algorithm, CommandKind, Lang, OptionSpec, Options, Prune, Stage, Tag};
use crate::view::{Arguments, Report, escaped_length};

/// Nobody reads longer code on a page, and a larger tree has none that short.
const MOST_BYTES_OF_CODE: usize = 28_000;
const MOST_NODES_WITH_CODE: usize = 1000;

fn code(model: &Model, options: &Options) -> Vec<(&'static str, String)> {
    if model.is_ensemble() || model.node_count() > MOST_NODES_WITH_CODE {
        return Vec::new();
    }
    let source = |&lang: &Lang| Some((backend(lang).title, model.emit(&options.fit_for(lang)).ok()?));
    Lang::ALL.iter().filter_map(source).filter(|(_, source)| escaped_length(source) <= MOST_BYTES_OF_CODE).collect()
}

/// Of two labels, they speak of the one that the threshold's curves are drawn for.
fn effects(
    model: &Model,
    table: &Table,
    performance: &Performance,
    importance: Option<&ShuffleImportance>,
) -> Result<Vec<FeatureEffect>> {
    let Some(importance) = importance else { return Ok(Vec::new()) };
    let ranking = if let Performance::Labels(scores) = performance { scores.ranking.as_ref() } else { None };
    leading_effects(model, table, importance, ranking.map_or(1, |ranking| ranking.label))
}

fn arguments(input: &str, options: &Options) -> Arguments {
    let taken_by = |takes: &dyn Fn(&OptionSpec) -> bool| {
        let flags = options.keeping(|spec| spec.name != "quiet" && takes(spec)).all_flags();
        printable(&[vec![input.to_owned()], flags].concat().join(" "))
    };
    Arguments {
        for_show: taken_by(&|spec| spec.commands.contains(&CommandKind::Show)),
        for_rust: taken_by(&|spec| backend(Lang::Rust).honours(spec)),
    }
}

/// A file's name, for a shell.
fn file_argument(name: &str) -> String {
    if name == STANDARD_INPUT {
        return "-".to_owned();
    }
    let folder = if name.starts_with('-') { "./" } else { "" };
    shell_word(&format!("{folder}{name}"))
}

impl Trainer<'_> {
    /// A report that works offline: how good the model is, which columns matter, and what they do.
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
        let (performance, importance) = evaluator.performance_and_importance(&self.learner, progress.part(2))?;
        let model = self.fit_with(progress.part(8))?;
        let smaller = evaluator.smaller_tree(&self.learner, &model, performance.merit(), progress.part(4))?;
        let has_curve = !self.learner.settings.is_ensemble() && !model.predicts_value();
        let report = Report {
            model: &model,
            effects: effects(&model, self.table, &performance, importance.as_ref()),
            performance,
            importance,
            arguments: arguments(&file_argument(&model.origin.table), self.options),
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
        format!("treegen {} {flags}", file_argument(&model.origin.table))
    }
}

impl Model {
    /// A report on this very model, scored on rows from [`Model::read_labelled_rows`].
    pub fn report(&self, test: &Table, options: &Options) -> Result<String> {
        self.report_as("MODEL", test, options)
    }

    /// The same, with commands that name the model's `file`.
    #[doc(hidden)]
    pub fn report_as(&self, file: &str, test: &Table, options: &Options) -> Result<String> {
        let model = &self.clone().with_rules(&options.emit)?;
        let performance = model.performance(test)?;
        let importance = shuffle_importance(model, test)?;
        let report = Report {
            model,
            effects: effects(model, test, &performance, importance.as_ref()),
            performance,
            importance,
            notes: test.notes(),
            smaller: None,
            growth: None,
            budgets: None,
            arguments: arguments(&file_argument(file), options),
            code: code(model, options),
        };
        Ok(report.html())
    }
}

//! Training and testing a learner, round by round.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::importance::{ShuffleImportance, ShuffleOutcomes};
use super::performance::{Performance, TestOutcomes};
use super::protocol::{Protocol, Round};
use super::shortcomings::ModelKind;
use super::{leaks, shortcomings};
use crate::data::Table;
use crate::error::{Error, ErrorKind, Result};
use crate::learn::{Learner, Progress};
use crate::model::Model;
use crate::options::EmitOptions;

#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    pub table: &'a Table,
    pub protocol: &'a Protocol<'a>,
    /// What a model does with missing values, and how it chooses a label.
    pub rules: &'a EmitOptions,
}

impl Evaluator<'_> {
    /// The scores, with every reason not to trust them.
    pub fn performance(&self, learner: &Learner, progress: Progress) -> Result<Performance> {
        let (performance, tested) = self.pooled(learner, progress)?;
        Ok(self.with_cautions(learner, performance, &tested))
    }

    /// The same, with how much each column matters to them.
    pub fn performance_and_importance(
        &self,
        learner: &Learner,
        progress: Progress,
    ) -> Result<(Performance, Option<ShuffleImportance>)> {
        let shuffle = |model: &Model, test: &Table| match self.protocol {
            Protocol::CrossValidation(_) => ShuffleOutcomes::new(model, test, self.table, self.table.row_count()),
            _ => ShuffleOutcomes::new(model, test, test, test.row_count()),
        };
        let (performance, tested, shuffles) = self.pooled_with(learner, progress, shuffle)?;
        let pooled = shuffles.into_iter().reduce(ShuffleOutcomes::joined);
        Ok((self.with_cautions(learner, performance, &tested), pooled.and_then(ShuffleOutcomes::importance)))
    }

    fn with_cautions(&self, learner: &Learner, mut performance: Performance, tested: &[usize]) -> Performance {
        if !matches!(self.protocol, Protocol::Test(_)) && self.table.groups.is_none() {
            self.add_stricter_scores(learner, &mut performance);
        }
        let kind = ModelKind {
            is_ensemble: learner.settings.is_ensemble(),
            is_learned: true,
            has_threshold: self.rules.threshold.is_some(),
        };
        add_cautions(&mut performance, self.table, tested, kind);
        performance
    }

    pub(super) fn fit(&self, learner: &Learner, training: &Table, progress: Progress) -> Result<Model> {
        let (model, _) = learner.fit(training, progress).map_err(naming_table(training))?;
        model.with_rules(self.rules)
    }

    /// The scores alone, and the features that some round's model tests.
    pub(super) fn pooled(&self, learner: &Learner, progress: Progress) -> Result<(Performance, Vec<usize>)> {
        let (performance, tested, _) = self.pooled_with(learner, progress, |_, _| Ok(()))?;
        Ok((performance, tested))
    }

    /// The same, and what `examine` makes of each round's model and test rows.
    fn pooled_with<T: Send>(
        &self,
        learner: &Learner,
        progress: Progress,
        examine: impl Fn(&Model, &Table) -> Result<T> + Sync,
    ) -> Result<(Performance, Vec<usize>, Vec<T>)> {
        if learner.settings.cuts_by_hand() && !matches!(self.protocol, Protocol::Test(_)) {
            let error =
                Error::usage("`--cut` names nodes of the tree of all rows, which other training rows do not give");
            return Err(error.help("score it with `--test FILE`"));
        }
        let play = |training: &Table, test: &Table, progress: Progress| {
            let model = self.fit(learner, training, progress)?;
            Ok((TestOutcomes::new(&model, test)?, model.tested_features(), examine(&model, test)?))
        };
        let mut pooled = None::<TestOutcomes>;
        let mut findings = Vec::new();
        let mut tested = BTreeSet::new();
        self.each_round(learner, progress, play, |(outcomes, features, finding)| {
            findings.push(finding);
            tested.extend(features);
            match &mut pooled {
                Some(pooled) => pooled.add(outcomes)?,
                None => pooled = Some(outcomes),
            }
            Ok(())
        })?;
        let protocol = self.protocol.description(self.table, learner.settings.resampling);
        let performance = pooled.expect("there is a round").performance(&self.table.schema, protocol)?;
        Ok((performance, tested.into_iter().collect(), findings))
    }

    /// Has `play` train and test in each round, and hands the results to `gather` in order.
    pub(super) fn each_round<T: Send>(
        &self,
        learner: &Learner,
        progress: Progress,
        play: impl Fn(&Table, &Table, Progress) -> Result<T> + Sync,
        mut gather: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut rounds = self.protocol.rounds(self.table, learner.settings.resampling)?;
        let progress = progress.part(rounds.len());
        let play = |round: &Round| {
            let [training, test] = self.protocol.tables(self.table, round);
            play(&training, &test, progress)
        };
        // One round per thread at a time: each holds its own copy of the table.
        while rounds.len() > 0 {
            let wave: Vec<_> = rounds.by_ref().take(rayon::current_num_threads()).collect();
            for result in wave.par_iter().map(play).collect::<Vec<_>>() {
                gather(result?)?;
            }
        }
        Ok(())
    }
}

/// Adds the table's file to a learner's error about its rows. Learners know nothing of files.
pub(crate) fn naming_table(table: &Table) -> impl Fn(Error) -> Error {
    |error| if error.kind() == ErrorKind::Data { error.in_file(&table.source) } else { error }
}

fn add_cautions(performance: &mut Performance, table: &Table, tested: &[usize], kind: ModelKind) {
    let found = [shortcomings::on_test_rows(performance, kind), leaks::cautions(table, tested)].concat();
    performance.findings().0.extend(found);
}

/// Scores a finished model.
pub(crate) fn score(model: &Model, test: &Table) -> Result<Performance> {
    let performance = TestOutcomes::new(model, test)?.performance(&model.schema, Protocol::Test(test).to_string());
    let mut performance = performance.map_err(|error| error.in_file(&test.source))?;
    add_cautions(&mut performance, test, &model.tested_features(), ModelKind::of(model));
    Ok(performance)
}

/// How much each column matters to a finished model.
pub(crate) fn shuffle_importance(model: &Model, test: &Table) -> Result<Option<ShuffleImportance>> {
    Ok(ShuffleOutcomes::new(model, test, test, test.row_count())?.importance())
}

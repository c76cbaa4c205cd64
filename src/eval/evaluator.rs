//! Training and testing a learner, round by round.

use rayon::prelude::*;

use super::protocol::{Protocol, Round};
use super::scores::Scores;
use super::tally::Outcomes;
use crate::data::Table;
use crate::error::{Error, Result};
use crate::learn::{Learner, Progress};
use crate::model::Model;
use crate::options::Missing;

#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    pub table: &'a Table,
    pub protocol: &'a Protocol<'a>,
    pub missing: Missing,
}

impl Evaluator<'_> {
    pub fn scores(&self, learner: &Learner, progress: Progress) -> Result<Scores> {
        if learner.settings.cuts_by_hand() && !matches!(self.protocol, Protocol::Test(_)) {
            let error =
                Error::usage("`--cut` names nodes of the tree of all rows, which other training rows do not give");
            return Err(error.help("score it with `--test FILE`"));
        }
        let mut rounds = self.protocol.rounds(self.table, learner.settings.seed)?;
        let progress = progress.part(rounds.len());
        let play = |round: &Round| {
            let [training, test] = self.protocol.tables(self.table, round);
            Outcomes::new(&learner.fit(&training, progress)?.with_missing(self.missing), &test)
        };
        let mut pooled = Outcomes::default();
        // One round per thread at a time: each holds its own copy of the table.
        while rounds.len() > 0 {
            let wave: Vec<_> = rounds.by_ref().take(rayon::current_num_threads()).collect();
            for outcomes in wave.par_iter().map(play).collect::<Vec<Result<_>>>() {
                pooled.add(outcomes?)?;
            }
        }
        pooled.scores(&self.table.schema, self.protocol.to_string())
    }
}

/// Scores a finished model of labels.
pub(crate) fn score(model: &Model, test: &Table) -> Result<Scores> {
    let scores = Outcomes::new(model, test)?.scores(&model.schema, Protocol::Test(test).to_string());
    scores.map_err(|error| error.in_file(&test.source))
}

//! How good a tree is, measured as Weka measures it.

mod curves;
mod scores;
mod tally;

pub(crate) use curves::{BudgetCurve, Growth};
pub use scores::{ClassScores, Scores};

use std::borrow::Cow;

use rayon::prelude::*;

use crate::data::{Folds, Table};
use crate::error::{Error, Result, counted};
use crate::learn::{Learner, Progress};
use crate::load::second_file;
use crate::options::Options;
use crate::random::Random;
use crate::read::Wanted;
use crate::train::Trainer;
use crate::tree::Model;
use tally::Outcomes;

/// Which rows to train on and which to test on. With the same seed, the rows are Weka's.
#[derive(Debug, Clone, Copy)]
pub enum Protocol<'a> {
    /// Stratified cross-validation with this many folds.
    CrossValidation(usize),
    /// Shuffle, train on this percentage of the rows and test on the rest.
    Split(f64),
    /// Train on the odd rows and test on the even ones.
    Alternate,
    /// Train on every row and test on these, from [`Trainer::read_test_rows`].
    Test(&'a Table),
}

impl std::fmt::Display for Protocol<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::CrossValidation(folds) => write!(f, "{folds}-fold cross-validation"),
            Self::Split(percent) => write!(f, "training on {percent}% of the rows, testing on the rest"),
            Self::Alternate => write!(f, "training on the odd rows, testing on the even ones"),
            Self::Test(_) => write!(f, "testing on a separate file"),
        }
    }
}

/// The rows to train on and the rows to test on.
type Round = (Vec<u32>, Vec<u32>);

impl Protocol<'_> {
    /// Each round is made when it is asked for, since all of them together can be far larger than the table.
    fn rounds(&self, table: &Table, seed: i64) -> Result<Box<dyn ExactSizeIterator<Item = Round>>> {
        let (mut rows, mut random) = (table.all_rows(), Random::new(seed));
        let too_few = |what: String| {
            Error::data(format!("{} cannot be divided into {what}", counted(table.row_count(), "row")))
                .in_file(&table.source)
        };
        let round = match *self {
            Self::CrossValidation(..2) => return Err(Error::usage("cross-validation needs at least 2 folds")),
            Self::CrossValidation(folds) if folds > rows.len() => {
                return Err(too_few(format!("{folds} folds")).help("lower `--cv`"));
            }
            Self::CrossValidation(count) => {
                random.shuffle(&mut rows);
                let folds = Folds::stratified(rows, &table.classes, count);
                let round = move |fold| {
                    let mut training = folds.others(fold);
                    random.shuffle(&mut training);
                    (training, folds.held_out(fold).to_vec())
                };
                return Ok(Box::new((0..count).map(round)));
            }
            Self::Split(percent) if !(percent > 0.0 && percent < 100.0) => {
                return Err(Error::usage("`--split` takes a percentage between 0 and 100, or `alternate`"));
            }
            Self::Split(percent) => {
                random.shuffle(&mut rows);
                let test = rows.split_off((rows.len() as f64 * percent / 100.0).round() as usize);
                (rows, test)
            }
            Self::Alternate => rows.into_iter().partition(|row| row % 2 == 0),
            Self::Test(_) => return Ok(Box::new([(rows, Vec::new())].into_iter())),
        };
        if round.0.is_empty() || round.1.is_empty() {
            return Err(
                too_few("rows to train on and rows to test on".to_owned()).help("choose another split, or add rows")
            );
        }
        Ok(Box::new([round].into_iter()))
    }

    fn tables<'t>(&'t self, table: &'t Table, (training, test): &Round) -> [Cow<'t, Table>; 2] {
        match self {
            Self::Test(test) => [Cow::Borrowed(table), Cow::Borrowed(*test)],
            _ => [training, test].map(|rows| Cow::Owned(table.select(rows))),
        }
    }
}

impl Trainer<'_> {
    /// Reads rows for [`Protocol::Test`], as [`Model::read_labelled_rows`] does but with every feature.
    pub fn read_test_rows(&self, path: impl AsRef<std::path::Path>, options: &Options) -> Result<Table> {
        let features = (0..self.table.columns.len()).collect();
        second_file(
            path.as_ref(),
            options,
            &Wanted { schema: &self.table.schema, features, class: true, is_for_learning: false },
        )
    }

    /// Scores what generated code with these options would answer for rows that it has not seen.
    pub fn evaluate(&self, protocol: &Protocol) -> Result<Scores> {
        self.evaluate_with(&self.learner, protocol, self.progress)
    }

    pub(crate) fn evaluate_with(&self, learner: &Learner, protocol: &Protocol, progress: Progress) -> Result<Scores> {
        if learner.settings.cuts_by_hand() && !matches!(protocol, Protocol::Test(_)) {
            let error =
                Error::usage("`--cut` names nodes of the tree of all rows, which other training rows do not give");
            return Err(error.help("score it with `--test FILE`"));
        }
        let mut rounds = protocol.rounds(self.table, learner.settings.seed)?;
        let progress = progress.part(rounds.len());
        let play = |round: &Round| {
            let [training, test] = protocol.tables(self.table, round);
            let model = self.fit_on(&training, learner, progress)?;
            model.check_schema(&test)?;
            Outcomes::new(&model, &test)
        };
        let mut pooled = Outcomes::default();
        // One round per thread at a time: each holds its own copy of the table.
        while rounds.len() > 0 {
            let wave: Vec<_> = rounds.by_ref().take(rayon::current_num_threads()).collect();
            for outcomes in wave.par_iter().map(play).collect::<Vec<Result<_>>>() {
                pooled.add(outcomes?)?;
            }
        }
        pooled.scores(&self.table.schema, protocol.to_string())
    }
}

impl Model {
    /// Scores this very model on rows from [`Model::read_labelled_rows`], or on its training table.
    ///
    /// ```
    /// # use treegen::{Model, Options, Table};
    /// # let table = Table::read("examples/iris.arff", &Options::new())?;
    /// # let model = Model::fit(&table, &Options::new())?;
    /// assert_eq!(model.score(&table)?.confusion[1], [0.0, 49.0, 1.0]);
    /// # Ok::<(), treegen::Error>(())
    /// ```
    pub fn score(&self, table: &Table) -> Result<Scores> {
        self.check_schema(table)?;
        let scores = Outcomes::new(self, table)?.scores(&self.schema, Protocol::Test(table).to_string());
        scores.map_err(|error| error.in_file(&table.source))
    }
}

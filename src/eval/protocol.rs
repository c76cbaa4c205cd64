//! Which rows are trained on and which are tested.

use std::borrow::Cow;

use crate::data::{Folds, Table};
use crate::error::{Error, Result, counted};
use crate::math::Random;

/// Which rows to train on and which to test on. With the same seed, the rows are Weka's.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Protocol<'a> {
    /// Stratified cross-validation with this many folds.
    CrossValidation(usize),
    /// Shuffle, train on this percentage of the rows and test on the rest.
    Split(f64),
    /// Train on the odd rows and test on the even ones.
    Alternate,
    /// Train on every row and test on these, from [`Trainer::read_test_rows`](crate::Trainer::read_test_rows).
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
pub(super) type Round = (Vec<u32>, Vec<u32>);

impl Protocol<'_> {
    /// Each round is made when it is asked for, since all of them together can be far larger than the table.
    pub(super) fn rounds(&self, table: &Table, seed: i64) -> Result<Box<dyn ExactSizeIterator<Item = Round>>> {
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

    pub(super) fn tables<'t>(&'t self, table: &'t Table, (training, test): &Round) -> [Cow<'t, Table>; 2] {
        match self {
            Self::Test(test) => [Cow::Borrowed(table), Cow::Borrowed(*test)],
            _ => [training, test].map(|rows| Cow::Owned(table.select(rows))),
        }
    }
}

//! Which rows are trained on and which are tested.

use std::borrow::Cow;

use crate::data::{Folds, Mixing, Table, rows_by_group};
use crate::error::{Error, Result, counted};
use crate::learn::Resampling;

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
    /// In words, with how the table's groups and order were kept.
    pub(super) fn description(&self, table: &Table, resampling: Resampling) -> String {
        let groups = table.groups.as_ref().map(|groups| rows_by_group(&table.all_rows(), groups).len());
        let protocol = match (*self, groups) {
            (Self::Test(_), _) => return self.to_string(),
            (Self::CrossValidation(folds), Some(groups)) => Self::CrossValidation(folds.min(groups)),
            (protocol, _) => protocol,
        };
        let order = if resampling.in_order { ", in the file's order" } else { "" };
        format!(
            "{protocol}{order}{}",
            groups.map_or(String::new(), |groups| format!(", with {groups} groups kept whole"))
        )
    }

    /// Each round is made when it is asked for, since all of them together can be far larger than the table.
    pub(super) fn rounds(
        &self,
        table: &Table,
        resampling: Resampling,
    ) -> Result<Box<dyn ExactSizeIterator<Item = Round>>> {
        let rows = table.all_rows();
        let mut random = resampling.random();
        let in_order = resampling.in_order;
        let groups = table.groups.as_ref().map(|groups| rows_by_group(&rows, groups));
        let too_few = |what: &str| {
            let amount =
                groups.as_ref().map_or(counted(table.row_count(), "row"), |groups| counted(groups.len(), "group"));
            Error::data(format!("{amount} cannot be divided into {what}")).in_file(&table.source)
        };
        // What a split must keep whole: each group, or else each row.
        let units = || groups.clone().unwrap_or_else(|| rows.iter().map(|&row| vec![row]).collect());
        let (training, test): (Vec<_>, Vec<_>) = match *self {
            Self::Test(_) => return Ok(Box::new([(rows, Vec::new())].into_iter())),
            Self::CrossValidation(..2) => return Err(Error::usage("cross-validation needs at least 2 folds")),
            Self::CrossValidation(_) if groups.as_ref().is_some_and(|groups| groups.len() < 2) => {
                return Err(too_few("folds").help("choose another column for `--group`"));
            }
            Self::CrossValidation(folds) if groups.is_none() && folds > rows.len() => {
                let remedy = if rows.len() < 2 { "add rows" } else { "lower `--cv`" };
                return Err(too_few(&format!("{folds} folds")).help(remedy));
            }
            Self::CrossValidation(count) => {
                let mixing = if in_order { Mixing::InOrder } else { Mixing::Shuffled(&mut random) };
                let folds = Folds::new(table, rows, count, mixing);
                let count = folds.len();
                let round = move |fold| {
                    let mut training = folds.others(fold);
                    if in_order {
                        training.sort_unstable()
                    } else {
                        random.shuffle(&mut training)
                    }
                    (training, folds.held_out(fold).to_vec())
                };
                return Ok(Box::new((0..count).map(round)));
            }
            Self::Split(percent) if !(percent > 0.0 && percent < 100.0) => {
                return Err(Error::usage("`--split` takes a percentage between 0 and 100, or `alternate`"));
            }
            Self::Split(percent) => {
                let mut units = units();
                let wanted = (rows.len() as f64 * percent / 100.0).round();
                let mut taken = 0.0;
                if !in_order {
                    random.shuffle(&mut units);
                }
                units.into_iter().partition(|unit| {
                    taken += unit.len() as f64;
                    taken - unit.len() as f64 / 2.0 < wanted
                })
            }
            Self::Alternate => {
                let mut is_odd = false;
                units().into_iter().partition(|_| {
                    is_odd = !is_odd;
                    is_odd
                })
            }
        };
        if training.is_empty() || test.is_empty() {
            return Err(too_few("rows to train on and rows to test on").help("choose another split, or add rows"));
        }
        Ok(Box::new([(training.concat(), test.concat())].into_iter()))
    }

    pub(super) fn tables<'t>(&'t self, table: &'t Table, (training, test): &Round) -> [Cow<'t, Table>; 2] {
        match self {
            Self::Test(test) => [Cow::Borrowed(table), Cow::Borrowed(*test)],
            _ => [training, test].map(|rows| Cow::Owned(table.select(rows))),
        }
    }
}

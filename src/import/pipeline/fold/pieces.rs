//! The stretches of raw numbers on which a column only rises, only falls or is constant.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::import::pipeline::frame::FrameColumn;
use crate::import::pipeline::operation::Operation;
use crate::import::pipeline::value::Value;
use crate::math::last_double_where;

/// Of one operation each. They take a few seconds.
const MOST_BISECTIONS: usize = 5_000_000;

/// The doubles from `first` to `last`.
#[derive(Clone, Copy)]
pub(super) struct MonotonePiece {
    pub first: f64,
    pub last: f64,
}

impl MonotonePiece {
    /// The last double that gets the outcome of the first, if the piece ends with another. The outcome changes once.
    pub fn turn<T: PartialEq>(self, outcome: impl Fn(f64) -> T) -> Option<f64> {
        let at_first = outcome(self.first);
        if outcome(self.last) == at_first {
            return None;
        }
        Some(last_double_where(|raw| raw <= self.first || raw < self.last && outcome(raw) == at_first))
    }
}

/// Finds the pieces of columns, within a limit on the work.
#[derive(Default)]
pub(super) struct PieceFinder {
    /// The pieces after an encoder's table of codes, which all the columns of a one-hot encoding share.
    after_codes: FxHashMap<(usize, *const [f64]), Rc<[MonotonePiece]>>,
    bisections: usize,
}

impl PieceFinder {
    /// They cover the finite doubles, in rising order.
    pub fn pieces_of(&mut self, column: &FrameColumn) -> Result<Rc<[MonotonePiece]>> {
        let key = |operation: &Operation| match operation {
            Operation::Code(codes) => Some((column.source, Rc::as_ptr(codes))),
            _ => None,
        };
        let mut pieces: Rc<[MonotonePiece]> = Rc::new([MonotonePiece { first: f64::MIN, last: f64::MAX }]);
        let mut first_new = 0;
        for (place, operation) in column.operations.iter().enumerate() {
            if let Some(known) = key(operation).and_then(|key| self.after_codes.get(&key)) {
                pieces = known.clone();
                first_new = place + 1;
            }
        }
        for (place, operation) in column.operations.iter().enumerate().skip(first_new) {
            pieces = self.divided(pieces, &column.operations[..place], operation)?;
            if let Some(key) = key(operation) {
                self.after_codes.insert(key, pieces.clone());
            }
        }
        Ok(pieces)
    }

    /// Divides the pieces of the `earlier` operations wherever their result passes a turn of the next one.
    fn divided(
        &mut self,
        pieces: Rc<[MonotonePiece]>,
        earlier: &[Operation],
        next: &Operation,
    ) -> Result<Rc<[MonotonePiece]>> {
        let mut turns = next.turns();
        if turns.is_empty() {
            return Ok(pieces);
        }
        turns.sort_by(f64::total_cmp);
        let turns_passed = |raw: f64| {
            let so_far = earlier.iter().fold(Value::Number(raw), |value, operation| operation.apply(value));
            turns.partition_point(|&turn| turn <= so_far.number())
        };
        let mut finer = Vec::new();
        for mut piece in pieces.iter().copied() {
            while let Some(last) = piece.turn(turns_passed) {
                finer.push(MonotonePiece { last, ..piece });
                piece.first = last.next_up();
                self.bisections += earlier.len() + 1;
                if self.bisections > MOST_BISECTIONS {
                    return Err(Error::data("the pipeline's steps cut its numeric columns into too many ranges").help(
                        "do not both encode a column and pass it on as a number; use fewer steps like `np.abs`",
                    ));
                }
            }
            finer.push(piece);
        }
        Ok(finer.into())
    }
}

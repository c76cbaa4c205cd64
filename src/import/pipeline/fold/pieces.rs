//! The stretches of raw numbers on which a column only rises, only falls or is constant.

use crate::import::pipeline::frame::Column;
use crate::import::pipeline::value::Value;
use crate::math::last_double_where;

/// The doubles from `first` to `last`.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub first: f64,
    pub last: f64,
}

impl Piece {
    /// The last double that gets the outcome of the first, if the piece ends with another. The outcome changes once.
    pub fn turn<T: PartialEq>(self, outcome: impl Fn(f64) -> T) -> Option<f64> {
        let at_first = outcome(self.first);
        if outcome(self.last) == at_first {
            return None;
        }
        Some(last_double_where(|raw| raw <= self.first || raw < self.last && outcome(raw) == at_first))
    }
}

/// They cover the finite doubles, in rising order.
pub(super) fn pieces_of(column: &Column) -> Vec<Piece> {
    let mut pieces = vec![Piece { first: f64::MIN, last: f64::MAX }];
    for (done, operation) in column.operations.iter().enumerate() {
        let mut turns = operation.turns();
        turns.sort_by(f64::total_cmp);
        let turns_passed = |raw: f64| {
            let so_far = column.operations[..done].iter().fold(Value::Number(raw), |value, it| it.apply(value));
            turns.partition_point(|&turn| turn <= so_far.number())
        };
        let mut finer = Vec::new();
        for mut piece in pieces {
            while let Some(last) = piece.turn(turns_passed) {
                finer.push(Piece { last, ..piece });
                piece.first = last.next_up();
            }
            finer.push(piece);
        }
        pieces = finer;
    }
    pieces
}

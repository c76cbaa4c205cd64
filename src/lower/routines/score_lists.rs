//! One row's scores in a program, for links to work on.

use crate::lower::ir::{Body, Constant, Expr, Scalar, Var, index};
use crate::lower::lowering::Lowering;
use crate::model::ScoreList;

/// An array of doubles, which loops change in place.
pub(super) struct ScoreArray<'a, 'm> {
    pub cx: &'a Lowering<'m>,
    pub body: &'a mut Body,
    pub array: Var,
    pub length: Constant,
    /// A function may ask for two totals, which need two names.
    totals: usize,
}

impl<'a, 'm> ScoreArray<'a, 'm> {
    /// Fills `array` with the scores that `source` gives for its places.
    pub fn copying(
        cx: &'a Lowering<'m>,
        body: &'a mut Body,
        (array, length): (Var, Constant),
        source: impl Fn(Var) -> Expr,
    ) -> Self {
        body.for_("score", 0, length, |body, score| body.set(array.at(score), source(score).to(Scalar::F64)));
        Self { cx, body, array, length, totals: 0 }
    }
}

impl<'m> ScoreList for ScoreArray<'_, 'm> {
    type Value = Expr;
    type Math = Lowering<'m>;

    fn map(&mut self, change: impl Fn(&Lowering<'m>, Expr) -> Expr) {
        let &mut Self { cx, array, length, .. } = self;
        self.body.for_("score", 0, length, |body, score| body.set(array.at(score), change(cx, array.at(score))));
    }

    fn largest(&mut self) -> Expr {
        let array = self.array;
        let leader = self.body.let_mut("leader", index(0));
        self.body.for_("score", 1, self.length, |body, score| {
            body.if_(array.at(score).above(array.at(leader)), |body| body.set(leader, score))
        });
        self.body.let_("largest", array.at(leader)).into()
    }

    fn total(&mut self) -> Expr {
        let array = self.array;
        let total = self.body.let_mut(["total", "second_total"][self.totals], 0.0);
        self.totals += 1;
        self.body.for_("score", 0, self.length, |body, score| body.add(total, array.at(score)));
        total.into()
    }
}

/// A single score through the model's links. A link may repeat its argument, so each but the last goes into a variable.
pub(super) fn linked(cx: &Lowering, body: &mut Body, score: Expr) -> Expr {
    let mut score = OneScore { cx, value: score.to(Scalar::F64) };
    let [earlier @ .., last] = &cx.model.output.links[..] else { return score.value };
    if let [first, between @ ..] = earlier {
        first.apply(&mut score);
        let linked =
            if between.is_empty() { body.let_("linked", score.value) } else { body.let_mut("linked", score.value) };
        score.value = linked.into();
        for link in between {
            link.apply(&mut score);
            body.set(linked, std::mem::replace(&mut score.value, linked.into()));
        }
    }
    last.apply(&mut score);
    score.value
}

struct OneScore<'a, 'm> {
    cx: &'a Lowering<'m>,
    value: Expr,
}

impl<'m> ScoreList for OneScore<'_, 'm> {
    type Value = Expr;
    type Math = Lowering<'m>;

    fn map(&mut self, change: impl Fn(&Lowering<'m>, Expr) -> Expr) {
        self.value = change(self.cx, self.value.clone());
    }

    fn largest(&mut self) -> Expr {
        self.value.clone()
    }

    fn total(&mut self) -> Expr {
        self.value.clone()
    }
}

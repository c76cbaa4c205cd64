//! The bins of a model's lookups, for one row or for a block of rows.

use super::bins::outcome;
use crate::lower::ir::{Body, Constant, Expr, Scalar, TableName, Type, Var, index};
use crate::lower::lowering::Lowering;

/// Sets the place that `key_at` gives for each combination to the key of the categories among `values`.
pub(super) fn write_keys(cx: &Lowering, body: &mut Body, values: Var, key_at: impl Fn(Var) -> Expr) {
    let has_digits = cx.model.lookups.combinations.iter().any(|combination| !combination.features.is_empty());
    body.for_("combination", 0, Constant::Combinations, |body, combination| {
        if !has_digits {
            return body.set(key_at(combination), 0.0);
        }
        let key = body.let_mut("key", 0.0);
        let end = body.let_("end", cx.read(TableName::FirstDigit, combination + 1));
        body.for_("digit", cx.read(TableName::FirstDigit, combination), end, |body, digit| {
            let category = values.at(cx.read(TableName::DigitSlot, digit));
            let radix = body.let_("radix", cx.read(TableName::DigitRadix, digit));
            body.if_else(
                category.clone().is_missing(),
                |body| body.set(key, key * radix + (radix - 1.0)),
                |body| body.set(key, key * radix + category.to(Scalar::F64)),
            );
        });
        body.set(key_at(combination), key);
    });
}

/// How many rows a routine works on. A block's items lie together, row after row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowCount {
    One,
    Block,
}

/// One of those rows. It has no number if it is the only one.
#[derive(Clone, Copy)]
struct Row(Option<Var>);

impl RowCount {
    /// A new variable with one item per row, which starts as 0.
    fn per_row(self, body: &mut Body, name: &'static str, scalar: Scalar) -> Var {
        match self {
            Self::One => body.let_mut(name, Expr::Number(0.0, scalar)),
            Self::Block => body.create(name, Type::Array(scalar, Constant::Block)),
        }
    }

    fn for_each(self, body: &mut Body, write: impl FnOnce(&mut Body, Row)) {
        match self {
            Self::One => write(body, Row(None)),
            Self::Block => body.for_("row", 0, Constant::Block, |body, row| write(body, Row(Some(row)))),
        }
    }
}

impl Row {
    fn of(self, per_row: Var) -> Expr {
        self.0.map_or(per_row.into(), |row| per_row.at(row))
    }

    /// This row's item number `item`, in an array of several items per row.
    fn item(self, array: Var, item: Expr) -> Expr {
        array.at(self.0.map_or(item.clone(), |row| item * Constant::Block + row))
    }
}

pub(super) fn look_up(cx: &Lowering, body: &mut Body, rows: RowCount) {
    body.doc("Writes the bins of the lookups, which depend on a combination of categories and on some other bins.");
    let keys = body.parameter("keys", Type::Slice(Scalar::F64));
    let bins = body.output("bins", Type::Slice(cx.bin_type()));
    body.for_("combination", 0, Constant::Combinations, |body, combination| {
        let find_places = if cx.plan.lists_every_key { read_places } else { search_places };
        let places = find_places(cx, body, rows, keys, combination);
        let end = body.let_("end", cx.read(TableName::FirstLookup, combination + 1));
        body.for_("lookup", cx.read(TableName::FirstLookup, combination), end, |body, lookup| {
            let outcomes = (!cx.bins().conditions.is_empty()).then(|| outcomes(cx, body, rows, bins, lookup));
            let first_value = body.let_("first_value", cx.read(TableName::FirstLookupValue, lookup));
            let quantiser = body.let_("quantiser", lookup.plus(cx.bins().first_lookup()));
            rows.for_each(body, |body, row| {
                let place = match outcomes {
                    Some([bits, width]) => (row.of(places) << width) + row.of(bits).to(Scalar::Index),
                    None => row.of(places),
                };
                body.set(row.item(bins, quantiser.into()), cx.read(TableName::LookupValue, first_value + place));
            });
        });
    });
}

/// For each row, the place of its key among those seen, or their number if it is none of them.
fn read_places(cx: &Lowering, body: &mut Body, rows: RowCount, keys: Var, combination: Var) -> Var {
    let first = body.let_("first", cx.read(TableName::FirstKeyPlace, combination));
    let place = |row: Row| {
        // A processor turns a double into a signed integer faster than into an unsigned one.
        let key = row.item(keys, combination.into()).to(Scalar::I32).to(Scalar::Index);
        cx.read(TableName::KeyPlace, first + key)
    };
    if rows == RowCount::One {
        return body.let_("place", place(Row(None)));
    }
    let places = body.reserve("places", Type::Array(Scalar::Index, Constant::Block));
    rows.for_each(body, |body, row| body.set(row.of(places), place(row)));
    places
}

/// The same by a binary search.
fn search_places(cx: &Lowering, body: &mut Body, rows: RowCount, keys: Var, combination: Var) -> Var {
    let first = body.let_("first", cx.read(TableName::FirstSeenKey, combination));
    let seen = body.let_("seen", cx.read(TableName::FirstSeenKey, combination + 1) - first - 1);
    let places = rows.per_row(body, "places", Scalar::Index);
    let key = |row: Row| row.item(keys, combination.into());
    let left = body.let_mut("left", seen + 1);
    body.while_(left.above(1), |body| {
        let half = body.let_("half", left >> 1);
        rows.for_each(body, |body, row| {
            let middle = cx.read(TableName::SeenKey, first + row.of(places) + half);
            body.add(row.of(places), half * (index(1) - Expr::OneIfAbove([middle, key(row)].into())));
        });
        body.set(left, left - half);
    });
    rows.for_each(body, |body, row| {
        body.if_else(
            cx.read(TableName::SeenKey, first + row.of(places)).below(key(row)),
            |body| body.set(row.of(places), seen),
            |body| body.set(row.of(places), row.of(places) - 1),
        );
    });
    places
}

/// For each row, one bit per condition of the lookup; and how many conditions that is.
fn outcomes(cx: &Lowering, body: &mut Body, rows: RowCount, bins: Var, lookup: Var) -> [Var; 2] {
    let first = body.let_("first_test", cx.read(TableName::FirstCondition, lookup));
    let width = body.let_("width", cx.read(TableName::FirstCondition, lookup + 1) - first);
    let bits = rows.per_row(body, "bits", if rows == RowCount::Block { Scalar::U8 } else { Scalar::Index });
    body.for_("test", first, first + width, |body, test| {
        let quantiser = cx.read(TableName::ConditionQuantiser, test);
        if rows == RowCount::One {
            let tables = [TableName::ConditionMask, TableName::ConditionBound];
            return body.set(bits, bits + bits + outcome(cx, bins.at(quantiser), tables, test));
        }
        // In bytes, with nothing else to read, this loop becomes vector instructions.
        let column = body.let_("column", bins.part(quantiser * Constant::Block, Constant::Block));
        let mask = body.let_("mask", cx.read(TableName::ConditionMask, test));
        let bound = body.let_("bound", cx.read(TableName::ConditionBound, test));
        body.for_("row", 0, Constant::Block, |body, row| {
            let bit = body.let_("bit", (column.at(row) & mask).above(bound).to(Scalar::U8));
            body.add(bits.at(row), bits.at(row) + bit);
        });
    });
    [bits, width]
}

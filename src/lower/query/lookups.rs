//! The stages that work out a model's lookups.

use super::QueryStage;
use super::conditions::Conditions;
use super::term::{Condition, InputValues, Term};
use crate::error::{Error, Result, counted};
use crate::model::{Combination, Lookup, Model, radix};

/// PostgreSQL allows 1,664 columns in one stage, and the inputs and scores need some.
const MOST_COLUMNS: usize = 1400;
/// This many of a lookup's values make a query as long as one condition does.
const VALUES_PER_CONDITION: usize = 32;
const STAGE: &str = "lookups";

/// The column of a lookup, by its place among the lookups.
pub(super) fn column(number: usize) -> Term {
    Term::Column(STAGE.to_owned(), column_name(number))
}

fn column_name(number: usize) -> String {
    format!("lookup_{}", number + 1)
}

pub(super) fn stages(conditions: &mut Conditions) -> Result<Vec<QueryStage>> {
    let model = conditions.model;
    let lookups = &model.lookups;
    if lookups.is_empty() {
        return Ok(Vec::new());
    }
    if lookups.tables.len() + 2 * lookups.combinations.len() > MOST_COLUMNS {
        let message = format!("this model's lookups need more than the {} of a query", counted(MOST_COLUMNS, "column"));
        return Err(Error::data(message).help("train fewer or smaller trees, or write another language"));
    }
    let mut keys = QueryStage::new("combinations");
    let mut places = QueryStage::new("places");
    places.remark = &["The place of each combination of categories among those that training saw."];
    let mut place_columns = Vec::new();
    for (number, combination) in (1..).zip(&lookups.combinations) {
        conditions.spend(combination.seen.len())?;
        let key = keys.add_number(format!("key_{number}"), key(model, combination));
        let place = Term::PlaceAmong(key.into(), combination.seen.clone());
        place_columns.push(places.add_number(format!("place_{number}"), place));
    }
    let mut values = QueryStage::new(STAGE);
    values.remark = &["Each lookup's values are the digits of a string."];
    for (number, lookup) in lookups.tables.iter().enumerate() {
        conditions.spend(lookup.values.len() / VALUES_PER_CONDITION)?;
        values.add_number(column_name(number), value(conditions, lookup, &place_columns[lookup.combination]));
    }
    Ok(vec![keys, places, values])
}

fn key(model: &Model, combination: &Combination) -> Term {
    let mut terms = vec![Term::Number(0.0)];
    let mut weight = 1.0;
    for &feature in combination.features.iter().rev() {
        let radix = radix(&model.schema.features[feature]) as f64;
        let is_missing = Condition::Input { feature, values: InputValues::None, or_missing: true };
        let digit = Term::if_else(is_missing, Term::Number(radix - 1.0), Term::Input(feature));
        terms.push(Term::Product(vec![Term::Number(weight), digit]));
        weight *= radix;
    }
    Term::Sum(terms)
}

fn value(conditions: &Conditions, lookup: &Lookup, key_place: &Term) -> Term {
    let mut weight = f64::from(1 << lookup.conditions.len());
    let mut terms = vec![Term::Product(vec![key_place.clone(), Term::Number(weight)])];
    for condition in &lookup.conditions {
        weight /= 2.0;
        let gives_one = conditions.passes(condition.feature, &condition.test, 1, condition.default_branch == 1);
        terms.push(Term::if_else(gives_one, Term::Number(weight), Term::Number(0.0)));
    }
    Term::Item(lookup.values.clone(), Term::Sum(terms).into())
}

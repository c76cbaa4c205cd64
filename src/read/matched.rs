//! One column of a second file, as the values of the feature that it was matched with.

use super::cells::TextColumn;
use super::convert::Converter;
use super::parts::RowNote;
use super::raw::{RawColumn, RawValues};
use crate::data::{Attribute, Column, DateFormat, Kind, Synonyms, Unlisted};
use crate::error::{Error, Result, listed, quoted};
use crate::model::FeatureInput;

pub(super) struct MatchedColumn {
    pub values: Column,
    pub new_categories: Vec<String>,
    pub note: Option<String>,
}

pub(super) fn values(
    converter: &Converter,
    mut column: RawColumn,
    attribute: &Attribute,
    unlisted: Unlisted,
    is_retraining: bool,
) -> Result<MatchedColumn> {
    let rows = converter.table.row_count();
    if let Some(frame) = &converter.table.source.data_frame {
        if let Some(codes) = (unlisted == Unlisted::OtherCode).then(|| frame.codes(column.declared_at)).flatten() {
            refuse_other_numbers(&column, &codes)?;
            column.values = RawValues::Typed(Kind::Numeric, codes);
        }
        refuse_other_type(&column, attribute, unlisted)?;
    }
    let values = match (&attribute.kind, &column.values) {
        (Kind::Numeric, _) | (Kind::Date { .. }, RawValues::Typed(Kind::Numeric, _)) => {
            converter.numbers_and_booleans(column)?
        }
        (Kind::Nominal { categories }, _) if unlisted == Unlisted::OtherCode => {
            let help = "the model knows this column's categories only by their codes, so give those; or, for XGBoost, \
                        give the training table with `--data`";
            let codes = converter.numbers_and_booleans(column).map_err(|error| error.help(help))?;
            codes.map(rows, |code| {
                FeatureInput { unlisted, ..FeatureInput::default() }
                    .category(code, categories.len())
                    .map_or(f64::NAN, |category| category as f64)
            })
        }
        (Kind::Nominal { categories }, _) if unlisted == Unlisted::OtherName => {
            let other = categories.len() - 1;
            let known = |text: TextColumn| Ok(((), text.known_categories(&categories[..other], converter.case)?));
            converter.reread(&column, known)?.1.map(rows, |index| if index < 0.0 { other as f64 } else { index })
        }
        (Kind::Date { format }, _) => converter.dates(column, format)?,
        (kind, RawValues::Typed(declared, values)) if kind == declared => {
            converter.without_markers(kind, values.clone())
        }
        (Kind::Nominal { categories }, _) => return matched_categories(converter, column, categories, is_retraining),
    };
    Ok(MatchedColumn { values, new_categories: Vec::new(), note: None })
}

/// A model that knows only codes may have been trained on a pandas category's codes, or on the numbers themselves.
fn refuse_other_numbers(column: &RawColumn, codes: &Column) -> Result<()> {
    let RawValues::Typed(Kind::Numeric, values) = &column.values else { return Ok(()) };
    if values.parts().1.iter().zip(codes.parts().1).all(|(value, code)| value == code || value.is_nan()) {
        return Ok(());
    }
    let name = quoted(&column.name);
    Err(Error::data(format!("the model does not say whether it takes the numbers in column {name} or their codes"))
        .help("pass whichever it was trained on: `.astype(float)` or `.cat.codes`"))
}

/// Where a model's library would take an array's numbers for codes, a category that is a number could be either.
pub(super) fn refuse_numbered_categories(attribute: &Attribute) -> Result<()> {
    let categories = attribute.categories().unwrap_or_default();
    let is_another_number =
        |(code, category): (usize, &String)| category.parse().is_ok_and(|number: f64| number != code as f64);
    if !categories.iter().enumerate().any(is_another_number) {
        return Ok(());
    }
    Err(Error::data(format!(
        "in a table with no names, the numbers of {attribute} could be its categories or their codes"
    ))
    .help("pass a data frame or a dict with the categories themselves"))
}

/// A data frame says what each column holds, so a column that holds something else is a mistake.
fn refuse_other_type(column: &RawColumn, attribute: &Attribute, unlisted: Unlisted) -> Result<()> {
    let RawValues::Typed(kind, values) = &column.values else { return Ok(()) };
    let is_time = |format: &DateFormat| *format == DateFormat::Time;
    let (held, needed, help) = match (kind, &attribute.kind) {
        (Kind::Date { format }, Kind::Date { format: own }) if is_time(format) == is_time(own) => return Ok(()),
        (Kind::Date { format }, own) => {
            let held = if is_time(format) { "times" } else { "dates" };
            match own {
                Kind::Numeric => (held, "numbers", "turn them into the numbers that the model was trained on"),
                Kind::Nominal { .. } => (held, "categories", "turn them into the text that the model was trained on"),
                Kind::Date { .. } => (held, if is_time(format) { "dates" } else { "times" }, "check the column"),
            }
        }
        (Kind::Numeric, Kind::Nominal { categories })
            if unlisted != Unlisted::OtherCode
                && categories.len() > usize::from(unlisted == Unlisted::OtherName)
                && Synonyms::of(categories).numbers.is_empty() =>
        {
            ("numbers", "categories", "give the categories themselves, and not their codes")
        }
        _ => return Ok(()),
    };
    if values.parts().1.iter().all(|value| value.is_nan()) {
        return Ok(());
    }
    Err(Error::data(format!("column {} holds {held}, and the model takes {needed}", quoted(&column.name))).help(help))
}

fn matched_categories(
    converter: &Converter,
    column: RawColumn,
    categories: &[String],
    is_retraining: bool,
) -> Result<MatchedColumn> {
    let rows = converter.table.row_count();
    let name = quoted(&column.name);
    let ((), indices) =
        converter.reread(&column, |text| Ok(((), text.known_categories(categories, converter.case)?)))?;
    let strays: Vec<_> = indices.stored().filter(|&(_, index)| index < 0.0).map(|(row, _)| row).collect();
    if strays.is_empty() || !is_retraining {
        let after = format!(" in column {name} had a value that the model does not list, and counted as missing");
        let note = converter.table.source.noted(RowNote { before: "", rows: strays.len(), after });
        let values = indices.map(rows, |index| if index < 0.0 { f64::NAN } else { index });
        return Ok(MatchedColumn { values, new_categories: Vec::new(), note });
    }
    let (kind, own) = converter.categories(column)?;
    let own_categories = if let Kind::Nominal { categories } = kind { categories } else { Vec::new() };
    let mut new: Vec<_> = strays.iter().map(|&row| own.get(row) as usize).collect();
    new.sort_unstable();
    new.dedup();
    let index = |row: usize| match indices.get(row) {
        ..0.0 => (categories.len() + new.partition_point(|&category| category < own.get(row) as usize)) as f64,
        index => index,
    };
    let new_categories: Vec<_> = new.iter().map(|&category| own_categories[category].clone()).collect();
    let note =
        format!("column {name} has values that the `--like` model lacks, numbered last: {}", listed(&new_categories));
    Ok(MatchedColumn { values: Column::Dense((0..rows).map(index).collect()), new_categories, note: Some(note) })
}

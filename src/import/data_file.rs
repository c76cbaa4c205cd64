//! The table that `--data` names, which has the names that a model's file lacks.

use std::cell::Cell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::draft::Draft;
use crate::data::{MARKERS_AS_SPELT, SpeltColumn, loosely, sorted_categories};
use crate::error::{Error, Result, counted, listed, quoted};

/// Says by its place and its name whether a column's cells are wanted.
pub(crate) type IsWanted<'a> = &'a dyn Fn(usize, &str) -> bool;

/// Reads every column's name, and the cells of those that are wanted.
pub(crate) type ColumnReader<'a> = dyn Fn(IsWanted) -> Result<Vec<SpeltColumn>> + 'a;

pub(crate) struct DataFile<'a> {
    /// `None` for rows that are yet to come. The model then knows none of their categories.
    pub columns: Option<&'a ColumnReader<'a>>,
    /// Set if the model took anything from the table.
    pub was_needed: Cell<bool>,
    /// Whether these are only the rows that are about to be predicted, so that the model need serve no others.
    pub is_to_be_predicted: bool,
    /// The column that is no feature.
    pub target: Option<&'a str>,
}

impl DataFile<'_> {
    fn read(&self, is_wanted: IsWanted) -> Result<Vec<SpeltColumn>> {
        self.columns.map_or(Ok(Vec::new()), |read| read(is_wanted))
    }

    /// The column of each of these features, if the table has it.
    pub(super) fn find_columns(&self, draft: &Draft, features: &[usize]) -> Result<Vec<Option<SpeltColumn>>> {
        let names = self.read(&|_, _| false)?.into_iter().map(|column| column.name).collect::<Vec<_>>();
        let places = self.places_of_features(draft, &names)?;
        let wanted: Vec<_> = features.iter().map(|&feature| places.get(feature).copied().flatten()).collect();
        let mut columns = self.read(&|place, _| wanted.contains(&Some(place)))?;
        Ok(wanted.iter().map(|&place| Some(std::mem::take(&mut columns[place?]))).collect())
    }

    /// The same, and each must be there.
    pub(super) fn columns(&self, draft: &Draft, features: &[usize]) -> Result<Vec<SpeltColumn>> {
        self.was_needed.set(true);
        if self.columns.is_none() {
            return Ok(features.iter().map(|_| SpeltColumn::default()).collect());
        }
        let file = if self.is_to_be_predicted { "the table of rows" } else { "`--data`" };
        let mut columns = Vec::new();
        for (column, &feature) in self.find_columns(draft, features)?.into_iter().zip(features) {
            let lacking =
                Error::data(format!("the model needs column {}, which {file} lacks", draft.feature(feature)?));
            columns.push(column.ok_or_else(|| lacking.help("add it or correct its name"))?);
        }
        Ok(columns)
    }

    /// Gives the features the table's own names.
    pub(super) fn restore_names(&self, draft: &mut Draft) -> Result<()> {
        let names = self.read(&|_, _| false)?.into_iter().map(|column| column.name).collect::<Vec<_>>();
        let places = self.places_of_features(draft, &names)?;
        if !draft.notation.features_are_unnamed && !draft.notation.spaces_are_underscores {
            return Ok(());
        }
        for (feature, place) in places.iter().enumerate() {
            if let &Some(place) = place {
                draft.rename(feature, &names[place]);
            }
        }
        draft.notation.features_are_unnamed = false;
        draft.notation.spaces_are_underscores &= places.contains(&None);
        Ok(())
    }

    fn places_of_features(&self, draft: &Draft, names: &[String]) -> Result<Vec<Option<usize>>> {
        let loose_names: Vec<_> = names.iter().map(|name| loosely(name)).collect();
        let mut places = Vec::new();
        let exact: FxHashMap<_, _> = names.iter().zip(0..).collect();
        let loose: FxHashMap<_, _> = loose_names.iter().zip(0..).collect();
        for feature in 0..draft.width() {
            let name = &draft.feature(feature)?.name;
            places.push(exact.get(name).or_else(|| loose.get(&loosely(name))).copied());
        }
        if places.iter().any(Option::is_some) {
            return Ok(places);
        }
        if !draft.notation.features_are_unnamed {
            return Err(Error::data(format!(
                "the table has none of the model's columns, such as {}",
                draft.feature(0)?
            ))
            .help(format!("give the table that the model was trained on; this one has {}", listed(names))));
        }
        let target = self.target.map(loosely);
        let places: Vec<_> = (0..names.len()).filter(|&place| Some(&loose_names[place]) != target.as_ref()).collect();
        if places.len() != draft.width() {
            let features = counted(draft.width(), "feature");
            let columns = counted(places.len(), "column");
            return Err(Error::data(format!("the model has {features} with no names, and the table has {columns}"))
                .help("keep only the features, in the model's order; `--target NAME` sets the class's column aside"));
        }
        Ok(places.into_iter().map(Some).collect())
    }
}

/// The cells that are not empty, each once.
fn filled_texts(column: &SpeltColumn) -> Vec<&str> {
    let texts: BTreeSet<_> = column.texts.iter().map(String::as_str).filter(|text| !text.is_empty()).collect();
    texts.into_iter().collect()
}

/// Those that pandas would not take for missing.
pub(super) fn present_texts(column: &SpeltColumn) -> Vec<&str> {
    let mut texts = filled_texts(column);
    texts.retain(|&text| text == "?" || text == "na" || !MARKERS_AS_SPELT.contains(&text));
    texts
}

/// The categories that pandas gives a column, in the order of their codes. The model knows `code_count` of them.
pub(super) fn pandas_categories(column: &SpeltColumn, code_count: usize) -> Result<Vec<String>> {
    let present = present_texts(column);
    // With too few, a word such as `NA` was a category in training.
    let (categories, _) = sorted_categories(&if present.len() < code_count { filled_texts(column) } else { present });
    if categories.len() < code_count {
        let found = counted(categories.len(), "category");
        let message =
            format!("`--data` has {found} in {}, and the model has at least {code_count}", quoted(&column.name));
        return Err(Error::data(message).help("give the whole training table"));
    }
    Ok(categories)
}

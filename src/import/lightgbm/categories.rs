//! Which features are categorical, and the names that pandas gave their categories.

use super::matching::takers;
use super::section::Section;
use super::tree::TreeArrays;
use crate::error::{Error, Result};
use crate::import::data_file::{DataFile, present_texts};
use crate::import::document::{Document, Part};
use crate::import::draft::{Draft, refusal};
use crate::import::faults::damaged;

/// A feature whose values may be the codes of a pandas column.
pub(super) struct Coded {
    feature: usize,
    pub is_categorical: bool,
    /// The smallest code in the training rows, where the file tells it.
    pub first_code: usize,
    /// The codes in the training rows, rising. Of a numeric feature, only the largest.
    codes: Vec<usize>,
}

impl Coded {
    pub fn code_count(&self) -> usize {
        self.codes.last().map_or(0, |last| last + 1)
    }
}

/// `footer` is the text after the trees.
pub(super) fn declare(
    draft: &mut Draft,
    header: &Section,
    footer: &str,
    trees: &[TreeArrays],
    data: Option<&DataFile>,
) -> Result<()> {
    let lists =
        Document::from_json(setting(footer, "pandas_categorical:").unwrap_or("null").as_bytes(), draft.work_limit)?;
    let lists: Vec<_> = lists.root().items().unwrap_or_default().into_iter().map(Part::names).collect::<Result<_>>()?;
    let coded = coded_features(header, footer, trees)?;
    let mut names: Vec<Option<Vec<String>>> = vec![None; coded.len()];
    if !lists.is_empty() {
        draft.notation.arrays_hold_codes = true;
        draft.work_limit.spend(lists.len() * coded.len() / 16)?;
        let features: Vec<_> = coded.iter().map(|coded| coded.feature).collect();
        let columns = data.map_or(Ok(Vec::new()), |data| data.find_columns(draft, &features))?;
        let texts: Vec<_> = (0..coded.len()).map(|place| columns.get(place)?.as_ref().map(present_texts)).collect();
        for (place, list) in takers(&lists, &coded, &texts).ok_or_else(unmatched)?.into_iter().zip(lists) {
            names[place] = Some(list);
        }
    }
    for (coded, names) in coded.into_iter().zip(names) {
        match names {
            Some(names) => draft.set_categories(coded.feature, names)?,
            None if coded.is_categorical => draft.set_codes(coded.feature, coded.codes)?,
            None => {}
        }
    }
    Ok(())
}

fn setting<'a>(footer: &'a str, start: &str) -> Option<&'a str> {
    footer.lines().find_map(|line| line.strip_prefix(start))
}

fn unmatched() -> Error {
    let help = "give the training table with `--data`; or train on each column's `.cat.codes`";
    refusal("the names of the categories, since the file does not say which columns they belong to", help)
}

fn coded_features(header: &Section, footer: &str, trees: &[TreeArrays]) -> Result<Vec<Coded>> {
    let declared = setting(footer, "[categorical_feature: ").unwrap_or_default().split([',', ']']);
    let mut declared: Vec<usize> = declared.filter_map(|word| word.parse().ok()).collect();
    declared.sort_unstable();
    let mut with_fractions: Vec<_> = trees.iter().flat_map(TreeArrays::features_with_fractions).collect();
    with_fractions.sort_unstable();

    // A numeric feature has its range in brackets, a categorical one its codes, and one that is never used `none`.
    let mut coded = Vec::new();
    for (feature, info) in header.words("feature_infos").enumerate() {
        if info == "none" {
            coded.push(Coded {
                feature,
                is_categorical: declared.binary_search(&feature).is_ok(),
                first_code: 0,
                codes: Vec::new(),
            });
        } else if let Some(range) = info.strip_prefix('[') {
            let ends: Option<Vec<u32>> = range.trim_end_matches(']').split(':').map(|end| end.parse().ok()).collect();
            if let Some(&[least, largest]) = ends.as_deref()
                && with_fractions.binary_search(&feature).is_err()
            {
                coded.push(Coded {
                    feature,
                    is_categorical: false,
                    first_code: least as usize,
                    codes: vec![largest as usize],
                });
            }
        } else {
            let codes: Result<Vec<i32>, _> = info.split(':').map(str::parse).collect();
            let codes = codes.map_err(|_| damaged("`feature_infos` has a code that is no number"))?;
            let mut codes: Vec<_> = codes.into_iter().filter_map(|code| usize::try_from(code).ok()).collect();
            codes.sort_unstable();
            codes.dedup();
            coded.push(Coded { feature, is_categorical: true, first_code: 0, codes });
        }
    }
    Ok(coded)
}

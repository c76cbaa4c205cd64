//! Which features are categorical, and the names that pandas gave their categories.

use super::section::Section;
use crate::error::Result;
use crate::import::allowance::damaged;
use crate::import::document::{Document, Part};
use crate::import::draft::{Draft, refusal};

/// `footer` is the text after the trees.
pub(super) fn declare(draft: &mut Draft, header: &Section, footer: &str) -> Result<()> {
    let after = |start: &str| footer.lines().find_map(|line| line.strip_prefix(start));
    let lists = Document::from_json(after("pandas_categorical:").unwrap_or("null").as_bytes(), draft.allowance)?;
    let lists: Vec<_> = lists.root().items().unwrap_or_default().into_iter().map(Part::names).collect::<Result<_>>()?;

    // A numeric feature has its range in brackets, a categorical one its codes, and one that is never used `none`.
    let infos: Vec<_> = header.words("feature_infos").collect();
    let declared = after("[categorical_feature: ").unwrap_or_default().split([',', ']']);
    let mut features: Vec<usize> =
        declared.filter_map(|word| word.parse().ok()).filter(|&at| infos.get(at) == Some(&"none")).collect();
    features.extend((0..infos.len()).filter(|&feature| !infos[feature].starts_with('[') && infos[feature] != "none"));
    features.sort_unstable();
    features.dedup();
    let unmatched = || {
        let help = "train with unordered pandas categories and no other categorical columns, or on their codes";
        refusal("the names of the categories, since the file does not say which columns they belong to", help)
    };
    if !lists.is_empty() && lists.len() != features.len() {
        return Err(unmatched());
    }
    let mut lists = lists.into_iter();
    for feature in features {
        let codes = infos[feature].split(':').filter(|&code| code != "none").map(str::parse::<i32>);
        let largest = codes
            .collect::<Result<Vec<_>, _>>()
            .map_err(|_| damaged("`feature_infos` has a code that is no number"))?
            .into_iter()
            .max();
        let count = largest.and_then(|largest| usize::try_from(largest).ok()).map_or(0, |largest| largest + 1);
        match lists.next() {
            Some(names) if names.len() < count => return Err(unmatched()),
            Some(names) => draft.set_categories(feature, names)?,
            None => draft.set_codes(feature, count)?,
        }
    }
    Ok(())
}

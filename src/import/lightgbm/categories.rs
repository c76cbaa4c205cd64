//! Which features are categorical, and the names that pandas gave their categories.
//!
//! The file lists the names of every pandas column of categories, in order, but not which columns those are. Mostly
//! they are the categorical features. But an ordered column is a numeric feature, and a categorical feature may have
//! been a column of plain integers.

use super::section::Section;
use super::tree::TreeArrays;
use crate::data::boolean_number;
use crate::error::{Error, Result};
use crate::import::document::{Document, Part};
use crate::import::draft::{Draft, refusal};
use crate::import::faults::damaged;

/// A few rare categories may well be absent from the training rows.
const UNUSED_BY_CHANCE: usize = 2;

/// A feature whose values may be the codes of a pandas column.
struct Coded {
    feature: usize,
    is_categorical: bool,
    /// The smallest code in the training rows, where the file tells it.
    first_code: usize,
    /// One more than the largest code in the training rows.
    code_count: usize,
}

/// `footer` is the text after the trees.
pub(super) fn declare(draft: &mut Draft, header: &Section, footer: &str, trees: &[TreeArrays]) -> Result<()> {
    let lists =
        Document::from_json(setting(footer, "pandas_categorical:").unwrap_or("null").as_bytes(), draft.work_limit)?;
    let lists: Vec<_> = lists.root().items().unwrap_or_default().into_iter().map(Part::names).collect::<Result<_>>()?;
    let coded = coded_features(header, footer, trees)?;
    let categorical: Vec<_> = coded.iter().filter(|feature| feature.is_categorical).collect();
    if lists.is_empty() {
        for coded in categorical {
            draft.set_codes(coded.feature, coded.code_count)?;
        }
        return Ok(());
    }

    let unused: Option<usize> = lists.iter().zip(&categorical).map(|(names, coded)| unused_names(names, coded)).sum();
    if lists.len() != categorical.len() {
        return Err(unmatched());
    }
    let unused = unused.ok_or_else(unmatched)?;
    draft.work_limit.spend(lists.len() * coded.len() / 16)?;
    // Text in a numeric feature is refused when predicting, but numbers would give wrong answers. So only they must
    // be beyond doubt.
    let any_list_moved = fewest_unused_otherwise(&lists, &coded, |_| true);
    let numbers_moved = fewest_unused_otherwise(&lists, &coded, pass_for_other_codes);
    if any_list_moved.is_some_and(|other| other + UNUSED_BY_CHANCE < unused)
        || numbers_moved.is_some_and(|other| other <= unused)
    {
        return Err(unmatched());
    }
    for (coded, names) in categorical.iter().zip(lists) {
        draft.set_categories(coded.feature, names)?;
    }
    Ok(())
}

fn setting<'a>(footer: &'a str, start: &str) -> Option<&'a str> {
    footer.lines().find_map(|line| line.strip_prefix(start))
}

fn unmatched() -> Error {
    let help = "leave pandas categories unordered and `categorical_feature` unset, and name them with text; or \
                train on each column's `.cat.codes`";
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
                code_count: 0,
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
                    code_count: largest as usize + 1,
                });
            }
        } else {
            let codes: Result<Vec<i32>, _> = info.split(':').map(str::parse).collect();
            let codes = codes.map_err(|_| damaged("`feature_infos` has a code that is no number"))?;
            let largest = codes.into_iter().filter_map(|code| usize::try_from(code).ok()).max();
            coded.push(Coded {
                feature,
                is_categorical: true,
                first_code: 0,
                code_count: largest.map_or(0, |code| code + 1),
            });
        }
    }
    Ok(coded)
}

/// How many names at the two ends the feature would never have had, or `None` if they are too few for its codes.
fn unused_names(names: &[String], coded: &Coded) -> Option<usize> {
    Some(names.len().checked_sub(coded.code_count)? + coded.first_code)
}

/// Whether the names are numbers, and not simply their own codes.
fn pass_for_other_codes(names: &[String]) -> bool {
    let numbers: Option<Vec<f64>> = names.iter().map(|name| name.parse().ok().or(boolean_number(name))).collect();
    numbers.is_some_and(|numbers| numbers.into_iter().zip(0..).any(|(number, code)| number != f64::from(code)))
}

/// Of the ways to hand the lists out in order that give some list to a numeric feature: the fewest unused names.
fn fewest_unused_otherwise(
    lists: &[Vec<String>],
    coded: &[Coded],
    suits_numbers: fn(&[String]) -> bool,
) -> Option<usize> {
    // By the number of lists handed out so far: with only categorical features, and with some numeric one.
    let mut usual: Vec<Option<usize>> = vec![None; lists.len() + 1];
    let mut otherwise = usual.clone();
    usual[0] = Some(0);
    let may_be_numeric: Vec<_> = lists.iter().map(|names| suits_numbers(names)).collect();
    let least = |a: Option<usize>, b: Option<usize>| a.into_iter().chain(b).min();
    for feature in coded {
        for (given, names) in lists.iter().enumerate().rev() {
            let Some(unused) = unused_names(names, feature) else { continue };
            let after = |before: Option<usize>| before.map(|total| total + unused);
            if feature.is_categorical {
                usual[given + 1] = least(usual[given + 1], after(usual[given]));
                otherwise[given + 1] = least(otherwise[given + 1], after(otherwise[given]));
            } else if may_be_numeric[given] {
                otherwise[given + 1] = least(otherwise[given + 1], after(least(usual[given], otherwise[given])));
            }
        }
    }
    otherwise[lists.len()]
}

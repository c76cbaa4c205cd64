//! Each statistic of categories as a lookup. All of its arithmetic is done here, once per key.

use super::Numbering;
use super::categories::Categories;
use super::keys::{key_of_categories, with_outcomes};
use super::saved::{EMPTY_KEY, OneHot, Statistic};
use crate::data::limits;
use crate::error::Result;
use crate::import::draft::Draft;
use crate::model::{Combination, Lookup, LookupCondition, Test, radix};

/// Gives the number by which splits know each statistic.
pub(super) fn add(
    draft: &mut Draft,
    statistics: &[Statistic],
    numbering: &Numbering,
    categories: &Categories,
) -> Result<Vec<usize>> {
    limits::LOOKUPS.check(statistics.len())?;
    let seen_with = |statistic: &Statistic| &categories.seen[&statistic.projection.categoricals];
    limits::LOOKUP_VALUES
        .check(statistics.iter().map(|it| (seen_with(it).len() + 1) << it.projection.test_count()).sum())?;
    let mut numbers = vec![0; statistics.len()];
    for (indices, together) in &categories.seen {
        let combination = draft.lookups.combinations.len();
        draft.lookups.combinations.push(combination_of(draft, numbering, indices, together)?);
        let key_of = |places: &Vec<u32>| {
            key_of_categories(
                indices.iter().zip(places).map(|(index, &place)| categories.hashes[index][place as usize]),
            )
        };
        let keys: Vec<_> = together.iter().map(key_of).collect();
        for (statistic, number) in statistics.iter().zip(&mut numbers) {
            if statistic.projection.categoricals == *indices {
                *number = draft.width() + draft.lookups.tables.len();
                draft.lookups.tables.push(lookup_of(statistic, combination, &keys, numbering, categories)?);
            }
        }
    }
    Ok(numbers)
}

fn combination_of(
    draft: &Draft,
    numbering: &Numbering,
    indices: &[usize],
    together: &[Vec<u32>],
) -> Result<Combination> {
    let features: Vec<_> = indices.iter().map(|&index| numbering.categorical(index)).collect::<Result<_>>()?;
    let radices: Vec<_> = features.iter().map(|&feature| draft.feature(feature).map(radix)).collect::<Result<_>>()?;
    limits::COMBINATIONS.check(radices.iter().fold(1, |count: usize, &radix| count.saturating_mul(radix as usize)))?;
    let key =
        |places: &Vec<u32>| places.iter().zip(&radices).fold(0, |key, (&place, radix)| key * radix + u64::from(place));
    Ok(Combination { features, seen: together.iter().map(key).collect() })
}

/// The categories of a one-hot test's feature that pass it. There is one, or none if the rows to predict lack it.
pub(super) fn passing_categories(categories: &Categories, test: OneHot) -> Vec<usize> {
    let hashes = &categories.hashes[&test.feature];
    (0..hashes.len()).filter(|&category| hashes[category] == test.hash).collect()
}

/// `keys` are CatBoost's, one per seen key of the combination.
fn lookup_of(
    statistic: &Statistic,
    combination: usize,
    keys: &[u64],
    numbering: &Numbering,
    categories: &Categories,
) -> Result<Lookup> {
    let projection = &statistic.projection;
    let mut conditions = Vec::new();
    // For each place in a run of the lookup's values, the outcomes of CatBoost's tests so far.
    let mut outcomes = vec![0];
    for border in &projection.borders {
        let (feature, nan_is_above) = numbering.number(border.feature)?;
        let test = Test::AtMost(f32::from_bits(border.bits).into());
        conditions.push(LookupCondition { feature, test, default_branch: nan_is_above.into() });
        outcomes = outcomes.into_iter().flat_map(|earlier| [2 * earlier, 2 * earlier + 1]).collect();
    }
    for &one_hot in &projection.one_hots {
        let passing: Vec<_> = passing_categories(categories, one_hot).into_iter().map(|it| it as u32).collect();
        if passing.is_empty() {
            outcomes = outcomes.into_iter().map(|earlier| 2 * earlier).collect();
            continue;
        }
        let feature = numbering.categorical(one_hot.feature)?;
        conditions.push(LookupCondition { feature, test: Test::OneOf(passing), default_branch: 1 });
        // Here the first branch is CatBoost's yes.
        outcomes = outcomes.into_iter().flat_map(|earlier| [2 * earlier + 1, 2 * earlier]).collect();
    }

    let mut values = Vec::with_capacity((keys.len() + 1) * outcomes.len());
    for &key in keys {
        let bin = |&outcomes: &usize| statistic.bin(with_outcomes(key, outcomes, projection.test_count())) as u8;
        values.extend(outcomes.iter().map(bin));
    }
    values.extend(std::iter::repeat_n(statistic.bin(EMPTY_KEY) as u8, outcomes.len()));
    Ok(Lookup { combination, conditions, values })
}

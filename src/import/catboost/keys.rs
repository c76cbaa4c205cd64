//! CatBoost's hashes: of a category, and of a projection's categories and outcomes together, which is its key.

use rustc_hash::FxHashMap;

const MULTIPLIER: u64 = 0x4906_ba49_4954_cb65;
/// A search holds two lists of at most this many keys.
const MOST_KEYS_PER_SIDE: usize = 8_000_000;

/// The low bits of CityHash64, in its version 1.0.2.
pub(super) fn hash_of(category: &str) -> i32 {
    naive_cityhash::cityhash64(category.as_bytes()) as i32
}

fn extended(key: u64, element: u64) -> u64 {
    MULTIPLIER.wrapping_mul(key.wrapping_add(MULTIPLIER.wrapping_mul(element)))
}

pub(super) fn key_of_categories(hashes: impl IntoIterator<Item = i32>) -> u64 {
    hashes.into_iter().fold(0, |key, hash| extended(key, i64::from(hash) as u64))
}

/// Goes on from the key of some categories to the outcomes of `count` tests. The first test has the highest bit.
pub(super) fn with_outcomes(key: u64, outcomes: usize, count: usize) -> u64 {
    (0..count).rev().fold(key, |key, bit| extended(key, (outcomes >> bit & 1) as u64))
}

/// The key of the categories that would give `key` with these outcomes.
pub(super) fn without_outcomes(key: u64, outcomes: usize, count: usize) -> u64 {
    // The odd numbers form a group of 2^63 under multiplication, so this power is the inverse.
    let inverse = (0..63).fold(1u64, |power, _| power.wrapping_mul(power).wrapping_mul(MULTIPLIER));
    key.wrapping_sub(with_outcomes(0, outcomes, count)).wrapping_mul(inverse.wrapping_pow(count as u32))
}

/// The ways to take one hash from each column that give one of `keys`, each as the hashes' places.
/// `None` if the search would be too large.
///
/// A key is a sum with one term per column. So the sums of some columns can be matched against what the keys leave
/// after the terms of the others, which takes about the square root of the work of trying every way.
pub(super) fn search(keys: Vec<u64>, columns: &[&[i32]]) -> Option<Vec<Vec<u32>>> {
    let mut largest_first: Vec<_> = (0..columns.len()).collect();
    largest_first.sort_by_key(|&column| std::cmp::Reverse(columns[column].len()));
    // Each side has its sums, and the columns that went into them.
    let mut sides = [(vec![0u64], Vec::new()), (keys, Vec::new())];
    for column in largest_first {
        let side = usize::from(sides[1].0.len() < sides[0].0.len());
        let (sums, taken) = &mut sides[side];
        if sums.len().saturating_mul(columns[column].len()) > MOST_KEYS_PER_SIDE {
            return None;
        }
        let weight = MULTIPLIER.wrapping_pow((columns.len() - column + 1) as u32);
        let weight = if side == 0 { weight } else { weight.wrapping_neg() };
        let terms = || columns[column].iter().map(|&hash| weight.wrapping_mul(i64::from(hash) as u64));
        *sums = sums.iter().flat_map(|&sum| terms().map(move |term| sum.wrapping_add(term))).collect();
        taken.push(column);
    }

    let places_of_sums: FxHashMap<u64, usize> = sides[0].0.iter().copied().zip(0..).collect();
    let mut found = Vec::new();
    for (second, sum) in sides[1].0.iter().enumerate() {
        let Some(&first) = places_of_sums.get(sum) else { continue };
        let mut places = vec![0; columns.len()];
        for ((_, taken), mut number) in sides.iter().zip([first, second]) {
            for &column in taken.iter().rev() {
                places[column] = (number % columns[column].len()) as u32;
                number /= columns[column].len();
            }
        }
        found.push(places);
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_are_catboosts_at_every_length() {
        let short = ["", "a", "red", "blé", "123456789"].map(hash_of);
        assert_eq!(short, [797982799, -805065478, -1242798403, -1445445163, 1389760245]);
        let long = [17, 33, 65, 129].map(|length| hash_of(&"a".repeat(length)));
        assert_eq!(long, [-1853485959, 1385852542, 82943514, 1879659387]);
    }

    #[test]
    fn a_search_finds_the_categories_behind_keys() {
        let hashes: Vec<_> = (0..300).map(|number| hash_of(&number.to_string())).collect();
        let columns = [&hashes[..40], &hashes[..], &hashes[..7], &hashes[..200]];
        let wanted = [vec![3, 299, 0, 17], vec![39, 0, 6, 199]];
        let key = |places: &Vec<u32>| key_of_categories(places.iter().map(|&place| hashes[place as usize]));
        let keys = wanted.iter().map(|places| without_outcomes(with_outcomes(key(places), 0b101, 3), 0b101, 3));
        let mut found = search(keys.collect(), &columns).unwrap();
        found.sort();
        assert_eq!(found, wanted);
    }
}

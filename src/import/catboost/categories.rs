//! Finding the categories behind CatBoost's hashes, and which of them training saw together.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Numbering;
use super::keys::{hash_of, key_of_categories, search, with_outcomes, without_outcomes};
use super::saved::{OneHot, Saved, Statistic};
use crate::data::{SpeltColumn, Unlisted, boolean_number, sorted_categories};
use crate::error::{Error, Result, listed};
use crate::import::DataFile;
use crate::import::draft::{Draft, name_for_others};

const MOST_CATEGORIES_ALWAYS_NAMED: usize = 255;
const GIVE_THE_TABLE: &str = "give the training table with `--data`, with any missing values filled in as for training";

/// The named categories of the features that a model tests, by the features' indices.
pub(super) struct Categories {
    /// The hash of each of the model's categories, without the last, which stands for all others.
    pub hashes: FxHashMap<usize, Vec<i32>>,
    /// For each list of features that a statistic combines, the categories that were seen together.
    pub seen: BTreeMap<Vec<usize>, Vec<Vec<u32>>>,
}

/// The names that might be one feature's categories.
#[derive(Default)]
struct Candidates {
    names: Vec<String>,
    hashes: Vec<i32>,
    /// Each row's place among them, where they come from a table.
    rows: Vec<u32>,
    is_used: Vec<bool>,
}

/// Gives each categorical feature the categories that the model knows.
pub(super) fn declare(
    draft: &mut Draft,
    saved: &Saved,
    numbering: &Numbering,
    data: Option<&DataFile>,
) -> Result<Categories> {
    let mut by_combination = BTreeMap::<Vec<usize>, Vec<&Statistic>>::new();
    for statistic in &saved.statistics {
        by_combination.entry(statistic.projection.categoricals.clone()).or_default().push(statistic);
    }
    let in_projections = saved.statistics.iter().flat_map(|statistic| &statistic.projection.one_hots);
    let one_hots: FxHashSet<OneHot> = saved.one_hots.iter().chain(in_projections).copied().collect();
    let mut tested: Vec<_> =
        by_combination.keys().flatten().copied().chain(one_hots.iter().map(|it| it.feature)).collect();
    tested.sort_unstable();
    tested.dedup();
    let features: Vec<_> = tested.iter().map(|&index| numbering.categorical(index)).collect::<Result<_>>()?;

    let mut candidates = BTreeMap::new();
    for (&index, column) in tested.iter().zip(named_columns(draft, saved, &features, data)?) {
        let alone = by_combination.get(&[index][..]).map_or(&[][..], Vec::as_slice);
        let is_known = |hash| {
            one_hots.contains(&OneHot { feature: index, hash })
                || alone
                    .iter()
                    .any(|statistic| keys_of(statistic, key_of_categories([hash])).any(|key| has(statistic, key)))
        };
        candidates.insert(index, Candidates::of(column, is_known));
    }
    let needs_all = !data.is_some_and(|data| data.is_to_be_predicted && saved.category_names.is_empty());
    let names_of = |indices: &[usize]| {
        let name = |&index: &usize| Ok(draft.feature(numbering.categorical(index)?)?.name.clone());
        indices.iter().map(name).collect::<Result<Vec<_>>>().map(listed)
    };
    for (&feature, own) in &mut candidates {
        let mut unnamed: FxHashSet<_> = one_hots.iter().filter(|it| it.feature == feature).map(|it| it.hash).collect();
        // Callers expect a name for each category, even for one that the model treats as it treats all others.
        let is_short = !own.rows.is_empty() && own.names.len() <= MOST_CATEGORIES_ALWAYS_NAMED;
        for (hash, is_used) in own.hashes.iter().zip(&mut own.is_used) {
            *is_used = unnamed.remove(hash) || is_short;
        }
        if needs_all && !unnamed.is_empty() {
            return Err(lacking_category(&names_of(&[feature])?));
        }
    }

    // A category that is missing is then reported for its own column.
    let mut combinations: Vec<_> = by_combination.iter().collect();
    combinations.sort_by_key(|(features, _)| features.len());
    let mut seen = BTreeMap::new();
    for (features, statistics) in combinations {
        let columns: Vec<_> = features.iter().map(|feature| &candidates[feature]).collect();
        let mut together = seen_in_rows(&columns, statistics);
        if needs_all {
            complete(&mut together, &columns, statistics, &names_of(features)?)?;
        }
        for places in &together {
            for (feature, &place) in features.iter().zip(places) {
                candidates.get_mut(feature).expect("it is tested").is_used[place as usize] = true;
            }
        }
        seen.insert(features.clone(), together);
    }
    keep_used(draft, saved, numbering, candidates, seen)
}

/// The texts of each of these features: those of the data or, if the file has names, all of those.
fn named_columns(
    draft: &Draft,
    saved: &Saved,
    features: &[usize],
    data: Option<&DataFile>,
) -> Result<Vec<SpeltColumn>> {
    match (features.first(), data.filter(|data| !data.is_to_be_predicted || saved.category_names.is_empty())) {
        (None, _) => Ok(Vec::new()),
        (_, Some(data)) => data.columns(draft, features),
        (Some(&first), None) if saved.category_names.is_empty() => {
            let first = draft.feature(first)?;
            Err(Error::data(format!("CatBoost keeps only hashes of the categories, such as those of {first}"))
                .help("give their names with `--data FILE`: the training table, or rows that hold each category"))
        }
        _ => {
            draft.work_limit.spend(features.len() * saved.category_names.len())?;
            Ok(features
                .iter()
                .map(|_| SpeltColumn { texts: saved.category_names.clone(), ..SpeltColumn::default() })
                .collect())
        }
    }
}

impl Candidates {
    /// A file may spell the integer 3 as `3.0`, and the boolean that CatBoost hashes as `1` as `True`.
    /// The spaces around a cell are part of its category, or of the file's layout.
    fn of(column: SpeltColumn, is_known: impl Fn(i32) -> bool) -> Self {
        let mut candidates = Self::default();
        let mut places = FxHashMap::default();
        let mut place_of_text = Vec::new();
        let spellings = || column.texts.iter().zip(&column.untrimmed);
        let keeps_spaces = spellings().any(|(trimmed, whole)| trimmed != whole && is_known(hash_of(whole)));
        for text in if keeps_spaces { column.untrimmed } else { column.texts } {
            let number = text.parse::<f64>().ok().or(boolean_number(&text)).filter(|number| number.fract() == 0.0);
            let as_integer = number.map(|number| (number as i64).to_string()).filter(|integer| *integer != text);
            let is_meant = |integer: &String| is_known(hash_of(integer)) && !is_known(hash_of(&text));
            let name = as_integer.filter(is_meant).unwrap_or(text);
            let place = *places.entry(name.clone()).or_insert(candidates.names.len());
            if place == candidates.names.len() {
                candidates.hashes.push(hash_of(&name));
                candidates.names.push(name);
            }
            place_of_text.push(place as u32);
        }
        candidates.rows = column.rows.iter().map(|&text| place_of_text[text as usize]).collect();
        candidates.is_used = vec![false; candidates.names.len()];
        candidates
    }
}

/// The keys that some categories have in a statistic, one per outcome of its tests.
fn keys_of(statistic: &Statistic, key: u64) -> impl Iterator<Item = u64> {
    let count = statistic.projection.test_count();
    (0..1 << count).map(move |outcomes| with_outcomes(key, outcomes, count))
}

fn has(statistic: &Statistic, key: u64) -> bool {
    statistic.counts.rows.contains_key(&key)
}

fn key_of_places(columns: &[&Candidates], places: &[u32]) -> u64 {
    key_of_categories(columns.iter().zip(places).map(|(column, &place)| column.hashes[place as usize]))
}

/// The categories that stand together in a row of the table, and that some statistic has counts for.
fn seen_in_rows(columns: &[&Candidates], statistics: &[&Statistic]) -> Vec<Vec<u32>> {
    let mut tried = FxHashSet::default();
    let mut together = Vec::new();
    let mut places = vec![0; columns.len()];
    for row in 0..columns.first().map_or(0, |column| column.rows.len()) {
        for (place, column) in places.iter_mut().zip(columns) {
            *place = column.rows[row];
        }
        let key = key_of_places(columns, &places);
        if tried.insert(places.clone()) && statistics.iter().any(|it| keys_of(it, key).any(|key| has(it, key))) {
            together.push(places.clone());
        }
    }
    together
}

/// Adds the categories behind every other key of the statistics.
fn complete(
    together: &mut Vec<Vec<u32>>,
    columns: &[&Candidates],
    statistics: &[&Statistic],
    names: &str,
) -> Result<()> {
    let mut statistics = statistics.to_vec();
    // The first search then finds nearly all, at the least cost.
    statistics.sort_by_key(|statistic| statistic.projection.test_count());
    let hashes: Vec<_> = columns.iter().map(|column| &column.hashes[..]).collect();
    for statistic in statistics {
        let unexplained = |together: &[Vec<u32>]| {
            let mut keys: FxHashSet<_> = statistic.counts.rows.keys().copied().collect();
            for key in together.iter().flat_map(|places| keys_of(statistic, key_of_places(columns, places))) {
                keys.remove(&key);
            }
            keys
        };
        let keys = unexplained(together);
        if keys.is_empty() {
            continue;
        }
        let count = statistic.projection.test_count();
        let keys = keys.into_iter().flat_map(|key| (0..1 << count).map(move |bits| without_outcomes(key, bits, count)));
        let Some(found) = search(keys.collect(), &hashes) else {
            return Err(Error::data(format!("{names} have too many categories to try in every combination"))
                .help(GIVE_THE_TABLE));
        };
        together.extend(found);
        together.sort_unstable();
        together.dedup();
        if !unexplained(together).is_empty() {
            return Err(lacking_category(names));
        }
    }
    Ok(())
}

fn lacking_category(columns: &str) -> Error {
    Error::data(format!("the model uses a category of {columns} that `--data` lacks")).help(GIVE_THE_TABLE)
}

/// Declares the candidates that the model uses, in their sorted order, and numbers `seen` by that.
fn keep_used(
    draft: &mut Draft,
    saved: &Saved,
    numbering: &Numbering,
    mut candidates: BTreeMap<usize, Candidates>,
    mut seen: BTreeMap<Vec<usize>, Vec<Vec<u32>>>,
) -> Result<Categories> {
    let mut hashes = FxHashMap::default();
    let mut new_places = FxHashMap::default();
    for index in saved.categoricals.iter().map(|feature| feature.index) {
        let own = candidates.remove(&index).unwrap_or_default();
        let used: Vec<_> = (0..own.names.len()).filter(|&place| own.is_used[place]).collect();
        let (mut names, sorted) = sorted_categories(&used.iter().map(|&place| &own.names[place]).collect::<Vec<_>>());
        let mut renumbered = vec![0; own.names.len()];
        for (&place, &new) in used.iter().zip(&sorted) {
            renumbered[place] = new as u32;
        }
        new_places.insert(index, renumbered);
        hashes.insert(index, names.iter().map(|name| hash_of(name)).collect());
        names.push(name_for_others(&names));
        let feature = numbering.categorical(index)?;
        draft.set_categories(feature, names)?;
        draft.inputs[feature].unlisted = Unlisted::OtherName;
    }
    for (features, together) in &mut seen {
        for places in together.iter_mut() {
            for (feature, place) in features.iter().zip(places) {
                *place = new_places[feature][*place as usize];
            }
        }
        together.sort_unstable();
    }
    Ok(Categories { hashes, seen })
}

//! Categorical features: their names, where the file has them, and what each split lists.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::error::{Result, quoted};
use crate::import::data_file::{DataFile, pandas_categories};
use crate::import::document::Part;
use crate::import::draft::{Draft, refusal};
use crate::import::faults::{as_index, at, run};

/// The codes that each categorical split lists, by its node.
pub(super) fn listed(tree: Part) -> Result<FxHashMap<usize, Vec<usize>>> {
    let indices = |name| tree.or_default(name, Part::indices);
    let codes = indices("categories")?;
    let starts = indices("categories_segments")?;
    let sizes = indices("categories_sizes")?;
    let of_node = |(place, node)| {
        let codes = run(&codes, at(&starts, place)?, at(&sizes, place)?)?;
        tree.work_limit().spend(codes.len()).map(|()| (node, codes.to_vec()))
    };
    indices("categories_nodes")?.into_iter().enumerate().map(of_node).collect()
}

/// With `cuts_names`, the version that saved it counted the characters of names but cut their bytes.
pub(super) fn declare(
    draft: &mut Draft,
    [learner, model]: [Part; 2],
    trees: &[Part],
    cuts_names: bool,
    data: Option<&DataFile>,
) -> Result<()> {
    let kinds = learner.or_default("feature_types", Part::names)?;
    let categorical = (0..kinds.len()).filter(|&feature| kinds[feature] == "c");
    let mut known_codes: BTreeMap<_, _> = categorical.map(|feature| (feature, BTreeSet::new())).collect();
    for &tree in trees {
        let features = tree.get("split_indices")?.numbers()?;
        for (node, codes) in listed(tree)? {
            known_codes.entry(as_index(at(&features, node)?)?).or_default().extend(codes);
        }
    }
    let encodings = model.or_default("cats", |categories| categories.get("enc")?.items())?;
    // Only a data frame has categories with names, and its columns have names too.
    let data = data.filter(|_| !draft.notation.features_are_unnamed);
    let mut unnamed = Vec::new();
    for (&feature, codes) in &known_codes {
        let column = quoted(&draft.feature(feature)?.name);
        let names = encodings.get(feature).map_or(Ok(Some(Vec::new())), |&encoding| names(encoding))?;
        match names.filter(|names| !cuts_names || names.iter().all(|name| name.is_ascii())) {
            Some(names) if !names.is_empty() => draft.set_categories(feature, names)?,
            _ if data.is_some() => unnamed.push(feature),
            Some(_) => draft.set_codes(feature, codes.iter().copied().collect())?,
            None => {
                let part = format!("the categories of {column}, whose names XGBoost cut short");
                return Err(refusal(part, "give the training table with `--data`, or train with a newer XGBoost"));
            }
        }
    }
    if !draft.notation.features_are_unnamed && known_codes.keys().any(|&feature| draft.is_of_codes(feature)) {
        let caution = "the file has only the codes of the categories, which count from 0 and are not their values; for \
                       their names, give the training table with `--data`";
        draft.cautions.push(caution.to_owned());
    }
    draft.notation.arrays_hold_codes = known_codes.keys().any(|&feature| !draft.is_of_codes(feature));
    let Some(data) = data.filter(|_| !unnamed.is_empty()) else { return Ok(()) };
    for (column, feature) in data.columns(draft, &unnamed)?.iter().zip(unnamed) {
        let code_count = known_codes[&feature].last().map_or(0, |last| last + 1);
        draft.set_categories(feature, pandas_categories(column, code_count)?)?;
    }
    let remark =
        "The categories have their names from `--data`, in the sorted order that pandas gives them by default.";
    draft.remarks.push(remark.to_owned());
    Ok(())
}

/// `None` where the names are not whole.
fn names(encoding: Part) -> Result<Option<Vec<String>>> {
    let Some(offsets) = encoding.find("offsets")? else { return encoding.get("values")?.names().map(Some) };
    let bytes: Vec<_> = encoding.get("values")?.numbers()?.into_iter().map(|byte| byte as i64 as u8).collect();
    let name = |ends: &[usize]| String::from_utf8(bytes.get(ends[0]..ends[1])?.to_vec()).ok();
    Ok(offsets.indices()?.windows(2).map(name).collect())
}

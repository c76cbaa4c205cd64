//! Categorical features: their names, where the file has them, and what each split lists.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::error::{Result, quoted};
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
pub(super) fn declare(draft: &mut Draft, learner: Part, model: Part, trees: &[Part], cuts_names: bool) -> Result<()> {
    let kinds = learner.or_default("feature_types", Part::names)?;
    let mut counts: BTreeMap<_, _> =
        (0..kinds.len()).filter(|&feature| kinds[feature] == "c").map(|feature| (feature, 0)).collect();
    for &tree in trees {
        let features = tree.get("split_indices")?.numbers()?;
        for (node, codes) in listed(tree)? {
            let count = counts.entry(as_index(at(&features, node)?)?).or_default();
            *count = codes.into_iter().fold(*count, |count, code| count.max(code + 1));
        }
    }
    let encodings = model.or_default("cats", |categories| categories.get("enc")?.items())?;
    for (feature, count) in counts {
        let names = encodings.get(feature).map_or(Ok(Some(Vec::new())), |&encoding| names(encoding))?;
        let Some(names) = names.filter(|names| !cuts_names || names.iter().all(|name| name.is_ascii())) else {
            let part =
                format!("the categories of {}, whose names XGBoost cut short", quoted(&draft.feature(feature)?.name));
            return Err(refusal(part, "train with a newer XGBoost, or give the categories ASCII names"));
        };
        if names.is_empty() { draft.set_codes(feature, count)? } else { draft.set_categories(feature, names)? }
    }
    Ok(())
}

/// `None` where the names are not whole.
fn names(encoding: Part) -> Result<Option<Vec<String>>> {
    let Some(offsets) = encoding.find("offsets")? else { return encoding.get("values")?.names().map(Some) };
    let bytes: Vec<_> = encoding.get("values")?.numbers()?.into_iter().map(|byte| byte as i64 as u8).collect();
    let name = |ends: &[usize]| String::from_utf8(bytes.get(ends[0]..ends[1])?.to_vec()).ok();
    Ok(offsets.indices()?.windows(2).map(name).collect())
}

//! The `.cbm` file: one FlatBuffer with the trees, and then one per table of counts.
//!
//! The constants are the numbers of fields in CatBoost's `model.fbs`, `features.fbs` and `ctr_data.fbs`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::flatbuffer::Table;
use super::saved::{
    Border, CountTable, EMPTY_KEY, Feature, OneHot, Projection, Saved, SavedNode, SavedTree, Statistic, StatisticKind,
};
use super::{MOST_DEPTH, text_features};
use crate::error::{Result, quoted};
use crate::import::document::Bytes;
use crate::import::draft::refusal;
use crate::import::faults::{as_index, at, damaged, run, unfamiliar};
use crate::import::work_limit::WorkLimit;

pub(in crate::import) const MAGIC: &[u8] = b"CBM1";
const VERSION: &[u8] = b"FlabuffersModel_v1";
const TABLES_OF_COUNTS: &[u8] = b"static_provider_v1";

mod core {
    pub const VERSION: usize = 0;
    pub const TREES: usize = 1;
    pub const INFO: usize = 2;
    pub const PARTS: usize = 3;
}

mod info_entry {
    pub const KEY: usize = 0;
    pub const VALUE: usize = 1;
}

mod trees {
    pub const DIMENSIONS: usize = 0;
    pub const SPLITS: usize = 1;
    pub const SIZES: usize = 2;
    pub const STARTS: usize = 3;
    pub const CATEGORICALS: usize = 4;
    pub const NUMBERS: usize = 5;
    pub const ONE_HOTS: usize = 6;
    pub const STATISTICS: usize = 7;
    pub const LEAF_VALUES: usize = 8;
    pub const LEAF_WEIGHTS: usize = 9;
    pub const STEPS: usize = 10;
    pub const LEAF_OF_NODE: usize = 11;
    pub const TEXTS: usize = 12;
    pub const ESTIMATED: usize = 13;
    pub const SCALE: usize = 14;
    pub const BIAS: usize = 15;
    pub const BIASES: usize = 16;
    pub const EMBEDDINGS: usize = 18;
}

mod number {
    pub const HAS_NANS: usize = 0;
    pub const INDEX: usize = 1;
    pub const COLUMN: usize = 2;
    pub const BORDERS: usize = 3;
    pub const NAME: usize = 4;
    pub const NAN_TREATMENT: usize = 5;
    pub const NAN_IS_ABOVE: u8 = 2;
}

mod categorical {
    pub const INDEX: usize = 0;
    pub const COLUMN: usize = 1;
    pub const NAME: usize = 2;
}

mod one_hot {
    pub const INDEX: usize = 0;
    pub const HASHES: usize = 1;
}

mod statistic {
    pub const FORMULA: usize = 0;
    pub const BORDERS: usize = 1;
}

mod formula {
    pub const BASE: usize = 0;
    pub const TARGET_BORDER: usize = 1;
    pub const PRIOR_NUMERATOR: usize = 2;
    pub const PRIOR_DENOMINATOR: usize = 3;
    pub const SHIFT: usize = 4;
    pub const SCALE: usize = 5;
}

mod base {
    pub const PROJECTION: usize = 0;
    pub const KIND: usize = 1;
    pub const TARGET_CLASSIFIER: usize = 2;
}

mod projection {
    pub const CATEGORICALS: usize = 0;
    pub const BORDERS: usize = 1;
    pub const ONE_HOTS: usize = 2;
}

mod counts {
    pub const BASE: usize = 0;
    pub const SLOTS: usize = 1;
    pub const ROWS: usize = 2;
    pub const DENOMINATOR: usize = 3;
    pub const CLASSES: usize = 4;
}

/// What tells a table of counts from the others: its projection, its type's number and its target classifier.
type Base = (Projection, u8, i32);

/// The model, and its settings as the JSON format has them in `model_info`.
pub(super) fn read(file: &[u8], work_limit: &WorkLimit) -> Result<(Saved, String)> {
    let mut rest = Bytes(file.strip_prefix(MAGIC).ok_or_else(|| damaged("it does not start as a `.cbm` file does"))?);
    let core = next_buffer(&mut rest, work_limit)?;
    if core.bytes(core::VERSION)? != VERSION {
        return Err(refusal(format!("CatBoost's format {}", quoted(&core.text(core::VERSION)?)), "update treegen"));
    }
    let model = required(core, core::TREES)?;
    for field in [trees::TEXTS, trees::ESTIMATED, trees::EMBEDDINGS] {
        if !model.tables(field)?.is_empty() {
            return Err(text_features());
        }
    }
    let mut tables = FxHashMap::default();
    for part in core.strings(core::PARTS)? {
        if part != TABLES_OF_COUNTS {
            return Err(refusal(format!("the part {}", quoted(&String::from_utf8_lossy(part))), "update treegen"));
        }
        for _ in 0..size(&mut rest)? {
            let table = next_buffer(&mut rest, work_limit)?;
            let base = read_base(required(table, counts::BASE)?)?;
            let counts = read_counts(table, kind_of(&base)?)?;
            tables.insert(base, Rc::new(counts));
        }
    }

    let mut saved = Saved { scale: model.scalar(trees::SCALE, f64::from_le_bytes, 1.0)?, ..Saved::default() };
    read_features(model, &mut saved)?;
    for statistic in model.tables(trees::STATISTICS)? {
        saved.statistics.push(read_statistic(statistic, &tables)?);
    }
    let dimensions = index(model, trees::DIMENSIONS, 0)?;
    crate::data::limits::CLASSES.check(dimensions)?;
    saved.bias = model.items(trees::BIASES, f64::from_le_bytes)?;
    if saved.bias.is_empty() {
        saved.bias = vec![model.scalar(trees::BIAS, f64::from_le_bytes, 0.0)?; dimensions];
    }
    saved.trees = read_trees(model, dimensions.max(1), work_limit)?;
    Ok((saved, model_info(core)?))
}

fn size(rest: &mut Bytes) -> Result<usize> {
    Ok(match u32::from_le_bytes(rest.array()?) {
        u32::MAX => u64::from_le_bytes(rest.array()?) as usize,
        size => size as usize,
    })
}

fn next_buffer<'a>(rest: &mut Bytes<'a>, work_limit: &'a WorkLimit) -> Result<Table<'a>> {
    let size = size(rest)?;
    Table::root(rest.take(size)?, work_limit)
}

fn required(table: Table<'_>, field: usize) -> Result<Table<'_>> {
    table.table(field)?.ok_or_else(|| damaged("it lacks a part that every model has"))
}

fn index(table: Table, field: usize, default: i32) -> Result<usize> {
    as_index(table.scalar(field, i32::from_le_bytes, default)?.into())
}

fn indices(table: Table, field: usize) -> Result<Vec<usize>> {
    table.items(field, |bytes| u32::from_le_bytes(bytes) as usize)
}

/// A struct of a feature's index and four more bytes.
fn feature_and_rest([a, b, c, d, rest @ ..]: [u8; 8]) -> (usize, [u8; 4]) {
    (u32::from_le_bytes([a, b, c, d]) as usize, rest)
}

fn model_info(core: Table) -> Result<String> {
    let mut entries = Vec::new();
    for entry in core.tables(core::INFO)? {
        let key = entry.text(info_entry::KEY)?;
        let value = entry.text(info_entry::VALUE)?;
        match key.as_str() {
            "params" | "class_params" | "multiclass_params" => entries.push(format!("\"{key}\": {value}")),
            "loss_function" | "binclass_probability_threshold" => {
                entries.push(format!("\"{key}\": {}", serde_json::Value::from(value)));
            }
            _ => {}
        }
    }
    Ok(format!("{{{}}}", entries.join(", ")))
}

fn read_features(model: Table, saved: &mut Saved) -> Result<()> {
    for feature in model.tables(trees::NUMBERS)? {
        let own_index = index(feature, number::INDEX, -1)?;
        let byte = |field| feature.scalar(field, u8::from_le_bytes, 0);
        saved.numbers.push(Feature {
            index: own_index,
            column: index(feature, number::COLUMN, -1)?,
            name: feature.text(number::NAME)?,
            nan_is_above: byte(number::HAS_NANS)? != 0 && byte(number::NAN_TREATMENT)? == number::NAN_IS_ABOVE,
        });
        let borders = feature.items(number::BORDERS, f32::from_le_bytes)?;
        saved.borders.extend(borders.into_iter().map(|border| Border::new(own_index, border)));
    }
    for feature in model.tables(trees::CATEGORICALS)? {
        saved.categoricals.push(Feature {
            index: index(feature, categorical::INDEX, -1)?,
            column: index(feature, categorical::COLUMN, -1)?,
            name: feature.text(categorical::NAME)?,
            nan_is_above: false,
        });
    }
    for tested in model.tables(trees::ONE_HOTS)? {
        let feature = index(tested, one_hot::INDEX, -1)?;
        let hashes = tested.items(one_hot::HASHES, i32::from_le_bytes)?;
        saved.one_hots.extend(hashes.into_iter().map(|hash| OneHot { feature, hash }));
    }
    Ok(())
}

fn read_base(base: Table) -> Result<Base> {
    let parts = required(base, base::PROJECTION)?;
    let border = |(feature, bytes)| Border { feature, bits: u32::from_le_bytes(bytes) };
    let one_hot = |(feature, bytes)| OneHot { feature, hash: i32::from_le_bytes(bytes) };
    let projection = Projection {
        categoricals: indices(parts, projection::CATEGORICALS)?,
        borders: parts.items(projection::BORDERS, feature_and_rest)?.into_iter().map(border).collect(),
        one_hots: parts.items(projection::ONE_HOTS, feature_and_rest)?.into_iter().map(one_hot).collect(),
    };
    let kind = base.scalar(base::KIND, u8::from_le_bytes, 0)?;
    Ok((projection, kind, base.scalar(base::TARGET_CLASSIFIER, i32::from_le_bytes, 0)?))
}

fn kind_of(base: &Base) -> Result<StatisticKind> {
    StatisticKind::named(StatisticKind::NAMES.get(usize::from(base.1)).unwrap_or(&"?"))
}

fn read_counts(table: Table, kind: StatisticKind) -> Result<CountTable> {
    let width = match kind {
        StatisticKind::ShareAbove | StatisticKind::ShareOf => index(table, counts::CLASSES, 0)?,
        StatisticKind::Mean => 2,
        StatisticKind::Frequency => 1,
    };
    let count = |(place, &bytes): (usize, &[u8; 4])| match kind {
        StatisticKind::Mean if place % 2 == 0 => f64::from(f32::from_le_bytes(bytes)),
        _ => f64::from(i32::from_le_bytes(bytes)),
    };
    let counts: Vec<_> = table.bytes(counts::ROWS)?.as_chunks().0.iter().enumerate().map(count).collect();
    let mut rows = FxHashMap::default();
    for &[key @ .., a, b, c, d] in table.bytes(counts::SLOTS)?.as_chunks::<12>().0 {
        let key = u64::from_le_bytes(key);
        let row = u32::from_le_bytes([a, b, c, d]) as usize;
        if key != EMPTY_KEY {
            run(&counts, row.saturating_mul(width), width)?;
            rows.insert(key, row);
        }
    }
    let denominator = table.scalar(counts::DENOMINATOR, i32::from_le_bytes, 0)?.into();
    Ok(CountTable { rows, counts, width, denominator })
}

fn read_statistic(statistic: Table, tables: &FxHashMap<Base, Rc<CountTable>>) -> Result<Statistic> {
    let formula = required(statistic, statistic::FORMULA)?;
    let base = read_base(required(formula, formula::BASE)?)?;
    let number = |field, default| formula.scalar(field, f32::from_le_bytes, default);
    Ok(Statistic {
        kind: kind_of(&base)?,
        counts: tables.get(&base).ok_or_else(|| unfamiliar("a statistic of categories lacks its counts"))?.clone(),
        projection: base.0,
        target_border: index(formula, formula::TARGET_BORDER, 0)?,
        prior_numerator: number(formula::PRIOR_NUMERATOR, 0.0)?,
        prior_denominator: number(formula::PRIOR_DENOMINATOR, 1.0)?,
        shift: number(formula::SHIFT, 0.0)?,
        scale: number(formula::SCALE, 1.0)?,
        borders: statistic.items(statistic::BORDERS, f32::from_le_bytes)?,
    })
}

fn read_trees(model: Table, dimensions: usize, work_limit: &WorkLimit) -> Result<Vec<SavedTree>> {
    let splits = indices(model, trees::SPLITS)?;
    let values = model.items(trees::LEAF_VALUES, f64::from_le_bytes)?;
    let covers = model.items(trees::LEAF_WEIGHTS, f64::from_le_bytes)?;
    let steps = model.items(trees::STEPS, |[a, b, c, d]| [[a, b], [c, d]].map(u16::from_le_bytes).map(usize::from))?;
    let leaf_of_node = indices(model, trees::LEAF_OF_NODE)?;
    let leaf = |node: usize| {
        let start = at(&leaf_of_node, node)?;
        let cover = covers.get(start / dimensions).copied();
        Ok(SavedNode::Leaf { values: run(&values, start, dimensions)?.to_vec(), cover }) as Result<_>
    };

    let mut saved = Vec::new();
    let mut first_leaf = 0;
    for (start, size) in indices(model, trees::STARTS)?.into_iter().zip(indices(model, trees::SIZES)?) {
        let splits = run(&splits, start, size)?;
        if steps.is_empty() {
            let leaves = 1 << size.min(MOST_DEPTH);
            let values = run(&values, first_leaf * dimensions, leaves * dimensions)?.to_vec();
            let covers = run(&covers, first_leaf, leaves).unwrap_or_default().to_vec();
            saved.push(SavedTree::Symmetric { splits: splits.to_vec(), values, covers });
            first_leaf += leaves;
            continue;
        }
        work_limit.spend(size.saturating_mul(dimensions))?;
        // A step of 0 ends at the node's own leaf. Those of splits go after the tree's nodes.
        let mut nodes = Vec::new();
        let mut own_leaves = Vec::new();
        for (node, (&test, &steps)) in splits.iter().zip(run(&steps, start, size)?).enumerate() {
            let [no, yes] = steps.map(|step| if step == 0 { size + own_leaves.len() } else { node + step });
            nodes.push(if steps == [0, 0] { leaf(start + node)? } else { SavedNode::Split { test, no, yes } });
            if steps != [0, 0] && steps.contains(&0) {
                own_leaves.push(leaf(start + node)?);
            }
        }
        nodes.append(&mut own_leaves);
        saved.push(SavedTree::Nested(nodes));
    }
    Ok(saved)
}

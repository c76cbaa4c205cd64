//! The steps that turn categories or bins into codes.

use std::rc::Rc;

use super::is_on;
use crate::data::limits;
use crate::error::Result;
use crate::import::document::{AS_TEXT, Part};
use crate::import::draft::refusal;
use crate::import::faults::{at, damaged};
use crate::import::pipeline::dtype::Dtype;
use crate::import::pipeline::frame::{FrameColumn, SymbolicFrame};
use crate::import::pipeline::operation::{Encoding, Operation, UnseenRule};
use crate::import::pipeline::value::{Category, Value};
use crate::import::sklearn::Version;
use crate::import::wrapper::fitted;

/// From this version, `KBinsDiscretizer` compares with its edges as they are.
const EXACT_BIN_EDGES: Version = Version(1, 1);

/// One column of an encoder, which by now holds a place among `categories`.
struct Encoded {
    column: FrameColumn,
    categories: Vec<Category>,
    /// The code of each category. Those that are infrequent share the last.
    codes: Vec<f64>,
    has_infrequent: bool,
}

fn encoded_columns(step: Part, frame: SymbolicFrame, unseen: UnseenRule) -> Result<Vec<Encoded>> {
    if is_on(step, "_legacy_mode")? {
        return Err(refusal("the first form of `OneHotEncoder`", "train it again with a newer scikit-learn"));
    }
    let lists = fitted(step, "categories_")?.items()?;
    frame.require_width(lists.len())?;
    let mut groupings = Vec::new();
    if is_on(step, "_infrequent_enabled")? {
        groupings = step.get("_default_to_infrequent_mappings")?.items()?;
    }
    let mut encoded = Vec::new();
    for (place, (column, list)) in frame.columns.into_iter().zip(lists).enumerate() {
        let categories = Category::read_all(list)?;
        limits::CATEGORIES.check(categories.len())?;
        let grouping = groupings.get(place).filter(|grouping| !grouping.is_null());
        let mut codes = grouping.map_or(Ok(Vec::new()), |grouping| grouping.numbers())?;
        codes.extend((codes.len()..categories.len()).map(|code| code as f64));
        codes.truncate(categories.len());
        let encoding = Rc::new(encoding(&column, categories.clone(), unseen)?);
        let column = column.then([Operation::Encode(encoding)]);
        encoded.push(Encoded { column, categories, codes, has_infrequent: grouping.is_some() });
    }
    Ok(encoded)
}

fn encoding(column: &FrameColumn, categories: Vec<Category>, unseen: UnseenRule) -> Result<Encoding> {
    let mut encoding = Encoding::new(categories, unseen)
        .ok_or_else(|| refusal("categories that are numbers of over 15 digits", AS_TEXT))?;
    // Where the training rows had `None` for their missing values, a missing value is that.
    if let Some(place) = encoding.place_of(&Value::None) {
        let missing = column.value_of(Value::MISSING);
        if encoding.place_of(&missing).is_some() {
            let help = "scikit-learn tells it from NaN; replace None with NaN, and train again";
            return Err(refusal("`None` as a category beside other missing values", help));
        }
        encoding.add_alias(missing, place);
    }
    Ok(encoding)
}

fn unseen_rule(step: Part) -> Result<UnseenRule> {
    Ok(match step.or_default("handle_unknown", Part::text)? {
        "" | "error" => UnseenRule::Rejected,
        _ => UnseenRule::Encoded,
    })
}

/// The frame that an encoder with this `dtype` gives.
fn dense_output(step: Part, columns: Vec<FrameColumn>) -> Result<SymbolicFrame> {
    Ok(SymbolicFrame { columns, is_sparse: false, dtype: Dtype::of_attribute(step, "dtype")?.unwrap_or_default() })
}

pub(super) fn one_hot(step: Part, frame: SymbolicFrame) -> Result<SymbolicFrame> {
    let groups_unseen = matches!(step.or_default("handle_unknown", Part::text)?, "infrequent_if_exist" | "warn");
    let dropped = step.find("_drop_idx_after_grouping")?.or(step.find("drop_idx_")?);
    let dropped = dropped.map_or(Ok(Vec::new()), Category::read_all)?;
    let mut columns = Vec::new();
    for (place, encoded) in encoded_columns(step, frame, unseen_rule(step)?)?.into_iter().enumerate() {
        let Encoded { column, mut codes, has_infrequent, .. } = encoded;
        let last_code = codes.iter().copied().fold(-1.0, f64::max).min(codes.len() as f64);
        codes.push(if groups_unseen && has_infrequent { last_code } else { f64::NAN });
        let column = column.then([Operation::Code(codes.into())]);
        let dropped = dropped.get(place).map(|code| code.value.number());
        for code in (0..(last_code + 1.0) as u32).map(f64::from).filter(|&code| Some(code) != dropped) {
            columns.push(column.clone().then([Operation::IsCode(code)]));
        }
        limits::COLUMNS.check(columns.len())?;
    }
    let mut frame = dense_output(step, columns)?;
    // Version 1.2 has both names, and says "deprecated" for the old one.
    let old_setting = step.find("sparse")?.and_then(|setting| setting.number().ok());
    frame.set_sparse(old_setting.map_or_else(|| is_on(step, "sparse_output"), |setting| Ok(setting != 0.0))?);
    Ok(frame)
}

pub(super) fn ordinal(step: Part, frame: SymbolicFrame) -> Result<SymbolicFrame> {
    let setting = |name| step.find(name)?.map_or(Ok(f64::NAN), Part::number);
    let missing_code = setting("encoded_missing_value")?;
    let unseen_code = setting("unknown_value")?;
    let mut columns = Vec::new();
    for Encoded { column, categories, mut codes, .. } in encoded_columns(step, frame, unseen_rule(step)?)? {
        if let Some(place) = categories.iter().position(|category| category.value.is_missing()) {
            codes[place] = missing_code;
        }
        codes.push(unseen_code);
        columns.push(column.then([Operation::Code(codes.into())]));
    }
    dense_output(step, columns)
}

pub(super) fn target(step: Part, frame: SymbolicFrame) -> Result<SymbolicFrame> {
    // With over two classes, each column gives one per class.
    let means = fitted(step, "target_mean_")?;
    let means = means.numbers().or_else(|_| means.number().map(|mean| vec![mean]))?;
    let lists = step.get("encodings_")?.items()?;
    let mut columns = Vec::new();
    for Encoded { column, categories, .. } in encoded_columns(step, frame, UnseenRule::Encoded)? {
        for &mean in &means {
            let mut codes = at(&lists, columns.len())?.numbers()?;
            if codes.len() != categories.len() {
                return Err(damaged("a `TargetEncoder` has not one code per category"));
            }
            codes.push(mean);
            columns.push(column.clone().then([Operation::Code(codes.into())]));
        }
    }
    Ok(SymbolicFrame { columns, ..SymbolicFrame::default() })
}

pub(super) fn discretizer(step: Part, mut frame: SymbolicFrame) -> Result<SymbolicFrame> {
    let lists = fitted(step, "bin_edges_")?.items()?;
    frame.require_width(lists.len())?;
    let dtype = Dtype::of_attribute(step, "dtype")?.unwrap_or(frame.dtype.in_scaler());
    frame.convert(dtype);
    if Version::of(step)? < EXACT_BIN_EDGES {
        frame.apply(&Operation::Nudge);
    }
    let encode = step.get("encode")?.text()?;
    let mut columns = Vec::new();
    for (column, edges) in frame.columns.into_iter().zip(lists) {
        let edges = edges.numbers()?;
        let [_, inner @ .., _] = &edges[..] else { return Err(damaged("a `KBinsDiscretizer` has no bins")) };
        let column = column.then([Operation::Bin(inner.into())]);
        if encode == "ordinal" {
            columns.push(column);
        } else {
            columns.extend((0..=inner.len()).map(|bin| column.clone().then([Operation::IsCode(bin as f64)])));
        }
        limits::COLUMNS.check(columns.len())?;
    }
    let mut frame = SymbolicFrame { columns, is_sparse: false, dtype };
    frame.set_sparse(encode == "onehot");
    Ok(frame)
}

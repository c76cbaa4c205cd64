//! The program: everything that the languages share, decided once.

mod batch;
mod functions;
mod self_test;
mod steps;
mod tables;

pub(super) use batch::Batch;
pub(super) use functions::Functions;
pub(super) use self_test::SelfTestRows;
pub(super) use steps::{Arm, Condition, Guard, Step, StepId};
pub(super) use tables::{Array, Element, Tables};

use super::text::comment;
use crate::data::{Attribute, DateFormat};
use crate::error::{Result, counted};
use crate::options::{EmitOptions, Layout, Missing, Number};
use crate::tree::Model;

pub(super) struct Program<'a> {
    /// The lines of the comment at the top.
    pub header: Vec<String>,
    pub class: &'a Attribute,
    pub fields: Vec<Field<'a>>,
    pub number: Number,
    /// Whether a missing value follows every branch, rather than the heaviest.
    pub blends: bool,
    pub laplace: bool,
    pub is_weighted: bool,
    pub needs_f64: bool,
    /// The tree as nested tests, unless `classify` is to walk the tables.
    pub functions: Option<Functions>,
    pub tables: Tables,
    pub has_batch: bool,
    /// What the batch function walks, unless the tree is one leaf.
    pub batch: Option<Batch>,
    pub self_test: Option<SelfTestRows>,
}

pub(super) struct Field<'a> {
    pub attribute: &'a Attribute,
    /// For a number held as an integer, the power of ten that it is multiplied by.
    pub exponent: Option<i32>,
    /// The most that such a field holds, in the data's units.
    largest: f64,
}

impl<'a> Program<'a> {
    pub fn new(model: &'a Model, options: &EmitOptions, flags: Vec<String>) -> Result<Self> {
        let (missing, number) = (options.missing.unwrap_or(model.missing), model.numbers.kind);
        let field = |(feature, attribute): (usize, &'a Attribute)| {
            let is_scaled = number.largest_integer().is_some() && !attribute.is_nominal();
            Field {
                attribute,
                largest: model.numbers.in_data_units(feature, number.largest_integer().unwrap_or(0.0)),
                exponent: is_scaled.then(|| model.numbers.exponent(feature)),
            }
        };
        let nests = options.layout.unwrap_or_default() == Layout::If || model.tree.len() == 1;
        let (functions, tables) = rayon::join(
            || nests.then(|| Functions::new(steps::build(model, missing))),
            || Tables::new(model, missing, !nests),
        );
        Ok(Self {
            header: header(model, flags),
            class: &model.schema.class,
            fields: model.schema.features.iter().enumerate().map(field).collect(),
            number,
            blends: missing == Missing::Blend,
            laplace: model.laplace,
            is_weighted: model.origin.is_weighted,
            needs_f64: model.origin.needs_f64,
            has_batch: options.batch,
            batch: (options.batch && tables.split_count > 0).then(|| Batch::new(model, &tables.slots)),
            self_test: options
                .self_test
                .map(|rows| SelfTestRows::new(model, missing, &tables.slots, rows))
                .transpose()?,
            functions,
            tables,
        })
    }

    pub fn is_integer(&self) -> bool {
        self.number.largest_integer().is_some()
    }

    pub fn has_splits(&self) -> bool {
        self.tables.split_count > 0
    }

    /// Whether `classify` ever falls back on the most probable label of a blend.
    pub fn classify_blends(&self) -> bool {
        self.functions.as_ref().map_or(self.blends, Functions::blend)
    }

    /// Whether some function walks the tables to one leaf by the heaviest branches.
    pub fn follows_heaviest(&self) -> bool {
        !self.blends && self.has_splits()
    }

    pub fn has_numbers(&self) -> bool {
        self.fields.iter().any(|field| !field.attribute.is_nominal())
    }

    pub fn has_nominals(&self) -> bool {
        self.fields.iter().any(|field| field.attribute.is_nominal())
    }

    /// Every array that the source holds.
    pub fn arrays(&self) -> impl Iterator<Item = &Array> {
        self.tables
            .arrays
            .iter()
            .chain(self.batch.iter().flat_map(|batch| &batch.arrays))
            .chain(self.self_test.iter().flat_map(|rows| &rows.arrays))
    }

    /// What `classify` does about missing values, as a sentence.
    pub fn missing_rule(&self) -> &'static str {
        if self.blends {
            "Where a tested feature is missing, every branch has a say, by its share of the training rows."
        } else {
            "Where a tested feature is missing, the branch that most training rows took is followed."
        }
    }
}

impl Field<'_> {
    /// The unit's part of the field's name, so that a new unit breaks the caller's build.
    pub fn unit_suffix(&self) -> String {
        match self.exponent {
            None => String::new(),
            Some(exponent @ 0..) => format!("x1{}", "0".repeat(exponent as usize)),
            Some(exponent) => format!("div1{}", "0".repeat(exponent.unsigned_abs() as usize)),
        }
    }

    /// What a reader needs to know beyond the field's name, `identifier`.
    pub fn remark(&self, identifier: &str) -> Option<String> {
        let letters = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
        let mut remark = format!("`{}`", comment(&self.attribute.name));
        remark.push_str(match self.attribute.date_format() {
            Some(DateFormat::Time) => " in milliseconds",
            Some(_) => " in milliseconds since 1970, UTC",
            None => "",
        });
        match self.exponent {
            Some(exponent @ 1..) => remark.push_str(&format!(" times 1{}", "0".repeat(exponent as usize))),
            Some(exponent @ ..0) => {
                remark.push_str(&format!(" divided by 1{}", "0".repeat(exponent.unsigned_abs() as usize)))
            }
            Some(0) => {}
            None if self.attribute.date_format().is_some() || letters(identifier) != letters(&self.attribute.name) => {}
            None => return None,
        }
        remark.extend(self.exponent.map(|_| format!("; holds -{0} to {0}", self.largest)));
        Some(remark)
    }
}

fn header(model: &Model, flags: Vec<String>) -> Vec<String> {
    const MOST_NAMES: usize = 40;
    let flags = [&model.origin.flags[..], &flags].concat();
    let tested = model.tree.tested_features();
    let mut names: Vec<_> =
        tested.iter().take(MOST_NAMES).map(|&feature| model.schema.features[feature].name.clone()).collect();
    names.extend((tested.len() > MOST_NAMES).then(|| format!("and {} more", tested.len() - MOST_NAMES)));
    let or = |text: String, none: &str| if text.is_empty() { none.to_owned() } else { text };
    let paragraphs = [
        format!("@generated by treegen from {}. Do not edit.", model.origin.table),
        format!("Options: {}", or(flags.join(" "), "the defaults")),
        format!("Tree: {}, from {}", model.size(), counted(model.origin.rows, "row")),
        format!("Tests: {}", or(names.join(", "), "no feature")),
    ];
    paragraphs.iter().flat_map(|text| super::text::wrap(comment(text).split(' '), 96, "  ")).collect()
}

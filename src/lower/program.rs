//! A program: everything that the languages share, decided once.

use super::array::Array;
use super::ir::{Constant, Expr, Function, Routine, Scalar};
use super::query::Query;
use crate::data::{Attribute, DateFormat, MARKERS_AS_SPELT, MARKERS_IN_ANY_CASE, Notation, Synonyms, Unlisted};
use crate::layout::packed::{PackedAnswer, PackedModel};
use crate::model::Model;
use crate::options::EmitOptions;

pub(crate) struct Program {
    /// The paragraphs of the comment at the top. Like all text here, they may hold users' text as it stands.
    pub header: Vec<String>,
    pub class: Attribute,
    pub fields: Vec<Field>,
    pub markers: MissingValues,
    /// Whether a category may come in any letter case.
    pub merges_case: bool,
    /// Whether the names of the fields are made up.
    pub features_are_unnamed: bool,
    /// Whether a row's key may have a space where a field's name has an underscore.
    pub spaces_are_underscores: bool,
    /// The type of numeric fields.
    pub number: Scalar,
    /// The features that are tested, numbers first.
    pub slots: Vec<usize>,
    /// Only the types and the deciding function are wanted.
    pub is_minimal: bool,
    /// Whether a training row would go another way where doubles have 32 bits.
    pub needs_f64: bool,
    /// Whether treegen trained the model, so that its user could train it with other options.
    pub was_learned: bool,
    /// Whether an answer can hang on the last bits of a 64-bit literal.
    pub decides_by_f64: bool,
    pub nests_an_ensemble: bool,
    /// For a language of one expression, this stands in place of all that follows.
    pub query: Option<Query>,
    pub packed: Option<PackedFields>,
    /// The deciding function first, then the other public ones, then those that they call.
    pub functions: Vec<Function>,
    pub arrays: Vec<Array>,
    pub constants: Vec<(Constant, usize)>,
}

pub(crate) struct Field {
    pub attribute: Attribute,
    /// For a number held as an integer: the power of ten that it is multiplied by, and the most that it holds.
    pub unit: Option<(i32, f64)>,
    pub unlisted: Unlisted,
    pub synonyms: Synonyms,
    /// Numbers from the first to the second are missing.
    pub missing_between: Option<[f64; 2]>,
    /// The number that any other missing value then stands for.
    pub fill: Option<f64>,
}

/// What a language that takes values of any type must make of a field's.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reads {
    Number,
    Date,
    Time,
    Category,
    /// A library's number for a category.
    Code,
}

impl Reads {
    pub fn is_category(self) -> bool {
        matches!(self, Self::Category | Self::Code)
    }
}

/// The values that are missing in such a language, besides its own null.
pub(crate) struct MissingValues {
    /// Trimmed and in lower case.
    pub words: Vec<String>,
    pub numbers: Vec<f64>,
}

impl MissingValues {
    pub(super) fn new(notation: &Notation) -> Self {
        let usual = [""].into_iter().chain(MARKERS_AS_SPELT).chain(MARKERS_IN_ANY_CASE);
        let given = notation.na.iter().map(String::as_str);
        let mut words: Vec<_> = usual.chain(given.clone()).map(|word| word.trim().to_lowercase()).collect();
        words.sort();
        words.dedup();
        let numbers = given.filter_map(|marker| marker.parse().ok()).filter(|number: &f64| number.is_finite());
        Self { words, numbers: numbers.collect() }
    }
}

/// What a back end needs to read a packed model's fields.
pub(crate) struct PackedFields {
    /// The tested features, those with categories first.
    pub slots: Vec<usize>,
    pub category_counts: Vec<usize>,
    /// The bytes that hold any offset of a field, and any count of categories.
    pub offset_bytes: usize,
    pub count_bytes: usize,
    /// For regression, the power of two that its sum counts.
    pub value_exponent: Option<i32>,
    /// What is added to that sum where it needs more than 32 bits, or else 0.
    pub long_offset: i64,
    /// How many of the last slots need all 64 bits of their double.
    pub window_count: usize,
}

impl PackedFields {
    pub(super) fn new(model: &Model, packed: &PackedModel) -> Self {
        let nominals = packed.slots[..packed.nominal_slots].iter();
        Self {
            slots: packed.slots.clone(),
            category_counts: nominals.map(|&feature| model.schema.features[feature].category_count()).collect(),
            offset_bytes: packed.offset_bytes(model),
            count_bytes: packed.count_bytes(model),
            value_exponent: if let PackedAnswer::Value { exponent, .. } = packed.answer {
                Some(exponent)
            } else {
                None
            },
            long_offset: if let PackedAnswer::Value { offset, needs_64_bits: true, .. } = packed.answer {
                offset
            } else {
                0
            },
            window_count: packed.windows.len(),
        }
    }
}

impl Program {
    /// The types that callers see, with no code yet.
    pub(super) fn declaring(model: &Model, options: &EmitOptions, header: Vec<String>) -> Self {
        Self {
            header,
            class: model.schema.class.clone(),
            fields: (0..model.schema.features.len()).map(|feature| Field::new(model, feature)).collect(),
            markers: MissingValues::new(&model.notation),
            merges_case: model.notation.merge_case,
            features_are_unnamed: model.notation.features_are_unnamed,
            spaces_are_underscores: model.notation.spaces_are_underscores,
            number: model.number().into(),
            slots: super::tables::slots(model),
            is_minimal: options.minimal,
            needs_f64: model.origin.needs_f64,
            was_learned: model.origin.rows > 0,
            decides_by_f64: false,
            nests_an_ensemble: false,
            query: None,
            packed: None,
            functions: Vec::new(),
            arrays: Vec::new(),
            constants: Vec::new(),
        }
    }

    pub fn predicts_value(&self) -> bool {
        !self.class.is_nominal()
    }

    /// Each label that means a whole number or a boolean, by its index, with that number.
    pub fn label_numbers(&self) -> Vec<(f64, usize)> {
        let mut numbers = Synonyms::of(self.class.categories().unwrap_or_default()).numbers;
        numbers.retain(|(number, _)| number.fract() == 0.0);
        numbers
    }

    pub fn feature_names(&self) -> Vec<&str> {
        self.fields.iter().map(|field| field.attribute.name()).collect()
    }

    pub fn has(&self, routine: Routine) -> bool {
        self.functions.iter().any(|function| function.routine == routine)
    }

    pub fn explains(&self) -> bool {
        self.has(Routine::Explain) || self.query.as_ref().is_some_and(|query| query.has_rule)
    }

    pub fn gives_probabilities(&self) -> bool {
        self.has(Routine::Probabilities) || self.query.as_ref().is_some_and(|query| query.has_probabilities)
    }

    pub fn has_batch(&self) -> bool {
        self.has(Routine::ClassifyBatch) || self.has(Routine::PredictBatch)
    }

    pub fn has_expression(&self, is_it: impl Fn(&Expr) -> bool) -> bool {
        self.functions.iter().any(|function| function.has_expression(&is_it))
    }

    /// Whether a predicted label is ever taken by its index.
    pub fn looks_up_labels(&self) -> bool {
        self.has_expression(|part| matches!(part, Expr::LabelAt(_)))
    }

    /// Whether a nominal field is ever turned into its category's index.
    pub fn indexes_categories(&self) -> bool {
        self.has_expression(|part| matches!(part, Expr::FieldIndex(..)))
    }

    pub fn has_numbers(&self) -> bool {
        self.fields.iter().any(|field| !field.attribute.is_nominal())
    }

    pub fn takes_any_names(&self) -> bool {
        self.fields.iter().any(Field::takes_any_name)
    }

    pub fn has_nominals(&self) -> bool {
        self.fields.iter().any(|field| field.attribute.is_nominal())
    }

    /// The columns that are enums: the class if it is one, then each nominal feature.
    pub fn nominals(&self) -> impl Iterator<Item = &Attribute> {
        [&self.class]
            .into_iter()
            .chain(self.fields.iter().map(|field| &field.attribute))
            .filter(|attribute| attribute.is_nominal())
    }
}

impl Field {
    pub(super) fn new(model: &Model, feature: usize) -> Self {
        let attribute = model.schema.features[feature].clone();
        let input = &model.inputs[feature];
        let largest_integer = input.number.largest_integer().filter(|_| !attribute.is_nominal());
        Self {
            unit: largest_integer.map(|largest| (input.exponent, input.in_data_units(largest))),
            unlisted: input.unlisted,
            synonyms: match (attribute.categories(), input.unlisted) {
                (Some(categories), Unlisted::Missing) => Synonyms::of(categories),
                (Some([listed @ .., _]), Unlisted::OtherName) => Synonyms::of(listed),
                _ => Synonyms::default(),
            },
            fill: input.fill,
            missing_between: input.missing_marker.map(|marker| [marker.least, marker.most]),
            attribute,
        }
    }

    pub fn reads(&self) -> Reads {
        match self.attribute.date_format() {
            _ if self.unlisted == Unlisted::OtherCode => Reads::Code,
            _ if self.attribute.is_nominal() => Reads::Category,
            Some(DateFormat::Time) => Reads::Time,
            Some(_) => Reads::Date,
            None => Reads::Number,
        }
    }

    /// Whether its last category stands for every name that it does not list.
    pub fn takes_any_name(&self) -> bool {
        self.unlisted == Unlisted::OtherName
    }

    /// The unit's part of the field's name, so that a new unit breaks the caller's build.
    pub fn unit_suffix(&self) -> String {
        self.unit.map_or(String::new(), |(exponent, _)| {
            format!("{}1{}", if exponent < 0 { "div" } else { "x" }, zeros(exponent))
        })
    }

    /// What follows the column's name in the field's documentation.
    pub fn unit_remark(&self) -> String {
        let measure = match self.attribute.date_format() {
            Some(DateFormat::Time) => " in milliseconds",
            Some(_) => " in milliseconds since 1970, UTC",
            None => "",
        };
        let Some((exponent, largest)) = self.unit else { return measure.to_owned() };
        let scale = match exponent {
            0 => String::new(),
            1.. => format!(" times 1{}", zeros(exponent)),
            _ => format!(" divided by 1{}", zeros(exponent)),
        };
        format!("{measure}{scale}; holds -{largest} to {largest}")
    }
}

fn zeros(exponent: i32) -> String {
    "0".repeat(exponent.unsigned_abs() as usize)
}

//! A program: everything that the languages share, decided once.

use super::array::Array;
use super::cases::Cases;
use super::ir::{Constant, Expr, Function, Routine, Scalar};
use crate::data::{Attribute, DateFormat};
use crate::model::{Model, Packing, Verdict};

pub(crate) struct Program {
    /// The paragraphs of the comment at the top. Like all text here, they may hold users' text as it stands.
    pub header: Vec<String>,
    pub class: Attribute,
    pub fields: Vec<Field>,
    /// The type of numeric fields.
    pub number: Scalar,
    /// The features that are tested, numbers first.
    pub slots: Vec<usize>,
    /// Only the types and the deciding function are wanted.
    pub is_minimal: bool,
    /// Whether a training row would go another way where doubles have 32 bits.
    pub needs_f64: bool,
    /// Whether an answer can hang on the last bits of a 64-bit literal.
    pub decides_by_f64: bool,
    pub nests_a_sum: bool,
    /// For a language of one expression, these stand in place of all that follows.
    pub cases: Option<Cases>,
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
    /// Whether its labels are codes, the last of which stands for all others.
    pub has_other_label: bool,
}

/// What a back end needs to read a packed model's fields.
pub(crate) struct PackedFields {
    /// The tested features, those with labels first.
    pub slots: Vec<usize>,
    pub label_counts: Vec<usize>,
    /// The bytes that hold any offset of a field, and any count of labels.
    pub offset_bytes: usize,
    pub count_bytes: usize,
    /// For a model of a value, the power of two that its sum counts.
    pub value_exponent: Option<i32>,
    /// What is added to that sum where it needs more than 32 bits, or else 0.
    pub long_offset: i64,
    /// Those of the last slots.
    pub windows: Vec<crate::model::Window>,
}

impl PackedFields {
    pub(super) fn new(model: &Model, packing: &Packing) -> Self {
        let nominals = packing.slots[..packing.nominal_slots].iter();
        Self {
            slots: packing.slots.clone(),
            label_counts: nominals.map(|&feature| model.schema.features[feature].label_count()).collect(),
            offset_bytes: packing.offset_bytes(model),
            count_bytes: packing.count_bytes(model),
            value_exponent: if let Verdict::Value { exponent, .. } = packing.verdict { Some(exponent) } else { None },
            long_offset: if let Verdict::Value { long_offset, .. } = packing.verdict { long_offset } else { 0 },
            windows: packing.windows.clone(),
        }
    }
}

impl Program {
    pub fn predicts_value(&self) -> bool {
        !self.class.is_nominal()
    }

    pub fn feature_names(&self) -> Vec<&str> {
        self.fields.iter().map(|field| field.attribute.name()).collect()
    }

    pub fn has(&self, routine: Routine) -> bool {
        self.functions.iter().any(|function| function.routine == routine)
    }

    pub fn explains(&self) -> bool {
        self.has(Routine::Explain) || self.cases.as_ref().is_some_and(|cases| cases.explanation.is_some())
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

    /// Whether a nominal field is ever turned into its label's index.
    pub fn indexes_labels(&self) -> bool {
        self.has_expression(|part| matches!(part, Expr::FieldIndex(..)))
    }

    pub fn has_numbers(&self) -> bool {
        self.fields.iter().any(|field| !field.attribute.is_nominal())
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

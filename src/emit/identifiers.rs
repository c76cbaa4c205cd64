//! The identifiers of a program's own types and fields, in one language.

use super::names::{Case, Names};
use super::text::comment;
use crate::data::Attribute;
use crate::lower::{Field, Program};

pub(super) struct Identifiers<'a> {
    /// `None` for regression.
    pub label: Option<Enum<'a>>,
    pub fields: Vec<FieldName<'a>>,
}

pub(super) struct FieldName<'a> {
    pub name: String,
    /// The column's name, safe for a comment, and the field's unit.
    pub doc: String,
    /// Whether `doc` says more than the name does.
    pub needs_doc: bool,
    pub categories: Option<Enum<'a>>,
}

pub(super) struct Enum<'a> {
    pub name: String,
    pub doc: String,
    pub members: Vec<String>,
    /// The members as the table spells them.
    pub texts: &'a [String],
    /// Whether parsing gives the last member for text that is none of the others.
    pub takes_any_name: bool,
    /// Then, the other ways in which programs print a member, each with its index.
    pub aliases: Vec<(String, usize)>,
}

/// How a language names things, and the words that each kind of name must not be.
pub(super) struct Naming<'a> {
    pub field_case: Case,
    pub reserved_fields: &'a str,
    pub reserved_types: &'a str,
    pub member_case: Case,
    pub reserved_members: &'a str,
}

impl<'a> Enum<'a> {
    pub fn new(name: String, attribute: &'a Attribute, member: impl FnMut(&String) -> String) -> Self {
        let texts = attribute.categories().unwrap_or_default();
        Self {
            name,
            doc: format!("The categories of `{}`.", comment(&attribute.name)),
            members: texts.iter().map(member).collect(),
            texts,
            takes_any_name: false,
            aliases: Vec::new(),
        }
    }
}

impl<'a> Identifiers<'a> {
    /// For a language in which each enum is a scope of its own.
    pub fn new(program: &'a Program, naming: &Naming) -> Self {
        let enum_of = |name: String, attribute| {
            let mut members = Names::new(naming.member_case, naming.reserved_members);
            Enum::new(name, attribute, |text| members.add(text))
        };
        let mut types = Names::new(Case::UpperCamel, naming.reserved_types);
        let attributes = program.fields.iter().map(|field| &field.attribute);
        let enums = attributes
            .map(|attribute| attribute.is_nominal().then(|| enum_of(types.add(&attribute.name), attribute)))
            .collect();
        let label = (!program.predicts_value()).then(|| enum_of("Label".to_owned(), &program.class));
        Self::with_enums(program, label, enums, Names::new(naming.field_case, naming.reserved_fields))
    }

    /// `enums` has an entry per feature.
    pub fn with_enums(
        program: &Program,
        mut label: Option<Enum<'a>>,
        enums: Vec<Option<Enum<'a>>>,
        mut names: Names,
    ) -> Self {
        if let Some(label) = &mut label {
            label.doc = format!("The labels of `{}`.", comment(&program.class.name));
        }
        let letters = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
        let field = |(field, mut categories): (&Field, Option<Enum<'a>>)| {
            if let Some(enumeration) = categories.as_mut().filter(|_| field.takes_any_name()) {
                enumeration.takes_any_name = true;
                enumeration.aliases = field.synonyms.printed_forms(enumeration.texts);
                enumeration.doc += " The last stands for all others.";
            }
            let column = &field.attribute.name;
            let unit = field.unit_remark();
            let name = names.add_between("", column, &field.unit_suffix(), &[]);
            FieldName {
                needs_doc: !unit.is_empty() || letters(&name) != letters(column),
                doc: format!("`{}`{unit}", comment(column)),
                name,
                categories,
            }
        };
        Self { label, fields: program.fields.iter().zip(enums).map(field).collect() }
    }

    pub fn enums(&self) -> impl Iterator<Item = &Enum<'a>> {
        self.label.iter().chain(self.fields.iter().filter_map(|field| field.categories.as_ref()))
    }

    pub fn labels(&self) -> &Enum<'a> {
        self.label.as_ref().expect("the model predicts labels")
    }

    pub fn categories(&self, feature: usize) -> &Enum<'a> {
        self.fields[feature].categories.as_ref().expect("the feature is nominal")
    }
}

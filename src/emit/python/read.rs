//! Reading values as users hold them: by the columns' own names, and of any fitting type.

use askama::Template;

use super::Python;
use crate::emit::literals::{self, unicode_string};
use crate::emit::names::near_names;
use crate::emit::text;
use crate::lower::{Program, Reads};

#[derive(Template)]
#[template(path = "python/read.py", escape = "none")]
struct ReadTemplate<'a> {
    python: &'a Python<'a>,
    program: &'a Program,
}

fn strings(texts: &[String]) -> String {
    literals::strings(texts.iter().map(String::as_str), "", unicode_string)
}

impl Python<'_> {
    /// All that `Features` uses to convert its arguments.
    pub(super) fn readers(&self) -> String {
        ReadTemplate { python: self, program: self.program }.to_string()
    }

    /// The dictionary from any value to a feature's category.
    pub(super) fn categories(&self, feature: usize) -> String {
        format!("_{}_categories", self.names.fields[feature].name)
    }

    /// A field's value, from the argument of the same name.
    pub(super) fn conversion(&self, feature: usize) -> String {
        let field = &self.program.fields[feature];
        let argument = &self.names.fields[feature].name;
        let column = unicode_string(field.attribute.name());
        match field.reads() {
            Reads::Number => format!("_to_number({argument}, {column})"),
            Reads::Date => format!("_to_date({argument}, {column})"),
            Reads::Time => format!("_to_time({argument}, {column})"),
            Reads::Category | Reads::Code => format!("{}[{argument}]", self.categories(feature)),
        }
    }

    fn category_tables(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (feature, field) in self.program.fields.iter().enumerate() {
            let Some(members) = &self.names.fields[feature].categories else { continue };
            let class = match field.reads() {
                Reads::Code => "_Codes",
                _ if field.takes_any_name() => "_OpenCategories",
                _ => "_Categories",
            };
            let words = field.synonyms.words.iter().map(|(word, index)| format!("\"{word}\": {index}"));
            let numbers = field.synonyms.numbers.iter().map(|(number, index)| format!("{number}: {index}"));
            let synonyms = text::list(words.chain(numbers), "");
            let column = unicode_string(field.attribute.name());
            lines.push(format!(
                "{} = {class}({column}, [*{}], {{{synonyms}}})",
                self.categories(feature),
                members.name
            ));
        }
        lines
    }

    /// The entries of a dictionary from each label to the number that it means, if any means one.
    pub(super) fn label_numbers(&self) -> Option<String> {
        let numbers = self.program.label_numbers();
        let entry = |&(number, label): &(f64, usize)| {
            format!("{}: {number}", unicode_string(self.program.class.category(label)))
        };
        (!numbers.is_empty()).then(|| text::list(numbers.iter().map(entry), ""))
    }

    fn tested_columns(&self) -> String {
        let entry =
            |(letters, column): (String, &str)| format!("{}: {}", unicode_string(&letters), unicode_string(column));
        text::list(near_names(self.program).into_iter().map(entry), "")
    }

    pub(super) fn reads(&self, kind: Reads) -> bool {
        self.program.fields.iter().any(|field| field.reads() == kind)
    }

    pub(super) fn reads_numbers(&self) -> bool {
        self.program.fields.iter().any(|field| field.reads() != Reads::Category)
    }
}

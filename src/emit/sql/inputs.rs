//! Reading each tested column once, whatever its type, into a double or the index of a category.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dialect::{case, comparand, double, indented};
use super::{NamedValue, Sql, Step};
use crate::emit::names::{Case, Names, name_in};
use crate::emit::text;
use crate::error::Result;
use crate::lower::{Field, Program, Reads};
use crate::options::Dialect;

/// What an input is where its column holds no value of the right kind. The row then gets no answer.
pub(super) const UNREADABLE: &str = "-9e307";
/// A feature takes up to five columns while it is read, and PostgreSQL allows 1,664 in one step.
const FEATURES_PER_GROUP: usize = 300;
/// PostgreSQL cuts names at 63 bytes, and spelling out a symbol lengthens one.
const LONGEST_NAME: usize = 40;

/// What a tested feature is called once it is read, and the step that reads it.
pub(super) struct InputName {
    pub step: String,
    pub name: String,
}

pub(super) fn names(program: &Program, dialect: Dialect) -> Result<FxHashMap<usize, InputName>> {
    let query = program.query.iter().flat_map(|query| &query.stages);
    let later_names: Vec<_> = query.flat_map(|stage| &stage.columns).map(|column| column.name.as_str()).collect();
    // SQLite renames a subquery's column that is called `true` or `false`.
    let mut names = Names::new(Case::Snake, &(later_names.join(" ") + " is_filled true false"));
    let mut name_of = FxHashMap::default();
    for (slot, &feature) in program.slots.iter().enumerate() {
        let mut plain = name_in(Case::Snake, &program.fields[feature].attribute.name);
        plain.truncate(LONGEST_NAME);
        let step = step_name("inputs", slot / FEATURES_PER_GROUP);
        name_of.insert(feature, InputName { step, name: dialect.name(&names.add(&plain))? });
    }
    Ok(name_of)
}

/// The steps that read some of the features.
pub(super) struct Reading {
    /// The columns as they are stored, which only the standard query needs. `cells` selects from them.
    pub stored: Step,
    pub cells: Step,
    /// What an input uses several times. Most models need none.
    pub parts: Step,
    pub inputs: Step,
}

impl Reading {
    /// All but `stored`.
    pub fn into_steps(self) -> Vec<Step> {
        [self.cells, self.parts, self.inputs].into_iter().filter(|step| !step.values.is_empty()).collect()
    }
}

const ON_CELLS: &[&str] = &["A column may have any type, so it is read as it prints."];
const ON_STORED: &[&str] = &[
    "SQLite prints too few digits, so it takes a number as it is stored. There cell_N means \"CELL_N\". In PostgreSQL it",
    "means the text, so that casting it is valid for a column of any type.",
];
const ON_INPUTS: &[&str] = &["A number or a category's index. NULL is missing, and -9e307 could not be read."];

impl Sql<'_> {
    pub(super) fn readings(&self) -> Result<Vec<Reading>> {
        let mut readings = Vec::new();
        for (group, features) in self.program.slots.chunks(FEATURES_PER_GROUP).enumerate() {
            let step = |name, remark| Step { name: step_name(name, group), remark, values: Vec::new() };
            let mut reading = Reading {
                stored: step("stored", ON_STORED),
                cells: step("cells", ON_CELLS),
                parts: step("parts", &[]),
                inputs: step("inputs", ON_INPUTS),
            };
            for &feature in features {
                let field = &self.program.fields[feature];
                let expression = InputReader { sql: self, field, place: feature + 1, reading: &mut reading }.input()?;
                let name = self.input_names[&feature].name.clone();
                reading.inputs.values.push(NamedValue { name, is_text: false, expression });
            }
            readings.push(reading);
        }
        Ok(readings)
    }

    /// `value`, or `otherwise` for a row in which some input could not be read.
    pub(super) fn if_readable(&self, value: &str, otherwise: &str) -> String {
        let may_be_unreadable = |field: &Field| field.reads() != Reads::Category;
        let features = self.program.slots.iter().filter(|&&feature| may_be_unreadable(&self.program.fields[feature]));
        let inputs: Vec<_> = features.map(|&feature| self.input(feature)).collect();
        if inputs.is_empty() {
            return value.to_owned();
        }
        let inputs = text::list(inputs, "  ");
        let inputs = inputs.trim_end().trim_end_matches(',');
        let is_unreadable = format!("WHEN {UNREADABLE} IN ({inputs}) THEN {otherwise}");
        format!("CASE\n  {is_unreadable}\n{}\nEND", indented(&format!("ELSE {value}")))
    }
}

fn step_name(name: &str, group: usize) -> String {
    if group == 0 { name.to_owned() } else { format!("{name}_{}", group + 1) }
}

/// Adds the steps' values for one feature.
pub(super) struct InputReader<'a> {
    pub sql: &'a Sql<'a>,
    pub field: &'a Field,
    /// It ends the names of those values.
    place: usize,
    reading: &'a mut Reading,
}

impl InputReader<'_> {
    pub fn column(&self) -> Result<String> {
        // SQLite would take a bare name that is no column's for a string.
        Ok(format!("x.{}", self.sql.dialect.name(&self.field.attribute.name)?))
    }

    /// Returns how later steps name the value.
    fn add_cell(&mut self, name: String, is_text: bool, expression: String) -> String {
        let reference = self.sql.reference(&self.reading.cells.name, &name);
        if !self.reading.cells.values.iter().any(|value| value.name == name) {
            self.reading.cells.values.push(NamedValue { name, is_text, expression });
        }
        reference
    }

    pub fn add_part(&mut self, stem: &str, is_text: bool, expression: String) -> String {
        let name = format!("{stem}_{}", self.place);
        let reference = self.sql.reference(&self.reading.parts.name, &name);
        self.reading.parts.values.push(NamedValue { name, is_text, expression });
        reference
    }

    /// The column's text, trimmed and in lower case.
    pub fn plain_text(&mut self) -> Result<String> {
        let text = self.sql.dialect.as_text(&self.column()?);
        Ok(self.add_cell(format!("text_{}", self.place), true, format!("LOWER({})", self.sql.dialect.trimmed(&text))))
    }

    pub fn is_missing(&self, text: &str) -> Result<String> {
        let dialect = self.sql.dialect;
        let words = self.sql.program.markers.words.iter().map(|word| dialect.string(word));
        Ok(format!("{text} IS NULL OR {text} IN ({})", words.collect::<Result<Vec<_>>>()?.join(", ")))
    }

    fn input(&mut self) -> Result<String> {
        let attribute = &self.field.attribute;
        match (attribute.categories(), attribute.date_format()) {
            (Some(codes), _) if self.field.reads() == Reads::Code => self.code(codes.len() - 1),
            (Some([listed @ .., _]), _) if self.field.takes_any_name() => self.category(listed),
            (Some(categories), _) => self.category(categories),
            (_, Some(format)) => self.milliseconds(format),
            _ => self.measurement(),
        }
    }

    /// The double that a column holds, where its text is a number.
    fn double_of(&mut self, text: &str) -> Result<String> {
        let dialect = self.sql.dialect;
        let column = self.column()?;
        let (prints_too_few_digits, stored) = match dialect {
            Dialect::Mysql | Dialect::Bigquery | Dialect::Spark => return Ok(dialect.as_double(text)),
            Dialect::Standard => {
                let name = format!("cell_{}", self.place);
                let twins =
                    [(format!("\"CELL_{}\"", self.place), column.clone()), (name.clone(), dialect.as_text(&column))];
                for (name, expression) in twins {
                    self.reading.stored.values.push(NamedValue { name, is_text: false, expression });
                }
                let stored = self.add_cell(name.clone(), false, name);
                (self.add_cell("is_sqlite".to_owned(), false, "CAST(1 = 1 AS VARCHAR) = '1'".to_owned()), stored)
            }
            // It prints six digits, which suit only a REAL.
            Dialect::Sqlserver => (format!("DATALENGTH({column}) <> 4"), column),
        };
        let [stored, printed] = [&stored, text].map(|value| dialect.as_double(value));
        Ok(format!("CASE WHEN {prints_too_few_digits} THEN {stored} ELSE {printed} END"))
    }

    /// A number, or what stands for one. `other` is the value of the text `other`, if that is one.
    fn number(&mut self, other: Option<usize>) -> Result<String> {
        let text = self.plain_text()?;
        let mut arms = vec![
            format!("WHEN {} THEN NULL", self.is_missing(&text)?),
            format!("WHEN {}\n  THEN {}", self.sql.dialect.is_number(&text), self.double_of(&text)?),
            format!("WHEN {text} IN ('true', 't') THEN 1 WHEN {text} IN ('false', 'f') THEN 0"),
            // MySQL and SQL Server have no infinity.
            format!("WHEN {text} IN ('inf', 'infinity') THEN {}", double(f64::MAX)),
            format!("WHEN {text} IN ('-inf', '-infinity') THEN {}", double(f64::MIN)),
        ];
        match self.sql.dialect {
            // Its own cast takes the infinities.
            Dialect::Bigquery => arms.truncate(3),
            // SQLite sorts a stored number before any text. Sparing it the other tests halves its time.
            Dialect::Standard => {
                let cell = format!("cell_{}", self.place);
                let stored = self.sql.dialect.as_double(&cell);
                arms.insert(0, format!("WHEN CASE WHEN is_sqlite THEN {cell} < '' END THEN {stored}"));
            }
            _ => {}
        }
        arms.extend(other.map(|code| format!("WHEN {text} = 'other' THEN {code}")));
        arms.push(format!("ELSE {UNREADABLE}"));
        Ok(case("", &arms))
    }

    fn measurement(&mut self) -> Result<String> {
        let number = self.number(None)?;
        let markers = &self.sql.program.markers.numbers;
        if markers.is_empty() && self.field.missing_between.is_none() {
            return Ok(number);
        }
        let number = self.add_part("number", false, number);
        let mut is_missing: Vec<_> =
            markers.iter().map(|&marker| format!("{number} = {}", comparand(marker))).collect();
        is_missing.push(format!("{number} IS NULL"));
        let fill = self.field.fill.map_or("NULL".to_owned(), double);
        let mut arms = vec![format!("WHEN {} THEN {fill}", is_missing.join(" OR "))];
        if let Some([least, most]) = self.field.missing_between {
            let is_marked = format!("{number} BETWEEN {} AND {}", double(least), double(most));
            arms.push(format!("WHEN {is_marked} AND {number} <> {UNREADABLE} THEN NULL"));
        }
        arms.push(format!("ELSE {number}"));
        Ok(case("", &arms))
    }

    /// A library's code for a category. `other` stands for all from itself on.
    fn code(&mut self, other: usize) -> Result<String> {
        let number = self.number(Some(other))?;
        let number = self.add_part("number", false, number);
        let floor = match self.sql.dialect {
            // SQLite may lack FLOOR. Its cast drops a fraction, where the others round.
            Dialect::Standard => {
                let whole = format!("CAST({number} AS INTEGER)");
                format!("{whole} - CASE WHEN {whole} > {number} THEN 1 ELSE 0 END")
            }
            _ => format!("FLOOR({number})"),
        };
        let arms = [
            format!("WHEN {number} = {UNREADABLE} THEN {number}"),
            format!("WHEN {number} < 0 OR {number} >= {other} THEN {other}"),
            format!("ELSE {floor}"),
        ];
        Ok(case("", &arms))
    }

    /// The first of several lookups that finds a category. Any other value is missing, or comes after `categories`.
    fn category(&mut self, categories: &[String]) -> Result<String> {
        let dialect = self.sql.dialect;
        let spelling = self.add_cell(format!("spelling_{}", self.place), true, dialect.as_text(&self.column()?));
        let indexed = || categories.iter().map(String::as_str).zip(0..);
        let mut lookups = Vec::new();
        if categories.iter().any(|category| category.trim_matches([' ', '\r']) != category) {
            lookups.push(self.lookup(&spelling, indexed())?);
        }
        // A category with no spaces around it goes before a padded twin.
        let mut trimmed: Vec<_> = indexed().map(|(category, index)| (category.trim_matches(' '), index)).collect();
        trimmed.sort_by_key(|&(text, index)| text.len() != categories[index].len());
        trimmed.retain(|&(text, index)| text.len() == categories[index].len() || !self.is_marker(text));
        if !trimmed.is_empty() {
            lookups.push(self.lookup(&dialect.trimmed(&spelling), trimmed)?);
        }

        let synonyms = &self.field.synonyms;
        let mut words: Vec<_> = synonyms.words.iter().map(|&(word, index)| (word.to_owned(), index)).collect();
        if self.sql.program.merges_case {
            let folded = indexed().map(|(category, index)| (category.trim().to_lowercase(), index));
            words.extend(folded.filter(|(word, _)| !self.is_marker(word)));
        }
        if !words.is_empty() {
            let text = self.plain_text()?;
            lookups.push(self.lookup(&text, words.iter().map(|(word, index)| (word.as_str(), *index)))?);
        }
        if !synonyms.numbers.is_empty() {
            let text = self.plain_text()?;
            let arm = format!("WHEN {text} <> '' AND {}\n  THEN {}", dialect.is_number(&text), self.double_of(&text)?);
            let number = self.add_part("number", false, case("", &[arm]));
            let arms = synonyms.numbers.iter().map(|&(value, index)| format!("WHEN {} THEN {index}", comparand(value)));
            lookups.push(case(&number, &arms.collect::<Vec<_>>()));
        }
        if self.field.takes_any_name() {
            let text = self.plain_text()?;
            lookups.push(format!("CASE WHEN {} THEN NULL ELSE {} END", self.is_missing(&text)?, categories.len()));
        }
        Ok(match &lookups[..] {
            [] => dialect.as_double("NULL"),
            [only] => only.clone(),
            _ => format!("COALESCE(\n{}\n)", indented(&lookups.join(",\n"))),
        })
    }

    fn is_marker(&self, text: &str) -> bool {
        self.sql.program.markers.words.contains(&text.to_lowercase())
    }

    /// The index of the first entry that equals `text`, or NULL.
    fn lookup<'e>(&self, text: &str, entries: impl IntoIterator<Item = (&'e str, usize)>) -> Result<String> {
        let dialect = self.sql.dialect;
        let mut listed = FxHashSet::default();
        let mut arms = Vec::new();
        for (entry, index) in entries {
            if listed.insert(entry) {
                arms.push(format!("WHEN {} THEN {index}", dialect.exact_string(entry)?));
            }
        }
        Ok(case(&dialect.exactly(text), &arms))
    }
}

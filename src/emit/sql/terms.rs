//! The query's terms and conditions as text.

use super::dialect::{case, comparand, double};
use super::{NamedValue, Sql, Step};
use crate::emit::syntax::{Binds, Text};
use crate::emit::text::comment;
use crate::error::Result;
use crate::lower::{Condition, InputValues, MathFunction, Operator, QueryStage, Term};
use crate::options::Dialect;

/// Engines limit how deep an expression is, and a sum is as deep as it is long.
const MOST_OPERANDS: usize = 200;
/// A `CASE` that is no longer than this may stand on one line.
const LONGEST_LINE: usize = 150;
const ARMS_PER_LINE: usize = 6;
const MOST_CATEGORIES_IN_REMARK: usize = 4;

impl Sql<'_> {
    /// A value of an earlier step.
    pub(super) fn reference(&self, step: &str, name: &str) -> String {
        // A join sees the table's own columns too, where a subquery's names hide them.
        if self.dialect == Dialect::Standard { name.to_owned() } else { format!("{step}.{name}") }
    }

    pub(super) fn input(&self, feature: usize) -> String {
        let input = &self.input_names[&feature];
        self.reference(&input.step, &input.name)
    }

    pub(super) fn step(&self, stage: &QueryStage) -> Result<Step> {
        let mut values = Vec::new();
        for column in &stage.columns {
            let expression = self.term(&column.value)?.text;
            values.push(NamedValue { name: column.name.clone(), is_text: column.is_text, expression });
        }
        Ok(Step { name: stage.name.clone(), remark: stage.remark, values })
    }

    pub(super) fn term(&self, term: &Term) -> Result<Text> {
        Ok(match term {
            // PostgreSQL keeps a literal as a decimal, and would convert the result for every row.
            &Term::Number(value) if self.dialect == Dialect::Standard => self.dialect.as_double(&double(value)).into(),
            &Term::Number(value) => double(value).into(),
            Term::Text(text) if self.packs_outputs() => {
                self.dialect.string(&serde_json::Value::from(text.as_str()).to_string())?.into()
            }
            Term::Text(text) => self.dialect.string(text)?.into(),
            Term::Null => "NULL".to_owned().into(),
            Term::Column(stage, name) => self.reference(stage, name).into(),
            &Term::Input(feature) => self.input(feature).into(),
            Term::PlaceAmong(number, numbers) => self.place_among(number, numbers)?.into(),
            Term::Item(items, place) => self.item(items, place)?.into(),
            Term::Case(arms, last) => self.case(arms, last)?.into(),
            Term::Sum(terms) => self.chain(terms, '+', Binds::Sum)?,
            Term::Product(terms) => self.chain(terms, '*', Binds::Product)?,
            Term::Difference(terms) => self.chain(&terms[..], '-', Binds::Sum)?,
            Term::Quotient(terms) => self.chain(&terms[..], '/', Binds::Product)?,
            Term::Call(function, argument) => {
                let name = match function {
                    MathFunction::Abs => "ABS",
                    MathFunction::Exp => "EXP",
                    MathFunction::Ln => self.dialect.logarithm(),
                };
                format!("{name}({})", self.term(argument)?.text).into()
            }
        })
    }

    fn place_among(&self, number: &Term, numbers: &[u64]) -> Result<String> {
        if numbers.is_empty() {
            return Ok("0".to_owned());
        }
        let arms: Vec<_> = (0..).zip(numbers).map(|(place, number)| format!("WHEN {number} THEN {place}")).collect();
        let mut lines: Vec<_> = arms.chunks(ARMS_PER_LINE).map(|arms| arms.join(" ")).collect();
        lines.push(format!("ELSE {}", numbers.len()));
        Ok(case(&self.term(number)?.text, &lines))
    }

    /// The items are written as one string, in which each has equally many digits.
    fn item(&self, items: &[u8], place: &Term) -> Result<String> {
        let width = items.iter().max().map_or(1, |largest| largest.to_string().len());
        let digits: String = items.iter().map(|item| format!("{item:0width$}")).collect();
        let start = format!("{} * {width} + 1", self.term(place)?.within(Binds::Product));
        Ok(self.dialect.as_double(&self.dialect.substring(&format!("'{digits}'"), &start, width)))
    }

    /// A term beside a double, which gives a literal its type.
    fn beside_double(&self, term: &Term) -> Result<Text> {
        match term {
            &Term::Number(value) => Ok(double(value).into()),
            Term::Sum(terms) if terms.len() == 1 => self.beside_double(&terms[0]),
            _ => self.term(term),
        }
    }

    fn chain(&self, terms: &[Term], operator: char, binds: Binds) -> Result<Text> {
        let first = self.term(&terms[0])?;
        if terms.len() == 1 {
            return Ok(first);
        }
        let tighter = if binds == Binds::Sum { Binds::Product } else { Binds::Prefix };
        let mut operands = vec![first.within(binds)];
        for term in &terms[1..] {
            operands.push(self.beside_double(term)?.within(tighter));
        }
        let is_short = operands.iter().map(String::len).sum::<usize>() <= LONGEST_LINE;
        let separator = if is_short { format!(" {operator} ") } else { format!("\n{operator} ") };
        while operands.len() > MOST_OPERANDS {
            operands = operands.chunks(MOST_OPERANDS).map(|chunk| format!("({})", chunk.join(&separator))).collect();
        }
        Ok(Text::new(binds, operands.join(&separator)))
    }

    fn case(&self, arms: &[(Vec<Condition>, Term)], last: &Term) -> Result<String> {
        let mut lines = Vec::new();
        for (conditions, then) in arms {
            let conditions =
                conditions.iter().map(|condition| self.condition(condition)).collect::<Result<Vec<_>>>()?;
            lines.push(format!("WHEN {} THEN {}", conditions.join(" AND "), self.beside_double(then)?.text));
        }
        lines.push(format!("ELSE {}", self.term(last)?.text));
        let is_number = |term: &Term| matches!(term, Term::Number(_));
        let is_short = lines.iter().map(String::len).sum::<usize>() <= LONGEST_LINE;
        if is_short && arms.iter().all(|(_, then)| is_number(then)) && !lines.iter().any(|line| line.contains('\n')) {
            return Ok(format!("CASE {} END", lines.join(" ")));
        }
        Ok(case("", &lines))
    }

    fn condition(&self, condition: &Condition) -> Result<String> {
        Ok(match condition {
            Condition::IsNull(term) => format!("{} IS NULL", self.term(term)?.text),
            Condition::Compare(left, operator, right) => {
                format!("{} {} {}", self.term(left)?.text, symbol(*operator), self.beside_double(right)?.text)
            }
            Condition::Input { feature, values, or_missing } => {
                let input = self.input(*feature);
                match (self.test(&input, *feature, values), or_missing) {
                    (None, false) => "1 = 0".to_owned(),
                    (None, true) => format!("{input} IS NULL"),
                    (Some(test), false) => test,
                    (Some(test), true) => format!("({test} OR {input} IS NULL)"),
                }
            }
        })
    }

    fn test(&self, input: &str, feature: usize, values: &InputValues) -> Option<String> {
        let attribute = &self.program.fields[feature].attribute;
        // People read the query of one tree.
        let remarked = |test: String, remark: Option<String>| match remark.filter(|_| self.query.is_one_tree) {
            Some(remark) => format!("{test} /* {} */", comment(&remark)),
            None => test,
        };
        let among = |categories: &[usize], [is_one, is_among]: [&str; 2]| {
            let indices: Vec<_> = categories.iter().map(usize::to_string).collect();
            let test = match &indices[..] {
                [index] => format!("{input} {is_one} {index}"),
                _ => format!("{input} {is_among} ({})", indices.join(", ")),
            };
            let names = || categories.iter().map(|&index| attribute.category(index)).collect::<Vec<_>>().join(", ");
            remarked(test, (categories.len() <= MOST_CATEGORIES_IN_REMARK).then(names))
        };
        Some(match values {
            InputValues::None => return None,
            InputValues::All => format!("{input} IS NOT NULL"),
            &InputValues::Compared(operator, threshold) => {
                let test = format!("{input} {} {}", symbol(operator), comparand(threshold));
                remarked(test, attribute.date_format().map(|format| format.text(threshold)))
            }
            InputValues::Listed(categories) => among(categories, ["=", "IN"]),
            InputValues::Unlisted(categories) => among(categories, ["<>", "NOT IN"]),
        })
    }
}

fn symbol(comparison: Operator) -> &'static str {
    match comparison {
        Operator::Less => "<",
        Operator::AtMost => "<=",
        Operator::Greater => ">",
        Operator::AtLeast => ">=",
        _ => unreachable!("a query compares only by order"),
    }
}

//! One SQL query, which adds the column `prediction` to a table.

mod conditions;
mod dialect;

use askama::Template;
use rustc_hash::FxHashMap;

use super::{Backend, Harness, SourceFile, Unit, literals, text};
use crate::data::DateFormat;
use crate::error::{Error, Result, counted, quoted};
use crate::lower::{Case, Cases, Program, Target};
use crate::model::{LabelRule, Link, Scoring};
use crate::options::Dialect;
use dialect::double;

pub(super) const BACKEND: Backend = Backend {
    title: "SQL",
    extensions: &["sql"],
    target: Target { is_one_expression: true, ..Target::INTERPRETED },
    own_options: &["from", "dialect"],
    unit_name: |name, _| name.to_owned(),
    names_file_after_unit: false,
    write,
    declared_types: |_| Vec::new(),
    // Python's SQLite takes doubles as they are, where a shell would take digits.
    compiler: ["PYTHON", "python3"],
    compiler_flags: None,
    harness: |program, _, _, folder| {
        Harness::interpreted("rule.sql", ("driver.py", Driver { program }.to_string()), folder)
    },
};

/// Engines limit how deep an expression is, and a sum is as deep as it is long.
const MOST_TERMS_PER_SUM: usize = 200;
/// Each score is compared with every later one.
const MOST_SCORES: usize = 200;

struct Sql<'a> {
    program: &'a Program,
    dialect: Dialect,
}

/// The parts of the table's name. One that was given may start with its schema.
fn table<'a>(unit: &Unit<'a>) -> Vec<&'a str> {
    unit.options.from.as_deref().map_or(vec![unit.input_stem], |name| name.split('.').collect())
}

fn write(program: &Program, unit: &Unit) -> Result<Vec<SourceFile>> {
    let (sql, cases) = (
        Sql { program, dialect: unit.options.dialect.unwrap_or_default() },
        program.cases.as_ref().expect("the target asks for them"),
    );
    check_names(program)?;
    let table = table(unit).into_iter().map(|part| sql.dialect.name(part)).collect::<Result<Vec<_>>>()?.join(".");
    let (header, answer) = (text::header(program, "--"), sql.answer(cases)?);
    let mut rule = String::new();
    if let Some((case, texts)) = &cases.explanation {
        let case = sql.case(case, "  ", &|node| sql.dialect.string(&texts[node as usize]))?;
        rule = format!(",\n  {case} AS {}", sql.dialect.name("rule")?);
    }
    Ok(SourceFile::only(format!("{header}SELECT\n  x.*,\n  {answer} AS prediction{rule}\nFROM {table} AS x\n")))
}

/// Most engines ignore letter case in names, even quoted ones.
fn check_names(program: &Program) -> Result<()> {
    let mut seen = FxHashMap::default();
    for (feature, name) in program.feature_names().into_iter().enumerate() {
        if let Some((twin, other)) = seen.insert(name.to_ascii_lowercase(), (feature, name))
            && (program.slots.contains(&feature) || program.slots.contains(&twin))
        {
            return Err(Error::data(format!("SQL cannot tell column {} from {}", quoted(name), quoted(other)))
                .help("rename one"));
        }
    }
    Ok(())
}

impl Sql<'_> {
    fn label(&self, label: usize) -> Result<String> {
        self.dialect.string(&self.program.class.labels().unwrap_or_default()[label])
    }

    fn case(&self, case: &Case, indent: &str, outcome: &dyn Fn(f64) -> Result<String>) -> Result<String> {
        let (list, last) = match case {
            &Case::Outcome(number) => return outcome(number),
            Case::Unknown => return Ok("NULL".to_owned()),
            Case::List(list, last) => (list, last),
        };
        let (mut text, inner) = ("CASE".to_owned(), format!("{indent}  "));
        for (conditions, then) in list {
            let conditions =
                conditions.iter().map(|condition| self.condition(condition)).collect::<Result<Vec<_>>>()?;
            text.extend([
                "\n",
                &inner,
                "WHEN ",
                &conditions.join(" AND "),
                " THEN ",
                &self.case(then, &inner, outcome)?,
            ]);
        }
        Ok(format!("{text}\n{inner}ELSE {}\n{indent}END", self.case(last, &inner, outcome)?))
    }

    fn score(&self, trees: &[Case], base: f64, divisor: f64) -> Result<String> {
        let trees = trees.iter().map(|tree| self.case(tree, "      ", &|number| Ok(double(number))));
        let (mut terms, plus) = (trees.collect::<Result<Vec<_>>>()?, "\n      + ");
        terms.insert(0, self.dialect.as_double(double(base)));
        while terms.len() > MOST_TERMS_PER_SUM {
            terms = terms.chunks(MOST_TERMS_PER_SUM).map(|terms| format!("({})", terms.join(plus))).collect();
        }
        Ok(if divisor == 1.0 { terms.join(plus) } else { format!("({}) / {}", terms.join(plus), double(divisor)) })
    }

    fn answer(&self, cases: &Cases) -> Result<String> {
        let Some(scoring) = &cases.scoring else {
            let answer = |number: f64| {
                if self.program.predicts_value() { Ok(double(number)) } else { self.label(number as usize) }
            };
            return self.case(&cases.scores[0][0], "  ", &answer);
        };
        if cases.scores.len() > MOST_SCORES {
            return Err(Error::data(format!("a query can sum trees for at most {}", counted(MOST_SCORES, "label")))
                .help("write another language"));
        }
        let score = |(index, trees): (usize, &Vec<Case>)| {
            Ok(format!("{} AS score_{index}", self.score(trees, scoring.base[index], scoring.divisor)?))
        };
        let scores = cases.scores.iter().enumerate().map(score).collect::<Result<Vec<_>>>()?.join(",\n      ");
        Ok(format!(
            "(\n    SELECT {}\n    FROM (SELECT\n      {scores}\n    ) AS scores\n  )",
            self.answer_of_scores(scoring)?
        ))
    }

    fn answer_of_scores(&self, scoring: &Scoring) -> Result<String> {
        let second_if = |operator, cutoff| {
            Ok(format!(
                "CASE WHEN score_0 {operator} {} THEN {} ELSE {} END",
                double(cutoff),
                self.label(1)?,
                self.label(0)?
            ))
        };
        match scoring.label_rule {
            _ if self.program.predicts_value() => Ok(self.value(scoring.link)),
            LabelRule::Above(cutoff) => second_if(">", cutoff),
            LabelRule::AtLeast(cutoff) => second_if(">=", cutoff),
            LabelRule::ClearlyLargest => {
                Err(Error::data("a query cannot choose among sums with a margin").help("use `LabelRule::Largest`"))
            }
            _ => {
                let (last, mut text) = (scoring.base.len() - 1, "CASE".to_owned());
                for label in 0..last {
                    let leads: Vec<_> =
                        (label + 1..=last).map(|other| format!("score_{label} >= score_{other}")).collect();
                    text += &format!("\n      WHEN {} THEN {}", leads.join(" AND "), self.label(label)?);
                }
                if last == 0 { self.label(0) } else { Ok(format!("{text}\n      ELSE {}\n    END", self.label(last)?)) }
            }
        }
    }

    fn value(&self, link: Link) -> String {
        // PostgreSQL stops at an overflow or an underflow.
        let exp = |power: &str| {
            format!("EXP(CASE WHEN {power} < -700 THEN -700 WHEN {power} > 700 THEN 700 ELSE {power} END)")
        };
        match link {
            Link::Identity | Link::Softmax => "score_0".to_owned(),
            Link::Exp => exp("score_0"),
            Link::Sigmoid(slope) => format!("1 / (1 + {})", exp(&format!("{} * score_0", double(-slope)))),
            Link::Softplus => {
                format!("(score_0 + ABS(score_0)) / 2 + {}(1 + {})", self.dialect.logarithm(), exp("-ABS(score_0)"))
            }
            Link::SignedSquare => "score_0 * ABS(score_0)".to_owned(),
            Link::Step => "CASE WHEN score_0 > 0 THEN 1 ELSE 0 END".to_owned(),
        }
    }
}

#[derive(Template)]
#[template(path = "sql/driver.py", escape = "none")]
struct Driver<'a> {
    program: &'a Program,
}

fn python_list(texts: impl IntoIterator<Item: AsRef<str>>) -> String {
    format!("[{}]", text::list(texts.into_iter().map(|text| literals::unicode_string(text.as_ref())), ""))
}

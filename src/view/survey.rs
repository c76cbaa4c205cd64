//! How each column was read, as a table of text.

use std::fmt;

use super::words;
use crate::data::{Column, DateFormat, Kind, Survey};
use crate::error::{counted, printable};

const MOST_CATEGORIES: usize = 3;

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = vec![["#", "Column", "Role", "Type", "Missing", "Values", "Remark"].map(str::to_owned).to_vec()];
        for (index, column) in self.columns.iter().enumerate() {
            let noun = if column.role == "class" { "label" } else { "category" };
            let contents = match &column.contents {
                Some((kind, values)) => describe(kind, values, self.rows, noun),
                None => Default::default(),
            };
            let naming = [(index + 1).to_string(), printable(&column.name), column.role.to_owned()];
            rows.push(naming.into_iter().chain(contents).chain(column.remark.clone()).collect());
        }
        writeln!(f, "{}, {}\n", counted(self.rows, "row"), counted(self.columns.len(), "column"))?;
        f.write_str(&words::columns(&rows, |column| column != 0 && column != 4))
    }
}

/// The type, the count of missing values, and the range or the commonest categories, which `noun` names.
fn describe(kind: &Kind, column: &Column, rows: usize, noun: &str) -> [String; 3] {
    let missing = column.stored().filter(|(_, value)| value.is_nan()).count();
    let omitted = std::iter::repeat_n(0.0, rows - column.stored().len());
    let known = || column.stored().map(|(_, value)| value).filter(|value| !value.is_nan()).chain(omitted.clone());
    let range = |text: &dyn Fn(f64) -> String| {
        let ends = known().reduce(f64::min).zip(known().reduce(f64::max));
        ends.map_or(String::new(), |(least, most)| format!("{} to {}", text(least), text(most)))
    };
    let (kind, values) = match kind {
        Kind::Numeric => ("number".to_owned(), range(&|value| format!("{value:?}").trim_end_matches(".0").to_owned())),
        Kind::Date { format } => {
            let kind = if *format == DateFormat::Time { "time" } else { "date" };
            (kind.to_owned(), range(&|millis| format.text(millis)))
        }
        Kind::Nominal { categories } => {
            let mut counts: Vec<_> = categories.iter().map(|category| (category, 0)).collect();
            for index in known() {
                counts[index as usize].1 += 1;
            }
            counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            let mut shown: Vec<_> = counts
                .iter()
                .take(MOST_CATEGORIES)
                .map(|(category, count)| format!("{} ({count})", words::shortened(&printable(category), 16)))
                .collect();
            if categories.len() > MOST_CATEGORIES {
                shown.push("…".to_owned());
            }
            (counted(categories.len(), noun), shown.join(", "))
        }
    };
    [kind, missing.to_string(), values]
}

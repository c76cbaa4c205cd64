//! A raw column as the type that someone asks for, whether the file gave it a type or not.

use super::arff;
use super::cells::{Cells, Fault, LetterCase, Marks, MissingSpellings, TextColumn, check_weight, infinite, shown_mark};
use super::distinct::DistinctValues;
use super::raw::{RawColumn, RawTable, RawValues};
use crate::data::{Column, DateFormat, Kind, limits};
use crate::error::{Error, Result, quoted};
use crate::options::{DecimalMark, ReadOptions};

pub(super) struct Converter<'a> {
    pub table: &'a RawTable<'a>,
    pub case: LetterCase,
    marks: Marks,
    markers: MissingSpellings,
}

impl<'a> Converter<'a> {
    /// `columns` are those in use. `trained_mark` settles numbers that the file itself leaves open.
    pub fn new<'c>(
        table: &'a RawTable,
        columns: impl Iterator<Item = &'c RawColumn> + Clone,
        options: &ReadOptions,
        trained_mark: Option<DecimalMark>,
    ) -> Self {
        let untyped = columns.filter_map(|column| match &column.values {
            RawValues::Untyped(cells) => Some(cells),
            _ => None,
        });
        let shown = match &table.source.part {
            Some(part) if untyped.clone().next().is_some() => {
                *part.carried().shown_mark.get_or_insert_with(|| shown_mark(untyped.clone()))
            }
            _ => shown_mark(untyped.clone()),
        };
        let marks = Marks { given: options.decimal, trained: trained_mark, shown, delimiter: table.delimiter };
        let case = match (options.merge_case, options.keep_case || table.delimiter.is_none()) {
            (true, _) => LetterCase::Merge,
            (_, true) => LetterCase::Keep,
            _ => LetterCase::Refuse,
        };
        // ARFF has its own way to say missing, so `NA` is a category there.
        let mut markers = MissingSpellings::new(&options.na, options.only_na || table.delimiter.is_none());
        for cells in untyped {
            markers.learn_from(cells);
        }
        Self { table, case, marks, markers }
    }

    pub fn text<'c>(&'c self, name: &'c str, cells: &'c Cells) -> TextColumn<'c> {
        TextColumn { name, cells, markers: &self.markers, marks: self.marks, undecoded: self.table.source.undecoded }
    }

    /// Applies `read` to the column's text. For a typed column that is the text of each distinct value.
    pub fn reread<T>(
        &self,
        column: &RawColumn,
        read: impl Fn(TextColumn) -> Result<(T, Vec<f64>), Fault>,
    ) -> Result<(T, Column)> {
        column.refuse_unreadable()?;
        let rows = self.table.row_count();
        let by_row = |cells: &Cells| {
            let text = self.text(&column.name, cells);
            let (found, values) =
                text.check_cells().and_then(|()| read(text)).map_err(|fault| self.table.at_cell(fault))?;
            Ok((found, Column::Dense(values)))
        };
        let (kind, values) = match &column.values {
            RawValues::Untyped(cells) => return by_row(cells),
            RawValues::Strings(starts) => return by_row(&arff::strings(self.table.source, starts, rows)),
            RawValues::Typed(kind, values) => (kind, values),
            RawValues::Unreadable(_) => unreachable!("it was refused"),
        };
        let distinct = DistinctValues::of(kind, values, rows);
        let mut cells = Cells::default();
        for &value in distinct.values() {
            match kind {
                Kind::Nominal { categories } => cells.push(&categories[value as usize]),
                _ => cells.push(&value.to_string()),
            }
        }
        let text = TextColumn { marks: Marks::default(), ..self.text(&column.name, &cells) };
        let (found, converted) = read(text).map_err(|fault| {
            let row = (0..rows).find(|&row| values.get(row) == distinct.values()[fault.row]).unwrap_or(0);
            self.table.at_cell(Fault { row, ..fault })
        })?;
        Ok((found, values.map(rows, |value| distinct.place_of(value).map_or(value, |place| converted[place]))))
    }

    /// In a file that is read in parts, a column keeps the first decimal mark that it shows.
    fn with_earlier_mark<'c>(&self, mut text: TextColumn<'c>) -> TextColumn<'c> {
        let Some(part) = &self.table.source.part else { return text };
        let earlier = part.carried().marks.get(text.name).copied();
        if earlier.is_some() {
            text.marks.given = earlier;
        } else if (text.cells.contains(".") || text.cells.contains(","))
            && let Ok(mark) = text.decimal_mark()
        {
            part.carried().marks.insert(text.name.to_owned(), mark);
        }
        text
    }

    pub fn numbers(&self, column: RawColumn) -> Result<Column> {
        match column.values {
            RawValues::Typed(Kind::Numeric | Kind::Date { .. }, values) => {
                Ok(self.without_markers(&Kind::Numeric, values))
            }
            _ => Ok(self.reread(&column, |text| Ok(((), text.numbers()?)))?.1),
        }
    }

    /// Like [`Converter::numbers`], and a boolean is 0 or 1.
    pub fn numbers_and_booleans(&self, column: RawColumn) -> Result<Column> {
        if let RawValues::Typed(Kind::Numeric | Kind::Date { .. }, _) = column.values {
            return self.numbers(column);
        }
        Ok(self.reread(&column, |text| Ok(((), self.with_earlier_mark(text).numbers_and_booleans()?)))?.1)
    }

    pub fn dates(&self, column: RawColumn, format: &DateFormat) -> Result<Column> {
        match column.values {
            RawValues::Typed(Kind::Date { .. }, values) => Ok(values),
            _ => Ok(self.reread(&column, |text| Ok(((), text.dates(format)?)))?.1),
        }
    }

    pub fn categories(&self, column: RawColumn) -> Result<(Kind, Column)> {
        match column.values {
            RawValues::Typed(kind @ Kind::Nominal { .. }, values) if self.case != LetterCase::Merge => {
                if let Kind::Nominal { categories } = &kind {
                    let of_column = |error: Error| error.about(&format!("column {}", quoted(&column.name)));
                    limits::CATEGORIES.check(categories.len()).map_err(of_column)?;
                }
                let values = self.without_markers(&kind, values);
                Ok((kind, values))
            }
            _ => self
                .reread(&column, |text| text.categories(self.case))
                .map(|(categories, values)| (Kind::Nominal { categories }, values)),
        }
    }

    /// A typed column with the user's own markers made missing.
    pub fn without_markers(&self, kind: &Kind, values: Column) -> Column {
        if !self.markers.has_given() {
            return values;
        }
        let is_marker = |value: f64| match kind {
            Kind::Nominal { categories } => {
                !value.is_nan()
                    && categories.get(value as usize).is_some_and(|category| self.markers.is_given(category))
            }
            _ => self.markers.is_given_number(value),
        };
        values.map(self.table.row_count(), |value| if is_marker(value) { f64::NAN } else { value })
    }

    /// A row to predict may hold an infinite value, but no threshold can be learned from one.
    pub fn refuse_infinite(&self, name: &str, values: &Column) -> Result<()> {
        let Some((row, _)) = values.stored().find(|(_, value)| value.is_infinite()) else { return Ok(()) };
        Err(self.table.at_cell(Fault { row, cell: "inf".to_owned(), error: infinite(name) }))
    }

    /// A number for each row's group. Rows where the column is missing are one group.
    pub fn groups(&self, column: &RawColumn) -> Result<Vec<u32>> {
        let ((), groups) = self.reread(column, |text| Ok(((), text.groups())))?;
        Ok(groups.into_classes(self.table.row_count()))
    }

    /// Each row's cell as the file spells it or, where the file declared a type, as treegen would.
    pub fn spellings(&self, column: &RawColumn) -> Vec<String> {
        let rows = self.table.row_count();
        let spell = |kind: &Kind, value: f64| match kind {
            _ if value.is_nan() => String::new(),
            Kind::Numeric => value.to_string(),
            Kind::Date { format } => format.text(value),
            Kind::Nominal { categories } => categories[value as usize].clone(),
        };
        match &column.values {
            RawValues::Untyped(cells) => cells.iter().map(str::to_owned).collect(),
            RawValues::Strings(starts) => {
                arff::strings(self.table.source, starts, rows).iter().map(str::to_owned).collect()
            }
            RawValues::Typed(kind, values) => (0..rows).map(|row| spell(kind, values.get(row))).collect(),
            RawValues::Unreadable(_) => vec![String::new(); rows],
        }
    }

    /// The column as weights, times any that the rows themselves carry.
    pub fn weights(&self, column: RawColumn) -> Result<Vec<f64>> {
        let values = self.numbers(column)?;
        let weight = |row: usize| {
            let weight = values.get(row) * self.table.weights.as_ref().map_or(1.0, |weights| weights[row]);
            check_weight(weight)
                .map(|()| weight)
                .map_err(|error| self.table.at_cell(Fault { row, cell: weight.to_string(), error }))
        };
        (0..self.table.row_count()).map(weight).collect()
    }
}

//! The rows to check on: the tables' own, and made-up ones.

use crate::data::Table;
use crate::error::printable;
use crate::lower::Program;
use crate::model::{Model, Test};
use crate::probe::probes;

pub(super) struct CheckedRows<'a> {
    model: &'a Model,
    tables: &'a [&'a Table],
    tested: Vec<usize>,
    /// The values of the tested features, row after row.
    values: Vec<f64>,
    count: usize,
}

impl<'a> CheckedRows<'a> {
    pub fn new(model: &'a Model, tables: &'a [&'a Table]) -> Self {
        let tested = model.tested_features();
        let mut rows = Self { model, tables, tested: tested.clone(), values: Vec::new(), count: 0 };
        for table in tables {
            for row in 0..table.row_count() {
                rows.push(tested.iter().map(|&feature| table.columns[feature].get(row)));
            }
        }
        let mut last = Vec::new();
        probes(model, model.number(), |row| {
            rows.push(row.iter().copied());
            row.clone_into(&mut last);
        });
        rows.add_awkward_values(&last);
        rows
    }

    fn push(&mut self, row: impl Iterator<Item = f64>) {
        self.values.extend(row);
        self.count += 1;
    }

    /// What `from_row` must round, saturate or take as missing, once for each feature.
    fn add_awkward_values(&mut self, base: &[f64]) {
        let model = self.model;
        let mut is_done = vec![false; self.tested.len()];
        for (feature, test) in model.tests() {
            let slot = self.tested.partition_point(|&other| other < feature);
            if std::mem::replace(&mut is_done[slot], true) {
                continue;
            }
            let near = match test.threshold() {
                Some(threshold) => {
                    let input = &model.inputs[feature];
                    let is_below = matches!(test, Test::Below(_));
                    let across = if is_below { input.next_down(threshold) } else { input.next_up(threshold) };
                    let halfway = threshold.midpoint(across);
                    [halfway, halfway.next_down(), halfway.next_up()]
                        .map(|value| if value.is_subnormal() || (value as f32).is_subnormal() { 0.0 } else { value })
                }
                _ => [-1.0, 0.5, model.schema.features[feature].category_count() as f64],
            };
            for value in near.into_iter().chain([f64::INFINITY, f64::NEG_INFINITY, 1e30, -1e30]) {
                // With the rest missing, blending is sure to reach the test.
                for rest_is_missing in [false, true] {
                    self.push(base.iter().enumerate().map(|(at, &other)| {
                        if at == slot {
                            value
                        } else if rest_is_missing {
                            f64::NAN
                        } else {
                            other
                        }
                    }));
                }
            }
        }
    }

    /// A database holds a date to the millisecond, and only within its range. A query takes infinity for the
    /// largest double.
    pub fn fit_to_database(&mut self) {
        for (value, &feature) in self.values.iter_mut().zip(self.tested.iter().cycle()) {
            *value = value.clamp(f64::MIN, f64::MAX);
            if let Some(range) = self.model.schema.features[feature].date_format().map(|format| format.range_in_sql()) {
                *value = value.floor().clamp(*range.start(), *range.end());
            }
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn table_rows(&self) -> usize {
        self.tables.iter().map(|table| table.row_count()).sum()
    }

    /// A feature that is not tested is missing.
    pub fn value(&self, row: usize, feature: usize) -> f64 {
        self.tested.binary_search(&feature).map_or(f64::NAN, |slot| self.values[row * self.tested.len() + slot])
    }

    /// What a driver reads, in this machine's byte order.
    pub fn to_bytes(&self, program: &Program) -> Vec<u8> {
        let places =
            self.tested.iter().enumerate().map(|(slot, &feature)| if program.is_minimal { slot } else { feature });
        let counts = [self.count, self.tested.len()].into_iter().chain(places).map(|count| count as f64);
        let values = self.values.iter().zip(self.tested.iter().cycle());
        let values = values
            .map(|(&value, &feature)| if program.is_minimal { self.as_field(program, feature, value) } else { value });
        counts.chain(values).flat_map(f64::to_ne_bytes).collect()
    }

    /// What `from_row` would store.
    fn as_field(&self, program: &Program, feature: usize, value: f64) -> f64 {
        match self.model.schema.features[feature].categories() {
            // A query has no fields, and takes the value as it stands.
            Some(_) if program.query.is_some() => value,
            Some(categories) => self.model.category(feature, value).unwrap_or(categories.len()) as f64,
            None if program.number.is_float() => value,
            None if value.is_nan() => -program.number.largest() - 1.0,
            None => self.model.inputs[feature].stored(value),
        }
    }

    pub fn describe(&self, index: usize) -> String {
        let cell = |&feature: &usize| {
            let attribute = &self.model.schema.features[feature];
            let value = self.value(index, feature);
            let category = attribute
                .categories()
                .and_then(|categories| categories.get(value as usize))
                .filter(|_| value >= 0.0 && value.fract() == 0.0);
            let text = category.map_or_else(
                || if value.is_nan() { "?".to_owned() } else { format!("{value:?}") },
                |category| printable(category),
            );
            format!("{} = {text}", printable(&attribute.name))
        };
        let cells = self.tested.iter().map(cell).collect::<Vec<_>>().join(", ");
        let mut row = index;
        for table in self.tables {
            if row < table.row_count() {
                return format!("row {} of {}: {cells}", row + 1, table.source);
            }
            row -= table.row_count();
        }
        format!("made-up row {}: {cells}", row + 1)
    }
}

//! The distinct values of a column that has a type.

use rustc_hash::FxHashMap;

use crate::data::{Column, Kind};

pub(super) struct DistinctValues {
    /// In rising order, without NaN.
    values: Vec<f64>,
    places: Places,
}

enum Places {
    ByCategory(Vec<Option<usize>>),
    ByBits(FxHashMap<u64, usize>),
}

/// The hash mixes low bits best, and a round number has only high ones.
fn key(value: f64) -> u64 {
    value.to_bits().swap_bytes()
}

impl DistinctValues {
    pub fn of(kind: &Kind, column: &Column, rows: usize) -> Self {
        let stored = column.parts().1;
        let omitted = (stored.len() < rows).then_some(0.0);
        let present = stored.iter().copied().chain(omitted).filter(|value| !value.is_nan());
        let mut values = Vec::new();
        if let Kind::Nominal { categories } = kind {
            let mut places = vec![None; categories.len()];
            for category in present {
                places[category as usize] = Some(0);
            }
            for (category, place) in places.iter_mut().enumerate().filter(|(_, place)| place.is_some()) {
                *place = Some(values.len());
                values.push(category as f64);
            }
            return Self { values, places: Places::ByCategory(places) };
        }
        let mut places = FxHashMap::default();
        values.extend(present.filter(|&value| places.insert(key(value), 0).is_none()));
        values.sort_unstable_by(f64::total_cmp);
        places.extend(values.iter().enumerate().map(|(place, &value)| (key(value), place)));
        Self { values, places: Places::ByBits(places) }
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    #[inline]
    pub fn place_of(&self, value: f64) -> Option<usize> {
        match &self.places {
            _ if value.is_nan() => None,
            Places::ByCategory(places) => *places.get(value as usize)?,
            Places::ByBits(places) => places.get(&key(value)).copied(),
        }
    }
}

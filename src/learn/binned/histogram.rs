//! Sums over the rows in each bin of some features.
//!
//! The sums are whole numbers, so one histogram can be taken from another exactly, and in any order of adding.

use super::{BinnedFeature, BinnedRows};

/// Sums come in blocks of this many, which are added as one vector.
pub(in crate::learn) const LANES: usize = 4;
const BATCH: usize = 128;
pub(in crate::learn) type Lanes = [i32; LANES];
pub(super) const EMPTY: Lanes = [0; LANES];

/// What each row adds to its bins.
pub(in crate::learn) trait RowStatistics {
    type Statistic: Copy;
    /// The blocks of sums per bin.
    fn blocks(&self) -> usize;
    fn of(&self, row: u32) -> Self::Statistic;
    fn add(&self, statistic: Self::Statistic, cells: &mut [Lanes], bin: usize);
}

/// A row's weight, in the sum of its class.
pub(in crate::learn) struct ClassStatistics<'a> {
    pub classes: &'a [u16],
    pub weights: &'a [i32],
    /// Each class's sum. Deep in a tree few classes are left, and only those need one.
    pub channel_of: &'a [u16],
    pub channels: usize,
}

impl RowStatistics for ClassStatistics<'_> {
    type Statistic = (usize, i32);

    #[inline(always)]
    fn blocks(&self) -> usize {
        self.channels.div_ceil(LANES)
    }

    #[inline(always)]
    fn of(&self, row: u32) -> (usize, i32) {
        (self.channel_of[self.classes[row as usize] as usize] as usize, self.weights[row as usize])
    }

    #[inline(always)]
    fn add(&self, (channel, weight): (usize, i32), cells: &mut [Lanes], bin: usize) {
        cells.as_flattened_mut()[bin * self.blocks() * LANES + channel] += weight;
    }
}

/// One block per row.
impl RowStatistics for [Lanes] {
    type Statistic = Lanes;

    fn blocks(&self) -> usize {
        1
    }

    #[inline(always)]
    fn of(&self, row: u32) -> Lanes {
        self[row as usize]
    }

    #[inline(always)]
    fn add(&self, statistic: Lanes, cells: &mut [Lanes], bin: usize) {
        cells[bin] = sum(cells[bin], statistic);
    }
}

#[inline(always)]
pub(in crate::learn) fn sum(a: Lanes, b: Lanes) -> Lanes {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]
}

#[inline(always)]
pub(super) fn add_cells(cells: &mut [Lanes], more: &[Lanes]) {
    cells.iter_mut().zip(more).for_each(|(own, &more)| *own = sum(*own, more));
}

#[inline(always)]
pub(super) fn difference(a: Lanes, b: Lanes) -> Lanes {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]]
}

#[derive(Clone, Default)]
pub(in crate::learn) struct Histogram {
    /// Each feature, in rising order, with its first bin among all.
    places: Vec<[u32; 2]>,
    cells: Vec<Lanes>,
    pub totals: Vec<Lanes>,
}

impl Histogram {
    /// Starts again with sums of 0 for the features `chosen`, which rise.
    pub fn reset(&mut self, features: &[BinnedFeature], chosen: impl IntoIterator<Item = usize>, blocks: usize) {
        let mut bins = 0;
        self.places.clear();
        self.places.extend(chosen.into_iter().map(|feature| {
            let start = bins;
            bins += features[feature].missing_bin() + 1;
            [feature as u32, start as u32]
        }));
        for (sums, size) in [(&mut self.cells, bins * blocks), (&mut self.totals, blocks)] {
            sums.clear();
            sums.resize(size, [0; LANES]);
        }
    }

    /// Of every feature.
    pub fn new<A: RowStatistics + ?Sized>(
        features: &[BinnedFeature],
        table: &BinnedRows,
        rows: &[u32],
        statistics: &A,
    ) -> Self {
        let mut histogram = Self::default();
        histogram.reset(features, 0..features.len(), statistics.blocks());
        histogram.add_rows(table, rows, statistics);
        histogram
    }

    pub fn add_rows<A: RowStatistics + ?Sized>(&mut self, table: &BinnedRows, rows: &[u32], statistics: &A) {
        let cells = &mut self.cells[..];
        let totals = &mut self.totals[..];
        let width = table.width;
        let (dense, listed) = self.places.split_at(self.places.partition_point(|place| (place[0] as usize) < width));
        for rows in rows.chunks(BATCH) {
            // Loads come before stores throughout, since a load may wait until it is known where earlier stores go.
            let mut gathered = [statistics.of(rows[0]); BATCH];
            gathered.iter_mut().zip(rows).for_each(|(statistic, &row)| *statistic = statistics.of(row));
            gathered[..rows.len()].iter().for_each(|&statistic| statistics.add(statistic, totals, 0));
            for group in dense.chunks(4) {
                let [a, b, c, d] = [0, 1, 2, 3].map(|at| group[at.min(group.len() - 1)]);
                let mut found = [[0u8; 4]; BATCH];
                match [a, b, c, d].map(|place| table.column(place[0] as usize)) {
                    [Some(a), Some(b), Some(c), Some(d)] if 2 * dense.len() < width => {
                        found
                            .iter_mut()
                            .zip(rows)
                            .for_each(|(bins, &row)| *bins = [a, b, c, d].map(|column| column[row as usize]));
                    }
                    _ => found.iter_mut().zip(rows).for_each(|(bins, &row)| {
                        let row = table.row(row);
                        *bins = [row[a[0] as usize], row[b[0] as usize], row[c[0] as usize], row[d[0] as usize]];
                    }),
                }
                let cells_of = |(bins, statistic): (&[u8; 4], &A::Statistic)| (u32::from_le_bytes(*bins), *statistic);
                for (bins, statistic) in found[..rows.len()].iter().zip(&gathered).map(cells_of) {
                    let mut add = |place: [u32; 2], shift: u32| {
                        statistics.add(statistic, cells, (place[1] + (bins >> shift & 255)) as usize)
                    };
                    add(a, 0);
                    if group.len() > 1 {
                        add(b, 8)
                    }
                    if group.len() > 2 {
                        add(c, 16)
                    }
                    if group.len() > 3 {
                        add(d, 24)
                    }
                }
            }
        }
        let Some(&[last, _]) = listed.last() else { return };
        let mut start_of = vec![u32::MAX; last as usize + 1];
        for &[feature, start] in listed {
            start_of[feature as usize] = start;
        }
        for &row in rows {
            let statistic = statistics.of(row);
            for &(feature, bin) in table.listed(row) {
                if let Some(&start) = start_of.get(feature as usize).filter(|&&start| start != u32::MAX) {
                    statistics.add(statistic, cells, start as usize + bin as usize);
                }
            }
        }
        // What a feature's other bins lack of the totals is in its bin of 0.
        let blocks = totals.len();
        for (place, &[feature, start]) in listed.iter().enumerate() {
            let end = listed.get(place + 1).map_or(cells.len(), |next| next[1] as usize * blocks);
            let cells = &mut cells[start as usize * blocks..end];
            let zero = usize::from(table.zero_bin(feature as usize));
            for (block, &total) in totals.iter().enumerate() {
                let lacking =
                    cells.iter().skip(block).step_by(blocks).fold(total, |rest, &cell| difference(rest, cell));
                cells[zero * blocks + block] = sum(cells[zero * blocks + block], lacking);
            }
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.combine(other, sum);
    }

    pub fn subtract(&mut self, part: &Self) {
        self.combine(part, difference);
    }

    #[inline(always)]
    fn combine(&mut self, other: &Self, operation: impl Fn(Lanes, Lanes) -> Lanes) {
        for (own, other) in [(&mut self.cells, &other.cells), (&mut self.totals, &other.totals)] {
            own.iter_mut().zip(other).for_each(|(own, &other)| *own = operation(*own, other));
        }
    }

    /// The blocks of sums in all.
    pub fn size(&self) -> usize {
        self.cells.len()
    }

    /// Each feature with the sums of its bins, the missing one last.
    pub fn features(&self) -> impl Iterator<Item = (usize, &[Lanes])> {
        self.places.iter().enumerate().map(|(place, &[feature, start])| {
            let end = self.places.get(place + 1).map_or(self.cells.len(), |next| next[1] as usize * self.totals.len());
            (feature as usize, &self.cells[start as usize * self.totals.len()..end])
        })
    }
}

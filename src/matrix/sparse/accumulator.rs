//! The sparse accumulator of Gilbert, Moler and Schreiber (1992): a dense vector with a list of its
//! live places, so that every operation costs only the entries that it touches.

use super::rows::{NewRows, Row, Rows};
use super::scalars::{Scalars, Stop};
use crate::machine::heartbeat::pulse;
use std::mem::take;

/// The memory for each place, beside its value.
pub(crate) const BYTES_PER_PLACE: f64 = 4.2;

/// Finding a row costs as much as adding so many entries.
const WORK_PER_ROW: u64 = 3;

const WORD_BITS: usize = u64::BITS as usize;

pub(crate) struct Accumulator<'s, S: Scalars> {
    scalars: &'s S,
    /// They are zero but at the live places.
    sums: Vec<S::Value>,
    /// A bit for each place.
    is_live: Vec<u64>,
    /// The first `len` are the live places. There is a spare one, so that listing needs no branch.
    live: Vec<u32>,
    len: usize,
    /// How many entries have been added in all.
    work: u64,
}

impl<'s, S: Scalars> Accumulator<'s, S> {
    pub(crate) fn new(scalars: &'s S, size: usize) -> Self {
        let (sums, is_live) = (vec![S::Value::default(); size], vec![0; size.div_ceil(WORD_BITS)]);
        Self { scalars, sums, is_live, live: vec![0; size + 1], len: 0, work: 0 }
    }

    /// The places that may hold something other than zero.
    #[inline]
    pub(crate) fn live(&self) -> &[u32] {
        &self.live[..self.len]
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    /// The entries that are not zero, in no particular order.
    #[inline]
    fn entries(&self) -> impl Iterator<Item = (usize, &S::Value)> {
        let entries = self.live().iter().map(|&place| (place as usize, &self.sums[place as usize]));
        entries.filter(|(_, value)| !S::is_zero(value))
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        for &place in &self.live[..take(&mut self.len)] {
            self.sums[place as usize] = S::Value::default();
            self.is_live[place as usize / WORD_BITS] = 0;
        }
    }

    /// Adds `factor` times a row.
    #[inline(always)]
    pub(crate) fn add_row(
        &mut self,
        row: Row<'_, S::Value>,
        factor: &S::Value,
    ) -> Result<(), Stop> {
        let scalars = self.scalars;
        match row.values {
            None => self.update(row.columns, |sum, _| scalars.add(sum, factor)),
            Some(values) => {
                self.update(row.columns, |sum, at| scalars.add_product(sum, factor, &values[at]))
            }
        }
    }

    #[inline(always)]
    fn update(
        &mut self,
        places: &[u32],
        change: impl Fn(&mut S::Value, usize) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (sums, is_live, live) = (&mut self.sums[..], &mut self.is_live[..], &mut self.live[..]);
        let mut len = self.len;
        for (at, &place) in places.iter().enumerate() {
            let word = &mut is_live[place as usize / WORD_BITS];
            let bit = 1 << (place as usize % WORD_BITS);
            live[len] = place;
            len += usize::from(*word & bit == 0);
            *word |= bit;
            change(&mut sums[place as usize], at)?;
        }
        self.len = len;
        let before = self.work;
        self.work += WORK_PER_ROW + places.len() as u64;
        pulse(before as usize..self.work as usize);
        Ok(())
    }

    pub(crate) fn add_vector(&mut self, vector: &Self) -> Result<(), Stop> {
        let (scalars, places) = (self.scalars, vector.live());
        self.update(places, |sum, at| scalars.add(sum, &vector.sums[places[at] as usize]))
    }

    /// Becomes a row.
    #[inline]
    pub(crate) fn load(&mut self, row: Row<'_, S::Value>) -> Result<(), Stop> {
        self.clear();
        self.add_row(row, &self.scalars.small(1))
    }

    /// Becomes `vector` times `matrix`, without the columns from `limit` on.
    pub(crate) fn multiply(
        &mut self,
        vector: &Self,
        matrix: &Rows<'_, S::Value>,
        limit: Option<u32>,
    ) -> Result<(), Stop> {
        self.clear();
        for (place, value) in vector.entries() {
            self.add_row(matrix.row(place).before(limit), value)?;
        }
        Ok(())
    }

    /// Adds `row` times `matrix`.
    #[inline]
    pub(crate) fn add_product(
        &mut self,
        row: Row<'_, S::Value>,
        matrix: &Rows<'_, S::Value>,
    ) -> Result<(), Stop> {
        let one = self.scalars.small(1);
        for (at, &inner) in row.columns.iter().enumerate() {
            self.add_row(
                matrix.row(inner as usize),
                row.values.map_or(&one, |values| &values[at]),
            )?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn dot_row(&self, row: Row<'_, S::Value>) -> Result<S::Value, Stop> {
        let (scalars, mut sum) = (self.scalars, S::Value::default());
        let mut own = row.columns.iter().map(|&column| &self.sums[column as usize]);
        match row.values {
            None => own.try_for_each(|value| scalars.add(&mut sum, value))?,
            Some(values) => {
                own.zip(values).try_for_each(|(a, b)| scalars.add_product(&mut sum, a, b))?
            }
        }
        Ok(sum)
    }

    /// It costs only as much as the sparser of the two.
    pub(crate) fn dot(&self, other: &Self) -> Result<S::Value, Stop> {
        let (sparser, denser) = if self.len <= other.len { (self, other) } else { (other, self) };
        let mut sum = S::Value::default();
        for (place, value) in sparser.entries() {
            self.scalars.add_product(&mut sum, value, &denser.sums[place])?;
        }
        Ok(sum)
    }

    /// The dot product of `other` with this times `matrix`, which is never stored.
    pub(crate) fn dot_through(
        &self,
        matrix: &Rows<'_, S::Value>,
        other: &Self,
        limit: Option<u32>,
    ) -> Result<S::Value, Stop> {
        let mut sum = S::Value::default();
        for (place, value) in self.entries() {
            let onward = other.dot_row(matrix.row(place).before(limit))?;
            self.scalars.add_product(&mut sum, value, &onward)?;
        }
        Ok(sum)
    }

    /// Puts the live places in order.
    pub(crate) fn sort(&mut self) {
        /// Sorting a place costs about as much as reading so many words of bits.
        const WORDS_PER_PLACE: usize = 16;
        if self.len * WORDS_PER_PLACE < self.is_live.len() {
            return self.live[..self.len].sort_unstable();
        }
        let mut listed = 0;
        for (at, &word) in self.is_live.iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                self.live[listed] = (at * WORD_BITS) as u32 + rest.trailing_zeros();
                listed += 1;
                rest &= rest - 1;
            }
        }
    }

    /// Moves the entries that are not zero into a new last row.
    #[inline]
    pub(crate) fn drain_into(&mut self, rows: &mut NewRows<S::Value>) {
        let live = &self.live[..take(&mut self.len)];
        rows.columns.reserve(live.len());
        rows.values.reserve(live.len());
        for &place in live {
            self.is_live[place as usize / WORD_BITS] = 0;
            let value = take(&mut self.sums[place as usize]);
            if !S::is_zero(&value) {
                rows.push(place, value);
            }
        }
        rows.end_row();
    }
}

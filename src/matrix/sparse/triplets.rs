//! Building a sparse matrix from entries in any order.

use super::{SparseMatrix, Values};
use crate::machine::heartbeat::{pulse, pulsing};
use crate::machine::sort::Places;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};
use std::cmp::Ordering;
use std::mem::replace;

/// Entries in any order, on their way to a [`SparseMatrix`].
///
/// Entries that come row by row, and from left to right, become the matrix without being copied.
#[derive(Clone, Debug, Default)]
pub(crate) struct Triplets {
    rows: Vec<u32>,
    columns: Vec<u32>,
    /// Those past its end are ones, so a graph without weights stores none.
    values: Vec<i64>,
    /// The entries that fit no word, each with its place in the lists, where its value is zero.
    wide: Vec<(usize, BigInt)>,
}

impl Triplets {
    #[inline(always)]
    pub(crate) fn push(&mut self, row: usize, column: usize, value: i64) {
        if value != 1 {
            self.store_ones();
            self.values.push(value);
        }
        self.rows.push(row as u32);
        self.columns.push(column as u32);
    }

    pub(crate) fn push_wide(&mut self, row: usize, column: usize, value: BigInt) {
        let narrow = value.to_i64();
        if narrow.is_none() {
            self.wide.push((self.rows.len(), value));
        }
        self.push(row, column, narrow.unwrap_or(0));
    }

    pub(crate) fn append(&mut self, other: Self) {
        if !other.values.is_empty() {
            self.store_ones();
            self.values.extend(other.values);
        }
        let before = self.rows.len();
        self.wide.extend(other.wide.into_iter().map(|(place, value)| (before + place, value)));
        self.rows.extend(other.rows);
        self.columns.extend(other.columns);
    }

    #[inline]
    fn store_ones(&mut self) {
        if self.values.len() < self.rows.len() {
            self.values.resize(self.rows.len(), 1);
        }
    }

    /// Adds up repeated entries and drops zeros.
    pub(crate) fn build(self, height: usize, width: usize) -> SparseMatrix {
        self.build_joining(height, width, i64::checked_add, |a, b| a + b)
    }

    /// The same, but of repeated entries it keeps the one that compares so with the others.
    pub(crate) fn build_keeping(self, height: usize, width: usize, kept: Ordering) -> SparseMatrix {
        fn keep<T: Ord>(a: T, b: T, kept: Ordering) -> T {
            if a.cmp(&b) == kept { a } else { b }
        }
        self.build_joining(height, width, |a, b| Some(keep(a, b, kept)), |a, b| keep(a, b, kept))
    }

    fn build_joining(
        mut self,
        height: usize,
        width: usize,
        narrow: impl Fn(i64, i64) -> Option<i64>,
        join: impl Fn(BigInt, BigInt) -> BigInt,
    ) -> SparseMatrix {
        let is_in_order = self.is_in_order();
        if self.values.is_empty() {
            if is_in_order {
                let starts = places_in(height, &self.rows).into_starts_unused();
                return SparseMatrix::new(width, starts, self.columns, None);
            }
            if let Some((starts, columns)) = self.sorted_without_repeats(height) {
                return SparseMatrix::new(width, starts, columns, None);
            }
        }
        self.store_ones();
        let Self { rows, columns, values, wide } = self;
        if is_in_order && !values.contains(&0) {
            let starts = places_in(height, &rows).into_starts_unused();
            return SparseMatrix::new(width, starts, columns, Some(Values::Narrow(values)));
        }
        if wide.is_empty()
            && let Some((starts, columns, values)) =
                compress(&rows, &columns, values.iter().copied(), height, narrow)
        {
            return SparseMatrix::new(width, starts, columns, Some(Values::Narrow(values)));
        }
        let mut wide = wide.into_iter().peekable();
        let values = values.into_iter().enumerate().map(|(place, narrow)| {
            wide.next_if(|wide| wide.0 == place).map_or_else(|| narrow.into(), |wide| wide.1)
        });
        let (starts, columns, values) =
            compress(&rows, &columns, values, height, |a, b| Some(join(a, b)))
                .expect("wide sums cannot overflow");
        SparseMatrix::new(width, starts, columns, Some(Values::of(values)))
    }

    fn is_in_order(&self) -> bool {
        let places = self.rows.iter().zip(&self.columns);
        let keys = places.map(|(&row, &column)| u64::from(row) << u32::BITS | u64::from(column));
        keys.is_sorted_by(|a, b| a < b)
    }

    /// Where each row starts, and the columns in order. It is `None` if a place is listed twice.
    fn sorted_without_repeats(&self, height: usize) -> Option<(Vec<usize>, Vec<u32>)> {
        let (mut places, mut columns) = (places_in(height, &self.rows), vec![0; self.rows.len()]);
        for (&row, &column) in pulsing(self.rows.iter().zip(&self.columns)) {
            columns[places.next_in(row as usize)] = column;
        }
        let starts = places.into_starts();
        for ends in starts.windows(2) {
            pulse(ends[0]..ends[1]);
            let row = &mut columns[ends[0]..ends[1]];
            row.sort_unstable();
            if !row.is_sorted_by(|a, b| a < b) {
                return None;
            }
        }
        Some((starts, columns))
    }
}

/// The places of a counting sort of entries that lie in these rows.
pub(super) fn places_in(height: usize, rows: &[u32]) -> Places {
    Places::new(height, rows.iter().map(|&row| row as usize))
}

/// A counting sort by row, then a merge within each row. It is `None` if `add` overflows.
fn compress<T: Clone + Zero>(
    rows: &[u32],
    listed_columns: &[u32],
    listed_values: impl Iterator<Item = T>,
    height: usize,
    add: impl Fn(T, T) -> Option<T>,
) -> Option<(Vec<usize>, Vec<u32>, Vec<T>)> {
    let mut places = places_in(height, rows);
    let (mut columns, mut values) = (vec![0; rows.len()], vec![T::zero(); rows.len()]);
    for ((&row, &column), value) in pulsing(rows.iter().zip(listed_columns).zip(listed_values)) {
        let place = places.next_in(row as usize);
        (columns[place], values[place]) = (column, value);
    }
    let mut starts = places.into_starts();

    let (mut read, mut kept, mut entries) = (0, 0, Vec::new());
    for end in &mut starts[1..] {
        pulse(read..*end);
        let is_clean = columns[read..*end].is_sorted_by(|a, b| a < b)
            && !values[read..*end].iter().any(T::is_zero);
        if is_clean && kept == read {
            (read, kept) = (*end, *end);
            continue;
        }
        let take = |entry: usize| (columns[entry], replace(&mut values[entry], T::zero()));
        entries.extend((read..*end).map(take));
        entries.sort_unstable_by_key(|entry| entry.0);
        let mut sorted = entries.drain(..).peekable();
        while let Some((column, mut sum)) = sorted.next() {
            while let Some((_, repeat)) = sorted.next_if(|next| next.0 == column) {
                sum = add(sum, repeat)?;
            }
            if !sum.is_zero() {
                (columns[kept], values[kept]) = (column, sum);
                kept += 1;
            }
        }
        (read, *end) = (*end, kept);
    }
    columns.truncate(kept);
    values.truncate(kept);
    Some((starts, columns, values))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_add_up_past_a_word_and_zeros_go() {
        let mut triplets = Triplets::default();
        for (row, column, value) in [(1, 2, i64::MAX), (0, 1, 3), (1, 0, 7), (1, 2, 1), (0, 1, -3)]
        {
            triplets.push(row, column, value);
        }
        let matrix = triplets.build(2, 3);
        let entries: Vec<_> = matrix.entries().map(|(i, j, at)| (i, j, matrix.value(at))).collect();
        assert_eq!(entries, [(1, 0, 7.into()), (1, 2, BigInt::from(1u64 << 63))]);
        assert_eq!(matrix.transposed().columns(2), [1]);
        assert_eq!(matrix.transposed().transposed(), matrix);
    }

    #[test]
    fn any_order_gives_the_sums_of_a_dense_matrix() {
        const SIZE: usize = 4;
        let mut rng = fastrand::Rng::with_seed(1);
        let pools: [&[i128]; 4] = [&[1], &[1, 1, 2], &[1, 0, -1], &[1, 1 << 62, 1 << 70, -1 << 70]];
        for case in 0..2000 {
            let pool = pools[case % pools.len()];
            let count = rng.usize(..9);
            let entry = |_| (rng.usize(..SIZE), rng.usize(..SIZE), pool[rng.usize(..pool.len())]);
            let mut listed = Vec::from_iter((0..count).map(entry));
            if rng.bool() {
                listed.sort_unstable();
            }
            let (mut triplets, mut dense) = (Triplets::default(), [[0; SIZE]; SIZE]);
            for (row, column, value) in listed {
                triplets.push_wide(row, column, value.into());
                dense[row][column] += value;
            }
            let places = || (0..SIZE * SIZE).map(|at| (at / SIZE, at % SIZE));
            let expected = |at: fn(usize, usize) -> (usize, usize)| {
                let entries = places().map(|(i, j)| (i, j, dense[at(i, j).0][at(i, j).1]));
                Vec::from_iter(entries.filter(|e| e.2 != 0).map(|e| (e.0, e.1, BigInt::from(e.2))))
            };
            let found = |matrix: &SparseMatrix| {
                Vec::from_iter(matrix.entries().map(|(i, j, entry)| (i, j, matrix.value(entry))))
            };
            let matrix = triplets.build(SIZE, SIZE);
            assert_eq!(found(&matrix), expected(|i, j| (i, j)));
            assert_eq!(found(&matrix.transposed()), expected(|i, j| (j, i)));
            assert_eq!(matrix.is_all_ones(), places().all(|(i, j)| matches!(dense[i][j], 0 | 1)));
        }
    }
}

//! Integer matrices in compressed rows.

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};
use std::ops::Range;

/// The values of a matrix's stored entries: machine words until one does not fit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Values {
    Narrow(Vec<i64>),
    Wide(Vec<BigInt>),
}

impl Values {
    /// Narrow if all fit, since equal matrices must be stored alike however they were built.
    fn of(values: Vec<BigInt>) -> Self {
        let narrowed: Option<Vec<i64>> = values.iter().map(BigInt::to_i64).collect();
        narrowed.map_or(Self::Wide(values), Self::Narrow)
    }
}

/// A matrix whose rows hold their non-zero entries, each column once and in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SparseMatrix {
    width: usize,
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Values,
}

impl SparseMatrix {
    pub(crate) fn identity(size: usize) -> Self {
        Self::picking(&Vec::from_iter(0..size), size)
    }

    /// A row for each of `columns`, with a one there.
    pub(crate) fn picking(columns: &[usize], width: usize) -> Self {
        let (starts, values) =
            ((0..=columns.len()).collect(), Values::Narrow(vec![1; columns.len()]));
        Self {
            width,
            starts,
            columns: columns.iter().map(|&column| column as u32).collect(),
            values,
        }
    }

    /// One row, with a one at each of `columns`, which all differ.
    pub(crate) fn marking(columns: &[usize], width: usize) -> Self {
        let mut row = Self { starts: vec![0, columns.len()], ..Self::picking(columns, width) };
        row.columns.sort_unstable();
        row
    }

    pub(crate) fn height(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// How many entries are not zero.
    pub(crate) fn len(&self) -> usize {
        self.columns.len()
    }

    /// Where a row's entries lie in [`Self::values`].
    #[inline(always)]
    pub(crate) fn span(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }

    #[inline(always)]
    pub(crate) fn columns(&self, row: usize) -> &[u32] {
        &self.columns[self.span(row)]
    }

    pub(crate) fn values(&self) -> &Values {
        &self.values
    }

    pub(crate) fn value(&self, entry: usize) -> BigInt {
        match &self.values {
            Values::Narrow(values) => values[entry].into(),
            Values::Wide(values) => values[entry].clone(),
        }
    }

    /// A row's columns, each with the index of its value.
    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = (usize, usize)> + Clone + '_ {
        self.columns(row).iter().map(|&column| column as usize).zip(self.span(row))
    }

    /// Every row and column that holds a value, with that value's index.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (usize, usize, usize)> + '_ {
        (0..self.height())
            .flat_map(|row| self.row(row).map(move |(column, entry)| (row, column, entry)))
    }

    pub(crate) fn is_all_ones(&self) -> bool {
        matches!(&self.values, Values::Narrow(values) if values.iter().all(|&value| value == 1))
    }

    /// For a square matrix.
    pub(crate) fn is_symmetric(&self) -> bool {
        match self.values() {
            _ if self.is_all_ones() => self.is_mirrored(|_, _| true),
            Values::Narrow(values) => self.is_mirrored(|a, b| values[a] == values[b]),
            Values::Wide(values) => self.is_mirrored(|a, b| values[a] == values[b]),
        }
    }

    /// Going down the rows meets each row's mirrors from left to right, so no transpose is needed.
    fn is_mirrored(&self, same_value: impl Fn(usize, usize) -> bool) -> bool {
        let mut matched = vec![0u32; self.height()];
        (0..self.height()).all(|row| {
            self.row(row).skip(matched[row] as usize).all(|(column, entry)| {
                let next = matched[column] as usize;
                matched[column] += 1;
                self.columns(column).get(next) == Some(&(row as u32))
                    && same_value(entry, self.span(column).start + next)
            })
        })
    }

    pub(crate) fn transposed(&self) -> Self {
        let (mut columns, mut sources) = (vec![0; self.len()], vec![0; self.len()]);
        let mut places = Places::new(self.width, self.columns.iter().copied());
        for row in 0..self.height() {
            for (column, entry) in self.row(row) {
                let place = places.next_in(column);
                (columns[place], sources[place]) = (row as u32, entry as i64);
            }
        }
        let values = match &self.values {
            Values::Narrow(values) => {
                sources.iter_mut().for_each(|source| *source = values[*source as usize]);
                Values::Narrow(sources)
            }
            Values::Wide(values) => Values::Wide(
                sources.iter().map(|&source| values[source as usize].clone()).collect(),
            ),
        };
        Self { width: self.height(), starts: places.into_starts(), columns, values }
    }

    /// Whether two rows hold the same entries.
    pub(crate) fn rows_match(&self, a: usize, b: usize) -> bool {
        self.columns(a) == self.columns(b)
            && match &self.values {
                Values::Narrow(values) => values[self.span(a)] == values[self.span(b)],
                Values::Wide(values) => values[self.span(a)] == values[self.span(b)],
            }
    }

    /// The bits of the largest value.
    pub(crate) fn bits(&self) -> u64 {
        match &self.values {
            Values::Narrow(values) => {
                let all = values.iter().fold(0, |all, value| all | value.unsigned_abs());
                (u64::BITS - all.leading_zeros()).into()
            }
            Values::Wide(values) => values.iter().map(BigInt::bits).max().unwrap_or(0),
        }
    }

    /// The given rows, with the columns that have a `place`. Places must rise with the columns.
    pub(crate) fn selected(
        &self,
        rows: &[u32],
        width: usize,
        place: impl Fn(usize) -> Option<usize>,
    ) -> Self {
        let (mut starts, mut columns, mut kept) = (vec![0], Vec::new(), Vec::new());
        for &row in rows {
            for (column, entry) in self.row(row as usize) {
                if let Some(place) = place(column) {
                    columns.push(place as u32);
                    kept.push(entry);
                }
            }
            starts.push(columns.len());
        }
        let values = match &self.values {
            Values::Narrow(values) => Values::Narrow(kept.iter().map(|&at| values[at]).collect()),
            Values::Wide(values) => Values::of(kept.iter().map(|&at| values[at].clone()).collect()),
        };
        Self { width, starts, columns, values }
    }

    /// Moves each entry to the place that `place` gives, or drops it. Entries that meet add up.
    pub(crate) fn mapped(
        &self,
        height: usize,
        width: usize,
        place: impl Fn(usize, usize) -> Option<(usize, usize)>,
    ) -> Self {
        let mut triplets = Triplets::default();
        for (row, column, entry) in self.entries() {
            if let Some((row, column)) = place(row, column) {
                match &self.values {
                    Values::Narrow(values) => triplets.push(row, column, values[entry]),
                    Values::Wide(values) => triplets.push_wide(row, column, values[entry].clone()),
                }
            }
        }
        triplets.build(height, width)
    }
}

/// Entries in any order, on their way to a [`SparseMatrix`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Triplets {
    narrow: Vec<(u32, u32, i64)>,
    wide: Vec<(u32, u32, BigInt)>,
}

impl Triplets {
    #[inline]
    pub(crate) fn push(&mut self, row: usize, column: usize, value: i64) {
        self.narrow.push((row as u32, column as u32, value));
    }

    pub(crate) fn push_wide(&mut self, row: usize, column: usize, value: BigInt) {
        match value.to_i64() {
            Some(value) => self.push(row, column, value),
            None => self.wide.push((row as u32, column as u32, value)),
        }
    }

    /// Adds up repeated entries and drops zeros.
    pub(crate) fn build(self, height: usize, width: usize) -> SparseMatrix {
        let Self { narrow, mut wide } = self;
        if wide.is_empty()
            && let Some((starts, columns, values)) =
                compress(&narrow, height, |a, b| a.checked_add(*b))
        {
            return SparseMatrix { width, starts, columns, values: Values::Narrow(values) };
        }
        wide.extend(narrow.into_iter().map(|(row, column, value)| (row, column, value.into())));
        let (starts, columns, values) =
            compress(&wide, height, |a, b| Some(a + b)).expect("wide sums cannot overflow");
        SparseMatrix { width, starts, columns, values: Values::of(values) }
    }
}

/// Hands out the places of a counting sort.
struct Places(Vec<usize>);

impl Places {
    fn new(height: usize, rows: impl Iterator<Item = u32>) -> Self {
        let mut starts = vec![0; height + 2];
        rows.for_each(|row| starts[row as usize + 2] += 1);
        for row in 2..starts.len() {
            starts[row] += starts[row - 1];
        }
        Self(starts)
    }

    #[inline]
    fn next_in(&mut self, row: usize) -> usize {
        self.0[row + 1] += 1;
        self.0[row + 1] - 1
    }

    /// Where each row starts, once every place is handed out.
    fn into_starts(mut self) -> Vec<usize> {
        self.0.pop();
        self.0
    }
}

/// A counting sort by row, then a merge within each row. It is `None` if `add` overflows.
fn compress<T: Clone + Zero>(
    triplets: &[(u32, u32, T)],
    height: usize,
    add: impl Fn(&T, &T) -> Option<T>,
) -> Option<(Vec<usize>, Vec<u32>, Vec<T>)> {
    let mut places = Places::new(height, triplets.iter().map(|triplet| triplet.0));
    let (mut columns, mut values) = (vec![0; triplets.len()], vec![T::zero(); triplets.len()]);
    for (row, column, value) in triplets {
        let place = places.next_in(*row as usize);
        (columns[place], values[place]) = (*column, value.clone());
    }
    let mut starts = places.into_starts();

    let (mut read, mut kept, mut entries) = (0, 0, Vec::new());
    for end in &mut starts[1..] {
        let is_clean = columns[read..*end].is_sorted_by(|a, b| a < b)
            && !values[read..*end].iter().any(T::is_zero);
        if is_clean && kept == read {
            (read, kept) = (*end, *end);
            continue;
        }
        entries.clear();
        entries.extend((read..*end).map(|entry| (columns[entry], values[entry].clone())));
        entries.sort_unstable_by_key(|entry| entry.0);
        for same in entries.chunk_by(|a, b| a.0 == b.0) {
            let sum =
                same[1..].iter().try_fold(same[0].1.clone(), |sum, next| add(&sum, &next.1))?;
            if !sum.is_zero() {
                (columns[kept], values[kept]) = (same[0].0, sum);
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
}

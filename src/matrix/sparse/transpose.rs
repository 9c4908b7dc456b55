//! The transpose of a sparse matrix, and whether it differs from the matrix.

use super::triplets::places_in;
use super::{SparseMatrix, SparseStorage, Values};
use crate::machine::heartbeat::pulsing;
use crate::machine::threads;
use std::sync::Arc;

/// So many rows of the transpose are written at once, which keeps their ends in the first cache.
const BAND_COLUMNS: usize = 64;
/// So many entries of a sparse matrix are given their places at a time.
const BATCH_ENTRIES: usize = 512;

impl SparseMatrix {
    pub(crate) fn is_symmetric(&self) -> bool {
        *self.0.is_symmetric.get_or_init(|| match &self.0.values {
            _ if self.height() != self.width() => false,
            None => self.is_mirrored(|_, _| true),
            Some(Values::Narrow(values)) => self.is_mirrored(|a, b| values[a] == values[b]),
            Some(Values::Wide(values)) => self.is_mirrored(|a, b| values[a] == values[b]),
        })
    }

    /// Whether each entry (i, j) has its mirror image at (j, i).
    ///
    /// As i rises, the mirrors that lie in row j are wanted from left to right. So a cursor in each
    /// row finds them, and no transpose is needed.
    fn is_mirrored(&self, same_value: impl Fn(usize, usize) -> bool) -> bool {
        let SparseStorage { starts, columns, .. } = &*self.0;
        let mut unmatched = starts.clone();
        let all_are_matched = (0..self.height()).all(|row| {
            self.pulse(row);
            let (first, end) = (unmatched[row], starts[row + 1]);
            let is_matched = |entry: usize| {
                let next = &mut unmatched[columns[entry] as usize];
                let mirror = std::mem::replace(next, *next + 1);
                columns.get(mirror) == Some(&(row as u32)) && same_value(entry, mirror)
            };
            (first..end).all(is_matched)
        });
        // A cursor that has run past the end of its row has taken a mirror from another row.
        all_are_matched && unmatched.iter().zip(&starts[1..]).all(|(next, end)| next <= end)
    }

    /// It costs nothing to transpose back, or to transpose a symmetric matrix again.
    pub(crate) fn transposed(&self) -> Self {
        if let Some(original) = self.0.transpose.upgrade() {
            return Self(original);
        }
        if self.is_symmetric() {
            return self.clone();
        }
        let storage = match self.0.values.as_ref() {
            Some(Values::Narrow(values)) if self.is_large_and_full() => {
                self.transposed_in_bands(values)
            }
            _ => self.transposed_with(0..self.height(), &self.0.columns),
        };
        Self(Arc::new(SparseStorage { transpose: Arc::downgrade(&self.0), ..storage }))
    }

    /// The transpose of a square matrix, in which vertex i is the one that was `order[i]`.
    pub(crate) fn transposed_in_order(&self, order: &[u32]) -> Self {
        let mut places = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&vertex, place)| places[vertex as usize] = place);
        let columns = pulsing(&self.0.columns).map(|&column| places[column as usize]);
        let columns = Vec::from_iter(columns);
        let storage = self.transposed_with(order.iter().map(|&row| row as usize), &columns);
        Self(Arc::new(SparseStorage { is_symmetric: self.0.is_symmetric.clone(), ..storage }))
    }

    /// The transpose of these rows, if the entries lay in the columns given.
    fn transposed_with(
        &self,
        rows: impl Iterator<Item = usize>,
        old_columns: &[u32],
    ) -> SparseStorage {
        let mut columns = vec![0; self.len()];
        let mut sources = vec![0; if self.is_all_ones() { 0 } else { self.len() }];
        let mut places = places_in(self.width(), old_columns);
        let mut entries = rows.zip(0..).flat_map(|(row, column)| {
            self.pulse(row);
            self.span(row).map(move |entry| (entry, column))
        });
        // In a loop that does nothing else, many cache misses overlap.
        let (mut batch, mut targets) = (Vec::new(), Vec::new());
        loop {
            batch.clear();
            batch.extend(entries.by_ref().take(BATCH_ENTRIES));
            targets.clear();
            targets.extend(
                batch.iter().map(|&(entry, _)| places.next_in(old_columns[entry] as usize)),
            );
            batch.iter().zip(&targets).for_each(|(&(_, column), &place)| columns[place] = column);
            if !sources.is_empty() {
                batch.iter().zip(&targets).for_each(|(&(entry, _), &place)| sources[place] = entry);
            }
            if batch.len() < BATCH_ENTRIES {
                break;
            }
        }
        let values = self.0.values.as_ref().map(|values| values.picked(sources.into_iter()));
        SparseStorage::new(self.height(), places.into_starts(), columns, values)
    }

    /// Whether it is worth a visit to every row for each band of columns.
    fn is_large_and_full(&self) -> bool {
        const LEAST_ENTRIES: usize = 1 << 16;
        const LEAST_ENTRIES_PER_VISIT: usize = 16;
        let visits = self.height() * self.width().div_ceil(BAND_COLUMNS);
        self.len() >= LEAST_ENTRIES.max(LEAST_ENTRIES_PER_VISIT * visits)
    }

    fn transposed_in_bands(&self, old_values: &[i64]) -> SparseStorage {
        let starts = places_in(self.width(), &self.0.columns).into_starts_unused();
        let (mut columns, mut values) = (vec![0; self.len()], vec![0; self.len()]);
        let (mut free_columns, mut free_values) = (&mut columns[..], &mut values[..]);
        let bands = (0..self.width()).step_by(BAND_COLUMNS).filter_map(|first| {
            let band = first..self.width().min(first + BAND_COLUMNS);
            let length = ..starts[band.end] - starts[band.start];
            Some((band, free_columns.split_off_mut(length)?, free_values.split_off_mut(length)?))
        });
        threads::for_each(true, bands, |(band, columns, values)| {
            let mut next = Vec::from_iter(band.clone().map(|at| starts[at] - starts[band.start]));
            for row in 0..self.height() {
                // A full row lacks few columns, which narrows the search for the band.
                let own = self.columns(row);
                let least = band.start.saturating_sub(self.width() - own.len());
                let near = &own[least..own.len().min(band.start)];
                let skipped =
                    least + near.partition_point(|&column| (column as usize) < band.start);
                let entries = own[skipped..].iter().zip(&old_values[self.span(row)][skipped..]);
                for (&column, &value) in entries.take_while(|entry| (*entry.0 as usize) < band.end)
                {
                    let place = &mut next[column as usize - band.start];
                    (columns[*place], values[*place]) = (row as u32, value);
                    *place += 1;
                }
            }
        });
        SparseStorage::new(self.height(), starts, columns, Some(Values::Narrow(values)))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Triplets;

    #[test]
    fn bands_give_the_same_transpose_as_a_counting_sort() {
        let (mut rng, mut entries) = (fastrand::Rng::with_seed(1), Triplets::default());
        (0..300 * 333)
            .for_each(|at| entries.push(at / 333, at % 333, rng.i64(-2..3) * i64::from(at > 999)));
        let matrix = entries.build(300, 333);
        assert!(matrix.is_large_and_full());
        assert!(matrix.transposed() == matrix.mapped(333, 300, |row, column| Some((column, row))));
    }
}

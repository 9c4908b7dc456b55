//! Sparse row vectors, and their products with matrices by the textbook's rule.

use super::residues::PlainResidues;
use crate::Result;
use crate::machine::heartbeat::pulsing;
use crate::machine::threads;
use crate::matrix::sparse::SparseMatrix;
use crate::progress::Progress;
use std::cmp::Ordering;
use std::mem::take;

/// The entries that are not zero, in order.
pub(super) type ResidueVector<R> = Vec<(usize, <R as PlainResidues>::Element)>;

pub(super) fn rows_of<R: PlainResidues>(ring: &R, matrix: &SparseMatrix) -> Vec<ResidueVector<R>> {
    let row = |row: usize| {
        matrix.pulse(row);
        let entries =
            matrix.row(row).map(|(column, entry)| (column, ring.of(&matrix.value(entry))));
        entries.filter(|(_, value)| *value != R::Element::default()).collect()
    };
    (0..matrix.height()).map(row).collect()
}

/// The columns of a square matrix.
pub(super) fn transposed<E: Clone>(rows: &[Vec<(usize, E)>]) -> Vec<Vec<(usize, E)>> {
    let mut columns = vec![Vec::new(); rows.len()];
    for (row, entries) in pulsing(rows).enumerate() {
        entries.iter().for_each(|(column, value)| columns[*column].push((row, value.clone())));
    }
    columns
}

pub(super) fn dot<R: PlainResidues>(
    ring: &R,
    a: &ResidueVector<R>,
    b: &ResidueVector<R>,
) -> R::Element {
    let (mut sum, mut i, mut j) = (R::Sum::default(), 0, 0);
    while let Some(((left, x), (right, y))) = a.get(i).zip(b.get(j)) {
        match left.cmp(right) {
            Ordering::Less => i += 1,
            Ordering::Greater => j += 1,
            Ordering::Equal => {
                ring.add_product(&mut sum, x, y);
                (i, j) = (i + 1, j + 1);
            }
        }
    }
    ring.reduce(sum)
}

/// Adds up multiples of vectors, at a cost that does not depend on their zeros.
pub(super) struct VectorSum<'a, R: PlainResidues> {
    ring: &'a R,
    sums: Vec<R::Sum>,
    is_touched: Vec<bool>,
    touched: Vec<usize>,
}

impl<'a, R: PlainResidues> VectorSum<'a, R> {
    pub(super) fn new(ring: &'a R, size: usize) -> Self {
        Self {
            ring,
            sums: vec![R::Sum::default(); size],
            is_touched: vec![false; size],
            touched: Vec::new(),
        }
    }

    pub(super) fn combination<'v>(
        &mut self,
        terms: impl IntoIterator<Item = (&'v R::Element, &'v ResidueVector<R>)>,
    ) -> ResidueVector<R>
    where
        R::Element: 'v,
    {
        for (factor, vector) in pulsing(terms) {
            for (at, value) in vector {
                if !self.is_touched[*at] {
                    self.is_touched[*at] = true;
                    self.touched.push(*at);
                }
                self.ring.add_product(&mut self.sums[*at], factor, value);
            }
        }
        /// Once more than one entry in this many is touched, a scan is quicker than a sort.
        const SCAN_FROM_ONE_IN: usize = 8;
        if self.touched.len() > self.sums.len() / SCAN_FROM_ONE_IN {
            self.touched.clear();
            self.touched.extend((0..self.sums.len()).filter(|&at| self.is_touched[at]));
        } else {
            self.touched.sort_unstable();
        }
        let entries = pulsing(self.touched.drain(..)).map(|at| {
            self.is_touched[at] = false;
            (at, self.ring.reduce(take(&mut self.sums[at])))
        });
        entries.filter(|(_, value)| *value != R::Element::default()).collect()
    }

    /// A row vector times a matrix.
    pub(super) fn times(
        &mut self,
        vector: &ResidueVector<R>,
        rows: &[ResidueVector<R>],
    ) -> ResidueVector<R> {
        self.combination(vector.iter().map(|(at, value)| (value, &rows[*at])))
    }
}

/// Splits `0..count` into a part for each thread, and gives each part an accumulator.
pub(super) fn in_parts<R: PlainResidues, T: Send>(
    (ring, size): (&R, usize),
    count: usize,
    work: impl Fn(&mut VectorSum<'_, R>, std::ops::Range<usize>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    const THREADS_FROM_ENTRIES: usize = 1 << 10;
    let parts = if count * size >= THREADS_FROM_ENTRIES { threads::usable().min(count) } else { 1 };
    let part = |at: usize| {
        work(&mut VectorSum::new(ring, size), at * count / parts..(at + 1) * count / parts)
    };
    threads::map(true, parts, part).into_iter().collect()
}

/// Some rows times a square matrix, plus the same number of other rows, if there are any.
pub(super) fn product_plus<R: PlainResidues>(
    ring: &R,
    (rows, matrix): (&[ResidueVector<R>], &[ResidueVector<R>]),
    added: &[ResidueVector<R>],
    progress: Progress<'_>,
) -> Result<Vec<ResidueVector<R>>> {
    let one = ring.of_word(1);
    let parts = in_parts((ring, matrix.len()), rows.len(), |accumulator, part| {
        let row = |at: usize| {
            progress.report(0.0)?;
            let terms = rows[at].iter().map(|(inner, value)| (value, &matrix[*inner]));
            Ok(accumulator.combination(terms.chain(added.get(at).map(|added| (&one, added)))))
        };
        part.map(row).collect::<Result<Vec<_>>>()
    })?;
    Ok(parts.into_iter().flatten().collect())
}

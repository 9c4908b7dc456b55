//! The dense parts of a lifting, in arrays that SIMD lanes can run along.

use crate::machine::heartbeat::beat;
use crate::machine::{simd, threads};
use crate::matrix::sparse::SparseMatrix;
use crate::ring::word::Modulus;

/// A smaller matrix does as well in sparse form.
pub(super) const DENSE_FROM_ROWS: usize = 48;

/// The factors L and U of a square matrix, where U has ones on its diagonal.
pub(super) struct DenseFactors {
    modulus: Modulus,
    size: usize,
    /// Row after row, with L up to the diagonal and U after it. The diagonal has the inverses of the pivots.
    cells: Vec<u64>,
}

impl DenseFactors {
    /// Crout's method, in which each entry is one dot product. It is `None` if a pivot has no `inverse`.
    pub(super) fn of(
        mut cells: Vec<u64>,
        modulus: Modulus,
        mut inverse: impl FnMut(u64) -> Option<u64>,
    ) -> Option<Self> {
        const THREADS_FROM_PRODUCTS: usize = 1 << 14;

        let size = cells.len().isqrt();
        let mut columns =
            Vec::from_iter((0..cells.len()).map(|at| cells[at % size * size + at / size]));
        for at in 0..size {
            let (row, later_rows) = cells[at * size..].split_at_mut(size);
            let (column, later_columns) = columns[at * size..].split_at_mut(size);
            let scale = inverse(modulus.sub(row[at], modulus.dot(&row[..at], column)))?;
            let reduce = |lines: &mut [u64], known: &[u64], scale: u64| {
                for line in lines.chunks_mut(size) {
                    line[at] = modulus.mul(modulus.sub(line[at], modulus.dot(known, line)), scale);
                }
            };
            let is_long = at * (size - at) >= THREADS_FROM_PRODUCTS;
            if is_long {
                beat();
            }
            threads::join(
                is_long,
                || reduce(later_rows, &column[..at], 1),
                || reduce(later_columns, &row[..at], scale),
            );
            row[at] = scale;
            row[at + 1..]
                .iter_mut()
                .zip(later_columns.chunks(size))
                .for_each(|(cell, column)| *cell = column[at]);
        }
        Some(Self { modulus, size, cells })
    }

    /// How many products one solution takes.
    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    /// Each row of L without its pivot, the pivot's inverse, and the row of U without its one.
    pub(super) fn rows(&self) -> impl DoubleEndedIterator<Item = (usize, &[u64], u64, &[u64])> {
        let rows = self.cells.chunks(self.size.max(1)).enumerate();
        rows.map(|(at, row)| (at, &row[..at], row[at], &row[at + 1..]))
    }

    pub(super) fn solve(&self, unknowns: &mut [u64]) {
        let modulus = self.modulus;
        for (at, lower, scale, _) in self.rows() {
            unknowns[at] =
                modulus.mul(modulus.sub(unknowns[at], modulus.dot(lower, unknowns)), scale);
        }
        for (at, .., upper) in self.rows().rev() {
            unknowns[at] = modulus.sub(unknowns[at], modulus.dot(upper, &unknowns[at + 1..]));
        }
    }
}

/// A square matrix with all its zeros. The sizes in a row add up to under 2³¹, so its product with half words fits a word.
pub(super) struct HalfWords(Vec<i32>);

impl HalfWords {
    /// Whether a matrix is that short, and so full that lanes of half words beat its sparse rows of words.
    pub(super) fn suit(matrix: &SparseMatrix) -> bool {
        const CELLS_PER_ENTRY: usize = 4;

        let is_full = matrix.len() * CELLS_PER_ENTRY >= matrix.height().pow(2);
        let is_short = || matrix.narrow_norm().is_some_and(|norm| norm < i32::MAX.into());
        matrix.height() >= DENSE_FROM_ROWS && is_full && is_short()
    }

    /// It is `None` unless they [suit](Self::suit) the matrix.
    pub(super) fn of(matrix: &SparseMatrix) -> Option<Self> {
        let (words, size) =
            (matrix.narrow_values().filter(|_| Self::suit(matrix))?, matrix.height());
        let mut cells = vec![0; size * size];
        matrix
            .entries()
            .for_each(|(row, column, entry)| cells[row * size + column] = words[entry] as i32);
        Some(Self(cells))
    }

    pub(super) fn row_times(&self, row: usize, vector: &[i32]) -> i64 {
        let pairs = self.0[row * vector.len()..].iter().zip(vector);
        simd::vectorize(
            #[inline(always)]
            || pairs.fold(0i64, |sum, (&a, &b)| sum.wrapping_add(i64::from(a) * i64::from(b))),
        )
    }
}

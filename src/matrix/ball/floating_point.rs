//! A matrix of balls, each with its own exponent and radius.
//!
//! Each entry of a product is one [`Ball::dot`], so it holds the true entry. An entry that is not
//! stored is exactly zero. Where no entry is negative nothing cancels, so every entry keeps its
//! relative accuracy, however far below the others it falls.

use super::{BallMatrix, Precision};
use crate::machine::threads;
use crate::matrix::sparse::SparseMatrix;
use crate::progress::{Interrupted, Progress};
use crate::ring::ball::Ball;

/// From this many entries in a product's left factor, threads repay their waking.
const THREADS_FROM_ENTRIES: usize = 100;

/// A product reports its progress this often, in rows times the entries of a row.
const ENTRIES_FOR_A_REPORT: usize = 256;

/// The columns that hold anything, in order, and what they hold.
type BallRow = Vec<(usize, Ball)>;

#[derive(Clone, Debug)]
pub(crate) struct FloatingPoint {
    rows: Vec<BallRow>,
    precision: u64,
}

impl FloatingPoint {
    /// One row times this matrix, by Gustavson's method.
    fn combination(&self, weights: &BallRow) -> BallRow {
        let mut terms = Vec::new();
        for (row, weight) in weights {
            terms.extend(self.rows[*row].iter().map(|(column, entry)| (*column, weight, entry)));
        }
        terms.sort_unstable_by_key(|term| term.0);
        let sums = terms.chunk_by(|a, b| a.0 == b.0).map(|terms| {
            (terms[0].0, Ball::dot(terms.iter().map(|term| (term.1, term.2)), self.precision))
        });
        sums.filter(|(_, sum)| !sum.is_zero()).collect()
    }

    fn of(places: &SparseMatrix, precision: Precision, ball: impl Fn(usize) -> Ball) -> Self {
        let row = |row| places.row(row).map(|(column, entry)| (column, ball(entry))).collect();
        Self {
            rows: (0..places.height()).inspect(|&at| places.pulse(at)).map(row).collect(),
            precision: precision.bits,
        }
    }
}

impl BallMatrix for FloatingPoint {
    fn new(matrix: &SparseMatrix, precision: Precision) -> Self {
        Self::of(matrix, precision, |entry| Ball::rounded(matrix.value(entry), precision.bits))
    }

    fn of_fractions(above: &SparseMatrix, below: &SparseMatrix, precision: Precision) -> Self {
        Self::of(above, precision, |entry| {
            Ball::quotient(&above.value(entry), &below.value(entry), precision.bits)
        })
    }

    fn times(&self, other: &Self, progress: Progress<'_>) -> Result<Self, Interrupted> {
        let (height, entries) = (self.rows.len(), self.rows.iter().map(Vec::len).sum::<usize>());
        let rows_for_a_report = (ENTRIES_FOR_A_REPORT * height / entries.max(1)).max(1);
        let rows = threads::map(entries >= THREADS_FROM_ENTRIES, height, |row| {
            if row % rows_for_a_report == 0 {
                progress.report(0.0)?;
            }
            Ok(other.combination(&self.rows[row]))
        });
        Ok(Self { rows: rows.into_iter().collect::<Result<_, _>>()?, precision: self.precision })
    }

    fn entry(&self, row: usize, column: usize) -> Ball {
        let row = &self.rows[row];
        let place = row.binary_search_by_key(&column, |entry| entry.0);
        place.map_or_else(|_| Ball::default(), |place| row[place].1.clone())
    }
}

//! An answer as rows without their zeros, and the way to and from one number after another.
//!
//! A table has a row for each seed. Any other answer has one number in each row.

use crate::Result;
use crate::matrix::sparse::scalars::{Counts, Scalars, Stop};
use crate::method::{Exponents, Problem, Sink};
use crate::ring::Count;
use std::slice::from_ref;

/// Some entries of a row, from left to right. Those that no such part lists are zero, and so may be
/// some that it does.
pub(crate) struct SparseRow<'a> {
    pub(crate) index: usize,
    pub(crate) columns: &'a [u32],
    pub(crate) counts: Counts<'a>,
}

impl<'a> SparseRow<'a> {
    /// A part with one entry.
    pub(crate) fn single(index: usize, column: &'a u32, count: &'a Count) -> Self {
        Self { index, columns: from_ref(column), counts: Counts::Long(from_ref(count).into()) }
    }

    /// Visits each column with its count.
    pub(crate) fn try_for_each(
        &self,
        mut visit: impl FnMut(usize, &Count) -> Result<()>,
    ) -> Result<()> {
        let columns = self.columns.iter().map(|&column| column as usize);
        match &self.counts {
            Counts::Words(words) => columns
                .zip(*words)
                .try_for_each(|(column, word)| visit(column, &Count::Small((*word).into()))),
            Counts::Long(counts) => {
                columns.zip(&**counts).try_for_each(|(column, count)| visit(column, count))
            }
        }
    }
}

/// Takes the parts of an answer's rows, in order.
pub(crate) type RowSink<'a> = dyn FnMut(SparseRow<'_>) -> Result<()> + 'a;

/// Gives `sink` every number, of which `produce` leaves out the zeros.
pub(crate) fn with_zeros(
    problem: &Problem<'_>,
    sink: &mut Sink<'_>,
    produce: impl FnOnce(&mut RowSink<'_>) -> Result<()>,
) -> Result<()> {
    let width = problem.system.probes_of(0).len() as u64;
    let (zero, mut next) = (Count::Small(0), 0);
    produce(&mut |row| {
        row.try_for_each(|column, count| {
            let place = row.index as u64 * width + column as u64;
            (next..place).try_for_each(|_| sink(&zero))?;
            next = place + 1;
            sink(count)
        })
    })?;
    let numbers = match problem.moves {
        Exponents::Series { count, .. } => count,
        Exponents::Sum { .. } if problem.is_total() => 1,
        Exponents::Sum { .. } => problem.system.readings() as u64,
    };
    (next..numbers).try_for_each(|_| sink(&zero))
}

/// Gives `sink` the numbers of `produce`, as rows of this width.
pub(crate) fn by_rows(
    width: usize,
    sink: &mut RowSink<'_>,
    produce: impl FnOnce(&mut Sink<'_>) -> Result<()>,
) -> Result<()> {
    let (mut row, mut column) = (0, 0);
    produce(&mut |count| {
        sink(SparseRow::single(row, &column, count))?;
        (row, column) = if column as usize + 1 == width { (row + 1, 0) } else { (row, column + 1) };
        Ok(())
    })
}

/// Passes on each row once, although work that overflows starts again from the first.
pub(super) struct Output<'a> {
    sink: &'a mut RowSink<'a>,
    next: usize,
}

impl<'a> Output<'a> {
    pub(super) fn new(sink: &'a mut RowSink<'_>) -> Self {
        Self { sink, next: 0 }
    }

    #[inline]
    pub(super) fn row<S: Scalars>(
        &mut self,
        scalars: &S,
        index: usize,
        (columns, values): (&[u32], &[S::Value]),
    ) -> Result<(), Stop> {
        if index >= self.next && !columns.is_empty() {
            self.next = index + 1;
            (self.sink)(SparseRow { index, columns, counts: scalars.counts(values) })?;
        }
        Ok(())
    }

    /// A row that is one number.
    pub(super) fn number<S: Scalars>(
        &mut self,
        scalars: &S,
        index: usize,
        value: &S::Value,
    ) -> Result<(), Stop> {
        self.row(scalars, index, (&[0], from_ref(value)))
    }

    /// The number of each seed, or else their sum if the problem asks for a total.
    pub(super) fn matched<S: Scalars>(
        &mut self,
        scalars: &S,
        problem: &Problem<'_>,
        values: impl Iterator<Item = Result<S::Value, Stop>>,
    ) -> Result<(), Stop> {
        if !problem.is_total() {
            return values
                .enumerate()
                .try_for_each(|(at, value)| self.number(scalars, at, &value?));
        }
        let mut total = S::Value::default();
        for value in values {
            scalars.add(&mut total, &value?)?;
        }
        self.number(scalars, 0, &total)
    }
}

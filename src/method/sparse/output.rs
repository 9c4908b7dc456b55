//! An answer from the rows that are not zero.
//!
//! A table has a row for each right vector. Any other answer has one number in each row.

use crate::Result;
use crate::matrix::sparse::scalars::{Counts, Scalars, Stop};
use crate::method::Problem;
use crate::question::{Layout, Numbers, Sink, SparseRun};
use crate::ring::Count;
use std::slice::from_ref;

/// A sink that goes through its zeros gets this many at a time, so that it can be cancelled between.
const ZEROS_AT_ONCE: u64 = 1 << 14;

/// Takes the parts of an answer in order, and passes them on with the zeros between them.
pub(in crate::method) struct Output<'a> {
    sink: &'a mut Sink<'a>,
    width: u64,
    /// How many numbers have been passed on, and how many there are.
    given: u64,
    numbers: u64,
    zeros_at_once: u64,
}

impl<'a> Output<'a> {
    pub(in crate::method) fn new(problem: &Problem<'_>, sink: &'a mut Sink<'_>) -> Self {
        Self {
            sink,
            width: problem.system.lefts_of(0).len() as u64,
            given: 0,
            numbers: problem.moves.answers() * problem.system.numbers() as u64,
            zeros_at_once: if problem.layout == Layout::Sparse { u64::MAX } else { ZEROS_AT_ONCE },
        }
    }

    fn zeros_until(&mut self, place: u64) -> Result<()> {
        while self.given < place {
            let count = (place - self.given).min(self.zeros_at_once);
            self.given += count;
            (self.sink)(Numbers::Zeros(count))?;
        }
        Ok(())
    }

    /// Passes on the zeros after the last entry.
    pub(in crate::method) fn finish(&mut self) -> Result<()> {
        self.zeros_until(self.numbers)
    }

    /// Passes on one entry.
    pub(in crate::method) fn entry(
        &mut self,
        row: usize,
        column: u32,
        count: &Count,
    ) -> Result<()> {
        self.zeros_until(row as u64 * self.width + u64::from(column))?;
        self.given += 1;
        (self.sink)(count.into())
    }

    /// Passes on each row once, although work that overflows starts again from the first.
    #[inline]
    pub(super) fn row<S: Scalars>(
        &mut self,
        scalars: &S,
        index: usize,
        (columns, values): (&[u32], &[S::Value]),
    ) -> Result<(), Stop> {
        let start = index as u64 * self.width;
        if start >= self.given && !columns.is_empty() {
            self.run(start, columns, scalars.counts(values))?;
        }
        Ok(())
    }

    fn run(&mut self, start: u64, columns: &[u32], counts: Counts<'_>) -> Result<()> {
        self.zeros_until(start + u64::from(columns[0]))?;
        let numbers = Numbers::Sparse(SparseRun { columns, counts });
        self.given += numbers.len();
        (self.sink)(numbers)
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

    /// The number of each right vector, or else their sum if the problem asks for a total.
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

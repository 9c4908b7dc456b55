//! Tables written without their zeros, at a cost that does not depend on them.

use super::{Shape, Walks};
use crate::engine::ENGINE;
use crate::machine::cost::Cost;
use crate::matrix::sparse::scalars::Counts;
use crate::question::Subject;
use crate::question::{Layout, Numbers, Question, SparseRun, Value};
use crate::{Context, Error, Rational, Result};
use num_traits::ToPrimitive;

/// A table of machine integers in compressed rows, as scipy and most sparse libraries hold one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SparseWords {
    /// Where each row's entries start, and where the last row's end.
    pub row_starts: Vec<usize>,
    /// The column of each entry that is not zero, from left to right in each row.
    pub columns: Vec<u32>,
    /// The value of each of those entries.
    pub values: Vec<i64>,
}

/// Some of a row of a table. Any entry that no part lists is zero, and so may be some that one does.
pub(crate) enum RowPart<'a> {
    Run(&'a SparseRun<'a>),
    /// An entry, and its column.
    Entry(usize, &'a Value<'a>),
}

impl RowPart<'_> {
    fn try_for_each(&self, mut visit: impl FnMut(usize, &Value<'_>) -> Result<()>) -> Result<()> {
        match self {
            Self::Entry(column, value) => visit(*column, value),
            Self::Run(run) => {
                run.try_for_each(|column, count| visit(column as usize, &count.into()))
            }
        }
    }
}

/// Gives `take` the parts of a table of this width, each with its row.
pub(crate) fn give_parts(
    table: Question,
    width: usize,
    context: &Context,
    take: &mut dyn FnMut(usize, RowPart<'_>) -> Result<()>,
) -> Result<()> {
    if matches!(table.subject, Subject::Best { semiring, .. } if semiring.preference().is_some()) {
        return Err(Error::input(
            "a table of costs has zeros and infinities that a sparse table could not tell apart: ask for all of it",
        ));
    }
    let (width, mut place) = (width as u64, 0);
    ENGINE.answer(&Question { layout: Layout::Sparse, ..table }, context, &mut |numbers| {
        let start = place;
        place += numbers.len();
        let is_in_a_row = |run: &SparseRun<'_>| {
            start % width == u64::from(run.columns[0]) && start % width + numbers.len() <= width
        };
        match &numbers {
            // After a rewrite, a row of the engine's may stand for several of the table.
            Numbers::Sparse(run) if is_in_a_row(run) => {
                take((start / width) as usize, RowPart::Run(run))
            }
            _ => numbers.try_for_each_listed(|offset, value| {
                let (row, column) = ((start + offset) / width, (start + offset) % width);
                take(row as usize, RowPart::Entry(column as usize, value))
            }),
        }
    })
}

impl Walks<'_> {
    /// Gives `take` the row, the column and the value of each entry of the table that is not zero.
    ///
    /// The cost does not depend on the zeros. If `take` fails, the work stops with its error.
    ///
    /// ```
    /// let mut ends = Vec::new();
    /// matwalk::Graph::path(1000)?.walks().from("0").moves(2).for_each_nonzero(|_, column, _| {
    ///     ends.push(column);
    ///     Ok(())
    /// })?;
    /// assert_eq!(ends, [0, 2]);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn for_each_nonzero(
        &self,
        mut take: impl FnMut(usize, usize, Rational) -> Result<()>,
    ) -> Result<()> {
        let context = &Context::new(&self.options);
        let (table, ends) = self.question(Shape::Table, context)?;
        give_parts(table, ends.to.len(), context, &mut |row, part| {
            part.try_for_each(|column, value| {
                if value.count().is_zero() {
                    Ok(())
                } else {
                    take(row, column, value.exact().to_rational())
                }
            })
        })
    }

    /// The table without its zeros, if every entry is an integer that fits an `i64`.
    ///
    /// For a large table this is many times as fast as [`Self::for_each_nonzero`].
    ///
    /// ```
    /// let square = matwalk::Graph::path(3)?.walks().moves(2).sparse_words()?.unwrap();
    /// assert_eq!(square.row_starts, [0, 2, 3, 5]);
    /// assert_eq!((square.columns, square.values), (vec![0, 2, 1, 0, 2], vec![1, 1, 2, 1, 1]));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn sparse_words(&self) -> Result<Option<SparseWords>> {
        let context = &Context::new(&self.options);
        let (table, ends) = self.question(Shape::Table, context)?;
        let mut words =
            SparseWords { row_starts: Vec::new(), columns: Vec::new(), values: Vec::new() };
        let mut is_too_wide = false;
        let outcome = give_parts(table, ends.to.len(), context, &mut |row, part| {
            words.row_starts.resize(row + 1, words.values.len());
            words.reserve(&part, context)?;
            is_too_wide = !words.extend(&part);
            if is_too_wide { Err(Error::limit("an entry is no machine integer")) } else { Ok(()) }
        });
        words.row_starts.resize(ends.from.len() + 1, words.values.len());
        if is_too_wide { Ok(None) } else { outcome.map(|()| Some(words)) }
    }
}

impl SparseWords {
    /// Refuses to grow past the memory limit. How many entries there will be is not known in advance.
    fn reserve(&self, part: &RowPart<'_>, context: &Context) -> Result<()> {
        let more = if let RowPart::Run(run) = part { run.columns.len() } else { 1 };
        if self.values.len() + more <= self.values.capacity() {
            return Ok(());
        }
        let bytes = 2 * (self.values.len() + more) * (size_of::<u32>() + size_of::<i64>());
        let way_out = "ask for fewer rows (`Walks::from`), or write the table to a file";
        context.check(&Cost::serial(0.0, bytes as f64).into(), way_out)
    }

    /// Adds a part to the last row, and says whether all its entries fit.
    fn extend(&mut self, part: &RowPart<'_>) -> bool {
        if let RowPart::Run(SparseRun { columns, counts: Counts::Words(values) }) = part
            && !values.contains(&0)
        {
            self.columns.extend_from_slice(columns);
            self.values.extend_from_slice(values);
            return true;
        }
        let mut do_all_fit = true;
        let outcome = part.try_for_each(|column, value| {
            match value.count().to_bigint().to_i64().filter(|_| value.exact().denominator.is_none())
            {
                None => do_all_fit = false,
                Some(0) => {}
                Some(word) => {
                    self.columns.push(column as u32);
                    self.values.push(word);
                }
            }
            Ok(())
        });
        outcome.is_ok() && do_all_fit
    }
}

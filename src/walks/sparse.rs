//! Tables written without their zeros, at a cost that does not depend on them.

use super::ends::Ends;
use super::question::MAX_TURNED_COLUMNS;
use super::{Shape, Walks};
use crate::engine::{self, Question};
use crate::fraction::{self, Fraction};
use crate::method::sparse::SparseRow;
use crate::ring::Notation;
use crate::write::SparseTableWriter;
use crate::{Format, Rational, Result};
use num_traits::Zero;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::Write;

/// Proved digits are found for every entry, zero or not, so a summary of a larger table is exact.
const MAX_SUMMARISED_ZEROS: f64 = 1e6;

/// Some of a table: the integers of a row, or one entry with its row and column, which may be zero.
enum TablePart<'a> {
    Row(SparseRow<'a>),
    Entry(usize, usize, Fraction<'a>),
}

impl Walks<'_> {
    pub(super) fn write_sparse(
        &self,
        ends: &Ends,
        format: Format,
        out: &mut dyn Write,
    ) -> Result<()> {
        let labels = [&ends.from, &ends.to].map(|side| side.labels(self.graph));
        let free_bytes = self.options.memory_limit();
        let writer = || SparseTableWriter::new(format, labels, self.summary, free_bytes, out);
        let mut writer = self.options.stoppable("labelling", writer)?;
        let (entries, width) = (ends.from.len() as f64 * ends.to.len() as f64, ends.to.len());
        if self.significant_digits.is_some() || (self.summary && entries <= MAX_SUMMARISED_ZEROS) {
            loop {
                let mut places = 0..;
                self.spell(Shape::Table, format, |text| {
                    let place = places.next().unwrap_or(0);
                    writer.entry(place / width, place % width, text)
                })?;
                if !writer.end_pass()? {
                    return Ok(());
                }
            }
        }
        self.with_natural_exponents(Shape::Table, |walks| {
            walks.give_entries(ends, &mut writer)?;
            if writer.end_pass()? {
                let quiet = walks.options.for_a_verified_part();
                walks.clone().options(quiet).give_entries(ends, &mut writer)?;
                writer.end_pass()?;
            }
            Ok(())
        })
    }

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
        let ends = self.ends(Shape::Table)?;
        if ends.from.len() == 0 || ends.to.len() == 0 {
            return self.for_each(Shape::Table, |_| Ok(()));
        }
        let mut take = |row, column, value: Rational| match value.is_zero() {
            true => Ok(()),
            false => take(row, column, value),
        };
        self.with_natural_exponents(Shape::Table, |walks| {
            walks.give_parts(&ends, Notation::Binary, &mut |part| match part {
                TablePart::Row(row) => row.try_for_each(|column, count| {
                    take(row.index, column, Rational::from_integer(count.to_bigint()))
                }),
                TablePart::Entry(row, column, value) => take(row, column, value.to_rational()),
            })
        })
    }

    fn give_entries(&self, ends: &Ends, writer: &mut SparseTableWriter<'_>) -> Result<()> {
        self.give_parts(ends, Notation::Decimal, &mut |part| match part {
            TablePart::Row(row) => writer.row(row),
            TablePart::Entry(row, column, value) => {
                value.spell(|text| writer.entry(row, column, text))
            }
        })
    }

    fn give_parts(
        &self,
        ends: &Ends,
        notation: Notation,
        take: &mut dyn FnMut(TablePart<'_>) -> Result<()>,
    ) -> Result<()> {
        let (moves, scale, options) =
            (self.checked_moves(Shape::Table)?, self.scale(ends), &self.options);
        let (modulus, width) = (options.checked_modulus()?, ends.to.len());
        let needs_every_entry = modulus.is_none()
            && !scale.is_one()
            && (options.verify || !fraction::only_divides(&moves, &scale));
        if width <= MAX_TURNED_COLUMNS || needs_every_entry || self.self_avoiding {
            let mut places = 0..;
            return self.answer(ends, Shape::Table, notation, &mut |count| {
                let place = places.next().unwrap_or(0);
                take(TablePart::Entry(place / width, place % width, count))
            });
        }
        let system = self.system(ends, Shape::Table)?.0;
        if scale.is_one() || modulus.is_some() {
            let system =
                modulus.map_or(Ok(system.clone()), |modulus| scale.divide(&system, modulus))?;
            let question = Question::new(system, moves);
            return engine::sparse_table(question, notation, options, &mut |row| {
                take(TablePart::Row(row))
            });
        }
        // Fractions are cancelled in batches, so their places wait here.
        let places = RefCell::new(VecDeque::new());
        let mut write = |fraction: Fraction<'_>| {
            let (row, column) = places.borrow_mut().pop_front().expect("each fraction has a place");
            take(TablePart::Entry(row, column, fraction))
        };
        fraction::divide(&moves, &scale, notation, options, &mut write, |numerators| {
            let question = Question::new(system, moves.clone());
            engine::sparse_table(question, notation, options, &mut |row| {
                row.try_for_each(|column, count| {
                    places.borrow_mut().push_back((row.index, column));
                    numerators(count)
                })
            })
        })
    }
}

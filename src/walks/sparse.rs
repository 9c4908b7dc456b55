//! Tables written without their zeros, at a cost that does not depend on them.

use super::ends::Ends;
use super::question::MAX_TURNED_COLUMNS;
use super::{Shape, Walks};
use crate::engine::{self, Question};
use crate::fraction::{self, Fraction};
use crate::ring::Notation;
use crate::write::SparseTableWriter;
use crate::{Format, Result};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::Write;

/// Proved digits are found for every entry, zero or not, so a summary of a larger table is exact.
const MAX_SUMMARISED_ZEROS: f64 = 1e6;

impl Walks<'_> {
    pub(super) fn write_sparse(
        &self,
        ends: &Ends,
        format: Format,
        out: &mut dyn Write,
    ) -> Result<()> {
        let labels = [&ends.from, &ends.to].map(|side| side.labels(self.graph));
        let free_bytes = self.options.memory_limit();
        let mut writer = SparseTableWriter::new(format, labels, self.summary, free_bytes, out)?;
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
                let quiet = walks.options.for_a_part().verify(walks.options.verify);
                walks.clone().options(quiet).give_entries(ends, &mut writer)?;
                writer.end_pass()?;
            }
            Ok(())
        })
    }

    fn give_entries(&self, ends: &Ends, writer: &mut SparseTableWriter<'_>) -> Result<()> {
        let (moves, scale, options) =
            (self.checked_moves(Shape::Table)?, self.scale(ends), &self.options);
        let (modulus, width) = (options.checked_modulus()?, ends.to.len());
        let needs_every_entry = modulus.is_none()
            && !scale.is_one()
            && (options.verify || !fraction::only_divides(&moves, &scale));
        if width <= MAX_TURNED_COLUMNS || needs_every_entry || self.self_avoiding {
            let mut places = 0..;
            return self.answer(ends, Shape::Table, Notation::Decimal, &mut |count| {
                let place = places.next().unwrap_or(0);
                count.spell(|text| writer.entry(place / width, place % width, text))
            });
        }
        let system = self.system(ends, Shape::Table).0;
        if scale.is_one() || modulus.is_some() {
            let system =
                modulus.map_or(Ok(system.clone()), |modulus| scale.divide(&system, modulus))?;
            let question = Question::new(system, moves);
            return engine::sparse_table(question, Notation::Decimal, options, &mut |row| {
                writer.row(row)
            });
        }
        // Fractions are cancelled in batches, so their places wait here.
        let places = RefCell::new(VecDeque::new());
        let mut write = |fraction: Fraction<'_>| {
            let (row, column) = places.borrow_mut().pop_front().expect("each fraction has a place");
            fraction.spell(|text| writer.entry(row, column, text))
        };
        fraction::divide(&moves, &scale, Notation::Decimal, options, &mut write, |numerators| {
            let question = Question::new(system, moves.clone());
            engine::sparse_table(question, Notation::Decimal, options, &mut |row| {
                row.try_for_each(|column, count| {
                    places.borrow_mut().push_back((row.index, column));
                    numerators(count)
                })
            })
        })
    }
}

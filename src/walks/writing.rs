//! Answers written as they are computed, so that they need not fit in memory.

use super::ends::Ends;
use super::{Per, Shape, Walks};
use crate::engine;
use crate::write::list::{ListKey, ListWriter, write_count};
use crate::write::{TableStyle, TableWriter, require_fractions};
use crate::{Error, Format, Result};
use num_bigint::BigInt;
use std::io::Write;

impl Walks<'_> {
    /// Writes the count and a newline, or as JSON `{"count": ".."}`.
    ///
    /// ```
    /// let (keypad, mut out) = (matwalk::Graph::keypad(matwalk::Piece::KNIGHT), Vec::new());
    /// keypad.walks().from("1").vertices(10).write_count(matwalk::Format::Json, &mut out)?;
    /// assert_eq!(out, b"{\"count\": \"1424\"}\n");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn write_count(&self, format: Format, mut out: impl Write) -> Result<()> {
        let write = write_count(format, self.summary)?;
        self.spell(Shape::Count, format, |number| write(number, &mut out))
    }

    /// Writes the table, row by row. `out` should be buffered.
    ///
    /// ```
    /// let (keypad, mut out) = (matwalk::Graph::keypad(matwalk::Piece::KNIGHT), Vec::new());
    /// keypad.walks().from("4").to("4,6").moves(2).write_table(matwalk::Format::Csv, &mut out)?;
    /// assert_eq!(out, b",4,6\n4,3,1\n");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn write_table(&self, format: Format, mut out: impl Write) -> Result<()> {
        self.write_rows(format, true, &mut out)
    }

    /// The same as [`Self::write_table`], but with no labels in text or in a picture.
    pub fn write_matrix(&self, format: Format, mut out: impl Write) -> Result<()> {
        self.write_rows(format, false, &mut out)
    }

    /// Writes a line `label count` for each start, or for each end.
    pub fn write_each(&self, per: Per, format: Format, mut out: impl Write) -> Result<()> {
        let ends = self.ends(Shape::Each(per))?;
        let key = |&vertex: &usize| match self.graph.number(vertex) {
            Some(number) => ListKey::Number(number),
            None => ListKey::Text(self.graph.label(vertex).into_owned()),
        };
        let labels = ends.side(per).vector.vertices.iter().map(key);
        let mut writer = ListWriter::by_label(format, labels, self.summary, &mut out)?;
        self.spell(Shape::Each(per), format, |number| writer.entry(number))?;
        writer.finish()
    }

    /// Writes a line `n count` for each length in the range: a b-file.
    ///
    /// ```
    /// let (keypad, mut out) = (matwalk::Graph::keypad(matwalk::Piece::KNIGHT), Vec::new());
    /// keypad.walks().vertices_in(1..=3).write_series(matwalk::Format::Text, &mut out)?;
    /// assert_eq!(out, b"1 10\n2 20\n3 46\n");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn write_series(&self, format: Format, mut out: impl Write) -> Result<()> {
        let (first, step) = self.indices();
        let mut writer = ListWriter::by_index(format, first, step, self.summary, &mut out)?;
        self.spell(Shape::Series, format, |number| writer.entry(number))?;
        writer.finish()
    }

    /// The index of a series' first line, and how far apart the indices are.
    pub(super) fn indices(&self) -> (BigInt, BigInt) {
        match (&self.offset, &self.lengths) {
            (None, Some(lengths)) => (lengths.range.start().clone(), self.step.clone()),
            (offset, _) => (offset.clone().unwrap_or_default(), BigInt::from(1)),
        }
    }

    fn write_rows(&self, format: Format, labelled: bool, out: &mut dyn Write) -> Result<()> {
        let ends = self.ends(Shape::Table)?;
        if self.options.modulus.is_none()
            && self.significant_digits.is_none()
            && !self.scale(&ends).is_one()
        {
            require_fractions(format)?;
        }
        if ends.from.len() == 0 || ends.to.len() == 0 {
            return Err(Error::input("no vertices are selected, so there is no table to write"));
        }
        // Only the writer of sparse tables can say in its header that the entries are real.
        let is_real_mtx = format == Format::Mtx && self.significant_digits.is_some();
        if self.nonzero || format == Format::Edges || is_real_mtx {
            return self.write_sparse(&ends, format, out);
        }
        let style = TableStyle {
            labelled,
            summary: self.summary,
            shorten: self.shorten && self.significant_digits.is_none(),
        };
        let [rows, columns] =
            [&ends.from, &ends.to].map(|side| Vec::from_iter(side.labels(self.graph)));
        let mut writer = TableWriter::new(format, rows, columns, style, out)?;
        match self.is_table_of_words(&ends) {
            true => self.with_natural_exponents(Shape::Table, |walks| {
                let question = walks.question(&ends, Shape::Table)?.0;
                engine::residues(&question, &walks.options, &mut |residues| writer.words(residues))
            })?,
            false => self.spell(Shape::Table, format, |number| writer.entry(number))?,
        }
        writer.finish()
    }

    /// Whether the engine's residues are the table's entries as they come, and each fits a word.
    fn is_table_of_words(&self, ends: &Ends) -> bool {
        let is_word = self.options.modulus.as_ref().is_some_and(|m| u64::try_from(m).is_ok());
        let is_as_it_comes = self.is_a_power(ends, Shape::Table) && !ends.is_turned();
        is_word && is_as_it_comes && self.significant_digits.is_none() && self.scale(ends).is_one()
    }
}

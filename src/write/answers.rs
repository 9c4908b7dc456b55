//! Answers written as they are computed, so that they need not fit in memory.

use super::list::{ListKey, ListWriter, write_count};
use super::table::require_entries;
use super::{ColumnsWriter, SparseTableWriter, TableStyle, TableWriter, require_fractions};
use crate::engine::ENGINE;
use crate::question::{Numbers, Question, Want};
use crate::walks::{Ends, RowPart, give_parts, write_numbers};
use crate::{Context, Error, Format, Per, Result, Shape, Walks};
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
        if self.is_split() {
            return self.write_split(Shape::Count, format, true, &mut out);
        }

        let write = write_count(format, self.summary)?;
        let context = &Context::new(&self.options);
        let (question, _) = self.question_to_write(Shape::Count, format, context)?;
        write_numbers(&question, format, context, &mut |number| write(number, &mut out))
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
        if self.is_split() {
            return self.write_split(Shape::Each(per), format, true, &mut out);
        }

        let context = &Context::new(&self.options);
        let (question, ends) = self.question_to_write(Shape::Each(per), format, context)?;
        let key = |&vertex: &usize| match self.graph.number(vertex) {
            Some(number) => ListKey::Number(number),
            None => ListKey::Text(self.graph.label(vertex).into_owned()),
        };
        let labels = ends.side(per).vector.vertices.iter().map(key);
        let mut writer = ListWriter::by_label(format, labels, self.summary, &mut out)?;
        write_numbers(&question, format, context, &mut |number| writer.entry(number))?;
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
        if self.is_split() {
            return self.write_split(Shape::Series, format, true, &mut out);
        }

        let (first, step) = self.indices();
        let mut writer = ListWriter::by_index(format, first, step, self.summary, &mut out)?;
        let context = &Context::new(&self.options);
        let (question, _) = self.question_to_write(Shape::Series, format, context)?;
        write_numbers(&question, format, context, &mut |number| writer.entry(number))?;
        writer.finish()
    }

    /// Writes a line for each length in the range, with a column for each start or for each end.
    ///
    /// ```
    /// use matwalk::{Format, Graph, Per};
    ///
    /// let (path, mut out) = (Graph::path(3)?, Vec::new());
    /// path.walks().from("0").moves_in(1..=2).write_series_each(Per::End, Format::Csv, &mut out)?;
    /// assert_eq!(out, b"n,0,1,2\n1,0,1,0\n2,1,0,1\n");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn write_series_each(&self, per: Per, format: Format, mut out: impl Write) -> Result<()> {
        if self.is_split() {
            return self.write_split(Shape::SeriesEach(per), format, true, &mut out);
        }

        let context = &Context::new(&self.options);
        let (question, ends) = self.question_to_write(Shape::SeriesEach(per), format, context)?;
        let labels = Vec::from_iter(ends.side(per).labels(self.graph));
        if labels.is_empty() {
            return Err(Error::input("no vertices are selected, so there are no columns to write"));
        }
        let mut writer =
            ColumnsWriter::new(format, labels, self.indices(), self.summary, &mut out)?;
        write_numbers(&question, format, context, &mut |number| writer.entry(number))?;
        writer.finish()
    }

    fn write_rows(&self, format: Format, labelled: bool, out: &mut dyn Write) -> Result<()> {
        if self.is_split() {
            return self.write_split(Shape::Table, format, labelled, out);
        }

        let context = &Context::new(&self.options);
        let (question, ends) = self.question_to_write(Shape::Table, format, context)?;
        if matches!(question.want, Want::Exact | Want::Summary)
            && !(question.scale.is_one() && question.is_of_whole_sums())
        {
            require_fractions(format)?;
        }
        if self.has_costs() && matches!(format, Format::Mtx | Format::Svg | Format::Edges) {
            return Err(Error::input(format!(
                "a cost may be infinite, and {format} cannot hold that: choose a format such as csv"
            )));
        }
        require_entries(ends.from.len(), ends.to.len())?;
        // Only the writer of sparse tables can say in its header that the entries are real.
        let is_real_mtx = format == Format::Mtx && self.significant_digits.is_some();
        if self.nonzero || format == Format::Edges || is_real_mtx {
            return self.write_sparse(question, &ends, format, context, out);
        }
        let style = TableStyle {
            labelled,
            summary: self.summary,
            shorten: self.shorten && self.significant_digits.is_none(),
        };
        let [rows, columns] =
            [&ends.from, &ends.to].map(|side| Vec::from_iter(side.labels(self.graph)));
        let mut writer = TableWriter::new(format, rows, columns, style, out)?;
        ENGINE.answer(&question, context, &mut |numbers| match numbers {
            Numbers::Words(residues) => writer.words(residues),
            _ => numbers.try_for_each(|number| number.with_text(format, |text| writer.entry(text))),
        })?;
        writer.finish()
    }

    fn write_sparse(
        &self,
        table: Question,
        ends: &Ends,
        format: Format,
        context: &Context,
        out: &mut dyn Write,
    ) -> Result<()> {
        let labels = [&ends.from, &ends.to].map(|side| side.labels(self.graph));
        let free_bytes = context.memory_limit();
        let writer = || SparseTableWriter::new(format, labels, self.summary, free_bytes, out);
        let mut writer = context.stoppable("labelling", writer)?;
        let mut write_pass = |context: &Context| {
            give_parts(table.clone(), ends.to.len(), context, &mut |row, part| match part {
                RowPart::Run(run) => writer.row(row, run),
                RowPart::Entry(column, value) => {
                    value.with_text(format, |text| writer.entry(row, column, text))
                }
            })?;
            writer.end_pass()
        };
        if write_pass(context)? {
            write_pass(&context.for_a_part())?;
        }
        Ok(())
    }
}

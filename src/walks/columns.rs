//! A series with a count for each vertex.
//!
//! One sweep gives every line when the lengths are close together. Lengths that are far out or far
//! apart, and walks that a sweep cannot count, are each a question of their own.

use super::ends::Ends;
use super::{Lengths, Per, Shape, Walks};
use crate::engine::{self, Question};
use crate::fraction::{self, FractionSink};
use crate::method::Exponents;
use crate::ring::Notation;
use crate::write::ColumnsWriter;
use crate::{Error, Format, Method, Plan, Result};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::io::Write;

/// If the lines are at most this many moves apart on average, a sweep costs about what writing them
/// does.
const MOVES_A_LINE: u64 = 8;

/// A summary comes from exact counts if those take no longer than this.
const EXACT_SUMMARY_SECONDS: f64 = 1.0;

const WAY_OUT: &str =
    "ask for fewer lengths, or for the counts modulo a number (`Options::modulo`)";

impl Walks<'_> {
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
        let shape = Shape::SeriesEach(per);
        let labels = Vec::from_iter(self.ends(shape)?.side(per).labels(self.graph));
        if labels.is_empty() {
            return Err(Error::input("no vertices are selected, so there are no columns to write"));
        }
        let mut writer =
            ColumnsWriter::new(format, labels, self.indices(), self.summary, &mut out)?;
        let is_rounded = self.significant_digits.is_some()
            || (self.summary && self.plan(shape)?.seconds > EXACT_SUMMARY_SECONDS);
        if is_rounded {
            self.by_lines(|line| line.spell(Shape::Each(per), format, |text| writer.entry(text)))?;
        } else {
            // The writer shortens the exact counts, if that is wanted.
            self.clone().summary(false).spell(shape, format, |text| writer.entry(text))?;
        }
        writer.finish()
    }

    pub(super) fn answer_by_columns(
        &self,
        ends: &Ends,
        per: Per,
        notation: Notation,
        sink: &mut FractionSink<'_>,
    ) -> Result<()> {
        let moves = self.checked_moves(Shape::Series)?;
        let Exponents::Series { count, .. } = moves else { unreachable!("it is a series") };
        let may_sweep = matches!(self.options.method, Method::Auto | Method::Dp)
            && !self.closed
            && self.is_a_power(ends, Shape::Each(per));
        let sweeping = self.options.clone().method(Method::Dp);
        let question = may_sweep
            .then(|| self.system(ends, Shape::Each(per)))
            .transpose()?
            .map(|(system, _)| Question::new(system, moves));
        let mut sweep =
            |question| fraction::answer(question, &self.scale(ends), notation, &sweeping, sink);
        let is_close = |question: &&Question| {
            question.moves.last().to_u64().is_some_and(|last| last / MOVES_A_LINE <= count)
        };
        if let Some(question) = question.as_ref().filter(is_close) {
            return sweep(question);
        }
        let last = self.line(count - 1).plan(Shape::Each(per))?;
        let lines = Plan { seconds: last.seconds * count as f64, ..last };
        if let Some(question) = &question
            && engine::plan(question, notation, &sweeping.for_a_part())?.seconds <= lines.seconds
        {
            return sweep(question);
        }
        self.options.admit(&lines, WAY_OUT)?;
        let quiet = self.options.for_a_verified_part();
        self.clone()
            .options(quiet)
            .by_lines(|line| line.answer(ends, Shape::Each(per), notation, sink))?;
        match self.options.verify {
            true => self.options.confirm(true, "each line agrees with an independent computation"),
            false => Ok(()),
        }
    }

    /// Calls `answer` with the question for each length. The observer hears of the first alone.
    fn by_lines(&self, mut answer: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        let Exponents::Series { count, .. } = self.checked_moves(Shape::Series)? else {
            unreachable!("it is a series")
        };
        let options = self.options.started().into_owned();
        let quiet = options.for_a_verified_part();
        (0..count).try_for_each(|at| {
            answer(&self.line(at).options(if at == 0 { &options } else { &quiet }.clone()))
        })
    }

    /// The question for one length of the series.
    fn line(&self, at: u64) -> Self {
        let Lengths { range, counts_vertices } = self.lengths.as_ref().expect("they were checked");
        let length: BigInt = range.start() + &self.step * at;
        self.clone().step(1).with_lengths(length.clone()..=length, *counts_vertices)
    }
}

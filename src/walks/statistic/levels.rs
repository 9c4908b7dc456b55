//! Keeping the walks whose statistic is in a range, which is an ordinary question on [`Levels`].

use crate::matrix::marked::{Levels, Monomials};
use crate::question::{Exponents, Question, Scale, Subject};
use crate::walks::ends::{Ends, Side};
use crate::walks::{Per, Shape, Walks};
use crate::{Context, Error, Marks, Result};
use num_traits::ToPrimitive;

/// A bound on the statistic of a walk of so many arcs.
fn greatest_mark(marks: &Marks, arcs: u64) -> u64 {
    let greatest = |marks: &[u32]| u64::from(marks.iter().copied().max().unwrap_or(0));
    let of_arc = marks.arcs.iter().map(|arc| arc.mark).max().unwrap_or(0);
    arcs.saturating_mul(of_arc.into())
        .saturating_add(greatest(&marks.first) + greatest(&marks.last))
}

impl Walks<'_> {
    /// Keeps the walks whose [statistic](crate::Marks) is in this range. The answer is an ordinary count.
    ///
    /// A range that ends at `u64::MAX` has no end. A small end costs little at any length.
    ///
    /// ```
    /// let words = matwalk::Words::new("ACGT").by("ATA").graph()?;
    /// assert_eq!(words.walks().moves(8).exactly(2..=3).count()?, 332.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn exactly(mut self, range: std::ops::RangeInclusive<u64>) -> Self {
        self.exactly = Some(range);
        self
    }

    /// Cuts a [distribution](Self::distribution) off after this k. A small one costs little at any length.
    pub fn up_to(mut self, most: u64) -> Self {
        self.up_to = Some(most);
        self
    }

    pub(in crate::walks) fn marks(&self, setting: &str) -> Result<&Marks> {
        self.graph.marks().ok_or_else(|| {
            Error::input(format!("{setting} needs a statistic: say what k counts with `Source::by` or `Source::by_weight`"))
        })
    }

    /// The levels that [`Self::exactly`] needs, for walks of up to so many arcs.
    pub(in crate::walks) fn exactly_levels(
        &self,
        most_arcs: Option<u64>,
    ) -> Result<Option<Levels>> {
        let Some(range) = &self.exactly else { return Ok(None) };
        let (marks, least, most) = (self.marks("`Walks::exactly`")?, *range.start(), *range.end());
        if most < least {
            return Err(Error::input(format!(
                "the range {least}..{most} is empty: put the smaller end first"
            )));
        }
        if self.has_costs() {
            return Err(Error::input(
                "`Walks::exactly` goes with no `Walks::semiring` but boolean",
            ));
        }
        let greatest = most_arcs.map_or(u64::MAX, |arcs| greatest_mark(marks, arcs));
        Ok(Some(if least > greatest {
            Levels { least, top: 0, is_open: false }
        } else if most >= greatest {
            Levels { least, top: least, is_open: true }
        } else {
            Levels { least, top: most, is_open: false }
        }))
    }

    /// The question that [`Self::exactly`] makes, if it is set. Unless it `is_bounded`, later lengths count too.
    pub(in crate::walks) fn exactly_question(
        &self,
        ends: &Ends,
        shape: Shape,
        (subject, moves): (Subject, &Exponents),
        is_bounded: bool,
        context: &Context,
    ) -> Result<Option<Question>> {
        let Some(levels) = self.exactly_levels(moves.last().to_u64().filter(|_| is_bounded))?
        else {
            return Ok(None);
        };
        if matches!(subject, Subject::InversePowers | Subject::SelfAvoidingWalks { .. }) {
            return Err(not_a_power());
        }
        let (marks, (arcs, base)) = (self.marks("`Walks::exactly`")?, self.marked_arcs(ends)?);
        let (matrix, size) = (arcs.on_levels(levels, context)?, self.graph.vertex_count());
        let vectors = |side: &Side, is_each: bool| {
            let rows = if is_each { side.each(size) } else { side.vector.row(size) };
            if std::ptr::eq(side, &ends.from) {
                Monomials::of_rows(&rows, |vertex| marks.of_first(vertex)).starts_on(levels)
            } else {
                Monomials::of_rows(&rows, |vertex| marks.of_last(vertex)).ends_on(levels, false)
            }
        };
        let is_by_end = matches!(shape, Shape::Each(Per::End) | Shape::SeriesEach(Per::End));
        let is_transposed = shape == Shape::Table || (is_by_end && !self.closed);
        let system = self.system_of(
            if is_transposed { matrix.transposed() } else { matrix },
            ends,
            shape,
            &vectors,
        );
        let scale = Scale::new(ends.denominator(), base);
        Ok(Some(Question {
            scale,
            subject,
            ..Question::new(system, moves.clone()).under(&self.options)?
        }))
    }
}

pub(super) fn not_a_power() -> Error {
    Error::input(
        "a statistic, or a polynomial as an entry, goes with no negative exponent and no `Walks::self_avoiding`",
    )
}

//! A statistic as levels: a copy of the graph for each k, where an arc climbs by its mark.
//!
//! The matrix of that larger graph is block Toeplitz, and the engine takes it like any other.

use super::ends::{Ends, Side};
use super::{Per, Shape, Walks};
use crate::graph::limits::{BYTES_PER_WEIGHT, admit_within};
use crate::machine::heartbeat::pulsing;
use crate::matrix::fractions::{FractionMatrix, RationalTriplets};
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::question::{Exponents, Question, Scale, Subject};
use crate::{Context, Error, MarkedArc, Marks, Result};
use num_traits::ToPrimitive;

/// The values of k that are kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Levels {
    pub(super) least: u64,
    /// The highest level that is told apart from the others.
    pub(super) top: u64,
    /// Whether the top level stands for every greater k too.
    pub(super) is_open: bool,
}

impl Levels {
    pub(super) const ALL: Self = Self { least: 0, top: 0, is_open: true };

    /// The level after a mark, unless that is past all that are kept.
    pub(super) fn after(self, level: u64, mark: u32) -> Option<u64> {
        let sum = level.saturating_add(mark.into());
        (sum <= self.top || self.is_open).then_some(sum.min(self.top))
    }

    /// Whether a walk counts that is at this level before its last mark.
    pub(super) fn keeps(self, level: u64, mark: u32) -> bool {
        self.after(level, mark).is_some_and(|level| level >= self.least)
    }
}

/// A bound on the statistic of a walk of so many arcs.
pub(super) fn greatest_mark(marks: &Marks, arcs: u64) -> u64 {
    let greatest = |marks: &[u32]| u64::from(marks.iter().copied().max().unwrap_or(0));
    let of_arc = marks.arcs.iter().map(|arc| arc.mark).max().unwrap_or(0);
    arcs.saturating_mul(of_arc.into()).saturating_add(greatest(&marks.first) + greatest(&marks.last))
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

pub(super) fn marks(&self, setting: &str) -> Result<&Marks> {
        self.graph.marks().ok_or_else(|| {
            Error::input(format!("{setting} needs a statistic: say what k counts with `Source::by` or `Source::by_weight`"))
        })
    }

    /// The levels that [`Self::exactly`] needs, for walks of up to so many arcs.
    pub(super) fn exactly_levels(&self, most_arcs: Option<u64>) -> Result<Option<Levels>> {
        let Some(range) = &self.exactly else { return Ok(None) };
        let (marks, least, most) = (self.marks("`Walks::exactly`")?, *range.start(), *range.end());
        if most < least {
            return Err(Error::input(format!("the range {least}..{most} is empty: put the smaller end first")));
        }
        if self.has_costs() {
            return Err(Error::input("`Walks::exactly` goes with no `Walks::semiring` but boolean"));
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
    pub(super) fn exactly_question(&self, ends: &Ends, shape: Shape, (subject, moves): (Subject, &Exponents), is_bounded: bool, context: &Context) -> Result<Option<Question>> {
        let Some(levels) = self.exactly_levels(moves.last().to_u64().filter(|_| is_bounded))? else {
            return Ok(None);
        };
        if matches!(subject, Subject::InversePowers | Subject::SelfAvoidingWalks { .. }) {
            return Err(Error::input("a statistic goes with no negative exponent, and no `Walks::self_avoiding`"));
        }
        let layered = Layered::new(self, ends, levels, context)?;
        let vectors = |side: &Side, is_each: bool| {
            let rows = if is_each { side.each(layered.size) } else { side.vector.row(layered.size) };
            if std::ptr::eq(side, &ends.from) { layered.starts(&rows) } else { layered.ends(&rows, false) }
        };
        let is_by_end = matches!(shape, Shape::Each(Per::End) | Shape::SeriesEach(Per::End));
        let matrix = layered.entries.numerators();
        let is_transposed = shape == Shape::Table || (is_by_end && !self.closed);
        let system = self.system_of(if is_transposed { matrix.transposed() } else { matrix.clone() }, ends, shape, &vectors);
        let scale = Scale::of(ends.denominator(), &layered.entries);
        Ok(Some(Question { scale, subject, ..Question::new(system, moves.clone()).under(&self.options)? }))
    }

    /// The marked arcs, without those that leave an end at which walks stop.
    pub(super) fn moving_arcs<'a>(&self, marks: &'a Marks, ends: &Ends) -> Vec<&'a MarkedArc> {
        let mut is_stop = vec![false; self.graph.vertex_count()];
        ends.to.vector.vertices.iter().for_each(|&end| is_stop[end] = self.has_stops());
        marks.arcs.iter().filter(|arc| !is_stop[arc.from]).collect()
    }
}

/// The graph with its levels. Vertex v at level k is k·size + v.
pub(super) struct Layered<'a> {
    marks: &'a Marks,
    levels: Levels,
    size: usize,
    /// They are over one denominator.
    entries: FractionMatrix,
}

impl<'a> Layered<'a> {
    pub(super) fn new(walks: &'a Walks<'_>, ends: &Ends, levels: Levels, context: &Context) -> Result<Self> {
        let (marks, size) = (walks.marks("a distribution")?, walks.graph.vertex_count());
        let (arcs, copies) = (walks.moving_arcs(marks, ends), levels.top as f64 + 1.0);
        let arc_count = copies * arcs.len() as f64;
        admit_within(copies * size as f64, arc_count, arc_count * BYTES_PER_WEIGHT, context)
            .map_err(|error| error.at(format_args!("with a copy of the graph for each k from 0 to {}", levels.top)))?;
        let mut entries = RationalTriplets::default();
        for level in 0..=levels.top {
            for arc in pulsing(&arcs) {
                if let Some(next) = levels.after(level, arc.mark) {
                    entries.push(level as usize * size + arc.from, next as usize * size + arc.to, &arc.weight);
                }
            }
        }
        let count = size * (levels.top as usize + 1);
        Ok(Self { marks, levels, size, entries: entries.build(count, count)?.cleared(context)?.into() })
    }

    fn width(&self) -> usize {
        self.entries.numerators().width()
    }

    fn starts(&self, rows: &SparseMatrix) -> SparseMatrix {
        let place = |row, vertex| Some((row, self.levels.after(0, self.marks.of_first(vertex))? as usize * self.size + vertex));
        rows.mapped(rows.height(), self.width(), place)
    }

    /// Rows that read the levels that are kept: all together, or else each by a row of its own.
    fn ends(&self, rows: &SparseMatrix, is_split: bool) -> SparseMatrix {
        let (mut ends, lines) = (Triplets::default(), if is_split { self.levels.top as usize + 1 } else { 1 });
        for (row, vertex, entry) in rows.entries() {
            let mark = self.marks.of_last(vertex);
            for level in pulsing(0..=self.levels.top).filter(|&level| self.levels.keeps(level, mark)) {
                let line = if is_split { level as usize + mark as usize } else { 0 };
                ends.push_wide(row * lines + line, level as usize * self.size + vertex, rows.value(entry));
            }
        }
        ends.build(rows.height() * lines, self.width())
    }

    /// The question whose numbers go by length, then by row of `starts`, then by row of `lasts`, then by k.
    pub(super) fn split_question(&self, starts: &SparseMatrix, lasts: &SparseMatrix, ends: &Ends, moves: Exponents) -> Question {
        let matrix = self.entries.numerators().transposed();
        let mut system = System::new(matrix, self.starts(starts), self.ends(lasts, true), Pairing::Every);
        if system.readings() == 1 {
            system.pairing = Pairing::Total;
        }
        Question { scale: Scale::of(ends.denominator(), &self.entries), ..Question::new(system, moves) }
    }
}

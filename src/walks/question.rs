//! From labels and lengths to a question for the engine.

use super::ends::{Ends, Side};
use super::{Lengths, Per, Reach, Shape, Walks};
use crate::matrix::fractions::FractionMatrix;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::{Pairing, System};
use crate::question::{Exponents, Question, Scale, Subject};
use crate::{Context, Error, Method, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, ToPrimitive};
use std::borrow::Cow;

impl Walks<'_> {
    /// The question for an answer of this shape, and the vertices that it is about.
    pub(super) fn question(&self, shape: Shape, context: &Context) -> Result<(Question, Ends)> {
        context.stoppable("planning", || {
            let ends = self.ends(shape)?;
            let (subject, moves) = self.exponents(shape)?;
            let is_bounded = self.lengths.as_ref().is_some_and(|at| at.reach == Reach::Bounded);
            self.check_unsplit()?;
            let kept =
                self.exactly_question(&ends, shape, (subject, &moves), is_bounded, context)?;
            let question = match (self.semiring, kept) {
                (Some(semiring), None) => {
                    return Ok((self.best_question(semiring, &ends, shape, moves, context)?, ends));
                }
                (Some(semiring), Some(kept)) => {
                    let plain = self.best_question(semiring, &ends, shape, moves, context)?;
                    return Ok((plain.with_system(kept.system), ends));
                }
                (None, Some(kept)) => kept,
                (None, None) => {
                    let entries = match subject {
                        Subject::Powers | Subject::LongRun(_) => {
                            Cow::Borrowed(self.graph.entries())
                        }
                        _ => Cow::Owned(self.graph.entries().cleared(context)?.into()),
                    };
                    self.question_between(&entries, &ends, shape, subject, moves)?
                }
            };
            let counts_vertices =
                self.lengths.as_ref().is_some_and(|lengths| lengths.counts_vertices);
            Ok((
                if self.is_mean { self.mean_of(question, counts_vertices) } else { question },
                ends,
            ))
        })
    }

    /// The first length of a formula, which is 0 unless one is given, and its step. Both are in arcs.
    pub(crate) fn endless_lengths(&self) -> Result<(BigUint, BigUint)> {
        if self.semiring.is_some() {
            return Err(Error::input("a formula is for counts: leave out `Walks::semiring`"));
        }
        if self.is_mean
            || self.is_average
            || self.lengths.as_ref().is_some_and(|at| at.reach == Reach::Limit)
        {
            return Err(Error::input(
                "a formula is for every length, and has no limit, `Walks::average` or `Walks::mean`",
            ));
        }
        if self.self_avoiding {
            return Err(Error::input(
                "self-avoiding walks die out, and have no formula: ask for their series",
            ));
        }
        let first = self.lengths.as_ref().map(|lengths| self.arcs_in(lengths)).transpose()?;
        if self.up_to.is_some() {
            return Err(Error::input("a formula is for every k: leave out `Walks::up_to`"));
        }
        Ok((first.unwrap_or_default().0, self.checked_step()?))
    }

    /// The question whose series starts there.
    pub(crate) fn endless_series(&self, context: &Context) -> Result<Question> {
        let ends = context.stoppable("planning", || self.ends(Shape::Series))?;
        let (first, step) = self.endless_lengths()?;
        let moves = Exponents::Series { first, step, count: 2 };
        self.check_unsplit()?;
        context.stoppable("planning", || {
            if let Some(kept) = self.exactly_question(
                &ends,
                Shape::Series,
                (Subject::Powers, &moves),
                false,
                context,
            )? {
                return Ok(kept);
            }
            let entries = self.graph.entries().cleared(context)?.into();
            self.question_between(&entries, &ends, Shape::Series, Subject::Powers, moves)
        })
    }

    fn question_between(
        &self,
        entries: &FractionMatrix,
        ends: &Ends,
        shape: Shape,
        subject: Subject,
        moves: Exponents,
    ) -> Result<Question> {
        let oriented = |matrix: &SparseMatrix| self.oriented(matrix, ends, shape);
        let system = self.system(oriented(entries.numerators()), ends, shape);
        let question = Question::new(system, moves).under(&self.options)?;
        let mut scale = Scale::of(ends.denominator(), entries);
        scale.own = scale.own.as_ref().map(oriented);
        let is_transitive = self.graph.is_transitive() && !self.has_stops();
        Ok(Question { scale, subject, is_transitive, ..question })
    }

    pub(super) fn given_lengths(&self) -> Result<&Lengths> {
        self.lengths.as_ref().ok_or_else(|| {
            Error::input(
                "say how long the walks are: `Walks::moves`, or `Walks::vertices` for N-1 moves",
            )
        })
    }

    /// Refuses what suits only an answer that is split by a statistic.
    fn check_unsplit(&self) -> Result<()> {
        if self.up_to.is_some() {
            self.marks("`Walks::up_to`")?;
            return Err(Error::input(
                "`Walks::up_to` cuts off a distribution; for one count, give `Walks::exactly` a range",
            ));
        }
        if self.exactly.is_none() { self.graph.require_numbers("this answer") } else { Ok(()) }
    }

    /// What is raised to a power, and to which. Negative exponents raise the inverse.
    pub(super) fn exponents(&self, shape: Shape) -> Result<(Subject, Exponents)> {
        let lengths = self.given_lengths()?;
        if let Some(asked) = self.long_run(lengths, shape)? {
            return Ok((Subject::LongRun(asked), self.checked_moves(lengths, shape)?));
        }
        if let Some(natural) = self.natural_exponents(lengths, shape)? {
            return Ok((Subject::InversePowers, self.checked_moves(&natural, shape)?));
        }
        let mut moves = self.checked_moves(lengths, shape)?;
        if !self.self_avoiding {
            return Ok((Subject::Powers, moves));
        }
        if self.options.method != Method::Auto {
            return Err(Error::input(
                "self-avoiding walks are no power of a matrix: leave out `Options::method`",
            ));
        }
        if let (Exponents::Sum { last, .. }, true) = (&mut moves, self.is_endless()) {
            *last += self.graph.vertex_count();
        }
        Ok((Subject::SelfAvoidingWalks { closed: self.closed }, moves))
    }

    /// The first and last lengths, in arcs. A move is one arc, unless the graph fills a row in several.
    pub(super) fn arcs_in(
        &self,
        Lengths { range, counts_vertices, .. }: &Lengths,
    ) -> Result<(BigUint, BigUint)> {
        let (least, unit) = if *counts_vertices { (1, "vertices") } else { (0, "moves") };
        let (first, last) = (range.start() - least, range.end() - least);
        if BigInt::is_negative(&first) {
            return Err(Error::input(format!(
                "a walk cannot have {} {unit}: the least is {least}",
                range.start()
            )));
        }
        if last < first {
            return Err(Error::input(format!(
                "the range {}..{} is empty: put the smaller end first",
                range.start(),
                range.end()
            )));
        }
        let arcs = |moves: BigInt| moves.into_parts().1 * self.graph.arcs_per_move();
        Ok((arcs(first), arcs(last)))
    }

    /// The step, in arcs.
    fn checked_step(&self) -> Result<BigUint> {
        let step = self.step.to_biguint().filter(|step| step.bits() > 0);
        step.map(|step| step * self.graph.arcs_per_move()).ok_or_else(|| {
            Error::input(format!("the step is {}, and must be 1 or more", self.step))
        })
    }

    fn checked_moves(&self, lengths: &Lengths, shape: Shape) -> Result<Exponents> {
        let ((first, last), step) = (self.arcs_in(lengths)?, self.checked_step()?);
        if !shape.is_series() {
            // No walk ends in the middle of a move, so the lengths between add nothing.
            let sum = self.step.is_one().then_some(Exponents::Sum { first, last });
            return sum.ok_or_else(|| Error::input("only a series or a formula takes a step"));
        }
        let count = (last - &first) / &step + 1u8;
        let count = count.to_u64().ok_or_else(|| {
            Error::limit(
                "a series may have at most 2^64 - 1 terms; ask for fewer, or a longer `Walks::step`",
            )
        })?;
        Ok(Exponents::Series { first, step, count })
    }

    /// A matrix on the graph's arcs, without those that leave an end at which walks stop.
    pub(super) fn stopping(&self, matrix: &SparseMatrix, ends: &Ends) -> SparseMatrix {
        if !self.has_stops() {
            return matrix.clone();
        }
        let (size, mut is_end) = (matrix.height(), vec![false; matrix.height()]);
        ends.to.vector.vertices.iter().for_each(|&end| is_end[end] = true);
        matrix.mapped(size, size, |from, to| (!is_end[from]).then_some((from, to)))
    }

    /// A matrix on the graph's arcs, as the system for this shape has it. It is transposed where the starts
    /// are the right vectors.
    pub(super) fn oriented(
        &self,
        matrix: &SparseMatrix,
        ends: &Ends,
        shape: Shape,
    ) -> SparseMatrix {
        let matrix = &self.stopping(matrix, ends);
        let is_by_end = matches!(shape, Shape::Each(Per::End) | Shape::SeriesEach(Per::End));
        if shape == Shape::Table || (is_by_end && !self.closed) {
            matrix.transposed()
        } else {
            matrix.clone()
        }
    }

    /// The system that gives an answer of this shape, from an [oriented](Self::oriented) matrix.
    pub(super) fn system(&self, matrix: SparseMatrix, ends: &Ends, shape: Shape) -> System {
        let size = matrix.height();
        let vectors = |side: &Side, is_each: bool| {
            if is_each { side.each(size) } else { side.vector.row(size) }
        };
        self.system_of(matrix, ends, shape, &vectors)
    }

    /// The same, where `vectors` gives a side as a row for each of its lines, or else as one row.
    pub(super) fn system_of(
        &self,
        matrix: SparseMatrix,
        Ends { from, to }: &Ends,
        shape: Shape,
        vectors: &dyn Fn(&Side, bool) -> SparseMatrix,
    ) -> System {
        let (each, any) = (|side| vectors(side, true), |side| vectors(side, false));
        let (right_vectors, left_vectors, pairing) = match shape {
            Shape::Count | Shape::Series if self.closed && from.len() > 0 => {
                (each(to), each(from), Pairing::Total)
            }
            Shape::Count | Shape::Series => (any(to), any(from), Pairing::Total),
            Shape::Table => (each(from), each(to), Pairing::Every),
            _ if self.closed => (each(to), each(from), Pairing::Matched),
            Shape::Each(Per::Start) | Shape::SeriesEach(Per::Start) => {
                (any(to), each(from), Pairing::Every)
            }
            Shape::Each(Per::End) | Shape::SeriesEach(Per::End) => {
                (any(from), each(to), Pairing::Every)
            }
        };
        let mut system = System::new(matrix, right_vectors, left_vectors, pairing);
        if system.readings() == 1 {
            system.pairing = Pairing::Total;
        }
        system
    }
}

impl Shape {
    pub(super) fn is_series(self) -> bool {
        matches!(self, Self::Series | Self::SeriesEach(_))
    }
}

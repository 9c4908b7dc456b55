//! From labels and lengths to a question for the engine.

use super::ends::{Ends, Side};
use super::for_formulas::admit_subsequence;
use super::{Lengths, Per, Shape, Walks};
use crate::annihilator::Sequence;
use crate::engine::Question;
use crate::fraction::{self, FractionSink, Scale};
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::{Pairing, System};
use crate::method::Exponents;
use crate::polynomial::{berlekamp_massey, lift};
use crate::progress::Progress;
use crate::ring::Notation;
use crate::ring::word::{self, Modulus, integers};
use crate::{Error, Result, engine};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Pow, Signed, ToPrimitive};

/// A narrow table is turned, which means that it is computed column by column. It is then held until
/// it is whole, so it may have only this many columns.
pub(super) const MAX_TURNED_COLUMNS: usize = 8;

/// Turning a table repays if it has over this many times as many rows as columns.
const TURNING_GAIN: usize = 4;

impl Walks<'_> {
    /// The first and last lengths, in arcs. A move is one arc, unless the graph fills a row in several.
    fn range(&self) -> Result<(BigUint, BigUint)> {
        let Some(Lengths { range, counts_vertices }) = &self.lengths else {
            return Err(Error::input(
                "say how long the walks are: `Walks::moves`, or `Walks::vertices` for N-1 moves",
            ));
        };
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

    pub(super) fn checked_moves(&self, shape: Shape) -> Result<Exponents> {
        let ((first, last), step) = (self.range()?, self.checked_step()?);
        if shape != Shape::Series {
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

    /// The matrix, seeds and probes that give an answer of this shape, and whether its table is turned.
    pub(super) fn system(&self, ends: &Ends, shape: Shape) -> Result<(System, bool)> {
        self.options.stoppable("planning", || Ok(self.build_system(ends, shape)))
    }

    fn build_system(&self, ends: &Ends, shape: Shape) -> (System, bool) {
        let (matrix, size) = (self.graph.matrix(), self.graph.vertex_count());
        let (each, any) = (|side: &Side| side.each(size), |side: &Side| side.vector.row(size));
        let backward = |seeds, probes, pairing| System::new(matrix.clone(), seeds, probes, pairing);
        let forward =
            |seeds, probes| System::new(matrix.transposed(), seeds, probes, Pairing::Every);
        let Ends { from, to } = ends;
        let is_turned = shape == Shape::Table && ends.is_turned();
        let mut system = match shape {
            // The closed walks of the first vertex stand for those of each start.
            _ if self.closed && from.len() > 1 && self.graph.has_alike_vertices() => {
                let starts = if matches!(shape, Shape::Each(_)) { each(from) } else { any(from) };
                let probes = starts.mapped(starts.height(), size, |row, _| Some((row, 0)));
                backward(SparseMatrix::picking(&[0], size), probes, Pairing::Every)
            }
            Shape::Each(_) if self.closed => backward(each(to), each(from), Pairing::Matched),
            Shape::Count | Shape::Series if self.closed && from.len() > 0 => {
                backward(each(to), each(from), Pairing::Total)
            }
            Shape::Count | Shape::Series => backward(any(to), any(from), Pairing::Total),
            Shape::SeriesEach(per) => return self.build_system(ends, Shape::Each(per)),
            Shape::Each(Per::Start) => backward(any(to), each(from), Pairing::Every),
            Shape::Each(Per::End) => forward(any(from), each(to)),
            Shape::Table if is_turned => backward(each(to), each(from), Pairing::Every),
            Shape::Table => forward(each(from), each(to)),
        };
        if system.readings() == 1 {
            system.pairing = Pairing::Total;
        }
        (system, is_turned && to.len() > 1)
    }

    /// What the answers of [`Self::system`] are to be divided by.
    pub(super) fn scale(&self, ends: &Ends) -> Scale {
        let factor = &ends.from.vector.denominator * &ends.to.vector.denominator;
        Scale { factor, base: self.graph.denominator().clone() }
    }

    /// Gives `sink` each number of the answer.
    pub(super) fn answer(
        &self,
        ends: &Ends,
        shape: Shape,
        notation: Notation,
        sink: &mut FractionSink<'_>,
    ) -> Result<()> {
        self.with_natural_exponents(shape, |walks| {
            walks.answer_forward(ends, shape, notation, sink)
        })
    }

    fn answer_forward(
        &self,
        ends: &Ends,
        shape: Shape,
        notation: Notation,
        sink: &mut FractionSink<'_>,
    ) -> Result<()> {
        if let Shape::SeriesEach(per) = shape {
            return self.answer_by_columns(ends, per, notation, sink);
        }
        if !self.is_a_power(ends, shape) {
            let moves = self.checked_moves(shape)?;
            return match is_empty(ends, shape) {
                true => self.options.checked_modulus().map(drop),
                false => self.answer_self_avoiding(ends, shape, &moves, notation, sink),
            };
        }
        let ((question, is_turned), scale) = (self.question(ends, shape)?, self.scale(ends));
        if !is_turned {
            return fraction::answer(&question, &scale, notation, &self.options, sink);
        }
        let options = self.options.holding_the_answer();
        let run = |sink: &mut dyn FnMut(_) -> _| {
            fraction::answer(&question, &scale, notation, &options, &mut |count| {
                sink(count.into_owned())
            })
        };
        by_rows(ends, run, &mut |count| sink(count))
    }

    /// Whether the answer has any numbers, and they come from a power of the matrix.
    pub(super) fn is_a_power(&self, ends: &Ends, shape: Shape) -> bool {
        !self.self_avoiding && !is_empty(ends, shape)
    }

    /// The question for the engine, and whether its table comes out by columns.
    pub(super) fn question(&self, ends: &Ends, shape: Shape) -> Result<(Question, bool)> {
        let moves = self.checked_moves(shape)?;
        let (system, is_turned) = self.system(ends, shape)?;
        Ok((Question::new(system, moves), is_turned))
    }

    /// The series that starts at the first length, as integers and what divides them.
    ///
    /// Term k of the series is term k of the integer sequence over `factor`·`base`ᵏ. The scale is 1
    /// under a modulus, which must be a prime that fits a word.
    pub(crate) fn scaled_sequence(&self) -> Result<(Sequence, Scale)> {
        let ends = self.ends(Shape::Series)?;
        let ((system, _), scale) = (self.system(&ends, Shape::Series)?, self.scale(&ends));
        let first = if self.lengths.is_some() { self.range()?.0 } else { BigUint::ZERO };
        if let Some(modulus) = self.options.checked_modulus()?.filter(|_| !scale.is_one()) {
            return Ok((self.sequence_of(scale.divide(&system, modulus)?, first)?, Scale::one()));
        }
        let power = |exponent: &BigUint| {
            let bits = (scale.base.bits() - 1) * exponent;
            let fits = self.options.fits_memory(bits.to_f64().unwrap_or(f64::INFINITY));
            fits.then(|| Pow::pow(&scale.base, exponent)).ok_or_else(|| {
                Error::limit("the denominators of this formula are too long to fit in memory")
            })
        };
        let sequence = self.sequence_of(system, first.clone())?;
        let (factor, base) = (&scale.factor * power(&first)?, power(&self.checked_step()?)?);
        Ok((sequence, Scale { factor, base }))
    }

    /// The proved minimal polynomial of the system's totals from `first` on, and its first terms.
    fn sequence_of(&self, system: System, first: BigUint) -> Result<Sequence> {
        if self.self_avoiding {
            return Err(Error::input(
                "self-avoiding walks die out, and have no formula: ask for their series",
            ));
        }
        let prime = self.options.checked_modulus()?.map(|modulus| {
            let prime =
                modulus.to_u64().filter(|modulus| word::is_prime(*modulus)).map(Modulus::new);
            prime.ok_or_else(|| {
                Error::input(format!(
                    "a formula needs a prime under 2^64 for its modulus, and {modulus} is none"
                ))
            })
        });
        let (prime, step) = (prime.transpose()?, self.checked_step()?);
        let series = |count: usize| Exponents::Series {
            first: first.clone(),
            step: step.clone(),
            count: count as u64,
        };

        // The recurrence of the whole sequence bounds the order of any arithmetic subsequence.
        let (mut question, options) = (Question::new(system, series(2)), &self.options);
        let (whole, stride) = engine::recurrence(&question, options)?;
        let is_whole = first < stride.into() && step == stride.into();
        let is_minimal = prime.is_none() && is_whole;
        if is_minimal && !options.verify {
            return Ok(whole);
        }
        let bound = whole.degree().max(1);
        question.moves = series(2 * bound);
        if prime.is_none() && !is_whole {
            admit_subsequence(&question, bound, options)?;
        }
        let terms = match is_whole && !options.verify && whole.terms.len() >= 2 * bound {
            true => whole.terms,
            false => engine::integers(&question, &self.options.for_a_verified_part())?,
        };
        let progress = Progress::of(options, "finding the recurrence");
        let Some(prime) = prime else {
            return Ok(Sequence {
                polynomial: lift::minimal_polynomial(&terms, bound, progress)?,
                terms,
            });
        };
        // The search may have run over the integers.
        let terms = prime.of_each(&terms);
        Ok(Sequence {
            polynomial: integers(berlekamp_massey::shortest_recurrence(&prime, &terms, progress)?),
            terms: integers(terms),
        })
    }
}

impl Ends {
    /// Whether a table is so narrow that it is best worked out by columns.
    pub(super) fn is_turned(&self) -> bool {
        self.to.len() <= MAX_TURNED_COLUMNS && TURNING_GAIN * self.to.len() < self.from.len()
    }
}

fn is_empty(ends: &Ends, shape: Shape) -> bool {
    match shape {
        Shape::Count | Shape::Series => false,
        Shape::Each(per) | Shape::SeriesEach(per) => ends.side(per).len() == 0,
        Shape::Table => ends.from.len() == 0 || ends.to.len() == 0,
    }
}

/// Holds a table that `run` gives by columns, and gives it to `sink` by rows.
pub(super) fn by_rows<T: Clone>(
    ends: &Ends,
    run: impl FnOnce(&mut dyn FnMut(T) -> Result<()>) -> Result<()>,
    sink: &mut dyn FnMut(T) -> Result<()>,
) -> Result<()> {
    let (mut entries, height) = (Vec::new(), ends.from.len());
    run(&mut |entry| {
        entries.push(entry);
        Ok(())
    })?;
    (0..height).flat_map(|row| entries[row..].iter().step_by(height)).cloned().try_for_each(sink)
}

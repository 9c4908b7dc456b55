//! From labels and lengths to a question for the engine.

use super::{Lengths, Per, Walks};
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::{Pairing, System};
use crate::method::{Moves, Sink, recurrence::Law};
use crate::plan::{self, Question, Route};
use crate::polynomial::{berlekamp_massey, lift};
use crate::ring::Notation;
use crate::ring::word::{self, Modulus, integers};
use crate::{Error, Method, Result, engine};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, ToPrimitive};

/// What an answer is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Count,
    Series,
    Each(Per),
    Table,
}

/// The vertices that walks may start and end at.
pub(super) struct Ends {
    pub(super) from: Vec<usize>,
    pub(super) to: Vec<usize>,
}

impl Walks<'_> {
    pub(super) fn ends(&self, shape: Shape) -> Result<Ends> {
        let select = |labels: &[String]| match labels {
            [] => Ok((0..self.graph.vertex_count()).collect()),
            _ => self.graph.select(labels),
        };
        let (mut from, mut to): (Vec<usize>, Vec<usize>) = (select(&self.from)?, select(&self.to)?);
        if self.closed && shape == Shape::Table {
            return Err(Error::input(
                "a table's closed walks are its diagonal: count them with --per start",
            ));
        }
        if self.closed {
            to.sort_unstable();
            from.retain(|vertex| to.binary_search(vertex).is_ok());
            to.clone_from(&from);
        }
        Ok(Ends { from, to })
    }

    /// The first and last numbers of moves.
    fn range(&self) -> Result<(BigUint, BigUint)> {
        let Some(Lengths { range, counts_vertices }) = &self.lengths else {
            return Err(Error::input(
                "say how long the walks are: --moves N, or --vertices N for N-1 moves",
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
        Ok((first.into_parts().1, BigInt::into_parts(last).1))
    }

    fn checked_step(&self) -> Result<BigUint> {
        let step = self.step.to_biguint().filter(|step| step.bits() > 0);
        step.ok_or_else(|| {
            Error::input(format!("the step is {}, and must be 1 or more", self.step))
        })
    }

    fn checked_moves(&self, shape: Shape) -> Result<Moves> {
        let ((first, last), step) = (self.range()?, self.checked_step()?);
        if shape != Shape::Series {
            let sum = step.is_one().then_some(Moves::Sum { first, last });
            return sum.ok_or_else(|| Error::input("only a series or a formula takes a step"));
        }
        let count = (last - &first) / &step + 1u8;
        let count = count.to_u64().ok_or_else(|| {
            Error::limit(
                "a series may have at most 2^64 - 1 terms; ask for fewer, or a longer --step",
            )
        })?;
        Ok(Moves::Series { first, step, count })
    }

    /// The system, and whether its table comes out by columns.
    fn system(&self, ends: &Ends, shape: Shape) -> (System, bool) {
        // A table by columns is held until it is whole, so it must be small.
        const MAX_TURNED_COLUMNS: usize = 8;
        let (matrix, size) = (self.graph.matrix(), self.graph.vertex_count());
        let (each, any) = (
            |ends: &[usize]| SparseMatrix::picking(ends, size),
            |ends: &[usize]| SparseMatrix::marking(ends, size),
        );
        let backward = |seeds, probes, pairing| System::new(matrix.clone(), seeds, probes, pairing);
        let forward =
            |seeds, probes| System::new(matrix.transposed(), seeds, probes, Pairing::Every);
        let Ends { from, to } = ends;
        let is_turned =
            shape == Shape::Table && to.len() <= MAX_TURNED_COLUMNS && 4 * to.len() < from.len();
        let mut system = match shape {
            Shape::Each(_) if self.closed => backward(each(to), each(from), Pairing::Matched),
            Shape::Count | Shape::Series if self.closed && !from.is_empty() => {
                backward(each(to), each(from), Pairing::Total)
            }
            Shape::Count | Shape::Series => backward(any(to), any(from), Pairing::Total),
            Shape::Each(Per::Start) => backward(any(to), each(from), Pairing::Every),
            Shape::Each(Per::End) => forward(any(from), each(to)),
            Shape::Table if is_turned => backward(each(to), each(from), Pairing::Every),
            Shape::Table => forward(each(from), each(to)),
        };
        if system.meetings() == 1 {
            system.pairing = Pairing::Total;
        }
        (system, is_turned && to.len() > 1)
    }

    /// Gives `sink` each number of the answer.
    pub(super) fn answer(
        &self,
        ends: &Ends,
        shape: Shape,
        notation: Notation,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        let moves = self.checked_moves(shape)?;
        if self.self_avoiding {
            return self.answer_self_avoiding(ends, shape, &moves, sink);
        }
        if ends.from.is_empty() && matches!(shape, Shape::Each(_)) {
            return self.options.checked_modulus().map(drop);
        }
        let (system, is_turned) = self.system(ends, shape);
        let question = Question::new(system, moves);
        if !is_turned {
            return engine::answer(&question, notation, &self.options, sink);
        }
        let mut counts = Vec::new();
        engine::answer(&question, notation, &self.options.holding_the_answer(), &mut |count| {
            counts.push(count.clone());
            Ok(())
        })?;
        let height = ends.from.len();
        (0..height).flat_map(|row| counts[row..].iter().step_by(height)).try_for_each(sink)
    }

    /// The proved minimal polynomial of the series that starts at the first length, and its first terms.
    ///
    /// A modulus must be a prime that fits a word.
    pub(crate) fn sequence(&self) -> Result<Law> {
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
        let first = if self.lengths.is_some() { self.range()?.0 } else { BigUint::ZERO };
        let (system, _) = self.system(&self.ends(Shape::Series)?, Shape::Series);
        let series = |count: usize| Moves::Series {
            first: first.clone(),
            step: step.clone(),
            count: count as u64,
        };

        // The law of the whole sequence bounds the order of any arithmetic subsequence.
        let mut question = Question { is_endless: true, ..Question::new(system, series(2)) };
        let options = self.options.clone().method(Method::Recurrence);
        let recipe =
            options.timed("search", || plan::recipe(&question, Notation::Binary, &options))?;
        let Route::Sequence(law, stride) = recipe.route else { unreachable!("totals have a law") };
        let is_whole = first < stride.into() && step == stride.into();
        let is_minimal = prime.is_none() && is_whole;
        if is_minimal && !options.verify {
            return Ok(law);
        }
        let bound = law.degree().max(1);
        question.moves = series(2 * bound);
        let terms = match is_whole && !options.verify && law.terms.len() >= 2 * bound {
            true => law.terms,
            false => {
                engine::integers(&question, &self.options.for_a_part().verify(self.options.verify))?
            }
        };
        let Some(prime) = prime else {
            return Ok(Law { polynomial: lift::shortest_recurrence(&terms, bound)?, terms });
        };
        // The search may have run over the integers.
        let terms = prime.of_each(&terms);
        Ok(Law {
            polynomial: integers(berlekamp_massey::shortest(&terms, prime)),
            terms: integers(terms),
        })
    }
}

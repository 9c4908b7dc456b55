//! The period of a table of powers.
//!
//! That of one mixture of its entries divides it, and is nearly always the same. One far power proves
//! that, or else shows an entry with another period, which is then taken in too.

use super::order::Cycle;
use super::{Period, Search, WAY_OUT};
use crate::annihilator::Sequence;
use crate::engine::ENGINE;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::polynomial::{berlekamp_massey::shortest_recurrence, extend};
use crate::progress::Progress;
use crate::question::{Exponents, Layout, Question};
use crate::rewrite::residues;
use crate::ring::word::Modulus;
use crate::{Context, Error, Result, Shape, Walks};
use num_bigint::{BigInt, BigUint};

impl Walks<'_> {
    /// The period of the [table](Self::table) under the modulus, as the number of moves rises from 0.
    ///
    /// With no starts, ends or vectors, that is the period of the matrix's powers. The modulus may be
    /// any positive integer, and the matrix needs no inverse. If a number that the period needs cannot
    /// be factored in time, the error is of [`ErrorKind::Limit`](crate::ErrorKind::Limit).
    ///
    /// ```
    /// let doubling = matwalk::Graph::from_rows([[2]])?;
    /// let period = doubling.walks().modulo(1000).period()?;
    /// assert_eq!((period.length(), period.holds_from()), (&100.into(), &3.into()));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn period(&self) -> Result<Period> {
        let context = &Context::new(&self.options);
        context.options.require_one_method("a period")?;
        let mut search = Search::new("a period", context)?;
        if self.graph.arcs_per_move() > 1 {
            return Err(Error::input("a period needs a graph whose arcs are whole rows"));
        }
        let table = self.integral_question(Shape::Table, search.modulus, context)?;
        let mut rng = fastrand::Rng::with_seed(0);
        let mut mixture = |vectors: &SparseMatrix| {
            let weights = Vec::from_iter((0..vectors.height()).map(|_| rng.u16(..)));
            combination(vectors, |row| if weights.len() == 1 { 1 } else { weights[row].into() })
        };
        let System { right_vectors: rights, left_vectors: lefts, .. } = &table.system;
        let mut sequences = vec![sequence_of(&table, mixture(rights), mixture(lefts), context)?];
        context.admit(&search.plan(sequences[0].degree()), WAY_OUT)?;
        let cycle = context.timed("period", || {
            let mut cycle = search.cycle(&sequences[0])?;
            let is_whole = search.has_full_order(&sequences[0], table.system.dimension())?;
            while !is_whole && let Some(entry) = exception(&table, &cycle, context)? {
                let only =
                    |vectors, chosen: usize| combination(vectors, |row| (row == chosen).into());
                let (right, left) =
                    (only(rights, entry / lefts.height()), only(lefts, entry % lefts.height()));
                sequences.push(sequence_of(&table, right, left, context)?);
                cycle.join(search.cycle(&sequences[sequences.len() - 1])?);
            }
            Ok(cycle)
        })?;
        search.verify(&cycle, &sequences)?;
        Ok(Period { length: cycle.length(), start: cycle.start.into() })
    }

    /// The question for no moves, with residues in place of fractions.
    pub(super) fn integral_question(
        &self,
        shape: Shape,
        modulus: &BigInt,
        context: &Context,
    ) -> Result<Question> {
        let question = self.question_of_powers(shape, context)?;
        Ok(if question.scale.is_one() {
            question
        } else {
            residues::forward(&question, modulus)?.question
        })
    }
}

/// The sum of the rows, each times its weight.
fn combination(vectors: &SparseMatrix, weight: impl Fn(usize) -> i64) -> SparseMatrix {
    let (mut sum, mut entries) = (vec![BigInt::ZERO; vectors.width()], Triplets::default());
    vectors
        .entries()
        .for_each(|(row, column, entry)| sum[column] += vectors.value(entry) * weight(row));
    sum.into_iter().enumerate().for_each(|(column, value)| entries.push_wide(0, column, value));
    entries.build(1, vectors.width())
}

fn sequence_of(
    table: &Question,
    right: SparseMatrix,
    left: SparseMatrix,
    context: &Context,
) -> Result<Sequence> {
    let system = System::new(table.system.matrix.clone(), right, left, Pairing::Total);
    recurrence_of(&table.with_system(system), context)
}

/// The proved recurrence of a question's totals, from no moves on.
pub(super) fn recurrence_of(totals: &Question, context: &Context) -> Result<Sequence> {
    let series = Question { moves: Exponents::from_zero(2), ..totals.clone() };
    Ok(ENGINE.recurrence(&series, &context.for_a_verified_part())?.0)
}

impl Search<'_> {
    /// Whether the modulus is prime, and the shortest recurrence is the characteristic polynomial. The
    /// powers then repeat just as the sequence does. A verified answer does not rest on that.
    fn has_full_order(&mut self, sequence: &Sequence, dimension: usize) -> Result<bool> {
        if self.context.options.verify
            || sequence.degree() != dimension
            || !self.factoring.is_prime_word(self.modulus)
        {
            return Ok(false);
        }
        let prime = Modulus::new(u64::try_from(self.modulus).expect("it fits a word"));
        let mut terms = prime.of_each(&sequence.terms[..dimension]);
        extend(&prime, &prime.of_each(&sequence.polynomial), &mut terms, dimension);
        Ok(shortest_recurrence(&prime, &terms, Progress::of(self.context, "period"))?.len()
            > dimension)
    }
}

/// The place of an entry of the table that does not repeat so, if there is one.
fn exception(table: &Question, cycle: &Cycle, context: &Context) -> Result<Option<usize>> {
    let (system, part) = (&table.system, &context.for_a_verified_part());
    // If one side reads the whole state, each table fixes the next.
    let is_whole = |side: &SparseMatrix| side.height() == system.dimension() && side.is_identity();
    let window = match system.numbers() {
        0 | 1 => 0,
        _ if is_whole(&system.left_vectors) || is_whole(&system.right_vectors) => 1,
        _ => system.dimension() as u64,
    };
    let at = |moves: BigUint| {
        let question =
            Question { moves: Exponents::exactly(moves), layout: Layout::Held, ..table.clone() };
        ENGINE.integers(&question, part)
    };
    for moves in cycle.start..cycle.start + window {
        let (early, late) = (at(moves.into())?, at(moves + cycle.length().magnitude())?);
        if let Some(entry) = early.iter().zip(&late).position(|(early, late)| early != late) {
            return Ok(Some(entry));
        }
    }
    Ok(None)
}

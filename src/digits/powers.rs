//! The numbers of a question from powers of its matrix, in balls.
//!
//! Each number is an entry of a product of the question's own integer matrices, times a power of
//! the denominator. Every factor starts as a ball that holds it, and products of balls hold the
//! true products. A sum over a range is a power of a larger matrix, and never a difference of two
//! sums, which could cancel.

use crate::fraction::running_totals;
use crate::matrix::ball::{BallMatrix, Precision};
use crate::matrix::rational::map_values;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::{Pairing, System};
use crate::progress::{Interrupted, Progress};
use crate::question::{Exponents, Question, Scale};
use crate::ring::ball::Ball;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

/// Takes the balls of an answer, in order.
pub(super) type BallSink<'a> = dyn FnMut(Ball) -> Result<(), Interrupted> + 'a;

pub(super) struct BallPowers<'a> {
    pub(super) question: &'a Question,
    pub(super) precision: Precision,
    /// Whether to take one move at a time, and so keep a sparse matrix sparse.
    pub(super) steps: bool,
}

/// The rows of the largest matrix that is raised to a power.
pub(super) fn dimension(question: &Question) -> usize {
    let (system, is_range) = (&question.system, question.moves.is_range());
    system.dimension() + if is_range { system.right_vectors.height() } else { 0 }
}

/// The blocks `[[B, dS], [0, dI]]`, where B/d is the matrix and S has the right vectors as columns.
pub(super) fn summing_matrix(question: &Question) -> SparseMatrix {
    running_totals(&question.system.transposed(), &question.scale.base).matrix.transposed()
}

/// The denominators of those blocks, if the matrix has its own.
fn summing_denominators(question: &Question) -> Option<SparseMatrix> {
    let right_vectors = map_values(&question.system.right_vectors, |_, _| BigInt::one());
    let system =
        System { matrix: question.scale.own.clone()?, right_vectors, ..question.system.clone() };
    Some(summing_matrix(&question.with_system(system)))
}

impl BallPowers<'_> {
    pub(super) fn run<M: BallMatrix>(
        &self,
        progress: Progress<'_>,
        sink: &mut BallSink<'_>,
    ) -> Result<(), Interrupted> {
        let Question { system, moves, .. } = self.question;
        let (matrix, left_vectors) = (
            self.quotients::<M>(&system.matrix, self.question.scale.own.as_ref()),
            self.balls::<M>(&system.left_vectors),
        );
        // The first length takes this share of the work, and the lengths after it take the rest.
        let rest = moves.last() - moves.first();
        let work = |moves: &BigUint| if self.steps { count(moves) } else { moves.bits() } as f64;
        let share = work(moves.first()) / (work(moves.first()) + work(&rest)).max(1.0);
        let right_vectors = || self.balls::<M>(&system.right_vectors.transposed());
        match moves {
            Exponents::Sum { first, last } => {
                let (right_vectors, moves) = if rest.is_zero() {
                    (right_vectors(), last.clone())
                } else {
                    (self.sums(&(rest + 1u8), progress.part(0.0, 1.0 - share))?, last + 1u8)
                };
                let state =
                    self.advance(&matrix, first, right_vectors, progress.part(1.0 - share, share))?;
                let progress = progress.at(1.0);
                let scale = self.inverse_scale(&moves, progress)?;
                self.read(&left_vectors.times(&state, progress)?, &scale, sink)
            }
            Exponents::Series { first, step, count } => {
                let state =
                    self.advance(&matrix, first, right_vectors(), progress.part(0.0, share))?;
                let (bits, progress) = (self.precision.bits, progress.part(share, 1.0 - share));
                let pause = progress.at(0.0);
                let mut scale = self.inverse_scale(first, pause)?;
                let ratio = Ball::power(
                    &self.question.scale.base,
                    &-BigInt::from(step.clone()),
                    bits,
                    pause,
                )?;
                self.each_state(&matrix, state, (step, *count), progress, &mut |state, progress| {
                    self.read(&left_vectors.times(state, progress)?, &scale, sink)?;
                    scale = scale.times(&ratio, bits);
                    Ok(())
                })
            }
        }
    }

    fn balls<M: BallMatrix>(&self, matrix: &SparseMatrix) -> M {
        M::new(matrix, self.precision)
    }

    fn quotients<M: BallMatrix>(&self, above: &SparseMatrix, below: Option<&SparseMatrix>) -> M {
        below.map_or_else(
            || self.balls(above),
            |below| M::of_fractions(above, below, self.precision),
        )
    }

    /// What turns the integer answer for so many moves into the true one.
    fn inverse_scale(&self, moves: &BigUint, progress: Progress<'_>) -> Result<Ball, Interrupted> {
        let (Scale { factor, base, .. }, bits) = (&self.question.scale, self.precision.bits);
        let power = Ball::power(base, &-BigInt::from(moves.clone()), bits, progress)?;
        Ok(power.times(&Ball::quotient(&BigInt::one(), factor, bits), bits))
    }

    /// `matrix`^`moves`·`state`.
    fn advance<M: BallMatrix>(
        &self,
        matrix: &M,
        moves: &BigUint,
        mut state: M,
        progress: Progress<'_>,
    ) -> Result<M, Interrupted> {
        if !self.steps && !moves.is_zero() {
            return matrix.power(moves, progress)?.times(&state, progress.at(1.0));
        }
        for done in 0..count(moves) {
            state = matrix.times(&state, progress.at(done as f64 / count(moves) as f64))?;
        }
        Ok(state)
    }

    /// The sum of d^(`count` − k)·Bᵏ·S over k under `count`. It is the upper right block of that power
    /// of the [`summing_matrix`].
    fn sums<M: BallMatrix>(
        &self,
        count: &BigUint,
        progress: Progress<'_>,
    ) -> Result<M, Interrupted> {
        let (rows, size) = (self.question.system.dimension(), dimension(self.question));
        let upper = SparseMatrix::picking(&Vec::from_iter(0..rows), size);
        let right = SparseMatrix::picking(&Vec::from_iter(rows..size), size).transposed();
        let blocks = self.quotients::<M>(
            &summing_matrix(self.question),
            summing_denominators(self.question).as_ref(),
        );
        let columns = self.advance(&blocks, count, self.balls(&right), progress)?;
        self.balls::<M>(&upper).times(&columns, progress.at(1.0))
    }

    /// Visits `count` states that lie `step` moves apart.
    ///
    /// A radius can grow by a factor with every product, so state k is made from the state at k
    /// without its lowest bit. It then rests on only as many products as k has bits.
    fn each_state<M: BallMatrix>(
        &self,
        matrix: &M,
        mut state: M,
        (step, count): (&BigUint, u64),
        progress: Progress<'_>,
        visit: &mut dyn FnMut(&M, Progress<'_>) -> Result<(), Interrupted>,
    ) -> Result<(), Interrupted> {
        let (mut leaps, mut ancestors): (Vec<M>, _) = (Vec::new(), Vec::new());
        visit(&state, progress.at(0.0))?;
        for index in 1..count {
            let progress = progress.at(index as f64 / count as f64);
            if self.steps {
                state = self.advance(matrix, step, state, progress)?;
            } else {
                if index.is_power_of_two() {
                    leaps.push(match leaps.last() {
                        Some(leap) => leap.times(leap, progress)?,
                        None => matrix.power(step, progress)?,
                    });
                }
                ancestors.push(state);
                ancestors.truncate(index.count_ones() as usize);
                let parent = ancestors.last().expect("the first state is never dropped");
                state = leaps[index.trailing_zeros() as usize].times(parent, progress)?;
            }
            visit(&state, progress)?;
        }
        Ok(())
    }

    /// The numbers of one length, from a table with a row for each left vector and a column for each right vector.
    fn read<M: BallMatrix>(
        &self,
        table: &M,
        scale: &Ball,
        sink: &mut BallSink<'_>,
    ) -> Result<(), Interrupted> {
        let (system, bits) = (&self.question.system, self.precision.bits);
        let is_whole = self.question.scale.is_one();
        let mut give = |ball: Ball| sink(if is_whole { ball } else { ball.times(scale, bits) });
        let mut readings = (0..system.right_vectors.height())
            .flat_map(|right| system.lefts_of(right).map(move |left| table.entry(left, right)));
        match system.pairing {
            Pairing::Total => give(Ball::sum(&Vec::from_iter(readings), bits)),
            Pairing::Every | Pairing::Matched => readings.try_for_each(give),
        }
    }
}

/// A number of steps that the limits have admitted.
fn count(moves: &BigUint) -> u64 {
    moves.to_u64().unwrap_or(u64::MAX)
}

//! A power of a small matrix of polynomials, by squaring.

use super::polynomial_matrix::PolynomialMatrix;
use super::{describe, polynomials_of, takes_integers};
use crate::machine::cost::{Cost, WORD_BYTES};
use crate::matrix::marked::{Marked, Monomials};
use crate::matrix::model::real;
use crate::matrix::system::Pairing;
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::progress::Progress;
use crate::question::{Question, Sink};
use crate::ring::{Arithmetic, Ring, on_ring};
use crate::{Context, Method, Plan, Result};
use num_bigint::BigUint;

/// What a word of a product takes while it is transformed, in words.
const WORDS_PER_TRANSFORMED_WORD: f64 = 6.0;

pub(crate) struct PolynomialSquaring;

impl Algorithm for PolynomialSquaring {
    fn name(&self) -> &'static str {
        "squaring a matrix of polynomials"
    }

    fn method(&self) -> Method {
        Method::Squaring
    }

    fn takes(&self, question: &Question) -> bool {
        takes_integers(question)
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        Some(Estimate::new(problem, Powers::of(problem).cost(&problem.arithmetic, f64::INFINITY)))
    }

    fn describe(&self, problem: &Problem<'_>, plan: &mut Plan) {
        describe(problem, plan)
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let powers = Powers::of(job.problem);
        on_ring!(job.arithmetic(), |ring| powers
            .in_ring(ring, job.context)?
            .give(powers.top, ring, sink))
    }
}

/// The polynomials of one length, up to y^`top`.
pub(crate) struct Powers<'a> {
    marked: &'a Marked,
    moves: &'a BigUint,
    pub(crate) top: usize,
    /// The degree that the polynomials would have if they were not cut off.
    degree: f64,
}

impl<'a> Powers<'a> {
    pub(crate) fn of(question: &'a Question) -> Self {
        let (polynomials, moves) = (polynomials_of(question), question.moves.first());
        let (marked, top) = (&polynomials.marked, polynomials.top as usize);
        let loose = || real(moves) * marked.arcs.degree() as f64;
        Self {
            marked,
            moves,
            top,
            degree: polynomials.degree.map_or_else(loose, |degree| degree as f64),
        }
    }

    /// How many of the last squarings give way to products with the vectors.
    fn spared_squarings(&self) -> u64 {
        let Marked { starts, ends, .. } = self.marked;
        if starts.height + ends.height < self.marked.size() { 2 } else { 1 }
    }

    /// starts·arcsⁿ·ends, in any kind of matrix. The two sides meet in the middle.
    pub(crate) fn power<M>(
        &self,
        of: &dyn Fn(&Monomials) -> M,
        times: &dyn Fn(&M, &M, Pairing) -> M,
        context: &Context,
    ) -> Result<M> {
        let (spared, arcs) = (self.spared_squarings(), of(&self.marked.arcs));
        let (mut left, mut right) = (of(&self.marked.starts), of(&self.marked.ends.transposed()));
        let (progress, bits) = (Progress::of(context, "squaring"), self.moves.bits());
        for _ in 0..crate::question::steps(&(self.moves % (1u8 << spared))) {
            left = times(&left, &arcs, Pairing::Every);
        }
        if bits > spared {
            let mut power = of(&self.marked.arcs);
            for bit in (spared..bits - 1).rev() {
                power = progress.at_squaring(bit, bits, true).during(|| {
                    let square = times(&power, &power, Pairing::Every);
                    if self.moves.bit(bit) { times(&square, &arcs, Pairing::Every) } else { square }
                })?;
            }
            for _ in 0..1 << (spared - 1) {
                (left, right) = progress.at(0.5).during(|| {
                    (times(&left, &power, Pairing::Every), times(&power, &right, Pairing::Every))
                })?;
            }
        }
        Ok(progress.at(0.8).during(|| times(&left, &right, self.marked.pairing))?)
    }

    fn in_ring<R: Ring>(
        &self,
        ring: &R,
        context: &Context,
    ) -> Result<PolynomialMatrix<R::Element>> {
        let of = |matrix: &Monomials| PolynomialMatrix::of(ring, matrix, self.top);
        self.power(&of, &|a, b, pairing| a.times(b, pairing, self.top, ring), context)
    }

    /// What that takes, if no number is kept to more than `precision` bits.
    pub(crate) fn cost(&self, arithmetic: &Arithmetic, precision: f64) -> Cost {
        let Marked { starts, ends, .. } = self.marked;
        let (size, moves, spared) =
            (self.marked.size() as f64, real(self.moves), self.spared_squarings());
        let (bits, mut cost) = (self.marked.bits(moves), Cost::default());
        let mut add = |share: f64, operands: f64, sums: f64, products: f64| {
            let (length, words) = (
                (self.degree * share).min(self.top as f64) + 1.0,
                arithmetic.words((bits * share).min(precision)),
            );
            cost.seconds +=
                arithmetic.convolutions_seconds(length, words, (operands, sums), products);
            cost.bytes = cost.bytes.max(
                (operands + sums)
                    * length
                    * (arithmetic.bytes(words)
                        + 2.0 * words * WORDS_PER_TRANSFORMED_WORD * WORD_BYTES),
            );
        };
        for halvings in spared + 1..=self.moves.bits().max(spared + 1) {
            add(0.5f64.powf(halvings as f64), size * size, size * size, size.powi(3));
        }
        let vectors = (starts.height + ends.height) as f64;
        if spared > 1 {
            add(0.25, (2.0 * size + vectors) * size, vectors * size, vectors * size * size);
        }
        let lines = self.marked.lines() as f64;
        add(0.5, vectors * size, lines, lines.max(starts.height as f64) * size);
        cost
    }
}

//! One far term of a recurrence, and the exact steps that take cancellation out of it.
//!
//! The shortest recurrence of a sequence has only the roots that the sequence really shows. Its
//! largest terms can still cancel in two ways that more precision never resolves. Roots whose
//! ratio is a root of unity cancel on whole classes of indices, and [`Tail::split`] merges them.
//! The part of a repeated integer root vanishes at single indices, and [`Tail::peel`] finds that
//! part exactly. Both are identities over the rationals, so they add no error to any ball.

use super::bostan_mori;
use crate::annihilator::{Decimation, Sequence};
use crate::method::Engine;
use crate::polynomial::integer_polynomial::{delay, distinct_roots, divide, evaluate};
use crate::polynomial::lift;
use crate::polynomial::low_factors::low_factors;
use crate::progress::Progress;
use crate::question::{Exponents, Question};
use crate::ring::ball::Ball;
use crate::{Context, Rational, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Pow, ToPrimitive, Zero};

/// A root of unity of degree d has an order under this many times d, for any d that can occur here.
const ORDERS_PER_DEGREE: usize = 6;

/// The most residues that the search for a period looks at.
const MAX_RESIDUES: usize = 1 << 24;

/// A split is not made if it would give the recurrence's coefficients more bits than this.
const MAX_COEFFICIENT_BITS: u64 = 1 << 20;

/// The number `factor`·a(`index`)/`base`^`index`, where a is the sequence.
#[derive(Clone)]
pub(super) struct Tail {
    pub(super) engine: &'static dyn Engine,
    pub(super) sequence: Sequence,
    pub(super) index: BigUint,
    pub(super) base: BigInt,
    pub(super) factor: Rational,
}

/// `count` terms of a sequence that lie `step` apart.
pub(super) fn terms_of(
    sequence: &Sequence,
    (first, step, count): (usize, usize, usize),
    engine: &'static dyn Engine,
    context: &Context,
) -> Result<Vec<BigInt>> {
    let moves = Exponents::Series { first: first.into(), step: step.into(), count: count as u64 };
    engine.integers(&Question::of_sequence(sequence.clone(), moves), context)
}

impl Tail {
    pub(super) fn ball(&self, precision: u64, progress: Progress<'_>) -> Result<Ball> {
        let term = bostan_mori::term(&self.sequence, &self.index, precision, progress)?;
        let exponent = -BigInt::from(self.index.clone());
        let scale = Ball::power(&self.base, &exponent, precision, progress.at(1.0))?;
        let factor = Ball::quotient(self.factor.numer(), self.factor.denom(), precision);
        Ok(term.times(&scale, precision).times(&factor, precision))
    }

    /// The number, if it takes no work.
    pub(super) fn known(&self) -> Option<Rational> {
        if self.sequence.degree() == 0 {
            return Some(Rational::zero());
        }
        let index = self.index.to_usize()?;
        let term = self.sequence.terms.get(index)?;
        Some(&self.factor * term / Pow::pow(&self.base, index))
    }

    /// Gives the sequence its shortest recurrence.
    pub(super) fn shorten(&mut self, context: &Context) -> Result<()> {
        let count = 2 * self.sequence.degree().max(1);
        let terms = terms_of(&self.sequence, (0, 1, count), self.engine, context)?;
        let progress = Progress::unmeasured(context, "finding the recurrence");
        self.sequence = Sequence::shortest(terms, progress)?;
        Ok(())
    }

    /// Leaves out the roots that are zero. The number must not be [known](Self::known).
    pub(super) fn drop_delay(&mut self) {
        let Sequence { polynomial, terms } = &mut self.sequence;
        let delay = delay(polynomial);
        polynomial.drain(..delay);
        terms.drain(..delay);
        self.index -= delay;
        self.factor /= Pow::pow(&self.base, delay);
    }

    /// Keeps only every k-th term, if that shortens the recurrence for some k.
    ///
    /// Where ratios of roots are roots of unity, one of them has a degree of at most the
    /// recurrence's order (Isaacs, 1985). Residues suggest k, and the new recurrence is proved.
    pub(super) fn split(&mut self, context: &Context) -> Result<bool> {
        let progress = Progress::of(context, "looking for a period");
        let Some((phase, step)) = self.likely_period(progress)? else { return Ok(false) };
        let degree = self.sequence.degree();
        let terms = terms_of(&self.sequence, (phase, step, 2 * degree), self.engine, context)?;
        let sequence = Sequence::shortest(terms, progress.at(1.0))?;
        if sequence.degree() == degree {
            return Ok(false);
        }
        self.factor /= Pow::pow(&self.base, phase);
        self.base = Pow::pow(&self.base, step);
        self.index /= step;
        self.sequence = sequence;
        Ok(true)
    }

    /// The first index and the least step of a subsequence that seems to have a shorter recurrence.
    fn likely_period(&self, progress: Progress<'_>) -> Result<Option<(usize, usize)>> {
        let degree = self.sequence.degree();
        let bits = lift::most_bits(&self.sequence.polynomial).max(self.base.bits());
        let longest = (ORDERS_PER_DEGREE * degree)
            .min(MAX_RESIDUES / (2 * degree).max(1))
            .min((MAX_COEFFICIENT_BITS / bits) as usize);
        let mut decimation = Decimation::new(&self.sequence, &self.index);
        for step in 2..=longest {
            let progress = progress.at(step as f64 / longest as f64);
            if decimation.likely_order(step, progress)? < degree {
                return Ok(Some((decimation.phase(step), step)));
            }
        }
        Ok(None)
    }

    /// Takes out the part that an integer root gives, which is w·(`root`/`base`)^`index`, and
    /// returns w. It is zero if there is no such root.
    ///
    /// Let the polynomial be (x − r)^(t+1)·q with q(r) ≠ 0, and let f be that over x − r. Then f
    /// takes the sequence to c·rᵏ, and takes h(k) = binomial(k, t)·r^(k−t) to q(r)·rᵏ. So f
    /// annihilates q(r)·a − c·h, which has the root once less.
    pub(super) fn peel(&mut self, root: &BigInt) -> Rational {
        let quotient = |m: &Vec<BigInt>| (m.len() > 1).then(|| divide(m, &[-root, One::one()]))?;
        let quotients: Vec<_> =
            std::iter::successors(quotient(&self.sequence.polynomial), quotient).collect();
        let mut weight = Rational::zero();
        let Some(q) = quotients.last() else { return weight };
        let at_root = evaluate(q, root);
        for (f, t) in quotients.iter().zip((0..quotients.len()).rev()) {
            let terms = &mut self.sequence.terms;
            let c: BigInt = f.iter().zip(&*terms).map(|(weight, term)| weight * term).sum();
            terms.truncate(f.len() - 1);
            for (k, term) in terms.iter_mut().enumerate() {
                let h = binomial(&k.into(), t) * Pow::pow(root, k.saturating_sub(t));
                *term = &*term * &at_root - &c * h;
            }
            self.sequence.polynomial.clone_from(f);
            self.factor /= &at_root;
            weight +=
                &self.factor * (c * binomial(&self.index.clone().into(), t)) / Pow::pow(root, t);
        }
        weight
    }

    /// The roots r for which r/`base` is plus or minus a power of ten, each with that power.
    pub(super) fn decimal_roots(&self) -> Vec<(BigInt, i64)> {
        let (mut size, mut power, mut roots) = (self.base.clone(), 0, Vec::new());
        while (&size % 10u8).is_zero() {
            (size, power) = (size / 10u8, power - 1);
        }
        // An integer root divides the constant term, which is not zero once the delay is dropped.
        let constant = &self.sequence.polynomial[0];
        while constant.is_multiple_of(&size) && size.bits() <= constant.bits() {
            roots.extend([(size.clone(), power), (-&size, power)]);
            (size, power) = (size * 10u8, power + 1);
        }
        roots
    }

    /// The integers among the repeated roots.
    pub(super) fn repeated_roots(&self, context: &Context) -> Result<Vec<BigInt>> {
        let polynomial = &self.sequence.polynomial;
        if polynomial.len() < 3 {
            return Ok(Vec::new());
        }
        let progress = Progress::unmeasured(context, "factoring");
        let simple = distinct_roots(polynomial, progress)?;
        let repeated = divide(polynomial, &simple).expect("it is a factor");
        if repeated.len() == 1 {
            return Ok(Vec::new());
        }
        let (factors, _) = low_factors(&distinct_roots(&repeated, progress)?, context)?;
        let linear = factors.into_iter().filter(|factor| factor.len() == 2);
        Ok(linear.map(|factor| -&factor[0]).collect())
    }
}

fn binomial(top: &BigInt, bottom: usize) -> BigInt {
    (0..bottom).fold(BigInt::one(), |product, done| product * (top - done) / (done + 1))
}

//! One number of an answer, from its own shortest recurrence.
//!
//! The number is kept as an exact sum: of fractions times powers of ten, and of far terms of
//! recurrences. Refining it only moves value from one summand to another by exact identities, and
//! each summand is evaluated in balls. So the ball of the sum always holds the number, and a sum
//! that has no summand left is a proof that the number is zero.
//!
//! The exact powers of ten are what decides 10ⁿ − 9ⁿ. No ball around it can tell whether it starts
//! with nines, but taking away 10ⁿ exactly leaves −9ⁿ, whose sign is plain.

use super::reader::{BallVerdict, Reader};
use super::tail::{self, Tail};
use crate::annihilator::Sequence;
use crate::method::Engine;
use crate::polynomial::integer_polynomial::product;
use crate::progress::Progress;
use crate::question::{Approximation, Scale, WantedDigits};
use crate::ring::ball::Ball;
use crate::{Context, Rational, Result};
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{One, Pow, ToPrimitive, Zero};

/// A sum whose range is at most this much longer than twice the order is made a sequence of its own.
/// A longer one is the difference of two partial sums.
const SHORT_SUM: usize = 64;

/// The number `fraction`·10^`exponent`.
#[derive(Clone, Debug)]
struct Decimal {
    fraction: Rational,
    exponent: BigInt,
}

/// One number, as the sum of all its parts.
#[derive(Clone, Default)]
pub(super) struct Expansion {
    decimals: Vec<Decimal>,
    /// The far terms that may yet be refined.
    rough: Vec<Tail>,
    /// The far terms that no exact step can improve.
    refined: Vec<Tail>,
}

impl Expansion {
    /// The sum of a(n)/(factor·baseⁿ) for n from `first` to `last`, where a is the sequence.
    pub(super) fn new(
        scale: &Scale,
        sequence: &Sequence,
        (first, last): (&BigUint, &BigUint),
        engine: &'static dyn Engine,
        context: &Context,
    ) -> Result<Self> {
        let (base, factor) = (&scale.base, Rational::new_raw(One::one(), scale.factor.clone()));
        let tail =
            |sequence, index, factor| Tail { engine, sequence, index, base: base.clone(), factor };
        if first == last {
            let rough = vec![tail(sequence.clone(), first.clone(), factor)];
            return Ok(Self { rough, ..Self::default() });
        }
        let (needed, count) = (2 * sequence.degree() + 2, last - first + 1u8);
        let short = count.to_usize().filter(|count| *count <= needed + SHORT_SUM);
        let sums = partial_sums(sequence, base, needed + short.unwrap_or(0), engine, context)?;
        let rough = match short {
            Some(count) => {
                let power: BigInt = Pow::pow(base, count);
                let windows = (0..needed).map(|start| &sums[start + count] - &power * &sums[start]);
                let progress = Progress::unmeasured(context, "finding the recurrence");
                let windows = Sequence::shortest(windows.collect(), progress)?;
                vec![tail(windows, first.clone(), factor / power)]
            }
            None => {
                let polynomial = product(&sequence.polynomial, &[-base, One::one()]);
                let sums = Sequence { polynomial, terms: sums };
                vec![
                    tail(sums.clone(), last + 1u8, factor.clone()),
                    tail(sums, first.clone(), -factor),
                ]
            }
        };
        Ok(Self { rough, ..Self::default() })
    }

    /// Refines the sum and doubles the precision by turns, from `least` bits up to `most`.
    pub(super) fn settle(
        mut self,
        goal: WantedDigits,
        (least, most): (u64, u64),
        context: &Context,
        progress: Progress<'_>,
    ) -> Result<Option<Approximation>> {
        let mut precision = least;
        loop {
            if let Some(digits) = self.digits(goal, precision, progress)? {
                return Ok(Some(digits));
            }
            let can_double = 2 * precision <= most;
            if !self.refine(context)? && !can_double {
                return Ok(None);
            }
            precision <<= u32::from(can_double);
        }
    }

    /// The digits, if this precision settles them.
    fn digits(
        &self,
        goal: WantedDigits,
        precision: u64,
        progress: Progress<'_>,
    ) -> Result<Option<Approximation>> {
        let (ball, pause) = (self.ball(precision, progress)?, progress.at(1.0));
        Ok(match Reader::new(goal, precision).read(&ball, pause)? {
            BallVerdict::Settled(digits) => Some(digits),
            BallVerdict::Open => None,
            BallVerdict::Either { inner, outer } => {
                let mut excess = self.clone();
                excess.add((-outer.significand()).into(), outer.exponent());
                let inward = if outer.is_negative { Sign::Plus } else { Sign::Minus };
                let sign = excess.ball(precision, pause)?.sign();
                sign.map(|sign| if sign == inward { inner } else { outer })
            }
        })
    }

    fn ball(&self, precision: u64, progress: Progress<'_>) -> Result<Ball> {
        let mut summands = Vec::new();
        for Decimal { fraction, exponent } in &self.decimals {
            let power = Ball::power(&10.into(), exponent, precision, progress.at(0.0))?;
            let fraction = Ball::quotient(fraction.numer(), fraction.denom(), precision);
            summands.push(fraction.times(&power, precision));
        }
        for tail in self.rough.iter().chain(&self.refined) {
            summands.push(tail.ball(precision, progress)?);
        }
        Ok(Ball::sum(&summands, precision))
    }

    /// Takes one more cause of cancellation out of each tail, and says whether any was rough.
    fn refine(&mut self, context: &Context) -> Result<bool> {
        let was_rough = !self.rough.is_empty();
        for mut tail in std::mem::take(&mut self.rough) {
            if let Some(known) = tail.known() {
                self.add(known, BigInt::ZERO);
                continue;
            }
            tail.drop_delay();
            self.peel(&mut tail, context)?;
            tail.shorten(context)?;
            let is_rough = tail.known().is_some() || tail.split(context)?;
            if is_rough { &mut self.rough } else { &mut self.refined }.push(tail);
        }
        Ok(was_rough)
    }

    /// Takes out the roots that give exact powers of ten, and those that give nothing at this index.
    fn peel(&mut self, tail: &mut Tail, context: &Context) -> Result<()> {
        for (root, power) in tail.decimal_roots() {
            let weight = tail.peel(&root);
            let is_negated = root.sign() == Sign::Minus && tail.index.is_odd();
            let exponent = BigInt::from(tail.index.clone()) * power;
            self.add(if is_negated { -weight } else { weight }, exponent);
        }
        for root in tail.repeated_roots(context)? {
            let mut rest = tail.clone();
            if rest.peel(&root).is_zero() {
                *tail = rest;
            }
        }
        Ok(())
    }

    /// Adds `fraction`·10^`exponent`, exactly to any summand that is near enough to cancel it.
    fn add(&mut self, fraction: Rational, exponent: BigInt) {
        if fraction.is_zero() {
            return;
        }
        let length = |fraction: &Rational| fraction.numer().bits() + fraction.denom().bits();
        let near = self.decimals.iter().enumerate().find_map(|(at, other)| {
            let gap = (&other.exponent - &exponent).to_i32()?;
            let reach = length(&fraction) + length(&other.fraction);
            (u64::from(gap.unsigned_abs()) <= reach).then_some((at, gap))
        });
        let Some((at, gap)) = near else {
            return self.decimals.push(Decimal { fraction, exponent });
        };
        let other = self.decimals.swap_remove(at).fraction;
        self.add(fraction + other * Rational::from(BigInt::from(10)).pow(gap), exponent);
    }
}

/// The first terms of b(k) = dᵏ·Σ a(j)/dʲ over j under k. They obey a's polynomial times x − d.
fn partial_sums(
    a: &Sequence,
    d: &BigInt,
    count: usize,
    engine: &'static dyn Engine,
    context: &Context,
) -> Result<Vec<BigInt>> {
    let mut sums = vec![BigInt::ZERO];
    for term in tail::terms_of(a, (0, 1, count - 1), engine, context)? {
        sums.push((&sums[sums.len() - 1] + term) * d);
    }
    Ok(sums)
}

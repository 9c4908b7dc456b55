//! The digits of coefficients, by squaring between two bounds. No weight may be negative.
//!
//! Sums and products of numbers that are not negative keep their order. So rounding every coefficient
//! down gives a lower bound, and rounding it up an upper one, which is zero only if the coefficient is.

use super::significant_digits;
use crate::machine::cost::Cost;
use crate::machine::threads;
use crate::matrix::marked::Monomials;
use crate::method::coefficients::{PolynomialMatrix, Powers, describe, polynomials_of};
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::progress::Progress;
use crate::question::{Approximation, Numbers, Question, Sink, Subject, Value, Want, WantedDigits};
use crate::ring::ball::Ball;
use crate::ring::magnitude::Magnitude;
use crate::ring::{Integers, Long, Notation, Radix, Ring};
use crate::{Context, Method, Plan, Result};
use num_bigint::BigInt;
use num_traits::{One, Zero};
use std::f64::consts::LOG10_2;

/// A decimal digit takes a little less than this.
const BITS_PER_DIGIT: u64 = 4;
const GUARD_BITS: u64 = 64;

pub(crate) struct EnclosedCoefficients;

impl Algorithm for EnclosedCoefficients {
    fn name(&self) -> &'static str {
        "squaring a matrix of polynomials between bounds"
    }

    fn method(&self) -> Method {
        Method::Squaring
    }

    /// It leaves the check of its own digits to another algorithm.
    fn takes(&self, question: &Question) -> bool {
        question.subject == Subject::Coefficients
            && matches!(question.want, Want::Digits(WantedDigits::Rounded(_)))
            && question.history.attempts.is_empty()
            && !polynomials_of(question).marked.has_negatives()
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        Some(Estimate::whole(problem, cost(problem, first_precision(problem))))
    }

    fn describe(&self, problem: &Problem<'_>, plan: &mut Plan) {
        describe(problem, plan);
        plan.digits = first_precision(problem) as f64 * LOG10_2;
    }

    /// Doubles the precision until it settles every number. At worst, nothing is rounded.
    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let Job { problem, context, .. } = job;
        let mut precision = first_precision(problem);
        loop {
            if let Some(numbers) = enclose(problem, precision, context)? {
                return numbers
                    .into_iter()
                    .try_for_each(|number| sink(Numbers::One(Value::Rounded(number))));
            }
            precision *= 2;
            context.check(
                &cost(problem, precision).into(),
                "ask for fewer counts with `Walks::up_to`",
            )?;
        }
    }
}

fn digits(question: &Question) -> usize {
    let Want::Digits(goal) = question.want else { unreachable!("it takes only digits") };
    goal.digits()
}

/// The bits to which each coefficient is needed.
fn accuracy(question: &Question) -> u64 {
    BITS_PER_DIGIT * digits(question) as u64 + GUARD_BITS
}

/// The coefficients of one polynomial span about a bit for each power of y, or more, and each squaring
/// loses up to two.
fn first_precision(question: &Question) -> u64 {
    polynomials_of(question).top + accuracy(question) + 2 * question.moves.first().bits()
}

fn cost(problem: &Problem<'_>, precision: u64) -> Cost {
    Powers::of(problem).cost(&problem.arithmetic, precision as f64).repeated(2.0)
}

/// The digits of every coefficient, if bounds of this precision settle them all.
fn enclose(
    question: &Question,
    precision: u64,
    context: &Context,
) -> Result<Option<Vec<Approximation>>> {
    let (powers, ring) = (Powers::of(question), &Integers::new(Radix::widest(Notation::Binary)));
    let of = |matrix: &Monomials| Bounds {
        sides: [(); 2].map(|()| PolynomialMatrix::of(ring, matrix, powers.top)),
        exponent: BigInt::zero(),
    };
    let times = |a: &Bounds, b: &Bounds, pairing| {
        let sides =
            [0, 1].map(|side| a.sides[side].times(&b.sides[side], pairing, powers.top, ring));
        Bounds { sides, exponent: &a.exponent + &b.exponent }.rounded(precision, ring)
    };
    let Bounds { sides: [lower, upper], exponent } = powers.power(&of, &times, context)?;

    let (progress, accuracy, scale) =
        (Progress::of(context, "rounding"), accuracy(question), &question.scale);
    let moves = BigInt::from(question.moves.first().clone());
    let reciprocal = Ball::power(&scale.base, &-moves, accuracy, progress)?;
    let reciprocal =
        reciprocal.times(&Ball::quotient(&BigInt::one(), &scale.factor, accuracy), accuracy);
    let mut numbers = Vec::new();
    for (lower, upper) in lower.entries.iter().zip(&upper.entries) {
        for power in 0..=powers.top {
            let [low, high] = [lower, upper]
                .map(|side| side.get(power).map(|value| ring.integer(value)).unwrap_or_default());
            let radius = Magnitude::of_integer((high - &low).magnitude());
            let ball = Ball::new(low, radius, exponent.clone());
            let ball = if ball.is_zero() { ball } else { ball.times(&reciprocal, accuracy) };
            let Some(number) = significant_digits(&ball, digits(question), accuracy, progress)?
            else {
                return Ok(None);
            };
            numbers.push(number);
        }
    }
    Ok(Some(numbers))
}

/// A lower and an upper bound, times 2^`exponent`.
struct Bounds {
    sides: [PolynomialMatrix<Long>; 2],
    exponent: BigInt,
}

impl Bounds {
    /// Wider bounds, in which no number has many more than so many bits.
    fn rounded(self, precision: u64, ring: &Integers) -> Self {
        let longest =
            self.sides[1].entries.iter().flatten().max_by_key(|value| Integers::size(value));
        let shift = longest.map_or(0, |value| ring.integer(value).bits()).saturating_sub(precision);
        if shift == 0 {
            return self;
        }
        let shifted = |side: usize, round: &(dyn Fn(BigInt) -> BigInt + Sync)| {
            let PolynomialMatrix { width, entries } = &self.sides[side];
            let entry = |at: usize| {
                entries[at].iter().map(|value| ring.element(&round(ring.integer(value)))).collect()
            };
            PolynomialMatrix::trimmed::<Integers>(*width, threads::map(true, entries.len(), entry))
        };
        Self {
            sides: [shifted(0, &|value| value >> shift), shifted(1, &|value| -(-value >> shift))],
            exponent: &self.exponent + shift,
        }
    }
}

//! Digits from the exact answer, where that is the cheaper way.

use super::reader::{self, BallVerdict, Reader, WantedDigits};
use super::{Approximation, DigitsProblem};
use crate::engine::{self, Question};
use crate::error::within_limits;
use crate::fraction::{self, Fraction, Scale};
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::model::real;
use crate::progress::Progress;
use crate::ring::Notation;
use crate::ring::ball::Ball;
use crate::{Options, Result};

/// Once the number of moves has more bits than this, an exact answer is either short or out of reach.
const NEAR_MOVES_BITS: u64 = 36;

/// Work in balls that takes longer than this is worth a forecast, in case the answer is short.
const LONG_SECONDS: f64 = 2.0;

/// A forecast may take this share of the time that it might save.
const FORECAST_SHARE: f64 = 0.1;

/// What it takes to make a denominator and to cancel it, for each of its bits.
const OPERATIONS_A_DENOMINATOR_BIT: f64 = 10.0;

/// What the exact answer would cost, as far as the engine can tell by planning for so many seconds.
pub(super) fn forecast(question: &Question, seconds: f64, options: &Options) -> Result<Cost> {
    let plan = engine::plan(question, Notation::Binary, &options.for_a_brief_part(seconds));
    Ok(match within_limits(plan)? {
        Some(plan) => Cost::serial(plan.seconds, plan.bytes),
        None => Cost::serial(f64::INFINITY, 0.0),
    })
}

/// Whether the exact answer is within the limits, and should take less than so many seconds.
pub(super) fn is_cheaper(
    question: &Question,
    scale: &Scale,
    seconds: f64,
    options: &Options,
) -> Result<bool> {
    let last = question.moves.last();
    if last.bits() > NEAR_MOVES_BITS && seconds < LONG_SECONDS {
        return Ok(false);
    }
    let bits = match scale.base.bits() {
        1 => 0.0,
        bits => DigitsProblem::new(question, scale).numbers() * bits as f64 * real(&last),
    };
    let dividing = Cost::serial(bits * OPERATIONS_A_DENOMINATOR_BIT * rates().operation, 0.0);
    if dividing.seconds >= seconds {
        return Ok(false);
    }
    let cost = forecast(question, FORECAST_SHARE * seconds, options)? + dividing;
    Ok(cost.seconds < seconds && options.limits().allow(cost))
}

/// Gives `sink` the digits of each number of the exact answer, in order.
pub(super) fn digits(
    question: &Question,
    scale: &Scale,
    goal: WantedDigits,
    options: &Options,
    sink: &mut dyn FnMut(Approximation) -> Result<()>,
) -> Result<()> {
    let notation = if goal == WantedDigits::Leading { Notation::Decimal } else { Notation::Binary };
    let mut rounder = Rounder::new(goal);
    fraction::answer(question, scale, notation, options, &mut |number| {
        sink(rounder.round(&number, options)?)
    })
}

/// Turns exact numbers into digits.
pub(crate) struct Rounder {
    goal: WantedDigits,
    reader: Reader,
}

impl Rounder {
    pub(crate) fn to_digits(digits: usize, options: &Options) -> Result<Self> {
        WantedDigits::rounded(digits, options).map(Self::new)
    }

    fn new(goal: WantedDigits) -> Self {
        Self { goal, reader: Reader::new(goal, goal.accuracy()) }
    }

    pub(crate) fn round(
        &mut self,
        number: &Fraction<'_>,
        options: &Options,
    ) -> Result<Approximation> {
        if self.goal == WantedDigits::Leading {
            return Ok(
                number.spell(|text| reader::leading(str::from_utf8(text).expect("it is ASCII")))
            );
        }
        let (numerator, denominator) = number.to_rational().into_raw();
        let ball = Ball::quotient(&numerator, &denominator, self.goal.accuracy());
        match self.reader.read(&ball, Progress::of(options, "rounding"))? {
            BallVerdict::Settled(digits) => Ok(digits),
            _ => unreachable!("a few roundings leave most of the guard bits"),
        }
    }
}

//! Digits from an exact number.

use super::reader::{self, BallVerdict, Reader};
use crate::progress::Progress;
use crate::question::{Approximation, Fraction, WantedDigits};
use crate::ring::ball::Ball;
use crate::{Context, Result};

/// Turns exact numbers into digits.
pub(crate) struct Rounder {
    goal: WantedDigits,
    reader: Reader,
}

impl Rounder {
    pub(crate) fn new(goal: WantedDigits) -> Self {
        Self { goal, reader: Reader::new(goal, goal.accuracy()) }
    }

    pub(crate) fn round(
        &mut self,
        number: &Fraction<'_>,
        context: &Context,
    ) -> Result<Approximation> {
        if self.goal == WantedDigits::Leading {
            let leading = |text: &[u8]| reader::leading(str::from_utf8(text).expect("it is ASCII"));
            return Ok(number.with_decimal(leading));
        }
        let (numerator, denominator) = number.to_rational().into_raw();
        let ball = Ball::quotient(&numerator, &denominator, self.goal.accuracy());
        match self.reader.read(&ball, Progress::of(context, "rounding"))? {
            BallVerdict::Settled(digits) => Ok(digits),
            _ => unreachable!("a few roundings leave most of the guard bits"),
        }
    }
}

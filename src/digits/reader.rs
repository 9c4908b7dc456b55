//! Reading decimal digits off a ball.
//!
//! The ball is multiplied by a ball that holds a power of ten, chosen to leave a whole part with a
//! few more digits than are wanted. The true size then lies from `low` up to `high + 1`, the whole
//! parts of the two ends. Digits are read only if that span is under a hundredth of a unit of the
//! last of them. Rounding `high` adds half a unit, so the error is under 0.51 units. The choice of
//! the power is a guess, and bears only on whether digits can be read.

use crate::progress::{Interrupted, Progress};
use crate::question::{Approximation, SUMMARY_DIGITS, WantedDigits};
use crate::ring::ball::Ball;
use num_bigint::{BigInt, BigUint, Sign};
use num_traits::ToPrimitive;
use std::f64::consts::LOG2_10;

/// An integer of up to this many bits is read whole. One of more bits has over 40 digits.
const WHOLE_BITS: u64 = 140;

/// A ball should have this many more correct bits than its digits take.
const GUARD_BITS: u64 = 24;

/// One power of ten serves the numbers within this many bits of the one that it was made for.
const WINDOW_BITS: u64 = 24;

/// The power of ten is chosen to leave this many more digits than are wanted. A number at the bottom
/// of the window has up to 8 fewer.
const SPARE_DIGITS: usize = 13;

/// The span must be this many digits below the last digit.
const SURE_DIGITS: usize = 2;

impl WantedDigits {
    /// The correct bits that are nearly always enough.
    pub(super) fn accuracy(self) -> u64 {
        match self {
            Self::Rounded(digits) => (digits as f64 * LOG2_10) as u64 + GUARD_BITS,
            Self::Leading => WHOLE_BITS + GUARD_BITS,
        }
    }
}

/// What a ball tells of the digits.
pub(super) enum BallVerdict {
    Settled(Approximation),
    /// The leading digits are `outer` if the size is at least that of `outer`, and else `inner`.
    Either {
        inner: Approximation,
        outer: Approximation,
    },
    Open,
}

/// Reads digits off balls, and keeps its power of ten for the next ball of about the same size.
pub(super) struct Reader {
    goal: WantedDigits,
    precision: u64,
    scale: Option<DecimalScale>,
}

/// The ball `factor` holds 10^−`place`, and suits numbers of about `bits` bits.
struct DecimalScale {
    bits: BigInt,
    place: BigInt,
    factor: Ball,
}

impl Reader {
    /// A reader for balls with up to `precision` correct bits.
    pub(super) fn new(goal: WantedDigits, precision: u64) -> Self {
        Self { goal, precision, scale: None }
    }

    pub(super) fn read(
        &mut self,
        ball: &Ball,
        progress: Progress<'_>,
    ) -> Result<BallVerdict, Interrupted> {
        if ball.is_zero() {
            return Ok(BallVerdict::Settled(Approximation::zero()));
        }
        let (bits, goal, precision) = (ball.bits(), self.goal, self.precision);
        if goal == WantedDigits::Leading && bits <= WHOLE_BITS.into() {
            let integer = ball.nearest_integer().map(|integer| leading(&integer.to_string()));
            return Ok(integer.map_or(BallVerdict::Open, BallVerdict::Settled));
        }
        let Some(sign) = ball.sign() else { return Ok(BallVerdict::Open) };
        let DecimalScale { place, factor, .. } = self.scale_for(bits, progress)?;
        let scaled = ball.times(factor, precision);
        if scaled.sign().is_none() {
            return Ok(BallVerdict::Open);
        }

        let [low, high] = scaled.whole_parts();
        let spelt = |whole: &BigUint| {
            let digits = whole.to_string();
            let place = place + (digits.len() - 1);
            Approximation { is_negative: sign == Sign::Minus, digits, place }
        };
        let (span, mut outer) = ((&high - &low + 1u8).to_string(), spelt(&high));
        if span.len() + SURE_DIGITS + goal.digits() > outer.digits.len() {
            return Ok(BallVerdict::Open);
        }
        if let WantedDigits::Rounded(digits) = goal {
            return Ok(BallVerdict::Settled(outer.rounded(digits)));
        }
        let mut inner = spelt(&low);
        inner.digits.truncate(SUMMARY_DIGITS);
        outer.digits.truncate(SUMMARY_DIGITS);
        Ok(if inner == outer {
            BallVerdict::Settled(outer)
        } else {
            BallVerdict::Either { inner, outer }
        })
    }

    fn scale_for(
        &mut self,
        bits: BigInt,
        progress: Progress<'_>,
    ) -> Result<&DecimalScale, Interrupted> {
        let is_near = |scale: &DecimalScale| {
            (&scale.bits - &bits).magnitude().to_u64().is_some_and(|gap| gap <= WINDOW_BITS)
        };
        let scale = match self.scale.take().filter(is_near) {
            Some(scale) => scale,
            None => {
                let place = decimal_places(&bits, progress)? - (self.goal.digits() + SPARE_DIGITS);
                let factor = Ball::power(&10.into(), &-&place, self.precision, progress)?;
                DecimalScale { bits, place, factor }
            }
        };
        Ok(self.scale.insert(scale))
    }
}

/// A ball's number to so many digits, if the ball settles them.
pub(crate) fn significant_digits(
    ball: &Ball,
    digits: usize,
    precision: u64,
    progress: Progress<'_>,
) -> Result<Option<Approximation>, Interrupted> {
    Ok(match Reader::new(WantedDigits::Rounded(digits), precision).read(ball, progress)? {
        BallVerdict::Settled(approximation) => Some(approximation),
        _ => None,
    })
}

/// What [`WantedDigits::Leading`] wants of an integer in decimal.
pub(super) fn leading(integer: &str) -> Approximation {
    let digits = integer.trim_start_matches('-');
    let kept = if digits.len() > 2 * SUMMARY_DIGITS { SUMMARY_DIGITS } else { digits.len() };
    Approximation {
        is_negative: digits.len() < integer.len(),
        digits: digits[..kept].into(),
        place: (digits.len() - 1).into(),
    }
}

/// An integer within one of `bits`·log 2/log 10, however large `bits` is.
///
/// In terms of t(k) = atanh(1/k), log 2 is 2t(3), and log 10 is 6t(3) + 2t(9).
fn decimal_places(bits: &BigInt, progress: Progress<'_>) -> Result<BigInt, Interrupted> {
    const TERMS_PER_REPORT: u64 = 512;
    if let Some(bits) = bits.to_i32() {
        return Ok(((f64::from(bits) / LOG2_10) as i64).into());
    }
    let length = bits.bits() + GUARD_BITS + 8;
    let inverse_atanh = |k: u32| {
        let (mut power, mut sum, mut odd) = ((BigInt::from(1) << length) / k, BigInt::ZERO, 1u64);
        while power != BigInt::ZERO {
            if odd % (2 * TERMS_PER_REPORT) == 1 {
                progress.report(0.0)?;
            }
            sum += &power / odd;
            power /= k * k;
            odd += 2;
        }
        Ok(sum)
    };
    let (third, ninth) = (inverse_atanh(3)?, inverse_atanh(9)?);
    Ok(bits * &third / (3u8 * &third + ninth))
}

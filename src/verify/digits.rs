//! Checking digits against a second computation, which makes none of the first one's rewrites.
//!
//! That one gives a few more digits, or else the exact answer, which is then checked in its turn. Each
//! side is read from its text as an interval, by plain arithmetic, and the two must meet.

use super::Check;
use crate::number::plain_integer::from_decimal;
use crate::question::{Attempt, Layout, Question, SUMMARY_DIGITS, Sink, Value, Want, WantedDigits};
use crate::rewrite::Producer;
use crate::ring::Notation;
use crate::{Format, Method, Result};
use num_bigint::{BigInt, Sign};
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

const MORE_DIGITS: usize = 3;

/// Another route is preferred to the first as long as it takes at most this many times as long, or
/// at most so many seconds.
const PATIENCE: f64 = 2.0;
const LEAST_PATIENCE_SECONDS: f64 = 0.05;

/// The question whose answer checks the digits of this one. `first` is how they are found, unless they
/// come from the exact answer.
pub(super) fn second_question(question: &Question, first: Option<Attempt>) -> Question {
    let asked = Question { method: Method::Auto, layout: Layout::Streamed, ..question.clone() };
    let Some(first) = first else {
        return Question { notation: Notation::Decimal, ..asked.wanting(Want::Exact) };
    };
    let want = Want::Digits(WantedDigits::Rounded(digits(question) + MORE_DIGITS));
    let mut second = Question { is_verified: false, ..asked.wanting(want) };
    let seconds = (PATIENCE * first.seconds).max(LEAST_PATIENCE_SECONDS);
    second.history.attempts.push(Attempt { seconds, ..first });
    second.history.is_a_check = true;
    second
}

fn digits(question: &Question) -> usize {
    if let Want::Digits(goal) = question.want { goal.digits() } else { SUMMARY_DIGITS }
}

/// Passes what `produce` gives on to `sink`, and stops at the first number that is wrong.
pub(super) fn check(
    check: &Check<'_>,
    second: &Question,
    produce: &mut Producer<'_>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (context, kept) = (check.context, digits(check.question) + 2 * MORE_DIGITS);
    let read = |value: &Value<'_>| Ok(Quotient::of(value, kept));
    let expected =
        context.timed("verify", || check.engine.collect(second, &context.for_a_part(), read))?;
    let what = match second.want {
        Want::Exact => {
            "the digits agree with the exact answer, which agrees with a plain computation"
        }
        _ => "the digits agree with a second enclosure, of more digits and of the matrix as given",
    };
    let agrees = |value: &Value<'_>, expected: Quotient| expected.meets(&Quotient::of(value, kept));
    check.compare_each(expected, agrees, what, produce, sink)
}

/// The sizes from `low`·10^`exponent` to `high`·10^`exponent`.
struct Interval {
    low: BigInt,
    high: BigInt,
    exponent: BigInt,
}

/// All that the text of a number says of it.
struct Quotient {
    is_negative: bool,
    above: Interval,
    below: Interval,
}

impl Quotient {
    /// Of a number that is written in full, only so many digits are `kept`.
    fn of(value: &Value<'_>, kept: usize) -> Self {
        let one = || Interval::around(BigInt::one(), (0, 0), BigInt::ZERO);
        if let Value::Infinite(sign) = value {
            // As a quotient, it is one over zero.
            let zero = Interval::around(BigInt::ZERO, (0, 0), BigInt::ZERO);
            return Self { is_negative: *sign == Sign::Minus, above: one(), below: zero };
        }
        if let Value::Rounded(rounded) = value {
            let size = rounded.significand().abs();
            let error = u8::from(!size.is_zero());
            let above = Interval::around(size, (error, error), rounded.exponent());
            return Self { is_negative: rounded.is_negative, above, below: one() };
        }
        value.with_text(Format::Plain, |text| {
            let text = str::from_utf8(text).expect("digits are ASCII");
            let mut terms = text.trim_start_matches('-').split('/').map(|t| Interval::of(t, kept));
            let above = terms.next().expect("a split gives at least one piece");
            Self {
                is_negative: text.starts_with('-'),
                above,
                below: terms.next().unwrap_or_else(one),
            }
        })
    }

    /// Whether some number is within both.
    fn meets(&self, other: &Self) -> bool {
        self.is_negative == other.is_negative
            && self.above.times(&other.below).meets(&other.above.times(&self.below))
    }
}

impl Interval {
    fn around(size: BigInt, (less, more): (u8, u8), exponent: BigInt) -> Self {
        Self { low: &size - less, high: size + more, exponent }
    }

    /// From a natural number in full, or from its summary.
    fn of(text: &str, kept: usize) -> Self {
        let integer = |digits: &str| from_decimal(digits.as_bytes()).unwrap_or_default();
        let (first, length) = match text.split_once("...") {
            Some((first, rest)) => (first, integer(rest.split(['(', ' ']).nth(2).unwrap_or(""))),
            None => (&text[..text.len().min(kept)], text.len().into()),
        };
        let dropped = length - first.len();
        Self::around(integer(first), (0, u8::from(!dropped.is_zero())), dropped)
    }

    fn times(&self, other: &Self) -> Self {
        let exponent = &self.exponent + &other.exponent;
        Self { low: &self.low * &other.low, high: &self.high * &other.high, exponent }
    }

    fn meets(&self, other: &Self) -> bool {
        if self.high.is_zero() || other.high.is_zero() {
            return self.high == other.high;
        }
        let (coarse, fine) =
            if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        // A number has fewer digits than bits.
        let gap =
            (&coarse.exponent - &fine.exponent).to_u64().filter(|gap| *gap <= fine.high.bits());
        gap.is_some_and(|gap| {
            let unit: BigInt = Pow::pow(BigInt::from(10), gap);
            &coarse.low * &unit <= fine.high && fine.low <= &coarse.high * unit
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::question::Approximation;

    fn rounded(digits: &str, place: i32) -> Quotient {
        let digits =
            Approximation { is_negative: false, digits: digits.into(), place: place.into() };
        Quotient::of(&Value::Rounded(digits), 0)
    }

    fn written(text: &str) -> Quotient {
        Quotient::of(&Value::Summary(text.into()), 9)
    }

    #[test]
    fn digits_meet_only_what_lies_within_a_unit_of_them() {
        let cases = [
            (rounded("123400", 0), true),
            (rounded("123999", 0), true),
            (rounded("124002", 0), false),
            (rounded("121998", 0), false),
            (rounded("123400", 1), false),
            (rounded("0", 0), false),
            (written("16/13"), true),
            (written("-16/13"), false),
            (written("5/4"), false),
            (written("16000000000000/13000000000001"), true),
            (written("1600...0000 (50 digits)/1300...0001 (50 digits)"), true),
            (written("1600...0000 (51 digits)/1300...0001 (50 digits)"), false),
        ];
        for (at, (other, meets)) in cases.iter().enumerate() {
            assert_eq!(rounded("123", 0).meets(other), *meets, "case {at}");
        }
        assert!(rounded("100", 1).meets(&rounded("999999", 0)));
        assert!(rounded("0", 0).meets(&written("0")));
    }
}

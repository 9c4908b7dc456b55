//! A number to so many significant digits.

use crate::Format;
use crate::number::plain_integer::from_decimal;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::fmt;

/// Numbers from this power of ten up are written with leading zeros, and not with an exponent.
const LEAST_PLAIN_EXPONENT: i64 = -5;

/// A number to so many significant digits, with an error that is proved to be under one unit of
/// the last of them. It is zero only if the number is exactly zero.
///
/// It prints as `0.57247` or `1.5724e359502`, with every digit, even the zeros at its end.
///
/// ```
/// let doubling = matwalk::Graph::from_arcs(1, [(0, 0, 2)])?;
/// let count = doubling.walks().moves(10u64.pow(18)).approximate_count(6)?;
/// assert_eq!(count.to_string(), "1.63583e301029995663981195");
/// assert_eq!(count.significand(), 163_583.into());
/// assert_eq!(count.exponent(), 301_029_995_663_981_190u64.into());
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Approximation {
    pub(crate) is_negative: bool,
    /// The first is not zero, unless it is the only one.
    pub(crate) digits: String,
    /// The power of ten that the first digit stands for.
    pub(crate) place: BigInt,
}

impl Approximation {
    pub(crate) fn zero() -> Self {
        Self { is_negative: false, digits: "0".into(), place: BigInt::ZERO }
    }

    /// The digits as one integer, with the number's sign.
    pub fn significand(&self) -> BigInt {
        let size = from_decimal(self.digits.as_bytes()).expect("they are digits");
        if self.is_negative { -size } else { size }
    }

    /// The power of ten that the [significand](Self::significand) is multiplied by.
    pub fn exponent(&self) -> BigInt {
        &self.place - (self.digits.len() - 1)
    }

    /// The nearest double, which is zero or infinite for a number beyond the range of doubles.
    pub fn to_f64(&self) -> f64 {
        self.to_string().parse().expect("it is written as a double is")
    }

    /// As it is printed, but for the formats that write a power of ten in their own way.
    pub(crate) fn written_in(&self, format: Format) -> String {
        let text = self.to_string();
        match (format, text.split_once('e')) {
            (Format::Mathematica, Some((digits, power))) => format!("{digits}*^{power}"),
            (Format::Latex, Some((digits, power))) => format!("{digits} \\times 10^{{{power}}}"),
            _ => text,
        }
    }

    /// The nearest number of `count` digits, which must be fewer than it has. A half rounds up.
    pub(crate) fn rounded(mut self, count: usize) -> Self {
        let rounds_up = self.digits.as_bytes()[count] >= b'5';
        self.digits.truncate(count);
        if rounds_up {
            self.digits.truncate(self.digits.trim_end_matches('9').len());
            match self.digits.pop() {
                Some(digit) => self.digits.push((digit as u8 + 1).into()),
                None => (self.digits, self.place) = ("1".into(), self.place + 1u8),
            }
            self.digits.extend(std::iter::repeat_n('0', count - self.digits.len()));
        }
        self
    }
}

impl fmt::Display for Approximation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, digits) = (if self.is_negative { "-" } else { "" }, &self.digits);
        let with_point = |at: usize| match digits.split_at(at) {
            (whole, "") => [sign, whole].concat(),
            (whole, rest) => [sign, whole, ".", rest].concat(),
        };
        let text = match self.place.to_i64() {
            Some(place @ LEAST_PLAIN_EXPONENT..0) => {
                format!("{sign}0.{}{digits}", "0".repeat((-1 - place) as usize))
            }
            Some(place @ 0..) if place < digits.len() as i64 => with_point(place as usize + 1),
            _ => format!("{}e{}", with_point(1), self.place),
        };
        f.pad_integral(true, "", &text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_and_prints_with_every_digit() {
        let cases = [
            ("572474", -1, 5, "-0.57247"),
            ("15723501", 359_502, 5, "-1.5724e359502"),
            ("99996", 2, 4, "-1000"),
            ("99996", 3, 4, "-1.000e4"),
            ("12996", 1, 4, "-13.00"),
            ("25", 3, 1, "-3e3"),
            ("1234", -5, 3, "-0.0000123"),
            ("1234", -6, 3, "-1.23e-6"),
        ];
        for (digits, place, count, text) in cases {
            let long =
                Approximation { is_negative: true, digits: digits.into(), place: place.into() };
            assert_eq!(long.rounded(count).to_string(), text);
        }
        assert_eq!(Approximation::zero().to_string(), "0");
    }
}

//! How sums, products, powers and roots are spelled for each reader.

use crate::Format;
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use std::fmt::Display;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    Text,
    Gp,
    Mathematica,
    Latex,
}

/// One part of a sum.
pub(super) struct Summand {
    pub(super) negative: bool,
    pub(super) size: String,
}

/// A sum, with each sign between its parts.
pub(super) fn sum(summands: &[Summand]) -> String {
    let Some((first, rest)) = summands.split_first() else { return "0".into() };
    let mut text = format!("{}{}", if first.negative { "-" } else { "" }, first.size);
    for summand in rest {
        text.extend([if summand.negative { " - " } else { " + " }, &summand.size]);
    }
    text
}

/// `variable + shift`, as an index or an exponent.
pub(super) fn shifted(variable: &str, shift: i64) -> String {
    if shift == 0 { variable.into() } else { format!("{variable}{shift:+}") }
}

pub(super) fn joined(values: &[BigInt], separator: &str) -> String {
    values.iter().map(BigInt::to_string).collect::<Vec<_>>().join(separator)
}

impl Notation {
    pub(super) fn of(format: Format) -> Self {
        match format {
            Format::Gp => Self::Gp,
            Format::Mathematica => Self::Mathematica,
            Format::Latex => Self::Latex,
            _ => Self::Text,
        }
    }

    /// The product of those factors that are not empty.
    pub(super) fn product(self, factors: &[&str]) -> String {
        let mut factors = factors.iter().filter(|factor| !factor.is_empty());
        let first = factors.next().unwrap_or(&"1").to_string();
        factors.fold(first, |product, factor| match self {
            Self::Latex if factor.starts_with(char::is_numeric) => product + r" \cdot " + factor,
            Self::Latex => product + " " + factor,
            _ => product + "*" + factor,
        })
    }

    /// `coefficient` times `factors`, unless that is zero.
    pub(super) fn multiple(self, coefficient: &BigInt, factors: &[&str]) -> Option<Summand> {
        let size = coefficient.magnitude();
        let number = if size.is_one() { String::new() } else { size.to_string() };
        let size = self.product(&[&[number.as_str()], factors].concat());
        (!coefficient.is_zero()).then(|| Summand { negative: coefficient.is_negative(), size })
    }

    /// A power of a base that needs no brackets. The zeroth is empty.
    pub(super) fn power(self, base: &str, exponent: impl Display) -> String {
        match exponent.to_string().as_str() {
            "0" => String::new(),
            "1" => base.into(),
            exponent if self == Self::Latex => format!("{base}^{{{exponent}}}"),
            exponent if exponent.contains(['+', '-']) => format!("{base}^({exponent})"),
            exponent => format!("{base}^{exponent}"),
        }
    }

    pub(super) fn bracket(self, inner: &str) -> String {
        if self == Self::Latex { format!(r"\left({inner}\right)") } else { format!("({inner})") }
    }

    /// A sum that can stand as a factor.
    pub(super) fn factor(self, summands: &[Summand]) -> String {
        if summands.len() > 1 { self.bracket(&sum(summands)) } else { sum(summands) }
    }

    pub(super) fn fraction(self, above: &[Summand], below: &[Summand]) -> String {
        match (self, sum(below)) {
            (_, one) if one == "1" => sum(above),
            (Self::Latex, below) => format!(r"\frac{{{}}}{{{below}}}", sum(above)),
            _ => format!("{}/{}", self.factor(above), self.factor(below)),
        }
    }

    pub(super) fn root(self, radicand: &BigInt) -> String {
        match self {
            Self::Text => format!("sqrt({radicand})"),
            // gp's own sqrt is a float.
            Self::Gp => format!("quadgen({})", radicand * 4),
            Self::Mathematica => format!("Sqrt[{radicand}]"),
            Self::Latex => format!(r"\sqrt{{{radicand}}}"),
        }
    }

    /// The non-zero terms of a polynomial in x, from the `lowest` power up.
    pub(super) fn polynomial(self, coefficients: &[BigInt], lowest: i64) -> Vec<Summand> {
        let terms = coefficients.iter().zip(lowest..).filter(|(c, _)| !c.is_zero());
        terms.filter_map(|(c, power)| self.multiple(c, &[&self.power("x", power)])).collect()
    }
}

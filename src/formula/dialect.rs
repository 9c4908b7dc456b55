//! How sums, products, powers and roots are spelled for each reader.

use crate::{Format, Rational};
use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};
use std::fmt::Display;

/// Python reads no decimal of over 4,300 digits, so a longer number is given to it in hexadecimal.
const PYTHON_DECIMAL_BITS: u64 = 14_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Text,
    Gp,
    Mathematica,
    Latex,
    Sympy,
}

/// One part of a sum.
pub(super) struct Summand {
    pub(super) negative: bool,
    pub(super) size: String,
}

impl Summand {
    pub(super) fn positive(size: String) -> Self {
        Self { negative: false, size }
    }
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

pub(super) fn joined(values: &[impl Display], separator: &str) -> String {
    values.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}

impl Dialect {
    pub(super) fn of(format: Format) -> Self {
        match format {
            Format::Gp => Self::Gp,
            Format::Mathematica => Self::Mathematica,
            Format::Latex => Self::Latex,
            Format::Sympy => Self::Sympy,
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
        self.share(&Rational::from_integer(coefficient.clone()), factors)
    }

    /// The same as [`Self::multiple`], for a fraction.
    pub(super) fn share(self, coefficient: &Rational, factors: &[&str]) -> Option<Summand> {
        (!coefficient.is_zero()).then(|| {
            let size = coefficient.abs();
            let number = if size.is_one() { String::new() } else { self.number(&size) };
            let size = self.product(&[&[number.as_str()], factors].concat());
            Summand { negative: coefficient.is_negative(), size }
        })
    }

    fn integer(self, value: &BigInt) -> String {
        if let Some(word) = value.to_i64() {
            return itoa::Buffer::new().format(word).into();
        }
        let is_long = self == Self::Sympy && value.bits() > PYTHON_DECIMAL_BITS;
        if is_long { format!("{value:#x}") } else { value.to_string() }
    }

    pub(super) fn number(self, value: &Rational) -> String {
        if value.is_integer() {
            return self.integer(value.numer());
        }
        let size = Summand::positive(self.integer(&value.numer().abs()));
        let size = self.over(&[size], value.denom());
        if value.is_negative() { format!("-{size}") } else { size }
    }

    /// An approximation that is written as `1.25` or `1.25e-30`.
    pub(super) fn decimal(self, text: &str) -> String {
        match (self, text.split_once('e')) {
            (Self::Sympy, _) if text.contains(['.', 'e']) => format!("Float(\"{text}\")"),
            (Self::Mathematica, Some((digits, power))) => format!("{digits}*^{power}"),
            (Self::Latex, Some((digits, power))) => format!(r"{digits} \cdot 10^{{{power}}}"),
            _ => text.into(),
        }
    }

    /// A program's choice among values by the remainder of n. A remainder that has none gives 0.
    pub(super) fn by_remainder(
        self,
        period: usize,
        cases: impl Iterator<Item = (usize, String)>,
    ) -> String {
        let case = |(remainder, value): (usize, String)| match self {
            _ if period == 1 => value,
            Self::Mathematica => format!("{remainder}, {value}"),
            Self::Sympy => format!("{remainder}: lambda: {value}"),
            _ => format!("n % {period} == {remainder}, {value}"),
        };
        let cases = Vec::from_iter(cases.map(case)).join(", ");
        match self {
            _ if period == 1 => cases,
            Self::Mathematica => format!("Switch[Mod[n, {period}], {cases}, _, 0]"),
            Self::Sympy => format!("by_remainder(n % {period}, {{{cases}}})"),
            _ => format!("if({cases}, 0)"),
        }
    }

    /// Numbers separated by commas.
    pub(super) fn numbers(self, values: &[Rational]) -> String {
        Vec::from_iter(values.iter().map(|value| self.number(value))).join(", ")
    }

    /// A sum times a factor, which may be empty.
    pub(super) fn times(self, summands: &[Summand], factor: &str) -> Summand {
        let bracketed = Some(self.factor(summands)).filter(|bracketed| bracketed != "1");
        Summand::positive(self.product(&[&bracketed.unwrap_or_default(), factor]))
    }

    /// A power of any base. It is empty if the base is 1.
    pub(super) fn raised(self, base: &str, exponent: &str) -> String {
        match base {
            "1" => String::new(),
            _ if base.chars().all(|c| c.is_numeric() || c == '.') => self.power(base, exponent),
            _ => self.power(&self.bracket(base), exponent),
        }
    }

    /// A power of a base that needs no brackets. The zeroth is empty.
    pub(super) fn power(self, base: &str, exponent: impl Display) -> String {
        let sign = if self == Self::Sympy { "**" } else { "^" };
        match exponent.to_string().as_str() {
            "0" => String::new(),
            "1" => base.into(),
            exponent if self == Self::Latex => format!("{base}^{{{exponent}}}"),
            exponent if exponent.contains(['+', '-']) => format!("{base}{sign}({exponent})"),
            exponent => format!("{base}{sign}{exponent}"),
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
            // Python would divide two integers to a float.
            (Self::Sympy, bottom) if is_literal(&sum(above)) && is_literal(&bottom) => {
                format!("Rational({}, {bottom})", sum(above))
            }
            _ => format!("{}/{}", self.factor(above), self.factor(below)),
        }
    }

    /// A sum divided by a positive integer.
    pub(super) fn over(self, above: &[Summand], below: &BigInt) -> String {
        self.fraction(above, &[Summand::positive(self.integer(below))])
    }

    pub(super) fn root(self, radicand: &BigInt) -> String {
        match self {
            Self::Text | Self::Sympy => format!("sqrt({})", self.integer(radicand)),
            // gp's own sqrt is a float.
            Self::Gp => format!("quadgen({})", radicand * 4),
            Self::Mathematica => format!("Sqrt[{radicand}]"),
            Self::Latex => format!(r"\sqrt{{{radicand}}}"),
        }
    }

    /// The non-zero terms of a polynomial in x, from the `lowest` power up.
    pub(super) fn polynomial(self, coefficients: &[BigInt], lowest: i64) -> Vec<Summand> {
        self.polynomial_in("x", coefficients, lowest)
    }

    pub(super) fn polynomial_in(
        self,
        letter: &str,
        coefficients: &[BigInt],
        lowest: i64,
    ) -> Vec<Summand> {
        let terms = coefficients.iter().zip(lowest..).filter(|(c, _)| !c.is_zero());
        terms.filter_map(|(c, power)| self.multiple(c, &[&self.power(letter, power)])).collect()
    }
}

/// Whether Python takes this text for an integer.
fn is_literal(text: &str) -> bool {
    let size = text.trim_start_matches('-');
    match size.strip_prefix("0x") {
        Some(digits) => digits.chars().all(|c| c.is_ascii_hexdigit()),
        None => size.chars().all(|c| c.is_ascii_digit()),
    }
}

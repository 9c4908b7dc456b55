//! Integer expressions as people type them, read exactly.

use crate::{Error, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// The most digits that a typed number may come to.
const MAX_DIGITS: u64 = 1_000_000;
const MAX_BITS: u64 = MAX_DIGITS * 3322 / 1000 + 4;
const MAX_NESTING: usize = 64;

/// Reads an integer expression: numbers such as `1_000`, `1,000` and `2.5e6`, with `+`, `-`, `*`,
/// `^` or `**`, and brackets. It may come to a million digits.
///
/// ```
/// assert_eq!(matwalk::parse_integer("1e9+7")?, 1_000_000_007.into());
/// assert!(matwalk::parse_integer("2.5").is_err());
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn parse_integer(text: &str) -> Result<BigInt> {
    let plain = text.replace('\u{2212}', "-");
    let mut parser = Parser { rest: &plain, depth: 0 };
    let value = parser.sum().and_then(|value| match parser.rest.trim_start().chars().next() {
        Some(stray) => Err(Error::input(format!("{stray:?} does not belong there"))),
        None => Ok(value),
    });
    value.map_err(|error| error.at(format_args!("{:?} as an integer", excerpt(text))))
}

/// The start of a text that may be too long to quote.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}

/// Reads one signed decimal such as `-12`, `1.0` or `1.5E+01`, never through a float.
///
/// It is `None` for a true fraction.
pub(crate) fn parse_decimal(text: &str) -> Result<Option<BigInt>> {
    let malformed = || Error::input(format!("{:?} is not a number", excerpt(text)));
    let all_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let (negative, unsigned) = split_sign(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (shrinks, exponent) = split_sign(exponent);
    let digits = [whole, fraction].concat();
    if digits.is_empty() || exponent.is_empty() || !all_digits(&digits) || !all_digits(exponent) {
        return Err(malformed());
    }
    let significant = digits.trim_end_matches('0');
    let trailing_zeros = digits.len() - significant.len();
    let significant = significant.trim_start_matches('0');
    if significant.is_empty() {
        return Ok(Some(BigInt::zero()));
    }
    let exponent = i128::from(exponent.parse().unwrap_or(u64::MAX)) * if shrinks { -1 } else { 1 };
    let zeros = exponent + trailing_zeros as i128 - fraction.len() as i128;
    if zeros < 0 {
        return Ok(None);
    }
    if zeros + significant.len() as i128 > i128::from(MAX_DIGITS) + 1 {
        return Err(too_large());
    }
    let value = significant.parse::<BigInt>().map_err(|_| malformed())?;
    Ok(Some(if negative { -value } else { value } * BigInt::from(10).pow(zeros as u32)))
}

fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn too_large() -> Error {
    Error::limit(format!("a typed number may have at most {MAX_DIGITS} digits"))
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self) -> Result<BigInt> {
        let mut value = self.product()?;
        loop {
            if self.eat("+") {
                value += self.product()?;
            } else if self.eat("-") {
                value -= self.product()?;
            } else {
                return Ok(value);
            }
        }
    }

    fn product(&mut self) -> Result<BigInt> {
        let mut value = self.signed()?;
        while self.eat("*") {
            let factor = self.signed()?;
            if value.bits() + factor.bits() > MAX_BITS {
                return Err(too_large());
            }
            value *= factor;
        }
        Ok(value)
    }

    /// Every recursion passes through here, so this is where depth is bounded.
    fn signed(&mut self) -> Result<BigInt> {
        if self.depth == MAX_NESTING {
            return Err(Error::limit(format!("it is nested over {MAX_NESTING} deep")));
        }
        self.depth += 1;
        let value = if self.eat("-") {
            -self.signed()?
        } else if self.eat("+") {
            self.signed()?
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(value)
    }

    fn power(&mut self) -> Result<BigInt> {
        let base = self.atom()?;
        if !(self.eat("^") || self.eat("**")) {
            return Ok(base);
        }
        let exponent = self.signed()?;
        if exponent.is_zero() || (base.abs().is_one() && exponent.is_even()) {
            return Ok(BigInt::one());
        }
        if exponent.is_negative() && !base.abs().is_one() {
            return Err(Error::input("a negative power is a fraction"));
        }
        if base.bits() <= 1 {
            return Ok(base);
        }
        let bits_each = base.abs().to_f64().map_or(0.0, f64::log2).min(base.bits() as f64);
        let fits = |exponent: &u32| bits_each * f64::from(*exponent) <= MAX_BITS as f64;
        Ok(base.pow(exponent.to_u32().filter(fits).ok_or_else(too_large)?))
    }

    fn atom(&mut self) -> Result<BigInt> {
        if self.eat("(") {
            let value = self.sum()?;
            return self.eat(")").then_some(value).ok_or_else(|| Error::input("a ')' is missing"));
        }
        let text = self.rest.trim_start();
        let in_mantissa = |c: char| c.is_ascii_digit() || matches!(c, '.' | '_' | ',');
        let mut rest = text.trim_start_matches(in_mantissa);
        if rest.len() == text.len() {
            return Err(Error::input("a number is missing"));
        }
        if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
            rest = split_sign(exponent).1.trim_start_matches(|c: char| c.is_ascii_digit());
        }
        self.rest = rest;
        let literal = &text[..text.len() - rest.len()];
        if !commas_mark_thousands(literal) {
            return Err(Error::input("commas must stand between groups of three digits"));
        }
        parse_decimal(&literal.replace(['_', ','], ""))?
            .ok_or_else(|| Error::input(format!("{} is not a whole number", excerpt(literal))))
    }
}

/// `1,5` may be a decimal comma or a list, and is certainly not fifteen.
fn commas_mark_thousands(literal: &str) -> bool {
    let (whole, rest) = literal.split_once(['.', 'e', 'E']).unwrap_or((literal, ""));
    let grouped = whole.split_once(',').is_none_or(|(first, others)| {
        (1..=3).contains(&first.len()) && others.split(',').all(|group| group.len() == 3)
    });
    grouped && !rest.contains(',')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn reads_every_spelling() {
        let cases: [(&str, i64); 14] = [
            ("1_000_000", 1_000_000),
            ("1,000,000", 1_000_000),
            ("2.5e6", 2_500_000),
            ("1e9+7", 1_000_000_007),
            ("1E+2", 100),
            ("100e-2", 1),
            ("2^59 - 1", (1 << 59) - 1),
            ("2**3**2", 512),
            ("-2^2", -4),
            ("(1+2)*3-4*2", 1),
            ("\u{2212}3", -3),
            ("9007199254740993.0", 9_007_199_254_740_993),
            ("(-1)^(10^30+1)", -1),
            ("0e999999999999999999999", 0),
        ];
        for (text, value) in cases {
            assert_eq!(parse_integer(text).unwrap(), value.into(), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_no_integer() {
        for text in ["", "2.5", "1e-1", "1,5", "1,0000", "2^-1", "(1", "1)", "1e", "x", "1 2", "."]
        {
            assert_eq!(parse_integer(text).unwrap_err().kind(), ErrorKind::Input, "{text}");
        }
    }

    #[test]
    fn refuses_what_is_too_large() {
        for text in ["9^9^9", "1e999999999", &"(".repeat(9999), &"-".repeat(9999), "2^4e6"] {
            assert_eq!(parse_integer(text).unwrap_err().kind(), ErrorKind::Limit);
        }
    }
}

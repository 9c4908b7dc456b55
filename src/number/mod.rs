//! Numbers and expressions as people type them, read exactly.

pub(crate) mod cell;
pub(crate) mod plain_integer;

use crate::rational::{lowest_terms, without_powers};
use crate::ring::bigint;
use crate::{Error, Rational, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// The most digits that a typed number may come to.
const MAX_DIGITS: u64 = 1_000_000;

/// The bits of such a number, rounded up. A digit has just under 3.322 of them.
const MAX_BITS: u64 = MAX_DIGITS * 3322 / 1000 + 4;

const MAX_NESTING: usize = 64;

/// The most bits that all the parts of one expression may come to, which bounds its time.
const MAX_BITS_IN_ALL: u64 = 12 * MAX_BITS;

/// Reads an integer expression: numbers such as `1_000`, `1,000`, `2.5e6` and `0xFF`, with `+`, `-`, `*`,
/// `^` or `**`, and brackets. It may come to a million digits.
///
/// ```
/// assert_eq!(matwalk::parse_integer("1e9+7")?, 1_000_000_007.into());
/// assert!(matwalk::parse_integer("2.5").is_err());
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn parse_integer(text: &str) -> Result<BigInt> {
    let value = NumberParser::whole(text, false).map(|value| value.above);
    value.map_err(|error| unreadable(text, "an integer", error))
}

/// Reads a fraction exactly as it is typed, and never through a float.
///
/// It takes `7/10`, `0.7`, `7e-1`, `70%`, `\frac{7}{10}` and `Fraction(7, 10)`, and the expressions of
/// [`parse_integer`] with `/` and negative powers too.
///
/// ```
/// assert_eq!(matwalk::parse_rational("0.70")?.to_string(), "7/10");
/// assert_eq!(matwalk::parse_rational("1 - 2^-3")?.to_string(), "7/8");
/// assert!(matwalk::parse_rational("1/0").is_err());
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn parse_rational(text: &str) -> Result<Rational> {
    let value = NumberParser::whole(text, true).map(UnreducedFraction::reduced);
    value.map_err(|error| unreadable(text, "a number", error))
}

/// One sentence, which says what was wanted and why the text is not that.
fn unreadable(text: &str, wanted: &str, cause: Error) -> Error {
    let is_range = text.contains("..") && cause.kind() == crate::ErrorKind::Input;
    let text = excerpt(text);
    if !is_range && !cause.to_string().starts_with(&format!("{text:?} is not a number")) {
        return cause.at(format_args!("{text:?} cannot be read as {wanted}"));
    }
    let advice = if is_range {
        "give one value here, and not a range"
    } else {
        "write it like 12, 1e9+7 or 2^64"
    };
    Error::input(format!("{text:?} is not a number: {advice}"))
}

/// A fraction that need not be in lowest terms. What is below the line is positive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct UnreducedFraction {
    pub(crate) above: BigInt,
    pub(crate) below: BigInt,
}

impl UnreducedFraction {
    fn whole(above: BigInt) -> Self {
        Self { above, below: BigInt::one() }
    }

    pub(crate) fn bits(&self) -> u64 {
        self.above.bits().max(self.below.bits())
    }

    pub(crate) fn reduced(self) -> Rational {
        lowest_terms(self.above, self.below)
    }

    fn negated(self) -> Self {
        Self { above: -self.above, ..self }
    }

    fn reciprocal(self) -> Result<Self> {
        if self.above.is_zero() {
            return Err(Error::input("it divides by zero"));
        }
        Ok(Self { above: self.below * self.above.signum(), below: self.above.abs() })
    }

    fn plus(self, other: Self) -> Result<Self> {
        if self.below == other.below {
            return Ok(Self { above: self.above + other.above, ..self });
        }
        let above = product(&self.above, &other.below)? + product(&other.above, &self.below)?;
        Ok(Self { above, below: product(&self.below, &other.below)? })
    }

    fn times(self, other: Self) -> Result<Self> {
        let above = product(&self.above, &other.above)?;
        Ok(Self { above, below: product(&self.below, &other.below)? })
    }
}

fn product(a: &BigInt, b: &BigInt) -> Result<BigInt> {
    if a.bits() + b.bits() > MAX_BITS { Err(too_large()) } else { Ok(bigint::product(a, b)) }
}

/// A power whose exponent is not negative, unless it is too long.
fn power(base: BigInt, exponent: &BigInt) -> Result<BigInt> {
    if exponent.is_zero() || (base.abs().is_one() && exponent.is_even()) {
        return Ok(BigInt::one());
    }
    if base.bits() <= 1 {
        return Ok(base);
    }
    let bits_each = base.abs().to_f64().map_or(0.0, f64::log2).min(base.bits() as f64);
    let fits = |exponent: &u32| bits_each * f64::from(*exponent) <= MAX_BITS as f64;
    Ok(bigint::power(&base, exponent.to_u32().filter(fits).ok_or_else(too_large)?.into()))
}

/// The start of a text that may be too long to quote.
pub(crate) fn excerpt(text: &str) -> String {
    const QUOTED_CHARACTERS: usize = 40;
    match text.char_indices().nth(QUOTED_CHARACTERS) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}

/// Reads one signed decimal such as `-12`, `1.0` or `1.5E+01`, never through a float.
///
/// It is `None` for a true fraction.
pub(crate) fn parse_decimal(text: &str) -> Result<Option<BigInt>> {
    let (significant, zeros) = significand_and_zeros(text)?;
    (zeros >= 0).then(|| Ok(significant * power_of_ten(zeros)?)).transpose()
}

/// The same as [`parse_decimal`], for any value. An integer has 1 below the line.
pub(crate) fn parse_decimal_fraction(text: &str) -> Result<UnreducedFraction> {
    let (above, zeros) = significand_and_zeros(text)?;
    let scale = power_of_ten(zeros.abs())?;
    Ok(if zeros < 0 {
        UnreducedFraction { above, below: scale }
    } else {
        UnreducedFraction::whole(above * scale)
    })
}

/// How many decimal places a fraction with this denominator has, if they end.
pub(crate) fn decimal_places(denominator: BigInt) -> Option<usize> {
    let (rest, twos) = without_powers(denominator, &2.into());
    let (rest, fives) = without_powers(rest, &5.into());
    rest.is_one().then(|| twos.max(fives) as usize)
}

fn power_of_ten(zeros: i128) -> Result<BigInt> {
    if zeros > MAX_DIGITS.into() {
        Err(too_large())
    } else {
        Ok(bigint::power(&10.into(), zeros as u64))
    }
}

/// A decimal as s·10ᶻ, where s ends in no zero.
fn significand_and_zeros(text: &str) -> Result<(BigInt, i128)> {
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
        return Ok((BigInt::zero(), 0));
    }
    let exponent = i128::from(exponent.parse().unwrap_or(u64::MAX)) * if shrinks { -1 } else { 1 };
    let zeros = exponent + trailing_zeros as i128 - fraction.len() as i128;
    if zeros.max(0) + significant.len() as i128 > i128::from(MAX_DIGITS) + 1 {
        return Err(too_large());
    }
    let value = plain_integer::from_decimal(significant.as_bytes()).ok_or_else(malformed)?;
    Ok((if negative { -value } else { value }, zeros))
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

struct NumberParser<'a> {
    rest: &'a str,
    depth: usize,
    takes_fractions: bool,
    /// Within `Fraction(7,100)`, a comma cannot mark thousands.
    in_arguments: bool,
    bits_left: u64,
}

impl NumberParser<'_> {
    fn whole(text: &str, takes_fractions: bool) -> Result<UnreducedFraction> {
        let rest = &text.replace('\u{2212}', "-");
        let mut parser = NumberParser {
            rest,
            depth: 0,
            takes_fractions,
            in_arguments: false,
            bits_left: MAX_BITS_IN_ALL,
        };
        let value = parser.sum()?;
        match parser.rest.trim_start().chars().next() {
            Some(stray) => Err(Error::input(format!("{stray:?} does not belong there"))),
            None => Ok(value),
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(Error::input(format!("a '{token}' is missing"))) }
    }

    /// Counts the work of making a value.
    fn charged(&mut self, value: UnreducedFraction) -> Result<UnreducedFraction> {
        let left = self.bits_left.checked_sub(value.bits());
        self.bits_left = left.ok_or_else(|| Error::limit("it has too many long numbers in it"))?;
        Ok(value)
    }

    fn sum(&mut self) -> Result<UnreducedFraction> {
        let mut value = self.product()?;
        loop {
            let term = if self.eat("+") {
                self.product()?
            } else if self.eat("-") {
                self.product()?.negated()
            } else {
                return Ok(value);
            };
            value = self.charged(value.plus(term)?)?;
        }
    }

    fn product(&mut self) -> Result<UnreducedFraction> {
        let (mut value, mut has_divided) = (self.signed()?, false);
        loop {
            let factor = if self.eat("*") {
                self.signed()?
            } else if self.takes_fractions && (self.eat("//") || self.eat("/")) {
                if std::mem::replace(&mut has_divided, true) {
                    return Err(Error::input("it looks like a date: divide once, or use brackets"));
                }
                self.signed()?.reciprocal()?
            } else {
                return Ok(value);
            };
            value = self.charged(value.times(factor)?)?;
        }
    }

    /// Every recursion passes through here, so this is where depth is bounded.
    fn signed(&mut self) -> Result<UnreducedFraction> {
        if self.depth == MAX_NESTING {
            return Err(Error::limit(format!("it is nested over {MAX_NESTING} deep")));
        }
        self.depth += 1;
        let value = if self.eat("-") {
            self.signed()?.negated()
        } else if self.eat("+") {
            self.signed()?
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(value)
    }

    fn power(&mut self) -> Result<UnreducedFraction> {
        let mut base = self.atom()?;
        if !(self.eat("^") || self.eat("**")) {
            return Ok(base);
        }
        let exponent = self.signed()?.reduced();
        if !exponent.is_integer() {
            return Err(Error::input("an exponent must be a whole number"));
        }
        if exponent.numer().is_negative() {
            if !self.takes_fractions && !base.above.abs().is_one() {
                return Err(Error::input("a negative power is a fraction"));
            }
            base = base.reciprocal()?;
        }
        let times = exponent.numer().abs();
        self.charged(UnreducedFraction {
            above: power(base.above, &times)?,
            below: power(base.below, &times)?,
        })
    }

    fn atom(&mut self) -> Result<UnreducedFraction> {
        if self.eat("(") {
            return self.closed_by(")");
        }
        if self.takes_fractions {
            if ["\\frac", "\\dfrac", "\\tfrac"].iter().any(|name| self.eat(name)) {
                let (above, below) = (self.latex_argument()?, self.latex_argument()?);
                return above.times(below.reciprocal()?);
            }
            if ["Fraction(", "Rational(", "Rational["].iter().any(|name| self.eat(name)) {
                return self.arguments();
            }
        }
        let mut literal =
            if self.eat("0x") || self.eat("0X") { self.hexadecimal()? } else { self.literal()? };
        if self.takes_fractions && self.eat("%") {
            literal.below *= 100;
        }
        self.charged(literal)
    }

    fn closed_by(&mut self, bracket: &str) -> Result<UnreducedFraction> {
        let value = self.sum()?;
        self.expect(bracket).map(|()| value)
    }

    /// `{12}`, or one digit with no braces.
    fn latex_argument(&mut self) -> Result<UnreducedFraction> {
        match (0..10).find(|digit| self.eat(&digit.to_string())) {
            Some(digit) => Ok(UnreducedFraction::whole(digit.into())),
            None => self.expect("{").and_then(|()| self.closed_by("}")),
        }
    }

    /// What follows `Fraction(`.
    fn arguments(&mut self) -> Result<UnreducedFraction> {
        let outer = std::mem::replace(&mut self.in_arguments, true);
        let mut value = self.sum()?;
        if self.eat(",") {
            value = value.times(self.sum()?.reciprocal()?)?;
        }
        self.in_arguments = outer;
        if self.eat("]") { Ok(value) } else { self.expect(")").map(|()| value) }
    }

    /// What follows `0x`.
    fn hexadecimal(&mut self) -> Result<UnreducedFraction> {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_hexdigit() || c == '_');
        let digits = self.rest[..self.rest.len() - rest.len()].replace('_', "");
        self.rest = rest;
        match BigInt::parse_bytes(digits.as_bytes(), 16) {
            Some(value) if value.bits() > MAX_BITS => Err(too_large()),
            Some(value) => Ok(UnreducedFraction::whole(value)),
            None => Err(Error::input("hexadecimal digits must follow 0x")),
        }
    }

    fn literal(&mut self) -> Result<UnreducedFraction> {
        let text = self.rest.trim_start();
        let takes_commas = !self.in_arguments;
        let in_mantissa = |c| matches!(c, '0'..='9' | '.' | '_') || (c == ',' && takes_commas);
        let mut rest = text.trim_start_matches(in_mantissa);
        if rest.len() == text.len() {
            return Err(Error::input("a number is missing"));
        }
        if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
            rest = split_sign(exponent).1.trim_start_matches(|c: char| c.is_ascii_digit());
        }
        self.rest = rest;
        let literal = &text[..text.len() - rest.len()];
        // Where a fraction may stand, `0,500` is far more likely a half than five hundred.
        let is_decimal_comma =
            self.takes_fractions && literal.starts_with('0') && literal.matches(',').count() == 1;
        if is_decimal_comma || !commas_mark_thousands(literal) {
            return Err(Error::input("commas must stand between groups of three digits"));
        }
        let could_be_item = |group: &str| group.len() == 3 && !group.starts_with('0');
        if literal.contains(',') && literal.split(',').all(could_be_item) {
            return Err(Error::input(
                "it could be one number or a list: write one number with no commas, or a range as A..B",
            ));
        }
        let plain = literal.replace(['_', ','], "");
        if self.takes_fractions {
            return parse_decimal_fraction(&plain);
        }
        let whole = parse_decimal(&plain)?.map(UnreducedFraction::whole);
        whole.ok_or_else(|| Error::input(format!("{} is not a whole number", excerpt(literal))))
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
mod tests;

//! Numbers such as 10^10^18, which can be reduced but never written out.

use crate::number::excerpt;
use crate::ring::factoring::Factoring;
use crate::{Error, ErrorKind, Result, parse_integer};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};
use std::{fmt, str::FromStr};

/// A number that is added has far fewer bits than any power that is too long to write.
const MAX_ADDED_BITS: u64 = 1_000_000;
const MAX_HEIGHT: usize = 32;

/// A number c·bᵉ + d that is too long to write out, where e may be a tower too.
///
/// Under a modulus it can stand for a length or an index: see
/// [`Walks::equivalent_length`](crate::Walks::equivalent_length) and
/// [`Recurrence::equivalent_index`](crate::formula::Recurrence::equivalent_index). A number that
/// [`parse_integer`] can read is no tower.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tower {
    text: String,
    factor: BigInt,
    base: BigInt,
    exponent: Exponent,
    added: BigInt,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Exponent {
    Plain(BigInt),
    Tower(Box<Tower>),
}

impl FromStr for Tower {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match parse_integer(text) {
            Ok(_) => Err(Error::input(format!(
                "{:?} can be written out, so it is no tower",
                excerpt(text)
            ))),
            Err(error) if error.kind() != ErrorKind::Limit => Err(error),
            Err(error) => {
                let tower =
                    Self::read(&text.replace("**", "^").replace('\u{2212}', "-"), MAX_HEIGHT);
                tower.map(|tower| Self { text: excerpt(text), ..tower }).ok_or(error)
            }
        }
    }
}

/// As it was typed.
impl fmt::Display for Tower {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// The places of these operators, outside all brackets and between two operands.
fn operators(text: &str, wanted: &[u8]) -> Vec<usize> {
    let (mut depth, mut previous, mut places) = (0, b'(', Vec::new());
    let is_hexadecimal = |before: &str| {
        before.trim_end_matches(|c: char| c.is_ascii_hexdigit()).ends_with(['x', 'X'])
    };
    for (place, byte) in text.bytes().enumerate().filter(|(_, byte)| *byte != b' ') {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        if depth == 0 && wanted.contains(&byte) {
            let follows_an_operand = previous == b')'
                || previous.is_ascii_digit()
                || is_hexadecimal(text[..place].trim_end());
            places.extend(follows_an_operand.then_some(place));
        }
        previous = byte;
    }
    places
}

fn is_too_long(text: &str) -> bool {
    parse_integer(text).is_err_and(|error| error.kind() == ErrorKind::Limit)
}

impl Tower {
    /// Reads a text that is too long for [`parse_integer`], by finding its one part that is.
    fn read(text: &str, height: usize) -> Option<Self> {
        let (text, height) = (text.trim(), height.checked_sub(1)?);
        let sides = |place: usize| (&text[..place], &text[place + 1..]);
        let short =
            |text: &str| parse_integer(text).ok().filter(|value| value.bits() <= MAX_ADDED_BITS);
        let tower = |text: &str| is_too_long(text).then(|| Self::read(text, height)).flatten();
        if let Some(&place) = operators(text, b"+-").last() {
            let (left, right) = sides(place);
            let (tower, added) = match short(&text[place..]) {
                Some(added) => (tower(left)?, added),
                None if text[place..].starts_with('+') => (tower(right)?, short(left)?),
                None => return None,
            };
            return Some(Self { added: tower.added + added, ..tower });
        }
        if let Some(&place) = operators(text, b"*").last() {
            let (left, right) = sides(place);
            let (tower, factor) = match short(right) {
                Some(factor) => (tower(left)?, factor),
                None => (tower(right)?, short(left)?),
            };
            return factor.is_positive().then(|| Self {
                factor: tower.factor * &factor,
                added: tower.added * factor,
                ..tower
            });
        }
        let (factor, base, exponent) =
            match operators(text, b"^").first().map(|&place| sides(place)) {
                Some((base, exponent)) if !base.starts_with('-') => {
                    (BigInt::one(), parse_integer(base).ok()?, exponent)
                }
                Some(_) => return None,
                None if text.starts_with('(') => return tower(text[1..].strip_suffix(')')?),
                None => {
                    let (digits, exponent) = text.split_once(['e', 'E'])?;
                    exponent.trim_start_matches('+').parse::<u64>().ok()?;
                    (short(digits)?, 10.into(), exponent)
                }
            };
        let exponent = match parse_integer(exponent) {
            Ok(plain) => Exponent::Plain(
                Some(plain).filter(|plain| plain * base.bits() > (3 * MAX_ADDED_BITS).into())?,
            ),
            Err(_) => Exponent::Tower(tower(exponent)?.into()),
        };
        (factor.is_positive() && base > BigInt::one()).then(|| Self {
            text: String::new(),
            factor,
            base,
            exponent,
            added: BigInt::ZERO,
        })
    }

    /// Its remainder. The powers of b repeat after Carmichael's λ, so an exponent is reduced by that.
    pub(super) fn modulo(&self, modulus: &BigInt, factoring: &mut Factoring<'_>) -> Result<BigInt> {
        let power = |exponent: &BigInt| self.base.modpow(exponent, modulus);
        let power = match &self.exponent {
            Exponent::Plain(exponent) => power(exponent),
            Exponent::Tower(exponent) => {
                let units = factoring
                    .primes(modulus)?
                    .into_iter()
                    .map(|(prime, times)| prime.pow(times - 1) * (prime - 1));
                let period = units.fold(BigInt::one(), |period, next: BigInt| period.lcm(&next));
                // No prime divides the modulus as often as this.
                let start = &period * modulus.bits();
                if power(&start) != power(&(&start + &period)) {
                    return Err(Error::failed_check("the powers in the tower repeat"));
                }
                power(&(start + exponent.modulo(&period, factoring)?))
            }
        };
        Ok((&self.factor * power + &self.added).mod_floor(modulus))
    }
}

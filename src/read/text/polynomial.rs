//! An entry that is a polynomial in one letter, such as `1+2*x-x^3/2`.

use super::entry::natural;
use crate::Rational;
use crate::number::cell::{SIGNS, value};
use num_traits::{One, Zero};

/// In a number, these stand for a power of ten or for an imaginary part.
const RESERVED: &str = "eEiIjJ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Polynomial {
    pub(crate) letter: char,
    /// Each power with its coefficient.
    pub(crate) terms: Vec<(u32, Rational)>,
}

impl Polynomial {
    /// It is `None` unless the text is a sum of multiples of powers of a letter.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let letter = text.chars().find(|&c| is_variable(c))?;
        let text = text.replace(' ', "").replace("**", "^").replace('\u{2212}', "-");
        let starts_term =
            |&(at, _): &(usize, &str)| at > 0 && !text[..at].ends_with(['e', 'E', '^', '*', '/']);
        let cuts = Vec::from_iter(
            [0].into_iter()
                .chain(text.match_indices(['+', '-']).filter(starts_term).map(|cut| cut.0))
                .chain([text.len()]),
        );
        let terms = cuts.windows(2).map(|cut| term(&text[cut[0]..cut[1]], letter));
        Some(Self { letter, terms: terms.collect::<Option<_>>()? })
    }
}

/// The letter of a cell such as `x` or `-x`, which could as well be a label.
pub(crate) fn lone_letter(cell: &str) -> Option<char> {
    let letter: char = cell.trim_matches('"').trim_start_matches(SIGNS).parse().ok()?;
    is_variable(letter).then_some(letter)
}

fn is_variable(letter: char) -> bool {
    letter.is_alphabetic() && !RESERVED.contains(letter)
}

fn term(text: &str, letter: char) -> Option<(u32, Rational)> {
    let Some((before, after)) = text.split_once(letter) else {
        return Some((0, value(text).ok()?));
    };
    let coefficient = match before {
        "" | "+" => Rational::one(),
        "-" => -Rational::one(),
        // `1/2x` could be half of x or the reciprocal of 2x.
        _ if before.contains('/') => value(before.strip_suffix('*')?).ok()?,
        _ => value(before.strip_suffix('*').unwrap_or(before)).ok()?,
    };
    let (power, divisor) = after.split_once('/').unwrap_or((after, "1"));
    let power =
        if power.is_empty() { 1 } else { natural(power.strip_prefix('^')?)?.try_into().ok()? };
    let divisor =
        value(divisor).ok().filter(|divisor| !divisor.is_zero() && !after.contains('*'))?;
    Some((power, coefficient / divisor))
}

//! Numbers as programs and spreadsheets print them, and telling them from labels.

use super::{excerpt, parse_decimal_fraction, parse_rational};
use crate::{Error, Rational, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

/// What a number may start with. The last is the minus sign of print.
pub(crate) const SIGNS: [char; 3] = ['-', '+', '\u{2212}'];

/// The quick way to read `7/10` or `0.7`, if its digits fit a machine word. It is in lowest terms.
pub(crate) fn short_fraction(text: &str) -> Option<(i128, u64)> {
    let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let mark = unsigned.bytes().position(|byte| !byte.is_ascii_digit())?;
    let (first, second) = (&unsigned[..mark], unsigned.get(mark + 1..)?);
    let digits = |text: &str| text.parse::<u64>().ok().filter(|_| !text.starts_with('+'));
    let (above, below) = match unsigned.as_bytes()[mark] {
        b'/' if !is_padded(second) => (digits(first)?, digits(second).filter(|&below| below > 0)?),
        b'.' => {
            let below = 10u64.checked_pow(second.len().try_into().ok()?)?;
            (digits(first)?.checked_mul(below)?.checked_add(digits(second)?)?, below)
        }
        _ => return None,
    };
    // One division spares most steps of the binary algorithm.
    let common = below.checked_rem(above).map_or(below, |rest| rest.gcd(&above));
    (!is_padded(text)).then(|| (sign * i128::from(above / common), below / common))
}

/// Whether the text is like `03/04`, `2020/01` or `01.02`. Nobody pads a fraction with zeros.
fn is_like_date(text: &str) -> bool {
    text.split('/').any(is_padded)
}

fn is_padded(number: &str) -> bool {
    matches!(number.as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// Reads `12`, and also the `12.0` and `0.000e+00` that floating-point programs write for integers.
#[inline]
pub(crate) fn small_integer(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| {
        let (whole, fraction) = text.split_once('.')?;
        matches!(fraction.trim_start_matches('0'), "" | "e+00").then(|| whole.parse().ok())?
    })
}

/// The value of a cell that holds a short integer, however it is spelt.
#[inline]
pub(crate) fn integer(text: &str) -> Option<i64> {
    small_integer(text)
        .or_else(|| value(text).ok().filter(Rational::is_integer)?.numer().try_into().ok())
}

/// The exact value of a cell.
pub(crate) fn value(text: &str) -> Result<Rational> {
    short_fraction(text).map_or_else(
        || any_value(text),
        |(above, below)| Ok(Rational::new_raw(above.into(), below.into())),
    )
}

fn any_value(text: &str) -> Result<Rational> {
    let text = unwrapped(text);
    if let Some(truth) = truth(text) {
        return Ok(BigInt::from(truth).into());
    }
    if is_named_fraction(text) {
        return parse_rational(&text.replace(['"', '\''], ""));
    }
    let refusal = |why: &str| Err(Error::input(format!("{:?} {why}", excerpt(text))));
    if let Some(number) = percentage(text) {
        return Ok(value(number)? / BigInt::from(100));
    }
    if text.trim_start_matches('-').starts_with("0x") {
        return parse_rational(text);
    }
    if !is_number(text) {
        return refusal("is not a number");
    }
    // Mathematica, Fortran and Python spell these their own ways.
    let plain = text.replace("*^", "e").replace(['d', 'D'], "e").replace(['_', 'L'], "");
    let value = if plain.contains(['/', '^', '*']) {
        parse_rational(&plain)?
    } else {
        parse_decimal_fraction(&plain)?.reduced()
    };
    let is_mixed = plain.contains('/') && !plain.contains(['(', '^', '*']) && has_dash(&plain);
    if !value.is_integer() && (is_like_date(text) || is_mixed) {
        return refusal(
            "may be a date, a range or a mixed number: write a fraction as 3/4 or 0.75",
        );
    }
    Ok(value)
}

/// The `70` of `70%`.
fn percentage(text: &str) -> Option<&str> {
    text.strip_suffix('%')
        .map(str::trim_end)
        .filter(|number| !number.ends_with('%') && is_number(number))
}

/// Whether a dash follows a digit, as in `1-1/2`.
fn has_dash(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b'-')
}

/// `\frac{7}{10}`, `Fraction(7, 10)` or `Rational[7, 10]`, perhaps with a sign.
pub(crate) fn is_named_fraction(text: &str) -> bool {
    const OPENINGS: [&str; 6] =
        ["\\frac", "\\dfrac", "\\tfrac", "Fraction(", "Rational(", "Rational["];
    let unsigned = text.trim_start_matches(['-', '+', '\u{2212}', ' ']);
    OPENINGS.iter().any(|opening| unsigned.starts_with(opening))
}

fn truth(text: &str) -> Option<bool> {
    let word = text.strip_prefix("np.").unwrap_or(text).trim_end_matches('_');
    [false, true]
        .into_iter()
        .find(|&is| word.eq_ignore_ascii_case(if is { "true" } else { "false" }))
}

/// The `1` in `np.int64(1)` or `"1"`.
fn unwrapped(text: &str) -> &str {
    let call = text.strip_suffix(')').and_then(|call| call.split_once('('));
    let inner = call.filter(|(name, _)| is_scalar_type(name)).map_or(text, |call| call.1);
    inner.trim_matches(['"', '\''])
}

/// The `array` of `np.array`.
pub(crate) fn unqualified(name: &str) -> &str {
    let is_module = |module: &str| module.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
    name.rsplit_once('.').filter(|(module, _)| is_module(module)).map_or(name, |parts| parts.1)
}

pub(crate) fn is_scalar_type(name: &str) -> bool {
    const TYPES: [&str; 9] =
        ["int", "uint", "float", "bool", "integer", "big", "bigint", "mpz", "decimal"];
    let name = unqualified(name).trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    TYPES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a field is meant as an entry and not as a label. It may still fail to be one.
pub(crate) fn is_number(text: &str) -> bool {
    let text = unwrapped(text);
    let unsigned = text.strip_prefix(SIGNS).unwrap_or(text);
    let starts_well = matches!(unsigned.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
    let ends_well = unsigned.ends_with(|c: char| c.is_ascii_digit() || ".)L".contains(c));
    let belongs = |c: char| c.is_ascii_digit() || ".,_+-\u{2212}eEdDL*^/()".contains(c);
    let rest = &unsigned[unsigned.bytes().take_while(u8::is_ascii_digit).count()..];
    (starts_well && ends_well && rest.chars().all(belongs))
        || truth(text).is_some()
        || is_named_fraction(text)
        || percentage(text).is_some()
}

/// Whether a cell is an infinity of either sign, as programs and people write it.
pub(crate) fn is_infinity(text: &str) -> bool {
    let name = unqualified(unwrapped(text.trim_start_matches(SIGNS)).trim_start_matches(SIGNS));
    ["inf", "infinity", "∞", "oo", "\\infty"].iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a number is zero, however it is spelt.
pub(crate) fn is_zero(text: &str) -> Result<bool> {
    small_integer(text).map_or_else(|| Ok(value(text)?.is_zero()), |value| Ok(value == 0))
}

/// Whether `text` is digits in which `mark` could stand between thousands, as in `12,345,678`.
pub(crate) fn marks_thousands(text: &str, mark: char) -> bool {
    let Some((lead, groups)) = text.split_once(mark) else { return false };
    let has = |digits: &str, lengths: std::ops::RangeInclusive<usize>| {
        lengths.contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    has(lead, 1..=3) && !lead.starts_with('0') && groups.split(mark).all(|group| has(group, 3..=3))
}

/// The error for a number such as `1,200`, where nothing shows which kind of comma it has.
pub(crate) fn ambiguous_comma(number: &str) -> Error {
    Error::input(format!(
        "{} could hold a decimal comma or thousands: write thousands with no mark, or decimals \
         with a further zero",
        excerpt(number)
    ))
}

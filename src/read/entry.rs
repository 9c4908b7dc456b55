//! One matrix entry or weight, in every spelling, read exactly.

use super::document::Document;
use crate::matrix::sparse::Triplets;
use crate::number::{excerpt, parse_decimal};
use crate::{Error, Result, parse_integer};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// How many more digits than it has bytes an input may come to, through spellings like `1e999999`.
const MAX_ADDED_DIGITS: u64 = 20_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Narrow(i64),
    Wide(Box<BigInt>),
}

impl Entry {
    fn of(value: BigInt) -> Self {
        value.to_i64().map_or_else(|| Self::Wide(value.into()), Self::Narrow)
    }

    pub(super) fn negated(&self) -> Self {
        match self {
            Self::Narrow(value) => Self::of(-BigInt::from(*value)),
            Self::Wide(value) => Self::of(-&**value),
        }
    }

    #[inline]
    pub(super) fn add_to(&self, triplets: &mut Triplets, row: usize, column: usize) {
        match self {
            Self::Narrow(0) => {}
            Self::Narrow(value) => triplets.push(row, column, *value),
            Self::Wide(value) => triplets.push_wide(row, column, (**value).clone()),
        }
    }
}

/// Reads the entries of one input.
pub(super) struct Entries {
    pattern: bool,
    digits_left: u64,
}

impl Entries {
    pub(super) fn of(document: Document) -> Self {
        let digits_left = MAX_ADDED_DIGITS + document.text.len() as u64;
        Self { pattern: document.conventions.pattern, digits_left }
    }

    #[inline]
    pub(super) fn read(&mut self, text: &str) -> Result<Entry> {
        match small_integer(text) {
            Some(value) if self.pattern => Ok(Entry::Narrow((value != 0).into())),
            Some(value) => Ok(Entry::Narrow(value)),
            None => self.read_any(text),
        }
    }

    fn read_any(&mut self, text: &str) -> Result<Entry> {
        if is_elision(text) {
            return Err(elision());
        }
        let value = value(text)?;
        let digits = value.as_ref().map_or(0, |value| value.bits() * 3 / 10);
        self.digits_left = self.digits_left.checked_sub(digits).ok_or_else(|| {
            Error::limit(format!("powers may add at most {MAX_ADDED_DIGITS} digits to an input"))
        })?;
        match value {
            _ if self.pattern => Ok(Entry::Narrow((value != Some(BigInt::ZERO)).into())),
            Some(value) => Ok(Entry::of(value)),
            None => Err(Error::input(format!(
                "{} is a fraction, and counts need integers: scale the entries, or read every \
                 non-zero one as 1 with `Source::pattern`",
                excerpt(text)
            ))),
        }
    }
}

/// `12`, and the `12.0` and `0.000e+00` that fill the files of floating-point programs.
#[inline]
pub(super) fn small_integer(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| {
        let (whole, fraction) = text.split_once('.')?;
        matches!(fraction.trim_start_matches('0'), "" | "e+00").then(|| whole.parse().ok())?
    })
}

/// It is `None` for a true fraction.
fn value(text: &str) -> Result<Option<BigInt>> {
    let text = unwrapped(text);
    if let Some(truth) = truth(text) {
        return Ok(Some(u8::from(truth).into()));
    }
    if !is_number(text) {
        return Err(Error::input(format!("{:?} is not a number", excerpt(text))));
    }
    // Mathematica, Fortran and Python spell these their own ways.
    let text = text.replace("*^", "e").replace(['d', 'D'], "e").replace(['_', 'L'], "");
    if let Some((above, below)) = text.split_once('/') {
        let (above, below) = (parse_integer(above)?, parse_integer(below)?);
        if below == BigInt::ZERO {
            return Err(Error::input(format!("{} divides by zero", excerpt(&text))));
        }
        return Ok((&above % &below == BigInt::ZERO).then(|| above / below));
    }
    if text.contains(['^', '*']) { parse_integer(&text).map(Some) } else { parse_decimal(&text) }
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
pub(super) fn unqualified(name: &str) -> &str {
    let is_module = |module: &str| module.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
    name.rsplit_once('.').filter(|(module, _)| is_module(module)).map_or(name, |parts| parts.1)
}

pub(super) fn is_scalar_type(name: &str) -> bool {
    const TYPES: [&str; 8] = ["int", "uint", "float", "bool", "integer", "big", "bigint", "mpz"];
    let name = unqualified(name).trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    TYPES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a field is meant as an entry and not as a label. It may still fail to be one.
pub(super) fn is_number(text: &str) -> bool {
    let text = unwrapped(text);
    let unsigned = text.strip_prefix(['-', '+', '\u{2212}']).unwrap_or(text);
    let starts_well = matches!(unsigned.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
    let ends_well = unsigned.ends_with(|c: char| c.is_ascii_digit() || ".)L".contains(c));
    let belongs = |c: char| c.is_ascii_digit() || ".,_+-\u{2212}eEdDL*^/()".contains(c);
    (starts_well && ends_well && unsigned.chars().all(belongs)) || truth(text).is_some()
}

pub(super) fn is_elision(text: &str) -> bool {
    matches!(text, "..." | ".." | "…" | "⋯" | "⋮")
}

pub(super) fn elision() -> Error {
    Error::input(
        "entries are left out at the \"...\": save the whole matrix, as with numpy.savetxt, \
         or print it after numpy.set_printoptions(threshold=sys.maxsize)",
    )
}

/// A size or a vertex's number in a header or a coordinate. One too large for any graph saturates.
pub(super) fn natural(text: &str) -> Option<usize> {
    let digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if digits {
        return Some(text.parse().unwrap_or(usize::MAX));
    }
    small_integer(text)?.try_into().ok()
}

/// The row of a vertex that is numbered from 1.
pub(super) fn vertex(text: &str, count: usize) -> Result<usize> {
    let found = natural(text).filter(|number| (1..=count).contains(number));
    found.map(|number| number - 1).ok_or_else(|| {
        let text = excerpt(text);
        Error::input(format!("{text:?} is out of range: this format numbers from 1, up to {count}"))
    })
}

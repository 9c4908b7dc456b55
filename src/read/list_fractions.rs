//! Fractions whose spellings hold the commas and brackets that a list uses for itself.

use crate::number::cell::{ambiguous_comma, marks_thousands};
use crate::{Rational, Result, parse_rational};
use std::borrow::Cow;

/// How a fraction with brackets starts, and how many pairs of brackets it has.
const NAMED: [(&str, usize); 6] = [
    ("\\frac{", 2),
    ("\\dfrac{", 2),
    ("\\tfrac{", 2),
    ("Fraction(", 1),
    ("Rational(", 1),
    ("Rational[", 1),
];

/// One number that stands by itself, so that a comma in it can only be a decimal comma.
pub(super) fn one(text: &str) -> Result<Rational> {
    parse_rational(&with_point(&with_slashes(text.trim().trim_matches('"'))?)?)
}

/// The same list with `p/q` for each named fraction, and a point for each decimal comma.
///
/// A comma is a decimal comma where semicolons separate the numbers, as in `0,7;0,3`.
pub(super) fn plainly(list: &str) -> Result<String> {
    let list = with_slashes(list)?;
    let is_one_number = |field: &str| field.matches(',').count() <= 1 && !field.contains(", ");
    let fields = || list.split_inclusive([';', '\n']);
    let has_semicolons =
        list.lines().any(|line| line.trim_end().trim_end_matches(';').contains(';'));
    if !(has_semicolons && list.contains(',') && fields().all(is_one_number)) {
        return Ok(list.into_owned());
    }
    fields().map(with_point).collect()
}

/// `1,200` can be read in two ways, and is refused.
fn with_point(field: &str) -> Result<String> {
    let number = field.trim_matches(|c: char| !c.is_ascii_digit());
    if marks_thousands(number, ',') {
        return Err(ambiguous_comma(number));
    }
    Ok(field.replace(',', "."))
}

/// The same text with `p/q` for each named fraction.
pub(super) fn with_slashes(list: &str) -> Result<Cow<'_, str>> {
    let (mut plain, mut rest) = (String::new(), list);
    while let Some(start) = rest.find(['\\', 'F', 'R']) {
        let tail = &rest[start..];
        let named = NAMED.iter().find(|(opening, _)| tail.starts_with(opening));
        let Some(end) = named.and_then(|&(_, pairs)| end_of_brackets(tail, pairs)) else {
            plain.push_str(&rest[..=start]);
            rest = &tail[1..];
            continue;
        };
        plain.extend([&rest[..start], &parse_rational(&tail[..end])?.to_string()]);
        rest = &tail[end..];
    }
    Ok(if plain.is_empty() { list.into() } else { (plain + rest).into() })
}

/// Where so many pairs of brackets have closed, if they do on this line.
fn end_of_brackets(text: &str, mut pairs: usize) -> Option<usize> {
    let mut depth = 0;
    let is_end = |byte: u8| {
        let closes = b")]}".contains(&byte);
        depth += i32::from(b"([{".contains(&byte)) - i32::from(closes);
        pairs -= usize::from(closes && depth == 0);
        pairs == 0
    };
    text.bytes().take_while(|&byte| byte != b'\n').position(is_end).map(|last| last + 1)
}

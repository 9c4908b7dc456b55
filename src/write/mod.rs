//! Answers and graphs, in every output format.

mod aligned;
mod answers;
mod chain;
mod columns;
pub(crate) mod distribution;
mod drawing;
mod exchange;
mod graph;
mod graph6;
mod heat_map;
pub(crate) mod label;
pub(crate) mod list;
mod listing;
mod sparse_table;
mod svg;
mod table;
mod walks;

use crate::question::SUMMARY_DIGITS;
use columns::ColumnsWriter;
use sparse_table::SparseTableWriter;
use std::borrow::Cow;
pub(crate) use table::{TableStyle, TableWriter, require_fractions};

/// A number as LaTeX has it, where `-p/q` is `-\frac{p}{q}`.
fn latex(number: &[u8]) -> Cow<'_, [u8]> {
    let Some((above, below)) = terms(number) else { return number.into() };
    let (sign, above) = above.split_at(above.starts_with(b"-").into());
    [sign, b"\\frac{", above, b"}{", below, b"}"].concat().into()
}

/// What is above and below the line, if the number is a fraction.
fn terms(number: &[u8]) -> Option<(&[u8], &[u8])> {
    memchr::memchr(b'/', number).map(|line| (&number[..line], &number[line + 1..]))
}

/// A number, or its [`summary`] if that is asked for.
fn summary_if(is_asked: bool, number: &[u8]) -> Cow<'_, [u8]> {
    if is_asked { summary(number) } else { number.into() }
}

/// No number of up to this many bytes is shortened by [`summary`].
const ALWAYS_IN_FULL: usize = 2 * SUMMARY_DIGITS;

/// A decimal number or, if it has over 40 digits, its first and last 20 and their count.
///
/// Each term of a fraction is shortened by itself.
pub(crate) fn summary(number: &[u8]) -> Cow<'_, [u8]> {
    if let Some((above, below)) = terms(number) {
        return [&*summary(above), b"/", &summary(below)].concat().into();
    }
    // Its first digits may have been found without the rest, and then it is a summary already.
    if number.iter().take(SUMMARY_DIGITS + 2).any(|byte| *byte == b'.') {
        return number.into();
    }
    let sign = usize::from(number.starts_with(b"-"));
    let digits = number.len() - sign;
    if digits <= ALWAYS_IN_FULL {
        return number.into();
    }
    let (first, last) =
        (&number[..sign + SUMMARY_DIGITS], &number[number.len() - SUMMARY_DIGITS..]);
    [first, b"...", last, format!(" ({digits} digits)").as_bytes()].concat().into()
}

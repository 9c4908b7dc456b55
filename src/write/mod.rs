//! Tables and graphs, in every output format.

mod aligned;
mod drawing;
mod graph;
mod graph6;
mod heat_map;
pub(crate) mod label;
pub(crate) mod list;
mod svg;
mod table;

use std::borrow::Cow;
pub(crate) use table::{TableStyle, TableWriter};

/// How many digits a summary keeps at each end.
const SUMMARY_DIGITS: usize = 20;

/// A decimal number or, if it has over 40 digits, its first and last 20 and their count.
pub(crate) fn summary(number: &[u8]) -> Cow<'_, [u8]> {
    let sign = usize::from(number.starts_with(b"-"));
    let digits = number.len() - sign;
    if digits <= 2 * SUMMARY_DIGITS {
        return number.into();
    }
    let (first, last) =
        (&number[..sign + SUMMARY_DIGITS], &number[number.len() - SUMMARY_DIGITS..]);
    [first, b"...", last, format!(" ({digits} digits)").as_bytes()].concat().into()
}

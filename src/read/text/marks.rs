//! Numbers in a spreadsheet's cells that may not mean what they say.
//!
//! `1.200` is twelve hundred in much of the world, and `12/2020` is a month. One cell cannot tell, so
//! the cells of a file are weighed together.

use super::document::Document;
use crate::number::{cell::marks_thousands, excerpt};
use crate::{Error, Result};

/// The years that a cell such as `12/2020` may stand for.
const YEARS: std::ops::RangeInclusive<u32> = 1901..=2099;

/// What the cells so far have shown. Each slice is the first cell of its kind.
#[derive(Default)]
pub(crate) struct Marks<'a> {
    /// Such as `1.200`.
    grouped: Option<&'a str>,
    /// Whether a cell such as `0.5` shows that a point is a decimal point.
    has_decimal_point: bool,
    has_decimal_comma: bool,
    month: Option<&'a str>,
}

impl<'a> Marks<'a> {
    /// Takes note of a cell that is read as a number.
    #[inline]
    pub(crate) fn note(&mut self, cell: &'a str) {
        if !cell.bytes().all(|byte| byte.is_ascii_digit()) {
            self.note_unusual(cell.trim_matches('"').trim_start_matches(['-', '+', '\u{2212}']));
        }
    }

    fn note_unusual(&mut self, text: &'a str) {
        let first = |slot: &mut Option<&'a str>| _ = slot.get_or_insert(text);
        if let Some((month, year)) = text.split_once('/') {
            let within = |part: &str, range: std::ops::RangeInclusive<u32>| {
                part.parse().is_ok_and(|number| range.contains(&number))
            };
            if within(year, YEARS) && within(month, 1..=12) && year != "2000" && year != "2048" {
                first(&mut self.month);
            }
        } else if text.contains(',') {
            self.has_decimal_comma |= !marks_thousands(text.split('.').next().unwrap_or(text), ',');
        } else if !marks_thousands(text, '.') {
            self.has_decimal_point |= text.contains('.');
        } else {
            first(&mut self.grouped);
        }
    }

    /// Refuses cells that have two readings, when `separator` lies between them.
    pub(crate) fn check(
        &self,
        document: Document,
        separator: Option<char>,
    ) -> Result<Option<String>> {
        if document.conventions.pattern {
            return Ok(None);
        }
        let about = |cell: &str, doubt: &str| {
            format!("line {}: {} {doubt}", document.line(cell), excerpt(cell))
        };
        let is_continental =
            self.has_decimal_comma || (separator == Some(';') && !self.has_decimal_point);
        if let Some(cell) = self.grouped.filter(|_| is_continental) {
            return Err(Error::input(about(
                cell,
                "could hold a decimal point or thousands: write thousands with no mark, or \
                     decimals with a further zero",
            )));
        }
        let point = self.grouped.filter(|_| separator == Some('\t') && !self.has_decimal_point);
        let point =
            point.map(|cell| about(cell, "was read with a decimal point, and not as thousands"));
        Ok(point.or(separator
            .and(self.month)
            .map(|cell| about(cell, "was read as a fraction, and not as a date"))))
    }
}

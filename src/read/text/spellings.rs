//! Numbers in a spreadsheet's cells that may not mean what they say.
//!
//! `1.200` is twelve hundred in much of the world, `12/2020` is a month, and `1.23457E+15` has lost its
//! last digits. One cell often cannot tell, so the cells of a file are weighed together.

use super::document::Document;
use crate::number::cell::{SIGNS, marks_thousands};
use crate::number::excerpt;
use crate::{Error, InputFormat, Result};
use num_integer::Integer;
use std::ops::RangeInclusive;

const MONTHS: RangeInclusive<u32> = 1..=12;
const YEARS: RangeInclusive<u32> = 1901..=2099;

/// These are denominators far more often than years.
const ROUND_YEARS: [u32; 2] = [2000, 2048];

/// From 10^11 on, spreadsheets show a number with `E+`, and round it.
const SPREADSHEET_EXPONENT: usize = 11;

/// From this exponent on, a double no longer holds every integer.
const DOUBLE_EXPONENT: usize = 16;

/// Programs round to at least so many decimals. With fewer, as in `2.5e+08`, the number is round.
const PRINTED_DECIMALS: usize = 4;

const POINT_OR_THOUSANDS: &str = "could hold a decimal point or thousands: write thousands with no \
                                  mark, or decimals with a further zero";

const FRACTION_OR_DATE: &str =
    "could be a fraction or a date: put a fraction's denominator in brackets";

pub(crate) const ROUNDED: &str = "looks rounded: save the number with all its digits, as text in a \
                                  spreadsheet, or leave out the + if it is exact";

/// What the cells so far have shown. Each slice is the first cell of its kind.
#[derive(Default)]
pub(crate) struct Spellings<'a> {
    /// Such as `1.200`.
    grouped: Option<&'a str>,
    /// Whether a cell such as `0.5` shows that a point is a decimal point.
    has_decimal_point: bool,
    has_decimal_comma: bool,
    /// Such as `11/2020`.
    month: Option<&'a str>,
    /// Such as `12/2020`, which no program would print for a fraction.
    unreduced_month: Option<&'a str>,
    /// Whether a cell such as `1/3` shows that a slash divides.
    has_fraction: bool,
    rounded: Option<&'a str>,
}

impl<'a> Spellings<'a> {
    /// Takes note of a cell that is read as a number.
    #[inline]
    pub(crate) fn note(&mut self, cell: &'a str) {
        match cell.bytes().find(|byte| !byte.is_ascii_digit()) {
            None => {}
            Some(b'/') if self.has_fraction => {}
            Some(_) => self.note_unusual(cell.trim_matches('"')),
        }
    }

    fn note_unusual(&mut self, cell: &'a str) {
        let unsigned = cell.trim_start_matches(SIGNS);
        if cell.contains('/') {
            let Some((month, year)) = month_and_year(cell) else { return self.has_fraction = true };
            self.month.get_or_insert(cell);
            if month.gcd(&year) > 1 {
                self.unreduced_month.get_or_insert(cell);
            }
        } else if looks_rounded(cell) {
            self.rounded.get_or_insert(cell);
        } else if cell.contains(',') {
            let whole = unsigned.split('.').next().unwrap_or(unsigned);
            self.has_decimal_comma |= !marks_thousands(whole, ',');
        } else if marks_thousands(unsigned, '.') {
            self.grouped.get_or_insert(cell);
        } else {
            self.has_decimal_point |= cell.contains('.');
        }
    }

    /// Refuses a cell that has two readings, in a matrix or among the weights of edges.
    pub(crate) fn check(
        &self,
        document: Document,
        separator: Option<char>,
        format: InputFormat,
    ) -> Result<Option<String>> {
        if document.conventions.pattern {
            return Ok(None);
        }
        let about =
            |cell, doubt| format!("line {}: {} {doubt}", document.line(cell), excerpt(cell));
        if let Some(cell) = self.likely_thousands(separator) {
            return Err(Error::input(about(cell, POINT_OR_THOUSANDS)));
        }
        let doubt = self.doubt(separator, format == InputFormat::Edges);
        document.unless_stated(doubt.map(|(cell, doubt)| about(cell, doubt)), format)
    }

    /// The same for a list of numbers, which has no format that could be stated.
    pub(crate) fn check_list(list: &str, cells: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut spellings = Self::default();
        cells.for_each(|cell| spellings.note(cell));
        // One line has been typed, and comes from no spreadsheet.
        let is_table = list.trim().contains('\n');
        let separator = [';', '\t'].into_iter().find(|&mark| is_table && list.contains(mark));
        let thousands =
            spellings.likely_thousands(separator).map(|cell| (cell, POINT_OR_THOUSANDS));
        match thousands.or(spellings.doubt(separator, false)) {
            Some((cell, doubt)) => Err(Error::input(format!("{} {doubt}", excerpt(cell)))),
            None => Ok(()),
        }
    }

    /// A cell like `1.200`, if the file is from where a comma marks decimals.
    fn likely_thousands(&self, separator: Option<char>) -> Option<&'a str> {
        let is_continental =
            self.has_decimal_comma || (separator == Some(';') && !self.has_decimal_point);
        self.grouped.filter(|_| is_continental)
    }

    /// A cell that the others do not explain, and what to say of it.
    ///
    /// Edges often have dates. A matrix has none, so a fraction in lowest terms is only that there.
    fn doubt(&self, separator: Option<char>, has_edges: bool) -> Option<(&'a str, &'static str)> {
        let grouped = self.grouped.filter(|_| separator == Some('\t') && !self.has_decimal_point);
        let month = if has_edges { self.month } else { separator.and(self.unreduced_month) };
        let month = month.filter(|_| !self.has_fraction);
        let doubts =
            [(self.rounded, ROUNDED), (grouped, POINT_OR_THOUSANDS), (month, FRACTION_OR_DATE)];
        doubts.into_iter().find_map(|(cell, doubt)| Some((cell?, doubt)))
    }
}

fn month_and_year(cell: &str) -> Option<(u32, u32)> {
    let (month, year) = cell.split_once('/')?;
    let (month, year) = (month.parse().ok()?, year.parse().ok()?);
    let is_date = MONTHS.contains(&month) && YEARS.contains(&year) && !ROUND_YEARS.contains(&year);
    is_date.then_some((month, year))
}

/// Whether a program has most likely rounded away digits before the point, as in `1.23457E+15`.
pub(crate) fn looks_rounded(text: &str) -> bool {
    let parts = || {
        let (before, exponent) = text.rsplit_once('+')?;
        let mantissa = before.strip_suffix(['e', 'E'])?.trim_start_matches(SIGNS);
        let (whole, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        whole.parse::<u8>().ok()?;
        Some((decimals, before.ends_with('E'), exponent.parse::<usize>().ok()?))
    };
    let Some((decimals, is_capital, exponent)) = parts() else { return false };
    let lacks_digits = decimals.len() < exponent;
    let is_from_spreadsheet = is_capital && exponent >= SPREADSHEET_EXPONENT;
    let is_printed = decimals.trim_end_matches('0').len() >= PRINTED_DECIMALS;
    (lacks_digits && is_from_spreadsheet)
        || (is_printed && (lacks_digits || exponent >= DOUBLE_EXPONENT))
}

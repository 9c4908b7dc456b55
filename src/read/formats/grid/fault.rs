//! Explaining what is wrong with rows that were meant as a matrix, but do not have the shape of one.

use super::{Grid, GridRow, SPARE_ROWS};
use crate::Error;
use crate::number::{cell, excerpt};
use crate::read::formats::links::EDGE_FIELDS;
use crate::read::formats::rows::misshapen;
use crate::read::text::document::split_line;
use crate::read::text::entry::{self, is_elision};

/// Collections of networks add one or two columns of timestamps to their lists of edges.
const TIMED_EDGE_FIELDS: usize = 5;

/// A damaged matrix has at least so many numbers for each cell that is none.
const NUMBERS_PER_WORD: usize = 3;

impl<'a> Grid<'a> {
    /// The error for a damaged matrix, or `None` if the rows may well be a list of edges.
    pub(super) fn fault(&self) -> Option<Error> {
        let (document, is_forced) = (self.document, self.is_forced());
        let is_title = |row: &&GridRow| !row.is_numeric() && row.numbers < row.words.max(1);
        let titles = self.rows.iter().take_while(is_title).count();
        let rows = &self.rows[titles.min(self.rows.len().saturating_sub(1))..];
        let is_header = |row: &GridRow| row.first.is_empty() && row.filled >= EDGE_FIELDS;
        let names_rows = |header: &GridRow<'a>| {
            let labels = self.cells(header);
            let is_named = |row: &&GridRow| labels.iter().skip(1).any(|l| l.0 == row.first.0);
            rows.iter().filter(|row| row.numbers > row.words).filter(is_named).count() > 1
        };
        let has_corner = self.rows.iter().take(titles + 1).any(is_header)
            || self.rows[..titles].last().is_some_and(names_rows);
        let width = rows.iter().map(|row| row.filled).max().unwrap_or(0);
        let numbers: usize =
            rows.iter().map(|row| row.numbers + usize::from(row.starts_with_entry)).sum();
        let words: usize = rows.iter().map(|row| row.words + usize::from(row.is_labelled())).sum();
        let wants_matrix = self.is_matrix && !document.conventions.wants_edges();
        let is_long_list = rows.len() > SPARE_ROWS && width <= TIMED_EDGE_FIELDS;
        let starts_with_share = |row: &GridRow| {
            cell::short_fraction(row.first.0)
                .is_some_and(|(above, below)| (1..below.into()).contains(&above))
        };
        // Nobody calls a vertex 0.5 or 1/3.
        let has_shares = words == 0 && rows.iter().any(starts_with_share);
        let looks_like_matrix = ((width > EDGE_FIELDS || has_shares) && !is_long_list)
            || (width == rows.len() && titles == 0)
            || (wants_matrix && words == 0 && rows.iter().any(|row| row.filled != 2));
        if !(is_forced
            || has_corner
            || (looks_like_matrix && numbers >= NUMBERS_PER_WORD * words && numbers > 0))
        {
            return None;
        }
        let hint = if is_forced || has_corner {
            ""
        } else {
            "; for edges, pass `InputFormat::Edges`, and for lists of neighbours `InputFormat::Adjlist`"
        };
        Some(self.first_fault(titles, has_corner).map_or_else(
            || Error::input("it holds no numbers"),
            |(place, fault)| document.error(place, format_args!("{fault}{hint}")),
        ))
    }

    fn first_fault(&self, titles: usize, has_corner: bool) -> Option<(&'a str, String)> {
        let corner = self.rows.iter().position(|row| row.first.is_empty()).filter(|_| has_corner);
        let start = corner.map_or(titles, |header| header + 1).min(self.rows.len().checked_sub(1)?);
        let rows = &self.rows[start..];
        let margin = usize::from(has_corner || rows.iter().all(GridRow::is_labelled));
        for row in rows.iter().filter(|row| !row.is_numeric()) {
            let mut cells = self.cells(row).into_iter().skip(margin.min(row.filled - 1));
            if let Some(word) =
                cells.find(|cell| !cell.is_empty() && !self.document.conventions.is_entry(cell.0))
            {
                let fault = format!("{:?} is not a number", excerpt(&word.text()));
                return Some((
                    word.0,
                    if is_elision(word.0) { entry::elision().to_string() } else { fault },
                ));
            }
        }
        let widest = rows.iter().map(|row| row.filled).max().unwrap_or(0);
        let lengths = rows.iter().map(|row| row.width.min(widest).saturating_sub(margin));
        if let Some((row, fault)) = misshapen(lengths, "row") {
            let is_cut = rows.len() > SPARE_ROWS + widest - titles.min(SPARE_ROWS) && row == 0;
            let too_tall = "the matrix is not square: it has far more rows than columns";
            return Some((rows[row].place, if is_cut { too_tall.into() } else { fault }));
        }
        let header = &self.rows[start.saturating_sub(1)];
        let fault = format!(
            "{:?} does not label each column once; if it is a title, pass `Source::skip_lines({})`",
            excerpt(split_line(header.place).0),
            self.document.line(header.place)
        );
        Some((header.place, fault))
    }
}

//! A sparse matrix as MATLAB, Octave and SciPy display it: `(row,column) value` on each line.

use super::reading::Reading;
use crate::graph::{labels::Labels, require_vertices};
use crate::number::cell::is_number;
use crate::number::excerpt;
use crate::read::text::arcs::Arcs;
use crate::read::text::document::Document;
use crate::read::text::entry::{Entries, natural};
use crate::{Graph, Result};

struct DisplayLine<'a> {
    row: usize,
    column: usize,
    value: &'a str,
    /// SciPy numbers from 0, and alone has a space after the comma and a tab before the value.
    is_scipy: bool,
}

impl<'a> DisplayLine<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let (place, rest) = line.strip_prefix('(')?.split_once(')')?;
        let (row, column) = place.split_once(',')?;
        let is_spaced = column.starts_with(' ');
        // networkx writes the same with one space, for an edge from a pair to a number.
        let is_edge = is_spaced && rest.strip_prefix(' ').is_some_and(is_number);
        let value = rest.trim_start().trim_start_matches("->").trim_start();
        let (row, column) = (natural(row.trim())?, natural(column.trim())?);
        let is_scipy = is_spaced && !rest.contains("->");
        (is_number(value) && !is_edge).then_some(Self { row, column, value, is_scipy })
    }
}

pub(crate) fn starts(document: Document) -> bool {
    const SAMPLE_LINES: usize = 8;
    let mut lines = document.body.lines().map(str::trim);
    lines.next().and_then(DisplayLine::of).is_some()
        && lines
            .filter(|line| !line.is_empty())
            .take(SAMPLE_LINES)
            .all(|line| DisplayLine::of(line).is_some())
}

/// Whether a line is what these programs print above the entries.
pub(crate) fn is_heading(line: &str) -> bool {
    line.to_ascii_lowercase().contains("sparse")
}

/// The rows and columns in `shape (3, 3)`, `rows = 3, cols = 3` or `3×3 sparse double matrix`.
fn stated_shape(line: &str) -> Option<(usize, usize)> {
    let sizes = ["shape (", "rows = "].iter().find_map(|mark| Some(line.split_once(mark)?.1));
    let sizes = sizes
        .or(is_heading(line).then_some(line).filter(|line| line.starts_with(char::is_numeric)))?;
    let mut numbers = sizes.split(|c: char| !c.is_ascii_digit()).filter_map(natural);
    numbers.next().zip(numbers.next())
}

pub(crate) fn read(document: Document) -> Result<Reading> {
    document.admit_entries()?;
    let is_above = |line: &&str| DisplayLine::of(line).is_none();
    let shape = document.content_lines().take_while(is_above).find_map(stated_shape);
    let lines = document.content_lines().skip_while(is_above).map(|text| {
        let fault = format!(
            "{:?} is not an entry: if some are left out, save the matrix with mmwrite",
            excerpt(text)
        );
        DisplayLine::of(text).ok_or_else(|| document.error(text, fault))
    });
    let lines = lines.collect::<Result<Vec<_>>>()?;
    let first =
        usize::from(!lines.iter().any(|line| line.is_scipy || line.row.min(line.column) == 0));
    let last = lines.iter().map(|line| line.row.max(line.column)).max().unwrap_or(0);
    let needed = last.saturating_add(1) - first;
    let size = match shape {
        None => needed,
        Some((height, width)) if height == width && height >= needed => height,
        Some((height, width)) => {
            let message =
                format!("a {height}x{width} matrix is not square, or too small for its entries");
            return Err(document.error(document.body, message));
        }
    };
    require_vertices(size)?;
    document.admit(size, 0.0)?;
    let (mut entries, mut triplets) = (Entries::of(document), Arcs::new(document.conventions));
    for DisplayLine { row, column, value, .. } in lines {
        let entry = entries.read(value).map_err(|error| document.locate(value, error))?;
        triplets.push(row - first, column - first, &entry);
    }
    let graph = Graph::labelled(triplets.listed(size)?, Labels::From(first as u64));
    let extent = if shape.is_some() { "" } else { ", as large as its last row or column" };
    Ok(Reading::new(graph, format!("the entries of a sparse matrix{extent}")))
}

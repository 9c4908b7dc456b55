//! Matrices given row by row, as matwalk's own JSON gives them, and the checks that every
//! such format shares.

use super::document::{Document, counted};
use super::entry::Entries;
use super::reading::Reading;
use crate::machine::heartbeat::pulse_over;
use crate::matrix::rational::{RationalMatrix, RationalTriplets};
use crate::number::excerpt;
use crate::{Error, Graph, Result};
use rustc_hash::FxHashMap;
use serde_json::Value;

/// The square matrix with these rows, or columns, whose entries are slices of the document.
pub(super) fn square(
    document: Document,
    rows: &[Vec<&str>],
    by_columns: bool,
) -> Result<RationalMatrix> {
    let (mut entries, mut triplets) = (Entries::of(document), RationalTriplets::default());
    for (i, row) in rows.iter().enumerate() {
        for (j, text) in row.iter().enumerate() {
            pulse_over(text);
            let (row, column) = if by_columns { (j, i) } else { (i, j) };
            let at_place = |error| document.locate(text, at_entry(error, row, column));
            entries.read(text).map_err(at_place)?.add_to(&mut triplets, row, column);
        }
    }
    let start = |row: usize| rows.get(row).and_then(|row| row.first().copied());
    match misshapen(rows.iter().map(Vec::len), if by_columns { "column" } else { "row" }) {
        Some((row, fault)) => Err(document.error(start(row).unwrap_or(document.body), fault)),
        None => triplets.build(rows.len(), rows.len()),
    }
}

pub(super) fn at_entry(error: Error, row: usize, column: usize) -> Error {
    error.at(format_args!("row {}, column {}", row + 1, column + 1))
}

/// The first row that keeps rows of these lengths from being square, and why.
pub(super) fn misshapen(
    lengths: impl ExactSizeIterator<Item = usize> + Clone,
    row: &str,
) -> Option<(usize, String)> {
    let height = lengths.len();
    let square_row = lengths.clone().find(|&length| length == height);
    let width = square_row.or_else(|| lengths.clone().next()).unwrap_or(0);
    if let Some((at, length)) = lengths.enumerate().find(|&(_, length)| length != width) {
        let (number, entries) = (at + 1, counted(length, "entry"));
        let fault = format!("the matrix is ragged: {row} {number} has {entries}, not {width}");
        return Some((at, fault));
    }
    let (rows, entries) = (counted(height, row), counted(width, "entry"));
    match width {
        0 => Some((0, "the matrix is empty".into())),
        _ => {
            (width != height).then(|| (0, format!("the matrix is not square: {rows} of {entries}")))
        }
    }
}

/// For each row's label, the column that has the same.
pub(super) fn match_labels(rows: &[String], columns: &[String]) -> Result<Vec<usize>> {
    let twice = |label: &str| Error::input(format!("the label {:?} occurs twice", excerpt(label)));
    let mut free = FxHashMap::default();
    for (column, label) in columns.iter().enumerate() {
        if free.insert(label, Some(column)).is_some() {
            return Err(twice(label));
        }
    }
    let column_of = |label: &String| match free.get_mut(label) {
        Some(column) => column.take().ok_or_else(|| twice(label)),
        None => Err(Error::input(format!(
            "the row {:?} has no column: rows and columns must have the same labels",
            excerpt(label)
        ))),
    };
    rows.iter().map(column_of).collect()
}

/// `{"rows": [labels], "columns": [labels], "counts": [["1"]]}`.
pub(super) fn read_json(document: Document) -> Result<Reading> {
    document.admit_entries()?;
    let table: Value = serde_json::from_str(document.body).map_err(|error| {
        let line = document.line(document.body) + error.line().saturating_sub(1);
        let cause = error.to_string();
        Error::input(format!("line {line}: {}", cause.split(" at line").next().unwrap_or("")))
    })?;
    // A float has lost its digits by now.
    let text = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        _ => None,
    };
    let list = |value: &Value| value.as_array()?.iter().map(text).collect::<Option<Vec<_>>>();
    let parts = || {
        let counts: Option<Vec<_>> = table["counts"].as_array()?.iter().map(list).collect();
        let (rows, columns, counts) = (list(&table["rows"])?, list(&table["columns"])?, counts?);
        let fits =
            counts.len() == rows.len() && counts.iter().all(|row| row.len() == columns.len());
        fits.then_some((rows, columns, counts))
    };
    let Some((rows, columns, counts)) = parts() else {
        let message = "a JSON object must be a table, with \"rows\", \"columns\" and as many \
                       \"counts\", as strings or short integers";
        return Err(document.error(document.body, message));
    };
    if let Some((_, fault)) = misshapen(counts.iter().map(Vec::len), "row") {
        return Err(document.error(document.body, fault));
    }
    let (mut entries, mut triplets) = (Entries::of(document), RationalTriplets::default());
    for (i, (row, counts)) in match_labels(&rows, &columns)?.into_iter().zip(&counts).enumerate() {
        for (column, count) in counts.iter().enumerate() {
            let entry = entries.read(count).map_err(|error| at_entry(error, i, column))?;
            entry.add_to(&mut triplets, row, column);
        }
    }
    let matrix = triplets.build(rows.len(), rows.len())?;
    Ok(Reading::new(Graph::with_labels(matrix, columns), "a JSON table"))
}

//! Matrices given row by row, as matwalk's own JSON gives them, and the checks that every
//! such format shares.

use super::reading::Reading;
use crate::machine::heartbeat::pulse_over;
use crate::number::excerpt;
use crate::read::text::arcs::Arcs;
use crate::read::text::document::{Conventions, Document, counted};
use crate::read::text::entry::{Entries, natural};
use crate::read::text::spellings::Spellings;
use crate::{Error, Graph, InputFormat, Result};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

/// The square matrix with these rows, or columns, whose entries are slices of the document.
pub(crate) fn square(
    document: Document,
    rows: &[Vec<&str>],
    by_columns: bool,
    description: &'static str,
) -> Result<Reading> {
    let mut spellings = Spellings::default();
    let (mut entries, mut triplets) = (Entries::of(document), Arcs::new(document.conventions));
    for (i, row) in rows.iter().enumerate() {
        for (j, text) in row.iter().enumerate() {
            pulse_over(text);
            // The commas of `Fraction(1,2)` are no decimal commas.
            if !text.contains(',') {
                spellings.note(text);
            }
            let (row, column) = if by_columns { (j, i) } else { (i, j) };
            let at_place = |error| document.locate(text, at_entry(error, row, column));
            triplets.push(row, column, &entries.read(text).map_err(at_place)?);
        }
    }
    let start = |row: usize| rows.get(row).and_then(|row| row.first().copied());
    if let Some((row, fault)) =
        misshapen(rows.iter().map(Vec::len), if by_columns { "column" } else { "row" })
    {
        return Err(document.error(start(row).unwrap_or(document.body), fault));
    }
    let doubt = spellings.check(document, None, InputFormat::Matrix)?;
    Ok(Reading::new(Graph::from_sparse(triplets.full(rows.len())?), description).warning(doubt))
}

pub(crate) fn at_entry(error: Error, row: usize, column: usize) -> Error {
    error.at(format_args!("row {}, column {}", row + 1, column + 1))
}

/// The first row that keeps rows of these lengths from being square, and why.
pub(crate) fn misshapen(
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

/// Whether a 2x2 or 3x3 square is a matrix, and not edges. `ends` are its first two columns, and
/// `edges` is the setting for the other reading. It is an error if both readings are likely.
pub(crate) fn is_small_matrix<'a>(
    conventions: &Conventions,
    ends: impl Iterator<Item = &'a str>,
    edges: &str,
) -> Result<bool> {
    // Edges name more vertices than 0 and 1, and none that is negative or a fraction.
    let greatest = ends.map(natural).try_fold(0, |greatest, end| Some(end?.max(greatest)));
    if conventions.wants_edges() {
        return Ok(greatest.is_none());
    }
    if conventions.expects_matrix || greatest.is_none_or(|greatest| greatest <= 1) {
        return Ok(true);
    }
    Err(Error::input(format!(
        "it could be a small matrix or a list of edges: pass `InputFormat::Matrix` or {edges}"
    )))
}

/// The labels as a set, in order. It is an error if one occurs twice.
pub(crate) fn distinct(labels: &[String]) -> Result<IndexSet<&String>> {
    let mut set = IndexSet::new();
    match labels.iter().find(|label| !set.insert(*label)) {
        Some(label) => Err(Error::input(format!("the label {:?} occurs twice", excerpt(label)))),
        None => Ok(set),
    }
}

/// The vertices of a table with labels, and the vertex of each row. The columns come first.
///
/// They are the union of both lists. Lists with no label in common go by position.
pub(crate) fn align(rows: &[String], columns: &[String]) -> Result<(Vec<String>, Vec<usize>)> {
    let (row_set, mut vertices) = (distinct(rows)?, distinct(columns)?);
    let is_by_position = row_set.is_disjoint(&vertices);
    let folded = |label: &str| {
        label.to_lowercase().nfc().filter(|c| c.is_alphanumeric()).collect::<String>()
    };
    let spare_columns: FxHashMap<_, _> = (0..)
        .zip(columns)
        .filter(|column| !row_set.contains(column.1))
        .map(|(at, label)| (folded(label), at))
        .collect();
    for (row, label) in rows.iter().enumerate().filter(|row| !vertices.contains(row.1)) {
        let twin =
            spare_columns.get(&folded(label)).filter(|_| label.contains(char::is_alphabetic));
        if let Some(&column) = twin.filter(|&&column| !is_by_position || column != row) {
            let (row, column) = (excerpt(label), excerpt(&columns[column]));
            return Err(Error::input(format!(
                "the row {row:?} and the column {column:?} could be one vertex or two: spell them alike, or rename one"
            )));
        }
    }
    if !is_by_position {
        let order = rows.iter().map(|label| vertices.insert_full(label).0).collect();
        return Ok((vertices.into_iter().cloned().collect(), order));
    }
    if rows.len() != columns.len() || rows.is_empty() {
        return Err(Error::input("the table is not square, and no row has the label of a column"));
    }
    // R and pandas number the side that was given no labels.
    let named = if is_numbering(rows) && !is_numbering(columns) { columns } else { rows };
    let is_numbered = is_numbering(named);
    let label = |label: &String| {
        if is_numbered { label.trim_matches(['[', ',', ']']).into() } else { label.clone() }
    };
    Ok((named.iter().map(label).collect(), (0..rows.len()).collect()))
}

/// Whether labels only count the rows or columns: `0 1 2`, `V1 V2 V3` or `[,1] [,2] [,3]`.
pub(crate) fn is_numbering(labels: &[String]) -> bool {
    let number = |label: &String| natural(label.trim_matches(['V', 'X', '[', ',', ']']));
    let counts_from =
        |first: usize| (first..).zip(labels).all(|(at, label)| number(label) == Some(at));
    counts_from(0) || counts_from(1)
}

/// `{"rows": [labels], "columns": [labels], "counts": [["1"]]}`.
pub(crate) fn read_json(document: Document) -> Result<Reading> {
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
    let (labels, order) = align(&rows, &columns)?;
    let (mut entries, mut triplets) = (Entries::of(document), Arcs::new(document.conventions));
    for (i, (row, counts)) in order.into_iter().zip(&counts).enumerate() {
        for (column, count) in counts.iter().enumerate() {
            let entry = entries.read(count).map_err(|error| at_entry(error, i, column))?;
            triplets.push(row, column, &entry);
        }
    }
    let matrix = triplets.full(labels.len())?;
    Ok(Reading::new(Graph::with_labels(matrix, labels), "a JSON table"))
}

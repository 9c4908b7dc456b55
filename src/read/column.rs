//! A column of numbers in a table with a header, as spreadsheets, pandas and matwalk itself save the
//! terms of a sequence or the weights of vertices.

use super::formats::edge_list::{LONGEST_TITLE, is_among};
use super::text::document::{Conventions, Document, unfenced};
use super::text::fields::{Records, TextField};
use super::text::spellings::Spellings;
use crate::{InputFormat, Result};
use std::borrow::Cow;

const KEY_NAMES: &str = "n k index label vertex node state name";
const NUMBER_NAMES: &str = "count a(n) term value weight probability";

/// One number, and the index or the label beside it.
pub(super) struct Row<'a> {
    pub(super) line: usize,
    pub(super) key: TextField<'a>,
    /// It has a point for a decimal comma, and no marks between thousands.
    pub(super) number: Cow<'a, str>,
}

/// Visits each row, and says whether the text is such a table. A line that `is_data` is no header.
pub(super) fn read(
    text: &str,
    mut is_data: impl FnMut(&[TextField]) -> bool,
    mut visit: impl FnMut(Row) -> Result<()>,
) -> Result<bool> {
    let (conventions, body) = (&Conventions::default(), unfenced(text));
    let document =
        Document { text, first_line: 1, body, format: Some(InputFormat::Csv), conventions };
    let Some((names, mut records)) = header(document).filter(|(names, _)| !is_data(names)) else {
        return Ok(false);
    };
    let find = |known| names.iter().position(|name| is_among(known, name));
    let key =
        find(KEY_NAMES).unwrap_or(usize::from(names.len() == 2 && find(NUMBER_NAMES) == Some(0)));
    let number = if names.len() == 2 { Some(1 - key) } else { find(NUMBER_NAMES) };
    let Some(number) = number.filter(|&number| number != key) else {
        return Err(document
            .error(names[0].0, "several columns could hold the numbers: call one of them count"));
    };
    let (mut fields, mut cells, mut rest) = (Vec::new(), Vec::new(), document);
    while let Some(place) = records.next_filled(&mut fields)? {
        rest = rest.cut_at(place);
        let filled = |column: usize| fields.get(column).copied().filter(|cell| !cell.is_empty());
        let (Some(key), Some(cell), true) =
            (filled(key), filled(number), fields.len() <= names.len())
        else {
            let fault =
                "this row lacks its index or label, or its number, or is wider than the header";
            return Err(rest.error(place, fault));
        };
        cells.push(cell.0);
        let row = records.number(cell).map(|number| Row { line: rest.first_line, key, number });
        row.and_then(&mut visit).map_err(|error| rest.locate(place, error))?;
    }
    Spellings::check_list(text, cells.into_iter())?;
    Ok(true)
}

/// The names of two or more columns, perhaps under a title, and the records below them.
fn header(document: Document<'_>) -> Option<(Vec<TextField<'_>>, Records<'_>)> {
    let is_worded = |text: &str| !text.contains(|c: char| c.is_ascii_digit() || c == '=');
    // A list may be very long, and is not split for nothing.
    document.content_lines().take(LONGEST_TITLE).find(|line| is_worded(line))?;
    let (mut records, mut names) = (Records::of(document), Vec::new());
    records.separator?;
    for _ in 0..=LONGEST_TITLE {
        records.next_filled(&mut names).ok()??;
        if names.iter().any(|name| name.is_number()) {
            break;
        }
        if names.len() > 1 {
            // A title may hold a comma too, but then the line below has no columns.
            let mut row = Vec::new();
            let has_columns = records.clone().next(&mut row).is_err() || row.len() > 1;
            let is_header = has_columns && names.iter().all(|name| is_worded(name.0));
            return is_header.then_some((names, records));
        }
    }
    None
}

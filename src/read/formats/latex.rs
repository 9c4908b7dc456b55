//! A matrix in LaTeX. Whatever would change it, such as a factor or a transpose, is refused.

use super::reading::Reading;
use super::rows::square;
use crate::Result;
use crate::number::excerpt;
use crate::read::text::document::{Document, split_line};

/// Commands and marks that only frame or space a formula.
const FRAMING: [&str; 27] = [
    "\\left",
    "\\right",
    "\\displaystyle",
    "\\Bigl",
    "\\Bigr",
    "\\bigl",
    "\\bigr",
    "\\qquad",
    "\\quad",
    "\\nonumber",
    "\\notag",
    "\\,",
    "\\;",
    "\\!",
    "\\{",
    "\\}",
    "\\|",
    "(",
    ")",
    "[",
    "]",
    "|",
    ".",
    ",",
    ";",
    "&",
    "~",
];

/// Where mathematics starts or ends. Beyond these stands prose.
const BOUNDS: [&str; 9] =
    ["$", "\\[", "\\]", "\\(", "\\)", "\\begin{", "\\end{", "\\label{", "\\tag{"];

/// A matrix environment.
struct Opening<'a> {
    before: &'a str,
    name: &'a str,
    /// The text after `\begin{name}`.
    rest: &'a str,
}

fn opening(text: &str) -> Option<Opening<'_>> {
    text.match_indices("\\begin{").find_map(|(at, mark)| {
        let (name, rest) = text[at + mark.len()..].split_once('}')?;
        let is_matrix = name == "array" || name.trim_end_matches('*').ends_with("matrix");
        is_matrix.then_some(Opening { before: &text[..at], name, rest })
    })
}

pub(crate) fn starts(line: &str) -> bool {
    opening(line).is_some_and(|opening| !opening.before.contains('"'))
}

/// Whether the text before a matrix leaves it as it is. `A =` does, and `2` does not.
pub(crate) fn leaves_unchanged(before: &str) -> bool {
    let marks =
        BOUNDS.into_iter().chain(["="]).filter_map(|mark| Some((before.rfind(mark)?, mark)));
    let last = marks.max().map_or(before, |(at, mark)| {
        let rest = &before[at + mark.len()..];
        if mark.ends_with('{') { rest.split_once('}').map_or(rest, |group| group.1) } else { rest }
    });
    is_framing(last)
}

fn is_framing(mut text: &str) -> bool {
    while let Some(rest) = FRAMING.iter().find_map(|mark| text.trim_start().strip_prefix(mark)) {
        text = rest;
    }
    text.trim().is_empty()
}

pub(crate) fn read(document: Document) -> Result<Reading> {
    document.admit_entries()?;
    let missing =
        |what: &str| document.error(document.end(), format_args!("\\{what}{{...}} is missing"));
    let Opening { before, name, rest } = opening(document.body).ok_or_else(|| missing("begin"))?;
    let (inside, after) =
        rest.split_once(&format!("\\end{{{name}}}")).ok_or_else(|| missing("end"))?;
    let next =
        BOUNDS.iter().filter_map(|mark| after.find(mark)).min().map_or(after, |at| &after[..at]);
    let next = next.split("\n\n").next().unwrap_or(next);
    let next = next.split('%').next().unwrap_or(next);
    if let Some(second) = opening(after) {
        let message = "a second matrix follows: keep only one, or work out what they come to";
        return Err(document.error(second.rest, message));
    }
    if let Some(change) =
        [(before, leaves_unchanged(before)), (next, is_framing(next))].iter().find(|part| !part.1)
    {
        let text = excerpt(split_line(change.0.trim()).0);
        let message = format!(
            "{text:?} beside the matrix is not applied: write out the entries that are meant"
        );
        return Err(document.error(change.0, message));
    }
    // An array may give its position and must give its columns, and `pmatrix*` may give those.
    let inside =
        if name.ends_with('*') || name == "array" { without_option(inside) } else { inside };
    let inside = if name == "array" { without_group(inside) } else { inside };
    let rows = inside.split("\\\\").map(|row| bare(without_option(row.trim_start_matches('*'))));
    let rows: Vec<Vec<_>> =
        rows.filter(|row| !row.is_empty()).map(|row| row.split('&').map(entry).collect()).collect();
    square(document, &rows, false, "a LaTeX matrix")
}

/// What follows `[2pt]`.
fn without_option(text: &str) -> &str {
    text.trim_start()
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(']'))
        .map_or(text, |option| option.1)
}

/// What follows `{r@{}r}`.
fn without_group(text: &str) -> &str {
    let mut depth = 0usize;
    let end = text.trim_start().find(|c| {
        depth = (depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        depth == 0
    });
    end.filter(|&end| end > 0).map_or(text, |end| &text.trim_start()[end + 1..])
}

/// A row without the rules and comments above it.
fn bare(mut row: &str) -> &str {
    loop {
        row = row.trim();
        row = match row.strip_prefix("\\hline") {
            Some(rest) => rest,
            None if row.starts_with('%') => split_line(row).1,
            None => return row,
        };
    }
}

fn entry(cell: &str) -> &str {
    let cell = cell.trim();
    let cell = cell.strip_prefix("\\phantom{-}").unwrap_or(cell);
    let braced = cell.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    braced.filter(|inner| !inner.contains('{')).unwrap_or(cell).trim()
}

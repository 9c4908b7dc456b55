//! Edges as pairs in brackets: `[(0, 1), (0, 5)]`, or a `(1, 2)` on each line.
//!
//! The same format also covers `1-2` and `a -> b`, which `arrows` reads.

use super::arrows;
use super::links::{EDGE_FIELDS, Links, Repeats};
use super::names::VertexNames;
use super::reading::Reading;
use super::rows::is_small_matrix;
use crate::number::cell::is_number;
use crate::read::text::document::Document;
use crate::read::text::value::{Value, skip_blanks};
use crate::{InputFormat, Result};

/// How much of a text is looked at to tell its format.
pub(crate) const SAMPLE_BYTES: usize = 1 << 12;

/// Whether the text starts as a list of tuples in brackets does. A small matrix may too.
pub(crate) fn starts_list(text: &str) -> bool {
    let (name, rest) =
        text.split_at(text.len() - text.trim_start_matches(char::is_alphabetic).len());
    let text = rest.strip_prefix('(').filter(|_| name.ends_with("View")).unwrap_or(text);
    text.strip_prefix(['[', '{']).is_some_and(|inside| skip_blanks(inside).starts_with('('))
}

/// Whether each of the first lines is one tuple, or the first is a run of them. Two tuples on a
/// line are an edge between the points of a grid, as networkx writes it.
pub(crate) fn are_tuple_lines(document: Document) -> bool {
    let document = document.first_lines(SAMPLE_BYTES);
    let tuples_in = |mut line| {
        std::iter::from_fn(move || {
            let (value, rest) = Value::split(document, line).ok()?;
            line = rest.trim_start_matches([',', ';', ' ', '\t']);
            Some(value.text.starts_with('(') && tuple(value).is_ok())
        })
    };
    let is_lone = |line| tuples_in(line).take(2).eq([true]);
    let is_run = |line| tuples_in(line).take(3).eq([true; 3]);
    // One tuple of tuples is a matrix.
    let is_nested = |line: &str| {
        line.get(1..).is_some_and(|inside| inside.trim_start().starts_with(['(', '[']))
    };
    let has_more = document.content_lines().nth(1).is_some();
    let is_lone = |line| is_lone(line) && (has_more || !is_nested(line));
    let mut lines = document.content_lines();
    lines
        .next()
        .is_some_and(|first| is_run(first) || (is_lone(first) && lines.take(2).all(is_lone)))
}

/// Whether tuples that nobody has called pairs are the rows of a matrix.
pub(crate) fn is_matrix(document: Document) -> Result<bool> {
    let conventions = document.conventions;
    let may_be = starts_list(document.body)
        || (conventions.expects_matrix && document.body.starts_with('('));
    let Some(tuples) =
        (may_be && conventions.format.is_none()).then(|| tuples(document).ok()).flatten()
    else {
        return Ok(false);
    };
    let rows = tuples.take(EDGE_FIELDS + 1).map(|row| {
        row.ok()?
            .elements()
            .map(|entry| Some(entry.ok()?.text).filter(|text| is_number(text)))
            .collect()
    });
    let rows: Vec<Option<Vec<_>>> = rows.collect();
    let Some(Some(first)) = rows.first() else { return Ok(false) };
    if !(2..=EDGE_FIELDS).contains(&first.len()) {
        return Ok(true);
    }
    let ends = rows.iter().flatten().flat_map(|row| row.iter().take(2).copied());
    Ok(first.len() == rows.len() && is_small_matrix(conventions, ends, "`InputFormat::Pairs`")?)
}

pub(crate) fn read(document: Document) -> Result<Reading> {
    let (mut names, mut links) = (VertexNames::new(document.body.len()), Links::new(document));
    let conventions = document.conventions;
    let first = document.content_lines().next().unwrap_or("");
    let are_tuples = first.starts_with('(')
        || starts_list(document.body)
        || (first.starts_with(['[', '{']) && !arrows::are_marked(document));
    if are_tuples {
        for edge in tuples(document)? {
            let edge = edge?;
            let ([from, to], weight) = tuple(edge)?;
            let ends = (names.vertex(from.label()), names.vertex(to.label()));
            links.add(ends, conventions.directed.unwrap_or(false), weight, edge.text)?;
        }
    } else {
        arrows::read_edges(document, &mut names, &mut links)?;
    }
    let doubt = "it is not a square matrix, so it was read as a list of edges; \
                 pass `InputFormat::Pairs` if that is what you meant";
    let is_doubtful = are_tuples && conventions.expects_matrix && conventions.format.is_none();
    let reading =
        names.finish(links, Repeats::Unstated, Some(InputFormat::Pairs), "a list of pairs")?;
    Ok(reading.warning(is_doubtful.then(|| doubt.into())))
}

/// The tuples of one list, or those that follow each other with no brackets around them.
fn tuples<'a>(document: Document<'a>) -> Result<Box<dyn Iterator<Item = Result<Value<'a>>> + 'a>> {
    let mut rest = skip_blanks(document.body);
    let (first, after) = Value::split(document, rest)?;
    let is_edge = first.is_container()
        && first.elements().next().is_some_and(|end| end.is_ok_and(|end| !end.is_container()));
    if !is_edge && after.trim_start_matches(';').trim().is_empty() {
        return Ok(Box::new(Value::whole(document)?.elements()));
    }
    Ok(Box::new(std::iter::from_fn(move || {
        let next = (!rest.is_empty()).then(|| Value::split(document, rest))?;
        rest = next.as_ref().map_or("", |next| skip_blanks(next.1.trim_start_matches([',', ';'])));
        Some(next.map(|next| next.0))
    })))
}

/// The ends and the weight in `(u, v)`, `(u, v, weight)` or `(u, v, {attributes})`.
pub(crate) fn tuple(edge: Value<'_>) -> Result<([Value<'_>; 2], Option<&str>)> {
    let mut parts = edge.elements();
    let [from, to, data, extra] = std::array::from_fn(|_| parts.next().transpose());
    match (from?, to?, data?, extra?) {
        (Some(from), Some(to), data, None) => {
            Ok(([from, to], data.map_or(Ok(None), Value::weight)?))
        }
        _ => Err(edge.error("is not an edge, which is two vertices and perhaps a weight")),
    }
}

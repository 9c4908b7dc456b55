//! Edges as people type them: `[(0, 1), (0, 5)]`, a `(1, 2)` on each line, `1-2` and `a -> b`.

use super::document::Document;
use super::entry::is_number;
use super::fields::TextField;
use super::links::{Links, Repeats};
use super::names::VertexNames;
use super::reading::Reading;
use super::value::{Value, skip_blanks};
use crate::Result;
use crate::number::excerpt;

/// Each mark between two vertices, and its direction. One that holds another comes before it.
const MARKS: [(&str, Direction); 12] = [
    ("<->", Direction::Both),
    ("<-->", Direction::Both),
    ("↔", Direction::Both),
    ("\\[UndirectedEdge]", Direction::Both),
    ("\\[DirectedEdge]", Direction::Forward),
    ("-->", Direction::Forward),
    ("->", Direction::Forward),
    ("→", Direction::Forward),
    ("<--", Direction::Backward),
    ("<-", Direction::Backward),
    ("--", Direction::Unstated),
    (" - ", Direction::Unstated),
];

/// A bare dash is in many labels, so it is a mark only where it stands once between two words.
const DASHES: [char; 3] = ['-', '–', '—'];

/// An edge is two vertices and perhaps a weight.
const EDGE_PARTS: usize = 3;

/// How much of a text is looked at to tell its format.
const SAMPLE_BYTES: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Forward,
    Backward,
    Both,
    Unstated,
}

/// Whether the text starts as a list of tuples in brackets does. A small matrix may too.
pub(super) fn starts_list(text: &str) -> bool {
    let text = text
        .split_once("View(")
        .filter(|call| call.0.chars().all(char::is_alphabetic))
        .map_or(text, |call| call.1);
    text.strip_prefix(['[', '{']).is_some_and(|inside| skip_blanks(inside).starts_with('('))
}

/// Whether each of the first lines is one tuple, or the first is a run of them. Two tuples on a
/// line are an edge between the points of a grid, as networkx writes it.
pub(super) fn are_tuple_lines(document: Document) -> bool {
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

/// Whether the first lines are edges with marks, apart from a few lone vertices.
pub(super) fn are_marked(document: Document) -> bool {
    let (mut marked, mut lone) = (0, 0);
    for line in document.first_lines(SAMPLE_BYTES).content_lines() {
        let edges = items(line).filter(|item| split_at_mark(item).is_some()).count();
        let has_arrow =
            MARKS.iter().any(|mark| mark.1 != Direction::Unstated && line.contains(mark.0));
        // `a-b,c-d` is a line of CSV, and so is one whose tabs stand round no mark.
        let is_mark = |field: &str| MARKS.iter().any(|mark| mark.0.trim() == field.trim());
        let is_tabbed = line.contains('\t') && !line.split('\t').any(is_mark);
        let is_typed_list = line.contains(", ") && document.content_lines().nth(1).is_none();
        let is_csv = is_tabbed || (!has_arrow && items(line).count() == 2 && !is_typed_list);
        match (edges, items(line).count()) {
            (0, 0) => {}
            (0, 1) if marked > 0 && !line.contains(char::is_whitespace) => lone += 1,
            (edges, all) if edges > 0 && !is_csv && (has_arrow || edges == all) => marked += edges,
            _ => return false,
        }
    }
    marked > lone
}

/// Whether tuples that nobody has called pairs are the rows of a matrix.
pub(super) fn is_matrix(document: Document) -> bool {
    let conventions = document.conventions;
    let may_be = starts_list(document.body)
        || (conventions.expects_matrix && document.body.starts_with('('));
    let width = |row: Result<Value>| {
        let row = row.ok()?;
        row.elements().try_fold(0, |width, entry| {
            entry.is_ok_and(|entry| is_number(entry.text)).then_some(width + 1)
        })
    };
    let is_square = || {
        let widths: Vec<_> = tuples(document).ok()?.take(EDGE_PARTS + 1).map(width).collect();
        let first = (*widths.first()?)?;
        Some(first == widths.len() || !(2..=EDGE_PARTS).contains(&first))
    };
    conventions.format.is_none() && may_be && is_square().unwrap_or(false)
}

/// Warns that a matrix of two or three tuples could be edges.
pub(super) fn doubt_matrix(document: Document, reading: Reading) -> Reading {
    let size = reading.graph.vertex_count();
    let is_open = (2..=EDGE_PARTS).contains(&size) && !document.conventions.expects_matrix;
    reading.warning(is_open.then(|| {
        format!(
            "it was read as a {size}x{size} matrix, but could be a list of edges; \
             `InputFormat::Matrix` or `InputFormat::Pairs` settles it"
        )
    }))
}

pub(super) fn read(document: Document) -> Result<Reading> {
    let (mut names, mut links) = (VertexNames::new(document.body.len()), Links::new(document));
    let asked = document.conventions.directed;
    let first = document.content_lines().next().unwrap_or("");
    if first.starts_with('(')
        || starts_list(document.body)
        || (first.starts_with(['[', '{']) && !are_marked(document))
    {
        for edge in tuples(document)? {
            let edge = edge?;
            let ([from, to], weight) = tuple(edge)?;
            let ends = (names.vertex(from.label()), names.vertex(to.label()));
            links.add(ends, asked.unwrap_or(false), weight, edge.text)?;
        }
        let doubt =
            "it is not a square matrix, and was read as edges; `InputFormat::Pairs` says so";
        let conventions = document.conventions;
        let doubt =
            (conventions.expects_matrix && conventions.format.is_none()).then(|| doubt.into());
        return Ok(names.finish(links, Repeats::Unstated, "a list of pairs")?.warning(doubt));
    }
    for line in document.content_lines() {
        for item in items(line) {
            let mut vertex = |text| label(document, text).map(|label| names.vertex(label.text()));
            let Some(mut step) = split_at_mark(item) else {
                if items(line).nth(1).is_some() {
                    return Err(document.error(
                        item,
                        format_args!(
                            "{:?} is not an edge: write each as a -> b or a - b",
                            excerpt(item)
                        ),
                    ));
                }
                vertex(item)?;
                continue;
            };
            let mut from = vertex(step.0)?;
            loop {
                let (direction, next) = (step.1, split_at_arrow(step.2));
                if next.is_some_and(|next| next.0.contains(' ') && !next.0.starts_with(' ')) {
                    let message = "separate the edges with commas, or put spaces round each mark";
                    return Err(document.error(item, message));
                }
                let to = vertex(next.map_or(step.2, |next| next.0))?;
                let ends = if direction == Direction::Backward { (to, from) } else { (from, to) };
                let has_arrow = matches!(direction, Direction::Forward | Direction::Backward);
                let directed = direction != Direction::Both && asked.unwrap_or(has_arrow);
                links.add(ends, directed, None, item)?;
                let Some(next) = next else { break };
                (from, step) = (to, next);
            }
        }
    }
    names.finish(links, Repeats::Unstated, "a list of pairs")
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
pub(super) fn tuple(edge: Value<'_>) -> Result<([Value<'_>; 2], Option<&str>)> {
    let mut parts = edge.elements();
    let [from, to, data, extra] = std::array::from_fn(|_| parts.next().transpose());
    match (from?, to?, data?, extra?) {
        (Some(from), Some(to), data, None) => {
            Ok(([from, to], data.map_or(Ok(None), Value::weight)?))
        }
        _ => Err(edge.error("is not an edge, which is two vertices and perhaps a weight")),
    }
}

/// The edges on a line, without a comment or the brackets of a list.
fn items(line: &str) -> impl Iterator<Item = &str> {
    let line = line.split(" #").next().unwrap_or(line);
    let line = line.strip_prefix("Graph").filter(|rest| rest.starts_with('[')).unwrap_or(line);
    let line = line.trim_start_matches(['[', '{']).trim_end_matches([']', '}', ';', ' ']);
    let mut in_quotes = false;
    let ends_item = move |c: char| {
        in_quotes ^= c == '"';
        !in_quotes && matches!(c, ',' | ';')
    };
    line.split(ends_item).map(str::trim).filter(|item| !item.is_empty())
}

/// What stands before the first mark, the mark's direction, and what follows it.
fn split_at_mark(item: &str) -> Option<(&str, Direction, &str)> {
    split_at_arrow(item).or_else(|| {
        let (from, to) = item.split_once(DASHES)?;
        let is_word = |end: &str| {
            !end.is_empty()
                && !end.contains(DASHES)
                && !end.contains(['^', '*', '(', '[', '{', '<', '='])
                && !end.contains(char::is_whitespace)
        };
        // `1e-3` is a number.
        let is_exponent = from.strip_suffix(['e', 'E']).is_some_and(is_number);
        (is_word(from) && is_word(to) && !is_exponent).then_some((from, Direction::Unstated, to))
    })
}

/// The same, for the marks that are more than a bare dash.
fn split_at_arrow(item: &str) -> Option<(&str, Direction, &str)> {
    let quoted = item.trim_start().strip_prefix('"').and_then(|inner| inner.split_once('"'));
    let start = quoted.map_or(0, |(_, rest)| item.len() - rest.len());
    item[start..].char_indices().find_map(|(at, _)| {
        let (from, rest) = item.split_at(start + at);
        let (mark, direction) = MARKS.iter().find(|mark| rest.starts_with(mark.0))?;
        Some((from, *direction, &rest[mark.len()..]))
    })
}

/// One end of an edge. A weight or an attribute after it must not become part of its name.
fn label<'a>(document: Document, text: &'a str) -> Result<TextField<'a>> {
    let label = text.trim();
    let is_quoted = label
        .strip_prefix('"')
        .and_then(|rest| rest.split_once('"'))
        .is_some_and(|inner| inner.1.is_empty());
    let has_number = label.contains(' ') && label.split(' ').any(is_number);
    let is_plain = !label.is_empty()
        && !label.contains(['"', '(', ')', '[', ']', '{', '}', '|', '=', '<', '>', '\t'])
        && !label.contains(": ")
        && !label.ends_with(':')
        && !has_number;
    if is_quoted || is_plain {
        return Ok(TextField(label));
    }
    let message =
        "put it in double quotes if it is one, and write weighted edges as \"u v weight\"";
    Err(document
        .error(text, format_args!("{:?} does not look like a vertex: {message}", excerpt(label))))
}

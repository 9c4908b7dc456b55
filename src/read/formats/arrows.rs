//! Edges with a mark between their ends, such as `1-2`, `a -- b` and `a -> b -> c`.

use super::links::Links;
use super::names::VertexNames;
use super::pairs::SAMPLE_BYTES;
use crate::Result;
use crate::number::cell::is_number;
use crate::number::excerpt;
use crate::read::text::document::Document;
use crate::read::text::fields::TextField;

/// Each mark that can stand between two vertices, and its direction. A mark is listed before any
/// shorter mark that it contains.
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Forward,
    Backward,
    Both,
    Unstated,
}

pub(crate) fn is_mark(field: &str) -> bool {
    MARKS.iter().any(|mark| mark.0.trim() == field.trim())
}

/// Whether the first lines are edges with marks, apart from a few lone vertices.
pub(crate) fn are_marked(document: Document) -> bool {
    let (mut marked, mut lone) = (0, 0);
    for line in document.first_lines(SAMPLE_BYTES).content_lines() {
        let edges = items(line).filter(|item| split_at_mark(item).is_some()).count();
        let has_arrow =
            MARKS.iter().any(|mark| mark.1 != Direction::Unstated && line.contains(mark.0));
        // `a-b,c-d` is a line of CSV, and so is one whose tabs stand round no mark.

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

/// Adds every edge of the document. A line may also name one vertex alone.
pub(crate) fn read_edges<'a>(
    document: Document<'a>,
    names: &mut VertexNames<'a>,
    links: &mut Links,
) -> Result<()> {
    for line in document.content_lines() {
        for item in items(line) {
            if let Some(first_edge) = split_at_mark(item) {
                read_chain(document, first_edge, names, links)?;
            } else if items(line).nth(1).is_none() {
                names.vertex(label(document, item)?.text());
            } else {
                let message = "is not an edge: write each as a -> b or a - b";
                return Err(document.error(item, format_args!("{:?} {message}", excerpt(item))));
            }
        }
    }
    Ok(())
}

/// Adds the edges of `a -> b -> c`, which has been split at its first mark.
fn read_chain<'a>(
    document: Document<'a>,
    (first, mut direction, mut rest): (&'a str, Direction, &'a str),
    names: &mut VertexNames<'a>,
    links: &mut Links,
) -> Result<()> {
    let mut from = names.vertex(label(document, first)?.text());
    loop {
        let next = split_at_arrow(rest);
        let target = next.map_or(rest, |(target, ..)| target);
        // In `a->b c->d`, the text between the marks is the ends of two edges.
        if next.is_some() && target.contains(' ') && !target.starts_with(' ') {
            let message = "separate the edges with commas, or put spaces round each mark";
            return Err(document.error(first, message));
        }
        let to = names.vertex(label(document, target)?.text());
        let ends = if direction == Direction::Backward { (to, from) } else { (from, to) };
        let has_arrow = matches!(direction, Direction::Forward | Direction::Backward);
        let directed =
            direction != Direction::Both && document.conventions.directed.unwrap_or(has_arrow);
        links.add(ends, directed, None, first)?;
        let Some((_, next_direction, after)) = next else { return Ok(()) };
        (from, direction, rest) = (to, next_direction, after);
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

//! METIS: `n m`, and then a line for each vertex that lists its neighbours, numbered from 1.
//!
//! A third number on the first line has a digit each for whether there are vertex sizes, vertex
//! weights and edge weights. A fourth says how many weights a vertex has.

use super::links::{Links, Repeats};
use super::reading::Reading;
use crate::Result;
use crate::graph::{labels::Labels, require_vertices};
use crate::read::text::document::{Document, counted};
use crate::read::text::entry::{self, natural};

struct Header {
    vertices: usize,
    edges: usize,
    /// How many numbers about a vertex come before its neighbours.
    skipped: usize,
    has_weights: bool,
}

impl Header {
    fn of(line: &str) -> Option<Self> {
        let mut numbers = line.split_whitespace().map(natural);
        let (vertices, edges) = (numbers.next()??, numbers.next()??);
        let digits = numbers.next().unwrap_or(Some(0))?;
        let vertex_weights = numbers.next().unwrap_or(Some(1))?;
        let [sizes, weighted, edge_weights] = [digits / 100, digits / 10 % 10, digits % 10];
        let is_valid = sizes.max(weighted).max(edge_weights) <= 1 && numbers.next().is_none();
        let skipped = sizes.saturating_add(weighted.saturating_mul(vertex_weights));
        is_valid.then_some(Self { vertices, edges, skipped, has_weights: edge_weights == 1 })
    }
}

/// The first line and those after it. A blank one is a vertex with no neighbours.
fn lines(document: Document<'_>) -> (&str, impl Iterator<Item = &str>) {
    let lines = document.body.lines().map(str::trim).filter(|line| !line.starts_with('%'));
    let mut lines = lines.skip_while(|line| line.is_empty());
    (lines.next().unwrap_or(document.end()), lines)
}

pub(crate) fn has_header(document: Document) -> bool {
    Header::of(lines(document).0).is_some()
}

/// Whether the first lines all have as many numbers, as those of an edge list or a matrix do.
fn has_even_lines(document: Document) -> bool {
    const SAMPLE_LINES: usize = 1000;
    let (first, rest) = lines(document);
    let width = |line: &str| line.split_whitespace().count();
    rest.take(SAMPLE_LINES).all(|line| line.is_empty() || width(line) == width(first))
}

/// Whether the text is METIS beyond doubt: its counts are right, each edge is listed from both
/// ends, and its lines are uneven.
pub(crate) fn fits(document: Document) -> bool {
    let is_sound = || read(document).is_ok_and(|reading| reading.graph.arc_count() > 0);
    has_header(document) && !has_even_lines(document) && is_sound()
}

pub(crate) fn read(document: Document) -> Result<Reading> {
    let (first, lines) = lines(document);
    let header = Header::of(first)
        .ok_or_else(|| document.error(first, "a METIS file starts with \"n m\""))?;
    require_vertices(header.vertices).map_err(|error| document.locate(first, error))?;
    let (mut links, mut arcs) = (Links::new(document), 0);
    for (from, line) in lines.enumerate().filter(|line| !line.1.is_empty()) {
        if from >= header.vertices {
            let vertices = counted(header.vertices, "line");
            return Err(document.error(
                line,
                format_args!(
                    "METIS has a line for each vertex, so only {vertices} may follow the first"
                ),
            ));
        }
        let mut words = line.split_whitespace().skip(header.skipped);
        while let Some(word) = words.next() {
            let to = entry::vertex(word, header.vertices)
                .map_err(|error| document.locate(line, error))?;
            let weight = header.has_weights.then(|| {
                words.next().ok_or_else(|| document.error(line, "the last edge has no weight"))
            });
            links.add((from, to), true, weight.transpose()?, line)?;
            arcs += if from == to { 2 } else { 1 };
        }
    }
    if arcs != header.edges.saturating_mul(2) {
        let promised = counted(header.edges, "edge");
        let message =
            format!("it promises {promised}, each listed at both ends, but lists {arcs} ends");
        return Err(document.error(first, message));
    }
    let mut reading = links.finish((header.vertices, Labels::From(1)), Repeats::Parallel, "")?;
    if !reading.graph.is_symmetric() {
        return Err(document
            .error(first, "METIS lists each edge at both of its ends, and this file does not"));
    }
    reading.description =
        format!("a METIS graph of {}", counted(header.edges, "undirected edge")).into();
    Ok(reading)
}

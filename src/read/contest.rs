//! The files of programming contests: `n m`, then `m` edges on the vertices 1 to `n`.

use super::document::{Document, counted};
use super::entry;
use super::fields::{Field, Records};
use super::links::{Links, Repeats};
use super::reading::Reading;
use crate::Result;
use crate::graph::{labels::Labels, require_vertices};

/// The `n` and `m` of the first line.
fn sizes(fields: &[Field]) -> Option<(usize, usize)> {
    let [vertices, edges] = fields else { return None };
    entry::natural(vertices.0).zip(entry::natural(edges.0))
}

/// Whether these records could be a contest file.
pub(super) fn fits(mut records: Records) -> bool {
    let mut fields = Vec::new();
    let first = records.next_filled(&mut fields).ok().flatten();
    let Some((vertices @ 1.., mut edges)) = first.and_then(|_| sizes(&fields)) else {
        return false;
    };
    while let Ok(Some(_)) = records.next_filled(&mut fields) {
        let in_range = |field: &Field| entry::vertex(field.0, vertices).is_ok();
        if edges == 0 || !(2..=3).contains(&fields.len()) || !fields[..2].iter().all(in_range) {
            return false;
        }
        edges -= 1;
    }
    edges == 0
}

pub(super) fn read(document: Document) -> Result<Reading> {
    let (mut records, mut fields) = (Records::of(document), Vec::new());
    let first = records.next_filled(&mut fields)?.unwrap_or(document.end());
    let Some((vertices, edges)) = sizes(&fields) else {
        let message =
            "a contest file starts with two numbers, \"n m\"; `Source::skip_lines` passes a title";
        return Err(document.error(first, message));
    };
    require_vertices(vertices).map_err(|error| document.locate(first, error))?;
    let (mut links, directed) = (Links::new(document), document.conventions.directed == Some(true));
    while let Some(place) = records.next_filled(&mut fields)? {
        let ends = fields.iter().map(|field| field.0);
        add_numbered(document, &mut links, vertices, directed, ends, place)?;
    }
    if links.len() != edges {
        let (promised, held) = (counted(edges, "edge"), links.len());
        return Err(document.error(first, format_args!("it promises {promised} but holds {held}")));
    }
    links.finish((vertices, Labels::From(1)), Repeats::Unstated, "a contest file")
}

/// Adds the edge `U V` or `U V WEIGHT`, whose ends are numbered from 1 to `vertices`.
pub(super) fn add_numbered<'a>(
    document: Document,
    links: &mut Links,
    vertices: usize,
    directed: bool,
    mut fields: impl Iterator<Item = &'a str>,
    place: &str,
) -> Result<()> {
    let [Some(from), Some(to), weight, None] = std::array::from_fn(|_| fields.next()) else {
        return Err(document.error(place, "an edge is two vertices and perhaps a weight"));
    };
    let vertex =
        |text| entry::vertex(text, vertices).map_err(|error| document.locate(place, error));
    links.add((vertex(from)?, vertex(to)?), directed, weight, place)
}

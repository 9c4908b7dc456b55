//! Lines of fields with no signature: a matrix, a table or a list of edges. The last is the last
//! resort, since any text fits it.

use super::doubts::{self, Doubts};
use super::foreign;
use crate::read::formats::edge_list::{self, Header};
use crate::read::formats::reading::Reading;
use crate::read::formats::{contest, grid, metis};
use crate::read::text::document::Document;
use crate::read::text::heading;
use crate::{InputFormat, Result};

pub(crate) fn read(document: Document) -> Result<Reading> {
    let format = document.format;
    let is_edges = format == Some(InputFormat::Edges);
    if !is_edges && let Some(reading) = grid::read_plain(document)? {
        return Ok(reading);
    }
    let is_commented = heading::direction(document).is_some();
    if format.is_none() && !is_commented {
        foreign::refuse_content(document)?;
    }
    if is_edges {
        read_edges(document)
    } else if let Some(sized) =
        contest::SizedMatrix::of(document).filter(|sized| sized.is_meant() && !is_commented)
    {
        sized.read(0)
    } else if format == Some(InputFormat::Matrix) {
        grid::read(document)
    } else if format.is_none() && metis::fits(document) {
        metis::read(document)
    } else {
        let is_numbered = !document.conventions.expects_matrix
            && Header::numbered(document).is_some_and(|header| !header.is_above_square());
        let announces_edges = is_commented || is_numbered || Header::named(document).is_some();
        let is_listed = heading::lists_vertices(document);
        let matrix = if is_listed { None } else { grid::try_read(document, announces_edges)? };
        matrix.map_or_else(|| read_edges(document), Ok)
    }
}

fn read_edges(document: Document) -> Result<Reading> {
    let header = Header::named(document).or_else(|| Header::numbered(document));
    if header.is_some() || heading::lists_vertices(document) {
        return edge_list::read(document, header, |_, _, _| Ok(()));
    }
    let is_commented = heading::direction(document).is_some();
    let is_guess = document.format.is_none() && !is_commented;
    let skip_lines = document.conventions.skip_lines;
    if skip_lines != Some(0) {
        if is_guess {
            contest::refuse_sizes(document)?;
        }
        doubts::refuse_title(document)?;
    }
    let mut doubts = Doubts::new(document, is_guess);
    let reading = edge_list::read(document, None, |place, fields, ends| {
        doubts.note(document, place, fields, ends)
    })?;
    let may_have_title =
        skip_lines.is_none() && !is_commented && document.format != Some(InputFormat::Edges);
    Ok(reading.warning(doubts.finish(document, may_have_title)?))
}

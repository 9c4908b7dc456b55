//! The `.tra` files of PRISM: `states transitions`, and then `from to probability` on each line, with
//! states numbered from 0. Storm puts `dtmc` or `ctmc` in place of the sizes.

use super::contest::add_numbered;
use super::links::{EDGE_FIELDS, Links, Repeats};
use super::reading::Reading;
use crate::Result;
use crate::graph::{labels::Labels, require_vertices};
use crate::read::text::document::Document;
use crate::read::text::entry::natural;

pub(crate) fn read(document: Document) -> Result<Reading> {
    let mut lines = document.content_lines();
    let first = lines.next().unwrap_or(document.end());
    let sizes = Vec::from_iter(first.split_whitespace().map(natural));
    let (states, promised) = match sizes[..] {
        [Some(states), Some(transitions)] => (states, Some(transitions)),
        _ if ["dtmc", "ctmc"].iter().any(|kind| kind.eq_ignore_ascii_case(first)) => {
            let ends = document.content_lines().flat_map(|line| line.split_whitespace().take(2));
            (ends.filter_map(natural).max().map_or(0, |last| last.saturating_add(1)), None)
        }
        _ => return Err(document.error(first, "a Markov chain starts with its numbers of states and transitions; a model with choices is not read")),
    };
    require_vertices(states).map_err(|error| document.locate(first, error))?;
    let mut links = Links::new(document);
    links.weighs = true;
    for line in lines {
        // The name of an action may follow.
        add_numbered(
            document,
            &mut links,
            (0, states),
            true,
            line.split_whitespace().take(EDGE_FIELDS),
            line,
        )?;
    }
    if let Some(promised) = promised.filter(|&promised| promised != links.len()) {
        return Err(document.miscounted(first, promised, "transition", links.len()));
    }
    links.finish((states, Labels::From(0)), Repeats::Parallel, "a PRISM chain")
}

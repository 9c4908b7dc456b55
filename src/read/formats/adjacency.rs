//! Adjacency lists: a vertex and its neighbours, on a line or in a dictionary.
//!
//! networkx's `0 1 5` lines list an undirected edge once. `0: 1 5` lines and dictionaries list arcs
//! as they are given, so an undirected edge is there from both ends.

use super::links::{Links, Repeats};
use super::names::VertexNames;
use super::reading::Reading;
use crate::label::NEIGHBOURS_NOTE;
use crate::number::cell::is_number;
use crate::number::excerpt;
use crate::read::text::document::Document;
use crate::read::text::fields::{Records, TextField};
use crate::read::text::heading;
use crate::read::text::value::{Item, Value};
use crate::{InputFormat, Result};

/// Keys that programs give to a whole graph, and that nobody gives to a vertex.
const WRAPPERS: [&str; 9] =
    ["matrix", "data", "graph", "graphs", "adjacency", "elements", "nodes", "rows", "columns"];

struct Lists<'a> {
    names: VertexNames<'a>,
    links: Links<'a>,
    directed: bool,
    repeats: Repeats,
}

impl<'a> Lists<'a> {
    fn of_arcs(document: Document<'a>) -> Self {
        let directed = document.conventions.directed.unwrap_or(true);
        let repeats = if directed { Repeats::Parallel } else { Repeats::Unstated };
        Self {
            names: VertexNames::declared_in(document),
            links: Links::new(document),
            directed,
            repeats,
        }
    }

    fn add(&mut self, from: usize, to: Value<'a>, weight: Option<&str>) -> Result<()> {
        self.links.add((from, self.names.vertex(to.label())), self.directed, weight, to.text)
    }

    fn finish(self, format: Option<InputFormat>) -> Result<Reading> {
        self.names.finish(self.links, self.repeats, format, "an adjacency list")
    }
}

/// Whether the comments that networkx's `write_adjlist` puts first are there.
pub(crate) fn has_networkx_heading(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let [Some(command), Some(date)] = [lines.next(), lines.next()] else { return false };
    command.starts_with('#') && date.starts_with("# GMT ")
}

/// The vertex and the rest of a line like `0: 1 5`. Labels like `10:30` and `http://a` make none.
fn colon_line(line: &str) -> Option<(&str, &str)> {
    let (vertex, neighbours) = line.split_once(':')?;
    let is_numbered = |text: &str| text.bytes().all(|byte| b"0123456789 \t,;[]".contains(&byte));
    let stands_apart = neighbours.is_empty() || neighbours.starts_with([' ', '\t', '[']);
    let vertex = vertex.trim_end();
    let is_label = !vertex.is_empty() && !vertex.contains([',', '\t', '{', '[', '(']);
    (is_label && (stands_apart || (is_numbered(vertex) && is_numbered(neighbours))))
        .then_some((vertex, neighbours))
}

/// Whether the first lines are all like that. Words above numbered vertices are a title.
pub(crate) fn are_colon_lines(document: Document) -> bool {
    const SAMPLE_LINES: usize = 64;
    let is_numbered = |line| colon_line(line).map(|(vertex, _)| is_number(vertex));
    let numbered: Option<Vec<_>> =
        document.content_lines().take(SAMPLE_LINES).map(is_numbered).collect();
    numbered.is_some_and(|numbered| match &numbered[..] {
        [false, later @ ..] => later.is_empty() || later.contains(&false),
        lines => !lines.is_empty(),
    })
}

pub(crate) fn read(document: Document) -> Result<Reading> {
    let is_ours = heading::has_note(document.text, NEIGHBOURS_NOTE);
    if !is_ours && document.content_lines().next().and_then(colon_line).is_some() {
        return read_colon_lines(document);
    }
    let directed = document.conventions.directed.or(heading::direction(document)).unwrap_or(false);
    let mut lists = Lists { directed, repeats: Repeats::Unstated, ..Lists::of_arcs(document) };
    let (mut records, mut fields) = (Records::of(document), Vec::new());
    while let Some(place) = records.next_filled(&mut fields)? {
        if fields.iter().any(|field| field.0.starts_with('{')) {
            let message = "this is networkx's multiline adjacency list, which is not read: \
                           save the graph with write_adjlist or write_edgelist";
            return Err(document.error(place, message));
        }
        let mut labels = fields.iter().filter(|field| !field.is_empty());
        let Some(from) = labels.next().map(|field| lists.names.vertex(field.text())) else {
            continue;
        };
        for label in labels {
            lists.links.add((from, lists.names.vertex(label.text())), directed, None, place)?;
        }
    }
    lists.finish(Some(InputFormat::Adjlist))
}

fn read_colon_lines(document: Document) -> Result<Reading> {
    let mut lists = Lists::of_arcs(document);
    let has_commas = document.content_lines().any(|line| line.trim_end_matches(',').contains(','));
    let mut first_is_joined = false;
    for line in document.content_lines() {
        let fault =
            |message: &str| document.error(line, format_args!("{:?} {message}", excerpt(line)));
        let (vertex, rest) =
            colon_line(line).ok_or_else(|| fault("is not a vertex, a colon and its neighbours"))?;
        let from = lists.names.vertex(TextField(vertex.trim_matches('\'')).text());
        let rest = rest.split(" #").next().unwrap_or(rest).trim().trim_end_matches([';', ',']);
        let rest = rest.trim_start_matches(['[', '{']).trim_end_matches([']', '}']);
        if rest.contains([':', '(', '[', '{', '|', '=']) {
            return Err(fault("must list only the labels of neighbours"));
        }
        // Between commas, a label may hold spaces.
        let labels = rest.split(|c: char| if has_commas { c == ',' } else { c.is_whitespace() });
        for label in labels.map(str::trim).filter(|label| !label.is_empty()) {
            if label.contains(' ') && !vertex.contains(char::is_alphabetic) {
                return Err(fault("has spaces between neighbours, where other lines have commas"));
            }
            let to = lists.names.vertex(TextField(label.trim_matches('\'')).text());
            lists.links.add((from, to), lists.directed, None, line)?;
            first_is_joined |= from.min(to) == 0;
        }
    }
    let title = document
        .content_lines()
        .next()
        .filter(|line| !first_is_joined && line.starts_with(char::is_alphabetic));
    if let Some(title) = title.filter(|_| document.conventions.skip_lines.is_none()) {
        return Err(document.skip_or_keep(title, "a title, or a vertex with no edges"));
    }
    lists.finish(Some(InputFormat::Adjlist))
}

/// Each key's value is its neighbours: alone, in pairs with weights, or as keys to weights.
pub(crate) fn read_dictionary<'a>(document: Document<'a>, object: Value<'a>) -> Result<Reading> {
    let mut lists = Lists::of_arcs(document);
    for entry in object.entries() {
        let (key, known) = (entry?.0, lists.names.len());
        if lists.names.vertex(key.label()) < known {
            return Err(key.error("is a key twice: put all its neighbours in one list"));
        }
    }
    let (keys, mut leads_to_key) = (lists.names.len(), false);
    for entry in object.entries() {
        let (key, neighbours) = entry?;
        let from = lists.names.vertex(key.label());
        if !neighbours.is_container() {
            return Err(neighbours.error(
                "is not a list of neighbours; a JSON graph has those, or \"nodes\" and \"links\"",
            ));
        }
        for item in neighbours.items() {
            let (to, weights) = weighted_neighbour(key, item?)?;
            leads_to_key |= lists.names.vertex(to.label()) < keys;
            weights.into_iter().try_for_each(|weight| lists.add(from, to, weight))?;
        }
    }
    if !leads_to_key
        && lists.links.len() > 0
        && object.fields(WRAPPERS)?.iter().any(Option::is_some)
    {
        return Err(document.error(object.text, WRAPPED));
    }
    let are_all_declared = lists.names.len() == keys;
    lists.finish((!are_all_declared).then_some(InputFormat::Json))
}

const WRAPPED: &str = "this JSON is neither a node-link graph nor the neighbours of each vertex: \
                       take the matrix or the list of edges out of it, as with jq";

/// A neighbour, and the weight of each arc to it.
fn weighted_neighbour<'a>(
    vertex: Value<'a>,
    item: Item<'a>,
) -> Result<(Value<'a>, Vec<Option<&'a str>>)> {
    match item {
        (Some(neighbour), data) => {
            // A networkx multigraph has a dictionary of attributes for each parallel edge.
            let inner = data.is_dictionary().then(|| data.entries().map(|entry| Ok(entry?.1)));
            let inner: Vec<Value> = inner.into_iter().flatten().collect::<Result<_>>()?;
            let is_multi = !inner.is_empty() && inner.iter().all(|edge| edge.is_dictionary());
            let edges = if is_multi { inner } else { vec![data] };
            Ok((neighbour, edges.into_iter().map(Value::weight).collect::<Result<_>>()?))
        }
        (None, neighbour) if vertex.is_container() || !neighbour.is_container() => {
            Ok((neighbour, vec![None]))
        }
        (None, pair) => match pair.elements().collect::<Result<Vec<_>>>().as_deref() {
            Ok([neighbour, weight]) => Ok((*neighbour, vec![weight.weight()?])),
            _ => Err(pair.error(&format!("is not a neighbour, so {WRAPPED}"))),
        },
    }
}

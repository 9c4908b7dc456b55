//! A JSON object or a Python dictionary: a node-link graph, one of matwalk's own tables, or the
//! neighbours of each vertex.

use super::links::Repeats;
use super::network::Network;
use super::reading::Reading;
use super::{adjacency, pairs, rows};
use crate::Result;
use crate::graph::labels::plain_number;
use crate::read::text::document::Document;
use crate::read::text::value::{Value, skip_blanks};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// Whether a brace, a key and a colon come first.
pub(crate) fn starts(document: Document) -> bool {
    const HEAD_BYTES: usize = 1 << 10;
    let document = document.head(HEAD_BYTES);
    let first =
        document.body.strip_prefix('{').map(|inside| Value::split(document, skip_blanks(inside)));
    matches!(first, Some(Ok((_, rest))) if rest.starts_with(':'))
}

pub(crate) fn read(document: Document) -> Result<Reading> {
    let object = Value::whole(document)?;
    let [counts, nodes, links, edges, adjacency] =
        object.fields(["counts", "nodes", "links", "edges", "adjacency"])?;
    match (counts, nodes, links.or(edges), adjacency) {
        (Some(_), ..) => {
            Ok(rows::read_json(document)?.warning(document.conventions.unheeded("a matrix")))
        }
        (_, _, Some(_), _) | (_, Some(_), _, Some(_)) => {
            if let (Some(_), Some(edges)) = (links, edges) {
                return Err(edges.error("stands beside \"links\": keep only one of them"));
            }
            node_link(document, object, nodes, links.or(edges), adjacency)
        }
        _ => adjacency::read_dictionary(document, object),
    }
}

/// What networkx's `node_link_data` and `adjacency_data` give, and what D3 and Gephi use.
fn node_link<'a>(
    document: Document<'a>,
    object: Value<'a>,
    nodes: Option<Value<'a>>,
    links: Option<Value<'a>>,
    adjacency: Option<Value<'a>>,
) -> Result<Reading> {
    let [directed, multigraph, options] = object.fields(["directed", "multigraph", "options"])?;
    let [kind, multi] =
        options.map_or(Ok([None; 2]), |options| options.fields(["type", "multi"]))?;
    let directed =
        directed.map(Value::truth).transpose()?.or(kind.map(|kind| kind.label() != "undirected"));
    let repeats = match multigraph.or(multi).map(Value::truth).transpose()? {
        Some(true) => Repeats::Parallel,
        _ => Repeats::Unstated,
    };
    let (mut network, mut vertices) = (Network::new(document, "node-link JSON"), Vec::new());
    let (mut by_id, mut by_name) = (FxHashMap::default(), FxHashMap::default());
    for node in nodes.into_iter().flat_map(Value::elements) {
        let [id, name] = id_and_name(node?)?;
        // A node with no id goes by its position in the list, as in D3.
        let vertex = network.declare(id.clone().unwrap_or(vertices.len().to_string().into()));
        match (id, &name) {
            (Some(id), _) => _ = by_id.insert(id, vertex),
            (None, Some(name)) => {
                _ = by_name
                    .entry(name.clone())
                    .and_modify(|twin| *twin = None)
                    .or_insert(Some(vertex))
            }
            (None, None) => {}
        }
        network.label(vertex, name);
        vertices.push(vertex);
    }
    let all_links = || links.into_iter().flat_map(Value::elements).map(|link| Link::of(link?));
    let ends = || all_links().flatten().flat_map(|link| link.ends);
    let index = |end: Value| vertices.get(usize::try_from(plain_number(end.text)?).ok()?).copied();
    let are_indices = ends().all(|end| index(end).is_some())
        && !ends().all(|end| by_id.contains_key(&end.label()));
    for link in all_links() {
        let link = link?;
        let [from, to] = link.ends.map(|end| {
            let known =
                if are_indices { index(end) } else { by_name.get(&end.label()).copied().flatten() };
            known.unwrap_or_else(|| {
                if nodes.is_some() {
                    network.vertex(end.label())
                } else {
                    network.imply(end.label())
                }
            })
        });
        network.join((from, to), link.directed.or(directed), link.weight, link.ends[0].text)?;
    }
    let mut vertices = vertices.into_iter();
    for list in adjacency.filter(|_| links.is_none()).into_iter().flat_map(Value::elements) {
        let list = list?;
        let from = vertices.next().ok_or_else(|| list.error("has no node of its own"))?;
        for neighbour in list.elements() {
            let neighbour = neighbour?;
            let id =
                neighbour.fields(["id"])?[0].ok_or_else(|| neighbour.error("has no \"id\""))?;
            let to = network.vertex(id.label());
            // An undirected edge is listed at both of its ends.
            if directed != Some(false) || from <= to {
                network.join((from, to), directed.or(Some(true)), neighbour.weight()?, id.text)?;
            }
        }
    }
    network.finish(repeats)
}

fn id_and_name(node: Value<'_>) -> Result<[Option<Cow<'_, str>>; 2]> {
    if !node.is_dictionary() {
        return Ok([Some(node.label()), None]);
    }
    let [id, key, label, name] = node.fields(["id", "key", "label", "name"])?;
    Ok([id.or(key), label.or(name)].map(|value| value.map(Value::label)))
}

struct Link<'a> {
    ends: [Value<'a>; 2],
    weight: Option<&'a str>,
    directed: Option<bool>,
}

impl<'a> Link<'a> {
    fn of(link: Value<'a>) -> Result<Self> {
        if !link.is_dictionary() {
            return pairs::tuple(link).map(|(ends, weight)| Self { ends, weight, directed: None });
        }
        let [source, target, from, to] = link.fields(["source", "target", "from", "to"])?;
        let [weight, value, attributes, directed, undirected] =
            link.fields(["weight", "value", "attributes", "directed", "undirected"])?;
        let ends = source.or(from).zip(target.or(to));
        let ends = ends.ok_or_else(|| link.error("needs a \"source\" and a \"target\""))?.into();
        let weight = weight.or(value).or(attributes).map_or(Ok(None), Value::weight)?;
        let undirected = undirected.map(Value::truth).transpose()?;
        let directed = directed.map(Value::truth).transpose()?.or(undirected.map(|is| !is));
        Ok(Self { ends, weight, directed })
    }
}

//! A JSON object or a Python dictionary: a node-link graph, one of matwalk's own tables, or the
//! neighbours of each vertex.

use super::document::Document;
use super::links::Repeats;
use super::network::Network;
use super::reading::Reading;
use super::value::{Value, skip_blanks};
use super::{adjacency, pairs, rows};
use crate::Result;

/// Whether a brace, a key and a colon come first.
pub(super) fn starts(document: Document) -> bool {
    const HEAD_BYTES: usize = 1 << 10;
    let document = document.head(HEAD_BYTES);
    let first =
        document.body.strip_prefix('{').map(|inside| Value::split(document, skip_blanks(inside)));
    matches!(first, Some(Ok((_, rest))) if rest.starts_with(':'))
}

pub(super) fn read(document: Document) -> Result<Reading> {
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
    for node in nodes.into_iter().flat_map(Value::elements) {
        vertices.push(declare(&mut network, node?, vertices.len())?);
    }
    for link in links.into_iter().flat_map(Value::elements) {
        let link = link?;
        let (ends, weight, undirected) = if link.is_dictionary() {
            record(link)?
        } else {
            pairs::tuple(link).map(|(ends, weight)| (ends, weight, false))?
        };
        let [from, to] = ends.map(|end| match nodes {
            Some(_) => network.vertex(end.label()),
            None => network.imply(end.label()),
        });
        network.join(
            (from, to),
            if undirected { Some(false) } else { directed },
            weight,
            link.text,
        )?;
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

/// A node with no id goes by its position in the list, as in D3.
fn declare<'a>(network: &mut Network<'a>, node: Value<'a>, position: usize) -> Result<usize> {
    if !node.is_dictionary() {
        return Ok(network.declare(node.label()));
    }
    let [id, key, label, name] = node.fields(["id", "key", "label", "name"])?;
    let vertex = network.declare(id.or(key).map_or(position.to_string().into(), Value::label));
    network.label(vertex, label.or(name).map(Value::label));
    Ok(vertex)
}

/// The ends of a link, its weight, and whether it says that it is undirected.
fn record(link: Value<'_>) -> Result<([Value<'_>; 2], Option<&str>, bool)> {
    let [source, target, from, to, weight, value, attributes, undirected] = link.fields([
        "source",
        "target",
        "from",
        "to",
        "weight",
        "value",
        "attributes",
        "undirected",
    ])?;
    let (source, target) = source
        .or(from)
        .zip(target.or(to))
        .ok_or_else(|| link.error("needs a \"source\" and a \"target\""))?;
    let weight = weight.or(value).or(attributes).map_or(Ok(None), Value::weight)?;
    Ok(([source, target], weight, undirected.map_or(Ok(false), Value::truth)?))
}

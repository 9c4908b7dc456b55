//! A graph from a format that declares its nodes and states its directions: GraphML, GEXF, GML and
//! node-link JSON.

use super::links::{Links, Repeats};
use super::names::VertexNames;
use super::reading::Reading;
use crate::graph::labels::Labels;
use crate::machine::sort;
use crate::number::excerpt;
use crate::read::text::document::Document;
use crate::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

pub(crate) struct Network<'a> {
    document: Document<'a>,
    format: &'static str,
    names: VertexNames<'a>,
    links: Links<'a>,
    declared: FxHashSet<usize>,
    /// The first vertex that was declared a second time.
    redeclared: Option<usize>,
    labels: Vec<(usize, String)>,
    /// Whether the labels name the vertices, if every vertex has its own.
    pub(crate) prefers_labels: bool,
}

impl<'a> Network<'a> {
    pub(crate) fn new(document: Document<'a>, format: &'static str) -> Self {
        Self {
            document,
            format,
            names: VertexNames::new(0),
            links: Links::new(document),
            declared: FxHashSet::default(),
            redeclared: None,
            labels: Vec::new(),
            prefers_labels: false,
        }
    }

    pub(crate) fn vertex(&mut self, id: Cow<'a, str>) -> usize {
        self.names.vertex(id)
    }

    pub(crate) fn declare(&mut self, id: Cow<'a, str>) -> usize {
        let vertex = self.vertex(id);
        if !self.declared.insert(vertex) {
            self.redeclared.get_or_insert(vertex);
        }
        vertex
    }

    /// The vertex with this id, in a file that has no list of nodes.
    pub(crate) fn imply(&mut self, id: Cow<'a, str>) -> usize {
        let vertex = self.vertex(id);
        self.declared.insert(vertex);
        vertex
    }

    /// Gives a vertex a second name.
    pub(crate) fn label(&mut self, vertex: usize, label: Option<impl Into<String>>) {
        self.labels.extend(label.map(|label| (vertex, label.into())));
    }

    /// Whether a label is also another vertex's id.
    pub(crate) fn has_clash(&self) -> bool {
        let is_other = |(vertex, label): &(usize, String)| {
            self.names.numbered_as(label).is_some_and(|other| other != *vertex)
        };
        self.labels.iter().any(is_other)
    }

    /// Adds an edge, with the direction that the file states for it, if any.
    pub(crate) fn join(
        &mut self,
        ends: (usize, usize),
        stated: Option<bool>,
        weight: Option<&str>,
        place: &str,
    ) -> Result<()> {
        let directed = stated.or(self.document.conventions.directed).unwrap_or(false);
        self.links.add(ends, directed, weight, place)
    }

    pub(crate) fn finish(self, repeats: Repeats) -> Result<Reading> {
        let (document, format, count) = (self.document, self.format, self.names.len());
        if count == 0 {
            return Err(document.error(document.body, "the graph has no vertices"));
        }
        let ids = self.names.in_order();
        if let Some(stray) = (0..count).find(|vertex| !self.declared.contains(vertex)) {
            let id = excerpt(&ids[stray]);
            return Err(Error::input(format!(
                "an edge names the node {id:?}, which is never declared"
            )));
        }
        if let Some(twin) = self.redeclared {
            return Err(Error::input(format!("two nodes have the id {:?}", excerpt(&ids[twin]))));
        }
        let (labels, doubt) = by_names_or_ids(ids, self.labels, self.prefers_labels);
        Ok(self
            .links
            .finish((count, labels), repeats, &format!("a {format} graph"))?
            .warning(doubt))
    }
}

/// Labels by the names, if they are preferred and each vertex has its own, and else by the ids. The
/// others select a vertex too.
pub(crate) fn by_names_or_ids(
    ids: Vec<String>,
    mut names: Vec<(usize, String)>,
    prefers_names: bool,
) -> (Labels, Option<String>) {
    sort::stable_by_key(&mut names, |name| name.0);
    let are_distinct =
        || names.iter().map(|name| &name.1).collect::<FxHashSet<_>>().len() == ids.len();
    if prefers_names && names.iter().map(|name| name.0).eq(0..ids.len()) && are_distinct() {
        let names = names.into_iter().map(|name| name.1).collect();
        return (with_aliases(names, ids.into_iter().enumerate().collect()).0, None);
    }
    with_aliases(ids, names)
}

/// Lets each alias select its vertex, if no other vertex has it as an alias or as an id. The latter
/// would select the wrong vertex without a sign, so it comes with a warning.
fn with_aliases(ids: Vec<String>, mut aliases: Vec<(usize, String)>) -> (Labels, Option<String>) {
    aliases.retain(|(vertex, alias)| *alias != ids[*vertex]);
    if aliases.is_empty() {
        return (Labels::Names(ids), None);
    }
    let mut vertices: FxHashMap<String, usize> = ids.iter().cloned().zip(0..).collect();
    let doubt = aliases.iter().find(|alias| vertices.contains_key(&alias.1)).map(|(vertex, alias)| {
        let (alias, id) = (excerpt(alias), excerpt(&ids[*vertex]));
        format!(
            "vertices go by their ids, so {alias:?} means the node with that id, and not the node \
             with that label, which is {id:?}"
        )
    });
    sort::stable_by(&mut aliases, |a, b| a.1.cmp(&b.1));
    for same in aliases.chunk_by(|a, b| a.1 == b.1) {
        if let [(vertex, alias)] = same {
            vertices.entry(alias.clone()).or_insert(*vertex);
        }
    }
    (Labels::Aliased { names: ids, vertices }, doubt)
}

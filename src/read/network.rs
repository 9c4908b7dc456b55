//! A graph from a format that declares its nodes and states its directions: GraphML, GEXF, GML and
//! node-link JSON.

use super::document::{Document, counted};
use super::links::{Links, Repeats};
use super::names::VertexNames;
use super::reading::Reading;
use crate::Result;
use crate::graph::labels::Labels;
use crate::machine::sort;
use crate::number::excerpt;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

pub(super) struct Network<'a> {
    document: Document<'a>,
    format: &'static str,
    names: VertexNames<'a>,
    links: Links<'a>,
    declared: FxHashSet<usize>,
    /// The first vertex that was declared a second time.
    redeclared: Option<usize>,
    labels: Vec<(usize, String)>,
    /// Whether the file gives some edge another direction than the settings ask for.
    overrules_setting: bool,
}

impl<'a> Network<'a> {
    pub(super) fn new(document: Document<'a>, format: &'static str) -> Self {
        Self {
            document,
            format,
            names: VertexNames::new(0),
            links: Links::new(document),
            declared: FxHashSet::default(),
            redeclared: None,
            labels: Vec::new(),
            overrules_setting: false,
        }
    }

    pub(super) fn vertex(&mut self, id: Cow<'a, str>) -> usize {
        self.names.vertex(id)
    }

    pub(super) fn declare(&mut self, id: Cow<'a, str>) -> usize {
        let vertex = self.vertex(id);
        if !self.declared.insert(vertex) {
            self.redeclared.get_or_insert(vertex);
        }
        vertex
    }

    /// The vertex with this id, in a file that has no list of nodes.
    pub(super) fn imply(&mut self, id: Cow<'a, str>) -> usize {
        let vertex = self.vertex(id);
        self.declared.insert(vertex);
        vertex
    }

    /// Gives a vertex a second name.
    pub(super) fn label(&mut self, vertex: usize, label: Option<impl Into<String>>) {
        self.labels.extend(label.map(|label| (vertex, label.into())));
    }

    /// Adds an edge, with the direction that the file states for it, if any.
    pub(super) fn join(
        &mut self,
        ends: (usize, usize),
        stated: Option<bool>,
        weight: Option<&str>,
        place: &str,
    ) -> Result<()> {
        let asked = self.document.conventions.directed;
        let directed = stated.or(asked).unwrap_or(false);
        self.overrules_setting |= asked == Some(!directed);
        self.links.add(ends, directed, weight, place)
    }

    pub(super) fn finish(self, repeats: Repeats) -> Result<Reading> {
        let (document, format, count) = (self.document, self.format, self.names.len());
        if count == 0 {
            return Err(document.error(document.body, "the graph has no vertices"));
        }
        let mut warnings = Vec::new();
        if self.overrules_setting {
            let input = format!("{format} that gives an edge's direction");
            warnings.extend(document.conventions.unheeded_direction(&input));
        }
        let ids = self.names.in_order();
        if let Some(stray) = (0..count).find(|vertex| !self.declared.contains(vertex)) {
            let (strays, id) = (counted(count - self.declared.len(), "node"), excerpt(&ids[stray]));
            warnings.push(format!("edges name {strays} never declared, such as {id:?}"));
        }
        warnings.extend(self.redeclared.map(|vertex| {
            format!("two nodes have the id {:?}, and were read as one", excerpt(&ids[vertex]))
        }));
        let (labels, doubt) = with_aliases(ids, self.labels);
        let reading = self.links.finish((count, labels), repeats, &format!("a {format} graph"))?;
        Ok(reading.warning(warnings).warning(doubt))
    }
}

/// Lets each alias select its vertex, if no other vertex has it as an alias or as an id. The latter
/// would select the wrong vertex without a sign, so it comes with a warning.
pub(super) fn with_aliases(
    ids: Vec<String>,
    mut aliases: Vec<(usize, String)>,
) -> (Labels, Option<String>) {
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

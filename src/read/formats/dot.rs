//! Graphviz's DOT language, by recursive descent. Of the attributes only `weight`, `dir` and `key` matter.

use super::links::{Links, Repeats};
use super::names::VertexNames;
use super::reading::Reading;
use crate::Result;
use crate::graph::labels::Labels;
use crate::machine::sort;
use crate::read::text::document::Document;
use crate::read::text::dot_tokens::{DotToken, DotTokens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{borrow::Cow, collections::BTreeSet};

/// How far `strict digraph NAME {` may reach.
const OPENING_BYTES: usize = 1 << 12;

/// An empty value takes a default back.
#[derive(Clone, Default)]
struct Attributes<'a> {
    weight: Option<Cow<'a, str>>,
    dir: Option<Cow<'a, str>>,
    key: Option<Cow<'a, str>>,
}

impl Attributes<'_> {
    /// These, with the defaults for those that are not given. A key has no default.
    fn or(&self, defaults: &Self) -> Self {
        let weight = self.weight.clone().or_else(|| defaults.weight.clone());
        let dir = self.dir.clone().or_else(|| defaults.dir.clone());
        Self { weight, dir, key: self.key.clone() }
    }
}

/// The graph or a subgraph. One that is opened again in the same parent goes on as it was.
#[derive(Default)]
struct Scope<'a> {
    subgraphs: FxHashMap<Cow<'a, str>, Scope<'a>>,
    vertices: BTreeSet<usize>,
    /// Its own `edge [...]`.
    defaults: Attributes<'a>,
}

/// An edge that a later statement may name again: any in a strict graph, or one with a key.
struct NamedEdge<'a> {
    ends: (usize, usize),
    attributes: Attributes<'a>,
    place: &'a str,
}

/// `strict`, and whether the graph is directed, up to and with its `{`.
fn opening(tokens: &mut DotTokens) -> Result<(bool, bool)> {
    let strict = tokens.eat("strict")?;
    let directed = tokens.eat("digraph")?;
    if !directed && !tokens.eat("graph")? {
        return tokens.expected("graph or digraph");
    }
    tokens.name()?;
    if tokens.next != DotToken::Fixed("{") {
        return tokens.expected("'{'");
    }
    Ok((strict, directed))
}

pub(crate) fn starts(document: Document) -> bool {
    DotTokens::new(document.head(OPENING_BYTES)).and_then(|mut tokens| opening(&mut tokens)).is_ok()
}

pub(crate) fn read(mut document: Document) -> Result<Vec<Reading>> {
    let (mut tokens, mut readings) = (DotTokens::new(document)?, Vec::new());
    while readings.is_empty() || tokens.next != DotToken::End {
        document = document.cut_at(tokens.place);
        let (strict, directed) = opening(&mut tokens)?;
        let (names, links) = (VertexNames::new(0), Links::new(document));
        let named_edges = FxHashMap::default();
        let mut parser = DotParser {
            document,
            tokens: &mut tokens,
            strict,
            directed,
            names,
            links,
            named_edges,
        };
        parser.block(&mut Scope::default(), &Attributes::default(), 0, None)?;
        readings.push(parser.finish()?);
        tokens.eat(";")?;
    }
    Ok(readings)
}

/// Graphviz keeps `\\` in a name, and draws it as one backslash. Labels are as it draws them,
/// unless that would make two of them alike.
fn labels(names: Vec<String>) -> Vec<String> {
    if !names.iter().any(|name| name.contains('\\')) {
        return names;
    }
    let drawn: Vec<_> = names.iter().map(|name| name.replace("\\\\", "\\")).collect();
    if drawn.iter().collect::<FxHashSet<_>>().len() == names.len() { drawn } else { names }
}

/// The ends of an edge, and its key unless the graph is strict.
type Identity<'a> = ((usize, usize), Option<Cow<'a, str>>);

struct DotParser<'t, 'a> {
    document: Document<'a>,
    tokens: &'t mut DotTokens<'a>,
    strict: bool,
    directed: bool,
    names: VertexNames<'a>,
    links: Links<'a>,
    named_edges: FxHashMap<Identity<'a>, NamedEdge<'a>>,
}

impl<'a> DotParser<'_, 'a> {
    fn finish(mut self) -> Result<Reading> {
        let document = self.document;
        if self.names.len() == 0 {
            return Err(document.error(document.body, "the graph has no vertices"));
        }
        let mut edges = Vec::from_iter(std::mem::take(&mut self.named_edges).into_values());
        sort::stable_by_key(&mut edges, |edge| edge.place.as_ptr());
        for NamedEdge { ends, attributes, place } in edges {
            self.add(ends, &attributes, place)?;
        }
        let vertices = (self.names.len(), Labels::Names(labels(self.names.in_order())));
        self.links.finish(vertices, Repeats::Parallel, "a DOT graph")
    }

    /// An edge goes the way that its arrowheads point.
    fn add(
        &mut self,
        (from, to): (usize, usize),
        attributes: &Attributes,
        place: &str,
    ) -> Result<()> {
        let (ends, directed) = match attributes.dir.as_deref().unwrap_or("") {
            "" => ((from, to), self.directed),
            "forward" => ((from, to), true),
            "back" => ((to, from), true),
            "both" | "none" => ((from, to), false),
            _ => return Err(self.document.error(place, "dir must be forward, back, both or none")),
        };
        self.links.add(
            ends,
            directed,
            attributes.weight.as_deref().filter(|weight| !weight.is_empty()),
            place,
        )
    }

    /// `{ statements }`, whose edges have the `inherited` attributes unless they or the scope say otherwise.
    fn block(
        &mut self,
        scope: &mut Scope<'a>,
        inherited: &Attributes<'a>,
        depth: usize,
        mut members: Option<&mut BTreeSet<usize>>,
    ) -> Result<()> {
        let depth = self.document.nest(self.tokens.place, depth)?;
        if !self.tokens.eat("{")? {
            return self.tokens.expected("'{'");
        }
        while !self.tokens.eat("}")? {
            if self.tokens.eat("edge")? {
                scope.defaults = self.attributes()?.or(&scope.defaults);
            } else if self.tokens.eat("node")? || self.tokens.eat("graph")? {
                self.attributes()?;
            } else if !self.tokens.eat(";")? {
                let defaults = scope.defaults.or(inherited);
                let ends = self.chain(scope, &defaults, depth)?;
                members.iter_mut().for_each(|members| members.extend(ends.iter().flatten()));
            }
        }
        Ok(())
    }

    /// `a -> b -> {c d} [attributes]`, and the vertices at each of its joints.
    fn chain(
        &mut self,
        scope: &mut Scope<'a>,
        defaults: &Attributes<'a>,
        depth: usize,
    ) -> Result<Vec<Vec<usize>>> {
        let (place, mut joints) = (self.tokens.place, Vec::new());
        let [own, other] = if self.directed { ["->", "--"] } else { ["--", "->"] };
        loop {
            joints.push(match self.tokens.name()? {
                Some(_) if joints.is_empty() && self.tokens.eat("=")? => {
                    return self.name("a value").map(|_| joints);
                }
                Some(first) => self.vertices(first)?,
                None => self.subgraph(scope, !joints.is_empty(), defaults, depth)?,
            });
            if !self.tokens.eat(own)? {
                break;
            }
        }
        if self.tokens.next == DotToken::Fixed(other) {
            let kind = if self.directed { "digraph" } else { "graph" };
            return self.tokens.expected(&format!("{own}, as this is a {kind}"));
        }
        let attributes = self.attributes()?;
        for pair in joints.windows(2) {
            if pair[0].len().min(pair[1].len()) > 1 {
                self.admit(pair[0].len().saturating_mul(pair[1].len()))?;
            }
            for ends in pair[0].iter().flat_map(|&from| pair[1].iter().map(move |&to| (from, to))) {
                self.edge(ends, &attributes, defaults, place)?;
            }
        }
        Ok(joints)
    }

    fn admit(&self, more: usize) -> Result<()> {
        // A named edge waits in a table, where it takes as much room as this many arcs.
        const ARCS_PER_NAMED_EDGE: usize = 6;
        let more = if self.strict { more.saturating_mul(ARCS_PER_NAMED_EDGE) } else { more };
        self.links.admit(more.saturating_add(self.named_edges.len() * ARCS_PER_NAMED_EDGE))
    }

    /// An edge that is named again takes the statement's own attributes, but not the `defaults`.
    fn edge(
        &mut self,
        (from, to): (usize, usize),
        own: &Attributes<'a>,
        defaults: &Attributes<'a>,
        place: &'a str,
    ) -> Result<()> {
        if !self.strict && own.key.is_none() {
            return self.add((from, to), &own.or(defaults), place);
        }
        if self.named_edges.len() == self.named_edges.capacity() {
            self.admit(0)?;
        }
        let ends = if self.directed { (from, to) } else { (from.min(to), from.max(to)) };
        let edge = self
            .named_edges
            .entry((ends, own.key.clone().filter(|_| !self.strict)))
            .or_insert_with(|| NamedEdge { ends: (from, to), attributes: own.or(defaults), place });
        if own.key.is_none() || own.key == edge.attributes.key {
            edge.attributes =
                Attributes { key: edge.attributes.key.clone(), ..own.or(&edge.attributes) };
            edge.place = if own.weight.is_some() { place } else { edge.place };
        }
        Ok(())
    }

    /// A list of vertices whose first `name` has been read.
    fn vertices(&mut self, mut name: Cow<'a, str>) -> Result<Vec<usize>> {
        let mut vertices = Vec::new();
        loop {
            vertices.push(self.names.vertex(name));
            while self.tokens.eat(":")? {
                self.name("a port")?;
            }
            if !self.tokens.eat(",")? {
                return Ok(vertices);
            }
            name = self.name("a vertex")?;
        }
    }

    /// All its vertices if it is the end of an edge, and else only those just named.
    fn subgraph(
        &mut self,
        parent: &mut Scope<'a>,
        is_target: bool,
        defaults: &Attributes<'a>,
        depth: usize,
    ) -> Result<Vec<usize>> {
        let name = if self.tokens.eat("subgraph")? {
            self.tokens.name()?
        } else if self.tokens.next == DotToken::Fixed("{") {
            None
        } else {
            return self.tokens.expected("a vertex, a subgraph or '}'");
        };
        let (mut anonymous, mut named_here) = (Scope::default(), BTreeSet::new());
        let scope = name.map_or(&mut anonymous, |name| parent.subgraphs.entry(name).or_default());
        self.block(scope, defaults, depth, Some(&mut named_here))?;
        scope.vertices.extend(&named_here);
        let is_end = is_target || matches!(self.tokens.next, DotToken::Fixed("--" | "->"));
        Ok(if is_end { &scope.vertices } else { &named_here }.iter().copied().collect())
    }

    /// Any number of `[key=value, ...]`.
    fn attributes(&mut self) -> Result<Attributes<'a>> {
        let mut attributes = Attributes::default();
        while self.tokens.eat("[")? {
            while !self.tokens.eat("]")? {
                let key = self.name("an attribute or ']'")?;
                let value = if self.tokens.eat("=")? { Some(self.name("a value")?) } else { None };
                if key.eq_ignore_ascii_case("weight") {
                    attributes.weight = value;
                } else if key == "dir" {
                    attributes.dir = value;
                } else if key == "key" {
                    attributes.key = value;
                }
                if !self.tokens.eat(",")? {
                    self.tokens.eat(";")?;
                }
            }
        }
        Ok(attributes)
    }

    fn name(&mut self, what: &str) -> Result<Cow<'a, str>> {
        self.tokens.name()?.map_or_else(|| self.tokens.expected(what), Ok)
    }
}

//! Graphviz's DOT language, by recursive descent. Of the attributes only `weight` matters.

use super::document::{Conventions, Document};
use super::dot_tokens::{Token, Tokens};
use super::links::{Links, Repeats};
use super::names::Names;
use super::reading::Reading;
use crate::Result;
use crate::graph::labels::Labels;
use rustc_hash::FxHashMap;
use std::{borrow::Cow, collections::BTreeSet};

/// How many lines `strict digraph NAME {` may be spread over.
const OPENING_LINES: usize = 8;

type Weight<'a> = Option<Cow<'a, str>>;

/// `strict`, and whether the graph is directed, up to and with its `{`.
fn opening(tokens: &mut Tokens) -> Result<(bool, bool)> {
    let strict = tokens.eat("strict")?;
    let directed = tokens.eat("digraph")?;
    if !directed && !tokens.eat("graph")? {
        return tokens.expected("graph or digraph");
    }
    tokens.name()?;
    if tokens.next != Token::Fixed("{") {
        return tokens.expected("'{'");
    }
    Ok((strict, directed))
}

pub(super) fn starts(document: Document) -> bool {
    // Only the opening is looked at, so that no line number is sought in a large file.
    let head = document.body.lines().take(OPENING_LINES).map(|line| line.len() + 1).sum::<usize>();
    let head = &document.body[..head.min(document.body.len())];
    let head = Document { text: head, body: head, ..document };
    Tokens::new(head).and_then(|mut tokens| opening(&mut tokens)).is_ok()
}

pub(super) fn read(mut document: Document) -> Result<Vec<Reading>> {
    let (mut tokens, mut readings) = (Tokens::new(document)?, Vec::new());
    while readings.is_empty() || tokens.next != Token::End {
        document = document.cut_at(tokens.place);
        let (strict, directed) = opening(&mut tokens)?;
        let (names, links) = (Names::new(0), Links::new(document));
        let subgraphs = FxHashMap::default();
        let mut parser =
            Parser { document, tokens: &mut tokens, directed, names, links, subgraphs };
        parser.block(None, 0, None)?;
        if parser.names.len() == 0 {
            return Err(document.error(document.body, "the graph has no vertices"));
        }
        let vertices = (parser.names.len(), Labels::Names(parser.names.in_order()));
        let repeats = if strict { Repeats::Strict } else { Repeats::Parallel };
        let contrary = document.conventions.directed.filter(|&asked| asked != directed);
        let unheeded = Conventions { directed: contrary, ..Conventions::default() };
        let unheeded = unheeded.unheeded("DOT, which gives each edge's direction");
        readings.push(parser.links.finish(vertices, repeats, "a DOT graph")?.warning(unheeded));
        tokens.eat(";")?;
    }
    Ok(readings)
}

struct Parser<'t, 'a> {
    document: Document<'a>,
    tokens: &'t mut Tokens<'a>,
    directed: bool,
    names: Names<'a>,
    links: Links<'a>,
    /// A subgraph that is opened again still has the vertices it had.
    subgraphs: FxHashMap<Cow<'a, str>, BTreeSet<usize>>,
}

impl<'a> Parser<'_, 'a> {
    /// `{ statements }`, whose edges have `weight` unless they say otherwise.
    fn block(
        &mut self,
        mut weight: Weight<'a>,
        depth: usize,
        mut members: Option<&mut BTreeSet<usize>>,
    ) -> Result<()> {
        let depth = self.document.nest(self.tokens.place, depth)?;
        if !self.tokens.eat("{")? {
            return self.tokens.expected("'{'");
        }
        while !self.tokens.eat("}")? {
            if self.tokens.eat("edge")? {
                weight = self.attributes()?.or(weight);
            } else if self.tokens.eat("node")? || self.tokens.eat("graph")? {
                self.attributes()?;
            } else if !self.tokens.eat(";")? {
                let ends = self.chain(&weight, depth)?;
                members.iter_mut().for_each(|members| members.extend(ends.iter().flatten()));
            }
        }
        Ok(())
    }

    /// `a -> b -> {c d} [attributes]`, and the vertices at each of its joints.
    fn chain(&mut self, weight: &Weight<'a>, depth: usize) -> Result<Vec<Vec<usize>>> {
        let (place, mut joints) = (self.tokens.place, Vec::new());
        let first = self.tokens.name()?;
        if first.is_some() && self.tokens.eat("=")? {
            return self.name("a value").map(|_| joints);
        }
        joints.push(self.joint(first, false, weight, depth)?);
        let [own, other] = if self.directed { ["->", "--"] } else { ["--", "->"] };
        while self.tokens.eat(own)? {
            let first = self.tokens.name()?;
            joints.push(self.joint(first, true, weight, depth)?);
        }
        if self.tokens.next == Token::Fixed(other) {
            let kind = if self.directed { "digraph" } else { "graph" };
            return self.tokens.expected(&format!("{own}, as this is a {kind}"));
        }
        let given = self.attributes()?;
        let weight = given.as_deref().or(weight.as_deref());
        for pair in joints.windows(2) {
            if pair[0].len().min(pair[1].len()) > 1 {
                self.links.admit(pair[0].len().saturating_mul(pair[1].len()))?;
            }
            for ends in pair[0].iter().flat_map(|&from| pair[1].iter().map(move |&to| (from, to))) {
                self.links.add(ends, self.directed, weight, place)?;
            }
        }
        Ok(joints)
    }

    /// A list of vertices whose `first` has been read, or else a subgraph.
    fn joint(
        &mut self,
        first: Option<Cow<'a, str>>,
        is_target: bool,
        weight: &Weight<'a>,
        depth: usize,
    ) -> Result<Vec<usize>> {
        let Some(mut name) = first else { return self.subgraph(is_target, weight, depth) };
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
        is_target: bool,
        weight: &Weight<'a>,
        depth: usize,
    ) -> Result<Vec<usize>> {
        let name = if self.tokens.eat("subgraph")? {
            self.tokens.name()?
        } else if self.tokens.next == Token::Fixed("{") {
            None
        } else {
            return self.tokens.expected("a vertex, a subgraph or '}'");
        };
        let mut named_here = BTreeSet::new();
        self.block(weight.clone(), depth, Some(&mut named_here))?;
        let Some(name) = name else { return Ok(Vec::from_iter(named_here)) };
        let members = self.subgraphs.entry(name).or_default();
        members.extend(&named_here);
        let is_end = is_target || matches!(self.tokens.next, Token::Fixed("--" | "->"));
        Ok(if is_end { &*members } else { &named_here }.iter().copied().collect())
    }

    /// Any number of `[key=value, ...]`, and the weight among them.
    fn attributes(&mut self) -> Result<Weight<'a>> {
        let mut weight = None;
        while self.tokens.eat("[")? {
            while !self.tokens.eat("]")? {
                let key = self.name("an attribute or ']'")?;
                let value = if self.tokens.eat("=")? { Some(self.name("a value")?) } else { None };
                if key.eq_ignore_ascii_case("weight") {
                    weight = value.filter(|value| !value.is_empty());
                }
                if !self.tokens.eat(",")? {
                    self.tokens.eat(";")?;
                }
            }
        }
        Ok(weight)
    }

    fn name(&mut self, what: &str) -> Result<Cow<'a, str>> {
        self.tokens.name()?.map_or_else(|| self.tokens.expected(what), Ok)
    }
}

//! GraphML. A DOCTYPE is passed over: nothing is fetched, and only XML's own entities are expanded.

use super::document::{Conventions, Document, counted, starts_with};
use super::links::{Links, Repeats};
use super::names::Names;
use super::reading::Reading;
use crate::graph::labels::Labels;
use crate::number::excerpt;
use crate::{Error, Result};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rustc_hash::FxHashSet;
use std::error::Error as _;

pub(super) fn starts(line: &str) -> bool {
    let tag = line.strip_prefix('<').and_then(|tag| tag.split([' ', '>']).next()).unwrap_or("");
    let name = tag.split_once(':').map_or(tag, |prefixed| prefixed.1);
    ["?xml", "graphml", "!--", "!DOCTYPE"].iter().any(|start| starts_with(name, start))
}

/// An element whose start tag has been read.
struct Element<'a> {
    tag: BytesStart<'a>,
    place: &'a str,
}

struct Parser<'a> {
    document: Document<'a>,
    xml: &'a str,
    reader: Reader<&'a [u8]>,
    /// The ids of the keys that hold an edge's weight.
    weight_keys: Vec<String>,
    default_weight: Option<String>,
}

/// One top-level graph so far. Graphs nested in it add to it.
struct Partial<'a> {
    names: Names<'a>,
    links: Links<'a>,
    declared: FxHashSet<usize>,
    /// Whether the file gives some edge another direction than a flag asks for.
    overrules_flag: bool,
}

pub(super) fn read(document: Document) -> Result<Vec<Reading>> {
    let mut reader = Reader::from_str(document.body);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser {
        document,
        xml: document.body,
        reader,
        weight_keys: Vec::new(),
        default_weight: None,
    };
    let root = parser.child(&mut String::new())?.filter(|root| root.is("graphml"));
    let root = root.ok_or_else(|| document.error(document.body, "<graphml> is missing"))?;
    let mut readings = Vec::new();
    while let Some(element) = parser.child(&mut String::new())? {
        if element.is("key") {
            parser.key(&element)?;
        } else if element.is("graph") {
            readings.push(parser.whole_graph(&element)?);
        } else {
            parser.skip(&element)?;
        }
    }
    if readings.is_empty() {
        return Err(document.error(root.place, "<graphml> holds no <graph>"));
    }
    if !parser.place().trim().is_empty()
        && let Ok(Some(extra)) = parser.child(&mut String::new())
    {
        return Err(document.error(extra.place, "an element follows </graphml>"));
    }
    Ok(readings)
}

impl Element<'_> {
    fn is(&self, name: &str) -> bool {
        self.tag.local_name().as_ref().eq_ignore_ascii_case(name)
    }
}

impl<'a> Parser<'a> {
    fn place(&self) -> &'a str {
        let rest = self.xml.get(self.reader.buffer_position() as usize..);
        rest.unwrap_or(self.document.end())
    }

    fn malformed(&self, place: &str, error: quick_xml::Error) -> Error {
        let cause = error.source().map_or(String::new(), |cause| format!(": {cause}"));
        self.document.error(place, format!("{error}{cause}").replace(char::is_control, " "))
    }

    /// The next element inside the open one, or `None` at its end. Text on the way goes to `text`.
    fn child(&mut self, text: &mut String) -> Result<Option<Element<'a>>> {
        loop {
            let place = self.place();
            match self.reader.read_event().map_err(|error| self.malformed(place, error))? {
                Event::Start(tag) => return Ok(Some(Element { tag, place })),
                Event::End(_) => return Ok(None),
                Event::Eof => return Err(self.document.error(place, "the XML is cut short")),
                Event::Text(part) => text.push_str(part.trim()),
                Event::CData(part) => text.push_str(part.trim()),
                Event::GeneralRef(name) => match name.resolve_char_ref() {
                    Ok(Some(character)) => text.push(character),
                    _ => text.extend(["&", &name, ";"]),
                },
                _ => {}
            }
        }
    }

    fn skip(&mut self, element: &Element) -> Result<()> {
        let skipped = self.reader.read_to_end(element.tag.name());
        skipped.map(drop).map_err(|error| self.malformed(element.place, error))
    }

    fn text(&mut self) -> Result<String> {
        let mut text = String::new();
        while let Some(inner) = self.child(&mut text)? {
            self.skip(&inner)?;
        }
        Ok(text)
    }

    fn attribute(&self, element: &Element, name: &str) -> Result<Option<String>> {
        let fault = |error| self.malformed(element.place, error);
        for attribute in element.tag.attributes() {
            let attribute = attribute.map_err(|error| fault(error.into()))?;
            if attribute.key.as_ref().eq_ignore_ascii_case(name) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0);
                return Ok(Some(value.map_err(fault)?.into_owned()));
            }
        }
        Ok(None)
    }

    fn required(&self, element: &Element, name: &str) -> Result<String> {
        let missing =
            || self.document.error(element.place, format_args!("{name}=\"...\" is missing"));
        self.attribute(element, name)?.ok_or_else(missing)
    }

    /// An attribute that is one of two pairs of spellings: no, then yes.
    fn choice(
        &self,
        element: &Element,
        name: &str,
        spellings: [[&str; 2]; 2],
    ) -> Result<Option<bool>> {
        let Some(value) = self.attribute(element, name)? else { return Ok(None) };
        let spelt =
            |ways: &[&str; 2]| ways.iter().any(|way| way.eq_ignore_ascii_case(value.trim()));
        let [[no, _], [yes, _]] = spellings;
        let wrong = || Error::input(format!("{name} is {:?}, not {yes} or {no}", excerpt(&value)));
        let found = spellings.iter().position(spelt).map(|at| Some(at == 1));
        found.ok_or_else(|| self.document.locate(element.place, wrong()))
    }

    fn key(&mut self, key: &Element) -> Result<()> {
        let id = self.required(key, "id")?;
        let domain = self.attribute(key, "for")?.unwrap_or("all".into()).to_lowercase();
        let name = self.attribute(key, "attr.name")?;
        let is_weight = name.as_ref().unwrap_or(&id).eq_ignore_ascii_case("weight");
        if !is_weight || !matches!(&*domain, "edge" | "all") {
            return self.skip(key);
        }
        self.weight_keys.push(id);
        while let Some(inner) = self.child(&mut String::new())? {
            let text = self.text()?;
            if inner.is("default") {
                self.default_weight = Some(text);
            }
        }
        Ok(())
    }

    fn whole_graph(&mut self, element: &Element) -> Result<Reading> {
        self.document = self.document.cut_at(element.place);
        let (names, links) = (Names::new(0), Links::new(self.document));
        let mut graph =
            Partial { names, links, declared: FxHashSet::default(), overrules_flag: false };
        self.graph(element, &mut graph, None, 0)?;
        if graph.names.len() == 0 {
            return Err(self.document.error(element.place, "the graph has no vertices"));
        }
        let directed = self.document.conventions.directed.filter(|_| graph.overrules_flag);
        let unheeded = Conventions { directed, ..Conventions::default() };
        let mut warnings = unheeded.unheeded("GraphML that gives an edge's direction");
        let (count, labels) = (graph.names.len(), graph.names.in_order());
        if let Some(stray) = (0..count).find(|vertex| !graph.declared.contains(vertex)) {
            let strays = counted(count - graph.declared.len(), "node");
            let label = excerpt(&labels[stray]);
            warnings.push(format!("edges name {strays} never declared, such as {label:?}"));
        }
        let vertices = (count, Labels::Names(labels));
        Ok(graph.links.finish(vertices, Repeats::Parallel, "a GraphML graph")?.warning(warnings))
    }

    fn graph(
        &mut self,
        element: &Element,
        graph: &mut Partial<'a>,
        inherited: Option<bool>,
        depth: usize,
    ) -> Result<()> {
        let depth = self.document.nest(element.place, depth)?;
        let spellings = [["undirected"; 2], ["directed"; 2]];
        let default = self.choice(element, "edgedefault", spellings)?.or(inherited);
        while let Some(child) = self.child(&mut String::new())? {
            if child.is("node") {
                graph.declared.insert(graph.names.vertex(self.required(&child, "id")?.into()));
                self.contents(graph, default, depth)?;
            } else if child.is("edge") {
                let from = graph.names.vertex(self.required(&child, "source")?.into());
                let to = graph.names.vertex(self.required(&child, "target")?.into());
                let own = self.choice(&child, "directed", [["false", "0"], ["true", "1"]])?;
                let asked = self.document.conventions.directed;
                let directed = own.or(default).or(asked).unwrap_or(false);
                graph.overrules_flag |= asked == Some(!directed);
                let weight = self.contents(graph, default, depth)?;
                let weight = weight.as_deref().or(self.default_weight.as_deref());
                graph.links.add((from, to), directed, weight, child.place)?;
            } else if child.is("hyperedge") || child.is("locator") {
                let message = "hyperedges and graphs kept elsewhere are not read: list plain edges";
                return Err(self.document.error(child.place, message));
            } else {
                self.skip(&child)?;
            }
        }
        Ok(())
    }

    /// The inside of a node or an edge, and the weight given there.
    fn contents(
        &mut self,
        graph: &mut Partial<'a>,
        directed: Option<bool>,
        depth: usize,
    ) -> Result<Option<String>> {
        let mut weight = None;
        while let Some(inner) = self.child(&mut String::new())? {
            let key = self.attribute(&inner, "key")?;
            let is_weight = |key: String| key == "weight" || self.weight_keys.contains(&key);
            if inner.is("graph") {
                self.graph(&inner, graph, directed, depth)?;
            } else if inner.is("data") && key.is_some_and(is_weight) {
                weight = Some(self.text()?).filter(|text| !text.is_empty());
            } else {
                self.skip(&inner)?;
            }
        }
        Ok(weight)
    }
}

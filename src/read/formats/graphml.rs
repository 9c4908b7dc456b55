//! GraphML.

use super::links::Repeats;
use super::network::Network;
use super::reading::Reading;
use crate::Result;
use crate::read::text::document::Document;
use crate::read::text::xml::{Element, Xml};

struct GraphmlParser<'a> {
    xml: Xml<'a>,
    /// The ids of the keys that hold an edge's weight, a node's label, and igraph's name for it.
    weight_keys: Vec<String>,
    label_keys: Vec<String>,
    name_keys: Vec<String>,
    default_weight: Option<String>,
}

/// What the inside of a node or an edge says of it.
#[derive(Default)]
struct Data {
    weight: Option<String>,
    label: Option<String>,
}

pub(crate) fn read(document: Document) -> Result<Vec<Reading>> {
    let mut parser = GraphmlParser {
        xml: Xml::open(document, "graphml")?,
        weight_keys: vec!["weight".into()],
        label_keys: vec!["label".into()],
        name_keys: Vec::new(),
        default_weight: None,
    };
    let mut readings = Vec::new();
    while let Some(element) = parser.xml.child()? {
        if element.is("key") {
            parser.key(&element)?;
        } else if element.is("graph") {
            parser.xml.document = parser.xml.document.cut_at(element.place);
            let mut network = Network::new(parser.xml.document, "GraphML");
            parser.graph(&element, &mut network, None, 0)?;
            readings.push(network.finish(Repeats::Parallel)?);
        } else {
            parser.xml.skip(&element)?;
        }
    }
    if readings.is_empty() {
        return Err(document.error(document.body, "<graphml> holds no <graph>"));
    }
    parser.xml.close().map(|()| readings)
}

impl<'a> GraphmlParser<'a> {
    fn key(&mut self, key: &Element) -> Result<()> {
        let id = self.xml.required(key, "id")?;
        let domain = self.xml.attribute(key, "for")?.unwrap_or("all".into()).to_lowercase();
        let name = self.xml.attribute(key, "attr.name")?.unwrap_or(id.clone()).to_lowercase();
        match (&*name, &*domain) {
            ("weight", "edge" | "all") => {
                self.weight_keys.push(id);
                while let Some(inner) = self.xml.child()? {
                    let text = self.xml.text()?;
                    if inner.is("default") {
                        self.default_weight = Some(text);
                    }
                }
                return Ok(());
            }
            ("label", "node" | "all") => self.label_keys.push(id),
            ("name", "node" | "all") => self.name_keys.push(id),
            _ => {}
        }
        self.xml.skip(key)
    }

    /// A graph that is nested in another adds to the same `network`.
    fn graph(
        &mut self,
        element: &Element,
        network: &mut Network<'a>,
        inherited: Option<bool>,
        depth: usize,
    ) -> Result<()> {
        let depth = self.xml.document.nest(element.place, depth)?;
        let spellings = [["undirected"; 2], ["directed"; 2]];
        let default = self.xml.choice(element, "edgedefault", spellings)?.or(inherited);
        while let Some(child) = self.xml.child()? {
            if child.is("node") {
                let vertex = network.declare(self.xml.required(&child, "id")?.into());
                let label = self.contents(network, default, depth)?.label;
                network.label(vertex, label);
            } else if child.is("edge") {
                let from = network.vertex(self.xml.required(&child, "source")?.into());
                let to = network.vertex(self.xml.required(&child, "target")?.into());
                let own = self.xml.choice(&child, "directed", [["false", "0"], ["true", "1"]])?;
                let weight = self.contents(network, default, depth)?.weight;
                let weight = weight.as_deref().or(self.default_weight.as_deref());
                network.join((from, to), own.or(default), weight, child.place)?;
            } else if child.is("hyperedge") || child.is("locator") {
                let message = "hyperedges and graphs kept elsewhere are not read: list plain edges";
                return Err(self.xml.document.error(child.place, message));
            } else {
                self.xml.skip(&child)?;
            }
        }
        Ok(())
    }

    fn contents(
        &mut self,
        network: &mut Network<'a>,
        directed: Option<bool>,
        depth: usize,
    ) -> Result<Data> {
        let mut data = Data::default();
        while let Some(inner) = self.xml.child()? {
            let key = self.xml.attribute(&inner, "key")?.filter(|_| inner.is("data"));
            let is_among = |keys: &[String]| key.as_ref().is_some_and(|key| keys.contains(key));
            if inner.is("graph") {
                self.graph(&inner, network, directed, depth)?;
            } else if is_among(&self.weight_keys) {
                data.weight = Some(self.xml.text()?).filter(|text| !text.is_empty());
            } else if is_among(&self.label_keys)
                || (is_among(&self.name_keys) && data.label.is_none())
            {
                data.label = Some(self.xml.text()?);
            } else {
                self.xml.skip(&inner)?;
            }
        }
        Ok(data)
    }
}

//! GEXF, Gephi's XML format.

use super::links::Repeats;
use super::network::Network;
use super::reading::Reading;
use crate::Result;
use crate::read::text::document::Document;
use crate::read::text::xml::{Element, Xml};

/// A mutual edge goes both ways, as an undirected one does.
const DIRECTIONS: [[&str; 2]; 2] = [["undirected", "mutual"], ["directed"; 2]];

struct GexfParser<'x, 'a> {
    xml: &'x mut Xml<'a>,
    network: Network<'a>,
    directed: Option<bool>,
    /// The id of the edge attribute that holds weights.
    weight_attribute: String,
}

pub(crate) fn starts(document: Document) -> bool {
    // A declaration and a few comments may come first. A short head keeps errors cheap.
    const HEAD_BYTES: usize = 1 << 12;
    Xml::open(document.head(HEAD_BYTES), "gexf").is_ok()
}

pub(crate) fn read(document: Document) -> Result<Vec<Reading>> {
    let (mut xml, mut readings) = (Xml::open(document, "gexf")?, Vec::new());
    while let Some(element) = xml.child()? {
        if !element.is("graph") {
            xml.skip(&element)?;
            continue;
        }
        xml.document = xml.document.cut_at(element.place);
        let directed = xml.choice(&element, "defaultedgetype", DIRECTIONS)?;
        let is_dynamic = xml.attribute(&element, "mode")?.is_some_and(|mode| mode == "dynamic");
        let network = Network::new(xml.document, "GEXF");
        let mut parser =
            GexfParser { xml: &mut xml, network, directed, weight_attribute: "weight".into() };
        parser.contents(&element, 0)?;
        let times =
            "the graph changes over time, and was read with the edges of all times together";
        readings.push(
            parser.network.finish(Repeats::Parallel)?.warning(is_dynamic.then(|| times.into())),
        );
    }
    if readings.is_empty() {
        return Err(document.error(document.body, "<gexf> holds no <graph>"));
    }
    xml.close().map(|()| readings)
}

impl GexfParser<'_, '_> {
    /// The nodes and edges inside an element, however deep. A node may hold others.
    fn contents(&mut self, element: &Element, depth: usize) -> Result<()> {
        let depth = self.xml.document.nest(element.place, depth)?;
        while let Some(child) = self.xml.child()? {
            if child.is("node") {
                let vertex = self.network.declare(self.xml.required(&child, "id")?.into());
                self.network.label(vertex, self.xml.attribute(&child, "label")?);
                self.contents(&child, depth)?;
            } else if child.is("edge") {
                self.edge(&child)?;
            } else if child.is("nodes") || child.is("edges") {
                self.contents(&child, depth)?;
            } else if child.is("attributes") {
                self.attributes(&child)?;
            } else {
                self.xml.skip(&child)?;
            }
        }
        Ok(())
    }

    fn attributes(&mut self, element: &Element) -> Result<()> {
        let of_edges = self.xml.attribute(element, "class")?.is_some_and(|class| class == "edge");
        while let Some(attribute) = self.xml.child()? {
            let title = self.xml.attribute(&attribute, "title")?;
            if of_edges && title.is_some_and(|title| title.eq_ignore_ascii_case("weight")) {
                self.weight_attribute = self.xml.required(&attribute, "id")?;
            }
            self.xml.skip(&attribute)?;
        }
        Ok(())
    }

    fn edge(&mut self, edge: &Element) -> Result<()> {
        let from = self.network.vertex(self.xml.required(edge, "source")?.into());
        let to = self.network.vertex(self.xml.required(edge, "target")?.into());
        let directed = self.xml.choice(edge, "type", DIRECTIONS)?.or(self.directed);
        let mut weight = self.xml.attribute(edge, "weight")?;
        while let Some(inner) = self.xml.child()? {
            if !inner.is("attvalues") {
                self.xml.skip(&inner)?;
                continue;
            }
            while let Some(value) = self.xml.child()? {
                if self.xml.attribute(&value, "for")?.as_ref() == Some(&self.weight_attribute) {
                    weight = self.xml.attribute(&value, "value")?;
                }
                self.xml.skip(&value)?;
            }
        }
        self.network.join((from, to), directed, weight.as_deref(), edge.place)
    }
}

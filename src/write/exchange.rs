//! A graph in the formats of other graph programs: GraphML, GEXF, GML, Pajek, DIMACS and the rest.
//!
//! Those that keep parallel edges repeat an edge for a small multiplicity, and give it a weight
//! otherwise. The others always give weights.

use super::label;
use super::listing::Listing;
use crate::{Error, Result};
use quick_xml::escape::escape;
use std::io::{self, Write};

/// An edge's ends, and its weight unless the graph needs none.
type Edge = (usize, usize, Option<String>);

impl Listing<'_> {
    /// The edges, each repeated if that can show every multiplicity.
    fn parallel_edges(&self) -> impl Iterator<Item = Edge> {
        let repeats = self.repeats();
        self.links().flat_map(move |(from, to, entry)| {
            let weight = repeats.is_none().then(|| self.graph.weight(entry).to_string());
            std::iter::repeat_n((from, to, weight), repeats.map_or(1, |all| all[entry] as usize))
        })
    }

    /// The edges, each once.
    fn weighted_edges(&self) -> impl Iterator<Item = Edge> {
        let weighted = !self.graph.is_unweighted();
        self.links().map(move |(from, to, entry)| {
            (from, to, weighted.then(|| self.graph.weight(entry).to_string()))
        })
    }

    fn direction(&self) -> &'static str {
        if self.symmetric { "undirected" } else { "directed" }
    }

    pub(super) fn graphml(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "{XML_DECLARATION}\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">"
        )?;
        if self.repeats().is_none() {
            let fits = |edge: Edge| edge.2.is_some_and(|weight| weight.parse::<i64>().is_ok());
            let kind = if self.parallel_edges().all(fits) { "long" } else { "string" };
            writeln!(
                out,
                r#"  <key id="weight" for="edge" attr.name="weight" attr.type="{kind}"/>"#
            )?;
        }
        writeln!(out, r#"  <graph edgedefault="{}">"#, self.direction())?;
        let names = self.spelt(xml_attribute);
        names.iter().try_for_each(|name| writeln!(out, r#"    <node id="{name}"/>"#))?;
        for (from, to, weight) in self.parallel_edges() {
            write!(out, r#"    <edge source="{}" target="{}""#, names[from], names[to])?;
            match weight {
                Some(weight) => writeln!(out, r#"><data key="weight">{weight}</data></edge>"#)?,
                None => writeln!(out, "/>")?,
            }
        }
        writeln!(out, "  </graph>\n</graphml>")
    }

    pub(super) fn gexf(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "{XML_DECLARATION}\n<gexf xmlns=\"http://www.gexf.net/1.2draft\" version=\"1.2\">"
        )?;
        writeln!(out, "  <graph defaultedgetype=\"{}\">\n    <nodes>", self.direction())?;
        let names = self.spelt(xml_attribute);
        for name in &names {
            writeln!(out, r#"      <node id="{name}" label="{name}"/>"#)?;
        }
        writeln!(out, "    </nodes>\n    <edges>")?;
        for (id, (from, to, weight)) in self.parallel_edges().enumerate() {
            let weight = weight.map_or(String::new(), |weight| format!(r#" weight="{weight}""#));
            let (from, to) = (&names[from], &names[to]);
            writeln!(out, r#"      <edge id="{id}" source="{from}" target="{to}"{weight}/>"#)?;
        }
        writeln!(out, "    </edges>\n  </graph>\n</gexf>")
    }

    pub(super) fn gml(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "graph [\n  directed {}", u8::from(!self.symmetric))?;
        if self.repeats().is_some() && !self.graph.is_unweighted() {
            writeln!(out, "  multigraph 1")?;
        }
        // Ids are integers. Labels that are too serve as ids, so that they name the same vertices.
        let labels = self.spelt(gml_string);
        let is_id = |label: &String| label.parse::<i32>().is_ok_and(|id| id.to_string() == *label);
        let keeps_labels = labels.iter().all(is_id);
        let id =
            |vertex: usize| if keeps_labels { labels[vertex].clone() } else { vertex.to_string() };
        for (vertex, label) in labels.iter().enumerate() {
            writeln!(out, "  node [ id {} label \"{label}\" ]", id(vertex))?;
        }
        for (from, to, weight) in self.parallel_edges() {
            let weight = match weight {
                // GML's integers have 32 bits.
                Some(weight) if weight.parse::<i32>().is_ok() => format!(" weight {weight}"),
                Some(weight) => format!(" weight \"{weight}\""),
                None => String::new(),
            };
            writeln!(out, "  edge [ source {} target {}{weight} ]", id(from), id(to))?;
        }
        writeln!(out, "]")
    }

    pub(super) fn pajek(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "*Vertices {}", self.graph.vertex_count())?;
        for (number, label) in (1..).zip(self.graph.labels()) {
            writeln!(out, "{number} \"{}\"", label::terminal(&label).replace('"', "&#34;"))?;
        }
        writeln!(out, "{}", if self.symmetric { "*Edges" } else { "*Arcs" })?;
        self.parallel_edges().try_for_each(|edge| numbered("", edge, out))
    }

    pub(super) fn dimacs(&self, out: &mut dyn Write) -> io::Result<()> {
        let (problem, kind) = if self.symmetric { ("edge", "e ") } else { ("sp", "a ") };
        writeln!(out, "p {problem} {} {}", self.graph.vertex_count(), self.links().count())?;
        self.weighted_edges().try_for_each(|(from, to, weight)| {
            // Each arc of a shortest-path problem has a length.
            let weight = weight.or_else(|| (!self.symmetric).then(|| "1".into()));
            numbered(kind, (from, to, weight), out)
        })
    }

    pub(super) fn contest(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{} {}", self.graph.vertex_count(), self.links().count())?;
        self.weighted_edges().try_for_each(|edge| numbered("", edge, out))
    }

    pub(super) fn adjlist(&self, out: &mut dyn Write) -> Result<()> {
        if !self.graph.is_unweighted() {
            return Err(Error::input("adjlist cannot hold multiplicities: use edges or graphml"));
        }
        if !self.symmetric {
            writeln!(out, "# Directed graph")?;
        }
        let (names, mut links) =
            (self.spelt(|name| label::word(name).into()), self.links().peekable());
        for (vertex, name) in names.iter().enumerate() {
            write!(out, "{name}")?;
            while let Some((_, to, _)) = links.next_if(|link| link.0 == vertex) {
                write!(out, " {}", names[to])?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    pub(super) fn metis(&self, out: &mut dyn Write) -> Result<()> {
        if !self.symmetric || self.loops() > 0 {
            return Err(Error::input("metis cannot hold directions or loops: use mtx or edges"));
        }
        let (graph, weighted) = (self.graph, !self.graph.is_unweighted());
        let has_weights = if weighted { " 1" } else { "" };
        writeln!(out, "{} {}{has_weights}", graph.vertex_count(), graph.arc_count() / 2)?;
        for vertex in 0..graph.vertex_count() {
            let neighbours = graph.matrix().row(vertex).map(|(to, entry)| match weighted {
                true => format!("{} {}", to + 1, graph.weight(entry)),
                false => (to + 1).to_string(),
            });
            writeln!(out, "{}", neighbours.collect::<Vec<_>>().join(" "))?;
        }
        Ok(())
    }
}

const XML_DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

/// An edge between vertices that are numbered from 1.
fn numbered(prefix: &str, (from, to, weight): Edge, out: &mut dyn Write) -> io::Result<()> {
    let weight = weight.map_or(String::new(), |weight| format!(" {weight}"));
    writeln!(out, "{prefix}{} {}{weight}", from + 1, to + 1)
}

/// XML turns a bare tab or new line in an attribute into a space, and allows no other control.
fn xml_attribute(label: &str) -> String {
    let spelt = |c: char| match c {
        '\t' | '\n' | '\r' => format!("&#{};", u32::from(c)),
        _ => escape(label::terminal(c.encode_utf8(&mut [0; 4]))).into_owned(),
    };
    label.chars().map(spelt).collect()
}

/// GML is printable ASCII, with a numbered entity for every other character.
fn gml_string(label: &str) -> String {
    let spelt = |c: char| match c {
        ' '..='~' if c != '"' && c != '&' => c.to_string(),
        _ => format!("&#{};", u32::from(c)),
    };
    label.chars().map(spelt).collect()
}

//! A graph in the formats of other graph programs: GraphML, GEXF, GML, Pajek, DIMACS and the rest.
//!
//! Those that keep parallel edges repeat an edge for a small multiplicity, and give it a weight
//! otherwise. The others always give weights. A comment says that weights count, so that the file
//! reads back with no setting. A weight that the format's own numbers cannot hold is refused.

use super::label;
use super::listing::{Listing, cannot_hold, weight_text};
use crate::label::{LABELS_NOTE, NEIGHBOURS_NOTE, WEIGHTS_NOTE};
use crate::number::excerpt;
use crate::{Error, Format, Result};
use quick_xml::escape::escape;
use std::io::{self, Write};

/// An edge's ends, and its weight unless the graph needs none.
type Edge = (usize, usize, Option<String>);

impl Listing<'_> {
    /// The edges, each repeated if that can show every multiplicity.
    fn parallel_edges(&self) -> impl Iterator<Item = Edge> {
        let repeats = self.repeats();
        self.links().flat_map(move |(from, to, entry)| {
            let weight = repeats.is_none().then(|| weight_text(&self.graph.weight(entry)));
            std::iter::repeat_n((from, to, weight), repeats.map_or(1, |all| all[entry] as usize))
        })
    }

    /// The edges, each once.
    fn weighted_edges(&self) -> impl Iterator<Item = Edge> {
        let weighted = !self.graph.is_unweighted();
        self.links().map(move |(from, to, entry)| {
            (from, to, weighted.then(|| weight_text(&self.graph.weight(entry))))
        })
    }

    /// Refuses a weight that does not fit the format, and says whether there are any.
    fn has_weights(&self, format: Format, fits: fn(&str) -> bool) -> Result<bool> {
        let can_repeat = !matches!(format, Format::Dimacs | Format::Metis);
        if self.graph.is_unweighted() || (can_repeat && self.repeats().is_some()) {
            return Ok(false);
        }
        match self.weighted_edges().filter_map(|edge| edge.2).find(|weight| !fits(weight)) {
            Some(weight) => Err(cannot_hold(format, &format!("the weight {}", excerpt(&weight)))),
            None => Ok(true),
        }
    }

    fn direction(&self) -> &'static str {
        if self.symmetric { "undirected" } else { "directed" }
    }

    pub(super) fn graphml(&self, out: &mut dyn Write) -> Result<()> {
        let longs = self.has_weights(Format::GraphMl, is_long).map(|has| (has, "long"));
        let doubles = || self.has_weights(Format::GraphMl, is_double).map(|has| (has, "double"));
        let (has_weights, kind) = longs.or_else(|_| doubles())?;
        open_xml(has_weights, out)?;
        writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
        if has_weights {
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
        Ok(writeln!(out, "  </graph>\n</graphml>")?)
    }

    pub(super) fn gexf(&self, out: &mut dyn Write) -> Result<()> {
        open_xml(self.has_weights(Format::Gexf, is_double)?, out)?;
        writeln!(out, r#"<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">"#)?;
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
        Ok(writeln!(out, "    </edges>\n  </graph>\n</gexf>")?)
    }

    pub(super) fn gml(&self, out: &mut dyn Write) -> Result<()> {
        if self.has_weights(Format::Gml, |weight| is_long(weight) || is_double(weight))? {
            writeln!(out, "# {WEIGHTS_NOTE}")?;
        }
        // Ids are integers. Labels that are too serve as ids, so that they name the same vertices.
        let labels = self.spelt(gml_string);
        let is_id = |label: &String| label.parse::<i32>().is_ok_and(|id| id.to_string() == *label);
        let keeps_labels = labels.iter().all(is_id);
        if !keeps_labels {
            writeln!(out, "# {LABELS_NOTE}")?;
        }
        writeln!(out, "graph [\n  directed {}", u8::from(!self.symmetric))?;
        if self.repeats().is_some() && !self.graph.is_unweighted() {
            writeln!(out, "  multigraph 1")?;
        }
        let id =
            |vertex: usize| if keeps_labels { labels[vertex].clone() } else { vertex.to_string() };
        for (vertex, label) in labels.iter().enumerate() {
            writeln!(out, "  node [ id {} label \"{label}\" ]", id(vertex))?;
        }
        for (from, to, weight) in self.parallel_edges() {
            let weight = weight.map_or(String::new(), |weight| format!(" weight {weight}"));
            writeln!(out, "  edge [ source {} target {}{weight} ]", id(from), id(to))?;
        }
        Ok(writeln!(out, "]")?)
    }

    pub(super) fn pajek(&self, out: &mut dyn Write) -> Result<()> {
        if self.has_weights(Format::Pajek, is_double)? {
            writeln!(out, "% {WEIGHTS_NOTE}")?;
        }
        writeln!(out, "*Vertices {}", self.graph.vertex_count())?;
        for (number, label) in (1..).zip(self.graph.labels()) {
            writeln!(out, "{number} \"{}\"", pajek_string(&label))?;
        }
        writeln!(out, "{}", if self.symmetric { "*Edges" } else { "*Arcs" })?;
        Ok(self.parallel_edges().try_for_each(|edge| numbered("", edge, out))?)
    }

    pub(super) fn dimacs(&self, out: &mut dyn Write) -> Result<()> {
        if self.has_weights(Format::Dimacs, is_long)? {
            writeln!(out, "c {WEIGHTS_NOTE}")?;
        }
        let (problem, kind) = if self.symmetric { ("edge", "e ") } else { ("sp", "a ") };
        writeln!(out, "p {problem} {} {}", self.graph.vertex_count(), self.links().count())?;
        self.weighted_edges().try_for_each(|(from, to, weight)| {
            // Each arc of a shortest-path problem has a length.
            let weight = weight.or_else(|| (!self.symmetric).then(|| "1".into()));
            Ok(numbered(kind, (from, to, weight), out)?)
        })
    }

    /// A contest's program reads nothing but numbers, so no comment can say what they mean.
    pub(super) fn contest(&self, out: &mut dyn Write) -> Result<()> {
        if !self.symmetric || !self.graph.is_unweighted() {
            return Err(Error::input(
                "contest cannot say that edges have directions or weights: use dimacs or edges",
            ));
        }
        writeln!(out, "{} {}", self.graph.vertex_count(), self.links().count())?;
        Ok(self.weighted_edges().try_for_each(|edge| numbered("", edge, out))?)
    }

    pub(super) fn adjlist(&self, out: &mut dyn Write) -> Result<()> {
        if !self.graph.is_unweighted() {
            return Err(Error::input("adjlist cannot hold multiplicities: use edges or graphml"));
        }
        // networkx knows of no quotes.
        if let Some(name) = self.graph.labels().find(|name| label::word(name) != *name) {
            return Err(cannot_hold(Format::Adjlist, &format!("the label {:?}", excerpt(&name))));
        }
        self.heading(Some(NEIGHBOURS_NOTE), out)?;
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
        let is_positive = |weight: &str| weight.parse::<i32>().is_ok_and(|weight| weight > 0);
        let (graph, weighted) = (self.graph, self.has_weights(Format::Metis, is_positive)?);
        if weighted {
            writeln!(out, "% {WEIGHTS_NOTE}")?;
        }
        let has_weights = if weighted { " 1" } else { "" };
        writeln!(out, "{} {}{has_weights}", graph.vertex_count(), graph.arc_count() / 2)?;
        for vertex in 0..graph.vertex_count() {
            let neighbours = graph.matrix().row(vertex).map(|(to, entry)| {
                if weighted {
                    format!("{} {}", to + 1, graph.weight(entry))
                } else {
                    (to + 1).to_string()
                }
            });
            writeln!(out, "{}", neighbours.collect::<Vec<_>>().join(" "))?;
        }
        Ok(())
    }
}

fn open_xml(has_weights: bool, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    if has_weights { writeln!(out, "<!-- {WEIGHTS_NOTE} -->") } else { Ok(()) }
}

fn is_long(weight: &str) -> bool {
    weight.parse::<i64>().is_ok()
}

/// Whether a program that reads this weight as a double prints it the same.
fn is_double(weight: &str) -> bool {
    weight.parse::<f64>().is_ok_and(|double| double.to_string() == weight)
}

/// An edge between vertices that are numbered from 1.
fn numbered(prefix: &str, (from, to, weight): Edge, out: &mut dyn Write) -> io::Result<()> {
    let weight = weight.map_or(String::new(), |weight| format!(" {weight}"));
    writeln!(out, "{prefix}{} {}{weight}", from + 1, to + 1)
}

/// The label with a numbered entity for each character that `is_special` by itself and what follows it,
/// or that a terminal or a reader would act on.
fn with_entities(label: &str, is_special: impl Fn(char, &str) -> bool) -> String {
    let spelt = |(at, c): (usize, char)| {
        let is_entity =
            label::is_active(c) || c == '\u{feff}' || is_special(c, &label[at + c.len_utf8()..]);
        if is_entity { format!("&#{};", u32::from(c)) } else { c.to_string() }
    };
    label.char_indices().map(spelt).collect()
}

fn xml_attribute(label: &str) -> String {
    with_entities(&escape(label), |_, _| false)
}

/// networkx resolves no entities in Pajek, so an ampersand stays unless it could start one.
fn pajek_string(label: &str) -> String {
    let is_entity = |rest: &str| {
        rest.trim_start_matches(|c: char| c == '#' || c.is_ascii_alphanumeric()).starts_with(';')
    };
    with_entities(label, |c, rest| matches!(c, '"' | '\\') || (c == '&' && is_entity(rest)))
}

/// GML is printable ASCII, with a numbered entity for every other character.
fn gml_string(label: &str) -> String {
    with_entities(label, |c, _| !c.is_ascii() || matches!(c, '"' | '&'))
}

//! A graph seen as a list of edges, and the plainest formats that are written from that list.

use super::label;
use crate::label::{VERTICES_NOTE, WEIGHTS_NOTE};
use crate::matrix::sparse::Values;
use crate::number::decimal_places;
use crate::{Error, Format, Graph, Rational};
use num_bigint::BigInt;
use num_traits::{Pow, Signed};
use std::io::{self, Write};

/// The most parallel edges that a format with no weights is made to repeat.
pub(super) const MAX_PARALLEL: i64 = 100;

/// How many labels `text` shows at each end of a long list.
const LABELS_AT_EACH_END: usize = 6;

/// A graph as a list of edges.
pub(super) struct Listing<'a> {
    pub(super) graph: &'a Graph,
    pub(super) symmetric: bool,
    /// Whether an arc and its reverse are listed as one edge.
    undirected: bool,
}

impl<'a> Listing<'a> {
    pub(super) fn of(graph: &'a Graph, both_arcs: bool) -> Self {
        let symmetric = graph.is_symmetric();
        Self { graph, symmetric, undirected: symmetric && !both_arcs }
    }

    /// The two ends of each edge, and the index of its multiplicity.
    pub(super) fn links(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.graph.matrix().entries().filter(|(from, to, _)| !self.undirected || from <= to)
    }

    /// The multiplicities, if each can be written as so many parallel edges.
    pub(super) fn repeats(&self) -> Option<&'a [i64]> {
        let Values::Narrow(values) = self.graph.matrix().values() else { return None };
        let are_counts = values.iter().all(|value| (1..=MAX_PARALLEL).contains(value));
        (are_counts && self.graph.is_of_integers()).then_some(values)
    }

    pub(super) fn loops(&self) -> usize {
        self.graph.matrix().entries().filter(|(from, to, _)| from == to).count()
    }

    pub(super) fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (graph, loops) = (self.graph, self.loops());
        let (vertices, arcs) = (graph.vertex_count(), graph.arc_count());
        writeln!(out, "vertices   {vertices}\narcs       {arcs}")?;
        if self.symmetric {
            writeln!(out, "edges      {}", (arcs + loops) / 2)?;
        }
        writeln!(out, "loops      {loops}\nisolated   {}", graph.isolated_count())?;
        let yes = |is: bool| if is { "yes" } else { "no" };
        writeln!(out, "symmetric  {}", yes(self.symmetric))?;
        writeln!(out, "weighted   {}", yes(!graph.is_unweighted()))?;
        write!(out, "labels    ")?;
        let left_out = LABELS_AT_EACH_END..vertices.saturating_sub(LABELS_AT_EACH_END);
        for vertex in 0..vertices {
            if !left_out.contains(&vertex) {
                write!(out, " {}", label::shown(&graph.label(vertex)))?;
            } else if vertex == left_out.start {
                write!(out, " ...")?;
            }
        }
        writeln!(out)
    }

    /// Node-link JSON, as networkx has it, with the graph's size beside.
    pub(super) fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (graph, is_weighted) = (self.graph, !self.graph.is_unweighted());
        let note =
            if is_weighted { format!("\"comment\": \"{WEIGHTS_NOTE}\"") } else { String::new() };
        writeln!(
            out,
            "{{\"graph\": {{{note}}}, \"directed\": {}, \"multigraph\": false,",
            !self.symmetric
        )?;
        let (vertices, arcs, symmetric) = (graph.vertex_count(), graph.arc_count(), self.symmetric);
        writeln!(out, " \"vertices\": {vertices}, \"arcs\": {arcs}, \"symmetric\": {symmetric},")?;
        write!(out, " \"labels\": {},\n \"nodes\": [", label::json_list(graph.labels()))?;
        let (names, comma) = (self.spelt(label::json), |at: usize| if at == 0 { "" } else { "," });
        for (at, name) in names.iter().enumerate() {
            write!(out, "{}\n  {{\"id\": {name}}}", comma(at))?;
        }
        write!(out, "],\n \"edges\": [")?;
        for (at, (from, to, entry)) in self.links().enumerate() {
            write!(
                out,
                "{}\n  {{\"source\": {}, \"target\": {}",
                comma(at),
                names[from],
                names[to]
            )?;
            if is_weighted {
                write!(out, ", \"weight\": {}", number_or_string(&graph.weight(entry)))?;
            }
            write!(out, "}}")?;
        }
        writeln!(out, "]}}")
    }

    /// The comments above a list of edges or neighbours, with which it reads back as it is.
    pub(super) fn heading(&self, note: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
        let graph = self.graph;
        writeln!(out, "# {} graph", if self.undirected { "Undirected" } else { "Directed" })?;
        note.iter().try_for_each(|note| writeln!(out, "# {note}"))?;
        // Numbers are put in order when they are read, but an isolated vertex has no line.
        let has_names = (0..graph.vertex_count()).any(|vertex| graph.number(vertex).is_none());
        if has_names || graph.isolated_count() > 0 {
            writeln!(out, "# {VERTICES_NOTE}{}", label::json_list(graph.labels()))?;
        }
        Ok(())
    }

    pub(super) fn spelt(&self, spell: impl Fn(&str) -> String) -> Vec<String> {
        self.graph.labels().map(|label| spell(&label)).collect()
    }

    pub(super) fn edges(&self, out: &mut dyn Write) -> io::Result<()> {
        let names = self.spelt(|label| label::word(label).into());
        let weighted = !self.graph.is_unweighted();
        self.heading(weighted.then_some(WEIGHTS_NOTE), out)?;
        self.links().try_for_each(|(from, to, entry)| {
            write!(out, "{} {}", names[from], names[to])?;
            if weighted {
                write!(out, " {}", weight_text(&self.graph.weight(entry)))?;
            }
            writeln!(out)
        })
    }

    pub(super) fn dot(&self, out: &mut dyn Write) -> io::Result<()> {
        let (kind, link) = if self.undirected { ("graph", "--") } else { ("digraph", "->") };
        let repeats = self.repeats();
        if repeats.is_none() {
            writeln!(out, "// {WEIGHTS_NOTE}")?;
        }
        writeln!(out, "{kind} {{")?;
        let names = self.spelt(label::dot);
        for name in &names {
            // Graphviz would draw `&lt;` as `<`, and takes a name that starts with `%` for its own.
            if name.contains(['&', '%']) {
                writeln!(out, "  {name} [label={}];", name.replace('&', "&amp;"))?;
            } else {
                writeln!(out, "  {name};")?;
            }
        }
        for (from, to, entry) in self.links() {
            let (from, to) = (&names[from], &names[to]);
            if let Some(repeats) = repeats {
                (0..repeats[entry]).try_for_each(|_| writeln!(out, "  {from} {link} {to};"))?;
            } else {
                let weight = number_or_string(&self.graph.weight(entry));
                writeln!(out, "  {from} {link} {to} [weight={weight}, label={weight}];")?;
            }
        }
        writeln!(out, "}}")
    }
}

pub(super) fn cannot_hold(format: Format, what: &str) -> Error {
    Error::input(format!("{format} cannot hold {what}: use json or edges"))
}

/// A weight as other programs can read it: `0.7` where decimals are exact, and otherwise `1/3`.
pub(super) fn weight_text(weight: &Rational) -> String {
    let Some(places @ 1..) = decimal_places(weight.denom().clone()) else {
        return weight.to_string();
    };
    let digits =
        (weight.numer().abs() * Pow::pow(BigInt::from(10), places) / weight.denom()).to_string();
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, decimals) = digits.split_at(digits.len() - places);
    format!("{}{whole}.{decimals}", if weight.numer().is_negative() { "-" } else { "" })
}

/// A weight in JSON or DOT, where `1/3` needs quotes.
fn number_or_string(weight: &Rational) -> String {
    let text = weight_text(weight);
    if text.contains('/') { format!("\"{text}\"") } else { text }
}

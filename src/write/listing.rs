//! A graph seen as a list of edges, and the plainest formats that are written from that list.

use super::label;
use crate::Graph;
use crate::matrix::sparse::Values;
use num_traits::One;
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
        (are_counts && self.graph.denominator().is_one()).then_some(values)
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
                write!(out, " {}", label::terminal(&label::word(&graph.label(vertex))))?;
            } else if vertex == left_out.start {
                write!(out, " ...")?;
            }
        }
        writeln!(out)
    }

    pub(super) fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (vertices, arcs) = (self.graph.vertex_count(), self.graph.arc_count());
        let (symmetric, labels) = (self.symmetric, label::json_list(self.graph.labels()));
        writeln!(
            out,
            "{{\"vertices\": {vertices}, \"arcs\": {arcs}, \"symmetric\": {symmetric}, \
             \"labels\": {labels}}}"
        )
    }

    pub(super) fn spelt(&self, spell: impl Fn(&str) -> String) -> Vec<String> {
        self.graph.labels().map(|label| spell(&label)).collect()
    }

    pub(super) fn edges(&self, out: &mut dyn Write) -> io::Result<()> {
        if !self.symmetric {
            writeln!(out, "# Directed graph")?;
        }
        let names = self.spelt(|label| label::word(label).into());
        let weighted = !self.graph.is_unweighted();
        self.links().try_for_each(|(from, to, entry)| {
            write!(out, "{} {}", names[from], names[to])?;
            if weighted {
                write!(out, " {}", self.graph.weight(entry))?;
            }
            writeln!(out)
        })
    }

    pub(super) fn dot(&self, out: &mut dyn Write) -> io::Result<()> {
        let (kind, link) = if self.undirected { ("graph", "--") } else { ("digraph", "->") };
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
        let repeats = self.repeats();
        for (from, to, entry) in self.links() {
            let (from, to) = (&names[from], &names[to]);
            if let Some(repeats) = repeats {
                (0..repeats[entry]).try_for_each(|_| writeln!(out, "  {from} {link} {to};"))?;
            } else {
                let weight = self.graph.weight(entry);
                let quote = if weight.is_integer() { "" } else { "\"" };
                let weight = format!("{quote}{weight}{quote}");
                writeln!(out, "  {from} {link} {to} [weight={weight}, label={weight}];")?;
            }
        }
        writeln!(out, "}}")
    }
}

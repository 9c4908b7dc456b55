//! A graph in each of its formats.

use super::table::{matrix_market_header, write_coordinates};
use super::{TableStyle, TableWriter, drawing, graph6, label, require_fractions};
use crate::matrix::sparse::Values;
use crate::{Error, Format, Graph, Result};
use num_traits::One;
use std::borrow::Cow;
use std::io::{self, Write};

const FORMATS: [Format; 21] = {
    use Format::*;
    [
        Text,
        Json,
        Edges,
        Dot,
        Graph6,
        GraphMl,
        Gexf,
        Gml,
        Pajek,
        Dimacs,
        Contest,
        Adjlist,
        Metis,
        Svg,
        Mtx,
        Plain,
        Csv,
        Tsv,
        Gp,
        Mathematica,
        Latex,
    ]
};

/// The formats that spell out every zero stop here, at some gigabytes.
const MAX_DENSE_VERTICES: usize = 50_000;

/// The most parallel edges that a format with no weights is made to repeat.
pub(super) const MAX_PARALLEL: i64 = 100;

/// How many labels `text` shows at each end of a long list.
const LABELS_AT_EACH_END: usize = 6;

impl Graph {
    /// Writes the graph: its size as `Text` or `Json`, its edges, its picture or its matrix.
    /// A symmetric graph is written as undirected, each edge once.
    ///
    /// ```
    /// let mut edges = Vec::new();
    /// matwalk::Graph::path(3)?.write(matwalk::Format::Edges, &mut edges)?;
    /// assert_eq!(edges, b"0 1\n1 2\n");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        if !self.denominator().is_one() {
            require_fractions(format)?;
        }
        let listing = || Listing::of(self, false);
        match format.among(&FORMATS, "a graph")? {
            Format::Text => listing().text(&mut out)?,
            Format::Json => listing().json(&mut out)?,
            Format::Edges => listing().edges(&mut out)?,
            Format::Dot => listing().dot(&mut out)?,
            Format::Graph6 => graph6::write(&listing(), &mut out)?,
            Format::GraphMl => listing().graphml(&mut out)?,
            Format::Gexf => listing().gexf(&mut out)?,
            Format::Gml => listing().gml(&mut out)?,
            Format::Pajek => listing().pajek(&mut out)?,
            Format::Dimacs => listing().dimacs(&mut out)?,
            Format::Contest => listing().contest(&mut out)?,
            Format::Adjlist => listing().adjlist(&mut out)?,
            Format::Metis => listing().metis(&mut out)?,
            Format::Svg => drawing::draw(&listing(), &mut out)?,
            Format::Mtx => self.write_matrix_market(&mut out)?,
            dense => self.write_dense(dense, &mut out)?,
        }
        Ok(())
    }

    /// Writes `Edges` or `Dot` with both arcs of each undirected edge.
    pub fn write_both_arcs(&self, format: Format, mut out: impl Write) -> Result<()> {
        match format.among(&[Format::Edges, Format::Dot], "both arcs of each edge")? {
            Format::Dot => Ok(Listing::of(self, true).dot(&mut out)?),
            _ => Ok(Listing::of(self, true).edges(&mut out)?),
        }
    }

    fn write_matrix_market(&self, out: &mut dyn Write) -> io::Result<()> {
        let size = self.vertex_count();
        out.write_all(matrix_market_header(size, size, self.arc_count()).as_bytes())?;
        self.matrix().entries().try_for_each(|(row, column, entry)| {
            write_coordinates(row, column, out)?;
            writeln!(out, "{}", self.weight(entry))
        })
    }

    fn write_dense(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        let size = self.vertex_count();
        admit_dense(size, format)?;
        let labels: Vec<String> = self.labels().map(Cow::into_owned).collect();
        let mut table =
            TableWriter::new(format, labels.clone(), labels, TableStyle::default(), out)?;
        for row in 0..size {
            let mut entries = self.matrix().row(row).peekable();
            for column in 0..size {
                match entries.next_if(|entry| entry.0 == column) {
                    Some((_, at)) => table.entry(self.weight(at).to_string().as_bytes())?,
                    None => table.entry(b"0")?,
                }
            }
        }
        table.finish()
    }
}

pub(super) fn admit_dense(vertices: usize, format: Format) -> Result<()> {
    if vertices > MAX_DENSE_VERTICES {
        return Err(Error::limit(format!(
            "{format} spells out every zero, and {vertices} vertices are past its limit of \
             {MAX_DENSE_VERTICES}: use mtx, edges or dot"
        )));
    }
    Ok(())
}

/// A graph as a list of edges.
pub(super) struct Listing<'a> {
    pub(super) graph: &'a Graph,
    pub(super) symmetric: bool,
    /// Whether an arc and its reverse are listed as one edge.
    undirected: bool,
}

impl<'a> Listing<'a> {
    fn of(graph: &'a Graph, both_arcs: bool) -> Self {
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

    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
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

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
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

    fn edges(&self, out: &mut dyn Write) -> io::Result<()> {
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

    fn dot(&self, out: &mut dyn Write) -> io::Result<()> {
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

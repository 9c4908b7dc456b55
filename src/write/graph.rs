//! Choosing the writer for a graph, and writing its adjacency matrix.

use super::listing::{Listing, cannot_hold};
use super::table::{matrix_market_header, write_coordinates};
use super::{TableStyle, TableWriter, drawing, graph6, require_fractions};
use crate::number::excerpt;
use crate::{Error, Format, Graph, Result};
use std::borrow::Cow;
use std::io::{self, Write};

const FORMATS: [Format; 23] = {
    use Format::*;
    [
        Text,
        Json,
        Edges,
        Dot,
        Graph6,
        Sparse6,
        Digraph6,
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

impl Graph {
    /// Writes the graph: its size as `Text`, its edges, its picture or its matrix.
    ///
    /// A symmetric graph is written as undirected, each edge once. A format that cannot hold the graph
    /// is refused before anything is written.
    ///
    /// ```
    /// let mut edges = Vec::new();
    /// matwalk::Graph::path(3)?.write(matwalk::Format::Edges, &mut edges)?;
    /// assert_eq!(edges, b"# Undirected graph\n0 1\n1 2\n");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        self.require_numbers("writing a graph")?;
        if !self.is_of_integers() {
            require_fractions(format)?;
        }
        self.require_plain_labels(format)?;
        let listing = || Listing::of(self, false);
        match format.among(&FORMATS, "a graph")? {
            Format::Text => listing().text(&mut out)?,
            Format::Json => listing().json(&mut out)?,
            Format::Edges => listing().edges(&mut out)?,
            Format::Dot => listing().dot(&mut out)?,
            Format::Graph6 | Format::Sparse6 | Format::Digraph6 => {
                graph6::write(&listing(), format, &mut out)?
            }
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
        self.require_numbers("writing a graph")?;
        self.require_plain_labels(format)?;
        match format.among(&[Format::Edges, Format::Dot], "both arcs of each edge")? {
            Format::Dot => Ok(Listing::of(self, true).dot(&mut out)?),
            _ => Ok(Listing::of(self, true).edges(&mut out)?),
        }
    }

    /// Refuses a label that would come back as another from a format with no escape for it.
    fn require_plain_labels(&self, format: Format) -> Result<()> {
        use Format::*;
        let is_lost: fn(char) -> bool = match format {
            Csv | Tsv | Edges | Dot => |c| matches!(c, '\0' | '\r' | '\u{feff}'),
            GraphMl | Gexf => |c| {
                (c < ' ' && !matches!(c, '\t' | '\n' | '\r'))
                    || matches!(c, '\u{fffe}' | '\u{ffff}')
            },
            Gml | Pajek => |c| c == '\0',
            _ => return Ok(()),
        };
        let names = (0..self.vertex_count()).filter(|&vertex| self.number(vertex).is_none());
        match names.map(|vertex| self.label(vertex)).find(|label| label.contains(is_lost)) {
            Some(label) => Err(cannot_hold(format, &format!("the label {:?}", excerpt(&label)))),
            None => Ok(()),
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

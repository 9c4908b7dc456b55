//! The GRAPH argument and its flags.

use crate::{console, selection::rows_and_columns};
use clap::Args;
use matwalk::{Error, ErrorKind, Graph, InputFormat, Piece, Reading, Result, Source};
use std::path::PathBuf;

const PUZZLE: &str = "the positions of a sliding puzzle, a slide apart";

#[derive(Args, Debug)]
pub struct GraphArgs {
    /// keypad, board:8x8, torus:5x5, layout:FILE, path:N, cycle:N, complete:N, hypercube:D,
    /// puzzle:3x3, a literal like '[[1,1],[1,0]]', a file, or - for standard input
    #[arg(value_name = "GRAPH")]
    graph: PathBuf,
    /// knight, king, queen, rook, bishop, wazir, camel, zebra, or a leaper A,B [default: knight]
    #[arg(long, value_name = "PIECE", help_heading = "Graph")]
    piece: Option<Piece>,
    /// Remove these vertices; on a board they become gaps
    #[arg(long, value_name = "V,..", allow_negative_numbers = true, help_heading = "Graph")]
    without: Vec<String>,
    /// matrix, csv, edges, contest, mtx, graph6, dimacs, dot or graphml [default: by extension,
    /// then by content]
    #[arg(long, value_name = "F", help_heading = "Graph")]
    input_format: Option<InputFormat>,
    /// Each listed edge goes one way, where the format does not say
    #[arg(long, conflicts_with = "undirected", help_heading = "Graph")]
    directed: bool,
    /// Each listed edge goes both ways, even under a "# Directed graph" header
    #[arg(long, help_heading = "Graph")]
    undirected: bool,
    /// Count an edge each time it is listed
    #[arg(long, help_heading = "Graph")]
    multi: bool,
    /// Take the weights of edges for multiplicities
    #[arg(long, help_heading = "Graph")]
    weights: bool,
    /// Put 2 on the diagonal for an undirected loop
    #[arg(long, help_heading = "Graph")]
    loops_twice: bool,
    /// Read every non-zero entry as 1, fractions too
    #[arg(long, help_heading = "Graph")]
    pattern: bool,
    /// Pass over the first N lines; 0 says that the first line is no title
    #[arg(long, value_name = "N", help_heading = "Graph")]
    skip_lines: Option<usize>,
    /// Take only the K-th graph of several, counting from 1
    #[arg(long, value_name = "K", help_heading = "Graph")]
    index: Option<usize>,
}

impl GraphArgs {
    /// The one graph. An input that holds several needs `--index`.
    pub fn one(&self, explain: bool) -> Result<Graph> {
        Ok(self.described(false, explain)?.0)
    }

    /// The same where a matrix is wanted, so that a small grid is not suspected of being edges.
    pub fn matrix(&self, explain: bool) -> Result<Graph> {
        Ok(self.described(true, explain)?.0)
    }

    /// Visits each graph as it is read.
    pub fn each(&self, explain: bool, mut visit: impl FnMut(Graph) -> Result<()>) -> Result<()> {
        if self.puzzle_size().is_some() {
            return visit(self.one(explain)?);
        }
        self.source().readings()?.try_for_each(|reading| visit(announce(reading?, explain).0))
    }

    /// The one graph, and how it was read.
    pub fn described(&self, expect_matrix: bool, explain: bool) -> Result<(Graph, String)> {
        match self.puzzle_size() {
            Some(size) => Ok((self.puzzle(size)?, describe(PUZZLE, explain))),
            None => Ok(announce(self.source().expect_matrix(expect_matrix).read()?, explain)),
        }
    }

    fn puzzle_size(&self) -> Option<&str> {
        let (name, size) = self.graph.to_str()?.split_once(':')?;
        name.eq_ignore_ascii_case("puzzle").then_some(size)
    }

    /// Puzzles are built in a layer above the readers, so [`Source`] does not know them.
    fn puzzle(&self, size: &str) -> Result<Graph> {
        let misuse = |message| Error::new(ErrorKind::Input, message).at(self.graph.display());
        if self.piece.is_some() {
            return Err(misuse("a puzzle takes no --piece"));
        }
        let (rows, columns) = rows_and_columns(size).map_err(|e| e.at(self.graph.display()))?;
        let graph = matwalk::slide::graph(rows, columns).map_err(|e| e.at(self.graph.display()))?;
        if self.without.is_empty() { Ok(graph) } else { graph.without(&self.without) }
    }

    fn source(&self) -> Source {
        let mut source = Source::new(&self.graph)
            .without(&self.without)
            .multi(self.multi)
            .weights(self.weights)
            .loops_twice(self.loops_twice)
            .pattern(self.pattern);
        if self.directed || self.undirected {
            source = source.directed(self.directed);
        }
        source = self.piece.into_iter().fold(source, Source::piece);
        source = self.input_format.into_iter().fold(source, Source::input_format);
        source = self.skip_lines.into_iter().fold(source, Source::skip_lines);
        self.index.into_iter().fold(source, Source::index)
    }
}

/// Passes on the warnings and, if asked, how the graph was read.
fn announce(reading: Reading, explain: bool) -> (Graph, String) {
    for warning in reading.warnings() {
        console::note(format_args!("matwalk: warning: {warning}"));
    }
    let description = describe(reading.description(), explain);
    (reading.into_graph(), description)
}

fn describe(description: &str, explain: bool) -> String {
    if explain {
        console::note(format_args!("read as {description}"));
    }
    description.into()
}

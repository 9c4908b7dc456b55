//! The GRAPH argument and its flags.

use crate::values::parse_count;
use crate::{console, engine_args::EngineArgs, flags};
use clap::Args;
use matwalk::{
    Graph, InputFormat, Options, Piece, Rational, Reading, Result, Source, VertexList,
    parse_rational,
};
use std::io::{self, IsTerminal};
use std::{path::PathBuf, sync::LazyLock};

/// The headings of `--help` for the flags that shape a graph, and for those that say what a file means.
pub const GRAPH: &str = "Graph";
pub const READING: &str = "Reading a file";

#[derive(Args, Debug)]
pub struct GraphArgs {
    /// keypad, board:8x8, torus:5x5, layout:FILE, path:N, cycle:N, complete:N, hypercube:D,
    /// puzzle:3x3, words:01, tilings:8, a literal like '[[1,1],[1,0]]', a file, or - for standard
    /// input
    #[arg(value_name = "GRAPH")]
    graph: PathBuf,
    /// The piece on a board: knight, king, queen, rook, bishop, wazir, camel, zebra, or a leaper
    /// A,B [default: knight]
    #[arg(long, value_name = "PIECE", help_heading = GRAPH)]
    piece: Option<Piece>,
    /// Label the squares of a board with chess names such as a1, in place of numbers
    #[arg(long, help_heading = GRAPH)]
    chess: bool,
    /// Remove these vertices, or those listed in @FILE; on a board they become gaps
    #[arg(long, value_name = "V,..", allow_negative_numbers = true, help_heading = GRAPH)]
    without: Vec<VertexList>,
    /// Read the input as matrix, csv, edges, contest, mtx, graph6, dimacs, dot, graphml, gml,
    /// pajek, gexf, json, adjlist, pairs, metis, konect or prism [default: by extension, then by content]
    #[arg(long, value_name = "F", help_heading = READING)]
    input_format: Option<InputFormat>,
    /// Let each listed edge go one way, if the format does not give its direction
    #[arg(long, conflicts_with = "undirected", help_heading = READING)]
    directed: bool,
    /// Let each listed edge go both ways, even under a "# Directed graph" header
    #[arg(long, help_heading = READING)]
    undirected: bool,
    /// Count an edge each time it is listed
    #[arg(long, help_heading = READING)]
    multi: bool,
    /// Use the weights of edges, so that an edge of weight 3 counts as three edges
    #[arg(long, help_heading = READING)]
    weights: bool,
    /// Put 2 on the diagonal for an undirected loop
    #[arg(long, help_heading = READING)]
    loops_twice: bool,
    /// Drop every loop
    #[arg(long, conflicts_with = "loops_twice", help_heading = GRAPH)]
    no_loops: bool,
    /// Read every non-zero entry as 1, fractions too
    #[arg(long, help_heading = GRAPH)]
    pattern: bool,
    /// Divide each row by its sum, so that counts become probabilities
    #[arg(long, help_heading = GRAPH)]
    random_walk: bool,
    /// Reverse every arc first, as for a chain whose columns add up to 1
    #[arg(long, help_heading = GRAPH)]
    transpose: bool,
    /// Multiply each move by Q, after --random-walk
    #[arg(long, value_name = "Q", value_parser = parse_rational, allow_hyphen_values = true, help_heading = GRAPH)]
    discount: Option<Rational>,
    /// Skip the first N lines. With 0, the first line is read as data even if it looks like a title
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = READING)]
    skip_lines: Option<usize>,
    /// Take only the K-th graph of several, counting from 1
    #[arg(long, value_name = "K", value_parser = parse_count, help_heading = READING)]
    index: Option<usize>,
    /// Read this file of a zip or tar archive that holds several
    #[arg(long, value_name = "NAME", help_heading = READING)]
    member: Option<String>,
}

impl GraphArgs {
    pub fn argument(&self) -> String {
        self.graph.to_string_lossy().into_owned()
    }

    /// The one graph, where a matrix is wanted, so that a small grid is not suspected of being edges.
    pub fn matrix(&self, engine: &EngineArgs) -> Result<Graph> {
        read(&self.source(engine.options()).expect_matrix(true), engine)
    }

    pub fn source(&self, options: Options) -> Source {
        let mut source = Source::new(&self.graph)
            .options(options)
            .random_walk(self.random_walk)
            .chess(self.chess)
            .transpose(self.transpose)
            .no_loops(self.no_loops)
            .multi(self.multi)
            .weights(self.weights)
            .loops_twice(self.loops_twice)
            .pattern(self.pattern);
        if self.directed || self.undirected {
            source = source.directed(self.directed);
        }
        source = self.without.iter().cloned().fold(source, Source::without_list);
        source = self.discount.iter().fold(source, Source::discount);
        source = self.piece.into_iter().fold(source, Source::piece);
        source = self.input_format.into_iter().fold(source, Source::input_format);
        source = self.skip_lines.into_iter().fold(source, Source::skip_lines);
        source = self.member.iter().fold(source, Source::member);
        self.index.into_iter().fold(source, Source::index)
    }
}

/// The one graph of a source, with its warnings and any notes that the flags ask for.
pub fn read(source: &Source, engine: &EngineArgs) -> Result<Graph> {
    let reading = engine.timed("read", || source.read())?;
    Ok(announce(reading, engine.explains()).into_graph())
}

/// Whether stderr is a terminal. A stream of graphs would ask a million times.
fn is_watched() -> bool {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());
    *IS_TERMINAL
}

/// Passes on the warnings, and says how the graph was read if that is asked for or was a guess.
pub fn announce(reading: Reading, explain: bool) -> Reading {
    let reading = reading.mentioning(flags::flag_for);
    for warning in reading.warnings() {
        console::note(format_args!("matwalk: warning: {warning}"));
    }
    if explain {
        console::note(format_args!("read as {}", reading.description()));
    } else if let Some(guess) = is_watched().then(|| reading.guess()).flatten() {
        console::note(format_args!("matwalk: read as {guess}"));
    }
    reading
}

//! The `graph` command.

use crate::output::OutputArgs;
use crate::source::{GraphArgs, announce};
use crate::{console, engine_args::parse_size};
use matwalk::{Format, Options, Result};

/// Show how a graph was read and its size; with --format, write the graph or its picture
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  matwalk graph board:8x8 --piece king
  matwalk graph roads.csv --weights --format mtx
  matwalk graph torus:5x5 --format edges --both-arcs
  matwalk graph keypad --output keypad.svg")]
pub struct Command {
    /// With edges or dot: write each undirected edge as two arcs
    #[arg(long)]
    both_arcs: bool,
    /// Say on stderr how the graph was read
    #[arg(long)]
    explain: bool,
    /// Refuse a graph that needs more memory, such as 500M or 4GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Command {
    pub fn run(self) -> Result<()> {
        let options = self.max_memory.into_iter().fold(Options::new(), Options::max_memory);
        let reading = announce(self.graph.source(options).read()?, self.explain);
        let description = reading.description().to_owned();
        let graph = reading.into_graph();
        let format = self.output.format(Format::Text);
        if format == Format::Edges
            && let lost @ 1.. = graph.isolated_count()
        {
            console::note(format_args!(
                "matwalk: warning: an edge list leaves out isolated vertices, here {lost}; \
                 dot and mtx keep them"
            ));
        }
        self.output.write(|out| {
            if self.both_arcs {
                return graph.write_both_arcs(format, out);
            }
            if format == Format::Text {
                writeln!(out, "read as    {description}")?;
            }
            graph.write(format, out)
        })
    }
}

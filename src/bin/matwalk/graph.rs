//! The `graph` command.

use crate::output::OutputArgs;
use crate::{console, values::parse_size};
use crate::{problem::ProblemArgs, source::announce};
use matwalk::{Format, Options, Result};

/// Show how a graph was read and its size; with --format, write the graph or its picture
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  matwalk graph board:8x8 --piece king
  matwalk graph roads.csv --weights --format mtx
  matwalk graph torus:5x5 --format edges --both-arcs
  matwalk graph keypad --output keypad.svg")]
pub struct GraphCommand {
    /// Write each undirected edge as two arcs, in the formats edges and dot
    #[arg(long)]
    both_arcs: bool,
    /// Say on stderr how the graph was read
    #[arg(long)]
    explain: bool,
    /// Refuse a graph that needs more memory, such as 500M or 4GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
    #[command(flatten)]
    graph: ProblemArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl GraphCommand {
    pub fn run(self) -> Result<()> {
        let options = self.max_memory.into_iter().fold(Options::new(), Options::max_memory);
        let source = self.graph.source(options)?.whole_rows(true);
        let reading = announce(source.read()?, self.explain);
        let description = reading.description().to_owned();
        let graph = reading.into_graph();
        // A file is meant to keep the graph, which a summary would not.
        let format =
            self.output.format(if self.output.is_file() { Format::Edges } else { Format::Text });
        if let Some(flags) = graph.flags_for_own_ends(format) {
            console::note(format_args!(
                "matwalk: note: this is {description}. The output does not record where its walks \
                 start and end, so count them with {flags}"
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

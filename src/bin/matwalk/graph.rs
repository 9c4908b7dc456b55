//! The `graph` command.

use crate::output::OutputArgs;
use crate::{console, values::parse_size};
use crate::{problem::ProblemArgs, source::announce};
use matwalk::{Format, Graph, Options, Rational, Result};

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
        if let Some(flags) = own_ends(&graph, format) {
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

/// The flags that select the graph's own start and ends, once it is read back from `format`.
fn own_ends(graph: &Graph, format: Format) -> Option<String> {
    use Format::{Contest, Dimacs, Metis, Mtx};
    // These formats hold no labels, and are read with their vertices numbered from 1.
    let first = usize::from(matches!(format, Mtx | Dimacs | Contest | Metis));
    let list = |vertices: &mut dyn Iterator<Item = (usize, Rational)>| {
        Vec::from_iter(vertices.map(|(vertex, _)| (vertex + first).to_string())).join(",")
    };
    let (starts, ends) = (list(&mut graph.starts()?), list(&mut graph.ends()?));

    let flags = format!("--from {starts}");
    Some(match graph.ends()?.count() {
        0 => format!("{flags}, and no end, so that every count is 0"),
        count if count == graph.vertex_count() => flags,
        _ => format!("{flags} --to {ends}"),
    })
}

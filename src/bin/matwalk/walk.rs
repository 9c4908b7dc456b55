//! The `walk` command.

use crate::engine_args::EngineArgs;
use crate::output::OutputArgs;
use crate::problem::ProblemArgs;
use crate::selection::{LengthArgs, SelectionArgs};
use crate::source::read;
use crate::statistic::StatisticArgs;
use crate::values::{parse_count, parse_seed};
use matwalk::num_bigint::BigInt;
use matwalk::{Format, Pick, Result, Semiring, Shape, Source, Walks, Zeros, parse_integer};

#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  matwalk walk keypad --from 1 --vertices 3
  matwalk walk words:ACGT --avoid GAT,TT --length 8 --rank 20000
  matwalk walk tilings:8 --tiles domino --length 8 --sample 1 --output tiling.svg
  matwalk walk board:8x8 --from a1 --to h8 --moves 0.. --semiring min-plus")]
#[command(mut_arg("up_to", |arg| arg.hide(true)))]
pub struct WalkCommand {
    #[command(flatten)]
    graph: ProblemArgs,
    #[command(flatten)]
    length: LengthArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    statistic: StatisticArgs,
    /// Give only the walk at this place in the list, from 0
    #[arg(long, value_name = "K", value_parser = parse_integer, allow_negative_numbers = true, conflicts_with_all = ["sample", "semiring"], help_heading = "Which walks to give")]
    rank: Option<BigInt>,
    /// Give C independent walks, each with a chance in proportion to its weight
    #[arg(long, value_name = "C", value_parser = parse_count, conflicts_with = "semiring", help_heading = "Which walks to give")]
    sample: Option<usize>,
    /// Draw the same samples each time, for any number from 0 to 2^64-1
    #[arg(long, value_name = "S", value_parser = parse_seed, requires = "sample", help_heading = "Which walks to give")]
    seed: Option<u64>,
    /// Give one walk of the least cost (min-plus) or of the greatest (max-plus)
    #[arg(long, value_name = "NAME", help_heading = "Which walks to give")]
    semiring: Option<Semiring>,
    /// Say whether the zeros in a full matrix of costs are arcs or gaps
    #[arg(long, value_name = "WHAT", requires = "semiring", help_heading = "Which walks to give")]
    zeros: Option<Zeros>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl WalkCommand {
    pub fn run(self) -> Result<()> {
        let Self { graph, length, selection, statistic, engine, output, .. } = &self;
        statistic.require_exactly("walk")?;
        let source = statistic.source(graph.source(engine.options())?, engine)?;
        let source = self.semiring.into_iter().fold(source, Source::semiring);
        let source = self.zeros.into_iter().fold(source, Source::zeros);
        let graph = read(&source, engine)?;
        let walks = self.semiring.into_iter().fold(graph.walks(), Walks::semiring);
        let walks = statistic.apply(selection.apply(walks.options(engine.options()), engine)?);
        let walks = length.apply(walks, Shape::Count)?;
        let pick = match (self.rank.clone(), self.sample) {
            (Some(rank), _) => Pick::Rank(rank),
            (_, Some(count)) => Pick::Sample {
                count: count as u64,
                seed: self.seed.unwrap_or_else(|| fastrand::u64(..)),
            },
            _ => Pick::All,
        };
        output.write(|out| walks.write_walks(&pick, output.format(Format::Text), out))
    }
}

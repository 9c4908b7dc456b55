//! The flags that the counting commands share.

use crate::engine_args::EngineArgs;
use crate::output::OutputArgs;
use crate::selection::LengthArgs;
use crate::source::read;
use crate::statistic::StatisticArgs;
use crate::values::parse_digits;
use clap::{Args, ValueEnum};
use matwalk::num_bigint::BigInt;
use matwalk::{Format, Graph, Options, Per, Result, Semiring, Shape, Source, Walks, Zeros};
use std::io::Write;

#[derive(Args, Debug)]
pub struct CommonArgs {
    #[command(flatten)]
    pub statistic: StatisticArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    /// Shorten each long number to its first 20 digits, its last 20 and its number of digits
    #[arg(long, help_heading = "Output")]
    summary: bool,
    /// Give each number to D proved significant digits, at any exponent
    #[arg(long, value_name = "D", value_parser = parse_digits, allow_negative_numbers = true, help_heading = "Output")]
    digits: Option<usize>,
    /// Take the entries as they are, even if they are rounded probabilities that a great exponent spoils
    #[arg(long, help_heading = "Computing")]
    as_typed: bool,
    /// With inf, give the limit of the running mean, which a periodic chain has too
    #[arg(long, help_heading = "The long run")]
    average: bool,
    /// In place of the sum over a range of lengths, give the mean length
    #[arg(long, help_heading = "The long run")]
    mean: bool,
    /// In place of the number of walks, give their least cost (min-plus), their greatest (max-plus), or whether there is one (boolean)
    #[arg(long, value_name = "NAME", help_heading = "Best walks")]
    semiring: Option<Semiring>,
    /// Say whether the zeros in a full matrix of costs are arcs or gaps
    #[arg(long, value_name = "WHAT", requires = "semiring", help_heading = "Best walks")]
    zeros: Option<Zeros>,
}

impl CommonArgs {
    pub fn walks<'a>(&self, graph: &'a Graph) -> Walks<'a> {
        self.configure(graph.walks(), self.engine.options())
    }

    pub fn power<'a>(&self, matrix: &'a Graph) -> Walks<'a> {
        self.configure(matrix.power(0), self.engine.options())
    }

    pub fn configure<'a>(&self, walks: Walks<'a>, options: Options) -> Walks<'a> {
        let walks = self.statistic.apply(walks).options(options).summary(self.summary);
        let walks = self.semiring.into_iter().fold(walks, Walks::semiring);
        let walks = if self.average { walks.average() } else { walks };
        let walks = if self.mean { walks.mean() } else { walks };
        match self.digits {
            Some(digits) => walks.significant_digits(digits),
            None => walks,
        }
    }

    /// With no exponent, the lengths have no end.
    pub fn check_rounding(&self, graph: &Graph, exponent: Option<BigInt>) -> Result<()> {
        if self.as_typed || self.semiring.is_some() {
            Ok(())
        } else {
            graph.check_rounding(exponent.as_ref())
        }
    }

    /// Missing lengths are an error that comes later.
    pub fn check_lengths(&self, graph: &Graph, length: &LengthArgs) -> Result<()> {
        length.range().map_or(Ok(()), |_| self.check_rounding(graph, length.most_moves()))
    }

    /// The source, with the flags that say what its entries are.
    pub fn source(&self, source: Source) -> Result<Source> {
        let source = self.semiring.into_iter().fold(source, Source::semiring);
        self.statistic.source(self.zeros.into_iter().fold(source, Source::zeros), &self.engine)
    }

    pub fn read(&self, source: Source) -> Result<Graph> {
        read(&self.source(source)?, &self.engine)
    }
}

#[derive(Args, Debug)]
pub struct PerArgs {
    /// Give a line for each start, or for each end
    #[arg(long, value_name = "END", help_heading = "Walks")]
    per: Option<End>,
}

impl PerArgs {
    pub fn side(&self) -> Option<Per> {
        self.per.map(|end| match end {
            End::Start => Per::Start,
            End::End => Per::End,
        })
    }

    pub fn shape(&self) -> Shape {
        self.side().map_or(Shape::Count, Shape::Each)
    }

    pub fn write(&self, walks: &Walks<'_>, format: Format, out: &mut dyn Write) -> Result<()> {
        match self.side() {
            Some(per) => walks.write_each(per, format, out),
            None => walks.write_count(format, out),
        }
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum End {
    Start,
    End,
}

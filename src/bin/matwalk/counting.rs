//! The commands that count walks.

use crate::batches;
use crate::engine_args::EngineArgs;
use crate::output::OutputArgs;
use crate::problem::ProblemArgs;
use crate::selection::{EndArgs, LengthArgs, SelectionArgs, StepArgs, VectorArgs};
use crate::source::{GraphArgs, announce};
use crate::statistic::StatisticArgs;
use crate::values::{NumberRange, parse_digits, usage};
use clap::{Args, Subcommand, ValueEnum};
use matwalk::formula::TableFormula;
use matwalk::num_bigint::BigInt;
use matwalk::{
    ErrorKind, Format, Graph, Options, Per, Pick, Piece, Reading, Result, Semiring, Shape, Source,
    VertexList, Walks, Zeros,
};
use std::io::Write;
use std::str::FromStr;
use std::time::Instant;

#[derive(Subcommand, Debug)]
#[command(defer = true)]
pub enum CountingCommand {
    /// Count the N-key numbers that a piece can dial on a phone keypad
    #[command(after_help = "Examples:
  matwalk keypad 10
  matwalk keypad 1e18 --summary
  matwalk keypad 1e18 --from all --piece king --mod 1e9+7")]
    Keypad(KeypadArgs),
    /// Count the walks of a graph
    #[command(after_help = "Examples:
  matwalk count board:8x8 --from a1 --to h8 --moves 100
  matwalk count cycle:5 --closed --moves 10 --per start
  matwalk count board:8x8 --random-walk --from a1 --until h8 --moves 0.. --mean
  matwalk count words:01 --avoid 11 --length 10
  matwalk count tilings:8 --tiles domino --length 8")]
    Count(CountArgs),
    /// Count the walks for every start and end
    #[command(after_help = "Examples:
  matwalk table keypad --moves 9
  matwalk table board:8x8 --moves 1000 --from 1,2,3 --output rows.csv")]
    Table(TableArgs),
    /// Raise a square matrix of integers or fractions to any power
    #[command(after_help = "Examples:
  matwalk power '[[1,1],[1,0]]' 100
  matwalk power '[[1,1],[1,0]]' 2^64 --mod 1e9+7
  matwalk power '[[0.7,0.3],[0.4,0.6]]' 5 --left 1,0
  matwalk power '[[0.9,0.1],[0.5,0.5]]' inf
  matwalk power '[[2,1],[0,3]]' n
  matwalk power '[[2,1],[5,3]]' -3")]
    Power(PowerArgs),
    /// List the count for each length in a range
    #[command(after_help = "Examples:
  matwalk series keypad --vertices 1..20
  matwalk series keypad --random-walk --from 1 --moves 0..10 --per end
  matwalk series hypercube:3 --from 0 --to 0 --moves 0..40 --step 2 --offset 0 --format list")]
    Series(SeriesArgs),
}

#[derive(Args, Debug)]
pub struct KeypadArgs {
    /// How many keys are pressed, or a range A..B of lengths to add up. Numbers start at key 1
    /// unless --from says otherwise
    #[arg(value_name = "N", allow_negative_numbers = true)]
    keys: NumberRange,
    /// The piece that dials: knight, king, queen, rook, bishop, wazir, camel, zebra, or a leaper A,B
    #[arg(long, default_value = "knight")]
    piece: Piece,
    /// Remove these keys, or those listed in @FILE
    #[arg(long, value_name = "V,..")]
    without: Vec<VertexList>,
    /// Give the probability of a random walk, in place of the number of walks
    #[arg(long)]
    random_walk: bool,
    /// Print the numbers themselves, as the command walk does
    #[arg(long, conflicts_with = "per")]
    list: bool,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    per: PerArgs,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Args, Debug)]
pub struct CountArgs {
    #[command(flatten)]
    graph: ProblemArgs,
    #[command(flatten)]
    length: LengthArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    per: PerArgs,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Args, Debug)]
#[command(mut_arg("length", |arg| arg.hide(true)))]
pub struct TableArgs {
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    length: LengthArgs,
    #[command(flatten)]
    ends: EndArgs,
    #[command(flatten)]
    common: CommonArgs,
    /// Leave the zeros out of --format mtx, as --format edges always does
    #[arg(long, help_heading = "Output")]
    nonzero: bool,
}

#[derive(Args, Debug)]
pub struct PowerArgs {
    #[command(flatten)]
    matrix: GraphArgs,
    /// The exponent, a range A..B or A.. of them to add up, inf for the limit, or the letter n for a
    /// closed form. A negative exponent raises the inverse
    #[arg(value_name = "N", allow_hyphen_values = true)]
    exponent: Exponent,
    #[command(flatten)]
    vectors: VectorArgs,
    #[command(flatten)]
    common: CommonArgs,
    /// Leave the zeros out of --format mtx, as --format edges always does
    #[arg(long, help_heading = "Output")]
    nonzero: bool,
}

#[derive(Clone, Debug)]
enum Exponent {
    Numbers(Box<NumberRange>),
    Letter,
}

impl FromStr for Exponent {
    type Err = matwalk::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "n" => Ok(Self::Letter),
            _ if text.len() == 1 && text.starts_with(char::is_alphabetic) => {
                Err(usage("give a number, or the letter n for a closed form"))
            }
            _ => text.parse().map(Box::new).map(Self::Numbers),
        }
    }
}

#[derive(Args, Debug)]
#[command(mut_arg("per", |arg| arg.help("Give a column for each start, or for each end")))]
pub struct SeriesArgs {
    #[command(flatten)]
    graph: ProblemArgs,
    #[command(flatten)]
    length: LengthArgs,
    #[command(flatten)]
    step: StepArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    per: PerArgs,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Args, Debug)]
struct PerArgs {
    /// Give a line for each start, or for each end
    #[arg(long, value_name = "END", help_heading = "Walks")]
    per: Option<End>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum End {
    Start,
    End,
}

impl PerArgs {
    fn side(&self) -> Option<Per> {
        self.per.map(|end| match end {
            End::Start => Per::Start,
            End::End => Per::End,
        })
    }

    fn shape(&self) -> Shape {
        self.side().map_or(Shape::Count, Shape::Each)
    }

    fn write(&self, walks: &Walks<'_>, format: Format, out: &mut dyn Write) -> Result<()> {
        match self.side() {
            Some(per) => walks.write_each(per, format, out),
            None => walks.write_count(format, out),
        }
    }
}

#[derive(Args, Debug)]
struct CommonArgs {
    #[command(flatten)]
    statistic: StatisticArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Shorten each long number to its first 20 digits, its last 20 and its number of digits
    #[arg(long, help_heading = "Output")]
    summary: bool,
    /// Give each number to D proved significant digits, at any exponent
    #[arg(long, value_name = "D", value_parser = parse_digits, allow_negative_numbers = true, help_heading = "Output")]
    digits: Option<usize>,
    /// Take the entries as they are, even if they are rounded probabilities that a great exponent spoils
    #[arg(long, help_heading = "Graph")]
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
    fn walks<'a>(&self, graph: &'a Graph) -> Walks<'a> {
        self.configure(graph.walks(), self.engine.options())
    }

    fn power<'a>(&self, matrix: &'a Graph) -> Walks<'a> {
        self.configure(matrix.power(0), self.engine.options())
    }

    fn configure<'a>(&self, walks: Walks<'a>, options: Options) -> Walks<'a> {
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
    fn check_rounding(&self, graph: &Graph, exponent: Option<BigInt>) -> Result<()> {
        if self.as_typed || self.semiring.is_some() {
            Ok(())
        } else {
            graph.check_rounding(exponent.as_ref())
        }
    }

    /// Missing lengths are an error that comes later.
    fn check_lengths(&self, graph: &Graph, length: &LengthArgs) -> Result<()> {
        length.range().map_or(Ok(()), |_| self.check_rounding(graph, length.most_moves()))
    }

    /// The source, with the flags that say what its entries are.
    fn source(&self, source: Source) -> Result<Source> {
        let source = self.semiring.into_iter().fold(source, Source::semiring);
        self.statistic.source(self.zeros.into_iter().fold(source, Source::zeros), &self.engine)
    }

    fn read(&self, source: Source) -> Result<Graph> {
        let reading = self.engine.timed("read", || self.source(source)?.read())?;
        Ok(announce(reading, self.engine.explains()).into_graph())
    }
}

impl CountingCommand {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Keypad(command) => command.run(),
            Self::Count(command) => command.run(),
            Self::Table(command) => command.run(),
            Self::Power(command) => command.run(),
            Self::Series(command) => command.run(),
        }
    }
}

impl TableArgs {
    fn run(self) -> Result<()> {
        let Self { graph, length, ends, common, nonzero } = self;
        let graph = common.read(graph.source(common.engine.options()))?;
        common.check_lengths(&graph, &length)?;
        let walks =
            length.apply(ends.apply(common.walks(&graph), &common.engine)?, Shape::Table)?;
        let walks = walks.nonzero(nonzero).shorten(common.output.is_terminal());
        let format = common.output.format(Format::Text);
        common.output.write_numbers(|out| walks.write_table(format, out))
    }
}

impl PowerArgs {
    fn run(self) -> Result<()> {
        match &self.exponent {
            Exponent::Numbers(exponents) => self.write_power(exponents),
            Exponent::Letter => self.write_closed_form(),
        }
    }

    fn write_power(&self, exponents: &NumberRange) -> Result<()> {
        let Self { matrix, vectors, common, nonzero, .. } = self;
        let matrix = common.read(matrix.source(common.engine.options()).expect_matrix(true))?;
        common.check_rounding(
            &matrix,
            exponents.last.clone().map(|last| last.max(-&exponents.first)),
        )?;
        // A terminal gets its columns lined up, and every digit unless it asks for text.
        let is_terminal = common.output.is_terminal();
        let format = common.output.format(if is_terminal { Format::Text } else { Format::Plain });
        let asks_for_text = common.output.format(Format::Plain) == Format::Text;
        let walks = exponents
            .as_moves(vectors.apply(common.power(&matrix), &common.engine)?, Shape::Table)?
            .nonzero(*nonzero)
            .shorten(is_terminal && asks_for_text);
        common.output.write_numbers(|out| walks.write_matrix(format, out))
    }

    fn write_closed_form(&self) -> Result<()> {
        let Self { matrix, vectors, common, nonzero, .. } = self;
        if *nonzero {
            return Err(usage("--nonzero needs a number for the exponent"));
        }
        let format = common.output.format(Format::Text);
        TableFormula::check_output(format)?;
        let matrix = common.read(matrix.source(common.engine.options()).expect_matrix(true))?;
        let formula = vectors.apply(common.power(&matrix), &common.engine)?.table_formula()?;
        common.output.write(|out| formula.write(format, out))
    }
}

impl SeriesArgs {
    fn run(self) -> Result<()> {
        let Self { graph, length, step, selection, per, common } = self;
        let graph = common.read(graph.source(common.engine.options())?)?;
        common.check_lengths(&graph, &length)?;
        let walks = selection.apply(common.walks(&graph), &common.engine)?;
        let walks = length.apply(step.apply(walks), Shape::Series)?;
        let format = common.output.format(Format::Text);
        common.output.write_numbers(|out| match per.side() {
            Some(per) => walks.write_series_each(per, format, out),
            None => walks.write_series(format, out),
        })
    }
}

impl KeypadArgs {
    fn run(self) -> Result<()> {
        let Self { keys, piece, without, random_walk, list, selection, per, common } = self;
        if keys.first < BigInt::from(1) {
            return Err(usage(format!("a number cannot have {} keys: the least is 1", keys.first)));
        }
        let source = common.source(Source::new("keypad"))?.piece(piece).random_walk(random_walk);
        let graph = without.into_iter().fold(source, Source::without_list).read()?.into_graph();
        if common.engine.explains() {
            crate::console::note(format_args!(
                "read as the keypad: {} keys, {} arcs",
                graph.vertex_count(),
                graph.arc_count()
            ));
        }
        let walks = selection.apply(common.walks(&graph), &common.engine)?;
        let walks = if selection.ends.has_starts() { walks } else { walks.from("1") };
        let walks = keys.as_vertices(walks, per.shape())?;
        if list {
            common.statistic.require_exactly("--list")?;
            return common.output.write(|out| {
                walks.write_walks(&Pick::All, common.output.format(Format::Text), out)
            });
        }
        common
            .output
            .write_numbers(|out| per.write(&walks, common.output.format(Format::Text), out))
    }
}

impl CountArgs {
    fn run(self) -> Result<()> {
        self.common.output.write_numbers(|out| self.count_each_graph(out))
    }

    fn count_each_graph(&self, out: &mut dyn Write) -> Result<()> {
        /// Fewer graphs than this are not worth waking other threads for.
        const LONG_STREAM: usize = 64;

        let (engine, format) = (&self.common.engine, self.common.output.format(Format::Text));
        let (mut began, mut dry_run) = (Instant::now(), Ok(()));
        let mut is_first = true;
        let mut answer = |reading: Reading, out: &mut dyn Write| {
            if !std::mem::take(&mut is_first) {
                engine.restart();
            }
            let reading = announce(reading, engine.explains());
            engine.note_time("read", began.elapsed());
            match self.count(reading.graph(), engine.options(), format, out) {
                // A dry run explains every graph of the input.
                Err(error) if error.kind() == ErrorKind::Cancelled => dry_run = Err(error),
                outcome => outcome?,
            }
            began = Instant::now();
            Ok(())
        };
        let mut source = self.common.source(self.graph.source(engine.options())?)?;
        if self.length.range().is_some_and(|range| range.is_limit) {
            source = source.whole_rows(true);
        }
        let (mut readings, mut answered) = (source.readings()?, 0);
        while let Some(reading) = readings.next() {
            answer(reading?, out)?;
            answered += 1;
            if answered == LONG_STREAM && !engine.writes_notes() {
                let quick_answer = |graph: &Graph, out: &mut dyn Write| {
                    self.count(graph, engine.options_for_quick_work(), format, out)
                };
                return batches::answer_all(readings, &quick_answer, answer, out);
            }
        }
        dry_run
    }

    fn count(
        &self,
        graph: &Graph,
        options: Options,
        format: Format,
        out: &mut dyn Write,
    ) -> Result<()> {
        self.common.check_lengths(graph, &self.length)?;
        let walks = self.common.configure(graph.walks(), options);
        let walks = self
            .length
            .apply(self.selection.apply(walks, &self.common.engine)?, self.per.shape())?;
        self.per.write(&walks, format, out)
    }
}

//! The `tour` commands.

use crate::engine_args::EngineArgs;
use crate::output::OutputArgs;
use crate::values::{parse_seed, split_sides, usage};
use clap::{Args, Subcommand};
use matwalk::num_bigint::BigInt;
use matwalk::tour::{self, Generator};
use matwalk::{Error, ErrorKind, Format, Result, parse_integer};
use std::{fs::File, io, path::PathBuf};

/// Make, count and check knight's tours
#[derive(Args, Debug)]
#[command(after_help = "Examples:
  matwalk tour make 8x8
  matwalk tour count 6x6
  matwalk tour check grid.txt")]
pub struct TourCommand {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand, Debug)]
enum Action {
    Make(TourMakeArgs),
    Count(TourCountArgs),
    Check(TourCheckArgs),
}

impl TourCommand {
    pub fn run(self) -> Result<()> {
        match self.action {
            Action::Make(make) => make.run(),
            Action::Count(count) => count.run(),
            Action::Check(check) => check.run(),
        }
    }
}

/// Make a tour, as a grid of visit numbers (text, plain, json) or a picture (svg)
#[derive(Args, Debug)]
#[command(after_help = "Examples:
  matwalk tour make 8x8
  matwalk tour make 5x5 --open --format plain
  matwalk tour make 30x30 --generator braid --output braid.svg
  matwalk tour make 50x50 --obfuscate --seed 7 --stats")]
struct TourMakeArgs {
    /// Rows and columns, such as 8x8
    #[arg(value_name = "RxC")]
    board: String,
    /// Make a tour that does not return to its start
    #[arg(long)]
    open: bool,
    /// How to make the tour: auto, divide, braid, cover or warnsdorff
    #[arg(long, default_value = "auto")]
    generator: Generator,
    /// Shuffle the tour until the generator's pattern is gone
    #[arg(long)]
    obfuscate: bool,
    /// The seed for random choices. The same seed gives the same tour
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_seed)]
    seed: u64,
    /// Print how often each of the eight moves and turns occurs, in place of the tour
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    output: OutputArgs,
}

impl TourMakeArgs {
    fn run(self) -> Result<()> {
        let [rows, columns] = sides(&self.board)?;
        let tour = tour::make(side(rows)?, side(columns)?)
            .open(self.open)
            .generator(self.generator)
            .obfuscate(self.obfuscate)
            .seed(self.seed)
            .build()?;
        let format = self.output.format(Format::Text);
        self.output.write(|out| {
            if self.stats { tour.shares().write(format, out) } else { tour.write(format, out) }
        })
    }
}

/// Count the tours of a board whose shorter side is at most 8. A tour and its reverse count once
#[derive(Args, Debug)]
#[command(after_help = "Examples:
  matwalk tour count 6x6
  matwalk tour count 5x5 --open
  matwalk tour count 3x1..40
  matwalk tour count 3x1e18 --mod 1000000007")]
struct TourCountArgs {
    /// Rows and columns, such as 6x6. One may be a range, such as 3x1..40
    #[arg(value_name = "RxC")]
    board: String,
    /// Count every path through all the cells, in place of the cycles
    #[arg(long)]
    open: bool,
    /// Shorten a long count to its first 20 digits, its last 20 and its number of digits
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl TourCountArgs {
    fn run(self) -> Result<()> {
        let (fixed, ranging) = match sides(&self.board)? {
            [rows, columns] if !rows.contains("..") => (rows, columns),
            [rows, columns] if !columns.contains("..") => (columns, rows),
            _ => return Err(usage("only one side of the board can be a range")),
        };
        let (first, last) = ranging.split_once("..").unzip();
        let tours = tour::on(length(fixed)?, length(first.unwrap_or(ranging))?)
            .open(self.open)
            .summary(self.summary)
            .options(self.engine.options());
        let format = self.output.format(Format::Text);
        match last.map(length).transpose()? {
            Some(last) => self.output.write_numbers(|out| tours.write_series_to(last, format, out)),
            None => self.output.write_numbers(|out| tours.write_count(format, out)),
        }
    }
}

/// Check a grid of visit numbers, and name its first bad step
#[derive(Args, Debug)]
#[command(after_help = "Examples:
  matwalk tour check grid.txt
  matwalk tour make 8x8 | matwalk tour check - --closed
  matwalk tour check grid.txt --output picture.svg")]
struct TourCheckArgs {
    /// A file with a row of visit numbers on each line, or - for standard input
    file: PathBuf,
    /// Accept a tour whether or not it closes [default]
    #[arg(long, conflicts_with = "closed")]
    open: bool,
    /// Accept only a tour whose last cell is a move from its first
    #[arg(long)]
    closed: bool,
    /// Print how often each of the eight moves and turns occurs, in place of the verdict
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    output: OutputArgs,
}

impl TourCheckArgs {
    fn run(self) -> Result<()> {
        let tour = if self.file.as_os_str() == "-" {
            tour::check(io::stdin().lock())
        } else {
            File::open(&self.file)
                .map_err(|cause| usage(format!("cannot read it: {cause}")))
                .and_then(tour::check)
                .map_err(|error| error.at(self.file.display()))
        }?;
        let (rows, columns) = (tour.rows(), tour.columns());
        if self.closed && !tour.is_closed() {
            let fault = "not a closed tour: the step from the last cell to the first is not a knight's move";
            return Err(Error::new(ErrorKind::NoSolution, fault));
        }
        let kind = if tour.is_closed() { "a closed" } else { "an open" };
        self.output.write(|out| match self.output.format(Format::Text) {
            format if self.stats => tour.shares().write(format, out),
            Format::Text => Ok(writeln!(out, "{kind} tour of {rows}x{columns}")?),
            format => tour.write(format, out),
        })
    }
}

fn sides(board: &str) -> Result<[&str; 2]> {
    split_sides(board.strip_prefix("board:").unwrap_or(board))
}

fn length(text: &str) -> Result<BigInt> {
    if text.is_empty() {
        return Err(usage("a range of lengths needs both its ends, as in 3x1..40"));
    }
    let length = parse_integer(text).map_err(|error| error.at("the board"))?;
    if length < BigInt::from(1) {
        return Err(usage(format!("a side of the board is {text}, and must be 1 or more")));
    }
    Ok(length)
}

fn side(text: &str) -> Result<usize> {
    length(text)?.try_into().map_err(|_| {
        Error::new(ErrorKind::Limit, format!("a side of {text} is too long to make a tour of"))
    })
}

//! The commands that count walks.

mod common;
mod count;
mod keypad;
mod power;
mod series;

use clap::Subcommand;
use count::CountArgs;
use keypad::KeypadArgs;
use matwalk::Result;
use power::{PowerArgs, TableArgs};
use series::SeriesArgs;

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

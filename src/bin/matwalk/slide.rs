//! The `slide` command.

use crate::{console, output::OutputArgs, values::parse_rows_and_columns};
use matwalk::slide::{Blank, Moves, Solver, parse_tiles};
use matwalk::{Error, ErrorKind, Event, Format, Options, Result};
use rayon::prelude::*;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::ControlFlow;

const READ_AHEAD_BYTES: usize = 1 << 16;
/// Room for the largest board, at 16 bytes a tile.
const MAX_LINE_BYTES: u64 = 1 << 28;

const EXAMPLES: &str = "\
Examples:
  matwalk slide '1 2 3 4 0 6 7 5 8'
  matwalk slide 5,1,2,4,9,6,3,8,0,10,7,11,13,14,15,12 --optimal
  matwalk slide '1 2 5 3 4 0' --size 2x3 --blank first
  matwalk slide - < positions.txt";

/// Solve a sliding puzzle, and print the blank's moves as one line of U, D, L and R
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct SlideCommand {
    /// The tiles row by row, separated by spaces or commas, with 0 for the blank. With -, each line
    /// of standard input is a position
    #[arg(required = true, allow_negative_numbers = true)]
    position: Vec<String>,
    /// Find a shortest solution, on boards up to 4x4
    #[arg(long)]
    optimal: bool,
    /// The board's rows and columns [default: a square]
    #[arg(long, value_name = "RxC", value_parser = parse_rows_and_columns)]
    size: Option<(usize, usize)>,
    /// Where the blank is in the solved position: last or first
    #[arg(long, value_name = "HOME", default_value = "last")]
    blank: Blank,
    #[command(flatten)]
    output: OutputArgs,
}

impl SlideCommand {
    pub fn run(self) -> Result<()> {
        let (solver, format) = (self.solver(), self.output.format(Format::Text));
        if self.position == ["-"] {
            return self.output.write(|out| self.solve_lines(&solver, format, out));
        }
        let moves = solver.solve(&parse_tiles(&self.position.join(" "))?)?;
        console::clear_progress();
        self.output.write(|out| moves.write(format, out))
    }

    fn solver(&self) -> Solver {
        let options = Options::new().observe(|event| {
            if let Event::Progress(stage, share) = event {
                console::progress(stage, share);
            }
            ControlFlow::Continue(())
        });
        let solver = Solver::new().blank(self.blank).optimal(self.optimal).options(options);
        match self.size {
            Some((rows, columns)) => solver.size(rows, columns),
            None => solver,
        }
    }

    /// Answers every line that has arrived before waiting for more, and stops at the first fault.
    fn solve_lines(&self, solver: &Solver, format: Format, out: &mut dyn Write) -> Result<()> {
        let mut input = Lines::new(io::stdin().lock());
        // The first position builds the tables, and an optimal search fills the threads by itself.
        let mut most = 1;
        while let batch @ [_, ..] = &input.batch(most)?[..] {
            let solve = |(number, text): &(u64, String)| {
                let moves = parse_tiles(text).and_then(|tiles| solver.solve(&tiles));
                moves.map_err(|error| error.at(format_args!("line {number}")))
            };
            let solutions: Vec<Result<Moves>> = batch.par_iter().map(solve).collect();
            console::clear_progress();
            let written = solutions.into_iter().try_for_each(|m| m?.write(format, &mut *out));
            out.flush()?;
            written?;
            most = if self.optimal { 1 } else { usize::MAX };
        }
        Ok(())
    }
}

/// A comment holds none, and nor does a row of empty cells. A spreadsheet's `#REF!` is no comment.
fn holds_position(line: &str) -> bool {
    let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
    let first = line.split([',', ';', '\t', ' ']).next().unwrap_or(line).trim_end();
    let is_failed_formula = first.ends_with(['!', '?']) || first == "#N/A";
    !line.is_empty() && (!line.starts_with('#') || is_failed_formula)
}

/// The lines of a stream that are neither empty nor comments, each with its number.
struct Lines<R> {
    reader: BufReader<R>,
    number: u64,
}

impl<R: Read> Lines<R> {
    fn new(source: R) -> Self {
        Self { reader: BufReader::with_capacity(READ_AHEAD_BYTES, source), number: 0 }
    }

    /// Waits for one line, and adds those that need no waiting. It is empty at the end.
    fn batch(&mut self, most: usize) -> Result<Vec<(u64, String)>> {
        let mut batch = Vec::new();
        while batch.is_empty() || (batch.len() < most && self.reader.buffer().contains(&b'\n')) {
            self.number += 1;
            let number = self.number;
            let line = self.read().map_err(|error| error.at(format_args!("line {number}")))?;
            if line.is_empty() {
                break;
            }
            // Old Macs end their lines with a carriage return alone.
            let parts = line.trim_start_matches('\u{feff}').trim_end().split('\r');
            let parts = Vec::from_iter((number..).zip(parts));
            self.number += parts.len() as u64 - 1;
            let positions = parts.into_iter().filter(|(_, text)| holds_position(text));
            batch.extend(positions.map(|(number, text)| (number, text.to_owned())));
        }
        Ok(batch)
    }

    fn read(&mut self) -> Result<String> {
        let mut line = Vec::new();
        match self.reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            Err(cause) => Err(Error::new(ErrorKind::Input, format!("cannot read it: {cause}"))),
            Ok(bytes) if bytes as u64 == MAX_LINE_BYTES => {
                let message = format!("a position must take under {MAX_LINE_BYTES} bytes");
                Err(Error::new(ErrorKind::Limit, message))
            }
            Ok(_) => Ok(String::from_utf8_lossy(&line).into_owned()),
        }
    }
}

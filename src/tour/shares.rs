//! How often a tour makes each move and each turn.

use super::Tour;
use super::tourney::MOVES;
use crate::{Format, Result};
use std::io::Write;

/// The shares of a tour's moves and turns. See [`Tour::shares`].
#[derive(Clone, Debug, PartialEq)]
pub struct Shares {
    moves: [f64; 8],
    turns: [f64; 8],
}

impl Tour {
    /// Counts the moves and turns, in the order of travel, with those that close the tour.
    ///
    /// ```
    /// let shares = matwalk::tour::make(50, 50).obfuscate(true).build()?.shares();
    /// assert!(shares.moves().iter().all(|share| (share - 0.125).abs() < 0.03));
    /// assert_eq!(shares.turns()[4], 0.0);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn shares(&self) -> Shares {
        let mut numbers = [[0; 5]; 5];
        for (number, (right, down)) in MOVES.into_iter().enumerate() {
            numbers[(down + 2) as usize][(right + 2) as usize] = number;
        }
        let number = |from: (usize, usize), to: (usize, usize)| {
            numbers[to.0 + 2 - from.0][to.1 + 2 - from.1]
        };
        let (mut moves, mut turns, mut last_move) = ([0; 8], [0; 8], None);
        let again = self.cells().take(if self.is_closed() { 2 } else { 0 });
        self.cells().chain(again).reduce(|from, to| {
            let step = number(from, to);
            match last_move.replace(step) {
                // A closed tour comes to its first move again.
                None => moves[step] += u64::from(!self.is_closed()),
                Some(last) => {
                    moves[step] += 1;
                    turns[(step + 8 - last) % 8] += 1;
                }
            }
            to
        });
        let shares = |counts: [u64; 8]| {
            counts.map(|count| count as f64 / counts.iter().sum::<u64>().max(1) as f64)
        };
        Shares { moves: shares(moves), turns: shares(turns) }
    }
}

impl Shares {
    /// The share of each move, numbered anticlockwise from two right and one up.
    pub fn moves(&self) -> [f64; 8] {
        self.moves
    }

    /// The share of each turn: a move's number less the one before, modulo 8.
    pub fn turns(&self) -> [f64; 8] {
        self.turns
    }

    /// Writes the shares as text, plain (moves, then turns) or json.
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        let line = |shares: [f64; 8]| shares.map(|share| format!("{share:.4}")).join(" ");
        let (moves, turns) = (line(self.moves), line(self.turns));
        match format.among(&[Format::Text, Format::Plain, Format::Json], "a tour's shares")? {
            Format::Json => {
                writeln!(out, r#"{{"moves": {:?}, "turns": {:?}}}"#, self.moves, self.turns)?
            }
            Format::Plain => writeln!(out, "{moves}\n{turns}")?,
            _ => {
                let header: String = (0..8).map(|number| format!("{number:7}")).collect();
                writeln!(out, "     {header}\nmoves {moves}\nturns {turns}")?;
            }
        }
        Ok(())
    }
}

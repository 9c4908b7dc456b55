//! The Rust side of `benchmark.py rust`: prints the seconds that the library takes for a question.

use matwalk::{Graph, Piece, Result};
use std::time::Instant;

fn ask(name: &str) -> Result<()> {
    let board = |side| Graph::board(&[side, side], Piece::KNIGHT);
    match name {
        "keypad" => {
            Graph::keypad(Piece::KNIGHT).walks().from("1").vertices(100_000_000).count().map(drop)
        }
        "table" => board(8)?.walks().moves(100_000).table().map(drop),
        "modular" => {
            board(32)?.walks().moves(10u64.pow(18)).modulo(1_000_000_007).table().map(drop)
        }
        _ => panic!("the questions are keypad, table and modular"),
    }
}

fn main() -> Result<()> {
    let name = std::env::args().nth(1).unwrap_or_default();
    // Python's process is warm too, when it is timed.
    ask(&name)?;
    let began = Instant::now();
    ask(&name)?;
    println!("{}", began.elapsed().as_secs_f64());
    Ok(())
}

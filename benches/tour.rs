//! Times knight's tours and self-avoiding walks. Each time is the median of five runs.
//!
//!     cargo bench --features internals --bench tour -- [make] [count] [self-avoiding]
//!
//! If `TOURNEY` is the full path of a build of Parberry's Tourney program, that is timed too.

#[path = "support/medians.rs"]
mod medians;

use matwalk::tour::{self, Generator};
use matwalk::{Graph, Options, Piece, Result};
use medians::{median, run_parts, timed};
use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

const SIDE: usize = 1000;

fn main() {
    run_parts(&[("make", make), ("count", count), ("self-avoiding", self_avoiding)]);
}

fn make() {
    println!("Making a tour of {SIDE}x{SIDE} without writing it, from five seeds");
    for (generator, obfuscate, peer) in [
        (Generator::Divide, false, Some(("d t n", 20))),
        (Generator::Braid, false, Some(("c j n", 1))),
        (Generator::Cover, false, Some(("4 j n", 1))),
        (Generator::Warnsdorff, false, None),
        (Generator::Braid, true, Some(("c j y", 1))),
    ] {
        let maker = tour::make(SIDE, SIDE).generator(generator).obfuscate(obfuscate);
        let build = |seed: usize| maker.clone().seed(seed as u64).build().expect("it has a tour");
        let ours = median(|seed| timed(|| build(seed)).1);
        let name = format!("{generator}{}", if obfuscate { " --obfuscate" } else { "" });
        print!("  {name:40} {ours:>9.1?}");
        if let Some((program, (keys, tours))) = std::env::var_os("TOURNEY").zip(peer) {
            let theirs = median(|_| time_tourney(&program, keys, tours));
            print!("  Tourney {theirs:.1?}, {:.1} times as long", theirs.div_duration_f64(ours));
        }
        println!();
    }
}

/// Tourney's time for one tour, given the keys that pick the kind of tour from its menus.
fn time_tourney(program: &OsStr, keys: &str, tours: u32) -> Duration {
    let folder = tempfile::tempdir().expect("there is room for its log");
    let mut command = Command::new(program);
    command.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::null());
    let answers = format!("t {keys} {tours} {SIDE} {SIDE} q ").replace(' ', "\n");
    let (status, time) = timed(|| {
        let mut child = command.spawn()?;
        child.stdin.take().expect("it is piped").write_all(answers.as_bytes())?;
        child.wait()
    });
    assert!(status.expect("TOURNEY can be run").success());
    time / tours
}

fn count() {
    println!("Counting tours");
    row("3x1e6", || tour::on(3, 1_000_000).digits());
    let far = tour::on(5, 10u64.pow(18)).options(Options::new().modulo(1_000_000_007));
    row("5x1e18 --mod 1000000007", || far.digits());
    row("6x14", || tour::on(6, 14).digits());
    row("6x6 --open", || tour::on(6, 6).open(true).digits());
    let ours = row("5x12", || tour::on(5, 12).digits());
    let plain = row("5x12, by a plain sweep with a hash map", || {
        Ok(tour::count_plainly(5, 12, false, &Options::new())?[11].to_string())
    });
    assert_eq!(ours, plain);
}

fn self_avoiding() {
    println!("Counting self-avoiding walks");
    let board = |side| Graph::board(&[side, side], Piece::KNIGHT);
    row("board:13x13 --from 1 --moves 13", || {
        board(13)?.walks().self_avoiding().from("1").moves(13).digits()
    });
    row("board:6x6 --vertices 36", || board(6)?.walks().self_avoiding().vertices(36).digits());
    row("complete:50 --moves 49", || {
        Graph::complete(50)?.walks().self_avoiding().moves(49).digits()
    });
}

/// Prints the time of a count beside the count or its length, and gives the count.
fn row(question: &str, count: impl Fn() -> Result<String>) -> String {
    const LONGEST_SHOWN: usize = 20;
    let mut answer = String::new();
    let time = median(|_| {
        let (digits, time) = timed(&count);
        answer = digits.expect("the count is within reach");
        time
    });
    match answer.len() {
        ..=LONGEST_SHOWN => println!("  {question:40} {time:>9.2?}  {answer}"),
        digits => println!("  {question:40} {time:>9.2?}  {digits} digits"),
    }
    answer
}

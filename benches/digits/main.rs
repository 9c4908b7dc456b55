//! Thirty proved digits of a dense matrix to the power 10^18, against FLINT's `arb_mat_pow_ui`.
//!
//! `FLINT_PREFIX=DIR cargo bench --bench digits -- [ROWS ...] [positive] [signed] [keypad]`, where DIR holds
//! `include` and `lib` of FLINT 3.5 or newer. It needs a C compiler. FLINT is given the least
//! precision that yields the digits, and finding that is not timed. `SEED` picks the matrices, and
//! `MATWALK=FILE` names the binary to race.
//!
//! Each matrix is raced twice: as whole processes that print every entry, and as library calls.
//! There matwalk's call includes the decimal digits, and FLINT's does not.

#[path = "../support/flint.rs"]
mod flint;

use flint::{build_peer, medians, milliseconds};
use matwalk::Graph;
use std::process::{Command, Stdio};
use std::{env, fs, ops::Range, path::Path};

const EXPONENT: u64 = 1_000_000_000_000_000_000;
const DIGITS: usize = 30;
const ROWS: [usize; 8] = [2, 3, 5, 10, 20, 50, 100, 200];
const KINDS: [(&str, Range<i64>); 2] = [("positive", 1..10), ("signed", -9..10)];

/// FLINT prints only the digits that it is sure of, so only so many are compared.
const COMPARED_DIGITS: usize = 20;

fn matwalk() -> Command {
    Command::new(env::var_os("MATWALK").unwrap_or(env!("CARGO_BIN_EXE_matwalk").into()))
}

fn output(command: &mut Command) -> String {
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

fn run(command: &mut Command) -> f64 {
    milliseconds(|| assert!(command.stdout(Stdio::null()).status().unwrap().success()))
}

/// The first digits and the exponent of each number.
fn beginnings(text: &str) -> Vec<(&str, &str)> {
    let numbers = text.split_whitespace().map(|number| number.split_once('e').unwrap());
    numbers
        .map(|(digits, power)| (&digits[..COMPARED_DIGITS], power.trim_start_matches('+')))
        .collect()
}

fn race(rows: usize, (kind, entries): &(&str, Range<i64>), peer: &Path, folder: &Path) {
    let mut rng =
        fastrand::Rng::with_seed(env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let mut row = |_| Vec::from_iter((0..rows).map(|_| rng.i64(entries.clone())));
    let matrix = Vec::from_iter((0..rows).map(&mut row));
    let (our_file, their_file) = (folder.join("matrix.json"), folder.join("matrix.txt"));
    fs::write(&our_file, format!("{matrix:?}")).unwrap();
    fs::write(&their_file, format!("{rows} {matrix:?}").replace(['[', ']', ','], "")).unwrap();

    let (exponent, digits) = (EXPONENT.to_string(), DIGITS.to_string());
    let peer = |task: &str, arguments: &[&str]| {
        let mut command = Command::new(peer);
        command.arg(task).arg(&their_file).arg(&exponent).args(arguments);
        command
    };
    let bits = output(&mut peer("least", &[&digits])).trim().to_owned();
    let (mut ours, mut theirs) = (matwalk(), peer("print", &[&digits, &bits]));
    ours.arg("power").arg(&our_file).args([&exponent, "--digits", &digits]);
    assert!(
        beginnings(&output(&mut ours)) == beginnings(&output(&mut theirs)),
        "the answers differ"
    );

    let graph = Graph::from_rows(matrix).unwrap();
    let call = || milliseconds(|| drop(graph.power(EXPONENT).approximate_table(DIGITS).unwrap()));
    let times = medians(4, |job| match job {
        0 => run(&mut ours),
        1 => run(&mut theirs),
        // As the peer does, a short call is timed again once the caches are warm.
        2 => match call() {
            short @ ..10.0 => (0..3).map(|_| call()).fold(short, f64::min),
            long => long,
        },
        _ => output(&mut peer("time", &[&bits])).trim().parse().unwrap(),
    });
    let versus = |times: &[f64]| {
        format!("FLINT {:.2} ms, matwalk {:.2} ms, {:.2}x", times[1], times[0], times[1] / times[0])
    };
    println!(
        "{rows} rows, {kind}, {bits} bits: process {}; call {}",
        versus(&times[..2]),
        versus(&times[2..])
    );
}

fn keypad() {
    let arguments: [&[&str]; 2] = [&["1e18", "--summary"], &["1e6"]];
    let times = medians(2, |job| run(matwalk().arg("keypad").args(arguments[job])));
    println!("keypad 1e18 --summary {:.2} ms, keypad 1e6 {:.2} ms", times[0], times[1]);
}

fn main() {
    let words: Vec<String> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let is_named = |name: &str| words.iter().any(|word| word == name);
    if words.is_empty() || is_named("keypad") {
        keypad();
    }
    let folder = tempfile::tempdir().unwrap();
    let Some(peer) = build_peer("benches/digits/peer.c", folder.path()) else { return };
    let named_rows = words.iter().filter_map(|word| word.parse().ok());
    let any_kind = !KINDS.iter().any(|kind| is_named(kind.0));
    for rows in if words.is_empty() { ROWS.to_vec() } else { named_rows.collect() } {
        let kinds = KINDS.iter().filter(|kind| any_kind || is_named(kind.0));
        kinds.for_each(|kind| race(rows, kind, &peer, folder.path()));
    }
}

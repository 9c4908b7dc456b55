//! Typed recurrences, fractions and closed forms, through the library and the command line.

mod claims;
mod closed_forms;
mod mistakes;
mod oeis;
mod pasted;
mod periods;
mod programs;
mod typed;

use assert_cmd::cargo::cargo_bin_cmd;
use matwalk::{Rational, parse_rational};
use serde_json::Value;

/// The status, the output and the messages.
fn run(arguments: &[&str]) -> (Option<i32>, String, String) {
    let output = cargo_bin_cmd!("matwalk").args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

fn answer(arguments: &[&str]) -> String {
    match run(arguments) {
        (Some(0), out, _) => out.trim_end().into(),
        (status, _, messages) => panic!("{arguments:?} ended with {status:?}: {messages}"),
    }
}

fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&answer(&[arguments, &["--format", "json"]].concat())).unwrap()
}

fn fraction(text: &str) -> Rational {
    parse_rational(text).unwrap()
}

fn whole(value: i64) -> Rational {
    Rational::from_integer(value.into())
}

/// A small number that is a true fraction about one time in `odds`.
fn draw(rng: &mut fastrand::Rng, odds: u8) -> Rational {
    let below = if rng.u8(..odds) == 0 { rng.i64(2..7) } else { 1 };
    whole(rng.i64(-3..4)) / whole(below)
}

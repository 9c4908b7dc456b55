//! Fractions, vectors and negative powers, and the library's ways to build and ask.
//!
//! Expected values come from schoolbook arithmetic in num-rational, or are worked out by hand.

#[cfg(feature = "cli")]
mod command;
mod library;
mod properties;
mod reading;

use matwalk::Rational;

type Matrix = Vec<Vec<Rational>>;

/// `p/q` or `p`, by num-rational's own reader.
fn ratio(text: &str) -> Rational {
    text.parse().unwrap()
}

/// `1 1/2; 0 3`.
fn matrix(text: &str) -> Matrix {
    text.split(';').map(|row| row.split_whitespace().map(ratio).collect()).collect()
}

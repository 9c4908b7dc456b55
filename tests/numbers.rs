//! Seeded fuzzing of integer expressions. `MATWALK_FUZZ_ROUNDS` makes it run for longer.

use fastrand::Rng;
use matwalk::{ErrorKind, num_bigint::BigInt, parse_integer};

fn rounds() -> u64 {
    std::env::var("MATWALK_FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap())
}

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

fn literal(rng: &mut Rng) -> (String, BigInt) {
    let (a, b, zeros) = (rng.u64(..) >> rng.u8(..64), rng.u64(..1000), rng.u32(3..30));
    let (whole, ten) = (BigInt::from(a) * 1000 + b, BigInt::from(10));
    match rng.u8(..6) {
        0 => (format!("{a}_{b:03}"), whole),
        1 => (format!("{},{b:03},000", a % 1000), ((a % 1000 * 1000 + b) * 1000).into()),
        2 => (format!("{a}.{b:03}e{zeros}"), whole * ten.pow(zeros - 3)),
        3 => (format!("{a}.000E+{zeros:02}"), a * ten.pow(zeros)),
        4 => (format!("{a}000e-2"), a * ten),
        _ => (a.to_string(), a.into()),
    }
}

/// A text with only the brackets that it needs where `least` is asked for, and its value.
fn expression(rng: &mut Rng, depth: u32, least: Binding) -> (String, BigInt) {
    use Binding::*;
    let (kind, gap) = (if depth == 0 { 5 } else { rng.u8(..6) }, ["", " "][rng.usize(..2)]);
    let mut operand = |least| expression(rng, depth - 1, least);
    let mut binary = |left, sign: &str, right, apply: fn(BigInt, BigInt) -> BigInt| {
        let ((a, x), (b, y)) = (operand(left), operand(right));
        (left, (format!("{a}{gap}{sign}{gap}{b}"), apply(x, y)))
    };
    let (binding, (text, value)) = match kind {
        0 => binary(Sum, "+", Product, |x, y| x + y),
        1 => binary(Sum, "-", Product, |x, y| x - y),
        2 => binary(Product, "*", Sign, |x, y| x * y),
        3 => {
            let (text, value) = operand(Sign);
            (Sign, (format!("\u{2212}{gap}{text}"), -value))
        }
        4 => {
            let ((text, base), [a, b]) = (operand(Atom), [rng.u32(..3), rng.u32(..3)]);
            (Power, (format!("{text}{gap}^{a}**{gap}{b}"), base.pow(a.pow(b))))
        }
        _ => (Atom, literal(rng)),
    };
    (if binding < least { format!("({gap}{text})") } else { text }, value)
}

#[test]
fn an_expression_has_the_value_that_it_was_built_from() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..rounds() {
        let (text, value) = expression(&mut rng, 4, Binding::Sum);
        assert_eq!(parse_integer(&text).unwrap(), value, "{text}");
    }
}

#[test]
fn damaged_text_is_read_or_refused() {
    let mut rng = Rng::with_seed(2);
    let scraps: Vec<char> = "0129eE.,_+-*^() \0\n\u{2212}\u{a0}é٣".chars().collect();
    for _ in 0..rounds() {
        let mut chars: Vec<char> = expression(&mut rng, 1, Binding::Sum).0.chars().collect();
        chars.truncate(rng.usize(..30));
        for _ in 0..rng.usize(..5) {
            let at = rng.usize(..=chars.len());
            let span = at..chars.len().min(at + rng.usize(..9));
            chars.splice(span, rng.choice(&scraps).copied());
        }
        let text = String::from_iter(chars);
        if let Ok(plain) = text.parse::<i128>() {
            assert_eq!(parse_integer(&text).unwrap(), plain.into());
        } else if let Err(error) = parse_integer(&text) {
            assert!(matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit));
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
        }
    }
}

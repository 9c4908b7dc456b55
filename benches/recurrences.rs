//! A typed recurrence beside its signature, each from text to one far term.
//!
//! Run it with `cargo bench --bench recurrences`.

use matwalk::formula::Recurrence;
use matwalk::{List, Options, Result};
use std::hint::black_box;
use std::time::Instant;

const ROUNDS: usize = 5;
const PRIME: u64 = 998_244_353;

/// The same sequence in both spellings, and the question that is asked of it.
struct Case {
    name: String,
    text: String,
    index: u64,
    options: Options,
}

fn dense(order: usize) -> Case {
    let mut rng = fastrand::Rng::with_seed(order as u64);
    let right = Vec::from_iter((1..=order).map(|lag| format!("{}*a(n-{lag})", rng.u64(1..PRIME))));
    let values = Vec::from_iter((0..order).map(|n| format!("a({n}) = {}", rng.u64(..PRIME))));
    Case {
        name: format!("order {order}, term 1e18, modular"),
        text: format!("a(n) = {}; {}", right.join(" + "), values.join("; ")),
        index: 10u64.pow(18),
        options: Options::new().modulo(PRIME),
    }
}

fn exact(name: &str, text: &str) -> Case {
    let name = format!("{name}, term 1e7, exact");
    Case { name, text: text.into(), index: 10u64.pow(7), options: Options::new() }
}

fn seconds(answer: impl Fn() -> Result<String>) -> Result<(f64, String)> {
    let began = Instant::now();
    let digits = black_box(answer()?);
    Ok((began.elapsed().as_secs_f64(), digits))
}

fn main() -> Result<()> {
    let cases = [
        exact("forced", "a(n) = 3*a(n-1) + 2*n^2 + 1; a(0) = 2"),
        exact("system", "a(n) = a(n-1) + 2b(n-1); b(n) = a(n-1) + b(n-1); a(0) = b(0) = 1"),
        dense(1000),
        dense(100_000),
    ];
    for Case { name, text, index, options } in cases {
        let formula = text.parse::<Recurrence>()?.options(options.clone()).formula()?;
        let [signature, initial] = [&formula.signature()[..], formula.initial()]
            .map(|list| Vec::from_iter(list.iter().map(ToString::to_string)).join(","));
        let term = |recurrence: Recurrence| recurrence.options(options.clone()).digits(index);
        let list = |text: &String| List::text(text).integers();
        let mut rounds = vec![];
        for _ in 0..ROUNDS {
            let (typed, digits) = seconds(|| term(text.parse()?))?;
            let (plain, expected) =
                seconds(|| term(Recurrence::new(list(&signature)?, list(&initial)?)?))?;
            assert_eq!(digits, expected);
            rounds.push((typed / plain, plain));
        }
        rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (ratio, plain) = rounds[ROUNDS / 2];
        println!("{name:36} signature {:8.2} ms, typed {ratio:.2} times that", plain * 1e3);
    }
    Ok(())
}

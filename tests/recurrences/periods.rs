//! Periods against plain stepping and published values, and towers against PARI/GP.

use crate::recurrences::{answer, json, run};
use matwalk::formula::{Period, Recurrence};
use matwalk::num_bigint::BigInt;
use matwalk::{Graph, Options};
use std::collections::HashMap;

/// The period and its start, of what `read` sees of a state that is stepped until it comes back.
fn by_stepping(
    mut state: Vec<i64>,
    step: impl Fn(&[i64]) -> Vec<i64>,
    read: impl Fn(&[i64]) -> Vec<i64>,
) -> [BigInt; 2] {
    let (mut places, mut seen) = (HashMap::new(), Vec::new());
    while !places.contains_key(&state) {
        seen.push(read(&state));
        let next = step(&state);
        places.insert(std::mem::replace(&mut state, next), places.len());
    }
    let (start, length) = (places[&state], seen.len() - places[&state]);
    let at = |n: usize| &seen[if n < start { n } else { start + (n - start) % length }];
    let period = (1..=length)
        .find(|&shift| (start..start + length).all(|n| at(n) == at(n + shift)))
        .unwrap();
    [period, (0..start).rfind(|&n| at(n) != at(n + period)).map_or(0, |n| n + 1)].map(Into::into)
}

fn numbers(period: Period) -> [BigInt; 2] {
    [period.length().clone(), period.holds_from().clone()]
}

#[test]
fn random_matrices_agree_with_stepping() {
    let mut rng = fastrand::Rng::with_seed(3);
    for case in 0..400 {
        let (size, modulus) =
            (rng.usize(1..5), [1, 2, 2, 3, 4, 5, 8, 9, 12, 16, 27, 30][rng.usize(..12)]);
        let mut draw = |count| Vec::from_iter((0..count).map(|_| rng.i64(-2..7) * rng.i64(0..3)));
        let (entries, left, right) = (draw(size * size), draw(size), draw(size));
        let dot = |a: &[i64], b: &[i64]| {
            a.iter().zip(b).map(|(a, b)| a * b).sum::<i64>().rem_euclid(modulus)
        };
        // The state is a list of columns.
        let step = |state: &[i64]| {
            Vec::from_iter(
                state
                    .chunks(size)
                    .flat_map(|column| entries.chunks(size).map(|row| dot(row, column))),
            )
        };
        let identity = (0..size * size).map(|at| i64::from(at % (size + 1) == 0) % modulus);
        let graph = Graph::from_rows(entries.chunks(size)).unwrap();
        let mut walks = graph.walks().options(Options::new().modulo(modulus).verify(case % 5 == 0));
        let mut state = Vec::from_iter(identity);
        if case & 1 == 1 {
            (walks, state) = (
                walks.right(&right),
                right.iter().map(|value| value.rem_euclid(modulus)).collect(),
            );
        }
        let expected = if case & 2 == 2 {
            walks = walks.left(&left);
            by_stepping(state, step, |state| {
                state.chunks(size).map(|column| dot(&left, column)).collect()
            })
        } else {
            by_stepping(state, step, <[i64]>::to_vec)
        };
        assert_eq!(numbers(walks.period().unwrap()), expected, "{case}: {entries:?} mod {modulus}");
    }
}

#[test]
fn random_recurrences_agree_with_stepping() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let (order, modulus) = (rng.usize(1..4), rng.i64(1..33));
        let mut draw = || Vec::from_iter((0..order).map(|_| rng.i64(0..modulus)));
        let (signature, initial) = (draw(), draw());
        let next = |state: &[i64]| {
            signature.iter().zip(state.iter().rev()).map(|(c, a)| c * a).sum::<i64>() % modulus
        };
        let [period, start] = by_stepping(
            initial.clone(),
            |state| [&state[1..], &[next(state)]].concat(),
            |state| vec![state[0]],
        );
        let recurrence = Recurrence::new(signature.clone(), initial).unwrap().offset(-2);
        let found = recurrence.options(Options::new().modulo(modulus)).period().unwrap();
        assert_eq!(numbers(found), [period, start - 2], "{signature:?} mod {modulus}");
    }
}

#[test]
fn published_periods() {
    let period = |arguments: &[&str]| {
        json(&[&["period", "--verify"], arguments].concat())["period"]
            .as_str()
            .unwrap()
            .parse::<BigInt>()
            .unwrap()
    };
    let power = |base: u8, exponent: u32| BigInt::from(base).pow(exponent);
    assert_eq!(
        answer(&["period", "[[1,1],[1,0]]", "--mod", "1000", "-f", "json"]),
        r#"{"period": "1500", "from": "0"}"#
    );
    // Jarden's 15·10^(k-1), for the last k digits of the Fibonacci numbers.
    assert_eq!(period(&["--gf", "x/(1-x-x^2)", "--mod", "1e40"]), 15 * power(10, 39));
    // Hull and Dobell's full period, and Knuth's for the additive generator with the lags 24 and 55.
    assert_eq!(
        period(&["x(n) = 0x5DEECE66D*x(n-1) + 0xB; x(0) = 1", "--mod", "2^48"]),
        power(2, 48)
    );
    let lagged = "x(n) = x(n-24) + x(n-55); x(n) = n for 0 <= n < 55";
    assert_eq!(period(&[lagged, "--mod", "2^32"]), power(2, 31) * (power(2, 55) - 1));
    // x^127 + x + 1 is primitive, and its period is a prime wider than a word.
    assert_eq!(period(&["--gf", "1/(1+x+x^127)", "--mod", "2"]), power(2, 127) - 1);
    // PARI/GP's znorder. The first modulus is wide and composite, and the second gives a wide prime.
    assert_eq!(
        period(&["[[3]]", "--mod", "(2^31-1)*(2^89-1)*1000003"]).to_string(),
        "12307691231508934514537907573516807708390"
    );
    assert_eq!(
        period(&["[[1/3]]", "--mod", "2^130-5"]).to_string(),
        "680564733841876926926749214863536422909"
    );
    // 2^660 - 1 would be slow to factor, and only its small primes are needed.
    assert_eq!(period(&["--gf", "1/(1-x^661)", "--mod", "2"]), 661.into());
}

#[test]
fn xorshift_has_its_full_period() {
    let next = |mut x: u64| {
        x ^= x << 13;
        x ^= x >> 7;
        x ^ (x << 17)
    };
    let rows =
        (0..64).map(|row| Vec::from_iter((0..64).map(|column| next(1 << row) >> column & 1)));
    let found = Graph::from_rows(rows).unwrap().walks().modulo(2).period().unwrap();
    assert_eq!(numbers(found), [u64::MAX.into(), 0.into()]);
}

#[test]
fn towers_are_reduced() {
    let fibonacci = ["--signature", "1,1", "--initial", "0,1"];
    for (arguments, expected) in [
        (&[&["term", "10^10^18", "--mod", "1e9+7"][..], &fibonacci].concat()[..], "421228986"),
        (&[&["term", "3*(2**2**100)-7", "--mod", "1000"][..], &fibonacci].concat(), "901"),
        (&[&["term", "5..10^10^18", "--sum", "--mod", "1000"][..], &fibonacci].concat(), "368"),
        (&["term", "1..1e9999999+3", "a(n) = n", "--sum", "--mod", "1024"], "6"),
        // Every tower of threes that is high enough ends as Graham's number does.
        (&["power", "[[3]]", "3^3^3^3^3^3^3^3^3^3^3^3", "--mod", "1e10"], "2464195387"),
        (&["power", "[[2,1],[0,1]]", "10^10^18", "--mod", "1000"], "376 375\n0 1"),
        (
            &["count", "words:01", "--avoid", "11", "--length", "10^10^18-2", "--mod", "1e9+7"],
            "421228986",
        ),
        (&["count", "[[2]]", "--vertices", "10^10^18+1", "--mod", "1000"], "376"),
    ] {
        assert_eq!(answer(arguments), expected, "{arguments:?}");
    }
}

#[test]
fn what_has_no_period_or_cannot_be_found_is_refused() {
    let semiprime = "(2^127-1)*(2^107-1)";
    for (arguments, status, reason) in [
        (&["period", "[[2]]"][..], 2, "needs a modulus"),
        (&["period", "[[1/2]]", "--mod", "10"], 2, "inverse"),
        (&["period", "[[2]]", "--mod", "7", "--initial", "1"], 2, "with a recurrence"),
        (&["period", "a(n) = n", "--mod", "7", "--left", "1"], 2, "with a matrix"),
        (&["period", "a(n) = n", "--mod", "7", "--random-walk"], 2, "with a matrix"),
        (&["period", "[[2]]", "--mod", semiprime, "--max-time", "50ms"], 3, "max-time"),
        (&["power", "[[2]]", "10^10^18"], 3, "needs a modulus"),
        (&["power", "[[2]]", "5-10^10^18", "--mod", "7"], 3, "digits"),
        (&["series", "[[2]]", "--moves", "0..10^10^18", "--mod", "7"], 2, "cannot list"),
        (&["term", "0..10^10^18", "a(n) = n", "--mod", "7"], 2, "--sum"),
    ] {
        let (found, out, messages) = run(arguments);
        assert_eq!((found, &*out), (Some(status), ""), "{arguments:?}: {messages}");
        assert!(messages.contains(reason), "{arguments:?}: {messages}");
    }
}

//! Periodic parts, cases, ranges of values, values at both ends and remarks, against plain loops.

use crate::recurrences::{answer, fraction, run, whole};
use matwalk::formula::{Equations, Recurrence};
use matwalk::num_bigint::BigInt;
use matwalk::{ErrorKind, Options, Rational};

const TERMS: i64 = 50;

/// The text gives `first`, and then what `next` makes of n and the earlier terms, the latest first.
fn assert_terms(text: &str, first: &[i64], next: impl Fn(i64, &[i64]) -> i64) {
    let mut latest_first = Vec::from_iter(first.iter().rev().copied());
    for n in first.len() as i64..TERMS {
        latest_first.insert(0, next(n, &latest_first));
    }
    let equations: Equations = text.parse().unwrap_or_else(|error| panic!("{error}"));
    let found = equations.recurrence(None, &Options::new().verify(true));
    let found = found
        .and_then(|found| found.series(0..=TERMS - 1))
        .unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(found, Vec::from_iter(latest_first.into_iter().rev().map(whole)), "{text}");
}

#[test]
fn periodic_parts_become_a_signature() {
    type Part = fn(i64) -> i64;
    let parts: [(&str, Part); 20] = [
        ("floor(n/2)", |n| n / 2),
        ("ceiling((n+1)/3)", |n| (n + 3) / 3),
        ("⌊(5-n^2)/7⌋", |n| (5 - n * n).div_euclid(7)),
        ("round(n^2/12)", |n| (n * n + 6) / 12),
        ("n mod 2", |n| n % 2),
        ("n%3 * floor(n/4)", |n| n % 3 * (n / 4)),
        ("Mod[n^2 + 1, 5]", |n| (n * n + 1) % 5),
        ("floor(floor(n/2)^2/3)", |n| (n / 2) * (n / 2) / 3),
        ("sin(n*pi/2)", |n| [0, 1, 0, -1][n as usize % 4]),
        ("2cos(2*Pi*n/3)", |n| [2, -1, -1][n as usize % 3]),
        ("binomial(n,2)", |n| n * (n - 1) / 2),
        ("C(n+3, n)", |n| (n + 1) * (n + 2) * (n + 3) / 6),
        ("2^floor(n/2)", |n| 1 << (n / 2)),
        ("2^((2n - 1 + (-1)^n)/4)", |n| 1 << (n / 2)),
        ("floor(2^n/3)", |n| (1 << n) / 3),
        ("2^n mod 7", |n| (1 << n) % 7),
        ("(-1)^(n(n+1)/2)", |n| [1, -1, -1, 1][n as usize % 4]),
        ("gcd(n, 6)", |n| [6, 1, 2, 3, 2, 1][n as usize % 6]),
        ("abs(n mod 4 - 2)", |n| (n % 4 - 2).abs()),
        ("0x1F*n + 0XA", |n| 31 * n + 10),
    ];
    for (text, part) in parts {
        assert_terms(&format!("a(n) = {text}"), &[], |n, _| part(n));
        let forced = format!("a(n) = a(n-1) - a(n-2) + {text}; a(0) = 1; a(1) = 5");
        assert_terms(&forced, &[1, 5], |n, a| a[0] - a[1] + part(n));
    }
    // The sum is 1000·(0 + 1 + .. + (10^12 - 1)) + 10^12.
    let far = answer(&["term", "1e15", "a(n) = a(n-1) + floor(n/1000); a(0) = 0"]);
    assert_eq!(far, "499999999999501000000000000");
}

#[test]
fn cases_by_remainder_in_every_spelling() {
    for text in [
        "a(2n) = 2*a(2n-1); a(2n+1) = 2*a(2n) + 1; a(0) = 3",
        "a(0) = 3, a(2*k+2) = 2a(2k+1), a(2(j+1)-1) = 2a(2j) + 1",
        "a(n) = 2a(n-1) for even n; a(n) = 2a(n-1) + 1 for odd n; a(0) = 3",
        "a(0) = 3; a(n) = 2a(n-1) + 1 if n is odd, otherwise a(n) = 2a(n-1)",
        "a(0) = 3; a(n) = 2a(n-1) if n is even and n > 0, 2a(n-1) + 1 otherwise",
        "a(0) = 3. For n even, a(n) = 2a(n-1); for n odd, a(n) = 2a(n-1) + 1.",
        "a(0) = 3; a(n) = 2a(n-1) (n even); a(n) = 2a(n-1) + 1 (n odd)",
        "a(0) = 3; a(n) = 2a(n-1) if n == 0 (mod 2); a(n) = 2a(n-1) + 1 if n mod 2 = 1",
        "a(n) = 2a(n-1) + n mod 2 (with a(0)=3)",
    ] {
        assert_terms(text, &[3], |n, a| 2 * a[0] + n % 2);
    }
    let thirds = "a(3n) = a(3n-1) + n; a(3n+1) = 2a(3n) - a(3n-1); a(3n+2) = a(3n) + 2^n; a(0) = 1; a(1) = 1";
    assert_terms(thirds, &[1, 1], |n, a| {
        [a[0] + n / 3, 2 * a[0] - a[1], a[1] + (1 << (n / 3))][n as usize % 3]
    });
    assert_terms("a(n) = (-1)^n*a(n-1) + a(n-2); a(0) = 1; a(1) = 2", &[1, 2], |n, a| {
        (1 - n % 2 * 2) * a[0] + a[1]
    });
    assert_terms("a(n) = 2^(n/2) for even n, 3a(n-1) for odd n", &[], |n, _| {
        (1 + n % 2 * 2) << (n / 2)
    });
    let system = "a(n) = a(n-1) + b(n); b(2n) = n; b(2n+1) = a(2n-1); a(0) = a(1) = 1; b(1) = 0";
    assert_terms(system, &[1, 1], |n, a| a[0] + if n % 2 == 0 { n / 2 } else { a[1] });
}

#[test]
fn initial_values_by_range() {
    for values in [
        "a(0..2) = [1,1,2]",
        "a(0..2) = 1, 1, 2",
        "a(0..1) = 1, a(2) = 2",
        "a(n) = 0 for n < 0, a(0) = 1",
        "a(k) = 1 for 0 <= k <= 1; a(2) = 2",
        "a(n) = 1 + floor(n/2) for n = 0, 1, 2",
        "a(n) = 1 + binomial(n, 2) for n = 0..2",
        "if n < 0 then a(n) = 0; a(n) = 1 if n = 0",
    ] {
        let text = format!("a(n) = a(n-1) + a(n-2) + a(n-3); {values}");
        assert_terms(&text, &[1, 1, 2], |_, a| a[0] + a[1] + a[2]);
    }
    assert_terms("a(n) = n if n > 2, otherwise 1", &[1, 1, 1], |n, _| n);
    // Project Euler's problem 258.
    let lagged = "g(k) = 1 for 0 <= k <= 1999; g(k) = g(k-2000) + g(k-1999) for k >= 2000";
    assert_eq!(answer(&["term", "1e18", lagged, "--mod", "20092010"]), "12747994");
    assert_eq!(
        answer(&["term", "10", "a(n) = a(n-1) + a(n-2)", "--initial", "1,1", "--offset", "1"]),
        "55"
    );
    // Running backwards would give 0, where the text says 1.
    assert_eq!(run(&["term", "-1", "a(n) = a(n-1) + a(n-2); a(n) = 1 for n < 2"]).0, Some(1));
}

#[test]
fn values_at_both_ends() {
    let term =
        |text: &str, n: i64| text.parse::<Recurrence>().and_then(|found| found.rational_term(n));
    let ruin = "h(i) = 0.6*h(i-1) + 0.4*h(i+1)";
    assert_eq!(term(&format!("{ruin}; h(0)=1; h(5)=0"), 3).unwrap(), fraction("135/211"));
    assert_eq!(
        term(&format!("{ruin} for 0 < i < 5; h(5)=0; h(0)=1"), 3).unwrap(),
        fraction("135/211")
    );
    // A fair game lasts i·(N - i) rounds, and N² - i² with a wall at 0.
    let rounds = "t(i) = 1 + t(i-1)/2 + t(i+1)/2";
    assert_eq!(
        term(&format!("{rounds}; t(0) = 0; t(1e9) = 0"), 7).unwrap(),
        whole(7 * 999_999_993)
    );
    assert_eq!(term(&format!("{rounds}; t(0) = 1 + t(1); t(10) = 0"), 3).unwrap(), whole(91));
    assert_eq!(
        term("a(n) = 3a(n-1) - 3a(n-2) + a(n-3); a(0) = 0; a(4) = 16; a(9) = 81", 20).unwrap(),
        whole(400)
    );
    for (text, reason) in [
        ("a(n) = -a(n-2); a(0) = 1; a(4) = 2", "no sequence"),
        ("a(n) = 2a(n-1); a(0) = 1; a(2) = 5", "no sequence"),
        ("a(n) = -a(n-2); a(0) = 1; a(4) = 1", "many sequences"),
    ] {
        let error = term(text, 1).unwrap_err();
        assert!(
            error.kind() == ErrorKind::NoSolution && error.to_string().contains(reason),
            "{error}"
        );
    }
}

#[test]
fn labels_signatures_and_chains() {
    for text in [
        "Empirical: a(n) = 3*a(n-1) -2*a(n-2) for n>1, a(0)=0, a(1)=1",
        "Conjecture: a(n) = 2*a(n-1) + 1, a(0) = 0. - _A. Name_, Jan 02 2010",
        "a(n) = 2*a(n-1) + 1 (with a(0)=0). [From Some Name, Nov 20 2010]",
        "a(n) = 2*a(n-1) + 1 = 2^n - 1. - Some Name, Feb 03 2004",
        "Expansion of x/(1 - 3*x + 2*x^2).",
        "a(n) = A000225(n) = 2^n - 1. (End)",
        "LinearRecurrence[{3,-2},{0,1},30] (* _A. Name_, May 05 2015 *)",
        "2^Range[0,20]-1 (* or *) LinearRecurrence[{3,-2},{0,1},30] (* _A. Name_, May 05 2015 *)",
        "%F A000000 O.g.f.: A(x) = x/((1-x)*(1-2*x)) = 1/(1-2x) - 1/(1-x) = x + 3*x^2 + ...",
        "Conjectures from _A. Name_, Mar 07 2012: (Start)\na(n) = 3*a(n-1)-2*a(n-2) for n>1.\nG.f.: x / ((1-x)*(1-2*x)).\n(End)",
    ] {
        assert_terms(text, &[], |n, _| (1 << n) - 1);
    }
}

#[test]
fn long_powers_are_multiplied_out_only_as_far_as_they_are_needed() {
    let binomial = |top: u64, bottom: u64| {
        (0..bottom).fold(BigInt::from(1), |product, k| product * (top - k) / (k + 1))
    };
    let coefficient = |text: &str, n: u64| {
        Recurrence::from_generating_function(text).unwrap().rational_term(n).unwrap()
    };
    assert_eq!(coefficient("(1+x)^100000", 10), binomial(100_000, 10).into());
    assert_eq!(coefficient("((1+x)^100000 - 1)/x^3", 7), binomial(100_000, 10).into());
    assert_eq!(
        coefficient("(1-x/2)^-1000000", 5),
        Rational::new(binomial(1_000_004, 5), 32.into())
    );
    // The throws of 200 dice that come to 700, by inclusion and exclusion.
    let signed = |k: u64| {
        binomial(200, k) * binomial(699 - 6 * k, 199) * if k.is_multiple_of(2) { 1 } else { -1 }
    };
    assert_eq!(
        coefficient("(x+x^2+x^3+x^4+x^5+x^6)^200", 700),
        (0..=83).map(signed).sum::<BigInt>().into()
    );
    let far = answer(&["term", "1e18", "--gf", "1/(1-x)^2000", "--mod", "1e9+7"]);
    assert_eq!(far, (binomial(10u64.pow(18) + 1999, 1999) % 1_000_000_007u32).to_string());
}

//! Claimed recurrences, proved or refuted by a formula.

use matwalk::Options;
use matwalk::formula::{Recurrence, guess};

fn verdict(sequence: &str, claim: &str) -> String {
    let formula = sequence.parse::<Recurrence>().unwrap().formula().unwrap();
    formula.check(claim).map_or_else(|error| error.to_string(), |verdict| verdict.to_string())
}

#[test]
fn claims_are_decided_for_every_index() {
    // 7, 7, 1, 2, 4, 8, ... from n = 1, and the squares from n = 0.
    let late = "a(n) = 2a(n-1); a(1) = 7; a(2) = 7; a(3) = 1";
    let squares = "a(n) = a(n-1) + 2n - 1; a(0) = 0";
    for (sequence, claim, expected) in [
        (late, "Empirical: a(n) = 2*a(n-1) for n>3.", "holds from n = 4"),
        (late, "k=2: a(n) = a(n-1) +2*a(n-2) for n>9 - _A. Name_, Jan 01 2020", "holds from n = 5"),
        (late, "for n >= 3: a(n+1) = 2a(n)", "holds from n = 3"),
        (late, "Conjecture: a(n) = 2^(n-3) for n > 2.", "holds from n = 3"),
        (
            late,
            "a(n) = 2*a(n-1) for n > 2",
            "fails at n = 3, where the term is 1 and not 14, but holds from n = 4",
        ),
        (late, "a(n) = a(n-1)", "fails at n = 3, where the term is 1 and not 7"),
        (late, "a(n) = 3a(n-1) for n > 12", "fails at n = 13, where the term is 1024 and not 1536"),
        (squares, "a(n) = 2a(n-1) - a(n-2) + 2", "holds from n = 2"),
        (
            squares,
            "a(n) = n^2 + n(n-1)(n-2)(n-3)/24",
            "fails at n = 4, where the term is 16 and not 17",
        ),
        (squares, "a(n) = n^2 + 0^n for n > 0", "holds from n = 1"),
        (
            late,
            "Empirical g.f.: x*(7 - 7*x - 13*x^2)/(1 - 2*x). - _A. Name_, Jan 01 2020",
            "holds from n = 1",
        ),
        (
            late,
            "G.f.: x/(4 - 8*x)",
            "fails at n = 1, where the term is 7 and not 1/4, but holds from n = 3",
        ),
        (squares, "G.f.: x*(1 + x)/(1 - x)^3", "holds from n = 0"),
        (
            late,
            "G.f.: x^3/(1 - 2*x)",
            "fails at n = 1, where the term is 7 and not 0, but holds from n = 3",
        ),
        (
            squares,
            "G.f.: x*(1 + x)/(1 - x)^3 + x^40/(1 - x^9)",
            "fails at n = 40, where the term is 1600 and not 1601",
        ),
        ("a(n) = 0a(n-1); a(0) = 5", "a(n) = 0 for n > 0", "holds from n = 1"),
        (
            "a(n) = a(n-2); a(0) = 0; a(1) = 1/2",
            "a(n) = 0",
            "fails at n = 1, where the term is 1/2 and not 0",
        ),
    ] {
        assert_eq!(verdict(sequence, claim), expected, "{claim}");
    }
}

#[test]
fn what_cannot_be_decided_is_refused() {
    let ones = "a(n) = a(n-1); a(0) = 1";
    assert!(verdict(ones, "a(n) = a(n-1); a(0) = 2").contains("no initial values"));
    assert!(verdict(ones, "a(n) = b(n-1)").contains("one sequence"));
    assert!(verdict(ones, "1/(1-x)").contains("a claim is a recurrence"));
    assert!(verdict(ones, "a(n) = 2\nG.f.: 1/(1-x)").contains("one at a time"));
    let guessed = guess(&[1, 1, 1].map(Into::into), &Options::new()).unwrap();
    assert!(guessed.check("a(n) = 1").is_err());
}

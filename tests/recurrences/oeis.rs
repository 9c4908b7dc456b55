//! Entries of the On-Line Encyclopedia of Integer Sequences (oeis.org), from their own formulas.
//!
//! The formulas, terms and signatures are the work of its contributors, under CC BY-SA 4.0.

use crate::recurrences::{answer, json};

/// The arguments give `terms` from the index `first`, and prove `signature`.
fn assert_entry(arguments: &[&str], first: usize, terms: &str, signature: &[i64]) {
    let range = format!("{first}..{}", first + terms.matches(',').count());
    let found = answer(&[&["term", &range, "--format", "list"], arguments].concat());
    assert_eq!(found.replace(' ', ""), terms);
    let page = json(&[&["solve", "--verify"], arguments].concat());
    assert_eq!(
        page["signature"],
        serde_json::Value::from_iter(signature.iter().map(i64::to_string))
    );
    assert_eq!((&page["proved"], &page["offset"]), (&true.into(), &first.into()));
}

#[test]
fn a006478_is_forced_by_the_fibonacci_numbers() {
    // By N. J. A. Sloane. The generating function is Simon Plouffe's.
    let terms = "0,0,0,1,3,8,18,38,76,147,277,512,932,1676,2984,5269,9239,16104,27926,48210,82900";
    let text = "a(n) = a(n-1) + a(n-2) + F(n) - 1, a(0) = a(1) = 0, where F(n) = F(n-1) + F(n-2), F(0) = 0, F(1) = 1.";
    assert_entry(&[text], 0, terms, &[3, -1, -3, 1, 1]);
    let page = answer(&["solve", text, "--format", "oeis"]);
    assert!(page.starts_with(&terms.replace(',', ", ")), "{page}");
    assert!(page.contains("\nG.f.: x^3/((1 - x)*(1 - x - x^2)^2).\n"), "{page}");
    assert!(page.contains("order_05\">Index entries for linear recurrences with constant coefficients</a>, signature (3,-1,-3,1,1).\n"));
    assert!(page.contains("\nLinearRecurrence[{3, -1, -3, 1, 1}, {0, 0, 0, 1, 3}, "), "{page}");
}

#[test]
fn a089068_is_the_tribonacci_recurrence_plus_two() {
    // By Roger L. Bagula. The recurrence of order 4 is Bruno Berselli's.
    let terms = "0,0,1,3,6,12,23,43,80,148,273,503,926,1704,3135,5767,10608,19512,35889,66011";
    let text = "a(n) = a(n-1)+a(n-2)+a(n-3)+2 with a(0)=0, a(1)=0 and a(2)=1.";
    assert_entry(&[text], 0, terms, &[2, 0, 0, -1]);
    assert_entry(&["--gf", "x^2*(1+x)/((1-x)*(1-x-x^2-x^3))"], 0, terms, &[2, 0, 0, -1]);
}

#[test]
fn a004301_is_a_sum_of_powers() {
    // Second-order Eulerian numbers. The formula is Michael Somos's.
    let terms = "0,6,58,328,1452,5610,19950,67260,218848,695038,2170626,6699696,20507988,62407890";
    let text = "a(n) = (9*3^n - (12+8*n)*2^n + (3+6*n+4*n^2))/2 for n >= 2";
    assert_entry(&[text], 2, terms, &[10, -40, 82, -91, 52, -12]);
}

#[test]
fn a213455_has_three_rational_roots() {
    // The recurrence and the generating function are Chai Wah Wu's.
    let terms = "90,1260,13230,126720,1171170,10663380,96461910,870123240,7838973450,70582218300";
    let text =
        "a(n) = 14*a(n-1) - 49*a(n-2) + 36*a(n-3) for n > 2. a(0) = 90, a(1) = 1260, a(2) = 13230";
    assert_entry(&[text], 0, terms, &[14, -49, 36]);
    assert!(answer(&["solve", text]).contains("function: 90/((1 - x)*(1 - 4*x)*(1 - 9*x))\n"));
}

#[test]
fn a327692_starts_late() {
    let terms = "10,20,46,104,240,544,1256,2848,6576,14912,34432,78080,180288,408832,944000";
    let text =
        "a(n) = 6*a(n-2) - 4*a(n-4) for n >= 6; a(1)=10, a(2)=20, a(3)=46, a(4)=104, a(5)=240";
    assert_entry(&[text], 1, terms, &[0, 6, 0, -4]);
    let page = answer(&["solve", text, "--format", "oeis"]);
    assert!(page.contains("\na(n) = 6*a(n-2) - 4*a(n-4) for n >= 6.\n"), "{page}");
    assert!(
        page.contains("\nJoin[{10}, LinearRecurrence[{0, 6, 0, -4}, {20, 46, 104, 240}, "),
        "{page}"
    );
}

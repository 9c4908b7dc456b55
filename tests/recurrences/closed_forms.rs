//! What a formula says: its closed form, growth, asymptotic form and meaning.

use crate::recurrences::{answer, json, run};

fn solved(function: &str, key: &str) -> String {
    json(&["solve", "--gf", function, "--digits", "12"])[key].as_str().unwrap_or("none").into()
}

#[test]
fn roots_of_higher_degree_are_summed_over() {
    assert_eq!(
        solved("x^2/(1-x-x^2-x^3) + 1/(1-2x)", "closed_form"),
        "a(n) = sum(r^n/(3*r^2 - 2*r - 1) over the roots r of r^3 - r^2 - r - 1) + 2^n for n >= 0"
    );
}

#[test]
fn a_markov_chain_has_a_formula_in_fractions() {
    // The chain forgets its start by 3/10 a step, and tends to 4/7.
    let page =
        answer(&["formula", "[[0.7,0.3],[0.4,0.6]]", "--from", "0", "--to", "0", "--verify"]);
    for line in [
        "a(n) = 13/10*a(n-1) - 3/10*a(n-2) for n >= 2",
        "initial terms, from a(0): 1, 7/10",
        "generating function: (10 - 6*x)/((10 - 3*x)*(1 - x))",
        "growth: bounded",
        "  a(n) = 4/7 + 3*(3/10)^n/7",
    ] {
        assert!(page.lines().any(|found| found == line), "{line} is not in {page}");
    }
    let total =
        json(&["formula", "[[1/3,2/3],[1/2,1/2]]", "--from", "0", "--moves", "3..", "--step", "2"]);
    assert_eq!(total["closed_form"], "a(n) = 1 for n >= 0");
    let modular = json(&["formula", "[[1/3]]", "--mod", "2^127-1"]);
    assert_eq!(modular["signature"][0], "113427455640312821154458202477256070485");
}

#[test]
fn the_growth_of_fractions_is_decided_exactly() {
    for (function, kind, rate) in [
        ("1/(1-x/2)", "decaying", "0.500000000000"),
        ("1/(1-3x/1e9)", "decaying", "3.00000000000e-9"),
        ("1/(1-3x/2)", "exponential", "1.50000000000"),
        ("1/(1-x-x/1e40)", "exponential", "1.00000000000"),
        ("1/(1-x+x/1e40)", "decaying", "1.00000000000"),
        // The roots are (3 ± 4i)/5, which lie on the unit circle and are no roots of unity.
        ("1/(5-6x+5x^2)", "bounded", "1"),
        ("1/(5-6x+5x^2)^2", "polynomial", "1"),
        ("1/((1-x)(2-x)^2)", "bounded", "1"),
        ("1/((2-x)(1-2x))", "exponential", "2.00000000000"),
        ("(1/3)/(1+x^2)", "periodic", "1"),
    ] {
        assert_eq!(
            [solved(function, "growth_kind"), solved(function, "growth")],
            [kind, rate],
            "{function}"
        );
    }
}

#[test]
fn the_leading_term_is_given_where_one_root_dominates() {
    // The constants are PARI/GP's.
    for (function, expected) in [
        ("x^2/(1-x-x^2-x^3)", "a(n) ~ 0.182803532968*1.83928675521^n"),
        ("1/(x^2(1+x-x^2))", "a(n) ~ 1.89442719100*(-1.61803398875)^n"),
        ("x^9/((1-x/3)^3(1-x/4))", "a(n) ~ 39366.0000000*n^2*(1/3)^n"),
        ("1/((1-x)(1-x^11)(1-x^13)(1-x^17))", "a(n) ~ 0.0000685588920883*n^3"),
        ("1/(1-1e30x) + 1/(1-(1e30-1)x)", "a(n) ~ 1.00000000000*1000000000000000000000000000000^n"),
        (
            "1/(1-4x^2) + 1/(1-x)",
            "a(n) ~ 1.00000000000*2^n for n = 2*k; a(n) ~ 1.00000000000 for n = 2*k+1",
        ),
        (
            "x/(1+2x^2)",
            "a(n) ~ 0.707106781187*1.41421356237^n for n = 4*k+1; a(n) ~ -0.707106781187*1.41421356237^n for n = 4*k+3",
        ),
        ("1/(1-x+2x^2) + 1/(1-x)", "none"),
        ("1 + x", "none"),
    ] {
        assert_eq!(solved(function, "asymptotic"), expected, "{function}");
    }
}

#[test]
fn a_formula_says_what_it_counts() {
    for (question, meaning) in [
        ("keypad --from 1", "number of walks of n moves from 1 to any vertex"),
        (
            "keypad --vertices 1.. --offset 0",
            "number of walks of n+1 vertices (n moves) from any vertex to any vertex",
        ),
        (
            "keypad --vertices 1.. --offset 1 --to 4,6",
            "number of walks of n vertices (n-1 moves) from any vertex to any of 4, 6",
        ),
        (
            "cycle:5 --closed --moves 1.. --step 3",
            "number of closed walks of 3*n+1 moves from any vertex",
        ),
        ("[[2,1],[0,1]] --from 0 --to 1", "total weight of the walks of n moves from 0 to 1"),
        ("words:01 --avoid 11 --length 2..", "count for the length n"),
    ] {
        let arguments = Vec::from_iter(["formula"].into_iter().chain(question.split(' ')));
        assert_eq!(json(&arguments)["meaning"], format!("a(n) is the {meaning}"));
    }
}

#[test]
fn walks_of_one_period_have_the_formula_of_their_series() {
    let mut rng = fastrand::Rng::with_seed(3);
    for seed in 0..60 {
        // Arcs lead from each layer to the next, round and round.
        let (period, width) = (rng.usize(2..5), rng.usize(1..4));
        let size = period * width;
        let arcs = (0..3 * size).map(|_| {
            let from = rng.usize(..size);
            (
                from,
                (from + 1) % period + period * rng.usize(..width),
                crate::recurrences::draw(&mut rng, 9),
            )
        });
        let graph = matwalk::Graph::from_weighted_arcs(size, Vec::from_iter(arcs)).unwrap();
        let walks = graph.walks().from_indices([0]).to_indices([rng.usize(..size)]);
        let walks = if seed % 3 == 0 { walks.modulo(101) } else { walks };
        let first = rng.usize(..4);
        let series =
            walks.clone().moves_in(first..=first + 2 * size + 2).rational_series().unwrap();
        let formula = walks.moves(first).offset(0).formula().unwrap();
        assert_eq!(formula.recurrence().series(0..=2 * size + 2).unwrap(), series);
        assert_eq!(formula.recurrence().formula().unwrap().holds_from(), formula.holds_from());
    }
}

#[test]
fn a_long_cycle_has_a_short_formula() {
    let cycle = matwalk::Graph::from_arcs(20_000, (0..20_000).map(|at| (at, (at + 1) % 20_000, 1)));
    let formula = cycle.unwrap().walks().from("0").to("0").formula().unwrap();
    assert_eq!(
        formula.closed_form().unwrap().unwrap(),
        "a(20000*k) = 1; a(n) = 0 otherwise for n >= 0"
    );
}

#[test]
fn closed_forms_are_planned_and_draw_on_the_limits() {
    let (status, out, messages) = run(&["formula", "keypad", "--step", "100", "--dry-run"]);
    assert_eq!((status, &*out), (Some(0), ""));
    assert!(messages.contains("growth rate: ") && messages.contains("closed form: "), "{messages}");
    let (status, out, messages) = run(&[
        "solve",
        "a(n) = 1e40000 a(n-1) + 3a(n-2) + n^9; a(0) = a(1) = 1",
        "--max-time",
        "1s",
    ]);
    assert_eq!((status, &*out), (Some(3), ""), "{messages}");
}

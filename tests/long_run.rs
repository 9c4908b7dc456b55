//! Limits, infinite sums and Markov chains, against Gaussian elimination and huge exponents.

use crate::common::shell::{answer, shell};
use crate::engine::forced::by_force;
use fastrand::Rng;
use matwalk::num_bigint::BigInt;
use matwalk::{ErrorKind, Fate, Graph, Method, Per, Rational, Shape, Walks, parse_rational};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

type Rows = Vec<Vec<Rational>>;

const EXACT: [&str; 2] = ["sparse elimination and Dixon's lifting", "the generating function at 1"];

fn fraction(above: impl Into<BigInt>, below: impl Into<BigInt>) -> Rational {
    Rational::new(above.into(), below.into())
}

/// Each row has up to so many entries, which add up to 1.
fn random_chain(rng: &mut Rng, size: usize, degree: usize) -> Rows {
    let largest = [2, 9, 1 << 40, u128::MAX][rng.usize(..if size < 8 { 4 } else { 2 })];
    let row = |_| {
        let mut weights = vec![BigInt::ZERO; size];
        (0..rng.usize(1..=degree))
            .for_each(|_| weights[rng.usize(..size)] += rng.u128(1..=largest));
        let sum: BigInt = weights.iter().sum();
        Vec::from_iter(weights.into_iter().map(|weight| fraction(weight, sum.clone())))
    };
    (0..size).map(row).collect()
}

/// (I − M)⁻¹, row by row.
fn by_elimination(matrix: &Rows) -> Vec<Rational> {
    let size = matrix.len();
    let unit = |i: usize, j: usize| fraction(u8::from(i == j), 1);
    let entry = |i, j| if j < size { unit(i, j) - &matrix[i][j] } else { unit(i, j - size) };
    let mut rows: Rows = (0..size).map(|i| (0..2 * size).map(|j| entry(i, j)).collect()).collect();
    for at in 0..size {
        let found = (at..size).find(|&row| !rows[row][at].is_zero()).unwrap();
        rows.swap(at, found);
        let pivot = Vec::from_iter(rows[at].iter().map(|entry| entry / &rows[at][at]));
        for row in rows.iter_mut().filter(|row| !row[at].is_zero()) {
            let factor = row[at].clone();
            row.iter_mut().zip(&pivot).for_each(|(entry, other)| *entry -= &factor * other);
        }
        rows[at] = pivot;
    }
    rows.into_iter().flat_map(|row| row.into_iter().skip(size)).collect()
}

fn table(walks: &Walks<'_>) -> matwalk::Result<Vec<Rational>> {
    Ok(walks.rational_table()?.transpose().as_slice().to_vec())
}

fn is_near(digits: f64, exact: &Rational) -> bool {
    let error = parse_rational(&format!("{digits:e}")).unwrap() - exact;
    error.abs() <= exact.abs() / BigInt::from(1_000_000_000) + parse_rational("1e-300").unwrap()
}

#[test]
fn every_algorithm_gives_the_sums_that_elimination_does() {
    let (mut rng, prime, mut refined) = (Rng::with_seed(1), BigInt::from(1_000_000_007), 0);
    for case in 0..60 {
        let size = if case % 10 == 0 { rng.usize(14..20) } else { rng.usize(1..7) };
        let mut rows = random_chain(&mut rng, size, 4);
        for entry in rows.iter_mut().flatten() {
            *entry *= fraction(if case % 3 == 1 && rng.bool() { -9 } else { 9 }, 10);
        }
        let (graph, expected) = (Graph::from_rows(&rows).unwrap(), by_elimination(&rows));
        let walks = graph.walks().moves_from(0).configure(|options| options.verify(true));
        for algorithm in &EXACT[..if size < 7 { 2 } else { 1 }] {
            let found = by_force(&walks, Shape::Table, algorithm, true).unwrap();
            assert_eq!(found, Vec::from_iter(expected.iter().map(Rational::to_string)), "{rows:?}");
        }
        let residue = |exact: &Rational| exact.numer() * exact.denom().modinv(&prime).unwrap();
        let modular = walks.clone().modulo(prime.clone());
        let found = by_force(&modular, Shape::Table, "sparse elimination under the modulus", true);
        for (found, exact) in found.unwrap().iter().zip(&expected) {
            assert!(((found.parse::<BigInt>().unwrap() - residue(exact)) % &prime).is_zero());
        }
        let rounded = walks.clone().significant_digits(12);
        if let Some(found) = by_force(&rounded, Shape::Table, "iterative refinement", true) {
            assert!(
                found
                    .iter()
                    .zip(&expected)
                    .all(|(found, exact)| is_near(found.parse().unwrap(), exact))
            );
            refined += 1;
        }
        let trace: Rational = expected.iter().step_by(size + 1).sum();
        assert_eq!(walks.clone().closed().rational_count().unwrap(), trace);
        let head = graph.walks().moves_in(0..=2).rational_count().unwrap();
        let whole: Rational = expected.iter().sum();
        assert_eq!(graph.walks().moves_from(3).rational_count().unwrap(), whole - head);
    }
    assert!(refined > 30, "{refined}");
}

/// Such a chain has a dense core, and short entries let it take a narrow prime.
#[test]
fn the_visits_of_a_dense_chain_satisfy_their_equations() {
    const SIZE: usize = 70;
    let mut rng = Rng::with_seed(3);
    for (top, sparse_rows) in [(9, 0), (9, 15), (1 << 40, 0), (1 << 40, 15)] {
        let mut entry = |row: usize, column: usize| {
            let is_kept = row.min(column) >= sparse_rows || row.abs_diff(column) == 1;
            Rational::new(
                (i64::from(is_kept) * rng.i64(0..=top)).into(),
                (top * SIZE as i64).into(),
            )
        };
        let rows =
            Vec::from_iter((0..SIZE).map(|i| Vec::from_iter((0..SIZE).map(|j| entry(i, j)))));
        let graph = Graph::from_rows(&rows).unwrap();
        let walks = graph.walks().to("3").moves_from(0);
        let visits = table(&walks).unwrap();
        let common = visits.iter().map(|sum| sum.denom().clone()).reduce(|a, b| a.lcm(&b)).unwrap();
        let whole = Vec::from_iter(visits.iter().map(|sum| (sum * &common).to_integer()));
        for (at, row) in rows.iter().enumerate() {
            let scale = BigInt::from(top * SIZE as i64);
            let later: BigInt = row
                .iter()
                .zip(&whole)
                .map(|(chance, sum)| (chance * &scale).to_integer() * sum)
                .sum();
            assert_eq!(later, (&whole[at] - u8::from(at == 3) * &common) * scale);
        }
        assert_eq!(walks.from("5").rational_count().unwrap(), visits[5]);
    }
}

#[test]
fn limits_and_averages_are_what_huge_exponents_come_to() {
    /// It is a multiple of every period of up to 7 states.
    const FAR: u64 = 420 << 40;
    let (mut rng, mut oscillating) = (Rng::with_seed(2), 0);
    for case in 0..120 {
        let size = rng.usize(1..=7);
        let rows = random_chain(&mut rng, size, 1 + case % 3);
        if rows.iter().flatten().any(|entry| entry.denom().bits() > 10) {
            continue;
        }
        let graph = Graph::from_rows(&rows).unwrap();
        let graph = if rng.bool() { graph.transposed() } else { graph };
        let weights = Vec::from_iter((0..size).map(|_| rng.i32(0..3)));
        let walks = graph.walks().left(weights).configure(|options| options.verify(true));
        let far = |moves: u64| {
            walks.clone().moves(FAR + moves).approximate_table(12).unwrap().map(|at| at.to_f64())
        };
        let period = (1..=420).find(|&moves| (far(0) - far(moves)).amax() < 1e-9).unwrap();
        let mean = (1..period).fold(far(0), |sum, moves| sum + far(moves)) / period as f64;
        for method in [Method::Auto, Method::Recurrence] {
            let limit = walks.clone().method(method).limit();
            let average = table(&limit.clone().average()).unwrap();
            assert!(
                mean.iter().zip(&average).all(|(&mean, exact)| is_near(mean, exact)),
                "{rows:?}"
            );
            match table(&limit) {
                Ok(limit) => assert!(period == 1 && limit == average, "{rows:?}"),
                Err(error) => {
                    assert!(period > 1 && error.to_string().contains("oscillate"), "{error}")
                }
            }
        }
        let rounded = walks.clone().limit().average().significant_digits(12);
        let found = by_force(&rounded, Shape::Table, "iterative refinement", true).unwrap();
        let average = table(&walks.clone().limit().average()).unwrap();
        assert!(
            found.iter().zip(&average).all(|(found, exact)| is_near(found.parse().unwrap(), exact))
        );
        oscillating += usize::from(period > 1);
    }
    assert!(oscillating > 5, "{oscillating}");
}

#[test]
fn convergence_is_decided_exactly() {
    for (question, outcome) in [
        ("power '[[0.9,0.1],[0.5,0.5]]' inf --left 1,0", "5/6 1/6"),
        ("power '[[0,1],[1,0]]' inf --average", "1/2 1/2\n1/2 1/2"),
        ("power '[[0,1],[1,0]]' inf", "oscillate"),
        ("power '[[0,1],[1,0]]' inf --left 1,1", "1 1"),
        ("count cycle:1000 --random-walk --from 0 --to 0 --moves inf", "oscillate"),
        ("count cycle:1001 --random-walk --from 0 --to 0 --moves inf", "1/1001"),
        ("power '[[1,1],[0,1]]' inf", "grow"),
        ("power '[[1,1],[0,1]]' inf --left 0,1", "0 1"),
        ("power '[[3/5,-4/5],[4/5,3/5]]' inf", "oscillate"),
        ("power '[[3/5,-4/5],[4/5,3/5]]' inf --average", "0 0\n0 0"),
        ("power '[[-1,1],[0,-1]]' inf --average", "grow"),
        ("power '[[2,1],[1,2]]' inf --left 1,-1", "1 -1"),
        ("power '[[1,-1/2],[1,0]]' 0..", "2 -1\n2 0"),
        ("power '[[1]]' 0..", "do not tend to zero"),
        ("count '[[1/2,1/2],[1/2,0]]' --from 0 --moves 0..", "6"),
        ("count '[[0,4],[1/4,0]]' --from 0 --to 1 --moves inf --average", "2"),
        ("count '[[1/2,1],[1/4,1/2]]' --from 0 --to 1 --moves inf", "1"),
        (
            "count '[[1/2,1],[0.25000000000000000000000000000000000000000000000001,1/2]]' --moves inf",
            "grow",
        ),
        (
            "count '[[1/2,1],[0.24999999999999999999999999999999999999999999999999,1/2]]' --moves inf",
            "0",
        ),
        ("count '0-1, 1-2, 2-0, 2-3, 3-0' --discount 0.1 --moves 0.. --from 0", "60/43"),
        ("count '0-1, 1-2, 2-0, 2-3, 3-0' --discount 0.4 --moves 0..", "grow"),
        ("count '[[1/2]]' --moves 0.. --mod 4", "2"),
        ("term 0.. --sum --gf '1/(1-x/2)'", "2"),
        ("term 0.. --sum --gf '(1-2x)/((1-2x)(1+x/3))' --verify", "3/4"),
        ("term inf 'a(n) = (a(n-1) + a(n-2))/2; a(0) = 0; a(1) = 1'", "2/3"),
        ("term inf --average --signature 0,0,1 --initial 1,2,6 --mod 7", "3"),
        ("term inf --signature 1,1 --initial 0,1", "grow"),
    ] {
        let (status, out, error) = shell(&format!("matwalk {question}"));
        if outcome.starts_with(char::is_alphabetic) {
            assert!(status == 1 && error.contains(outcome), "{question}: {out}{error}");
        } else {
            assert_eq!(out.trim(), outcome, "{question}: {error}");
        }
    }
}

#[test]
fn first_passages_have_their_textbook_values() {
    // On a path, the walk from k first reaches an end after k·(n − k) moves on average.
    let ruin = Graph::path(2001).unwrap().random_walk().unwrap();
    let games = ruin.walks().until("0,2000").moves_from(0).mean();
    let lengths = games.each(Per::Start).unwrap().into_iter().map(|start| start.1);
    assert!(lengths.eq((0..=2000).map(|k| BigInt::from(k * (2000 - k)))));
    assert_eq!(games.from("700").approximate_count(5).unwrap().to_f64(), 910_000.0);
    for (question, expected) in [
        (
            "count board:8x8 --random-walk --from a1 --until h8 --moves 0.. --mean",
            "4464173644/20983073",
        ),
        ("count words:HT --avoid HTH --discount 1/2 --length 0..", "10"),
        ("series path:9 --from 1 --until 0 --moves 0..7 -f list", "0, 1, 0, 1, 0, 2, 0, 5"),
        ("count '[[2]]' --vertices 1..3 --mean", "17/7"),
        ("count '[[0.9,0.5],[0.1,0.5]]' --transpose --from 0 --to 1 --moves inf", "1/6"),
        ("count complete:3 --from 0 --self-avoiding --moves 1..", "4"),
    ] {
        assert_eq!(answer(question).trim(), expected, "{question}");
    }
}

#[test]
fn a_chain_has_a_fate_for_each_state() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..40 {
        let size = rng.usize(1..9);
        let rows = random_chain(&mut rng, size, 2);
        let chain = Graph::from_rows(&rows).unwrap().chain().unwrap();
        let (fates, closed) = (
            chain.fates().unwrap(),
            Vec::from_iter(chain.classes().iter().filter(|class| class.is_closed)),
        );
        let share = |state: usize| match &fates[state] {
            Fate::Recurrent { stationary } => stationary.clone(),
            Fate::Transient { .. } => Rational::zero(),
        };
        // The last number is the expected moves.
        let outlook = |state: usize, at: usize| match &fates[state] {
            Fate::Recurrent { .. } => fraction(
                u8::from(closed.get(at).is_some_and(|class| class.states.contains(&state))),
                1,
            ),
            Fate::Transient { chances, moves } => chances.get(at).unwrap_or(moves).clone(),
        };
        assert!(closed.iter().all(|class| {
            class.states.iter().map(|&state| share(state)).sum::<Rational>().is_one()
        }));
        for (state, row) in rows.iter().enumerate() {
            assert_eq!(share(state), (0..size).map(|from| share(from) * &rows[from][state]).sum());
            for at in (0..=closed.len()).filter(|_| share(state).is_zero()) {
                let onward: Rational = (0..size).map(|to| &row[to] * outlook(to, at)).sum();
                assert_eq!(outlook(state, at), onward + BigInt::from(u8::from(at == closed.len())));
            }
        }
    }
    let error = Graph::from_rows([[1, 0], [1, 1]]).unwrap().chain().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(error.to_string().contains("row \"1\" adds up to 2"), "{error}");
}

#[test]
fn flags_that_make_no_sense_are_refused() {
    for question in [
        "count path:3 --moves 5 --average",
        "count path:3 --moves 5 --mean",
        "count path:3 --moves inf --method dp",
        "count path:3 --moves inf --semiring boolean",
        "count path:3 --moves 2 --until 1 --closed",
        "series path:3 --moves inf",
        "power '[[0.333,0.666],[0.5,0.5]]' inf",
        "term 5 --average --gf '1/(1-x)'",
    ] {
        assert_eq!(shell(&format!("matwalk {question}")).0, 2, "{question}");
    }
}

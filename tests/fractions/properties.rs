//! Seeded questions against plain rational arithmetic.

use super::{Matrix, matrix, ratio};
use fastrand::Rng;
use matwalk::num_bigint::BigInt;
use matwalk::{ErrorKind, Format, Graph, Method, Options, Per, Rational, Shape, Walks, formula};
use num_integer::Integer;
use num_traits::{One, Zero};

fn identity(size: usize) -> Matrix {
    (0..size).map(|i| (0..size).map(|j| BigInt::from(i == j).into()).collect()).collect()
}

fn product(a: &Matrix, b: &Matrix) -> Matrix {
    let entry = |row: &[Rational], j: usize| row.iter().zip(b).map(|(x, b)| x * &b[j]).sum();
    a.iter().map(|row| (0..b[0].len()).map(|j| entry(row, j)).collect()).collect()
}

fn power(a: &Matrix, n: u32) -> Matrix {
    if n == 0 {
        return identity(a.len());
    }
    let half = power(a, n / 2);
    let even = product(&half, &half);
    if n % 2 == 1 { product(&even, a) } else { even }
}

fn sum_of_powers(a: &Matrix, first: u32, last: u32) -> Matrix {
    let (mut term, mut sum) = (power(a, first), power(a, first));
    for _ in first..last {
        term = product(&term, a);
        sum.iter_mut().flatten().zip(term.iter().flatten()).for_each(|(sum, x)| *sum += x);
    }
    sum
}

/// Small primes that often cancel, composites that must be split, and numbers of several words.
fn denominator(rng: &mut Rng) -> BigInt {
    let wide = BigInt::from(2).pow(89) - 1;
    match rng.u8(..8) {
        0 => wide * 6,
        1 => BigInt::from(10).pow(25),
        _ => [1, 2, 6, 10, 12, 49, 360, 1_000_003][rng.usize(..8)].into(),
    }
}

fn random_matrix(rng: &mut Rng, height: usize, width: usize) -> Matrix {
    let (below, zeros) = ([denominator(rng), denominator(rng)], rng.u8(..6));
    let mut entry = || {
        if rng.u8(..10) < zeros {
            Rational::zero()
        } else {
            Rational::new(rng.i32(-6..=6).into(), below[rng.usize(..2)].clone())
        }
    };
    (0..height).map(|_| (0..width).map(|_| entry()).collect()).collect()
}

/// Checks a table term by term, so that it must be in lowest terms, in binary and in decimal.
#[track_caller]
fn assert_table(walks: &Walks<'_>, expected: &Matrix) {
    let terms = |value: &Rational| (value.numer().clone(), value.denom().clone());
    let found = Vec::from_iter(walks.rational_table().unwrap().transpose().iter().map(terms));
    assert_eq!(found, Vec::from_iter(expected.iter().flatten().map(terms)), "{walks:?}");
    let mut text = Vec::new();
    walks.write_matrix(Format::Plain, &mut text).unwrap();
    let line = |row: &Vec<_>| Vec::from_iter(row.iter().map(Rational::to_string)).join(" ") + "\n";
    assert_eq!(String::from_utf8(text).unwrap(), String::from_iter(expected.iter().map(line)));
}

fn residue(value: &Rational, modulus: &BigInt) -> Option<BigInt> {
    Some((value.numer() * value.denom().mod_floor(modulus).modinv(modulus)?).mod_floor(modulus))
}

#[test]
fn powers_sums_and_vectors_agree_with_plain_arithmetic() {
    let mut rng = Rng::with_seed(15);
    for round in 0..60 {
        let size = rng.usize(1..=4);
        let [a, u, v] =
            [(size, size), (1, size), (size, 1)].map(|(h, w)| random_matrix(&mut rng, h, w));
        let first = rng.u32(..9);
        let last = first + rng.u32(..3).saturating_sub(round % 2 * 3);
        let (graph, expected) = (Graph::from_rows(&a).unwrap(), sum_of_powers(&a, first, last));
        let method =
            [Method::Auto, Method::Dp, Method::Squaring, Method::Recurrence][rng.usize(..4)];
        let options = Options::new().method(method).verify(round % 5 == 0);
        let walks = graph.walks().moves_in(first..=last).options(options);
        let (left, right) = (walks.clone().left(&u[0]), v.concat());
        assert_table(&walks, &expected);
        assert_table(&left, &product(&u, &expected));
        assert_table(&walks.clone().right(&right), &product(&expected, &v));

        let both = left.clone().right(&right);
        let between = |power: &Matrix| product(&product(&u, power), &v)[0][0].clone();
        assert_eq!(both.digits().unwrap(), between(&expected).to_string());
        let series = Vec::from_iter((first..=last).map(|n| between(&power(&a, n))));
        assert_eq!(both.rational_series().unwrap(), series);
        let trace: Rational = (0..size).map(|i| &u[0][i] * &expected[i][i] * &v[i][0]).sum();
        assert_eq!(both.clone().closed().rational_count().unwrap(), trace);
        let by_end = left.rational_each(Per::End).unwrap().into_iter().map(|line| line.1);
        assert_eq!(Vec::from_iter(by_end), product(&u, &expected)[0]);
        for modulus in [BigInt::from(11 * 13), BigInt::from(13).pow(30)] {
            let count = both.clone().modulo(modulus.clone()).count().ok();
            assert_eq!(count, residue(&between(&expected), &modulus));
        }
    }
}

#[test]
fn long_runs_of_a_prime_cancel() {
    // Each entry of these powers has its own share of the denominator's primes.
    let wide = BigInt::from(2).pow(89) - 1;
    let cases = [
        ("1/2 1/3; 0 5/7", 1500),
        ("0 1/3; 5/2 1", 2500),
        ("9/10 1/100; 0 4", 1200),
        (&*format!("1/{wide} 1; 0 3/2"), 70),
    ];
    for (rows, n) in cases {
        let (a, graph) = (matrix(rows), Graph::from_rows(matrix(rows)).unwrap());
        assert_table(&graph.power(n).method(Method::Squaring), &power(&a, n));
        assert_table(&graph.power(n), &power(&a, n));
    }
    let graph = Graph::from_rows(matrix("1/6 1; 0 3/4")).unwrap();
    let series = graph.walks().from("1").moves_in(0..=4000).step(500).rational_series().unwrap();
    let terms = Vec::from_iter(series.iter().map(|term| term.clone().into_raw()));
    let expected = (0..=8).map(|k| (BigInt::from(3).pow(500 * k), BigInt::from(4).pow(500 * k)));
    assert_eq!(terms, Vec::from_iter(expected));
}

#[test]
fn a_negative_power_undoes_a_positive_one() {
    let (mut rng, mut outcomes) = (Rng::with_seed(16), [0, 0]);
    for size in [1, 2, 2, 3, 3, 4, 4, 5, 8, 9, 12] {
        let mut a = random_matrix(&mut rng, size, size);
        if size >= 8 {
            // A zero where the first pivot would be makes the elimination swap rows.
            a.iter_mut().flatten().for_each(|entry| *entry = BigInt::from(rng.i8(-3..=3)).into());
            a[0][0] = Rational::zero();
        }
        let graph = Graph::from_rows(&a).unwrap();
        let polynomial = formula::characteristic_polynomial(&graph, &Options::new()).unwrap();
        let is_singular = polynomial.rational_coefficients()[0].is_zero();
        outcomes[usize::from(is_singular)] += 1;
        if is_singular {
            assert_eq!(graph.power(-2).table().unwrap_err().kind(), ErrorKind::NoSolution);
            continue;
        }
        let table = graph.power(-2).configure(|o| o.verify(true)).rational_table().unwrap();
        let inverse: Matrix = table.row_iter().map(|row| row.iter().cloned().collect()).collect();
        assert_eq!(product(&inverse, &power(&a, 2)), identity(size));
        assert_table(&graph.power(-2), &inverse);
        let moduli = [11, 11 * 13 * 17, 998_244_353, 4_294_967_291, (1 << 61) - 1, 1331 << 70u128];
        for modulus in moduli.map(|modulus: u128| BigInt::from(modulus)) {
            let residues = |m: &Matrix| m.iter().flatten().map(|x| residue(x, &modulus)).collect();
            let found = graph.power(-2).modulo(modulus.clone()).table();
            let found = found.map(|table| Vec::from_iter(table.transpose().iter().cloned()));
            let (entries, expected): (Option<Vec<_>>, Option<Vec<_>>) =
                (residues(&a), residues(&inverse));
            let kind = if entries.is_some() { ErrorKind::NoSolution } else { ErrorKind::Input };
            assert_eq!(found.map_err(|error| error.kind()), entries.and(expected).ok_or(kind));
        }
    }
    assert!(outcomes[0] >= 6, "{outcomes:?}");
}

#[test]
fn an_inverse_needs_no_unit_among_the_entries_and_no_lucky_first_prime() {
    let graph = Graph::from_rows([[2, 3], [3, 2]]).unwrap();
    assert_eq!(
        graph.power(-1).modulo(6).table().unwrap().as_slice(),
        [2, 3, 3, 2].map(BigInt::from)
    );

    // 2^30 − 35 is the greatest prime under 2^30, and the last row is the sum of two others.
    let diagonal = (0..10).map(|at| (at, at, if at == 3 { (1 << 30) - 35 } else { 1 }));
    let inverse = Graph::from_arcs(10, diagonal).unwrap().power(-1).rational_table().unwrap();
    assert_eq!(inverse[(3, 3)], ratio("1/1073741789"));
    let dependent = (0..9).map(|at| (at, at, 7)).chain([(9, 0, 7), (9, 1, 7)]);
    let refusal = Graph::from_arcs(10, dependent).unwrap().power(-1).table().unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::NoSolution);
}

#[test]
fn a_short_answer_comes_at_any_exponent() {
    let far = BigInt::from(10).pow(30);
    let cases = [
        ("1/3 2/3; 1/3 2/3", "1/3 2/3; 1/3 2/3"),
        ("0 2; 1/2 0", "0 2; 1/2 0"),
        ("0 1/7; 0 0", "0 0; 0 0"),
        ("0 1/2 1/2; 0 0 1; 0 0 1", "0 0 1; 0 0 1; 0 0 1"),
        ("1 1/3; 0 1", &*format!("1 {}/3; 0 1", &far + 1)),
    ];
    for (rows, expected) in cases {
        let graph = Graph::from_rows(matrix(rows)).unwrap();
        assert_table(&graph.power(&far + 1).configure(|o| o.verify(true)), &matrix(expected));
    }

    let chain = Graph::from_rows(matrix("7/10 3/10; 2/5 3/5")).unwrap();
    let walks = chain.walks().moves(far.clone());
    assert_eq!(walks.clone().from("0").count().unwrap(), BigInt::one());
    assert_table(&walks.clone().left(&matrix("4/7 3/7")[0]), &matrix("4/7 3/7"));
    assert_eq!(walks.clone().from("1").moves_in(5.into()..=far.clone()).count().unwrap(), &far - 4);
    let refusal = walks.rational_table().unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Limit);
    assert!(refusal.to_string().contains("`Walks::summary`"), "{refusal}");
    assert!(walks.plan(Shape::Table).unwrap().digits() > 1e29);

    let opposite = Graph::from_rows(matrix("1/2 0; 0 -1/2")).unwrap();
    assert_eq!(opposite.walks().moves(&far + 1).digits().unwrap(), "0");
    assert_eq!(opposite.walks().moves(far).digits().unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn polynomials_take_fractions() {
    // The eigenvalues are 1/2, 1/2 and −2/3.
    let graph = Graph::from_rows(matrix("1/2 0 0; 0 1/2 5; 0 0 -2/3")).unwrap();
    let characteristic = formula::characteristic_polynomial(&graph, &Options::new()).unwrap();
    assert_eq!(characteristic.to_string(), "x^3 - 1/3*x^2 - 5/12*x + 1/6");
    assert_eq!(characteristic.coefficients(), [2, -5, -4, 12].map(BigInt::from));
    let minimal = formula::minimal_polynomial(&graph, &Options::new()).unwrap();
    assert_eq!(minimal.rational_coefficients(), matrix("-1/3 1/6 1")[0]);
    let residues = formula::minimal_polynomial(&graph, &Options::new().modulo(11)).unwrap();
    assert_eq!(residues.to_string(), "x^2 + 2*x + 7");
}

#[test]
fn a_series_has_a_column_for_each_vertex() {
    let mut rng = Rng::with_seed(13);
    for round in 0..24 {
        let size = rng.usize(1..=4);
        let a = random_matrix(&mut rng, size, size);
        let (graph, first, step) =
            (Graph::from_rows(&a).unwrap(), [0, 1, 30][round % 3], rng.u32(1..4));
        let method = [Method::Auto, Method::Auto, Method::Dp, Method::Squaring][round % 4];
        let options = Options::new().method(method).verify(round % 5 == 0);
        let walks = graph.walks().moves_in(first..=first + 2 * step).step(step).options(options);
        let [starts, ends] =
            [Per::Start, Per::End].map(|per| walks.rational_series_each(per).unwrap());
        let closed = walks.clone().closed().rational_series_each(Per::End).unwrap();
        let residues = walks.modulo(13).series_each(Per::Start).unwrap();
        assert_eq!(starts.shape(), (3, size));
        for line in 0..3 {
            let power = power(&a, first + step * line as u32);
            for at in 0..size {
                assert_eq!(starts[(line, at)], power[at].iter().sum());
                assert_eq!(ends[(line, at)], power.iter().map(|row| &row[at]).sum());
                assert_eq!(closed[(line, at)], power[at][at]);
                assert_eq!(
                    Some(&residues[(line, at)]),
                    residue(&starts[(line, at)], &13.into()).as_ref()
                );
            }
        }
    }
}

#[test]
fn self_avoiding_walks_take_fractions_and_vectors() {
    // With no cycles every walk avoids itself, so these are plain powers.
    let mut rng = Rng::with_seed(14);
    for first in 0..4 {
        let [mut a, u, v] = [(5, 5), (1, 5), (5, 1)].map(|(h, w)| random_matrix(&mut rng, h, w));
        (0..5).for_each(|row| a[row][..=row].fill(Rational::zero()));
        let (graph, expected) = (Graph::from_rows(&a).unwrap(), sum_of_powers(&a, first, 7));
        let walks = graph.walks().self_avoiding().moves_in(first..=7).configure(|o| o.verify(true));
        assert_table(&walks, &expected);
        assert_table(&walks.clone().left(&u[0]), &product(&u, &expected));
        let by_end = walks.clone().left(&u[0]).rational_each(Per::End).unwrap();
        assert_eq!(
            Vec::from_iter(by_end.into_iter().map(|line| line.1)),
            product(&u, &expected)[0]
        );
        let both = walks.left(&u[0]).right(v.concat());
        let between = |n| product(&product(&u, &power(&a, n)), &v)[0][0].clone();
        assert_eq!(both.rational_series().unwrap(), Vec::from_iter((first..=7).map(between)));
        let total: Rational = (first..=7).map(between).sum();
        assert_eq!(both.modulo(13).count().ok(), residue(&total, &13.into()));
    }
}

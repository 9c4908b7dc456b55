//! Questions with short answers that a rough estimate would take for hopeless.

use crate::engine::forced::by_force;
use matwalk::formula::{Recurrence, characteristic_polynomial};
use matwalk::num_bigint::BigInt;
use matwalk::{Graph, Options, Per, Rational, Shape, parse_rational};
use num_integer::{Integer, binomial};
use num_traits::{Signed, Zero};

const FAR: u64 = 10u64.pow(18);

fn term(function: &str, n: u64) -> BigInt {
    Recurrence::from_generating_function(function).unwrap().term(n).unwrap()
}

#[test]
fn polynomial_growth_of_a_high_order_is_not_taken_for_exponential() {
    assert_eq!(term("1/((1-x)(1-x^2000))", FAR), (FAR / 2000 + 1).into());
    assert_eq!(term("1/((1+x)(1-x^4096))", FAR + 1), -BigInt::from(FAR / 4096 + 1));
    assert_eq!(term("1/(1-x)^200", FAR), binomial(BigInt::from(FAR + 199), 199.into()));
    // Partitions into at most three parts are the integer nearest to (n + 3)²/12 (OEIS A001399).
    assert_eq!(term("1/((1-x)(1-x^2)(1-x^3))", FAR), (BigInt::from(FAR + 3).pow(2) + 6) / 12);
    let cubes: Recurrence = "a(n) = a(n-1) + n^3; a(0) = 0".parse().unwrap();
    assert_eq!(cubes.term(FAR).unwrap(), (BigInt::from(FAR) * (FAR + 1) / 2u8).pow(2));
    let ones = Recurrence::from_generating_function("x^3/(1-x^7)").unwrap();
    assert_eq!(ones.sum(4..=FAR).unwrap().to_integer(), ((FAR - 3) / 7).into());
}

/// Their period is past 10^18, so no interpolation can reach them.
#[test]
fn partitions_into_many_parts_agree_with_their_residues() {
    let function = format!("1/({})", String::from_iter((1..=44).map(|k| format!("(1-x^{k})"))));
    let modular = Recurrence::from_generating_function(&function).unwrap();
    let residue = modular.options(Options::new().modulo(1_000_003)).term(FAR).unwrap();
    assert_eq!(term(&function, FAR) % 1_000_003, residue);
}

#[test]
fn one_long_entry_off_the_cycles_sets_the_size_of_no_other() {
    let mut rng = fastrand::Rng::with_seed(26);
    let mut matrix = matwalk::nalgebra::DMatrix::from_fn(10, 10, |_, column| {
        BigInt::from(rng.u8(..10) * u8::from(column > 0))
    });
    matrix[(0, 1)] = BigInt::from(10).pow(3000);
    assert_eq!(matwalk::power(&matrix, 50).unwrap(), matrix.pow(50));
}

#[test]
fn a_small_matrix_of_long_entries_has_its_polynomial_and_its_inverse() {
    let entry = |row: usize, column: usize| BigInt::from(3 + 4 * row + column).pow(4000) - row;
    let matrix = matwalk::nalgebra::DMatrix::from_fn(3, 3, entry);
    let graph = Graph::from_matrix(&matrix).unwrap();
    let polynomial = characteristic_polynomial(&graph, &Options::new()).unwrap();
    let [c, b, a, one] = polynomial.coefficients() else { panic!("it is a cubic") };
    assert_eq!((a, one), (&-matrix.trace(), &1.into()));
    let cofactors = matrix.pow(2) + &matrix * a.clone() + matrix.pow(0) * b.clone();
    assert_eq!(&matrix * &cofactors, matrix.pow(0) * -c);
    let inverse = graph.power(-1).rational_table().unwrap();
    assert!(inverse.iter().zip(&cofactors).all(|(x, y)| x.numer() * -c == x.denom() * y));
}

/// The common denominator of these arcs has 3,000 digits.
fn harmonic_arcs(size: usize) -> Vec<(usize, usize, Rational)> {
    let mut rng = fastrand::Rng::with_seed(1);
    let arc = |at: usize| (at % size, rng.usize(..size), Rational::new(2.into(), (at + 1).into()));
    (0..7000).map(arc).collect()
}

#[test]
fn many_denominators_need_no_common_one() {
    const PRIME: u64 = 1_000_003;
    let arcs = harmonic_arcs(3000);
    let graph = Graph::from_weighted_arcs(3000, arcs.clone()).unwrap();
    let mut lengths = vec![vec![Rational::zero(); 3000]];
    lengths[0][0] = BigInt::from(1).into();
    for done in 0..4 {
        let mut next = vec![Rational::zero(); 3000];
        for (from, to, weight) in arcs.iter().filter(|arc| !lengths[done][arc.0].is_zero()) {
            next[*to] += &lengths[done][*from] * weight;
        }
        lengths.push(next);
    }
    let totals = Vec::from_iter(lengths.iter().map(|counts| counts.iter().sum::<Rational>()));
    let walks = graph.walks().from("0").configure(|options| options.verify(true));
    assert_eq!(walks.clone().moves_in(0..=4).rational_series().unwrap(), totals);
    let residue = walks.clone().moves(4).modulo(PRIME).count().unwrap();
    assert!((residue * totals[4].denom() - totals[4].numer()).is_multiple_of(&PRIME.into()));

    let (walks, sum) =
        (graph.walks().from("0").moves_in(2..=4), totals[2..].iter().sum::<Rational>());
    let texts = |numbers: &[Rational]| Vec::from_iter(numbers.iter().map(Rational::to_string));
    let stepping = "matrix-vector products of fractions";
    for (shape, expected) in [(Shape::Count, &[sum.clone()][..]), (Shape::Series, &totals[2..])] {
        assert_eq!(by_force(&walks, shape, stepping, false).unwrap(), texts(expected));
        assert_eq!(
            by_force(&walks, shape, "sparse matrix-vector products", true).unwrap(),
            texts(expected)
        );
    }
    let each = by_force(&walks.clone().moves(4), Shape::Each(Per::End), stepping, true);
    assert_eq!(each.unwrap(), texts(&lengths[4]));
    for route in [
        "matrix-vector products of double-doubles",
        "matrix-vector products of balls",
        "repeated squaring of balls in fixed point",
    ] {
        let digits = by_force(&walks.clone().significant_digits(20), Shape::Count, route, true);
        let error = parse_rational(&digits.expect(route)[0]).unwrap() / &sum - BigInt::from(1);
        assert!(error.abs() < parse_rational("1e-19").unwrap(), "{route}");
    }
}

#[test]
fn a_graph_with_many_denominators_keeps_them_through_every_change() {
    let arcs = harmonic_arcs(3000);
    let graph = Graph::from_weighted_arcs(3000, arcs.clone()).unwrap();
    let total =
        |graph: &Graph| graph.arcs().filter(|arc| arc.0 == 7).map(|arc| arc.2).sum::<Rational>();
    assert_eq!(total(&graph), arcs.iter().filter(|arc| arc.0 == 7).map(|arc| &arc.2).sum());
    assert_eq!(total(&graph.without(["2999"]).unwrap()), total(&graph));
    assert!(!graph.is_of_integers() && graph.denominator().is_multiple_of(&(6997 * 6991).into()));
    let chances = graph.random_walk().unwrap().walks().from("7").moves_in(0..=3).rational_series();
    assert_eq!(chances.unwrap(), vec![Rational::from(BigInt::from(1)); 4]);
}

#[test]
fn long_denominators_cancel() {
    // Numerators and denominators share long factors, which cancel in the square.
    let long = |base: u8| BigInt::from(base).pow(7000) + 2u8;
    let entry = |above: u8, below: u8| Rational::new(long(above), long(below) * long(3));
    let [a, b, c, d] = [entry(5, 7), entry(7, 11), entry(11, 5), entry(13, 7)];
    let graph = Graph::from_rows([[&a, &b], [&c, &d]]).unwrap();
    let square = graph.power(2).rational_table().unwrap();
    assert_eq!(square[(0, 1)].clone().into_raw(), (&a * &b + &b * &d).into_raw());
    assert_eq!(square[(1, 1)].clone().into_raw(), (&c * &b + &d * &d).into_raw());
}

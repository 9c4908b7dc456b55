//! Every route against plain rational arithmetic.

use super::expansion::Expansion;
use super::route::DigitsRoute;
use super::*;
use crate::Rational;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::Pairing;
use crate::progress::Progress;
use nalgebra::DMatrix;
use num_bigint::BigInt;
use num_traits::{Pow, Signed, ToPrimitive, Zero};

fn sparse(matrix: &DMatrix<BigInt>) -> SparseMatrix {
    let (mut triplets, height) = (Triplets::default(), matrix.nrows());
    for (at, value) in matrix.iter().enumerate() {
        triplets.push_wide(at % height, at / height, value.clone());
    }
    triplets.build(height, matrix.ncols())
}

/// A small question with many zeros and small entries, so that much cancels, and its answer.
fn drawn(rng: &mut fastrand::Rng) -> (Question, Scale, Vec<Rational>) {
    let (size, vectors, least) = (rng.usize(1..5), rng.usize(1..3), [0, -2][rng.usize(..2)]);
    let mut entries = |height, width| {
        DMatrix::from_fn(height, width, |_, _| BigInt::from(rng.i32(least..3) * rng.i32(0..2)))
    };
    let (matrix, seeds, probes) =
        (entries(size, size), entries(vectors, size), entries(vectors, size));
    let pairing = [Pairing::Every, Pairing::Matched, Pairing::Total][rng.usize(..3)];
    let scale =
        Scale { factor: [1, 6][rng.usize(..2)].into(), base: [1, 2, 10][rng.usize(..3)].into() };
    let (first, more) = (rng.usize(..150), [0, 1, 6, 100][rng.usize(..4)]);
    let is_series = pairing == Pairing::Total && more < 100 && rng.bool();

    let states = std::iter::successors(Some(seeds.transpose()), |state| Some(&matrix * state));
    let tables: Vec<_> = states.take(first + 3 * more + 1).map(|state| &probes * state).collect();
    let numbers = |moves: usize| -> Vec<BigInt> {
        match pairing {
            Pairing::Every => tables[moves].iter().cloned().collect(),
            Pairing::Matched => tables[moves].diagonal().iter().cloned().collect(),
            Pairing::Total => vec![tables[moves].trace()],
        }
    };
    let sums = |first: usize, last: usize| {
        let sum = |at: usize| {
            (first..=last).fold(BigInt::ZERO, |sum, n| sum * &scale.base + &numbers(n)[at])
        };
        let below = &scale.factor * Pow::pow(&scale.base, last);
        Vec::from_iter((0..numbers(0).len()).map(|at| Rational::new_raw(sum(at), below.clone())))
    };
    let (moves, answer) = if is_series {
        let answer = (0..=more).flat_map(|at| sums(first + 3 * at, first + 3 * at)).collect();
        (
            Exponents::Series { first: first.into(), step: 3u8.into(), count: more as u64 + 1 },
            answer,
        )
    } else {
        (
            Exponents::Sum { first: first.into(), last: (first + more).into() },
            sums(first, first + more),
        )
    };
    let system = System::new(sparse(&matrix), sparse(&seeds), sparse(&probes), pairing);
    (Question::new(system, moves), scale, answer)
}

fn assert_within_a_unit(found: &Approximation, truth: &Rational, digits: usize) {
    assert_eq!(*found == Approximation::zero(), truth.is_zero(), "{found} for {truth}");
    let unit = Rational::from(BigInt::from(10)).pow(found.exponent().to_i32().unwrap());
    let error = (&unit * found.significand() - truth).abs();
    assert!(
        truth.is_zero() || (found.digits.len() == digits && error < unit),
        "{found} for {truth}"
    );
}

#[test]
fn every_route_agrees_with_plain_rational_arithmetic() {
    let (mut rng, options) = (fastrand::Rng::with_seed(15), Options::new());
    for _ in 0..150 {
        let ((question, scale, answer), digits) = (drawn(&mut rng), rng.usize(1..40));
        for route in DigitsRoute::ALL {
            let (problem, places) =
                (DigitsProblem::new(&question, &scale), (0..answer.len()).collect());
            let mut solver =
                DigitsSolver::new(problem, places, WantedDigits::Rounded(digits), &options);
            DigitsRoute::ALL
                .into_iter()
                .filter(|other| *other != route)
                .for_each(|other| solver.avoid(other, 1.0));
            let attempt = solver.attempt().unwrap();
            for (found, truth) in solver.solve(attempt).unwrap().digits.iter().zip(&answer) {
                assert_within_a_unit(found, truth, digits);
            }
        }
    }
}

/// With no exact answer to fall back on, the refinements have to find every zero themselves.
#[test]
fn a_recurrence_settles_what_cancels_by_itself() {
    let (mut rng, options) = (fastrand::Rng::with_seed(16), Options::new());
    for _ in 0..300 {
        let (question, scale, answer) = drawn(&mut rng);
        if question.system.pairing != Pairing::Total {
            continue;
        }
        let start = Exponents::Series { first: BigUint::ZERO, step: 1u8.into(), count: 8 };
        let terms =
            crate::engine::integers(&Question::new(question.system.clone(), start), &options);
        let sequence =
            crate::annihilator::Sequence::shortest(terms.unwrap(), Progress::none()).unwrap();
        let (first, last) = DigitsProblem::new(&question, &scale).range(0);
        let expansion = Expansion::new(&scale, &sequence, (&first, &last), &options).unwrap();
        // So few bits force a refinement or two even where nothing cancels.
        let found =
            expansion.settle(WantedDigits::Rounded(9), (8, 4096), &options, Progress::none());
        assert_within_a_unit(&found.unwrap().unwrap(), &answer[0], 9);
    }
}

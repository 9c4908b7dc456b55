use super::*;
use crate::Options;
use crate::engine::{Question, prepare::problem_of};
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::ring::Notation;

const PLANNER: Planner = Planner {
    limits: Limits { seconds: 86_400.0, bytes: Some(16 << 30) },
    holds_answer: false,
    is_observed: false,
    wants_annihilator: false,
};

/// The walks from vertex 0 to anywhere, on a random graph with `degree` arcs into each vertex.
fn count(size: usize, degree: usize, moves: u64) -> Question {
    let (mut rng, mut arcs) = (fastrand::Rng::with_seed(1), Triplets::default());
    (0..size * degree).for_each(|arc| arcs.push(arc / degree, rng.usize(..size), rng.i64(1..4)));
    let ends = SparseMatrix::marking(&Vec::from_iter(0..size), size);
    let system = System::new(
        arcs.build(size, size),
        SparseMatrix::picking(&[0], size),
        ends,
        Pairing::Total,
    );
    Question::new(system, Exponents::exactly(moves.into()))
}

/// The choice, and the steps that would come first if none of them changed anything.
fn plan(planner: Planner, question: &Question, options: &Options) -> (Choice, Vec<PlanStep>) {
    let problem = problem_of(question, Notation::Decimal, options).unwrap();
    let choice = planner.choose(&problem);
    let next = |last: Option<PlanStep>| planner.next_step(&problem, &choice, last);
    (choice, std::iter::successors(next(None), |last| next(Some(*last))).collect())
}

#[test]
fn few_moves_on_a_large_graph_are_stepped_with_no_preparation() {
    let (choice, steps) = plan(PLANNER, &count(20_000, 5, 20), &Options::new());
    assert_eq!(choice.algorithm.method(), Method::Dp);
    assert!(steps.is_empty(), "{steps:?}");
}

#[test]
fn many_moves_are_reduced_and_measured_and_then_searched() {
    let (choice, steps) = plan(PLANNER, &count(60, 4, 1_000_000), &Options::new());
    assert!(choice.estimate.needs_annihilator);
    let is_expected = matches!(
        steps[..],
        [
            PlanStep::Trim,
            PlanStep::Merge,
            PlanStep::MeasureGrowth(_),
            PlanStep::Search(Search::Integers(..), _)
        ]
    );
    assert!(is_expected, "{steps:?}");
}

#[test]
fn a_prime_modulus_is_searched_in() {
    let (_, steps) = plan(PLANNER, &count(2000, 4, u64::MAX), &Options::new().modulo(998_244_353));
    assert!(matches!(steps.last(), Some(PlanStep::Search(Search::Prime(_), _))), "{steps:?}");
}

#[test]
fn a_forced_method_takes_the_matrix_as_given() {
    for method in [Method::Dp, Method::Squaring] {
        let (choice, steps) = plan(PLANNER, &count(20, 3, 10_000), &Options::new().method(method));
        assert_eq!(choice.algorithm.method(), method);
        assert!(steps.iter().all(|step| matches!(step, PlanStep::MeasureGrowth(_))), "{steps:?}");
    }
}

#[test]
fn a_slower_algorithm_wins_if_only_it_fits_in_memory() {
    let question = count(30, 3, 200_000);
    let problem = problem_of(&question, Notation::Decimal, &Options::new()).unwrap();
    let fastest = PLANNER.choose(&problem);
    let limits = Limits { seconds: f64::MAX, bytes: Some(fastest.cost.bytes as u64 - 1) };
    let frugal = Planner { limits, ..PLANNER }.choose(&problem);
    assert!(frugal.cost.bytes < fastest.cost.bytes && frugal.cost.seconds > fastest.cost.seconds);
}

//! A few moves in a matrix whose entries have denominators of their own.
//!
//! Each number that the walks have reached is kept in lowest terms, so it is only as long as the
//! denominators on its own walks make it. The cost is a gcd for each arc that is taken.

use super::{Algorithm, Estimate, Job, Problem};
use crate::machine::cost::{BYTE_BITS, Cost};
use crate::machine::heartbeat::pulsing;
use crate::machine::threads;
use crate::matrix::fractions::FractionMatrix;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::Pairing;
use crate::progress::Progress;
use crate::question::{Fraction, Numbers, Question, Sink, Subject, Want};
use crate::rational::{self, Rational};
use crate::ring::bigint::gcd_seconds;
use crate::{Method, Result};
use num_traits::Zero;
use std::collections::BTreeMap;

/// The vertices that walks have reached, in order, each with what is known of its number.
type Frontier<T> = Vec<(usize, T)>;

pub(crate) struct FractionStepping;

impl Algorithm for FractionStepping {
    fn name(&self) -> &'static str {
        "matrix-vector products of fractions"
    }

    fn method(&self) -> Method {
        Method::Dp
    }

    fn takes(&self, question: &Question) -> bool {
        let is_exact = question.subject == Subject::Powers && question.want == Want::Exact;
        is_exact && question.scale.own.is_some()
    }

    /// The first moves are rehearsed on the lengths of the numbers.
    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        const REHEARSED_MOVES: u64 = 32;
        const REHEARSED_ARCS: usize = 1 << 20;
        const BYTES_PER_TERM: f64 = 150.0;
        let (last, question) = (problem.moves.lengths()?.last(), from_the_sparser_side(problem));
        let (system, steps) = (&question.system, successors(&question));
        let own = steps.own_denominators()?;
        let bits_of = |entry| own.value(entry).bits().max(steps.numerators().value(entry).bits());
        // No number has more than the common denominator for each move.
        let per_move = steps.common_denominator_bits();
        let mut frontier = Vec::from_iter(system.right_vectors.row(0).map(|(at, _)| (at, 1.0)));
        let (mut done, mut arcs, mut total, mut latest) = (0, 0, 0.0, Cost::default());
        while done < last.min(REHEARSED_MOVES) && arcs < REHEARSED_ARCS {
            done += 1;
            let terms = spread(&frontier, own, |bits, entry| bits + bits_of(entry) as f64);
            let length = |alike: &[(usize, f64)]| {
                (
                    alike[0].0,
                    alike.iter().map(|term| term.1).sum::<f64>().min(done as f64 * per_move),
                )
            };
            frontier = terms.chunk_by(|a, b| a.0 == b.0).map(length).collect();
            let lengths = terms.iter().chain(&frontier).map(|number| number.1);
            let bytes = lengths.clone().map(|bits| BYTES_PER_TERM + 2.0 * bits / BYTE_BITS).sum();
            latest = Cost::serial(lengths.map(gcd_seconds).sum(), bytes);
            (arcs, total) = (arcs + terms.len(), total + latest.seconds);
        }
        let further = last as f64 / done.max(1) as f64;
        let bits = frontier.iter().map(|number| number.1).sum::<f64>().min(done as f64 * per_move);
        let reading = problem.moves.answers() as f64 * 4.0 * gcd_seconds(bits * further);
        let seconds = total + (last - done) as f64 * latest.seconds * further.powi(2) + reading;
        let rows = system.right_vectors.height() as f64;
        let held = rows * problem.moves.answers() as f64;
        Some(Estimate::whole(problem, Cost::serial(rows * seconds, held * further * latest.bytes)))
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let question = from_the_sparser_side(job.problem);
        let (system, steps) = (&question.system, successors(&question));
        let lengths = question.moves.lengths().expect("it was estimated from them");
        let readers = system.left_vectors.transposed().into();
        let (rows, width) = (system.right_vectors.height(), system.lefts_of(0).len());
        let mut answer = BTreeMap::<u64, Vec<Rational>>::new();
        for right in 0..rows {
            let share = 1.0 / rows as f64;
            let progress = Progress::of(job.context, "stepping").part(right as f64 * share, share);
            let start = |(vertex, entry)| {
                let weight = system.right_vectors.value(entry);
                (vertex, rational::lowest_terms(weight, question.scale.factor.clone()))
            };
            let mut frontier = Vec::from_iter(system.right_vectors.row(right).map(start));
            for moves in 0..=lengths.last() {
                progress.step(moves, lengths.last() + 1, true)?;
                if moves > 0 {
                    frontier = step(&frontier, &steps);
                }
                let Some(past) = moves.checked_sub(lengths.first) else { continue };
                if past % lengths.step != 0 {
                    continue;
                }
                let length = if lengths.is_summed { 0 } else { past / lengths.step };
                for (left, number) in step(&frontier, &readers) {
                    let place = match system.pairing {
                        Pairing::Every => right * width + left,
                        _ if left != right => continue,
                        Pairing::Matched => right,
                        Pairing::Total => 0,
                    };
                    let place = length * system.numbers() as u64 + place as u64;
                    answer.entry(place).or_default().push(number);
                }
            }
        }
        let mut next = 0;
        for (place, terms) in answer {
            if next < place {
                sink(Numbers::Zeros(place - next))?;
            }
            sink(Fraction::from(rational::sum(terms)).into())?;
            next = place + 1;
        }
        let left = question.moves.answers() * system.numbers() as u64 - next;
        if left > 0 { sink(Numbers::Zeros(left)) } else { Ok(()) }
    }
}

/// One number is the same from either end, and few starts keep the frontier small.
fn from_the_sparser_side(question: &Question) -> Question {
    let system = &question.system;
    let is_other_sparser = system.left_vectors.len() < system.right_vectors.len();
    if system.readings() == 1 && is_other_sparser {
        question.transposed()
    } else {
        question.clone()
    }
}

/// A row for each vertex, with the vertices that its number is passed on to.
fn successors(question: &Question) -> FractionMatrix {
    question.fractions().rearranged(SparseMatrix::transposed)
}

/// A term for each arc that leaves the frontier, in the order of where they arrive.
fn spread<T>(
    frontier: &Frontier<T>,
    arcs: &SparseMatrix,
    term: impl Fn(&T, usize) -> T,
) -> Frontier<T> {
    let mut terms = Vec::new();
    for (vertex, number) in pulsing(frontier) {
        terms.extend(arcs.row(*vertex).map(|(next, entry)| (next, term(number, entry))));
    }
    terms.sort_by_key(|term| term.0);
    terms
}

fn step(frontier: &Frontier<Rational>, arcs: &FractionMatrix) -> Frontier<Rational> {
    const THREADS_FROM_TERMS: usize = 64;
    let terms = spread(frontier, arcs.numerators(), |number, entry| {
        rational::times(number, &arcs.value(entry))
    });
    let groups = Vec::from_iter(terms.chunk_by(|a, b| a.0 == b.0));
    let mut sums = threads::map(terms.len() >= THREADS_FROM_TERMS, groups.len(), |at| {
        (groups[at][0].0, rational::sum(groups[at].iter().map(|term| term.1.clone())))
    });
    sums.retain(|sum| !sum.1.is_zero());
    sums
}

//! Limits and infinite sums.
//!
//! Linear equations answer whenever the strong components show that the answer exists. Where terms
//! might cancel, each number's own generating function decides.

mod generating_function;
mod perron;

pub(crate) use generating_function::GeneratingFunctions;

use super::{Algorithm, Estimate, Job, Problem};
use crate::fraction::{inverse_of_denominator, residue_of};
use crate::linear::{Quotient, Solver};
use crate::machine::cost::Cost;
use crate::machine::fault::{self, FaultLayer};
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::question::{
    Exponents, Fraction, LongRun, Numbers, Question, Scale, Sink, Subject, Want,
};
use crate::rational::{lowest_terms, over_common_denominator};
use crate::ring::Notation;
use crate::ring::word::{Modulus, PRIME_BITS};
use crate::{Context, Error, Method, Rational, Result};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

/// Linear equations, solved exactly or under the question's modulus.
#[derive(Clone, Copy)]
pub(crate) enum LinearSolving {
    Lifting,
    Residues,
}

impl Algorithm for LinearSolving {
    fn name(&self) -> &'static str {
        match self {
            Self::Lifting => "sparse elimination and Dixon's lifting",
            Self::Residues => "sparse elimination under the modulus",
        }
    }

    fn method(&self) -> Method {
        Method::Auto
    }

    fn takes(&self, question: &Question) -> bool {
        suits_equations(question)
            && question.want.is_exact_or_modular()
            && self.solver(question).is_some()
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let passes = if matches!(self, Self::Lifting) { likely_digits(problem) } else { 0.0 };
        Some(Estimate::whole(problem, cost_of_passes(problem, passes)))
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        /// So many numbers are cancelled side by side.
        const BATCH: usize = 256;
        let solver = self.solver(job.problem).expect("it takes the question");
        let quotients = solve(job.problem, solver, job.context)?;
        let modulus = job.problem.modulus();
        let has_residue = |at: &Quotient| {
            modulus.is_none_or(|modulus| inverse_of_denominator(&at.below.middle, modulus).is_ok())
        };
        if matches!(self, Self::Residues) && !quotients.iter().all(has_residue) {
            return Err(Error::dead_end("a denominator has no inverse until it is cancelled"));
        }
        quotients.chunks(BATCH).try_for_each(|batch| {
            let cancel = |at: usize| {
                lowest_terms(batch[at].above.middle.clone(), batch[at].below.middle.clone())
            };
            threads::map(batch.len() == BATCH, batch.len(), cancel)
                .into_iter()
                .try_for_each(|value| give(value, modulus, sink))
        })
    }
}

impl LinearSolving {
    fn solver(self, question: &Question) -> Option<Solver> {
        match self {
            Self::Lifting => Some(Solver::Lifting),
            Self::Residues => Some(Solver::Residues(Modulus::new(question.modulus()?.to_u64()?))),
        }
    }
}

/// A recurrence that is known already has its generating function.
pub(crate) fn suits_equations(question: &Question) -> bool {
    matches!(question.subject, Subject::LongRun(_)) && question.sequence.is_none()
}

/// How many digits a lifting may take. The true count is found on the way, where the limits are looked at
/// again, so this stays low enough to refuse nothing that might be short.
fn likely_digits(question: &Question) -> f64 {
    const MOST: f64 = 1000.0;
    const PASSES: f64 = 3.0;
    let bits = question.scale.own.as_ref().map_or(question.scale.base.bits(), SparseMatrix::bits);
    (PASSES * (question.system.dimension() as u64 * bits) as f64 / PRIME_BITS as f64).min(MOST)
}

/// What it takes to set up the equations, and to pass over them so many times for each solution.
pub(crate) fn cost_of_passes(question: &Question, passes: f64) -> Cost {
    const SETUP_PASSES: f64 = 20.0;
    const BYTES_PER_ENTRY: f64 = 120.0;
    const BYTES_PER_NUMBER: f64 = 150.0;
    let system = &question.system;
    let entries = (system.matrix.len() + 2 * system.dimension()) as f64;
    let solutions = system.right_vectors.height().min(system.left_vectors.height()) as f64;
    let seconds = (SETUP_PASSES + solutions * passes) * entries * 2.0 * rates().word_product;
    Cost::serial(seconds, BYTES_PER_ENTRY * entries + BYTES_PER_NUMBER * question.numbers())
}

/// Each number of the answer.
pub(crate) fn solve(
    problem: &Problem<'_>,
    solver: Solver,
    context: &Context,
) -> Result<Vec<Quotient>> {
    let question = &from_length_zero(problem, context)?;
    let mut quotients = perron::solve(question, solver, context)?;
    let factor = Quotient::whole(question.scale.factor.clone()).reciprocal();
    if question.scale.factor != 1.into() {
        quotients.iter_mut().for_each(|quotient| *quotient = quotient.times(&factor));
    }
    if fault::is_in(FaultLayer::Kernel) {
        quotients[0].above.middle *= 3;
    }
    Ok(quotients)
}

/// The same sum, with the right vectors moved on by the first length.
fn from_length_zero(problem: &Problem<'_>, context: &Context) -> Result<Question> {
    let (question, size) = (&*problem.question, problem.system.dimension());
    if question.moves.first().is_zero() {
        return Ok(question.clone());
    }
    let system = System {
        left_vectors: SparseMatrix::identity(size),
        pairing: Pairing::Every,
        ..question.system.clone()
    };
    let powers = Question {
        subject: Subject::Powers,
        notation: Notation::Binary,
        is_verified: false,
        ..question.with_system(system).wanting(Want::Exact)
    };
    let moved = problem
        .engine
        .collect(&powers, &context.for_a_part(), |value| Ok(value.exact().to_rational()))?;
    let ((numerators, factor), mut rights) = (over_common_denominator(&moved), Triplets::default());
    for (at, numerator) in numerators.into_iter().enumerate().filter(|at| !at.1.is_zero()) {
        rights.push_wide(at / size, at % size, numerator);
    }
    let right_vectors = rights.build(moved.len() / size, size);
    Ok(Question {
        scale: Scale { factor, ..question.scale.clone() },
        moves: Exponents::exactly(0u8.into()),
        ..question.with_system(System { right_vectors, ..question.system.clone() })
    })
}

/// Hands over an exact number, or its residue.
fn give(value: Rational, modulus: Option<&BigInt>, sink: &mut Sink<'_>) -> Result<()> {
    let value = match modulus {
        Some(modulus) => residue_of(value.numer(), value.denom(), modulus)?.into(),
        None => value,
    };
    sink(Numbers::from(Fraction::from(value)))
}

/// What some numbers do, in place of settling.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Divergence {
    Growth,
    Oscillation,
    /// They stay away from zero.
    Persistence,
}

impl Divergence {
    fn error(self, asked: LongRun) -> Error {
        Error::no_solution(match (asked, self) {
            (LongRun::Sum, Self::Growth) => {
                "the sum does not converge, since its terms grow without bound"
            }
            (LongRun::Sum, _) => "the sum does not converge, since its terms do not tend to zero",
            (_, Self::Growth) => "there is no limit, since the numbers grow without bound",
            _ => {
                "there is no limit, since the numbers oscillate; `Walks::average` gives the limit \
                 of their running mean"
            }
        })
    }
}

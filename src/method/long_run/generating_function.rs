//! The long run of each number from its own shortest recurrence, in which cancelled terms leave no root.
//!
//! Let the terms be t(n)/qⁿ, where t has the minimal polynomial m, and Σ t(n)/zⁿ⁺¹ = p(z)/m(z). Their sum
//! is q·p(q)/m(q) if every root is smaller than q. A simple root at q adds the constant p(q)/m′(q).

use super::{Divergence, cost_of_passes, give, likely_digits};
use crate::annihilator::Sequence;
use crate::machine::cost::Cost;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::{Pairing, System};
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::polynomial::integer_polynomial::{delay, divide, evaluate, product_start};
use crate::polynomial::unit_circle::{GrowthKind, growth_kind};
use crate::question::{Exponents, LongRun, Question, Scale, Sink, Subject, Want};
use crate::rational::lowest_terms;
use crate::ring::Notation;
use crate::{Context, Method, Rational, Result};
use num_bigint::BigInt;

pub(crate) struct GeneratingFunctions;

impl Algorithm for GeneratingFunctions {
    fn name(&self) -> &'static str {
        "the generating function at 1"
    }

    fn method(&self) -> Method {
        Method::Recurrence
    }

    fn takes(&self, question: &Question) -> bool {
        matches!(question.subject, Subject::LongRun(_)) && question.want.is_exact_or_modular()
    }

    /// Each search for a recurrence is held to the limits when it is planned.
    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let lifting = cost_of_passes(problem, likely_digits(problem));
        Some(Estimate::whole(problem, Cost { seconds: 2.0 * lifting.seconds, ..lifting }))
    }

    fn run(&self, Job { problem, context, .. }: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let Subject::LongRun(asked) = problem.subject else {
            unreachable!("it is about the long run")
        };
        let (cleared, context) = (problem.fractions().cleared(context)?, &context.for_a_part());
        let system = System { matrix: cleared.numerators, ..problem.system.clone() };
        let series = Question {
            system: system.clone(),
            scale: Scale::new(problem.scale.factor.clone(), cleared.denominator),
            moves: Exponents::Series {
                first: problem.moves.first().clone(),
                step: 1u8.into(),
                count: 2,
            },
            subject: Subject::Powers,
            notation: Notation::Binary,
            method: Method::Auto,
            is_verified: false,
            ..problem.wanting(Want::Exact)
        };
        let value_of = |series: &Question| {
            let (sequence, scale) = problem.engine.shortest_recurrence(series, context)?;
            long_run(&sequence, &scale, asked, context)
        };
        if problem.is_total() {
            return give(value_of(&series)?, problem.modulus(), sink);
        }
        // Nothing is written unless every number exists.
        let (mut values, size) = (Vec::new(), system.dimension());
        let one = |vectors: &SparseMatrix, row: usize| vectors.selected(&[row as u32], size, Some);
        for right in 0..system.right_vectors.height() {
            for left in system.lefts_of(right) {
                let (right, left) =
                    (one(&system.right_vectors, right), one(&system.left_vectors, left));
                values.push(value_of(&series.with_system(System::new(
                    system.matrix.clone(),
                    right,
                    left,
                    Pairing::Total,
                )))?);
            }
        }
        values.into_iter().try_for_each(|value| give(value, problem.modulus(), sink))
    }
}

fn long_run(
    sequence: &Sequence,
    scale: &Scale,
    asked: LongRun,
    context: &Context,
) -> Result<Rational> {
    let (m, q) = (&sequence.polynomial, &scale.base);
    let kind = |m: &[BigInt]| growth_kind(&m[delay(m)..], q, context);
    let others = divide(m, &[-q, 1.into()]);
    let dies_out = |kind| matches!(kind, GrowthKind::Zero | GrowthKind::Decaying);
    let divergence = match kind(m)? {
        GrowthKind::Polynomial | GrowthKind::Exponential => Some(Divergence::Growth),
        whole if dies_out(whole) || asked == LongRun::Average => None,
        _ if asked == LongRun::Sum => Some(Divergence::Persistence),
        _ if others.as_deref().map(kind).transpose()?.is_some_and(dies_out) => None,
        _ => Some(Divergence::Oscillation),
    };
    if let Some(divergence) = divergence {
        return Err(divergence.error(asked));
    }
    let reversed = Vec::from_iter(m.iter().rev().cloned());
    let mut p = product_start(&reversed, &sequence.terms, sequence.degree());
    p.reverse();
    Ok(match (asked, others) {
        (LongRun::Sum, _) => lowest_terms(q * evaluate(&p, q), &scale.factor * evaluate(m, q)),
        (_, Some(others)) => lowest_terms(evaluate(&p, q), &scale.factor * evaluate(&others, q)),
        (_, None) => BigInt::ZERO.into(),
    })
}

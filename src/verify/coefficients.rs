//! Checking the coefficients of polynomials against ordinary questions, which are checked in their turn.
//!
//! Whole polynomials are compared at random points. Those that are cut off, or whose modulus has too few
//! points, are compared coefficient by coefficient, on levels.

use super::Check;
use super::numbers::{NumberReader, describe_modulus, modulus_for};
use super::residues::{PlainResidues, WideModulus};
use crate::machine::cost::Cost;
use crate::method::coefficients::polynomials_of;
use crate::question::{Layout, Polynomials, Question, Sink, Subject, Want};
use crate::rewrite::Producer;
use crate::ring::Notation;
use crate::ring::primes::is_probable_prime;
use crate::{Method, Result};
use num_bigint::BigInt;
use num_traits::Zero;

/// A wrong polynomial agrees at no more than one in so many points, and so at both less than once in a million.
const POINTS_PER_ROOT: u64 = 1024;
const POINTS: usize = 2;

/// A question that checks the answer.
struct Witness {
    question: Question,
    /// Where it evaluates the polynomials, unless it has their coefficients.
    point: Option<BigInt>,
}

fn witnesses(check: &Check<'_>, modulus: &BigInt) -> Result<Vec<Witness>> {
    let Polynomials { marked, top, degree } = polynomials_of(check.question);
    let question = |system| Question {
        subject: Subject::Powers,
        polynomials: None,
        method: Method::Auto,
        notation: Notation::Binary,
        layout: Layout::Held,
        ..check.question.wanting(Want::Residues(modulus.clone())).with_system(system)
    };
    let has_points = *modulus > (POINTS_PER_ROOT * (top + 1)).into() && is_probable_prime(modulus);
    if !(has_points && degree.is_some_and(|degree| degree <= *top)) {
        return Ok(vec![Witness {
            question: question(marked.on_levels(*top, check.context)?),
            point: None,
        }]);
    }
    let at_a_point = |_| {
        let y = BigInt::from(fastrand::u128(..)) % modulus;
        let system = marked.evaluated(&|mark| y.modpow(&mark.into(), modulus));
        Witness { question: question(system), point: Some(y) }
    };
    Ok((0..POINTS).map(at_a_point).collect())
}

pub(super) fn cost(check: &Check<'_>) -> Result<Cost> {
    let witnesses = witnesses(check, &modulus_for(check.question).into())?;
    let plan = check.engine.plan(&witnesses[0].question, &check.context.for_a_part())?;
    Ok(plan.cost().repeated(witnesses.len() as f64))
}

/// Passes what `produce` gives on to `sink`. If a polynomial is wrong, its last coefficient is not passed on.
pub(super) fn check(
    check: &Check<'_>,
    produce: &mut Producer<'_>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (context, modulus) = (check.context, BigInt::from(modulus_for(check.question)));
    let witnesses = witnesses(check, &modulus)?;
    let answer = |witness: &Witness| {
        Ok(check.engine.integers(&witness.question, &context.for_a_part())?.into_iter())
    };
    let mut expected: Vec<_> =
        context.timed("verify", || witnesses.iter().map(answer).collect())?;
    let (length, place) = match witnesses[0].point {
        Some(_) => (polynomials_of(check.question).top as usize + 1, "at two random points"),
        None => (1, "on a copy of the graph for each k"),
    };
    let modulo = describe_modulus(modulus.magnitude(), check.question);
    let what = format!("the polynomials agree {modulo} with a plain computation {place}");

    let ring = &WideModulus(modulus.magnitude().clone());
    let (reader, mut residues) = (NumberReader::new(ring, check.question), Vec::new());
    produce(&mut |numbers| {
        numbers.try_for_each(|value| {
            let Some(residue) = reader.fraction(value.exact()) else {
                return context.confirm(false, &what);
            };
            residues.push(BigInt::from(ring.lift(&residue)));
            if residues.len() < length {
                return Ok(());
            }
            let agrees = witnesses.iter().zip(&mut expected).all(|(witness, expected)| {
                let y = witness.point.clone().unwrap_or_default();
                let value = residues
                    .iter()
                    .rev()
                    .fold(BigInt::zero(), |sum, residue| (sum * &y + residue) % &modulus);
                expected.next() == Some(value)
            });
            residues.clear();
            if agrees { Ok(()) } else { context.confirm(false, &what) }
        })?;
        sink(numbers)
    })?;
    context.confirm(expected.iter().all(|rest| rest.len() == 0), &what)
}

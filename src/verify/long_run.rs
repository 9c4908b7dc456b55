//! Limits and infinite sums modulo a prime, from plain steps and a plain search for their recurrence.

use super::Check;
use super::fold::Folded;
use super::residues::PlainResidues;
use super::routes::by_stepping;
use crate::machine::cost::{Cost, WORD_BYTES};
use crate::machine::heartbeat::beat;
use crate::machine::rates::rates;
use crate::matrix::system::Pairing;
use crate::progress::Progress;
use crate::question::{Exponents, LongRun, Question, Sink, Value, Want};
use crate::rewrite::Producer;
use crate::{Rational, Result};
use num_integer::Integer;
use num_traits::Zero;

pub(super) fn cost(question: &Question) -> Cost {
    let system = &question.system;
    let size = system.dimension() as f64;
    let steps = 2.0 * size + question.moves.reals().0;
    let vectors =
        if system.pairing == Pairing::Every { 1.0 } else { system.right_vectors.height() as f64 };
    let products = steps * (vectors * system.matrix.len() as f64 + 2.0 * size);
    Cost::serial(
        products * rates().word_reduction,
        8.0 * WORD_BYTES * (system.matrix.len() as f64 + vectors * size),
    )
}

/// The one block of a folded question. The ring is that of a prime.
pub(super) fn block<R: PlainResidues>(
    folded: &Folded<'_, R>,
    question: &Question,
    asked: LongRun,
    progress: Progress<'_>,
) -> Result<Vec<R::Element>> {
    let (first, count) = (question.moves.first().clone(), 2 * folded.size() as u64);
    let terms =
        by_stepping(folded, &Exponents::Series { first, step: 1u8.into(), count }, progress)?;
    let of_place =
        |at: usize| Vec::from_iter(terms.iter().skip(at).step_by(folded.width()).cloned());
    Ok((0..folded.width()).map(|at| value(folded.ring, &of_place(at), asked)).collect())
}

/// With the generating function P/Q, the sum is P(1)/Q(1), and a pole at 1 leaves the mean −P(1)/Q′(1).
fn value<R: PlainResidues>(ring: &R, terms: &[R::Element], asked: LongRun) -> R::Element {
    let (q, order) = berlekamp_massey(ring, terms);
    let p = Vec::from_iter((0..order).map(|at| ring.dot(q.iter().zip(terms[..=at].iter().rev()))));
    let (one, powers) =
        (ring.of_word(1), Vec::from_iter((0..q.len()).map(|at| ring.of_word(at as u64))));
    let [p_at_one, q_at_one] =
        [&p, &q].map(|polynomial| ring.dot(polynomial.iter().map(|c| (c, &one))));
    match asked {
        LongRun::Sum => divided(ring, &p_at_one, &q_at_one),
        _ if ring.lift(&q_at_one).is_zero() => {
            divided(ring, &ring.negated(&p_at_one), &ring.dot(q.iter().zip(&powers)))
        }
        _ => ring.of_word(0),
    }
}

/// A division by zero gives a random residue, which agrees with no answer.
fn divided<R: PlainResidues>(ring: &R, above: &R::Element, below: &R::Element) -> R::Element {
    let inverse = ring.lift(below).modinv(&ring.modulus());
    inverse.map_or_else(|| ring.random(), |inverse| ring.dot([(above, &ring.of_size(&inverse))]))
}

/// The denominator of the terms' generating function, and the order of their recurrence.
fn berlekamp_massey<R: PlainResidues>(ring: &R, terms: &[R::Element]) -> (Vec<R::Element>, usize) {
    let (mut q, mut order) = (vec![ring.of_word(1)], 0);
    let (mut earlier, mut earlier_miss, mut shift) = (q.clone(), ring.of_word(1), 0);
    for at in 0..terms.len() {
        beat();
        shift += 1;
        let miss = ring.dot(q.iter().zip(terms[..=at].iter().rev()));
        if ring.lift(&miss).is_zero() {
            continue;
        }
        let (factor, before) = (ring.negated(&divided(ring, &miss, &earlier_miss)), q.clone());
        q.resize(q.len().max(shift + earlier.len()), ring.of_word(0));
        q[shift..]
            .iter_mut()
            .zip(&earlier)
            .for_each(|(c, other)| *c = ring.plus_product(c, &factor, other));
        if 2 * order <= at {
            (earlier, earlier_miss, shift, order) = (before, miss, 0, at + 1 - order);
        }
    }
    (q, order)
}

/// Checks residues against the exact fractions, which are checked in their turn.
pub(super) fn check_residues(
    check: &Check<'_>,
    produce: &mut Producer<'_>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    const WHAT: &str =
        "the residues agree with the exact answer, which agrees with a plain computation";
    let (modulus, context) = (check.question.modulus().expect("it is for residues"), check.context);
    let exact = check.question.wanting(Want::Exact);
    let fractions = || {
        check.engine.collect(&exact, &context.for_a_part(), |value| Ok(value.exact().to_rational()))
    };
    let agrees = |residue: &Value<'_>, exact: Rational| {
        (residue.count().to_bigint() * exact.denom() - exact.numer()).is_multiple_of(modulus)
    };
    check.compare_each(context.timed("verify", fractions)?, agrees, WHAT, produce, sink)
}

//! The recurrence of a graph that is mostly paths and bare cycles, where a general search would take
//! time for every vertex at every term.
//!
//! Let d be the most vertices on no cycle that one walk can pass, and c the vertices that are on
//! cycles. From term d on, the counts obey a recurrence of order c, which a few times c of them fix. Those
//! are found by whichever algorithm suits the graph, and any gaps between them are closed up first.

use super::ENGINE;
use crate::annihilator::Sequence;
use crate::matrix::system::System;
use crate::polynomial::integer_polynomial::{delay, inflate};
use crate::polynomial::{berlekamp_massey, lift};
use crate::progress::Progress;
use crate::question::{Exponents, Layout, Question};
use crate::reduce::Reduced;
use crate::reduce::components::Components;
use crate::reduce::parts::Parts;
use crate::ring::word::{self, Modulus};
use crate::{Context, Method, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// Below this many rows the general search takes a few milliseconds.
const LEAST_ROWS: usize = 200;

/// Twice the order fixes a recurrence. Twice that many still do once their gaps are closed up.
const TERMS_PER_ORDER: usize = 4;

/// The minimal recurrence of the totals, if the graph is of this kind. A modulus must be a prime word.
pub(super) fn recurrence(question: &Question, context: &Context) -> Result<Option<Sequence>> {
    let (system, size) = (&question.system, question.system.dimension());
    // A step this long is likely to be the period, and then the general search has few rows left.
    let is_long = |step: usize| step <= size && step * LEAST_ROWS > size && step > 1;
    if let Exponents::Series { step, .. } = &question.moves
        && step.to_usize().is_some_and(is_long)
        && system.readings() == 1
    {
        return Ok(None);
    }
    let Some((delay, order)) = bounds(system) else { return Ok(None) };
    let count = (delay + TERMS_PER_ORDER * order).max(2);
    let moves = Exponents::from_zero(count);
    let series = Question { moves, layout: Layout::Held, method: Method::Auto, ..question.clone() };
    let terms = ENGINE.integers(&series, context)?;
    let prime = question.modulus().and_then(BigInt::to_u64).map(Modulus::new);
    let lasting =
        context.timed("search", || lasting_part(&terms[delay..], order, prime, context))?;

    let coefficients = Vec::from_iter(lasting.iter().enumerate().filter(|(_, c)| !c.is_zero()));
    let fails_at = |start: usize| {
        let sum: BigInt = coefficients.iter().map(|(at, c)| *c * &terms[start + at]).sum();
        prime.map_or(!sum.is_zero(), |prime| prime.of_big(&sum) != 0)
    };
    // Within its own order, the recurrence is sure to start.
    let mut start = delay + order - (lasting.len() - 1);
    while start > 0 && !fails_at(start - 1) {
        Progress::of(context, "search").report(1.0 - start as f64 / count as f64)?;
        start -= 1;
    }
    let mut polynomial = vec![BigInt::ZERO; start];
    polynomial.extend(lasting);
    Ok(Some(Sequence { polynomial, terms }))
}

/// The d and c of this file's heading, if they promise to save work.
fn bounds(system: &System) -> Option<(usize, usize)> {
    if system.dimension() < LEAST_ROWS {
        return None;
    }
    if system.is_closed() {
        let parts = Parts::of_closed_walks(system, &Components::of(&system.matrix));
        let (cycles, blocks): (Vec<_>, Vec<_>) = parts.classes.iter().partition(|c| c.is_cycle);
        let in_cycles: usize = cycles.iter().map(|class| class.period).sum();
        let in_blocks: usize = blocks.iter().map(|class| class.system.dimension()).sum();
        return (2 * in_blocks < system.dimension()).then_some((1, in_cycles + in_blocks));
    }
    let mut reduced = Reduced::as_given(system);
    reduced.trim(u64::MAX);
    let (matrix, size) = (&reduced.system.matrix, reduced.system.dimension());
    let components = Components::of(matrix);
    let cyclic = (0..components.len()).filter(|&at| components.is_cyclic(matrix, at));
    let order: usize = cyclic.map(|at| components.members(at).len()).sum();
    let delay = components.longest_passage(matrix);
    // Few forks keep few vertices live. A long passage is a delay that a search would pay dearly for.
    let is_thin = matrix.len() <= size + size.ilog2() as usize && size >= LEAST_ROWS;
    (is_thin || (delay >= LEAST_ROWS && delay >= order)).then_some((delay, order))
}

/// The minimal polynomial of a sequence of at most this order, without its factors of x.
fn lasting_part(
    terms: &[BigInt],
    order: usize,
    prime: Option<Modulus>,
    context: &Context,
) -> Result<Vec<BigInt>> {
    let mut places = (0..terms.len()).filter(|&at| !terms[at].is_zero());
    let Some(first) = places.next() else { return Ok(vec![1.into()]) };
    // If only every g-th term is not zero, the polynomial is one in x^g.
    let gap = places.fold(0, |gap: usize, at| gap.gcd(&(at - first)));
    if gap == 0 {
        return Ok(vec![1.into()]);
    }
    let kept = Vec::from_iter(terms[first % gap..].iter().step_by(gap).cloned());
    let progress = Progress::of(context, "finding the recurrence");
    let found = match prime {
        Some(prime) => word::integers(berlekamp_massey::shortest_recurrence(
            &prime,
            &prime.of_each(&kept),
            progress,
        )?),
        None => lift::minimal_polynomial(&kept, order.div_ceil(gap), progress)?,
    };
    Ok(inflate(&found[delay(&found)..], gap))
}

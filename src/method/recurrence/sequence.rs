//! One total, or a series of them, from their proved recurrence.

use super::divisor::{Divisor, Remainders, remainder_cost};
use crate::annihilator::{Annihilator, PolynomialSize, Sequence};
use crate::machine::cost::Cost;
use crate::machine::tuning::STEP_UP_TO_ORDERS;
use crate::matrix::model::real;
use crate::matrix::run::Run;
use crate::method::moves::steps;
use crate::method::{Algorithm, Estimate, Job, Moves, Problem, Sink};
use crate::progress::Progress;
use crate::ring::on_ring;
use crate::{Method, Plan, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::collections::VecDeque;

pub(crate) struct FromRecurrence;

impl Algorithm for FromRecurrence {
    fn name(&self) -> &'static str {
        "terms of a recurrence"
    }

    fn method(&self) -> Method {
        Method::Recurrence
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        problem.is_total().then(|| super::estimate(problem, cost(problem)))
    }

    fn describe(&self, problem: &Problem<'_>, plan: &mut Plan) {
        super::note_the_order(problem, plan);
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let Some(Annihilator::Totals { sequence, stride }) = &job.problem.annihilator else {
            unreachable!("the search for totals has run")
        };
        on_ring!(job.arithmetic(), |ring| answer(
            &job.in_ring(ring),
            job.moves(),
            sequence,
            *stride,
            sink
        ))
    }
}

fn cost(problem: &Problem<'_>) -> Cost {
    let (model, moves, arithmetic) = (problem.answer_model(), &problem.moves, &problem.arithmetic);
    let (size @ PolynomialSize { degree, .. }, stride) =
        (problem.polynomial_size(), problem.stride());
    let ((first, last), index, gap) = (moves.reals(), moves.last() / stride, stride as f64);
    let (words, initial) = (model.words(last), model.words(degree * gap));
    let stepped_orders = if arithmetic.word().is_some() { 1.0 } else { STEP_UP_TO_ORDERS as f64 };
    if real(&index) < stepped_orders * degree {
        let stepping =
            arithmetic.dots_seconds((real(&index) - degree).max(1.0), degree, (size.words, words));
        return Cost::serial(stepping, real(&index) * arithmetic.bytes(words));
    }
    let mut term = remainder_cost(model, &(&index >> 1), size, gap);
    if arithmetic.word().is_none() {
        let half = model.words(last / 2.0);
        let form = arithmetic.dots_seconds(degree, degree / 2.0, (initial, half))
            + arithmetic.dots_seconds(1.0, degree, (half, half));
        term = term + Cost::shared(form, degree * half, words * (8.0 * degree + 30.0));
    }
    match moves {
        Moves::Series { step, count, .. } if leaps(real(step) / gap, degree) => {
            term.repeated(*count as f64)
        }
        Moves::Series { .. } => {
            let mean = (model.words(first) + words) / 2.0;
            let window = arithmetic.dots_seconds(degree, degree, (initial, model.words(first)));
            let stepping =
                arithmetic.dots_seconds((last - first) / gap, degree, (0.7 * size.words, mean));
            remainder_cost(model, &(moves.first() / stride), size, gap)
                + Cost::serial(window + stepping, 2.0 * degree * arithmetic.bytes(words))
        }
        Moves::Sum { .. } if first > 0.0 && moves.is_range() => term.repeated(2.0),
        Moves::Sum { .. } => term,
    }
}

fn term<R: Remainders>(
    ring: &R,
    sequence: &Sequence,
    n: &BigUint,
    progress: Progress<'_>,
) -> Result<R::Element> {
    if let Some(term) = n.to_usize().and_then(|n| sequence.terms.get(n)) {
        return Ok(ring.element(term));
    }
    match sequence.without_delay() {
        (lasting, _) if lasting.degree() == 0 => Ok(R::Element::default()),
        (lasting, delay) => ring.term(&(n - delay), &lasting, progress),
    }
}

/// Answers from the recurrence of every `stride`-th total, counted from the first length's phase.
fn answer<R: Remainders>(
    run: &Run<'_, R>,
    moves: &Moves,
    sequence: &Sequence,
    stride: usize,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (ring, first, progress) = (run.ring, moves.first() / stride, run.progress("squaring"));
    let count = match moves {
        Moves::Series { step, count, .. } => {
            return series(run, sequence, first, &(step / stride), *count, &mut |term| {
                sink(&ring.count(term))
            });
        }
        Moves::Sum { last, .. } if moves.is_range() => {
            let sums = sequence.partial_sums();
            let term = |n: &BigUint| term(ring, &sums, n, progress);
            ring.combination(&[(-1, &term(&first)?), (1, &term(&(last + 1u8))?)])
        }
        Moves::Sum { .. } => term(ring, sequence, &first, progress)?,
    };
    ring.release_scratch();
    sink(&ring.count(&count))
}

/// Whether a series' terms lie so far apart that each is best computed afresh.
fn leaps(step: f64, degree: f64) -> bool {
    step > 200.0 + 20.0 * degree
}

/// One power gives d terms in a row. From there the recurrence itself steps on.
fn series<R: Remainders>(
    run: &Run<'_, R>,
    sequence: &Sequence,
    first: BigUint,
    step: &BigUint,
    count: u64,
    take: &mut dyn FnMut(&R::Element) -> Result<()>,
) -> Result<()> {
    let (ring, degree, progress) = (run.ring, sequence.degree(), run.progress("stepping"));
    if degree == 0 || leaps(steps(step) as f64, degree as f64) {
        return (0..count).try_for_each(|done| {
            let part = progress.part(done as f64 / count as f64, 1.0 / count as f64);
            take(&term(ring, sequence, &(&first + step * done), part)?)
        });
    }
    let divisor = Divisor::new(ring, &sequence.polynomial);
    let r = ring.power_of_x(&first, &sequence.polynomial, run.progress("squaring"))?;
    let terms = divisor.terms(&sequence.terms, 2 * degree);
    let needed = (steps(step).saturating_mul(count - 1).min(degree as u64 - 1) + 1) as usize;
    let mut window: VecDeque<_> =
        (0..needed).map(|at| ring.dot(r.iter().zip(&terms[at..]))).collect();
    for done in 0..count {
        progress.step(done, count, R::GROWS && first.bits() == 0)?;
        take(&window[0])?;
        for _ in 0..if done + 1 < count { steps(step) } else { 0 } {
            if window.len() == degree {
                window.push_back(divisor.next_term(window.iter()));
            }
            window.pop_front();
        }
    }
    Ok(())
}

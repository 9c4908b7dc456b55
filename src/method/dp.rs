//! Dynamic programming: one sparse step for each move.
//!
//! For one count, u·Mⁿ·v = (u·Mᵃ)·(Mᵇ·v). The halves run on two threads, on numbers half as long,
//! and meet in a dot product. A range is added up by Horner's rule. The cost is the moves times the
//! arcs times the length of the numbers, for each right vector.

use super::{Algorithm, Estimate, Job, Problem};
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::machine::tuning::THREADS_FROM_VALUES;
use crate::matrix::run::{Run, sum};
use crate::matrix::sweep::{Stepper, Sweep};
use crate::matrix::system::Pairing;
use crate::progress::Progress;
use crate::question::{Exponents, Question, Sink, steps};
use crate::ring::{Count, Ring, on_ring};
use crate::{Method, Result};
use std::ops::Range;

/// What it takes to turn a word of a sweep into a number, and the memory for a word of the answer.
const REDUCTIONS_PER_WORD: f64 = 1.5;
const ANSWER_BYTES_PER_WORD: f64 = 80.0;

/// Transposing the matrix costs several steps, so the halves meet only from this many moves each.
const LEAST_WORTH_TRANSPOSING: u64 = 12;

pub(crate) struct Stepping;

impl Algorithm for Stepping {
    fn name(&self) -> &'static str {
        "sparse matrix-vector products"
    }

    fn method(&self) -> Method {
        Method::Dp
    }

    /// One sweep also gives a series of several numbers for each length, if they have one right vector.
    fn takes(&self, question: &Question) -> bool {
        question.is_of_integers()
            && (!question.has_columns() || question.system.right_vectors.height() == 1)
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        Some(Estimate { sweeps: true, ..Estimate::new(problem, cost(problem)) })
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        on_ring!(job.arithmetic(), |ring| answer(&job.in_ring(ring), job.moves(), sink))
    }
}

fn cost(problem: &Problem<'_>) -> Cost {
    let (system, model, (first, last)) = (&problem.system, problem.model(), problem.moves.reals());
    let sweep = |moves: f64| model.sweep(moves, model.words(moves / 2.0), model.words(moves));
    if let Exponents::Series { count, .. } = problem.moves {
        return sweep(last) + model.reading(count as f64, model.words(last / 2.0));
    }
    let adding =
        Cost::serial((last - first) * system.right_vectors.len() as f64 * rates().allocation, 0.0);
    let back = first.min(last / 2.0);
    if system.readings() > 1 || back < LEAST_WORTH_TRANSPOSING as f64 {
        return sweep(last) + model.reading(1.0, model.words(last)) + adding;
    }
    let (ahead, words) = (sweep(last - back), model.words(last - back));
    // Short steps leave a thread free for the other half.
    let is_side_by_side =
        threads::usable() > 1 && ahead.seconds < (last - back) * rates().thread_wake;
    let halves = if is_side_by_side { ahead } else { ahead + sweep(back) };
    let (rows, arithmetic) = ((system.dimension() / system.period()) as f64, &problem.arithmetic);
    let unpacking =
        2.0 * rows * (rates().allocation + REDUCTIONS_PER_WORD * words * rates().word_reduction);
    let meeting = arithmetic.dots_seconds(1.0, rows, (words, words)) + unpacking;
    let held = ahead.bytes + 2.0 * rows * arithmetic.bytes(words) + ANSWER_BYTES_PER_WORD * words;
    halves.holding(held) + Cost::shared(meeting, rows, 0.0) + adding
}

fn answer<R: Ring>(run: &Run<'_, R>, moves: &Exponents, sink: &mut Sink<'_>) -> Result<()> {
    let (ring, system) = (run.ring, run.system);
    let (first, last) = (steps(moves.first()), steps(&moves.last()));
    match moves {
        Exponents::Series { step, count, .. } if system.pairing != Pairing::Total => {
            columns(run, first, steps(step), *count, sink)
        }
        Exponents::Series { step, count, .. } => {
            run.totals(first, steps(step), *count, &mut |term| sink((&ring.count(&term)).into()))
        }
        Exponents::Sum { .. } if system.readings() == 1 => {
            sink((&ring.count(&meet_in_the_middle(run, first, last)?)).into())
        }
        Exponents::Sum { .. } if system.pairing == Pairing::Total => {
            let mut parts = Vec::new();
            table(
                run,
                first,
                last,
                |element| element,
                |part| {
                    parts.extend(part);
                    Ok(())
                },
            )?;
            sink((&ring.count(&sum(ring, &parts))).into())
        }
        Exponents::Sum { .. } => {
            let take = |counts: Vec<Count>| counts.iter().try_for_each(|count| sink(count.into()));
            table(run, first, last, |element| ring.count(&element), take)
        }
    }
}

/// Every reading of the one right vector after `first`, `first + step`, … moves, `count` times.
fn columns<R: Ring>(
    run: &Run<'_, R>,
    first: u64,
    step: u64,
    count: u64,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (stepper, progress) = (run.stepper(), run.progress("stepping"));
    let (mut sweep, last) =
        (stepper.start(&run.system.right_vectors, 0..1, 0), first + step * (count - 1));
    for moves in 0..=last {
        progress.step(moves, last.max(1), R::GROWS)?;
        if moves > 0 {
            sweep.step();
        }
        if moves >= first && (moves - first).is_multiple_of(step) {
            sweep
                .read(run.system, 0..1)
                .try_for_each(|element| sink((&run.ring.count(&element)).into()))?;
        }
    }
    Ok(())
}

/// The sum of Mⁿ·right over `first..=last`, for a batch of right vectors.
fn sweep_range<'a, R: Ring>(
    run: &Run<'_, R>,
    stepper: &'a Stepper<'a, R>,
    right_vectors: Range<usize>,
    (first, last): (u64, u64),
    progress: Progress<'_>,
) -> Result<Sweep<'a, R>> {
    let (mut sweep, one) =
        (stepper.start(&run.system.right_vectors, right_vectors.clone(), 0), run.ring.small(1));
    for done in 0..last {
        progress.step(done, last, R::GROWS)?;
        sweep.step();
        if done < last - first {
            sweep.add(&run.system.right_vectors, right_vectors.clone(), &one);
        }
    }
    Ok(sweep)
}

fn meet_in_the_middle<R: Ring>(run: &Run<'_, R>, first: u64, last: u64) -> Result<R::Element> {
    let (ring, system, progress) = (run.ring, run.system, run.progress("stepping"));
    let back =
        Some(first.min(last / 2)).filter(|back| *back >= LEAST_WORTH_TRANSPOSING).unwrap_or(0);
    let stepper = run.stepper();
    let forward = || sweep_range(run, &stepper, 0..1, (first - back, last - back), progress);
    if back == 0 {
        return Ok(forward()?.left(&system.left_vectors, 0, 0));
    }
    let values =
        |sweep: Sweep<'_, R>| Vec::from_iter(sweep.vertices().map(|vertex| sweep.get(vertex, 0)));
    let backward = || -> Result<_> {
        let transposed = system.matrix.transposed();
        let stepper = Stepper::new(ring, &transposed, &system.layers).backward();
        let mut sweep =
            stepper.start(&system.left_vectors, 0..1, (last % system.period() as u64) as usize);
        for done in 0..back {
            progress.step(done, last - back, R::GROWS)?;
            sweep.step();
        }
        Ok(values(sweep))
    };
    let parallel = (system.matrix.len() as u64).saturating_mul(back) >= THREADS_FROM_VALUES as u64;
    let (ahead, behind) = threads::join(parallel, || forward().map(values), backward);
    Ok(ring.dot(ahead?.iter().zip(&behind?)))
}

fn table<R: Ring, T: Send>(
    run: &Run<'_, R>,
    first: u64,
    last: u64,
    finish: impl Fn(R::Element) -> T + Sync,
    mut take: impl FnMut(Vec<T>) -> Result<()>,
) -> Result<()> {
    let (system, stepper) = (run.system, run.stepper());
    let work = |right_vectors: Range<usize>, progress: Progress<'_>| {
        let sweep = sweep_range(run, &stepper, right_vectors.clone(), (first, last), progress)?;
        Ok(sweep.read(system, right_vectors).map(&finish).collect())
    };
    let sizes = (run.words, system.lefts_of(0).len());
    run.in_batches(
        0..system.right_vectors.height(),
        sizes,
        run.progress("stepping"),
        &work,
        &mut take,
    )
}

//! Dynamic programming: one sparse step for each move.
//!
//! For one count, u·Mⁿ·v = (u·Mᵃ)·(Mᵇ·v). The halves run on two threads, on numbers half as long,
//! and meet in a dot product. A range is added up by Horner's rule. The cost is the moves times the
//! arcs times the length of the numbers, for each seed.

use super::{Moves, Progress, Run, Sink, steps, total};
use crate::Result;
use crate::machine::threads;
use crate::machine::tuning::THREADS_FROM_VALUES;
use crate::matrix::sweep::{Stepper, Sweep};
use crate::matrix::system::Pairing;
use crate::ring::{Count, Ring};
use std::ops::Range;

pub(crate) fn answer<R: Ring>(run: &Run<'_, R>, moves: &Moves, sink: &mut Sink<'_>) -> Result<()> {
    let (ring, system) = (run.ring, run.system);
    let (first, last) = (steps(moves.first()), steps(&moves.last()));
    match moves {
        Moves::Series { step, count, .. } => {
            series(run, first, steps(step), *count, &mut |term| sink(&ring.count(&term)))
        }
        Moves::Sum { .. } if system.meetings() == 1 && !run.plain => {
            sink(&ring.count(&meet_in_the_middle(run, first, last)?))
        }
        Moves::Sum { .. } if system.pairing == Pairing::Total => {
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
            sink(&ring.count(&total(ring, &parts)))
        }
        Moves::Sum { .. } => {
            let take = |counts: Vec<Count>| counts.iter().try_for_each(&mut *sink);
            table(run, first, last, |element| ring.count(&element), take)
        }
    }
}

/// The sum of Mⁿ·seed over `first..=last`, for a batch of seeds.
fn sweep_range<'a, R: Ring>(
    run: &Run<'_, R>,
    stepper: &'a Stepper<'a, R>,
    seeds: Range<usize>,
    (first, last): (u64, u64),
    progress: Progress<'_>,
) -> Result<Sweep<'a, R>> {
    let (mut sweep, one) = (stepper.start(&run.system.seeds, seeds.clone(), 0), run.ring.small(1));
    for done in 0..last {
        progress.step(done, last, R::GROWS)?;
        sweep.step();
        if done < last - first {
            sweep.add(&run.system.seeds, seeds.clone(), &one);
        }
    }
    Ok(sweep)
}

fn meet_in_the_middle<R: Ring>(run: &Run<'_, R>, first: u64, last: u64) -> Result<R::Element> {
    let (ring, system, progress) = (run.ring, run.system, run.progress("stepping"));
    // Transposing the matrix costs several steps.
    const LEAST_WORTH_TURNING: u64 = 12;
    let back = Some(first.min(last / 2)).filter(|back| *back >= LEAST_WORTH_TURNING).unwrap_or(0);
    let stepper = run.stepper();
    let forward = || sweep_range(run, &stepper, 0..1, (first - back, last - back), progress);
    if back == 0 {
        return Ok(forward()?.probe(&system.probes, 0, 0));
    }
    let values =
        |sweep: Sweep<'_, R>| Vec::from_iter(sweep.vertices().map(|vertex| sweep.get(vertex, 0)));
    let backward = || -> Result<_> {
        let transposed = system.matrix.transposed();
        let stepper = Stepper::new(ring, &transposed, &system.layers, run.plain).backward();
        let mut sweep =
            stepper.start(&system.probes, 0..1, (last % system.period() as u64) as usize);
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
    let work = |seeds: Range<usize>, progress: Progress<'_>| {
        let sweep = sweep_range(run, &stepper, seeds.clone(), (first, last), progress)?;
        Ok(sweep.read(system, seeds).map(&finish).collect())
    };
    let sizes = (run.words, system.probes_of(0).len());
    run.in_batches(0..system.seeds.height(), sizes, run.progress("stepping"), &work, &mut take)
}

/// The totals after `first`, `first + step`, … moves, `count` of them.
pub(crate) fn series<R: Ring>(
    run: &Run<'_, R>,
    first: u64,
    step: u64,
    count: u64,
    take: &mut dyn FnMut(R::Element) -> Result<()>,
) -> Result<()> {
    let (ring, system, stepper) = (run.ring, run.system, run.stepper());
    let last = first + step * (count - 1);
    let sweep = |seeds: Range<usize>,
                 progress: Progress<'_>,
                 take: &mut dyn FnMut(R::Element) -> Result<()>| {
        let (mut sweep, mut done) = (stepper.start(&system.seeds, seeds.clone(), 0), 0);
        for moves in (0..count).map(|index| first + step * index) {
            while done < moves {
                progress.step(done, last, R::GROWS)?;
                sweep.step();
                done += 1;
            }
            take(match seeds.len() {
                1 => sweep.probe(&system.probes, seeds.start, 0),
                _ => total(ring, &Vec::from_iter(sweep.read(system, seeds.clone()))),
            })?;
        }
        Ok(())
    };
    let (seeds, progress) = (0..system.seeds.height(), run.progress("stepping"));
    // Sweeping every seed at once lets the series stream. That is worth more than the cache.
    let fits =
        run.options.fits_memory(50.0 * (seeds.len() * system.dimension() * run.words) as f64);
    if seeds.len() == 1 || (count > 2 * system.dimension() as u64 && fits) {
        return sweep(seeds, progress, take);
    }
    let mut sums = vec![R::Element::default(); count as usize];
    let work = |seeds: Range<usize>, progress: Progress<'_>| {
        let mut terms = Vec::new();
        sweep(seeds, progress, &mut |term| {
            terms.push(term);
            Ok(())
        })?;
        Ok(terms)
    };
    run.in_batches(seeds, (run.words, count as usize), progress, &work, &mut |terms: Vec<
        R::Element,
    >| {
        for (sum, term) in sums.iter_mut().zip(terms) {
            *sum = ring.combination(&[(1, sum), (1, &term)]);
        }
        Ok(())
    })?;
    sums.into_iter().try_for_each(take)
}

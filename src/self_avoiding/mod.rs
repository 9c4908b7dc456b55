//! Counts of walks that repeat no vertex.
//!
//! No matrix power gives these, so they are searched for, in time exponential in the length. The
//! first moves are made breadth first, and prefixes that leave the same graph ahead of them are
//! merged. Each prefix that is left is a task for a pruned depth-first search.

mod bitset;
mod front;
mod lists;
mod neighbourhood;
mod plain;
mod question;
mod shape;

pub(crate) use neighbourhood::Neighbourhood;
pub(crate) use plain::{count_plainly, plain_seconds};

use crate::machine::threads;
use crate::machine::{cost::Cost, rates::rates};
use crate::matrix::sparse::SparseMatrix;
use crate::progress::Progress;
use crate::{Context, Plan, Result};
use bitset::BitSearch;
use fastrand::Rng;
use front::Front;
use lists::ListSearch;
use num_bigint::BigInt;
use question::PathQuestion;
use std::f64::consts::LOG10_2;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering};

/// No search lasts for 2^60 paths, so a sum of products of this many bits fits an `i128`.
const NARROW_WEIGHT_BITS: f64 = 66.0;

/// What each thread holds for a vertex or an arc, and what a prefix that waits for a thread takes.
const BYTES_PER_ENTRY: f64 = 32.0;
const BYTES_PER_TASK: f64 = 128.0;

/// A depth-first search of the paths that begin with a given one.
trait PathSearch {
    /// Their counts, by moves made after `path`.
    fn count(&mut self, path: &[u32]) -> Vec<BigInt>;

    /// Follows one of them at random, and scales what it meets by the choices that it passed up.
    fn probe(&mut self, path: &[u32], rng: &mut Rng) -> KnuthEstimate;
}

/// Knuth's estimate of a search (1975): right on average, though one probe may be far off.
#[derive(Clone, Copy, Default)]
struct KnuthEstimate {
    paths: f64,
    operations: f64,
    /// What the probing itself cost.
    steps: usize,
}

fn search_for(question: &PathQuestion) -> Box<dyn PathSearch + '_> {
    match question.matrix.height() {
        ..=64 if question.unweighted => Box::new(BitSearch::<1>::new(question)),
        ..=128 if question.unweighted => Box::new(BitSearch::<2>::new(question)),
        ..=256 if question.unweighted => Box::new(BitSearch::<4>::new(question)),
        _ if question.weight_bits <= NARROW_WEIGHT_BITS => {
            Box::new(ListSearch::<i128>::new(question))
        }
        _ => Box::new(ListSearch::<BigInt>::new(question)),
    }
}

/// Estimates the search from every prefix of a front, as if it ran on one thread.
fn estimate(question: &PathQuestion, front: &Front) -> KnuthEstimate {
    const PROBES: usize = 1000;
    const LEAST_PROBES: usize = 16;
    const OPERATIONS_PER_STEP: f64 = 100.0;
    const STEPS: usize = 1 << 20;
    let (mut search, mut rng) = (search_for(question), Rng::with_seed(0));
    let (mut sum, mut probes) = (KnuthEstimate::default(), 0);
    // A search that is quicker than its probes needs no better estimate.
    let is_trifling = |sum: &KnuthEstimate, probes: usize| {
        let whole = sum.operations * front.prefixes.len() as f64 / probes as f64;
        probes >= LEAST_PROBES && whole < OPERATIONS_PER_STEP * sum.steps as f64
    };
    while probes < PROBES && sum.steps < STEPS && !is_trifling(&sum, probes) {
        let Some(prefix) = rng.choice(&front.prefixes) else { return sum };
        let probe = search.probe(&prefix.path, &mut rng);
        sum.paths += probe.paths;
        sum.operations += probe.operations;
        sum.steps += probe.steps;
        probes += 1;
    }
    let scale = front.prefixes.len() as f64 / probes as f64;
    KnuthEstimate { paths: sum.paths * scale, operations: sum.operations * scale, ..sum }
}

/// A search whose first moves are made, so that it can be costed and then run.
pub(crate) struct PreparedSearch {
    question: PathQuestion,
    moves: RangeInclusive<usize>,
    front: Front,
    /// The estimate of the search before any prefixes were merged.
    unmerged: KnuthEstimate,
}

impl PreparedSearch {
    /// For the self-avoiding walks of each length in `moves`.
    ///
    /// With `closed` they are directed cycles, once for each root in both `from` and `to`.
    pub(crate) fn new(
        matrix: &SparseMatrix,
        from: &[usize],
        to: &[usize],
        closed: bool,
        moves: RangeInclusive<usize>,
    ) -> Self {
        let question = PathQuestion::new(matrix, from, to, closed, &moves);
        let mut front = Front::at_starts(&question);
        let unmerged = estimate(&question, &front);
        front.grow(&question, unmerged.operations);
        Self { question, moves, front, unmerged }
    }

    /// What [`Self::count_by_length`] should cost.
    pub(crate) fn plan(&self) -> Plan {
        let Self { question, front, unmerged, .. } = self;
        let (vertices, tasks) = (question.matrix.height(), front.prefixes.len());
        let threads = rayon::current_num_threads().min(tasks).max(1) as f64;
        let seconds = estimate(question, front).operations * rates().operation;
        let path_digits = unmerged.paths.clamp(1.0, f64::MAX).log10();
        let graph_bytes = (question.matrix.len() + vertices) as f64 * BYTES_PER_ENTRY;
        Plan {
            dimension: vertices,
            notes: vec![format!(
                "self-avoiding search of {vertices} vertices from {tasks} prefixes, timed by sampling"
            )],
            digits: 1.0 + path_digits + question.weight_bits * LOG10_2,
            bytes: graph_bytes * (1.0 + threads) + tasks as f64 * BYTES_PER_TASK,
            seconds: Cost::shared(seconds, tasks as f64, 0.0).seconds,
            ..Plan::default()
        }
    }

    /// The walks of each length, where a walk counts the product of its entries.
    pub(crate) fn count_by_length(&self, context: &Context) -> Result<Vec<BigInt>> {
        count_from(&self.question, &self.front, self.moves.clone(), context)
    }
}

fn count_from(
    question: &PathQuestion,
    front: &Front,
    moves: RangeInclusive<usize>,
    context: &Context,
) -> Result<Vec<BigInt>> {
    const MOST_REPORTS: usize = 1 << 16;
    let tasks = &front.prefixes;
    let (next, report_every) = (AtomicUsize::new(0), tasks.len().div_ceil(MOST_REPORTS));
    let work = |_| {
        let (mut search, mut sums) = (search_for(question), Vec::new());
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(prefix) = tasks.get(index) else { return Ok(sums) };
            if index % report_every == 0 {
                let share = index as f64 / tasks.len() as f64;
                let stop_all = |_: &_| next.store(tasks.len(), Ordering::Relaxed);
                Progress::of(context, "searching").report(share).inspect_err(stop_all)?;
            }
            let counts = search.count(&prefix.path);
            sums.resize(sums.len().max(counts.len()), BigInt::ZERO);
            for (sum, count) in sums.iter_mut().zip(counts) {
                *sum += count * &prefix.weight;
            }
        }
    };
    let workers = rayon::current_num_threads().min(tasks.len());
    let sums: Vec<Vec<BigInt>> =
        threads::map(true, workers, work).into_iter().collect::<Result<_>>()?;
    let paths = |moves: usize| match moves.checked_sub(front.shorter.len()) {
        None => front.shorter[moves].clone(),
        Some(further) => sums.iter().filter_map(|sums| sums.get(further)).sum(),
    };
    let walks = |moves: usize| match moves.checked_sub(question.closed.into()) {
        None => question.roots.into(),
        Some(moves) => paths(moves),
    };
    Ok(moves.map(walks).collect())
}

#[cfg(test)]
mod tests;

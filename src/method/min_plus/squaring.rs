//! Repeated squaring of a full matrix of costs.
//!
//! A range of lengths is a power of the matrix times a power of the one in which walks may wait. With
//! as many moves as vertices, a negative cycle shows on the diagonal, and makes unbounded whatever can
//! pass through it.

use super::{Best, give, is_min_plus, with_waiting};
use crate::machine::cost::{BYTE_BITS, Cost, WORD_BITS, WORD_BYTES};
use crate::machine::rates::rates;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::progress::Progress;
use crate::question::{Exponents, Numbers, Question, Sink};
use crate::semiring::dense::{CostMatrix, terms_per_word};
use crate::{Method, Result};
use num_bigint::{BigInt, BigUint};

pub(crate) struct MinPlusSquaring;

impl Algorithm for MinPlusSquaring {
    fn name(&self) -> &'static str {
        "repeated min-plus squaring"
    }

    fn method(&self) -> Method {
        Method::Squaring
    }

    fn takes(&self, question: &Question) -> bool {
        is_min_plus(question)
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        /// The costs of a power differ by about as much as so many arcs cost.
        const ARCS_OF_DIFFERENCE: f64 = 8.0;
        const OPERATIONS_PER_ENTRY: f64 = 6.0;
        const MATRICES: f64 = 5.0;
        const LONG_COST_BYTES: f64 = 40.0;
        let (system, moves, rates) = (&problem.system, &problem.moves, rates());
        let (size, bits) = (system.dimension() as f64, system.matrix.bits() as f64);
        let difference =
            if system.matrix.is_all_ones() { 0.0 } else { ARCS_OF_DIFFERENCE * bits.exp2() };
        let (term, entry_bytes) = if difference.log2() < WORD_BITS {
            (rates.multiply_add / terms_per_word(difference), WORD_BYTES)
        } else {
            (
                rates.allocation + bits / WORD_BITS * rates.operation,
                LONG_COST_BYTES + bits / BYTE_BITS,
            )
        };
        let product =
            |rows: f64| size * size * (rows * term + OPERATIONS_PER_ENTRY * rates.operation);
        let rows = system.right_vectors.height() as f64;
        let power =
            |n: &BigUint| n.bits() as f64 * product(size) + n.count_ones() as f64 * product(rows);
        let later = match moves {
            _ if problem.is_endless() => power(&system.dimension().into()),
            Exponents::Sum { first, last } => power(&(last - first)),
            Exponents::Series { step, count, .. } => power(step) + *count as f64 * product(rows),
        };
        let reading = moves.answers() as f64 * system.readings() as f64 * rates.allocation;
        let cost =
            Cost::shared(power(moves.first()) + later, size, MATRICES * size * size * entry_bytes);
        Some(Estimate::whole(problem, cost + Cost::serial(reading, 0.0)))
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let (system, progress) = (&job.problem.system, Progress::of(job.context, "squaring"));
        let (successors, size) = (system.matrix.transposed(), system.dimension());
        let (matrix, waiting) =
            (CostMatrix::of(&successors), || CostMatrix::of(&with_waiting(&successors)));
        let identity = || CostMatrix::of(&SparseMatrix::identity(size));
        let starts =
            (!system.right_vectors.is_identity()).then(|| CostMatrix::of(&system.right_vectors));
        let mut state = matrix.advance(starts, job.moves().first(), progress)?;
        let progress = progress.at(1.0);
        match job.moves() {
            _ if job.problem.is_endless() => {
                let moves = size.next_power_of_two().into();
                let shortest = waiting().advance(None, &moves, progress)?.unwrap_or_else(identity);
                let state =
                    shortest.advance(state, &1u8.into(), progress)?.unwrap_or_else(identity);
                let mut on_cycles = Triplets::default();
                let is_negative = |&at: &usize| shortest.cost(at, at) < Some(BigInt::ZERO);
                (0..size).filter(is_negative).for_each(|at| on_cycles.push(at, at, 1));
                let on_cycles = Some(on_cycles.build(size, size)).filter(|cycles| cycles.len() > 0);
                let through = |cycles| {
                    state.times(&CostMatrix::of(&cycles), progress)?.times(&shortest, progress)
                };
                read(system, &state, on_cycles.map(through).transpose()?.as_ref(), sink)
            }
            Exponents::Sum { first, last } => {
                if first < last {
                    state = waiting().advance(state, &(last - first), progress)?;
                }
                read(system, &state.unwrap_or_else(identity), None, sink)
            }
            Exponents::Series { step, count, .. } => {
                let leap = matrix.advance(None, step, progress)?.unwrap_or_else(identity);
                let mut state = state.unwrap_or_else(identity);
                for _ in 1..*count {
                    read(system, &state, None, sink)?;
                    state = state.times(&leap, progress)?;
                }
                read(system, &state, None, sink)
            }
        }
    }
}

/// The numbers of one length. A vertex is unbounded where `through_cycles` has a cost.
fn read(
    system: &System,
    state: &CostMatrix,
    through_cycles: Option<&CostMatrix>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let ends = &system.left_vectors;
    let reading = |right: usize, left: usize| {
        let at_end = |(vertex, entry): (usize, usize)| match through_cycles
            .and_then(|it| it.cost(right, vertex))
        {
            Some(_) => Best::Unbounded,
            None => state.cost(right, vertex).map(|cost| cost + (ends.value(entry) >> 1u8)).into(),
        };
        ends.row(left).map(at_end).min().unwrap_or(Best::NoWalk)
    };
    let row = |right: usize| system.lefts_of(right).map(move |left| reading(right, left));
    let mut rows = 0..system.right_vectors.height();
    if system.pairing != Pairing::Every || !ends.is_identity() || through_cycles.is_some() {
        return give(rows.flat_map(row), system.pairing, sink);
    }
    rows.try_for_each(|right| match state.row_of_words(right) {
        Some(words) => sink(Numbers::Words(&words)),
        None => give(row(right), Pairing::Every, sink),
    })
}

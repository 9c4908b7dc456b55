//! Best walks from one right vector at a time, which keeps a sparse matrix sparse.

use super::{Best, give, is_min_plus, with_waiting};
use crate::machine::cost::{BYTE_BITS, Cost, WORD_BITS};
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::matrix::model::real;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::{Pairing, System};
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::progress::Progress;
use crate::question::{Exponents, Question, Sink};
use crate::semiring::steps::{Arcs, within};
use crate::semiring::{Dioid, LongCost, Tropical, critical_cycles, periods, relaxation};
use crate::{Error, Method, Result};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use std::sync::OnceLock;

/// How a state is taken through many moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ByVectors {
    Stepping,
    /// By the cyclicity of long walks: their periods, and their cycles of least mean.
    Cyclicity,
}

impl Algorithm for ByVectors {
    fn name(&self) -> &'static str {
        match self {
            Self::Stepping => "Bellman-Ford steps",
            Self::Cyclicity => "periods and cycles of least mean",
        }
    }

    fn method(&self) -> Method {
        if *self == Self::Stepping { Method::Dp } else { Method::Recurrence }
    }

    fn takes(&self, question: &Question) -> bool {
        is_min_plus(question)
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        /// What each kind of work takes, in passes over the arcs.
        const SETUP_PASSES: f64 = 10.0;
        const SHORTEST_PATH_PASSES: f64 = 30.0;
        const PERIOD_PASSES: f64 = 40.0;
        const CRITICAL_CYCLE_PASSES: f64 = 3000.0;
        const LAYERS: f64 = 16.0;
        const BYTES_PER_ITEM: f64 = 40.0;
        let (system, moves, rates) = (&problem.system, &problem.moves, rates());
        let (size, bits) = (system.dimension() as f64, bits_needed(problem) as f64);
        let is_free = are_all_free(system);
        let long = if bits >= 2.0 * WORD_BITS && !is_free {
            rates.allocation + bits / WORD_BITS * rates.operation
        } else {
            0.0
        };
        let items = system.matrix.len() as f64 + size;
        let pass = items * (2.0 * rates.operation + long) + rates.allocation;
        let far = if is_free { PERIOD_PASSES } else { CRITICAL_CYCLE_PASSES };
        let passes =
            |moves: f64| if *self == Self::Cyclicity && moves >= size { far } else { moves };
        let (first, last) = moves.reals();
        let later = match moves {
            _ if problem.is_endless() => SHORTEST_PATH_PASSES,
            Exponents::Series { step, count, .. } => (*count - 1) as f64 * passes(real(step)),
            Exponents::Sum { .. } if system.matrix.has_negatives() => passes(last - first),
            Exponents::Sum { .. } => (last - first).min(SHORTEST_PATH_PASSES),
        };
        let rows = system.right_vectors.height() as f64;
        let reading = moves.answers() as f64 * system.readings() as f64;
        let seconds = (SETUP_PASSES + rows * (passes(first) + later + 1.0)) * pass
            + reading * rates.allocation;
        let nodes = if *self == Self::Cyclicity && !is_free { LAYERS * size } else { 0.0 };
        let held =
            if rows > 1.0 && moves.is_series() { reading } else { system.lefts_of(0).len() as f64 };
        let bytes = (items + nodes + held) * (BYTES_PER_ITEM + bits / BYTE_BITS);
        Some(Estimate::whole(problem, Cost::shared(seconds, rows, bytes)))
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let (system, bits) = (&job.problem.system, bits_needed(job.problem));
        match self {
            Self::Stepping if are_all_free(system) => answer::<bool>(job, system, None, sink),
            Self::Stepping if bits < i32::BITS.into() => answer::<i32>(job, system, None, sink),
            Self::Stepping if bits < i64::BITS.into() => answer::<i64>(job, system, None, sink),
            Self::Stepping if bits < i128::BITS.into() => answer::<i128>(job, system, None, sink),
            Self::Stepping => answer::<LongCost>(job, system, None, sink),
            _ if are_all_free(system) => answer(job, system, Some(by_periods), sink),
            // Reduced costs are scaled by a cycle's length, and added up over the nodes of a search.
            _ if bits + 2 * u64::from(critical_cycles::MAX_NODES.ilog2()) < i128::BITS.into() => {
                answer(job, system, Some(by_cycles::<i128>), sink)
            }
            _ => answer(job, system, Some(by_cycles::<LongCost>), sink),
        }
    }
}

fn are_all_free(system: &System) -> bool {
    [&system.matrix, &system.right_vectors, &system.left_vectors]
        .iter()
        .all(|part| part.is_all_ones())
}

/// A b for which no cost of a walk, and no difference of two, reaches 2^b in size.
fn bits_needed(question: &Question) -> u64 {
    let system = &question.system;
    // A search finds a negative cycle before it has followed it for more than a few arcs for each vertex.
    let is_searched = question.is_endless() || question.moves.is_range();
    let moves = question.moves.last() + if is_searched { 4 * system.dimension() } else { 0 } + 2u8;
    let bits =
        [&system.matrix, &system.right_vectors, &system.left_vectors].map(SparseMatrix::bits);
    moves.bits() + bits.into_iter().max().unwrap_or(0)
}

/// Takes a state through more moves than there are vertices, as far as the wanted ones go, if it can.
type Leap<T> = fn(&Arcs<T>, &[T], &BigUint, &[bool], Progress<'_>) -> Result<Option<Vec<T>>>;

fn by_periods(
    successors: &Arcs<bool>,
    state: &[bool],
    moves: &BigUint,
    _: &[bool],
    _: Progress<'_>,
) -> Result<Option<Vec<bool>>> {
    let starts = Vec::from_iter((0..state.len()).filter(|&at| state[at]));
    Ok(periods::reachable(&successors.places, &starts, moves))
}

fn by_cycles<T: Tropical>(
    successors: &Arcs<T>,
    state: &[T],
    moves: &BigUint,
    is_wanted: &[bool],
    progress: Progress<'_>,
) -> Result<Option<Vec<T>>> {
    Ok(critical_cycles::advance(successors, state, moves, is_wanted, progress)?)
}

/// A matrix, by heads and by tails as each is needed.
struct Mover<T> {
    matrix: SparseMatrix,
    by_heads: OnceLock<Arcs<T>>,
    by_tails: OnceLock<Arcs<T>>,
    leap: Option<Leap<T>>,
}

impl<T: Dioid> Mover<T> {
    fn new(matrix: SparseMatrix, leap: Option<Leap<T>>) -> Self {
        Self { matrix, by_heads: OnceLock::new(), by_tails: OnceLock::new(), leap }
    }

    fn successors(&self) -> &Arcs<T> {
        self.by_tails.get_or_init(|| Arcs::of(self.matrix.transposed()))
    }

    fn advance(
        &self,
        state: Vec<T>,
        moves: &BigUint,
        is_wanted: &[bool],
        progress: Progress<'_>,
    ) -> Result<Vec<T>> {
        /// Where a leap fails, so many steps for each vertex are still no more than a few leaps take.
        const STEPS_PER_VERTEX: usize = 64;
        if moves.is_zero() {
            return Ok(state);
        }
        if let Some(leap) = self.leap.filter(|_| *moves >= state.len().into()) {
            if let Some(state) = leap(self.successors(), &state, moves, is_wanted, progress)? {
                return Ok(state);
            }
            if *moves > (STEPS_PER_VERTEX * state.len()).into() {
                return Err(Error::dead_end(
                    "the cycles of this graph are too long for so few moves; try `Method::Auto`",
                ));
            }
        }
        let by_heads = self.by_heads.get_or_init(|| Arcs::of(self.matrix.clone()));
        Ok(by_heads.advance(state, moves, progress)?)
    }

    /// The best over up to so many more moves, or any number, and whether each is bounded.
    fn widen(
        &self,
        state: Vec<T>,
        moves: Option<BigUint>,
        progress: Progress<'_>,
    ) -> Result<(Vec<T>, Vec<bool>)> {
        let all = vec![true; state.len()];
        match moves.as_ref().and_then(ToPrimitive::to_usize) {
            Some(0) => return Ok((state, all)),
            Some(few) if few < state.len() => {
                return Ok((within(self.successors(), state, few, progress)?, all));
            }
            _ => {}
        }
        let (mut shortest, is_bounded) = relaxation::shortest(self.successors(), &state);
        let Some(moves) = moves.filter(|_| is_bounded != all) else {
            return Ok((shortest, is_bounded));
        };
        let is_wanted = Vec::from_iter(is_bounded.iter().map(|is_bounded| !is_bounded));
        let waiting = Self::new(with_waiting(&self.matrix), self.leap);
        for (at, cost) in
            waiting.advance(state, &moves, &is_wanted, progress)?.into_iter().enumerate()
        {
            if is_wanted[at] {
                shortest[at] = cost;
            }
        }
        Ok((shortest, all))
    }
}

/// Takes the readings of one right vector, length by length.
type Take<'a> = dyn FnMut(Vec<Best>) -> Result<()> + 'a;

fn answer<T: Dioid>(
    job: &Job<'_>,
    system: &System,
    leap: Option<Leap<T>>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (mover, everywhere) =
        (Mover::new(system.matrix.clone(), leap), vec![true; system.dimension()]);
    let [starts, ends] =
        [&system.right_vectors, &system.left_vectors].map(|rows| Arcs::<T>::of(rows.clone()));
    let rows = system.right_vectors.height();
    let follow = |right: usize, take: &mut Take<'_>| {
        let progress = Progress::of(job.context, "stepping")
            .part(right as f64 / rows as f64, 1.0 / rows as f64);
        let read = |state: &[T], is_bounded: &[bool]| {
            let reading = |left: usize| {
                let is_bounded = ends.places.row(left).all(|end| is_bounded[end.0]);
                if is_bounded { ends.best_in(left, state).cost().into() } else { Best::Unbounded }
            };
            Vec::from_iter(system.lefts_of(right).map(reading))
        };
        let mut state =
            mover.advance(starts.state(right), job.moves().first(), &everywhere, progress)?;
        match job.moves() {
            Exponents::Sum { first, last } => {
                let more = (!job.problem.is_endless()).then(|| last - first);
                let (state, is_bounded) = mover.widen(state, more, progress.at(1.0))?;
                take(read(&state, &is_bounded))
            }
            Exponents::Series { step, count, .. } => {
                for done in 1..*count {
                    take(read(&state, &everywhere))?;
                    state = mover.advance(
                        state,
                        step,
                        &everywhere,
                        progress.at(done as f64 / *count as f64),
                    )?;
                }
                take(read(&state, &everywhere))
            }
        }
    };
    if rows == 1 {
        return follow(0, &mut |readings| give(readings.into_iter(), system.pairing, sink));
    }
    // A table is given row by row. Anything else needs every right vector before its first length.
    let is_streamed = system.pairing != Pairing::Total && !job.moves().is_series();
    let mut lengths = vec![Vec::new(); job.moves().answers() as usize];
    let of_right = |right: usize| {
        let mut readings = Vec::new();
        follow(right, &mut |length| {
            readings.push(length);
            Ok(())
        })
        .map(|()| readings)
    };
    threads::pipeline(rows, of_right, |readings| {
        lengths.iter_mut().zip(readings?).for_each(|(length, more)| length.extend(more));
        if is_streamed { give(lengths[0].drain(..), system.pairing, sink) } else { Ok(()) }
    })?;
    lengths.into_iter().try_for_each(|readings| give(readings.into_iter(), system.pairing, sink))
}

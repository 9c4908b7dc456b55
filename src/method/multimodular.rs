//! Repeated squaring of an exact matrix, modulo many small primes.
//!
//! Each product is a product of doubles for each prime, so this beats long arithmetic wherever the
//! matrix is large beside its entries. Turning k residues into digits costs k² for each entry.

use super::{Algorithm, Estimate, Job, Problem};
use crate::machine::cost::{Cost, WORD_BYTES};
use crate::machine::rates::rates;
use crate::matrix::float_product::TILE_COLUMNS;
use crate::matrix::model::real;
use crate::matrix::multimodular::{Multimodular, SPARSE_FROM};
use crate::matrix::system::{Pairing, System};
use crate::progress::Progress;
use crate::question::over_squarings;
use crate::question::{Exponents, Sink};
use crate::ring::Arithmetic;
use crate::{Method, Result};
use num_bigint::BigUint;

pub(crate) struct MultimodularSquaring;

impl Algorithm for MultimodularSquaring {
    fn name(&self) -> &'static str {
        "multimodular squaring"
    }

    fn method(&self) -> Method {
        Method::Squaring
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        /// The estimate of the entries' length may be this many times too low.
        const MARGIN: f64 = 3.0;
        let (system, moves) = (&problem.system, &problem.moves);
        let is_one_power =
            matches!(moves, Exponents::Sum { first, last } if first == last && first.bits() > 1);
        let is_empty = system.dimension() == 0 || system.readings() == 0;
        let fits = MARGIN * primes(problem, moves.reals().1) < Multimodular::MOST_PRIMES as f64;
        let applies = problem.arithmetic.is_exact() && is_one_power && !is_empty && fits;
        applies.then(|| Estimate::new(problem, cost(problem)))
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let Arithmetic::Exact(radix) = job.arithmetic() else { unreachable!("it is exact") };
        let answer = answer(
            &job.problem.system,
            job.moves().first(),
            Progress::of(job.context, "squaring"),
        )?;
        let progress = Progress::of(job.context, "tabulating");
        answer.write(radix.notation(), progress, &mut |count| sink(count.into()))
    }
}

/// An answer's rows belong to right vectors, so all is transposed: it is right vectors·(Mᵀ)ⁿ·leftᵀ.
fn answer(system: &System, moves: &BigUint, progress: Progress<'_>) -> Result<Multimodular> {
    let (before, after) = (progress.at(0.0), progress.at(1.0));
    let mut base = Multimodular::new(&system.matrix, true, before)?;
    let from_rights = |mut matrix: Multimodular| {
        if system.right_vectors.is_identity() {
            Ok(matrix)
        } else {
            Multimodular::new(&system.right_vectors, false, after)?.times(&mut matrix, after)
        }
    };
    let to_lefts = |mut matrix: Multimodular| {
        if system.left_vectors.is_identity() {
            Ok(matrix)
        } else {
            matrix.times(&mut Multimodular::new(&system.left_vectors, true, after)?, after)
        }
    };
    if !meets_half_way(system) {
        return to_lefts(from_rights(base.power(moves, progress)?)?);
    }
    let half = base.power(&(moves >> 1), progress)?.measured();
    let (mut left, mut right) = (from_rights(half.clone())?, to_lefts(half)?);
    if moves.bit(0) {
        right = base.times(&mut right, after)?;
    }
    match system.pairing {
        Pairing::Every => left.times(&mut right, after),
        pairing => left.diagonal(&mut right, pairing == Pairing::Total, after),
    }
}

/// Whether so little of the power is read that its last squaring is not needed.
fn meets_half_way(system: &System) -> bool {
    system.pairing != Pairing::Every
        || 2 * (system.right_vectors.height() + system.left_vectors.height()) <= system.dimension()
}

/// The primes that hold the entries of a power.
fn primes(problem: &Problem<'_>, moves: f64) -> f64 {
    const SPARE_BITS: f64 = 8.0;
    // A square is bounded by its factors, so one long entry off the cycles counts twice.
    let bits = problem.growth.bits(moves).max(2.0 * problem.growth.bits(moves / 2.0));
    ((bits + SPARE_BITS) / Multimodular::PRIME_BITS).ceil()
}

fn cost(problem: &Problem<'_>) -> Cost {
    /// A multiply-add in a tile, whose factors are in registers, beside one that loads a factor.
    const IN_A_TILE: f64 = 0.7;
    /// Each residue is cleared, reduced, measured and copied, in about so many multiply-adds' time.
    const HANDLING: f64 = 70.0;
    /// Limbs hold fewer bits than primes do.
    const LIMBS_PER_PRIME: f64 = 1.2;
    const ALLOCATIONS_PER_PRIME: f64 = 20.0;
    let (system, last, rates) = (&problem.system, problem.moves.last(), rates());
    let product = IN_A_TILE * rates.multiply_add.min(rates.operation);
    let (size, rounded) =
        (system.dimension() as f64, system.dimension().next_multiple_of(TILE_COLUMNS) as f64);
    let degree = (system.matrix.len() as f64 / size).max(1.0);
    let depth = |filled: f64| (SPARSE_FROM as f64 * filled + size / 4.0).min(rounded);
    let a_level = |count: f64, depth: f64| {
        let setup = count * (ALLOCATIONS_PER_PRIME * rates.allocation + count * rates.operation);
        size * size * count * (depth + HANDLING + count / 4.0) * product + setup
    };
    let top = if meets_half_way(system) { &last >> 1 } else { last.clone() };
    let shifts = (top.count_ones() - 1) as f64 / top.bits() as f64;
    let squarings = over_squarings(&top, |k| {
        a_level(primes(problem, 2.0 * k), depth(degree.powf(k)) + shifts * depth(degree))
    });
    let count = primes(problem, real(&last));
    let ends = if meets_half_way(system) {
        a_level(count, HANDLING + count / 4.0 + if last.bit(0) { depth(degree) } else { 0.0 })
    } else {
        0.0
    };
    let digits = problem.numbers().max(TILE_COLUMNS as f64)
        * count
        * (LIMBS_PER_PRIME * count + HANDLING)
        * product;
    let bytes = WORD_BYTES * count * (3.0 * size * size + LIMBS_PER_PRIME * count);
    let given = (system.matrix.bits() as f64 / Multimodular::PRIME_BITS).floor();
    let reading = size * size * given * (given + HANDLING) * product;
    Cost::shared(reading + squarings + ends + digits, count * size, bytes)
}

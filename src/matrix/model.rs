//! How long a system's numbers will be, and what it costs to sweep it and to read it.

use super::run::batch_size;
use super::sweep;
use super::system::System;
use crate::machine::cost::{Cost, WORD_BYTES};
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::ring::{Arithmetic, Integers, LIMB_BITS, Notation, Radix, Ring};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::f64::consts::E;

/// What fits in a core's own cache, and in the shared one.
const NEAR_CACHE_BYTES: f64 = 5e5;
const FAR_CACHE_BYTES: f64 = 16e6;

/// A number of moves as a double that products with it leave finite.
pub(crate) fn real(moves: &BigUint) -> f64 {
    const MOST: f64 = 1e295;
    moves.to_f64().unwrap_or(f64::MAX).min(MOST)
}

/// How the bits of a count rise with its moves. It sizes the work and never bears on an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GrowthModel {
    /// The bits at no moves.
    pub(crate) start: f64,
    /// The bits that a move adds in the long run.
    pub(crate) rate: f64,
    /// What the first moves add beyond that, in all.
    pub(crate) transient: f64,
    /// The degree of a polynomial in the moves that multiplies the count.
    pub(crate) degree: f64,
    /// The most that one move adds.
    pub(crate) steepest: f64,
}

impl GrowthModel {
    /// The same number of bits for each move.
    pub(crate) fn steady(start: f64, rate: f64) -> Self {
        Self { start, rate, transient: 0.0, degree: 0.0, steepest: rate }
    }

    pub(crate) fn bits(self, moves: f64) -> f64 {
        // By Stirling, this is about the logarithm of C(moves + degree, degree).
        let polynomial = if self.degree > 0.0 {
            self.degree * (E + E * moves / self.degree).log2()
        } else {
            0.0
        };
        let gain = (self.transient + self.rate * moves + polynomial).min(self.steepest * moves);
        (self.start + gain).max(1.0)
    }
}

/// Whether sweeps of a system leave the spare bits that SIMD lanes need.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Headroom {
    /// The widest radix in which exact sweeps do.
    pub(crate) radix: Option<Radix>,
    /// Whether sweeps in the question's own arithmetic do.
    pub(crate) in_lanes: bool,
}

impl Headroom {
    pub(crate) fn of(system: &System, arithmetic: &Arithmetic, notation: Notation) -> Self {
        let packing = |radix: Radix| Integers::new(radix).packing().expect("integers have limbs");
        let row_sum = sweep::row_sum(&system.matrix, packing(Radix::widest(notation)));
        let radix = Radix::all(notation).find(|radix| sweep::has_room(packing(*radix), row_sum));
        let in_lanes = match arithmetic {
            Arithmetic::Exact(_) => radix.is_some(),
            Arithmetic::Word(modulus) => modulus.packing().is_some_and(|packing| {
                sweep::has_room(packing, sweep::row_sum(&system.matrix, packing))
            }),
            Arithmetic::Wide(_) => false,
        };
        Self { radix, in_lanes }
    }
}

/// A system in one arithmetic, as costs see it.
#[derive(Clone, Copy)]
pub(crate) struct Model<'a> {
    pub(crate) system: &'a System,
    pub(crate) arithmetic: &'a Arithmetic,
    pub(crate) growth: GrowthModel,
    pub(crate) headroom: Headroom,
}

impl Model<'_> {
    /// The words in a count of so many moves.
    pub(crate) fn words(&self, moves: f64) -> f64 {
        self.arithmetic.words(self.growth.bits(moves))
    }

    /// Every right vector swept for `steps` moves, on numbers of `mean` words that end with `words`.
    pub(crate) fn sweep(&self, steps: f64, mean: f64, words: f64) -> Cost {
        /// The matrix in the ring, and its transpose.
        const BYTES_PER_ARC: f64 = 50.0;
        const SETUP_OPERATIONS_PER_ARC: f64 = 6.0;
        const STATES_IN_LANES: f64 = 3.0;
        let (system, rates) = (self.system, rates());
        let (all_arcs, right_vectors) = (system.matrix.len() as f64, system.right_vectors.height());
        let arcs = all_arcs / system.period() as f64;
        let rows = system.dimension() as f64 / system.period() as f64;
        let batch = batch_size(system.dimension(), words as usize, right_vectors) as f64;
        let batches = right_vectors as f64 / batch;
        let held_rows = rows * batch * batches.min(threads::usable() as f64);
        let (step, bytes) = if self.headroom.in_lanes {
            let states = STATES_IN_LANES * WORD_BYTES * held_rows * words;
            (step_in_lanes(arcs, rows, batch * mean), states)
        } else {
            let weight = match self.arithmetic {
                Arithmetic::Exact(_) => (system.matrix.bits() as f64 / LIMB_BITS).ceil(),
                _ => mean,
            };
            let step = batch * self.arithmetic.dots_seconds(rows, arcs / rows, (weight, mean));
            let states = 2.0 * held_rows * self.arithmetic.bytes(words);
            (step + 2.0 * rates.allocation, states + all_arcs * self.arithmetic.bytes(weight))
        };
        let seconds =
            steps * batches * step + SETUP_OPERATIONS_PER_ARC * all_arcs * rates.operation;
        // Threads share the right vectors, or else each step if it is long enough.
        let tasks = batches.max(step / rates.thread_wake);
        Cost::shared(seconds, tasks, bytes + BYTES_PER_ARC * all_arcs)
    }

    /// Reading every left vector `times` times, off numbers of so many words.
    pub(crate) fn reading(&self, times: f64, words: f64) -> Cost {
        const REDUCTIONS_PER_WORD: f64 = 2.5;
        const BYTES_PER_NUMBER: f64 = 50.0;
        const BYTES_PER_WORD: f64 = 12.0;
        let (system, rates) = (self.system, rates());
        let spread = system.left_vectors.len() as f64 / system.left_vectors.height() as f64;
        let each = match self.arithmetic {
            Arithmetic::Exact(_) => {
                let carrying = REDUCTIONS_PER_WORD * rates.word_reduction;
                rates.allocation + words * (carrying + 2.0 * spread * rates.word_product)
            }
            _ => 3.0 * (rates.word_reduction + spread * rates.word_product),
        };
        let right_vectors = system.right_vectors.height() as f64;
        let held = right_vectors.min(threads::usable() as f64) * system.lefts_of(0).len() as f64;
        let bytes = held * (BYTES_PER_NUMBER + BYTES_PER_WORD * words);
        Cost::shared(times * system.readings() as f64 * each, right_vectors, bytes)
    }
}

/// One step on rows of `width` doubles.
fn step_in_lanes(arcs: f64, rows: f64, width: f64) -> f64 {
    const OPERATIONS_PER_STEP: f64 = 150.0;
    const OPERATIONS_PER_ROW: f64 = 14.0;
    const OPERATIONS_PER_ARC: f64 = 2.5;
    /// What a value costs when no cache holds it, in bytes from memory.
    const UNCACHED_BYTES: f64 = 6.0;
    /// The share of a miss that an arc still pays when the rows are many, however narrow they are.
    const MISSES_PER_ARC: f64 = 0.7;
    let (rates, footprint) = (rates(), 2.0 * WORD_BYTES * rows * width);
    let cached_arc = OPERATIONS_PER_ARC * rates.operation;
    let (a_value, an_arc) = match footprint {
        ..NEAR_CACHE_BYTES => (rates.multiply_add, cached_arc),
        ..FAR_CACHE_BYTES => (rates.multiply_add + rates.memory_byte, cached_arc),
        _ => (rates.multiply_add + UNCACHED_BYTES * rates.memory_byte, rates.cache_miss),
    };
    let an_arc = an_arc.max(MISSES_PER_ARC * rates.miss_among(rows));
    let a_row = OPERATIONS_PER_ROW * rates.operation + 2.0 * width * a_value;
    OPERATIONS_PER_STEP * rates.operation + arcs * (an_arc + width * a_value) + rows * a_row
}

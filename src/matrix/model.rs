//! How long a system's numbers will be, and what it costs to sweep it and to read it.

use super::run::batch_size;
use super::sweep;
use super::system::System;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::machine::tuning::CACHED_ROWS;
use crate::ring::{Arithmetic, Integers, LIMB_BITS, Notation, Radix, Ring};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// What fits in a core's own cache, and in the shared one.
const NEAR_CACHE_BYTES: f64 = 5e5;
const FAR_CACHE_BYTES: f64 = 16e6;

/// A number of moves as a double that products with it leave finite.
pub(crate) fn real(moves: &BigUint) -> f64 {
    moves.to_f64().unwrap_or(f64::MAX).min(1e295)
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
    /// The most that one move adds.
    pub(crate) steepest: f64,
}

impl GrowthModel {
    /// The same number of bits for each move.
    pub(crate) fn steady(start: f64, rate: f64) -> Self {
        Self { start, rate, transient: 0.0, steepest: rate }
    }

    pub(crate) fn bits(self, moves: f64) -> f64 {
        let gain = (self.transient + self.rate * moves).min(self.steepest * moves);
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

    /// Every seed swept for `steps` moves, on numbers of `mean` words that end with `words`.
    pub(crate) fn sweep(&self, steps: f64, mean: f64, words: f64) -> Cost {
        /// The matrix in the ring, and its transpose.
        const BYTES_AN_ARC: f64 = 50.0;
        let (system, rates) = (self.system, rates());
        let (all_arcs, seeds) = (system.matrix.len() as f64, system.seeds.height());
        let arcs = all_arcs / system.period() as f64;
        let rows = system.dimension() as f64 / system.period() as f64;
        let batch = batch_size(system.dimension(), words as usize, seeds) as f64;
        let batches = seeds as f64 / batch;
        let held_rows = rows * batch * batches.min(threads::usable() as f64);
        let (step, bytes) = if self.headroom.in_lanes {
            (step_in_lanes(arcs, rows, batch * mean), 24.0 * held_rows * words)
        } else {
            let weight = match self.arithmetic {
                Arithmetic::Exact(_) => (system.matrix.bits() as f64 / LIMB_BITS).ceil(),
                _ => mean,
            };
            let step = batch * self.arithmetic.dots_seconds(rows, arcs / rows, (weight, mean));
            let states = 2.0 * held_rows * self.arithmetic.bytes(words);
            (step + 2.0 * rates.allocation, states + all_arcs * self.arithmetic.bytes(weight))
        };
        let seconds = steps * batches * step + 6.0 * all_arcs * rates.operation;
        // Threads share the seeds, or else each step if it is long enough.
        let tasks = batches.max(step / rates.thread_wake);
        Cost::shared(seconds, tasks, bytes + BYTES_AN_ARC * all_arcs)
    }

    /// Reading every probe `times` times, off numbers of so many words.
    pub(crate) fn reading(&self, times: f64, words: f64) -> Cost {
        let (system, rates) = (self.system, rates());
        let spread = system.probes.len() as f64 / system.probes.height() as f64;
        let each = match self.arithmetic {
            Arithmetic::Exact(_) => {
                rates.allocation
                    + words * (2.5 * rates.word_reduction + 2.0 * spread * rates.word_product)
            }
            _ => 3.0 * (rates.word_reduction + spread * rates.word_product),
        };
        let seeds = system.seeds.height() as f64;
        let held = seeds.min(threads::usable() as f64) * system.probes_of(0).len() as f64;
        Cost::shared(times * system.readings() as f64 * each, seeds, held * (50.0 + 12.0 * words))
    }
}

/// One step on rows of `width` doubles.
fn step_in_lanes(arcs: f64, rows: f64, width: f64) -> f64 {
    let (rates, footprint) = (rates(), 16.0 * rows * width);
    let (a_value, an_arc) = match footprint {
        ..NEAR_CACHE_BYTES => (rates.multiply_add, 2.5 * rates.operation),
        ..FAR_CACHE_BYTES => (rates.multiply_add + rates.memory_byte, 2.5 * rates.operation),
        _ => (rates.multiply_add + 6.0 * rates.memory_byte, rates.cache_miss),
    };
    let an_arc =
        if rows > CACHED_ROWS as f64 { an_arc.max(0.7 * rates.cache_miss) } else { an_arc };
    let a_row = 14.0 * rates.operation + 2.0 * width * a_value;
    150.0 * rates.operation + arcs * (an_arc + width * a_value) + rows * a_row
}

//! What the scalars of a sparse algorithm cost, in time and in memory.

use crate::machine::cost::{Cost, WORD_BYTES};
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::matrix::sparse::accumulator::BYTES_PER_PLACE;
use crate::method::{Estimate, Problem};
use crate::question::Layout;
use crate::ring::Arithmetic;
use num_bigint::BigInt;

/// The bits of a count that a signed word holds.
const SIGNED_BITS: f64 = 63.0;

/// What the scalars cost that counts of some length need.
pub(super) struct Prices {
    /// The seconds for adding a value, times a weight, at a place in a vector.
    pub(super) sum: f64,
    /// The same for the product of two values.
    pub(super) product: f64,
    /// The seconds for starting one move of one vector.
    pub(super) step: f64,
    /// The seconds for putting a value into decimal.
    printing: f64,
    /// The bytes of a value in a vector, and what it takes beside that if it is not zero.
    pub(super) slot: f64,
    pub(super) heap: f64,
}

impl Prices {
    pub(super) fn of(problem: &Problem<'_>, moves: f64) -> Self {
        Self::of_bits(problem, problem.growth.bits(moves))
    }

    /// For the counts of so many `moves` on the way to the `last`. If those overflow a word, then
    /// all of the work is done again on wider numbers.
    pub(super) fn on_the_way(problem: &Problem<'_>, moves: f64, last: f64) -> Self {
        let least = if problem.growth.bits(last) < SIGNED_BITS { 0.0 } else { SIGNED_BITS };
        Self::of_bits(problem, problem.growth.bits(moves).max(least))
    }

    fn of_bits(problem: &Problem<'_>, exact_bits: f64) -> Self {
        const OPERATIONS_PER_STEP: f64 = 40.0;
        const MISSES_PER_STEP: f64 = 6.0;
        /// Long multiplication and printing take about this power of the length.
        const TOOM: f64 = 1.5;
        /// In products of the same length: one with its remainder, and printing a residue or an integer.
        const MODULAR_PRODUCT: f64 = 5.0;
        const PRINTING_PER_RESIDUE: f64 = 3.0;
        const PRINTING_PER_INTEGER: f64 = 20.0;
        const ALLOCATIONS_PER_SUM: f64 = 0.7;
        const BYTES_PER_ALLOCATION: f64 = 24.0;
        let rates = rates();
        let miss = rates.miss_among(problem.system.dimension() as f64);
        let placing = 4.0 * rates.operation + miss;
        let step = OPERATIONS_PER_STEP * rates.operation + MISSES_PER_STEP * miss;
        let in_a_word = |seconds| Self {
            sum: seconds,
            product: seconds,
            step,
            printing: 0.0,
            slot: WORD_BYTES,
            heap: 0.0,
        };
        if exact_bits < SIGNED_BITS {
            return in_a_word(placing);
        }
        let words = (problem.arithmetic.bits(exact_bits) / SIGNED_BITS).ceil();
        let product = 2.0 * rates.allocation + 2.0 * words.powf(TOOM) * rates.word_product;
        let weight_words = (problem.system.matrix.bits() as f64 / SIGNED_BITS).ceil().min(words);
        let (weighing, product, printing) = match problem.arithmetic {
            Arithmetic::Word(_) => return in_a_word(placing + 0.5 * rates.word_reduction),
            Arithmetic::Wide(_) => {
                let modular = MODULAR_PRODUCT * product;
                (modular, modular, PRINTING_PER_RESIDUE * product)
            }
            Arithmetic::Exact(_) => {
                let weighing = rates.allocation + weight_words * words * rates.word_product;
                (weighing, product, PRINTING_PER_INTEGER * product)
            }
        };
        let adding = placing + ALLOCATIONS_PER_SUM * rates.allocation + words * rates.operation;
        let sum = adding + if problem.system.matrix.is_all_ones() { 0.0 } else { weighing };
        Self {
            sum,
            product: adding + product,
            step,
            printing,
            slot: size_of::<BigInt>() as f64,
            heap: BYTES_PER_ALLOCATION + WORD_BYTES * words,
        }
    }

    /// The bytes of so many accumulators on each of the threads that share `tasks`, when `live`
    /// places in each are not zero.
    pub(super) fn accumulators(
        &self,
        problem: &Problem<'_>,
        count: f64,
        tasks: f64,
        live: f64,
    ) -> f64 {
        let each = problem.system.dimension() as f64 * (self.slot + BYTES_PER_PLACE);
        count * tasks.min(threads::usable() as f64) * (each + live * self.heap)
    }

    /// The estimate for work of this cost, whose answer has so many entries that are not zero.
    pub(super) fn estimate(&self, problem: &Problem<'_>, cost: Cost, entries: f64) -> Estimate {
        sparse_estimate(problem, cost + Cost::serial(entries * self.printing, 0.0), entries)
    }
}

/// The estimate for work of this cost, whose answer has so many entries that are not zero.
pub(crate) fn sparse_estimate(problem: &Problem<'_>, cost: Cost, entries: f64) -> Estimate {
    const OPERATIONS_PER_ZERO: f64 = 25.0;
    let numbers = entries.min(problem.numbers());
    let zeros = if problem.layout == Layout::Sparse { 0.0 } else { problem.numbers() - numbers };
    let cost = cost + Cost::serial(zeros * OPERATIONS_PER_ZERO * rates().operation, 0.0);
    Estimate { numbers, ..Estimate::new(problem, cost) }
}

//! Which plain route a check takes, and what it should cost.

use super::routes::MAX_SHIFTS;
use super::{Hints, fold};
use crate::machine::cost::{Cost, WORD_BYTES};
use crate::machine::rates::rates;
use crate::matrix::model::real;
use crate::matrix::system::{Pairing, System};
use crate::question::{Exponents, Question};
use crate::reduce::topological::TopologicalOrder;
use num_bigint::BigUint;
use std::fmt;

/// The memory of an entry with a long residue, apart from its words, and of one with a single word.
const LONG_ENTRY_BYTES: f64 = 48.0;
const WORD_ENTRY_BYTES: f64 = 16.0;

/// A product of n words by Toom's three-way method takes about `TOOM_FACTOR`·n^`TOOM_EXPONENT` of words.
const TOOM_FACTOR: f64 = 10.0;
const TOOM_EXPONENT: f64 = 1.5;

/// What powering holds, for each word of a packed polynomial.
const BYTES_PER_PACKED_WORD: f64 = 100.0;

/// The vectors that a check holds, however narrow its answer is.
const SPARE_VECTORS: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlainRoute {
    Stepping,
    Squaring,
    Recurrence,
    LongRun(crate::question::LongRun),
}

impl fmt::Display for PlainRoute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stepping => "plain stepping on the matrix as given",
            Self::Squaring => "plain squaring of the matrix as given",
            Self::LongRun(_) => "the generating function of plain steps on the matrix as given",
            Self::Recurrence => {
                "plain powers of a recurrence that was proved again on the matrix as given"
            }
        })
    }
}

/// The routes that are open to a question, each with its cost.
pub(super) fn routes(
    question: &Question,
    hints: Hints,
) -> impl Iterator<Item = (PlainRoute, Cost)> {
    let (sizes, moves) = (FoldedSizes::of(question), &question.moves);
    let routes = [
        (PlainRoute::Stepping, sizes.stepping(moves, horizon(question))),
        (PlainRoute::Squaring, sizes.squaring(moves)),
        (PlainRoute::Recurrence, sizes.recurrence(question, hints)),
    ];
    let (folding, held) = (sizes.folding(question, hints), sizes.held_bytes(moves));
    routes.into_iter().map(move |(route, cost)| (route, (cost + folding).holding(held)))
}

/// The moves after which no walk is left, if that is worth finding out. Otherwise it is infinite.
fn horizon(question: &Question) -> f64 {
    /// Looking for a cycle takes as long as a few steps.
    const FROM_MOVES: f64 = 100.0;
    let (matrix, last) = (&question.system.matrix, question.moves.reals().1);
    let order = (last >= FROM_MOVES).then(|| TopologicalOrder::of(matrix, &matrix.transposed()));
    order.flatten().map_or(f64::INFINITY, |order| order.longest_walk as f64 + 1.0)
}

/// Whether the short proof of a recurrence is much shorter than the long one.
pub(super) fn is_short(degree: usize, system: &System) -> bool {
    const ROWS_PER_DEGREE: usize = 4;
    ROWS_PER_DEGREE * degree < system.dimension()
}

pub(super) fn long_proof(question: &Question, degree: usize, stride: u64) -> Cost {
    FoldedSizes::of(question).long_proof(degree as f64, stride as f64)
}

/// A folded system, as costs see it.
struct FoldedSizes {
    rows: f64,
    arcs: f64,
    right_vectors: f64,
    /// The mean number of entries in a right vector.
    spread: f64,
    /// The numbers in a block.
    width: f64,
    /// How many arcs lead on from the vertex at the end of a typical arc.
    branching: f64,
    meets_half_way: bool,
    modulus_words: f64,
    /// The seconds for one product of residues.
    product: f64,
    /// The seconds for one remainder.
    remainder: f64,
    /// The bytes of one entry of a vector.
    entry_bytes: f64,
}

impl FoldedSizes {
    fn of(question: &Question) -> Self {
        let (system, rates) = (&question.system, rates());
        let (matrix, trials) = (&system.matrix, fold::trials(question.modulus()));
        let (right_vectors, width) = match (system.pairing, system.right_vectors.height()) {
            (Pairing::Every, all) => {
                (all.min(trials), all.min(trials) * system.left_vectors.height().min(trials))
            }
            (Pairing::Matched, all) => (all, all.min(trials)),
            (Pairing::Total, all) => (all, 1),
        };
        let arcs = matrix.len().max(1) as f64;
        let onward: usize = matrix.entries().map(|(_, column, _)| matrix.span(column).len()).sum();
        let words = question.modulus().map_or(1, |modulus| modulus.bits().div_ceil(64)) as f64;
        let (product, remainder, entry_bytes) = if words > 1.0 {
            let product = rates.allocation + words * words * rates.word_product;
            (product, 3.0 * product, LONG_ENTRY_BYTES + WORD_BYTES * words)
        } else {
            (3.0 * rates.word_product, 3.0 * rates.word_reduction, WORD_ENTRY_BYTES)
        };
        Self {
            rows: system.dimension() as f64,
            arcs,
            right_vectors: right_vectors as f64,
            spread: (system.right_vectors.len() as f64 / right_vectors.max(1) as f64).max(1.0),
            width: width as f64,
            branching: (onward as f64 / arcs).max(1.0),
            meets_half_way: system.pairing != Pairing::Every,
            modulus_words: words,
            product,
            remainder,
            entry_bytes,
        }
    }

    /// The entries of a vector that starts with so many, after so many moves.
    fn reached(&self, start: f64, moves: f64) -> f64 {
        let first = (self.arcs / self.rows).max(1.0).powf(moves.min(1.0));
        (start * first * self.branching.powf((moves - 1.0).max(0.0))).min(self.rows)
    }

    /// The seconds that it takes to step one right vector through so many moves.
    fn sweep_seconds(&self, moves: f64) -> f64 {
        /// This many first steps are costed one by one, while the vector fills in.
        const EXAMINED: f64 = 32.0;
        let step = |done: f64| {
            let arcs = (self.reached(self.spread, done) * self.branching).min(self.arcs);
            arcs * self.product
                + self.reached(self.spread, done + 1.0) * self.remainder
                + rates().allocation
        };
        let early: f64 = (0..moves.min(EXAMINED) as usize).map(|done| step(done as f64)).sum();
        early + (moves - EXAMINED).max(0.0) * step(moves / 2.0)
    }

    /// The cost of stepping every right vector through `last` moves, with so many readings from `first` on.
    fn sweeps(&self, first: f64, last: f64, readings: f64) -> Cost {
        let back = if self.meets_half_way { (first / 2.0).floor() } else { 0.0 };
        let reading =
            self.width * (self.reached(self.spread, last - back) * self.product + self.remainder);
        let per_right = self.sweep_seconds(last - back) + self.sweep_seconds(back);
        Cost::shared(
            self.right_vectors * per_right + readings * reading * self.right_vectors.max(1.0),
            self.right_vectors,
            0.0,
        )
    }

    fn stepping(&self, moves: &Exponents, horizon: f64) -> Cost {
        let (first, last) = moves.reals();
        let (first, last) = (first.min(2.0 * horizon), last.min(2.0 * horizon));
        let readings = if let Exponents::Series { count, .. } = moves {
            *count as f64
        } else {
            last - first + 1.0
        };
        self.sweeps(first, last, readings)
    }

    fn squaring(&self, moves: &Exponents) -> Cost {
        let product = |rows: f64, entries: f64, exponent: f64| {
            let made = (entries * self.reached(1.0, exponent)).min(self.rows);
            rows * (entries * self.reached(1.0, exponent) * self.product
                + made * self.remainder
                + rates().allocation)
        };
        let last = moves.reals().1;
        let states =
            |exponent: f64| product(self.right_vectors, self.reached(self.spread, last), exponent);
        let powering = |n: &BigUint| {
            let (bits, half) = (n.bits() as f64, real(n) / 2.0);
            bits * (product(self.rows, self.reached(1.0, half), half) + states(half))
        };
        let seconds = powering(moves.first())
            + match moves {
                Exponents::Series { step, count, .. } => {
                    2.0 * powering(step) + *count as f64 * states(real(step))
                }
                Exponents::Sum { first, last } => 2.0 * powering(&(last - first)),
            };
        let entries = (2.0 * self.rows + 3.0 * self.right_vectors) * self.reached(1.0, last);
        Cost::shared(seconds, self.rows, entries * self.entry_bytes)
    }

    fn long_proof(&self, degree: f64, stride: f64) -> Cost {
        let terms = self.rows + degree;
        let residuals = self.rows * self.width * (degree * self.product + self.remainder);
        self.sweeps(0.0, terms * stride, terms)
            + Cost::serial(residuals, terms * self.width * self.entry_bytes)
    }

    fn recurrence(&self, question: &Question, hints: Hints) -> Cost {
        let (moves, is_short) = (&question.moves, is_short(hints.degree, &question.system));
        let (degree, stride) = (hints.degree as f64, hints.stride as f64);
        let proof = if is_short {
            self.sweeps(0.0, degree * stride, degree).repeated(3.0)
        } else {
            self.long_proof(degree, stride)
        };
        // Toom's three-way product of the packed coefficients, three times for each remainder.
        let packed = degree * (2.0 * self.modulus_words + 0.5);
        let toom = TOOM_FACTOR * packed.powf(TOOM_EXPONENT) * rates().word_product;
        let product = 3.0 * (toom + 4.0 * degree * rates().allocation);
        let series = match moves {
            Exponents::Series { step, count, .. } => {
                let shifts = real(step) / stride;
                let a_step = if shifts <= MAX_SHIFTS as f64 {
                    shifts * degree * self.remainder
                } else {
                    product
                };
                *count as f64 * (a_step + self.width * degree * self.product)
            }
            Exponents::Sum { .. } => 0.0,
        };
        let powering =
            moves.last().bits() as f64 * product * if moves.is_range() { 3.0 } else { 1.0 };
        hints.search + proof + Cost::serial(powering + series, BYTES_PER_PACKED_WORD * packed)
    }

    /// The cost of reading the matrix in, and the answer back.
    fn folding(&self, question: &Question, hints: Hints) -> Cost {
        const DIGITS_PER_PRODUCT: f64 = 19.0;
        let a_number = (1.0 + hints.digits / DIGITS_PER_PRODUCT) * self.remainder
            + self.width.sqrt() * self.product;
        Cost::serial(3.0 * self.arcs * rates().allocation + question.numbers() * a_number, 0.0)
    }

    /// The memory for the matrix and its transpose, the right vectors and left vectors, and the expected blocks.
    fn held_bytes(&self, moves: &Exponents) -> f64 {
        let blocks = if let Exponents::Series { count, .. } = moves { *count as f64 } else { 1.0 };
        let vectors = 2.0 * self.right_vectors * self.spread
            + self.rows * (self.width.sqrt() + SPARE_VECTORS);
        (3.0 * self.arcs + vectors + blocks * self.width / 2.0) * self.entry_bytes
    }
}

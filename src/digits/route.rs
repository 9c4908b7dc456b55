//! The ways to the digits, and what each should cost.

use super::powers;
use crate::machine::cost::{Cost, WORD_BITS, WORD_BYTES};
use crate::machine::rates::rates;
use crate::matrix::ball::{DoubleDouble, FixedPoint, Precision};
use crate::matrix::model::real;
use crate::question::{Exponents, Question, Want, WantedDigits};
use num_bigint::BigUint;
use std::f64::consts::LOG2_10;

/// The bits of a typical limb, in fixed point and in the engine's exact sweeps.
const LIMB_BITS: f64 = 42.0;

/// What it takes to make a ball, or to add a product to one.
const ALLOCATIONS_PER_TERM: f64 = 5.0;

/// What it takes to read digits off a ball.
const ALLOCATIONS_PER_READING: f64 = 25.0;

/// The bytes of a ball or of a number's digits, beside those that grow with the precision.
const BYTES_PER_NUMBER: f64 = 130.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BallRoute {
    /// Repeated squaring, with one scale for the whole matrix.
    FixedPoint,
    /// Repeated squaring, with a scale for each entry.
    FloatingPoint,
    /// One sparse step a move, with a scale for each entry.
    Stepping,
    /// The same in pairs of doubles, for a few digits where nothing is negative.
    DoubleDouble,
    /// Each number from its own shortest recurrence.
    Recurrence,
}

/// The sizes that costs depend on.
struct RouteSizes {
    rows: f64,
    arcs: f64,
    right_vectors: f64,
    left_vectors: f64,
    /// How many lengths have an answer of their own.
    lengths: f64,
    /// The products of square matrices that repeated squaring takes.
    squarings: f64,
    bits: f64,
}

impl BallRoute {
    pub(super) const ALL: [Self; 5] = [
        Self::FixedPoint,
        Self::FloatingPoint,
        Self::Stepping,
        Self::DoubleDouble,
        Self::Recurrence,
    ];

    /// The cost of one attempt at `open` numbers of the problem, if this route can make one.
    pub(super) fn cost(self, question: &Question, open: f64, bits: u64) -> Option<Cost> {
        let (sizes, dimension) = (RouteSizes::of(question, bits), powers::dimension(question));
        let work = match self {
            Self::FixedPoint => {
                FixedPoint::can_hold(Precision { bits, dimension }).then(|| sizes.fixed_point())?
            }
            Self::FloatingPoint => sizes.floating_point(question),
            // With signs, a radius would grow by a factor at every step.
            Self::Stepping if question.system.matrix.has_negatives() => return None,
            Self::Stepping => sizes.stepping(real(&question.moves.last())),
            Self::DoubleDouble if !suits_double_double(question) => return None,
            Self::DoubleDouble => sizes.double_double(real(&question.moves.last())),
            Self::Recurrence if question.scale.own.is_some() => return None,
            Self::Recurrence => sizes.recurrence(question, open),
        };
        let each = ALLOCATIONS_PER_READING * rates().allocation + 3.0 * sizes.term();
        let reading = Cost::serial(open * each, 0.0);
        Some((work + reading).holding(open * sizes.number_bytes()))
    }
}

fn suits_double_double(question: &Question) -> bool {
    /// With so many more bits than the digits take, few numbers are left open.
    const SPARE_BITS: f64 = 10.0;
    let (system, products) = (&question.system, real(&question.moves.last()) + 1.0);
    let Want::Digits(WantedDigits::Rounded(digits)) = question.want else { return false };
    let is_enough = |matrix, products| {
        DoubleDouble::accuracy(matrix, products) >= digits as f64 * LOG2_10 + SPARE_BITS
    };
    is_enough(&system.matrix, products)
        && is_enough(&system.left_vectors, 1.0)
        && ![&system.matrix, &system.right_vectors, &system.left_vectors]
            .iter()
            .any(|part| part.has_negatives())
}

impl RouteSizes {
    fn of(question: &Question, bits: u64) -> Self {
        let Question { system, moves, .. } = question;
        let products = |exponent: &BigUint| (exponent.bits() + exponent.count_ones()) as f64;
        Self {
            rows: powers::dimension(question) as f64,
            arcs: system.matrix.len() as f64,
            right_vectors: system.right_vectors.height() as f64,
            left_vectors: system.left_vectors.height() as f64,
            lengths: moves.answers() as f64,
            squarings: products(moves.first()) + products(&(moves.last() - moves.first())),
            bits: bits as f64,
        }
    }

    fn number_bytes(&self) -> f64 {
        BYTES_PER_NUMBER + self.bits / 2.0
    }

    /// The seconds to add one product of two balls to a sum. Long ones use Karatsuba's method.
    fn term(&self) -> f64 {
        const KARATSUBA_FROM_WORDS: f64 = 32.0;
        let (words, rates) = (self.bits / WORD_BITS, rates());
        let saving = (KARATSUBA_FROM_WORDS / words).min(1.0).powf(2.0 - 3f64.log2());
        ALLOCATIONS_PER_TERM * rates.allocation + words * words * saving * rates.word_product
    }

    /// The entries of all the products, and the terms that they add up.
    fn dense_products(&self) -> (f64, f64) {
        let states = self.lengths * self.right_vectors * (self.rows + self.left_vectors);
        let entries = self.squarings * self.rows * self.rows + states;
        (entries, entries * self.rows)
    }

    /// The entries of the matrices that are held at once.
    fn held_entries(&self) -> f64 {
        let leaps = self.lengths.log2();
        self.rows
            * ((4.0 + leaps) * self.rows + (3.0 + leaps) * self.right_vectors + self.left_vectors)
    }

    fn fixed_point(&self) -> Cost {
        const OPERATIONS_PER_LIMB: f64 = 8.0;
        const ALLOCATIONS_PER_PRODUCT: f64 = 25.0;
        // The numbers shorten as they go, and products by the matrix itself are short on one side.
        const USED_SHARE: f64 = 0.7;
        const ROWS_PER_TASK: f64 = 8.0;
        let (limbs, rates) = (USED_SHARE * self.bits / LIMB_BITS + 1.0, rates());
        let (entries, terms) = self.dense_products();
        let around =
            (self.squarings + 2.0 * self.lengths) * ALLOCATIONS_PER_PRODUCT * rates.allocation
                + entries * limbs * OPERATIONS_PER_LIMB * rates.operation;
        let bytes = WORD_BYTES * (self.bits / LIMB_BITS + 3.0) * self.held_entries();
        Cost::shared(
            terms * limbs * limbs / 2.0 * rates.multiply_add,
            self.rows / ROWS_PER_TASK,
            bytes,
        ) + Cost::serial(around, 0.0)
    }

    fn floating_point(&self, question: &Question) -> Cost {
        // With one entry in each row, every power has only one.
        let matrix = &question.system.matrix;
        let is_thin = (0..matrix.height()).all(|row| matrix.span(row).len() <= 1);
        let (terms, held) = if is_thin && !question.moves.is_range() {
            let products = self.squarings + 2.0 * self.lengths * self.right_vectors;
            (products * self.rows, self.held_entries() / self.rows * self.right_vectors)
        } else {
            (self.dense_products().1, self.held_entries())
        };
        Cost::shared(terms * self.term(), self.rows, held * self.number_bytes())
    }

    fn stepping(&self, moves: f64) -> Cost {
        let terms = (moves + self.lengths) * self.right_vectors * (self.arcs + 2.0 * self.rows);
        let held = self.arcs + 3.0 * self.rows * self.right_vectors;
        Cost::shared(terms * self.term(), self.rows, held * self.number_bytes())
    }

    fn double_double(&self, moves: f64) -> Cost {
        const OPERATIONS_PER_TERM: f64 = 5.0;
        const OPERATIONS_PER_STEP: f64 = 600.0;
        const BYTES_PER_ARC: f64 = 40.0;
        const BYTES_PER_STATE: f64 = 50.0;
        let (rates, steps) = (rates(), moves + self.lengths);
        let term = OPERATIONS_PER_TERM * rates.operation + rates.miss_among(self.rows);
        let terms = steps * self.right_vectors * (self.arcs + 2.0 * self.rows);
        let bytes = BYTES_PER_ARC * self.arcs + BYTES_PER_STATE * self.rows * self.right_vectors;
        let around = steps * OPERATIONS_PER_STEP * rates.operation + self.arcs * rates.allocation;
        Cost::serial(terms * term + around, bytes)
    }

    fn recurrence(&self, question: &Question, open: f64) -> Cost {
        const ALLOCATIONS_PER_SEARCH: f64 = 3000.0;
        const POLYNOMIALS_HELD: f64 = 6.0;
        const SEARCH_BYTES_PER_LIMB: f64 = 64.0;
        // A check takes the matrix as given, but its recurrence is as short as the first attempt's.
        let rows = question.history.attempts.iter().map(|attempt| attempt.dimension);
        let (order, rates) = (rows.fold(question.system.dimension(), usize::min) as f64, rates());
        let halving = question.moves.last().bits() as f64 * (order + 2.0).powi(2) * self.term();
        let halving = Cost::shared(halving, order, POLYNOMIALS_HELD * order * self.number_bytes())
            .repeated(open);

        // Twice the order in exact terms, and Berlekamp-Massey modulo a prime for each limb.
        let growth =
            (self.arcs / order).max(1.0).log2() + question.system.matrix.bits() as f64 - 0.5;
        let limbs = order * growth / LIMB_BITS + 1.0;
        let right_vectors = if question.system.numbers() == 1 { self.right_vectors } else { 1.0 };
        let terms = 2.0 * order * right_vectors * self.arcs * limbs * rates.limb_product;
        let lifting = 4.0 * order * order * limbs * rates.word_product;
        let search = terms + lifting + ALLOCATIONS_PER_SEARCH * rates.allocation;
        let searches = match question.moves {
            Exponents::Series { .. } => open.min(question.system.numbers() as f64),
            Exponents::Sum { .. } => open,
        };
        let bytes = searches.min(1.0) * SEARCH_BYTES_PER_LIMB * order * limbs;
        Cost::serial(searches * search, bytes) + halving
    }
}

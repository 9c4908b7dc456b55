//! What each route should cost. A poor estimate here makes an answer slow, never wrong.
//!
//! The constants count the cycles of inner loops on a Zen 3. What lies around those loops, and the
//! wait for memory, come in through three factors fitted with the `planner` benchmark.

use super::Arithmetic;
use super::growth::{Growth, real};
use crate::machine::tuning::{
    self, CACHED_VALUES, SHARED_TRANSFORMS_FROM_WORDS, schoolbook_cycles, transform_cycles,
};
use crate::matrix::system::{Pairing, System};
use crate::method::recurrence::{Search, leaps};
use crate::method::{Moves, batch_size, squaring};
use std::ops::Add;

const CYCLES_PER_SECOND: f64 = 1.5e9;
/// Products of long numbers suffer more than sweeps do.
const PRODUCTS_FACTOR: f64 = 1.6;
/// What each thread past the first adds.
const THREAD_GAIN: f64 = 0.85;
const BITS_PER_WORD: f64 = 39.8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    /// Spread over the threads already.
    cycles: f64,
    pub(super) bytes: f64,
}

impl Cost {
    /// Work that threads can share, once there is enough of it.
    fn shared(cycles: f64, bytes: f64) -> Self {
        let threads = 1.0 + THREAD_GAIN * (rayon::current_num_threads() - 1) as f64;
        Self::serial((cycles / threads).max(cycles.min(1e5)), bytes)
    }

    fn serial(cycles: f64, bytes: f64) -> Self {
        let endless = |value: f64| if value.is_nan() { f64::INFINITY } else { value };
        Self { cycles: endless(cycles), bytes: endless(bytes) }
    }

    pub(super) fn seconds(self) -> f64 {
        self.cycles / CYCLES_PER_SECOND
    }
}

/// One phase after another.
impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { cycles: self.cycles + other.cycles, bytes: self.bytes.max(other.bytes) }
    }
}

/// A polynomial's degree, and the words in its coefficients.
#[derive(Clone, Copy, Debug)]
pub(super) struct Order {
    pub(super) degree: f64,
    pub(super) words: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Model<'a> {
    pub(super) system: &'a System,
    pub(super) moves: &'a Moves,
    pub(super) arithmetic: &'a Arithmetic,
    pub(super) growth: Growth,
    /// Whether sweeps can use SIMD lanes.
    pub(super) in_lanes: bool,
    /// The degree that a glance at the system suggests, if that is well under its rows.
    pub(super) short_degree: Option<usize>,
}

impl Model<'_> {
    fn last(&self) -> f64 {
        real(&self.moves.last())
    }

    fn is_exact(&self) -> bool {
        matches!(self.arithmetic, Arithmetic::Exact(_))
    }

    /// The bits in a count of so many moves.
    pub(super) fn bits(&self, moves: f64) -> f64 {
        match self.arithmetic {
            Arithmetic::Exact(_) => self.growth.bits(moves),
            Arithmetic::Word(modulus) => (modulus.get() as f64).log2().max(1.0),
            Arithmetic::Wide(modulus) => modulus.bits() as f64,
        }
    }

    pub(super) fn words(&self, moves: f64) -> f64 {
        match self.arithmetic {
            Arithmetic::Word(_) => 1.0,
            _ => (self.bits(moves) / BITS_PER_WORD + 0.5).max(1.0),
        }
    }

    fn element_bytes(&self, words: f64) -> f64 {
        match self.arithmetic {
            Arithmetic::Word(_) => 8.0,
            _ => 48.0 + if words > 4.0 { 8.0 * words + 450.0 } else { 0.0 },
        }
    }

    /// `sums` sums with `terms` products in all, of `operands` numbers with so many words.
    fn products(&self, sums: f64, terms: f64, operands: f64, (short, long): (f64, f64)) -> f64 {
        PRODUCTS_FACTOR
            * match self.arithmetic {
                Arithmetic::Word(_) => 25.0 * sums + 3.0 * terms,
                Arithmetic::Wide(_) => {
                    sums * (250.0 + 2.0 * long * long) + terms * (90.0 + 0.6 * short * long)
                }
                Arithmetic::Exact(_) if long <= 4.0 => {
                    130.0 * sums + terms * (30.0 + 4.0 * short * long)
                }
                Arithmetic::Exact(_) => {
                    let transform = transform_cycles(short + long, operands + sums, terms);
                    let schoolbook = terms * schoolbook_cycles(short.min(long), short.max(long));
                    sums * (500.0 + 3.0 * (short + long)) + 40.0 * terms + schoolbook.min(transform)
                }
            }
    }

    /// How many numbers the answer has.
    fn entries(&self) -> f64 {
        match (self.moves, self.system.pairing) {
            (Moves::Series { count, .. }, _) => *count as f64,
            (_, Pairing::Total) => 1.0,
            _ => self.system.meetings() as f64,
        }
    }

    /// `work`, and then handing over the answer, which may be `held` whole.
    pub(super) fn with_output(&self, work: Cost, held: bool) -> Cost {
        let words = self.words(self.last());
        let mean = if let Moves::Series { first, .. } = self.moves {
            (self.words(real(first)) + words) / 2.0
        } else {
            words
        };
        let Cost { cycles, bytes } =
            work + Cost::shared(self.entries() * (80.0 + 12.0 * mean), 20.0 * words);
        let answer = if held { self.entries() * (64.0 + 5.0 * mean) } else { 0.0 };
        Cost::serial(cycles, bytes + answer + 30.0 * self.system.matrix.len() as f64)
    }

    /// Every seed swept for `steps` moves, on numbers of `mean` words that end with `words`.
    fn sweep(&self, steps: f64, mean: f64, words: f64) -> Cost {
        let system = self.system;
        let period = system.period() as f64;
        let (arcs, rows) =
            (system.matrix.len() as f64 / period, system.dimension() as f64 / period);
        let seeds = system.seeds.height();
        let batch = batch_size(system.dimension(), words as usize, seeds) as f64;
        let batches = seeds as f64 / batch;
        let held = batch * batches.min(rayon::current_num_threads() as f64);
        let (step, bytes) = if self.in_lanes {
            let width = batch * mean;
            let footprint = 16.0 * rows * width;
            let per_value = if footprint < 5e5 {
                0.17
            } else if footprint < 16e6 {
                0.3
            } else {
                0.9
            };
            let per_arc = if footprint < 16e6 { 2.5 } else { 12.0 };
            let step = 150.0
                + arcs * (per_arc + width * per_value)
                + rows * (14.0 + 2.0 * width * per_value);
            (step, 24.0 * rows * held * words)
        } else {
            let weight = if self.is_exact() {
                (system.matrix.bits() as f64 / BITS_PER_WORD).ceil()
            } else {
                mean
            };
            let step = 100.0 + batch * self.products(rows, arcs, 2.0 * arcs, (weight, mean));
            (
                step,
                (2.0 * rows * held)
                    .mul_add(self.element_bytes(words), arcs * period * self.element_bytes(weight)),
            )
        };
        let cycles = steps * batches * step + 6.0 * system.matrix.len() as f64;
        let cost = if seeds > 1 || step > 1e5 { Cost::shared } else { Cost::serial };
        cost(cycles, bytes + 50.0 * system.matrix.len() as f64)
    }

    /// Reading every probe `times` times.
    fn reading(&self, times: f64, words: f64) -> Cost {
        let system = self.system;
        let (meetings, spread) =
            (system.meetings() as f64, system.probes.len() as f64 / system.probes.height() as f64);
        let each = if self.is_exact() {
            60.0 + words * (25.0 + 3.0 * spread)
        } else {
            30.0 + 5.0 * spread
        };
        let rows = (system.seeds.height() as f64).min(rayon::current_num_threads() as f64);
        let cost = if rows > 1.0 { Cost::shared } else { Cost::serial };
        cost(
            times * meetings * each,
            rows * system.probes_of(0).len() as f64 * (50.0 + 12.0 * words),
        )
    }

    pub(super) fn dp(&self) -> Cost {
        let (system, last, first) = (self.system, self.last(), real(self.moves.first()));
        let (mean, words) = (self.words(last / 2.0), self.words(last));
        if let Moves::Series { count, .. } = self.moves {
            return self.sweep(last, mean, words) + self.reading(*count as f64, mean);
        }
        let adding = Cost::serial(60.0 * (last - first) * system.seeds.len() as f64, 0.0);
        if system.meetings() > 1 || first < 12.0 {
            return self.sweep(last, mean, words) + self.reading(1.0, words) + adding;
        }
        let ahead = last - first.min(last / 2.0);
        let half = self.sweep(ahead, self.words(ahead / 2.0), self.words(ahead));
        let is_spread = half.cycles > 1e5 * ahead || rayon::current_num_threads() == 1;
        let (rows, words) = ((system.dimension() / system.period()) as f64, self.words(ahead));
        let meeting =
            self.products(1.0, rows, 2.0 * rows, (words, words)) + rows * (100.0 + 30.0 * words);
        let bytes = 2.0 * half.bytes + 2.0 * rows * self.element_bytes(words) + 80.0 * words;
        Cost::serial(half.cycles * if is_spread { last / ahead } else { 1.0 }, bytes)
            + Cost::shared(meeting, 0.0)
            + adding
    }

    /// The sum of `cost(k)` over the exponents k that powering to `n` squares.
    fn over_squarings(&self, n: &num_bigint::BigUint, cost: impl Fn(f64) -> f64) -> f64 {
        const EXAMINED: u64 = 24;
        let (bits, n) = (n.bits().saturating_sub(1), real(n));
        let examined: f64 =
            (1..=bits.min(EXAMINED)).map(|halvings| cost(n / (1u64 << halvings) as f64)).sum();
        examined + bits.saturating_sub(EXAMINED) as f64 * cost(n / (1u64 << EXAMINED) as f64)
    }

    pub(super) fn squaring(&self) -> Cost {
        let (system, last) = (self.system, self.moves.last());
        let (size, arcs) = (system.dimension() as f64, system.matrix.len() as f64);
        let (seeds, probes) = (system.seeds.height() as f64, system.probes.height() as f64);
        let product = |columns: f64, terms: f64, factors: (f64, f64)| match self.arithmetic {
            Arithmetic::Word(modulus) => {
                size * (8.0 * size
                    + columns * (20.0 + size * if modulus.is_narrow() { 0.3 } else { 1.6 }))
            }
            _ => 60.0 * size * size + self.products(size * columns, terms, size * size, factors),
        };
        let shifts = last.count_ones() as f64 / last.bits().max(1) as f64;
        let is_short_cut =
            matches!(self.moves, Moves::Sum { .. }) && squaring::skips_last_squaring(system);
        let top = if is_short_cut { &last >> 1 } else { last.clone() };
        let mut cycles = self.over_squarings(&top, |k| {
            let (filled, words) = ((arcs / size).max(1.0).powf(k).min(size), self.words(k));
            let square = product(size, size * filled * filled, (words, words));
            square
                + shifts
                    * product(
                        size,
                        arcs * (filled * filled).min(size),
                        (self.words(1.0), self.words(2.0 * k)),
                    )
        });
        let (half, words) = (self.words(self.last() / 2.0), self.words(self.last()));
        let vectors = |count: f64, factors| product(count, size * size * count, factors);
        cycles += match self.moves {
            Moves::Series { step, count, .. } => {
                *count as f64 * vectors(seeds, (self.words(real(step)), words))
            }
            _ if self.moves.is_range() => 2.0 * cycles + 3.0 * vectors(seeds, (half, half)),
            _ if is_short_cut => product(
                seeds + probes,
                size * (system.seeds.len() + system.probes.len()) as f64,
                (1.0, half),
            ),
            _ => 0.0,
        };
        let held = self.words(real(&top));
        let transforms = if self.is_exact() && held >= 2.0 * SHARED_TRANSFORMS_FROM_WORDS as f64 {
            20.0 * held + 24.0 * size
        } else {
            0.0
        };
        let bytes =
            size * size * (3.0 * self.element_bytes(0.7 * held) + transforms) + 40.0 * words;
        Cost::shared(cycles, bytes) + Cost::serial(40.0 * size * size + 5e3, 0.0)
    }

    /// The order to expect before a search has found it.
    pub(super) fn likely_order(&self, stride: usize) -> Order {
        let degree = self.short_degree.unwrap_or(self.system.order_bound(stride)).max(1) as f64;
        let bits = degree * (0.5 * self.growth.rate * stride as f64).max(0.3);
        Order {
            degree,
            words: if self.is_exact() { (bits / BITS_PER_WORD).max(1.0) } else { self.words(0.0) },
        }
    }

    /// Finding the polynomial. This model's arithmetic is the one that `search` sweeps in.
    pub(super) fn search(&self, search: Search, stride: usize) -> Cost {
        let (system, Order { degree, words }) = (self.system, self.likely_order(stride));
        let (size, steps) = (system.dimension() as f64, 2.0 * degree * stride as f64);
        let massey = 5.0 * degree * degree + 400.0 * degree;
        let projection = self.projection(steps).cycles + massey;
        let primes = 1.5 + words * BITS_PER_WORD / 61.0;
        let (mean, longest) = (self.words(steps / 2.0), self.words(steps));
        let terms = |share: f64| {
            self.sweep(share * steps, mean, longest) + self.reading(2.0 * share * degree, mean)
        };
        let fixed = Cost::serial(4e4, 0.0);
        fixed
            + match (search, system.pairing) {
                (Search::Characteristic(modulus), pairing) => {
                    let each = if crate::ring::word::is_prime(modulus.get()) { 0.7 } else { 3.0 }
                        * if modulus.is_narrow() { 1.0 } else { 3.0 };
                    let cubic =
                        Cost::serial(size * size * (60.0 + each * size), 40.0 * size * size);
                    if pairing == Pairing::Total { cubic + terms(0.5) } else { cubic }
                }
                (Search::Prime(_), Pairing::Total) => {
                    terms(1.0) + Cost::serial(massey, 200.0 * degree)
                }
                (Search::Prime(_), _) => Cost::serial(projection, 200.0 * degree),
                (Search::Integers(..), Pairing::Total) => {
                    let lifting =
                        primes * (massey + 8.0 * degree * mean) + degree * degree * longest;
                    terms(1.0) + Cost::shared(lifting, degree * (100.0 + 16.0 * longest))
                }
                (Search::Integers(..), _) => {
                    Cost::shared((primes + 0.5) * projection, 8.0 * degree * words)
                }
            }
    }

    /// x to the power `n` modulo the polynomial, where one step stands for `stride` moves.
    fn remainder(&self, n: &num_bigint::BigUint, order: Order, stride: f64) -> Cost {
        let Order { degree, words: short } = order;
        if let Arithmetic::Word(modulus) = self.arithmetic {
            let (by_hand, pieces) = if modulus.is_narrow() { (0.8, 1.0) } else { (3.0, 2.5) };
            let each = (by_hand * degree * degree + 150.0 * degree)
                .min(pieces * transform_cycles(2.0 * degree, 3.0, 2.0) + 100.0 * degree);
            return Cost::serial(
                (n.bits() as f64 - degree.log2()).max(1.0) * (each + 500.0),
                400.0 * degree,
            );
        }
        let cycles = self.over_squarings(n, |k| {
            let words = self.words((k - degree / 2.0).max(0.0) * stride);
            let square = self.products(2.0 * degree, degree * degree / 2.0, degree, (words, words));
            let reduction = self.products(
                2.0 * degree,
                degree * degree,
                2.0 * degree * degree,
                (0.7 * short, 2.0 * words),
            );
            if 2.0 * k < degree { 100.0 * degree } else { square + reduction }
        });
        let words = self.words(real(n) * stride);
        let slots = if degree <= tuning::FOLD_UP_TO_DEGREE as f64 { 32.0 } else { 68.0 };
        Cost::shared(cycles, degree * (slots * words + 1000.0 + 14.0 * degree))
    }

    pub(super) fn keypad(&self) -> Cost {
        let words = self.words(self.last());
        Cost::shared(2.3 * self.products(1.0, 2.0, 2.0, (words / 2.0, words / 2.0)), 34.0 * words)
    }

    /// One number, or a series, from a known law.
    pub(super) fn sequence(&self, order: Order, stride: usize) -> Cost {
        let (index, degree, words) =
            (self.moves.last() / stride, order.degree, self.words(self.last()));
        let is_word = matches!(self.arithmetic, Arithmetic::Word(_));
        if real(&index) < if is_word { 1.0 } else { tuning::STEP_UP_TO_ORDERS as f64 } * degree {
            let steps = (real(&index) - degree).max(1.0);
            let stepping =
                self.products(steps, steps * degree, 2.0 * steps * degree, (order.words, words));
            return Cost::serial(stepping, real(&index) * self.element_bytes(words));
        }
        let mut term = self.remainder(&(&index >> 1), order, stride as f64);
        if !is_word {
            let (terms, half) = (self.words(degree * stride as f64), self.words(self.last() / 2.0));
            let rows = self.products(degree, degree * degree / 2.0, degree * degree, (terms, half));
            term = term
                + Cost::shared(
                    rows + self.products(1.0, degree, 2.0 * degree, (half, half)),
                    words * (8.0 * degree + 30.0),
                );
        }
        let repeated = |times: f64| Cost::serial(times * term.cycles, term.bytes);
        match self.moves {
            Moves::Series { step, count, .. } if leaps(real(step) / stride as f64, degree) => {
                repeated(*count as f64)
            }
            Moves::Series { first, .. } => {
                let (steps, mean) = (
                    (self.last() - real(first)) / stride as f64,
                    (self.words(real(first)) + words) / 2.0,
                );
                let window = self.products(
                    degree,
                    degree * degree,
                    2.0 * degree * degree,
                    (self.words(degree * stride as f64), self.words(real(first))),
                );
                let stepping = self.products(
                    steps,
                    steps * degree,
                    2.0 * steps * degree,
                    (0.7 * order.words, mean),
                );
                self.remainder(&(first / stride), order, stride as f64)
                    + Cost::serial(window + stepping, 2.0 * degree * self.element_bytes(words))
            }
            Moves::Sum { first, .. } if first.bits() > 0 && self.moves.is_range() => repeated(2.0),
            Moves::Sum { .. } => term,
        }
    }

    /// A table from a known polynomial.
    pub(super) fn table(&self, order: Order) -> Cost {
        let (system, Order { degree, words: short }) = (self.system, order);
        let (long, entries) = (self.words(self.last()), self.entries());
        let yields = system.probes_of(0).len();
        let adding = Cost::shared(120.0 * degree * system.seeds.len() as f64, 0.0);
        let before = self.remainder(&self.moves.last(), order, 1.0)
            + self.sweep(degree, 0.7 * short + 0.3, short)
            + adding;
        if !(self.is_exact() && tuning::combinations_pay(system.matrix.len(), yields, short, long))
        {
            return before + self.sweep(degree, long, long) + self.reading(1.0, long) + adding;
        }
        let combining =
            self.products(entries, entries * degree, 2.0 * entries * degree, (0.7 * short, long));
        let keys = rayon::current_num_threads() as f64
            * yields as f64
            * degree
            * self.element_bytes(short);
        let spelt = 12.0 * (entries * long).min(CACHED_VALUES as f64 + 3.0 * long);
        before
            + self.reading(degree, short)
            + Cost::shared(combining, keys + spelt + 8.0 * degree * long)
    }

    /// A whole table modulo a word, by Krylov bases or, without inverses, Paterson and Stockmeyer.
    pub(super) fn dense_table(&self, is_prime: bool) -> Cost {
        let size = self.system.dimension() as f64;
        let each = if matches!(self.arithmetic, Arithmetic::Word(modulus) if modulus.is_narrow()) {
            0.35
        } else {
            1.6
        };
        let (products, held) =
            if is_prime { (4.0, 6.0) } else { (10.0 + 2.0 * size.sqrt(), 6.0 + size.sqrt()) };
        let remainder = self.remainder(&self.moves.last(), Order { degree: size, words: 1.0 }, 1.0);
        remainder
            + Cost::shared(size * size * (150.0 + products * each * size), 8.0 * held * size * size)
    }

    /// So many terms of a random projection.
    pub(super) fn projection(&self, terms: f64) -> Cost {
        let (arcs, size) = (self.system.matrix.len() as f64, self.system.dimension() as f64);
        Cost::serial(terms * (3.0 * arcs + 40.0 * size), 0.0)
    }

    /// What reducing the system would take, at so many cycles an arc.
    pub(super) fn reduction(&self, cycles: f64) -> Cost {
        Cost::serial(cycles * (self.system.matrix.len() + 2 * self.system.dimension()) as f64, 0.0)
    }
}

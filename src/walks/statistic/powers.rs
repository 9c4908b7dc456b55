//! Powers of a small matrix of polynomials, by squaring: exactly, or between two bounds.

use super::marked::{Marked, Monomials};
use crate::digits::significant_digits;
use crate::machine::cost::{Cost, WORD_BYTES};
use crate::matrix::model::real;
use crate::matrix::system::Pairing;
use crate::progress::Progress;
use crate::ring::ball::Ball;
use crate::ring::magnitude::Magnitude;
use crate::ring::{Arithmetic, Convolutions, Count, Integers, Long, Notation, Radix, Ring, Term};
use crate::{Approximation, Context, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

/// What a word of a product takes while it is transformed, in words.
const WORDS_PER_TRANSFORMED_WORD: f64 = 6.0;

/// Row after row. Each entry has its lowest coefficient first, and no zero on top.
pub(super) struct PolynomialMatrix<E> {
    pub(super) width: usize,
    pub(super) entries: Vec<Vec<E>>,
}

impl<E: Clone + Default> PolynomialMatrix<E> {
    fn of<R: Ring<Element = E>>(ring: &R, matrix: &Monomials, top: usize) -> Self {
        let mut entries = vec![Vec::new(); matrix.height * matrix.width];
        for term in matrix.terms.iter().filter(|term| term.mark as usize <= top) {
            let (entry, mark) =
                (&mut entries[term.row * matrix.width + term.column], term.mark as usize);
            entry.resize(entry.len().max(mark + 1), E::default());
            entry[mark] = ring.add(&entry[mark], &ring.element(&term.weight));
        }
        Self::trimmed::<R>(matrix.width, entries)
    }

    pub(super) fn trimmed<R: Ring<Element = E>>(width: usize, mut entries: Vec<Vec<E>>) -> Self {
        for entry in &mut entries {
            entry.truncate(
                entry.iter().rposition(|value| !R::is_zero(value)).map_or(0, |last| last + 1),
            );
        }
        Self { width, entries }
    }

    /// The product up to y^`top`: all of it, its diagonal, or its trace.
    pub(super) fn times<R: Ring<Element = E>>(
        &self,
        other: &Self,
        pairing: Pairing,
        top: usize,
        ring: &R,
    ) -> Self {
        let (height, inner, width) = (self.entries.len() / self.width, self.width, other.width);
        // Each factor that is used is transformed once.
        let (mut operands, mut places) =
            (Vec::new(), vec![None; self.entries.len() + other.entries.len()]);
        let first_of_other = if std::ptr::eq(self, other) { 0 } else { self.entries.len() };
        let mut longest = 0;
        let mut sum = |row: usize, column: usize| {
            let mut terms = Vec::new();
            for (left, right) in (0..inner).map(|at| (row * inner + at, at * width + column)) {
                let (a, b) = (&self.entries[left][..], &other.entries[right][..]);
                if !a.is_empty() && !b.is_empty() {
                    let [left, right] =
                        [(left, a), (first_of_other + right, b)].map(|(key, factor)| {
                            *places[key].get_or_insert_with(|| {
                                operands.push(factor);
                                operands.len() - 1
                            })
                        });
                    longest = longest.max(a.len() + b.len() - 1);
                    terms.push(Term::new(1, left, right));
                }
            }
            terms
        };
        let (all, width): (Vec<Vec<Term>>, usize) = match pairing {
            Pairing::Every => {
                ((0..height * width).map(|at| sum(at / width, at % width)).collect(), width)
            }
            Pairing::Matched => ((0..height).map(|at| sum(at, at)).collect(), 1),
            Pairing::Total => (vec![(0..height).flat_map(|at| sum(at, at)).collect()], 1),
        };
        let sums = Vec::from_iter(all.iter().filter(|sum| !sum.is_empty()).cloned());
        let job = Convolutions {
            operands: &operands,
            raised: None,
            sums: &sums,
            wanted: 0..longest.min(top + 1),
        };
        let mut products =
            if sums.is_empty() { Vec::new() } else { ring.convolutions(&job) }.into_iter();
        let entry = |sum: &Vec<Term>| {
            if sum.is_empty() {
                Vec::new()
            } else {
                products.next().expect("each sum has a product")
            }
        };
        Self::trimmed::<R>(width, all.iter().map(entry).collect())
    }

    pub(super) fn counts<R: Ring<Element = E>>(self, ring: &R) -> Vec<Vec<Count>> {
        self.entries
            .into_iter()
            .map(|entry| entry.into_iter().map(|value| ring.count(&value)).collect())
            .collect()
    }
}

/// The polynomials of one length, up to y^`top`.
pub(super) struct Powers<'a> {
    pub(super) marked: &'a Marked,
    pub(super) moves: &'a BigUint,
    pub(super) top: usize,
    /// The degree that the polynomials would have if they were not cut off.
    pub(super) degree: f64,
}

impl Powers<'_> {
    /// How many of the last squarings give way to products with the vectors.
    fn spared_squarings(&self) -> u64 {
        let Marked { starts, ends, .. } = self.marked;
        if starts.height + ends.height < self.marked.size() { 2 } else { 1 }
    }

    /// starts·arcsⁿ·ends, in any kind of matrix. The two sides meet in the middle.
    fn power<M>(
        &self,
        of: &dyn Fn(&Monomials) -> M,
        times: &dyn Fn(&M, &M, Pairing) -> M,
        context: &Context,
    ) -> Result<M> {
        let (spared, arcs) = (self.spared_squarings(), of(&self.marked.arcs));
        let (mut left, mut right) = (of(&self.marked.starts), of(&self.marked.ends.transposed()));
        let (progress, bits) = (Progress::of(context, "squaring"), self.moves.bits());
        for _ in 0..crate::question::steps(&(self.moves % (1u8 << spared))) {
            left = times(&left, &arcs, Pairing::Every);
        }
        if bits > spared {
            let mut power = of(&self.marked.arcs);
            for bit in (spared..bits - 1).rev() {
                power = progress.at_squaring(bit, bits, true).during(|| {
                    let square = times(&power, &power, Pairing::Every);
                    if self.moves.bit(bit) { times(&square, &arcs, Pairing::Every) } else { square }
                })?;
            }
            for _ in 0..1 << (spared - 1) {
                (left, right) = progress.at(0.5).during(|| {
                    (times(&left, &power, Pairing::Every), times(&power, &right, Pairing::Every))
                })?;
            }
        }
        Ok(progress.at(0.8).during(|| times(&left, &right, self.marked.pairing))?)
    }

    /// The numerators, or their residues.
    pub(super) fn in_ring<R: Ring>(&self, ring: &R, context: &Context) -> Result<Vec<Vec<Count>>> {
        let of = |matrix: &Monomials| PolynomialMatrix::of(ring, matrix, self.top);
        Ok(self
            .power(&of, &|a, b, pairing| a.times(b, pairing, self.top, ring), context)?
            .counts(ring))
    }

    /// What that takes, if no number is kept to more than `precision` bits.
    pub(super) fn cost(&self, arithmetic: &Arithmetic, precision: f64) -> Cost {
        let Marked { starts, ends, .. } = self.marked;
        let (size, moves, spared) =
            (self.marked.size() as f64, real(self.moves), self.spared_squarings());
        let (bits, mut cost) = (self.marked.bits(moves), Cost::default());
        let mut add = |share: f64, operands: f64, sums: f64, products: f64| {
            let (length, words) = (
                (self.degree * share).min(self.top as f64) + 1.0,
                arithmetic.words((bits * share).min(precision)),
            );
            cost.seconds +=
                arithmetic.convolutions_seconds(length, words, (operands, sums), products);
            cost.bytes = cost.bytes.max(
                (operands + sums)
                    * length
                    * (arithmetic.bytes(words)
                        + 2.0 * words * WORDS_PER_TRANSFORMED_WORD * WORD_BYTES),
            );
        };
        for halvings in spared + 1..=self.moves.bits().max(spared + 1) {
            add(0.5f64.powf(halvings as f64), size * size, size * size, size.powi(3));
        }
        let vectors = (starts.height + ends.height) as f64;
        if spared > 1 {
            add(0.25, (2.0 * size + vectors) * size, vectors * size, vectors * size * size);
        }
        let lines = self.marked.lines() as f64;
        add(0.5, vectors * size, lines, lines.max(starts.height as f64) * size);
        cost
    }

    /// The coefficients to so many digits, if bounds of this precision settle them all. No weight may be negative.
    ///
    /// Sums and products of numbers that are not negative keep their order. So rounding every
    /// coefficient down gives a lower bound, and rounding it up an upper one, which is zero only if it is.
    pub(super) fn enclosed(
        &self,
        digits: usize,
        precision: u64,
        context: &Context,
    ) -> Result<Option<Vec<Vec<Approximation>>>> {
        let ring = &Integers::new(Radix::widest(Notation::Binary));
        let of = |matrix: &Monomials| Bounds {
            sides: [(); 2].map(|()| PolynomialMatrix::of(ring, matrix, self.top)),
            exponent: BigInt::zero(),
        };
        let times = |a: &Bounds, b: &Bounds, pairing| {
            let sides =
                [0, 1].map(|side| a.sides[side].times(&b.sides[side], pairing, self.top, ring));
            Bounds { sides, exponent: &a.exponent + &b.exponent }.rounded(precision, ring)
        };
        let Bounds { sides: [lower, upper], exponent } = self.power(&of, &times, context)?;
        let (progress, scale) = (Progress::of(context, "rounding"), &self.marked.scale);
        let accuracy = 4 * digits as u64 + u64::from(u64::BITS);
        let reciprocal =
            Ball::power(&scale.base, &-BigInt::from(self.moves.clone()), accuracy, progress)?;
        let reciprocal =
            reciprocal.times(&Ball::quotient(&BigInt::one(), &scale.factor, accuracy), accuracy);
        let mut lines = Vec::new();
        for (lower, upper) in lower.entries.iter().zip(&upper.entries) {
            let mut line = Vec::new();
            for (at, high) in upper.iter().enumerate() {
                let (high, low) = (
                    ring.integer(high),
                    lower.get(at).map(|low| ring.integer(low)).unwrap_or_default(),
                );
                let radius = Magnitude::of_integer((high - &low).magnitude());
                let ball = Ball::new(low, radius, exponent.clone());
                let ball = if ball.is_zero() { ball } else { ball.times(&reciprocal, accuracy) };
                let Some(number) = significant_digits(&ball, digits, accuracy, progress)? else {
                    return Ok(None);
                };
                line.push(number);
            }
            lines.push(line);
        }
        Ok(Some(lines))
    }
}

/// A lower and an upper bound, times 2^`exponent`.
struct Bounds {
    sides: [PolynomialMatrix<Long>; 2],
    exponent: BigInt,
}

impl Bounds {
    /// Wider bounds, in which no number has many more than so many bits.
    fn rounded(self, precision: u64, ring: &Integers) -> Self {
        let longest =
            self.sides[1].entries.iter().flatten().max_by_key(|value| Integers::size(value));
        let shift = longest.map_or(0, |value| ring.integer(value).bits()).saturating_sub(precision);
        if shift == 0 {
            return self;
        }
        let shifted = |side: usize, round: &(dyn Fn(BigInt) -> BigInt + Sync)| {
            let PolynomialMatrix { width, entries } = &self.sides[side];
            let entry = |at: usize| {
                entries[at].iter().map(|value| ring.element(&round(ring.integer(value)))).collect()
            };
            PolynomialMatrix::trimmed::<Integers>(
                *width,
                crate::machine::threads::map(true, entries.len(), entry),
            )
        };
        Self {
            sides: [shifted(0, &|value| value >> shift), shifted(1, &|value| -(-value >> shift))],
            exponent: &self.exponent + shift,
        }
    }
}

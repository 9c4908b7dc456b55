//! The integers modulo a number wider than a word, odd or even.
//!
//! A sum of products is added up column by column and divided once. Each word of the quotient comes
//! from the top 128 bits of what is left, times a reciprocal of 128 bits. Every truncation is
//! downward, and together they lose under 2^-60, so the word is right or, very rarely, one short.
//! Long residues are multiplied in [`super::wide_lanes`] instead. Its sums come back so short that
//! their quotient is a single word. The longest go through [`super::vast`].

use super::vast::VastModulus;
use super::wide_convolution::{self, Codecs};
use super::wide_cost::{is_lone_sum_in_lanes, is_vast};
use super::wide_lanes::LaneModulus;
use super::wide_lanes::side_by_side::SUMS;
use super::word::WideSum;
use super::words::{self, WordBuffer, WordVec};
use super::{Convolutions, Count, Residues, Ring, Term, bigint, sums_by_dots};
use crate::machine::threads;
use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, ToPrimitive};
use smallvec::{SmallVec, smallvec};
use std::sync::OnceLock;

/// Up to this many words, each width has loops of its own.
const MAX_UNROLLED_WORDS: usize = 4;

/// The columns of a sum of products. Those of short residues need no allocation.
type WordColumns = SmallVec<[WideSum; 20]>;

/// The ring modulo some M of 2^64 or more.
pub(crate) struct WideResidues {
    modulus: BigInt,
    divisor: Vec<u64>,
    /// The bits of the largest residue.
    bits: u64,
    /// The shift that sets the divisor's top bit.
    shift: u32,
    /// 2^127 over the divisor as a fraction from 1/2 to 1, rounded down.
    reciprocal: u128,
    lanes: OnceLock<LaneModulus>,
    vast: OnceLock<VastModulus>,
    pub(super) codecs: Codecs,
}

impl WideResidues {
    pub(crate) const STRIP_WIDTH: usize = SUMS;

    pub(crate) fn new(modulus: &BigInt) -> Self {
        let divisor: Vec<u64> = modulus.iter_u64_digits().collect();
        assert!(divisor.len() > 1, "a wide modulus is 2^64 or more");
        let numerator: BigUint = (BigUint::one() << (modulus.bits() + 127)) - 1u8;
        Self {
            modulus: modulus.clone(),
            bits: (modulus - 1u8).bits(),
            shift: divisor[divisor.len() - 1].leading_zeros(),
            reciprocal: (numerator / modulus.magnitude()).to_u128().expect("it is under 2^128"),
            divisor,
            lanes: OnceLock::new(),
            vast: OnceLock::new(),
            codecs: Codecs::default(),
        }
    }

    /// The bits of the largest residue.
    pub(crate) fn bits(&self) -> u64 {
        self.bits
    }

    /// The words of the largest residue.
    pub(crate) fn width(&self) -> usize {
        self.bits.div_ceil(64) as usize
    }

    /// The words of the modulus.
    pub(super) fn divisor(&self) -> &[u64] {
        &self.divisor
    }

    /// The residue of a number of any length.
    pub(crate) fn reduce(&self, words: &[u64]) -> WordVec {
        let mut words = WordBuffer::from_slice(words);
        words.resize(words.len().max(self.divisor.len()) + 1, 0);
        self.remainder(&mut words, &self.divisor)
    }

    /// The residue of more words than the divisor has, whose quotient fits the extra words.
    ///
    /// The caller passes the divisor, so that its length can be a constant.
    #[inline(always)]
    pub(super) fn remainder(&self, words: &mut [u64], divisor: &[u64]) -> WordVec {
        let width = divisor.len();
        let modulus_bits = 64 * width as u64 - u64::from(self.shift);
        // Only a power of two is longer than its largest residue.
        if self.bits < modulus_bits {
            words[width - 1] &= divisor[width - 1] - 1;
            return words::trimmed(&words[..width]);
        }
        for start in (0..words.len() - width).rev() {
            let (window, top) = words[start..][..=width].split_at_mut(width);
            let quotient = self.quotient([top[0], window[width - 1], window[width - 2]]);
            if quotient != 0 {
                top[0] -= words::subtract_multiple(window, quotient, divisor);
            }
            if top[0] != 0 || !words::is_less(window, divisor) {
                words::subtract(window, divisor);
            }
        }
        words::trimmed(&words[..width])
    }

    /// One word of the quotient, or one less, from the top three words of what is left.
    #[inline(always)]
    fn quotient(&self, [top, middle, low]: [u64; 3]) -> u64 {
        let join = |high: u64, low: u64| u128::from(high) << 64 | u128::from(low);
        let shifted = |high: u64, low: u64| (join(high, low) << (self.shift & 63)) >> 64;
        let (high, low) = (shifted(top, middle), shifted(middle, low));
        let (upper, lower) = (self.reciprocal >> 64, u128::from(self.reciprocal as u64));
        ((high * upper + ((high * lower) >> 64) + ((low * upper) >> 64)) >> 63) as u64
    }

    /// [`Ring::dot`] for residues of `WIDTH` words, with loops that the compiler unrolls.
    #[inline(always)]
    fn short_dot<'a, const WIDTH: usize>(
        &self,
        pairs: impl Iterator<Item = (&'a WordVec, &'a WordVec)>,
    ) -> WordVec {
        let mut columns = [WideSum::default(); 2 * MAX_UNROLLED_WORDS - 1];
        for (a, b) in pairs {
            let (a, b) = (words::padded::<WIDTH>(a), words::padded::<WIDTH>(b));
            for (i, a) in a.into_iter().enumerate() {
                for (j, b) in b.into_iter().enumerate() {
                    columns[i + j].add_product(a, b);
                }
            }
        }
        self.short_residue::<WIDTH>(&columns)
    }

    /// The residue of such a sum. It is kept apart so that all kinds of `pairs` share one copy.
    #[inline(never)]
    fn short_residue<const WIDTH: usize>(
        &self,
        columns: &[WideSum; 2 * MAX_UNROLLED_WORDS - 1],
    ) -> WordVec {
        let sum = &mut [0; 2 * MAX_UNROLLED_WORDS + 1][..=2 * WIDTH];
        words::carry(&columns[..2 * WIDTH - 1], sum);
        match self.divisor.last_chunk::<WIDTH>() {
            Some(divisor) if WIDTH > 1 && WIDTH == self.divisor.len() => {
                self.remainder(sum, divisor)
            }
            // The modulus is 2^(64·WIDTH).
            _ => words::trimmed(&sum[..WIDTH]),
        }
    }

    /// Its products are long enough to hide a dynamic call, so it is compiled once for all callers.
    fn long_dot<'a>(&self, pairs: &mut dyn Iterator<Item = (&'a WordVec, &'a WordVec)>) -> WordVec {
        let (mut columns, mut used) = (WordColumns::new(), self.divisor.len());
        for (a, b) in pairs {
            used = used.max(a.len() + b.len());
            columns.resize(used, WideSum::default());
            words::add_product(&mut columns, a, b);
        }
        let mut sum: WordBuffer = smallvec![0; used + 2];
        words::carry(&columns, &mut sum);
        self.remainder(&mut sum, &self.divisor)
    }

    fn dot_in_lanes<'a>(&self, pairs: impl Iterator<Item = (&'a WordVec, &'a WordVec)>) -> WordVec {
        let mut pairs = pairs.map(|(a, b)| (&a[..], &b[..]));
        let mut sum: WordBuffer = smallvec![0; self.divisor.len() + 1];
        self.lanes().dot(
            &mut |batch| batch.iter_mut().zip(&mut pairs).map(|(room, pair)| *room = pair).count(),
            &mut sum,
        );
        self.of_folded(&mut sum)
    }

    /// Σ `factors[i]` times row i of a strip of [`Self::STRIP_WIDTH`] columns.
    pub(crate) fn combine_rows(
        &self,
        factors: &[WordVec],
        strip: &[WordVec],
        sums: &mut [WordVec],
    ) {
        if self.has_strips_in_lanes() {
            let mut sums = sums.iter_mut();
            return self.lanes().combine(factors, strip, &mut |words| {
                *sums.next().expect("a strip has that width") = self.of_folded(words);
            });
        }
        let rows = strip.as_chunks::<SUMS>().0;
        let column = |column: usize| factors.iter().zip(rows.iter().map(move |row| &row[column]));
        if is_vast(self.width()) {
            return sums.clone_from_slice(&self.dots(true, sums.len(), column));
        }
        sums.iter_mut().enumerate().for_each(|(at, sum)| *sum = self.dot(column(at)));
    }

    /// The residue of a sum that the lanes have folded.
    pub(super) fn of_folded(&self, words: &mut [u64]) -> WordVec {
        self.remainder(words, &self.divisor)
    }

    pub(super) fn lanes(&self) -> &LaneModulus {
        let shifted = |words: &[u64], bits: usize| {
            self.reduce(&(words::to_biguint(words) << bits).to_u64_digits()).to_vec()
        };
        self.lanes.get_or_init(|| LaneModulus::new(self.modulus.bits() as usize, shifted))
    }

    pub(super) fn vast(&self) -> &VastModulus {
        self.vast.get_or_init(|| VastModulus::new(&self.modulus))
    }

    /// An element with zeros on top, to make as many words as the divisor has.
    #[inline]
    fn widened(&self, element: &WordVec) -> WordBuffer {
        let mut words = WordBuffer::from_slice(element);
        words.resize(self.divisor.len(), 0);
        words
    }
}

impl Ring for WideResidues {
    type Element = WordVec;

    fn element(&self, value: &BigInt) -> WordVec {
        if value.sign() != Sign::Minus && *value < self.modulus {
            return value.iter_u64_digits().collect();
        }
        let size = self.reduce(&WordBuffer::from_iter(value.iter_u64_digits()));
        if value.sign() == Sign::Minus { self.neg(&size) } else { size }
    }

    fn integer(&self, element: &WordVec) -> BigInt {
        words::to_biguint(element).into()
    }

    fn count(&self, element: &WordVec) -> Count {
        let [low, high] = words::padded(element);
        match i128::try_from(u128::from(high) << 64 | u128::from(low)) {
            Ok(small) if element.len() <= 2 => Count::Small(small),
            _ => Count::Integer(self.integer(element)),
        }
    }

    #[inline]
    fn size(element: &WordVec) -> usize {
        element.len()
    }

    fn small(&self, value: i64) -> WordVec {
        let size = words::trimmed(&[value.unsigned_abs()]);
        if value < 0 { self.neg(&size) } else { size }
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a WordVec, &'a WordVec)> + Clone) -> WordVec {
        match self.width() {
            1 => self.short_dot::<1>(pairs),
            2 => self.short_dot::<2>(pairs),
            3 => self.short_dot::<3>(pairs),
            4 => self.short_dot::<4>(pairs),
            _ if is_lone_sum_in_lanes(self.divisor.len()) => self.dot_in_lanes(pairs),
            _ if is_vast(self.width()) => self.vast_dots(&[pairs.collect()]).remove(0),
            _ => self.long_dot(&mut { pairs }),
        }
    }

    fn dots<'a, Pairs>(
        &self,
        parallel: bool,
        count: usize,
        pairs: impl Fn(usize) -> Pairs + Sync,
    ) -> Vec<WordVec>
    where
        Pairs: Iterator<Item = (&'a WordVec, &'a WordVec)> + Clone,
    {
        if is_vast(self.width()) {
            return self.vast_dots(&Vec::from_iter((0..count).map(|at| pairs(at).collect())));
        }
        threads::map(parallel, count, |at| self.dot(pairs(at)))
    }

    fn sums_of_products(&self, operands: &[&WordVec], sums: &[Vec<Term>]) -> Vec<WordVec> {
        if is_vast(self.width()) {
            self.vast_sums_of_products(operands, sums)
        } else {
            sums_by_dots(self, operands, sums)
        }
    }

    /// The residue of a negative weight would be long, so its sign goes to the element instead.
    fn combination(&self, terms: &[(i64, &WordVec)]) -> WordVec {
        let mut columns: WordColumns = smallvec![WideSum::default(); self.width()];
        for &(weight, element) in terms {
            let negated = (weight < 0).then(|| self.neg(element));
            let element = negated.as_ref().unwrap_or(element);
            for (column, &word) in columns.iter_mut().zip(element) {
                column.add_product(weight.unsigned_abs(), word);
            }
        }
        let mut sum: WordBuffer = smallvec![0; self.divisor.len() + 2];
        words::carry(&columns, &mut sum);
        self.remainder(&mut sum, &self.divisor)
    }

    fn add(&self, a: &WordVec, b: &WordVec) -> WordVec {
        let mut sum = self.widened(a);
        if words::add(&mut sum, b) || !words::is_less(&sum, &self.divisor) {
            words::subtract(&mut sum, &self.divisor);
        }
        words::trimmed(&sum)
    }

    fn sub(&self, a: &WordVec, b: &WordVec) -> WordVec {
        let mut difference = self.widened(a);
        if words::subtract(&mut difference, b) {
            words::add(&mut difference, &self.divisor);
        }
        words::trimmed(&difference)
    }

    fn convolutions(&self, job: &Convolutions<'_, WordVec>) -> Vec<Vec<WordVec>> {
        wide_convolution::convolutions(self, job)
    }
}

impl Residues for WideResidues {
    fn inverse(&self, element: &WordVec) -> Option<WordVec> {
        bigint::inverse(&self.integer(element), &self.modulus).map(|inverse| self.element(&inverse))
    }
}

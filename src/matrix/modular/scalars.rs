//! Residues of three widths, each with the one kernel that all of this folder rests on.
//!
//! Products, Krylov steps and triangular solves are all sums of multiples of rows. Within a strip
//! of a few columns such a sum stays in registers, and is reduced once.

use crate::machine::rates::rates;
use crate::machine::simd::{self, ROUNDER};
use crate::matrix::sparse::{SparseMatrix, Values};
use crate::ring::word::{Modulus, WideSum, narrow_product, narrow_residue};
use crate::ring::{self, Count, WideResidues};
use num_bigint::BigInt;
use std::fmt::Debug;

/// The integers modulo a number over one. Zero is `Element::default()`.
pub(crate) trait Scalars: Sync {
    type Element: Clone + Debug + Default + Eq + Send + Sync;

    /// The columns of a strip.
    const WIDTH: usize;

    fn small(&self, value: i64) -> Self::Element;

    fn element(&self, value: &BigInt) -> Self::Element;

    fn count(&self, element: &Self::Element) -> Count;

    fn add(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;

    fn neg(&self, a: &Self::Element) -> Self::Element;

    fn inverse(&self, a: &Self::Element) -> Option<Self::Element>;

    /// The sum of the products of `pairs`.
    fn dot<'a>(
        &self,
        pairs: impl Iterator<Item = (&'a Self::Element, &'a Self::Element)> + Clone,
    ) -> Self::Element
    where
        Self::Element: 'a;

    /// Σ `factors[i]` times row i of `strip`, as far as the shorter goes, into a row of `sums`.
    fn combine(
        &self,
        factors: &[Self::Element],
        strip: &[Self::Element],
        sums: &mut [Self::Element],
    );

    /// What one product within [`Self::combine`] takes.
    fn product_seconds(&self) -> f64;

    /// The modulus, if it fits a word.
    fn word(&self) -> Option<Modulus>;

    /// The residue of one of a matrix's stored values.
    #[inline]
    fn entry(&self, matrix: &SparseMatrix, entry: usize) -> Self::Element {
        match matrix.values() {
            Values::Narrow(values) => self.small(values[entry]),
            Values::Wide(values) => self.element(&values[entry]),
        }
    }

    /// The residues of all its stored values.
    fn entries(&self, matrix: &SparseMatrix) -> Vec<Self::Element> {
        (0..matrix.len()).map(|entry| self.entry(matrix, entry)).collect()
    }

    /// The memory of one element.
    fn bytes(&self) -> usize {
        size_of::<Self::Element>()
    }

    fn integers(&self, elements: &[Self::Element]) -> Vec<BigInt> {
        elements.iter().map(|element| self.count(element).to_bigint()).collect()
    }
}

/// `on_scalars!(modulus, |ring| body)` runs `body` with the narrowest [`Scalars`] for a `&BigInt`.
macro_rules! on_scalars {
    ($modulus:expr, |$ring:ident| $body:expr) => {
        match u64::try_from($modulus).map($crate::ring::word::Modulus::new) {
            Ok(word) if word.is_narrow() => {
                let $ring = &$crate::matrix::modular::Narrow::new(word);
                $body
            }
            Ok(word) => {
                let $ring = &word;
                $body
            }
            Err(_) => {
                let $ring = &$crate::ring::WideResidues::new($modulus);
                $body
            }
        }
    };
}
pub(crate) use on_scalars;

const LOW_HALF: u64 = u32::MAX as u64;

/// A modulus of at most 2^32, whose residues fill half a word and multiply in SIMD lanes.
///
/// Sums of products gather in words, whose high halves are set aside before they could overflow.
/// Those stay under 2^51, and so exact in a double, for [`Narrow::MOST_ROWS`] rows.
#[derive(Clone, Copy)]
pub(crate) struct Narrow {
    modulus: Modulus,
    /// How many products can be added to half a word.
    batch: usize,
}

impl Narrow {
    const MOST_ROWS: usize = 1 << 18;

    pub(crate) fn new(modulus: Modulus) -> Self {
        assert!(modulus.is_narrow(), "residues must fit half a word");
        let batch = (u64::MAX - LOW_HALF) / (modulus.get() - 1).pow(2).max(1);
        // Overflow loses a multiple of 2^64, which is nothing to a power of two.
        let batch = if modulus.get().is_power_of_two() { u64::MAX } else { batch };
        Self { modulus, batch: batch.min(Self::MOST_ROWS as u64) as usize }
    }

    /// Two neighbours are read as one word, so `low[0]` has the even columns and `low[1]` the odd.
    #[inline(always)]
    fn combine_in_lanes(self, factors: &[u32], rows: &[[u32; Self::WIDTH]], sums: &mut [u32]) {
        const PAIRS: usize = Narrow::WIDTH / 2;
        let (mut low, mut high, mut room) = ([[0u64; PAIRS]; 2], [[0u64; PAIRS]; 2], self.batch);
        // Counting down in one loop makes the compiler put columns in its lanes, and not rows.
        for (&factor, row) in factors.iter().zip(rows) {
            let pairs: [u64; PAIRS] = bytemuck::cast(*row);
            for (sum, pair) in low[0].iter_mut().zip(pairs) {
                *sum = sum.wrapping_add(narrow_product(factor.into(), pair));
            }
            for (sum, pair) in low[1].iter_mut().zip(pairs) {
                *sum = sum.wrapping_add(narrow_product(factor.into(), pair >> 32));
            }
            room -= 1;
            if room == 0 {
                for (low, high) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
                    (*low, *high) = (*low & LOW_HALF, high.wrapping_add(*low >> 32));
                }
                room = self.batch;
            }
        }
        let modulus = self.modulus.get() as f64;
        for (low, high) in low.as_flattened_mut().iter_mut().zip(high.as_flattened()) {
            let high = float(high.wrapping_add(*low >> 32)) * (1u64 << 32) as f64;
            *low = narrow_residue(high, float(*low & LOW_HALF), modulus);
        }
        let [mut pairs, odd] = low;
        pairs.iter_mut().zip(odd).for_each(|(pair, odd)| *pair |= odd << 32);
        sums.copy_from_slice(bytemuck::cast_slice(&pairs));
    }
}

/// A word under 2^51 as a double, by steps that SIMD lanes can take.
#[inline(always)]
fn float(word: u64) -> f64 {
    f64::from_bits(ROUNDER.to_bits().wrapping_add(word)) - ROUNDER
}

impl Scalars for Narrow {
    type Element = u32;
    const WIDTH: usize = 16;

    #[inline]
    fn small(&self, value: i64) -> u32 {
        self.modulus.of_i64(value) as u32
    }

    fn element(&self, value: &BigInt) -> u32 {
        self.modulus.of_big(value) as u32
    }

    fn count(&self, element: &u32) -> Count {
        Count::Small((*element).into())
    }

    #[inline]
    fn add(&self, a: &u32, b: &u32) -> u32 {
        self.modulus.add((*a).into(), (*b).into()) as u32
    }

    #[inline]
    fn neg(&self, a: &u32) -> u32 {
        self.modulus.neg((*a).into()) as u32
    }

    fn inverse(&self, a: &u32) -> Option<u32> {
        self.modulus.inverse((*a).into()).map(|inverse| inverse as u32)
    }

    #[inline]
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a u32, &'a u32)> + Clone) -> u32 {
        let products = pairs.map(|(&a, &b)| u128::from(u64::from(a) * u64::from(b)));
        self.modulus.reduce(products.sum()) as u32
    }

    fn combine(&self, factors: &[u32], strip: &[u32], sums: &mut [u32]) {
        assert!(factors.len() <= Self::MOST_ROWS, "no dense matrix of that size fits in memory");
        simd::vectorize(
            #[inline(always)]
            || self.combine_in_lanes(factors, strip.as_chunks().0, sums),
        );
    }

    fn product_seconds(&self) -> f64 {
        let lane = rates().multiply_add.min(rates().operation);
        lane * (0.7 + 1.0 / self.batch as f64)
    }

    fn word(&self) -> Option<Modulus> {
        Some(self.modulus)
    }
}

impl Scalars for Modulus {
    type Element = u64;
    const WIDTH: usize = 2;

    #[inline]
    fn small(&self, value: i64) -> u64 {
        self.of_i64(value)
    }

    fn element(&self, value: &BigInt) -> u64 {
        self.of_big(value)
    }

    fn count(&self, element: &u64) -> Count {
        Count::Small((*element).into())
    }

    #[inline]
    fn add(&self, a: &u64, b: &u64) -> u64 {
        Modulus::add(*self, *a, *b)
    }

    #[inline]
    fn neg(&self, a: &u64) -> u64 {
        Modulus::neg(*self, *a)
    }

    fn inverse(&self, a: &u64) -> Option<u64> {
        Modulus::inverse(*self, *a)
    }

    #[inline]
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a u64, &'a u64)> + Clone) -> u64 {
        ring::Ring::dot(self, pairs)
    }

    fn combine(&self, factors: &[u64], strip: &[u64], sums: &mut [u64]) {
        let (mut left, mut right) = (WideSum::default(), WideSum::default());
        for (&factor, &[a, b]) in factors.iter().zip(strip.as_chunks().0) {
            left.add_product(factor, a);
            right.add_product(factor, b);
        }
        sums.copy_from_slice(&[left.residue(*self), right.residue(*self)]);
    }

    fn product_seconds(&self) -> f64 {
        0.6 * rates().word_product
    }

    fn word(&self) -> Option<Modulus> {
        Some(*self)
    }
}

impl Scalars for WideResidues {
    type Element = <Self as ring::Ring>::Element;
    const WIDTH: usize = 1;

    fn small(&self, value: i64) -> Self::Element {
        ring::Ring::small(self, value)
    }

    fn element(&self, value: &BigInt) -> Self::Element {
        ring::Ring::element(self, value)
    }

    fn count(&self, element: &Self::Element) -> Count {
        ring::Ring::count(self, element)
    }

    fn add(&self, a: &Self::Element, b: &Self::Element) -> Self::Element {
        ring::Ring::add(self, a, b)
    }

    fn neg(&self, a: &Self::Element) -> Self::Element {
        ring::Ring::neg(self, a)
    }

    fn inverse(&self, a: &Self::Element) -> Option<Self::Element> {
        ring::Residues::inverse(self, a)
    }

    fn dot<'a>(
        &self,
        pairs: impl Iterator<Item = (&'a Self::Element, &'a Self::Element)> + Clone,
    ) -> Self::Element {
        ring::Ring::dot(self, pairs)
    }

    fn combine(
        &self,
        factors: &[Self::Element],
        strip: &[Self::Element],
        sums: &mut [Self::Element],
    ) {
        sums[0] = ring::Ring::dot(self, factors.iter().zip(strip));
    }

    fn product_seconds(&self) -> f64 {
        let words = self.width() as f64;
        (2.0 + words * words) * rates().word_product
    }

    fn bytes(&self) -> usize {
        size_of::<Self::Element>() + size_of::<u64>() * self.width()
    }

    fn word(&self) -> Option<Modulus> {
        None
    }
}

//! Residues of three widths, each with the one kernel that all of this folder rests on.
//!
//! Products, Krylov steps and triangular solves are all sums of multiples of rows. Within a strip
//! of a few columns such a sum stays in registers, and is reduced once.

use super::lanes::{NARROW_WIDTH, Narrow, PART_BITS, WORD_WIDTH, combine_parts};
use crate::machine::rates::rates;
use crate::machine::simd::{self, Backend};
use crate::matrix::sparse::{SparseMatrix, Values};
use crate::ring::word::{Modulus, WideSum};
use crate::ring::{self, Count, WideResidues};
use num_bigint::BigInt;
use std::fmt::Debug;

/// The integers modulo a number over one. Zero is `Element::default()`.
pub(crate) trait ModularScalars: Sync {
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

    /// What one product within [`Self::dot`] takes.
    fn lone_product_seconds(&self) -> f64 {
        self.product_seconds() + rates().operation
    }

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

/// `on_scalars!(modulus, |ring| body)` runs `body` with the narrowest [`ModularScalars`] for a `&BigInt`.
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

impl ModularScalars for Narrow {
    type Element = u32;
    const WIDTH: usize = NARROW_WIDTH;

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
        /// A product in a tile shares its loads, so it takes only this much of a multiply-add.
        const IN_A_TILE: f64 = 0.7;
        let lane = rates().multiply_add.min(rates().operation);
        lane * (IN_A_TILE + 1.0 / self.batch as f64)
    }

    fn word(&self) -> Option<Modulus> {
        Some(self.modulus)
    }
}

impl ModularScalars for Modulus {
    type Element = u64;
    const WIDTH: usize = WORD_WIDTH;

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
        /// Fewer rows do not repay joining the parts of their sums.
        const IN_LANES_FROM_ROWS: usize = 12;
        let rows = strip.as_chunks().0;
        let count = factors.len().min(rows.len());
        if count < IN_LANES_FROM_ROWS || matches!(simd::backend(), Backend::Scalar) {
            for (column, residue) in sums.iter_mut().enumerate() {
                let mut sum = WideSum::default();
                factors
                    .iter()
                    .zip(rows)
                    .for_each(|(&factor, row)| sum.add_product(factor, row[column]));
                *residue = sum.residue(*self);
            }
        } else if self.get() <= 1 << (2 * PART_BITS) {
            combine_parts::<2>(*self, &factors[..count], rows, sums);
        } else {
            combine_parts::<3>(*self, &factors[..count], rows, sums);
        }
    }

    fn product_seconds(&self) -> f64 {
        const MULTIPLY_ADDS: f64 = 6.0;
        const WORD_PRODUCTS: f64 = 1.2;
        (MULTIPLY_ADDS * rates().multiply_add).min(WORD_PRODUCTS * rates().word_product)
    }

    fn word(&self) -> Option<Modulus> {
        Some(*self)
    }
}

impl ModularScalars for WideResidues {
    type Element = <Self as ring::Ring>::Element;
    const WIDTH: usize = Self::STRIP_WIDTH;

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
        self.combine_rows(factors, strip, sums);
    }

    fn product_seconds(&self) -> f64 {
        self.strip_product_seconds()
    }

    fn lone_product_seconds(&self) -> f64 {
        Self::product_seconds(self.width() as f64, self.width() as f64) + rates().operation
    }

    fn bytes(&self) -> usize {
        size_of::<Self::Element>() + size_of::<u64>() * self.width()
    }

    fn word(&self) -> Option<Modulus> {
        None
    }
}

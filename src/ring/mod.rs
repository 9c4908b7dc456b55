//! The numbers that methods compute in: exact integers, and residues of any width.
//!
//! The one operation is a sum of products, since a whole sum can share its reductions, its carries
//! and its transforms.

mod arithmetic;
pub(crate) mod ball;
pub(crate) mod bigint;
mod carry;
mod chinese_remainder;
mod convert;
mod convolution;
mod count;
mod elliptic;
pub(crate) mod factoring;
mod integer_convolution;
mod integers;

mod long;
pub(crate) mod magnitude;
pub(crate) mod natural;
pub(crate) mod primes;
mod radix;
mod residues;
mod schoolbook;
pub(crate) mod surd;
mod vast;
mod wide_convolution;
mod wide_cost;
mod wide_lanes;
mod wide_residues;
pub(crate) mod word;
mod word_convolution;
mod words;

pub(crate) use crate::ntt::{Convolutions, Term};
pub(crate) use arithmetic::{Arithmetic, LIMB_BITS, on_ring};
pub(crate) use chinese_remainder::IncrementalCrt;
pub(crate) use convert::Digits;
pub(crate) use count::Count;
pub(crate) use integers::Integers;

pub(crate) use long::Long;
pub(crate) use radix::{Notation, Radix};
pub(crate) use residues::Residues;
pub(crate) use wide_residues::WideResidues;

use crate::machine::threads;
use num_bigint::BigInt;
use std::{fmt::Debug, hash::Hash};

/// The most decimal digits that the transform holds in one product.
pub(crate) const MAX_DIGITS: f64 = 1e10;

/// The largest weight that a [`Term`] may have.
pub(crate) const MAX_WEIGHT: i32 = 256;

/// A commutative ring whose zero is `Element::default()`.
pub(crate) trait Ring: Sync {
    type Element: Clone + Debug + Default + Eq + Hash + Send + Sync + 'static;

    /// Whether elements can grow without end.
    const GROWS: bool = false;

    fn element(&self, value: &BigInt) -> Self::Element;

    fn integer(&self, element: &Self::Element) -> BigInt;

    /// An element as an answer, in the notation that the ring was made for.
    fn count(&self, element: &Self::Element) -> Count;

    /// The words that an element fills: none for zero.
    fn size(element: &Self::Element) -> usize;

    fn is_zero(element: &Self::Element) -> bool {
        Self::size(element) == 0
    }

    fn small(&self, value: i64) -> Self::Element {
        self.element(&value.into())
    }

    fn elements(&self, values: &[BigInt]) -> Vec<Self::Element> {
        values.iter().map(|value| self.element(value)).collect()
    }

    /// The sum of the products of `pairs`.
    fn dot<'a>(
        &self,
        pairs: impl Iterator<Item = (&'a Self::Element, &'a Self::Element)> + Clone,
    ) -> Self::Element;

    /// The [`Self::dot`] of `pairs(0)`, `pairs(1)` and so on, which have their long factors in common.
    fn dots<'a, Pairs>(
        &self,
        parallel: bool,
        count: usize,
        pairs: impl Fn(usize) -> Pairs + Sync,
    ) -> Vec<Self::Element>
    where
        Pairs: Iterator<Item = (&'a Self::Element, &'a Self::Element)> + Clone,
    {
        threads::map(parallel, count, |at| self.dot(pairs(at)))
    }

    /// The sum of `terms`, each times a word.
    fn combination(&self, terms: &[(i64, &Self::Element)]) -> Self::Element {
        let weights: Vec<_> = terms.iter().map(|term| self.small(term.0)).collect();
        self.dot(weights.iter().zip(terms.iter().map(|term| term.1)))
    }

    fn add(&self, a: &Self::Element, b: &Self::Element) -> Self::Element {
        self.combination(&[(1, a), (1, b)])
    }

    fn sub(&self, a: &Self::Element, b: &Self::Element) -> Self::Element {
        self.combination(&[(1, a), (-1, b)])
    }

    fn neg(&self, a: &Self::Element) -> Self::Element {
        self.sub(&Self::Element::default(), a)
    }

    /// The wanted coefficients of several sums of products of the same polynomials.
    fn convolutions(&self, job: &Convolutions<'_, Self::Element>) -> Vec<Vec<Self::Element>> {
        convolution::schoolbook(self, job, false)
    }

    /// Several sums of products of the same operands.
    fn sums_of_products(
        &self,
        operands: &[&Self::Element],
        sums: &[Vec<Term>],
    ) -> Vec<Self::Element> {
        sums_by_dots(self, operands, sums)
    }

    /// Whether sums of `products` products of elements of this size should be at full speed.
    fn should_hold(&self, _products: f64, _size: usize) -> bool {
        true
    }

    /// Frees scratch space, before the answer's digits take its place.
    fn release_scratch(&self) {}

    /// How elements lie in doubles, if they can. Only then are `unpack` and `pack` called.
    fn packing(&self) -> Option<Packing> {
        None
    }

    /// Gives `take` the index and value of each balanced limb.
    fn unpack(&self, _element: &Self::Element, _take: impl FnMut(usize, f64)) {
        unreachable!("this ring has no packing")
    }

    /// Σ `coefficients[i]`·base^i.
    fn pack(&self, _coefficients: &[i128]) -> Self::Element {
        unreachable!("this ring has no packing")
    }
}

/// [`Ring::sums_of_products`], where the products have no work to share.
fn sums_by_dots<R: Ring + ?Sized>(
    ring: &R,
    operands: &[&R::Element],
    sums: &[Vec<Term>],
) -> Vec<R::Element> {
    let terms: usize = sums.iter().map(Vec::len).sum();
    threads::map(terms >= crate::machine::tuning::THREADS_FROM_TERMS, sums.len(), |at| {
        let pair = |term: &Term| (operands[term.left as usize], operands[term.right as usize]);
        let runs = sums[at].chunk_by(|a, b| a.weight == b.weight);
        let parts: Vec<_> =
            runs.map(|run| (run[0].weight, ring.dot(run.iter().map(pair)))).collect();
        ring.combination(
            &parts.iter().map(|(weight, part)| ((*weight).into(), part)).collect::<Vec<_>>(),
        )
    })
}

/// Balanced limbs in doubles, whose multiples of the base are carried or dropped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    pub(crate) base: f64,
    pub(crate) carries: bool,
}

#[cfg(test)]
pub(crate) mod convolution_tests;
#[cfg(test)]
mod tests;

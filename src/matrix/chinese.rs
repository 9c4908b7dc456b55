//! A few long integers from their residues modulo many primes, by a product tree.
//!
//! With M the primes' product and y_i = x·(M/p_i)⁻¹ modulo p_i, x is Σ y_i·(M/p_i) less the nearest
//! multiple of M. That multiple is Σ y_i/p_i, rounded, which is safe in doubles since |x| ≤ M/4.

use crate::machine::threads;
use crate::progress::{Interrupted, Progress};
use crate::ring::word::Modulus;
use crate::ring::{Integers, Long, Notation, Radix, Ring};
use num_bigint::BigInt;

/// Three primes under 2^32 are joined in a `u128`.
const LEAF_PRIMES: usize = 3;

/// From this many residues, threads pay.
const THREADS_FROM_RESIDUES: usize = 1 << 11;

/// The integers of which each of `images` holds the residues, modulo its one of `primes` under 2^32.
pub(super) fn integers(
    primes: &[Modulus],
    images: &[Vec<u32>],
    progress: Progress<'_>,
) -> Result<Vec<BigInt>, Interrupted> {
    let (ring, count) = (Integers::new(Radix::widest(Notation::Binary)), images[0].len());
    let (tree, parallel) =
        (Tree::new(&ring, primes), primes.len() * count >= THREADS_FROM_RESIDUES);
    // Modulo p_i, all of Σ M/p_j vanishes but M/p_i.
    let cofactors = ring.integer(&tree.sum(&ring, &vec![1; primes.len()]));
    let weights = threads::map(parallel, primes.len(), |at| {
        progress.report(0.0)?;
        Ok(primes[at].inverse(primes[at].of_big(&cofactors)).expect("the primes differ"))
    });
    let weights = weights.into_iter().collect::<Result<Vec<_>, _>>()?;
    let integer = |at: usize| {
        progress.report(at as f64 / count as f64)?;
        let residues = primes.iter().zip(&weights).zip(images);
        let scaled = Vec::from_iter(
            residues
                .map(|((prime, &weight), image)| Modulus::mul(*prime, weight, image[at].into())),
        );
        let multiple: f64 =
            scaled.iter().zip(primes).map(|(&y, p)| y as f64 / p.get() as f64).sum();
        let terms = [(1, &tree.sum(&ring, &scaled)), (-(multiple.round() as i64), &tree.product)];
        Ok(ring.integer(&ring.combination(&terms)))
    };
    threads::map(parallel, count, integer).into_iter().collect()
}

struct Tree<'a> {
    primes: &'a [Modulus],
    product: Long,
    halves: Option<Box<[Tree<'a>; 2]>>,
}

impl<'a> Tree<'a> {
    fn new(ring: &Integers, primes: &'a [Modulus]) -> Self {
        if primes.len() <= LEAF_PRIMES {
            let product = primes.iter().map(|prime| i128::from(prime.get())).product();
            return Self { primes, product: ring.pack(&[product]), halves: None };
        }
        let (low, high) = primes.split_at(primes.len().div_ceil(LEAF_PRIMES) / 2 * LEAF_PRIMES);
        let halves = Box::new([Self::new(ring, low), Self::new(ring, high)]);
        let product = ring.dot([(&halves[0].product, &halves[1].product)].into_iter());
        Self { primes, product, halves: Some(halves) }
    }

    /// The sum of each factor times the product of the other primes.
    fn sum(&self, ring: &Integers, factors: &[u64]) -> Long {
        let Some([low, high]) = self.halves.as_deref() else {
            let terms =
                factors.iter().zip(self.primes).map(|(&y, p)| (i128::from(y), i128::from(p.get())));
            let (sum, _) =
                terms.fold((0, 1), |(sum, product), (y, p)| (sum * p + y * product, product * p));
            return ring.pack(&[sum]);
        };
        let (first, second) = factors.split_at(low.primes.len());
        let sums = (low.sum(ring, first), high.sum(ring, second));
        ring.dot([(&sums.0, &high.product), (&sums.1, &low.product)].into_iter())
    }
}

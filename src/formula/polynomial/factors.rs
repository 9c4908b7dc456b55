//! A matrix's polynomials as products over its components.
//!
//! The characteristic polynomial is the product of those of the diagonal blocks. A vertex on no cycle
//! gives x, and a bare cycle of L arcs and weight w gives x^L − w, so only the other blocks need
//! elimination. The minimal polynomial is known outright for most maps and acyclic graphs. Otherwise
//! it is that of the distinct weak components, side by side.

use super::maps::{cyclotomic_degree, cyclotomic_product, known_minimal};
use crate::Result;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::characteristic;
use crate::matrix::sparse::SparseMatrix;
use crate::polynomial::product;
use crate::progress::Progress;
use crate::reduce::components::{Components, diagonal_blocks};
use crate::ring::{Arithmetic, Notation, Ring, on_ring};
use num_bigint::BigInt;
use num_traits::One;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

/// A factor of the polynomial, before its coefficients are worked out.
pub(super) enum ComponentFactor {
    /// x^L − w.
    Binomial(usize, BigInt),
    /// The product of the cyclotomic polynomials of these orders.
    Cyclotomic(BTreeSet<usize>),
    /// The characteristic polynomial of this block.
    Characteristic(SparseMatrix),
    /// The minimal polynomial of this block.
    Minimal(SparseMatrix),
}

/// A power of x, times some factors, each to a power.
pub(super) struct ComponentFactors<'a> {
    zeros: usize,
    powers: Vec<(ComponentFactor, usize)>,
    modulus: Option<&'a BigInt>,
}

impl<'a> ComponentFactors<'a> {
    pub(super) fn characteristic(matrix: &SparseMatrix, modulus: Option<&'a BigInt>) -> Self {
        let (mut zeros, mut cycles, mut powers) = (0, BTreeMap::new(), Vec::new());
        for (block, times) in diagonal_blocks(matrix) {
            match block.len() {
                0 => zeros += times,
                arcs if arcs == block.height() => {
                    let weight = Components::of(&block).cycle_weight(&block, 0);
                    *cycles.entry((arcs, weight.expect("it is a cycle"))).or_insert(0) += times;
                }
                _ => powers.push((ComponentFactor::Characteristic(block), times)),
            }
        }
        let binomial =
            |((length, weight), times)| (ComponentFactor::Binomial(length, weight), times);
        powers.extend(cycles.into_iter().map(binomial));
        Self { zeros, powers, modulus }
    }

    pub(super) fn minimal(matrix: &SparseMatrix, prime: Option<&'a BigInt>) -> Self {
        let (zeros, factors) = known_minimal(matrix, prime)
            .unwrap_or_else(|| (0, vec![ComponentFactor::Minimal(without_repeats(matrix))]));
        Self {
            zeros,
            powers: factors.into_iter().map(|factor| (factor, 1)).collect(),
            modulus: prime,
        }
    }

    fn blocks(&self) -> impl Iterator<Item = &SparseMatrix> {
        self.powers.iter().filter_map(|(factor, _)| match factor {
            ComponentFactor::Characteristic(block) | ComponentFactor::Minimal(block) => Some(block),
            ComponentFactor::Binomial(..) | ComponentFactor::Cyclotomic(_) => None,
        })
    }

    /// The rows of the largest block that needs elimination.
    pub(super) fn largest_block(&self) -> usize {
        self.blocks().map(SparseMatrix::height).max().unwrap_or(0)
    }

    /// The most that the degree can be.
    pub(super) fn degree(&self) -> usize {
        let degree = |factor: &ComponentFactor| match factor {
            ComponentFactor::Binomial(length, _) => *length,
            ComponentFactor::Cyclotomic(orders) => cyclotomic_degree(orders),
            ComponentFactor::Characteristic(block) | ComponentFactor::Minimal(block) => {
                block.height()
            }
        };
        self.zeros + self.powers.iter().map(|(factor, times)| degree(factor) * times).sum::<usize>()
    }

    /// About the bits of the largest coefficient.
    pub(super) fn bits(&self) -> f64 {
        let of_power = |(factor, times): &(ComponentFactor, usize)| {
            *times as f64
                * match factor {
                    ComponentFactor::Binomial(_, weight) => weight.bits() as f64,
                    ComponentFactor::Cyclotomic(orders) => (orders.len() as f64).sqrt(),
                    ComponentFactor::Characteristic(block) | ComponentFactor::Minimal(block) => {
                        characteristic::likely_bits(block)
                    }
                }
        };
        Arithmetic::new(self.modulus, Notation::Binary).bits(self.powers.iter().map(of_power).sum())
    }

    pub(super) fn cost(&self) -> Cost {
        /// Each coefficient is held as a fraction and as text too.
        const BYTES_PER_COEFFICIENT: f64 = 200.0;
        const BYTES_PER_WORD: f64 = 100.0;
        const ALLOCATIONS_PER_COEFFICIENT: f64 = 10.0;
        let degree = self.degree() - self.zeros;
        let words =
            degree as f64 * Arithmetic::new(self.modulus, Notation::Binary).words(self.bits());
        let levels = (self.powers.len() as f64).log2().max(0.0) + 2.0;
        let coefficients = self.degree() as f64;
        let seconds = levels
            * Arithmetic::new(None, Notation::Binary).dots_seconds(1.0, 1.0, (words, words))
            + ALLOCATIONS_PER_COEFFICIENT * coefficients * rates().allocation;
        let multiplying =
            Cost::serial(seconds, BYTES_PER_WORD * words + BYTES_PER_COEFFICIENT * coefficients);
        self.blocks()
            .fold(multiplying, |cost, block| cost + characteristic::cost(block, self.modulus))
    }

    /// The coefficients, from the constant term up.
    pub(super) fn expanded(&self, progress: Progress<'_>) -> Result<Vec<BigInt>> {
        let share = 1.0 / (self.powers.len() + 1) as f64;
        let mut polynomials = Vec::new();
        for (at, (factor, times)) in self.powers.iter().enumerate() {
            let part = progress.part(at as f64 * share, share);
            let coefficients = match factor {
                ComponentFactor::Binomial(length, weight) => {
                    [vec![-weight], vec![BigInt::ZERO; length - 1], vec![BigInt::one()]].concat()
                }
                ComponentFactor::Cyclotomic(orders) => cyclotomic_product(orders, part)?,
                ComponentFactor::Characteristic(block) => {
                    characteristic::characteristic(block, self.modulus, part)?
                }
                ComponentFactor::Minimal(block) => {
                    characteristic::minimal(block, self.modulus, part)?
                }
            };
            polynomials.push((coefficients, *times));
        }
        let mut coefficients = vec![BigInt::ZERO; self.zeros];
        match &mut polynomials[..] {
            [(only, 1)] if self.largest_block() > 0 => coefficients.append(only),
            _ => on_ring!(&Arithmetic::new(self.modulus, Notation::Binary), |ring| {
                let whole =
                    product_of_powers(ring, &polynomials, progress.part(1.0 - share, share))?;
                coefficients.extend(whole.iter().map(|coefficient| ring.integer(coefficient)));
            }),
        }
        Ok(coefficients)
    }
}

/// Multiplies the powers together by halves, so that the two sides of each product are of like size.
fn product_of_powers<R: Ring>(
    ring: &R,
    powers: &[(Vec<BigInt>, usize)],
    progress: Progress<'_>,
) -> Result<Vec<R::Element>> {
    progress.report(0.0)?;
    Ok(match powers {
        [] => vec![ring.small(1)],
        [(polynomial, times)] => {
            let base = ring.elements(polynomial);
            let mut power = base.clone();
            for bit in (0..times.ilog2()).rev() {
                progress.squaring(bit.into(), times.ilog2().into(), true)?;
                power = product(ring, &power, &power);
                if times >> bit & 1 == 1 {
                    power = product(ring, &power, &base);
                }
            }
            power
        }
        _ => {
            let (low, high) = powers.split_at(powers.len() / 2);
            let low = product_of_powers(ring, low, progress.part(0.0, 0.4))?;
            product(ring, &low, &product_of_powers(ring, high, progress.part(0.4, 0.4))?)
        }
    })
}

/// The matrix without the weak components that are copies of earlier ones.
fn without_repeats(matrix: &SparseMatrix) -> SparseMatrix {
    let (components, mut seen) = (Components::weak(matrix), FxHashSet::default());
    if components.len() == 1 {
        return matrix.clone();
    }
    let is_kept =
        Vec::from_iter((0..components.len()).map(|at| seen.insert(components.block(matrix, at))));
    let vertices = 0..matrix.height() as u32;
    let kept = Vec::from_iter(
        vertices.filter(|&vertex| is_kept[components.component_of(vertex as usize)]),
    );
    matrix.selected(&kept, kept.len(), |column| kept.binary_search(&(column as u32)).ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::sparse::Triplets;

    #[test]
    fn products_agree_with_elimination_on_the_whole_matrix() {
        let mut rng = fastrand::Rng::with_seed(1);
        let pools: [&[i64]; 4] = [&[1], &[1, -1], &[1, 1, 2, 4], &[3, -2, 1]];
        for case in 0..600 {
            let (size, pool) = (rng.usize(1..16), pools[rng.usize(..pools.len())]);
            let mut order = Vec::from_iter(0..size);
            rng.shuffle(&mut order);
            let arcs: Vec<(usize, usize)> = match case % 4 {
                0 => order.into_iter().enumerate().collect(),
                1 => (1..size).map(|to| (rng.usize(..size), to)).collect(),
                2 => (1..2 * size - 1)
                    .map(|at| (at.div_ceil(2), rng.usize(..at.div_ceil(2))))
                    .collect(),
                _ => {
                    (0..2 * size).map(|at| (at / 2, (at / 4 * 2 + rng.usize(..2)) % size)).collect()
                }
            };
            let mut triplets = Triplets::default();
            arcs.iter()
                .for_each(|&(from, to)| triplets.push(from, to, pool[rng.usize(..pool.len())]));
            let (matrix, none) = (triplets.build(size, size), Progress::none());
            let prime = [None, None, Some(2), Some(3), Some(101)][case % 5].map(BigInt::from);
            let prime = prime.as_ref();
            let found = ComponentFactors::characteristic(&matrix, prime).expanded(none).unwrap();
            assert_eq!(found, characteristic::characteristic(&matrix, prime, none).unwrap());
            let found = ComponentFactors::minimal(&matrix, prime).expanded(none).unwrap();
            assert_eq!(found, characteristic::minimal(&matrix, prime, none).unwrap(), "{matrix:?}");
        }
    }
}

//! One integer matrix, modulo each of many narrow primes.
//!
//! A long entry's residue is a combination of its limbs, with the powers of their base for factors.
//! The limbs of a strip's row lie side by side, so one call of the kernel reduces the whole row.

use super::{ModularScalars, Narrow, Operator, Strips, basis_cost, strips};
use crate::machine::cost::Cost;
use crate::matrix::sparse::SparseMatrix;
use crate::ring::word::{Modulus, NARROW_PRIME_BITS};
use num_bigint::Sign;

/// Limbs are under every narrow prime, so they are residues already.
const LIMB_BITS: usize = NARROW_PRIME_BITS as usize;

pub(crate) struct Images<'a> {
    matrix: &'a SparseMatrix,
    /// For a dense matrix with long entries: each row of each strip of its transpose, as `depth`
    /// rows of limbs and a row of signs.
    limbs: Vec<u32>,
    depth: usize,
}

/// A modulus that costs what any of the narrow primes does.
fn typical() -> Narrow {
    Narrow::new(Modulus::new((2 << NARROW_PRIME_BITS) - 1))
}

impl<'a> Images<'a> {
    pub(crate) fn new(matrix: &'a SparseMatrix) -> Self {
        let (size, depth) = (matrix.height(), (matrix.bits() as usize).div_ceil(LIMB_BITS));
        if !has_limbs(matrix) {
            return Self { matrix, limbs: Vec::new(), depth };
        }
        let mut limbs = vec![0; size.next_multiple_of(Narrow::WIDTH) * size * (depth + 1)];
        for (column, row, entry) in matrix.entries() {
            let (value, lane) = (matrix.value(entry), column % Narrow::WIDTH);
            let first = (column / Narrow::WIDTH * size + row) * (depth + 1) * Narrow::WIDTH + lane;
            let mut cells = limbs[first..].iter_mut().step_by(Narrow::WIDTH);
            // A negative entry is its complement, less the next power of the base.
            let is_negative = value.sign() == Sign::Minus;
            let value = value + (num_bigint::BigInt::from(is_negative) << (depth * LIMB_BITS));
            let (mut words, mut window, mut held) = (value.iter_u32_digits(), 0u64, 0);
            for cell in cells.by_ref().take(depth) {
                if held < LIMB_BITS {
                    window |= u64::from(words.next().unwrap_or(0)) << held;
                    held += u32::BITS as usize;
                }
                *cell = window as u32 & ((1 << LIMB_BITS) - 1);
                (window, held) = (window >> LIMB_BITS, held - LIMB_BITS);
            }
            *cells.next().expect("the sign has its row") = is_negative.into();
        }
        Self { matrix, limbs, depth }
    }

    /// The transpose, modulo one of the narrow primes.
    pub(crate) fn modulo(&self, ring: &Narrow) -> Operator<'a, Narrow> {
        if self.limbs.is_empty() {
            return Operator::transpose_of(ring, self.matrix);
        }
        let base = ring.small(1 << LIMB_BITS);
        let powers =
            std::iter::successors(Some(1), |power| Some(ring.dot([(power, &base)].into_iter())));
        let mut factors = Vec::from_iter(powers.take(self.depth + 1));
        factors[self.depth] = ring.neg(&factors[self.depth]);
        let mut image = Strips::zero(self.matrix.height(), self.matrix.height());
        let rows = image.strips_mut().flat_map(|strip| strip.chunks_mut(Narrow::WIDTH));
        for (row, limbs) in rows.zip(self.limbs.chunks(factors.len() * Narrow::WIDTH)) {
            ring.combine(&factors, limbs, row);
        }
        Operator::Dense(image)
    }

    /// What one image and its Krylov basis take.
    pub(crate) fn cost_of_one(matrix: &SparseMatrix) -> Cost {
        let (limbs, rates) =
            (matrix.bits() as f64 / LIMB_BITS as f64, crate::machine::rates::rates());
        let a_limb = if has_limbs(matrix) {
            typical().product_seconds()
        } else {
            rates.word_reduction / 4.0
        };
        basis_cost(&typical(), matrix) + Cost::serial(matrix.len() as f64 * limbs * a_limb, 0.0)
    }

    pub(crate) fn image_cost(&self) -> Cost {
        Self::cost_of_one(self.matrix)
    }
}

/// Whether entries are long, and many enough to be worth laying out in limbs.
fn has_limbs(matrix: &SparseMatrix) -> bool {
    matrix.bits() > NARROW_PRIME_BITS && !strips::is_sparse(&typical(), matrix)
}

//! Square matrices modulo 2, with rows as bits.
//!
//! A Krylov basis gives the characteristic polynomial and any polynomial in the matrix, as in
//! [`super::modular`]. Each row of the echelon form carries the rows of the basis that add up to it,
//! which gives the chains' relations and the inverse of the basis. Products are by the method of the
//! four Russians: all sums of eight rows are tabulated, so one look-up stands for eight entries.

use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::machine::simd::vectorize;
use crate::matrix::modular::RemainderSource;
use crate::matrix::sparse::{SparseMatrix, Values};
use crate::progress::{Interrupted, Progress};
use num_bigint::BigInt;
use std::ops::Range;

const WORD_BITS: usize = u64::BITS as usize;
const BLOCK_WORDS: usize = 8;
const BLOCK_BITS: usize = BLOCK_WORDS * WORD_BITS;

/// A table has every sum of so many rows, and is indexed by a byte.
const TABLE_ROWS: usize = u8::BITS as usize;
const TABLE_SUMS: usize = 1 << TABLE_ROWS;

/// Rows are whole blocks, so that adding them has no odd end.
type BitBlock = [u64; BLOCK_WORDS];

#[inline(always)]
fn add(target: &mut [BitBlock], source: &[BitBlock]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target = sum(*target, *source);
    }
}

#[inline(always)]
fn sum(mut a: BitBlock, b: BitBlock) -> BitBlock {
    a.iter_mut().zip(b).for_each(|(a, b)| *a ^= b);
    a
}

#[inline(always)]
fn bit(row: &[BitBlock], at: usize) -> bool {
    row.as_flattened()[at / WORD_BITS] >> (at % WORD_BITS) & 1 == 1
}

#[inline(always)]
fn flip(row: &mut [BitBlock], at: usize) {
    row.as_flattened_mut()[at / WORD_BITS] ^= 1 << (at % WORD_BITS);
}

#[derive(Clone)]
pub(crate) struct BitMatrix {
    blocks: Vec<BitBlock>,
    /// The blocks in a row.
    stride: usize,
    size: usize,
}

impl BitMatrix {
    fn zero(size: usize) -> Self {
        let stride = size.div_ceil(BLOCK_BITS);
        Self { blocks: vec![BitBlock::default(); size * stride], stride, size }
    }

    pub(crate) fn transpose_of(matrix: &SparseMatrix) -> Self {
        let mut bits = Self::zero(matrix.height());
        let values = (!matrix.is_all_ones()).then(|| matrix.values());
        for row in 0..matrix.height() {
            matrix.pulse(row);
            for (column, entry) in matrix.row(row) {
                let is_odd = match values {
                    None => true,
                    Some(Values::Narrow(values)) => values[entry] & 1 == 1,
                    Some(Values::Wide(values)) => values[entry].bit(0),
                };
                let word = &mut bits.row_mut(column).as_flattened_mut()[row / WORD_BITS];
                *word |= u64::from(is_odd) << (row % WORD_BITS);
            }
        }
        bits
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[BitBlock] {
        &self.blocks[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    fn row_mut(&mut self, row: usize) -> &mut [BitBlock] {
        &mut self.blocks[row * self.stride..][..self.stride]
    }

    /// Copies a row, with a word for each bit.
    pub(crate) fn read_row(&self, row: usize, residues: &mut [u64]) {
        vectorize(
            #[inline(always)]
            || {
                for (residues, word) in
                    residues.chunks_mut(WORD_BITS).zip(self.row(row).as_flattened())
                {
                    residues
                        .iter_mut()
                        .enumerate()
                        .for_each(|(at, residue)| *residue = word >> at & 1);
                }
            },
        );
    }

    /// A row vector times this matrix.
    fn times(&self, row: &[BitBlock]) -> Vec<BitBlock> {
        let mut product = vec![BitBlock::default(); self.stride];
        vectorize(
            #[inline(always)]
            || {
                for (index, mut word) in row.as_flattened().iter().copied().enumerate() {
                    while word != 0 {
                        add(
                            &mut product,
                            self.row(index * WORD_BITS + word.trailing_zeros() as usize),
                        );
                        word &= word - 1;
                    }
                }
            },
        );
        product
    }

    /// `self`·`other`, a column of blocks at a time.
    fn product(&self, other: &Self, progress: Progress<'_>) -> Result<Self, Interrupted> {
        let mut columns = vec![vec![BitBlock::default(); self.size]; self.stride];
        progress.try_for_each(self.stride > 1, columns.iter_mut().enumerate(), |(at, sums)| {
            let mut tables = vec![[BitBlock::default(); TABLE_SUMS]; size_of::<u64>()];
            for index in 0..self.size.div_ceil(WORD_BITS) {
                progress.report(at as f64 / self.stride as f64)?;
                vectorize(
                    #[inline(always)]
                    || {
                        other.tabulate(index * WORD_BITS, at, &mut tables);
                        for (row, target) in sums.iter_mut().enumerate() {
                            let bytes = self.row(row).as_flattened()[index].to_le_bytes();
                            for (table, byte) in tables.iter().zip(bytes) {
                                *target = sum(*target, table[usize::from(byte)]);
                            }
                        }
                    },
                );
            }
            Ok(())
        })?;
        let rows = (0..self.size).flat_map(|row| columns.iter().map(move |column| column[row]));
        Ok(Self { blocks: rows.collect(), ..*self })
    }

    /// Every sum of block `at` of each eight rows from `first` on.
    #[inline(always)]
    fn tabulate(&self, first: usize, at: usize, tables: &mut [[BitBlock; TABLE_SUMS]]) {
        for (place, row) in (first..self.size.min(first + WORD_BITS)).enumerate() {
            let (known, fresh) = tables[place / TABLE_ROWS].split_at_mut(1 << (place % TABLE_ROWS));
            let block = self.row(row)[at];
            fresh.iter_mut().zip(known).for_each(|(fresh, known)| *fresh = sum(*known, block));
        }
    }

    /// det(xI − A), with the constant first.
    pub(crate) fn characteristic(
        &self,
        progress: Progress<'_>,
    ) -> Result<Vec<BigInt>, Interrupted> {
        Ok(BitKrylovBasis::new(self, progress)?.characteristic())
    }

    /// r(A), for the r that `remainder` makes from the characteristic polynomial.
    pub(crate) fn evaluate(
        &self,
        remainder: &RemainderSource<'_>,
        progress: Progress<'_>,
    ) -> crate::Result<Self> {
        const CHAINS_FOR_EACH_ROOT: usize = 3;
        let basis = BitKrylovBasis::new(self, progress.part(0.0, 0.6))?;
        let r = Vec::from_iter(remainder(&basis.characteristic())?.iter().map(|c| c.bit(0)));
        let progress = progress.part(0.6, 0.4);
        if basis.chains.len() > CHAINS_FOR_EACH_ROOT * self.size.isqrt() {
            return Ok(self.paterson_stockmeyer(&r, progress)?);
        }
        let images =
            basis.images(&r, progress.at(0.0))?.product(&basis.rows, progress.part(0.0, 0.5))?;
        Ok(basis.inverse(progress.at(0.5))?.product(&images, progress.part(0.5, 0.5))?)
    }

    /// r(A) by Horner's rule in A^s, with coefficients made of the powers below it.
    fn paterson_stockmeyer(&self, r: &[bool], progress: Progress<'_>) -> Result<Self, Interrupted> {
        /// The stored powers hold at most this many blocks, or else are only two.
        const MOST_BLOCKS: usize = 1 << 20;
        let stride = r.len().isqrt().min(MOST_BLOCKS / self.blocks.len()).max(1);
        let products = (stride + r.len().div_ceil(stride)) as f64;
        let part = |done: usize| progress.part(done as f64 / products, 1.0 / products);
        let mut powers = vec![Self::zero(self.size), self.clone()];
        (0..self.size).for_each(|row| flip(powers[0].row_mut(row), row));
        while powers.len() <= stride {
            powers.push(powers[powers.len() - 1].product(self, part(powers.len() - 2))?);
        }
        let mut value = Self::zero(self.size);
        for (index, block) in r.chunks(stride).rev().enumerate() {
            value = value.product(&powers[stride], part(stride + index))?;
            let terms = powers.iter().zip(block).filter(|(_, is_in)| **is_in);
            terms.for_each(|(power, _)| add(&mut value.blocks, &power.blocks));
        }
        Ok(value)
    }

    /// What [`Self::evaluate`] takes, apart from the remainder. The basis is most of it.
    pub(crate) fn cost(size: usize) -> Cost {
        const ROW_SUMS_PER_ENTRY: f64 = 1.5;
        const SETUP_ROW_SUMS: f64 = 100.0;
        const COPIES: f64 = 8.0;
        let (rows, blocks) = (size as f64, size.div_ceil(BLOCK_BITS) as f64);
        let a_row_sum = (3.0 + 2.0 * blocks) * rates().operation;
        let bytes = COPIES * rows * blocks * size_of::<BitBlock>() as f64;
        Cost::serial(rows * (ROW_SUMS_PER_ENTRY * rows + SETUP_ROW_SUMS) * a_row_sum, bytes)
    }
}

/// Chains v, vA, vA², .., each ended where it falls into the span so far.
struct BitKrylovBasis {
    rows: BitMatrix,
    /// Each chain's rows, and the rows that add up to the one after its last.
    chains: Vec<(Range<usize>, Vec<BitBlock>)>,
    /// Row c is empty, or has its lowest bit in column c and then the rows that add up to it.
    echelon: Vec<Vec<BitBlock>>,
}

impl BitKrylovBasis {
    fn new(matrix: &BitMatrix, progress: Progress<'_>) -> Result<Self, Interrupted> {
        let (size, stride, mut rng) = (matrix.size, matrix.stride, fastrand::Rng::with_seed(0));
        let mut basis = Self {
            rows: BitMatrix::zero(size),
            chains: Vec::new(),
            echelon: vec![Vec::new(); size],
        };
        let mut rank = 0;
        while rank < size {
            let (first, mut next) = (rank, vec![BitBlock::default(); stride]);
            (0..size).filter(|_| rng.bool()).for_each(|column| flip(&mut next, column));
            loop {
                progress.report(rank as f64 / size as f64)?;
                let mut tagged = next.clone();
                tagged.resize(2 * stride, BitBlock::default());
                let Some(pivot) = basis.reduce(&mut tagged) else {
                    basis
                        .chains
                        .extend((rank > first).then(|| (first..rank, tagged.split_off(stride))));
                    break;
                };
                flip(&mut tagged[stride..], rank);
                basis.echelon[pivot] = tagged;
                basis.rows.row_mut(rank).copy_from_slice(&next);
                (rank, next) = (rank + 1, matrix.times(&next));
            }
        }
        Ok(basis)
    }

    /// Clears a row's lowest bits, up to the first that no row leads with.
    fn reduce(&self, tagged: &mut [BitBlock]) -> Option<usize> {
        vectorize(
            #[inline(always)]
            || {
                for index in 0..self.rows.size.div_ceil(WORD_BITS) {
                    let (mut word, block) = (tagged.as_flattened()[index], index / BLOCK_WORDS);
                    while word != 0 {
                        let column = index * WORD_BITS + word.trailing_zeros() as usize;
                        let leader = &self.echelon[column];
                        if leader.is_empty() {
                            return Some(column);
                        }
                        word ^= leader.as_flattened()[index];
                        add(&mut tagged[block..], &leader[block..]);
                    }
                }
                None
            },
        )
    }

    fn characteristic(&self) -> Vec<BigInt> {
        let mut polynomial = vec![true];
        for (rows, relation) in &self.chains {
            let mut product = [vec![false; rows.len()], polynomial.clone()].concat();
            for row in rows.clone().filter(|&row| bit(relation, row)) {
                product[row - rows.start..]
                    .iter_mut()
                    .zip(&polynomial)
                    .for_each(|(sum, term)| *sum ^= term);
            }
            polynomial = product;
        }
        polynomial.into_iter().map(BigInt::from).collect()
    }

    /// Multiplies a vector in this basis by A: a shift, but for each chain's last row.
    fn step(&self, row: &mut [BitBlock]) {
        let full = Vec::from_iter(self.chains.iter().filter(|(rows, _)| bit(row, rows.end - 1)));
        full.iter().for_each(|(rows, _)| flip(row, rows.end - 1));
        let mut carry = 0;
        for word in row.as_flattened_mut() {
            (*word, carry) = (*word << 1 | carry, *word >> (WORD_BITS - 1));
        }
        full.iter().for_each(|(_, relation)| add(row, relation));
    }

    /// r(A) in this basis.
    fn images(&self, r: &[bool], progress: Progress<'_>) -> Result<BitMatrix, Interrupted> {
        let mut images = BitMatrix::zero(self.rows.size);
        for (rows, _) in &self.chains {
            let mut image = vec![BitBlock::default(); images.stride];
            for &coefficient in r.iter().rev() {
                progress.report(0.0)?;
                self.step(&mut image);
                if coefficient {
                    flip(&mut image, rows.start);
                }
            }
            for row in rows.clone() {
                images.row_mut(row).copy_from_slice(&image);
                self.step(&mut image);
            }
        }
        Ok(images)
    }

    /// By back substitution. A row of the inverse is still zero when its own bit picks it.
    fn inverse(&self, progress: Progress<'_>) -> Result<BitMatrix, Interrupted> {
        let mut inverse = BitMatrix::zero(self.rows.size);
        for (column, tagged) in self.echelon.iter().enumerate().rev() {
            progress.report(0.0)?;
            let (row, tag) = tagged.split_at(inverse.stride);
            let mut solved = inverse.times(row);
            add(&mut solved, tag);
            inverse.row_mut(column).copy_from_slice(&solved);
        }
        Ok(inverse)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::modular::{self, ModularScalars, Narrow, Operator};
    use crate::matrix::sparse::Triplets;
    use crate::ring::word::Modulus;

    #[test]
    fn bits_agree_with_words() {
        let (mut rng, ring, none) =
            (fastrand::Rng::with_seed(1), Narrow::new(Modulus::new(2)), Progress::none());
        for (size, arcs) in [(1, 1), (2, 3), (30, 8), (64, 2000), (65, 70), (70, 2500)] {
            let mut triplets = Triplets::default();
            (0..arcs)
                .for_each(|_| triplets.push(rng.usize(..size), rng.usize(..size), rng.i64(-3..4)));
            let matrix = triplets.build(size, size);
            let (bits, words) =
                (BitMatrix::transpose_of(&matrix), Operator::transpose_of(&ring, &matrix));
            let m = modular::characteristic(&ring, &words, none).unwrap();
            assert_eq!(bits.characteristic(none).unwrap(), ring.integers(&m));
            let r = |_: &[BigInt]| Ok((0..size).map(|at| BigInt::from(at * at / 3)).collect());
            let (found, expected) = (
                bits.evaluate(&r, none).unwrap(),
                modular::evaluate(&ring, &words, &r, none).unwrap(),
            );
            let (mut found_row, mut expected_row) = (vec![2; size], vec![3; size]);
            for row in 0..size {
                found.read_row(row, &mut found_row);
                expected.read_row(row, &mut expected_row);
                assert_eq!(found_row, expected_row);
            }
        }
    }

    #[test]
    fn rows_of_several_blocks_square_as_their_vectors_do() {
        let (mut rng, mut bits) = (fastrand::Rng::with_seed(2), BitMatrix::zero(BLOCK_BITS + 9));
        let size = bits.size;
        (0..9 * size).for_each(|_| flip(bits.row_mut(rng.usize(..size)), rng.usize(..size)));
        let square =
            bits.evaluate(&|_| Ok([0, 0, 1].map(BigInt::from).into()), Progress::none()).unwrap();
        assert!((0..size).all(|row| square.row(row) == bits.times(bits.row(row))));
    }
}

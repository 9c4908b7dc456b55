//! Full matrices of costs, and their powers.
//!
//! A matrix is its least cost, and how far each entry lies above that. In a strongly connected graph
//! those differences stay small at any exponent, so they go on fitting narrow lanes.

pub(crate) use super::lanes::terms_per_word;

use super::lanes::{self, NO_WALK};
use super::{Dioid, LongCost, costs_of};
use crate::machine::simd;
use crate::matrix::sparse::SparseMatrix;
use crate::progress::{Interrupted, Progress};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// The sum of two differences of up to so many bits is still a word of [`lanes`].
const WORD_BITS: u64 = NO_WALK.ilog2() as u64 - 1;

/// It has at least one row and one column.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CostMatrix {
    width: usize,
    least: BigInt,
    excess: Excess,
}

/// What each entry costs beyond the least, row by row.
#[derive(Clone, Debug, PartialEq)]
enum Excess {
    /// With the greatest of them.
    Words(Vec<u64>, u64),
    Long(Vec<LongCost>),
}

impl CostMatrix {
    pub(crate) fn of(matrix: &SparseMatrix) -> Self {
        let (width, count) = (matrix.width(), matrix.height() * matrix.width());
        let places = matrix.entries().map(|(row, column, _)| row * width + column);
        if matrix.bits() > WORD_BITS {
            let mut costs = vec![LongCost::NO_WALK; count];
            places.zip(costs_of(matrix)).for_each(|(place, cost)| costs[place] = cost);
            return Self::of_long(width, BigInt::ZERO, costs);
        }
        let (costs, mut words) = (costs_of::<i64>(matrix), vec![NO_WALK; count]);
        let least = costs.iter().copied().min().unwrap_or(0);
        places.zip(costs).for_each(|(place, cost)| words[place] = (cost - least) as u64);
        Self::of_words(width, least.into(), words)
    }

    fn of_words(width: usize, base: BigInt, mut words: Vec<u64>) -> Self {
        let (least, most) = simd::vectorize(
            #[inline(always)]
            || {
                // Signed comparisons are the ones that AVX2 has.
                let least =
                    words.iter().fold(NO_WALK as i64, |least, &word| least.min(word as i64)) as u64;
                let mut most = 0;
                for word in &mut words {
                    let excess = if *word == NO_WALK { 0 } else { *word - least };
                    *word = if *word == NO_WALK { NO_WALK } else { excess };
                    most = (excess as i64).max(most);
                }
                (least, most as u64)
            },
        );
        let least = if least == NO_WALK { BigInt::ZERO } else { base + least };
        Self { width, least, excess: Excess::Words(words, most) }
    }

    fn of_long(width: usize, base: BigInt, mut costs: Vec<LongCost>) -> Self {
        let least =
            costs.iter().filter_map(|cost| cost.0.as_ref()).min().cloned().unwrap_or_default();
        costs.iter_mut().filter_map(|cost| cost.0.as_mut()).for_each(|cost| *cost -= &least);
        let word = |cost: &LongCost| match &cost.0 {
            Some(excess) => excess.to_u64().filter(|_| excess.bits() <= WORD_BITS),
            None => Some(NO_WALK),
        };
        match costs.iter().map(word).collect() {
            Some(words) => Self::of_words(width, base + least, words),
            None => Self { width, least: base + least, excess: Excess::Long(costs) },
        }
    }

    fn long_excess(&self) -> Vec<LongCost> {
        let long = |&word: &u64| LongCost((word != NO_WALK).then(|| word.into()));
        match &self.excess {
            Excess::Words(words, _) => words.iter().map(long).collect(),
            Excess::Long(costs) => costs.clone(),
        }
    }

    pub(crate) fn cost(&self, row: usize, column: usize) -> Option<BigInt> {
        let at = row * self.width + column;
        match &self.excess {
            Excess::Words(words, _) => (words[at] != NO_WALK).then(|| &self.least + words[at]),
            Excess::Long(costs) => costs[at].0.as_ref().map(|excess| &self.least + excess),
        }
    }

    /// A row's costs, if each is a natural number that fits a word.
    pub(crate) fn row_of_words(&self, row: usize) -> Option<Vec<u64>> {
        let (Excess::Words(words, _), least) = (&self.excess, self.least.to_u64()?) else {
            return None;
        };
        let cost = |&word: &u64| least.checked_add(word).filter(|_| word != NO_WALK);
        words[row * self.width..][..self.width].iter().map(cost).collect()
    }

    pub(crate) fn times(&self, other: &Self, progress: Progress<'_>) -> Result<Self, Interrupted> {
        let (width, base) = (other.width, &self.least + &other.least);
        if let (Excess::Words(left, a), Excess::Words(right, b)) = (&self.excess, &other.excess)
            && a + b < NO_WALK
        {
            return Ok(Self::of_words(
                width,
                base,
                lanes::product(left, right, width, a + b, progress)?,
            ));
        }
        let (left, right) = (self.long_excess(), other.long_excess());
        let mut product = vec![LongCost::NO_WALK; left.len() / self.width * width];
        progress.try_for_each(
            true,
            left.chunks(self.width).zip(product.chunks_mut(width)),
            |(costs, row)| {
                for (cost, entries) in
                    costs.iter().zip(right.chunks(width)).filter(|pair| pair.0.0.is_some())
                {
                    for (best, offer) in
                        row.iter_mut().zip(entries.iter().map(|entry| entry.then(cost)))
                    {
                        if offer.is_better(best) {
                            *best = offer;
                        }
                    }
                }
                Ok(())
            },
        )?;
        Ok(Self::of_long(width, base, product))
    }

    /// `rows` times a power of this square matrix, where `None` is the identity.
    pub(crate) fn advance(
        &self,
        mut rows: Option<Self>,
        moves: &BigUint,
        progress: Progress<'_>,
    ) -> Result<Option<Self>, Interrupted> {
        let (mut power, bits) = (std::borrow::Cow::Borrowed(self), moves.bits());
        let times = |rows: Option<Self>, power: &Self, progress| {
            rows.map_or_else(|| Ok(power.clone()), |rows| rows.times(power, progress))
        };
        for bit in 0..bits {
            let progress = progress.at(bit as f64 / bits as f64);
            let square = (bit + 1 < bits).then(|| power.times(&power, progress)).transpose()?;
            // If squaring only adds a constant, each further factor adds the same.
            if let Some(square) = square.as_ref().filter(|square| square.excess == power.excess) {
                let mut product = times(rows, &power, progress)?;
                product.least +=
                    (&square.least - &power.least) * BigInt::from((moves >> bit) - 1u8);
                return Ok(Some(product));
            }
            if moves.bit(bit) {
                rows = Some(times(rows, &power, progress)?);
            }
            if let Some(square) = square {
                power = std::borrow::Cow::Owned(square);
            }
        }
        Ok(rows)
    }
}

//! A matrix of fractions as B/d: integers over their least common denominator.

use super::sparse::{SparseMatrix, Triplets};
use crate::machine::cost::BYTE_BITS;
use crate::machine::memory;
use crate::rational::{Number, gcd, lcm};
use crate::report::size;
use crate::{Error, Result};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use rustc_hash::FxHashMap;

/// Entries that take less than this are not worth asking the system about.
const ALWAYS_FITS_BYTES: f64 = 1e7;

/// A sparse matrix and its triplets each hold every numerator, and so does the engine's copy.
const COPIES: f64 = 3.0;

/// The matrix `numerators / denominator`. No factor is common to the denominator and all the rest.
#[derive(Clone, Debug)]
pub(crate) struct RationalMatrix {
    pub(crate) numerators: SparseMatrix,
    pub(crate) denominator: BigInt,
}

impl RationalMatrix {
    /// Cancels what is common to a positive denominator and every numerator.
    pub(crate) fn new(numerators: SparseMatrix, denominator: BigInt) -> Self {
        let mut common = denominator.clone();
        for entry in 0..numerators.len() {
            if common.is_one() {
                break;
            }
            common = gcd(&common, &numerators.value(entry));
        }
        if common.is_one() {
            return Self { numerators, denominator };
        }
        let numerators = map_values(&numerators, |_, value| value / &common);
        Self { numerators, denominator: denominator / common }
    }
}

impl From<SparseMatrix> for RationalMatrix {
    fn from(numerators: SparseMatrix) -> Self {
        Self { numerators, denominator: BigInt::one() }
    }
}

/// The matrix with `change(row, value)` in place of each value that is not zero.
pub(crate) fn map_values(
    matrix: &SparseMatrix,
    change: impl Fn(usize, BigInt) -> BigInt,
) -> SparseMatrix {
    let mut triplets = Triplets::default();
    for (row, column, entry) in matrix.entries() {
        triplets.push_wide(row, column, change(row, matrix.value(entry)));
    }
    triplets.build(matrix.height(), matrix.width())
}

/// The least common multiple of positive denominators, if so many entries over it fit in memory.
pub(crate) fn common_denominator<'a>(
    denominators: impl IntoIterator<Item = &'a BigInt>,
    entries: usize,
) -> Result<BigInt> {
    let (mut common, mut available) = (BigInt::one(), None);
    for denominator in denominators {
        common = lcm(&common, denominator);
        let bytes = COPIES * entries as f64 * common.bits() as f64 / BYTE_BITS;
        if bytes > ALWAYS_FITS_BYTES {
            let available = *available.get_or_insert_with(memory::available) as f64;
            if bytes > available {
                return Err(Error::limit(format!(
                    "the entries have so many different denominators that putting them over a \
                     common one would take more than the {} of free memory",
                    size(available)
                )));
            }
        }
    }
    Ok(common)
}

/// Integers and fractions in any order, on their way to a [`RationalMatrix`].
#[derive(Clone, Debug, Default)]
pub(crate) struct RationalTriplets {
    pub(crate) integers: Triplets,
    /// The row, column and numerator of the entries that have each denominator.
    fractions: FxHashMap<BigInt, Vec<(u32, u32, BigInt)>>,
}

impl RationalTriplets {
    #[inline]
    pub(crate) fn push(&mut self, row: usize, column: usize, value: impl Number) {
        match value.word() {
            Some(0) => {}
            Some(word) => self.integers.push(row, column, word),
            None => {
                let (numerator, denominator) = value.to_rational().into_raw();
                self.push_fraction(row, column, numerator, denominator);
            }
        }
    }

    /// The fraction need not be in lowest terms.
    pub(crate) fn push_fraction(
        &mut self,
        row: usize,
        column: usize,
        numerator: BigInt,
        denominator: BigInt,
    ) {
        if denominator.is_negative() {
            self.push_fraction(row, column, -numerator, -denominator);
        } else if denominator.is_one() {
            self.integers.push_wide(row, column, numerator);
        } else {
            let alike = self.fractions.entry(denominator).or_default();
            alike.push((row as u32, column as u32, numerator));
        }
    }

    /// Adds up repeated entries and drops zeros.
    pub(crate) fn build(self, height: usize, width: usize) -> Result<RationalMatrix> {
        let integers = self.integers.build(height, width);
        if self.fractions.is_empty() {
            return Ok(integers.into());
        }
        if self.fractions.keys().any(BigInt::is_zero) {
            return Err(Error::input("an entry has zero for its denominator"));
        }
        let entries = integers.len() + self.fractions.values().map(Vec::len).sum::<usize>();
        let common = common_denominator(self.fractions.keys(), entries)?;
        let mut numerators = Triplets::default();
        for (row, column, entry) in integers.entries() {
            numerators.push_wide(row, column, integers.value(entry) * &common);
        }
        for (denominator, alike) in self.fractions {
            let factor = &common / denominator;
            for (row, column, numerator) in alike {
                numerators.push_wide(row as usize, column as usize, numerator * &factor);
            }
        }
        Ok(RationalMatrix::new(numerators.build(height, width), common))
    }
}

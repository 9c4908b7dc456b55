//! The numbers that sparse kernels add up, one at a time and in place.
//!
//! Most counts on a large sparse graph fit a machine word. So a kernel runs on [`CheckedWords`] first, where
//! every sum and product is checked, and on wider numbers only once one has overflowed.

use super::{SparseMatrix, Values};
use crate::progress::Interrupted;
use crate::ring::word::Modulus;
use crate::ring::{Arithmetic, Count};
use num_bigint::BigInt;
use num_integer::Integer;
use std::borrow::Cow;

/// Why a kernel has not finished.
#[derive(Debug)]
pub(crate) enum Stop {
    /// A number does not fit these scalars.
    Overflow,
    Failed(Box<crate::Error>),
}

impl From<crate::Error> for Stop {
    fn from(error: crate::Error) -> Self {
        Self::Failed(Box::new(error))
    }
}

impl From<Interrupted> for Stop {
    fn from(reason: Interrupted) -> Self {
        crate::Error::from(reason).into()
    }
}

/// Some numbers of an answer.
pub(crate) enum Counts<'a> {
    Words(&'a [i64]),
    Long(Cow<'a, [Count]>),
}

/// A number system whose zero is `Value::default()`.
pub(crate) trait Scalars: Sync {
    type Value: Clone + Default + PartialEq + Send + Sync + 'static;

    fn small(&self, value: i64) -> Self::Value;

    /// The values of a matrix's entries.
    fn weights<'a>(&self, matrix: &'a SparseMatrix) -> Result<Cow<'a, [Self::Value]>, Stop>;

    fn add(&self, sum: &mut Self::Value, term: &Self::Value) -> Result<(), Stop>;

    fn product(&self, a: &Self::Value, b: &Self::Value) -> Result<Self::Value, Stop>;

    fn counts<'a>(&self, values: &'a [Self::Value]) -> Counts<'a>;

    #[inline(always)]
    fn add_product(
        &self,
        sum: &mut Self::Value,
        a: &Self::Value,
        b: &Self::Value,
    ) -> Result<(), Stop> {
        self.add(sum, &self.product(a, b)?)
    }

    /// The sum of some lists of one length, place by place.
    fn add_lists(
        &self,
        mut lists: impl Iterator<Item = Vec<Self::Value>>,
    ) -> Result<Vec<Self::Value>, Stop> {
        let mut sums = lists.next().unwrap_or_default();
        for list in lists {
            sums.iter_mut().zip(&list).try_for_each(|(sum, term)| self.add(sum, term))?;
        }
        Ok(sums)
    }

    #[inline(always)]
    fn is_zero(value: &Self::Value) -> bool {
        *value == Self::Value::default()
    }
}

/// Exact integers of 64 bits, for an answer in this arithmetic. Any modulus is applied at the end.
pub(crate) struct CheckedWords<'a>(pub(crate) &'a Arithmetic);

impl Scalars for CheckedWords<'_> {
    type Value = i64;

    fn small(&self, value: i64) -> i64 {
        value
    }

    fn weights<'a>(&self, matrix: &'a SparseMatrix) -> Result<Cow<'a, [i64]>, Stop> {
        matrix.narrow_values().map(Cow::from).ok_or(Stop::Overflow)
    }

    #[inline(always)]
    fn add(&self, sum: &mut i64, term: &i64) -> Result<(), Stop> {
        let Some(total) = sum.checked_add(*term) else { return Err(Stop::Overflow) };
        *sum = total;
        Ok(())
    }

    #[inline(always)]
    fn product(&self, a: &i64, b: &i64) -> Result<i64, Stop> {
        let Some(product) = a.checked_mul(*b) else { return Err(Stop::Overflow) };
        Ok(product)
    }

    fn counts<'a>(&self, values: &'a [i64]) -> Counts<'a> {
        match self.0 {
            Arithmetic::Exact(_) => Counts::Words(values),
            Arithmetic::Word(modulus) => {
                each(values, |value| Count::Small(modulus.of_i64(*value).into()))
            }
            Arithmetic::Wide(modulus) => {
                each(values, |value| Count::Integer(BigInt::from(*value).mod_floor(modulus)))
            }
        }
    }
}

fn each<T>(values: &[T], count: impl Fn(&T) -> Count) -> Counts<'static> {
    Counts::Long(values.iter().map(count).collect())
}

impl Scalars for Modulus {
    type Value = u64;

    fn small(&self, value: i64) -> u64 {
        self.of_i64(value)
    }

    fn weights<'a>(&self, matrix: &'a SparseMatrix) -> Result<Cow<'a, [u64]>, Stop> {
        Ok(match matrix.values() {
            Values::Narrow(values) => values.iter().map(|value| self.of_i64(*value)).collect(),
            Values::Wide(values) => values.iter().map(|value| self.of_big(value)).collect(),
        })
    }

    #[inline(always)]
    fn add(&self, sum: &mut u64, term: &u64) -> Result<(), Stop> {
        *sum = Modulus::add(*self, *sum, *term);
        Ok(())
    }

    #[inline(always)]
    fn product(&self, a: &u64, b: &u64) -> Result<u64, Stop> {
        Ok(self.mul(*a, *b))
    }

    fn counts<'a>(&self, values: &'a [u64]) -> Counts<'a> {
        each(values, |value| Count::Small((*value).into()))
    }
}

/// Integers of any size, or their residues if there is a modulus.
pub(crate) struct Bignums<'a>(pub(crate) Option<&'a BigInt>);

impl Bignums<'_> {
    fn reduced(&self, value: BigInt) -> BigInt {
        match self.0 {
            Some(modulus) => value.mod_floor(modulus),
            None => value,
        }
    }
}

impl Scalars for Bignums<'_> {
    type Value = BigInt;

    fn small(&self, value: i64) -> BigInt {
        self.reduced(value.into())
    }

    fn weights<'a>(&self, matrix: &'a SparseMatrix) -> Result<Cow<'a, [BigInt]>, Stop> {
        Ok((0..matrix.len()).map(|entry| self.reduced(matrix.value(entry))).collect())
    }

    fn add(&self, sum: &mut BigInt, term: &BigInt) -> Result<(), Stop> {
        *sum += term;
        if let Some(modulus) = self.0.filter(|modulus| *sum >= **modulus) {
            *sum -= modulus;
        }
        Ok(())
    }

    fn product(&self, a: &BigInt, b: &BigInt) -> Result<BigInt, Stop> {
        Ok(self.reduced(a * b))
    }

    fn counts<'a>(&self, values: &'a [BigInt]) -> Counts<'a> {
        each(values, |value| Count::Integer(value.clone()))
    }
}

/// Whether any walk arrives. A trial in these shows what the real run will touch.
pub(crate) struct Booleans;

/// Why work on [`Booleans`] cannot fail.
pub(crate) const NO_OVERFLOW: &str = "booleans cannot overflow";

impl Scalars for Booleans {
    type Value = bool;

    fn small(&self, value: i64) -> bool {
        value != 0
    }

    fn weights<'a>(&self, matrix: &'a SparseMatrix) -> Result<Cow<'a, [bool]>, Stop> {
        Ok(vec![true; matrix.len()].into())
    }

    fn add(&self, sum: &mut bool, term: &bool) -> Result<(), Stop> {
        *sum |= term;
        Ok(())
    }

    fn product(&self, a: &bool, b: &bool) -> Result<bool, Stop> {
        Ok(a & b)
    }

    fn counts<'a>(&self, values: &'a [bool]) -> Counts<'a> {
        each(values, |value| Count::Small((*value).into()))
    }
}
